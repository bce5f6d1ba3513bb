//! What the searches for a visible update share: a program must write what one that always copies writes.
//! `SEEDS` says how many programs to try, and `FROM` which is the first.

use std::ops::Range;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};
use std::{env, thread};

use crate::common::Capture;
use pegboard::Engine;

const SUPPORT: &str = include_str!("updates/support.pl");
const COPYING: &str = include_str!("updates/copying.pl");

/// The same text on the predicates of [`COPYING`].
fn copying(text: &str) -> String {
    text.replace("new_array", "copying_new").replace("array_", "copying_")
}

/// An engine that has loaded what all the programs need, and is forked for each.
struct Runner {
    base: Engine,
    output: Capture,
}

impl Runner {
    fn new(support: &str) -> Runner {
        let output = Capture::default();
        let mut base = crate::common::builder().output(output.clone()).error_output(std::io::sink()).build();
        base.consult_str("support.pl", support).unwrap();
        Runner { base, output }
    }

    /// What `run/0` writes, and the number that `count` then gives `N`.
    fn run(&self, program: &str, setup: &str, count: &str) -> (String, u64) {
        let mut engine = self.base.fork();
        let outcome = (engine.consult_str("random.pl", program))
            .and_then(|()| engine.query(&format!("{setup}, run, {count}, write(N)")).succeeds());
        let written = self.output.take();
        match (outcome, written.rsplit_once('\n')) {
            (Ok(true), Some((lines, number))) => (lines.into(), number.parse().unwrap()),
            (outcome, _) => (format!("{written}\nerror: {outcome:?}"), 0),
        }
    }
}

/// What a search has seen, which shows whether it could have found a fault.
#[derive(Debug, Default)]
pub struct Tally {
    pub programs: u64,
    pub programs_with_updates_in_place: u64,
    pub lines: u64,
    pub updates: u64,
    pub copies: u64,
}

pub fn seeds(usual_count: u64) -> Range<u64> {
    let setting = |name, usual| env::var(name).map_or(usual, |text: String| text.parse().unwrap());
    setting("FROM", 0)..setting("FROM", 0) + setting("SEEDS", usual_count)
}

/// Runs the two texts that `generate` makes of each seed: a program, and the plain Prolog that it means.
pub fn search(usual_seeds: u64, generate: fn(u64) -> [String; 2]) -> Tally {
    let Range { start, end } = seeds(usual_seeds);
    let next = AtomicU64::new(start);
    let tally = Mutex::new(Tally::default());
    let work = || {
        let [runner, oracle] = [SUPPORT, &(copying(SUPPORT) + COPYING)].map(Runner::new);
        while let Some(seed) = Some(next.fetch_add(1, Ordering::Relaxed)).filter(|&seed| seed < end) {
            let [program, plain] = generate(seed);
            let (expected, updates) =
                oracle.run(&copying(&plain), "nb_setval(updates, 0)", "nb_getval(updates, N)");
            assert!(!expected.contains("error"), "seed {seed} wrote\n{expected}\nfrom\n{plain}");
            let [copies, _] = ["true", "set_prolog_flag(gc, always)"].map(|setup| {
                let (written, copies) = runner.run(&program, setup, "statistics(array_copies, N)");
                // A rare program comes to use something else as an array, and has to raise an error just there.
                let is_same =
                    |(start, _)| written.strip_prefix(start).is_some_and(|it| it.starts_with("error("));
                assert!(
                    expected.split_once("misused").map_or(written == expected, is_same),
                    "seed {seed}, after {setup}:\n{program}\nwrote\n{written}\n\nand not\n{expected}"
                );
                copies
            });
            let mut tally = tally.lock().unwrap();
            tally.programs += 1;
            tally.programs_with_updates_in_place += u64::from(copies < updates);
            tally.lines += expected.lines().count() as u64;
            tally.updates += updates;
            tally.copies += copies;
        }
    };
    thread::scope(|scope| {
        for _ in 0..thread::available_parallelism().map_or(1, usize::from) {
            scope.spawn(work);
        }
    });
    let tally = tally.into_inner().unwrap();
    println!("{tally:?}");
    tally
}
