//! Trees of forks that write: each engine must hold what a new one would after the same writes, and what a list would.
//!
//! `FORK_SEEDS` says how many trees to try.

use pegboard::{Engine, IntoTerm, Term};

use crate::common::new_engine;

type Fact = (i64, Term);

#[derive(Clone)]
enum Write {
    Add(Vec<Fact>),
    Remove(Fact),
    AssertFirst(Fact),
    RetractAll(i64),
    /// Moves each fact with a key to the end, while a call is going through them.
    Rotate(i64),
}

impl Write {
    fn random(rng: &mut fastrand::Rng, facts: &[Fact]) -> Write {
        match rng.u8(..10) {
            0 => Write::Add((0..rng.usize(..700)).map(|_| random_fact(rng)).collect()),
            1 | 2 => Write::Add(vec![random_fact(rng)]),
            3 => Write::AssertFirst(random_fact(rng)),
            4 | 5 => Write::RetractAll(random_fact(rng).0),
            6 => Write::Rotate(random_fact(rng).0),
            _ => Write::Remove(rng.choice(facts).cloned().unwrap_or_else(|| random_fact(rng))),
        }
    }

    fn on_list(&self, facts: &mut Vec<Fact>) {
        match self {
            Write::Add(more) => facts.extend_from_slice(more),
            Write::Remove(fact) => facts.retain(|own| own != fact),
            Write::AssertFirst(fact) => facts.insert(0, fact.clone()),
            Write::RetractAll(key) => facts.retain(|(own, _)| own != key),
            Write::Rotate(key) => facts.sort_by_key(|(own, _)| own == key),
        }
    }

    fn on_engine(&self, engine: &mut Engine) {
        let query = match self.clone() {
            Write::Add(facts) => return engine.add_facts("fact", facts).unwrap(),
            Write::Remove(fact) => return engine.remove_facts("fact", [fact]).map(drop).unwrap(),
            Write::AssertFirst((key, value)) => {
                engine.query("asserta(fact(K, V))").bind("K", key).bind("V", value)
            }
            Write::RetractAll(key) => engine.query("retractall(fact(K, _))").bind("K", key),
            Write::Rotate(key) => {
                engine.query("forall(retract(fact(K, V)), assertz(fact(K, V)))").bind("K", key)
            }
        };
        assert!(query.succeeds().unwrap());
    }
}

/// A few keys are common, and most are rare.
fn random_fact(rng: &mut fastrand::Rng) -> Fact {
    let [key, number] = [(); 2].map(|()| if rng.bool() { rng.i64(0..4) } else { rng.i64(0..3000) });
    let value = match rng.u8(..3) {
        0 => number.into_term(),
        1 => format!("atom{number}").into_term(),
        _ => Term::compound("box", [number]),
    };
    (key, value)
}

fn found(engine: &mut Engine, pattern: Term) -> Vec<Fact> {
    let query = engine.query("P = K-V, findall(P, fact(K, V), All)").bind("P", pattern);
    query.first().unwrap().unwrap().get("All").unwrap()
}

/// Looks facts up by each argument, by both, and by none.
fn assert_holds(engine: &mut Engine, facts: &[Fact], (key, value): Fact, seed: u64) {
    for [key, value] in [[true, false], [false, true], [true, true], [false, false]]
        .map(|[has_key, has_value]| [has_key.then(|| key.into_term()), has_value.then(|| value.clone())])
    {
        let fits = |given: &Option<Term>, own: Term| given.as_ref().is_none_or(|given| *given == own);
        let expected = facts.iter().filter(|it| fits(&key, it.0.into_term()) && fits(&value, it.1.clone()));
        let pattern = Term::compound("-", [&key, &value].map(|it| it.clone().unwrap_or(Term::variable("_"))));
        assert_eq!(found(engine, pattern), Vec::from_iter(expected.cloned()), "seed {seed}");
    }
}

#[test]
fn each_fork_agrees_with_a_replay_of_its_writes() {
    for seed in 0..std::env::var("FORK_SEEDS").map_or(4, |count| count.parse().unwrap()) {
        let mut rng = fastrand::Rng::with_seed(seed);
        let start = Write::Add(Vec::new());
        let mut tree = vec![(new_engine(), vec![start.clone()], Vec::new())];
        start.on_engine(&mut tree[0].0);
        for _ in 0..250 {
            let (at, count) = (rng.usize(..tree.len()), tree.len());
            let (engine, writes, facts) = &mut tree[at];
            match rng.u8(..20) {
                0..3 => {
                    let fork = (engine.fork(), writes.clone(), facts.clone());
                    tree.push(fork);
                }
                3 if count > 3 => _ = tree.swap_remove(at),
                4 => assert!(engine.query("garbage_collect").succeeds().unwrap()),
                5 | 6 => {
                    let sample = rng.choice(&*facts).cloned().unwrap_or_else(|| random_fact(&mut rng));
                    assert_holds(engine, facts, sample, seed);
                }
                _ => {
                    let write = Write::random(&mut rng, facts);
                    write.on_engine(engine);
                    write.on_list(facts);
                    writes.push(write);
                }
            }
        }
        for (mut engine, writes, facts) in tree {
            let mut replay = new_engine();
            writes.iter().for_each(|write| write.on_engine(&mut replay));
            assert_eq!(
                found(&mut engine, Term::variable("_")),
                found(&mut replay, Term::variable("_")),
                "seed {seed}"
            );
            assert_holds(&mut engine, &facts, random_fact(&mut rng), seed);
        }
    }
}
