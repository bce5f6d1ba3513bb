//! Several disequalities of the same two variables, as one propagator: `X #\= Y, X #\= Y + 1, X #\= Y - 1`.

use super::record::Record;
use super::{Solver, Step};
use crate::term::Cell;

/// How many bits a further offset has.
const BITS: u32 = 28;

/// Up to two further offsets, each as its difference from the first, or zero.
#[derive(Clone, Copy)]
pub(super) struct Offsets(i64);

impl Offsets {
    pub const NONE: Offsets = Offsets(0);

    #[inline(always)]
    pub fn of(cell: Cell) -> Offsets {
        Offsets(cell.int_value())
    }

    pub fn cell(self) -> Cell {
        Cell::int(self.0)
    }

    #[inline(always)]
    fn differences(self) -> [i64; 2] {
        [self.0 << (i64::BITS - BITS) >> (i64::BITS - BITS), self.0 >> BITS]
    }

    pub fn with(self, difference: i64) -> Option<Offsets> {
        let [newer, 0] = self.differences() else { return None };
        (difference.abs() < 1 << (BITS - 1))
            .then_some(Offsets(newer << BITS | difference & ((1 << BITS) - 1)))
    }
}

impl Solver<'_> {
    /// Takes a value from a variable, and those at the further offsets from it, which count in the direction of `sign`.
    #[inline(always)]
    pub(super) fn keep_apart(&mut self, var: Cell, value: i64, sign: i64, more: Offsets) -> Step {
        let Some(record) = Record::of(self.store, var) else { return Ok(()) };
        if more.0 == 0 {
            return self.exclude(record, value);
        }
        let [second, third] = more.differences();
        let values = [value, value + sign * second, value + sign * third];
        // To find them all first takes no branch that depends on a value.
        let mut found = self.small(record).map_or(0b111, |var| {
            let has = |n: usize| u32::from(var.has(self.store, values[n])) << n;
            has(0) | has(1) | has(2)
        });
        while found != 0 {
            self.exclude(record, values[found.trailing_zeros() as usize])?;
            found &= found - 1;
        }
        Ok(())
    }
}
