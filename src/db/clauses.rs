//! The clauses of one predicate, under the logical update view: a call sees them as they were when it
//! began. Adding, erasing and finding a clause by any argument take constant time.

use std::sync::{Arc, OnceLock};

use super::index::{Chain, Index, NONE};
use super::{Clause, CodeCache};
use crate::term::{AtomMarks, Cell};

/// Scanning this many clauses costs less than looking for a better index.
const FEW: u32 = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    Front,
    Back,
}

/// A clause of a known predicate. The position is reused after erasure; the generation never is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ClauseId {
    pub position: u32,
    pub born: u64,
}

#[derive(Clone)]
struct Record {
    /// `None` when the position is free.
    clause: Option<Arc<Clause>>,
    /// The generation that added the clause, negated if it went in front. This is its rank, too.
    order: i64,
    died: u64,
}

impl Record {
    const ALIVE: u64 = u64::MAX;

    fn born(&self) -> u64 {
        self.order.unsigned_abs()
    }

    fn is_live(&self) -> bool {
        self.died == Record::ALIVE
    }

    fn key(&self, arg: usize) -> Option<Cell> {
        self.clause.as_ref()?.key(arg)
    }
}

/// The clauses that a call has yet to try.
#[derive(Clone, Copy)]
pub struct Cursor {
    pub generation: u64,
    /// The argument whose index is followed.
    arg: Option<u16>,
    /// The next match among the clauses with the call's key, and among those with none.
    next: [u32; 2],
}

impl Cursor {
    pub fn is_done(&self) -> bool {
        self.next == [NONE; 2]
    }
}

#[derive(Clone)]
pub struct Clauses {
    records: Vec<Record>,
    free: Vec<u32>,
    /// Erased clauses that a running call may still see.
    lingering: Vec<u32>,
    /// One chain of all the clauses.
    all: Index,
    /// Each is built when a call first needs it.
    by_arg: Box<[OnceLock<Box<Index>>]>,
    generation: u64,
    /// The position of the clause that was added last.
    newest: u32,
    bytes: usize,
    /// Used when the predicate is compiled as a whole.
    pub code: CodeCache,
}

impl Clauses {
    pub(super) fn new(arity: usize) -> Clauses {
        let (records, free, lingering, all, code) = Default::default();
        let by_arg = (0..arity).map(|_| OnceLock::new()).collect();
        Clauses { records, free, lingering, all, by_arg, generation: 0, newest: 0, bytes: 0, code }
    }

    pub fn len(&self) -> usize {
        self.all.unkeyed.live as usize
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub(super) fn bytes(&self) -> usize {
        self.bytes
    }

    pub fn has_lingering(&self) -> bool {
        !self.lingering.is_empty()
    }

    pub fn is_live(&self, id: ClauseId) -> bool {
        self.records
            .get(id.position as usize)
            .is_some_and(|record| record.born() == id.born && record.is_live())
    }

    /// A clause that a cursor has just given.
    #[inline]
    pub fn get(&self, id: ClauseId) -> Option<&Arc<Clause>> {
        self.records.get(id.position as usize)?.clause.as_ref()
    }

    /// The clause that was added last, unless it has been erased.
    pub fn newest(&self) -> Option<(ClauseId, &Arc<Clause>)> {
        let record = self.records.get(self.newest as usize).filter(|record| record.is_live())?;
        Some((ClauseId { position: self.newest, born: record.born() }, record.clause.as_ref()?))
    }

    /// The live clauses, in order.
    pub fn iter(&self) -> impl Iterator<Item = (ClauseId, &Arc<Clause>)> {
        let mut cursor = self.cursor(&[]);
        std::iter::from_fn(move || self.advance(&mut cursor, &[]))
    }

    /// Starts on the clauses that could match a call whose arguments have these keys.
    #[inline]
    pub fn cursor(&self, keys: &[Option<Cell>]) -> Cursor {
        let (mut arg, mut best) = (None, [Chain::default(), self.all.unkeyed]);
        for (position, key) in keys.iter().enumerate() {
            let size = best[0].live + best[1].live;
            if size <= FEW {
                break;
            }
            let Some(key) = *key else { continue };
            let index = self.index(Some(position as u16));
            let chains = [index.chain(key), index.unkeyed];
            if chains[0].live + chains[1].live < size {
                (arg, best) = (Some(position as u16), chains);
            }
        }
        let index = self.index(arg);
        let next = best.map(|chain| self.seek(index, chain.first_live, self.generation, keys));
        Cursor { generation: self.generation, arg, next }
    }

    /// The next clause of a cursor, which looks ahead so that the last one leaves no choice point.
    #[inline]
    pub fn advance(&self, cursor: &mut Cursor, keys: &[Option<Cell>]) -> Option<(ClauseId, &Arc<Clause>)> {
        let rank =
            |position: u32| self.records.get(position as usize).map_or(i64::MAX, |record| record.order);
        let chain = usize::from(rank(cursor.next[1]) < rank(cursor.next[0]));
        let position = cursor.next[chain];
        let record = self.records.get(position as usize)?;
        let index = self.index(cursor.arg);
        cursor.next[chain] = self.seek(index, index.next(position), cursor.generation, keys);
        Some((ClauseId { position, born: record.born() }, record.clause.as_ref()?))
    }

    /// The first clause from `position` on that a call of this generation sees, and that could match it.
    #[inline]
    fn seek(&self, index: &Index, mut position: u32, generation: u64, keys: &[Option<Cell>]) -> u32 {
        while let Some(record) = self.records.get(position as usize)
            && record.order <= generation as i64
        {
            let is_visible = record.born() <= generation && generation < record.died;
            if is_visible && record.clause.as_ref().is_some_and(|clause| clause.could_match(keys)) {
                return position;
            }
            position = index.next(position);
        }
        NONE
    }

    #[inline]
    fn index(&self, arg: Option<u16>) -> &Index {
        arg.map(usize::from).map_or(&self.all, |arg| self.by_arg[arg].get_or_init(|| self.build_index(arg)))
    }

    fn build_index(&self, arg: usize) -> Box<Index> {
        let mut index = Box::<Index>::default();
        let mut position = self.all.unkeyed.last;
        while let Some(record) = self.records.get(position as usize) {
            index.insert(position, record.key(arg), End::Front);
            position = self.all.previous(position);
        }
        for &position in &self.lingering {
            index.retire(self.records[position as usize].key(arg), |at| self.records[at as usize].is_live());
        }
        index
    }

    /// Shows `update` each index that exists, with the key that a clause has in it.
    fn update_indexes(&mut self, position: u32, update: impl Fn(&mut Index, Option<Cell>, &[Record])) {
        update(&mut self.all, None, &self.records);
        for (arg, index) in self.by_arg.iter_mut().enumerate() {
            if let Some(index) = index.get_mut() {
                update(index, self.records[position as usize].key(arg), &self.records);
            }
        }
    }

    pub fn add(&mut self, clause: Arc<Clause>, end: End) -> ClauseId {
        self.next_generation();
        self.bytes += clause.bytes();
        let order = if end == End::Front { -(self.generation as i64) } else { self.generation as i64 };
        let record = Record { clause: Some(clause), order, died: Record::ALIVE };
        let position = self.free.pop().unwrap_or(self.records.len() as u32);
        self.newest = position;
        match self.records.get_mut(position as usize) {
            Some(free) => *free = record,
            None => self.records.push(record),
        }
        self.update_indexes(position, |index, key, _| index.insert(position, key, end));
        ClauseId { position, born: self.generation }
    }

    /// Hides a clause from new calls. [`Clauses::purge`] frees it.
    pub fn erase(&mut self, id: ClauseId) {
        if self.is_live(id) {
            self.next_generation();
            self.records[id.position as usize].died = self.generation;
            self.update_indexes(id.position, |index, key, records| {
                index.retire(key, |at| records[at as usize].is_live());
            });
            self.lingering.push(id.position);
        }
    }

    /// Frees erased clauses that are younger than the newest call that is still running.
    pub fn purge(&mut self, newest_call: u64) {
        while let Some(position) = self.lingering.pop_if(|at| self.records[*at as usize].born() > newest_call)
        {
            self.update_indexes(position, |index, key, _| index.remove(position, key));
            self.bytes -= self.records[position as usize].clause.take().map_or(0, |clause| clause.bytes());
            self.free.push(position);
        }
        if self.free.len() == self.records.len() && self.records.len() > 1024 {
            *self = Clauses { generation: self.generation, ..Clauses::new(self.by_arg.len()) };
        }
    }

    fn next_generation(&mut self) {
        self.generation += 1;
        self.code = CodeCache::default();
    }

    pub(super) fn mark_atoms(&self, marks: &mut AtomMarks) {
        self.records
            .iter()
            .filter_map(|record| record.clause.as_ref())
            .for_each(|clause| clause.mark_atoms(marks));
    }
}
