//! The complete tables that calls are reading. Each keeps its answers for its call, even if it is dropped meanwhile.

use std::sync::Arc;

use foldhash::HashSet;

use super::table::{Table, TableId};
use crate::term::AtomMarks;

struct Cursor {
    /// That of the choice point below its own.
    level: usize,
    table: Arc<Table>,
    /// What it costs to keep the table, once nothing else does.
    bytes: usize,
}

/// Oldest first. A cut leaves its cursors here, until another takes their place in the stack.
#[derive(Default)]
pub struct Cursors {
    open: Vec<Cursor>,
    bytes: usize,
}

impl Cursors {
    /// Keeps a table for the choice point that will follow the one at a level, and gives the cursor's number.
    pub fn open(&mut self, level: usize, table: Arc<Table>) -> usize {
        self.close_from(level);
        self.open.push(Cursor { level, table, bytes: 0 });
        self.open.len() - 1
    }

    #[inline]
    pub fn table(&self, number: usize) -> Option<&Table> {
        self.open.get(number).map(|cursor| &*cursor.table)
    }

    pub fn close(&mut self, number: usize) {
        self.open.get(number).map(|cursor| cursor.level).into_iter().for_each(|level| self.close_from(level));
    }

    #[inline]
    pub(super) fn close_from(&mut self, level: usize) {
        while let Some(closed) = self.open.pop_if(|cursor| cursor.level >= level) {
            self.bytes -= closed.bytes;
        }
    }

    pub(super) fn charge_for_dropped(&mut self, is_live: impl Fn(TableId) -> bool) {
        let mut counted = HashSet::default();
        for Cursor { table, bytes, .. } in &mut self.open {
            *bytes = if !is_live(table.id) && counted.insert(table.id) { table.bytes() } else { 0 };
        }
        self.bytes = self.open.iter().map(|cursor| cursor.bytes).sum();
    }

    pub(super) fn bytes(&self) -> usize {
        self.bytes + size_of_val(&*self.open)
    }

    pub(super) fn mark_atoms(&self, marks: &mut AtomMarks) {
        let mut seen = HashSet::default();
        self.open.iter().filter(|it| seen.insert(it.table.id)).for_each(|it| it.table.mark_atoms(marks));
    }
}
