//! Tables under a host: its changes, its functions, its forks and its limits.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use crate::common::{Capture, new_engine};
use pegboard::{Engine, Error, Step, Term};

fn holds(engine: &mut Engine, query: &str) -> bool {
    engine.query(query).succeeds().unwrap()
}

/// Each clause that runs writes its name.
const POLICY: &str = ":- dynamic banned/1.  :- table allow/1, guest/1.
    allow(User) :- write(allow), member(User, [ann, eve]), \\+ barred(User).
    barred(User) :- banned(User).
    guest(User) :- write(guest), catch(invited(User), error(existence_error(_, _), _), fail).";

fn policy() -> (Engine, Capture) {
    let output = Capture::default();
    let mut engine = Engine::builder().output(output.clone()).build();
    engine.consult_str("policy.pl", POLICY).unwrap();
    (engine, output)
}

#[test]
fn a_table_follows_facts_files_and_functions_that_the_host_adds() -> Result<(), Error> {
    let (mut engine, output) = policy();
    assert!(holds(&mut engine, "allow(eve), allow(ann), \\+ guest(bob)"));
    output.take();
    engine.add_facts("banned", [("eve",)])?;
    engine.consult_str("unrelated.pl", "colour(red).")?;
    assert!(holds(&mut engine, "\\+ allow(eve), allow(ann), \\+ guest(bob)"));
    assert_eq!(output.take(), "allow");

    engine.consult_str("guests.pl", "invited(bob).")?;
    assert!(holds(&mut engine, "guest(bob), allow(ann)"));
    engine.consult_str("guests.pl", "")?;
    assert!(holds(&mut engine, "\\+ guest(bob), allow(ann)"));
    engine.define("invited", |_: String| true)?;
    assert!(holds(&mut engine, "guest(bob), allow(ann)"));
    assert_eq!(output.take(), "guestguestguest");
    Ok(())
}

#[test]
fn a_table_that_has_called_the_host_lasts_for_its_query() -> Result<(), Error> {
    let (mut engine, calls) = (new_engine(), Arc::new(AtomicUsize::new(0)));
    engine.define("ticket", move || Some(calls.fetch_add(1, Ordering::Relaxed)))?;
    engine.consult_str("t.pl", ":- table inner/1, outer/1. inner(N) :- ticket(N). outer(N) :- inner(N).")?;
    assert!(holds(&mut engine, "inner(A), outer(B), outer(C), [A, B, C] == [0, 0, 0]"));
    assert!(holds(&mut engine.fork(), "outer(N), N == 1"));
    assert!(holds(&mut engine, "outer(N), N == 2"));
    Ok(())
}

#[test]
fn forks_share_tables_until_they_change_what_those_have_read() {
    let (mut base, output) = policy();
    assert!(holds(&mut base, "allow(eve), allow(ann)"));
    output.take();
    thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| assert!(holds(&mut base.fork(), "garbage_collect, allow(eve), allow(ann)")));
        }
    });
    assert_eq!(output.take(), "");
    let mut earlier = base.fork();
    assert!(holds(&mut base.fork(), "assertz(banned(eve)), \\+ allow(eve), allow(ann)"));
    assert!(holds(&mut base, "allow(eve), assertz(banned(ann)), \\+ allow(ann)"));
    assert!(holds(&mut earlier, "allow(eve), allow(ann)"));
    assert_eq!(output.take(), "allowallow");
}

#[test]
fn an_undefined_answer_says_so_and_is_no_success() -> Result<(), Error> {
    let mut engine = new_engine();
    engine.consult_str("liar.pl", ":- table liar/0. liar :- tnot(liar).")?;
    let answers: Vec<_> = engine.query("( liar, dif(X, a) ; true )").answers().collect::<Result<_, _>>()?;
    assert_eq!(answers[0].goals().len(), 2);
    assert_eq!(answers[0].goals()[1], Term::atom("undefined"));
    assert_eq!(answers[1].goals(), []);
    assert!(
        !holds(&mut engine, "liar") && !holds(&mut engine, "\\+ liar") && holds(&mut engine, "liar ; true")
    );
    engine.consult_str("unsure.pl", ":- liar.\nloaded.")?;
    assert_eq!(engine.diagnostics().len(), 1);
    assert!(holds(&mut engine, "loaded"));
    Ok(())
}

#[test]
fn a_query_can_pause_or_be_given_up_at_any_step() -> Result<(), Error> {
    let mut base = new_engine();
    base.consult_str(
        "cycle.pl",
        ":- table path/2, odd/1, cost(_, min).
         edge(1, 2). edge(2, 3). edge(3, 1).
         path(X, Y) :- edge(X, Y) ; path(X, Z), path(Z, Y), cost(Y, _).
         cost(1, 0).
         cost(Y, N) :- edge(X, Y), cost(X, M), N is M + 1.
         odd(X) :- path(X, Y), edge(X, Y), tnot(odd(Y)).
         all(Paths-Odd) :- aggregate_all(count, path(_, _), Paths), findall(X, call_delays(odd(X), odd(_)), Odd).",
    )?;
    let goal = "all(9-Odd), msort(Odd, [1, 2, 3])";
    assert!(holds(&mut base, &format!("{goal}, abolish_all_tables")));
    for steps in 1.. {
        let mut engine = base.fork();
        let mut answers = engine.query(goal).answers();
        let last = (0..steps).map(|_| answers.step(1)).last().unwrap()?;
        drop(answers);
        assert!(holds(&mut engine, goal), "after {steps} steps");
        if last != Step::Paused {
            assert!(matches!(last, Step::Answer(_)) && steps > 100);
            break;
        }
    }
    Ok(())
}

#[test]
fn a_continuation_runs_in_a_fork_and_in_no_other_engine() -> Result<(), Error> {
    let mut engine = new_engine();
    engine.consult_str("paused.pl", "paused(X) :- shift(here), X = done, write(X).")?;
    let rest: Term =
        engine.query("reset(paused(_), _, Rest), assertz(kept(Rest))").first()?.unwrap().get("Rest")?;
    assert!(holds(&mut engine.fork(), "garbage_collect, kept(Rest), with_output_to(atom(done), Rest)"));
    let refusal = new_engine().query("call(Rest)").bind("Rest", rest).succeeds().unwrap_err();
    assert!(refusal.to_string().contains("continuation"), "{refusal}");
    Ok(())
}

#[test]
fn a_tabled_answer_has_a_proof_without_a_cycle() {
    let output = Capture::default();
    let mut engine = Engine::builder().output(output.clone()).build();
    engine.consult_str("proofs.pl", include_str!("tables/proofs.pl")).unwrap();
    assert!(holds(&mut engine, "main"));
    assert_eq!(output.text(), include_str!("tables/proofs.out"));
}

#[test]
fn a_fork_gets_no_table_from_a_query_that_was_never_ended() -> Result<(), Error> {
    let mut engine = new_engine();
    engine.consult_str("upto.pl", ":- table upto/1. upto(0). upto(N) :- upto(M), M < 500, N is M + 1.")?;
    let mut answers = engine.query("upto(_)").answers();
    assert_eq!(answers.step(100)?, Step::Paused);
    std::mem::forget(answers);
    assert!(holds(&mut engine.fork(), "aggregate_all(count, upto(_), 501)"));
    Ok(())
}

#[test]
fn a_trie_belongs_to_its_fork_and_tables_follow_it() -> Result<(), Error> {
    let mut base = new_engine();
    let program = ":- dynamic trie/1.  :- table price/1.
        :- trie_new(T), trie_insert(T, tea, 1), assertz(trie(T)).
        price(P) :- trie(T), trie_lookup(T, tea, P).";
    base.consult_str("prices.pl", program)?;
    assert!(holds(&mut base, "price(1)"));
    let mut fork = base.fork();
    assert!(holds(
        &mut fork,
        "trie(T), trie_update(T, tea, dear), garbage_collect, findall(P, price(P), [dear])"
    ));
    assert!(holds(&mut base, "findall(P, price(P), [1]), trie(T), trie_lookup(T, tea, 1)"));
    Ok(())
}
