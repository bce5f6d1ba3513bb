//! Instructions that give a variable one value after another, from a choice point inside the clause.
//!
//! They come in pairs, the second of which is the alternative. The choice point keeps what is still to come in
//! place of the variable.

use crate::code::{Reg, Register};
use crate::machine::stack::saved_index;
use crate::machine::{Machine, Pc, Services};
use crate::term::names::{atom, functor};
use crate::term::{Cell, Functor, Tag};

impl<S: Services> Machine<S> {
    /// Gives the first value. The choice point is pushed only if there is a rest.
    #[inline(always)]
    fn first_value(&mut self, pc: Pc, to: Register, saved: u16, value: Cell, rest: Option<Cell>) -> Pc {
        if let Some(rest) = rest {
            self.set(to, rest);
            self.push_choice(saved.into(), pc.next());
        }
        self.set(to, value);
        pc.skip(2)
    }

    #[inline(always)]
    fn keep_rest(&mut self, to: Register, rest: Option<Cell>) {
        match rest {
            Some(rest) => self.poke(saved_index(self.choice, to.0.into()), rest),
            None => self.pop_choice(),
        }
    }

    /// Leaves a rare case to the predicate itself, which gets a new variable at this position.
    #[cold]
    #[inline(never)]
    fn generate_slowly(&mut self, after: Pc, to: Register, functor: Functor, args: &[Cell], at: usize) -> Pc {
        let (var, mut args) = (self.store.new_var(), args.to_vec());
        args.insert(at, var);
        self.set(to, var);
        let goal = self.store.compound(functor, &args);
        self.call_out(after, goal)
    }

    #[inline(always)]
    pub(super) fn between(&mut self, pc: Pc, to: Register, low: Reg, high: Register, saved: u16) -> Pc {
        let (low, last) = (self.value(low), self.store.deref(self.get(high)));
        // `between_on` must find this bound, and not a reference that `nb_setarg/3` could change.
        self.set(high, last);
        let is_endless = last == atom::INF.cell() && low.int_value() < Cell::MAX_INT / 2;
        if !low.is_int() || !(last.is_int() || is_endless) {
            return self.generate_slowly(pc.skip(2), to, functor::BETWEEN, &[low, last], 2);
        } else if last.is_int() && low.int_value() > last.int_value() {
            return self.fail();
        }
        self.first_value(pc, to, saved, low, (low != last).then(|| Cell::int(low.int_value() + 1)))
    }

    #[inline(always)]
    pub(super) fn between_on(&mut self, pc: Pc, to: Register, high: Register, saved: u16) -> Pc {
        self.restore(saved.into());
        let value = self.get(to);
        self.keep_rest(to, (value != self.get(high)).then(|| Cell::int(value.int_value() + 1)));
        self.count_step(pc.next())
    }

    /// The first element of a list cell, and its tail if that may have more.
    #[inline(always)]
    fn split(&self, list: Cell) -> (Cell, Option<Cell>) {
        let tail = self.store.deref(self.store.cell_at(list.index() + 1));
        (self.store.cell_at(list.index()), (tail.tag() == Tag::List || tail.is_var()).then_some(tail))
    }

    #[inline(always)]
    pub(super) fn member(&mut self, pc: Pc, to: Register, list: Reg, saved: u16) -> Pc {
        let list = self.value(list);
        if list.tag() == Tag::List {
            let (first, rest) = self.split(list);
            self.first_value(pc, to, saved, first, rest)
        } else if list.is_var() {
            self.generate_slowly(pc.skip(2), to, functor::MEMBER, &[list], 0)
        } else {
            self.fail()
        }
    }

    #[inline(always)]
    pub(super) fn member_on(&mut self, pc: Pc, to: Register, saved: u16) -> Pc {
        self.restore(saved.into());
        let list = self.get(to);
        if list.tag() != Tag::List {
            self.pop_choice();
            return self.generate_slowly(pc.next(), to, functor::MEMBER, &[list], 0);
        }
        let (first, rest) = self.split(list);
        self.keep_rest(to, rest);
        self.set(to, first);
        self.count_step(pc.next())
    }

    /// The first index from `from` on whose element could unify with `value`.
    #[inline(always)]
    fn next_candidate(&self, array: Cell, size: usize, from: usize, value: Cell) -> Option<Cell> {
        let found = (from..size).find(|index| {
            let element = self.store.deref(self.store.cell_at(array.index() + 1 + index));
            element == value || element.is_var() || !value.is_immediate()
        });
        found.map(Cell::count)
    }

    /// Where to go on from a scan. An element that is the very constant needs no unifying with it.
    #[inline(always)]
    fn after_scan(&self, after: Pc, array: Cell, index: Cell, value: Cell) -> Pc {
        let is_found = value.is_immediate() && self.store.cell_at(array.index() + 1 + index.index()) == value;
        if is_found { after.skip(2) } else { after }
    }

    #[inline(always)]
    pub(super) fn scan(&mut self, pc: Pc, to: Register, array: Register, saved: u16, value: Cell) -> Pc {
        // As for `between`.
        self.set(array, self.store.deref(self.get(array)));
        let array = self.get(array);
        let Some(size) = self.store.array_size(array) else {
            return self.element_slowly(pc, to, array, Cell::int(0), false);
        };
        let Some(first) = self.next_candidate(array, size, 0, value) else { return self.fail() };
        let second = self.next_candidate(array, size, first.index() + 1, value);
        let after = self.first_value(pc, to, saved, first, second);
        self.after_scan(after, array, first, value)
    }

    #[inline(always)]
    pub(super) fn scan_on(&mut self, pc: Pc, to: Register, array: Register, saved: u16, value: Cell) -> Pc {
        self.restore(saved.into());
        let (array, index) = (self.get(array), self.get(to));
        let size = Functor::from_header(self.store.cell_at(array.index())).arity();
        self.keep_rest(to, self.next_candidate(array, size, index.index() + 1, value));
        if self.burn_fuel() {
            return self.poll_within_clause(pc.next());
        }
        self.after_scan(pc.next(), array, index, value)
    }
}
