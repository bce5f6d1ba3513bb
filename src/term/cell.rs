//! The 64-bit cell: four tag bits, and a value or a heap index above them.

use super::names::atom;

/// What a [`Cell`] holds. The numbers are chosen so that the common questions, and above all "is it a
/// variable?", each take one instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Tag {
    /// A 60-bit integer. The tag is zero so that arithmetic works on whole cells.
    Int = 0,
    Atom = 2,
    /// A reference to a heap cell, which is unbound if it refers to itself.
    Var = 1,
    /// Like `Var`, with the variable's attributes in the next heap cell.
    Attributed = 3,
    /// The index of a functor, which its arguments follow.
    Struct = 4,
    /// The index of a head, which its tail follows.
    List = 6,
    /// The index of a header and the raw words of a float, a big integer, a rational or a string.
    Boxed = 12,
    /// A functor, or the header of raw words. Never a term.
    Header = 14,
}

/// A term, or a part of one. It means something only beside the [`Store`](super::Store) that made it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Cell(u64);

/// An interned name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Atom(pub(super) u32);

/// A name and an arity, packed as the header cell of a compound term.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Functor(u64);

/// What the raw words after a header mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Raw {
    Float,
    Positive,
    Negative,
    String,
    Rational,
}

pub(in crate::trusted) const TAG_BITS: u32 = 4;
pub(in crate::trusted) const TAG_MASK: u64 = 15;

// A header is `arity:30 name:27 flags:2 0 tag:4`, or `bytes:56 kind:3 1 tag:4` before raw words.
const IS_RAW: u64 = 1 << 4;
pub(in crate::trusted) const OWNED: u64 = 1 << 5;
pub(in crate::trusted) const HOLDS_OWNED: u64 = 1 << 6;
const KIND_SHIFT: u32 = 5;
const BYTES_SHIFT: u32 = 8;
pub(in crate::trusted) const NAME_SHIFT: u32 = 7;
pub(in crate::trusted) const ARITY_SHIFT: u32 = 34;

impl Cell {
    pub const MAX_INT: i64 = i64::MAX >> TAG_BITS;
    pub const MIN_INT: i64 = i64::MIN >> TAG_BITS;
    pub const NIL: Cell = atom::NIL.cell();
    /// Unlike the index key of any term.
    pub const NO_KEY: Cell = Cell::pointer(Tag::Var, 0);

    pub(in crate::trusted) const FLOAT_HEADER: Cell = Cell::raw_header(Raw::Float, size_of::<f64>());

    /// An integer that is known to fit, such as a length. `Store::integer` takes any.
    #[inline(always)]
    pub const fn int(value: i64) -> Cell {
        debug_assert!(Cell::MIN_INT <= value && value <= Cell::MAX_INT);
        Cell((value << TAG_BITS) as u64)
    }

    #[inline(always)]
    pub const fn try_int(value: i64) -> Option<Cell> {
        if Cell::MIN_INT <= value && value <= Cell::MAX_INT { Some(Cell::int(value)) } else { None }
    }

    /// A size or a position, as an integer.
    #[inline(always)]
    pub const fn count(value: usize) -> Cell {
        Cell::int(value as i64)
    }

    #[inline(always)]
    pub(in crate::trusted) const fn pointer(tag: Tag, index: usize) -> Cell {
        Cell((index as u64) << TAG_BITS | tag as u64)
    }

    #[inline(always)]
    pub(in crate::trusted) const fn from_bits(bits: u64) -> Cell {
        Cell(bits)
    }

    #[inline(always)]
    pub const fn bits(self) -> u64 {
        self.0
    }

    #[inline(always)]
    pub const fn tag(self) -> Tag {
        match self.0 & TAG_MASK {
            0 => Tag::Int,
            1 => Tag::Var,
            2 => Tag::Atom,
            3 => Tag::Attributed,
            4 => Tag::Struct,
            6 => Tag::List,
            12 => Tag::Boxed,
            _ => Tag::Header,
        }
    }

    /// The number of the tag.
    #[inline(always)]
    pub const fn tag_bits(self) -> u8 {
        (self.0 & TAG_MASK) as u8
    }

    /// The heap index of a pointer, or the value of a [`Cell::count`] that the engine has made itself.
    #[inline(always)]
    pub const fn index(self) -> usize {
        (self.0 >> TAG_BITS) as usize
    }

    /// A small integer of the program's as a position. One that is negative, or that a `usize` cannot hold,
    /// lies past the end of everything.
    #[inline(always)]
    pub fn position(self) -> usize {
        usize::try_from(self.0 >> TAG_BITS).unwrap_or(usize::MAX)
    }

    /// The value of a cell that is known to be a small integer.
    #[inline(always)]
    pub const fn int_value(self) -> i64 {
        self.0 as i64 >> TAG_BITS
    }

    #[inline(always)]
    pub const fn as_int(self) -> Option<i64> {
        if self.is_int() { Some(self.int_value()) } else { None }
    }

    #[inline(always)]
    pub const fn as_atom(self) -> Option<Atom> {
        if matches!(self.tag(), Tag::Atom) { Some(Atom(self.index() as u32)) } else { None }
    }

    #[inline(always)]
    pub const fn is_int(self) -> bool {
        self.0 & TAG_MASK == Tag::Int as u64
    }

    #[inline(always)]
    pub const fn both_ints(a: Cell, b: Cell) -> bool {
        Cell(a.0 | b.0).is_int()
    }

    /// Whether the cell is the whole term: a small integer or an atom.
    #[inline(always)]
    pub const fn is_immediate(self) -> bool {
        self.0 & 0b0101 == 0
    }

    /// Whether this is a reference. After `Store::deref`, that means an unbound variable.
    #[inline(always)]
    pub const fn is_var(self) -> bool {
        self.0 & 0b0001 != 0
    }

    /// Of a cell that is known to be a variable. A chain of tests like this stays a chain of branches,
    /// where comparing tags would become a table and a jump that is hard to predict.
    #[inline(always)]
    pub const fn has_attributes(self) -> bool {
        self.0 & 0b0010 != 0
    }

    #[inline(always)]
    pub const fn is_compound(self) -> bool {
        self.0 & 0b1101 == Tag::Struct as u64
    }

    #[inline(always)]
    pub(in crate::trusted) const fn is_pointer(self) -> bool {
        !self.is_immediate() && self.0 & TAG_MASK != Tag::Header as u64
    }

    /// This cell, after all that it could point to has moved up by `cells`. A table is quicker here than a branch.
    #[inline(always)]
    pub(super) const fn relocated(self, cells: usize) -> Cell {
        const POINTERS: [u64; 16] = {
            let (mut masks, mut tag) = ([0; 16], 0);
            while tag < masks.len() {
                masks[tag] = if Cell(tag as u64).is_pointer() { u64::MAX } else { 0 };
                tag += 1;
            }
            masks
        };
        Cell(self.0 + ((cells as u64) << TAG_BITS & POINTERS[(self.0 & TAG_MASK) as usize]))
    }

    pub(super) const fn raw_header(kind: Raw, bytes: usize) -> Cell {
        Cell((bytes as u64) << BYTES_SHIFT | (kind as u64) << KIND_SHIFT | IS_RAW | Tag::Header as u64)
    }

    #[inline(always)]
    pub(in crate::trusted) const fn is_raw_header(self) -> bool {
        self.0 & (IS_RAW | TAG_MASK) == IS_RAW | Tag::Header as u64
    }

    #[inline(always)]
    pub(super) const fn raw_kind(self) -> Raw {
        match self.0 >> KIND_SHIFT & 7 {
            0 => Raw::Float,
            1 => Raw::Positive,
            2 => Raw::Negative,
            3 => Raw::String,
            _ => Raw::Rational,
        }
    }

    #[inline(always)]
    pub(super) const fn raw_bytes(self) -> usize {
        (self.0 >> BYTES_SHIFT) as usize
    }

    /// How many raw words follow this header.
    #[inline(always)]
    pub(in crate::trusted) const fn raw_words(self) -> usize {
        self.raw_bytes().div_ceil(size_of::<Cell>())
    }

    /// The atom that a cell holds, as a term or as the name in a functor.
    #[inline]
    pub const fn named_atom(self) -> Option<Atom> {
        if matches!(self.tag(), Tag::Header) && !self.is_raw_header() {
            Some(Functor::from_header(self).name())
        } else {
            self.as_atom()
        }
    }
}

impl Atom {
    pub(super) const LIMIT: usize = 1 << (ARITY_SHIFT - NAME_SHIFT);

    #[inline(always)]
    pub const fn cell(self) -> Cell {
        Cell::pointer(Tag::Atom, self.0 as usize)
    }
}

impl From<Atom> for Cell {
    fn from(atom: Atom) -> Cell {
        atom.cell()
    }
}

impl Functor {
    /// A term this wide takes 8 GB. `Store::reserve` refuses it, as it does any size that cannot be had.
    pub const MAX_ARITY: usize = (1 << (u64::BITS - ARITY_SHIFT)) - 1;

    #[inline(always)]
    pub const fn new(name: Atom, arity: usize) -> Functor {
        debug_assert!(arity <= Functor::MAX_ARITY);
        Functor((arity as u64) << ARITY_SHIFT | (name.0 as u64) << NAME_SHIFT | Tag::Header as u64)
    }

    #[inline(always)]
    pub const fn from_header(header: Cell) -> Functor {
        Functor(header.0 & !(OWNED | HOLDS_OWNED))
    }

    #[inline(always)]
    pub const fn header(self) -> Cell {
        Cell(self.0)
    }

    #[inline(always)]
    pub const fn name(self) -> Atom {
        Atom((self.0 >> NAME_SHIFT) as u32 & (Atom::LIMIT as u32 - 1))
    }

    #[inline(always)]
    pub const fn arity(self) -> usize {
        (self.0 >> ARITY_SHIFT) as usize
    }
}
