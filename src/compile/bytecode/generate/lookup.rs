//! A small table of facts, as a switch.

use super::Generator;
use super::places::Operand;
use crate::code::{Instruction, Offset, Register};
use crate::compile::bytecode::assembler::Label;
use crate::compile::ir::Term;
use crate::term::Cell;

impl Generator<'_> {
    pub(super) fn look_up(&mut self, key: Term, results: &[Term], keys: &[Cell], values: &[Term]) {
        let key = self.operand(key);
        let (key, register) = self.in_register(key);
        self.release(key);
        let Ok(arg) = u8::try_from(register.0) else {
            return self.has_overflowed = true;
        };
        let cases: Vec<(Cell, Label)> = keys.iter().map(|&key| (key, self.assembler.new_label())).collect();
        let unbound = self.assembler.new_label();
        self.assembler.switch(arg, [unbound, Offset::FAIL, Offset::FAIL], cases.iter().copied());
        self.assembler.bind(unbound);
        self.emit(Instruction::Fail);
        let registers: Vec<Register> =
            results.iter().map(|&result| self.temporary(self.wish(result))).collect();
        let target = self.assembler.new_label();
        for (&(_, label), row) in cases.iter().zip(values.chunks(results.len())) {
            self.assembler.bind(label);
            registers.iter().zip(row).for_each(|(&to, &value)| self.put_whole(to, value));
            self.emit(Instruction::Jump { target });
        }
        self.assembler.bind(target);
        registers
            .into_iter()
            .zip(results)
            .for_each(|(from, &result)| self.unify_operand(Operand::temporary(from), result));
    }
}
