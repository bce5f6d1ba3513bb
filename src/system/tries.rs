//! Tries: tables whose keys are terms, up to the names of their variables.

use std::sync::Arc;

use foldhash::HashMap;
use hashbrown::HashTable;

use crate::term::{AtomMarks, Cell, Coverage, Holes, Image, OwnedImage};

/// What a trie takes when it is empty, and an entry beside its two terms.
const TRIE_OVERHEAD: usize = 256;
const ENTRY_OVERHEAD: usize = 112;

/// For how many patterns of unbound parts a trie keeps an index.
const MOST_INDEXES: usize = 4;

/// A fork copies one when it first changes it.
#[derive(Clone, Default)]
pub struct Tries {
    all: Arc<HashMap<u64, Arc<Trie>>>,
    last_number: u64,
    /// Those up to this number were there when the program was sealed.
    last_sealed: u64,
    bytes: usize,
}

#[derive(Clone)]
pub struct Entry {
    pub key: OwnedImage,
    pub value: OwnedImage,
}

/// The serial numbers of the entries, by the [deep keys](crate::term::Store::deep_key) of their keys.
type Index = HashMap<Option<Cell>, Vec<u64>>;

#[derive(Clone, Default)]
pub struct Trie {
    /// Oldest first, each with a serial number that stays when the gaps are closed.
    entries: Vec<(u64, Option<Entry>)>,
    /// There are only gaps before this position.
    first: usize,
    /// The hash and the position of each key.
    positions: HashTable<(u32, u32)>,
    indexes: Vec<(Holes, Index)>,
    next_serial: u64,
    bytes: usize,
    /// Whether a sealed rule has made it.
    is_sealed: bool,
}

impl Tries {
    pub fn add(&mut self, is_sealed: bool) -> u64 {
        self.last_number += 1;
        self.bytes += TRIE_OVERHEAD;
        Arc::make_mut(&mut self.all)
            .insert(self.last_number, Arc::new(Trie { is_sealed, ..Trie::default() }));
        self.last_number
    }

    pub fn seal(&mut self) {
        self.last_sealed = self.last_number;
    }

    pub fn is_sealed(&self, number: u64) -> bool {
        number <= self.last_sealed || self.get(number).is_some_and(|trie| trie.is_sealed)
    }

    pub fn remove(&mut self, number: u64) {
        self.bytes -= Arc::make_mut(&mut self.all).remove(&number).map_or(0, |it| TRIE_OVERHEAD + it.bytes);
    }

    #[inline]
    pub fn get(&self, number: u64) -> Option<&Trie> {
        self.all.get(&number).map(Arc::as_ref)
    }

    #[inline]
    pub fn edit(&mut self, number: u64, change: impl FnOnce(&mut Trie)) {
        if let Some(trie) = Arc::make_mut(&mut self.all).get_mut(&number).map(Arc::make_mut) {
            self.bytes -= trie.bytes;
            change(trie);
            self.bytes += trie.bytes;
        }
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }

    pub fn mark_atoms(&self, marks: &mut AtomMarks) {
        for Entry { key, value } in
            self.all.values().flat_map(|trie| trie.entries.iter().flat_map(|it| &it.1))
        {
            key.mark_atoms(marks);
            value.mark_atoms(marks);
        }
    }
}

impl Entry {
    pub fn bytes(&self) -> usize {
        ENTRY_OVERHEAD + self.key.bytes() + self.value.bytes()
    }

    fn add_to(&self, serial: u64, (holes, index): &mut (Holes, Index)) {
        let (key, needed) = self.key.deep_key(Coverage::near(*holes));
        index.entry((needed == *holes).then_some(key)).or_default().push(serial);
    }
}

/// The table uses both ends of a hash.
fn widened(hash: u32) -> u64 {
    u64::from(hash) << u32::BITS | u64::from(hash)
}

impl Trie {
    pub fn len(&self) -> usize {
        self.positions.len()
    }

    /// The position of the entry with a key.
    #[inline]
    pub fn find(&self, key: &Image) -> Option<usize> {
        let hash = key.local_hash();
        let has_key = |at: u32| self.at(at as usize).is_some_and(|entry| *entry.key == *key);
        self.positions
            .find(widened(hash), |&(own, at)| own == hash && has_key(at))
            .map(|&(_, at)| at as usize)
    }

    #[inline]
    pub fn at(&self, position: usize) -> Option<&Entry> {
        self.entries.get(position)?.1.as_ref()
    }

    /// Adds an entry whose key is new.
    pub fn insert(&mut self, entry: Entry) {
        let (hash, at) = (entry.key.local_hash(), self.entries.len() as u32);
        self.positions.insert_unique(widened(hash), (hash, at), |&(hash, _)| widened(hash));
        self.indexes.iter_mut().for_each(|index| entry.add_to(self.next_serial, index));
        self.bytes += entry.bytes();
        self.entries.push((self.next_serial, Some(entry)));
        self.next_serial += 1;
    }

    pub fn replace(&mut self, position: usize, value: OwnedImage) {
        if let Some(entry) = &mut self.entries[position].1 {
            self.bytes += value.bytes();
            self.bytes -= std::mem::replace(&mut entry.value, value).bytes();
        }
    }

    pub fn delete(&mut self, position: usize) {
        let Some(entry) = self.entries[position].1.take() else { return };
        let hash = widened(entry.key.local_hash());
        if let Ok(found) = self.positions.find_entry(hash, |&(_, at)| at as usize == position) {
            found.remove();
        }
        self.bytes -= entry.bytes();
        if position == self.first {
            self.first += self.entries[position..].iter().take_while(|it| it.1.is_none()).count();
        }
        if self.entries.len() > 2 * self.len() + 16 {
            let mut closed = Trie::default();
            for (serial, entry) in std::mem::take(&mut self.entries) {
                closed.next_serial = serial;
                if let Some(entry) = entry {
                    closed.insert(entry);
                }
            }
            *self = Trie { next_serial: self.next_serial, ..closed };
        }
    }

    /// All entries so far have a lower one.
    pub fn next_serial(&self) -> u64 {
        self.next_serial
    }

    pub fn lacks_index(&self, holes: Holes) -> bool {
        self.indexes.len() < MOST_INDEXES && self.indexes.iter().all(|(own, _)| *own != holes)
    }

    pub fn add_index(&mut self, holes: Holes) {
        let mut index = (holes, Index::default());
        for (serial, entry) in self.entries.iter().filter_map(|(serial, it)| Some((*serial, it.as_ref()?))) {
            entry.add_to(serial, &mut index);
        }
        self.indexes.push(index);
    }

    /// The oldest entry from a serial number on whose key may unify with a term that has this deep key.
    pub fn next(&self, mut serial: u64, (key, holes): (Cell, Holes)) -> Option<(u64, &Entry)> {
        let index = self.indexes.iter().find(|(own, _)| *own == holes).map(|(_, index)| index);
        let entries = &self.entries[self.first..];
        loop {
            if let Some(index) = index {
                let next =
                    |serials: &Vec<u64>| serials.get(serials.partition_point(|&it| it < serial)).copied();
                serial = [Some(key), None].iter().filter_map(|key| next(index.get(key)?)).min()?;
            }
            let mut later = entries[entries.partition_point(|it| it.0 < serial)..].iter();
            let (own, entry) = if index.is_some() { later.next() } else { later.find(|it| it.1.is_some()) }?;
            match entry {
                Some(entry) => return Some((*own, entry)),
                None => serial = own + 1,
            }
        }
    }
}
