//! Where an error says that it came from.

use std::error::Error as _;
use std::io;

use crate::common::new_engine;
use pegboard::{Engine, Error, Frame};

fn error_of(program: &str, goal: &str) -> Error {
    let mut engine = Engine::builder().stack_limit(16 << 20).build();
    engine.consult_str("t.pl", program).expect(program);
    engine.query(goal).succeeds().expect_err(program)
}

fn frames(error: &Error) -> &[Frame] {
    let Error::Exception { backtrace, .. } = error else { panic!("{error:?} is not an exception") };
    backtrace
}

fn trace(program: &str, goal: &str) -> Vec<String> {
    frames(&error_of(program, goal)).iter().map(Frame::to_string).collect()
}

#[test]
fn the_innermost_frame_is_the_clause_that_raised() {
    let bodies = [
        "q(1), foo",
        "foo",
        "foo, q(_)",
        "Y is X + a, q(Y)",
        "q(Y), X < Y + _",
        "throw(x)",
        "q(_), atom_length(_, _)",
        "q(_), between(a, b, _)",
        "sub_atom(_, _, _, _, _)",
        "arg(x, f(1), _)",
        "G = foo, G",
        "call(foo, X)",
        "call(X)",
        "G = (q(_), foo), G, q(_)",
        "findall(Y, (q(Y), foo), _)",
        "catch(foo, other, true)",
        "catch(foo, other, true), q(_)",
        "catch(throw(a), a, throw(b))",
        "forall(q(_), foo)",
        "for(I, 1, 2, (q(I), foo))",
    ];
    for body in bodies {
        for declaration in ["", ":- dynamic p/1.", ":- mode p(in).", ":- set_prolog_flag(gc, always)."] {
            let program =
                format!("{declaration}\nq(1).\np(0).\n  p(X) :- X > 0, {body}.\np(2).\ntop :- p(1), q(_).");
            assert_eq!(trace(&program, "top"), ["p/1 at t.pl:4:3", "top/0 at t.pl:6:1"], "{program}");
        }
    }
}

#[test]
fn a_moded_predicate_is_named_as_it_was_declared() {
    let program = ":- mode bump(inout, in).\nbump(_, none).\nbump(A, I) :- A[I] := 1.";
    assert_eq!(trace(program, "bump(array(0), _, 7)"), ["bump/2 at t.pl:3:1"]);
}

#[test]
fn a_ball_keeps_its_frames_through_catches_and_cleanups() {
    let program = "deep :- throw(x).
        middle :- catch(deep, y, true), done.
        outer :- setup_call_cleanup(true, middle, tidy), done.
        tidy :- catch(call_cleanup(noisy, done), _, true), retractall(deep), garbage_collect, done.
        noisy :- throw(z).
        done.";
    for declaration in ["", ":- dynamic deep/0. "] {
        let error = error_of(&format!("{declaration}{program}"), "outer");
        let lines: Vec<_> = frames(&error).iter().filter_map(Frame::line).collect();
        assert_eq!(lines, [1, 2, 3]);
    }
}

#[test]
fn a_ball_that_was_caught_leaves_no_frames() {
    let program = "a :- throw(x).\nb :- catch(a, x, true), c, a.\nc :- throw(y).";
    assert_eq!(trace(program, "b"), ["c/0 at t.pl:3:1", "b/0 at t.pl:2:1"]);
}

#[test]
fn recursion_is_folded_and_the_trace_is_short() {
    let program = "even(0) :- foo.\neven(N) :- M is N - 1, odd(M), done.\nodd(N) :- even(N), done.\n\
                   top :- even(50000), done.\ndone.";
    let expected = ["even/1 at t.pl:1:1", "odd/1 at t.pl:3:1", "even/1 at t.pl:2:1", "top/0 at t.pl:4:1"];
    assert_eq!(trace(program, "top"), expected);
    let chain: String = (0..100).map(|n| format!("p{n} :- p{}, p0.\n", n + 1)).collect();
    assert_eq!(trace(&chain, "p0").len(), 8);
}

#[test]
fn modules_are_named_and_the_library_shows_only_its_exports() {
    let program = ":- module(shop, [total/1]).\ntotal(T) :- sum_list([1, a], T), total(_).";
    let error = error_of(program, "total(_)");
    assert_eq!(frames(&error).last().map(Frame::to_string).as_deref(), Some("shop:total/1 at t.pl:2:1"));
    assert!(frames(&error).iter().all(|frame| ["shop:total/1", "sum_list/2"].contains(&frame.predicate())));
    assert_eq!(frames(&error).last().and_then(Frame::offset), program.find("total(T)"));
    assert_eq!(trace("", "assertz(('a b' :- foo)), 'a b'"), ["'a b'/0"]);
}

#[test]
fn running_out_of_memory_names_the_predicate_that_recurs() {
    let program = "leaf(_).\nwalk(N) :- leaf(N), leaf(N), leaf(N), M is N + 1, walk(M), leaf(M).";
    let message = error_of(program, "walk(0)").to_string();
    assert!(message.contains("walk/1: out of memory"), "{message}");
}

#[test]
fn errors_say_their_file_and_line() {
    let error = error_of("\np :- throw(x).", "p");
    assert_eq!((error.file(), error.line()), (Some("t.pl"), Some(2)));
    assert_eq!(error.to_string(), "t.pl:2: uncaught exception: x");
    let error = error_of("", "throw(x)");
    assert_eq!((error.file(), error.line(), &*error.to_string()), (None, None, "uncaught exception: x"));

    let error = new_engine().consult_str("t.pl", "p(Alone).\n\nbad(one two).").unwrap_err();
    assert_eq!((error.file(), error.line()), (Some("t.pl"), Some(3)));
}

#[test]
fn an_error_in_a_directive_has_a_backtrace() {
    let mut engine = new_engine();
    engine.consult_str("t.pl", "p :- _ is 1 // 0.\nq :- p, p.\n:- q.").unwrap_err();
    let frames: Vec<String> = engine.diagnostics()[0].backtrace().iter().map(ToString::to_string).collect();
    assert_eq!(frames, ["p/0 at t.pl:1:1", "q/0 at t.pl:2:1"]);
}

#[test]
fn an_error_can_be_boxed_and_sent() {
    let error = Error::Output(io::ErrorKind::BrokenPipe.into());
    assert!(error.source().is_some_and(|source| source.is::<io::Error>()));
    let _: Box<dyn std::error::Error + Send + Sync + 'static> = error.into();
}

#[test]
fn a_frame_knows_the_goal_that_its_clause_was_at() {
    // The goal is between the guillemets.
    for marked in [
        "top :-\n    ok,\n    «X is 1 + foo»,\n    write(X).",
        "top :- ok, ( fail -> missing ; «missing» ), missing.",
        "top :- «missing».",
        "top :- é(É), ( É > 0, «É < foo» -> true ; true ).\né(1).",
        "top :- ok, findall(Y, ( member(Y, [1]),\n «throw(up)» ), _), ok.",
        "top :- ok, catch(«atom_length(_, _)», other, true), ok.",
        "top :- ok, «lists:nth1(a, [], _)», ok.",
        "top :- ( small(a) -> true ; true ).\nsmall(X) :-\n «X > 1».",
        "top :- phrase(s, [x]).\ns --> [x], t, { «atom_length(_, _)» }, t.\nt --> [].",
        "top :- phrase(s, []).\ns --> t,\n «missing», t.\nt --> [].",
        "top :- m(1).\nm(X), X > 0 => ok, «missing(X)», ok.",
        ":- dynamic top/0.\ntop :- ok, «missing», ok.",
        ":- op(700, xfx, was).\ntop :- «a was b», ok.\n:- op(0, xfx, was).",
        "goal_expansion(short, ok).\ntop :- short, «missing», short.",
        "top :- A = array(1), X is A[0] +\n «A[1]», write(X).",
        "top :- A = array(array(1)), for(I, 0, 1, «A[I]»[0] := 2), write(A).",
        "top :- A = array(array(1)), for(I, 0, 1, «A[0][I]» := 2), write(A).",
        "top :- N = 1, N := N + 1,\n for(I, 1, 2, «N := N / (I - 1)»), write(N).",
        "top :- N = 1, for(_, 1, 2, for(_, 1, 2, ( N := N + 1, «missing» ))), missing, write(N).",
    ] {
        let text = format!("{}\nok.\nok :- fail.", marked.replace(['«', '»'], ""));
        let mut engine = Engine::new();
        engine.consult_str("t.pl", &text).unwrap();
        let error = engine.query("top").succeeds().expect_err(marked);
        let frame = frames(&error).iter().find(|frame| frame.file().is_some()).unwrap();
        let (before, rest) = marked.split_once('«').unwrap();
        assert_eq!(frame.goal_span(), Some(before.len()..before.len() + rest.find('»').unwrap()), "{marked}");
        let (line, column) =
            (before.split('\n').count(), before.rsplit('\n').next().unwrap().chars().count() + 1);
        assert_eq!((frame.goal_position(), error.line()), (Some((line, column)), Some(line)), "{marked}");
        assert!(format!("{frame:#}").ends_with(&format!(" at t.pl:{line}:{column}")), "{marked}");
    }
}
