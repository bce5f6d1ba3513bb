//! Runs `main/0` of each `tests/cases/**/NAME.pl`, and compares what it writes with `NAME.out`.
//!
//! A first line `% iso` asks for the ISO dialect. A line that starts with `% scale` marks a case too big to
//! run again while collecting at every chance. `CASE=text cargo test --test cases` runs only the cases with
//! that text in their path. The playground's tests run the cases on WebAssembly too, except those with a line that
//! starts with `% needs`.

mod common;

use std::path::Path;
use std::sync::{Mutex, PoisonError, mpsc};
use std::time::Duration;
use std::{env, fs, panic, thread};

use common::{Capture, files_under, project, scratch};
use pegboard::{Engine, Error};

/// A case that runs this long is taken to have hung.
const PATIENCE: Duration = Duration::from_secs(120);

/// No case may need more of the Rust stack.
const STACK: usize = 256 << 10;

/// The working folder belongs to the whole process.
static WORKING_FOLDER: Mutex<()> = Mutex::new(());

#[test]
fn cases_write_what_is_expected() {
    check_all("true", |_| true);
}

#[test]
fn cases_write_the_same_when_collecting_at_every_chance() {
    check_all("set_prolog_flag(gc, always)", |text| !text.lines().any(|line| line.starts_with("% scale")));
}

fn check_all(setup: &'static str, wanted: fn(&str) -> bool) {
    let _turn = WORKING_FOLDER.lock().unwrap_or_else(PoisonError::into_inner);
    let filter = env::var("CASE").unwrap_or_default();
    let mut cases = files_under(&project("tests/cases"), "pl");
    cases.retain(|case| case.to_string_lossy().contains(&filter));
    assert!(!cases.is_empty(), "no case has {filter:?} in its path");

    let mut faults = Vec::new();
    for case in cases.iter().filter(|case| wanted(&fs::read_to_string(case).unwrap())) {
        env::set_current_dir(scratch("cases")).unwrap();
        let verdict =
            panic::catch_unwind(|| check(case, setup)).unwrap_or_else(|_| Err("it panicked".into()));
        faults.extend(verdict.err().map(|fault| format!("{}: {fault}", case.display())));
        env::set_current_dir(project("")).unwrap();
    }
    assert!(faults.is_empty(), "{} cases fail:\n{}", faults.len(), faults.join("\n"));
}

fn check(case: &Path, setup: &str) -> Result<(), String> {
    let expected =
        fs::read_to_string(case.with_extension("out")).map_err(|error| format!("no output file: {error}"))?;
    let iso = fs::read_to_string(case).unwrap().lines().next() == Some("% iso");
    let (output, errors) = (Capture::default(), Capture::default());
    let builder = common::builder().iso(iso).allow_files(true).allow_environment(true);
    let engine = builder.output(output.clone()).error_output(errors.clone()).build();

    let outcome = run(engine, case, setup);
    let written = output.text();
    match outcome {
        Ok(true) | Err(Error::Halt(0)) => compare(&expected, &written),
        Ok(false) => Err(format!("main failed after {:?}", written.lines().last())),
        Err(error) => Err(format!("{error}, after {:?}", written.lines().last())),
    }?;
    if errors.text().is_empty() { Ok(()) } else { Err(format!("it wrote to user_error: {}", errors.text())) }
}

fn run(mut engine: Engine, case: &Path, setup: &str) -> Result<bool, Error> {
    let (interrupter, (running, ended)) = (engine.interrupter(), mpsc::channel::<()>());
    let work = move || {
        let _running = running;
        assert!(engine.query(setup).succeeds()?);
        engine.consult_file(case)?;
        engine.query("main").succeeds()
    };
    thread::scope(|scope| {
        let name = case.display().to_string();
        let worker = thread::Builder::new().name(name).stack_size(STACK).spawn_scoped(scope, work).unwrap();
        while ended.recv_timeout(PATIENCE) == Err(mpsc::RecvTimeoutError::Timeout) {
            interrupter.interrupt();
        }
        worker.join().unwrap()
    })
}

fn compare(expected: &str, written: &str) -> Result<(), String> {
    let (mut expected, mut written) = (expected.split('\n'), written.split('\n'));
    let pairs = std::iter::repeat_with(|| (expected.next(), written.next()));
    match pairs.take_while(|&pair| pair != (None, None)).zip(1..).find(|((a, b), _)| a != b) {
        Some(((expected, written), line)) => {
            Err(format!("line {line}: expected {expected:?}, got {written:?}"))
        }
        None => Ok(()),
    }
}
