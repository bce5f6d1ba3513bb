//! Random numbers.

use dashu_int::UBig;
use dashu_int::ops::BitTest;

use crate::platform::entropy;

/// A generator of random numbers, unfit for secrets. A clone gives the same numbers as its original.
#[derive(Clone, PartialEq)]
pub struct Random(fastrand::Rng);

impl Default for Random {
    /// Differs from run to run.
    fn default() -> Random {
        Random::seeded(entropy())
    }
}

impl Random {
    pub fn seeded(seed: u64) -> Random {
        Random(fastrand::Rng::with_seed(seed))
    }

    /// Between 0 and 1, and never either.
    pub(super) fn float(&mut self) -> f64 {
        const STEPS: u64 = 1 << f64::MANTISSA_DIGITS;
        self.0.u64(1..STEPS) as f64 / STEPS as f64
    }

    /// From 0 up to a positive `limit`, which is excluded.
    pub(super) fn below(&mut self, limit: &UBig) -> UBig {
        if let Ok(limit) = u64::try_from(limit) {
            return self.0.u64(..limit).into();
        }
        let mut bytes = vec![0; limit.bit_len().div_ceil(8)];
        loop {
            self.0.fill(&mut bytes);
            let mut candidate = UBig::from_le_bytes(&bytes);
            candidate.clear_high_bits(limit.bit_len());
            if candidate < *limit {
                return candidate;
            }
        }
    }
}
