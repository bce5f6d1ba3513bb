//! The command, with pipes for its input and output.

use std::fs;
use std::io::{Read, Write};
use std::process::{Command, Stdio};

use crate::common::{project, scratch, swipl};
use crate::pegboard;

struct Run {
    status: Option<i32>,
    out: String,
    err: String,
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
fn user_is_consulted_from_a_pipe() {
    let input = "[user].\nlast(X) :- X == end_of_file.\nend_of_file.\n[user].\nb(2). end_of_file.\nlast(end_of_file), b(X).";
    assert_eq!(repl(input).out, "true.\n\ntrue.\n\nX = 2.\n\n");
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

#[test]
fn words_are_files_or_arguments() {
    let show = "current_prolog_flag(argv, Words), print(Words), (catch(loaded, _, fail) -> write(+) ; true)";
    for (args, shown) in [
        (&["-f", "none", "-O"][..], "[]"),
        (&["-f", "program.pl", "--", "--all"], "['--all']+"),
        (&["-s", "program.pl"], "[]+"),
        (&["-l", "program.pl"], "[]+"),
        (&["program", "a", "b.pl", "--", "-c"], "[a,'b.pl','-c']+"),
        (&["program.pl", "program.pl", "1"], "['1']+"),
        (&["--", "program.pl"], "['program.pl']"),
    ] {
        let run = run(beside("words", "loaded.").args(["-t", show]).args(args), "write(repl).");
        assert_eq!((run.status, &*run.out, &*run.err), (Some(0), shown, ""), "{args:?}");
    }
}

#[test]
fn a_main_goal_runs_last_and_decides_the_status() {
    for (ending, status) in [("true", 0), ("fail", 1), ("throw(oops)", 2), ("halt(5)", 5)] {
        let program = format!(
            "#!/usr/bin/env pegboard\n:- initialization(main, main).\n:- initialization(write(2), after_load).
             :- initialization(write(1), now).\n:- at_halt(write(5)), at_halt(fail), at_halt(write(4)).
             main(Words) :- write(Words), {ending}."
        );
        let run = run(beside("main", &program).args(["-g", "write(3)", "program.pl", "a"]), "write(repl).");
        assert_eq!((run.status, &*run.out), (Some(status), "123[a]45"), "{}", run.err);
    }
    for (goal, status) in [("halt", 0), ("halt(1)", 1), ("fail", 1), ("throw(oops)", 2)] {
        assert_eq!(run(pegboard().args(["--iso", "-t", goal]), "").status, Some(status));
    }
}

#[test]
fn faults_in_files_count_as_asked() {
    for (program, option, status, out) in [
        ("a b.", "--on-error=print", 0, "ran"),
        ("a b.", "--on-error=halt", 1, ""),
        (":- fail.", "--on-warning=status", 1, "ran"),
        (":- fail.", "--on-warning=halt", 1, ""),
    ] {
        let run = run(beside("faults", program).args([option, "program.pl", "-t", "write(ran)"]), "");
        assert_eq!((run.status, &*run.out), (Some(status), out), "{option}");
    }
}

#[test]
fn messages_go_to_standard_error() {
    let program = "
        :- multifile prolog:message//1.
        prolog:message(own(X)) --> ['one ~w'-[X], nl, two].
        message_hook(taken, _, _) :- write(hooked).
        go :- print_message(error, error(type_error(integer, a), _)), print_message(warning, own(1)),
              print_message(informational, format('~w', [note])), print_message(silent, own(2)),
              print_message(error, taken), debug(t, off, []), debug(t), debug(t, on, []), nodebug(t),
              \\+ debugging(t), style_check(-singleton), \\+ style_check(?(singleton)),
              ansi_format([bold], ' ~w', [plain]), assertion(true), assertion(1 > 2).";
    let expected = "error: type error: expected integer, found a\nwarning: one 1\nwarning: two\n% note\n% on\n\
                    error: the assertion 1>2 failed\n  in assertion/1\n";
    let loud = run(beside("messages", program).args(["program.pl", "-t", "go"]), "");
    assert_eq!((&*loud.out, &*loud.err), ("hooked plain", expected));
    let quiet = run(beside("messages", program).args(["-q", "program.pl", "-t", "go"]), "");
    assert_eq!(quiet.err, expected.replace("% note\n", ""));
}

const SUITE: [&str; 10] =
    ["-f", "none", "-s", "program.pl", "-g", "run_tests,halt", "-t", "halt(1)", "--", "--all"];

#[test]
fn suites_pass_and_fail_as_in_swipl() {
    for (test, status) in [
        ("test(a, condition(current_prolog_flag(argv, ['--all'|_]))) :- fail", 1),
        ("test(a, condition(fail)) :- fail", 0),
        ("test(a, [blocked(why)]) :- fail", 0),
        ("test(a, fixme(why)) :- fail", 0),
        ("test(a, [fail]) :- fail", 0),
        ("test(a, fail) :- true", 1),
        ("test(a) :- member(_, [1, 2])", 0),
        ("test(a) :- true.\ntest(a) :- fail", 1),
        ("test(a) :- throw(oops)", 1),
        ("test(a, X == 2) :- member(X, [1, 2])", 1),
        ("test(a, [true(X =:= 1), condition(Y = 1.0)]) :- X = Y", 0),
        ("test(a, error(type_error(_, _))) :- atom_length(f(x), _)", 0),
        ("test(a, throws(f(b))) :- throw(f(_))", 1),
        ("test(a, throws(_)) :- true", 1),
        ("test(a, all(X == [2, 1])) :- member(X, [1, 2])", 1),
        ("test(a, set(X == [2, 1])) :- member(X, [1, 2, 1])", 0),
        ("test(a, forall(member(X, [1, 2]))) :- X < 2", 1),
        ("test(a, [setup(assertz(p)), cleanup(retract(p))]) :- p. test(b, fail) :- p", 0),
        ("test(a) :- catch(assertion(fail), _, true)", 1),
        ("test(a, [occurs_check(true), fail]) :- same(X, f(X)). same(X, X)", 0),
        ("g --> [a]. test(a) :- phrase(g, [a]), outer", 0),
    ] {
        let program = format!("outer.\n:- begin_tests(u).\n{test}.\n:- end_tests(u).\n");
        let mut command = beside("suite", &program);
        let own = run(command.args(SUITE), "");
        assert_eq!(own.status, Some(status), "{test}: {}", own.err);
        if let Some(mut swipl) = swipl() {
            let theirs = run(swipl.current_dir(command.get_current_dir().unwrap()).args(SUITE), "");
            assert_eq!(theirs.status, Some(status), "swipl, {test}: {}", theirs.err);
        }
    }
}

#[test]
fn a_failing_test_shows_its_line_and_its_values() {
    let program = ":- begin_tests(u, [setup(write(before)), cleanup(write(after))]).
        :- mode double(inout(integer)).
        double(X) :- X := X * 2.
        test(state, Y == 5) :- X := 2, double(X), Y = X.
        test(choice) :- member(_, [1, 2]).
        test(nothing, false) :- fail.
        :- end_tests(u).
        :- begin_tests(off, [condition(fail)]).
        test(never) :- fail.
        :- end_tests(off).";
    let all = run(beside("report", program).args(SUITE), "");
    let expected = "error: program.pl:4: test u:state failed\n    wanted: 5\n    got:    4\n\
                    warning: program.pl:5: test u:choice passes, but leaves a choice point\n\
                    error: tests: 1 failed, 2 passed, 1 skipped\nerror: the goal run_tests,halt failed\n";
    assert_eq!((all.status, &*all.out, &*all.err), (Some(1), "beforeafter", expected));
    for (goal, status) in [("run_tests(u:choice)", 0), ("run_tests([off, u])", 1), ("run_tests(absent)", 2)] {
        assert_eq!(run(beside("report", program).args(["program.pl", "-t", goal]), "").status, Some(status));
    }
}

#[test]
fn with_json_the_output_of_the_program_goes_to_standard_error() {
    let mut command = beside("json-output", ":- write(a).\n:- at_halt(write(e)).");
    let query = "member(X, [c, d]), write(user_output, X)";
    let Run { status, out, err } =
        run(command.args(["program.pl", "-g", "write(b)", "--json", "--query", query]), "");
    assert_eq!((status, &*out, &*err), (Some(0), "{\"X\":\"c\"}\n{\"X\":\"d\"}\n", "abc\nd\ne"));
}

#[test]
fn a_json_object_has_the_goals_that_are_left() {
    let object = |query| run(pegboard().args(["--json", "--query", query]), "").out;
    assert_eq!(
        object("dif(X, a), Y = X, Z = [X]").trim(),
        r#"{"X":null,"Y":{"variable":"X"},"Z":[{"variable":"X"}],"goals":[{"functor":"dif","args":[{"variable":"X"},"a"]}]}"#
    );
    let nested: serde_json::Value = serde_json::from_str(&object("L = [_A, _], dif(_A, 1)")).unwrap();
    assert!(nested["L"][0] == nested["goals"][0]["args"][0] && nested["L"][0] != nested["L"][1], "{nested}");
}

#[test]
fn a_query_that_is_not_utf8_is_refused() {
    for dialect in ["-q", "--iso"] {
        let input = b"% \xe9\nX = /* \xe9 */ 1.\nX = 'caf\xe9'.\nX = 2. % \xe9\n";
        let Run { out, err, .. } = run(pegboard().arg(dialect), input);
        assert_eq!(out, "X = 1.\n\nX = 2.\n\n");
        assert!(err.contains("line 3 is not UTF-8") && err.lines().count() == 1, "{err}");
    }
}

#[test]
fn a_tabled_recursion_can_be_traced() {
    let program =
        ":- table reach/1. reach(X) :- via(X). reach(a). via(Y) :- reach(X), link(X, Y). link(a, b).";
    let goal = "trace, findall(X, reach(X), All), notrace, msort(All, Sorted), print(Sorted)";
    let Run { out, err, .. } =
        run(beside("traced_table", program).args(["program.pl", "-g", goal, "-g", "halt"]), "");
    assert_eq!(out, "[a,b]");
    assert!(err.contains("Exit: (1) via(b)"), "{err}");
}

#[test]
fn an_undefined_answer_is_shown_and_is_no_success() {
    let outcome = |args: &[&str]| {
        let Run { status, out, .. } = run(pegboard().args(args), "");
        (status, out)
    };
    assert_eq!(outcome(&["-g", "undefined", "-g", "halt"]), (Some(1), String::new()));
    assert_eq!(outcome(&["--query", "X = 1, undefined"]), (Some(1), "X = 1, undefined\n".into()));
    assert_eq!(outcome(&["--query", "undefined ; true"]), (Some(0), "undefined\ntrue\n".into()));
    assert_eq!(repl("X = 1, undefined.\n").out, "X = 1,\nundefined.\n\n");
}

#[test]
fn each_option_has_its_effect_or_is_refused() {
    let outcome = |args: &[&str]| {
        let Run { status, out, .. } = run(beside("options", "f(Alone).").args(args), "");
        (status, out)
    };
    assert_eq!(outcome(&["--check", "program.pl", "--query", "true"]).0, Some(2));
    assert_eq!(outcome(&["--expand", "program.pl", "--on-error=print"]).0, Some(2));
    assert_eq!(outcome(&["--expand", "program.pl"]).0, Some(0));
    assert_eq!(outcome(&["--expand", "program.pl", "--on-warning=status"]).0, Some(1));
    assert_eq!(
        outcome(&["--on-warning=halt", "-g", "[program]", "-g", "write(late)"]),
        (Some(1), String::new())
    );
}

#[test]
#[cfg(unix)]
fn an_argument_that_is_not_utf8_is_refused() {
    use std::os::unix::ffi::OsStrExt;
    let Run { status, err, .. } = run(pegboard().arg("--").arg(std::ffi::OsStr::from_bytes(b"caf\xe9")), "");
    assert!(status == Some(2) && err.contains("is not UTF-8"), "{err}");
}

#[test]
fn quiet_holds_in_the_standard_dialect_too() {
    let edit =
        "open('program.pl', append, S), nl(S), close(S), make, print_message(informational, format(a, []))";
    let lines = |quiet: &[&str]| {
        let outcome =
            run(beside("quiet-iso", "a.").args(quiet).args(["--iso", "program.pl", "-g", edit]), "");
        (outcome.status, outcome.err.lines().count())
    };
    assert_eq!((lines(&[]), lines(&["-q"])), ((Some(0), 2), (Some(0), 0)));
}
