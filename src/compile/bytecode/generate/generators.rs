//! Goals that give a variable one value after another.

use super::Generator;
use super::places::Operand;
use crate::code::{Instruction, Register};
use crate::compile::ir::Term;
use crate::term::Cell;

impl Generator<'_> {
    pub(super) fn between(&mut self, low: Term, high: Term, result: Term) {
        self.spill();
        let (high, register) = self.kept_operand(high);
        let [low] = self.operands([low], false);
        self.generator(result, Some(high), |to, saved| {
            [
                Instruction::Between { to, low, high: register, saved },
                Instruction::BetweenOn { to, high: register, saved },
            ]
        });
    }

    pub(super) fn member(&mut self, result: Term, list: Term) {
        self.spill();
        let [list] = self.operands([list], false);
        self.generator(result, None, |to, saved| {
            [Instruction::Member { to, list, saved }, Instruction::MemberOn { to, saved }]
        });
    }

    pub(super) fn scan(&mut self, array: Term, index: Term, value: Option<Cell>) {
        self.spill();
        let (operand, array) = self.kept_operand(array);
        let value = value.unwrap_or(Instruction::NO_KEY);
        self.generator(index, Some(operand), |to, saved| {
            [Instruction::Scan { to, array, saved, value }, Instruction::ScanOn { to, array, saved, value }]
        });
    }

    /// Moves to the frame what is needed later, so that backtracking has few registers to restore.
    fn spill(&mut self) {
        self.save_live();
        for var in 0..self.clause.variables {
            if self.places.of(var).is_saved {
                self.places.leave_register(var);
            }
        }
    }

    /// An operand in a register, which the choice point keeps.
    fn kept_operand(&mut self, term: Term) -> (Operand, Register) {
        let operand = self.operand(term);
        self.in_register(operand)
    }

    fn generator(
        &mut self,
        result: Term,
        kept: Option<Operand>,
        pair: impl FnOnce(Register, u16) -> [Instruction; 2],
    ) {
        let to = self.temporary(None);
        for instruction in pair(to, self.places.registers_in_use()) {
            self.emit(instruction);
            self.safe_point();
        }
        if let Some(operand) = kept {
            self.release(operand);
        }
        self.unify_operand(Operand::temporary(to), result);
    }
}
