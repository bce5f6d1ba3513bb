//! Integers of any size with two infinities, and ranges of them.

use std::ops::{Add, Mul, Neg, Sub};

use dashu_int::IBig;
use dashu_int::ops::{BitTest, UnsignedAbs};

use crate::term::names::atom;
use crate::term::{Cell, Store, View};

/// The variants are in order, and each integer has one form.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Bound {
    Inf,
    Negative(Box<IBig>),
    Small(i64),
    Positive(Box<IBig>),
    Sup,
}

use Bound::{Inf, Negative, Positive, Small, Sup};

pub const ZERO: &Bound = &Small(0);
pub const ONE: &Bound = &Small(1);

impl From<IBig> for Bound {
    fn from(value: IBig) -> Bound {
        match i64::try_from(&value) {
            Ok(small) => Small(small),
            Err(_) if value < IBig::ZERO => Negative(value.into()),
            Err(_) => Positive(value.into()),
        }
    }
}

impl From<usize> for Bound {
    fn from(count: usize) -> Bound {
        Small(count as i64)
    }
}

impl Bound {
    /// The integer that a dereferenced term is.
    #[inline]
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
    #[inline]
    pub fn of(store: &Store, term: Cell) -> Option<Bound> {
        match term.as_atom() {
            Some(atom::INF) => Some(Inf),
            Some(atom::SUP) => Some(Sup),
            _ => Bound::integer(store, term),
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
            Negative(value) | Positive(value) => Some((**value).clone()),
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

    #[cold]
    fn either(&self, other: &Bound, finite: fn(IBig, IBig) -> IBig, infinite: Bound) -> Bound {
        self.exact().zip(other.exact()).map_or(infinite, |(a, b)| finite(a, b).into())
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
            _ => self.either(divisor, |a, b| a / b, self.far(divisor)),
        }
    }

    #[inline]
    pub fn div_floor(&self, divisor: &Bound) -> Bound {
        if divisor == ONE {
            return self.clone();
        }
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
            _ => self.either(other, |a, b| dashu_int::ops::Gcd::gcd(a, b).into(), Small(1)),
        }
    }
}

/// An infinity on the left wins.
impl Add for &Bound {
    type Output = Bound;

    #[inline]
    fn add(self, other: &Bound) -> Bound {
        match (self, other) {
            (Small(a), Small(b)) if let Some(sum) = a.checked_add(*b) => Small(sum),
            (far @ (Inf | Sup), _) | (_, far @ (Inf | Sup)) => far.clone(),
            _ => self.either(other, |a, b| a + b, Sup),
        }
    }
}

impl Sub for &Bound {
    type Output = Bound;

    #[inline]
    fn sub(self, other: &Bound) -> Bound {
        match (self, other) {
            (Small(a), Small(b)) if let Some(difference) = a.checked_sub(*b) => Small(difference),
            _ => self + &-other,
        }
    }
}

/// Zero times an infinity is zero.
impl Mul for &Bound {
    type Output = Bound;

    #[inline]
    fn mul(self, other: &Bound) -> Bound {
        match (self, other) {
            (Small(a), Small(b)) if let Some(product) = a.checked_mul(*b) => Small(product),
            (Small(0), _) | (_, Small(0)) => Small(0),
            _ => self.either(other, |a, b| a * b, self.far(other)),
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
