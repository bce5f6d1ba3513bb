//! The clauses of one predicate, under the logical update view: a call sees them as they were when it
//! began. Adding, erasing and finding a clause by any argument take constant time, and so does a clone, which shares
//! the clauses and the indexes in pieces.

use std::sync::{Arc, OnceLock};

use foldhash::HashMap;

use super::coverage::suited_coverage;
use super::index::{Basis, Chain, End, Index, NONE};
use super::{Clause, CodeCache};
use crate::term::{Atom, AtomMarks, Cell, Holes, NEAR, SharedVec, Store};

/// Scanning this many clauses costs less than looking for a better index.
const FEW: u32 = 8;
/// Trying more than this many costs more than hashing all that a call has bound.
const MANY: u32 = 16;
/// For how many patterns of bound and unbound parts a predicate keeps an index on all its arguments.
const DEEP_INDEXES: usize = 4;
/// How many of the clauses that are in a call's way are looked at, to see what index it needs.
const SAMPLES: usize = 8;
/// A predicate of more clauses keeps a list of its atoms, and tells its clones of the indexes that it builds.
const LARGE: usize = 256;

/// A clause of a known predicate. The position is reused after erasure; the generation never is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ClauseId {
    pub position: u32,
    pub born: u64,
}

#[derive(Clone, Default)]
struct Record {
    /// `None` when the position is free.
    clause: Option<Clause>,
    /// Its place among the others. Only one that is still where it was appended has a positive rank, which is
    /// then its generation.
    rank: i64,
    born: u64,
    died: u64,
}

impl Record {
    const ALIVE: u64 = u64::MAX;

    fn is_live(&self) -> bool {
        self.died == Record::ALIVE
    }

    fn key(&self, basis: Basis) -> Option<Cell> {
        self.clause.as_ref()?.key(basis)
    }
}

type Records = SharedVec<Record, 16>;

/// The clauses with a call's key in one index, and those with none.
struct Candidates {
    slot: Option<u16>,
    chains: [Chain; 2],
}

impl Candidates {
    #[inline]
    fn size(&self) -> u32 {
        self.chains[0].live + self.chains[1].live
    }

    /// Whether most have the call's key.
    fn is_keyed(&self) -> bool {
        self.chains[0].live > self.chains[1].live
    }

    /// Changes to another index, if it leaves fewer.
    #[inline]
    fn narrow(&mut self, slot: usize, index: &Index, key: Cell) {
        let other = Candidates { slot: Some(slot as u16), chains: [index.chain(key), index.unkeyed] };
        if other.size() < self.size() {
            *self = other;
        }
    }
}

/// The clauses that a call has yet to try.
#[derive(Clone, Copy)]
pub struct Cursor {
    pub generation: u64,
    /// Which index is followed.
    slot: Option<u16>,
    /// The next match among the clauses with the call's key, and among those with none.
    next: [u32; 2],
    /// Where each of the two chains ended when the call began.
    last: [u32; 2],
}

impl Cursor {
    pub fn is_done(&self) -> bool {
        self.next == [NONE; 2]
    }
}

#[derive(Clone)]
pub struct Clauses {
    records: Records,
    /// The first free position. Each has the next in place of a rank.
    free: u32,
    /// Erased clauses that a running call may still see.
    lingering: Vec<u32>,
    /// One chain of all the clauses.
    all: Index,
    /// One for each argument, and then the deep ones. Each is built when a call first needs it.
    indexes: Box<[OnceLock<Box<Index>>]>,
    /// By slot, the basis of the first index that this or a clone has built there.
    wanted: Option<Arc<[OnceLock<Basis>]>>,
    generation: u64,
    /// The position of the clause that was added last.
    newest: u32,
    bytes: usize,
    /// Whether a clause has had a pattern, so that the keys do not tell which heads unify.
    has_patterns: bool,
    /// Those in the clauses, if a collection has asked since the last was freed.
    atoms: OnceLock<Box<SharedVec<Option<Atom>, 256>>>,
    /// Used when the predicate is compiled as a whole.
    pub code: CodeCache,
}

impl Clauses {
    pub(super) fn new(arity: usize, generation: u64) -> Clauses {
        let (records, lingering, all, has_patterns, atoms, code) = Default::default();
        let indexes = (0..arity + DEEP_INDEXES).map(|_| OnceLock::new()).collect();
        Clauses {
            records,
            free: NONE,
            lingering,
            all,
            indexes,
            wanted: None,
            generation,
            newest: 0,
            bytes: 0,
            has_patterns,
            atoms,
            code,
        }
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

    pub(super) fn generation(&self) -> u64 {
        self.generation
    }

    pub fn has_patterns(&self) -> bool {
        self.has_patterns
    }

    pub fn has_lingering(&self) -> bool {
        !self.lingering.is_empty()
    }

    pub fn is_live(&self, id: ClauseId) -> bool {
        self.records
            .get(id.position as usize)
            .is_some_and(|record| record.born == id.born && record.is_live())
    }

    /// A clause that a cursor has just given.
    #[inline]
    pub fn get(&self, id: ClauseId) -> Option<&Clause> {
        self.records.get(id.position as usize)?.clause.as_ref()
    }

    /// The clause that was added last, unless it has been erased.
    pub fn newest(&self) -> Option<(ClauseId, &Clause)> {
        let record = self.records.get(self.newest as usize).filter(|record| record.is_live())?;
        Some((ClauseId { position: self.newest, born: record.born }, record.clause.as_ref()?))
    }

    /// The live clauses, in order.
    pub fn iter(&self) -> impl Iterator<Item = (ClauseId, &Clause)> {
        let mut cursor = self.start(&self.everything(), &[]);
        std::iter::from_fn(move || self.advance(&mut cursor, &[]))
    }

    /// Starts on the clauses that could match a call with these arguments, which have these keys.
    #[inline(always)]
    pub fn cursor(&self, store: &Store, args: &[Cell], keys: &[Option<Cell>]) -> Cursor {
        let mut best = self.everything();
        for (position, key) in keys.iter().enumerate() {
            if best.size() <= FEW {
                break;
            }
            if let Some(key) = *key {
                best.narrow(position, self.index_in(position, Basis::Argument(position)), key);
            }
        }
        if best.size() > MANY {
            self.look_deeper(&mut best, store, args, keys);
        }
        self.start(&best, keys)
    }

    #[inline]
    fn everything(&self) -> Candidates {
        Candidates { slot: None, chains: [Chain::default(), self.all.unkeyed] }
    }

    /// Tries an index on all that a call has bound, when no one argument tells the clauses apart.
    #[inline(never)]
    fn look_deeper(&self, best: &mut Candidates, store: &Store, args: &[Cell], keys: &[Option<Cell>]) {
        let (mut holes, mut clues): (Holes, usize) = (0, 0);
        for (position, &arg) in args.iter().enumerate().take(NEAR) {
            // An argument that is a variable in many clauses would leave them all without a key.
            let is_telling = |index: &Index| index.unkeyed.live <= best.size() / 4;
            if keys.get(position).is_some_and(Option::is_some)
                && is_telling(self.index(Some(position as u16)))
            {
                clues += if store.deref(arg).is_compound() { 2 } else { 1 };
            } else {
                holes |= 1 << position;
            }
        }
        for slot in (self.arity()..self.indexes.len()).filter(|_| clues > 1) {
            let index = match self.indexes[slot].get() {
                Some(index) => index,
                None if let Some(basis) = self.new_basis(best, store, args, holes) => {
                    self.index_in(slot, basis)
                }
                None => return,
            };
            if let Basis::Deep(coverage) = index.basis
                && let (key, holes) = store.deep_key(args, coverage)
                && holes == coverage.holes
            {
                best.narrow(slot, index, key);
                // What is left may be all that the call has bound.
                if best.size() <= MANY
                    || !args.iter().any(|&arg| store.deref(arg).is_compound()) && best.is_keyed()
                {
                    return;
                }
            }
        }
    }

    /// The basis that would serve a call, unless an index has it already.
    fn new_basis(&self, best: &Candidates, store: &Store, args: &[Cell], holes: Holes) -> Option<Basis> {
        let (index, longer) = (self.index(best.slot), best.chains[usize::from(!best.is_keyed())]);
        let next = |&position: &u32| Some(index.next(position)).filter(|&next| next != NONE);
        let samples = std::iter::successors(Some(longer.first_live), next).take(SAMPLES);
        let samples = samples.filter_map(|position| self.records.get(position as usize)?.clause.as_ref());
        let basis = Basis::Deep(suited_coverage(store, args, holes, samples));
        self.indexes[self.arity()..]
            .iter()
            .flat_map(OnceLock::get)
            .all(|it| it.basis != basis)
            .then_some(basis)
    }

    #[inline(always)]
    fn start(&self, &Candidates { slot, chains }: &Candidates, keys: &[Option<Cell>]) -> Cursor {
        let index = self.index(slot);
        let mut next = [chains[0].first_live, chains[1].first_live];
        for first in &mut next {
            if *first != NONE {
                *first = self.seek(index, *first, self.generation, keys);
            }
        }
        Cursor { generation: self.generation, slot, next, last: chains.map(|chain| chain.last) }
    }

    /// The next clause of a cursor, which looks ahead so that the last one leaves no choice point.
    #[inline(always)]
    pub fn advance(&self, cursor: &mut Cursor, keys: &[Option<Cell>]) -> Option<(ClauseId, &Clause)> {
        let chain = match cursor.next {
            [NONE, _] => 1,
            [_, NONE] => 0,
            [keyed, unkeyed] => {
                usize::from(self.records[unkeyed as usize].rank < self.records[keyed as usize].rank)
            }
        };
        let position = cursor.next[chain];
        let record = self.records.get(position as usize)?;
        // In a large predicate, a link is a long way off in memory.
        cursor.next[chain] = if position == cursor.last[chain] {
            NONE
        } else {
            let index = self.index(cursor.slot);
            self.seek(index, index.next(position), cursor.generation, keys)
        };
        Some((ClauseId { position, born: record.born }, record.clause.as_ref()?))
    }

    /// The first clause from `position` on that a call of this generation sees, and that could match it.
    #[inline(always)]
    fn seek(&self, index: &Index, mut position: u32, generation: u64, keys: &[Option<Cell>]) -> u32 {
        while let Some(record) = self.records.get(position as usize)
            && record.rank <= generation as i64
        {
            let is_visible = record.born <= generation && generation < record.died;
            if is_visible
                && let Some(clause) = &record.clause
                && clause.could_match(keys)
            {
                return position;
            }
            position = index.next(position);
        }
        NONE
    }

    fn arity(&self) -> usize {
        self.indexes.len() - DEEP_INDEXES
    }

    /// An index that a call has chosen.
    #[inline]
    fn index(&self, slot: Option<u16>) -> &Index {
        slot.and_then(|slot| self.indexes[usize::from(slot)].get()).map_or(&self.all, |index| index)
    }

    /// The index in a slot. If the slot is empty, it gets one on this basis.
    #[inline]
    fn index_in(&self, slot: usize, basis: Basis) -> &Index {
        self.indexes[slot].get_or_init(|| {
            if let Some(wanted) = &self.wanted {
                _ = wanted[slot].set(basis);
            }
            Box::new(self.index_of(basis, self.last_first()))
        })
    }

    /// Builds the indexes that its clones have needed. Otherwise a writer that never looks clauses up would leave each of
    /// its forks to build them anew.
    pub(super) fn build_wanted_indexes(&self) {
        for (slot, basis) in self.wanted.iter().flat_map(|wanted| wanted.iter().enumerate()) {
            if let Some(&basis) = basis.get() {
                self.index_in(slot, basis);
            }
        }
    }

    /// The bytes that changes have copied since this was last asked, because a clone shared them.
    #[inline]
    pub(super) fn take_copied(&mut self) -> usize {
        let indexes = self.indexes.iter_mut().filter_map(OnceLock::get_mut).map(|index| index.take_copied());
        indexes.sum::<usize>() + self.all.take_copied() + self.records.take_copied()
    }

    /// The positions of the clauses, the erased ones that linger too.
    fn last_first(&self) -> impl Iterator<Item = u32> {
        let known = |position: u32| (position != NONE).then_some(position);
        std::iter::successors(known(self.all.unkeyed.last), move |&position| {
            known(self.all.previous(position))
        })
    }

    fn index_of(&self, basis: Basis, last_first: impl Iterator<Item = u32>) -> Index {
        let mut index = Index::new(basis);
        last_first.for_each(|position| {
            index.insert(position, self.records[position as usize].key(basis), End::Front)
        });
        for &position in &self.lingering {
            index
                .retire(self.records[position as usize].key(basis), |at| self.records[at as usize].is_live());
        }
        index
    }

    /// Shows `update` each index that exists, with the key that a clause has in it.
    fn update_indexes(&mut self, position: u32, update: impl Fn(&mut Index, Option<Cell>, &Records)) {
        update(&mut self.all, None, &self.records);
        for index in self.indexes.iter_mut().filter_map(OnceLock::get_mut) {
            let key = self.records[position as usize].key(index.basis);
            update(index, key, &self.records);
        }
    }

    pub fn add(&mut self, clause: Clause, end: End) -> ClauseId {
        self.next_generation();
        self.bytes += clause.bytes();
        self.has_patterns |= clause.has_pattern();
        if let Some(atoms) = self.atoms.get_mut() {
            clause.named_atoms().for_each(|atom| atoms.push(Some(atom)));
            // It is made anew before its repeats take much room.
            if atoms.len() * size_of::<Option<Atom>>() > self.bytes / 16 {
                self.atoms.take();
            }
        }
        let rank = if end == End::Front { -(self.generation as i64) } else { self.generation as i64 };
        let record = Record { clause: Some(clause), rank, born: self.generation, died: Record::ALIVE };
        let position = if self.free == NONE { self.records.len() as u32 } else { self.free };
        let vacated = std::mem::replace(&mut self.records[position as usize], record);
        if self.free != NONE {
            self.free = vacated.rank as u32;
        }
        self.newest = position;
        if self.wanted.is_none() && self.len() > LARGE {
            self.wanted = Some(self.indexes.iter().map(|_| OnceLock::new()).collect());
        }
        self.update_indexes(position, |index, key, _| index.insert(position, key, end));
        ClauseId { position, born: self.generation }
    }

    /// Moves clauses that no running call can see, each to just before another. They keep their identities.
    pub fn move_before(&mut self, moves: &[(ClauseId, ClauseId)]) {
        let mut order: Vec<u32> = self.last_first().collect();
        let goals: HashMap<u32, u32> =
            moves.iter().map(|(moved, next)| (moved.position, next.position)).collect();
        let rank = |at: u32| self.records[at as usize].rank;
        order.sort_by_key(|at| (rank(*goals.get(at).unwrap_or(at)), !goals.contains_key(at), rank(*at)));
        for (&position, rank) in order.iter().rev().zip(1..) {
            self.records[position as usize].rank = -rank;
        }
        let relinked = |old: &Index| self.index_of(old.basis, order.iter().rev().copied());
        let indexes = self
            .indexes
            .iter()
            .map(|slot| slot.get().map_or_else(OnceLock::new, |old| Box::new(relinked(old)).into()));
        (self.all, self.indexes) = (relinked(&self.all), indexes.collect());
        self.next_generation();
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
        while let Some(position) = self.lingering.pop_if(|at| self.records[*at as usize].born > newest_call) {
            self.update_indexes(position, |index, key, _| index.remove(position, key));
            let record = &mut self.records[position as usize];
            self.bytes -= record.clause.take().map_or(0, |clause| clause.bytes());
            record.rank = std::mem::replace(&mut self.free, position).into();
            self.atoms.take();
        }
        if self.bytes == 0 && self.records.len() > 1024 {
            *self = Clauses::new(self.arity(), self.generation);
        }
    }

    fn next_generation(&mut self) {
        self.generation += 1;
        self.code = CodeCache::default();
    }

    pub(super) fn mark_atoms(&self, marks: &mut AtomMarks) {
        let named = || self.records.iter().flat_map(|it| &it.clause).flat_map(|clause| clause.named_atoms());
        if self.len() > LARGE {
            let atoms =
                self.atoms.get_or_init(|| Box::new(marks.distinct(named()).into_iter().map(Some).collect()));
            atoms.iter().flatten().for_each(|&atom| marks.mark(atom));
        } else {
            named().for_each(|atom| marks.mark(atom));
        }
    }
}
