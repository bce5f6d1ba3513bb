//! The choices of `labeling/2`: which variable is next, and how its values are split.

use super::bound::{Bound, ONE, Range};
use super::{Solver, Step};
use crate::term::names::atom;
use crate::term::{Atom, Cell};

/// One option of each kind.
#[derive(Clone, Copy)]
pub struct Strategy {
    pub rule: Atom,
    pub order: Atom,
    pub split: Atom,
}

/// The two ways on from a node of the search. Together they have all the values of the variable.
#[derive(Clone, Copy)]
pub struct Branch {
    pub var: Cell,
    /// The value that is tried, or the last of the lower half.
    pub pivot: Cell,
}

impl Solver<'_> {
    /// The next variable of a list to label, and the end of the list that has all those without a value. Of the
    /// variables that a rule ranks alike, the leftmost is taken.
    pub fn select(&mut self, Strategy { rule, .. }: Strategy, mut vars: Cell) -> Step<Option<[Cell; 2]>> {
        let (mut found, mut best) = (None::<[Cell; 2]>, (Bound::Sup, 0));
        while let end = self.store.deref(vars)
            && let Some([var, rest]) = self.store.split_list(end)
        {
            self.spend(1)?;
            let var = self.store.deref(var);
            vars = rest;
            if !var.is_var() {
                continue;
            }
            let rank = match rule {
                atom::FF | atom::FFC => self.size(var),
                atom::MIN => self.range(var).low,
                atom::MAX => -&self.range(var).high,
                _ => return Ok(Some([var, end])),
            };
            if rank <= best.0 {
                let rank = (rank, if rule == atom::FFC { -(self.degree(var) as isize) } else { 0 });
                if found.is_none() || rank < best {
                    (found, best) = (Some([var, found.map_or(end, |[_, open]| open)]), rank);
                }
                // No variable has fewer values.
                if rule == atom::FF && best.0 == Bound::Small(2) {
                    break;
                }
            }
        }
        Ok(found)
    }

    pub fn branch(&mut self, Strategy { order, split, .. }: Strategy, var: Cell) -> Step<Branch> {
        let Range { low, high } = self.range(var);
        let pivot = match (split, order) {
            (atom::BISECT, _) => (&low + &high).div_trunc(&Bound::Small(2)).min(&high - ONE),
            (_, atom::DOWN) => high,
            _ => low,
        };
        Ok(Branch { var, pivot: self.cell(&pivot)? })
    }

    /// Takes one of the two ways.
    pub fn follow(&mut self, strategy: Strategy, Branch { var, pivot }: Branch, is_first: bool) -> Step {
        let value = self.value(self.operand(pivot)?).unwrap_or(Bound::Sup);
        match (strategy.split, is_first) {
            (atom::BISECT, _) if is_first == (strategy.order == atom::DOWN) => {
                self.narrow(var, &Range::at_least(&value + ONE))
            }
            (atom::BISECT, _) => self.narrow(var, &Range::at_most(value)),
            (_, true) => self.narrow(var, &Range::only(value)),
            (_, false) => self.remove(var, &value),
        }
    }

    /// Asks for a cost below the best so far, if that is an integer.
    pub fn undercut(&mut self, cost: Cell, best: Cell) -> Step {
        self.value(best).map_or(Ok(()), |best| self.narrow(cost, &Range::at_most(&best - ONE)))
    }
}
