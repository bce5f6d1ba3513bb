//! The host's limits: that they hold, and that a query which is cut short leaves nothing behind.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::io;
use std::thread;
use std::time::Duration;

use pegboard::{Engine, Error, Limit, Limits, Step};

/// Counts the bytes that each thread holds.
struct Counting;

thread_local!(static HELD: Cell<isize> = const { Cell::new(0) });

// SAFETY: every request is passed on unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        HELD.set(HELD.get() + layout.size() as isize);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        HELD.set(HELD.get() - layout.size() as isize);
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

const PROGRAM: &str = "
    :- dynamic done/1.
    spin :- catch(spin, _, spin).
    forever :- repeat, fail.
    hoard(L) :- hoard([L|L]), L = L.
    shared(0, a) :- !.
    shared(N, f(T, T)) :- M is N - 1, shared(M, T).
    sum(0, random_float) :- !.
    sum(N, T + T) :- M is N - 1, sum(M, T).
    doubled(A) :- atom_concat(A, A, B), doubled(B).
    rows(0, []) :- !.
    rows(N, [T, T]) :- M is N - 1, rows(M, T).
    endless --> [_], endless.
    item(1). item(2). item(3).
";

fn engine(limits: Limits) -> Engine {
    let mut engine = Engine::builder().output(io::sink()).input(io::repeat(b'a')).build();
    engine.consult_str("program.pl", PROGRAM).unwrap();
    engine.set_limits(limits);
    engine
}

fn inferences(count: u64) -> Limits {
    Limits::default().inferences(count)
}

fn milliseconds(count: u64) -> Limits {
    Limits::default().time(Duration::from_millis(count))
}

#[track_caller]
fn holds(engine: &mut Engine, goal: &str) {
    let outcome = engine.query(goal).succeeds();
    assert!(matches!(outcome, Ok(true)), "{goal}: {outcome:?}");
}

#[track_caller]
fn stops(engine: &mut Engine, goal: &str, limit: Limit) {
    let outcome = engine.query(&format!("catch(({goal}), _, true)")).succeeds();
    assert!(matches!(outcome, Err(Error::Limit(found)) if found == limit), "{goal}: {outcome:?}");
}

#[test]
fn work_and_time_are_limited_inside_built_ins() {
    let endless = [
        "spin",
        "findall(x, repeat, _)",
        "call_with_time_limit(1000, spin)",
        "call_with_inference_limit(spin, 1_000_000_000_000, _)",
        "_ is 7 ** (10 ** 9)",
        "X is 1 << 100_000_000, _ is (X - 1) * (X - 3)",
        "X is 1 << 100_000_000, atom_length(X, _)",
        "X is 1 << 100_000_000, write(X)",
        "X is 1 << 100_000_000, format('~d', [X])",
        "X is 1 << 100_000_000, format('~2f', [X])",
        "shared(60, T), write(T)",
        "shared(60, T), format(atom(_), '~q', [T])",
        "shared(60, T), term_to_atom(T, _)",
        "sum(60, T), _ is T",
        "tab(400_000_000)",
        "format('~t~*|', [400_000_000])",
        "format('~*c', [400_000_000, 0'x])",
        "numlist(1, 1_000_000_000, _)",
        "doubled(a)",
        "format(atom(A), '~*c', [99_000, 0'a]), upcase_atom(A, B), repeat, split_string(A, B, B, [])",
        "read(_)",
        "read_line_to_string(user_input, _)",
        "X is 1 << 100_000_000, _ is (X - 1) rdiv (X - 3)",
        "_ is 2r3 ^ (10 ** 9)",
        "csv_read_stream(user_input, _, [])",
        "shared(60, T), variant_sha1(T, _), repeat, fail",
        "rows(60, T), json_write(user_output, T)",
        "phrase_from_stream(endless, user_input)",
        "concurrent_maplist(call, [spin, forever])",
        "first_solution(_, [spin, forever], [])",
    ];
    for (limits, limit) in [(inferences(20_000), Limit::Inferences), (milliseconds(30), Limit::Time)] {
        let mut engine = engine(limits);
        endless.iter().for_each(|goal| stops(&mut engine, goal, limit));
    }
    stops(&mut engine(milliseconds(10)), "sleep(1000)", Limit::Time);
}

#[test]
#[cfg(feature = "regex")]
fn matching_counts_as_work() {
    let mut engine = engine(Limits::default());
    holds(&mut engine, "format(string(S), '~*c', [300_000, 0'a]), nb_setval(text, S)");
    engine.set_limits(inferences(100_000));
    holds(&mut engine, r#"nb_getval(text, S), \+ re_match("(a*)*b", S)"#);
    stops(
        &mut engine,
        r#"nb_getval(text, S), forall(between(1, 100, _), \+ re_match("(a*)*b", S))"#,
        Limit::Inferences,
    );
    stops(&mut engine, r#"nb_getval(text, S), re_split("a*b|a", S, _)"#, Limit::Inferences);
}

#[test]
fn built_ins_are_charged_for_large_terms() {
    let mut engine = engine(Limits::default());
    holds(&mut engine, "numlist(1, 50_000, L), nb_setval(a, L), nb_setval(b, L)");
    engine.set_limits(inferences(10_000));
    for goal in [
        "A = B",
        "A == B",
        "msort(A, _)",
        "copy_term(A, _)",
        "ground(A)",
        "length(A, _)",
        "functor(_, f, 50_000)",
    ] {
        holds(&mut engine, &format!("nb_getval(a, A), nb_getval(b, B), {goal}"));
        let often = format!("nb_getval(a, A), nb_getval(b, B), forall(between(1, 50, _), {goal})");
        stops(&mut engine, &often, Limit::Inferences);
    }
}

#[test]
fn trying_a_clause_is_an_inference() {
    let mut engine = engine(Limits::default());
    holds(&mut engine, "forall(between(1, 5000, N), assertz(done(N-a)))");
    engine.set_limits(inferences(10_000));
    stops(&mut engine, "forall(between(1, 5, _), \\+ done(X-X))", Limit::Inferences);
}

#[test]
fn memory_is_limited_whatever_takes_it() {
    let mut engine = engine(Limits::default().memory(1 << 20));
    for goal in [
        "hoard([])",
        "findall(x, repeat, _)",
        "length(_, 1_000_000_000)",
        "functor(_, f, 10_000_000)",
        "_ is 7 ** (10 ** 9)",
        "doubled(a)",
        "shared(60, T), write(T)",
        "with_output_to(string(_), (repeat, write(abcdefghijklmnopqrstuvwxyz), fail))",
        "read(_)",
        "csv_read_stream(user_input, _, [])",
        "concurrent_maplist(hoard, [[], []])",
        "set_prolog_flag(stack_limit, 1_000_000_000_000), hoard([])",
        "repeat, assertz(done(x)), fail",
    ] {
        stops(&mut engine, goal, Limit::Memory);
        holds(&mut engine, "numlist(1, 1000, L), sum_list(L, 500500)");
    }
    holds(&mut engine, "forall(between(1, 100, _), (numlist(1, 2000, L), nb_setval(garbage, L)))");
}

#[test]
fn a_smaller_stack_limit_can_still_be_caught() {
    let mut engine = Engine::builder().stack_limit(4 << 20).build();
    engine.set_limits(Limits::default().memory(64 << 20));
    holds(&mut engine, "catch((length(_, 1_000_000), fail), error(resource_error(_), _), true)");
}

#[test]
fn a_fork_inherits_limits_and_is_not_charged_for_its_base() {
    let mut base = engine(Limits::default());
    holds(&mut base, "forall(between(1, 30_000, N), assertz(done(N)))");
    base.set_limits(Limits::default().memory(100_000).inferences(5_000));
    let mut fork = base.fork();
    holds(&mut fork, "done(29_000), retract(done(7)), assertz(done(0))");
    stops(&mut fork, "forever", Limit::Inferences);
}

#[test]
fn reading_the_library_is_free() {
    holds(&mut engine(inferences(50).memory(50_000)), "last([a], _), empty_assoc(_), rb_new(_)");
}

#[test]
fn limits_span_the_answers_but_not_the_pauses() {
    let mut engine = engine(inferences(1000));
    let answers: Vec<_> = engine.query("between(1, inf, _)").answers().take(2000).collect();
    assert!(answers.len() > 300 && matches!(answers.last(), Some(Err(Error::Limit(Limit::Inferences)))));

    engine.set_limits(milliseconds(1000));
    let mut answers = engine.query("item(_)").answers();
    assert!(matches!(answers.next(), Some(Ok(_))));
    thread::sleep(Duration::from_millis(1100));
    assert!(matches!(answers.next(), Some(Ok(_))));
}

#[test]
fn loading_is_limited() {
    let texts = [
        ":- forever.".to_owned(),
        ":- initialization(forever).".to_owned(),
        "term_expansion(_, _) :- forever.\na.".to_owned(),
        "fact(1).\n".repeat(1_000_000),
        "a b.\n".repeat(1_000_000),
        format!("big([{}0]).", "0,".repeat(5_000_000)),
        format!("big({}).", "7".repeat(5_000_000)),
    ];
    for text in &texts {
        for (limits, limit) in [(inferences(10_000), Limit::Inferences), (milliseconds(20), Limit::Time)] {
            let outcome = engine(limits).consult_str("text.pl", text);
            assert!(matches!(outcome, Err(Error::Limit(found)) if found == limit), "{text:.40}");
        }
    }
}

#[test]
fn a_module_that_is_cut_short_leaves_the_syntax_alone() {
    let mut engine = engine(inferences(10_000));
    let text =
        ":- module(m, []). :- op(700, xfx, ===>). :- set_prolog_flag(double_quotes, atom). :- repeat, fail.";
    assert!(matches!(engine.consult_str("m.pl", text), Err(Error::Limit(_))));
    holds(&mut engine, "\\+ current_op(_, _, ===>), string(\"text\")");
}

const LOOPING_HANDLER: &str = "call_cleanup(call_cleanup(Goal, forever), assertz(done(outer)))";

#[test]
fn a_handler_that_loops_is_stopped_and_the_others_run() {
    let mut engine = engine(inferences(1000));
    stops(&mut engine, &LOOPING_HANDLER.replace("Goal", "forever"), Limit::Inferences);
    holds(&mut engine, "retract(done(outer))");

    let mut answers = engine.query(&LOOPING_HANDLER.replace("Goal", "item(_)")).answers();
    assert!(matches!(answers.next(), Some(Ok(_))));
    drop(answers);
    holds(&mut engine, "retract(done(outer))");

    engine.consult_str("hydra.pl", "hydra :- call_cleanup(call_cleanup(forever, hydra), hydra).").unwrap();
    stops(&mut engine, "hydra", Limit::Inferences);
}

#[test]
fn a_handler_that_loops_ends_after_an_interrupt() {
    let mut engine = engine(Limits::default());
    let interrupter = engine.interrupter();
    let mut answers = engine.query(&LOOPING_HANDLER.replace("Goal", "forever")).answers();
    assert!(matches!(answers.step(1000), Ok(Step::Paused)));
    interrupter.interrupt();
    assert!(matches!(answers.next(), Some(Err(Error::Interrupted))));
    drop(answers);
    holds(&mut engine, "done(outer)");
}

const STREAMS_ARE_AS_NEW: &str = "findall(S, stream_property(S, mode(_)), [_, _, _]), current_output(O), stream_property(O, alias(user_output))";

#[test]
fn streams_are_restored_wherever_the_limit_falls() {
    let mut engine = engine(Limits::default());
    let goal =
        "with_output_to(string(_), setup_call_cleanup(open_string(\"a\", S), item(3), close(S))), forever";
    for count in 0..80 {
        engine.set_limits(inferences(count));
        stops(&mut engine, goal, Limit::Inferences);
        engine.set_limits(Limits::default());
        holds(&mut engine, STREAMS_ARE_AS_NEW);
    }
}

#[test]
fn a_query_that_is_cut_short_leaks_nothing() {
    let nest = "with_output_to(string(_), setup_call_cleanup(open_string(\"a\", S), \
        findall(X, findnsols(2, Y, distinct(Y, (clause(item(Y), _), End)), X), _), close(S)))";
    let mut engine = engine(inferences(400));
    let (looping, halting) = (nest.replace("End", "forever"), nest.replace("End", "halt"));
    let mut repeat = |times| {
        for _ in 0..times {
            stops(&mut engine, &looping, Limit::Inferences);
            assert!(matches!(engine.query(&halting).succeeds(), Err(Error::Halt(0))));
            assert!(matches!(engine.consult_str("loop.pl", "a(1). :- forever."), Err(Error::Limit(_))));
            let interrupter = engine.interrupter();
            for is_interrupted in [false, true] {
                let mut answers = engine.query(&looping).answers();
                assert!(matches!(answers.step(200), Ok(Step::Paused)));
                if is_interrupted {
                    interrupter.interrupt();
                    assert!(matches!(answers.next(), Some(Err(Error::Interrupted))));
                }
            }
        }
        holds(&mut engine, &format!("garbage_collect, {STREAMS_ARE_AS_NEW}"));
        HELD.get()
    };
    let (before, after) = (repeat(50), repeat(1000));
    assert!(after - before < 4000, "{before} bytes became {after}");
}

#[test]
fn memory_is_given_back_after_a_limit() {
    let mut engine = engine(Limits::default().memory(32 << 20));
    let before = HELD.get();
    stops(&mut engine, "hoard([])", Limit::Memory);
    assert!(HELD.get() - before < 8 << 20, "{before} bytes became {}", HELD.get());
}

/// In SWI-Prolog the inner call takes the outer one's limit for its own, and the outer goal goes on.
#[test]
fn an_inner_inference_limit_does_not_lift_an_outer_one() {
    let goal = "call_with_inference_limit(call_with_inference_limit(forever, 100_000, _), 1000, Outer)";
    holds(&mut engine(Limits::default()), &format!("{goal}, Outer == inference_limit_exceeded"));
}

#[test]
fn a_limit_leaves_no_half_filled_table() {
    let program = ":- table upto/1. upto(0). upto(N) :- upto(M), M < 5000, N is M + 1.";
    let mut engine = engine(Limits::default().inferences(2000));
    engine.consult_str("upto.pl", program).unwrap();
    assert!(matches!(engine.query("upto(_)").succeeds(), Err(Error::Limit(Limit::Inferences))));
    engine.set_limits(Limits::default());
    assert!(engine.query("aggregate_all(count, upto(_), 5001)").succeeds().unwrap());
}

#[test]
fn tables_count_as_memory() {
    let mut engine = Engine::builder().stack_limit(8 << 20).build();
    engine.consult_str("nat.pl", ":- table nat/1. nat(0). nat(N) :- nat(M), N is M + 1.").unwrap();
    let goal = "catch(nat(_), error(resource_error(memory), _), true), numlist(1, 100000, _)";
    assert!(engine.query(goal).succeeds().unwrap());
}

#[test]
fn a_reloaded_file_does_not_keep_its_tables() {
    let mut engine = engine(Limits::default());
    engine.consult_str("seen.pl", ":- table seen/1. seen(X) :- done(X).").unwrap();
    assert!(engine.query("\\+ seen(_), assertz(done(1)), seen(X), X == 1").succeeds().unwrap());
    engine.consult_str("seen.pl", ":- table seen/1. seen(2). seen(2).").unwrap();
    assert!(engine.query("findall(X, seen(X), [2])").succeeds().unwrap());
    engine.consult_str("seen.pl", "seen(2). seen(2).").unwrap();
    assert!(engine.query("findall(X, seen(X), [2, 2])").succeeds().unwrap());
}

#[test]
fn propagation_counts_as_work() {
    let mut engine = engine(Limits::default());
    holds(&mut engine, "use_module(library(clpfd))");
    // Each value is taken from the 299 other variables, with no call for any of them.
    let search = "length(Xs, 300), Xs ins 1..300, all_different(Xs), statistics(inferences, Before),
        once(label(Xs)), statistics(inferences, After), After - Before > 10000";
    holds(&mut engine, search);
    let mut answers = engine.query("length(Xs, 30), Xs ins 1..29, all_different(Xs), label(Xs)").answers();
    assert!((0..20).all(|_| matches!(answers.step(20_000), Ok(Step::Paused))));
}
