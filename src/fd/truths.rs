//! The small linear constraints that reification makes most of.

use super::bound::Bound;
use super::record::Record;
use super::sum::{Relation, Sum};
use super::{Solver, Step, require};
use crate::term::Cell;

/// For each of three variables that are 0 or 1, the rows of a truth table in which it is 1.
const ONES: [i64; 3] = [0b1010_1010, 0b1100_1100, 0b1111_0000];

const ROWS: i64 = 8;

impl Solver<'_> {
    /// The rows of the truth and the two variables of a constraint in which that holds, if they are all 0 or 1. Above them
    /// is a bit for each of the three that only this constraint will read.
    pub(super) fn truth_table(&self, relation: Relation, Sum { terms, constant }: &Sum) -> Option<Cell> {
        let [(a, x), (b, y)] = terms.as_slice() else { return None };
        let is_boolean = |var: &Cell| self.record(*var).and_then(|it| self.ends(it)) == Some([0, 1]);
        // Two that are equal are made one variable.
        if !is_boolean(x) || !is_boolean(y) || relation != Relation::AtMost && *a == -b {
            return None;
        }
        let holds = |row: &i64| {
            let [truth, x, y] = ONES.map(|ones| Bound::Small(ones >> row & 1));
            truth == Bound::Small(relation.holds(&(&(&(a * &x) + &(b * &y)) + constant)).into())
        };
        let is_private = |var: &Cell| i64::from(self.definer(*var).is_some());
        let rows: i64 = (0..ROWS).filter(holds).map(|row| 1 << row).sum();
        Some(Cell::int(rows | (is_private(x) << 1 | is_private(y) << 2) << ROWS))
    }

    /// Leaves each of three operands the values that some row of a table has for it.
    #[inline(always)]
    pub(super) fn run_gate(&mut self, operands: [Cell; 3], table: Cell) -> Step {
        let (mut rows, mut open) = (table.int_value() & ((1 << ROWS) - 1), [0; 3]);
        for n in 0..3 {
            let [low, high] = self.bounds(operands[n]).unwrap_or([0, 1]);
            rows &= ONES[n] & -high | !ONES[n] & (low - 1);
            open[n] = high - low;
        }
        require(rows != 0)?;
        for n in 0..3 {
            let (may_be_one, may_be_zero) = (rows & ONES[n] != 0, rows & !ONES[n] != 0);
            if open[n] & i64::from(may_be_one != may_be_zero) != 0
                && let Some(record) = Record::of(self.store, operands[n])
            {
                self.exclude(record, may_be_zero.into())?;
            } else if n > 0
                && open[n]
                    & table.int_value() >> (ROWS + n as i64)
                    & i64::from((rows & ONES[n]) >> (1 << n) == rows & !ONES[n])
                    != 0
                && let Some(record) = Record::of(self.store, operands[n])
            {
                self.drop_truth(record)?;
            }
        }
        Ok(())
    }

    /// Runs the propagator that tells whether `x` is a value, or whether it is not. Returns whether it could.
    #[inline(always)]
    pub(super) fn run_test(
        &mut self,
        relation: Cell,
        truth: Cell,
        x: Cell,
        negated_value: Cell,
    ) -> Step<bool> {
        let var = Record::of(self.store, x).and_then(|record| self.small(record));
        let (Some(var), Some(value), Some([low, high])) = (var, negated_value.as_int(), self.bounds(truth))
        else {
            return Ok(false);
        };
        let (value, asks_equal) = (-value, relation.index() == Relation::Equal as usize);
        self.spend(2)?;
        if !var.has(self.store, value) {
            return self.conclude(truth, !asks_equal);
        } else if var.low == var.high {
            return self.conclude(truth, asks_equal);
        } else if low == high {
            self.finish();
            match asks_equal == (low == 1) {
                true => self.tighten_record(var.record, value, value)?,
                false => self.exclude(var.record, value)?,
            }
        }
        Ok(true)
    }
}
