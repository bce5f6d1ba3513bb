//! Collecting the heap and the trail: mark in a bitmap, then slide the live cells down.
//!
//! Cells keep their order, so the ages of variables and the heap tops in choice points stay meaningful.

use std::ops::Range;

use super::bit_set::WORD;
use super::cell::OWNED;
use super::store::{DELAYS, OLD, RESIDUE, WOKEN};
use super::{BitSet, Cell, Functor, Store, Tag};

const TRAIL_PASSES: usize = 4;

/// One collection. Call [`Collector::mark`] on each root, then [`Collector::compact`], and then replace
/// each root by [`Collector::moved`].
pub(in crate::trusted) struct Collector {
    /// The cells below this count as live. The sets here number the others from it.
    start: usize,
    /// Those of them that have been changed, and so may point to the others.
    changed: Vec<usize>,
    live: BitSet,
    /// For each word of `live`, where its first cell goes.
    places: Vec<usize>,
    /// The first cell that is freed, below which nothing moves.
    first_freed: usize,
    unfinished: Vec<Range<usize>>,
    has_owned_array: bool,
}

impl Collector {
    pub fn new(store: &mut Store, spares_old: bool) -> Collector {
        let start = if spares_old { store.old_cells() } else { OLD + 1 };
        let mut changed = vec![WOKEN, DELAYS, RESIDUE];
        changed.extend(
            store.trail.iter().map(|entry| entry.index).chain(store.changed_for_good.drain()).filter(|&at| {
                at < start && store.heap.get(at).is_pointer() && store.heap.get(at).index() >= start
            }),
        );
        changed.sort_unstable();
        changed.dedup();
        let (live, (places, unfinished)) = (BitSet::new(store.heap_top() - start), Default::default());
        let mut collector = Collector {
            start,
            changed: Vec::new(),
            live,
            places,
            first_freed: start,
            unfinished,
            has_owned_array: false,
        };
        changed.iter().for_each(|&at| collector.mark(store, store.heap.get(at)));
        Collector { changed, ..collector }
    }

    pub fn mark(&mut self, store: &Store, root: Cell) {
        let mut cells = self.claim(store, root);
        loop {
            while let Some(at) = cells.next() {
                if cells.len() >= WORD
                    && at.is_multiple_of(WORD)
                    && is_plain(&store.heap.cells()[at..at + WORD])
                {
                    cells.start = at + WORD;
                    continue;
                }
                let cell = store.heap.get(at);
                if cell == Cell::pointer(Tag::Var, at) {
                    continue;
                }
                let targets = self.claim(store, cell);
                if !targets.is_empty() {
                    let rest = std::mem::replace(&mut cells, targets);
                    if !rest.is_empty() {
                        self.unfinished.push(rest);
                    }
                }
            }
            let Some(next) = self.unfinished.pop() else { return };
            cells = next;
        }
    }

    /// Marks the cells that a term points to, and gives those whose own terms have yet to be marked.
    #[inline(always)]
    fn claim(&mut self, store: &Store, term: Cell) -> Range<usize> {
        let at = term.index();
        if term.is_immediate() || at < self.start {
            return 0..0;
        }
        let own = at - self.start;
        match term.tag() {
            Tag::Var if self.live.insert(own) => at..at + 1,
            Tag::List | Tag::Attributed if self.live.insert(own) | self.live.insert(own + 1) => at..at + 2,
            Tag::Struct if !self.live.contains(own) => {
                let header = store.heap.get(at);
                let arity = Functor::from_header(header).arity();
                self.has_owned_array |= header.bits() & OWNED != 0;
                self.live.insert_all(own, own + arity);
                at + 1..at + 1 + arity
            }
            Tag::Boxed if !self.live.contains(own) => {
                self.live.insert_all(own, own + store.heap.get(at).raw_words());
                0..0
            }
            _ => 0..0,
        }
    }

    /// Whether some array that has been marked is updated in place.
    pub fn has_owned_array(&self) -> bool {
        self.has_owned_array
    }

    /// Frees what was not marked, after which no cell is old. `choices` has the heap top and trail top of each choice
    /// point, oldest first, and is brought up to date. The caller must then set the store's boundary.
    pub fn compact(&mut self, store: &mut Store, choices: &mut [(usize, usize)]) {
        self.tidy_trail(store, choices);
        let mut top = self.start;
        self.places.extend(self.live.0.iter().map(|word| {
            let place = top;
            top += word.count_ones() as usize;
            place
        }));
        let full_words = self.live.0.iter().take_while(|&&word| word == u64::MAX).count();
        self.first_freed = self.start + full_words * WORD + self.live.0[full_words].trailing_ones() as usize;
        self.slide(store);
        for &at in &self.changed {
            store.heap.set(at, self.moved(store.heap.get(at)));
        }
        for entry in &mut store.trail {
            (entry.index, entry.old) = (self.moved_index(entry.index), self.moved(entry.old));
        }
        for (heap_top, _) in choices {
            *heap_top = self.moved_index(*heap_top);
        }
        store.floor = self.moved_index(store.floor);
        store.set_old_cells(OLD + 1);
    }

    /// Where a root points after compaction.
    #[inline(always)]
    pub fn moved(&self, cell: Cell) -> Cell {
        if cell.is_pointer() { Cell::pointer(cell.tag(), self.moved_index(cell.index())) } else { cell }
    }

    #[inline(always)]
    fn moved_index(&self, index: usize) -> usize {
        if index < self.first_freed {
            return index;
        }
        let own = index - self.start;
        let earlier_in_word = self.live.0[own / WORD] & ((1 << (own % WORD)) - 1);
        self.places[own / WORD] + earlier_in_word.count_ones() as usize
    }

    /// Keeps, for each choice point, the oldest entry of each live cell that outlives it.
    fn tidy_trail(&mut self, store: &mut Store, choices: &mut [(usize, usize)]) {
        let mut restored = BitSet::new(store.heap_top());
        let floor = store.floor;
        filter_trail(store, choices, |store, segment, heap_top, keep| {
            for at in segment.clone() {
                let index = store.trail[at].index;
                if index < heap_top.max(floor) && index != OLD && restored.insert(index) {
                    keep.push(at);
                }
            }
            keep.iter().for_each(|&at| restored.remove(store.trail[at].index));
        });
        self.mark_old_values(store);
        filter_trail(store, choices, |store, segment, _, keep| {
            keep.extend(segment.filter(|&at| self.is_live(store.trail[at].index)));
        });
    }

    fn is_live(&self, index: usize) -> bool {
        index.checked_sub(self.start).is_none_or(|own| self.live.contains(own))
    }

    /// Marks what backtracking would put into live cells. That of a dead one may be all that a lazy list has read. Each
    /// pass may bring more cells to life, so the last takes all that are left.
    fn mark_old_values(&mut self, store: &Store) {
        // A plain binding has nothing to bring back but the variable itself.
        let entries = store
            .trail
            .iter()
            .filter(|it| it.old.is_pointer() && it.old != Cell::pointer(Tag::Var, it.index));
        let mut left = Vec::new();
        for entry in entries {
            if self.is_live(entry.index) { self.mark(store, entry.old) } else { left.push(entry) }
        }
        for pass in (0..TRAIL_PASSES).rev() {
            let count = left.len();
            left.retain(|entry| {
                let is_due = pass == 0 || self.is_live(entry.index);
                if is_due {
                    self.mark(store, entry.old);
                }
                !is_due
            });
            if left.len() == count {
                break;
            }
        }
    }

    fn slide(&self, store: &mut Store) {
        let (mut top, mut raw_words) = (self.start, 0);
        for (position, mut word) in self.live.0.iter().copied().enumerate().filter(|&(_, word)| word != 0) {
            let start = self.start + position * WORD;
            let is_verbatim = raw_words >= WORD
                || (word, raw_words) == (u64::MAX, 0) && is_plain(&store.heap.cells()[start..start + WORD]);
            if is_verbatim {
                if top != start {
                    store.heap.cells_mut().copy_within(start..start + WORD, top);
                }
                (top, raw_words, word) = (top + WORD, raw_words.saturating_sub(WORD), 0);
            }
            while word != 0 {
                let mut cell = store.heap.get(start + word.trailing_zeros() as usize);
                if raw_words > 0 {
                    raw_words -= 1;
                } else if cell.is_raw_header() {
                    raw_words = cell.raw_words();
                } else {
                    cell = self.moved(cell);
                }
                store.heap.set(top, cell);
                (top, word) = (top + 1, word & (word - 1));
            }
        }
        store.heap.cut_back(top);
    }
}

/// Whether some cells are all small integers and atoms, as most of a large array's are.
#[inline]
fn is_plain(cells: &[Cell]) -> bool {
    cells[0].is_immediate()
        && Cell::from_bits(cells.iter().fold(0, |bits, cell| bits | cell.bits())).is_immediate()
}

/// Lets `choose` list the entries to keep from each choice point's part of the trail.
fn filter_trail(
    store: &mut Store,
    choices: &mut [(usize, usize)],
    mut choose: impl FnMut(&Store, Range<usize>, usize, &mut Vec<usize>),
) {
    let (mut top, mut keep) = (0, Vec::new());
    for n in 0..choices.len() {
        let end = choices.get(n + 1).map_or(store.trail.len(), |&(_, trail_top)| trail_top);
        let (heap_top, start) = choices[n];
        choices[n].1 = top;
        choose(store, start..end, heap_top, &mut keep);
        for at in keep.drain(..) {
            store.trail[top] = store.trail[at];
            top += 1;
        }
    }
    store.trail.truncate(top);
}

impl Store {
    /// Gives back the memory beyond what a heap of `cells` needs, once that is most of it.
    pub fn release_beyond(&mut self, cells: usize) {
        if self.heap.cells_mut().capacity() / 4 > cells {
            self.heap.cells_mut().shrink_to(cells);
        }
        if self.trail.capacity() / 4 > cells {
            self.trail.shrink_to(cells);
        }
    }
}
