//! What each variable may hold at one point of a clause, and how those values lie within each other.

use foldhash::fast::RandomState;
use indexmap::IndexMap;

use crate::term::Cell;

/// A value that may be an owned array, or have some in it. Variables with the same value have the same number.
pub type Value = usize;

/// Where a value lies in another.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Way {
    /// It is the element at this index.
    Element(Cell),
    /// It was an element, and has been overwritten.
    Removed,
    /// It is an argument, or an argument of one.
    Argument(usize, Option<usize>),
    Anywhere,
}

#[derive(Clone, Copy)]
pub struct Origin {
    /// One of the variables that have had the value.
    pub var: Cell,
    pub within: Option<(Value, Way)>,
    /// Whether the caller will look at it again.
    pub is_lent: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Holding {
    /// It is unbound, and nothing in the clause refers to it. Its value is for the caller, who accepts owned arrays so
    /// many levels down.
    Promised(u8),
    /// Owned arrays may lie so many levels down.
    Held {
        value: Value,
        depth: u8,
    },
    Shared,
}

/// A variable that is not here has not occurred yet.
#[derive(Clone, Default)]
pub struct Holdings {
    vars: IndexMap<Cell, Holding, RandomState>,
    origins: Vec<Origin>,
}

impl Holdings {
    pub fn get(&self, var: Cell) -> Option<Holding> {
        self.vars.get(&var).copied()
    }

    pub fn set(&mut self, var: Cell, holding: Holding) {
        self.vars.insert(var, holding);
    }

    pub fn all(&self) -> impl Iterator<Item = (Cell, Holding)> {
        self.vars.iter().map(|(&var, &holding)| (var, holding))
    }

    /// Whether a term is a variable that has not occurred.
    pub fn is_new(&self, term: Cell) -> bool {
        term.is_var() && self.get(term).is_none()
    }

    pub fn value(&self, var: Cell) -> Option<Value> {
        if let Some(Holding::Held { value, .. }) = self.get(var) { Some(value) } else { None }
    }

    pub fn depth(&self, var: Cell) -> Option<u8> {
        if let Some(Holding::Held { depth, .. }) = self.get(var) { Some(depth) } else { None }
    }

    /// Gives a variable a value of its own.
    pub fn hold(&mut self, var: Cell, depth: u8, within: Option<(Value, Way)>, is_lent: bool) -> Value {
        let is_lent = is_lent || within.is_some_and(|(outer, _)| self.origins[outer].is_lent);
        self.origins.push(Origin { var, within, is_lent });
        self.set(var, Holding::Held { value: self.origins.len() - 1, depth });
        self.origins.len() - 1
    }

    /// Notes that a variable has no owned array from a level on.
    pub fn limit(&mut self, var: Cell, level: u8) {
        let holding = match (self.get(var), level.checked_sub(1)) {
            (Some(Holding::Held { value, depth }), Some(most)) => {
                Holding::Held { value, depth: depth.min(most) }
            }
            _ => Holding::Shared,
        };
        self.set(var, holding);
    }

    pub fn origin(&self, value: Value) -> Origin {
        self.origins[value]
    }

    /// A value, and then those that it lies in.
    pub fn lineage(&self, value: Value) -> impl Iterator<Item = Value> {
        std::iter::successors(Some(value), |&value| Some(self.origins[value].within?.0))
    }

    /// Notes that an element of an array has been overwritten. `is_there` tells its index.
    pub fn remove_elements(&mut self, array: Value, is_there: impl Fn(Cell) -> bool) {
        for (outer, way) in self.origins.iter_mut().filter_map(|origin| origin.within.as_mut()) {
            if *outer == array && matches!(*way, Way::Element(index) if is_there(index)) {
                *way = Way::Removed;
            }
        }
    }
}
