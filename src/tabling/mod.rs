//! Tables, filled by linear tabling. The driver is `prelude/system/tabling.pl`.
//!
//! The first call of a variant runs its clauses to the end, and then reads the table. A recursive call reads
//! the answers so far. Calls that depend on each other form a component, whose oldest call, the leader, runs
//! its clauses again until a pass in which no reader has missed an answer. Then they are all complete.

mod calls;
mod id;
mod index;
mod progress;
mod table;

use foldhash::HashSet;

use crate::term::{AtomMarks, Exhausted, Image, Stored};
use calls::Calls;
pub use id::TableId;
use progress::Cursors;
use table::Status;
pub use table::{Answer, Table};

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
    cursors: Cursors,
    /// The tables of earlier passes, which a later one may not call again.
    earlier: Vec<TableId>,
}

/// How a pass over the clauses of a call has ended.
pub enum Pass {
    Again,
    Done,
    /// The cursor of this incomplete table was cut short, so the answers cannot be trusted.
    Pruned(TableId),
}

#[derive(Default)]
pub struct Tables {
    /// An abolished table stays here while it may have a reader.
    calls: Calls,
    /// Innermost last.
    evaluations: Vec<Evaluation>,
    incomplete: Vec<TableId>,
    /// Whether the tables were abolished while some were being filled.
    is_outdated: bool,
}

impl Tables {
    #[inline]
    pub fn get(&self, id: TableId) -> Option<&Table> {
        self.calls.get(id).map(|own| &own.table)
    }

    pub fn call(&self, id: TableId) -> Option<&Stored> {
        self.calls.get(id).map(|own| &own.goal)
    }

    fn is_due(&self, id: TableId) -> bool {
        self.get(id).is_some_and(|table| table.status == Status::Due)
    }

    /// The table of a call, and whether its evaluation has now begun, above the choice point at `level`.
    pub fn open(&mut self, call: &Image, level: usize) -> (TableId, bool) {
        let id = self.calls.table_of(call);
        let is_due = self.is_due(id);
        if is_due {
            let (place, cursors, earlier) = (self.incomplete.len(), Cursors::default(), Vec::new());
            self.calls.change(id, |it| (it.status, it.was_read_through) = (Status::Incomplete(place), false));
            self.incomplete.push(id);
            let evaluation =
                Evaluation { table: id, level, place, lowest: place, has_missed: false, cursors, earlier };
            self.evaluations.push(evaluation);
        }
        (id, is_due)
    }

    /// Adds an answer to the innermost evaluation, or replaces its values.
    #[inline]
    pub fn put(&mut self, bindings: &Image, values: Option<Stored>) -> Result<(), Exhausted> {
        let put = |table: &mut Table| Ok(table.put(bindings, values)? && table.was_read_through);
        if self.innermost().and_then(|id| self.calls.change(id, put)).transpose()? == Some(true)
            && let Some(own) = self.evaluations.last_mut()
        {
            own.has_missed = true;
        }
        Ok(())
    }

    /// Whether the innermost evaluation sees an answer for the first time.
    pub fn offer(&mut self, answer: Stored) -> bool {
        self.innermost().and_then(|id| self.calls.change(id, |table| table.offer(answer))) == Some(true)
    }

    pub fn innermost(&self) -> Option<TableId> {
        self.evaluations.last().map(|own| own.table)
    }

    /// The choice point below the innermost evaluation.
    pub fn level(&self) -> Option<usize> {
        self.evaluations.last().map(|own| own.level)
    }

    /// Notes that the innermost evaluation depends on an incomplete table. Gives the position to read it from.
    pub fn open_cursor(&mut self, id: TableId) -> usize {
        let Some(Status::Incomplete(place)) = self.get(id).map(|table| table.status) else { return 0 };
        let Some(own) = self.evaluations.last_mut() else { return 0 };
        own.lowest = own.lowest.min(place);
        self.calls.change(own.table, |table| own.cursors.begin(id, &mut table.progress)).unwrap_or(0)
    }

    /// Notes the answer that the cursor of an incomplete table has come to.
    pub fn advance(&mut self, position: usize) {
        if let Some(own) = self.evaluations.last_mut() {
            own.cursors.advance(position);
        }
    }

    pub fn close_cursor(&mut self, id: TableId) {
        let end = self.calls.change(id, |table| {
            table.was_read_through = true;
            table.end()
        });
        if let Some((own, end)) = self.evaluations.last_mut().zip(end) {
            self.calls.change(own.table, |table| own.cursors.end(id, end, &mut table.progress));
        }
    }

    /// Ends a pass of the innermost evaluation, and the evaluation too if it is done.
    pub fn end_pass(&mut self) -> Pass {
        if let Some(id) = self.evaluations.last().and_then(|own| own.cursors.unfinished()) {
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
                self.calls.change(id, |table| table.status = Status::Due);
                own.earlier.push(id);
            }
            self.calls.change(own.table, |table| table.was_read_through = false);
            self.evaluations.push(Evaluation { cursors: Cursors::default(), ..own });
            return Pass::Again;
        } else {
            while self.incomplete.len() > own.place {
                if let Some(id) = self.incomplete.pop() {
                    self.calls.change(id, Table::complete);
                }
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
                outer.cursors.lose(self.incomplete[own.lowest]);
            }
            self.incomplete.split_off(own.place).into_iter().for_each(|id| self.calls.remove(id));
            self.remove_due(own.earlier);
        }
    }

    fn remove_due(&mut self, mut ids: Vec<TableId>) {
        ids.retain(|&id| self.is_due(id));
        ids.into_iter().for_each(|id| self.calls.remove(id));
    }

    /// Forgets the complete tables. Those that may have a reader keep their answers for it.
    pub fn abolish(&mut self, maybe_read: Vec<TableId>) {
        self.is_outdated = !self.evaluations.is_empty();
        let maybe_read: HashSet<_> = maybe_read.into_iter().collect();
        let complete = self.calls.iter().filter(|own| own.table.is_complete());
        for id in complete.map(|own| own.id).collect::<Vec<_>>() {
            if maybe_read.contains(&id) { self.calls.hide(id) } else { self.calls.remove(id) }
        }
    }

    /// Whether the tables that were being filled at the last abolition can now go too.
    pub fn is_abolition_due(&self) -> bool {
        self.is_outdated && self.evaluations.is_empty()
    }

    pub fn bytes(&self) -> usize {
        self.calls.bytes()
    }

    pub fn mark_atoms(&self, marks: &mut AtomMarks) {
        for own in self.calls.iter() {
            own.goal.mark_atoms(marks);
            own.table.mark_atoms(marks);
        }
    }
}
