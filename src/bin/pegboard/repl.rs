//! The loop that reads queries and shows their answers.

use std::io::{self, Write};

use pegboard::{Answers, Engine, Error};

use crate::input::Input;
use crate::{ERROR, report};

const GREETING: &str = concat!(
    "pegboard ",
    env!("CARGO_PKG_VERSION"),
    ". End a query with a full stop. Ctrl-C stops it, and Ctrl-D leaves.\n\n"
);

/// Runs the REPL to its end, and gives the exit status.
pub fn run(engine: &mut Engine, input: Input, quiet: bool) -> i32 {
    match converse(engine, input, quiet) {
        Ok(()) => 0,
        Err(Error::Halt(status)) => status,
        Err(error) => {
            report::error(&error);
            ERROR
        }
    }
}

fn converse(engine: &mut Engine, mut input: Input, quiet: bool) -> Result<(), Error> {
    if input.is_interactive() {
        let interrupter = engine.interrupter();
        if let Err(error) = ctrlc::set_handler(move || interrupter.interrupt()) {
            report::message(&format_args!("Ctrl-C cannot be caught: {error}"));
        }
        engine.finish_line()?;
        print(if quiet { "" } else { GREETING })?;
    }
    while let Some(query) = input.query(engine).map_err(unreadable)? {
        match show_answers(engine.query(&query).answers(), &mut input) {
            Ok(()) => {}
            Err(fatal @ (Error::Halt(_) | Error::Output(_))) => return Err(fatal),
            Err(error) => {
                engine.finish_line()?;
                // The terminal has echoed `^C`.
                print(if matches!(error, Error::Interrupted) { "\n" } else { "" })?;
                report::error(&error);
            }
        }
        engine.finish_line()?;
        print("\n")?;
    }
    Ok(())
}

fn show_answers(mut answers: Answers, input: &mut Input) -> Result<(), Error> {
    loop {
        answers.next().transpose()?;
        answers.finish_line()?;
        let text = answers.answer_text()?.unwrap_or_else(|| "false".into());
        print(&text)?;
        if !answers.may_have_more() {
            // A full stop would become part of a symbol before it.
            let ends_with_symbol = text.ends_with(|c: char| !c.is_alphanumeric() && !"_)]}'\"!".contains(c));
            return print(if ends_with_symbol { " .\n" } else { ".\n" });
        }
        print(" ")?;
        if !input.wants_more().map_err(unreadable)? {
            print(".\n")?;
            return answers.close();
        }
        print(";\n")?;
    }
}

fn print(text: &str) -> Result<(), Error> {
    let mut out = io::stdout();
    out.write_all(text.as_bytes()).and_then(|()| out.flush()).map_err(Error::Output)
}

/// Reports input that failed, and ends the session.
fn unreadable(error: io::Error) -> Error {
    report::message(&format_args!("cannot read the input: {error}"));
    Error::Halt(ERROR)
}
