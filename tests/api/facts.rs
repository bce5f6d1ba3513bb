//! Facts and libraries that forks share, and values that cross in bulk.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use pegboard::{Engine, Error, IntoTerm, Limit, Limits, Term};

use crate::common::new_engine;

#[test]
fn removing_takes_each_fact_that_matches_and_no_rule() -> Result<(), Error> {
    let mut engine = new_engine();
    engine.consult_str(
        "p.pl",
        ":- dynamic p/2.\np(a, 1). p(a, 1). p(b, 2). p(b, 3). p(c, X) :- X = 1.\nfixed(1).",
    )?;
    assert_eq!(engine.remove_facts("p", [("a", 1), ("a", 1), ("c", 1)])?, 2);
    assert_eq!(engine.remove_facts("p", [("b", Term::variable("_"))])?, 2);
    assert!(engine.query("findall(K-V, p(K, V), [c-1])").succeeds()?);
    for name in ["fixed", "atom", "missing"] {
        assert!(engine.remove_facts(name, [(1,)]).is_err(), "{name}");
    }
    engine.add_facts("q", [(1,)])?;
    assert!(engine.remove_facts("q", [vec![1], vec![1, 2]]).is_err());
    assert!(engine.query("q(1), fixed(1)").succeeds()?);
    Ok(())
}

#[test]
fn what_a_write_copies_counts_towards_the_limits() -> Result<(), Error> {
    let mut base = Engine::new();
    base.add_facts("edge", (0..100_000).map(|n| (n, n)))?;
    assert!(base.query("edge(5, _)").succeeds()?);
    let query = "forall(between(1, 2000, N), (K is N * 50 - 1, retract(edge(K, _))))";
    let mut fork = base.fork();
    fork.set_limits(Limits::default().memory(1 << 20));
    assert!(matches!(fork.query(query).succeeds(), Err(Error::Limit(Limit::Memory))));
    drop(fork);
    base.set_limits(Limits::default().memory(1 << 20));
    assert!(base.query(query).succeeds()?);
    Ok(())
}

#[test]
fn a_fork_starts_with_the_libraries_that_others_have_needed() -> Result<(), Error> {
    let held = |engine: &mut Engine| engine.query("true").answers().memory();
    let mut base = Engine::new();
    let (mut first, query) = (base.fork(), "list_to_assoc([a-1], A), get_assoc(a, A, 1)");
    let before = held(&mut first);
    assert!(first.query(query).succeeds()?);
    for round in 0..2 {
        let mut later = base.fork();
        assert!(held(&mut later) > before + 10_000);
        assert!(later.query(query).succeeds()?);
        base.add_facts("round", [(round,)])?;
        assert!(base.fork().query("round(N)").bind("N", round).succeeds()?);
    }
    Ok(())
}

#[test]
fn an_answer_shows_an_input_as_it_is_now() -> Result<(), Error> {
    let mut engine = new_engine();
    let query = "M = L, member(N, [1, 2, 3]), ( N == 2 -> setarg(1, L, changed) ; true )";
    let mut seen = Vec::new();
    for answer in engine.query(query).bind("L", ["a", "b"]).answers() {
        let answer = answer?;
        assert_eq!(answer.get::<Term>("L")?, answer.get("M")?);
        seen.push(answer.get::<Term>("L")?.to_string());
    }
    assert_eq!(seen, ["[a,b]", "[changed,b]", "[a,b]"]);
    let answer = engine
        .query("L = [1, X], dif(X, Y), I = [_|T]")
        .bind("L", "[A, B]".parse::<Term>()?)
        .bind("I", [4, 5]);
    let answer = answer.first()?.unwrap();
    let [x, y] = ["X", "Y"].map(|name| answer.get::<Term>(name).unwrap());
    assert_eq!(answer.get::<Term>("L")?, Term::list([&1.into_term(), &x]));
    assert_eq!(answer.goals(), [Term::compound("dif", [x, y])]);
    assert_eq!((answer.get::<[u8; 2]>("I")?, answer.get::<[u8; 1]>("T")?), ([4, 5], [5]));
    Ok(())
}

#[test]
fn collections_convert_in_the_standard_order() -> Result<(), Error> {
    let set = HashSet::from([3, 1, 2]);
    let map = HashMap::from([("b".to_owned(), [1, 2]), ("a".to_owned(), [3, 4])]);
    assert_eq!((set.clone(), map.clone()).into_term().to_string(), "[1,2,3]-[a-[3,4],b-[1,2]]");
    assert_eq!(
        (set.clone(), map.clone()).into_term().get::<(HashSet<i32>, HashMap<String, [i32; 2]>)>()?,
        (set, map)
    );
    let term = |text: &str| text.parse::<Term>().unwrap();
    assert_eq!(term("[b, a, b]").get::<BTreeSet<char>>()?, BTreeSet::from(['a', 'b']));
    assert_eq!(term("some(none)").get::<Option<Option<u8>>>()?, Some(None));
    let refusal = term("[a-1, a-2]").get::<BTreeMap<char, u8>>().unwrap_err();
    assert_eq!(refusal.to_string(), "expected pair with a new key, found a-2");
    assert_eq!(term("[1]").get::<[u8; 2]>().unwrap_err().to_string(), "expected list of 2, found [1]");
    assert_eq!(term("3").get::<Option<u8>>().unwrap_err().to_string(), "expected option, found 3");
    Ok(())
}

#[test]
fn the_rest_of_a_list_is_a_term_like_any_other() -> Result<(), Error> {
    let mut engine = new_engine();
    let list: Term = "[1, two, f(X), X|Tail]".parse()?;
    let rest = list.arg(1).unwrap();
    assert_eq!(rest, "[two, f(X), X|Tail]".parse()?);
    let consed = Term::compound(".", [1.into_term(), rest.clone()]);
    assert_eq!(HashSet::from([list.clone(), consed.clone()]).len(), 1);
    let both = Term::compound("p", [rest.clone(), list]);
    assert_eq!(both.to_string(), "p([two,f(X),X|Tail],[1,two,f(X),X|Tail])");
    assert!(engine.query("R =@= [two, f(A), A|_], C = [1|R]").bind("R", rest).bind("C", consed).succeeds()?);
    // Lists that share their ends take no more room than they do in the engine.
    let query = "numlist(1, 30000, _L), foldl([_, [_|T]-Ts, T-[T|Ts]]>>true, _L, _L-[], _-All)";
    let all: Vec<Term> = engine.query(query).first()?.unwrap().get("All")?;
    assert_eq!((all.len(), all[2].to_string()), (30_000, "[29999,30000]".into()));
    Ok(())
}
