//! A number outside the heap.

use std::cmp::Ordering;

use dashu_int::IBig;
use dashu_ratio::RBig;

use crate::error::{Exception, Result};
use crate::term::{Cell, Ratio, Store, View, compare_integer_with_float, compare_rational_with_float};

/// Every integer up to this size is also a float.
const EXACT_IN_FLOAT: u64 = 1 << f64::MANTISSA_DIGITS;

#[derive(Clone, Debug)]
pub enum Number {
    Int(i64),
    /// An integer that does not fit an `i64`. `Number::from` keeps it so.
    Big(IBig),
    /// One that is no integer.
    Rational(Box<RBig>),
    Float(f64),
}

impl From<IBig> for Number {
    #[inline]
    fn from(value: IBig) -> Number {
        i64::try_from(&value).map_or(Number::Big(value), Number::Int)
    }
}

impl From<RBig> for Number {
    fn from(value: RBig) -> Number {
        if value.is_int() { value.into_parts().0.into() } else { Number::Rational(value.into()) }
    }
}

impl Number {
    /// The number that a term is, without evaluating it.
    #[inline]
    pub fn of(store: &Store, term: Cell) -> Option<Number> {
        match store.view(term) {
            View::Int(value) => Some(Number::Int(value)),
            View::Big(value) => Some(value.value().into()),
            View::Float(value) => Some(Number::Float(value)),
            View::Rational(value) => Some(Number::of_ratio(store, value)),
            View::Var(_) | View::Atom(_) | View::String(_) | View::Compound(..) => None,
        }
    }

    #[cold]
    pub(super) fn of_ratio(store: &Store, ratio: Ratio) -> Number {
        store.budget.count((ratio.bits() / 128).saturating_pow(2));
        Number::Rational(ratio.value().into())
    }

    #[inline]
    pub fn to_cell(&self, store: &mut Store) -> Cell {
        match self {
            Number::Int(value) => store.integer(*value),
            Number::Big(value) => store.big(value),
            Number::Rational(value) => store.rational(value),
            Number::Float(value) => store.float(*value),
        }
    }

    /// The nearest float, or an error for an integer beyond them all.
    #[inline]
    pub fn to_float(&self) -> Result<f64> {
        match self {
            Number::Int(value) => Ok(*value as f64),
            Number::Big(value) => finite(value.to_f64().value()),
            Number::Rational(value) => finite(value.to_f64().value()),
            Number::Float(value) => Ok(*value),
        }
    }

    /// The integer that this is, or a type error.
    pub fn into_integer(self, store: &mut Store) -> Result<IBig> {
        match self {
            Number::Int(value) => Ok(value.into()),
            Number::Big(value) => Ok(value),
            Number::Rational(_) | Number::Float(_) => {
                Err(Exception::type_error("integer", self.to_cell(store)))
            }
        }
    }

    /// The exact number that this is, or a type error.
    pub fn into_rational(self, store: &mut Store) -> Result<RBig> {
        match self {
            Number::Int(value) => Ok(value.into()),
            Number::Big(value) => Ok(value.into()),
            Number::Rational(value) => Ok(*value),
            Number::Float(value) => Err(Exception::type_error("rational", store.float(value))),
        }
    }

    /// Whether this is a rational, and no integer.
    pub fn is_fraction(&self) -> bool {
        matches!(self, Number::Rational(_))
    }

    pub fn is_float(&self) -> bool {
        matches!(self, Number::Float(_))
    }

    pub fn is_nan(&self) -> bool {
        matches!(self, Number::Float(value) if value.is_nan())
    }

    pub fn is_zero(&self) -> bool {
        matches!(self, Number::Int(0) | Number::Float(0.0))
    }

    /// Whether this is written with a minus sign, as `-0.0` is.
    pub fn is_sign_negative(&self) -> bool {
        match self {
            Number::Int(value) => *value < 0,
            Number::Big(value) => *value < IBig::ZERO,
            Number::Rational(value) => *value.numerator() < IBig::ZERO,
            Number::Float(value) => value.is_sign_negative(),
        }
    }

    /// Compares by exact value. `None` if either is NaN.
    #[inline]
    pub fn compare(&self, other: &Number) -> Option<Ordering> {
        use Number::{Big, Float, Int, Rational};
        match (self, other) {
            (Int(a), Int(b)) => Some(a.cmp(b)),
            (Float(a), Float(b)) => a.partial_cmp(b),
            (Big(a), Big(b)) => Some(a.cmp(b)),
            (Big(a), Int(_)) => Some(a.cmp(&IBig::ZERO)),
            (Int(_), Big(b)) => Some(IBig::ZERO.cmp(b)),
            (_, Float(b)) => self.compare_with_float(*b),
            (Float(a), _) => other.compare_with_float(*a).map(Ordering::reverse),
            (Rational(a), Rational(b)) => Some(a.cmp(b)),
            (Rational(a), Int(b)) => Some((**a).cmp(&RBig::from(*b))),
            (Rational(a), Big(b)) => Some((**a).cmp(&RBig::from(b.clone()))),
            (Int(_) | Big(_), Rational(_)) => other.compare(self).map(Ordering::reverse),
        }
    }

    fn compare_with_float(&self, float: f64) -> Option<Ordering> {
        match self {
            Number::Float(value) => value.partial_cmp(&float),
            Number::Int(value) if value.unsigned_abs() <= EXACT_IN_FLOAT => {
                (*value as f64).partial_cmp(&float)
            }
            Number::Int(value) => compare_integer_with_float(&IBig::from(*value), float),
            Number::Big(value) => compare_integer_with_float(value, float),
            Number::Rational(value) => compare_rational_with_float(value, float),
        }
    }

    /// The bytes that this holds beyond its own size.
    #[inline]
    pub(super) fn extra_bytes(&self) -> usize {
        match self {
            Number::Big(value) => size_of_val(value.as_sign_words().1),
            Number::Rational(it) => {
                size_of_val(it.numerator().as_sign_words().1) + size_of_val(it.denominator().as_words())
            }
            Number::Int(_) | Number::Float(_) => 0,
        }
    }
}

/// Checks the result of a float operation.
#[inline]
pub(super) fn finite(value: f64) -> Result<f64> {
    if value.is_finite() {
        Ok(value)
    } else {
        Err(Exception::evaluation(if value.is_nan() { "undefined" } else { "float_overflow" }))
    }
}

/// Which operations give a float, and which an infinity or NaN and not an error.
#[derive(Clone, Copy, Debug, Default)]
pub struct FloatRules {
    /// Whether a quotient of integers that is no integer is a rational.
    pub prefers_rationals: bool,
    pub may_overflow: bool,
    pub may_divide_by_zero: bool,
    pub may_be_undefined: bool,
}

impl FloatRules {
    #[inline]
    pub(super) fn admit(self, value: f64) -> Result<Number> {
        match finite(value) {
            Err(_) if value.is_infinite() && self.may_overflow => Ok(Number::Float(value)),
            // NaN has one form, so that it equals itself as a term.
            Err(_) if value.is_nan() && self.may_be_undefined => Ok(Number::Float(f64::NAN)),
            checked => checked.map(Number::Float),
        }
    }
}
