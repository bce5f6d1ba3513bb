//! Numbers as the directives show them.

use std::fmt::Write;
use std::iter::repeat_n;

use dashu_int::ops::{BitTest, UnsignedAbs};
use dashu_int::{IBig, Sign, UBig};

/// Past so many digits, every float has only zeros.
const EXACT_DIGITS: usize = 1100;

/// How digits are grouped, from the right.
pub struct Groups {
    pub size: usize,
    pub separator: char,
}

/// More bytes than an integer's digits take in any radix or grouping.
pub fn most_bytes(value: &IBig) -> usize {
    value.bit_len() + 2
}

pub fn small_integer(out: &mut String, value: i64) {
    _ = write!(out, "{value}");
}

fn sign(out: &mut String, value: &IBig) {
    out.extend((value.sign() == Sign::Negative).then_some('-'));
}

/// An integer with a point before its last `decimals` digits.
pub fn scaled(out: &mut String, value: &IBig, decimals: usize, groups: Option<Groups>) {
    sign(out, value);
    let digits = value.unsigned_abs().to_string();
    let (whole, fraction) = digits.split_at(digits.len().saturating_sub(decimals));
    out.extend(whole.is_empty().then_some('0'));
    for (place, digit) in whole.char_indices() {
        let group = groups.as_ref().filter(|groups| place > 0 && (whole.len() - place) % groups.size == 0);
        out.extend(group.map(|groups| groups.separator).into_iter().chain([digit]));
    }
    point_and_zeros(out, decimals, decimals - fraction.len());
    out.push_str(fraction);
}

fn point_and_zeros(out: &mut String, decimals: usize, zeros: usize) {
    out.extend((decimals > 0).then_some('.').into_iter().chain(repeat_n('0', zeros)));
}

pub fn in_radix(out: &mut String, value: &IBig, radix: u8, upper_case: bool) {
    let start = out.len();
    _ = write!(out, "{}", value.in_radix(radix));
    if upper_case {
        out[start..].make_ascii_uppercase();
    }
}

/// A float as C's `printf` shows it for the letter `e`, `f` or `g`.
pub fn float(out: &mut String, value: f64, letter: char, digits: usize) {
    let exact = digits.min(EXACT_DIGITS);
    match letter {
        _ if value.is_nan() => out.push_str("nan"),
        _ if value.is_infinite() => out.push_str(if value < 0.0 { "-inf" } else { "inf" }),
        'f' => {
            _ = write!(out, "{value:.exact$}");
            out.extend(repeat_n('0', digits - exact));
        }
        'e' => {
            let (mantissa, power) = scientific(value, exact);
            out.extend(mantissa.chars().chain(repeat_n('0', digits - exact)));
            exponent(out, power);
        }
        _ => shortest(out, value, exact.max(1)),
    }
}

fn scientific(value: f64, decimals: usize) -> (String, i64) {
    let text = format!("{value:.decimals$e}");
    let (mantissa, power) = text.split_once('e').unwrap_or((&text, "0"));
    (mantissa.into(), power.parse().unwrap_or(0))
}

fn exponent(out: &mut String, power: i64) {
    _ = write!(out, "e{power:+03}");
}

/// So many significant digits without trailing zeros, and an exponent only where they need one.
fn shortest(out: &mut String, value: f64, significant: usize) {
    let (mantissa, power) = scientific(value, significant - 1);
    let is_plain = (-4..significant as i64).contains(&power);
    let text =
        if is_plain { format!("{value:.0$}", (significant as i64 - 1 - power) as usize) } else { mantissa };
    out.push_str(if text.contains('.') { text.trim_end_matches('0').trim_end_matches('.') } else { &text });
    if !is_plain {
        exponent(out, power);
    }
}

/// An integer for the letter `e` or `f`, with none of the loss that a float would bring.
pub fn integer_as_float(out: &mut String, value: &IBig, letter: char, decimals: usize) {
    if letter == 'f' {
        _ = write!(out, "{value}");
        return point_and_zeros(out, decimals, decimals);
    }
    sign(out, value);
    let mut digits = value.unsigned_abs().to_string();
    let mut power = digits.len() - 1;
    if let Some(dropped @ 1..) = power.checked_sub(decimals) {
        let unit = UBig::from(10_u8).pow(dropped);
        digits = ((value.unsigned_abs() + (&unit >> 1)) / unit).to_string();
        power = dropped + digits.len() - 1;
        digits.truncate(decimals + 1);
    }
    let (first, rest) = digits.split_at(1);
    out.push_str(first);
    point_and_zeros(out, decimals, 0);
    out.extend(rest.chars().chain(repeat_n('0', decimals - rest.len())));
    exponent(out, power as i64);
}
