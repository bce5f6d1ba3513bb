//! Where each variable is, and handing out registers.

use super::Generator;
use crate::code::{Holds, Instruction, REGISTERS, Reg, Register, Slot};
use crate::compile::ir::{Term, Var};

const MOST_SLOTS: u16 = 1024;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Occupant {
    Free,
    Temporary,
    Var(Var),
}

/// A variable that has not occurred yet is nowhere. One that has may be in both places.
#[derive(Clone, Copy, Default)]
pub struct Place {
    pub register: Option<Register>,
    pub is_saved: bool,
}

#[derive(Clone)]
pub struct Places {
    vars: Vec<Place>,
    registers: Vec<Occupant>,
    pub has_frame: bool,
}

/// A term that is ready to be read, and holds its place until it is released.
#[derive(Clone, Copy)]
#[must_use]
pub struct Operand {
    pub reg: Reg,
    pub var: Option<Var>,
}

impl Operand {
    pub fn temporary(register: Register) -> Operand {
        Operand { reg: register.into(), var: None }
    }
}

impl Places {
    pub fn on_entry(parameters: usize, vars: usize) -> Places {
        let mut places =
            Places { vars: vec![Place::default(); vars], registers: Vec::new(), has_frame: false };
        (0..parameters).for_each(|var| places.put(var, Register(var as u16)));
        places
    }

    pub fn of(&self, var: Var) -> Place {
        self.vars[var]
    }

    pub fn has(&self, var: Var) -> bool {
        self.vars[var].register.is_some() || self.vars[var].is_saved
    }

    fn occupy(&mut self, register: Register, occupant: Occupant) {
        let at = usize::from(register.0);
        self.registers.resize(self.registers.len().max(at + 1), Occupant::Free);
        self.registers[at] = occupant;
    }

    pub fn put(&mut self, var: Var, register: Register) {
        self.vars[var].register = Some(register);
        self.occupy(register, Occupant::Var(var));
    }

    pub fn leave_register(&mut self, var: Var) {
        if let Some(register) = self.vars[var].register.take() {
            self.occupy(register, Occupant::Free);
        }
    }

    fn forget(&mut self, var: Var) {
        self.leave_register(var);
        self.vars[var].is_saved = false;
    }

    pub fn keep_only(&mut self, is_kept: impl Fn(Var) -> bool) {
        (0..self.vars.len()).filter(|&var| !is_kept(var)).for_each(|var| self.forget(var));
    }

    pub fn clear_registers(&mut self) {
        self.vars.iter_mut().for_each(|place| place.register = None);
        self.registers.clear();
    }

    fn is_free(&self, register: usize) -> bool {
        self.registers.get(register).is_none_or(|&occupant| occupant == Occupant::Free)
    }

    /// One more than the highest register in use.
    pub fn registers_in_use(&self) -> u16 {
        self.registers
            .iter()
            .rposition(|&occupant| occupant != Occupant::Free)
            .map_or(0, |last| last as u16 + 1)
    }

    /// Each register and slot that is in use, with what it holds.
    pub fn live(&self, slots: &[Option<Slot>], holds: &[Holds]) -> impl Iterator<Item = (Reg, Holds)> {
        let registers =
            (0..).map(Register).zip(&self.registers).filter_map(|(at, occupant)| match *occupant {
                Occupant::Free => None,
                Occupant::Temporary => Some((at.into(), Holds::Term)),
                Occupant::Var(var) => Some((at.into(), holds[var])),
            });
        let saved = self.vars.iter().zip(slots).zip(holds).filter(|((place, _), _)| place.is_saved);
        registers.chain(saved.filter_map(|((_, slot), &holds)| Some(((*slot)?.into(), holds))))
    }
}

impl Generator<'_> {
    /// The argument register that the next call wants a term in.
    pub(super) fn wish(&self, term: Term) -> Option<Register> {
        self.next_call
            .iter()
            .position(|&arg| arg == term && term.var().is_some())
            .map(|at| Register(at as u16))
    }

    /// A free register: the one wished for, or else one that the next call does not need.
    pub(super) fn temporary(&mut self, wish: Option<Register>) -> Register {
        let mut candidates =
            wish.map(|wish| usize::from(wish.0)).into_iter().chain(self.next_call.len()..REGISTERS - 1);
        let free = candidates.find(|&at| self.places.is_free(at));
        self.has_overflowed |= free.is_none();
        let register = Register(free.unwrap_or(0) as u16);
        self.places.occupy(register, Occupant::Temporary);
        register
    }

    /// Gives a register to a variable at its first occurrence.
    pub(super) fn new_var(&mut self, var: Var) -> (Operand, Register) {
        let register = self.temporary(self.wish(Term::Var(var)));
        self.places.put(var, register);
        (Operand { reg: register.into(), var: Some(var) }, register)
    }

    /// Where to read a variable, if it has occurred.
    pub(super) fn find(&self, var: Var) -> Option<Operand> {
        let place = self.places.of(var);
        let saved = self.slots[var].filter(|_| place.is_saved).map(Reg::from);
        Some(Operand { reg: place.register.map(Reg::from).or(saved)?, var: Some(var) })
    }

    /// Uses up an operand. Its register may be handed out again, so read it before writing another.
    pub(super) fn release(&mut self, operand: Operand) -> Reg {
        if let Some(var) = operand.var {
            self.uses_left[var] -= 1;
            if self.uses_left[var] == 0 && !self.flow.is_live_after(self.at, var) {
                self.places.forget(var);
            }
        } else if let Some(register) = operand.reg.register() {
            self.places.occupy(register, Occupant::Free);
        }
        operand.reg
    }

    pub(super) fn in_register(&mut self, operand: Operand) -> (Operand, Register) {
        let in_place = operand.var.map_or(operand.reg.register(), |var| self.places.of(var).register);
        let register = in_place.unwrap_or_else(|| {
            let to = self.temporary(None);
            self.emit(Instruction::Move { to, from: operand.reg });
            if let Some(var) = operand.var {
                self.places.put(var, to);
            }
            to
        });
        (Operand { reg: register.into(), ..operand }, register)
    }

    pub(super) fn allocate_frame(&mut self) {
        if !std::mem::replace(&mut self.places.has_frame, true) {
            self.emit(Instruction::Allocate { size: 0 });
        }
    }

    /// The slot that a variable is about to be written to. It is the same on every path.
    pub(super) fn slot(&mut self, var: Var) -> Slot {
        self.places.vars[var].is_saved = true;
        self.has_overflowed |= self.frame_size >= MOST_SLOTS;
        *self.slots[var].get_or_insert_with(|| {
            self.frame_size += 1;
            Slot(self.frame_size - 1)
        })
    }

    /// Copies a variable to the frame, if it is only in a register.
    pub(super) fn save(&mut self, var: Var) {
        if let Place { register: Some(from), is_saved: false } = self.places.of(var) {
            let to = self.slot(var);
            self.emit(Instruction::Save { to, from });
        }
    }

    /// Makes all of these moves as if at once. The last register is kept free for it.
    pub(super) fn shuffle(&mut self, mut moves: Vec<(Register, Reg)>) {
        moves.retain(|&(to, from)| Reg::from(to) != from);
        while let Some(&(blocked, _)) = moves.first() {
            let is_read = |to: Register| moves.iter().any(|&(_, from)| from == to.into());
            if let Some(ready) = moves.iter().position(|&(to, _)| !is_read(to)) {
                let (to, from) = moves.remove(ready);
                self.emit(Instruction::Move { to, from });
            } else {
                let spare = Register(REGISTERS as u16 - 1);
                self.emit(Instruction::Move { to: spare, from: blocked.into() });
                moves
                    .iter_mut()
                    .filter(|(_, from)| *from == blocked.into())
                    .for_each(|(_, from)| *from = spare.into());
            }
        }
    }
}
