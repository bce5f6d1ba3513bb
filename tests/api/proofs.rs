//! Explanations as data.

use pegboard::{Engine, Error, Proof};

use crate::common::new_engine;

const RULES: &str = "\
:- dynamic edge/2, banned/1.
:- table path/2, reaches/2, fib/2, odd/0.
path(X, Y) :- path(X, Z), edge(Z, Y).
path(X, Y) :- edge(X, Y).
reaches(X, X).
reaches(X, Y) :- edge(X, Z), reaches(Z, Y).
fib(N, F) :- N < 2, F = N.
fib(N, F) :- N >= 2, A is N - 1, B is N - 2, fib(A, G), fib(B, H), F is G + H.
may(X) :- \\+ banned(X), reaches(X, 3).
count(0).
count(N) :- N > 0, M is N - 1, count(M).
odd :- tnot(odd).
";

fn chain(length: u32) -> Result<Engine, Error> {
    let mut engine = new_engine();
    engine.consult_str("rules.pl", RULES)?;
    engine.add_facts("edge", (1..=length).map(|n| (n, n + 1)))?;
    engine.add_facts("banned", [(2,)])?;
    Ok(engine)
}

/// Each step as `+Goal` or `-Goal`, with its line and its own steps.
fn outline(proof: &Proof) -> String {
    let steps: Vec<String> = proof.steps().iter().map(outline).collect();
    let line = proof.line().map(|line| format!("@{line}")).unwrap_or_default();
    let steps = if steps.is_empty() { String::new() } else { format!(" {{{}}}", steps.join(" ")) };
    format!("{}{}{line}{steps}", if proof.holds() { '+' } else { '-' }, proof.goal())
}

fn depth(proof: &Proof) -> usize {
    std::iter::successors(Some(proof), |it| it.steps().iter().max_by_key(|step| step.steps().len())).count()
}

#[test]
fn a_proof_or_a_failure_goes_through_tabled_calls() -> Result<(), Error> {
    let mut engine = chain(2)?;
    let cases = [
        ("may(3)", "+may(3)@9 {+\\+banned(3) +reaches(3,3)@5}"),
        ("may(2)", "-may(2)@9 {-\\+banned(2) {+banned(2)}}"),
        ("path(1, X), X > 2", "+path(1,3),3>2 {+path(1,3)@3 {+path(1,2)@4 {+edge(1,2)} +edge(2,3)} +3>2}"),
        ("reaches(2, 1)", "-reaches(2,1)@6 {+edge(2,3) -reaches(3,1)@6 {-edge(3,_G1)}}"),
        (
            "path(3, 1)",
            "-path(3,1) {-path(3,1)@3 {-path(3,_G1) {-path(3,_G1)@3 {-path(3,_G1)} -path(3,_G1)@4 {-edge(3,_G1)}}} -path(3,1)@4 {-edge(3,1)}}",
        ),
        ("true", "+true"),
        ("fail", "-fail"),
        ("odd", "-odd"),
        ("odd ; true", "+odd;true"),
    ];
    for (query, expected) in cases {
        let shown = outline(&engine.query(query).explain()?);
        let unnumbered = |text: &str| {
            text.split("_G").map(|it| it.trim_start_matches(char::is_numeric)).collect::<Vec<_>>().join("_")
        };
        assert_eq!(unnumbered(&shown), unnumbered(expected));
    }
    assert!(matches!(engine.query("atom_length(_, _)").explain(), Err(Error::Exception { .. })));
    Ok(())
}

#[test]
fn a_deep_proof_takes_no_stack() -> Result<(), Error> {
    let deep = || -> Result<(), Error> {
        let mut engine = chain(3000)?;
        for query in ["count(3000)", "reaches(1, 3001)", "reaches(1, 0)", "path(1, 3001)"] {
            let proof = engine.query(query).explain()?;
            assert!(depth(&proof) >= 3000, "{query}");
            assert!(format!("{proof:?}").len() < 200);
        }
        Ok(())
    };
    std::thread::Builder::new().stack_size(256 << 10).spawn(deep).unwrap().join().unwrap()
}

#[cfg(feature = "serde")]
#[test]
fn shared_steps_are_serialized_once() -> Result<(), Error> {
    let nodes = serde_json::to_value(chain(0)?.query("fib(80, F)").explain()?).unwrap();
    let nodes = nodes.as_array().unwrap();
    let fibs = nodes.iter().filter(|node| node["goal"].as_str().unwrap().starts_with("fib("));
    assert_eq!(fibs.count(), 81);
    let first = serde_json::json!({
        "goal": "fib(80,23416728348467685)", "holds": true, "file": "rules.pl", "line": 8, "steps": [1, 2, 3, 4, 5, 6]
    });
    assert_eq!(nodes[0], first);
    Ok(())
}

#[test]
fn a_program_gets_the_same_as_a_term() -> Result<(), Error> {
    let query = "findall(W, why(path(2, _), W), [A]), why(edge(3, 1), B), \
                 A == proof(path(2, 3), 'rules.pl':4, [proof(edge(2, 3), none, [])]), B == failure(edge(3, 1), none, [])";
    assert!(chain(2)?.query(query).succeeds()?);
    Ok(())
}
