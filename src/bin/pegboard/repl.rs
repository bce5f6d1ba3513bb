//! The loop that reads queries and shows their answers.

use std::io::{self, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use pegboard::{Answers, Engine, Error, ProgramPart};

use crate::input::Input;
use crate::keys::Wish;
use crate::signals::Signals;
use crate::status::Status;
use crate::{ERROR, report};

const GREETING: &str = concat!(
    "pegboard ",
    env!("CARGO_PKG_VERSION"),
    ". End a query with a full stop, as in `help.`\nCtrl-C stops a query, and Ctrl-D leaves.\n\n"
);

#[derive(Clone)]
struct Repl {
    /// `[user]` reads from it too.
    input: Arc<Mutex<Input>>,
    status: Status,
}

/// Runs the REPL to its end, and gives the exit status.
pub fn run(engine: &mut Engine, input: Input, status: Status, signals: &Signals, quiet: bool) -> i32 {
    let repl = Repl { input: Arc::new(input.into()), status };
    match repl.converse(engine, signals, quiet) {
        Ok(()) => 0,
        Err(Error::Halt(status)) => status,
        Err(error) => {
            report::error(&error);
            ERROR
        }
    }
}

impl Repl {
    fn converse(&self, engine: &mut Engine, signals: &Signals, quiet: bool) -> Result<(), Error> {
        if self.input().is_interactive() {
            self.take_terminal(engine, signals)?;
            engine.finish_line()?;
            print(if quiet { "" } else { GREETING })?;
        }
        loop {
            let prompt = engine.reset_debugger().map_or_else(|| "?- ".into(), |mode| format!("[{mode}] ?- "));
            let Some(query) = self.input().query(engine, &prompt).map_err(unreadable)? else { return Ok(()) };
            match self.show_answers(engine.query(&query).answers()) {
                Ok(()) => {}
                Err(fatal @ (Error::Halt(_) | Error::Output(_))) => return Err(fatal),
                Err(error) => self.explain(engine, &query, &error)?,
            }
            self.status.set_interrupted(false);
            engine.finish_line()?;
            print("\n")?;
        }
    }

    fn take_terminal(&self, engine: &mut Engine, signals: &Signals) -> Result<(), Error> {
        let (interrupter, status) = (engine.interrupter(), self.status.clone());
        let interrupt = move || {
            interrupter.interrupt();
            status.set_interrupted(true);
        };
        if !signals.on_ctrl_c(interrupt) {
            report::message(&"Ctrl-C cannot be caught");
        }
        self.status.show();
        let repl = self.clone();
        engine.set_line_reader(move || repl.status.aside(|| repl.input().program_line()))
    }

    fn show_answers(&self, mut answers: Answers) -> Result<(), Error> {
        self.status.set_interrupted(false);
        let mut wish = Wish::Next;
        loop {
            self.status.search(&mut answers)?;
            answers.finish_line()?;
            let text = answers.answer_text()?.unwrap_or_else(|| "false".into());
            print(&text)?;
            if !answers.may_have_more() {
                // A full stop would become part of a symbol before it.
                let ends_with_symbol =
                    text.ends_with(|c: char| !c.is_alphanumeric() && !"_)]}'\"!".contains(c));
                return print(if ends_with_symbol { " .\n" } else { ".\n" });
            }
            print(" ")?;
            if wish != Wish::All {
                wish = self.input().wish().map_err(unreadable)?;
            } else if self.status.is_interrupted() {
                // The engine may not notice, if the answers take no inferences.
                return Err(Error::Interrupted);
            }
            if wish == Wish::None {
                print(".\n")?;
                return answers.close();
            }
            print(";\n")?;
        }
    }

    fn explain(&self, engine: &mut Engine, query: &str, error: &Error) -> Result<(), Error> {
        engine.finish_line()?;
        match error {
            Error::Interrupted => {
                // The terminal has echoed `^C`.
                print("\n")?;
                report::note(&"The query was interrupted.");
            }
            Error::Exception { ball, .. } if ball.name() == Some("$aborted") => {
                report::note(&"The query was aborted.")
            }
            Error::Exception { .. } => match engine.meant_as(query) {
                Some(ProgramPart::Rule) => {
                    report::message(&"this is a rule, and the prompt takes queries");
                    report::note(
                        &"To add rules, type `[user].`, then the rules, then Ctrl-D. Or load a file: `[file].`",
                    );
                    report::note(&"To add one from a query, use assertz/1: `assertz((Head :- Body)).`");
                }
                Some(ProgramPart::Directive) => {
                    report::message(&"this is a directive: at the prompt, leave out the `:-`")
                }
                kind => {
                    report::error(error);
                    if kind == Some(ProgramPart::Fact) && self.input().is_interactive() {
                        report::note(&"If you meant to add a fact, type `[user].` first, or use assertz/1.");
                    }
                }
            },
            _ => report::error(error),
        }
        Ok(())
    }

    fn input(&self) -> MutexGuard<'_, Input> {
        self.input.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn print(text: &str) -> Result<(), Error> {
    let mut out = io::stdout();
    out.write_all(text.as_bytes()).and_then(|()| out.flush()).map_err(Error::Output)
}

/// Reports input that failed, and ends the REPL.
fn unreadable(error: io::Error) -> Error {
    report::message(&format_args!("cannot read the input: {error}"));
    Error::Halt(ERROR)
}
