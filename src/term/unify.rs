//! Unification.

use std::hint::select_unpredictable;

use super::store::TrailEntry;
use super::{Cell, Functor, OccursCheck, Store, Tag, Visits};

/// The ways to unify: as usual, with the occurs check, and without binding an attributed variable.
const PLAIN: u8 = 0;
const CHECKED: u8 = 1;
const QUIET: u8 = 2;

impl Store {
    /// Unifies two terms. On failure, the bindings made so far stay until the caller backtracks.
    #[inline]
    pub fn unify(&mut self, a: Cell, b: Cell) -> bool {
        if self.occurs_check != OccursCheck::Off {
            std::hint::cold_path();
            return self.unify_with_occurs_check(a, b);
        }
        self.unify_as::<PLAIN>(a, b)
    }

    /// Unifies dereferenced terms, unless that would wake a goal or needs the occurs check. It then gives `None`,
    /// and the bindings that it has made are the first of those that [`Store::unify`] will make.
    #[inline(always)]
    pub(in crate::trusted) fn unify_quietly(&mut self, a: Cell, b: Cell) -> Option<bool> {
        if self.occurs_check != OccursCheck::Off {
            return None;
        }
        self.unify_flat(a, b).or_else(|| self.unify_nested_quietly(a, b))
    }

    #[inline(never)]
    fn unify_nested_quietly(&mut self, a: Cell, b: Cell) -> Option<bool> {
        let unifies = self.unify_as::<QUIET>(a, b);
        (unifies || self.refused_binding.take().is_none()).then_some(unifies)
    }

    /// The variable and the term that the flag `occurs_check` has last kept apart, if it asks for an error.
    /// They are no roots, so this has to be asked before the work that might fail, too.
    #[inline(always)]
    pub fn take_refused_binding(&mut self) -> Option<[Cell; 2]> {
        if self.occurs_check == OccursCheck::Error { self.refused_binding.take() } else { None }
    }

    #[inline(never)]
    pub fn unify_with_occurs_check(&mut self, a: Cell, b: Cell) -> bool {
        self.unify_as::<CHECKED>(a, b)
    }

    #[inline(always)]
    fn unify_as<const WAY: u8>(&mut self, a: Cell, b: Cell) -> bool {
        let (a, b) = (self.deref(a), self.deref(b));
        if a.is_compound() && b.is_compound() {
            (WAY == PLAIN)
                .then(|| self.unify_flat(a, b))
                .flatten()
                .unwrap_or_else(|| self.unify_compounds::<WAY>(a, b))
        } else {
            self.unify_leaves::<WAY>(a, b)
        }
    }

    /// The short way for two small structures, until a pair of their arguments needs more than [`Store::unify_quickly`].
    #[inline(always)]
    fn unify_flat(&mut self, a: Cell, b: Cell) -> Option<bool> {
        const MOST_ARGUMENTS: usize = 16;
        if a.tag() != Tag::Struct || b.tag() != Tag::Struct {
            return None;
        }
        let (left, right) = (a.index(), b.index());
        let functor = Functor::from_header(self.heap.get(left));
        if functor != Functor::from_header(self.heap.get(right)) {
            return Some(false);
        } else if functor.arity() > MOST_ARGUMENTS {
            return None;
        }
        self.trail.reserve(functor.arity());
        let (mut top, mut outcome) = (self.trail.len(), Some(true));
        // What the arguments are is too hard to foresee, so the only branch is for where this stops.
        for n in 1..functor.arity() + 1 {
            let (a, b) = (self.deref_evenly(left + n), self.deref_evenly(right + n));
            let is_first = a.is_var() & (!b.is_var() | (a.bits() > b.bits()));
            let (var, value) = (select_unpredictable(is_first, a, b), select_unpredictable(is_first, b, a));
            let binds = a != b;
            if binds & (var.tag_bits() != Tag::Var as u8) {
                outcome = (!var.is_var() && (a.is_immediate() || b.is_immediate())).then_some(false);
                break;
            }
            let index = select_unpredictable(binds, var.index(), left);
            self.heap.set(index, select_unpredictable(binds, value, self.heap.get(left)));
            // SAFETY: there is room for an entry for each argument.
            unsafe { self.trail.as_mut_ptr().add(top).write(TrailEntry { index, old: var }) };
            top += usize::from(binds & (index < self.boundary));
        }
        // SAFETY: the entries below `top` have been written.
        unsafe { self.trail.set_len(top) };
        outcome
    }

    /// The term at a heap index, dereferenced with no branch unless that takes more than one step.
    #[inline(always)]
    fn deref_evenly(&self, at: usize) -> Cell {
        let cell = self.heap.get(at);
        let next = self.heap.get(select_unpredictable(cell.is_var(), cell.index(), at));
        if next.is_var() & (next != cell) { self.deref(next) } else { next }
    }

    /// Unifies two terms if that needs no look inside either and wakes no goal; otherwise gives `None`.
    #[inline(always)]
    pub fn unify_quickly(&mut self, a: Cell, b: Cell) -> Option<bool> {
        self.unify_simple(self.deref(a), self.deref(b))
    }

    #[inline(always)]
    fn unify_simple(&mut self, a: Cell, b: Cell) -> Option<bool> {
        let (var, value) = match (a.is_var(), b.is_var()) {
            (false, false) => return (a == b || a.is_immediate() || b.is_immediate()).then_some(a == b),
            (true, false) => (a, b),
            (false, true) => (b, a),
            _ if a == b => return Some(true),
            // The younger is bound to the older, which may save a trail entry.
            _ if a.bits() < b.bits() => (b, a),
            _ => (a, b),
        };
        (!var.has_attributes()).then(|| self.bind_unchecked(var, value)).map(|()| true)
    }

    /// Whether two terms would unify. No hook of an attributed variable is asked.
    pub fn can_unify(&mut self, a: Cell, b: Cell) -> bool {
        self.tentatively(|store| store.unify(a, b))
    }

    /// Unifies two terms, or leaves them as they were. `None` means that hooks would have to decide.
    pub fn unify_or_undo(&mut self, a: Cell, b: Cell) -> Option<bool> {
        let (heap_top, trail_top, boundary) = (self.heap_top(), self.trail_top(), self.boundary);
        self.boundary = heap_top;
        let outcome = Some(self.unify(a, b)).filter(|&unified| !(unified && self.has_woken()));
        if outcome == Some(true) {
            let mut kept = trail_top;
            for at in trail_top..self.trail.len() {
                self.trail[kept] = self.trail[at];
                kept += usize::from(self.trail[at].index < boundary);
            }
            self.trail.truncate(kept);
        } else {
            self.undo_to(heap_top, trail_top);
        }
        self.boundary = boundary;
        outcome
    }

    /// Whether a glance shows that two dereferenced terms do not unify: they or their arguments differ at the top.
    #[inline(always)]
    pub fn clash(&self, a: Cell, b: Cell) -> bool {
        if a.is_immediate() {
            a != b && !b.is_var()
        } else {
            a.tag() == Tag::Struct && self.structure_clashes(a, b)
        }
    }

    #[inline(never)]
    fn structure_clashes(&self, a: Cell, b: Cell) -> bool {
        self.clashes_with_structure(a, b)
    }

    /// [`Store::clash`], where the first is known to be a structure.
    #[inline(always)]
    pub(in crate::trusted) fn clashes_with_structure(&self, a: Cell, b: Cell) -> bool {
        const MOST_ARGUMENTS: usize = 8;
        let functor = Functor::from_header(self.heap.get(a.index()));
        if b.tag() != Tag::Struct || functor != Functor::from_header(self.heap.get(b.index())) {
            return !b.is_var();
        }
        (1..functor.arity().min(MOST_ARGUMENTS) + 1).any(|n| {
            let own = self.deref(self.heap.get(a.index() + n));
            own.is_immediate() && {
                let other = self.deref_evenly(b.index() + n);
                (own != other) & !other.is_var()
            }
        })
    }

    /// Unifies dereferenced terms that are not both compound.
    #[inline(always)]
    fn unify_leaves<const WAY: u8>(&mut self, a: Cell, b: Cell) -> bool {
        if WAY == CHECKED && (self.occurs_in(a, b) || self.occurs_in(b, a)) {
            self.refused_binding = Some(if a.is_var() { [a, b] } else { [b, a] });
            return false;
        }
        self.unify_simple(a, b).unwrap_or_else(|| self.unify_rare(a, b, WAY == QUIET))
    }

    #[inline(never)]
    fn unify_rare(&mut self, a: Cell, b: Cell, is_quiet: bool) -> bool {
        if a.tag() == Tag::Var {
            self.bind_unchecked(a, b);
        } else if b.tag() == Tag::Var {
            self.bind_unchecked(b, a);
        } else if is_quiet && (a.is_var() || b.is_var()) {
            self.refused_binding = Some([a, b]);
            return false;
        } else if a.is_var() && !(b.is_var() && b.index() > a.index()) {
            self.bind_attributed(a, b);
        } else if b.is_var() {
            self.bind_attributed(b, a);
        } else {
            let are_boxed = a.tag() == Tag::Boxed && b.tag() == Tag::Boxed;
            self.budget.count(if are_boxed { self.boxed(a).len().min(self.boxed(b).len()) } else { 0 });
            return are_boxed && self.boxed(a) == self.boxed(b);
        }
        true
    }

    /// The header and raw words of a boxed term.
    pub(super) fn boxed(&self, term: Cell) -> &[Cell] {
        &self.heap.cells()[term.index()..][..=self.heap.get(term.index()).raw_words()]
    }

    fn occurs_in(&self, var: Cell, term: Cell) -> bool {
        var.is_var() && term.is_compound() && self.any_subterm(term, |subterm| subterm == var)
    }

    /// Most terms are small, so the first attempt only counts what it visits. A second keeps its bindings.
    #[inline(never)]
    fn unify_compounds<const WAY: u8>(&mut self, a: Cell, b: Cell) -> bool {
        let mut allowance = 256_u32;
        let outcome = self.unify_pairs::<WAY>(a, b, |_, _| {
            allowance -= 1;
            (allowance > 0).then_some(false)
        });
        outcome.unwrap_or_else(|| self.unify_large::<WAY>(a, b))
    }

    #[inline(never)]
    fn unify_large<const WAY: u8>(&mut self, a: Cell, b: Cell) -> bool {
        let (mut visits, mut steps) = (Visits::default(), 0);
        let outcome = self.unify_pairs::<WAY>(a, b, |a, b| {
            steps += 1;
            Some(visits.seen((a, b)))
        });
        self.budget.count(steps);
        outcome == Some(true)
    }

    /// `seen` says whether a nested pair is being unified already, or gives up.
    #[inline(always)]
    fn unify_pairs<const WAY: u8>(
        &mut self,
        mut a: Cell,
        mut b: Cell,
        mut seen: impl FnMut(Cell, Cell) -> Option<bool>,
    ) -> Option<bool> {
        self.unfinished.clear();
        loop {
            let (mut left, mut right, mut remaining) = (a.index(), b.index(), 2);
            if a.tag_bits() != b.tag_bits() {
                return Some(false);
            } else if a.tag() == Tag::Struct {
                let functor = Functor::from_header(self.heap.get(left));
                if functor != Functor::from_header(self.heap.get(right)) {
                    return Some(false);
                }
                (left, right, remaining) = (left + 1, right + 1, functor.arity());
                self.budget.count(remaining);
            }
            loop {
                if remaining == 0 {
                    let Some(next) = self.unfinished.pop() else { return Some(true) };
                    (left, right, remaining) = next;
                }
                (a, b) = (self.deref(self.heap.get(left)), self.deref(self.heap.get(right)));
                (left, right, remaining) = (left + 1, right + 1, remaining - 1);
                if a.is_var() || b.is_var() || !(a.is_compound() && b.is_compound()) {
                    if !self.unify_leaves::<WAY>(a, b) {
                        return Some(false);
                    }
                } else if a != b && !seen(a, b)? {
                    break;
                }
            }
            if remaining > 0 {
                self.unfinished.push((left, right, remaining));
            }
        }
    }
}
