//! Images: pieces of heap whose indices start at zero.
//!
//! A pointer in an image means nothing on a heap, so the other modules never get one as a [`Cell`].

use std::hash::{BuildHasher, Hasher};

use foldhash::fast::FixedState;

use super::atoms::without_raw_words;
use super::deep_key::deep_key_in;
use super::{AtomMarks, Cell, Coverage, Holes, Tag};

/// A whole term, in its first cell.
#[derive(PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Image(pub(super) [Cell]);

/// One cell of an image.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Part(pub(super) Cell);

/// An image of its own, which takes no allocation if it is one cell.
#[derive(Clone)]
pub struct OwnedImage(Cells);

#[derive(Clone)]
enum Cells {
    One(Cell),
    Many(Box<[Cell]>),
}

/// Images that lie end to end, each with a number. The word before each holds its length and that number.
#[derive(Default)]
pub struct ImageLog(Vec<Cell>);

impl Image {
    #[inline(always)]
    pub(super) fn of(cells: &[Cell]) -> &Image {
        // SAFETY: the two types have the same layout.
        unsafe { &*(std::ptr::from_ref(cells) as *const Image) }
    }

    #[inline(always)]
    pub fn parts(&self) -> &[Part] {
        // SAFETY: a part has the layout of a cell.
        unsafe { std::slice::from_raw_parts(self.0.as_ptr().cast(), self.0.len()) }
    }

    #[inline]
    pub fn is_ground(&self) -> bool {
        without_raw_words(&self.0).all(|cell| cell.tag() != Tag::Var)
    }

    /// A hash whose low bits are close for images that differ only a little in their last cell. Answers often come in
    /// such runs, and a large hash table then finds them in the cache.
    #[inline]
    pub fn local_hash(&self) -> u32 {
        const RUN: usize = 32;
        let Some((last, rest)) = self.0.split_last() else { return 0 };
        let mut hasher = FixedState::default().build_hasher();
        rest.iter().for_each(|cell| hasher.write_u64(cell.bits()));
        hasher.write_usize(last.index() / RUN);
        ((hasher.finish() >> u32::BITS) as u32).wrapping_add((last.index() % RUN) as u32 * (1 << 25 | 1))
    }

    /// The [`Store::deep_key`](super::Store::deep_key) of the term.
    pub fn deep_key(&self, coverage: Coverage) -> (Cell, Holes) {
        deep_key_in(&self.0, &self.0[..1], coverage, |part| part, Cell::bits)
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.0)
    }

    pub fn mark_atoms(&self, marks: &mut AtomMarks) {
        marks.mark_cells(&self.0);
    }
}

impl From<&Image> for OwnedImage {
    #[inline]
    fn from(Image(cells): &Image) -> OwnedImage {
        OwnedImage(if let [only] = *cells { Cells::One(only) } else { Cells::Many(cells.into()) })
    }
}

impl std::ops::Deref for OwnedImage {
    type Target = Image;

    #[inline(always)]
    fn deref(&self) -> &Image {
        Image::of(match &self.0 {
            Cells::One(only) => std::slice::from_ref(only),
            Cells::Many(cells) => cells,
        })
    }
}

impl Part {
    /// An atom or a small integer, which is the same in an image as on a heap.
    #[inline(always)]
    pub fn constant(self) -> Option<Cell> {
        self.0.is_immediate().then_some(self.0)
    }
}

impl ImageLog {
    /// The position after the last image.
    pub fn end(&self) -> usize {
        self.0.len()
    }

    /// The image at a position that [`ImageLog::end`] once gave, its number, and the position after it.
    #[inline]
    pub fn get(&self, position: usize) -> (&Image, usize, usize) {
        let word = self.0[position].bits();
        let end = position + 1 + word as u32 as usize;
        (Image::of(&self.0[position + 1..end]), (word >> u32::BITS) as usize, end)
    }

    /// Whether every position would still fit 32 bits.
    #[inline]
    pub fn has_room_for(&self, image: &Image) -> bool {
        u32::try_from(self.0.len() + 1 + image.0.len()).is_ok()
    }

    #[inline]
    pub fn push(&mut self, image: &Image, number: usize) {
        // Most logs have one image.
        if self.0.is_empty() {
            self.0.reserve_exact(1 + image.0.len());
        }
        self.0.push(Cell::from_bits((number as u64) << u32::BITS | image.0.len() as u64));
        self.0.extend_from_slice(&image.0);
    }

    pub fn set_number(&mut self, position: usize, number: usize) {
        let length = self.0[position].bits() as u32;
        self.0[position] = Cell::from_bits((number as u64) << u32::BITS | u64::from(length));
    }

    pub fn shrink_to_fit(&mut self) {
        self.0.shrink_to_fit();
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.0)
    }
}
