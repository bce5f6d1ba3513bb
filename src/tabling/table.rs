//! The answers to one call.

use foldhash::HashSet;

use super::index::{Index, Key};
use super::progress::Progress;
use crate::term::{AtomMarks, Exhausted, Image, ImageLog, Stored};

/// About what a term of its own takes beside its cells.
const TERM_OVERHEAD: usize = 32;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Status {
    /// Its clauses have yet to run in this pass.
    #[default]
    Due,
    /// They have run or are running, and it has this place among the incomplete tables.
    Incomplete(usize),
    Complete,
}

/// An answer, as it is read.
pub struct Answer<'t> {
    pub position: usize,
    /// The position after it.
    pub end: usize,
    /// The image of the bindings of the call's variables.
    pub bindings: &'t Image,
    /// The arguments that have an answer mode, if there are any.
    pub values: Option<&'t Stored>,
}

#[derive(Default)]
pub struct Table {
    pub(super) status: Status,
    /// Whether a reader has come to the end in this pass, and so would miss another answer.
    pub(super) was_read_through: bool,
    /// The answers in the order that they are read. One that improves comes again. Each is the image of
    /// its bindings, with the number of its values.
    log: ImageLog,
    /// Those that have been improved on are gone.
    values: Vec<Option<Stored>>,
    /// The latest position of each answer.
    index: Index,
    /// What has been joined already. A join that prefers the newer of two equals would never settle otherwise.
    offers: HashSet<Stored>,
    /// How far its own clauses have read other tables.
    pub(super) progress: Progress,
    term_bytes: usize,
}

pub(super) fn cost(term: &Stored) -> usize {
    term.bytes() + TERM_OVERHEAD
}

impl Table {
    pub fn is_complete(&self) -> bool {
        self.status == Status::Complete
    }

    /// The position after the last answer.
    pub fn end(&self) -> usize {
        self.log.end()
    }

    /// The first answer from a position on that has not been improved on.
    #[inline]
    pub fn next(&self, mut position: usize) -> Option<Answer<'_>> {
        while position < self.log.end() {
            let (bindings, number, end) = self.log.get(position);
            match self.values.get(number) {
                Some(None) => position = end,
                values => {
                    return Some(Answer { position, end, bindings, values: values.and_then(Option::as_ref) });
                }
            }
        }
        None
    }

    #[inline]
    fn position(&self, key: Key) -> Option<usize> {
        self.index.find(key, |position| Some(self.log.get(position).0))
    }

    pub fn values(&self, bindings: &Image) -> Option<&Stored> {
        self.values.get(self.log.get(self.position(Key::new(bindings))?).1)?.as_ref()
    }

    /// Returns whether this is news.
    #[inline]
    pub(super) fn put(&mut self, bindings: &Image, values: Option<Stored>) -> Result<bool, Exhausted> {
        let key = Key::new(bindings);
        if !self.log.has_room_for(bindings) {
            return Err(Exhausted::Memory);
        }
        if let Some(position) = self.position(key) {
            let Some(old) = self.values.get_mut(self.log.get(position).1).filter(|old| **old != values)
            else {
                return Ok(false);
            };
            self.term_bytes -= old.take().as_ref().map_or(0, cost);
            self.index.remove(key, position);
        }
        self.index.insert(key, self.log.end());
        self.log.push(bindings, self.values.len());
        if let Some(values) = values {
            self.term_bytes += cost(&values);
            self.values.push(Some(values));
        }
        Ok(true)
    }

    /// Returns whether this is the first time.
    pub(super) fn offer(&mut self, answer: Stored) -> bool {
        let bytes = cost(&answer);
        let is_new = self.offers.insert(answer);
        self.term_bytes += if is_new { bytes } else { 0 };
        is_new
    }

    /// Keeps only what a reader needs.
    pub(super) fn complete(&mut self) {
        self.status = Status::Complete;
        self.term_bytes -= std::mem::take(&mut self.offers).iter().map(cost).sum::<usize>();
        (self.index, self.progress) = Default::default();
        self.log.shrink_to_fit();
    }

    pub(super) fn bytes(&self) -> usize {
        let answers = self.log.bytes() + size_of_val(&*self.values) + self.term_bytes;
        answers + self.index.bytes() + self.progress.bytes()
    }

    pub(super) fn mark_atoms(&self, marks: &mut AtomMarks) {
        for answer in std::iter::successors(self.next(0), |answer| self.next(answer.end)) {
            answer.bindings.mark_atoms(marks);
        }
        self.values.iter().flatten().chain(&self.offers).for_each(|term| term.mark_atoms(marks));
    }
}
