//! Unification.

use super::{Cell, Store, Tag, Visits};

impl Store {
    /// Unifies two terms, without the occurs check. On failure, the bindings made so far stay until
    /// the caller backtracks.
    #[inline]
    pub fn unify(&mut self, a: Cell, b: Cell) -> bool {
        let (a, b) = (self.deref(a), self.deref(b));
        if a.is_compound() && b.is_compound() {
            self.unify_compounds::<false>(a, b)
        } else {
            self.unify_leaves::<false>(a, b)
        }
    }

    pub fn unify_with_occurs_check(&mut self, a: Cell, b: Cell) -> bool {
        let (a, b) = (self.deref(a), self.deref(b));
        if a.is_compound() && b.is_compound() {
            self.unify_compounds::<true>(a, b)
        } else {
            self.unify_leaves::<true>(a, b)
        }
    }

    /// Unifies two terms if that needs no look inside either and wakes no goal; otherwise gives `None`.
    #[inline(always)]
    pub fn unify_quickly(&mut self, a: Cell, b: Cell) -> Option<bool> {
        self.unify_simple(self.deref(a), self.deref(b))
    }

    #[inline(always)]
    fn unify_simple(&mut self, a: Cell, b: Cell) -> Option<bool> {
        if a == b {
            return Some(true);
        }
        if a.tag() == Tag::Var {
            if b.tag() == Tag::Var { self.alias(a, b) } else { self.bind(a, b) }
        } else if b.tag() == Tag::Var {
            self.bind(b, a);
        } else {
            return (a.is_immediate() && b.is_immediate()).then_some(false);
        }
        Some(true)
    }

    /// Whether two terms would unify. No hook of an attributed variable is asked.
    pub fn can_unify(&mut self, a: Cell, b: Cell) -> bool {
        self.tentatively(|store| store.unify(a, b))
    }

    /// Binds the younger of two distinct plain variables to the older, which may save a trail entry.
    #[inline(always)]
    fn alias(&mut self, a: Cell, b: Cell) {
        let (older, younger) = if a.bits() < b.bits() { (a, b) } else { (b, a) };
        self.bind(younger, older);
    }

    /// Unifies dereferenced terms that are not both compound.
    #[inline(always)]
    fn unify_leaves<const OCCURS_CHECK: bool>(&mut self, a: Cell, b: Cell) -> bool {
        if OCCURS_CHECK && (self.occurs_in(a, b) || self.occurs_in(b, a)) {
            return false;
        }
        self.unify_simple(a, b).unwrap_or_else(|| self.unify_rare(a, b))
    }

    #[inline(never)]
    fn unify_rare(&mut self, a: Cell, b: Cell) -> bool {
        if a.is_var() && !(b.is_var() && b.index() > a.index()) {
            self.bind_attributed(a, b);
        } else if b.is_var() {
            self.bind_attributed(b, a);
        } else {
            return a.tag() == Tag::Boxed && b.tag() == Tag::Boxed && self.boxed(a) == self.boxed(b);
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

    #[inline(never)]
    fn unify_compounds<const OCCURS_CHECK: bool>(&mut self, mut a: Cell, mut b: Cell) -> bool {
        let mut visits = Visits::default();
        self.unfinished.clear();
        loop {
            let ((functor, mut left), (other, mut right)) = (self.open(a), self.open(b));
            if functor != other {
                return false;
            }
            // A pair that was met before is being unified already.
            let mut remaining = if a == b || visits.seen((a, b)) { 0 } else { functor.arity() };
            loop {
                if remaining == 0 {
                    let Some(next) = self.unfinished.pop() else { return true };
                    (left, right, remaining) = next;
                }
                (a, b) = (self.deref(self.heap.get(left)), self.deref(self.heap.get(right)));
                (left, right, remaining) = (left + 1, right + 1, remaining - 1);
                if a.is_compound() && b.is_compound() {
                    break;
                }
                if !self.unify_leaves::<OCCURS_CHECK>(a, b) {
                    return false;
                }
            }
            if remaining > 0 {
                self.unfinished.push((left, right, remaining));
            }
        }
    }
}
