//! Carrying the places of variables across branches, and making them agree where branches meet.

use super::Generator;
use super::places::Places;
use crate::code::Instruction;
use crate::compile::bytecode::assembler::Label;
use crate::compile::ir::{Point, Term, Var};

impl Generator<'_> {
    /// Says that a point starts from things as they are now.
    pub(super) fn hand_over(&mut self, point: Point) -> Label {
        let label = self.assembler.new_label();
        self.points.insert(point, (label, self.places.clone()));
        label
    }

    pub(super) fn arrive(&mut self, point: Point) {
        let arrival = self.points.remove(&point);
        self.is_reachable = arrival.is_some();
        if let Some((label, places)) = arrival {
            self.assembler.bind(label);
            self.saved_on_arrival = places.registers_in_use();
            self.places = places;
        }
    }

    /// Ends a branch. The first to reach the meeting point decides where things are there.
    pub(super) fn jump(&mut self, point: Point) {
        let needed = self.bring_needed(point);
        if self.flow.has_frame_at(point) {
            self.allocate_frame();
        }
        if let Some((target, agreed)) = self.points.get(&point).cloned() {
            return self.meet(target, &agreed, &needed);
        }
        for var in needed {
            if self.places.of(var).is_saved {
                self.places.leave_register(var);
            }
        }
        let target = self.hand_over(point);
        self.emit(Instruction::Jump { target });
    }

    /// The variables that every way must bring to a point. Those that this one has not met are made here.
    pub(super) fn bring_needed(&mut self, point: Point) -> Vec<Var> {
        let needed: Vec<Var> =
            (0..self.clause.variables).filter(|&var| self.flow.is_needed_at(point, var)).collect();
        for &var in &needed {
            if !self.places.has(var) {
                let (_, to) = self.new_var(var);
                self.emit(Instruction::PutVar { to });
            }
        }
        needed
    }

    /// Puts variables where another way has left them, and joins it.
    pub(super) fn meet(&mut self, target: Label, agreed: &Places, needed: &[Var]) {
        let mut moves = Vec::new();
        for &var in needed {
            if agreed.of(var).is_saved {
                self.save(var);
            }
            moves.extend(agreed.of(var).register.zip(self.find(var).map(|from| from.reg)));
        }
        self.shuffle(moves);
        self.emit(Instruction::Jump { target });
    }

    pub(super) fn catch(&mut self, point: Point, exited: Term) {
        let Some(var) = exited.var() else { return };
        let (_, exited) = self.new_var(var);
        let (saved, alternative) = (self.places.registers_in_use(), self.hand_over(point));
        self.emit(Instruction::Catch { saved, alternative, exited });
    }

    pub(super) fn caught(&mut self, exited: Term, ball: Term) {
        self.safe_point();
        let exited = self.operand(exited);
        let (_, exited) = self.in_register(exited);
        self.define(ball, |this, ball| this.emit(Instruction::Caught { exited, ball }));
    }
}
