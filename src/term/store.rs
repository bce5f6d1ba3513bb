//! The term store: a heap, the trail that undoes changes to it, and the atoms that it names.

use std::time::Duration;

use super::Dialect;
use super::heap::Heap;
use super::names::functor;
use super::{Atom, AtomMarks, Atoms, Budget, Cell, Exhausted, Functor, Tag};

/// The heap cell that holds the list of bound attributed variables whose hooks have yet to run. It is
/// assigned like any other cell, so backtracking forgets them.
pub(super) const WOKEN: usize = 0;

/// The one that holds the list of the conditions on which the goals so far have succeeded, newest first.
pub(super) const DELAYS: usize = 1;

/// The one that lists the variables that have been given attributes, newest first. While it is `[]`, none is added.
pub(super) const RESIDUE: usize = 2;

/// The one that holds the number of old cells.
pub(super) const OLD: usize = 3;

/// So many cells can be built without a look at the time or the inferences.
const UNPOLLED_CELLS: usize = 1024;

/// A heap cell, and what backtracking puts back in it.
#[derive(Clone, Copy)]
#[repr(C)]
pub(super) struct TrailEntry {
    pub index: usize,
    pub old: Cell,
}

/// What unification does where it would make a cycle.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum OccursCheck {
    #[default]
    Off,
    Fail,
    /// Fails, and a caller that can raises an error.
    Error,
}

/// How far the heap and the trail had got.
#[must_use]
pub struct Mark {
    heap_top: usize,
    trail_top: usize,
    boundary: usize,
}

pub struct Store {
    pub(super) heap: Heap,
    pub(super) trail: Vec<TrailEntry>,
    /// Cells below this outlive the newest choice point or are old, so changes to them are trailed.
    pub(in crate::trusted) boundary: usize,
    /// At least the floor, and the number of old cells.
    pub(in crate::trusted) least_boundary: usize,
    /// Backtracking frees nothing below this; only the collector does.
    pub(in crate::trusted) floor: usize,
    /// The cells that may be old, and have been given a term without an entry on the trail.
    pub(super) changed_for_good: foldhash::HashSet<usize>,
    /// Scratch space, kept to save allocating it for each unification or copy.
    pub(super) unfinished: Vec<(usize, usize, usize)>,
    pub(super) image: Vec<Cell>,
    pub(super) copied_vars: Vec<Cell>,
    /// The last binding that was refused, as by the occurs check. It is no root, so it must be read at once.
    pub(super) refused_binding: Option<[Cell; 2]>,
    pub occurs_check: OccursCheck,
    pub atoms: Atoms,
    pub budget: Budget,
    /// Whether an owned array has ever been shared. Until then, no term holds an array that was updated in place.
    pub(super) has_taken_snapshots: bool,
    /// For the heap index of an array, where the trail said that it is set apart from its older versions.
    pub(super) set_apart: foldhash::HashMap<usize, usize>,
}

impl Default for Store {
    fn default() -> Store {
        Store::with_atoms(Atoms::default())
    }
}

impl Store {
    pub fn new(dialect: Dialect) -> Store {
        let mut store = Store::default();
        store.atoms.dialect = dialect;
        store
    }

    #[inline(always)]
    pub fn is_iso(&self) -> bool {
        self.atoms.dialect == Dialect::Iso
    }

    pub fn with_atoms(atoms: Atoms) -> Store {
        let mut heap = Heap::default();
        heap.push(|_| [Cell::NIL, Cell::NIL, Cell::NIL, Cell::count(OLD + 1)]);
        Store {
            boundary: heap.len(),
            least_boundary: heap.len(),
            floor: heap.len(),
            changed_for_good: Default::default(),
            heap,
            trail: Vec::new(),
            unfinished: Vec::new(),
            image: Vec::new(),
            copied_vars: Vec::new(),
            refused_binding: None,
            occurs_check: OccursCheck::Off,
            atoms,
            budget: Budget::default(),
            has_taken_snapshots: false,
            set_apart: Default::default(),
        }
    }

    #[inline(always)]
    pub(in crate::trusted) fn cell_at(&self, index: usize) -> Cell {
        self.heap.get(index)
    }

    /// Follows references to a term that is not one, or to an unbound variable.
    #[inline(always)]
    pub fn deref(&self, mut cell: Cell) -> Cell {
        if !cell.is_var() {
            return cell;
        }
        loop {
            let next = self.heap.get(cell.index());
            if !next.is_var() {
                return next;
            } else if next == cell {
                return cell;
            }
            // Longer chains are rare, and saying so keeps the usual cases in a straight line.
            std::hint::cold_path();
            cell = next;
        }
    }

    /// Binds a dereferenced variable that has no attributes.
    #[inline(always)]
    pub(in crate::trusted) fn bind_unchecked(&mut self, var: Cell, value: Cell) {
        let index = var.index();
        if index < self.boundary {
            self.trail.push(TrailEntry { index, old: var });
        }
        self.heap.set(index, value);
    }

    /// Overwrites a heap cell until backtracking restores it.
    #[inline(always)]
    pub(in crate::trusted) fn assign_unchecked(&mut self, index: usize, value: Cell) {
        if index < self.boundary {
            self.trail.push(TrailEntry { index, old: self.heap.get(index) });
        }
        self.heap.set(index, value);
    }

    #[inline(always)]
    pub fn heap_top(&self) -> usize {
        self.heap.len()
    }

    #[inline(always)]
    pub(in crate::trusted) fn trail_top(&self) -> usize {
        self.trail.len()
    }

    /// Tells the store that a choice point has just been made.
    #[inline(always)]
    pub(in crate::trusted) fn protect_heap(&mut self) {
        self.boundary = self.heap_top();
    }

    /// Tells the store where the heap ended when the newest choice point was made.
    #[inline(always)]
    pub(in crate::trusted) fn set_boundary(&mut self, heap_top: usize) {
        self.boundary = heap_top.max(self.least_boundary);
    }

    /// Backtracks to earlier tops of the heap and the trail.
    #[inline(always)]
    pub(in crate::trusted) fn undo_to(&mut self, heap_top: usize, trail_top: usize) {
        let mut top = self.trail.len();
        while top > trail_top {
            top -= 1;
            // SAFETY: `top` is below the length.
            let entry = unsafe { *self.trail.get_unchecked(top) };
            self.heap.set(entry.index, entry.old);
            super::keep_rolled();
        }
        // SAFETY: `top` is at most the length, and entries need no dropping.
        unsafe { self.trail.set_len(top) };
        self.heap.cut_back(heap_top.max(self.floor));
    }

    /// Runs `work`, then undoes its bindings and frees its terms. Its result must hold no cell.
    pub fn tentatively<T>(&mut self, work: impl FnOnce(&mut Store) -> T) -> T {
        let mark = self.mark();
        let result = work(self);
        self.release(mark);
        result
    }

    /// Begins work whose terms [`Store::release`] may free. A mark that is dropped keeps them.
    #[inline]
    pub fn mark(&mut self) -> Mark {
        let heap_top = self.heap_top();
        Mark {
            heap_top,
            trail_top: self.trail_top(),
            boundary: std::mem::replace(&mut self.boundary, heap_top),
        }
    }

    /// Undoes the bindings and frees the terms that were made since a mark, unless a later choice point or mark
    /// has kept them.
    #[inline]
    pub fn release(&mut self, mark: Mark) {
        if self.boundary == mark.heap_top.max(self.floor) && mark.heap_top <= self.heap_top() {
            self.undo_to(mark.heap_top, mark.trail_top);
            self.boundary = mark.boundary.max(self.floor);
        }
    }

    /// Keeps everything now on the heap through backtracking.
    pub fn raise_floor(&mut self) {
        self.floor = self.heap_top();
        self.boundary = self.floor;
        self.heed_old_cells();
    }

    /// The attributes of a dereferenced variable, if it has any.
    pub fn attributes(&self, var: Cell) -> Option<Cell> {
        (var.tag() == Tag::Attributed).then(|| self.heap.get(var.index() + 1))
    }

    /// Gives a dereferenced variable new attributes, until backtracking.
    pub fn set_attributes(&mut self, var: Cell, attributes: Cell) {
        if self.residue() != Cell::NIL {
            let longer = self.cons(var, self.residue());
            self.set_residue(longer);
        }
        if var.tag() == Tag::Attributed {
            self.assign_unchecked(var.index() + 1, attributes);
        } else {
            let at = self.heap.push(|at| [Cell::pointer(Tag::Attributed, at), attributes]);
            self.bind(var, Cell::pointer(Tag::Attributed, at));
        }
    }

    pub fn residue(&self) -> Cell {
        self.heap.get(RESIDUE)
    }

    pub fn set_residue(&mut self, residue: Cell) {
        self.assign_unchecked(RESIDUE, self.deref(residue));
    }

    /// Makes a dereferenced variable a plain one, until backtracking.
    pub fn remove_attributes(&mut self, var: Cell) {
        if var.tag() == Tag::Attributed {
            let plain = self.new_var();
            self.bind_unchecked(var, plain);
        }
    }

    /// Binds a dereferenced attributed variable, and notes that its hooks are due.
    #[cold]
    pub fn bind_attributed(&mut self, var: Cell, value: Cell) {
        assert!(var.tag() == Tag::Attributed);
        let event = self.compound(functor::MINUS, &[self.heap.get(var.index() + 1), value]);
        let woken = self.cons(event, self.heap.get(WOKEN));
        self.assign_unchecked(WOKEN, woken);
        self.bind_unchecked(var, value);
    }

    #[inline(always)]
    pub fn has_woken(&self) -> bool {
        self.heap.get(WOKEN) != Cell::NIL
    }

    /// Takes the list of `Attributes-Value` for the variables bound since the last call, newest first.
    pub fn take_woken(&mut self) -> Cell {
        let woken = self.heap.get(WOKEN);
        self.assign_unchecked(WOKEN, Cell::NIL);
        woken
    }

    #[inline(always)]
    pub fn delays(&self) -> Cell {
        self.heap.get(DELAYS)
    }

    pub(in crate::trusted) fn set_delays(&mut self, delays: Cell) {
        self.assign_unchecked(DELAYS, self.deref(delays));
    }

    /// Bytes in use on the heap and the trail.
    pub fn term_bytes(&self) -> usize {
        size_of_val(self.heap.cells()) + size_of_val(self.trail.as_slice())
    }

    /// What the memory account shows.
    pub fn used_bytes(&self) -> usize {
        self.term_bytes() + self.atoms.bytes() + self.budget.outside
    }

    /// How many more bytes the memory account allows.
    pub fn headroom(&self) -> usize {
        self.budget.ceiling().saturating_sub(self.used_bytes())
    }

    /// Asks the memory account before a large allocation.
    pub fn afford(&self, bytes: usize) -> Result<(), Exhausted> {
        let is_given = bytes < self.headroom() && self.budget.backing.covers(self.used_bytes(), bytes);
        if is_given { Ok(()) } else { Err(Exhausted::Memory) }
    }

    /// Asks before work that cannot stop halfway. The host's limits are named before the engine's own.
    pub fn foresee(&self, bytes: usize, time: Duration) -> Result<(), Exhausted> {
        let affordable = self.afford(bytes);
        if affordable.is_ok() || self.budget.binding_quota().is_none() {
            self.budget.foresee(time)?;
        }
        affordable
    }

    /// Asks before a text of `length` bytes grows by `more`. Delivering it takes as much again.
    pub fn admit_text(&self, length: usize, more: usize) -> Result<(), Exhausted> {
        let time = Duration::from_nanos(more as u64);
        self.foresee(length.saturating_add(more).saturating_mul(2), time)
            .map(|()| self.budget.count_time(time))
    }

    /// Asks before an integer of so many bits is turned into digits, or read from them.
    pub fn admit_conversion(&self, bits: usize) -> Result<(), Exhausted> {
        let words = bits as u64 / 64;
        if words < 2 {
            return Ok(());
        }
        let time = Duration::from_nanos(8 * words * u64::from(words.ilog2()).pow(2));
        self.foresee(bits, time).map(|()| self.budget.count_time(time))
    }

    /// Records an allocation that is kept outside the store.
    pub fn charge(&mut self, bytes: usize) -> Result<(), Exhausted> {
        self.afford(bytes)?;
        self.budget.outside += bytes;
        Ok(())
    }

    /// Makes room for a term whose size a program chose. Small terms are built without asking.
    pub fn reserve(&mut self, cells: usize) -> Result<(), Exhausted> {
        self.afford(cells.saturating_mul(size_of::<Cell>()))?;
        if cells > Functor::MAX_ARITY {
            return Err(Exhausted::Memory);
        }
        if cells > UNPOLLED_CELLS {
            self.budget.spend(cells)?;
        }
        self.heap.cells_mut().try_reserve(cells).map_err(|_| Exhausted::Memory)
    }

    /// The atoms of every term built since the heap ended at `heap_top`.
    pub fn atoms_since(&self, heap_top: usize) -> impl Iterator<Item = Atom> {
        super::atoms::atoms_in(&self.heap.cells()[heap_top..])
    }

    /// Marks the atoms on the heap and the trail.
    pub fn mark_atoms(&self, marks: &mut AtomMarks) {
        marks.mark_cells(self.heap.cells());
        self.trail.iter().filter_map(|entry| entry.old.named_atom()).for_each(|atom| marks.mark(atom));
    }
}
