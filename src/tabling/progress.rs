//! What spares a pass the answers that an earlier one has used.
//!
//! A cursor goes through the answers of an incomplete table. Each pass over the clauses of a call opens the same
//! cursors in the same order, and more under new answers. So a cursor is known again by where it begins, and can go
//! on from where it ended. It goes back only for the answers under which another began, since that one may have more
//! to read.

use foldhash::fast::RandomState;
use indexmap::IndexMap;

use super::TableId;

/// Where in a pass a cursor begins: under which answer of which other, and after how many there.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Origin {
    under: Option<(usize, usize)>,
    ordinal: usize,
}

/// For each cursor, its table and the position to go on from. It lasts until the call is complete.
#[derive(Default)]
pub(super) struct Progress(IndexMap<Origin, (TableId, usize), RandomState>);

struct Cursor {
    table: TableId,
    /// Its number in the progress.
    number: usize,
    /// Of the answer in use, and how many cursors have begun under that.
    position: usize,
    begun: usize,
    /// The first position under which one did.
    revisit: Option<usize>,
}

/// The incomplete tables that one pass has begun to read, and has not read through.
#[derive(Default)]
pub(super) struct Cursors {
    open: Vec<Cursor>,
    begun: usize,
    /// Whether it has left the way of the earlier passes, as when a table has become complete in between.
    is_astray: bool,
}

impl Progress {
    pub fn bytes(&self) -> usize {
        self.0.len() * 2 * size_of::<(Origin, TableId, usize)>()
    }
}

impl Cursors {
    /// Gives the position to start from.
    pub fn begin(&mut self, table: TableId, progress: &mut Progress) -> usize {
        let (under, begun) = match self.open.last_mut() {
            Some(outer) => {
                outer.revisit.get_or_insert(outer.position);
                (Some((outer.number, outer.position)), &mut outer.begun)
            }
            None => (None, &mut self.begun),
        };
        *begun += 1;
        let entry = progress.0.entry(Origin { under, ordinal: *begun });
        let (number, (expected, position)) = (entry.index(), *entry.or_insert((table, 0)));
        self.open.push(Cursor { table, number, position, begun: 0, revisit: None });
        self.is_astray |= expected != table;
        if self.is_astray {
            progress.0.clear();
            return 0;
        }
        position
    }

    /// Notes the answer that the innermost cursor has come to.
    pub fn advance(&mut self, position: usize) {
        if let Some(cursor) = self.open.last_mut() {
            (cursor.position, cursor.begun) = (position, 0);
        }
    }

    pub fn end(&mut self, table: TableId, end: usize, progress: &mut Progress) {
        let Some(at) = self.open.iter().rposition(|cursor| cursor.table == table) else { return };
        let cursor = self.open.remove(at);
        if let Some((_, (_, position))) = progress.0.get_index_mut(cursor.number) {
            *position = cursor.revisit.unwrap_or(end);
        }
    }

    /// Notes that answers of a table were lost, as if its cursor had been cut short.
    pub fn lose(&mut self, table: TableId) {
        self.open.push(Cursor { table, number: usize::MAX, position: 0, begun: 0, revisit: None });
    }

    /// After the pass, a table whose cursor was cut short.
    pub fn unfinished(&self) -> Option<TableId> {
        self.open.first().map(|cursor| cursor.table)
    }
}
