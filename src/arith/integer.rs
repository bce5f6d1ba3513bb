//! Functions on integers: in a machine word or two where that is enough, and otherwise within a [`Cost`].

use dashu_int::fast_div::ConstDivisor;
use dashu_int::monty::MontgomeryRepr;
use dashu_int::ops::{BitTest, DivRem, EstimatedLog2, Gcd, NthRoot, UnsignedAbs};
use dashu_int::{IBig, UBig};

use super::Binary;
use super::cost::Cost;
use crate::error::{Exception, Result};
use crate::term::Store;

pub(super) const WORD_BITS: f64 = u64::BITS as f64;

macro_rules! in_fixed_width {
    ($name:ident, $int:ty) => {
        /// The result of an operation, if it is the same in both dialects and easily had in this width.
        #[inline(always)]
        pub(super) fn $name(op: Binary, a: $int, b: $int) -> Option<$int> {
            const TOP: $int = <$int>::BITS as $int - 1;
            let rounds_up = |remainder: $int| remainder != 0 && (remainder < 0) != (b < 0);
            match op {
                Binary::Add => a.checked_add(b),
                Binary::Subtract => a.checked_sub(b),
                Binary::Multiply => a.checked_mul(b),
                Binary::IntDivide => a.checked_div(b),
                Binary::Rem => a.checked_rem(b),
                Binary::FloorDivide => Some(a.checked_div(b)? - <$int>::from(rounds_up(a % b))),
                Binary::Mod => a.checked_rem(b).map(|rest| if rounds_up(rest) { rest + b } else { rest }),
                Binary::Min => Some(a.min(b)),
                Binary::Max => Some(a.max(b)),
                Binary::And => Some(a & b),
                Binary::Or => Some(a | b),
                Binary::Xor => Some(a ^ b),
                Binary::ShiftLeft if (0..=TOP).contains(&b) => {
                    Some(a << b).filter(|shifted| shifted >> b == a)
                }
                Binary::ShiftRight if b >= 0 => Some(a >> b.min(TOP)),
                Binary::GetBit if a >= 0 && b >= 0 => Some(a >> b.min(TOP) & 1),
                Binary::IntPower => a.checked_pow(b.try_into().ok()?),
                Binary::Gcd if b != 0 => a.unsigned_abs().gcd(b.unsigned_abs()).try_into().ok(),
                _ => None,
            }
        }
    };
}

in_fixed_width!(small, i64);
in_fixed_width!(double, i128);

pub(super) fn words(value: &IBig) -> f64 {
    size_of_val(value.as_sign_words().1).div_ceil(size_of::<u64>()) as f64
}

/// A count of bits or factors. One too large for a `usize` is too large for any use.
fn saturated(count: IBig) -> usize {
    usize::try_from(count.unsigned_abs()).unwrap_or(usize::MAX)
}

pub(super) fn natural(store: &mut Store, value: IBig) -> Result<UBig> {
    if value < IBig::ZERO {
        return Err(Exception::domain("not_less_than_zero", store.big(&value)));
    }
    Ok(value.unsigned_abs())
}

pub(super) fn positive(store: &mut Store, value: IBig) -> Result<UBig> {
    if value < IBig::ONE {
        return Err(Exception::domain("not_less_than_one", store.big(&value)));
    }
    Ok(value.unsigned_abs())
}

/// Applies an operation that makes one pass over its operands.
pub(super) fn linear(store: &Store, a: IBig, b: IBig, op: fn(IBig, IBig) -> IBig) -> Result<IBig> {
    Cost::linear(words(&a).max(words(&b))).admit(store)?;
    Ok(op(a, b))
}

pub(super) fn multiply(store: &Store, a: IBig, b: IBig) -> Result<IBig> {
    Cost::product(words(&a), words(&b)).admit(store)?;
    Ok(a * b)
}

/// Asks before an integer is kept for later work that may multiply or divide by one as large.
pub fn admit_integer(store: &Store, value: &IBig) -> Result<()> {
    Cost::quotient(2.0 * words(value), words(value)).admit(store)
}

/// The quotient, rounded toward zero, and the remainder.
pub(super) fn divide(store: &Store, a: IBig, b: &IBig) -> Result<(IBig, IBig)> {
    if b.is_zero() {
        return Err(Exception::evaluation("zero_divisor"));
    }
    Cost::quotient(words(&a), words(b)).admit(store)?;
    Ok(a.div_rem(b))
}

/// The quotient, rounded down, and the remainder.
pub fn divide_down(store: &Store, a: IBig, b: IBig) -> Result<(IBig, IBig)> {
    let (quotient, rest) = divide(store, a, &b)?;
    let rounded_up = !rest.is_zero() && rest.sign() != b.sign();
    Ok(if rounded_up { (quotient - IBig::ONE, rest + b) } else { (quotient, rest) })
}

/// The root of this degree, rounded toward zero, and what is left over.
pub fn root(store: &mut Store, degree: IBig, value: IBig) -> Result<(IBig, IBig)> {
    let degree = IBig::from(positive(store, degree)?);
    if value < IBig::ZERO && !degree.bit(0) {
        return Err(Exception::evaluation("undefined"));
    }
    let (degree_bits, bits) = (saturated(degree.clone()), (&value).unsigned_abs().bit_len());
    let root = if degree_bits >= bits {
        value.signum()
    } else {
        // Newton's method may take as many steps as the degree before it closes in.
        Cost::quotient(2.0 * words(&value), words(&value)).times(16.0 + degree_bits as f64).admit(store)?;
        NthRoot::nth_root(&value, degree_bits)
    };
    let rest = value - power(store, root.clone(), degree)?;
    Ok((root, rest))
}

pub(super) fn gcd(store: &Store, a: &IBig, b: &IBig) -> Result<IBig> {
    if a.is_zero() && b.is_zero() {
        return Ok(IBig::ZERO);
    }
    Cost::gcd(words(a), words(b)).admit(store)?;
    Ok(a.gcd(b).into())
}

pub(super) fn lcm(store: &Store, a: IBig, b: IBig) -> Result<IBig> {
    if a.is_zero() || b.is_zero() {
        return Ok(IBig::ZERO);
    }
    let common = gcd(store, &a, &b)?;
    let (rest, _) = divide(store, a, &common)?;
    Ok(multiply(store, rest, b)?.unsigned_abs().into())
}

/// Shifts left, or right if `count` is negative.
pub(super) fn shift(store: &Store, value: IBig, count: IBig) -> Result<IBig> {
    let rightward = count < IBig::ZERO;
    let count = saturated(count);
    if value.is_zero() {
        Ok(value)
    } else if rightward {
        let count = count.min(value.bit_len() + 1);
        Cost::linear(words(&value)).admit(store)?;
        Ok(value >> count)
    } else {
        Cost::linear(words(&value) + count as f64 / WORD_BITS).admit(store)?;
        Ok(value << count)
    }
}

pub(super) fn get_bit(store: &mut Store, value: IBig, position: IBig) -> Result<IBig> {
    let (value, position) = (natural(store, value)?, saturated(natural(store, position)?.into()));
    Ok(IBig::from(position < value.bit_len() && value.bit(position)))
}

/// Raises to the size of `exponent`, whatever its sign.
pub(super) fn power(store: &Store, base: IBig, exponent: IBig) -> Result<IBig> {
    if exponent.is_zero() {
        return Ok(IBig::ONE);
    }
    if matches!(i8::try_from(&base), Ok(-1..=1)) {
        return Ok(if exponent.bit(0) { base } else { base.pow(2) });
    }
    // Factors of two need only a shift.
    let (exponent, twos) = (saturated(exponent), base.trailing_zeros().unwrap_or(0));
    let odd = base >> twos;
    let odd_words = f64::from(odd.log2_bounds().1) * exponent as f64 / WORD_BITS;
    Cost::product(odd_words / 2.0, odd_words / 2.0).times(2.0).admit(store)?;
    Cost::linear(odd_words + twos as f64 * exponent as f64 / WORD_BITS).admit(store)?;
    Ok(odd.pow(exponent) << (twos * exponent))
}

pub(super) fn power_modulo(store: &mut Store, base: IBig, exponent: IBig, modulus: IBig) -> Result<IBig> {
    let (base, exponent) = (natural(store, base)?, natural(store, exponent)?);
    let modulus = positive(store, modulus)?;
    if modulus.is_one() {
        return Ok(IBig::ZERO);
    }
    let size = words(modulus.as_ibig());
    Cost::quotient(words(base.as_ibig()), size).admit(store)?;
    Cost::quotient(2.0 * size, size).times(exponent.bit_len() as f64).admit(store)?;
    if modulus.bit(0) {
        return Ok(MontgomeryRepr::new(modulus).reduce(base).pow(&exponent).residue().into());
    }
    Ok(ConstDivisor::new(modulus).reduce(base).pow(&exponent).residue().into())
}
