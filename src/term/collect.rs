//! Collecting the heap and the trail: mark in a bitmap, then slide the live cells down.
//!
//! Cells keep their order, so the ages of variables and the heap tops in choice points stay meaningful.

use std::ops::Range;

use super::bit_set::WORD;
use super::store::{DELAYS, WOKEN};
use super::{BitSet, Cell, Store, Tag};

/// One collection. Call [`Collector::mark`] on each root, then [`Collector::compact`], and then replace
/// each root by [`Collector::moved`].
pub(in crate::trusted) struct Collector {
    live: BitSet,
    /// For each word of `live`, how many live cells lie before it.
    live_before: Vec<usize>,
    unfinished: Vec<Range<usize>>,
}

impl Collector {
    pub fn new(store: &Store) -> Collector {
        let live = BitSet::new(store.heap_top());
        let mut collector = Collector { live, live_before: Vec::new(), unfinished: Vec::new() };
        [WOKEN, DELAYS].into_iter().for_each(|own| collector.mark(store, Cell::pointer(Tag::Var, own)));
        collector
    }

    pub fn mark(&mut self, store: &Store, root: Cell) {
        let mut cells = self.targets(store, root);
        loop {
            while let Some(at) = cells.next() {
                if cells.len() >= WORD
                    && at.is_multiple_of(WORD)
                    && is_plain(&store.heap.cells()[at..at + WORD])
                {
                    (self.live.0[at / WORD], cells.start) = (u64::MAX, at + WORD);
                    continue;
                }
                let cell = store.heap.get(at);
                if self.live.insert(at) && cell.is_pointer() {
                    let rest = std::mem::replace(&mut cells, self.targets(store, cell));
                    if !rest.is_empty() {
                        self.unfinished.push(rest);
                    }
                }
            }
            let Some(next) = self.unfinished.pop() else { return };
            cells = next;
        }
    }

    /// The cells that a term points to. A header and its raw words are marked here and left out.
    #[inline(always)]
    fn targets(&mut self, store: &Store, term: Cell) -> Range<usize> {
        let at = term.index();
        match term.tag() {
            Tag::Var => at..at + 1,
            Tag::List | Tag::Attributed => at..at + 2,
            Tag::Struct if self.live.insert(at) => at + 1..at + 1 + store.open_unchecked(term).0.arity(),
            Tag::Boxed if !self.live.contains(at) => {
                self.live.insert_all(at, at + store.heap.get(at).raw_words());
                0..0
            }
            _ => 0..0,
        }
    }

    /// Frees what was not marked. `choices` has the heap top and trail top of each choice point, oldest
    /// first, and is brought up to date. The caller must then set the store's boundary.
    pub fn compact(&mut self, store: &mut Store, choices: &mut [(usize, usize)]) {
        self.tidy_trail(store, choices);
        let mut total = 0;
        self.live_before.extend(self.live.0.iter().map(|word| {
            let before = total;
            total += word.count_ones() as usize;
            before
        }));
        self.slide(store);
        for entry in &mut store.trail {
            (entry.index, entry.old) = (self.moved_index(entry.index), self.moved(entry.old));
        }
        for (heap_top, _) in choices {
            *heap_top = self.moved_index(*heap_top);
        }
        store.floor = self.moved_index(store.floor);
    }

    /// Where a root points after compaction.
    #[inline]
    pub fn moved(&self, cell: Cell) -> Cell {
        if cell.is_pointer() { Cell::pointer(cell.tag(), self.moved_index(cell.index())) } else { cell }
    }

    #[inline]
    fn moved_index(&self, index: usize) -> usize {
        let earlier_in_word = self.live.0[index / WORD] & ((1 << (index % WORD)) - 1);
        self.live_before[index / WORD] + earlier_in_word.count_ones() as usize
    }

    /// Keeps, for each choice point, the oldest entry of each live cell that outlives it.
    fn tidy_trail(&mut self, store: &mut Store, choices: &mut [(usize, usize)]) {
        let mut restored = BitSet::new(store.heap_top());
        let floor = store.floor;
        filter_trail(store, choices, |store, segment, heap_top, keep| {
            for at in segment.clone() {
                let index = store.trail[at].index;
                if index < heap_top.max(floor) && restored.insert(index) {
                    keep.push(at);
                }
            }
            keep.iter().for_each(|&at| restored.remove(store.trail[at].index));
        });
        for entry in &store.trail {
            // A plain binding has nothing to bring back but the variable itself.
            if entry.old != Cell::pointer(Tag::Var, entry.index) {
                self.mark(store, entry.old);
            }
        }
        filter_trail(store, choices, |store, segment, _, keep| {
            keep.extend(segment.filter(|&at| self.live.contains(store.trail[at].index)));
        });
    }

    fn slide(&self, store: &mut Store) {
        let (mut top, mut raw_words) = (0, 0);
        for (position, mut word) in self.live.0.iter().copied().enumerate() {
            let start = position * WORD;
            if raw_words >= WORD {
                store.heap.cells_mut().copy_within(start..start + WORD, top);
                (top, raw_words, word) = (top + WORD, raw_words - WORD, 0);
            } else if (word, raw_words) == (u64::MAX, 0) && is_plain(&store.heap.cells()[start..start + WORD])
            {
                if top != start {
                    store.heap.cells_mut().copy_within(start..start + WORD, top);
                }
                (top, word) = (top + WORD, 0);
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
