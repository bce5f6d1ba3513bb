//! Tables, filled by SLG resolution. `builtins/control/tabling.rs` runs the clauses.
//!
//! The first call of a variant begins an *evaluation*, which runs its clauses once. A call of a table that is still
//! incomplete leaves the rest of its clause there as a *consumer*, and fails. Tables that depend on each other form a
//! component. The evaluation of the oldest, the leader, gives each answer to each consumer, and then all are complete.

mod catalogue;
mod changes;
mod cursors;
mod evaluation;
mod filling;
mod index;
mod readers;
mod residual;
mod table;

use std::sync::Arc;

use foldhash::HashMap;

use crate::code::PredicateId;
use crate::term::{Atom, AtomMarks, Holes, Stored};
use catalogue::Catalogue;
use changes::Journal;
use cursors::Cursors;
use filling::{Consumer, Filling};
use readers::Readers;
use residual::Support;
use table::TableId;

pub use changes::Assignments;
pub use evaluation::{Delivery, Found, Step};
pub use filling::Kind;
pub use readers::Source;
pub use residual::{Conditions, Literal};
pub use table::{Answer, Table, Truth};

/// A call whose clauses or consumers are running. A *place* is a position among the incomplete tables.
struct Evaluation {
    /// That of its own choice point, which is made anew in the same place for each consumer.
    level: usize,
    /// The place of its table, and the lowest that it depends on.
    place: usize,
    lowest: usize,
    /// The place of the table whose clause is running.
    owner: usize,
    resumed: Option<Consumer>,
    /// The consumers that it will resume next, last first.
    batch: Vec<Consumer>,
    /// Where its part of each list in [`Tables`] begins.
    first_ready: usize,
    first_negation: usize,
    first_support: usize,
    first_read: usize,
    had_guessed: bool,
}

#[derive(Default)]
pub struct Tables {
    // A fork shares these, in constant time.
    catalogue: Catalogue,
    readers: Readers,
    /// For each predicate, the patterns of bound and unbound parts in which tables have called its stored clauses.
    patterns: Arc<HashMap<PredicateId, Vec<Holes>>>,
    /// The global variables that tables have read, each as a list of the value that it had, if any.
    globals: Arc<HashMap<Atom, Stored>>,
    /// Counts the answers that have been offered.
    clock: u64,
    has_called_host: bool,

    pub cursors: Cursors,
    /// Innermost last, as are the lists below.
    evaluations: Vec<Evaluation>,
    incomplete: Vec<Filling>,
    /// The consumers that have answers to get.
    ready: Vec<Consumer>,
    negations: Vec<Consumer>,
    supports: Vec<Support>,
    journal: Journal,
    /// The table whose clause is running, unless it is opaque.
    reader: Option<TableId>,
    /// Whether a clause has gone past a condition or a cut as though an incomplete table had no answer.
    has_guessed: bool,
    filling_bytes: usize,
    consumer_bytes: usize,
    condition_bytes: usize,
}

impl Tables {
    /// The same tables, unless some are half filled.
    pub fn fork(&self) -> Tables {
        if self.is_evaluating() {
            return Tables::default();
        }
        Tables {
            catalogue: self.catalogue.fork(),
            readers: self.readers.clone(),
            patterns: self.patterns.clone(),
            globals: self.globals.clone(),
            clock: self.clock,
            has_called_host: self.has_called_host,
            ..Tables::default()
        }
    }

    #[inline(always)]
    pub fn is_evaluating(&self) -> bool {
        !self.evaluations.is_empty()
    }

    pub fn bytes(&self) -> usize {
        let lists = size_of_val(&*self.evaluations) + size_of_val(&*self.supports);
        let running =
            lists + self.filling_bytes + self.consumer_bytes + self.condition_bytes + self.journal.bytes();
        let globals: usize = self.globals.values().map(|it| it.bytes()).sum();
        running + self.catalogue.bytes() + self.readers.bytes() + self.cursors.bytes() + globals
    }

    pub fn mark_atoms(&self, marks: &mut AtomMarks) {
        self.catalogue.mark_atoms(marks);
        self.cursors.mark_atoms(marks);
        self.incomplete.iter().for_each(|filling| filling.mark_atoms(marks));
        let in_hand = self.evaluations.iter().flat_map(|own| own.batch.iter().chain(&own.resumed));
        in_hand.chain(&self.ready).chain(&self.negations).for_each(|it| it.continuation.mark_atoms(marks));
        for (&name, value) in self.globals.iter() {
            marks.mark(name);
            value.mark_atoms(marks);
        }
    }
}
