//! Finite-domain constraints: domains, the queue and the propagators.
//!
//! All that outlasts a call is ordinary terms, changed through the trail, so backtracking, copying and the
//! collector need to know nothing of it. A program can reach those terms, so none is trusted to be well formed.

mod bound;
mod distinct;
mod domain;
mod expression;
mod functions;
mod globals;
mod linear;
mod propagator;
mod sum;
mod variable;

use std::collections::{BTreeMap, VecDeque};

pub use bound::{Bound, Range};
pub use domain::Domain;
use variable::Event;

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

/// One change to the constraints, and all that follows from it.
pub struct Solver<'a> {
    pub store: &'a mut Store,
    arith: &'a mut Arith,
    /// The propagators that are due: the cheap ones, and those that wait for them.
    queues: [VecDeque<Cell>; 2],
    /// The propagator that is running.
    running: Cell,
    /// `Shown-Goal`: what new propagators stand for in an answer.
    posted: Cell,
    /// How often each variable has shrunk and stayed infinite, which could go on for ever.
    endless_changes: BTreeMap<usize, u8>,
    steps: usize,
    /// Scratch space.
    terms: Vec<linear::Open>,
    domain: Domain,
}

/// Makes a change and propagates it. Returns whether the constraints can still hold.
pub fn solve(
    store: &mut Store,
    arith: &mut Arith,
    posted: Cell,
    change: impl FnOnce(&mut Solver) -> Step,
) -> Result<bool> {
    let (queues, endless_changes, steps, terms, domain) = Default::default();
    let mut solver =
        Solver { store, arith, queues, running: Cell::NIL, posted, endless_changes, steps, terms, domain };
    let outcome = change(&mut solver).and_then(|()| solver.propagate());
    solver.empty_queues();
    match outcome {
        Ok(()) => Ok(true),
        Err(Stop::Fail) => Ok(false),
        Err(Stop::Error(exception)) => Err(exception),
    }
}

impl Solver<'_> {
    /// Counts work, and now and then looks at the limits.
    #[inline]
    fn spend(&mut self, steps: usize) -> Step {
        self.steps += steps;
        if self.steps > 4096 {
            self.store.budget.spend(4 * std::mem::take(&mut self.steps))?;
            self.store.afford(0)?;
        }
        Ok(())
    }
}
