//! The old cells: those at the bottom of the heap that have outlasted a collection, and that most collections spare.
//!
//! An old cell points to a younger one only after a change, and each change to an old cell is trailed. So the trail has
//! the roots that such a collection needs, and no instruction does anything for it. The number of old cells is itself
//! in a cell, which backtracking lowers when it frees some of them.

use super::store::{OLD, TrailEntry};
use super::{Cell, Store};

/// How many old cells backtracking may make young again without need, which saves an entry for each choice point.
const GRAIN: usize = 1 << 12;

impl Store {
    #[inline]
    pub fn old_cells(&self) -> usize {
        self.heap.get(OLD).index()
    }

    pub(super) fn set_old_cells(&mut self, count: usize) {
        self.heap.set(OLD, Cell::count(count));
        self.heed_old_cells();
    }

    /// Stops trailing the cells that backtracking has made young.
    #[inline]
    pub(in crate::trusted) fn heed_old_cells(&mut self) {
        self.least_boundary = self.floor.max(self.old_cells());
    }

    /// Makes all cells old, after a collection. `choices` is as that has left it, and is brought up to date.
    pub(in crate::trusted) fn age(&mut self, choices: &mut [(usize, usize)]) {
        // Each run of choice points has an entry after its last, with the heap top of its first.
        let (mut entries, mut first) = (Vec::new(), None);
        for n in 0..choices.len() {
            let kept = *first.get_or_insert(choices[n].0.max(self.floor));
            choices[n].1 += entries.len();
            let next = choices.get(n + 1).copied();
            if next.is_none_or(|(heap_top, _)| heap_top > kept + GRAIN) {
                let end = next.map_or(self.trail.len(), |(_, trail_top)| trail_top);
                entries.push((end, TrailEntry { index: OLD, old: Cell::count(kept) }));
                first = None;
            }
        }
        let mut end = self.trail.len();
        self.trail.extend(entries.iter().map(|&(_, entry)| entry));
        for (earlier, &(place, entry)) in entries.iter().enumerate().rev() {
            self.trail.copy_within(place..end, place + earlier + 1);
            (self.trail[place + earlier], end) = (entry, place);
        }
        self.set_old_cells(self.heap_top());
    }
}
