//! Constrained variables: reading their domains, narrowing them, and binding them.
//!
//! The attribute is `'$fd'(Domain, OnValue, OnBounds, OnDomain)`. The domain is a flat term of the ends of its
//! ranges, and the rest are lists of the propagators that each [`Event`] wakes.

use super::bound::{Bound, ONE, Range};
use super::{Domain, Solver, Step, Stop, require};
use crate::arith::admit_integer;
use crate::error::Exception;
use crate::term::names::{atom, functor};
use crate::term::{Cell, Functor, Place, Places, Store, Tag};

/// How often, in one propagation, a domain that stays infinite wakes its propagators. `X #> Y, Y #> X, X #> 0`
/// would never end otherwise. Each propagator still runs when its variables get values.
const MOST_ENDLESS_CHANGES: u8 = 6;

/// What has happened to a variable. Each implies those after it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Event {
    Value = 1,
    Bounds,
    Domain,
}

const EVENTS: [Event; 3] = [Event::Value, Event::Bounds, Event::Domain];

/// The attribute of a variable.
#[derive(Clone, Copy)]
struct Record(Places);

impl Record {
    #[inline(always)]
    fn of(store: &Store, term: Cell) -> Option<Record> {
        store.places_if(term, functor::FD).map(Record)
    }

    #[inline(always)]
    fn domain(self) -> Place {
        self.0.at(0)
    }

    #[inline(always)]
    fn watchers(self, event: Event) -> Place {
        self.0.at(event as usize)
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

impl Solver<'_> {
    #[inline(always)]
    fn own_attribute(&self, pair: Cell) -> Option<Record> {
        let places = self.store.places_if(pair, functor::MINUS)?;
        let part = |n| self.store.deref(self.store.get(places.at(n)));
        if part(0) == atom::FD.cell() { Record::of(self.store, part(1)) } else { None }
    }

    /// It is nearly always the first attribute.
    #[inline(always)]
    fn record(&self, var: Cell) -> Option<Record> {
        let attributes = self.store.attributes(var)?;
        let first = self.store.split_list(attributes);
        first.and_then(|[pair, _]| self.own_attribute(pair)).or_else(|| self.record_among(attributes))
    }

    #[cold]
    fn record_among(&self, attributes: Cell) -> Option<Record> {
        items(self.store, attributes).find_map(|pair| self.own_attribute(pair))
    }

    fn new_record(&mut self, var: Cell) -> Record {
        let all = self.store.compound(Functor::new(atom::RANGE, 2), &[atom::INF.cell(), atom::SUP.cell()]);
        let record = self.store.compound(functor::FD, &[all, Cell::NIL, Cell::NIL, Cell::NIL]);
        let pair = self.store.compound(functor::MINUS, &[atom::FD.cell(), record]);
        let attributes = self.store.cons(pair, self.store.attributes(var).unwrap_or(Cell::NIL));
        self.store.set_attributes(var, attributes);
        Record(self.store.places(record))
    }

    #[inline(always)]
    fn ends(&self, record: Record) -> &[[Cell; 2]] {
        const ALL: &[[Cell; 2]] = &[[atom::INF.cell(), atom::SUP.cell()]];
        match self.store.struct_parts(self.store.deref(self.store.get(record.domain()))) {
            Some((_, ends @ [_, _, ..])) => ends.as_chunks().0,
            _ => ALL,
        }
    }

    #[inline(always)]
    fn end(&self, cell: Cell) -> Bound {
        Bound::of(self.store, cell).unwrap_or(Bound::Sup)
    }

    #[inline(always)]
    fn hull(&self, record: Record) -> Range {
        let ends = self.ends(record);
        Range { low: self.end(ends[0][0]), high: self.end(ends[ends.len() - 1][1]) }
    }

    fn ranges(&self, record: Record) -> impl Iterator<Item = Range> {
        self.ends(record).iter().map(|&[low, high]| Range { low: self.end(low), high: self.end(high) })
    }

    #[inline]
    pub fn value(&self, term: Cell) -> Option<Bound> {
        Bound::integer(self.store, self.store.deref(term))
    }

    /// A term that is no integer counts as unconstrained here: the hook of its variable is yet to refuse it.
    #[inline]
    pub fn range(&self, term: Cell) -> Range {
        match self.record(self.store.deref(term)) {
            Some(record) => self.hull(record),
            None => self.value(term).map_or(Range::ALL, Range::only),
        }
    }

    pub fn domain(&self, term: Cell) -> Domain {
        match self.record(self.store.deref(term)) {
            Some(record) => Domain(self.ranges(record).collect()),
            None => self.range(term).into(),
        }
    }

    pub fn size(&self, term: Cell) -> Bound {
        let add = |size: Bound, range: Range| &size + &(&(&range.high - &range.low) + ONE);
        match self.record(self.store.deref(term)) {
            Some(record) => self.ranges(record).fold(Bound::Small(0), add),
            None => add(Bound::Small(0), self.range(term)),
        }
    }

    #[inline]
    pub fn may_be(&self, term: Cell, value: &Bound) -> bool {
        let Some(record) = self.record(self.store.deref(term)) else {
            return self.range(term).contains(value);
        };
        let ends = self.ends(record);
        let at = ends.partition_point(|&[_, high]| self.end(high) < *value);
        ends.get(at).is_some_and(|&[low, _]| self.end(low) <= *value)
    }

    /// The propagators of a variable, finished ones included.
    pub fn watchers(&self, var: Cell) -> impl Iterator<Item = Cell> {
        let lists =
            self.record(var).into_iter().flat_map(|record| EVENTS.map(|event| record.watchers(event)));
        lists.flat_map(|at| items(self.store, self.store.get(at)))
    }

    /// A variable or an integer, dereferenced.
    pub fn operand(&self, term: Cell) -> Step<Cell> {
        let term = self.store.deref(term);
        let is_fit = term.is_var() || self.value(term).is_some();
        if is_fit { Ok(term) } else { Err(Exception::type_error("integer", term).into()) }
    }

    #[inline]
    pub fn cell(&mut self, bound: &Bound) -> Step<Cell> {
        self.admit(bound)?;
        Ok(match bound {
            Bound::Inf => atom::INF.cell(),
            Bound::Sup => atom::SUP.cell(),
            Bound::Small(value) => self.store.integer(*value),
            Bound::Big(value) => self.store.big(value),
        })
    }

    /// Arithmetic on bounds asks for nothing, so a big integer is asked for when it comes in.
    #[inline]
    pub(super) fn admit(&self, bound: &Bound) -> Step {
        if let Bound::Big(value) = bound { Ok(admit_integer(self.store, value)?) } else { Ok(()) }
    }

    pub(super) fn watch(&mut self, term: Cell, event: Event, propagator: Cell) {
        let var = self.store.deref(term);
        if var.is_var() {
            let at = self.record(var).unwrap_or_else(|| self.new_record(var)).watchers(event);
            let list = self.store.cons(propagator, self.store.get(at));
            self.store.assign(at, list);
        }
    }

    #[inline]
    pub fn narrow(&mut self, term: Cell, within: &Range) -> Step {
        let range = self.range(term);
        if within.low <= range.low && range.high <= within.high {
            return Ok(());
        }
        self.change(term, |domain| domain.narrow(within))
    }

    #[inline]
    pub fn remove(&mut self, term: Cell, value: &Bound) -> Step {
        if !self.may_be(term, value) {
            return Ok(());
        }
        self.change(term, |domain| domain.remove(value))
    }

    fn change(&mut self, term: Cell, change: impl FnOnce(&mut Domain)) -> Step {
        let mut domain = std::mem::take(&mut self.domain);
        domain.0.clear();
        match self.record(self.store.deref(term)) {
            Some(record) => domain.0.extend(self.ranges(record)),
            None => domain.0.push(self.range(term)),
        }
        change(&mut domain);
        let outcome = self.shrink(term, &domain);
        self.domain = domain;
        outcome
    }

    pub fn restrict(&mut self, term: Cell, within: &Domain) -> Step {
        let (old, term) = (self.domain(term), self.store.deref(term));
        let new = old.meet(within);
        let is_plain = term.is_var() && self.record(term).is_none();
        if new == old && !is_plain { Ok(()) } else { self.shrink(term, &new) }
    }

    pub fn fix(&mut self, term: Cell, value: &Bound) -> Step {
        let value = self.cell(value)?;
        self.equate(term, value)
    }

    /// Gives a variable a part of its domain.
    fn shrink(&mut self, term: Cell, domain: &Domain) -> Step {
        let (var, hull) = (self.store.deref(term), domain.hull().ok_or(Stop::Fail)?);
        if !var.is_var() {
            return Ok(());
        } else if hull.low == hull.high {
            return self.fix(var, &hull.low);
        }
        let record = self.record(var).unwrap_or_else(|| self.new_record(var));
        let event = if self.hull(record) == hull { Event::Domain } else { Event::Bounds };
        self.write(record, domain)?;
        if !hull.is_finite() {
            let changes = self.endless_changes.entry(record.domain().index()).or_default();
            *changes = changes.saturating_add(1);
            if *changes > MOST_ENDLESS_CHANGES {
                return Ok(());
            }
        }
        self.wake(record, event)
    }

    /// Changes a domain in place if it keeps its number of ranges, so that bounds can creep in little memory.
    fn write(&mut self, record: Record, domain: &Domain) -> Step {
        let (functor, at) = (Functor::new(atom::RANGE, 2 * domain.0.len()), record.domain());
        self.spend(functor.arity())?;
        let mut term = self.store.deref(self.store.get(at));
        if !self.store.is_struct(term, functor) {
            term = self.store.most_general(functor);
            self.store.assign(at, term);
        }
        for (at, end) in
            self.store.places(term).iter().zip(domain.0.iter().flat_map(|range| [&range.low, &range.high]))
        {
            let end = self.cell(end)?;
            if self.store.get(at) != end {
                self.store.assign(at, end);
            }
        }
        Ok(())
    }

    fn wake(&mut self, record: Record, event: Event) -> Step {
        for event in EVENTS.into_iter().filter(|&own| own >= event) {
            self.schedule_all(self.store.get(record.watchers(event)))?;
        }
        Ok(())
    }

    /// Unifies two variables or integers. Only the hooks of other attributes are left for later.
    pub fn equate(&mut self, a: Cell, b: Cell) -> Step {
        let (a, b) = (self.store.deref(a), self.store.deref(b));
        let is_first = a.is_var() && !(b.tag() == Tag::Var || b.is_var() && b.index() > a.index());
        let (var, value) = if is_first { (a, b) } else { (b, a) };
        let Some(record) = self.record(var).filter(|_| a != b) else {
            return require(self.store.unify(a, b));
        };
        let mut others = Vec::new();
        for pair in items(self.store, self.store.attributes(var).unwrap_or(Cell::NIL)) {
            others.extend(self.own_attribute(pair).is_none().then_some(pair));
        }
        if others.is_empty() {
            self.store.bind(var, value);
        } else {
            let others = self.store.list(&others);
            self.store.set_attributes(var, others);
            self.store.bind_attributed(var, value);
        }
        self.hand_over(record, value)
    }

    /// Follows up the binding of the variable that had this attribute.
    pub fn bound(&mut self, attribute: Cell, value: Cell) -> Step {
        self.hand_over(Record::of(self.store, attribute).ok_or(Stop::Fail)?, value)
    }

    fn hand_over(&mut self, record: Record, heir: Cell) -> Step {
        let heir = self.operand(heir)?;
        self.wake(record, Event::Value)?;
        if let Some(value) = self.value(heir) {
            self.admit(&value)?;
            return require(self.ranges(record).any(|range| range.contains(&value)));
        }
        for event in EVENTS {
            let watchers: Vec<Cell> = items(self.store, self.store.get(record.watchers(event))).collect();
            self.spend(watchers.len())?;
            for propagator in watchers {
                self.watch(heir, event, propagator);
                self.merge_repeats(propagator)?;
            }
        }
        self.restrict(heir, &Domain(self.ranges(record).collect()))
    }
}
