//! Variables and handles stay what they are while the host keeps them.

use std::sync::{Arc, Mutex};

use pegboard::{Error, Handle, IntoTerm, Term};

use crate::common::new_engine;

#[test]
fn terms_of_different_calls_share_no_variable() -> Result<(), Error> {
    let (mut engine, kept) = (new_engine(), Arc::new(Mutex::new(Vec::<Term>::new())));
    engine.define("with_earlier", move |term: Term| {
        let mut kept = kept.lock().unwrap();
        kept.push(term);
        Some(kept.clone())
    })?;
    assert!(engine.query("with_earlier(f(X, X), L), L == [f(X, X)]").succeeds()?);
    let query = "with_earlier(g(Y), _), with_earlier(h(Z), L), L = [_, _, Last], Last == h(Z), \
                 L =@= [f(A, A), g(_), h(_)], Y \\== Z";
    assert!(engine.query(query).succeeds()?);
    Ok(())
}

#[test]
fn terms_of_different_answers_share_no_variable() -> Result<(), Error> {
    let mut engine = new_engine();
    let mut terms = Vec::new();
    for answer in engine.query("between(1, 2, _), X = f(V), Y = g(V)").answers() {
        let answer = answer?;
        terms.extend([answer.get::<Term>("X")?, answer.get("Y")?]);
    }
    let Err(Error::Exception { ball, .. }) = engine.query("throw(b(_))").succeeds() else {
        panic!("no ball")
    };
    assert_eq!(terms[0], terms[2]);
    let all = Term::list(terms.into_iter().chain([ball, Term::variable("_G1")]));
    assert_eq!(all.to_string(), "[f(_G1),g(_G1),f(_G1_2),g(_G1_2),b(_G1_3),_G1]");
    assert!(engine.query("All =@= [f(A), g(A), f(B), g(B), b(_), A]").bind("All", all).succeeds()?);
    Ok(())
}

#[test]
fn a_handle_displays_as_its_clones_do_and_unlike_others() {
    let [one, other] = [1, 1].map(|value| Handle::new(value).into_term());
    assert_ne!(one.to_string(), other.to_string());
    assert_eq!(Term::list([&other, &one, &other]).to_string(), format!("[{other},{one},{other}]"));
}
