//! The atom table: a chained hash table in [`SharedVec`]s, so that a fork shares all of it.

use std::hash::BuildHasher;
use std::num::NonZeroU32;
use std::sync::Arc;

use super::names::TEXTS;
use super::text::Text;
use super::{Atom, BitSet, Cell, Indexed, SharedVec};

/// One more than the number of an entry.
type Link = Option<NonZeroU32>;

/// What an atom takes beside its text: its entry, its bucket and the header of its allocation.
const OVERHEAD: usize = 72;

#[derive(Clone, Default)]
struct Entry {
    text: Option<Text>,
    hash: u32,
    /// The next entry in the same bucket, or the next free one.
    next: Link,
}

#[derive(Clone)]
pub struct Atoms {
    entries: SharedVec<Entry>,
    buckets: SharedVec<Link>,
    free: Link,
    bytes: usize,
    hasher: foldhash::fast::RandomState,
}

/// The atoms that a collection has found in use.
pub struct AtomMarks(BitSet);

impl AtomMarks {
    pub fn mark(&mut self, atom: Atom) {
        self.0.insert(atom.0 as usize);
    }

    /// Marks the atoms in a run of whole heap objects.
    pub(super) fn mark_cells(&mut self, cells: &[Cell]) {
        atoms_in(cells).for_each(|atom| self.mark(atom));
    }
}

/// Every atom and functor name in a run of whole heap objects.
pub(super) fn atoms_in(cells: &[Cell]) -> impl Iterator<Item = Atom> {
    without_raw_words(cells).filter_map(Cell::named_atom)
}

pub(super) fn without_raw_words(cells: &[Cell]) -> impl Iterator<Item = Cell> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let cell = *cells.get(at)?;
        at += 1 + if cell.is_raw_header() { cell.raw_words() } else { 0 };
        Some(cell)
    })
}

fn link(number: usize) -> Link {
    NonZeroU32::new(number as u32 + 1)
}

fn number(link: NonZeroU32) -> usize {
    link.get() as usize - 1
}

impl Default for Atoms {
    fn default() -> Atoms {
        let (entries, buckets, hasher) = Default::default();
        let mut atoms = Atoms { entries, buckets, free: None, bytes: 0, hasher };
        atoms.buckets.grow_to(1024);
        for (position, text) in TEXTS.iter().enumerate() {
            let atom = atoms.intern(text);
            debug_assert_eq!(atom.0 as usize, position, "{text} is listed twice");
        }
        atoms
    }
}

impl Atoms {
    pub fn intern(&mut self, text: &str) -> Atom {
        let hash = self.hasher.hash_one(text) as u32;
        let mut next = self.buckets[self.bucket(hash)];
        while let Some(at) = next.map(number) {
            let entry = &self.entries[at];
            if entry.hash == hash && entry.text.as_ref().is_some_and(|own| *own.utf8 == *text) {
                return Atom(at as u32);
            }
            next = entry.next;
        }
        self.insert(text, hash)
    }

    #[inline]
    pub fn text(&self, atom: Atom) -> &str {
        self.entries[atom.0 as usize].text.as_ref().map_or("", |text| &text.utf8)
    }

    /// The text of an atom, to keep while the store changes.
    pub fn shared_text(&self, atom: Atom) -> Arc<str> {
        self.entries[atom.0 as usize].text.as_ref().map(|text| text.utf8.clone()).unwrap_or_default()
    }

    pub(super) fn indexed_text(&self, atom: Atom) -> Indexed<'_> {
        self.entries[atom.0 as usize].text.as_ref().map(Text::indexed).unwrap_or_default()
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// Whether the numbers that a functor has room for are running out.
    pub fn nearly_full(&self) -> bool {
        self.free.is_none() && self.entries.len() > Atom::LIMIT / 2
    }

    pub fn no_marks(&self) -> AtomMarks {
        AtomMarks(BitSet::new(self.entries.len()))
    }

    /// Frees every atom that is not marked.
    pub fn sweep(&mut self, marks: &AtomMarks) {
        for at in (TEXTS.len()..self.entries.len()).rev() {
            if !marks.0.contains(at) && self.entries[at].text.is_some() {
                self.remove(at);
            }
        }
    }

    fn bucket(&self, hash: u32) -> usize {
        hash as usize & (self.buckets.len() - 1)
    }

    fn insert(&mut self, text: &str, hash: u32) -> Atom {
        if self.free.is_none() && self.entries.len() == self.buckets.len() {
            self.double_buckets();
        }
        let at = self.free.map_or(self.entries.len(), number);
        self.entries.grow_to(at + 1);
        self.free = self.entries[at].next;
        let bucket = self.bucket(hash);
        let next = std::mem::replace(&mut self.buckets[bucket], link(at));
        let text = Text::new(text);
        self.bytes += OVERHEAD + text.footprint();
        self.entries[at] = Entry { text: Some(text), hash, next };
        Atom(at as u32)
    }

    fn remove(&mut self, at: usize) {
        let vacant = Entry { next: self.free, ..Entry::default() };
        let entry = std::mem::replace(&mut self.entries[at], vacant);
        self.free = link(at);
        self.bytes -= OVERHEAD + entry.text.map_or(0, |text| text.footprint());

        let bucket = self.bucket(entry.hash);
        let (mut before, mut current) = (None, self.buckets[bucket]);
        while let Some(other) = current.map(number).filter(|&other| other != at) {
            (before, current) = (Some(other), self.entries[other].next);
        }
        match before {
            Some(before) => self.entries[before].next = entry.next,
            None => self.buckets[bucket] = entry.next,
        }
    }

    /// Called only when no entry is free.
    fn double_buckets(&mut self) {
        let size = self.buckets.len() * 2;
        self.buckets = SharedVec::default();
        self.buckets.grow_to(size);
        for at in 0..self.entries.len() {
            let bucket = self.bucket(self.entries[at].hash);
            self.entries[at].next = std::mem::replace(&mut self.buckets[bucket], link(at));
        }
    }
}
