//! Terms and facts, as a host builds and reads them.

use pegboard::{Engine, Error, IntoTerm, Term};

fn term(text: &str) -> Term {
    text.parse().unwrap()
}

fn holds(engine: &mut Engine, goal: &str) -> bool {
    engine.query(goal).succeeds().unwrap()
}

#[test]
fn each_row_is_a_dynamic_fact() -> Result<(), Error> {
    let mut engine = Engine::new();
    engine.consult_str("old.pl", ":- dynamic one/1. one(old).")?;
    engine.add_facts("one", [("a",), ("X), true ; (b",)])?;
    engine.add_facts("eight", [(1, 2.5, "c", true, vec![5], (6, 6), Term::string("g"), u128::MAX)])?;
    engine.add_facts("wide", [[7; 12]])?;
    engine.add_facts("rows", [vec![1, 2], vec![3, 4]])?;
    engine.add_facts("same", [(Term::variable("X"), term("f(X)"))])?;
    engine.add_facts("none", Vec::<(u8, u8)>::new())?;
    assert!(holds(&mut engine, "findall(X, one(X), [old, a, 'X), true ; (b'])"));
    assert!(holds(&mut engine, "eight(1, 2.5, c, true, [5], 6-6, \"g\", N), N =:= 2^128 - 1"));
    assert!(holds(&mut engine, "functor(Fact, wide, 12), Fact, arg(12, Fact, 7)"));
    assert!(holds(&mut engine, "retract(rows(1, _)), findall(A-B, rows(A, B), [3-4])"));
    assert!(holds(&mut engine, "same(1, F), F == f(1), \\+ none(_, _)"));
    Ok(())
}

#[test]
fn facts_that_are_refused_change_nothing() -> Result<(), Error> {
    let mut engine = Engine::builder().stack_limit(4 << 20).build();
    engine.consult_str("fixed.pl", "fixed(1, 2).")?;
    for name in ["fixed", "atom_length", "succ", "=", ",", ":", "call"] {
        let error = engine.add_facts(name, [(3, 4)]).unwrap_err();
        assert!(
            matches!(&error, Error::Exception { ball, .. } if ball.to_string().contains("permission_error"))
        );
    }
    let ragged = engine.add_facts("new", [vec![1, 2], vec![3]]).unwrap_err();
    assert!(ragged.to_string().contains("a row of 2"), "{ragged}");
    assert!(engine.add_facts("new", (0..).map(|n| (n, n))).is_err());
    assert!(engine.add_facts("new", [vec![0; 100_000]]).is_err());
    assert!(holds(&mut engine, "findall(A-B, fixed(A, B), [1-2]), succ(3, 4), \\+ current_predicate(new/_)"));
    engine.add_facts("new", [(1.into_term(), 2)])
}
