//! The answers to one call.

use foldhash::HashSet;
use foldhash::fast::RandomState;
use indexmap::IndexMap;

use crate::term::{AtomMarks, Stored};

/// About what a table takes beside its terms, and what each of those takes beside its cells.
pub(super) const TABLE_OVERHEAD: usize = 512;
const TERM_OVERHEAD: usize = 80;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Status {
    /// Its clauses have yet to run in this pass.
    #[default]
    Due,
    /// They have run or are running, and it has this place among the incomplete tables.
    Incomplete(usize),
    Complete,
}

struct Answer {
    /// The arguments that have an answer mode, if there are any.
    values: Option<Stored>,
    /// Its latest position in the log.
    position: usize,
}

#[derive(Default)]
pub struct Table {
    pub(super) status: Status,
    /// Whether a reader has come to the end in this pass, and so would miss another answer.
    pub(super) was_read_through: bool,
    /// By the bindings of the call's variables.
    answers: IndexMap<Stored, Answer, RandomState>,
    /// The order in which answers are read. One that improves comes again.
    log: Vec<u32>,
    /// What has been joined already. A join that prefers the newer of two equals would never settle otherwise.
    offers: HashSet<Stored>,
    pub(super) bytes: usize,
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
        self.log.len()
    }

    /// The first position from `start` on that has an answer.
    pub fn next(&self, start: usize) -> Option<usize> {
        (start..self.log.len()).find(|&position| self.at(position).is_some())
    }

    /// The bindings and the values at a position, unless they have been improved on since.
    pub fn at(&self, position: usize) -> Option<(&Stored, Option<&Stored>)> {
        let (bindings, answer) = self.answers.get_index(*self.log.get(position)? as usize)?;
        (answer.position == position).then_some((bindings, answer.values.as_ref()))
    }

    pub fn values(&self, bindings: &Stored) -> Option<&Stored> {
        self.answers.get(bindings)?.values.as_ref()
    }

    /// Returns whether this is news.
    pub(super) fn put(&mut self, bindings: Stored, values: Option<Stored>) -> bool {
        let (entry, position) = (self.answers.entry(bindings), self.log.len());
        match &entry {
            indexmap::map::Entry::Occupied(old) if old.get().values == values => return false,
            indexmap::map::Entry::Occupied(old) => self.bytes -= old.get().values.as_ref().map_or(0, cost),
            indexmap::map::Entry::Vacant(new) => self.bytes += cost(new.key()),
        }
        self.bytes += size_of::<u32>() + values.as_ref().map_or(0, cost);
        self.log.push(entry.index() as u32);
        entry.insert_entry(Answer { values, position });
        true
    }

    /// Returns whether this is the first time.
    pub(super) fn offer(&mut self, answer: Stored) -> bool {
        let bytes = cost(&answer);
        let is_new = self.offers.insert(answer);
        self.bytes += if is_new { bytes } else { 0 };
        is_new
    }

    pub(super) fn complete(&mut self) {
        self.status = Status::Complete;
        self.bytes -= std::mem::take(&mut self.offers).iter().map(cost).sum::<usize>();
    }

    pub(super) fn mark_atoms(&self, marks: &mut AtomMarks) {
        let values = self.answers.values().flat_map(|answer| &answer.values);
        self.answers.keys().chain(values).chain(&self.offers).for_each(|term| term.mark_atoms(marks));
    }
}
