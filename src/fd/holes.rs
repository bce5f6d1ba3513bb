//! The values that are missing between the ends of a small domain, as bits.
//!
//! They are the term `'$holes'(Word, ...)`, in which a value has the bit of its remainder. So the ends can move with no
//! change here, and a bit says nothing of a value beyond them. A domain that is wider than its bits has no holes.

use crate::term::names::atom;
use crate::term::{Cell, Functor, Place, Places, Store};

/// How many bits a word has.
pub(super) const WORD: i64 = u32::BITS as i64;

/// The number of its words is a power of two.
#[derive(Clone, Copy)]
pub(super) struct Holes(Places);

/// The bits of the values from the start of a word to one that is so far on.
#[inline(always)]
pub(super) fn bits_until(distance: i64) -> u32 {
    u32::MAX >> (WORD - 1 - distance.clamp(0, WORD - 1))
}

impl Holes {
    /// The most bits. The holes of a wider domain are kept as a list of ranges.
    pub const MOST: i64 = 64 * WORD;

    #[inline(always)]
    pub fn of(store: &Store, term: Cell) -> Option<Holes> {
        store.places_named(term, atom::HOLES).map(Holes)
    }

    /// Whether there can be bits for a domain whose ends are so far apart.
    pub fn can_cover(span: i64) -> bool {
        span < Holes::MOST
    }

    /// Those of a whole range whose ends are so far apart.
    pub fn none(store: &mut Store, span: i64) -> Cell {
        const ZEROS: [Cell; (Holes::MOST / WORD) as usize] = [Cell::int(0); _];
        let words = (span.clamp(0, Holes::MOST - 1) as usize / WORD as usize + 1).next_power_of_two();
        store.compound(Functor::new(atom::HOLES, words), &ZEROS[..words])
    }

    #[inline(always)]
    pub fn covers(self, span: i64) -> bool {
        span < WORD * self.0.iter().len() as i64
    }

    #[inline(always)]
    fn place(self, value: i64) -> Place {
        self.0.wrapping((value >> WORD.ilog2()) as usize)
    }

    #[inline(always)]
    fn word(self, store: &Store, value: i64) -> u64 {
        (store.get(self.place(value)).int_value() as u32).into()
    }

    #[inline(always)]
    pub fn has(self, store: &Store, value: i64) -> bool {
        self.word(store, value) >> (value & (WORD - 1)) & 1 != 0
    }

    /// The bits of a value and those above it.
    #[inline(always)]
    pub fn from(self, store: &Store, value: i64) -> u32 {
        let both = self.word(store, value.wrapping_add(WORD)) << WORD | self.word(store, value);
        (both >> (value & (WORD - 1))) as u32
    }

    /// The least value from one on that is no hole.
    #[inline(always)]
    pub fn first_from(self, store: &Store, mut value: i64) -> i64 {
        for _ in self.0.iter() {
            match self.from(store, value) {
                u32::MAX => value += WORD,
                bits => return value + i64::from(bits.trailing_ones()),
            }
        }
        value
    }

    /// The greatest value up to one that is no hole.
    #[inline(always)]
    pub fn last_until(self, store: &Store, mut value: i64) -> i64 {
        for _ in self.0.iter() {
            match self.from(store, value - (WORD - 1)) {
                u32::MAX => value -= WORD,
                bits => return value - i64::from(bits.leading_ones()),
            }
        }
        value
    }

    /// The bits between two ends, a word at a time, each with its first value.
    #[inline(always)]
    fn between(self, store: &Store, low: i64, high: i64) -> impl Iterator<Item = (i64, u32)> {
        let words = if self.covers(high - low) { (high - low) / WORD + 1 } else { 0 };
        let starts = (0..words).map(move |n| low + n * WORD);
        starts.map(move |start| (start, self.from(store, start) & bits_until(high - start)))
    }

    #[inline(always)]
    pub fn count(self, store: &Store, low: i64, high: i64) -> i64 {
        self.between(store, low, high).map(|(_, bits)| i64::from(bits.count_ones())).sum()
    }

    /// Shows `visit` the ends of each run of values between two ends.
    pub fn for_each_run(self, store: &Store, low: i64, high: i64, mut visit: impl FnMut(i64, i64)) {
        let mut first = low;
        for (start, mut bits) in self.between(store, low, high) {
            while bits != 0 {
                let hole = start + i64::from(bits.trailing_zeros());
                if first < hole {
                    visit(first, hole - 1);
                }
                (first, bits) = (hole + 1, bits & (bits - 1));
            }
        }
        if first <= high {
            visit(first, high);
        }
    }

    /// Adds the holes that some bits stand for, of which the lowest is that of `value`.
    #[inline(always)]
    pub fn punch(self, store: &mut Store, value: i64, bits: u32) {
        let both = u64::from(bits) << (value & (WORD - 1));
        for (value, bits) in [(value, both as u32), (value + WORD, (both >> WORD) as u32)] {
            if bits != 0 {
                let word = self.word(store, value) | u64::from(bits);
                store.assign(self.place(value), Cell::int(word as i64));
            }
        }
    }

    /// Adds the holes from one value to another.
    pub fn punch_all(self, store: &mut Store, first: i64, last: i64) {
        for start in (first..=last).step_by(WORD as usize) {
            self.punch(store, start, bits_until(last - start) & !self.from(store, start));
        }
    }
}
