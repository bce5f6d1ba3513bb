//! The native tier: that it is used, that it leaves seldom, and that all which holds of the interpreter holds of it.

use std::sync::Barrier;
use std::thread;
use std::time::Duration;

use pegboard::{Engine, Error, Limit, Limits, Native, Step};

use crate::common::{Capture, HAS_NATIVE_CODE};

const TIERS: [Native; 4] = [Native::Off, Native::Hot, Native::Always, Native::Erratic];

const PROGRAM: &str = "
    app([], L, L).
    app([X|Xs], L, [X|Ys]) :- app(Xs, L, Ys).
    reversed([], []).
    reversed([X|Xs], Ys) :- reversed(Xs, Zs), app(Zs, [X], Ys).
    reversing(N) :- numlist(1, 30, List), forall(between(1, N, _), reversed(List, _)).

    counted(0) :- !.
    counted(N) :- M is N - 1, counted(M).
    spin(N) :- M is N + 1, spin(M).
    search :- between(1, inf, N), N < 0.
    sum(N, Sum) :- S := 0.0, for(I, 1, N, S := S + 1 / sqrt(I)), Sum = S.
    sieve(Max, Count) :-
        Size is Max + 1, new_array(Size, 1, Sieve), C := 0,
        for(P, 2, Max, (Sieve[P] = 1 -> C := C + 1, for(M, P*P, Max, P, Sieve[M] := 0) ; true)), Count = C.
    digit(0). digit(1). digit(2). digit(3). digit(4). digit(5). digit(6). digit(7). digit(8). digit(9).
    digits(A, B, C, D, E, F) :- digit(A), digit(B), digit(C), digit(D), digit(E), digit(F), A + B + C + D + E + F =:= 54.
    doubled(0, X, X) :- !.
    doubled(N, X, Z) :- Y is X * 2, M is N - 1, doubled(M, Y, Z).

    weight(N, W) :- N > 0, !, W = 1.
    weight(_, 0).
    weighed(0, Sum, Sum) :- !.
    weighed(N, Before, Sum) :- weight(N, W), After is Before + W, M is N - 1, weighed(M, After, Sum).
";

fn engine(native: Native) -> Engine {
    let mut engine = Engine::builder().native(native).build();
    engine.consult_str("native.pl", PROGRAM).unwrap();
    engine
}

fn number(engine: &mut Engine, query: &str) -> i64 {
    engine.query(query).first().unwrap().unwrap_or_else(|| panic!("{query} fails")).get("N").unwrap()
}

fn count(engine: &mut Engine, key: &str) -> i64 {
    number(engine, &format!("statistics(native_{key}, N)"))
}

fn holds(engine: &mut Engine, query: &str) {
    assert!(engine.query(query).succeeds().unwrap(), "{query} fails");
}

#[test]
fn only_hot_code_is_compiled_unless_the_host_says_otherwise() {
    for (native, cold, hot) in
        [(Native::Off, false, false), (Native::Hot, false, true), (Native::Always, true, true)]
    {
        let mut engine = engine(native);
        for (query, is_compiled) in [("reversing(1)", cold), ("reversing(200)", hot)] {
            holds(&mut engine, query);
            let counts = ["units", "bytes"].map(|key| count(&mut engine, key) > 0);
            assert_eq!(counts, [is_compiled && HAS_NATIVE_CODE; 2], "{query} in {native:?}");
        }
    }
}

/// A path that is wrongly left out gives right answers slowly.
#[test]
fn steady_work_stays_in_native_code() {
    for query in [
        "reversing(2000)",
        "counted(1000000)",
        "sum(500000, _)",
        "sieve(200000, 17984)",
        "digits(_, _, _, _, _, _)",
    ] {
        let mut engine = engine(Native::Hot);
        (0..3).for_each(|_| holds(&mut engine, query));
        let before = count(&mut engine, "exits");
        holds(&mut engine, query);
        let exits = count(&mut engine, "exits") - before;
        assert!(exits < 200, "{query} exits {exits} times");
    }
}

#[test]
fn code_that_keeps_leaving_is_compiled_again() {
    let mut engine = engine(Native::Hot);
    let mut exits_in = |start: &str| {
        let before = count(&mut engine, "exits");
        holds(&mut engine, &format!("forall(between(1, 3000, _), doubled(40, {start}, _))"));
        count(&mut engine, "exits") - before
    };
    exits_in("1");
    for start in ["1.0", "1073741824"] {
        assert_eq!(exits_in(start) > 0, HAS_NATIVE_CODE, "from {start}");
        exits_in(start);
        assert!(exits_in(start) < 100, "from {start}");
    }
}

#[test]
fn limits_hold_inside_a_native_loop() {
    for query in ["spin(0)", "search", "sum(1000000000000, _)"] {
        let counts = TIERS.map(|native| {
            let mut engine = engine(native);
            engine.set_limits(Limits::default().time(Duration::from_millis(30)));
            assert!(
                matches!(engine.query(query).succeeds(), Err(Error::Limit(Limit::Time))),
                "{query} in {native:?}"
            );
            engine.set_limits(Limits::default().inferences(100_003));
            let mut answers = engine.query(query).answers();
            assert!(
                matches!(answers.next(), Some(Err(Error::Limit(Limit::Inferences)))),
                "{query} in {native:?}"
            );
            answers.inferences()
        });
        assert_eq!(counts, [counts[0]; 4], "{query}");
    }
}

#[test]
fn memory_runs_out_inside_native_code() {
    const GREEDY: &str = "deep(N) :- M is N + 1, deep(M), M > 0.  long(L) :- long([a|L]).  open(N) :- (M is N + 1, open(M) ; true).";
    for native in TIERS {
        let mut engine = Engine::builder().native(native).stack_limit(8 << 20).build();
        engine.consult_str("greedy.pl", GREEDY).unwrap();
        for goal in ["deep(0)", "long([])", "open(0)"] {
            holds(&mut engine, &format!("catch(({goal}, fail), error(resource_error(_), _), true)"));
        }
    }
}

#[test]
fn an_interrupt_ends_a_native_loop() {
    for query in ["spin(0)", "search"] {
        let mut engine = engine(Native::Hot);
        let interrupter = engine.interrupter();
        engine.set_limits(Limits::default().time(Duration::from_secs(60)));
        let mut answers = engine.query(query).answers();
        assert!(matches!(answers.step(200_000), Ok(Step::Paused)));
        thread::scope(|scope| {
            scope.spawn(|| (thread::sleep(Duration::from_millis(20)), interrupter.interrupt()));
            assert!(matches!(answers.next(), Some(Err(Error::Interrupted))), "{query}");
        });
    }
}

#[test]
fn steps_pause_where_the_interpreter_does() {
    for query in ["counted(60000)", "sieve(20000, _)", "reversing(150)", "between(1, 60000, N), N >= 60000"] {
        let pauses = TIERS.map(|native| {
            let (mut engine, mut pauses) = (engine(native), Vec::new());
            let mut answers = engine.query(query).answers();
            while let Step::Paused = answers.step(777).unwrap() {
                pauses.push(answers.inferences());
            }
            pauses.push(answers.inferences());
            pauses
        });
        assert!(pauses[0].len() > 50 && pauses.iter().all(|own| *own == pauses[0]), "{query}: {pauses:?}");
    }
}

#[test]
fn forks_share_code_while_one_of_them_redefines_a_callee() {
    let mut base = engine(Native::Hot);
    holds(&mut base, "weighed(100000, 0, 100000)");
    let start = Barrier::new(3);
    thread::scope(|scope| {
        for redefines in [false, false, true] {
            let (mut fork, start) = (base.fork(), &start);
            scope.spawn(move || {
                start.wait();
                for round in 1..20 {
                    let weight = if redefines { round } else { 1 };
                    if redefines {
                        fork.consult_str("native.pl", &PROGRAM.replace("W = 1", &format!("W = {weight}")))
                            .unwrap();
                    }
                    assert_eq!(number(&mut fork, "weighed(30000, 0, N)"), 30000 * weight);
                }
                assert_eq!(count(&mut fork, "bytes") > 0, HAS_NATIVE_CODE);
                assert_eq!(count(&mut fork, "units") > 0, HAS_NATIVE_CODE && redefines);
            });
        }
    });
    holds(&mut base, "weighed(100000, 0, 100000)");
}

#[test]
fn a_callee_that_changes_under_native_frames_has_its_new_meaning() {
    const NESTED: &str = "
        worth(N, W) :- (N mod 2 =:= 0 -> W = 1 ; W = 1), atom(a), length([], _).
        down(0, 0) :- !, abolish(worth/2), assertz(worth(_, 2)).
        down(N, Sum) :- worth(N, Before), M is N - 1, down(M, Rest), worth(N, After), Sum is Rest + Before + 10 * After.";
    for native in TIERS {
        let mut engine = Engine::builder().native(native).build();
        engine.consult_str("nested.pl", NESTED).unwrap();
        assert_eq!(number(&mut engine, "down(30000, N)"), 21 * 30000, "{native:?}");
    }
}

#[test]
fn hot_code_heeds_what_is_turned_on_later() {
    for native in TIERS {
        let errors = Capture::default();
        let mut engine =
            Engine::builder().native(native).output(errors.clone()).error_output(errors.clone()).build();
        engine.consult_str("native.pl", PROGRAM).unwrap();
        engine
            .consult_str(
                "tabled.pl",
                ":- table flipped/2.  flipped(N, R) :- numlist(1, N, L), reversed(L, R).",
            )
            .unwrap();
        for goal in [
            "freeze(R, Woken = yes), app([1, 2], [], R), Woken == yes",
            "dif(X, 2), \\+ app([1, 2], [], [_, X])",
            "call_with_depth_limit(counted(10), 100, 11), call_with_depth_limit(counted(10), 5, depth_limit_exceeded)",
            "flipped(3, [3, 2, 1])",
            "set_prolog_flag(occurs_check, true), \\+ app([a], L, L)",
            "trace, app([x], [], _), notrace",
        ] {
            holds(&mut engine, "reversing(100), counted(30000)");
            holds(&mut engine, goal);
        }
        assert!(errors.text().contains("Exit: (2) app([], [], [])"), "{native:?}: {}", errors.text());
    }
}

#[test]
fn endless_new_code_stays_in_constant_memory() {
    for (native, turns) in [(Native::Hot, 20_000), (Native::Always, 1)] {
        let mut engine = Engine::builder().native(native).build();
        let mut most = [0; 2];
        for round in 0..if native == Native::Hot { 1200 } else { 2400 } {
            let text = format!("turn(0) :- !.  turn(N) :- M is N - 1, M =\\= -{}, turn(M).", round + 2);
            engine.consult_str("turn.pl", &text).unwrap();
            holds(&mut engine, &format!("turn({turns})"));
            let half = usize::from(round >= if native == Native::Hot { 600 } else { 1200 });
            most[half] = most[half].max(number(&mut engine, "statistics(memory, [N|_])"));
        }
        assert!(most[1] < most[0] + (3 << 20) && most[1] < 12 << 20, "{native:?}: {most:?}");
        assert_eq!(count(&mut engine, "units") > 500, HAS_NATIVE_CODE);
    }
}

#[test]
fn a_panic_of_the_host_passes_no_native_frame() {
    for native in TIERS {
        let mut engine = Engine::builder().native(native).build();
        engine.define("checked", |n: i64| if n == 40_000 { panic!("at the end") } else { Some(n) }).unwrap();
        engine.consult_str("host.pl", "up(N) :- checked(N, _), M is N + 1, up(M).").unwrap();
        assert!(
            matches!(engine.query("up(0)").succeeds(), Err(Error::Panic(text)) if text.contains("at the end"))
        );
        holds(&mut engine, "checked(1, 1)");
    }
}
