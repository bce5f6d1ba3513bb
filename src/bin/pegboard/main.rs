//! The `pegboard` command: it loads files, runs goals and opens a REPL, through the public interface alone.

mod colour;
mod editor;
mod input;
mod json;
mod keys;
mod options;
mod query;
mod repl;
mod report;
mod signals;
mod status;
mod user_input;

use std::io::{self, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use pegboard::{Engine, Error, Severity};

use input::Input;
use options::{Options, Reaction};
use signals::Signals;
use status::Status;

/// The exit statuses, beside those of `halt/1`.
const FAILURE: i32 = 1;
const ERROR: i32 = 2;

/// What the errors and warnings in files have asked for so far.
#[derive(Default)]
struct Faults {
    spoil_status: AtomicBool,
    halt: AtomicBool,
}

impl Faults {
    fn note(&self, reaction: Reaction) {
        self.spoil_status.fetch_or(reaction != Reaction::Print, Ordering::Relaxed);
        self.halt.fetch_or(reaction == Reaction::Halt, Ordering::Relaxed);
    }

    fn status_to_halt(&self) -> Option<i32> {
        self.halt.load(Ordering::Relaxed).then_some(FAILURE)
    }
}

fn main() {
    // A closed pipe ends the command quietly, as it does other filters.
    sigpipe::reset();
    let options = Options::parse();
    let faults = Arc::new(Faults::default());
    let status_line = Status::default();
    let mut engine = engine(&options, faults.clone(), &status_line);
    let signals = Signals::watch(engine.flusher());
    if let Some(file) = &options.expand {
        signals.exit(verdict(expand(&engine, file), &faults));
    }
    if options.check {
        signals.exit(verdict(engine.check_files(&options.files), &faults));
    }

    if options.profile {
        engine.start_profile();
    }
    let mut is_interactive = false;
    let status =
        load_files(&mut engine, &options, &faults).or_else(|| run_goals(&mut engine, &options, &faults));
    let status = status.unwrap_or_else(|| {
        let input = Input::open();
        is_interactive = input.is_interactive();
        repl::run(&mut engine, input, status_line, &signals, options.quiet)
    });
    let status = run_halt_goals(&mut engine).filter(|_| status == 0).unwrap_or(status);
    if let Some(table) = options.profile.then(|| engine.end_profile()).flatten() {
        _ = io::stderr().write_all(table.as_bytes());
    }
    // Someone at a terminal has seen the errors, and may have mended them since.
    let hides_errors = status == 0 && !is_interactive && faults.spoil_status.load(Ordering::Relaxed);
    signals.exit(if hides_errors { FAILURE } else { status });
}

fn engine(options: &Options, faults: Arc<Faults>, status_line: &Status) -> Engine {
    let mut builder = Engine::builder()
        .iso(options.iso)
        .allow_files(true)
        .allow_environment(true)
        .allow_stdin(true)
        .allow_threads(true);
    builder =
        builder.partial_loads(true).stack_ceiling(usize::MAX).quiet(options.quiet).native(options.native);
    if let Some(bytes) = options.stack_limit {
        builder = builder.stack_limit(bytes);
    }
    if options.query.as_ref().is_some_and(|query| query.as_json) {
        builder = builder.output(io::stderr());
    }
    let (on_error, on_warning) = (options.on_error, options.on_warning);
    let builder = builder.argv(&options.argv).on_diagnostic(move |diagnostic| {
        faults.note(if diagnostic.severity() == Severity::Error { on_error } else { on_warning });
        if report::diagnostic(diagnostic).is_err() {
            faults.note(Reaction::Status);
        }
    });
    user_input::build(builder, status_line)
}

/// Prints the reading of a file.
fn expand(engine: &Engine, file: &str) -> Result<(), Error> {
    let (text, mut out) = (engine.expand_file(file)?, io::stdout());
    out.write_all(text.as_bytes()).and_then(|()| out.flush()).map_err(Error::Output)
}

/// The exit status after `--check` or `--expand`.
fn verdict<T>(outcome: Result<T, Error>, faults: &Faults) -> i32 {
    match outcome {
        Ok(_) if !faults.spoil_status.load(Ordering::Relaxed) => 0,
        // The diagnostics have been shown already.
        Ok(_) | Err(Error::Load(_)) => FAILURE,
        Err(error) => {
            report::error(&error);
            FAILURE
        }
    }
}

/// Gives the exit status, if loading ends the command.
fn load_files(engine: &mut Engine, options: &Options, faults: &Faults) -> Option<i32> {
    options.files.iter().find_map(|file| {
        match engine.consult_file(file) {
            // Its diagnostics have been shown already.
            Ok(()) | Err(Error::Load(_)) => {}
            Err(Error::Halt(status)) => return Some(status),
            Err(error) => {
                report::error(&error);
                let has_goals =
                    !options.goals.is_empty() || options.toplevel.is_some() || options.query.is_some();
                faults.note(if has_goals { Reaction::Halt } else { options.on_error });
            }
        }
        faults.status_to_halt()
    })
}

/// Gives the exit status, unless the REPL is to open.
fn run_goals(engine: &mut Engine, options: &Options, faults: &Faults) -> Option<i32> {
    options.goals.iter().find_map(|goal| run_goal(engine, goal).or_else(|| faults.status_to_halt())).or_else(
        || {
            if let Some(query) = &options.query {
                return match query::print_answers(engine, query) {
                    Ok(false) => Some(FAILURE),
                    outcome => status_after("the query", outcome).or(Some(0)),
                };
            } else if let Some(outcome) = engine.run_main_goal() {
                return status_after("the main goal", outcome).or(Some(0));
            }
            let goal = options.toplevel.as_ref().filter(|&goal| goal != "prolog")?;
            run_goal(engine, goal).or(Some(0))
        },
    )
}

/// Each goal of `at_halt/1` runs, whatever became of the one before. Gives an exit status if output fails.
fn run_halt_goals(engine: &mut Engine) -> Option<i32> {
    while let Some(outcome) = engine.run_halt_goal() {
        let is_stuck = matches!(outcome, Err(Error::Output(_)));
        status_after("a goal of at_halt/1", outcome);
        if is_stuck {
            return Some(ERROR);
        }
    }
    None
}

fn run_goal(engine: &mut Engine, goal: &str) -> Option<i32> {
    status_after(&format!("the goal {goal}"), engine.query(goal).succeeds())
}

/// Reports a goal that went wrong. Gives the exit status, if the goal ends the command.
fn status_after(goal: &str, outcome: Result<bool, Error>) -> Option<i32> {
    match outcome {
        Ok(true) => None,
        Ok(false) => {
            report::message(&format_args!("{goal} failed"));
            Some(FAILURE)
        }
        Err(Error::Halt(status)) => Some(status),
        Err(error) => {
            report::error(&error);
            Some(ERROR)
        }
    }
}
