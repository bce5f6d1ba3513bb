//! What embedding costs: `cargo bench --bench embedding`.

use std::hint::black_box;
use std::time::Duration;

use cpu_time::ThreadTime;
use pegboard::{Engine, Error, IntoTerm, Term};

type Key = fn(u32) -> Term;

const MILLION: u32 = 1_000_000;

/// What a new fork is asked to do after it has looked up one fact.
const EXTRAS: [(&str, &str); 5] = [
    ("alone", "true"),
    ("making 5 atoms", "_ = f(north, south, east, west, centre)"),
    ("asserting", "assertz(seen(Key))"),
    ("collecting", "garbage_collect, edge(Key, _)"),
    ("loading append/3", "append([Key], [], _)"),
];

/// The mean CPU time of one run, in the best of several batches.
fn time<T>(runs: u32, mut work: impl FnMut() -> Result<T, Error>) -> Result<Duration, Error> {
    let mut best = Duration::MAX;
    for _ in 0..7 {
        let start = ThreadTime::now();
        for _ in 0..runs {
            black_box(work()?);
        }
        best = best.min(start.elapsed() / runs);
    }
    Ok(best)
}

fn report(what: &str, time: Duration, aim: Duration) {
    println!("{what:<44}{time:>12.2?}{aim:>12.0?}");
}

fn with_facts(count: u32, key: Key) -> Result<Engine, Error> {
    let mut engine = Engine::new();
    engine.add_facts("edge", (0..count).map(|n| (key(n), n + 1)))?;
    Ok(engine)
}

fn main() -> Result<(), Error> {
    let keys: [(&str, Key); 2] = [("integer", u32::into_term), ("atom", |n| format!("node{n}").into_term())];
    let mut engine = Engine::new();
    engine.consult_str("policy.pl", "role(ada, admin). role(bob, guest). may(Who) :- role(Who, admin).")?;

    println!("{:<44}{:>12}{:>12}", "", "time", "aim");
    report("Engine::new()", time(100, || Ok(Engine::new()))?, Duration::from_micros(200));
    let query = time(2000, || engine.query("may(Who)").bind("Who", "ada").succeeds())?;
    report("a query with a parameter", query, Duration::from_micros(5));
    let answer = time(2000, || engine.query("role(Who, Role)").bind("Who", "ada").first())?;
    report("a query with a parameter and an answer", answer, Duration::from_micros(5));
    report("a fork", time(500, || Ok(engine.fork()))?, Duration::from_micros(50));

    let mut bases = Vec::new();
    for (kind, key) in keys {
        let start = ThreadTime::now();
        let large = with_facts(MILLION, key)?;
        report(&format!("adding a million facts, {kind} keys"), start.elapsed(), Duration::from_secs(1));
        bases.push((kind, key(500), [with_facts(1000, key)?, large]));
    }

    println!("\n{:<44}{:>12}{:>12}", "a new fork and its query, on facts", "1,000", "1,000,000");
    for (kind, key, bases) in &bases {
        for (extra, goal) in EXTRAS {
            let text = format!("edge(Key, 501), {goal}");
            let [small, large] = bases.each_ref().map(|base| {
                time(50, || {
                    base.fork().query(&text).bind("Key", key).succeeds().inspect(|found| assert!(found))
                })
            });
            println!("{:<44}{:>12.2?}{:>12.2?}", format!("{kind} keys, {extra}"), small?, large?);
        }
    }
    Ok(())
}
