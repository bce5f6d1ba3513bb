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
    ("calling append/3", "append([Key], [], _)"),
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

/// The bytes that the process has in memory, where the system tells.
fn resident() -> Option<usize> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kilobytes = status.lines().find_map(|line| line.strip_prefix("VmRSS:")?.strip_suffix("kB"))?;
    Some(1024 * kilobytes.trim().parse::<usize>().ok()?)
}

/// Reports how much memory each of so many things has taken since an earlier [`resident`].
fn report_bytes(what: &str, before: Option<usize>, count: u32, aim: usize) {
    if let Some((before, after)) = before.zip(resident()) {
        println!("{what:<44}{:>10} B{aim:>10} B", after.saturating_sub(before) / count as usize);
    }
}

/// The time of a lookup by each argument in turn, all over the facts.
fn lookup(engine: &mut Engine) -> Result<Duration, Error> {
    let query = "forall(between(1, 50000, N), (K is N * 7919 mod 1000000, edge(K, V), edge(_, V)))";
    Ok(time(1, || engine.query(query).succeeds().inspect(|found| assert!(found)))? / 100_000)
}

/// Writes to a million facts with two indexes, while each earlier state lives on in a fork.
fn writes() -> Result<Vec<Engine>, Error> {
    const WRITES: u32 = 2000;
    let before = resident();
    let mut engine = with_facts(MILLION, u32::into_term)?;
    report_bytes("a fact of two integers", before, MILLION, 80);
    let fresh = lookup(&mut engine)?;
    report("a lookup", fresh, Duration::from_micros(2));

    let scattered = |n: u32| n * 7919 % MILLION;
    let before = resident();
    let mut forks = Vec::from_iter((0..WRITES).map(|_| engine.fork()));
    let of_forks = resident().zip(before).map_or(0, |(after, before)| after.saturating_sub(before));
    for is_adding in [false, true] {
        let (before, mut spent) = (resident().map(|bytes| bytes + of_forks), Duration::ZERO);
        for fact in (0..WRITES).map(|n| [(scattered(n), scattered(n) + 1)]) {
            forks.push(engine.fork());
            let start = ThreadTime::now();
            if is_adding {
                engine.add_facts("edge", fact)?
            } else {
                assert_eq!(engine.remove_facts("edge", fact)?, 1)
            }
            spent += start.elapsed();
        }
        let what = if is_adding { "adding a fact beside a fork" } else { "removing a fact beside a fork" };
        report(what, spent / WRITES, Duration::from_micros(50));
        report_bytes("    what that copies", before, WRITES, 20_000);
    }
    for fact in (0..100_000).map(|n| [(scattered(n), scattered(n) + 1)]) {
        let _fork = engine.fork();
        engine.remove_facts("edge", fact)?;
        engine.add_facts("edge", fact)?;
    }
    report("a lookup after 100,000 forks and writes", lookup(&mut engine)?, fresh * 6 / 5);
    Ok(forks)
}

fn values() -> Result<(), Error> {
    let (text, aim) = ("grant(ann, doc(42), [read, write])", Duration::from_micros(2));
    let term: Term = text.parse()?;
    report("parsing a small term", time(2000, || text.parse::<Term>())?, aim);
    report("displaying it", time(2000, || Ok(term.to_string()))?, aim);

    let (mut engine, aim) = (Engine::new(), Duration::from_millis(30));
    let grid: Vec<Vec<u32>> = (0..1000).map(|row| (row..row + 1000).collect()).collect();
    report(
        "a grid of a million integers in",
        time(1, || engine.query("G = [_|_]").bind("G", &grid).succeeds())?,
        aim,
    );
    let mut answers = engine.query("length(G, 1000), maplist(numlist(1, 1000), G), repeat").answers();
    let mut out = || answers.next().expect("there is no end")?.get::<Vec<Vec<u32>>>("G");
    report("the same out", time(1, &mut out)?, aim);
    drop(answers);
    let each = || Ok(engine.query("member(X, L)").bind("L", Vec::from_iter(0..100_000)).answers().count());
    report("an answer of member/2 on a long input", time(1, each)? / 100_000, Duration::from_micros(1));
    Ok(())
}

fn main() -> Result<(), Error> {
    let keys: [(&str, Key); 2] = [("integer", u32::into_term), ("atom", |n| format!("node{n}").into_term())];
    let mut engine = Engine::new();
    engine.consult_str("policy.pl", "role(ada, admin). role(bob, guest). may(Who) :- role(Who, admin).")?;

    println!("{:<44}{:>12}{:>12}", "", "cost", "aim");
    report("Engine::new()", time(100, || Ok(Engine::new()))?, Duration::from_micros(200));
    let query = time(2000, || engine.query("may(Who)").bind("Who", "ada").succeeds())?;
    report("a query with a parameter", query, Duration::from_micros(5));
    let answer = time(2000, || engine.query("role(Who, Role)").bind("Who", "ada").first())?;
    report("a query with a parameter and an answer", answer, Duration::from_micros(5));
    report("a fork", time(500, || Ok(engine.fork()))?, Duration::from_micros(50));

    // To free these would slow the allocator for all that follows.
    let _kept = writes()?;
    values()?;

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
