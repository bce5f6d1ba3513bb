//! Finite-domain constraints: domains, the queue and the propagators.
//!
//! All that outlasts a call is ordinary terms, changed through the trail, so backtracking, copying and the
//! collector need to know nothing of it. A program can reach those terms, so none is trusted to be well formed.

mod apart;
mod bound;
mod distinct;
mod domain;
mod expression;
mod functions;
mod globals;
mod holes;
mod linear;
mod propagator;
mod record;
mod search;
mod small_functions;
mod small_linear;
mod sum;
mod truths;
mod variable;

use std::collections::BTreeMap;

pub use bound::{Bound, Range};
pub use domain::Domain;
pub use propagator::Queues;
use record::Event;
pub use search::{Branch, Strategy};

use crate::arith::Arith;
use crate::error::{Exception, Result};
use crate::term::{Cell, Exhausted, Store};

/// Why propagation ends early.
pub enum Stop {
    Fail,
    Error(Exception),
}

impl From<Exception> for Stop {
    fn from(exception: Exception) -> Stop {
        Stop::Error(exception)
    }
}

impl From<Exhausted> for Stop {
    fn from(exhausted: Exhausted) -> Stop {
        Stop::Error(exhausted.into())
    }
}

pub type Step<T = ()> = std::result::Result<T, Stop>;

fn require(condition: bool) -> Step {
    if condition { Ok(()) } else { Err(Stop::Fail) }
}

/// How many steps, each of a few nanoseconds, count as one inference.
const STEPS_PER_INFERENCE: usize = 4;

/// One change to the constraints, and all that follows from it.
pub struct Solver<'a> {
    pub store: &'a mut Store,
    arith: &'a mut Arith,
    queues: &'a mut Queues,
    /// The propagator that is running.
    running: Cell,
    /// `Shown-Goal`: what new propagators stand for in an answer.
    posted: Cell,
    /// How often each variable has shrunk and stayed infinite, which could go on for ever.
    endless_changes: BTreeMap<usize, u8>,
    /// The work that has yet to be counted.
    steps: usize,
    /// Scratch space.
    terms: Vec<linear::Open>,
    domains: [Domain; 2],
}

/// Makes a change and propagates it. Gives nothing if the constraints cannot hold.
#[inline]
pub fn solve<T>(
    store: &mut Store,
    arith: &mut Arith,
    queues: &mut Queues,
    posted: Cell,
    change: impl FnOnce(&mut Solver) -> Step<T>,
) -> Result<Option<T>> {
    let (endless_changes, steps, terms, domains) = Default::default();
    let mut solver =
        Solver { store, arith, queues, running: Cell::NIL, posted, endless_changes, steps, terms, domains };
    let outcome = change(&mut solver).and_then(|result| solver.propagate().map(|()| result));
    solver.empty_queues();
    solver.count_steps();
    match outcome {
        Ok(result) => Ok(Some(result)),
        Err(Stop::Fail) => Ok(None),
        Err(Stop::Error(exception)) => Err(exception),
    }
}

impl Solver<'_> {
    /// Counts work, and now and then looks at the limits.
    #[inline(always)]
    fn spend(&mut self, steps: usize) -> Step {
        self.steps += steps;
        if self.steps > 4096 { self.heed_limits() } else { Ok(()) }
    }

    #[cold]
    fn heed_limits(&mut self) -> Step {
        self.count_steps();
        self.store.budget.keep_going()?;
        Ok(self.store.afford(0)?)
    }

    fn count_steps(&mut self) {
        self.store.budget.count_inferences(std::mem::take(&mut self.steps) / STEPS_PER_INFERENCE);
    }
}
