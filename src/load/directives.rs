//! The directives that the loader has to know of: those that bear on how the text around them is read.

use crate::system::Prolog;
use crate::term::names::functor;
use crate::term::{Atom, Cell, Visits};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    If,
    Elif,
    Else,
    Endif,
    /// It makes its file a module.
    Header,
    /// It changes how later text is parsed, or what is said about it.
    Syntax,
    /// It changes which characters the later bytes are.
    Encoding,
    /// It names predicates, and says what holds of them.
    Declares,
    /// Its first argument is a file, or a list of them.
    Loads,
    /// The items between these two go into a module of their own.
    BeginsUnit,
    EndsUnit,
    /// It sets a flag that only a run feels.
    Setting,
    /// It leaves a goal for after the file.
    Defers,
    /// Any other goal, which may call the program.
    Runs,
}

impl Effect {
    /// That of a goal which means the built-in or the library's predicate.
    pub(super) fn of(m: &Prolog, goal: Cell) -> Effect {
        let Some((functor, args)) = m.store.callable(goal) else { return Effect::Runs };
        let word = |n: usize| m.store.deref(args[n]).as_atom().map_or("", |name| m.store.text(name));
        match (m.store.text(functor.name()), args.len()) {
            ("if", 1) => Effect::If,
            ("elif", 1) => Effect::Elif,
            ("else", 0) => Effect::Else,
            ("endif", 0) => Effect::Endif,
            ("module", 2) => Effect::Header,
            ("op", 3) | ("char_conversion", 2) | ("style_check", 1) => Effect::Syntax,
            ("set_prolog_flag", 2) => match word(0) {
                "double_quotes" | "back_quotes" | "char_conversion" => Effect::Syntax,
                _ => Effect::Setting,
            },
            ("encoding", 1) => Effect::Encoding,
            ("dynamic", 1 | 2)
            | ("thread_local" | "discontiguous" | "multifile" | "meta_predicate", 1)
            | ("table" | "det" | "public" | "volatile" | "non_terminal" | "import" | "export", 1)
            | ("module_transparent" | "record" | "arithmetic_function", 1) => Effect::Declares,
            ("consult" | "include" | "ensure_loaded", 1)
            | ("use_module" | "autoload" | "reexport" | "load_files", 1 | 2) => Effect::Loads,
            _ if functor == functor::DOT => Effect::Loads,
            ("begin_tests", 1 | 2) => Effect::BeginsUnit,
            ("end_tests", 1) => Effect::EndsUnit,
            ("initialization", 1) => Effect::Defers,
            ("initialization", 2) if matches!(word(1), "main" | "after_load") => Effect::Defers,
            _ => Effect::Runs,
        }
    }

    /// Whether it is obeyed even when the program is only checked or expanded.
    pub fn is_always_obeyed(self) -> bool {
        use Effect::*;
        matches!(self, Syntax | Encoding | Declares | Loads | BeginsUnit | EndsUnit)
    }

    /// What the tools of the prelude call it.
    pub fn name(self) -> &'static str {
        match self {
            Effect::If | Effect::Elif | Effect::Else | Effect::Endif => "condition",
            Effect::Header => "header",
            Effect::Syntax => "syntax",
            Effect::Encoding => "encoding",
            Effect::Declares => "declares",
            Effect::Loads => "loads",
            Effect::BeginsUnit | Effect::EndsUnit => "unit",
            Effect::Setting => "setting",
            Effect::Defers => "defers",
            Effect::Runs => "runs",
        }
    }
}

/// The effect, module and goal of each part of a conjunction, from the left.
pub fn effects(m: &Prolog, module: Atom, goal: Cell) -> Vec<(Effect, Atom, Cell)> {
    let (mut work, mut visits, mut parts) = (vec![(module, goal)], Visits::default(), Vec::new());
    while let Some((module, goal)) = work.pop() {
        let (module, goal) = m.store.strip_module(module, goal);
        match m.store.args_of(goal, functor::COMMA) {
            Some([first, rest]) if !visits.seen(goal) => work.extend([(module, rest), (module, first)]),
            _ => {
                let meant = m.store.callable(goal).and_then(|(functor, _)| m.db().resolve(module, functor));
                let is_own = meant.is_some_and(|(_, found)| !m.db().is_library(found.key.module));
                parts.push((if is_own { Effect::Runs } else { Effect::of(m, goal) }, module, goal));
            }
        }
    }
    parts
}
