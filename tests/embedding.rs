//! The core of the embedding interface.

use std::thread;

use pegboard::{Array, Engine, Error, Step, Term};

#[test]
fn answers_are_lazy_and_typed() -> Result<(), Error> {
    let mut engine = Engine::new();
    engine.consult_file("programs/triangle.pl")?;

    let answer = engine.query("triangle(Hole, Moves)").bind("Hole", 0).first()?;
    let moves: Vec<(u8, u8, u8)> = answer.expect("hole 0 has a solution").get("Moves")?;
    assert_eq!((moves.len(), moves[0]), (13, (3, 1, 0)));

    let mut seen = Vec::new();
    for answer in engine.query("between(1, inf, N)").answers().take(3) {
        seen.push(answer?.get::<i64>("N")?);
    }
    assert_eq!(seen, [1, 2, 3]);
    Ok(())
}

#[test]
fn a_bound_value_is_data_and_never_source_text() -> Result<(), Error> {
    let mut engine = Engine::new();
    engine.consult_str("staff.pl", "admin(ada).")?;
    assert!(engine.query("admin(Who)").bind("Who", "ada").succeeds()?);
    assert!(!engine.query("admin(Who)").bind("Who", "X), true ; (true").succeeds()?);
    assert!(engine.query("admin(Who)").bind("Typo", "eve").succeeds().is_err());
    Ok(())
}

#[test]
fn an_inout_array_comes_back_with_its_last_value() -> Result<(), Error> {
    let mut engine = Engine::new();
    engine.consult_str("bump.pl", ":- mode bump(inout, in).\nbump(A, I) :- A[I] := A[I] + 1.")?;
    let answer = engine.query("bump(A, 2), bump(A, 2)").bind("A", Array(vec![0, 0, 5])).first()?;
    assert_eq!(answer.expect("bump succeeds").get::<Vec<i64>>("A")?, [0, 0, 7]);
    Ok(())
}

#[test]
fn errors_are_values() -> Result<(), Error> {
    let mut engine = Engine::new();
    let typo = engine.consult_str("rules.pl", "ok.\nbad(one two).").expect_err("a syntax error");
    assert!(typo.to_string().contains("rules.pl:2"));

    match engine.query("throw(late(3))").succeeds() {
        Err(Error::Exception { ball, .. }) => assert_eq!(ball, "late(3)".parse::<Term>()?),
        other => panic!("expected an exception, got {other:?}"),
    }
    assert!(matches!(engine.query("halt(4)").succeeds(), Err(Error::Halt(4))));
    assert!(engine.query("true").succeeds()?);
    Ok(())
}

#[test]
fn a_query_can_be_paused_and_interrupted() -> Result<(), Error> {
    let mut engine = Engine::new();
    let stop = engine.interrupter();
    let mut answers = engine.query("findall(x, (repeat, fail), _)").answers();
    assert!(matches!(answers.step(1_000)?, Step::Paused));
    thread::spawn(move || stop.interrupt());
    assert!(matches!(answers.next(), Some(Err(Error::Interrupted))));
    Ok(())
}
