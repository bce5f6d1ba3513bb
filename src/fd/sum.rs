//! Linear sums, and how they stand to zero.

use super::bound::{Bound, ZERO};
use crate::term::{Cell, Store};

/// How a sum stands to zero.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Relation {
    Equal,
    Unequal,
    AtMost,
}

impl Relation {
    pub(super) const ALL: [Relation; 3] = [Relation::Equal, Relation::Unequal, Relation::AtMost];

    pub(super) fn holds(self, sum: &Bound) -> bool {
        match self {
            Relation::Equal => sum == ZERO,
            Relation::Unequal => sum != ZERO,
            Relation::AtMost => sum <= ZERO,
        }
    }

    /// The opposite of `AtMost` is itself, with the sum taken from 1.
    pub(super) fn opposite(self) -> Relation {
        match self {
            Relation::Equal => Relation::Unequal,
            Relation::Unequal => Relation::Equal,
            Relation::AtMost => Relation::AtMost,
        }
    }
}

pub(super) struct Comparison {
    pub(super) relation: Relation,
    pub(super) sum: Sum,
}

/// A constant and multiples of variables.
#[derive(Clone)]
pub(super) struct Sum {
    pub terms: Vec<(Bound, Cell)>,
    pub constant: Bound,
}

impl Sum {
    pub fn of(constant: Bound) -> Sum {
        Sum { terms: Vec::new(), constant }
    }

    /// Adds a multiple of a variable or an integer.
    #[inline]
    pub fn add(&mut self, store: &Store, factor: Bound, term: Cell) {
        match Bound::integer(store, store.deref(term)) {
            Some(value) => self.constant = &self.constant + &(&factor * &value),
            None => self.terms.push((factor, store.deref(term))),
        }
    }

    /// Leaves each variable in one term at most.
    pub fn merge(&mut self) {
        self.terms.sort_unstable_by_key(|(_, var)| var.index());
        self.terms.dedup_by(|next, kept| {
            let is_same = next.1 == kept.1;
            if is_same {
                kept.0 = &kept.0 + &next.0;
            }
            is_same
        });
        self.terms.retain(|(factor, _)| factor != ZERO);
    }
}
