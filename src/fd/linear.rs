//! Linear constraints, which may be reified.

use super::apart::Offsets;
use super::bound::{Bound, ONE, Range, ZERO};
use super::propagator::Constraint;
use super::sum::{Comparison, Relation, Sum};
use super::{Domain, Event, Solver, Step, require};
use crate::term::Cell;

const TRUE: Cell = Cell::int(1);

/// An equation of so few variables passes on the holes in their domains, once only two are left.
pub(super) const SHORT: usize = 3;

/// A term of a sum whose variable has no value yet.
pub(super) struct Open {
    factor: Bound,
    var: Cell,
    /// Of the product.
    range: Range,
}

/// One end of the range of a sum.
struct End {
    finite: Bound,
    infinities: usize,
}

impl End {
    fn of<'a>(constant: &Bound, ends: impl Iterator<Item = &'a Bound>) -> End {
        let mut total = End { finite: constant.clone(), infinities: 0 };
        for end in ends {
            if end.is_finite() { total.finite = &total.finite + end } else { total.infinities += 1 }
        }
        total
    }

    fn all(&self) -> Option<&Bound> {
        (self.infinities == 0).then_some(&self.finite)
    }

    /// What one term can be at its other end, if the sum is to be zero.
    #[inline]
    fn room_for(&self, own: &Bound) -> Option<Bound> {
        match (self.infinities, own.is_finite()) {
            (0, _) => Some(own - &self.finite),
            (1, false) => Some(-&self.finite),
            _ => None,
        }
    }
}

impl Solver<'_> {
    /// Makes `truth` 1 if the comparison holds, and 0 if not.
    pub(super) fn post(&mut self, mut comparison: Comparison, truth: Cell) -> Step {
        comparison.sum.merge();
        let Comparison { relation, sum: Sum { terms, constant } } = &comparison;
        let limit = -constant;
        match (relation, terms.as_slice()) {
            _ if truth != TRUE => self.add_linear(comparison, truth),
            (_, []) => require(relation.holds(constant)),
            (_, [(factor, var)]) => self.solve_for(*relation, factor, *var, &limit),
            (Relation::Equal, [(a, x), (b, y)]) if limit == *ZERO && *a == -b => {
                self.equate(*x, *y)?;
                self.restrict(*x, &Range::ALL.into())
            }
            _ => self.add_linear(comparison, truth),
        }
    }

    /// Unlike `post`, this changes no variable before the queue runs.
    pub(super) fn add_linear(&mut self, Comparison { relation, mut sum }: Comparison, truth: Cell) -> Step {
        sum.merge();
        let divisor = sum.terms.iter().fold(Bound::Small(0), |divisor, (factor, _)| divisor.gcd(factor));
        if divisor > *ONE {
            sum.terms.iter_mut().for_each(|(factor, _)| *factor = factor.div_trunc(&divisor));
            sum = match sum.constant.div_exact(&divisor) {
                None if relation != Relation::AtMost => Sum::of(Bound::Small(1)),
                _ => Sum { constant: sum.constant.div_ceil(&divisor), ..sum },
            };
        }
        let table = self.truth_table(relation, &sum);
        let constraint = match (relation, sum.terms.as_mut_slice()) {
            _ if table.is_some() => Constraint::Gate,
            (Relation::Equal | Relation::Unequal, [(factor, _)]) => {
                (sum.constant, *factor) = (&sum.constant * factor, Bound::Small(1));
                Constraint::Test
            }
            (Relation::Equal, [(a, _), (b, _)])
                if truth == TRUE && a.abs() == b.abs() && (a == b || sum.constant != *ZERO) =>
            {
                Constraint::Line
            }
            (Relation::Unequal | Relation::AtMost, terms @ [_, _]) if terms[0].0 == -&terms[1].0 => {
                terms.sort_by_key(|(factor, _)| factor < ZERO);
                match relation {
                    Relation::AtMost if truth.is_var() => Constraint::Question,
                    Relation::AtMost => Constraint::Order,
                    _ if truth == TRUE => Constraint::Apart,
                    _ => Constraint::Linear,
                }
            }
            _ => Constraint::Linear,
        };
        let mut operands = Vec::with_capacity(4 + 2 * sum.terms.len());
        operands.extend([Cell::count(relation as usize), self.direct(truth), self.cell(&sum.constant)?]);
        for (factor, var) in &sum.terms {
            operands.extend([self.cell(factor)?, self.direct(*var)]);
        }
        let is_joined = matches!(constraint, Constraint::Apart) && {
            operands.push(Offsets::NONE.cell());
            self.join_apart(operands[4], operands[2], operands[6]).is_some()
        };
        operands.extend(table);
        let propagator = self.add(constraint, &operands, &[truth], Event::Value)?;
        for (factor, var) in &sum.terms {
            let event = match relation {
                _ if table.is_some() => Event::Value,
                _ if is_joined => Event::Never,
                Relation::Unequal if truth == TRUE => Event::Value,
                Relation::Equal | Relation::Unequal if sum.terms.len() <= SHORT => Event::Domain,
                Relation::AtMost if truth == TRUE && factor > ZERO => Event::Low,
                Relation::AtMost if truth == TRUE => Event::High,
                _ => Event::Bounds,
            };
            self.watch(*var, event, propagator);
        }
        Ok(())
    }

    /// The constraint that a propagator has, and its truth.
    fn comparison(&self, operands: &[Cell]) -> Option<(Comparison, Cell)> {
        let [relation, truth, constant, terms @ ..] = operands else { return None };
        let mut sum = Sum::of(self.value(*constant)?);
        for &[factor, term] in terms.as_chunks().0 {
            sum.add(self.store, self.value(factor)?, self.meaning(term));
        }
        Some((Comparison { relation: *Relation::ALL.get(relation.index())?, sum }, self.meaning(*truth)))
    }

    /// The same, if a variable is in it twice.
    pub(super) fn linear_with_repeats(&self, operands: &[Cell]) -> Option<(Comparison, Cell)> {
        let (mut comparison, truth) = self.comparison(operands)?;
        let count = comparison.sum.terms.len();
        comparison.sum.merge();
        (comparison.sum.terms.len() < count).then_some((comparison, truth))
    }

    /// Whether a constraint that has run can tell nothing more.
    pub(super) fn is_met(&self, operands: &[Cell]) -> bool {
        let Some((Comparison { relation, sum }, truth)) = self.comparison(operands) else { return true };
        let ranges = sum.terms.iter().map(|(factor, var)| self.range(*var).scaled(factor));
        let range = || ranges.fold(Range::only(sum.constant.clone()), |total, range| total.plus(&range));
        match (relation, truth.as_int()) {
            (_, None) => false,
            (Relation::AtMost, Some(1)) => range().high <= *ZERO,
            (Relation::AtMost, _) => range().low > *ZERO,
            _ => sum.terms.len() <= 1,
        }
    }

    /// `[Relation, Truth, Constant, Factor, Var, ...]`: Truth says whether the sum stands so to zero.
    pub(super) fn run_linear(&mut self, operands: &[Cell]) -> Step {
        let [relation, truth, constant, terms @ ..] = operands else { return Ok(()) };
        let (Some(&relation), Some(mut constant)) =
            (Relation::ALL.get(relation.index()), self.value(*constant))
        else {
            return Ok(());
        };
        let is_negated = *truth == Cell::int(0);
        let relation = if is_negated { relation.opposite() } else { relation };
        let is_reversed = is_negated && relation == Relation::AtMost;
        if is_reversed {
            constant = ONE - &constant;
        }
        let mut open = std::mem::take(&mut self.terms);
        open.clear();
        for &[factor, var] in terms.as_chunks().0 {
            let Some(factor) = Bound::integer(self.store, factor) else { continue };
            let factor = if is_reversed { -&factor } else { factor };
            match Bound::integer(self.store, var) {
                Some(value) => constant = &constant + &(&factor * &value),
                None => open.push(Open { range: self.range(var).scaled(&factor), factor, var }),
            }
        }
        let outcome = if truth.is_int() {
            self.enforce(relation, &constant, &open, terms.len() <= 2 * SHORT)
        } else {
            self.decide(relation, &constant, &open).map_or(Ok(()), |holds| {
                self.finish();
                self.equate(*truth, Cell::int(holds.into()))
            })
        };
        self.terms = open;
        outcome
    }

    /// `factor * var` stands so to `limit`.
    fn solve_for(&mut self, relation: Relation, factor: &Bound, var: Cell, limit: &Bound) -> Step {
        let value = if factor.abs() == *ONE { Some(limit * factor) } else { limit.div_exact(factor) };
        match (relation, value) {
            (Relation::AtMost, _) => self.narrow_product(factor, var, Range::at_most(limit.clone())),
            (Relation::Equal, Some(value)) => self.fix(var, &value),
            (Relation::Unequal, Some(value)) => self.remove(var, &value),
            (_, None) => require(relation == Relation::Unequal),
        }
    }

    #[inline]
    fn narrow_product(&mut self, factor: &Bound, var: Cell, product: Range) -> Step {
        let (size, product) =
            if factor < ZERO { (-factor, product.negated()) } else { (factor.clone(), product) };
        if size == *ONE {
            return self.narrow(var, &product);
        }
        self.narrow(var, &Range { low: product.low.div_ceil(&size), high: product.high.div_floor(&size) })
    }

    /// The values of `x` that make `constant + x + y` zero, if both terms have a factor of size 1.
    fn partners(&self, constant: &Bound, x: &Open, y: &Open) -> Option<Domain> {
        (x.factor.abs() == *ONE && y.factor.abs() == *ONE).then(|| {
            let domain = self.domain(y.var);
            if x.factor == y.factor { domain.negated() } else { domain }.shifted(&-&(constant * &x.factor))
        })
    }

    fn enforce(&mut self, relation: Relation, constant: &Bound, open: &[Open], is_short: bool) -> Step {
        match (relation, open) {
            (_, []) => {
                self.finish();
                require(relation.holds(constant))
            }
            (_, [only]) => {
                self.finish();
                self.solve_for(relation, &only.factor, only.var, &-constant)
            }
            (Relation::Unequal, _) => Ok(()),
            (Relation::Equal, [x, y]) if constant == ZERO && x.factor == -&y.factor => {
                self.finish();
                self.equate(x.var, y.var)
            }
            (Relation::Equal, [x, y]) if is_short && let Some(partners) = self.partners(constant, x, y) => {
                self.restrict(x.var, &partners)?;
                self.partners(constant, y, x).map_or(Ok(()), |partners| self.restrict(y.var, &partners))
            }
            _ => self.enforce_bounds(relation == Relation::Equal, constant, open),
        }
    }

    fn enforce_bounds(&mut self, is_equal: bool, constant: &Bound, open: &[Open]) -> Step {
        let least = End::of(constant, open.iter().map(|term| &term.range.low));
        let most = End::of(constant, open.iter().map(|term| &term.range.high));
        if !is_equal && most.all().is_some_and(|most| most <= ZERO) {
            self.finish();
            return Ok(());
        }
        for Open { factor, var, range } in open {
            let high = least.room_for(&range.low).unwrap_or(Bound::Sup);
            let low = most.room_for(&range.high).filter(|_| is_equal).unwrap_or(Bound::Inf);
            if low > range.low || high < range.high {
                self.narrow_product(factor, *var, Range { low, high })?;
            }
        }
        Ok(())
    }

    /// Whether the constraint holds, if that is settled.
    fn decide(&self, relation: Relation, constant: &Bound, open: &[Open]) -> Option<bool> {
        let range = open.iter().fold(Range::only(constant.clone()), |range, term| range.plus(&term.range));
        if relation == Relation::AtMost {
            return (range.high <= *ZERO || range.low > *ZERO).then_some(range.high <= *ZERO);
        }
        let may_be_zero = match open {
            [] => return Some(relation.holds(constant)),
            _ if !range.contains(ZERO) => false,
            [x] => (-constant).div_exact(&x.factor).is_some_and(|value| self.may_be(x.var, &value)),
            [x, y] => {
                self.partners(constant, x, y).is_none_or(|own| !own.meet(&self.domain(x.var)).is_empty())
            }
            _ => true,
        };
        (!may_be_zero).then_some(relation == Relation::Unequal)
    }
}
