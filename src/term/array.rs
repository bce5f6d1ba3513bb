//! Arrays that are updated in place.
//!
//! An array is the term `array(E0, E1, ...)`. A flag in its header says that it is *owned*, and only then is it written
//! in place. Compiled code calls [`Store::share`] before any other code can see it, which also shares its rows. So
//! ordinary terms never hold an owned array, and no program can see an update. A dict is owned in the same way, and counts as
//! an array wherever ownership is concerned.

use super::cell::{HOLDS_OWNED, OWNED};
use super::names::atom;
use super::{Cell, Exhausted, Functor, Store, Tag};

impl Functor {
    #[inline(always)]
    pub fn can_be_owned(self) -> bool {
        matches!(self.name(), atom::ARRAY | atom::DICT)
    }
}

impl Store {
    /// How many levels of structure may lie above an owned array, and how many arguments each may have. Sharing a term
    /// looks at no more.
    pub const HOLDER_DEPTH: u8 = 2;
    const HOLDER_ARITY: usize = 16;

    /// Whether a dereferenced term is a structure that compiled code may keep owned arrays in.
    #[inline(always)]
    pub fn may_hold_arrays(&self, term: Cell) -> bool {
        term.is_compound() && self.open(term).0.arity() <= Store::HOLDER_ARITY && !self.can_be_owned(term)
    }

    /// Whether a dereferenced term is a dict, or an array that is not empty.
    #[inline(always)]
    pub fn can_be_owned(&self, term: Cell) -> bool {
        term.tag() == Tag::Struct && self.open(term).0.can_be_owned()
    }

    /// Shares the arrays that lie at least so many levels below the top of a dereferenced term.
    #[inline(never)]
    pub fn share_within(&mut self, term: Cell, level: u8) {
        let share = |store: &mut Store, term, own| {
            if own >= level {
                store.share(term)
            }
        };
        let parts = |store: &Store, term| {
            store.places(if store.may_hold_arrays(term) { term } else { Cell::NIL }).iter()
        };
        share(self, term, 0);
        for part in parts(self, term) {
            let part = self.deref(self.get(part));
            share(self, part, 1);
            parts(self, part).for_each(|inner| share(self, self.deref(self.get(inner)), Store::HOLDER_DEPTH));
        }
    }

    /// Makes a new array owned, with its rows down to so many levels. Nothing else may refer to any of them.
    pub fn own(&mut self, array: Cell, levels: usize) {
        let mut work = vec![(array, levels)];
        while let Some((array, levels)) = work.pop() {
            let (Some(below), Some(1..)) = (levels.checked_sub(1), self.array_size(array)) else { continue };
            for place in self.places(array).iter() {
                if self.get(place) == place.reference() {
                    // An update must not bind a variable that has been read from here.
                    let var = self.new_var();
                    self.assign(place, var);
                } else if below > 0 {
                    work.push((self.deref(self.get(place)), below));
                }
            }
            let flags = if below > 0 { OWNED | HOLDS_OWNED } else { OWNED };
            self.assign_unchecked(
                array.index(),
                Cell::from_bits(self.heap.get(array.index()).bits() | flags),
            );
        }
    }

    /// The number of elements of a dereferenced term, if it is an array.
    #[inline(always)]
    pub fn array_size(&self, term: Cell) -> Option<usize> {
        if term.tag() == Tag::Struct {
            let functor = Functor::from_header(self.heap.get(term.index()));
            (functor.name() == atom::ARRAY).then_some(functor.arity())
        } else {
            (term == atom::ARRAY.cell()).then_some(0)
        }
    }

    /// The heap index of an element, if `array` is an array and `index` a small integer within it.
    #[inline(always)]
    pub(in crate::trusted) fn element_index(&self, array: Cell, index: Cell) -> Option<usize> {
        (index.is_int() && index.position() < self.array_size(array)?)
            .then(|| array.index() + 1 + index.index())
    }

    #[inline(always)]
    pub fn is_owned(&self, term: Cell) -> bool {
        term.tag() == Tag::Struct && self.heap.get(term.index()).bits() & OWNED != 0
    }

    /// Whether a row of this dereferenced, non-empty array may be owned.
    #[inline(always)]
    pub(in crate::trusted) fn holds_owned(&self, array: Cell) -> bool {
        self.heap.get(array.index()).bits() & HOLDS_OWNED != 0
    }

    /// Writes a dereferenced value to the element at heap index `slot` of an owned array.
    #[inline(always)]
    pub(in crate::trusted) fn set_element(&mut self, array: Cell, slot: usize, value: Cell) {
        if self.is_owned(value) {
            // Not trailed: the flag only says "may".
            self.heap.set(array.index(), Cell::from_bits(self.heap.get(array.index()).bits() | HOLDS_OWNED));
            if self.heap.get(slot) == value {
                return;
            }
        }
        self.assign_unchecked(slot, value);
    }

    /// An owned copy of a dereferenced, non-empty array. An unbound element keeps its own cell in the
    /// original, so assigning the copy's slot does not bind it.
    pub(in crate::trusted) fn owned_copy(&mut self, array: Cell) -> Result<Cell, Exhausted> {
        let (functor, first) = self.open_unchecked(array);
        self.reserve(functor.arity() + 1)?;
        let at = self.heap.push(|_| [Cell::from_bits(functor.header().bits() | OWNED)]);
        self.heap.cells_mut().extend_from_within(first..first + functor.arity());
        Ok(Cell::pointer(Tag::Struct, at))
    }

    /// Takes a snapshot of a dereferenced term: until backtracking, no part of it is written in place.
    #[inline(always)]
    pub fn share(&mut self, term: Cell) {
        if self.is_owned(term) {
            self.disown(term);
        }
    }

    #[inline(never)]
    fn disown(&mut self, array: Cell) {
        self.has_taken_snapshots = true;
        let mut rows = Vec::new();
        let mut next = Some(array);
        while let Some(array) = next {
            let (functor, first) = self.open_unchecked(array);
            if self.holds_owned(array) {
                rows.extend(
                    self.heap.cells()[first..][..functor.arity()].iter().filter(|&&row| self.is_owned(row)),
                );
            }
            self.assign_unchecked(array.index(), functor.header());
            next = rows.pop();
        }
    }
}
