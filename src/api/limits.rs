//! The host's limits on a query.

use std::fmt;
use std::time::Duration;

use crate::platform::clock;
use crate::system::Prolog;

/// What cleanup handlers get at least, however small the limits are.
const LEAST_FOR_CLEANUP: (u64, Duration, usize) = (100_000, Duration::from_millis(100), 1 << 20);

/// The time for cleanup handlers that have to end, when no limit says how soon.
const GRACE: Duration = Duration::from_secs(1);

/// What each query or load may spend, over all its answers. By default there is no limit.
///
/// Passing a limit ends the query with [`Error::Limit`](crate::Error::Limit). Prolog code can neither catch
/// that nor change the limits, and the engine stays usable. Reading a part of the library for the first time
/// is free.
///
/// ```
/// use std::time::Duration;
/// use pegboard::{Engine, Error, Limit, Limits};
///
/// let mut engine = Engine::new();
/// engine.set_limits(Limits::default().inferences(10_000).time(Duration::from_secs(60)).memory(16 << 20));
/// let outcome = engine.query("catch((repeat, fail), _, true)").succeeds();
/// assert!(matches!(outcome, Err(Error::Limit(Limit::Inferences))));
/// assert!(engine.query("append(_, [b], [a, b])").succeeds()?);
/// # Ok::<(), Error>(())
/// ```
///
/// # Cleanup handlers
///
/// When a query is cut short or given up, the handlers of `setup_call_cleanup/3` that are then due share a
/// fresh allowance: the same limits, but at least 100,000 inferences, 100 ms and 1 MB. A handler that overruns
/// it is stopped, and the rest share half as much, and so on. So together they take at most twice the allowance.
///
/// If neither inferences nor time are limited, the allowance is one second after an interrupt, and also when a
/// query with a memory limit fails with an error or is dropped.
///
/// After a limit, an interrupt or `halt`, every stream that the query opened is closed, and the current input
/// and output are what they were before it. `halt` runs no handlers. Changes to the database stay.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct Limits {
    inferences: Option<u64>,
    time: Option<Duration>,
    memory: Option<usize>,
}

/// Which of the [`Limits`] ended a query.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Limit {
    /// [`Limits::inferences`].
    Inferences,
    /// [`Limits::time`].
    Time,
    /// [`Limits::memory`].
    Memory,
}

impl Limits {
    /// Limits the work, in a way that does not depend on the computer or its load.
    ///
    /// A call of a predicate, or a turn of a loop, is one inference, unless the call is compiled away. A built-in
    /// that works on large data counts as many, in proportion to its work, and so does loading. Counts may change
    /// between versions. Waiting, as in `sleep/1`, is no work: limit the time too.
    pub fn inferences(self, inferences: u64) -> Limits {
        Limits { inferences: Some(inferences), ..self }
    }

    /// Limits the time by the clock that the query runs for. The time that the host takes between two answers
    /// or two steps does not count.
    ///
    /// The host's own functions, readers and writers count, but are not stopped while they run.
    pub fn time(self, time: Duration) -> Limits {
        Limits { time: Some(time), ..self }
    }

    /// Limits the bytes that a query adds to what the engine held when it began: terms, stacks, atoms, clauses,
    /// code and text. So a small limit suits a fork of a large program.
    ///
    /// What earlier queries have left, such as asserted clauses, counts only towards
    /// [`Builder::stack_limit`](crate::Builder::stack_limit), which bounds the whole engine. Buffers grow by
    /// doubling, so the process may briefly take a few times the limit.
    pub fn memory(self, bytes: usize) -> Limits {
        Limits { memory: Some(bytes), ..self }
    }

    /// The allowance of the cleanup handlers of a query that is over.
    pub(super) fn for_cleanup(self, must_end: bool) -> Limits {
        let (inferences, time, memory) = LEAST_FOR_CLEANUP;
        let grace = (must_end && self.inferences.is_none()).then_some(GRACE);
        Limits {
            inferences: self.inferences.map(|own| own.max(inferences)),
            time: self.time.map(|own| own.max(time)).or(grace),
            memory: self.memory.map(|own| own.max(memory)),
        }
    }

    /// Half of each, unless that is too little to do anything with.
    pub(super) fn halved(self) -> Option<Limits> {
        let half = Limits {
            inferences: self.inferences.map(|inferences| inferences / 2),
            time: self.time.map(|time| time / 2),
            memory: self.memory.map(|bytes| bytes / 2),
        };
        let is_spent =
            half.inferences == Some(0) || half.time == Some(Duration::ZERO) || half.memory == Some(0);
        (!is_spent).then_some(half)
    }

    /// Counts from now on. The clock stands until it is started.
    pub(super) fn impose(self, m: &mut Prolog) -> Clock {
        m.limit(self.inferences, self.memory);
        Clock { left: self.time }
    }
}

/// The time that a query has left, while it is not running.
#[derive(Debug, Default)]
pub(super) struct Clock {
    left: Option<Duration>,
}

impl Clock {
    pub fn start(&self, m: &mut Prolog) {
        m.store.budget.deadline = self.left.and_then(|left| clock::now().checked_add(left));
    }

    pub fn stop(&mut self, m: &mut Prolog) {
        let deadline = m.store.budget.deadline.take();
        self.left = deadline.map(|deadline| deadline.saturating_duration_since(clock::now()));
    }
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Limit::Inferences => "inferences",
            Limit::Time => "time",
            Limit::Memory => "memory",
        })
    }
}
