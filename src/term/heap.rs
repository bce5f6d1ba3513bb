//! The heap's cells, and every unchecked access to them.
//!
//! The accessors trust their indices, which all come from pointers that the store made and the collector
//! keeps current. Debug builds check each one.

use dashu_int::Word;

use super::Cell;
use super::text::LONG_STRING;

#[derive(Default)]
pub(super) struct Heap(Vec<Cell>);

impl Heap {
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.0.len()
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> Cell {
        debug_assert!(index < self.len(), "read past the top of the heap");
        // SAFETY: a live pointer is below the top of the heap.
        unsafe { *self.0.get_unchecked(index) }
    }

    #[inline(always)]
    pub fn set(&mut self, index: usize, cell: Cell) {
        debug_assert!(index < self.len(), "write past the top of the heap");
        // SAFETY: as for `get`.
        unsafe { *self.0.get_unchecked_mut(index) = cell }
    }

    /// Appends the cells that `make` builds from their own first index, and returns that index.
    #[inline(always)]
    pub fn push<const N: usize>(&mut self, make: impl FnOnce(usize) -> [Cell; N]) -> usize {
        let at = self.len();
        if at + N > self.0.capacity() {
            self.grow(N);
        }
        // SAFETY: there is room for `N` more cells, and they are written before the length covers them.
        unsafe {
            self.0.as_mut_ptr().add(at).cast::<[Cell; N]>().write(make(at));
            self.0.set_len(at + N);
        }
        at
    }

    /// Appends an image, with its pointers moved to its new place, and returns its first index.
    #[inline]
    pub fn append_image(&mut self, image: &[Cell]) -> usize {
        let (base, mut at) = (self.len(), 0);
        self.0.reserve(image.len());
        let copy = &mut self.0.spare_capacity_mut()[..image.len()];
        while let Some(&cell) = image.get(at) {
            copy[at].write(cell.relocated(base));
            at += 1;
            if cell.is_raw_header() {
                std::hint::cold_path();
                let words = at..at + cell.raw_words();
                at = words.end;
                copy[words.clone()].write_copy_of_slice(&image[words]);
            }
        }
        // SAFETY: the loop has written each of the new cells.
        unsafe { self.0.set_len(base + image.len()) };
        base
    }

    #[cold]
    #[inline(never)]
    fn grow(&mut self, cells: usize) {
        self.0.reserve(cells);
    }

    /// Drops the cells from `len` up.
    #[inline(always)]
    pub fn cut_back(&mut self, len: usize) {
        debug_assert!(len <= self.len(), "the heap cannot be cut back upward");
        // SAFETY: `len` is an earlier top of the heap, so every cell below it is initialised.
        unsafe { self.0.set_len(len) }
    }

    #[inline(always)]
    pub fn cells(&self) -> &[Cell] {
        &self.0
    }

    #[inline(always)]
    pub fn cells_mut(&mut self) -> &mut Vec<Cell> {
        &mut self.0
    }

    /// The raw words after the header at `index`.
    fn raw(&self, index: usize) -> (&[Cell], usize) {
        let header = self.get(index);
        (&self.0[index + 1..][..header.raw_words()], header.raw_bytes())
    }

    /// The string whose header is at `index`, and its ruler if it is long.
    pub fn text(&self, index: usize) -> (&str, &[Cell]) {
        let (words, bytes, ruler) = match self.raw(index) {
            ([rest @ .., bytes], LONG_STRING..) => {
                let (words, ruler) = rest.split_at(bytes.index().div_ceil(size_of::<Cell>()));
                (words, bytes.index(), ruler)
            }
            (words, bytes) => (words, bytes, &[][..]),
        };
        // SAFETY: the words cover `bytes` bytes, which were copied from a `str` and never change.
        (unsafe { str::from_utf8_unchecked(std::slice::from_raw_parts(words.as_ptr().cast(), bytes)) }, ruler)
    }

    /// The digits of the big integer or the rational whose header is at `index`.
    pub fn digits(&self, index: usize) -> &[Word] {
        let (words, bytes) = self.raw(index);
        // SAFETY: the words cover `bytes` bytes, a cell is aligned for a `Word`, and any bits are one.
        unsafe { std::slice::from_raw_parts(words.as_ptr().cast(), bytes / size_of::<Word>()) }
    }
}
