//! The machine within a small memory limit, and in forks that share their code.

use std::thread;

use pegboard::{Engine, Error};

fn small_engine(program: &str) -> Result<Engine, Error> {
    let mut engine = Engine::builder().stack_limit(4 << 20).build();
    engine.consult_str("program.pl", program)?;
    Ok(engine)
}

#[test]
fn rules_and_atoms_that_are_dropped_take_no_memory() -> Result<(), Error> {
    let mut engine = small_engine(
        "churn(0) :- !.
         churn(N) :-
             atom_concat(an_atom_with_a_name_that_is_long_enough_to_fill_memory_soon_, N, Atom),
             assertz((rule(Atom, X) :- X is N + 1, retract((rule(Atom, _) :- _)), atom(Atom))),
             rule(Atom, Next), Next =:= N + 1,
             M is N - 1, churn(M).",
    )?;
    assert!(engine.query("churn(60000)").succeeds()?);
    Ok(())
}

#[test]
fn endless_recursion_can_be_caught_again_and_again() -> Result<(), Error> {
    let mut engine = small_engine(
        "frames :- frames, frames.
         terms(X) :- terms(f(X)).
         choices :- choices.
         choices.
         bags :- findall(x, bags, _).
         catches :- catch(catches, other, true).
         handlers :- call_cleanup(handlers, true).
         runs_out(Goal) :- catch((Goal, fail), error(resource_error(_), _), true).",
    )?;
    for goal in ["frames", "terms(a)", "choices", "bags", "catches", "handlers", "findall(x, repeat, _)"] {
        let query = format!("runs_out({goal}), runs_out({goal}), numlist(1, 20000, _)");
        assert!(engine.query(&query).succeeds()?, "{goal}");
    }
    Ok(())
}

#[test]
fn forks_share_code_and_keep_their_own_changes() -> Result<(), Error> {
    let mut base = small_engine(
        ":- dynamic item/1.
         item(base).
         all(Items-Next) :- findall(X, item(X), Items), succ(1, Next).",
    )?;
    assert!(base.query("all([base]-2)").succeeds()?);
    let changes = [
        ("assertz(item(one))", "[base, one]-2"),
        ("asserta((item(X) :- X = two))", "[two, base]-2"),
        ("retract(item(base))", "[]-2"),
        ("assertz(succ(_, own))", "[base]-own"),
        ("true", "[base]-2"),
    ];
    let workers = changes.map(|(change, expected)| {
        let (mut fork, query) = (base.fork(), format!("{change}, garbage_collect, all({expected})"));
        thread::spawn(move || assert!(fork.query(&query).succeeds().unwrap(), "{query}"))
    });
    workers.into_iter().for_each(|worker| worker.join().unwrap());
    assert!(base.query("all([base]-2)").succeeds()?);
    Ok(())
}

#[test]
fn the_code_of_rules_is_counted_for_as_long_as_they_are_kept() -> Result<(), Error> {
    let mut engine = small_engine(
        "used(Bytes) :- garbage_collect, statistics(memory, [Bytes, _]).
         main :- forall(between(1, 500, N), assertz((rule(N) :- N > 0))), used(Stored),
             forall(( between(1, 500, _), between(1, 500, N) ), rule(N)), used(Compiled), Compiled > Stored + 500 * 600,
             retractall(rule(_)), used(Left), Left < Stored.",
    )?;
    assert!(engine.query("main").succeeds()?);
    Ok(())
}
