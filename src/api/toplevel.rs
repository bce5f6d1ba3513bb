//! What a host needs in order to be a command or a REPL.

use super::{Engine, Error};
use crate::program;

/// A way to go on with a query that is being typed. See [`Engine::completions`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Completion {
    /// What a list of the choices shows.
    pub label: String,
    /// What takes the place of the text from the byte `start` on.
    pub replacement: String,
    /// The same in all the completions of one text.
    pub start: usize,
}

/// What belongs in a program, and not at a prompt. See [`Engine::meant_as`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ProgramPart {
    /// A term without variables, whose name no predicate has.
    Fact,
    /// `Head :- Body`, a grammar rule or a `=>` rule.
    Rule,
    /// `:- Goal`.
    Directive,
}

impl Engine {
    /// Runs the goal of `initialization(Goal, main)`, if the program has one, and tells whether it succeeded.
    ///
    /// # Errors
    /// As for [`Query::first`](crate::Query::first).
    pub fn run_main_goal(&mut self) -> Option<Result<bool, Error>> {
        self.has_goal_for("main").then(|| self.query("'$goal_for'(main, Goal), call(Goal)").succeeds())
    }

    /// Runs and forgets the latest goal of `at_halt/1`, if one is left, and tells whether it succeeded.
    ///
    /// # Errors
    /// As for [`Query::first`](crate::Query::first).
    pub fn run_halt_goal(&mut self) -> Option<Result<bool, Error>> {
        self.has_goal_for("halt").then(|| self.query("'$take_goal_for'(halt, Goal), call(Goal)").succeeds())
    }

    fn has_goal_for(&mut self, time: &str) -> bool {
        // Most programs leave none, and need not pay for loading that part of the library.
        program::is_library_loaded(&mut self.machine, "toplevel")
            && self.query("'$goal_for'(Time, _)").bind("Time", time).succeeds().unwrap_or(false)
    }

    /// Ends any skip or leap of the debugger, as is due before each query at a prompt. If the debugger is on, this
    /// gives the word that a prompt shows for its mode: `trace` or `debug`.
    pub fn reset_debugger(&mut self) -> Option<String> {
        self.query("current_prolog_flag(debug, true), '$next_query'(Label)").first().ok()??.get("Label").ok()
    }

    /// The names of predicates or files that the end of a text may be the start of, in order.
    pub fn completions(&mut self, text: &str) -> Vec<Completion> {
        let mut ask = || {
            let answer =
                self.query("'$completions'(Text, Typed, Choices)").bind("Text", text).first().ok()??;
            let start = text.len().checked_sub(answer.get::<String>("Typed").ok()?.len())?;
            let choices: Vec<(String, String)> = answer.get("Choices").ok()?;
            Some(
                choices
                    .into_iter()
                    .map(|(label, replacement)| Completion { label, replacement, start })
                    .collect(),
            )
        };
        ask().unwrap_or_default()
    }

    /// The part of a program that the text of a query looks like, if any. That may explain why it raised an error.
    pub fn meant_as(&mut self, query: &str) -> Option<ProgramPart> {
        let answer = self.query("'$meant_as'(Text, Part)").bind("Text", query).first().ok()??;
        Some(match answer.get::<String>("Part").ok()?.as_str() {
            "rule" => ProgramPart::Rule,
            "directive" => ProgramPart::Directive,
            _ => ProgramPart::Fact,
        })
    }

    /// Lets `[user]` get its lines from the host's line editor, while `user_input` has the property `tty(true)`.
    /// The function gives a line without its end, or `None` after the last.
    ///
    /// # Errors
    /// As for [`Engine::define`].
    pub fn set_line_reader(
        &mut self,
        read: impl Fn() -> Result<Option<String>, Error> + Send + Sync + 'static,
    ) -> Result<(), Error> {
        self.define("$terminal_line", read)
    }

    /// Lets `get_single_char/1` take a key without Enter, while `user_input` has the property `tty(true)`. The
    /// function gives `None` at the end of the input.
    ///
    /// # Errors
    /// As for [`Engine::define`].
    pub fn set_key_reader(
        &mut self,
        read: impl Fn() -> Option<char> + Send + Sync + 'static,
    ) -> Result<(), Error> {
        self.define("$terminal_key", move || Some(read().map_or(-1, |key| i64::from(u32::from(key)))))
    }
}
