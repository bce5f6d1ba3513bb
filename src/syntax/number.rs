//! Numbers as text, in both directions.

use std::fmt::Write;

use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;
use nom::branch::alt;
use nom::bytes::complete::{tag, take_while1};
use nom::character::complete::{char, digit1, multispace0, one_of, satisfy};
use nom::combinator::{not, opt, recognize, value, verify};
use nom::multi::many0_count;
use nom::sequence::{preceded, terminated};
use nom::{IResult, Parser};

use super::chars::is_alphanumeric;
use super::error::Problem;
use super::quoted::quoted_char;
use crate::term::{Cell, Store};

/// A number token, which has no sign.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Number<'t> {
    Small(i64),
    /// Digits in a radix, with whatever separates their groups.
    Digits(&'t str, u8),
    /// Two integers with an `r` between them.
    Rational(&'t str),
    Float(f64),
    Overflow,
}

/// The longest number that `input` starts with.
#[inline]
pub(super) fn number(input: &str, iso: bool) -> IResult<&str, Number<'_>, ()> {
    let (rest, whole) = digit1(input)?;
    let special = match rest.as_bytes().first() {
        Some(b'\'') if whole == "0" => char_code(&rest[1..], iso).ok(),
        Some(b'\'') if !iso => match whole.parse() {
            Ok(radix @ 2..=36) => digits(&rest[1..], radix, iso).ok(),
            _ => None,
        },
        Some(b'b') if whole == "0" => digits(&rest[1..], 2, iso).ok(),
        Some(b'o') if whole == "0" => digits(&rest[1..], 8, iso).ok(),
        Some(b'x') if whole == "0" => digits(&rest[1..], 16, iso).ok(),
        Some(b'r') if !iso => rational(input).ok(),
        Some(b'_') => digits(input, 10, iso).ok(),
        Some(b'.' | b'e' | b'E') => float(input, iso).ok(),
        _ => None,
    };
    Ok(special.unwrap_or_else(|| (rest, whole.parse().map_or(Number::Digits(whole, 10), Number::Small))))
}

fn char_code(input: &str, iso: bool) -> IResult<&str, Number<'_>, ()> {
    quoted_char(input, iso).map(|(rest, c)| (rest, Number::Small(u32::from(c).into())))
}

fn digits(input: &str, radix: u8, iso: bool) -> IResult<&str, Number<'_>, ()> {
    let group = || take_while1(move |c: char| c.is_digit(radix.into()));
    let (rest, digits) = if iso {
        group().parse(input)?
    } else {
        recognize((group(), many0_count((char('_'), multispace0, group())))).parse(input)?
    };
    Ok((rest, Number::Digits(digits, radix)))
}

fn rational(input: &str) -> IResult<&str, Number<'_>, ()> {
    terminated(recognize((digit1, char('r'), digit1)), not(satisfy(is_alphanumeric)))
        .map(Number::Rational)
        .parse(input)
}

fn float(input: &str, iso: bool) -> IResult<&str, Number<'_>, ()> {
    let exponent = || (one_of("eE"), opt(one_of("+-")), digit1);
    let standard = recognize((digit1, char('.'), digit1, opt(exponent())));
    let finite = |text: &str| {
        text.parse().ok().filter(|value: &f64| value.is_finite()).map_or(Number::Overflow, Number::Float)
    };
    alt((
        // No standard text has a variable directly after a number, so these can be read in both dialects.
        value(Number::Float(f64::INFINITY), tag("1.0Inf")),
        value(Number::Float(f64::NAN), preceded((tag("1."), digit1), tag("NaN"))),
        alt((standard, verify(recognize((digit1, exponent())), |_: &str| !iso))).map(finite),
    ))
    .parse(input)
}

impl Number<'_> {
    #[inline]
    pub fn build(self, store: &mut Store, negative: bool) -> Result<Cell, Problem> {
        match self {
            Number::Small(value) => Ok(store.integer(if negative { -value } else { value })),
            Number::Float(value) => Ok(store.float(if negative && !value.is_nan() { -value } else { value })),
            Number::Digits(digits, radix) => {
                big_integer(store, digits, radix, negative).map(|value| store.big(&value))
            }
            Number::Rational(text) => {
                let (above, below) = text.split_once('r').unwrap_or_default();
                let (above, below) =
                    (big_integer(store, above, 10, negative)?, big_integer(store, below, 10, false)?);
                store.admit_reduction(4 * text.len()).map_err(Problem::Exhausted)?;
                if below.is_zero() {
                    return Err(Problem::NotANumber);
                }
                Ok(store.rational(&RBig::from_parts_signed(above, below)))
            }
            Number::Overflow => Err(Problem::FloatOverflow),
        }
    }
}

fn big_integer(store: &mut Store, digits: &str, radix: u8, negative: bool) -> Result<IBig, Problem> {
    store.reserve(digits.len() / 4).map_err(Problem::Exhausted)?;
    store.admit_conversion(digits.len() * radix.ilog2() as usize).map_err(Problem::Exhausted)?;
    let digits: String = digits.chars().filter(char::is_ascii_alphanumeric).collect();
    let value = IBig::from(UBig::from_str_radix(&digits, radix.into()).map_err(|_| Problem::NotANumber)?);
    Ok(if negative { -value } else { value })
}

/// Writes a float with the fewest digits that read back as the same float.
pub fn write_float(out: &mut String, value: f64, iso: bool) {
    let start = out.len();
    if value.is_nan() {
        out.push_str("1.5NaN");
    } else if value.is_infinite() {
        out.push_str(if value < 0.0 { "-1.0Inf" } else { "1.0Inf" });
    } else if value == 0.0 || (1e-4..1e15).contains(&value.abs()) {
        _ = write!(out, "{value}");
        if !out[start..].contains('.') {
            out.push_str(".0");
        }
    } else {
        let text = format!("{value:e}");
        let (mantissa, exponent) = text.split_once('e').unwrap_or((&text, "0"));
        let fraction = if mantissa.contains('.') { "" } else { ".0" };
        let sign = if iso || exponent.starts_with('-') { "" } else { "+" };
        out.extend([mantissa, fraction, "e", sign, exponent]);
    }
}
