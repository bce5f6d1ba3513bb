//! Integers and rationals of any size.

use dashu_int::IBig;
use dashu_ratio::RBig;

use super::graph::{Node, Top};
use super::{Error, IntoTerm, Term};

fn integer_term(value: IBig) -> Term {
    i64::try_from(&value).ok().and_then(Term::of_small).unwrap_or_else(|| Term::leaf(Node::Big(value)))
}

impl Term {
    /// The integer of any size with these decimal digits, which may follow a `-`. To get the digits of an
    /// integer, display it.
    ///
    /// # Errors
    /// [`Error::Conversion`] if the text is anything else.
    pub fn integer(decimal: &str) -> Result<Term, Error> {
        let is_plain = decimal.strip_prefix('-').unwrap_or(decimal).bytes().all(|byte| byte.is_ascii_digit());
        let value = decimal.parse().ok().filter(|_| is_plain);
        value.map(integer_term).ok_or_else(|| Error::conversion("decimal digits", &Term::string(decimal)))
    }

    /// The quotient of two integers, in its lowest terms. That may be an integer.
    ///
    /// ```
    /// let third = pegboard::Term::rational(2, 6)?;
    /// assert_eq!(third.to_string(), "1r3");
    /// assert_eq!(third.fraction().expect("it is exact").1.get::<u8>()?, 3);
    /// # Ok::<(), pegboard::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Conversion`] if either is no integer, or the denominator is zero.
    pub fn rational(numerator: impl IntoTerm, denominator: impl IntoTerm) -> Result<Term, Error> {
        let integer = |term: &Term| match term.top() {
            Top::Integer(value) => Ok(value.into_owned()),
            _ => Err(Error::conversion("integer", term)),
        };
        let (above, denominator) = (integer(&numerator.into_term())?, denominator.into_term());
        let below = Some(integer(&denominator)?).filter(|below| !below.is_zero());
        let value = RBig::from_parts_signed(
            above,
            below.ok_or_else(|| Error::conversion("denominator", &denominator))?,
        );
        Ok(if value.is_int() {
            integer_term(value.into_parts().0)
        } else {
            Term::leaf(Node::Rational(value.into()))
        })
    }

    /// The numerator and the denominator of a rational or an integer.
    pub fn fraction(&self) -> Option<(Term, Term)> {
        match self.top() {
            Top::Integer(_) => Some((self.clone(), 1.into_term())),
            Top::Rational(it) => {
                Some((integer_term(it.numerator().clone()), integer_term(it.denominator().clone().into())))
            }
            _ => None,
        }
    }
}
