//! Propagators as terms, and the queues that run them.
//!
//! A propagator is `'$propagator'(State, Posted, Constraint, Operands...)`.

use std::collections::VecDeque;
use std::hint::select_unpredictable;

use super::apart::Offsets;
use super::record::{EVENTS, Event, Record, items};
use super::{Solver, Step};
use crate::term::names::atom;
use crate::term::{Cell, Functor, Place, Store};

const STATE: usize = 0;
const POSTED: usize = 1;
const CONSTRAINT: usize = 2;
pub(super) const OPERANDS: usize = 3;

/// Only finishing is trailed: nothing is queued when the machine backtracks.
const IDLE: Cell = Cell::int(0);
const QUEUED: Cell = Cell::int(1);
const FINISHED: Cell = Cell::int(2);

/// Each is described at its function in [`RUN`]. Those from `Question` on wait for those before them, and those from
/// `Distinct` on are dear, and run last.
#[derive(Clone, Copy)]
pub(super) enum Constraint {
    Linear,
    /// A linear one that says that `X + Offset` is not `Y`. Its [`Offsets`] follow its operands.
    Apart,
    /// One that says that `X + Offset` is at most `Y`, or that it is not.
    Order,
    /// One that says that `X + Offset` is `Y` or `-Y`.
    Line,
    /// One that tells whether `X + Offset` is zero, or whether it is not.
    Test,
    /// One of two variables that are 0 or 1. Its truth table follows its operands, with a bit for each that only it reads.
    Gate,
    Different,
    Function,
    Member,
    Element,
    /// An `Order` whose truth is not known yet.
    Question,
    Distinct,
    Table,
    Circuit,
    Cumulative,
}

const LINEAR: Cell = Cell::count(Constraint::Linear as usize);
const APART: Cell = Cell::count(Constraint::Apart as usize);
const ORDER: Cell = Cell::count(Constraint::Order as usize);
const LINE: Cell = Cell::count(Constraint::Line as usize);
const TEST: Cell = Cell::count(Constraint::Test as usize);
const GATE: Cell = Cell::count(Constraint::Gate as usize);
const FUNCTION: Cell = Cell::count(Constraint::Function as usize);
const DIFFERENT: Cell = Cell::count(Constraint::Different as usize);
const QUESTION: Cell = Cell::count(Constraint::Question as usize);

fn is_linear(constraint: Cell) -> bool {
    matches!(constraint, LINEAR | APART | ORDER | LINE | TEST | GATE | QUESTION)
}

type Run = fn(&mut Solver, &[Cell]) -> Step;

/// The functions for any integers, from that of `Different` on. All linear constraints have [`Solver::run_linear`].
const RUN: [Run; 9] = [
    |solver, operands| solver.run_different(operands),
    |solver, operands| solver.run_function(operands),
    |solver, operands| solver.run_member(operands),
    |solver, operands| solver.run_element(operands),
    |solver, operands| solver.run_linear(operands),
    |solver, operands| solver.run_distinct(operands),
    |solver, operands| solver.run_table(operands),
    |solver, operands| solver.run_circuit(operands),
    |solver, operands| solver.run_cumulative(operands),
];

/// What is due. It is empty between calls, and is kept only to save allocating it.
#[derive(Default)]
pub struct Queues {
    /// The variables that have got their values. These come first.
    pub(super) settled: Vec<Record>,
    /// The propagators, by how long they wait.
    due: [VecDeque<Cell>; 3],
    operands: Vec<Cell>,
}

/// The parts of a term, if it is a propagator.
#[inline(always)]
fn parts(store: &Store, term: Cell) -> Option<&[Cell]> {
    let parts = store.cells(store.places_named(term, atom::PROPAGATOR)?);
    (parts.len() >= OPERANDS).then_some(parts)
}

fn unfinished(store: &Store, term: Cell) -> Option<&[Cell]> {
    parts(store, term).filter(|parts| parts[STATE] != FINISHED)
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
        let constraint = Cell::count(constraint as usize);
        let parts = [&[IDLE, self.posted, constraint], operands].concat();
        let propagator = self.store.compound(Functor::new(atom::PROPAGATOR, parts.len()), &parts);
        watched.iter().for_each(|&var| self.watch(var, event, propagator));
        self.enqueue(propagator, constraint);
        Ok(propagator)
    }

    /// Makes the propagators due that wait for an event.
    #[inline(always)]
    pub(super) fn wake(&mut self, record: Record, event: Event) -> Step {
        let watchers = self.store.get(record.watchers(event));
        if watchers == Cell::NIL { Ok(()) } else { self.schedule_all(watchers) }
    }

    /// Follows the loss of a value between the ends, which tells a sum nothing while three of its terms are open.
    #[inline(always)]
    pub(super) fn wake_for_hole(&mut self, record: Record) -> Step {
        let watchers = self.store.get(record.watchers(Event::Domain));
        if watchers == Cell::NIL { Ok(()) } else { self.schedule_for_hole(watchers) }
    }

    #[inline(never)]
    fn schedule_for_hole(&mut self, watchers: Cell) -> Step {
        self.for_each_watcher(watchers, |this, propagator| {
            let is_open = |term| Record::of(this.store, term).is_some_and(|it| it.is_open(this.store));
            match parts(this.store, propagator) {
                Some(&[IDLE, _, LINEAR, _, _, _, _, x, _, y, _, z])
                    if is_open(x) & is_open(y) & is_open(z) => {}
                Some(&[IDLE, _, constraint, ..]) => this.enqueue(propagator, constraint),
                _ => {}
            }
            Ok(())
        })
    }

    #[inline(always)]
    fn for_each_watcher(&mut self, mut list: Cell, mut visit: impl FnMut(&mut Self, Cell) -> Step) -> Step {
        let (mut count, most) = (0, self.store.heap_top());
        while let Some([propagator, rest]) = self.store.split_list(list)
            && count < most
        {
            visit(self, propagator)?;
            (list, count) = (rest, count + 1);
        }
        self.spend(count)
    }

    #[inline(never)]
    fn schedule_all(&mut self, watchers: Cell) -> Step {
        self.for_each_watcher(watchers, |this, propagator| {
            if let Some(places) = this.store.places_named(propagator, atom::PROPAGATOR)
                && let Some(constraint) = places.get(CONSTRAINT)
                && this.store.get(places.at(STATE)) == IDLE
            {
                this.enqueue(propagator, this.store.get(constraint));
            }
            Ok(())
        })
    }

    /// Follows up a variable's getting its value. The propagators that only take that from others run at once.
    #[inline(never)]
    fn spread_value(&mut self, record: Record) -> Step {
        let watchers = self.store.get(record.watchers(Event::Value));
        let Some(value) = self.store.get(record.low()).as_int() else {
            return self.schedule_all(watchers).and_then(|()| self.wake(record, Event::Never));
        };
        self.for_each_watcher(
            watchers,
            #[inline(always)]
            |this, propagator| {
                if let Some(fields) = this.store.fields::<11>(propagator, atom::PROPAGATOR)
                    && let [IDLE | QUEUED, _, APART, _, _, offset, _, x, _, y, more] = this.store.read(fields)
                    && let Some(offset) = offset.as_int()
                {
                    let (other, sign) = select_unpredictable(x == record.term(), (y, 1), (x, -1));
                    return this.keep_apart(other, value + sign * offset, sign, Offsets::of(more));
                }
                match parts(this.store, propagator) {
                    Some(&[IDLE, _, GATE, _, truth, _, _, x, _, y, table]) => {
                        this.run_gate([truth, x, y], table)?
                    }
                    Some(&[IDLE, _, DIFFERENT, _, group]) => this.keep_from(group, record, value)?,
                    Some(&[state @ (IDLE | QUEUED), _, QUESTION, ..]) => {
                        this.store.assign(this.store.places(propagator).at(CONSTRAINT), ORDER);
                        if state == IDLE {
                            this.enqueue(propagator, ORDER);
                        }
                    }
                    Some(&[IDLE, _, constraint, ..]) => this.enqueue(propagator, constraint),
                    _ => {}
                }
                Ok(())
            },
        )
    }

    /// That of a term that is known to be a propagator.
    #[inline(always)]
    fn state(&self, propagator: Cell) -> Place {
        Place::first_of(propagator)
    }

    #[inline(always)]
    fn enqueue(&mut self, propagator: Cell, constraint: Cell) {
        let is_from = |first: Constraint| usize::from(constraint.index() >= first as usize);
        self.queues.due[is_from(Constraint::Question) + is_from(Constraint::Distinct)].push_back(propagator);
        self.store.assign_for_good(self.state(propagator), QUEUED);
    }

    #[inline(always)]
    fn dequeue(&mut self) -> Option<Cell> {
        let [first, second, third] = &mut self.queues.due;
        first.pop_front().or_else(|| second.pop_front()).or_else(|| third.pop_front())
    }

    /// Lets a propagator be woken again, unless it has finished.
    #[inline(always)]
    fn release(&mut self, propagator: Cell) {
        let state = self.state(propagator);
        if self.store.get(state) == QUEUED {
            self.store.assign_for_good(state, IDLE);
        }
    }

    pub(super) fn empty_queues(&mut self) {
        self.queues.settled.clear();
        while let Some(propagator) = self.dequeue() {
            self.release(propagator);
        }
    }

    /// Runs what is due, until nothing is.
    pub fn propagate(&mut self) -> Step {
        loop {
            while let Some(record) = self.queues.settled.pop() {
                self.spread_value(record)?;
            }
            let Some(propagator) = self.dequeue() else { return Ok(()) };
            self.running = propagator;
            let is_done = match parts(self.store, propagator) {
                // These stay marked, since they leave nothing for a second run.
                Some(&[QUEUED, _, ORDER | QUESTION, _, truth, offset, _, x, _, y]) => {
                    self.run_order([truth, x, offset, y])
                }
                Some(&[QUEUED, _, TEST, relation, truth, offset, _, x]) => {
                    self.run_test(relation, truth, x, offset)
                }
                Some(&[QUEUED, _, LINE, _, _, constant, a, x, b, y]) => self.run_line([constant, a, x, b, y]),
                Some([QUEUED, _, LINEAR, ..]) => self.run_small_linear(self.store.places(propagator)),
                Some(&[QUEUED, _, GATE, _, truth, _, _, x, _, y, table]) => {
                    self.run_gate([truth, x, y], table).map(|()| true)
                }
                Some(&[QUEUED, _, FUNCTION, name, x, y, z]) => {
                    self.release(propagator);
                    if !self.run_small_function([name, x, y, z])? {
                        self.run(propagator)?;
                    }
                    continue;
                }
                _ => Ok(false),
            };
            self.release(propagator);
            if !is_done? {
                self.run(propagator)?;
            }
        }
    }

    #[inline(never)]
    fn run(&mut self, propagator: Cell) -> Step {
        let mut operands = std::mem::take(&mut self.queues.operands);
        let Some([_, posted, constraint, rest @ ..]) = unfinished(self.store, propagator) else {
            return Ok(());
        };
        let constraint = if is_linear(*constraint) { QUESTION } else { *constraint };
        let Some(run) = RUN.get(constraint.index().wrapping_sub(DIFFERENT.index())) else { return Ok(()) };
        operands.clear();
        operands.extend(rest.iter().map(|&operand| self.meaning(operand)));
        self.posted = *posted;
        let outcome = self.spend(24 + 4 * operands.len()).and_then(|()| run(self, &operands));
        self.queues.operands = operands;
        outcome
    }

    /// Says that the running propagator can tell nothing more.
    #[inline(always)]
    pub(super) fn finish(&mut self) {
        self.finish_other(self.running);
    }

    #[inline(always)]
    fn finish_other(&mut self, propagator: Cell) {
        let state = self.state(propagator);
        self.store.assign_for_good(state, IDLE);
        self.store.assign(state, FINISHED);
    }

    /// Has the newest `Apart` of a variable also say that `x + offset` is not `y`, if it is of these two and has room.
    pub(super) fn join_apart(&mut self, x: Cell, offset: Cell, y: Cell) -> Option<()> {
        let [newest, _] =
            self.store.split_list(self.store.get(Record::of(self.store, x)?.watchers(Event::Value)))?;
        let &[IDLE, _, APART, _, _, own, _, a, _, b, more] = parts(self.store, newest)? else { return None };
        let sign = [([a, b], 1), ([b, a], -1)].into_iter().find(|&(pair, _)| pair == [x, y])?.1;
        let more = Offsets::of(more).with(sign * offset.as_int()? - own.as_int()?)?;
        self.store.assign(self.store.places(newest).iter().next_back()?, more.cell());
        Some(())
    }

    /// The one propagator that a variable has, if that was posted with the constraint in hand, and only tells its truth.
    pub(super) fn definer(&self, var: Cell) -> Option<Cell> {
        let (mut watchers, record) = (self.watchers(var), self.record(var)?);
        let only = watchers.next().filter(|_| watchers.next().is_none())?;
        let &[_, posted, constraint, _, truth, ..] = unfinished(self.store, only)? else { return None };
        (is_linear(constraint) && truth == record.term() && posted == self.posted).then_some(only)
    }

    /// Stops asking for a truth that has ceased to matter to the one gate that reads it. It gets any value.
    pub(super) fn drop_truth(&mut self, truth: Record) -> Step {
        // A program can find the variable, and constrain it too.
        let mut watchers =
            EVENTS.iter().flat_map(|&event| items(self.store, self.store.get(truth.watchers(event))));
        let (Some(definer), None) = (watchers.nth(1), watchers.next()) else { return Ok(()) };
        drop(watchers);
        if unfinished(self.store, definer).is_none_or(|parts| parts.get(OPERANDS + 1) != Some(&truth.term()))
        {
            return Ok(());
        }
        self.finish_other(definer);
        self.exclude(truth, 1)
    }

    /// Replaces the first operand of the running propagator.
    pub(super) fn remember(&mut self, operand: Cell) {
        self.store.assign(self.store.places(self.running).at(OPERANDS), operand);
    }

    /// After two variables were unified, gives a propagator the record that is left. A linear constraint that had
    /// both is posted afresh.
    pub(super) fn redirect(&mut self, propagator: Cell, old: Record, new: Record) -> Step {
        let Some(parts) = unfinished(self.store, propagator) else { return Ok(()) };
        let (posted, constraint) = (parts[POSTED], parts[CONSTRAINT]);
        let group = if let [_, _, DIFFERENT, _, group] = *parts { group } else { Cell::NIL };
        let places = [propagator, group].map(|term| self.store.places(term).iter());
        self.spend(places[0].len() + places[1].len())?;
        for place in places.into_iter().flatten() {
            if self.store.get(place) == old.term() {
                self.store.assign(place, new.term());
            }
        }
        let operands = &self.store.cells(self.store.places(propagator))[OPERANDS..];
        let linear = is_linear(constraint).then(|| self.linear_with_repeats(operands));
        let Some((comparison, truth)) = linear.flatten() else { return Ok(()) };
        let outer = std::mem::replace(&mut self.posted, posted);
        self.finish_other(propagator);
        self.add_linear(comparison, truth)?;
        self.posted = outer;
        Ok(())
    }

    /// A linear constraint is not woken just to find that it has finished.
    fn is_at_work(&self, propagator: Cell) -> bool {
        unfinished(self.store, propagator)
            .is_some_and(|parts| !is_linear(parts[CONSTRAINT]) || !self.is_met(&parts[OPERANDS..]))
    }

    /// How many propagators of a variable are still at work.
    pub fn degree(&self, var: Cell) -> usize {
        self.watchers(var).filter(|&watcher| self.is_at_work(watcher)).count()
    }

    /// What a propagator stands for, and whether it is still at work.
    pub fn origin(&self, propagator: Cell) -> Option<(Cell, bool)> {
        Some((parts(self.store, propagator)?[POSTED], self.is_at_work(propagator)))
    }
}
