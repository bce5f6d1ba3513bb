//! The engine: its settings, and driving the machine.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError, RwLock};
use std::task::{Poll, Waker, ready};
use std::{fmt, io};

use super::{Builder, Diagnostic, Error, Limits};
use crate::load;
use crate::machine::Outcome;
use crate::report::profile_table;
use crate::stream::{StreamError, StreamId};
use crate::syntax::ClauseScanner;
use crate::system::{Caller, Prolog};

/// A Prolog program, and the machine that runs one query of it at a time.
///
/// An engine can move to another thread. For several threads at once, give each a [`fork`](Engine::fork).
pub struct Engine {
    pub(super) machine: Box<Prolog>,
    pub(super) settings: Builder,
    pub(super) limits: Limits,
    /// A fork that only loads the parts of the library which this engine lacks, and is then forked in its place. The
    /// engine cannot load them while threads share it.
    pub(super) stocked: RwLock<Option<Box<Prolog>>>,
    /// Whether the machine has been reset since it last ran.
    is_reset: bool,
    diagnostics: Vec<Diagnostic>,
    /// There is none until there is an interrupter.
    sleeper: OnceLock<Arc<Sleeper>>,
}

/// The task whose query last waited for a function of the host.
type Sleeper = Mutex<Option<Waker>>;

/// Stops an engine's query from another thread.
#[derive(Clone, Debug)]
pub struct Interrupter(Arc<AtomicBool>, Arc<Sleeper>);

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
        let waker = self.1.lock().unwrap_or_else(PoisonError::into_inner).take();
        if let Some(waker) = waker {
            waker.wake();
        }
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
        Interrupter(
            self.machine.store.budget.interrupt.clone(),
            self.sleeper.get_or_init(Arc::default).clone(),
        )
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

    pub(super) fn with(machine: Box<Prolog>, settings: Builder) -> Engine {
        let (limits, stocked, diagnostics, sleeper) = Default::default();
        Engine { machine, settings, limits, stocked, is_reset: false, diagnostics, sleeper }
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
        if !self.is_reset {
            self.reset();
        }
        self.is_reset = false;
        // A panic of the host's listener has cut a load short.
        self.roll_back();
        self.before_change();
        self.diagnostics.clear();
        self.machine.system.diagnostics.clear();
        self.machine.system.loading.has_errors = false;
        self.machine.store.budget.interrupt.store(false, Ordering::Relaxed);
    }

    /// Drops the query, and any load that it was in the middle of.
    pub(super) fn reset(&mut self) {
        self.machine.reset();
        self.machine.limit(None, None);
        self.machine.store.budget.deadline = None;
        self.machine.system.tables.end_query();
        self.machine.system.host_calls.get().end_query();
        while load::abandon(&mut self.machine) {}
        self.is_reset = true;
    }

    /// Runs the machine for so many steps at most. It pauses after each diagnostic, so that a listener hears
    /// of that in order with the program's output.
    pub(super) fn run(&mut self, steps: u64, caller: Caller) -> Poll<Result<Outcome, Error>> {
        let start = self.machine.inferences();
        loop {
            ready!(self.serve(caller));
            let outcome = self.machine.run(steps.saturating_sub(self.machine.inferences() - start));
            let system = &mut self.machine.system;
            let was_for_host = matches!(outcome, Outcome::Paused)
                && (!system.diagnostics.is_empty() || system.host_calls.get().is_waiting());
            let flushed = self.flush();
            self.pass_on_diagnostics();
            flushed?;
            if !was_for_host {
                return Poll::Ready(Ok(outcome));
            }
        }
    }

    /// Calls the function of the host that the query waits for, if any. If the query has to stop, it waits no longer.
    fn serve(&mut self, caller: Caller) -> Poll<()> {
        let (calls, budget) = (self.machine.system.host_calls.get(), &self.machine.store.budget);
        if !calls.is_waiting() {
            return Poll::Ready(());
        } else if let Some(sleeper) = self.sleeper.get() {
            *sleeper.lock().unwrap_or_else(PoisonError::into_inner) = caller.waker.cloned();
        }
        if budget.obstacle().is_some() { Poll::Ready(()) } else { calls.serve(caller) }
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
