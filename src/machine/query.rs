//! Starting, pausing and ending a query. A machine runs one at a time.

use super::stack::{BASE, level};
use super::{Machine, Pc, Services};
use crate::db::Key;
use crate::term::names::{atom, functor};
use crate::term::{Atom, Cell, Exhausted, Place, Stored};

/// Why the machine stopped. After `Answer` and `Paused` it can run on; otherwise the query is over.
#[derive(Debug)]
pub enum Outcome {
    Answer,
    NoMoreAnswers,
    /// The steps ran out.
    Paused,
    /// A ball that nothing caught.
    Exception(Stored),
    Exhausted(Exhausted),
    Halt(i32),
}

pub(super) struct Query {
    /// The term whose bindings are the answer. It is a root for the collector.
    pub template: Cell,
    /// Where the next run starts.
    pub next: Pc,
    outcome: Outcome,
    /// Whether this is a cleanup handler, whose template is the list of those that come after it.
    is_handler: bool,
    /// The terms that the host has given lie below this index of the heap. It is zero once one may have been overwritten.
    inputs_end: usize,
}

impl Default for Query {
    fn default() -> Query {
        Query {
            template: Cell::NIL,
            next: Pc::no_more_answers(),
            outcome: Outcome::NoMoreAnswers,
            is_handler: false,
            inputs_end: 0,
        }
    }
}

impl<S: Services> Machine<S> {
    /// Drops the current query, and every term built since the last reset. No cleanup handler runs.
    pub fn reset(&mut self) {
        self.drop_choices_to(BASE);
        self.restore_all();
        self.heed_depth_bound();
        self.cleanup = level::NO_CLEANUP;
        self.doubts = Default::default();
        self.bags.clear();
        self.system.unwind(BASE);
        self.trace = Default::default();
        self.store.budget.alarms.0.clear();
        self.purge_erased();
        self.release_memory();
        self.query = Query::default();
    }

    /// Makes ready to run a goal, on a machine that has been reset.
    pub fn start(&mut self, module: Atom, goal: Cell, template: Cell) {
        let call = self.db.id(Key::new(module, functor::CALL));
        self.query.next = self.link(call).ok().flatten().unwrap_or(Pc::no_more_answers());
        self.query.template = template;
        self.registers[0] = goal;
        (self.barrier, self.continuation) = (BASE, Pc::answer());
        self.set_frame(0);
    }

    /// Has the machine notice an assignment to any term that is on the heap now.
    pub fn guard_inputs(&mut self) {
        self.query.inputs_end = self.store.heap_top();
        self.take_heap_as_live();
    }

    pub fn are_inputs_intact(&self) -> bool {
        self.query.inputs_end > 0
    }

    /// Comes before a program overwrites an argument.
    pub fn before_assignment(&mut self, place: Place) {
        self.release_constant_at(place);
        // The collector keeps cells in order, and only moves them down.
        if place.index() < self.query.inputs_end {
            self.query.inputs_end = 0;
        }
    }

    /// Runs until the next answer, or until so many inferences have been made.
    pub fn run(&mut self, steps: u64) -> Outcome {
        self.allow_steps(steps);
        if let Some(sampler) = &mut self.sampler {
            sampler.resume();
        }
        let next = std::mem::replace(&mut self.query.next, Pc::no_more_answers());
        self.run_from(next);
        std::mem::replace(&mut self.query.outcome, Outcome::NoMoreAnswers)
    }

    /// The query's template, which shows an answer until the next run.
    pub fn template(&self) -> Cell {
        self.query.template
    }

    /// Whether the answer just found is neither true nor false.
    pub fn is_undefined(&self) -> bool {
        self.store.delays() != Cell::NIL
    }

    /// Whether the answer just found has left any choice point.
    pub fn has_alternatives(&self) -> bool {
        self.choice != BASE
    }

    /// Gives up what is running. If a cleanup handler is then due, this starts a query that runs it, and
    /// returns `true`. Each handler is a query of its own, so however one ends, the next can be started.
    pub fn start_next_handler(&mut self) -> bool {
        if self.db.counts_depth {
            self.set_depth_bound(Cell::NIL);
        }
        let mut handlers = Vec::new();
        while self.cleanup != level::NO_CLEANUP {
            handlers.push(self.take_handler(self.cleanup));
        }
        let waiting = if self.query.is_handler { self.query.template } else { Cell::NIL };
        let due = self.store.list_with_tail(handlers, waiting);
        let Some([handler, waiting]) = self.store.args_of(due, functor::DOT) else { return false };
        self.drop_choices_to(BASE);
        self.bags.clear();
        self.doubts.drop_above(BASE);
        self.system.unwind(BASE);
        self.store.budget.alarms.0.clear();
        self.start(atom::SYSTEM, handler, waiting);
        self.query.is_handler = true;
        true
    }

    pub(super) fn stop(&mut self, outcome: Outcome) -> Pc {
        self.query.outcome = outcome;
        Pc::stop()
    }

    #[cold]
    pub(super) fn pause_before(&mut self, goal: Cell) -> Pc {
        self.query.next = self.call_next(goal);
        self.stop(Outcome::Paused)
    }

    #[cold]
    pub(super) fn answer(&mut self) -> Pc {
        if let Err(exhausted) = self.mind_debt() {
            return self.stop(Outcome::Exhausted(exhausted));
        }
        self.query.next = Pc::fail();
        self.stop(Outcome::Answer)
    }

    #[cold]
    pub(super) fn no_more_answers(&mut self) -> Pc {
        self.stop(self.mind_debt().map_or_else(Outcome::Exhausted, |()| Outcome::NoMoreAnswers))
    }
}
