//! Constraints `Result = f(X, Y)` for the functions that are not linear.

use super::bound::{Bound, ONE, Range, ZERO};
use super::propagator::Constraint;
use super::sum::{Comparison, Relation, Sum};
use super::{Domain, Event, Solver, Step, Stop, require};
use crate::arith::{Binary, Unary, root};
use crate::term::names::atom::*;
use crate::term::{Cell, Functor};

/// A bound of a power that would have more bits than this is not worked out.
const LARGEST_POWER: usize = 1 << 16;

pub(super) fn is_function(functor: Functor) -> bool {
    matches!(
        (functor.name(), functor.arity()),
        (ABS | BACKSLASH | MSB | LSB | POPCOUNT, 1)
            | (STAR | INT_DIV | DIV | MOD | REM | CARET | MIN | MAX, 2)
            | (BIT_AND | BIT_OR | XOR | SHIFT_LEFT | SHIFT_RIGHT, 2)
    )
}

/// A power of numbers that are not negative, unless it is too large.
fn power(base: &Bound, exponent: &Bound) -> Option<Bound> {
    if base <= ONE || exponent == ZERO {
        return Some(if exponent == ZERO { ONE } else { base }.clone());
    }
    if let (&Bound::Small(base), Some(Ok(exponent))) = (base, exponent.as_count().map(u32::try_from))
        && let Some(power) = base.checked_pow(exponent)
    {
        return Some(Bound::Small(power));
    }
    let exponent = exponent.as_count().filter(|count| count.saturating_mul(base.bits()) <= LARGEST_POWER)?;
    Some(base.exact()?.pow(exponent).into())
}

/// The exponent of the greatest power of a base above 1 that is at most a value.
fn logarithm(base: &Bound, value: &Bound) -> Bound {
    let natural = |bound: &Bound| dashu_int::UBig::try_from(bound.exact()?).ok();
    match (natural(base), natural(value)) {
        _ if value < ONE => Bound::Small(-1),
        (Some(own), Some(value)) if base > ONE => value.ilog(&own).into(),
        (_, None) => Bound::Sup,
        _ => Bound::Small(0),
    }
}

impl Solver<'_> {
    /// The result of a function: an integer, or a new variable. A function of one operand gets it twice.
    pub(super) fn function(&mut self, functor: Functor, [x, y]: [Cell; 2]) -> Step<Cell> {
        if let Some(value) = self.evaluate(functor.name().cell(), x, y)? {
            return Ok(value);
        }
        let result = self.store.new_var();
        let event = if functor.name() == ABS { Event::Domain } else { Event::Bounds };
        let operands = [functor.name().cell(), self.direct(x), self.direct(y), self.direct(result)];
        self.add(Constraint::Function, &operands, &[x, y, result], event)?;
        Ok(result)
    }

    /// The result, if the operands are known. Where a function has no value, the constraint fails.
    fn evaluate(&mut self, name: Cell, x: Cell, y: Cell) -> Step<Option<Cell>> {
        let (Some(name), Some(a), Some(b)) = (name.as_atom(), self.value(x), self.value(y)) else {
            return Ok(None);
        };
        require(match name {
            INT_DIV | DIV | MOD | REM => b != *ZERO,
            CARET => b >= *ZERO || a.abs() == *ONE,
            MSB | LSB => a > *ZERO,
            POPCOUNT => a >= *ZERO,
            _ => true,
        })?;
        Ok(Some(match Binary::of(Functor::new(name, 2)) {
            Some(op) => self.arith.binary(self.store, op, x, y)?,
            None => self.arith.unary(self.store, Unary::of(Functor::new(name, 1)).ok_or(Stop::Fail)?, x)?,
        }))
    }

    /// `[Name, X, Y, Result]`.
    pub(super) fn run_function(&mut self, operands: &[Cell]) -> Step {
        let &[name, x, y, z] = operands else { return Ok(()) };
        if let Some(value) = self.evaluate(name, x, y)? {
            self.finish();
            return self.equate(z, value);
        }
        match name.as_atom() {
            Some(STAR) if x == y => self.power(x, Cell::int(2), z),
            Some(STAR) if (z == x || z == y) && !self.may_be(z, ZERO) => {
                self.finish();
                self.fix(if z == x { y } else { x }, ONE)
            }
            Some(STAR) => self.product(x, y, z),
            Some(name @ (INT_DIV | DIV | MOD | REM)) if x == y => {
                self.finish();
                self.remove(y, ZERO)?;
                self.fix(z, if matches!(name, MOD | REM) { ZERO } else { ONE })
            }
            Some(CARET) => self.power(x, y, z),
            Some(name @ (INT_DIV | DIV)) => self.quotient(name == DIV, x, y, z),
            Some(MOD) => self.modulo(x, y, z),
            Some(REM) => self.remainder(x, y, z),
            Some(ABS) => self.magnitude(x, z),
            Some(MIN) => self.least(ONE, x, y, z),
            Some(MAX) => self.least(&Bound::Small(-1), x, y, z),
            Some(BACKSLASH) => self.replace_by_line(Bound::Small(-1), x, Bound::Small(-1), z),
            Some(name @ (BIT_AND | BIT_OR | XOR)) => self.bitwise(name == BIT_AND, x, y, z),
            Some(name @ (SHIFT_LEFT | SHIFT_RIGHT)) => self.shift(name == SHIFT_LEFT, x, y, z),
            _ => self.narrow(z, &Range::at_least(Bound::Small(0))),
        }
    }

    /// Hands over to `z = factor * x + constant`.
    fn replace_by_line(&mut self, factor: Bound, x: Cell, constant: Bound, z: Cell) -> Step {
        let mut sum = Sum::of(constant);
        sum.add(self.store, factor, x);
        sum.add(self.store, Bound::Small(-1), z);
        self.finish();
        self.post(Comparison { relation: Relation::Equal, sum }, Cell::int(1))
    }

    fn product(&mut self, x: Cell, y: Cell, z: Cell) -> Step {
        if let Some((factor, other)) = self.value(x).zip(Some(y)).or_else(|| self.value(y).zip(Some(x))) {
            return self.replace_by_line(factor, other, Bound::Small(0), z);
        }
        self.narrow(z, &self.range(x).combine(&self.range(y), |a, b| a * b))?;
        for (own, other) in [(x, y), (y, x)] {
            if !self.may_be(z, ZERO) {
                self.remove(own, ZERO)?;
            } else if self.may_be(other, ZERO) {
                continue;
            }
            let (product, divisors) = (self.range(z), self.range(other));
            let quotients = divisors.signed_parts().map(|part| Range {
                low: product.combine(&part, Bound::div_ceil).low,
                high: product.combine(&part, Bound::div_floor).high,
            });
            self.restrict(own, &quotients.collect())?;
        }
        Ok(())
    }

    fn quotient(&mut self, rounds_down: bool, x: Cell, y: Cell, z: Cell) -> Step {
        self.remove(y, ZERO)?;
        let (dividend, divisors) = (self.range(x), self.range(y));
        let divide = if rounds_down { Bound::div_floor } else { Bound::div_trunc };
        self.restrict(z, &divisors.signed_parts().map(|part| dividend.combine(&part, divide)).collect())?;
        let quotient = self.range(z);
        let dividends = divisors.signed_parts().map(|part| {
            let (product, most) = (quotient.combine(&part, |a, b| a * b), &part.sizes().high - ONE);
            let has_rest_below = if rounds_down { part.low < *ZERO } else { product.low <= *ZERO };
            let has_rest_above = if rounds_down { part.low > *ZERO } else { product.high >= *ZERO };
            let rest = |has_rest: bool| if has_rest { most.clone() } else { Bound::Small(0) };
            product.plus(&Range { low: -&rest(has_rest_below), high: rest(has_rest_above) })
        });
        self.restrict(x, &dividends.collect())?;
        if divisors.low == divisors.high && quotient.low == quotient.high {
            self.finish();
        }
        let least = if rounds_down { quotient.low } else { quotient.sizes().low };
        if least > *ZERO {
            self.narrow(y, &Range::up_to_size(dividend.sizes().high.div_floor(&least)))?;
        }
        Ok(())
    }

    fn modulo(&mut self, x: Cell, y: Cell, z: Cell) -> Step {
        self.remove(y, ZERO)?;
        let (dividend, divisor) = (self.range(x), self.range(y));
        let mut rest = Range {
            low: (&divisor.low + ONE).min(Bound::Small(0)),
            high: (&divisor.high - ONE).max(Bound::Small(0)),
        };
        if dividend.low >= *ZERO {
            rest.high = rest.high.min(dividend.high.clone());
        }
        self.narrow(z, &rest)?;
        let rest = self.range(z);
        if rest.low > *ZERO {
            self.narrow(y, &Range::at_least(&rest.low + ONE))?;
        } else if rest.high < *ZERO {
            self.narrow(y, &Range::at_most(&rest.high - ONE))?;
        }
        let Some(divisor) = self.value(y) else { return Ok(()) };
        // Each end of the dividend moves in to the first value whose remainder is allowed.
        let inward = |end: &Bound, nearest: Bound, first: &Bound, sign: i64| {
            let own = end.modulo(&divisor);
            let distance = (&(first - &own) * &Bound::Small(sign)).modulo(&divisor.abs());
            if end.is_finite() && !rest.contains(&own) {
                end + &(&distance * &Bound::Small(sign))
            } else {
                nearest
            }
        };
        let low = inward(&dividend.low, Bound::Inf, &rest.low, 1);
        self.narrow(x, &Range { low, high: inward(&dividend.high, Bound::Sup, &rest.high, -1) })?;
        if dividend.is_finite() && dividend.low.div_floor(&divisor) == dividend.high.div_floor(&divisor) {
            let offset = &dividend.low.modulo(&divisor) - &dividend.low;
            return self.replace_by_line(Bound::Small(1), x, offset, z);
        }
        Ok(())
    }

    fn remainder(&mut self, x: Cell, y: Cell, z: Cell) -> Step {
        self.remove(y, ZERO)?;
        let (dividend, divisor) = (self.range(x), self.range(y));
        if dividend.low >= *ZERO && divisor.low > *ZERO {
            return self.modulo(x, y, z);
        }
        let signed =
            Range { low: dividend.low.min(Bound::Small(0)), high: dividend.high.max(Bound::Small(0)) };
        self.narrow(z, &signed.meet(&Range::up_to_size(&divisor.sizes().high - ONE)))?;
        match self.range(z) {
            Range { low, .. } if low > *ZERO => self.narrow(x, &Range::at_least(low)),
            Range { high, .. } if high < *ZERO => self.narrow(x, &Range::at_most(high)),
            _ => Ok(()),
        }
    }

    fn magnitude(&mut self, x: Cell, z: Cell) -> Step {
        self.restrict(z, &self.domain(x).ranges().iter().map(Range::sizes).collect())?;
        if self.value(z).is_some() {
            self.finish();
        }
        self.restrict(x, &self.domain(z).negated().join(self.domain(z)))
    }

    /// `z` is the least of two, after all are multiplied by a sign.
    fn least(&mut self, sign: &Bound, x: Cell, y: Cell, z: Cell) -> Step {
        let [a, b, least] = [x, y, z].map(|var| self.range(var).scaled(sign));
        for (own, own_range, other, other_range) in [(x, &a, y, &b), (y, &b, x, &a)] {
            if own_range.high <= other_range.low || least.high < other_range.low {
                self.finish();
                self.narrow(other, &Range::at_least(least.low.clone()).scaled(sign))?;
                return self.equate(own, z);
            }
        }
        let floor = Range::at_least(least.low).scaled(sign);
        self.narrow(x, &floor)?;
        self.narrow(y, &floor)?;
        self.narrow(z, &Range { low: a.low.min(b.low), high: a.high.min(b.high) }.scaled(sign))
    }

    fn power(&mut self, x: Cell, y: Cell, z: Cell) -> Step {
        let (base, exponent) = (self.range(x).sizes(), self.range(y));
        match self.value(y) {
            Some(Bound::Small(power @ (0 | 1))) => {
                return self.replace_by_line(Bound::Small(power), x, Bound::Small(1 - power), z);
            }
            _ if base.low > *ONE => self.narrow(y, &Range::at_least(Bound::Small(0)))?,
            _ if exponent.high < *ZERO => self.narrow(x, &Range::up_to_size(Bound::Small(1)))?,
            _ => {}
        }
        let exponent =
            Range { low: exponent.low.max(Bound::Small(0)), high: exponent.high.max(Bound::Small(0)) };
        let sizes = Range {
            low: power(&base.low, &exponent.low).filter(|_| base.low > *ZERO).unwrap_or(Bound::Small(0)),
            high: power(&base.high.clone().max(Bound::Small(1)), &exponent.high).unwrap_or(Bound::Sup),
        };
        let parity = self.value(y).map(|exponent| exponent.modulo(&Bound::Small(2)));
        let is_odd = parity.as_ref() == Some(ONE);
        let signs = self.range(x);
        let below = (signs.low < *ZERO && (is_odd || parity.is_none())).then(|| sizes.negated());
        let above = (signs.high >= *ZERO || !is_odd).then_some(sizes);
        self.restrict(z, &below.into_iter().chain(above).collect())?;

        let result = self.range(z);
        let sizes = result.sizes();
        if base.low > *ONE && parity.is_none() {
            let low = &logarithm(&base.high, &(&sizes.low - ONE)) + ONE;
            self.narrow(y, &Range { low, high: logarithm(&base.low, &sizes.high) })?;
        }
        if exponent.low == *ZERO {
            return Ok(());
        }
        let low = if sizes.low > *ZERO {
            &self.root(&(&sizes.low - ONE), &exponent.high)? + ONE
        } else {
            Bound::Small(0)
        };
        let roots = Range { low, high: self.root(&sizes.high, &exponent.low)? };
        let below = (result.low < *ZERO || !is_odd).then(|| roots.negated());
        let above = (result.high >= *ZERO).then_some(roots);
        self.restrict(x, &below.into_iter().chain(above).collect::<Domain>())?;
        if parity.is_some() && self.value(z).is_some() {
            self.finish();
        }
        Ok(())
    }

    /// Rounded down, of a value that is not negative.
    fn root(&mut self, value: &Bound, degree: &Bound) -> Step<Bound> {
        if let (&Bound::Small(value @ 0..), Bound::Small(2)) = (value, degree) {
            return Ok(Bound::Small(value.isqrt()));
        }
        Ok(match (value.exact(), degree.exact()) {
            (Some(value), Some(degree)) => root(self.store, degree, value)?.0.into(),
            (None, _) => Bound::Sup,
            (_, None) => value.min(ONE).clone(),
        })
    }

    fn bitwise(&mut self, is_and: bool, x: Cell, y: Cell, z: Cell) -> Step {
        let naturals = [x, y].map(|var| Some(self.range(var)).filter(|range| range.low >= *ZERO));
        let high = match naturals.map(|range| range.map(|range| range.high)) {
            [Some(a), Some(b)] if !is_and => &a + &b,
            [Some(a), Some(b)] => a.min(b),
            [Some(only), None] | [None, Some(only)] if is_and => only,
            _ => return Ok(()),
        };
        self.narrow(z, &Range { low: Bound::Small(0), high })
    }

    fn shift(&mut self, is_left: bool, x: Cell, y: Cell, z: Cell) -> Step {
        let count = self.value(y).filter(|count| count >= ZERO);
        let Some(factor) = count.and_then(|count| power(&Bound::Small(2), &count)) else { return Ok(()) };
        if is_left {
            return self.replace_by_line(factor, x, Bound::Small(0), z);
        }
        let divisor = self.cell(&factor)?;
        self.quotient(true, x, divisor, z)
    }
}
