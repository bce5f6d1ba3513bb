//! The commonest functions that are not linear, on small integers.
//!
//! Each does what its namesake in `functions` does, and returns whether it could. It may be woken by its own changes.

use super::record::Record;
use super::{Solver, Step, require};
use crate::term::Cell;
use crate::term::names::atom;

impl Solver<'_> {
    /// Keeps an operand between two values.
    #[inline(always)]
    fn clamp(&mut self, operand: Cell, low: i64, high: i64) -> Step {
        let Some([own_low, own_high]) = self.bounds(operand) else { return Ok(()) };
        let (low, high) = (low.max(own_low), high.min(own_high));
        require(low <= high)?;
        match Record::of(self.store, operand).filter(|_| [low, high] != [own_low, own_high]) {
            Some(record) => self.tighten_record(record, low, high),
            None => Ok(()),
        }
    }

    #[inline(never)]
    pub(super) fn run_small_function(&mut self, [name, x, y, z]: [Cell; 4]) -> Step<bool> {
        let (Some(a), Some(b), Some(c)) = (self.bounds(x), self.bounds(y), self.bounds(z)) else {
            return Ok(false);
        };
        self.spend(8)?;
        let is_natural = a[0] >= 0 && b[0] >= 0 && z != x && z != y;
        match name.as_atom() {
            Some(atom::STAR) if is_natural && x == y => self.small_square(x, z, a),
            Some(atom::CARET) if is_natural && b == [2, 2] => self.small_square(x, z, a),
            // A factor of 0 or 1 makes a simpler constraint.
            Some(atom::STAR) if is_natural && (a[1] > 1 && b[1] > 1 || a[0] == a[1] && b[0] == b[1]) => {
                self.small_product([x, y, z], a, b)
            }
            Some(atom::MIN) => self.small_least(1, [x, y, z], [a, b, c]),
            Some(atom::MAX) => self.small_least(-1, [x, y, z], [a, b, c]),
            _ => Ok(false),
        }
    }

    fn small_square(&mut self, x: Cell, z: Cell, [low, high]: [i64; 2]) -> Step<bool> {
        let (Some(least), Some(most)) = (low.checked_mul(low), high.checked_mul(high)) else {
            return Ok(false);
        };
        self.clamp(z, least, most)?;
        let Some([own_least, own_most]) = self.bounds(z) else { return Ok(false) };
        let low = if own_least > least { (own_least - 1).isqrt() + 1 } else { low };
        self.clamp(x, low, if own_most < most { own_most.max(0).isqrt() } else { high })?;
        Ok(true)
    }

    fn small_product(&mut self, [x, y, z]: [Cell; 3], a: [i64; 2], b: [i64; 2]) -> Step<bool> {
        let (Some(least), Some(most)) = (a[0].checked_mul(b[0]), a[1].checked_mul(b[1])) else {
            return Ok(false);
        };
        self.clamp(z, least, most)?;
        let Some([least @ (0..), most]) = self.bounds(z) else { return Ok(false) };
        for (own, [low, high]) in [(x, b), (y, a)] {
            if high > 0 && (least > 0 || low > 0) {
                self.clamp(own, (least + high - 1) / high, most / low.max(1))?;
            }
        }
        Ok(true)
    }

    /// `z` is the least of two, after all are multiplied by a sign.
    fn small_least(&mut self, sign: i64, [x, y, z]: [Cell; 3], ends: [[i64; 2]; 3]) -> Step<bool> {
        let signed = |[low, high]: [i64; 2]| if sign < 0 { [-high, -low] } else { [low, high] };
        let [a, b, least] = [signed(ends[0]), signed(ends[1]), signed(ends[2])];
        let clamp = |this: &mut Self, operand, ends| {
            let [low, high] = signed(ends);
            this.clamp(operand, low, high)
        };
        for (own, own_ends, other, other_ends) in [(x, a, y, b), (y, b, x, a)] {
            if own_ends[1] <= other_ends[0] || least[1] < other_ends[0] {
                // Two variables that are equal become one.
                if own_ends[0] < own_ends[1] && least[0] < least[1] {
                    return Ok(false);
                }
                self.finish();
                clamp(self, other, [least[0], i64::MAX])?;
                return clamp(self, own, least).and_then(|()| clamp(self, z, own_ends)).map(|()| true);
            }
        }
        clamp(self, x, [least[0], i64::MAX])?;
        clamp(self, y, [least[0], i64::MAX])?;
        clamp(self, z, [a[0].min(b[0]), a[1].min(b[1])]).map(|()| true)
    }
}
