//! Rust functions as predicates, and host values as handles.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use crate::common::new_engine;
use pegboard::{Engine, Error, Handle, IntoTerm, Kind, Limits, Term};

fn holds(engine: &mut Engine, query: &str) {
    assert!(engine.query(query).succeeds().unwrap(), "{query}");
}

fn ball(engine: &mut Engine, query: &str) -> String {
    match engine.query(query).succeeds() {
        Err(Error::Exception { ball, .. }) => ball.to_string(),
        other => panic!("{query} gave {other:?}"),
    }
}

/// An endless iterator, which shares `alive` for as long as it exists.
fn numbers(alive: &Arc<()>) -> impl Iterator<Item = i64> + use<> {
    let alive = alive.clone();
    (0..).inspect(move |_| _ = &alive)
}

#[test]
fn arguments_that_do_not_fit_and_errors_become_exceptions() -> Result<(), Error> {
    let mut engine = new_engine();
    engine.define("byte", |_: u8| ())?;
    engine.define("refuse", || Err::<bool, _>("not today"))?;
    engine.define("late", |days: u8| Err::<(), _>(Error::exception(Term::compound("late", [days]))))?;
    engine.define_iter("parsed", |texts: Vec<String>| texts.into_iter().map(|text| text.parse::<i64>()))?;

    assert!(ball(&mut engine, "byte(_)").starts_with("error(instantiation_error,context(byte/1,"));
    assert!(ball(&mut engine, "byte(a)").starts_with("error(type_error(integer,a),"));
    assert!(ball(&mut engine, "byte(256)").starts_with("error(type_error(u8,256),"));
    assert_eq!(ball(&mut engine, "late(3)"), "late(3)");
    assert_eq!(engine.query("refuse").succeeds().unwrap_err().to_string(), "refuse/0: not today");
    holds(&mut engine, "once(parsed(['1', x], 1))");
    assert!(ball(&mut engine, "parsed(['1', x], 2)").starts_with("error(host_error("));
    Ok(())
}

#[test]
fn a_host_predicate_is_called_like_any_other() -> Result<(), Error> {
    let mut engine = new_engine();
    engine.consult_str("early.pl", "both(A, B) :- double(1, A), succ_or_zero(A, B).")?;
    engine.define("double", |n: i64| Some(2 * n))?;
    engine.define("succ_or_zero", |_: i64| Some("mine"))?;
    engine.define("plus", |_: i64, _: i64| Some("mine"))?;
    engine.define_iter("upto", |n: i64| 1..=n)?;

    holds(
        &mut engine,
        "both(2, mine), plus(1, 2, mine), maplist(double, [1, 2], [2, 4]), other:double(2, 4)",
    );
    holds(&mut engine, "findall(A-B, (upto(2, A), upto(A, B)), [1-1, 2-1, 2-2]), \\+ upto(0, _)");
    holds(&mut engine, "set_prolog_flag(gc, always), findall(X, upto(3, X), [1, 2, 3])");
    let mut answers = engine.query("upto(2, X), X = 2").answers();
    assert!(answers.next().is_some() && !answers.may_have_more());
    Ok(())
}

#[test]
fn only_the_host_changes_its_predicates_and_forks_keep_theirs() -> Result<(), Error> {
    let mut engine = new_engine();
    engine.define("level", || Some(1))?;
    for attack in ["assertz(level(9))", "abolish(level/1)", "assertz(m:level(9)), import(m:level/1)"] {
        assert!(ball(&mut engine, attack).starts_with("error(permission_error("), "{attack}");
    }
    _ = engine.query("clause(level(_), _, Reference), erase(Reference)").succeeds();
    let refusal = engine.consult_str("own.pl", "level(9). own.").unwrap_err();
    assert!(refusal.to_string().contains("the host defines it"));
    engine.consult_str("own.pl", "own.")?;
    assert!(engine.define("own", || true).unwrap_err().to_string().contains("the program defines it"));
    assert!(engine.define("atom", |_: Term| true).is_err());

    let mut fork = engine.fork();
    engine.define("level", || Some(2))?;
    holds(&mut engine, "findall(L, level(L), [2])");
    holds(&mut fork, "findall(L, level(L), [1])");
    Ok(())
}

#[test]
fn rows_bind_any_argument_and_share_its_variables() -> Result<(), Error> {
    let mut engine = new_engine();
    engine.define_terms("either", 3, |args| {
        let row = |chosen: &Term| vec![args[0].clone(), args[1].clone(), Term::compound("got", [chosen])];
        Ok(vec![row(&args[0]), row(&args[1])])
    })?;
    engine.define_terms("short", 2, |_| Ok(Some(vec![1.into_term()])))?;
    engine.define("first", |items: Vec<Term>| items.into_iter().next())?;

    holds(&mut engine, "findall(A/B/C, either(A, f(B), C), [P/_/got(Q), _/R/got(f(S))]), P == Q, R == S");
    holds(&mut engine, "either(A, b, got(a)), A == a, first([X, _], Y), X == Y");
    assert!(ball(&mut engine, "short(_, _)").starts_with("error(host_error("));
    Ok(())
}

#[test]
fn an_iterator_is_dropped_as_soon_as_it_is_not_needed() -> Result<(), Error> {
    let (mut engine, alive) = (new_engine(), Arc::new(()));
    let (source, watcher) = (Arc::downgrade(&alive), Arc::downgrade(&alive));
    engine.define_iter("count", move |_: Term| numbers(&source.upgrade().unwrap()))?;
    engine.define("open", move || Some(watcher.strong_count() - 1))?;

    holds(&mut engine, "count(a, 2), open(1), !, open(0)");
    holds(&mut engine, "catch((count(a, _), throw(out)), out, open(0))");
    assert!(engine.query("count(a, _), count(b, _)").answers().next().is_some());
    assert!(matches!(engine.query("count(a, _), halt").succeeds(), Err(Error::Halt(0))));
    engine.set_limits(Limits::default().inferences(10_000));
    assert!(matches!(engine.query("count(a, -1)").succeeds(), Err(Error::Limit(_))));
    assert_eq!(Arc::strong_count(&alive), 1);
    Ok(())
}

#[test]
fn a_panic_ends_the_query_and_leaves_the_engine_working() -> Result<(), Error> {
    let (mut engine, alive) = (new_engine(), Arc::new(()));
    let source = Arc::downgrade(&alive);
    engine.define("fall", |n: i64| -> bool { panic!("fell at {n}") })?;
    engine.define_iter("trip", move || {
        numbers(&source.upgrade().unwrap()).inspect(|&n| assert!(n < 2, "tripped"))
    })?;

    for (query, message) in [
        ("catch(fall(1), _, true)", "fell at 1"),
        ("findall(N, trip(N), _)", "tripped"),
        ("trip(_), with_output_to(atom(_), call_cleanup(fall(2), assertz(cleaned)))", "fell at 2"),
        ("call_cleanup(true, fall(3))", "fell at 3"),
    ] {
        assert!(
            matches!(engine.query(query).succeeds(), Err(Error::Panic(text)) if text == message),
            "{query}"
        );
        assert_eq!(Arc::strong_count(&alive), 1);
    }
    assert!(matches!(engine.consult_str("a.pl", "before. :- fall(4)."), Err(Error::Panic(_))));
    holds(
        &mut engine,
        "cleaned, \\+ current_predicate(before/0), current_output(S), stream_property(S, alias(user_output))",
    );
    Ok(())
}

struct Counted(Arc<AtomicUsize>);

impl Drop for Counted {
    fn drop(&mut self) {
        self.0.fetch_add(1, Ordering::Relaxed);
    }
}

#[test]
fn a_handle_comes_back_as_itself_and_cannot_be_forged() -> Result<(), Error> {
    let (mut engine, handle) = (new_engine(), Handle::new(7_u8));
    engine.define("inside", |handle: Handle<u8>| Some(*handle))?;
    let query = "A == B, A \\== C, assertz(kept(A)), kept(Back), inside(Back, 7), atom_codes(A, Text),
                 atom_codes(Forged, Text), sort([A, Forged], [_, _]), catch(inside(Forged, _), error(Why, _), true)";
    let query = engine.query(query).bind("A", &handle).bind("B", &handle).bind("C", Handle::new(7_u8));
    let answer = query.first()?.unwrap();

    assert!(Arc::ptr_eq(&answer.get::<Handle<u8>>("Back")?.0, &handle.0));
    assert_eq!(answer.get::<Term>("Back")?.kind(), Kind::Handle);
    assert_ne!(answer.get::<Term>("A")?, answer.get::<Term>("C")?);
    assert!(answer.get::<Handle<i64>>("Back").is_err());
    assert!(answer.get::<Term>("Why")?.to_string().starts_with("type_error(handle,"));
    Ok(())
}

#[test]
fn a_handle_is_dropped_when_it_is_collected() -> Result<(), Error> {
    let (mut engine, drops) = (new_engine(), Arc::new(AtomicUsize::new(0)));
    let (counter, dropped) = (drops.clone(), || drops.load(Ordering::Relaxed));
    engine.define("made", move || Some(Handle::new(Counted(counter.clone()))))?;

    holds(&mut engine, "made(H), assertz(kept(H)), made(_)");
    holds(&mut engine, "garbage_collect");
    assert_eq!(dropped(), 1);
    holds(&mut engine, "forall(between(1, 20000, _), made(_))");
    assert!(dropped() > 10_000);
    drop(engine);
    assert_eq!(dropped(), 20_002);
    Ok(())
}

#[test]
fn threads_can_fork_one_base_at_once() -> Result<(), Error> {
    let mut base = new_engine();
    base.define("double", |n: i64| Some(2 * n))?;
    thread::scope(|scope| (0..2).for_each(|_| _ = scope.spawn(|| holds(&mut base.fork(), "double(2, 4)"))));
    Ok(())
}
