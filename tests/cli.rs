//! The command, with pipes for its input and output.

#![cfg(feature = "cli")]

mod common;

use std::fs;
use std::io::{Read, Write};
use std::process::{Command, Stdio};

use common::{project, scratch, swipl};

struct Run {
    status: Option<i32>,
    out: String,
    err: String,
}

fn pegboard() -> Command {
    Command::new(env!("CARGO_BIN_EXE_pegboard"))
}

fn run(command: &mut Command, input: impl AsRef<[u8]>) -> Run {
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    // It may have ended without reading.
    _ = child.stdin.take().unwrap().write_all(input.as_ref());
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Run { status: output.status.code(), out: text(output.stdout), err: text(output.stderr) }
}

/// The command, in a folder of its own that holds `program.pl`.
fn beside(folder: &str, program: &str) -> Command {
    let (folder, mut command) = (scratch(folder), pegboard());
    fs::write(folder.join("program.pl"), program).unwrap();
    command.current_dir(folder);
    command
}

fn repl(input: &str) -> Run {
    run(pegboard().arg("--stack-limit=16m"), input)
}

#[test]
fn goals_decide_the_exit_status() {
    for (goal, status, complaint) in [
        ("true", 0, ""),
        ("fail", 1, "error: the goal fail failed\n"),
        ("throw(oops)", 2, "error: uncaught exception: oops\n"),
        ("nothing(1)", 2, "error: unknown predicate nothing/1\n"),
        ("halt(7)", 7, ""),
    ] {
        let run = run(pegboard().args(["-g", "write(first)", "-g", goal, "-g", "halt"]), "");
        assert_eq!((run.status, &*run.out, &*run.err), (Some(status), "first", complaint));
    }
    assert_eq!(run(pegboard().args(["-g", "a b"]), "").status, Some(2));
}

#[test]
fn options_are_checked_and_obeyed() {
    assert_eq!(run(pegboard().args(["--iso", "-q"]), "X is 8/2.").out, "X = 4.0.\n\n");
    for size in ["", "0", "ten", "1x", "99999999999999g"] {
        let run = run(pegboard().arg(format!("--stack-limit={size}")), "");
        assert!(run.status == Some(2) && run.err.contains("--stack-limit"), "{size}: {}", run.err);
    }
}

#[test]
fn a_missing_file_stops_the_goals_but_not_the_repl() {
    let with_goal = run(pegboard().args(["-g", "write(ran)", "absent.pl"]), "");
    assert_eq!((with_goal.status, &*with_goal.out), (Some(1), ""));
    assert_eq!(with_goal.err, "error: there is no file 'absent.pl'\n");
    assert_eq!(run(pegboard().arg("absent.pl"), "true.").out, "true.\n\n");
}

#[test]
fn a_syntax_error_is_shown_in_place_and_the_rest_loads() {
    let mut command = beside("syntax", "ok(1).\nbad(one two).\nok(2).");
    let run = run(command.args(["program.pl", "-g", "ok(2), write(yes)", "-g", "halt"]), "");
    assert_eq!((run.status, &*run.out), (Some(1), "yes"));
    assert!(run.err.contains("program.pl:2:9") && run.err.contains("2 | bad(one two)."), "{}", run.err);
    assert!(!run.err.contains('\x1b'));
}

#[test]
fn a_warning_leaves_the_status_alone() {
    let run = run(beside("warning", ":- fail.").args(["program.pl", "-g", "halt"]), "");
    assert!(run.status == Some(0) && run.err.contains("warning:") && run.err.contains("program.pl:1:1"));
}

#[test]
fn a_report_is_short_and_placed_whatever_the_line() {
    let long = format!("f({0}one two{0}).", "é,".repeat(100_000));
    let cases =
        [(&*long, "1:200007"), ("\tf(\x1b[31m).", "1:4"), ("a.\n\n'open", "3:1"), ("f(a,\n\n b c).", "3:4")];
    for (program, place) in cases {
        let err = run(beside("lines", program).arg("program.pl"), "").err;
        assert!(err.contains(&format!("program.pl:{place}]")) && err.len() < 1000, "{err:.1000}");
        assert!(!err.contains('\x1b'));
    }
}

#[test]
fn an_error_comes_before_later_output() {
    let program = ":- initialization(main).\nbad(one two).\nmain :- write(started), flush_output.";
    for args in [&["program.pl"][..], &["-g", "consult(program)"]] {
        let (mut reader, writer) = std::io::pipe().unwrap();
        let mut command = beside("order", program);
        command
            .args(args)
            .stdin(Stdio::null())
            .stdout(writer.try_clone().unwrap())
            .stderr(writer)
            .status()
            .unwrap();
        drop(command);
        let mut both = String::new();
        reader.read_to_string(&mut both).unwrap();
        assert!(both.contains("program.pl:2:9") && both.ends_with("started"), "{both}");
    }
}

#[test]
fn piped_queries_are_answered() {
    let input = "?- X = 1.\n% a comment.\nY =\n  'a. b'. fail.\n;\nmember(Z, [a, b, c]).\n;\nwrite(hi)";
    assert_eq!(repl(input).out, "X = 1.\n\nY = 'a. b'.\n\nfalse.\n\nZ = a ;\nZ = b .\n\nhi\ntrue.\n\n");
    assert_eq!(repl("X = 1 ; fail.\n;\n").out, "X = 1 ;\nfalse.\n\n");
    let halted = repl("halt(3).\nwrite(late).");
    assert_eq!((halted.status, &*halted.out), (Some(3), ""));
}

#[test]
fn the_triangle_is_solved_at_the_repl() {
    let run = run(pegboard().arg(project("programs/triangle.pl")), "?- triangle(0, [First|_]).\n");
    assert_eq!((&*run.out, &*run.err), ("First = (3, 1, 0) .\n\n", ""));
}

#[test]
fn answers_are_whole_and_use_the_current_operators() {
    assert_eq!(repl("op(700, xfx, likes).\nX = likes(a, b).").out, "true.\n\nX = (a likes b).\n\n");
    assert_eq!(repl("findall(N, between(1, 5000, N), L).").out.matches(", ").count(), 4999);
    assert_eq!(repl("X = '$VAR'(1).").out, "X = '$VAR'(1).\n\n");
    assert_eq!(repl("X = g(Y), Y = f(Y).").out, "X = g(Y),\nY = f(Y).\n\n");
    assert_eq!(repl("findall(Y, Y = f(Y), X).").out, "X = [_S1],\n_S1 = f(_S1).\n\n");
}

#[test]
fn answers_are_laid_out_as_in_swipl() {
    for query in [
        "X = 1, Y = 1, Z = 2.",
        "X = Y, Y = Z.",
        "X = f(Y, Z), Y = Z.",
        "X = f(X), Y = g(X).",
        "X = (a:-b), Y = \"s\", Z = [1,2|T], W = - .",
        "length(L, 2), X = f(_A, _A, _).",
        "X = 1+2, Y = @@ .",
        "write(hi).",
        "fail.",
    ] {
        let Some(mut swipl) = swipl() else { return };
        let input = format!("{query}\n");
        assert_eq!(repl(&input).out.trim(), run(swipl.arg("-q"), &input).out.trim());
    }
}

#[test]
fn the_repl_goes_on_after_errors() {
    let run = repl("nothing.\na b.\nassertz((r :- r, r)), r.\nconsult(absent).\nX = alive.");
    for complaint in ["unknown predicate nothing/0", "query:1:3", "endless recursion", "no file absent"] {
        assert!(run.err.contains(complaint), "{}", run.err);
    }
    assert_eq!((run.status, run.out.trim()), (Some(0), "X = alive."));
}

#[test]
fn input_that_is_not_text_is_an_error() {
    let run = run(&mut pegboard(), b"\xff\x00\xfe .\ntrue.\n'open");
    assert_eq!((run.status, run.out.trim(), run.err.matches("error: syntax").count()), (Some(0), "true.", 2));
}

#[cfg(unix)]
#[test]
fn a_closed_pipe_ends_it_quietly() {
    let mut command = pegboard();
    command.args(["-g", "repeat, catch((write(y), nl), _, true), fail"]);
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 2]).unwrap();
    assert_eq!(child.wait_with_output().unwrap().stderr, b"");
}
