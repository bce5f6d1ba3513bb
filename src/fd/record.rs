//! What the solver keeps of a variable, and the changes to it that need only small integers.
//!
//! The attribute is `'$fd'(Low, High, Holes, Var, Watchers...)`, with a list of propagators for each [`Event`]. The
//! ends are always values of the domain, and are equal once the variable is bound.

use super::bound::{Bound, Range};
use super::holes::Holes;
use super::{Solver, Step, Stop};
use crate::term::names::{atom, functor};
use crate::term::{Cell, Fields, Place, Store};

/// What a propagator waits for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Event {
    /// The variable gets its value.
    Value,
    Low,
    High,
    /// Either end moves.
    Bounds,
    /// Any value is taken out.
    Domain,
    /// Nothing does, since another propagator does its work.
    Never,
}

pub(super) const EVENTS: [Event; 6] =
    [Event::Value, Event::Low, Event::High, Event::Bounds, Event::Domain, Event::Never];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Record(Fields<{ functor::FD.arity() }>);

impl Record {
    #[inline(always)]
    pub fn of(store: &Store, term: Cell) -> Option<Record> {
        store.fields(term, atom::FD).map(Record)
    }

    /// Whether the ends are small integers, and differ.
    #[inline(always)]
    pub fn is_open(self, store: &Store) -> bool {
        let (low, high) = (store.get(self.low()), store.get(self.high()));
        Cell::both_ints(low, high) & (low != high)
    }

    pub fn term(self) -> Cell {
        self.0.term()
    }

    #[inline(always)]
    pub fn low(self) -> Place {
        self.0.at(0)
    }

    #[inline(always)]
    pub fn high(self) -> Place {
        self.0.at(1)
    }

    /// [`Holes`], or else a flat term of the ends of the ranges.
    #[inline(always)]
    pub fn holes(self) -> Place {
        self.0.at(2)
    }

    #[inline(always)]
    pub fn var(self) -> Place {
        self.0.at(3)
    }

    #[inline(always)]
    pub fn watchers(self, event: Event) -> Place {
        self.0.at(4 + event as usize)
    }
}

/// The dereferenced items of a list, even of one that has no end.
#[inline]
pub(super) fn items(store: &Store, mut rest: Cell) -> impl Iterator<Item = Cell> {
    (0..store.heap_top()).map_while(move |_| {
        let [head, tail] = store.split_list(store.deref(rest))?;
        rest = tail;
        Some(store.deref(head))
    })
}

/// A variable whose ends are small integers and whose holes are bits, as it is now.
#[derive(Clone, Copy)]
pub(super) struct Small {
    pub record: Record,
    pub low: i64,
    pub high: i64,
    pub holes: Holes,
}

impl Small {
    #[inline(always)]
    pub fn has(self, store: &Store, value: i64) -> bool {
        // One branch is easier to foresee than three.
        let outside = (value.wrapping_sub(self.low) | self.high.wrapping_sub(value)) >> (i64::BITS - 1);
        outside | i64::from(self.holes.has(store, value)) == 0
    }

    #[inline(always)]
    pub fn size(self, store: &Store) -> i64 {
        self.high - self.low + 1 - self.holes.count(store, self.low, self.high)
    }
}

impl Solver<'_> {
    #[inline(always)]
    fn own_attribute(&self, pair: Cell) -> Option<Record> {
        let places = self.store.places_if(pair, functor::MINUS)?;
        let part = |n| self.store.deref(self.store.get(places.at(n)));
        if part(0) == atom::FD.cell() { Record::of(self.store, part(1)) } else { None }
    }

    /// That of a dereferenced variable. It is nearly always the first attribute.
    #[inline(always)]
    pub(super) fn record(&self, var: Cell) -> Option<Record> {
        let attributes = self.store.attributes(var)?;
        let first = self.store.split_list(attributes);
        first.and_then(|[pair, _]| self.own_attribute(pair)).or_else(|| self.record_among(attributes))
    }

    #[cold]
    fn record_among(&self, attributes: Cell) -> Option<Record> {
        items(self.store, attributes).find_map(|pair| self.own_attribute(pair))
    }

    /// The record of a dereferenced variable, which gets one if it has none.
    pub(super) fn record_for(&mut self, var: Cell) -> Record {
        if let Some(record) = self.record(var) {
            return record;
        }
        let mut parts = [Cell::NIL; functor::FD.arity()];
        let holes = Holes::none(self.store, 0);
        parts[..4].copy_from_slice(&[atom::INF.cell(), atom::SUP.cell(), holes, var]);
        let record = self.store.compound(functor::FD, &parts);
        let pair = self.store.compound(functor::MINUS, &[atom::FD.cell(), record]);
        let attributes = self.store.cons(pair, self.store.attributes(var).unwrap_or(Cell::NIL));
        self.store.set_attributes(var, attributes);
        let record = Record::of(self.store, record).expect("it has just been built");
        self.store.assign(record.var(), self.store.deref(var));
        record
    }

    /// The variable or the value that an operand of a propagator stands for, dereferenced.
    #[inline(always)]
    pub(super) fn meaning(&self, operand: Cell) -> Cell {
        self.store.deref(Record::of(self.store, operand).map_or(operand, |it| self.store.get(it.var())))
    }

    #[inline(always)]
    pub(super) fn ends(&self, record: Record) -> Option<[i64; 2]> {
        let (low, high) = (self.store.get(record.low()), self.store.get(record.high()));
        Cell::both_ints(low, high).then(|| [low.int_value(), high.int_value()])
    }

    /// The same, for an operand that may be an integer.
    #[inline(always)]
    pub(super) fn bounds(&self, operand: Cell) -> Option<[i64; 2]> {
        match Record::of(self.store, operand) {
            Some(record) => self.ends(record),
            None => operand.as_int().map(|value| [value; 2]),
        }
    }

    #[inline(always)]
    pub(super) fn small(&self, record: Record) -> Option<Small> {
        let [low, high] = self.ends(record)?;
        Some(Small { record, low, high, holes: Holes::of(self.store, self.store.get(record.holes()))? })
    }

    /// Leaves the values between two that lie within the ends. Gives the new ends.
    #[inline(always)]
    pub(super) fn tighten(&mut self, var: Small, mut low: i64, mut high: i64) -> Step<[i64; 2]> {
        let Small { record, holes, .. } = var;
        if holes.has(self.store, low) | holes.has(self.store, high) {
            (low, high) = (holes.first_from(self.store, low), holes.last_until(self.store, high));
        }
        if low > high {
            return Err(Stop::Fail);
        }
        if low != var.low {
            self.store.assign(record.low(), Cell::int(low));
            self.wake(record, Event::Low)?;
        }
        if high != var.high {
            self.store.assign(record.high(), Cell::int(high));
            self.wake(record, Event::High)?;
        }
        self.wake(record, Event::Bounds)?;
        self.wake(record, Event::Domain)?;
        if low == high {
            self.settle(record, Cell::int(low))?;
        }
        Ok([low, high])
    }

    /// Takes a value out of a domain.
    #[inline(always)]
    pub(super) fn exclude(&mut self, record: Record, value: i64) -> Step {
        match self.small(record) {
            Some(var) if var.has(self.store, value) => self.take_out(var, value),
            Some(_) => Ok(()),
            None => self.exclude_slowly(record, value),
        }
    }

    #[inline(never)]
    fn take_out(&mut self, var: Small, value: i64) -> Step {
        if value == var.low || value == var.high {
            let [up, down] = [var.low, var.high].map(|end| i64::from(value == end));
            return self.tighten(var, var.low + up, var.high - down).map(|_| ());
        }
        let Some(holes) = self.holes_to_punch(var) else { return self.exclude_slowly(var.record, value) };
        holes.punch(self.store, value, 1);
        self.wake_for_hole(var.record)
    }

    #[cold]
    fn exclude_slowly(&mut self, record: Record, value: i64) -> Step {
        self.change(record, |domain| domain.remove(&Bound::Small(value)))
    }

    /// [`Solver::tighten`], for a variable with any kind of holes.
    #[inline(never)]
    pub(super) fn tighten_record(&mut self, record: Record, low: i64, high: i64) -> Step {
        if let Some(var) = self.small(record) {
            return self.tighten(var, low, high).map(|_| ());
        }
        self.change(record, |domain| {
            domain.narrow(&Range { low: Bound::Small(low), high: Bound::Small(high) })
        })
    }

    /// Holes that have a bit for each value of a variable, unless it has too many.
    #[inline(always)]
    pub(super) fn holes_to_punch(&mut self, Small { record, low, high, holes }: Small) -> Option<Holes> {
        if holes.covers(high - low) {
            return Some(holes);
        }
        let holes = Holes::can_cover(high - low).then(|| Holes::none(self.store, high - low))?;
        self.store.assign(record.holes(), holes);
        Holes::of(self.store, holes)
    }

    /// Follows the meeting of the ends of a record.
    #[inline(always)]
    pub(super) fn settle(&mut self, record: Record, value: Cell) -> Step {
        self.queues.settled.push(record);
        let var = self.store.deref(self.store.get(record.var()));
        if let Some([pair, Cell::NIL]) = self.store.attributes(var).and_then(|all| self.store.split_list(all))
            && self
                .store
                .fields::<2>(pair, atom::MINUS)
                .is_some_and(|it| self.store.get(it.at(1)) == record.term())
        {
            self.store.bind(var, value);
            return Ok(());
        }
        self.settle_slowly(record, var, value)
    }

    #[inline(never)]
    fn settle_slowly(&mut self, record: Record, var: Cell, value: Cell) -> Step {
        if self.record(var) == Some(record) {
            self.bind(var, value);
            return Ok(());
        }
        // It has been bound already, and its hook may be yet to run.
        super::require(var == value || self.store.unify(var, value))
    }

    /// Binds a variable that has a record. Only the hooks of other attributes are left for later.
    #[inline(always)]
    pub(super) fn bind(&mut self, var: Cell, value: Cell) {
        let attributes = self.store.attributes(var).unwrap_or(Cell::NIL);
        if let Some([_, Cell::NIL]) = self.store.split_list(attributes) {
            self.store.bind(var, value);
        } else {
            self.bind_with_hooks(var, attributes, value);
        }
    }

    #[cold]
    fn bind_with_hooks(&mut self, var: Cell, attributes: Cell, value: Cell) {
        let others = items(self.store, attributes).filter(|&pair| self.own_attribute(pair).is_none());
        let others: Vec<Cell> = others.collect();
        if others.is_empty() {
            self.store.bind(var, value);
        } else {
            let others = self.store.list(&others);
            self.store.set_attributes(var, others);
            self.store.bind_attributed(var, value);
        }
    }
}
