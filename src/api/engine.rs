//! The engine: its settings, its forks, and driving the machine.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::{fmt, io};

use super::{Builder, Diagnostic, Error, Limits};
use crate::load;
use crate::machine::Outcome;
use crate::report::profile_table;
use crate::stream::{StreamError, StreamId};
use crate::syntax::ClauseScanner;
use crate::system::Prolog;

/// A Prolog program, and the machine that runs one query of it at a time.
///
/// An engine can move to another thread. For several threads at once, give each a [`fork`](Engine::fork).
pub struct Engine {
    pub(super) machine: Box<Prolog>,
    pub(super) settings: Builder,
    pub(super) limits: Limits,
    diagnostics: Vec<Diagnostic>,
}

/// Stops an engine's query from another thread.
#[derive(Clone, Debug)]
pub struct Interrupter(Arc<AtomicBool>);

/// How much of a clause or a query a text holds. See [`Engine::scan`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Scan {
    /// Only layout and comments.
    Blank,
    /// Its full stop is still to come.
    Unfinished,
    /// The first one takes so many bytes, with its full stop.
    Complete(usize),
}

impl Interrupter {
    /// Ends the open query with [`Error::Interrupted`], which Prolog code cannot catch. If there is none,
    /// nothing happens.
    pub fn interrupt(&self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

impl Builder {
    /// Makes the engine.
    pub fn build(self) -> Engine {
        Engine::with(self.machine(), self)
    }
}

impl Engine {
    /// A sandbox: Prolog code reaches no file, environment variable or standard input.
    pub fn new() -> Engine {
        Engine::builder().build()
    }

    /// Starts to set up an engine with other settings.
    pub fn builder() -> Builder {
        Builder::default()
    }

    /// The errors and warnings of the latest load, or of the files that the latest query loaded.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// Sets what each later query or load may spend, in place of the earlier limits. Forks inherit them.
    pub fn set_limits(&mut self, limits: Limits) {
        self.limits = limits;
    }

    /// A handle that stops this engine's queries.
    pub fn interrupter(&self) -> Interrupter {
        Interrupter(self.machine.store.budget.interrupt.clone())
    }

    /// An engine with the same program and settings, at a cost that does not grow with the program. Neither
    /// sees the other's later changes. They share the complete tables. Open files and global variables are not passed on.
    pub fn fork(&self) -> Engine {
        let system = self.machine.system.beside(self.settings.streams());
        Engine { limits: self.limits, ..Engine::with(self.machine.fork(system), self.settings.clone()) }
    }

    /// Starts to sample where the time of later queries and loads goes, and drops any earlier samples.
    pub fn start_profile(&mut self) {
        self.machine.end_profile(0);
        self.machine.start_profile();
    }

    /// Stops sampling, and gives the table that `profile/1` would print. Gives nothing if sampling had not started.
    ///
    /// ```
    /// let mut engine = pegboard::Engine::new();
    /// engine.consult_str("count.pl", "count(0) :- !.  count(N) :- M is N - 1, count(M).")?;
    /// engine.start_profile();
    /// engine.query("count(10000000)").succeeds()?;
    /// assert!(engine.end_profile().is_some_and(|table| table.contains("count/1")));
    /// # Ok::<(), pegboard::Error>(())
    /// ```
    pub fn end_profile(&mut self) -> Option<String> {
        let profile = self.machine.end_profile(0)?;
        Some(profile_table(&mut self.machine, &profile))
    }

    /// Finds where the first query of a text ends, for a host that reads queries line by line.
    pub fn scan(&self, text: &str) -> Scan {
        let mut scanner = ClauseScanner::default();
        match scanner.scan(text, &self.machine.program.syntax) {
            Some(end) => Scan::Complete(end),
            None if scanner.ends_with_stop() => Scan::Complete(text.len()),
            None if scanner.is_blank() => Scan::Blank,
            None => Scan::Unfinished,
        }
    }

    /// Ends the line of output that the program has left unfinished, if any, so that the host can write.
    ///
    /// # Errors
    /// [`Error::Output`] if the output fails.
    pub fn finish_line(&mut self) -> Result<(), Error> {
        let output = self.machine.system.streams.get_mut(StreamId::STDOUT).map_err(output_error)?;
        if output.position().column > 0 && !output.binary {
            output.write_char('\n').map_err(output_error)?;
        }
        self.flush()
    }

    fn with(machine: Box<Prolog>, settings: Builder) -> Engine {
        Engine { machine, settings, limits: Limits::default(), diagnostics: Vec::new() }
    }

    /// Undoes a load that is all or nothing, if one has begun.
    pub(super) fn roll_back(&mut self) {
        if self.machine.roll_back() {
            self.machine.system.loading = Default::default();
            self.machine.system.tables.abolish();
        }
    }

    /// Makes ready for a new query.
    pub(super) fn begin(&mut self) {
        self.reset();
        // A panic of the host's listener has cut a load short.
        self.roll_back();
        self.diagnostics.clear();
        self.machine.system.diagnostics.clear();
        self.machine.system.loading.has_errors = false;
        self.machine.store.budget.interrupt.store(false, Ordering::Relaxed);
    }

    /// Drops the query, and any load that it was in the middle of.
    pub(super) fn reset(&mut self) {
        self.machine.reset();
        self.machine.limit(None, None);
        self.machine.system.tables.end_query();
        self.machine.system.host_calls.open().clear();
        while load::abandon(&mut self.machine) {}
    }

    /// Runs the machine for so many steps at most. It pauses after each diagnostic, so that a listener hears
    /// of that in order with the program's output.
    pub(super) fn run(&mut self, steps: u64) -> Result<Outcome, Error> {
        let start = self.machine.inferences();
        loop {
            let outcome = self.machine.run(steps.saturating_sub(self.machine.inferences() - start));
            let was_for_diagnostics =
                matches!(outcome, Outcome::Paused) && !self.machine.system.diagnostics.is_empty();
            let flushed = self.flush();
            self.pass_on_diagnostics();
            flushed?;
            if !was_for_diagnostics {
                return Ok(outcome);
            }
        }
    }

    pub(super) fn pass_on_diagnostics(&mut self) {
        for diagnostic in self.machine.system.diagnostics.drain(..).map(Diagnostic) {
            if let Some(listener) = &self.settings.listener {
                listener(&diagnostic);
            }
            self.diagnostics.push(diagnostic);
        }
    }

    fn flush(&mut self) -> Result<(), Error> {
        self.machine.system.streams.flush_all().map_err(|(_, error)| output_error(error))
    }
}

fn output_error(error: StreamError) -> Error {
    Error::Output(if let StreamError::Io(_, error) = error {
        error
    } else {
        io::Error::other(format!("{error:?}"))
    })
}

impl Default for Engine {
    fn default() -> Engine {
        Engine::new()
    }
}

impl fmt::Debug for Engine {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Engine").finish_non_exhaustive()
    }
}
