//! Functions on rationals, within a [`Cost`].

use dashu_int::IBig;
use dashu_int::ops::{BitTest, UnsignedAbs};
use dashu_ratio::RBig;

use super::cost::Cost;
use super::{Number, integer};
use crate::error::{Exception, Result};
use crate::term::Store;

fn words(value: &RBig) -> f64 {
    integer::words(value.numerator()) + integer::words(value.denominator().as_ibig())
}

/// Applies one of the four basic operations to exact numbers.
pub(super) fn combine(store: &mut Store, a: Number, b: Number, op: fn(RBig, RBig) -> RBig) -> Result<Number> {
    let (a, b) = (a.into_rational(store)?, b.into_rational(store)?);
    Cost::product(words(&a), words(&b)).admit(store)?;
    Cost::gcd(words(&a), words(&b)).admit(store)?;
    Ok(op(a, b).into())
}

pub(super) fn divide(store: &mut Store, a: Number, b: Number) -> Result<Number> {
    if matches!(b, Number::Int(0)) && !a.is_float() {
        return Err(Exception::evaluation("zero_divisor"));
    }
    combine(store, a, b, |a, b| a / b)
}

pub(super) fn rounded(store: &Store, value: &RBig, round: fn(&RBig) -> IBig) -> Result<Number> {
    Cost::quotient(words(value), integer::words(value.denominator().as_ibig())).admit(store)?;
    Ok(round(value).into())
}

/// The power of a base that is not zero, unless that is irrational.
pub(super) fn power(store: &mut Store, base: RBig, exponent: RBig) -> Result<Option<Number>> {
    let ((above, below), (count, degree)) = (base.into_parts(), exponent.into_parts());
    let mut parts = [above, below.into()];
    for part in &mut parts {
        if !degree.is_one() {
            let (root, rest) = integer::root(store, degree.clone().into(), part.clone())?;
            if !rest.is_zero() {
                return Ok(None);
            }
            *part = root;
        }
        *part = integer::power(store, part.clone(), (&count).unsigned_abs().into())?;
    }
    if count < IBig::ZERO {
        parts.reverse();
    }
    let [above, below] = parts;
    divide(store, above.into(), below.into()).map(Some)
}

/// A real power of a negative base exists if the exponent has an odd denominator. Tells whether it is then negative.
pub(super) fn sign_of_power(exponent: &RBig) -> Option<bool> {
    exponent.denominator().bit(0).then(|| exponent.numerator().bit(0))
}

/// The rational that a float is, or with `simplest` the simplest one that rounds to it.
pub(super) fn of_float(value: f64, simplest: bool) -> Result<Number> {
    let is_whole = value.fract() == 0.0;
    let found =
        if simplest && !is_whole { RBig::simplest_from_f64(value) } else { RBig::try_from(value).ok() };
    found
        .map(Number::from)
        .ok_or_else(|| Exception::evaluation(if value.is_nan() { "undefined" } else { "rational_overflow" }))
}
