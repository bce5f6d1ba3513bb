//! What spares a pass the answers that an earlier one has used.
//!
//! Each pass over the clauses of a call begins the same readings of incomplete tables in the same order, and more
//! under new answers. So a reading is known again by where it begins, and can go on from where it ended. It goes
//! back only for the answers under which another reading began, since that one may have more to read.

use foldhash::fast::RandomState;
use indexmap::IndexMap;

use super::TableId;

/// Where in a pass a reading begins: under which answer of which other, and after how many there.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Origin {
    under: Option<(usize, usize)>,
    ordinal: usize,
}

/// For each reading, its table and the position to go on from. It lasts until the call is complete.
#[derive(Default)]
pub(super) struct Progress(IndexMap<Origin, (TableId, usize), RandomState>);

struct Reading {
    table: TableId,
    /// Its number in the progress.
    number: usize,
    /// Of the answer in use, and how many readings have begun under that.
    position: usize,
    begun: usize,
    /// The first position under which one did.
    revisit: Option<usize>,
}

/// The incomplete tables that one pass has begun to read, and has not read through.
#[derive(Default)]
pub(super) struct Readings {
    open: Vec<Reading>,
    begun: usize,
    /// Whether it has left the way of the earlier passes, as when a table has become complete in between.
    is_astray: bool,
}

impl Progress {
    pub fn bytes(&self) -> usize {
        self.0.len() * 2 * size_of::<(Origin, TableId, usize)>()
    }
}

impl Readings {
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
        self.open.push(Reading { table, number, position, begun: 0, revisit: None });
        self.is_astray |= expected != table;
        if self.is_astray {
            progress.0.clear();
            return 0;
        }
        position
    }

    /// Notes the answer that the innermost reading has come to.
    pub fn advance(&mut self, position: usize) {
        if let Some(reading) = self.open.last_mut() {
            (reading.position, reading.begun) = (position, 0);
        }
    }

    pub fn end(&mut self, table: TableId, end: usize, progress: &mut Progress) {
        let Some(at) = self.open.iter().rposition(|reading| reading.table == table) else { return };
        let reading = self.open.remove(at);
        if let Some((_, (_, position))) = progress.0.get_index_mut(reading.number) {
            *position = reading.revisit.unwrap_or(end);
        }
    }

    /// Notes that answers of a table were lost, as if its reading had been cut short.
    pub fn lose(&mut self, table: TableId) {
        self.open.push(Reading { table, number: usize::MAX, position: 0, begun: 0, revisit: None });
    }

    /// After the pass, a table whose reading was cut short.
    pub fn unfinished(&self) -> Option<TableId> {
        self.open.first().map(|reading| reading.table)
    }
}
