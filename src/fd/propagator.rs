//! Propagators as terms, and the queue that runs them.
//!
//! A propagator is `'$propagator'(State, Posted, Constraint, Operands...)`.

use super::{Event, Solver, Step};
use crate::term::names::atom;
use crate::term::{Cell, Functor, Place, Store};

const STATE: usize = 0;
const POSTED: usize = 1;
const OPERANDS: usize = 3;

/// Only finishing is trailed: nothing is queued when the machine backtracks.
const IDLE: Cell = Cell::int(0);
const QUEUED: Cell = Cell::int(1);
const FINISHED: Cell = Cell::int(2);

/// Each is described at its function in [`RUN`]. Those from `Distinct` on are dear, and run last.
#[derive(Clone, Copy)]
pub(super) enum Constraint {
    Linear,
    Apart,
    Function,
    Member,
    Different,
    Element,
    Distinct,
    Table,
    Circuit,
    Cumulative,
}

type Run = fn(&mut Solver, &[Cell]) -> Step;

const RUN: [Run; 10] = [
    |solver, operands| solver.run_linear(operands),
    |solver, operands| solver.run_apart(operands),
    |solver, operands| solver.run_function(operands),
    |solver, operands| solver.run_member(operands),
    |solver, operands| solver.run_different(operands),
    |solver, operands| solver.run_element(operands),
    |solver, operands| solver.run_distinct(operands),
    |solver, operands| solver.run_table(operands),
    |solver, operands| solver.run_circuit(operands),
    |solver, operands| solver.run_cumulative(operands),
];

/// The parts of a dereferenced term, if it is a propagator that has not finished.
#[inline(always)]
fn unfinished(store: &Store, term: Cell) -> Option<&[Cell]> {
    let (functor, parts) = store.struct_parts(term)?;
    (functor.name() == atom::PROPAGATOR && parts.len() >= OPERANDS && parts[STATE] != FINISHED)
        .then_some(parts)
}

impl Solver<'_> {
    /// Makes a propagator that is due, and that an event on any of `watched` wakes again.
    pub(super) fn add(
        &mut self,
        constraint: Constraint,
        operands: &[Cell],
        watched: &[Cell],
        event: Event,
    ) -> Step<Cell> {
        self.store.reserve(1 + OPERANDS + operands.len())?;
        let parts = [&[IDLE, self.posted, Cell::count(constraint as usize)], operands].concat();
        let propagator = self.store.compound(Functor::new(atom::PROPAGATOR, parts.len()), &parts);
        watched.iter().for_each(|&var| self.watch(var, event, propagator));
        self.enqueue(propagator, constraint as usize);
        Ok(propagator)
    }

    pub(super) fn schedule_all(&mut self, propagators: Cell) -> Step {
        let mut rest = self.store.deref(propagators);
        while let Some([propagator, next]) = self.store.split_list(rest) {
            let (propagator, next) = (self.store.deref(propagator), self.store.deref(next));
            if let Some(&[IDLE, _, constraint, ..]) = unfinished(self.store, propagator) {
                self.enqueue(propagator, constraint.index());
            }
            self.spend(1)?;
            rest = next;
        }
        Ok(())
    }

    #[inline(always)]
    fn state(&self, propagator: Cell) -> Place {
        self.store.places(propagator).at(STATE)
    }

    #[inline(always)]
    fn enqueue(&mut self, propagator: Cell, constraint: usize) {
        self.queues[usize::from(constraint >= Constraint::Distinct as usize)].push_back(propagator);
        self.store.assign_for_good(self.state(propagator), QUEUED);
    }

    /// The next propagator that is due, which is then idle.
    #[inline]
    fn dequeue(&mut self) -> Option<Cell> {
        loop {
            let next = self.queues[0].pop_front().or_else(|| self.queues[1].pop_front())?;
            let state = self.state(next);
            if self.store.get(state) == QUEUED {
                self.store.assign_for_good(state, IDLE);
                return Some(next);
            }
        }
    }

    pub(super) fn empty_queues(&mut self) {
        while self.dequeue().is_some() {}
    }

    pub(super) fn propagate(&mut self) -> Step {
        let mut operands = Vec::new();
        while let Some(propagator) = self.dequeue() {
            let Some([_, posted, constraint, rest @ ..]) = unfinished(self.store, propagator) else {
                continue;
            };
            let Some(run) = RUN.get(constraint.index()) else { continue };
            operands.clear();
            operands.extend(rest.iter().map(|&operand| self.store.deref(operand)));
            (self.running, self.posted) = (propagator, *posted);
            self.spend(16 + operands.len())?;
            run(self, &operands)?;
        }
        Ok(())
    }

    /// Says that the running propagator can tell nothing more.
    pub(super) fn finish(&mut self) {
        self.finish_other(self.running);
    }

    fn finish_other(&mut self, propagator: Cell) {
        let state = self.state(propagator);
        self.store.assign_for_good(state, IDLE);
        self.store.assign(state, FINISHED);
    }

    /// Replaces the first operand of the running propagator.
    pub(super) fn remember(&mut self, operand: Cell) {
        self.store.assign(self.store.places(self.running).at(OPERANDS), operand);
    }

    /// After two variables were unified, posts a linear constraint afresh if it has both.
    pub(super) fn merge_repeats(&mut self, propagator: Cell) -> Step {
        let Some([_, posted, constraint, operands @ ..]) = unfinished(self.store, propagator) else {
            return Ok(());
        };
        let linear =
            (constraint.index() == Constraint::Linear as usize).then(|| self.linear_with_repeats(operands));
        let Some((comparison, truth)) = linear.flatten() else { return Ok(()) };
        let outer = std::mem::replace(&mut self.posted, *posted);
        self.finish_other(propagator);
        self.add_linear(comparison, truth)?;
        self.posted = outer;
        Ok(())
    }

    /// How many propagators of a variable are still at work.
    pub fn degree(&self, var: Cell) -> usize {
        self.watchers(var).filter(|&watcher| unfinished(self.store, watcher).is_some()).count()
    }

    /// What a propagator stands for, and whether it is still at work.
    pub fn origin(&self, propagator: Cell) -> Option<(Cell, bool)> {
        let (_, parts) = self.store.callable(propagator)?;
        Some((*parts.get(POSTED)?, unfinished(self.store, propagator).is_some()))
    }
}
