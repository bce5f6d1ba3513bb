//! The predicates that are written in Rust: one file for each topic, one declaration for each predicate.
//!
//! A built-in takes its arguments, dereferenced, as `[Cell; N]`. One that backtracks takes `&[Cell]`,
//! since it may give itself more of them through `retry_with`.

/// Declares a built-in that succeeds at most once.
macro_rules! test {
    ($head:literal, $function:expr, $help:literal) => {
        Builtin::new(
            module_path!(),
            $head,
            $help,
            $crate::system::Run::Test(|m, args| $crate::builtins::apply($function, m, args)),
        )
    };
}

/// Declares a built-in that backtracks or calls a goal.
macro_rules! control {
    ($head:literal, $function:expr, $help:literal) => {
        Builtin::new(
            module_path!(),
            $head,
            $help,
            $crate::system::Run::Control(|m, args| $crate::builtins::apply($function, m, args)),
        )
    };
}

/// Declares the files of a folder that have `BUILTINS`. `cargo fmt` finds them only if it is given their paths.
macro_rules! topics {
    ($($(#[$condition:meta])* $topic:ident,)*) => {
        $($(#[$condition])* pub mod $topic;)*
        pub const TOPICS: &[&[$crate::system::Builtin]] = &[$($(#[$condition])* $topic::BUILTINS),*];
    };
}

mod alternatives;
mod args;
mod control;
mod io;
mod options;
mod os;
mod program;
mod terms;
mod text;
mod tools;

use crate::code::BuiltinId;
use crate::db::{self, Database};
use crate::error::{Exception, Result};
use crate::machine::{Flow, Services, Watcher};
use crate::system::{Builtin, Program, Prolog, Run, System, Trial, Unknown, show};
use crate::tabling::Source;
use crate::term::names::atom;
use crate::term::{Atom, Cell, Dialect, Functor, Store};

const FOLDERS: [&[&[Builtin]]; 7] =
    [terms::TOPICS, text::TOPICS, io::TOPICS, program::TOPICS, control::TOPICS, os::TOPICS, tools::TOPICS];

/// An engine with the built-ins and nothing else. Its Prolog code can reach no file and no input.
pub fn boot(dialect: Dialect) -> Box<Prolog> {
    let (mut store, mut db) = (Store::new(dialect), Database::default());
    let program = Program::new(&mut store, FOLDERS.into_iter().flatten().copied().flatten().collect());
    db.add_builtins(program.builtins.iter().zip(0..).map(|(builtin, id)| {
        let (name, arity) = builtin.name_and_arity();
        let deterministic = matches!(builtin.run, Run::Test(_));
        (
            Functor::new(store.intern(name), arity),
            db::Builtin {
                id: BuiltinId(id),
                deterministic,
                is_guarded: builtin.is_guarded,
                head: builtin.head,
                marked: builtin.marked,
            },
        )
    }));
    Prolog::new(store, db, program, System::default())
}

/// The forms in which a built-in can take its arguments.
trait Arguments<'a> {
    fn of(args: &'a [Cell]) -> Self;
}

impl<const N: usize> Arguments<'_> for [Cell; N] {
    #[inline(always)]
    fn of(args: &[Cell]) -> Self {
        debug_assert_eq!(args.len(), N, "a built-in's head and its function disagree");
        std::array::from_fn(|n| args[n])
    }
}

impl<'a> Arguments<'a> for &'a [Cell] {
    fn of(args: &'a [Cell]) -> Self {
        args
    }
}

#[inline(always)]
fn apply<'a, A: Arguments<'a>, T>(
    function: impl FnOnce(&mut Prolog, A) -> Result<T>,
    m: &mut Prolog,
    args: &'a [Cell],
) -> Result<T> {
    function(m, A::of(args))
}

/// Runs a built-in if it has what it needs, and names it in any error.
#[inline(always)]
fn run<T>(
    m: &mut Prolog,
    id: BuiltinId,
    has_failed: fn(&T) -> bool,
    work: impl FnOnce(&mut Prolog, Run) -> Result<T>,
) -> Result<T> {
    if m.system.trial.as_ref().is_some_and(|trial| !trial.allowed[usize::from(id.0)]) {
        return Err(Trial::giving_up());
    }
    m.store.take_refused_binding();
    let builtin = m.program.builtins[usize::from(id.0)];
    let is_allowed = builtin.needs.is_none_or(|grant| m.program.grants.allow(grant));
    let result = if is_allowed { work(m, builtin.run) } else { Err(denial(m, builtin)) };
    let result = match result {
        Ok(outcome) if has_failed(&outcome) => Exception::unless_cyclic(&mut m.store).map(|()| outcome),
        other => other,
    };
    result.map_err(|exception| blame(m, builtin, exception))
}

fn functor_of(m: &mut Prolog, builtin: &Builtin) -> Functor {
    let (name, arity) = builtin.name_and_arity();
    Functor::new(m.store.intern(name), arity)
}

#[cold]
fn denial(m: &mut Prolog, builtin: &Builtin) -> Exception {
    let functor = functor_of(m, builtin);
    Exception::permission("call", "sandboxed", m.store.indicator(functor))
        .because("the host has not allowed it")
}

#[cold]
fn blame(m: &mut Prolog, builtin: &Builtin, exception: Exception) -> Exception {
    if builtin.head.starts_with('$') { exception } else { exception.in_context(functor_of(m, builtin)) }
}

impl Services for System {
    type Program = Program;

    #[inline(always)]
    fn test(m: &mut Prolog, id: BuiltinId, args: &[Cell]) -> Result<bool> {
        run(
            m,
            id,
            |holds: &bool| !holds,
            |m, run| if let Run::Test(test) = run { test(m, args) } else { Ok(false) },
        )
    }

    #[inline(always)]
    fn call(m: &mut Prolog, id: BuiltinId, args: &[Cell]) -> Result<Flow> {
        run(
            m,
            id,
            |flow| matches!(flow, Flow::Fail),
            |m, run| match run {
                Run::Test(test) => test(m, args).map(Flow::from),
                Run::Control(control) => control(m, args),
            },
        )
    }

    fn autoload(m: &mut Prolog, module: Atom, functor: Functor) -> Result<bool> {
        crate::program::autoload(m, module, functor)
    }

    fn undefined(m: &mut Prolog, module: Atom, functor: Functor) -> Result<()> {
        m.system.tables.read(Source::Flag(m.store.atoms.lasting_hash(atom::UNKNOWN)));
        let mut culprit = m.store.indicator(functor);
        if module != atom::USER && !m.db().is_library(module) {
            culprit = m.store.qualified(module, culprit);
        }
        match m.program.flags.unknown_in(m.db().modules(), module) {
            Unknown::Error => Err(Exception::existence("procedure", culprit)),
            Unknown::Fail => Ok(()),
            Unknown::Warning => {
                m.system.before_effect()?;
                let (text, id) = (
                    format!("warning: unknown predicate {}\n", show(m, culprit)),
                    m.system.streams.user_error(),
                );
                let written = m.system.streams.ready(id).and_then(|stream| stream.write_str(&text));
                written.map_err(|error| error.into_exception(&mut m.store, atom::USER_ERROR.cell()))
            }
        }
    }

    fn unwind(&mut self, level: usize) {
        (self.host_calls.get().awaited, self.is_vouched) = (None, false);
        self.tables.unwind(level);
    }

    #[inline(always)]
    fn watcher(&mut self) -> &mut impl Watcher {
        &mut self.tables
    }

    fn refused_cut(m: &mut Prolog) -> Exception {
        control::tabling::refused_cut(m)
    }

    fn roots(&mut self, visit: &mut dyn FnMut(&mut Cell)) {
        self.globals.values_mut().for_each(visit);
    }
}
