//! Setting up the arguments of a call, and returning.

use super::Generator;
use crate::code::{Instruction, Register};
use crate::compile::ir::{Callee, Term};

impl Generator<'_> {
    pub(super) fn call(&mut self, callee: Callee, args: &[Term], is_last: bool) {
        let args = || (0..).map(Register).zip(args.iter().copied());
        let mut moves = Vec::new();
        for (to, arg) in args().filter(|(_, arg)| arg.is_nested()) {
            moves.push((to, self.build(arg, Some(to)).reg));
        }
        if !is_last {
            self.save_live();
        }
        let mut rest = Vec::new();
        for (to, arg) in args().filter(|(_, arg)| !arg.is_nested()) {
            match arg.var().and_then(|var| self.find(var)) {
                Some(operand) => moves.push((to, operand.reg)),
                None => rest.push((to, arg)),
            }
        }
        self.shuffle(moves);
        self.places.clear_registers();
        rest.into_iter().for_each(|(to, arg)| self.put_new(to, arg));
        self.places.clear_registers();

        let arity = args().count() as u16;
        match (callee, is_last) {
            (Callee::Predicate(key), true) => {
                let predicate = self.db.id(key);
                return self.leave(Instruction::Execute { predicate, arity });
            }
            (Callee::Loop(number), true) => {
                return self.leave(Instruction::ExecuteLocal { target: self.loops[number], arity });
            }
            (Callee::Builtin(id, module), _) => {
                return self.leave(Instruction::CallBuiltin { id, arity, module });
            }
            (Callee::Goal(module), _) => {
                return self.leave(Instruction::CallGoal { extra: arity - 1, module });
            }
            (Callee::Predicate(key), false) => {
                let predicate = self.db.id(key);
                self.emit(Instruction::Call { predicate, arity });
            }
            (Callee::Loop(number), false) => {
                self.emit(Instruction::CallLocal { target: self.loops[number], arity })
            }
        }
        self.places.keep_only(|var| self.flow.is_live_after(self.at, var));
        self.safe_point();
    }

    /// Copies to the frame each variable that is needed after the operation in hand.
    pub(super) fn save_live(&mut self) {
        self.allocate_frame();
        for var in 0..self.clause.variables {
            if self.flow.is_live_after(self.at, var) {
                self.save(var);
            }
        }
    }

    /// Puts a constant in an argument register, or a variable that first occurs in this call.
    fn put_new(&mut self, to: Register, arg: Term) {
        let Some(var) = arg.var() else { return self.put_whole(to, arg) };
        let instruction = match self.find(var) {
            Some(earlier) => Instruction::Move { to, from: earlier.reg },
            None if self.flow.is_live_after(self.at, var) => {
                Instruction::PutSavedVar { to, slot: self.slot(var) }
            }
            None => Instruction::PutVar { to },
        };
        self.emit(instruction);
        self.places.put(var, to);
    }

    /// Emits the last instruction of a path.
    pub(super) fn leave(&mut self, instruction: Instruction) {
        let instruction = match instruction {
            _ if !self.places.has_frame => instruction,
            Instruction::Proceed => Instruction::DeallocateProceed,
            Instruction::Execute { predicate, arity } => Instruction::DeallocateExecute { predicate, arity },
            _ => {
                self.emit(Instruction::Deallocate);
                instruction
            }
        };
        self.emit(instruction);
    }
}
