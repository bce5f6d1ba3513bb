//! The answers to one call, as a reader sees them.

use crate::term::{Atom, AtomMarks, Image, ImageLog, Stored};

/// A slot of the catalogue, and above it a serial number that tells the slot's tables apart.
pub type TableId = u64;

/// What a table takes beside its terms: its record, its allocations and its place in the catalogue.
const OVERHEAD: usize = size_of::<Table>() + 96;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Truth {
    True,
    Undefined,
    /// It rests on a negation that is not decided yet. No complete table has such an answer.
    Pending,
    /// It has been improved on, or has turned out false.
    Gone,
}

#[derive(Clone, Copy)]
pub struct Answer<'t> {
    pub position: usize,
    /// The position after it.
    pub end: usize,
    pub image: &'t Image,
    pub truth: Truth,
    /// When it was found. It follows from answers that were found before it.
    pub time: u64,
}

pub struct Table {
    pub id: TableId,
    pub module: Atom,
    pub call: Stored,
    /// The number of each answer has its truth, and above that its time from the table's birth.
    pub(super) log: ImageLog,
    pub(super) birth: u64,
}

impl Table {
    /// The position after the last answer.
    #[inline]
    pub fn end(&self) -> usize {
        self.log.end()
    }

    #[inline]
    pub(super) fn at(&self, position: usize) -> Answer<'_> {
        let (image, number, end) = self.log.get(position);
        let truth = [Truth::True, Truth::Undefined, Truth::Pending, Truth::Gone][number & 3];
        Answer { position, end, image, truth, time: self.birth + (number >> 2) as u64 }
    }

    /// The first answer from a position on that is not gone.
    #[inline]
    pub fn next(&self, mut position: usize) -> Option<Answer<'_>> {
        while position < self.end() {
            match self.at(position) {
                Answer { truth: Truth::Gone, end, .. } => position = end,
                answer => return Some(answer),
            }
        }
        None
    }

    pub fn answers(&self) -> impl Iterator<Item = Answer<'_>> {
        std::iter::successors(self.next(0), |answer| self.next(answer.end))
    }

    #[inline]
    pub(super) fn number(&self, truth: Truth, time: u64) -> usize {
        ((time - self.birth).min(u64::from(u32::MAX >> 2)) as usize) << 2 | truth as usize
    }

    pub(super) fn decide(&mut self, position: usize, truth: Truth, time: u64) {
        self.log.set_number(position, self.number(truth, time));
    }

    pub(super) fn bytes(&self) -> usize {
        OVERHEAD + self.call.bytes() + self.log.bytes()
    }

    pub(super) fn mark_atoms(&self, marks: &mut AtomMarks) {
        marks.mark(self.module);
        self.call.mark_atoms(marks);
        self.answers().for_each(|answer| answer.image.mark_atoms(marks));
    }
}
