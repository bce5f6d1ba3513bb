//! Variables with any domain: reading it, narrowing it, and unifying them.

use super::bound::{Bound, ONE, Range};
use super::holes::Holes;
use super::record::{EVENTS, Event, Record, Small, items};
use super::{Domain, Solver, Step, Stop, require};
use crate::arith::admit_integer;
use crate::error::Exception;
use crate::term::names::atom;
use crate::term::{Cell, Functor, Tag};

/// How often, in one propagation, a domain that stays infinite wakes its propagators. `X #> Y, Y #> X, X #> 0`
/// would never end otherwise. Each propagator still runs when its variables get values.
const MOST_ENDLESS_CHANGES: u8 = 6;

/// A bound that fits a cell.
fn small(bound: &Bound) -> Option<i64> {
    if let &Bound::Small(value) = bound { Cell::try_int(value).map(|_| value) } else { None }
}

impl Solver<'_> {
    #[inline(always)]
    fn end(&self, cell: Cell) -> Bound {
        Bound::of(self.store, cell).unwrap_or(Bound::Sup)
    }

    #[inline(always)]
    fn hull(&self, record: Record) -> Range {
        Range { low: self.end(self.store.get(record.low())), high: self.end(self.store.get(record.high())) }
    }

    /// The ends of the ranges of a domain that has holes and is too wide for bits.
    fn listed(&self, record: Record) -> Option<&[[Cell; 2]]> {
        let (functor, ends) = self.store.struct_parts(self.store.get(record.holes()))?;
        (functor.name() == atom::RANGE).then_some(ends.as_chunks().0)
    }

    fn read(&self, record: Record, Domain(ranges): &mut Domain) {
        ranges.clear();
        if let Some(Small { low, high, holes, .. }) = self.small(record) {
            holes.for_each_run(self.store, low, high, |low, high| {
                ranges.push(Range { low: Bound::Small(low), high: Bound::Small(high) })
            });
        } else if let Some(listed) = self.listed(record) {
            ranges
                .extend(listed.iter().map(|&[low, high]| Range { low: self.end(low), high: self.end(high) }));
        } else {
            ranges.push(self.hull(record));
        }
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
        let Some(record) = self.record(self.store.deref(term)) else { return self.range(term).into() };
        let mut domain = Domain::default();
        self.read(record, &mut domain);
        domain
    }

    pub fn size(&self, term: Cell) -> Bound {
        if let Some(var) = self.record(self.store.deref(term)).and_then(|record| self.small(record)) {
            return Bound::Small(var.size(self.store));
        }
        let add = |size: Bound, range: &Range| &size + &(&(&range.high - &range.low) + ONE);
        self.domain(term).ranges().iter().fold(Bound::Small(0), add)
    }

    #[inline]
    pub fn may_be(&self, term: Cell, value: &Bound) -> bool {
        match self.record(self.store.deref(term)) {
            Some(record) => self.allows(record, value),
            None => self.range(term).contains(value),
        }
    }

    fn allows(&self, record: Record, value: &Bound) -> bool {
        if let (Some(var), &Bound::Small(value)) = (self.small(record), value) {
            return var.has(self.store, value);
        }
        let Some(ends) = self.listed(record) else { return self.hull(record).contains(value) };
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

    /// An operand as the quick propagators keep it: a variable is its record.
    pub(super) fn direct(&mut self, term: Cell) -> Cell {
        let term = self.store.deref(term);
        if term.is_var() { self.record_for(term).term() } else { term }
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
            let at = self.record_for(var).watchers(event);
            let list = self.store.cons(propagator, self.store.get(at));
            self.store.assign(at, list);
        }
    }

    #[inline]
    pub fn narrow(&mut self, term: Cell, within: &Range) -> Step {
        let (var, range) = (self.store.deref(term), self.range(term));
        if within.low <= range.low && range.high <= within.high {
            return Ok(());
        }
        let left = range.meet(within);
        require(!left.is_empty())?;
        let Some(record) = var.is_var().then(|| self.record_for(var)) else { return Ok(()) };
        match (self.small(record), small(&left.low), small(&left.high)) {
            (Some(var), Some(low), Some(high)) => self.tighten(var, low, high).map(|_| ()),
            _ => self.change(record, |domain| domain.narrow(within)),
        }
    }

    #[inline]
    pub fn remove(&mut self, term: Cell, value: &Bound) -> Step {
        let var = self.store.deref(term);
        if !var.is_var() {
            return require(self.value(var).as_ref() != Some(value));
        }
        let record = self.record_for(var);
        match value {
            &Bound::Small(value) => self.exclude(record, value),
            _ => self.change(record, |domain| domain.remove(value)),
        }
    }

    pub fn restrict(&mut self, term: Cell, within: &Domain) -> Step {
        let var = self.store.deref(term);
        if !var.is_var() {
            return require(!self.domain(var).meet(within).is_empty());
        }
        let record = self.record_for(var);
        match within.ranges() {
            [range] => self.narrow(var, range),
            _ => self.change(record, |domain| *domain = domain.meet(within)),
        }
    }

    pub fn fix(&mut self, term: Cell, value: &Bound) -> Step {
        let value = self.cell(value)?;
        self.equate(term, value)
    }

    /// Lets `change` take values out of a domain.
    pub(super) fn change(&mut self, record: Record, change: impl FnOnce(&mut Domain)) -> Step {
        let [mut old, mut new] = std::mem::take(&mut self.domains);
        self.read(record, &mut old);
        new.0.clone_from(&old.0);
        change(&mut new);
        self.spend(16 + 4 * old.0.len())?;
        let outcome = if new == old { Ok(()) } else { self.shrink(record, &new) };
        self.domains = [old, new];
        outcome
    }

    /// Gives a variable a smaller domain.
    fn shrink(&mut self, record: Record, domain: &Domain) -> Step {
        let (old, hull) = (self.hull(record), domain.hull().ok_or(Stop::Fail)?);
        let (low_moves, high_moves) = (hull.low != old.low, hull.high != old.high);
        let ends = [(low_moves, record.low(), &hull.low), (high_moves, record.high(), &hull.high)];
        for (_, place, end) in ends.into_iter().filter(|&(moves, ..)| moves) {
            let end = self.cell(end)?;
            self.store.assign(place, end);
        }
        self.write_holes(record, domain)?;
        if !hull.is_finite() {
            let changes = self.endless_changes.entry(record.low().index()).or_default();
            *changes = changes.saturating_add(1);
            if *changes > MOST_ENDLESS_CHANGES {
                return Ok(());
            }
        }
        let events = [Event::Low, Event::High, Event::Bounds, Event::Domain];
        for (event, is_due) in events.into_iter().zip([low_moves, high_moves, low_moves || high_moves, true])
        {
            if is_due {
                self.wake(record, event)?;
            }
        }
        if hull.low == hull.high { self.settle(record, self.store.get(record.low())) } else { Ok(()) }
    }

    /// A list is changed in place if it keeps its length, so that bounds can creep in little memory.
    fn write_holes(&mut self, record: Record, Domain(ranges): &Domain) -> Step {
        let is_small = self.ends(record).is_some_and(|[low, high]| Holes::can_cover(high - low));
        if is_small || ranges.len() == 1 {
            if Holes::of(self.store, self.store.get(record.holes())).is_none() {
                let none = Holes::none(self.store, 0);
                self.store.assign(record.holes(), none);
            }
            for [before, after] in ranges.array_windows() {
                if let Some(holes) = self.small(record).and_then(|var| self.holes_to_punch(var))
                    && let Some((last, next)) = small(&before.high).zip(small(&after.low))
                {
                    holes.punch_all(self.store, last + 1, next.min(last + Holes::MOST) - 1);
                }
            }
            return Ok(());
        }
        let (functor, mut term) =
            (Functor::new(atom::RANGE, 2 * ranges.len()), self.store.get(record.holes()));
        if !self.store.is_struct(term, functor) {
            term = self.store.most_general(functor);
            self.store.assign(record.holes(), term);
        }
        let ends = ranges.iter().flat_map(|range| [&range.low, &range.high]);
        for (at, end) in self.store.places(term).iter().zip(ends) {
            let end = self.cell(end)?;
            if self.store.get(at) != end {
                self.store.assign(at, end);
            }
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
        self.bind(var, value);
        self.hand_over(record, value)
    }

    /// Follows up the binding of the variable that had this attribute.
    pub fn bound(&mut self, attribute: Cell, value: Cell) -> Step {
        self.hand_over(Record::of(self.store, attribute).ok_or(Stop::Fail)?, value)
    }

    fn hand_over(&mut self, record: Record, heir: Cell) -> Step {
        let heir = self.operand(heir)?;
        if let (Some(var), Some(value)) = (self.small(record), heir.as_int()) {
            require(var.has(self.store, value))?;
            return if var.low < var.high { self.tighten(var, value, value).map(|_| ()) } else { Ok(()) };
        } else if let Some(value) = self.value(heir) {
            return self.change(record, |domain| domain.narrow(&Range::only(value)));
        }
        let successor = self.record_for(heir);
        for event in EVENTS {
            self.wake(record, event)?;
            let watchers: Vec<Cell> = items(self.store, self.store.get(record.watchers(event))).collect();
            for propagator in watchers {
                self.watch(heir, event, propagator);
                self.redirect(propagator, record, successor)?;
            }
        }
        let mut domain = Domain::default();
        self.read(record, &mut domain);
        self.restrict(heir, &domain)
    }
}
