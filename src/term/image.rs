//! Images: pieces of heap whose indices start at zero.
//!
//! A pointer in an image means nothing on a heap, so the other modules never get one as a [`Cell`].

use std::hash::{BuildHasher, Hasher};
use std::ops::Range;

use foldhash::fast::FixedState;

use super::atoms::{atoms_in, without_raw_words};
use super::deep_key::deep_key_in;
use super::inspect::key_in;
use super::{Atom, AtomMarks, Atoms, Cell, Coverage, Functor, Holes, Tag};

/// A whole term, in its first cell.
#[derive(PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Image(pub(super) [Cell]);

/// One cell of an image.
#[derive(Clone, Copy, Default)]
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

    /// That of no term, for constants to be parts of.
    #[inline(always)]
    pub fn empty<'i>() -> &'i Image {
        Image::of(&[])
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
        self.deep_key_of(&self.parts()[..1], coverage)
    }

    /// The same, for some of its parts.
    pub fn deep_key_of(&self, parts: &[Part], coverage: Coverage) -> (Cell, Holes) {
        deep_key_in(&self.0, Part::cells(parts), coverage, |part| part, Cell::bits)
    }

    /// The same, as [`Store::lasting_deep_key`](super::Store::lasting_deep_key) makes it, unless they have a variable
    /// outside the holes.
    pub fn lasting_deep_key(&self, atoms: &Atoms, parts: &[Part], holes: Holes) -> Option<u64> {
        let (parts, bits) = (Part::cells(parts), |key| atoms.lasting_key(key));
        let (key, needed) = deep_key_in(&self.0, parts, Coverage::near(holes), |part| part, bits);
        (needed == holes).then_some(key.bits())
    }

    /// [`Store::key`](super::Store::key) for a part.
    #[inline]
    pub fn key(&self, part: Part) -> Option<Cell> {
        key_in(&self.0, part.0)
    }

    /// Whether a part could unify with a term that has a key.
    #[inline(always)]
    pub fn admits_key(&self, part: Part, key: Cell) -> bool {
        key == part.0 || part.0.is_var() || self.key(part) == Some(key)
    }

    /// Where the arguments of the part at a position lie.
    pub fn args(&self, position: usize) -> Range<usize> {
        let part = self.0[position];
        let at = part.index();
        match part.tag() {
            Tag::Struct => at + 1..at + 1 + Functor::from_header(self.0[at]).arity(),
            Tag::List => at..at + 2,
            _ => 0..0,
        }
    }

    /// Each atom and each name of a structure.
    pub fn named_atoms(&self) -> impl Iterator<Item = Atom> {
        atoms_in(&self.0)
    }

    /// The functor of each structure in the term.
    pub fn functors(&self) -> impl Iterator<Item = Functor> {
        let headers =
            without_raw_words(&self.0).filter(|cell| cell.tag() == Tag::Header && !cell.is_raw_header());
        headers.map(Functor::from_header)
    }

    /// Each atom in the term.
    pub fn atoms(&self) -> impl Iterator<Item = Atom> {
        without_raw_words(&self.0).filter_map(|cell| cell.as_atom())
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
    #[inline(always)]
    fn cells(parts: &[Part]) -> &[Cell] {
        // SAFETY: a part has the layout of a cell.
        unsafe { std::slice::from_raw_parts(parts.as_ptr().cast(), parts.len()) }
    }

    /// The inverse of [`Part::constant`].
    #[inline(always)]
    pub fn of_constant(term: Cell) -> Option<Part> {
        term.is_immediate().then_some(Part(term))
    }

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
