//! Arithmetic. What is written as a function becomes an instruction; any other term is an operand, which
//! that instruction evaluates or complains of.

use super::Generator;
use super::places::Operand;
use crate::arith::{Binary, Unary};
use crate::code::{Accept, Instruction, Reg, Register};
use crate::compile::bytecode::assembler::Label;
use crate::compile::ir::Term;
use crate::term::Cell;

enum Step {
    Evaluate(Term),
    Unary(Unary),
    Binary(Binary),
    /// The second operand is this small integer.
    BinaryInt(Binary, Cell),
    /// Of so many factors.
    Product(usize),
}

impl Generator<'_> {
    pub(super) fn is(&mut self, result: Term, expression: Term) {
        let is_number = expression.int().is_some() || matches!(expression, Term::Float(_));
        let is_computed = self.steps(expression).is_some();
        let operand = self.expression(expression, self.wish(result));
        if is_number || is_computed {
            self.unify_operand(operand, result);
        } else {
            let a = self.release(operand);
            self.define(result, |this, to| this.emit(Instruction::Eval { to, a }));
        }
    }

    pub(super) fn compare(&mut self, accept: Accept, a: Term, b: Term, or: Label) -> Instruction {
        let (accept, a, b) = if a.int().is_some() { (accept.swapped(), b, a) } else { (accept, a, b) };
        let first = self.expression(a, None);
        let second = b.int().ok_or_else(|| self.expression(b, None));
        match (self.release(first), second.map_err(|second| self.release(second))) {
            (a, Err(b)) => match accept {
                Accept::LESS => Instruction::Less { a, b, or },
                Accept::GREATER => Instruction::Less { a: b, b: a, or },
                Accept::AT_MOST => Instruction::AtMost { a, b, or },
                Accept::AT_LEAST => Instruction::AtMost { a: b, b: a, or },
                Accept::EQUAL => Instruction::Equal { a, b, or },
                _ => Instruction::Unequal { a, b, or },
            },
            (a, Ok(value)) => Instruction::CompareInt { accept, a, value, or },
        }
    }

    /// The steps that compute a term, last first, if its top is a function.
    fn steps(&self, term: Term) -> Option<Vec<Step>> {
        let (functor, args) = self.terms.parts(term)?;
        if let Some(op) = Unary::of(functor) {
            return Some(vec![Step::Unary(op), Step::Evaluate(args[0])]);
        }
        if let factors @ [_, _, _, ..] = &*self.factors(term) {
            return Some(
                [Step::Product(factors.len())]
                    .into_iter()
                    .chain(factors.iter().map(|&factor| Step::Evaluate(factor)))
                    .collect(),
            );
        }
        Some(match (Binary::of(functor)?, args[0], args[1]) {
            (
                op @ (Binary::Add | Binary::Subtract | Binary::Multiply | Binary::IntDivide | Binary::Mod),
                a,
                Term::Immediate(value),
            )
            | (op @ (Binary::Add | Binary::Multiply), Term::Immediate(value), a)
                if value.is_int() =>
            {
                vec![Step::BinaryInt(op, value), Step::Evaluate(a)]
            }
            (op, a, b) => vec![Step::Binary(op), Step::Evaluate(b), Step::Evaluate(a)],
        })
    }

    /// Up to four factors of a term, last first. There are none if it is plain to see that they are floats.
    fn factors(&self, mut term: Term) -> Vec<Term> {
        let mut factors = Vec::new();
        while let Some([rest, last]) =
            self.terms.args_of(term, Binary::Multiply.functor()).filter(|_| factors.len() < 3)
        {
            factors.push(last);
            term = rest;
        }
        factors.push(term);
        if factors.iter().any(|factor| matches!(factor, Term::Float(_))) { Vec::new() } else { factors }
    }

    /// Computes a term if its top is a function, and otherwise only makes it ready to be read.
    pub(super) fn expression(&mut self, term: Term, wish: Option<Register>) -> Operand {
        let (mut work, mut values) = (vec![Step::Evaluate(term)], Vec::new());
        while let Some(step) = work.pop() {
            let count = match step {
                Step::Evaluate(term) => {
                    match self.steps(term) {
                        Some(steps) => work.extend(steps),
                        None => values.push(self.operand(term)),
                    }
                    continue;
                }
                Step::Product(count) => count,
                Step::Binary(_) => 2,
                Step::Unary(_) | Step::BinaryInt(..) => 1,
            };
            let operands = values.split_off(values.len() - count);
            let regs: Vec<Reg> = operands.into_iter().map(|operand| self.release(operand)).collect();
            let to = self.temporary(wish.filter(|_| work.is_empty()));
            self.emit(instruction(step, to, &regs));
            values.push(Operand::temporary(to));
        }
        values.swap_remove(0)
    }
}

fn instruction(step: Step, to: Register, operands: &[Reg]) -> Instruction {
    let (a, b) = (operands[0], operands[operands.len() - 1]);
    match step {
        Step::Product(3) => Instruction::Product3 { to, factors: [a, operands[1], b] },
        Step::Product(_) => Instruction::Product4 { to, factors: [a, operands[1], operands[2], b] },
        Step::Evaluate(_) => Instruction::Eval { to, a },
        Step::Unary(op) => Instruction::Unary { op, to, a },
        Step::Binary(Binary::Add) => Instruction::Add { to, a, b },
        Step::Binary(Binary::Subtract) => Instruction::Subtract { to, a, b },
        Step::Binary(Binary::Multiply) => Instruction::Multiply { to, a, b },
        Step::Binary(Binary::IntDivide) => Instruction::IntDivide { to, a, b },
        Step::Binary(Binary::Mod) => Instruction::Mod { to, a, b },
        Step::Binary(op) => Instruction::Binary { op, to, a, b },
        Step::BinaryInt(Binary::Add, value) => Instruction::AddInt { to, a, value },
        Step::BinaryInt(Binary::Subtract, value) => Instruction::SubtractInt { to, a, value },
        Step::BinaryInt(Binary::Multiply, value) => Instruction::MultiplyInt { to, a, value },
        Step::BinaryInt(op, value) if let Ok(divisor @ 2..) = u16::try_from(value.int_value()) => {
            let reciprocal = u64::MAX / u64::from(divisor) + 1;
            match op {
                Binary::IntDivide => Instruction::IntDivideSmall { to, a, divisor, reciprocal },
                _ => Instruction::ModSmall { to, a, divisor, reciprocal },
            }
        }
        Step::BinaryInt(Binary::IntDivide, value) => Instruction::IntDivideInt { to, a, value },
        Step::BinaryInt(_, value) => Instruction::ModInt { to, a, value },
    }
}
