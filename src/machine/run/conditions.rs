//! Instructions that test, and jump where Prolog would backtrack.

use crate::code::{Accept, Kinds, Offset, Reg};
use crate::machine::{Machine, Pc, Services};
use crate::term::names::functor;
use crate::term::{Cell, Functor, Tag};

/// Small integers compare as their cells do.
#[inline(always)]
fn accepts(accept: Accept, a: Cell, b: Cell) -> bool {
    accept.integers(a.bits() as i64, b.bits() as i64)
}

impl<S: Services> Machine<S> {
    #[inline(always)]
    pub(in crate::trusted::machine) fn jump_or_fail(&self, pc: Pc, target: Offset) -> Pc {
        if target == Offset::FAIL { self.fail() } else { pc.jump(target) }
    }

    #[inline(always)]
    pub(super) fn branch(&self, pc: Pc, holds: bool, or: &Offset) -> Pc {
        if holds { pc.next() } else { self.jump_or_fail(pc, *or) }
    }

    #[inline(always)]
    pub(super) fn compare(&mut self, pc: Pc, accept: Accept, a: Cell, b: Cell, or: &Offset) -> Pc {
        if Cell::both_ints(a, b) {
            self.branch(pc, accept.order((a.bits() as i64).cmp(&(b.bits() as i64))), or)
        } else {
            self.compare_slowly(pc, accept, a, b, or)
        }
    }

    #[inline(always)]
    pub(super) fn compare_int(&mut self, pc: Pc, accept: Accept, a: Reg, b: Cell, or: &Offset) -> Pc {
        let a = self.value(a);
        if a.is_int() {
            self.branch(pc, accepts(accept, a, b), or)
        } else {
            self.compare_slowly(pc, accept, a, b, or)
        }
    }

    #[cold]
    #[inline(never)]
    fn compare_slowly(&mut self, pc: Pc, accept: Accept, a: Cell, b: Cell, or: &Offset) -> Pc {
        match self.arith.compare(&mut self.store, a, b) {
            Ok(order) => self.branch(pc, accept.partial_order(order), or),
            Err(exception) => self.raise_at(pc, exception),
        }
    }

    #[inline(always)]
    pub(super) fn guard(
        &self,
        pc: Pc,
        accept: Accept,
        a: Reg,
        b: Reg,
        or: &Offset,
        undecided: &Offset,
    ) -> Pc {
        let (a, b) = (self.value(a), self.value(b));
        if Cell::both_ints(a, b) { self.branch(pc, accepts(accept, a, b), or) } else { pc.jump(*undecided) }
    }

    #[inline(always)]
    pub(super) fn guard_kind(&self, pc: Pc, kinds: Kinds, a: Reg, or: &Offset, undecided: &Offset) -> Pc {
        let a = self.value(a);
        if a.is_var() { pc.jump(*undecided) } else { self.branch(pc, kinds.admit(&self.store, a), or) }
    }

    #[inline(always)]
    pub(super) fn order(&self, pc: Pc, accept: Accept, a: Reg, b: Reg, or: &Offset) -> Pc {
        let (a, b) = (self.value(a), self.value(b));
        if Cell::both_ints(a, b) {
            self.branch(pc, accepts(accept, a, b), or)
        } else {
            self.order_slowly(pc, accept, a, b, or)
        }
    }

    #[inline(never)]
    fn order_slowly(&self, pc: Pc, accept: Accept, a: Cell, b: Cell, or: &Offset) -> Pc {
        self.branch(pc, accept.order(self.store.compare(a, b)), or)
    }

    #[inline(always)]
    pub(super) fn identical(&self, pc: Pc, wanted: bool, a: Reg, b: Reg, or: &Offset) -> Pc {
        self.branch(pc, self.store.identical(self.read(a), self.read(b)) == wanted, or)
    }

    #[inline(always)]
    pub(super) fn matches(&mut self, pc: Pc, a: Reg, value: Cell, or: &Offset) -> Pc {
        let a = self.value(a);
        if !a.is_var() {
            return self.branch(pc, a == value, or);
        } else if a.has_attributes() {
            return self.unifies_with_hooks(pc, a, value);
        }
        self.store.bind_unchecked(a, value);
        pc.next()
    }

    #[inline(always)]
    pub(super) fn unifies(&mut self, pc: Pc, a: Reg, b: Reg, or: &Offset) -> Pc {
        let (a, b) = (self.read(a), self.read(b));
        match self.store.unify_quickly(a, b) {
            Some(holds) => self.branch(pc, holds, or),
            None => self.unifies_slowly(pc, a, b, or),
        }
    }

    #[inline(never)]
    fn unifies_slowly(&mut self, pc: Pc, a: Cell, b: Cell, or: &Offset) -> Pc {
        match self.store.unify_or_undo(a, b) {
            Some(holds) => self.branch(pc, holds, or),
            None => self.unifies_with_hooks(pc, a, b),
        }
    }

    #[inline(always)]
    pub(super) fn fits(&mut self, pc: Pc, a: Reg, functor: &Functor, or: &Offset) -> Pc {
        let a = self.value(a);
        if !a.is_var() {
            let is_list = a.tag() == Tag::List && *functor == functor::DOT;
            return self.branch(pc, is_list || self.store.is_struct(a, *functor), or);
        } else if a.has_attributes() {
            let general = self.store.most_general(*functor);
            return self.unifies_with_hooks(pc, a, general);
        }
        pc.next()
    }

    #[cold]
    #[inline(never)]
    fn unifies_with_hooks(&mut self, pc: Pc, a: Cell, b: Cell) -> Pc {
        // As a bare condition, it would be compiled to this instruction again.
        let unify = self.store.compound(functor::UNIFY, &[a, b]);
        let goal = self.store.compound(functor::CALL, &[unify]);
        self.call_out_to_test(pc, goal)
    }

    #[inline(always)]
    pub(super) fn differs(&mut self, pc: Pc, a: Reg, b: Reg, or: &Offset) -> Pc {
        let (a, b) = (self.value(a), self.value(b));
        if a.is_immediate() && b.is_immediate() {
            self.branch(pc, a != b, or)
        } else {
            self.differs_slowly(pc, a, b, or)
        }
    }

    #[inline(never)]
    fn differs_slowly(&mut self, pc: Pc, a: Cell, b: Cell, or: &Offset) -> Pc {
        let (unifies, wakes) = self.store.tentatively(|store| (store.unify(a, b), store.has_woken()));
        if !(unifies && wakes) {
            return self.branch(pc, !unifies, or);
        }
        let unify = self.store.compound(functor::UNIFY, &[a, b]);
        let goal = self.store.compound(functor::NOT, &[unify]);
        self.call_out_to_test(pc, goal)
    }
}
