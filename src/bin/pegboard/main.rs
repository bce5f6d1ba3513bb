//! The `pegboard` command: it loads files, runs goals and opens a REPL, through the public interface alone.

mod input;
mod options;
mod repl;
mod report;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use pegboard::{Engine, Error, Severity};

use input::Input;
use options::Options;

/// The exit statuses, beside those of `halt/1`.
const FAILURE: i32 = 1;
const ERROR: i32 = 2;

fn main() {
    // A closed pipe ends the command quietly, as it does other filters.
    sigpipe::reset();
    let options = Options::parse();
    let has_errors = Arc::new(AtomicBool::new(false));
    let mut engine = engine(&options, has_errors.clone());
    if let Some(file) = &options.expand {
        std::process::exit(expand(&mut engine, file));
    }

    let mut is_interactive = false;
    let status = run_arguments(&mut engine, &options, &has_errors).unwrap_or_else(|| {
        let input = Input::open();
        is_interactive = input.is_interactive();
        repl::run(&mut engine, input, options.quiet)
    });
    // Someone at a terminal has seen the errors, and may have mended them since.
    let hides_errors = status == 0 && !is_interactive && has_errors.load(Ordering::Relaxed);
    std::process::exit(if hides_errors { FAILURE } else { status });
}

fn engine(options: &Options, has_errors: Arc<AtomicBool>) -> Engine {
    let mut builder =
        Engine::builder().iso(options.iso).allow_files(true).allow_environment(true).allow_stdin(true);
    if let Some(bytes) = options.stack_limit {
        builder = builder.stack_limit(bytes);
    }
    let builder = builder.on_diagnostic(move |diagnostic| {
        has_errors.fetch_or(diagnostic.severity() == Severity::Error, Ordering::Relaxed);
        report::diagnostic(diagnostic);
    });
    builder.build()
}

/// Prints the reading of a file, and gives the exit status.
fn expand(engine: &mut Engine, file: &str) -> i32 {
    match engine.query("'$expand'(File), flush_output").bind("File", file).succeeds() {
        Ok(true) => 0,
        // Its diagnostics have been shown already.
        Ok(false) => FAILURE,
        Err(error) => {
            report::error(&error);
            FAILURE
        }
    }
}

/// Loads the files and runs the goals. Gives the exit status, if that ends the command.
fn run_arguments(engine: &mut Engine, options: &Options, has_errors: &AtomicBool) -> Option<i32> {
    for file in &options.files {
        match engine.consult_file(file) {
            // Its diagnostics have been shown already.
            Ok(()) | Err(Error::Load(_)) => {}
            Err(Error::Halt(status)) => return Some(status),
            Err(error) => {
                report::error(&error);
                has_errors.store(true, Ordering::Relaxed);
                if !options.goals.is_empty() {
                    return Some(FAILURE);
                }
            }
        }
    }
    options.goals.iter().find_map(|goal| match engine.query(goal).succeeds() {
        Ok(true) => None,
        Ok(false) => {
            report::message(&format_args!("the goal {goal} failed"));
            Some(FAILURE)
        }
        Err(Error::Halt(status)) => Some(status),
        Err(error) => {
            report::error(&error);
            Some(ERROR)
        }
    })
}
