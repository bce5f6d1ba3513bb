//! Building terms and unifying with them.

use super::Generator;
use super::places::Operand;
use crate::code::{Instruction, Register};
use crate::compile::ir::Term;
use crate::term::names::functor;
use crate::term::{Cell, Functor};

/// A ground term with more subterms than this is copied whole. Matching one against a term that is
/// already there saves the copy, so it pays for longer.
const LARGEST_BUILT: usize = 16;
const LARGEST_MATCHED: usize = 128;

/// An argument of a compound term that is being matched.
#[derive(Clone, Copy)]
enum Arg {
    Var(Register),
    /// A variable that occurs only here.
    Void(Register),
    Val(Register),
    Const(Cell),
}

impl<'a> Generator<'a> {
    /// The functor and the arguments of a compound term, unless it is ground and has more than so many subterms.
    fn opened(&self, term: Term, largest: usize) -> Option<(Functor, &'a [Term])> {
        self.terms.parts(term).filter(|_| self.terms.ground_size(term).is_none_or(|size| size <= largest))
    }

    /// Makes any term ready to be read.
    pub(super) fn operand(&mut self, term: Term) -> Operand {
        let Some(var) = term.var() else { return self.build(term, None) };
        self.find(var).unwrap_or_else(|| {
            let (operand, to) = self.new_var(var);
            self.emit(Instruction::PutVar { to });
            operand
        })
    }

    /// Puts a ground term in a register with one instruction.
    pub(super) fn put_whole(&mut self, to: Register, term: Term) {
        match term {
            Term::Immediate(value) => self.emit(Instruction::PutConst { to, value }),
            Term::Float(bits) => self.emit(Instruction::PutFloat { to, value: f64::from_bits(bits) }),
            _ => match self.terms.stored(self.store, term) {
                Ok(term) => self.emit(Instruction::PutLiteral { to, term }),
                Err(_) => self.has_overflowed = true,
            },
        }
    }

    /// Builds a term that is no variable. Last arguments come first, so a long list takes few registers.
    pub(super) fn build(&mut self, term: Term, wish: Option<Register>) -> Operand {
        let (mut work, mut built) = (vec![(term, false)], Vec::new());
        while let Some((term, is_ready)) = work.pop() {
            let wish = wish.filter(|_| work.is_empty());
            let register = match self.opened(term, LARGEST_BUILT) {
                Some((functor, args)) if is_ready => self.build_compound(functor, args, &mut built, wish),
                Some((_, args)) => {
                    work.push((term, true));
                    work.extend(args.iter().filter(|arg| arg.is_nested()).map(|&arg| (arg, false)));
                    continue;
                }
                None => {
                    let to = self.temporary(wish);
                    self.put_whole(to, term);
                    to
                }
            };
            built.push(Operand::temporary(register));
        }
        built.swap_remove(0)
    }

    /// `built` ends with the nested arguments, the first of them last.
    fn build_compound(
        &mut self,
        functor: Functor,
        args: &[Term],
        built: &mut Vec<Operand>,
        wish: Option<Register>,
    ) -> Register {
        let mut ready = |this: &mut Self, arg: Term| {
            if arg.is_nested() { built.pop() } else { arg.var().and_then(|var| this.find(var)) }
        };
        if functor == functor::DOT
            && let Some(var) = args[0].var().filter(|&var| !self.places.has(var) && args[0] != args[1])
        {
            let tail = ready(self, args[1]).unwrap_or_else(|| self.operand(args[1]));
            let tail = self.release(tail);
            let (operand, head) = self.new_var(var);
            self.release(operand);
            let to = self.temporary(wish);
            self.emit(Instruction::PutVarList { to, head, tail });
            return to;
        } else if functor == functor::DOT {
            let operands =
                [args[0], args[1]].map(|arg| ready(self, arg).unwrap_or_else(|| self.operand(arg)));
            let [head, tail] = operands.map(|operand| self.release(operand));
            let to = self.temporary(wish);
            self.emit(Instruction::PutList { to, head, tail });
            return to;
        }
        let to = self.temporary(wish);
        self.emit(Instruction::OpenStruct { to, functor });
        for &arg in args {
            let instruction = match (ready(self, arg), arg.var()) {
                (Some(operand), _) => Instruction::SetVal { from: self.release(operand) },
                (None, Some(var)) => {
                    let (operand, to) = self.new_var(var);
                    self.release(operand);
                    Instruction::SetVar { to }
                }
                (None, None) => Instruction::SetConst { value: arg.immediate().unwrap_or_default() },
            };
            self.emit(instruction);
        }
        to
    }

    pub(super) fn unify(&mut self, a: Term, b: Term) {
        let is_new = |term: Term| term.var().is_some_and(|var| !self.places.has(var));
        // The side to start from is the one that exists already, or that has to be built anyway.
        let (source, target) =
            if is_new(a) || (a.var().is_none() && b.var().is_some() && !is_new(b)) { (b, a) } else { (a, b) };
        let operand =
            if source.var().is_some() { self.operand(source) } else { self.build(source, self.wish(target)) };
        if self.is_ground_tree(target) {
            return self.unify_ground(operand, target);
        }
        self.unify_operand(operand, target);
    }

    /// Whether a term is ground, takes several instructions to match, and is small enough to be matched.
    fn is_ground_tree(&self, term: Term) -> bool {
        self.terms.ground_size(term).is_some_and(|size| size <= LARGEST_MATCHED)
            && self.terms.subterms(term).filter(|part| matches!(part, Term::Compound(_))).count() > 2
    }

    /// Such a term is most often an answer, and copying it is much quicker than matching a variable.
    fn unify_ground(&mut self, operand: Operand, ground: Term) {
        let ((operand, term), matched) = (self.in_register(operand), self.assembler.new_label());
        if let Ok(ground) = self.terms.stored(self.store, ground) {
            self.emit(Instruction::GetGround { term, ground, matched });
        }
        self.unify_operand(operand, ground);
        self.assembler.bind(matched);
    }

    /// Unifies a term with an operand, and releases the operand.
    pub(super) fn unify_operand(&mut self, operand: Operand, term: Term) {
        let mut work = vec![(operand, term)];
        while let Some((operand, term)) = work.pop() {
            if let Some(var) = term.var().filter(|&var| !self.places.has(var)) {
                let from = self.release(operand);
                let to =
                    self.temporary(self.wish(term).filter(|_| operand.var.is_some()).or(from.register()));
                self.places.put(var, to);
                self.shuffle(vec![(to, from)]);
                self.release(Operand { reg: to.into(), var: Some(var) });
                continue;
            }
            self.may_wake = true;
            if let Term::Immediate(value) = term {
                let (operand, register) = self.in_register(operand);
                self.release(operand);
                self.emit(Instruction::GetConst { term: register, value });
            } else if let Some((functor, args)) = self.opened(term, LARGEST_MATCHED) {
                let nested = self.match_compound(operand, functor, args);
                work.extend(nested.into_iter().rev());
            } else {
                let other = self.operand(term);
                let (first, second) =
                    if operand.reg.register().is_some() { (operand, other) } else { (other, operand) };
                let (first, term) = self.in_register(first);
                self.release(first);
                let other = self.release(second);
                self.emit(Instruction::GetValue { term, other });
            }
        }
    }

    /// Matches the top of a compound term. Returns its nested arguments, with the operands that hold them.
    fn match_compound(&mut self, operand: Operand, functor: Functor, args: &[Term]) -> Vec<(Operand, Term)> {
        let (operand, term) = self.in_register(operand);
        for &arg in args {
            if let Some(known) = arg.var().and_then(|var| self.find(var)) {
                _ = self.in_register(known);
            }
        }
        // A list cell is one instruction if both of its arguments are in registers.
        let as_register = |this: &mut Self, arg: Term| {
            (functor == functor::DOT && arg.immediate().is_some()).then(|| this.operand(arg))
        };
        let constants: Vec<Option<Operand>> = args.iter().map(|&arg| as_register(self, arg)).collect();
        self.release(operand);
        self.emit(if functor == functor::DOT {
            Instruction::GetList { term }
        } else {
            Instruction::GetStruct { term, functor }
        });

        let mut nested = Vec::new();
        let args: Vec<Arg> = args
            .iter()
            .zip(constants)
            .map(|(&arg, constant)| self.match_arg(arg, constant, &mut nested))
            .collect();
        let mut position = 0;
        while position < args.len() {
            let (instruction, count) = unify_args(position as u16, &args[position..]);
            self.emit(instruction);
            position += count;
        }
        nested
    }

    fn match_arg(&mut self, arg: Term, ready: Option<Operand>, nested: &mut Vec<(Operand, Term)>) -> Arg {
        let var = arg.var();
        if let Some(operand) = ready.or_else(|| self.find(var?)) {
            let (operand, register) = self.in_register(operand);
            self.release(operand);
            Arg::Val(register)
        } else if let Some(var) = var {
            let (operand, register) = self.new_var(var);
            self.release(operand);
            if self.places.has(var) { Arg::Var(register) } else { Arg::Void(register) }
        } else if let Term::Immediate(value) = arg {
            Arg::Const(value)
        } else {
            let register = self.temporary(None);
            nested.push((Operand::temporary(register), arg));
            Arg::Var(register)
        }
    }
}

/// The instruction for the first one or two of some arguments, and how many it takes.
fn unify_args(position: u16, args: &[Arg]) -> (Instruction, usize) {
    let voids = args.iter().take_while(|arg| matches!(arg, Arg::Void(_))).count();
    // The first is part of the instruction that starts the term.
    if (voids > 1 || voids == args.len()) && position > 0 {
        return (Instruction::UnifyVoids { count: voids as u16 }, voids);
    }
    let pair =
        args.iter().take(2).map(|&arg| if let Arg::Void(register) = arg { Arg::Var(register) } else { arg });
    match *pair.collect::<Vec<_>>() {
        [Arg::Var(a), Arg::Var(b), ..] => (Instruction::UnifyVarVar { position, args: [a, b] }, 2),
        [Arg::Var(a), Arg::Val(b), ..] => (Instruction::UnifyVarVal { position, args: [a, b] }, 2),
        [Arg::Val(a), Arg::Var(b), ..] => (Instruction::UnifyValVar { position, args: [a, b] }, 2),
        [Arg::Val(a), Arg::Val(b), ..] => (Instruction::UnifyValVal { position, args: [a, b] }, 2),
        [Arg::Var(arg), Arg::Const(value), ..] if position > 0 => {
            (Instruction::UnifyVarConst { position, arg, value }, 2)
        }
        [Arg::Const(value), Arg::Var(arg), ..] => (Instruction::UnifyConstVar { position, value, arg }, 2),
        [Arg::Var(arg), ..] => (Instruction::UnifyVar { position, arg }, 1),
        [Arg::Val(arg), ..] => (Instruction::UnifyVal { position, arg }, 1),
        [Arg::Const(value), ..] => (Instruction::UnifyConst { position, value }, 1),
        [Arg::Void(_), ..] | [] => (Instruction::Fail, 1),
    }
}
