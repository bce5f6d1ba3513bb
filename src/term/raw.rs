//! The store as native code sees it: the bits of a cell, and the memory of the heap and the trail.

use super::Store;
pub(in crate::trusted) use super::cell::{ARITY_SHIFT, HOLDS_OWNED, NAME_SHIFT, OWNED, TAG_BITS, TAG_MASK};
use super::store::TrailEntry;

/// An entry of the trail is a heap index, and then the old cell.
pub(in crate::trusted) const TRAIL_ENTRY_BYTES: usize = size_of::<TrailEntry>();

/// The addresses at which the trail starts, at which its next entry goes, and at which its memory ends.
#[derive(Default)]
#[repr(C)]
pub(in crate::trusted) struct RawTrail {
    pub start: usize,
    pub next: usize,
    pub end: usize,
}

impl Store {
    /// The address of the heap and how many cells it can hold, which is at least `spare` more than it does.
    #[inline(always)]
    pub(in crate::trusted) fn lend_heap(&mut self, spare: usize) -> (usize, usize) {
        let cells = self.heap.cells_mut();
        cells.reserve(spare);
        (cells.as_mut_ptr().expose_provenance(), cells.capacity())
    }

    /// The trail, with room for at least `spare` more entries.
    #[inline(always)]
    pub(in crate::trusted) fn lend_trail(&mut self, spare: usize) -> RawTrail {
        self.trail.reserve(spare);
        let start = self.trail.as_mut_ptr().expose_provenance();
        let [next, end] = [self.trail.len(), self.trail.capacity()].map(|at| start + at * TRAIL_ENTRY_BYTES);
        RawTrail { start, next, end }
    }

    /// # Safety
    /// The heap must not have moved since it was lent, and every cell below `top` must have been written.
    #[inline(always)]
    pub(in crate::trusted) unsafe fn take_heap_back(&mut self, top: usize) {
        assert!(top <= self.heap.cells_mut().capacity());
        // SAFETY: as the caller has promised.
        unsafe { self.heap.cells_mut().set_len(top) }
    }

    /// # Safety
    /// The trail must not have moved since it was lent, and every entry below the next must have been written.
    #[inline(always)]
    pub(in crate::trusted) unsafe fn take_trail_back(&mut self, trail: &RawTrail) {
        debug_assert!(
            trail.start == self.trail.as_ptr().addr() && (trail.start..=trail.end).contains(&trail.next)
        );
        // SAFETY: as the caller has promised.
        unsafe { self.trail.set_len((trail.next - trail.start) / TRAIL_ENTRY_BYTES) }
    }
}
