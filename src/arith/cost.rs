//! What a big-integer operation will take. It cannot be stopped, so it must be affordable before it starts.

use std::time::Duration;

use crate::error::{Exception, Formal, Result};
use crate::term::Store;

/// No single operation may be expected to take longer than this.
const LONGEST: Duration = Duration::from_secs(30);

/// Operands, the result, its copy on the heap and scratch space, as multiples of the result's size.
const LINEAR_SPACE: f64 = 3.0;
const PRODUCT_SPACE: f64 = 10.0;

/// A rough estimate. Sizes are counted in 64-bit words, as floats so that nothing overflows.
pub(super) struct Cost {
    words: f64,
    nanoseconds: f64,
}

impl Cost {
    /// One pass over a number.
    pub fn linear(words: f64) -> Cost {
        Cost { words: LINEAR_SPACE * words, nanoseconds: words }
    }

    /// Long multiplication if either factor is short, and nearly linear time if not.
    pub fn product(a: f64, b: f64) -> Cost {
        let (short, long) = (a.min(b).max(1.0), a.max(b));
        let per_word = if short < 64.0 { short } else { 2.0 * short.log2().powi(2) };
        let space = if short < 64.0 { LINEAR_SPACE } else { PRODUCT_SPACE };
        Cost { words: space * (a + b), nanoseconds: long * per_word }
    }

    pub fn quotient(dividend: f64, divisor: f64) -> Cost {
        Cost::product((dividend - divisor).max(1.0), divisor).times(3.0)
    }

    /// One division brings both numbers down to the shorter, and the rest is quadratic.
    pub fn gcd(a: f64, b: f64) -> Cost {
        let (short, long) = (a.min(b), a.max(b));
        let division = Cost::quotient(long, short);
        Cost { nanoseconds: division.nanoseconds + 3.0 * short * short, ..division }
    }

    pub fn times(self, repeats: f64) -> Cost {
        Cost { nanoseconds: self.nanoseconds * repeats, ..self }
    }

    /// Refuses what would overrun the budget, or hold up an interrupt for long.
    pub fn admit(self, store: &Store) -> Result<()> {
        let time = Duration::from_nanos(self.nanoseconds as u64);
        store.foresee((self.words * size_of::<u64>() as f64) as usize, time)?;
        if time > LONGEST {
            let error = Exception::from(Formal::Resource("time"));
            return Err(error.because("the integers are too large for this operation"));
        }
        store.budget.count_time(time);
        Ok(())
    }
}
