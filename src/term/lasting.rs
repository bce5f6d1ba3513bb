//! Changes that outlive backtracking, where they meet arrays that backtracking turns into their older versions.
//!
//! In the reading, each update makes a new array, and `nb_setarg/3` changes that one alone. So before it writes, the
//! trail gets what a copy would have kept: all the elements, at the place of the last update.

use foldhash::{HashMap, HashSet};

use super::cell::{HOLDS_OWNED, OWNED};
use super::store::TrailEntry;
use super::{Cell, Exhausted, Place, Store};

impl Store {
    /// The entry that says that an array is set apart. It restores nothing.
    fn sign_of(&self, array: Cell) -> TrailEntry {
        TrailEntry { index: array.index(), old: self.heap.get(array.index()) }
    }

    /// Whether a dereferenced term is an array that may stand for an older version of itself too.
    pub(in crate::trusted) fn may_have_older_versions(&self, term: Cell) -> bool {
        let is_sign = |entry: &TrailEntry| entry.index == term.index() && entry.old == self.sign_of(term).old;
        self.has_taken_snapshots
            && self.can_be_owned(term)
            && term.index() < self.boundary
            && !self.set_apart.get(&term.index()).and_then(|&at| self.trail.get(at)).is_some_and(is_sign)
    }

    /// Keeps later changes to a shared array from its older versions. `choices` has the heap top and the trail top of
    /// each choice point that is newer than the array, oldest first. Gives where entries were put in, and how many.
    pub(in crate::trusted) fn set_apart(
        &mut self,
        array: Cell,
        choices: &[(usize, usize)],
    ) -> (usize, usize) {
        let Some(&(_, start)) = choices.first() else { return (0, 0) };
        let was_owned = |entry: &TrailEntry| entry.old.bits() & OWNED != 0;
        let shared_at = (start..self.trail.len())
            .rfind(|&at| self.trail[at].index == array.index() && was_owned(&self.trail[at]));
        let arrays = match shared_at {
            Some(at) if self.trail[at].old.bits() & HOLDS_OWNED != 0 => self.with_rows(array),
            _ => vec![array],
        };
        let holder = |index| arrays[..arrays.partition_point(|it| it.index() <= index)].last().copied();
        let is_element = |index| {
            holder(index).is_some_and(|it| (1..=self.places(it).iter().len()).contains(&(index - it.index())))
        };
        let updated_at = shared_at.and_then(|end| (start..end).rfind(|&at| is_element(self.trail[at].index)));
        let place = updated_at.unwrap_or(start);
        let mut entries = if updated_at.is_some() { self.elements_before(array, place) } else { Vec::new() };

        // The snapshot is dated back to that place, so that no update can come after it.
        let heap_top = choices[choices.partition_point(|&(_, trail_top)| trail_top <= place) - 1].0;
        for entry in &mut self.trail[place..] {
            if holder(entry.index).is_some_and(|it| it.index() == entry.index) && was_owned(entry) {
                entries.extend((entry.index < heap_top).then_some(*entry));
                entry.old = self.heap.get(entry.index);
            }
        }
        if self.set_apart.len() > self.trail.len() {
            self.set_apart.clear();
        }
        self.set_apart.insert(array.index(), place + entries.len());
        entries.push(self.sign_of(array));
        let count = entries.len();
        self.trail.splice(place..place, entries);
        (place, count)
    }

    /// An array and those in it at any depth, in the order of the heap.
    fn with_rows(&self, array: Cell) -> Vec<Cell> {
        let (mut found, mut work) = (HashSet::default(), vec![array]);
        while let Some(next) = work.pop() {
            if self.can_be_owned(next) && found.insert(next) {
                work.extend(self.places(next).iter().map(|place| self.deref(self.get(place))));
            }
        }
        let mut found = Vec::from_iter(found);
        found.sort_by_key(|it| it.index());
        found
    }

    /// The entries that give an array the elements that it had before a place in the trail.
    fn elements_before(&self, array: Cell, place: usize) -> Vec<TrailEntry> {
        let now = |it: Place| TrailEntry { index: it.index(), old: self.get(it) };
        let mut entries: Vec<TrailEntry> = self.places(array).iter().map(now).collect();
        for later in self.trail[place..].iter().rev() {
            if let Some(entry) = entries.get_mut(later.index.wrapping_sub(array.index() + 1)) {
                *entry = *later;
            }
        }
        entries
    }

    /// A term in which each array is a copy of what it was when the trail had an earlier top.
    pub(in crate::trusted) fn with_older_arrays(
        &mut self,
        term: Cell,
        trail_top: usize,
    ) -> Result<Cell, Exhausted> {
        if self.trail[trail_top..].iter().all(|entry| entry.old.is_var() && entry.old.index() == entry.index)
        {
            return Ok(term);
        }
        let exchange = |store: &mut Store, at: usize| {
            let TrailEntry { index, old } = store.trail[at];
            store.trail[at].old = store.heap.get(index);
            store.heap.set(index, old);
        };
        (trail_top..self.trail.len()).rev().for_each(|at| exchange(self, at));
        self.has_taken_snapshots = true;
        let copy = self.with_own_arrays(term);
        (trail_top..self.trail.len()).for_each(|at| exchange(self, at));
        copy
    }

    /// A term in which backtracking changes no array. Only the arrays, and the structures above them, are copies.
    pub fn with_own_arrays(&mut self, term: Cell) -> Result<Cell, Exhausted> {
        let is_array = |part| self.can_be_owned(part);
        if !self.has_taken_snapshots || !self.any_subterm(term, is_array) {
            return Ok(term);
        }
        let term = self.deref(term);
        let (mut copies, mut work) = (HashMap::default(), vec![(term, false)]);
        while let Some((part, has_copies)) = work.pop() {
            let (functor, _) = self.open(part);
            if !has_copies && copies.contains_key(&part) {
                continue;
            }
            let args: Vec<Cell> = self.places(part).iter().map(|place| self.deref(self.get(place))).collect();
            if has_copies {
                let copied: Vec<Cell> = args.iter().map(|arg| *copies.get(arg).unwrap_or(arg)).collect();
                if self.can_be_owned(part) || copied != args {
                    self.reserve(args.len() + 1)?;
                    copies.insert(part, self.compound(functor, &copied));
                }
            } else {
                copies.insert(part, part);
                work.push((part, true));
                work.extend(args.into_iter().filter(|arg| arg.is_compound()).map(|arg| (arg, false)));
            }
        }
        Ok(copies[&term])
    }
}
