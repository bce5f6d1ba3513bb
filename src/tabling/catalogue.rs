//! Every table by its call: a chained hash table in [`SharedVec`]s, so that a fork shares all of it.

use std::sync::Arc;

use super::table::{Table, TableId};
use crate::term::{AtomMarks, SharedVec};

const LEAST_BUCKETS: usize = 256;

#[derive(Clone, Default)]
pub(super) enum Entry {
    #[default]
    Vacant,
    /// It has this place among the incomplete tables.
    Filling(usize),
    Complete(Arc<Table>),
}

#[derive(Clone, Default)]
struct Slot {
    entry: Entry,
    serial: u32,
    hash: u32,
    /// The next slot in the same bucket, or the next free one. A link is one more than a number, or zero.
    next: u32,
}

#[derive(Clone, Default)]
pub(super) struct Catalogue {
    slots: SharedVec<Slot, 32>,
    buckets: SharedVec<u32, LEAST_BUCKETS>,
    free: u32,
    serial: u32,
    /// The last serial number of the engine that this was forked from.
    inherited: u32,
    count: usize,
    /// Of the complete tables.
    bytes: usize,
}

fn slot_of(id: TableId) -> usize {
    id as u32 as usize
}

impl Catalogue {
    pub fn fork(&self) -> Catalogue {
        Catalogue { inherited: self.serial, ..self.clone() }
    }

    pub fn clear(&mut self) {
        *self = Catalogue { serial: self.serial, ..Catalogue::default() };
    }

    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    fn bucket(&self, hash: u32) -> usize {
        hash as usize & (self.buckets.len() - 1)
    }

    /// The slots of a bucket.
    #[inline]
    fn chain(&self, hash: u32) -> impl Iterator<Item = (usize, &Slot)> {
        let follow = |link: u32| link.checked_sub(1).map(|at| (at as usize, &self.slots[at as usize]));
        let first = if self.is_empty() { 0 } else { self.buckets[self.bucket(hash)] };
        std::iter::successors(follow(first), move |(_, slot)| follow(slot.next))
    }

    /// The tables whose calls have a hash.
    #[inline]
    pub fn candidates(&self, hash: u32) -> impl Iterator<Item = &Entry> {
        self.chain(hash).filter(move |(_, slot)| slot.hash == hash).map(|(_, slot)| &slot.entry)
    }

    pub fn has(&self, id: TableId) -> bool {
        self.slots.get(slot_of(id)).is_some_and(|slot| u64::from(slot.serial) == id >> u32::BITS)
    }

    pub fn complete_tables(&self) -> impl Iterator<Item = &Arc<Table>> {
        self.slots
            .iter()
            .filter_map(|slot| if let Entry::Complete(table) = &slot.entry { Some(table) } else { None })
    }

    /// Makes a slot for a table that is to be filled.
    pub fn insert(&mut self, hash: u32, place: usize) -> TableId {
        // A fork bears longer chains, so that a few new tables never make it copy those of its base.
        if self.count >= self.buckets.len() * if self.inherited == 0 { 1 } else { 2 } {
            self.grow();
        }
        let at = self.free.checked_sub(1).map_or(self.slots.len(), |at| at as usize);
        self.serial = self.serial % u32::MAX + 1;
        self.count += 1;
        let bucket = self.bucket(hash);
        let next = std::mem::replace(&mut self.buckets[bucket], at as u32 + 1);
        let slot = Slot { entry: Entry::Filling(place), serial: self.serial, hash, next };
        self.free = std::mem::replace(&mut self.slots[at], slot).next;
        u64::from(self.serial) << u32::BITS | at as u64
    }

    fn grow(&mut self) {
        let mut buckets = vec![0; (4 * self.buckets.len()).max(LEAST_BUCKETS)];
        let mask = buckets.len() - 1;
        for at in 0..self.slots.len() {
            let slot = &mut self.slots[at];
            if slot.serial != 0 {
                slot.next = std::mem::replace(&mut buckets[slot.hash as usize & mask], at as u32 + 1);
            }
        }
        self.buckets = buckets.into_iter().collect();
    }

    pub fn complete(&mut self, table: Arc<Table>) {
        self.bytes += table.bytes();
        let at = slot_of(table.id);
        self.slots[at].entry = Entry::Complete(table);
    }

    /// Gives what the slot of a table had, unless the table is gone already.
    pub fn remove(&mut self, id: TableId) -> Option<Entry> {
        let at = Some(slot_of(id)).filter(|_| self.has(id))?;
        let Slot { hash, next, .. } = self.slots[at];
        let (before, bucket) =
            (self.chain(hash).find(|(_, slot)| slot.next as usize == at + 1), self.bucket(hash));
        match before.map(|(before, _)| before) {
            Some(before) => self.slots[before].next = next,
            None => self.buckets[bucket] = next,
        }
        let Slot { entry, .. } =
            std::mem::replace(&mut self.slots[at], Slot { next: self.free, ..Slot::default() });
        (self.free, self.count) = (at as u32 + 1, self.count - 1);
        self.bytes -= if let Entry::Complete(table) = &entry { table.bytes() } else { 0 };
        Some(entry)
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }

    pub fn mark_atoms(&self, marks: &mut AtomMarks) {
        let spared =
            if marks.spares_inherited() && self.inherited <= self.serial { self.inherited } else { 0 };
        let own = self.complete_tables().filter(|table| table.id >> u32::BITS > u64::from(spared));
        own.for_each(|table| table.mark_atoms(marks));
    }
}
