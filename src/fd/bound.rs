//! Integers of any size with two infinities, and ranges of them.

use std::cmp::Ordering;
use std::ops::{Add, Mul, Neg, Sub};
use std::rc::Rc;

use dashu_int::IBig;
use dashu_int::ops::{BitTest, UnsignedAbs};

use crate::term::names::atom;
use crate::term::{Cell, Store, View};

/// Each integer has one form.
#[derive(Clone, Debug, Eq)]
pub enum Bound {
    Inf,
    Small(i64),
    Big(Rc<IBig>),
    Sup,
}

use Bound::{Big, Inf, Small, Sup};

pub const ZERO: &Bound = &Small(0);
pub const ONE: &Bound = &Small(1);

impl From<IBig> for Bound {
    fn from(value: IBig) -> Bound {
        i64::try_from(&value).map_or_else(|_| Big(value.into()), Small)
    }
}

impl Ord for Bound {
    #[inline(always)]
    fn cmp(&self, other: &Bound) -> Ordering {
        if let (Small(a), Small(b)) = (self, other) { a.cmp(b) } else { self.cmp_any(other) }
    }
}

impl PartialOrd for Bound {
    #[inline(always)]
    fn partial_cmp(&self, other: &Bound) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Bound {
    #[inline(always)]
    fn eq(&self, other: &Bound) -> bool {
        self.cmp(other).is_eq()
    }
}

impl From<usize> for Bound {
    fn from(count: usize) -> Bound {
        Small(count as i64)
    }
}

impl Bound {
    /// The integer that a dereferenced term is.
    #[inline(always)]
    pub fn integer(store: &Store, term: Cell) -> Option<Bound> {
        match term.as_int() {
            Some(value) => Some(Small(value)),
            None if term.is_var() => None,
            None => Bound::big(store, term),
        }
    }

    #[cold]
    fn big(store: &Store, term: Cell) -> Option<Bound> {
        let View::Big(value) = store.view(term) else { return None };
        store.budget.count(value.bits() / 64);
        Some(value.value().into())
    }

    /// An integer, `inf` or `sup`.
    #[inline(always)]
    pub fn of(store: &Store, term: Cell) -> Option<Bound> {
        match term.as_atom() {
            _ if term.is_int() => Some(Small(term.int_value())),
            Some(atom::INF) => Some(Inf),
            Some(atom::SUP) => Some(Sup),
            _ => Bound::big(store, term),
        }
    }

    #[inline]
    pub fn is_finite(&self) -> bool {
        !matches!(self, Inf | Sup)
    }

    pub fn as_count(&self) -> Option<usize> {
        if let &Small(value) = self { value.try_into().ok() } else { None }
    }

    pub fn exact(&self) -> Option<IBig> {
        match self {
            Small(value) => Some((*value).into()),
            Big(value) => Some((**value).clone()),
            Inf | Sup => None,
        }
    }

    /// How many binary digits a finite value has.
    pub fn bits(&self) -> usize {
        self.exact().map_or(0, |value| value.unsigned_abs().bit_len())
    }

    pub fn abs(&self) -> Bound {
        if self < ZERO { -self } else { self.clone() }
    }

    #[inline(never)]
    fn cmp_any(&self, other: &Bound) -> Ordering {
        let place = |bound: &Bound| match bound {
            Inf => -2,
            Small(_) => 0,
            Big(value) if **value < IBig::ZERO => -1,
            Big(_) => 1,
            Sup => 2,
        };
        if let (Big(a), Big(b)) = (self, other) { a.cmp(b) } else { place(self).cmp(&place(other)) }
    }

    #[cold]
    #[inline(never)]
    fn either(
        &self,
        other: &Bound,
        finite: fn(IBig, IBig) -> IBig,
        infinite: fn(&Bound, &Bound) -> Bound,
    ) -> Bound {
        self.exact().zip(other.exact()).map_or_else(|| infinite(self, other), |(a, b)| finite(a, b).into())
    }

    /// The infinity with the sign of a product.
    fn far(&self, other: &Bound) -> Bound {
        if (self < ZERO) == (other < ZERO) { Sup } else { Inf }
    }

    /// The quotient, rounded toward zero. The divisor is not zero.
    #[inline]
    pub fn div_trunc(&self, divisor: &Bound) -> Bound {
        match (self, divisor) {
            (Small(a), Small(b)) if let Some(quotient) = a.checked_div(*b) => Small(quotient),
            (_, Inf | Sup | Small(0)) => Small(0),
            _ => self.either(divisor, |a, b| a / b, Bound::far),
        }
    }

    #[inline]
    pub fn div_floor(&self, divisor: &Bound) -> Bound {
        let quotient = self.div_trunc(divisor);
        if (self < ZERO) != (divisor < ZERO) && &quotient * divisor != *self {
            &quotient - ONE
        } else {
            quotient
        }
    }

    #[inline]
    pub fn div_ceil(&self, divisor: &Bound) -> Bound {
        -&(-self).div_floor(divisor)
    }

    /// The remainder that has the divisor's sign.
    pub fn modulo(&self, divisor: &Bound) -> Bound {
        self - &(&self.div_floor(divisor) * divisor)
    }

    pub fn div_exact(&self, divisor: &Bound) -> Option<Bound> {
        Some(self.div_trunc(divisor)).filter(|quotient| quotient * divisor == *self)
    }

    pub fn gcd(&self, other: &Bound) -> Bound {
        match (self, other) {
            (Small(0), value) | (value, Small(0)) => value.abs(),
            (Small(1 | -1), _) | (_, Small(1 | -1)) => Small(1),
            _ => self.either(other, |a, b| dashu_int::ops::Gcd::gcd(a, b).into(), |_, _| Small(1)),
        }
    }
}

/// An infinity on the left wins.
impl Add for &Bound {
    type Output = Bound;

    #[inline(always)]
    fn add(self, other: &Bound) -> Bound {
        match (self, other) {
            (Small(a), Small(b)) if let Some(sum) = a.checked_add(*b) => Small(sum),
            _ => self.either(other, |a, b| a + b, |a, b| if a.is_finite() { b } else { a }.clone()),
        }
    }
}

impl Sub for &Bound {
    type Output = Bound;

    #[inline(always)]
    fn sub(self, other: &Bound) -> Bound {
        match (self, other) {
            (Small(a), Small(b)) if let Some(difference) = a.checked_sub(*b) => Small(difference),
            _ => self.either(
                other,
                |a, b| a - b,
                |a, b| if a.is_finite() { b.far(&Small(-1)) } else { a.clone() },
            ),
        }
    }
}

/// Zero times an infinity is zero.
impl Mul for &Bound {
    type Output = Bound;

    #[inline(always)]
    fn mul(self, other: &Bound) -> Bound {
        match (self, other) {
            (Small(a), Small(b)) if let Some(product) = a.checked_mul(*b) => Small(product),
            _ => self.either(
                other,
                |a, b| a * b,
                |a, b| if a == ZERO || b == ZERO { Small(0) } else { a.far(b) },
            ),
        }
    }
}

impl Neg for &Bound {
    type Output = Bound;

    #[inline]
    fn neg(self) -> Bound {
        self * &Small(-1)
    }
}

/// The integers from `low` to `high`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Range {
    pub low: Bound,
    pub high: Bound,
}

impl Range {
    pub const ALL: Range = Range { low: Inf, high: Sup };
    pub const BOOLEAN: Range = Range { low: Small(0), high: Small(1) };

    pub fn only(value: Bound) -> Range {
        Range { low: value.clone(), high: value }
    }

    pub fn at_least(low: Bound) -> Range {
        Range { low, high: Sup }
    }

    pub fn at_most(high: Bound) -> Range {
        Range { low: Inf, high }
    }

    pub fn up_to_size(size: Bound) -> Range {
        Range { low: -&size, high: size }
    }

    pub fn is_empty(&self) -> bool {
        self.low > self.high || self.low == Sup || self.high == Inf
    }

    pub fn is_finite(&self) -> bool {
        self.low.is_finite() && self.high.is_finite()
    }

    pub fn contains(&self, value: &Bound) -> bool {
        self.low <= *value && *value <= self.high
    }

    pub fn meet(&self, other: &Range) -> Range {
        Range { low: (&self.low).max(&other.low).clone(), high: (&self.high).min(&other.high).clone() }
    }

    pub fn negated(&self) -> Range {
        Range { low: -&self.high, high: -&self.low }
    }

    pub fn plus(&self, other: &Range) -> Range {
        Range { low: &self.low + &other.low, high: &self.high + &other.high }
    }

    #[inline]
    pub fn scaled(&self, factor: &Bound) -> Range {
        let (low, high) = (&self.low * factor, &self.high * factor);
        if factor < ZERO { Range { low: high, high: low } } else { Range { low, high } }
    }

    /// The range of the absolute values.
    pub fn sizes(&self) -> Range {
        Range {
            low: self.low.clone().max(-&self.high).max(Small(0)),
            high: self.high.clone().max(-&self.low),
        }
    }

    /// The parts below and above zero, if there are any.
    pub fn signed_parts(&self) -> impl Iterator<Item = Range> {
        let sides = [Range::at_most(Small(-1)), Range::at_least(Small(1))];
        sides.into_iter().map(|side| side.meet(self)).filter(|part| !part.is_empty())
    }

    /// The range of a function that is monotonic in each argument.
    pub fn combine(&self, other: &Range, function: impl Fn(&Bound, &Bound) -> Bound) -> Range {
        let mut corners =
            [&self.low, &self.high].map(|a| [function(a, &other.low), function(a, &other.high)]);
        corners.as_flattened_mut().sort_unstable();
        let [[low, _], [_, high]] = corners;
        Range { low, high }
    }
}
