//! Arrays that are updated in place.
//!
//! An array is the term `array(E0, E1, ...)`. A flag in its header says that one state variable, or one
//! slot of an owned array, *owns* it; only then is it written in place. Compiled state code calls
//! [`Store::share`] before any other code can see it, which also shares its rows. So ordinary terms
//! never hold an owned array, and no program can see an update.

use super::cell::{HOLDS_OWNED, OWNED};
use super::names::atom;
use super::{Cell, Exhausted, Functor, Store, Tag};

impl Store {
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
        self.array_copies += 1;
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
