//! The atom table: a chained hash table in [`SharedVec`]s, so that a fork shares all of it.

use std::hash::BuildHasher;
use std::num::NonZeroU32;
use std::sync::Arc;

use super::Dialect;
use super::bit_set::WORD;
use super::names::{TEXTS, atom};
use super::text::Text;
use super::{Atom, BitSet, Cell, Functor, Indexed, Opaque, SharedVec, Tag};

/// One more than the number of a record.
type Link = Option<NonZeroU32>;

const FIRST_BUCKETS: usize = 2048;

/// What an atom takes beside its text: its record, its bucket and the header of its allocation.
const OVERHEAD: usize = 80;

/// What a host's value is taken to hold beyond its own size, so that many of them start a collection.
const OPAQUE_OVERHEAD: usize = 1024;

/// The least growth, in bytes, after which a line of forks collects the atoms that it has inherited.
const INHERITED_GROWTH: usize = 8 << 20;

#[derive(Clone, Default)]
struct Record {
    text: Option<Text>,
    hash: u32,
    /// The next record in the same bucket, or the next free one.
    next: Link,
}

pub struct Atoms {
    records: SharedVec<Record, 32>,
    buckets: SharedVec<Link, 256>,
    free: Link,
    bytes: usize,
    hasher: foldhash::fast::RandomState,
    /// The atom of each ASCII character.
    characters: [Atom; 128],
    /// How many atoms every table starts with. These are never freed.
    permanent: usize,
    /// How many records a fork has from its base. A collection spares them, and so need not look at the
    /// clauses that the two share.
    inherited: usize,
    /// The size past which they are spared no longer, or forks of forks would pile up garbage.
    spared_until: usize,
    /// In the standard the empty list is the atom `'[]'`. Otherwise no text finds it.
    pub(super) dialect: Dialect,
}

impl Record {
    /// No text finds a record that has one.
    fn opaque(&self) -> Option<&Opaque> {
        self.text.as_ref()?.opaque()
    }

    fn bytes(&self) -> usize {
        let held = self.opaque().map_or(0, |opaque| OPAQUE_OVERHEAD + size_of_val(&*opaque.0));
        OVERHEAD + self.text.as_ref().map_or(0, Text::footprint) + held
    }
}

/// The atoms that a collection has found in use.
pub struct AtomMarks {
    spared: usize,
    /// Counted from the first atom that is not spared.
    marked: BitSet,
    /// Empty between uses.
    listed: BitSet,
}

impl AtomMarks {
    pub fn mark(&mut self, atom: Atom) {
        if let Some(number) = (atom.0 as usize).checked_sub(self.spared) {
            self.marked.insert(number);
        }
    }

    pub fn has(&self, atom: Atom) -> bool {
        (atom.0 as usize).checked_sub(self.spared).is_none_or(|number| self.marked.contains(number))
    }

    /// Some atoms without their repeats.
    pub fn distinct(&mut self, atoms: impl Iterator<Item = Atom>) -> Vec<Atom> {
        self.listed.0.resize(self.marked.0.len() + self.spared.div_ceil(WORD), 0);
        let distinct: Vec<Atom> = atoms.filter(|atom| self.listed.insert(atom.0 as usize)).collect();
        distinct.iter().for_each(|atom| self.listed.remove(atom.0 as usize));
        distinct
    }

    /// Whether the atoms that a fork has from its base need no marks.
    pub fn spares_inherited(&self) -> bool {
        self.spared > 0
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
        let (records, buckets, hasher) = Default::default();
        let mut atoms = Atoms {
            records,
            buckets,
            free: None,
            bytes: 0,
            hasher,
            characters: [Atom(0); _],
            permanent: 0,
            inherited: 0,
            spared_until: usize::MAX,
            dialect: Dialect::Everyday,
        };
        atoms.buckets[FIRST_BUCKETS - 1] = None;
        for (position, text) in TEXTS.iter().enumerate() {
            let atom = atoms.look_up(text);
            debug_assert_eq!(atom.0 as usize, position, "{text} is listed twice");
        }
        atoms.characters =
            std::array::from_fn(|code| atoms.look_up(char::from(code as u8).encode_utf8(&mut [0; 1])));
        atoms.permanent = atoms.records.len();
        atoms
    }
}

impl Atoms {
    /// The same atoms. New ones are numbered after all of these.
    pub fn fork(&self) -> Atoms {
        Atoms {
            records: self.records.clone(),
            buckets: self.buckets.clone(),
            free: None,
            hasher: self.hasher.clone(),
            inherited: self.records.len(),
            spared_until: self.spared_until.min(2 * self.bytes + INHERITED_GROWTH),
            ..*self
        }
    }

    pub fn spared_until(&self) -> usize {
        self.spared_until
    }

    /// Lets collections free inherited atoms too, if the table has grown enough or memory is short.
    pub fn review_inherited(&mut self, is_memory_short: bool) {
        if is_memory_short || self.bytes > self.spared_until || self.nearly_full() {
            self.spared_until = usize::MAX;
            for at in 0..std::mem::take(&mut self.inherited) {
                if self.records[at].text.is_none() {
                    self.records[at].next = std::mem::replace(&mut self.free, link(at));
                }
            }
        }
    }

    #[inline]
    pub fn intern(&mut self, text: &str) -> Atom {
        if let &[code] = text.as_bytes() { self.characters[usize::from(code)] } else { self.look_up(text) }
    }

    fn look_up(&mut self, text: &str) -> Atom {
        let hash = self.hasher.hash_one(text) as u32;
        let has_text = |record: &Record| record.text.as_ref().is_some_and(|own| *own.utf8 == *text);
        let found = self.find(hash, |record| has_text(record) && record.opaque().is_none());
        let found = found.filter(|&found| self.is_spelled(found));
        found.unwrap_or_else(|| self.insert(hash, |_| Text::new(text)))
    }

    /// Whether a name is an atom that has a text, and not the empty list.
    #[inline(always)]
    pub fn is_spelled(&self, name: Atom) -> bool {
        name != atom::NIL || self.dialect == Dialect::Iso
    }

    pub fn intern_opaque(&mut self, opaque: &Opaque) -> Atom {
        self.intern_numbered(opaque, None)
    }

    /// A new atom shows this number, or else its own.
    pub fn intern_numbered(&mut self, opaque: &Opaque, shown: Option<usize>) -> Atom {
        let hash = self.hasher.hash_one(opaque) as u32;
        let text = |number| Text::of_handle(opaque.clone(), shown.unwrap_or(number));
        let found = self.find(hash, |record| record.opaque() == Some(opaque));
        found.unwrap_or_else(|| self.insert(hash, text))
    }

    #[inline]
    fn find(&self, hash: u32, fits: impl Fn(&Record) -> bool) -> Option<Atom> {
        let mut next = *self.buckets.get(self.bucket(hash))?;
        while let Some(at) = next.map(number) {
            let record = &self.records[at];
            if record.hash == hash && fits(record) {
                return Some(Atom(at as u32));
            }
            next = record.next;
        }
        None
    }

    /// A hash that stays the same if the atom is freed and made again, here or in a fork.
    #[inline]
    pub fn lasting_hash(&self, atom: Atom) -> u32 {
        self.records[atom.0 as usize].hash
    }

    /// The same, for the key of a term.
    #[inline]
    pub fn lasting_key(&self, key: Cell) -> u64 {
        let arity = if key.tag() == Tag::Header { Functor::from_header(key).arity() as u64 } else { 0 };
        key.named_atom()
            .map_or(key.bits(), |name| u64::from(self.lasting_hash(name)) << u32::BITS | arity << 4 | 1)
    }

    pub fn opaque(&self, atom: Atom) -> Option<&Opaque> {
        self.records[atom.0 as usize].opaque()
    }

    #[inline]
    pub fn text(&self, atom: Atom) -> &str {
        self.records[atom.0 as usize].text.as_ref().map_or("", |text| &text.utf8)
    }

    /// The text of an atom, to keep while the store changes.
    pub fn shared_text(&self, atom: Atom) -> Arc<str> {
        self.records[atom.0 as usize].text.as_ref().map(|text| text.utf8.clone()).unwrap_or_default()
    }

    pub(super) fn indexed_text(&self, atom: Atom) -> Indexed<'_> {
        self.records[atom.0 as usize].text.as_ref().map(Text::indexed).unwrap_or_default()
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// Whether the numbers that a functor has room for are running out.
    pub fn nearly_full(&self) -> bool {
        self.free.is_none() && self.records.len() > Atom::LIMIT / 2
    }

    pub fn no_marks(&self) -> AtomMarks {
        let marked = BitSet::new(self.records.len() - self.inherited);
        AtomMarks { spared: self.inherited, marked, listed: BitSet::new(0) }
    }

    /// Frees every atom that is not marked.
    pub fn sweep(&mut self, marks: &AtomMarks) {
        for at in (self.permanent.max(marks.spared)..self.records.len()).rev() {
            if !marks.marked.contains(at - marks.spared) && self.records[at].text.is_some() {
                self.remove(at);
            }
        }
    }

    fn bucket(&self, hash: u32) -> usize {
        hash as usize & (self.buckets.len() - 1)
    }

    fn insert(&mut self, hash: u32, text: impl FnOnce(usize) -> Text) -> Atom {
        // A fork bears longer chains, so that a few new atoms never make it rehash those of its base.
        let capacity = self.buckets.len() / if self.inherited == 0 { 2 } else { 1 };
        if self.free.is_none() && self.records.len() >= capacity {
            self.double_buckets();
        }
        let at = self.free.map_or(self.records.len(), number);
        let bucket = self.bucket(hash);
        let next = std::mem::replace(&mut self.buckets[bucket], link(at));
        let record = Record { text: Some(text(at)), hash, next };
        self.bytes += record.bytes();
        self.free = std::mem::replace(&mut self.records[at], record).next;
        Atom(at as u32)
    }

    fn remove(&mut self, at: usize) {
        let vacant = Record { next: self.free, ..Record::default() };
        let record = std::mem::replace(&mut self.records[at], vacant);
        self.free = link(at);
        self.bytes -= record.bytes();

        let bucket = self.bucket(record.hash);
        let (mut before, mut current) = (None, self.buckets[bucket]);
        while let Some(other) = current.map(number).filter(|&other| other != at) {
            (before, current) = (Some(other), self.records[other].next);
        }
        match before {
            Some(before) => self.records[before].next = record.next,
            None => self.buckets[bucket] = record.next,
        }
    }

    fn double_buckets(&mut self) {
        let mut buckets = vec![None; self.buckets.len() * 2];
        let mask = buckets.len() - 1;
        // Later records go in front, so the atom `'[]'` stays before the empty list.
        for at in 0..self.records.len() {
            let record = &mut self.records[at];
            if record.text.is_some() {
                record.next = std::mem::replace(&mut buckets[record.hash as usize & mask], link(at));
            }
        }
        self.buckets = buckets.into_iter().collect();
    }
}
