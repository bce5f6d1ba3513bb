//! Reading and writing elements, and what has to be shared before a value is used up.

use super::Ownership;
use super::holdings::{Holding, Value, Way};
use crate::term::names::{atom, functor};
use crate::term::{Cell, Functor, Store};

/// A row that lies deeper than this is not put back in place. That bounds the recursion.
const DEEPEST_ROW: usize = 8;

impl Ownership<'_> {
    /// Emits a goal that works on arrays or only looks at terms. Returns whether it was one.
    pub(super) fn operation(&mut self, goal: Cell, functor: Functor, args: &[Cell], is_native: bool) -> bool {
        match (functor, args) {
            (functor::UNIFY, &[a, b]) if is_native => self.unify(a, b),
            (functor::ELEMENT | functor::ANY_ELEMENT, &[array, index, element]) => {
                self.element(functor, array, index, element)
            }
            (functor::ARRAY_GET, &[array, index, element]) if self.is_library(functor) => {
                self.element(functor::ANY_ELEMENT, array, index, element)
            }
            (functor::SET_ELEMENT, &[array, index, element, result]) => {
                self.update(array, index, element, result)
            }
            (functor::ARRAY_SET, &[array, index, element, result]) if self.is_library(functor) => {
                self.update(array, index, element, result)
            }
            (functor::ARG, &[index, term, part]) if is_native && self.holdings.value(term).is_some() => {
                self.escape(index);
                self.read(part, term, Way::Anywhere, |part| (functor, [index, term, part]))
            }
            (functor::NEW_ARRAY, &[size, element, array])
                if self.is_library(functor) && self.is_unbound(array, goal) =>
            {
                [size, element].into_iter().for_each(|arg| self.escape(arg));
                self.goals.push(goal);
                self.emit(functor::OWN, &[array, size]);
                self.holdings.hold(array, 0, None, false);
            }
            _ if is_native && evaluates(functor) => {
                // An array is an error here, so afterwards there is none.
                self.store
                    .variables(goal)
                    .into_iter()
                    .for_each(|var| self.holdings.set(var, Holding::Shared));
                self.goals.push(goal);
            }
            _ if is_native && only_looks(functor)
                || functor == functor::ARRAY_SIZE && self.is_library(functor) =>
            {
                if functor == functor::COUNTED_ITEMS {
                    // A list is its own items.
                    self.share_from(args[0], 1);
                }
                for (position, &arg) in args.iter().enumerate() {
                    if self.holdings.value(arg).is_none() || position > 0 && !compares(functor) {
                        self.escape(arg);
                    }
                }
                self.goals.push(goal);
            }
            _ => return false,
        }
        true
    }

    /// Whether a term is a variable that nothing refers to, and that a goal has only once.
    pub(super) fn is_unbound(&self, term: Cell, goal: Cell) -> bool {
        (self.holdings.is_new(term) || matches!(self.holdings.get(term), Some(Holding::Promised(_))))
            && self.occurs_once(term, goal)
    }

    pub(super) fn occurs_once(&self, var: Cell, term: Cell) -> bool {
        const LARGEST: usize = 1000;
        let mut parts = self.store.subterms(term);
        parts.by_ref().take(LARGEST).filter(|&part| part == var).count() == 1 && parts.next().is_none()
    }

    fn element(&mut self, functor: Functor, array: Cell, index: Cell, element: Cell) {
        self.escape(index);
        if self.holdings.value(array).is_none() {
            [array, element].into_iter().for_each(|term| self.escape(term));
            return self.emit(functor, &[array, index, element]);
        }
        // It is an array or a dict, or the goal shares all that it holds, or raises an error.
        self.holdings.limit(array, 1);
        self.read(element, array, Way::Element(index), |element| (functor, [array, index, element]));
    }

    /// Emits a goal that unifies `part` with a part of a value.
    fn read(&mut self, part: Cell, whole: Cell, way: Way, goal: impl Fn(Cell) -> (Functor, [Cell; 3])) {
        let is_direct = self.holdings.is_new(part) || !part.is_var() && !part.is_compound();
        let found = if is_direct { part } else { self.store.new_var() };
        let (functor, args) = goal(found);
        self.emit(functor, &args);
        if let Some(Holding::Held { value, depth }) = self.holdings.get(whole).filter(|_| found.is_var()) {
            self.holdings.hold(found, depth.saturating_sub(1), Some((value, way)), false);
        }
        if !is_direct {
            self.unify(found, part);
        }
    }

    fn update(&mut self, array: Cell, index: Cell, element: Cell, result: Cell) {
        let goal = self.store.compound(functor::SET_ELEMENT, &[array, index, element, result]);
        self.escape(index);
        let is_direct = self.is_unbound(result, goal);
        if self.holdings.value(array).is_some() {
            self.holdings.limit(array, 1);
        }
        if self.holdings.value(element).is_some() && self.occurs_once(element, goal) {
            self.share_from(element, 1);
            self.use_up(element, goal, Some(goal));
        } else {
            self.escape(element);
        }
        // The rows that have been read stay as they are, so only the array itself must not be seen again.
        let own = self.holdings.value(array).filter(|_| self.is_last_holder(array, goal, None, true));
        match own {
            Some(value) => self.separate(value, goal, |this, other| !this.lies_in(other, value)),
            None => self.escape(array),
        }
        let made = if is_direct { result } else { self.store.new_var() };
        self.emit(functor::UPDATE, &[array, index, element, made]);
        match own {
            Some(value) => {
                let store = &*self.store;
                self.holdings.remove_elements(value, |other| is_same_index(store, other, index));
                self.holdings.set(made, Holding::Held { value, depth: 0 });
            }
            None => _ = self.holdings.hold(made, 0, None, false),
        }
        if !is_direct {
            self.unify(made, result);
        } else if self.liveness.promised.contains(&made) {
            self.hand_over(made);
        }
    }

    fn lies_in(&self, inner: Value, outer: Value) -> bool {
        self.holdings.lineage(inner).skip(1).any(|value| value == outer)
    }

    /// The other variables that may be held and are still to be used, in `goal` or after it.
    fn others(&self, var: Cell, goal: Cell) -> Vec<(Cell, Value)> {
        let held = self.holdings.all().filter_map(|(other, _)| Some((other, self.holdings.value(other)?)));
        let is_used =
            |other| self.liveness.is_live(other) || self.store.any_subterm(goal, |part| part == other);
        held.filter(|&(other, _)| other != var && is_used(other)).collect()
    }

    /// Whether a variable's value will not be looked at again, but as the goal in hand leaves it. If that goal is an
    /// update, `update` is too.
    pub(super) fn is_last_holder(
        &self,
        var: Cell,
        goal: Cell,
        update: Option<Cell>,
        checks_own: bool,
    ) -> bool {
        let Some(value) = self.holdings.value(var).filter(|&value| !self.holdings.origin(value).is_lent)
        else {
            return false;
        };
        if checks_own && (self.liveness.is_live(var) || !self.occurs_once(var, goal)) {
            return false;
        }
        let others = self.others(var, goal);
        let holders = |value| others.iter().filter(move |&&(_, its)| its == value).map(|&(other, _)| other);
        if holders(value).next().is_some() {
            return false;
        }
        let mut inner = value;
        while let Some((outer, way)) = self.holdings.origin(inner).within {
            let mut holders = holders(outer);
            match (way, holders.next(), holders.next()) {
                (Way::Removed, ..) => return true,
                (_, None, _) => {}
                (Way::Element(index), Some(array), None)
                    if self.is_overwritten(array, index, goal, update) =>
                {
                    return true;
                }
                _ => return false,
            }
            inner = outer;
        }
        true
    }

    /// Whether nothing will see an element of an array: the array is only updated until that element is.
    fn is_overwritten(&self, array: Cell, index: Cell, goal: Cell, update: Option<Cell>) -> bool {
        let has = |term, var| self.store.any_subterm(term, |part| part == var);
        let mut later = update.into_iter().chain(self.liveness.later());
        if update.is_none() && has(goal, array) || !self.is_alone(array, goal) {
            return false;
        }
        let (mut array, mut older) = (array, Vec::new());
        while let Some(next) = later.find(|&next| has(next, array)) {
            let Some((functor, [from, at, _, to])) =
                self.parts(next).and_then(|(it, args)| Some((it, <[Cell; 4]>::try_from(args).ok()?)))
            else {
                return false;
            };
            let is_update =
                functor == functor::SET_ELEMENT || functor == functor::ARRAY_SET && self.is_library(functor);
            if !is_update || from != array || !self.occurs_once(array, next) {
                return false;
            }
            older.push((array, next));
            if is_same_index(self.store, at, index) {
                return older.into_iter().all(|(old, last)| self.is_last_use(old, last, update));
            } else if !self.holdings.is_new(to) || !self.is_first_use(to, next, update) {
                return false;
            }
            array = to;
        }
        false
    }

    /// Whether the arrays around a variable's value will not be looked at either, but to put it back.
    fn is_alone(&self, array: Cell, goal: Cell) -> bool {
        let value = self
            .holdings
            .value(array)
            .filter(|&value| self.holdings.lineage(value).nth(DEEPEST_ROW).is_none());
        let origin = value.map(|value| self.holdings.origin(value));
        !self.liveness.promised.contains(&array)
            && origin.is_some_and(|origin| {
                origin.within.is_none() || self.is_last_holder(array, goal, None, false)
            })
    }

    fn uses(&self, var: Cell, update: Option<Cell>) -> impl Iterator<Item = Cell> {
        let goals = update.into_iter().chain(self.liveness.later());
        goals.filter(move |&goal| self.store.any_subterm(goal, |part| part == var))
    }

    fn is_last_use(&self, var: Cell, goal: Cell, update: Option<Cell>) -> bool {
        self.uses(var, update).last() == Some(goal)
    }

    fn is_first_use(&self, var: Cell, goal: Cell, update: Option<Cell>) -> bool {
        self.uses(var, update).next() == Some(goal)
    }

    /// Lets `goal` have a variable's arrays for its own: they are shared, unless nothing else will see them.
    pub(super) fn use_up(&mut self, var: Cell, goal: Cell, update: Option<Cell>) {
        match self.holdings.value(var).filter(|_| self.is_last_holder(var, goal, update, true)) {
            Some(value) => self.separate(value, goal, |_, _| true),
            None => self.share(var),
        }
    }

    /// Makes a variable that is still to be used the only way to its arrays.
    pub(super) fn hand_over(&mut self, var: Cell) {
        match self.holdings.get(var).filter(|_| self.is_last_holder(var, Cell::NIL, None, false)) {
            Some(Holding::Held { value, depth }) => {
                self.separate(value, Cell::NIL, |_, _| true);
                self.holdings.hold(var, depth, None, false);
            }
            _ => self.share(var),
        }
    }

    /// Shares what other variables may have in common with a value, if they neither are it nor hold it.
    pub(super) fn separate(&mut self, value: Value, goal: Cell, minds: impl Fn(&Self, Value) -> bool) {
        let own: Vec<Value> = self.holdings.lineage(value).collect();
        for (other, its) in self.others(Cell::NIL, goal) {
            let lineage: Vec<Value> = self.holdings.lineage(its).collect();
            let common = own.iter().rev().zip(lineage.iter().rev()).take_while(|(a, b)| a == b).count();
            if common == 0 || common == lineage.len() || !minds(self, its) {
                continue;
            }
            let fork = |lineage: &[Value]| Some(self.holdings.origin(*lineage.iter().rev().nth(common)?));
            let (Some(ours), Some(theirs)) = (fork(&own), fork(&lineage)) else {
                self.share(other);
                continue;
            };
            match [ours, theirs].map(|origin| origin.within.map(|(_, way)| way)) {
                [Some(Way::Argument(a, x)), Some(Way::Argument(b, y))]
                    if a != b || x.zip(y).is_some_and(|(x, y)| x != y) => {}
                [Some(Way::Element(a)), Some(Way::Element(b))] if a.is_int() && b.is_int() && a != b => {}
                // Two rows of an array are the same or have nothing in common. One that is deeper may have left its row.
                [Some(Way::Element(_) | Way::Removed), Some(Way::Element(_) | Way::Removed)]
                    if common + 1 == own.len().max(lineage.len()) =>
                {
                    self.emit(functor::SHARE_IF_SAME, &[ours.var, other])
                }
                _ => self.share(other),
            }
        }
    }
}

fn evaluates(functor: Functor) -> bool {
    let names =
        [atom::IS, atom::LESS, atom::GREATER, atom::AT_MOST, atom::AT_LEAST, atom::EQUAL, atom::UNEQUAL];
    functor.arity() == 2 && names.contains(&functor.name())
}

fn compares(functor: Functor) -> bool {
    let names =
        [atom::IDENTICAL, atom::NOT_IDENTICAL, atom::BEFORE, atom::AFTER, atom::NOT_AFTER, atom::NOT_BEFORE];
    functor.arity() == 2 && names.contains(&functor.name())
}

/// Whether a goal keeps nothing of its first argument.
fn only_looks(functor: Functor) -> bool {
    let tests =
        [atom::VAR, atom::NONVAR, atom::ATOM, atom::NUMBER, atom::INTEGER, atom::ATOMIC, atom::COMPOUND];
    compares(functor)
        || matches!(functor, functor::FUNCTOR | functor::TERM_HASH | functor::CHECK | functor::COUNTED_ITEMS)
        || functor.arity() == 1 && tests.contains(&functor.name())
}

/// Whether two indices that have been evaluated must have had the same value.
fn is_same_index(store: &Store, a: Cell, b: Cell) -> bool {
    let is_steady = |(it, _): (Functor, _)| matches!(it.name(), atom::PLUS | atom::MINUS | atom::STAR);
    store.identical(a, b)
        && (store.is_struct(a, functor::FIELD)
            || !store.any_subterm(a, |part| store.callable(part).is_some_and(|it| !is_steady(it))))
}
