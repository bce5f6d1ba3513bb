//! What each function gives for arguments that are already numbers.

use std::cmp::Ordering;
use std::f64::consts;

use dashu_int::IBig;
use dashu_int::ops::BitTest;
use dashu_ratio::RBig;

use super::Number::{self, Big, Float, Int};
use super::functions::Nullary;
use super::{Arith, Binary, Unary, integer, rational};
use crate::error::{Exception, Result};
use crate::platform::clock;
use crate::term::{Cell, Store};

impl Arith {
    pub(super) fn apply_nullary(&mut self, op: Nullary) -> Number {
        match op {
            Nullary::Pi => Float(consts::PI),
            Nullary::E => Float(consts::E),
            Nullary::Infinity => Float(f64::INFINITY),
            Nullary::Nan => Float(f64::NAN),
            Nullary::Epsilon => Float(f64::EPSILON),
            Nullary::MaxInteger => Int(i64::MAX),
            Nullary::MinInteger => Int(i64::MIN),
            Nullary::MaxTaggedInteger => Int(Cell::MAX_INT),
            Nullary::MinTaggedInteger => Int(Cell::MIN_INT),
            Nullary::Random | Nullary::RandomFloat => Float(self.random.float()),
            Nullary::CpuTime => Float(clock::cpu_time().as_secs_f64()),
            Nullary::RealTime => Int(clock::since_1970().as_secs().cast_signed()),
        }
    }

    pub(super) fn apply_unary(&mut self, store: &mut Store, op: Unary, a: Number) -> Result<Number> {
        self.unary_value(store, op, a).map_err(|error| error.in_context(op.functor()))
    }

    #[inline(always)]
    pub(super) fn apply_binary(&self, store: &mut Store, op: Binary, a: Number, b: Number) -> Result<Number> {
        if let (Int(a), Int(b)) = (&a, &b)
            && let Some(result) = integer::small(op, *a, *b)
        {
            return Ok(Int(result));
        }
        self.binary_value(store, op, a, b).map_err(|error| error.in_context(op.functor()))
    }

    fn unary_value(&mut self, store: &mut Store, op: Unary, a: Number) -> Result<Number> {
        use Unary::*;
        let real = |function: fn(f64) -> f64| self.floats.admit(function(a.to_float()?));
        let count = |bits: usize| Int(bits as i64);
        match op {
            Plus | Eval => Ok(a),
            Negate => Ok(with_sign(!a.is_sign_negative(), a)),
            Abs => Ok(with_sign(false, a)),
            Sign => Ok(sign(&a)),
            Numerator => Ok(a.into_rational(store)?.into_parts().0.into()),
            Denominator => Ok(IBig::from(a.into_rational(store)?.into_parts().1).into()),
            Rational | Rationalize if let Number::Float(value) = a => {
                rational::of_float(value, op == Rationalize)
            }
            Rational | Rationalize => Ok(a),
            Not => Ok((!a.into_integer(store)?).into()),
            Msb => Ok(count(positive(store, a)?.bit_len() - 1)),
            Lsb => Ok(count(positive(store, a)?.trailing_zeros().unwrap_or(0))),
            Popcount => {
                Ok(count(a.into_integer(store).and_then(|a| integer::natural(store, a))?.count_ones()))
            }
            Random => Ok(IBig::from(self.random.below(&positive(store, a)?)).into()),

            IntegerPart | FractionalPart | Round | Floor | Ceiling | Truncate
                if store.is_iso() && !a.is_float() =>
            {
                Err(Exception::type_error("float", a.to_cell(store)))
            }
            FractionalPart if !a.is_float() => Ok(a.into_rational(store)?.fract().into()),
            IntegerPart if !a.is_float() => rounded(store, a, f64::trunc, RBig::trunc),
            FractionalPart => real(|x| if x.is_infinite() { 0.0 } else { x.fract() }.copysign(x)),
            IntegerPart => real(f64::trunc),
            Round if store.is_iso() => {
                rounded(store, a, |x| if x - x.floor() < 0.5 { x.floor() } else { x.ceil() }, RBig::round)
            }
            Round | Integer => rounded(store, a, f64::round, RBig::round),
            Floor => rounded(store, a, f64::floor, RBig::floor),
            Ceiling | Ceil => rounded(store, a, f64::ceil, RBig::ceil),
            Truncate | Trunc => rounded(store, a, f64::trunc, RBig::trunc),

            Log if store.is_iso() && a.is_zero() => Err(undefined()),
            Cot if a.is_zero() => Err(undefined()),
            Unary::Float => real(|x| x),
            Sqrt => real(f64::sqrt),
            Exp => real(f64::exp),
            Log => real(f64::ln),
            Log2 => real(f64::log2),
            Log10 => real(f64::log10),
            Sin => real(f64::sin),
            Cos => real(f64::cos),
            Tan => real(f64::tan),
            Cot => real(|x| x.tan().recip()),
            Asin => real(f64::asin),
            Acos => real(f64::acos),
            Atan => real(f64::atan),
            Acot => real(|x| x.recip().atan()),
            Sinh => real(f64::sinh),
            Cosh => real(f64::cosh),
            Tanh => real(f64::tanh),
            Asinh => real(libm::asinh),
            // Far below its domain, `libm::acosh` may round its way to a number.
            Acosh => real(|x| if x < 1.0 { f64::NAN } else { libm::acosh(x) }),
            Atanh => real(libm::atanh),
            Acoth => real(|x| libm::atanh(x.recip())),
            Erf => real(libm::erf),
            Erfc => real(libm::erfc),
            Gamma => real(libm::tgamma),
            LogGamma => real(libm::lgamma),
        }
    }

    fn binary_value(&self, store: &mut Store, op: Binary, a: Number, b: Number) -> Result<Number> {
        use Binary::*;
        use integer::{divide, divide_down, linear};
        let (inexact, has_fraction) = (a.is_float() || b.is_float(), a.is_fraction() || b.is_fraction());
        let real = |function: fn(f64, f64) -> f64| self.floats.admit(function(a.to_float()?, b.to_float()?));
        match op {
            Add if inexact => real(|x, y| x + y),
            Subtract if inexact => real(|x, y| x - y),
            Multiply if inexact => real(|x, y| x * y),
            Add if has_fraction => rational::combine(store, a, b, |a, b| a + b),
            Subtract if has_fraction => rational::combine(store, a, b, |a, b| a - b),
            Multiply if has_fraction => rational::combine(store, a, b, |a, b| a * b),
            Divide if !inexact && (has_fraction || self.floats.prefers_rationals) => {
                rational::divide(store, a, b)
            }
            RationalDivide => rational::divide(store, a, b),
            Atan2 | Atan if store.is_iso() && a.is_zero() && b.is_zero() => Err(undefined()),
            Atan2 | Atan => real(f64::atan2),
            Log => real(|base, x| x.ln() / base.ln()),
            NextToward => real(next_toward),
            CopySign => Ok(with_sign(b.is_sign_negative(), a)),
            Compare => a.compare(&b).map(|order| Int(order as i64)).ok_or_else(undefined),
            RealMin | RealMax if a.compare(&b) == Some(Ordering::Equal) && a.is_float() != b.is_float() => {
                Ok(if a.is_float() { b } else { a })
            }
            RealMin | RealMax if a.is_nan() || b.is_nan() => Ok(if a.is_nan() { b } else { a }),
            Min | RealMin => Ok(extreme(Ordering::Less, a, b)),
            Max | RealMax => Ok(extreme(Ordering::Greater, a, b)),
            Divide => self.divide(store, a, b),
            Power | IntPower => self.power(store, op, a, b),

            Add => exact(store, a, b, |store, a, b| linear(store, a, b, |a, b| a + b)),
            Subtract => exact(store, a, b, |store, a, b| linear(store, a, b, |a, b| a - b)),
            Multiply => exact(store, a, b, |store, a, b| integer::multiply(store, a, b)),
            IntDivide => exact(store, a, b, |store, a, b| Ok(divide(store, a, &b)?.0)),
            Rem => exact(store, a, b, |store, a, b| Ok(divide(store, a, &b)?.1)),
            FloorDivide => exact(store, a, b, |store, a, b| Ok(divide_down(store, a, b)?.0)),
            Mod => exact(store, a, b, |store, a, b| Ok(divide_down(store, a, b)?.1)),
            Gcd => exact(store, a, b, |store, a, b| integer::gcd(store, &a, &b)),
            Lcm => exact(store, a, b, |store, a, b| integer::lcm(store, a, b)),
            ShiftLeft => exact(store, a, b, |store, a, b| integer::shift(store, a, b)),
            ShiftRight => exact(store, a, b, |store, a, b| integer::shift(store, a, -b)),
            And => exact(store, a, b, |store, a, b| linear(store, a, b, |a, b| a & b)),
            Or => exact(store, a, b, |store, a, b| linear(store, a, b, |a, b| a | b)),
            Xor => exact(store, a, b, |store, a, b| linear(store, a, b, |a, b| a ^ b)),
            GetBit => exact(store, a, b, integer::get_bit),
        }
    }

    fn divide(&self, store: &mut Store, a: Number, b: Number) -> Result<Number> {
        let prefers_integer = !store.is_iso() && !a.is_float() && !b.is_float();
        if b.is_zero() {
            return match a.is_zero() {
                true if self.floats.may_be_undefined => Ok(Float(f64::NAN)),
                true if !prefers_integer => Err(undefined()),
                false if self.floats.may_divide_by_zero => Ok(Float(a.to_float()? / b.to_float()?)),
                _ => Err(Exception::evaluation("zero_divisor")),
            };
        }
        if let (true, Int(a), Int(b)) = (prefers_integer, &a, &b)
            && let Some(rest) = a.checked_rem(*b)
        {
            return Ok(if rest == 0 { Int(a / b) } else { Float(*a as f64 / *b as f64) });
        } else if prefers_integer {
            let (dividend, divisor) = (a.clone().into_integer(store)?, b.clone().into_integer(store)?);
            let (quotient, rest) = integer::divide(store, dividend, &divisor)?;
            if rest.is_zero() {
                return Ok(quotient.into());
            }
        }
        self.floats.admit(a.to_float()? / b.to_float()?)
    }

    fn power(&self, store: &mut Store, op: Binary, base: Number, exponent: Number) -> Result<Number> {
        let inverts = exponent.compare(&Int(0)) == Some(Ordering::Less);
        if inverts && base.is_zero() {
            if self.floats.may_divide_by_zero {
                return Ok(Float(base.to_float()?.powf(exponent.to_float()?)));
            }
            return Err(Exception::evaluation(if store.is_iso() { "undefined" } else { "zero_divisor" }));
        }
        if !store.is_iso() && (exponent.is_zero() || matches!(base, Int(1))) {
            return Ok(Int(1));
        }
        if !store.is_iso() && matches!(base, Int(0)) {
            return Ok(base);
        }
        let is_rational =
            base.is_fraction() || exponent.is_fraction() || inverts && self.floats.prefers_rationals;
        if is_rational && !base.is_float() && !exponent.is_float() && !base.is_zero() {
            let (a, b) = (base.clone().into_rational(store)?, exponent.clone().into_rational(store)?);
            if let Some(exact) = rational::power(store, a, b)? {
                return Ok(exact);
            }
        }
        if let Number::Rational(fraction) = &exponent
            && let Some(is_odd) = rational::sign_of_power(fraction)
        {
            let size = base.to_float()?.abs().powf(exponent.to_float()?);
            return self.floats.admit(if is_odd && base.is_sign_negative() { -size } else { size });
        } else if !is_rational
            && !base.is_float()
            && !exponent.is_float()
            && (op == Binary::IntPower || !store.is_iso())
        {
            if let (Int(a), Int(b)) = (&base, &exponent)
                && let Some(result) = integer::small(Binary::IntPower, *a, *b)
            {
                return Ok(Int(result));
            } else if !inverts || matches!(base, Int(1 | -1)) {
                return exact(store, base, exponent, |store, a, b| integer::power(store, a, b));
            }
            if store.is_iso() {
                return Err(Exception::type_error("float", base.to_cell(store)));
            }
        }
        self.floats.admit(base.to_float()?.powf(exponent.to_float()?))
    }
}

fn undefined() -> Exception {
    Exception::evaluation("undefined")
}

fn positive(store: &mut Store, a: Number) -> Result<dashu_int::UBig> {
    let value = a.into_integer(store)?;
    integer::positive(store, value)
}

/// Applies a function that is defined only on integers.
fn exact(
    store: &mut Store,
    a: Number,
    b: Number,
    function: fn(&mut Store, IBig, IBig) -> Result<IBig>,
) -> Result<Number> {
    let (a, b) = (a.into_integer(store)?, b.into_integer(store)?);
    function(store, a, b).map(Number::from)
}

fn with_sign(negative: bool, a: Number) -> Number {
    match a {
        _ if a.is_sign_negative() == negative => a,
        Int(value) => value.checked_neg().map_or_else(|| Big(-IBig::from(value)), Int),
        Big(value) => (-value).into(),
        Number::Rational(value) => (-*value).into(),
        // NaN has one form, so that it equals itself as a term.
        Float(value) if value.is_nan() => a,
        Float(value) => Float(-value),
    }
}

fn sign(a: &Number) -> Number {
    match a.compare(&Int(0)) {
        Some(order) if a.is_float() => Float(f64::from(order as i8)),
        Some(order) => Int(order as i64),
        None => Float(f64::NAN),
    }
}

fn rounded(store: &Store, a: Number, round: fn(f64) -> f64, exactly: fn(&RBig) -> IBig) -> Result<Number> {
    let value = match a {
        Float(value) => value,
        Number::Rational(value) => return rational::rounded(store, &value, exactly),
        Int(_) | Big(_) => return Ok(a),
    };
    let whole = round(value);
    if whole.abs() < i64::MAX as f64 {
        Ok(Int(whole as i64))
    } else {
        IBig::try_from(whole).map(Number::from).map_err(|_| undefined())
    }
}

/// The lesser or the greater. NaN is passed on, `-0.0` is the least zero, and a float wins other ties.
fn extreme(wanted: Ordering, a: Number, b: Number) -> Number {
    let by_sign = b.is_sign_negative().cmp(&a.is_sign_negative());
    let first_wins = match a.compare(&b).map(|order| order.then(by_sign)) {
        Some(Ordering::Equal) => a.is_float(),
        Some(order) => order == wanted,
        None => a.is_nan(),
    };
    if first_wins { a } else { b }
}

fn next_toward(from: f64, to: f64) -> f64 {
    match from.partial_cmp(&to) {
        Some(Ordering::Less) => from.next_up(),
        Some(Ordering::Greater) => from.next_down(),
        Some(Ordering::Equal) => to,
        None => f64::NAN,
    }
}
