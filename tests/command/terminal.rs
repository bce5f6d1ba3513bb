//! The REPL, in a pseudo-terminal.

#![cfg(unix)]

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::common::scratch;
use rexpect::error::Error;
use rexpect::session::{PtySession, spawn_command};

fn pegboard() -> Command {
    let mut command = crate::pegboard();
    command.env("TERM", "xterm").env("NO_COLOR", "1").env("PEGBOARD_HISTORY", "");
    command
}

fn start(command: Command) -> Result<PtySession, Error> {
    let mut session = spawn_command(command, Some(60_000))?;
    session.exp_string("Ctrl-D leaves")?;
    Ok(session)
}

fn open(no_color: &str) -> Result<PtySession, Error> {
    let mut command = pegboard();
    command.env("NO_COLOR", no_color);
    start(command)
}

/// Opens the REPL in a folder, which also holds its history.
fn open_in(folder: &Path) -> Result<PtySession, Error> {
    let mut command = pegboard();
    command.current_dir(folder).env("PEGBOARD_HISTORY", folder.join("state/history"));
    start(command)
}

fn ask(session: &mut PtySession, query: &str, wanted: &str) -> Result<String, Error> {
    enter(session, "?- ", query)?;
    session.exp_string(&wanted.replace('\n', "\r\n"))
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

#[test]
fn a_gives_all_answers_until_ctrl_c() -> Result<(), Error> {
    let mut session = open("1")?;
    enter(&mut session, "?- ", "between(1, 3, N).")?;
    press(&mut session, "a")?;
    session.exp_string(";\r\nN = 2 ;\r\nN = 3.")?;
    enter(&mut session, "?- ", "repeat.")?;
    press(&mut session, "a")?;
    session.exp_string("true ;\r\ntrue ;")?;
    session.send_control('c')?;
    session.exp_string("interrupted")?;
    ask(&mut session, "X is 1 + 1.", "X = 2.").map(drop)
}

#[test]
fn history_persists_with_one_entry_for_a_query() -> Result<(), Error> {
    let folder = scratch("history");
    let mut session = open_in(&folder)?;
    enter(&mut session, "?- ", "X is 6 *")?;
    enter(&mut session, "|    ", "7.")?;
    enter(&mut session, "?- ", "halt.")?;
    session.exp_eof()?;
    // Up twice, and once more to cross the recalled query's own lines.
    ask(&mut open_in(&folder)?, "\x1b[A\x1b[A\x1b[A", "X = 42.").map(drop)
}

#[test]
fn a_history_that_cannot_be_written_stops_nothing() -> Result<(), Error> {
    let folder = scratch("no-history");
    fs::write(folder.join("state"), "not a folder")?;
    let mut session = open_in(&folder)?;
    assert!(ask(&mut session, "X is 1 + 1.", "X = 2.")?.contains("history cannot be saved"));
    assert!(!ask(&mut session, "X is 1 + 2.", "X = 3.")?.contains("history"));
    Ok(())
}

#[test]
fn tab_completes_predicates_and_files() -> Result<(), Error> {
    let folder = scratch("completion");
    fs::write(folder.join("family.pl"), "grandmother(ann).")?;
    fs::write(folder.join("Two words.pl"), "words(2).")?;
    let mut session = open_in(&folder)?;
    for (keys, answer) in [
        ("atom_len\t(abc, N).", "N = 3."),
        ("pairs_keys_v\t([a-1], K, _).", "K = [a]."),
        ("[fam\t].", "true."),
        ("grandm\t(X).", "X = ann."),
        ("consult(Tw\t), words(N).", "N = 2."),
        ("size_file('Two w\t', N).", "N = 9."),
    ] {
        ask(&mut session, keys, answer)?;
    }
    Ok(())
}

#[test]
fn typing_has_colour_and_marks_the_partner_of_a_bracket() -> Result<(), Error> {
    let typed = ask(&mut open("")?, "X = f(['(']).", "X = f(['(']).\n")?;
    for painted in ["\x1b[36mX", "\x1b[32m'('", "\x1b[1;4;34m[", "f\x1b[1;4;34m("] {
        assert!(typed.contains(painted), "{painted:?} is not in {typed:?}");
    }
    assert!(!ask(&mut open("1")?, "X is (1 + 1).", "X = 2.")?.contains('m'));
    Ok(())
}

#[test]
fn a_long_query_has_a_status_line_that_is_erased() -> Result<(), Error> {
    let mut session = open("1")?;
    for query in ["repeat, fail.", "sleep(100)."] {
        enter(&mut session, "?- ", query)?;
        session.exp_regex(r"% \d+\.\d s, [\d,]+ inferences, \d+\.\d MB\. Ctrl-C to stop")?;
        session.send_control('c')?;
        session.exp_regex(r"\x1b\[r\x1b\[\d+;1H\x1b\[K")?;
        session.exp_string("interrupted")?;
    }
    Ok(())
}

#[test]
fn slips_at_the_prompt_are_explained() -> Result<(), Error> {
    let mut session = open("1")?;
    for (query, advice) in [
        ("a(X) :- b(X).", "type `[user].`"),
        ("a --> b.", "assertz/1"),
        (":- dynamic a/1.", "leave out the `:-`"),
        ("parent(tom, bob).", "to add a fact"),
        ("throw('$aborted').", "% The query was aborted.\n"),
        ("X is 2 + 2", "ends with a full stop"),
    ] {
        ask(&mut session, query, advice)?;
    }
    session.send_line(".")?;
    session.exp_string("X = 4.").map(drop)
}

#[test]
fn user_is_consulted_up_to_its_end() -> Result<(), Error> {
    let mut session = open("1")?;
    for (clause, end) in [("one(1).", "\x04"), ("two(2).", "end_of_file.\n"), ("one(lost).", "\x03")] {
        enter(&mut session, "?- ", "[user].")?;
        enter(&mut session, "|: ", clause)?;
        session.exp_string("\x1b[?2004h")?;
        session.send(end)?;
        session.flush()?;
    }
    ask(&mut session, "one(X), two(Y).", "X = 1,\nY = 2.").map(drop)
}

#[test]
fn make_loads_what_has_changed() -> Result<(), Error> {
    let folder = scratch("make");
    fs::write(folder.join("main.pl"), ":- include(part).")?;
    fs::write(folder.join("part.pl"), "size(1).")?;
    fs::write(folder.join("same.pl"), "same.")?;
    let mut session = open_in(&folder)?;
    assert!(!ask(&mut session, "[main, same], make, size(X).", "X = 1.")?.contains("Reloaded"));
    fs::write(folder.join("part.pl"), "size(22).")?;
    let said = ask(&mut session, "make, size(X).", "X = 22.")?;
    assert!(said.contains("main.pl") && !said.contains("same.pl"), "{said}");
    Ok(())
}

#[test]
fn answers_show_grids_goals_and_the_start_of_what_is_enormous() -> Result<(), Error> {
    let folder = scratch("answers");
    let program = "range:attribute_goals(X) --> { get_attr(X, range, R) }, [in(X, R)].
                   shared(N, T) :- ( N =:= 0 -> T = a ; M is N - 1, shared(M, S), T = f(S, S) ).";
    fs::write(folder.join("program.pl"), program)?;
    let mut session = open_in(&folder)?;
    for (query, answer) in [
        ("[program].", "true."),
        ("X = [[1,20],[300,a]].", "X = [[  1, 20],\n     [300,  a]]."),
        ("X = array(array(1,2),array(3,4)).", "X = array(array(1, 2),\n          array(3, 4))."),
        ("X = [[1,2],[3]].", "X = [[1, 2], [3]]."),
        ("put_attr(X, range, 1-9), Y = f(X).", "Y = f(X),\nin(X, 1-9)."),
        ("length(L, 1), maplist([V]>>put_attr(V, m, f(V)), L).", "L = [_A],\nput_attr(_A, m, f(_A))."),
        ("shared(100, T).", "add `, print(T)` to the query.\nT = f(f(f("),
    ] {
        ask(&mut session, query, answer)?;
    }
    Ok(())
}

#[test]
fn help_comes_from_the_declarations() -> Result<(), Error> {
    let mut session = open("1")?;
    assert!(!ask(&mut session, "help(append/3).", "append(?Front, ?Back, ?Whole)")?.contains("+Lists"));
    for (query, shown) in [
        ("help.", "Load file.pl."),
        ("help(atom_length).", "% built in"),
        ("help(append/9).", "There is no append/9, but there is"),
        ("apropos('PERMUT').", "random_permutation/2"),
        ("assertz(a(1)), listing(a).", "\na(1)."),
        ("time(true).", " inferences"),
    ] {
        ask(&mut session, query, shown)?;
    }
    Ok(())
}

#[test]
fn get_single_char_takes_a_key_without_enter() -> Result<(), Error> {
    let goal = "write(key), get_single_char(C), print(code(C)), nl";
    let mut command = pegboard();
    command.args(["-g", goal]);
    let mut session = spawn_command(command, Some(60_000))?;
    for (key, code) in [(" ", "code(32)"), ("x", "code(120)")] {
        session.exp_string("key")?;
        session.send(key)?;
        session.flush()?;
        session.exp_string(code)?;
        enter(&mut session, "?- ", "atom_concat(k, ey, K), write(K), get_single_char(C), print(code(C)).")?;
    }
    Ok(())
}

#[test]
fn a_query_reads_the_terminal_until_ctrl_c() -> Result<(), Error> {
    let mut session = open("1")?;
    for (keys, outcome) in [("\x04", "X = end_of_file."), ("\x03", "interrupted"), ("f(1).\n", "X = f(1).")] {
        ask(&mut session, "write(wait-ing), nl, read(X).", "wait-ing\n")?;
        session.send(keys)?;
        session.flush()?;
        session.exp_string(outcome)?;
    }
    Ok(())
}

#[test]
fn the_prompt_tells_of_the_tracer_which_takes_single_keys() -> Result<(), Error> {
    let mut session = open("1")?;
    enter(&mut session, "?- ", "trace.")?;
    enter(&mut session, "[trace] ?- ", "last([a], X).")?;
    for (port, key) in [("Call: ", "c"), ("Exit: ", "a")] {
        session.exp_string(port)?;
        session.exp_string(" ? ")?;
        session.send(key)?;
        session.flush()?;
    }
    session.exp_string("The query was aborted.").map(drop)
}

/// Waits for each port, and answers it with its key.
fn step(session: &mut PtySession, ports: &[(&str, &str)]) -> Result<(), Error> {
    for (port, key) in ports {
        let before = session.exp_string(&format!("{port} ? "))?;
        assert!(!before.contains(": ("), "another port came before {port}: {before}");
        session.send(key)?;
        session.flush()?;
    }
    Ok(())
}

#[test]
fn the_tracer_creeps_skips_leaps_and_aborts() -> Result<(), Error> {
    let mut session = open("1")?;
    let program =
        "assertz(n(1)), assertz(n(2)), assertz((big(X) :- n(X), X > 1)), assertz((top :- big(_), n(1))).";
    ask(&mut session, program, "true.")?;

    enter(&mut session, "?- ", "trace, big(X).")?;
    let creeping =
        ["Call: (1) big(_)", "Call: (2) n(_)", "Exit: (2) n(1)", "Call: (2) 1 > 1", "Fail: (2) 1 > 1"];
    step(&mut session, &creeping.map(|port| (port, "c")))?;
    step(&mut session, &[("Redo: (2) n(1)", " "), ("Exit: (2) n(2)", "l")])?;
    session.exp_string("X = 2.")?;

    enter(&mut session, "[trace] ?- ", "top.")?;
    step(&mut session, &[("Call: (1) top", "c"), ("Call: (2) big(_)", "s"), ("Exit: (2) big(2)", "a")])?;
    session.exp_string("aborted")?;

    ask(&mut session, "spy(n/1).", "true.")?;
    enter(&mut session, "[debug] ?- ", "top.")?;
    step(&mut session, &[("* Call: (1) n(_)", "l"), ("* Exit: (1) n(1)", "l"), ("* Redo: (1) n(1)", "n")])?;
    session.exp_string("true.").map(drop)
}

#[test]
fn lines_that_are_typed_ahead_are_kept() -> Result<(), Error> {
    let mut session = open("")?;
    enter(&mut session, "?- ", "A is 1 + 1.\rB is 2 + 2.\rC is 3 + 3.")?;
    ["A = 2.", "B = 4.", "C = 6."].into_iter().try_for_each(|answer| session.exp_string(answer).map(drop))
}

#[test]
fn a_time_limit_stops_a_read_of_the_terminal() -> Result<(), Error> {
    let mut session = open("")?;
    ask(&mut session, "catch(call_with_time_limit(0.05, read(_)), E, true).", "E = time_limit_exceeded.")?;
    ask(&mut session, "X is 6 * 7.", "X = 42.").map(drop)
}
