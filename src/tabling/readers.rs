//! What each complete table has read, in a form that a fork shares: sorted runs that are merged as they pile up.

use std::hash::BuildHasher;
use std::ops::RangeInclusive;
use std::sync::Arc;

use foldhash::fast::FixedState;

use super::table::TableId;
use crate::code::PredicateId;

/// Something that a table may read as a whole. A name is given by its lasting hash.
#[derive(Clone, Copy, Hash)]
pub enum Source {
    /// The predicates of a name, and all that they call.
    Name(u32),
    Global(u32),
    Flag(u32),
    Trie(u64),
    /// Which predicates and flags there are.
    Program,
    Host,
    Table(TableId),
}

/// A hash of what was read. Two that are equal by chance only make a table go when it could have stayed.
///
/// That of a call of stored clauses has three fields: the predicate, the first argument that is bound, and the whole
/// call. So a clause with variables changes a range of them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Read(u64);

/// The reads that agree with one in all but so many low bits.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Span(Read, u32);

const CALL_BITS: u32 = 24;
const ARGUMENT_BITS: u32 = 16;
const OF_CLAUSES: u64 = 1 << 62;
const BY_WRITER: u64 = 1 << 63;

impl From<Source> for Read {
    #[inline]
    fn from(source: Source) -> Read {
        Read(FixedState::default().hash_one(source) % OF_CLAUSES)
    }
}

impl Read {
    #[inline]
    pub fn of_clauses(predicate: PredicateId, argument: u64, call: u64) -> Read {
        let top = |value: u64, bits: u32| value.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (u64::BITS - bits);
        let fields = (u64::from(predicate.0) << ARGUMENT_BITS | top(argument, ARGUMENT_BITS)) << CALL_BITS;
        Read(OF_CLAUSES | ((fields | top(call, CALL_BITS)) % OF_CLAUSES))
    }

    /// The same read, by a table that has itself changed what it read.
    pub fn by_writer(self) -> Read {
        Read(self.0 | BY_WRITER)
    }

    fn span(self, bits: u32) -> Span {
        Span(Read(self.0 >> bits << bits), bits)
    }

    pub fn alone(self) -> Span {
        self.span(0)
    }

    pub fn with_same_argument(self) -> Span {
        self.span(if self.0 & OF_CLAUSES == 0 { 0 } else { CALL_BITS })
    }

    /// All the reads of the same predicate, or else this one.
    pub fn topic(self) -> Span {
        self.span(if self.0 & OF_CLAUSES == 0 { 0 } else { CALL_BITS + ARGUMENT_BITS })
    }
}

impl Span {
    pub fn by_writers(self) -> Span {
        Span(self.0.by_writer(), self.1)
    }

    fn range(self) -> RangeInclusive<Read> {
        self.0..=Read(self.0.0 + ((1 << self.1) - 1))
    }
}

#[derive(Clone, Default)]
pub(super) struct Readers {
    /// Each is less than half as long as the one before.
    runs: Vec<Arc<Vec<(Read, TableId)>>>,
    unsorted: Vec<(Read, TableId)>,
    in_runs: usize,
    /// How often a search has found a table since all the runs were merged. That table is gone afterwards.
    found: usize,
}

impl Readers {
    #[inline]
    pub fn add(&mut self, read: Read, table: TableId) {
        self.unsorted.push((read, table));
    }

    /// Leaves little for a fork to copy.
    pub fn tidy(&mut self, is_live: impl Fn(TableId) -> bool) {
        const MOST_UNSORTED: usize = 256;
        if self.unsorted.len() > MOST_UNSORTED {
            self.sort(is_live);
        }
    }

    fn sort(&mut self, is_live: impl Fn(TableId) -> bool) {
        let (mut run, is_cluttered) = (std::mem::take(&mut self.unsorted), self.found > self.in_runs);
        run.sort_unstable_by_key(|&(read, _)| read);
        while let Some(older) = self.runs.pop_if(|older| is_cluttered || older.len() <= 2 * run.len()) {
            self.in_runs -= older.len();
            run.extend(older.iter().filter(|&&(_, table)| is_live(table)));
            run.sort_by_key(|&(read, _)| read);
        }
        run.shrink_to_fit();
        self.found = if self.runs.is_empty() { 0 } else { self.found };
        self.in_runs += run.len();
        self.runs.extend((!run.is_empty()).then(|| Arc::new(run)));
    }

    /// Adds the readers of a span to a list. Some may be gone.
    pub fn find(&mut self, span: Span, is_live: impl Fn(TableId) -> bool, tables: &mut Vec<TableId>) {
        if !self.unsorted.is_empty() || self.found > self.in_runs {
            self.sort(is_live);
        }
        let (range, before) = (span.range(), tables.len());
        for run in &self.runs {
            let from = &run[run.partition_point(|(read, _)| read < range.start())..];
            tables.extend(from.iter().take_while(|(read, _)| range.contains(read)).map(|&(_, table)| table));
        }
        self.found += tables.len() - before;
    }

    pub fn bytes(&self) -> usize {
        size_of::<(Read, TableId)>() * (self.in_runs + self.unsorted.len())
    }
}
