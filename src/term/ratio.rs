//! Rationals as they lie on the heap: a word with the sign and the length of the numerator, and then the digits of
//! both parts.

use dashu_int::{Sign, Word};
use dashu_ratio::RBig;

use super::cell::Raw;
use super::{Big, Cell, Exhausted, Store};

/// A rational that is no integer, in its lowest terms.
#[derive(Clone, Copy, Debug)]
pub struct Ratio<'s>(pub(super) &'s [Word]);

impl<'s> Ratio<'s> {
    pub fn is_negative(self) -> bool {
        self.0[0] & 1 == 1
    }

    /// The numerator and the denominator.
    pub fn parts(self) -> [Big<'s>; 2] {
        let (above, below) = self.0[1..].split_at((self.0[0] >> 1) as usize);
        [
            Big { sign: Sign::from(self.is_negative()), digits: above },
            Big { sign: Sign::Positive, digits: below },
        ]
    }

    /// Its size, rounded up to whole words.
    pub fn bits(self) -> usize {
        8 * size_of_val(self.0)
    }

    /// This looks for a common factor again, so it takes quadratic time.
    pub fn value(self) -> RBig {
        let [above, below] = self.parts().map(Big::value);
        RBig::from_parts_signed(above, below)
    }
}

impl Store {
    /// A rational, or the integer that it is.
    pub fn rational(&mut self, value: &RBig) -> Cell {
        if value.is_int() {
            return self.big(value.numerator());
        }
        let ((sign, above), below) = (value.numerator().as_sign_words(), value.denominator().as_words());
        let first = (above.len() as Word) << 1 | Word::from(sign == Sign::Negative);
        let bytes: Vec<u8> =
            [&[first], above, below].concat().into_iter().flat_map(Word::to_ne_bytes).collect();
        self.push_bytes(Raw::Rational, &bytes)
    }

    /// Asks before a fraction of so many bits is brought to its lowest terms.
    pub fn admit_reduction(&self, bits: usize) -> Result<(), Exhausted> {
        let words = (bits / 64) as u64;
        let time = std::time::Duration::from_nanos(words.saturating_mul(words));
        self.foresee(bits / 2, time).map(|()| self.budget.count_time(time))
    }
}
