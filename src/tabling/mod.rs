//! Tables, filled by linear tabling. The driver is `prelude/tabling.pl`.
//!
//! The first call of a variant runs its clauses to the end, and then reads the table. A recursive call reads
//! the answers so far. Calls that depend on each other form a component, whose oldest call, the leader, runs
//! its clauses again until a pass in which no reader has missed an answer. Then they are all complete.

mod table;

use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use crate::term::{AtomMarks, Stored};
pub use table::Table;
use table::{Status, TABLE_OVERHEAD, cost};

/// It is never used for another table.
pub type TableId = i64;

/// A call whose clauses are running.
struct Evaluation {
    table: TableId,
    /// The newest choice point when it began.
    level: usize,
    /// Its place among the incomplete tables, and the lowest place that it depends on.
    place: usize,
    lowest: usize,
    /// Whether a reader in its component has missed an answer in this pass.
    has_missed: bool,
    /// The incomplete tables that its clauses have begun to read, and have not read through.
    reading: Vec<TableId>,
    /// The tables of earlier passes, which a later one may not call again.
    earlier: Vec<TableId>,
}

/// How a pass over the clauses of a call has ended.
pub enum Pass {
    Again,
    Done,
    /// The reading of this incomplete table was cut short, so the answers cannot be trusted.
    Pruned(TableId),
}

#[derive(Default)]
pub struct Tables {
    ids: HashMap<Arc<Stored>, TableId>,
    /// Each with its call. An abolished table stays here while it may have a reader.
    tables: HashMap<TableId, (Arc<Stored>, Box<Table>)>,
    made: TableId,
    /// Innermost last.
    evaluations: Vec<Evaluation>,
    incomplete: Vec<TableId>,
    /// Whether the tables were abolished while some were being filled.
    is_outdated: bool,
    bytes: usize,
}

impl Tables {
    pub fn get(&self, id: TableId) -> Option<&Table> {
        self.tables.get(&id).map(|(_, table)| &**table)
    }

    pub fn call(&self, id: TableId) -> Option<Arc<Stored>> {
        self.tables.get(&id).map(|(call, _)| call.clone())
    }

    fn change<T>(&mut self, id: TableId, change: impl FnOnce(&mut Table) -> T) -> Option<T> {
        let (_, table) = self.tables.get_mut(&id)?;
        self.bytes -= table.bytes;
        let result = change(table);
        self.bytes += table.bytes;
        Some(result)
    }

    fn is_due(&self, id: TableId) -> bool {
        self.get(id).is_some_and(|table| table.status == Status::Due)
    }

    /// The table of a call, and whether its evaluation has now begun, above the choice point at `level`.
    pub fn open(&mut self, call: Stored, level: usize) -> (TableId, bool) {
        let id = self.ids.get(&call).copied().unwrap_or_else(|| {
            let call = Arc::new(call);
            self.made += 1;
            self.bytes += TABLE_OVERHEAD + cost(&call);
            self.ids.insert(call.clone(), self.made);
            self.tables.insert(self.made, (call, Box::default()));
            self.made
        });
        let is_due = self.is_due(id);
        if is_due {
            let (place, reading, earlier) = (self.incomplete.len(), Vec::new(), Vec::new());
            self.change(id, |it| (it.status, it.was_read_through) = (Status::Incomplete(place), false));
            self.incomplete.push(id);
            let evaluation =
                Evaluation { table: id, level, place, lowest: place, has_missed: false, reading, earlier };
            self.evaluations.push(evaluation);
        }
        (id, is_due)
    }

    /// Adds an answer to the innermost evaluation, or replaces its values.
    pub fn put(&mut self, bindings: Stored, values: Option<Stored>) {
        let Some(id) = self.innermost() else { return };
        if self.change(id, |table| table.put(bindings, values) && table.was_read_through) == Some(true) {
            self.evaluations.last_mut().into_iter().for_each(|own| own.has_missed = true);
        }
    }

    /// Whether the innermost evaluation sees an answer for the first time.
    pub fn offer(&mut self, answer: Stored) -> bool {
        self.innermost().and_then(|id| self.change(id, |table| table.offer(answer))) == Some(true)
    }

    pub fn innermost(&self) -> Option<TableId> {
        self.evaluations.last().map(|own| own.table)
    }

    /// The choice point below the innermost evaluation.
    pub fn level(&self) -> Option<usize> {
        self.evaluations.last().map(|own| own.level)
    }

    /// Notes that the innermost evaluation depends on an incomplete table.
    pub fn begin_reading(&mut self, id: TableId) {
        if let Some(Status::Incomplete(place)) = self.get(id).map(|table| table.status)
            && let Some(own) = self.evaluations.last_mut()
        {
            own.lowest = own.lowest.min(place);
            own.reading.push(id);
        }
    }

    pub fn end_reading(&mut self, id: TableId) {
        self.change(id, |table| table.was_read_through = true);
        if let Some(own) = self.evaluations.last_mut()
            && let Some(at) = own.reading.iter().rposition(|&other| other == id)
        {
            own.reading.remove(at);
        }
    }

    /// Ends a pass of the innermost evaluation, and the evaluation too if it is done.
    pub fn end_pass(&mut self) -> Pass {
        if let Some(&id) = self.evaluations.last().and_then(|own| own.reading.first()) {
            return Pass::Pruned(id);
        }
        let Some(mut own) = self.evaluations.pop() else { return Pass::Done };
        if let Some(outer) = self.evaluations.last_mut().filter(|_| own.lowest < own.place) {
            outer.lowest = outer.lowest.min(own.lowest);
            outer.has_missed |= own.has_missed;
            outer.earlier.append(&mut own.earlier);
        } else if std::mem::take(&mut own.has_missed) {
            own.earlier.retain(|&id| self.is_due(id));
            for id in self.incomplete.split_off(own.place + 1) {
                self.change(id, |table| table.status = Status::Due);
                own.earlier.push(id);
            }
            self.change(own.table, |table| table.was_read_through = false);
            self.evaluations.push(own);
            return Pass::Again;
        } else {
            while self.incomplete.len() > own.place {
                self.incomplete.pop().and_then(|id| self.change(id, Table::complete));
            }
            self.remove_due(own.earlier);
        }
        Pass::Done
    }

    /// Gives up the evaluations that began at or above a choice point, and drops what they have half filled.
    pub fn unwind(&mut self, level: usize) {
        while let Some(own) = self.evaluations.pop_if(|own| own.level >= level) {
            // If it was part of an older component, that has now lost answers.
            if let Some(outer) = self.evaluations.last_mut().filter(|_| own.lowest < own.place) {
                outer.lowest = outer.lowest.min(own.lowest);
                outer.reading.push(self.incomplete[own.lowest]);
            }
            self.incomplete.split_off(own.place).into_iter().for_each(|id| self.remove(id));
            self.remove_due(own.earlier);
        }
    }

    fn remove_due(&mut self, mut ids: Vec<TableId>) {
        ids.retain(|&id| self.is_due(id));
        ids.into_iter().for_each(|id| self.remove(id));
    }

    fn remove(&mut self, id: TableId) {
        let Some((call, table)) = self.tables.remove(&id) else { return };
        self.bytes -= TABLE_OVERHEAD + cost(&call) + table.bytes;
        if self.ids.get(&call) == Some(&id) {
            self.ids.remove(&call);
        }
    }

    /// Forgets the complete tables. Those that may have a reader keep their answers for it.
    pub fn abolish(&mut self, maybe_read: Vec<TableId>) {
        self.is_outdated = !self.evaluations.is_empty();
        let maybe_read: HashSet<_> = maybe_read.into_iter().collect();
        self.ids.retain(|_, id| self.tables.get(id).is_some_and(|(_, table)| !table.is_complete()));
        let unused = self.tables.iter().filter(|(id, (_, it))| it.is_complete() && !maybe_read.contains(id));
        unused.map(|(&id, _)| id).collect::<Vec<_>>().into_iter().for_each(|id| self.remove(id));
        self.ids.shrink_to_fit();
        self.tables.shrink_to_fit();
    }

    /// Whether the tables that were being filled at the last abolition can now go too.
    pub fn is_abolition_due(&self) -> bool {
        self.is_outdated && self.evaluations.is_empty()
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }

    pub fn mark_atoms(&self, marks: &mut AtomMarks) {
        for (call, table) in self.tables.values() {
            call.mark_atoms(marks);
            table.mark_atoms(marks);
        }
    }
}
