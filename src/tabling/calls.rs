//! Every table, by its call and by its id.

use super::id::{SLOT_BITS, TableId, slot};
use super::index::{Index, Key};
use super::table::{Table, cost};
use crate::term::{Cell, Image, Stored};

/// What a table takes beside its terms, with its share of the slots and the index.
const TABLE_OVERHEAD: usize = size_of::<Call>() + 64;

pub(super) struct Call {
    pub id: TableId,
    pub goal: Stored,
    pub table: Table,
}

#[derive(Default)]
pub(super) struct Calls {
    slots: Vec<Option<Box<Call>>>,
    free: Vec<usize>,
    index: Index,
    serial: TableId,
    bytes: usize,
}

impl Calls {
    #[inline]
    pub fn get(&self, id: TableId) -> Option<&Call> {
        self.slots.get(slot(id))?.as_deref().filter(|own| own.id == id)
    }

    #[inline]
    pub fn change<T>(&mut self, id: TableId, change: impl FnOnce(&mut Table) -> T) -> Option<T> {
        let table = &mut self.slots.get_mut(slot(id))?.as_mut().filter(|own| own.id == id)?.table;
        self.bytes -= table.bytes();
        let result = change(table);
        self.bytes += table.bytes();
        Some(result)
    }

    /// The table of a call, which is made if there is none.
    pub fn table_of(&mut self, call: &Image) -> TableId {
        let key = Key::new(call);
        let found = self.index.find(key, |at| self.slots[at].as_ref().map(|own| own.goal.image()));
        if let Some(own) = found.and_then(|at| self.slots[at].as_ref()) {
            return own.id;
        }
        let at = self.free.pop().unwrap_or_else(|| {
            self.slots.push(None);
            self.slots.len() - 1
        });
        self.serial = self.serial % (Cell::MAX_INT >> SLOT_BITS) + 1;
        let (id, call) = (self.serial << SLOT_BITS | at as TableId, Stored::from(call));
        self.bytes += TABLE_OVERHEAD + cost(&call);
        self.index.insert(key, at);
        self.slots[at] = Some(Box::new(Call { id, goal: call, table: Table::default() }));
        id
    }

    /// Keeps a table for those that have its id, but gives its call another.
    pub fn hide(&mut self, id: TableId) {
        if let Some(own) = self.slots[slot(id)].as_ref().filter(|own| own.id == id) {
            self.index.remove(Key::new(own.goal.image()), slot(id));
        }
    }

    pub fn remove(&mut self, id: TableId) {
        let Some(own) = self.slots.get_mut(slot(id)).and_then(|it| it.take_if(|own| own.id == id)) else {
            return;
        };
        self.index.remove(Key::new(own.goal.image()), slot(id));
        self.bytes -= TABLE_OVERHEAD + cost(&own.goal) + own.table.bytes();
        self.free.push(slot(id));
        if self.free.len() == self.slots.len() {
            *self = Calls { serial: self.serial, ..Calls::default() };
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = &Call> {
        self.slots.iter().flatten().map(|own| &**own)
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }
}
