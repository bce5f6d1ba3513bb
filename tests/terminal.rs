//! The REPL, in a pseudo-terminal.

#![cfg(all(unix, feature = "cli"))]

use std::process::Command;

use rexpect::error::Error;
use rexpect::session::{PtySession, spawn_command};

fn open(no_color: &str) -> Result<PtySession, Error> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_pegboard"));
    command.env("TERM", "xterm").env("NO_COLOR", no_color);
    let mut session = spawn_command(command, Some(60_000))?;
    session.exp_string("Ctrl-D leaves")?;
    Ok(session)
}

/// Types a line once the editor is ready for it, which it shows by turning on bracketed paste.
fn enter(session: &mut PtySession, prompt: &str, line: &str) -> Result<(), Error> {
    session.exp_string("\x1b[?2004h")?;
    session.exp_string(prompt)?;
    session.send_line(line).map(drop)
}

fn press(session: &mut PtySession, key: &str) -> Result<(), Error> {
    session.exp_string("; for more")?;
    session.send(key)?;
    session.flush()
}

#[test]
fn one_key_asks_for_more_until_no_choice_is_left() -> Result<(), Error> {
    let mut session = open("")?;
    enter(&mut session, "?- ", "between(1, 3, N).")?;
    for (answer, key) in [("N = 1 ", ";"), ("N = 2 ", " ")] {
        session.exp_string(answer)?;
        press(&mut session, key)?;
    }
    session.exp_string("N = 3.")?;
    enter(&mut session, "?- ", "?- between(7, 9, N).")?;
    press(&mut session, "\r")?;
    enter(&mut session, "?- ", "halt.")?;
    assert!(!session.exp_eof()?.contains("N = 8"));
    Ok(())
}

#[test]
fn a_query_can_take_several_lines_or_be_dropped() -> Result<(), Error> {
    let mut session = open("")?;
    enter(&mut session, "?- ", "dropped(")?;
    session.exp_string("|    ")?;
    session.send_control('c')?;
    enter(&mut session, "?- ", "X is 6 *")?;
    enter(&mut session, "|    ", "7.")?;
    session.exp_string("X = 42.")?;
    session.exp_string("?- ")?;
    session.send_control('d')?;
    session.exp_eof().map(drop)
}

#[test]
fn ctrl_c_stops_a_query_and_keeps_the_session() -> Result<(), Error> {
    let mut session = open("")?;
    for _ in 0..2 {
        enter(&mut session, "?- ", "assertz(kept), write(run-ning), nl, catch((repeat, fail), _, true).")?;
        session.exp_string("run-ning\r\n")?;
        session.send_control('c')?;
        session.exp_string("interrupted")?;
    }
    enter(&mut session, "?- ", "findall(x, kept, L).")?;
    session.exp_string("L = [x, x].").map(drop)
}

#[test]
fn reports_have_colour_unless_it_is_refused() -> Result<(), Error> {
    for (no_color, has_colour) in [("", true), ("1", false)] {
        let mut session = open(no_color)?;
        enter(&mut session, "?- ", "a b.")?;
        session.exp_string("syntax error")?;
        assert_eq!(session.exp_string("here")?.contains('\x1b'), has_colour);
    }
    Ok(())
}
