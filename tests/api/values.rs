//! Values that stay what they are on their way through an engine.

use crate::common::{Capture, build, new_engine};
use pegboard::{Engine, Error, Term};

#[test]
fn text_that_spells_the_empty_list_is_text() -> Result<(), Error> {
    let (atom, list) = (Term::atom("[]"), Term::list([0; 0]));
    assert_ne!(atom, list);
    assert!(list < Term::atom("") && Term::atom("") < atom);
    assert_eq!([atom.to_string(), list.to_string()], ["'[]'", "[]"]);
    assert_eq!(["'[]'".parse::<Term>()?, "[]".parse()?], [atom.clone(), list.clone()]);
    assert!(atom.get::<Vec<u8>>().is_err() && list.get::<String>().is_err());

    let mut engine = new_engine();
    let query = engine.query("T \\== [], atom(T), string_length(T, 2), L == [], X = [](T)");
    let answer = query.bind("T", "[]").bind("L", &list).first()?.expect("they differ");
    assert_eq!(answer.get::<String>("T")?, "[]");
    assert!(engine.query("functor(X, [], 1)").bind("X", answer.get::<Term>("X")?).succeeds()?);
    Ok(())
}

#[test]
fn in_the_standard_the_empty_list_is_an_atom() -> Result<(), Error> {
    let mut engine = build(Engine::builder().iso(true));
    let query = engine.query("T == [], T == '[]', atom(T), atom_length(T, 2)");
    let answer = query.bind("T", "[]").first()?.expect("they are one");
    assert_eq!((answer.get::<String>("T")?, answer.get::<Vec<u8>>("T")?), ("[]".into(), vec![]));
    Ok(())
}

#[test]
fn an_abort_runs_each_recovery_and_goes_on() {
    for (goal, written) in [
        ("catch(abort, _, write(a)), write(after)", "a"),
        ("catch(catch(abort, E, write(E)), _, write(b)), write(after)", "$abortedb"),
        ("catch(abort, '$aborted', fail) ; write(other)", ""),
        ("catch(catch(abort, _, throw(mine)), mine, write(caught))", ""),
        ("G = catch(abort, _, (member(X, [1, 2]), write(X))), G, write(after)", "1"),
        ("setup_call_cleanup(true, catch(abort, _, true), write(cleanup)), write(after)", "cleanup"),
    ] {
        let output = Capture::default();
        let outcome = build(Engine::builder().output(output.clone())).query(goal).succeeds();
        assert!(
            matches!(outcome, Err(Error::Exception { ball, .. }) if ball.name() == Some("$aborted")),
            "{goal}"
        );
        assert_eq!(output.text(), written, "{goal}");
    }
}

#[test]
fn an_integer_is_not_cut_short_before_it_is_checked() -> Result<(), Error> {
    let mut engine = new_engine();
    engine.consult_str("at.pl", "at(I, X) :- arg(I, f(a), X).\nitem(I, X) :- A = array(a), X = A[I].")?;
    for goal in
        ["at(4294967297, _)", "item(4294967296, _)", "new_array(4294967297, 0, _)", "halt(4294967296)"]
    {
        assert!(matches!(engine.query(goal).succeeds(), Ok(false) | Err(Error::Exception { .. })), "{goal}");
    }
    Ok(())
}
