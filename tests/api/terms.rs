//! Terms and facts, as a host builds and reads them.

use std::cmp::Ordering;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::{iter, thread};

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

fn hash_of(term: &Term) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(term)
}

fn value(goal: &str) -> Term {
    Engine::new().query(goal).first().unwrap().unwrap().get("T").unwrap()
}

fn on_a_small_stack(test: impl FnOnce() + Send + 'static) {
    thread::Builder::new().stack_size(256 << 10).spawn(test).unwrap().join().unwrap();
}

/// Takes a term a million deep through all that can be done with one.
fn check_deep(position: usize) {
    const DEPTH: usize = 1_000_000;
    let nest = |core| {
        (0..DEPTH).fold(Term::atom(core), |inner, _| {
            let mut args = [inner, Term::atom("x")];
            args.swap(0, position);
            Term::compound("f", args)
        })
    };
    let (low, high) = (nest("a"), nest("b"));
    assert_eq!(iter::successors(Some(low.clone()), |term| term.arg(position)).count(), DEPTH + 1);
    let text = low.to_string();
    assert_eq!(text.len(), 5 * DEPTH + 1);
    let parsed = term(&text);
    assert!(parsed == low && low != high);
    assert_eq!((parsed.cmp(&low), low.cmp(&high)), (Ordering::Equal, Ordering::Less));
    let hash = hash_of(&low);
    assert!(hash == hash_of(&parsed) && hash != hash_of(&high));
}

#[test]
fn a_term_may_be_deep_in_its_first_argument() {
    on_a_small_stack(|| check_deep(0));
}

#[test]
fn a_term_may_be_deep_in_its_last_argument() {
    on_a_small_stack(|| check_deep(1));
}

#[test]
fn terms_sort_as_the_engine_sorts_them() {
    let list = "[f(b), 1, 1.0, \"s\", z, [], g(a), f(a, a), f(a), -0.0, 0.0, 0, 1.5NaN, 1.0Inf, [1], \
        9007199254740993, 9007199254740992.0, 100000000000000000000000, f(g(1), 2), f(g(0), 3)]";
    let mut terms: Vec<Term> = term(list).get().unwrap();
    terms.sort();
    assert_eq!(Term::list(terms), value(&format!("msort({list}, T)")));
    assert!(term("A") < term("B") && term("B") < term("0"));
}

#[test]
fn equality_order_and_hash_agree_on_cyclic_and_shared_terms() {
    let doubled = |core| (0..200).fold(Term::atom(core), |half, _| Term::compound("f", [half.clone(), half]));
    // The terms of one group are equal.
    let groups = [
        vec![value("T = f(T, a)"), value("T = f(f(T, a), a)"), value("T = f(U, a), U = f(U, a)")],
        vec![value("T = f(T, b)")],
        vec![value("T = f(U, a), U = f(T, b)")],
        vec![value("T = f(U, b), U = f(T, a)")],
        vec![value("T = f(a, T)"), value("T = f(a, f(a, T))")],
        vec![value("U = g(1), T = f(U, U)"), term("f(g(1), g(1))")],
        vec![doubled("a"), value("length(L, 200), foldl([_, H, f(H, H)]>>true, L, a, T)")],
        vec![doubled("b")],
    ];
    let all: Vec<_> =
        groups.iter().zip(0..).flat_map(|(group, n)| group.iter().zip(iter::repeat(n))).collect();
    for (&(a, m), &(b, n)) in all.iter().flat_map(|a| iter::repeat(a).zip(&all)) {
        assert_eq!((a == b, a.cmp(b).is_eq(), a.cmp(b)), (m == n, m == n, b.cmp(a).reverse()));
        assert!(m != n || hash_of(a) == hash_of(b));
        assert!(all.iter().all(|&(c, _)| a > b || b > c || a <= c));
    }
}

#[test]
fn names_characters_and_big_integers() -> Result<(), Error> {
    assert_eq!((term("Who").variable_name(), term("who").variable_name()), (Some("Who"), None));
    assert_eq!(('é'.into_term(), term("\"é\"").get::<char>()?), (term("'é'"), 'é'));
    assert!(term("ab").get::<char>().is_err());
    let digits = format!("-1{}", "0".repeat(60));
    assert_eq!(Term::integer(&digits)?, value("T is -(10^60)"));
    assert_eq!(Term::integer(&digits)?.to_string(), digits);
    for text in ["", "-", "1.0", "0x1", "1_000", "_", "1+1", " 1", "--1"] {
        assert!(Term::integer(text).is_err(), "{text}");
    }
    Ok(())
}

#[test]
fn a_fork_collects_its_own_atoms_and_keeps_those_in_use() -> Result<(), Error> {
    let mut base = Engine::builder().stack_limit(16 << 20).build();
    base.add_facts("named", (0..20_000).map(|n| (n, format!("base{n}"))))?;
    base.add_facts("own", [("first",)])?;
    let litter = "forall(between(1, 1000, N), format(atom(_), '~w ~w~*c', [Round, N, 1000, 0'x]))";
    assert!(base.query(litter).bind("Round", "base").succeeds()? && holds(&mut base, "garbage_collect"));
    // Together, these forks of forks make more garbage than the memory holds.
    for round in 0..30 {
        base = base.fork();
        let goal = format!("atom_concat(own, Round, Own), assertz(own(Own)), {litter}");
        assert!(base.query(&goal).bind("Round", round).succeeds()?);
    }
    let mut fork = base.fork();
    assert!(holds(&mut fork, "atom_concat(own, 30, Own), assertz(own(Own))"));
    assert!(holds(&mut fork, "garbage_collect, forall(named(N, Name), atom_concat(base, N, Name))"));
    assert!(holds(&mut fork, "forall(between(0, 30, N), (atom_concat(own, N, Own), own(Own)))"));
    Ok(())
}

#[cfg(feature = "serde")]
mod with_serde {
    use std::collections::BTreeMap;
    use std::fmt::Debug;

    use serde::de::DeserializeOwned;
    use serde::{Deserialize, Serialize};

    use super::*;

    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    struct Point {
        x: u8,
        y: u8,
    }

    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    struct Meters(f64);

    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    enum Shape {
        DarkRed,
        HTTPError(u16),
        Line(Point, Point),
        Path { points: Vec<Point>, length: Option<Meters> },
        Group { left: Box<Shape>, right: Box<Shape> },
    }

    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    struct Sparse {
        #[serde(skip_serializing_if = "Option::is_none")]
        note: Option<char>,
        id: i128,
    }

    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    struct Renamed {
        #[serde(alias = "old")]
        new: bool,
    }

    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    #[serde(untagged)]
    enum Loose {
        Number(i64),
        Text(String),
        Map(BTreeMap<String, Loose>),
        List(Vec<Loose>),
    }

    fn maps<T: Debug + PartialEq + Serialize + DeserializeOwned>(value: T, text: &str) {
        assert_eq!(Term::from_serde(&value).unwrap(), term(text));
        assert_eq!(term(text).to_serde::<T>().unwrap(), value);
    }

    fn misfit<T: Debug + DeserializeOwned>(term: Term) -> String {
        term.to_serde::<T>().unwrap_err().to_string()
    }

    #[test]
    fn values_map_to_terms_and_back() {
        maps(Shape::DarkRed, "dark_red");
        maps(Shape::HTTPError(404), "http_error(404)");
        maps(Shape::Line(Point { x: 1, y: 2 }, Point { x: 3, y: 4 }), "line(point(1, 2), point(3, 4))");
        maps(Shape::Path { points: vec![], length: Some(Meters(0.5)) }, "path([], some(meters(0.5)))");
        maps(BTreeMap::from([(1, Some(None)), (2, Some(Some(())))]), "[1-some(none), 2-some(some([]))]");
        maps((1, (true, "New York".to_owned()), (3,), (4, 5, 6)), "1, true-'New York', [3], 4, 5, 6");
        maps(Sparse { note: None, id: -1 << 64 }, "sparse('$absent', -18446744073709551616)");
        maps(Renamed { new: true }, "renamed(true)");
        let map = Loose::Map(BTreeMap::from([("k".into(), Loose::Text("v".into()))]));
        maps(Loose::List(vec![Loose::Number(-1), map]), "[-1, [k-v]]");
        assert_eq!(term("[1, 2, 3]").to_serde::<[u8; 3]>().unwrap(), [1, 2, 3]);
        assert_eq!(term("array(\"a\")").to_serde::<Vec<String>>().unwrap(), ["a"]);
    }

    #[test]
    fn errors_say_which_field_does_not_fit() {
        for (text, message) in [
            ("path([point(1, 2), point(3, 256)], none)", "u8 for points[1].y, found 256"),
            ("path([], 3)", "none or some(_) for length, found 3"),
            ("line(point(1, 2), dot(3, 4))", "a term named point for [1], found dot(3,4)"),
            ("line(point(1, 2, 3), x)", "only 2 parts for [0], found point(1,2,3)"),
            ("path([point(_, 2)], none)", "a value for points[0].x, found point(_,2)"),
            ("dark_red(1)", "dark_red/0, found dark_red(1)"),
            ("blue", "one of dark_red/http_error/line/path/group, found blue"),
        ] {
            assert_eq!(misfit::<Shape>(term(text)), format!("expected {message}"));
        }
        let busy = std::cell::RefCell::new(1);
        let _borrow = busy.borrow_mut();
        assert!(matches!(Term::from_serde(&busy), Err(Error::Serialize(_))));
    }

    #[test]
    fn deep_cyclic_and_shared_terms_are_errors() {
        on_a_small_stack(|| {
            let group = |left, right| Term::compound("group", [left, right]);
            let deep = |depth| (0..depth).fold(term("dark_red"), |inner, _| group(inner, term("dark_red")));
            let deepest: Shape = deep(128).to_serde().unwrap();
            assert_eq!(Term::from_serde(&deepest).unwrap(), deep(128));
            assert!(Term::from_serde(&[deepest]).is_err());
            assert!(misfit::<Shape>(deep(129)).contains("128 levels"));
            assert!(misfit::<Shape>(value("T = group(T, T)")).contains("128 levels"));
            assert!(misfit::<Loose>(value("T = [T]")).contains("128 levels"));
            assert!(misfit::<Vec<u8>>(value("T = [1|T]")).contains("expected list"));
            let shared = (0..100).fold(term("dark_red"), |half, _| group(half.clone(), half));
            assert!(misfit::<Shape>(shared).contains("shared parts"));
            assert_eq!(value("numlist(1, 1100000, T)").to_serde::<Vec<u32>>().unwrap().len(), 1_100_000);
        });
    }
}
