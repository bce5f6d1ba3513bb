//! Carrying the places of variables across branches, and making them agree where branches meet.

use super::Generator;
use crate::code::Instruction;
use crate::compile::assembler::Label;
use crate::compile::ir::Point;
use crate::term::Cell;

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
        let needed: Vec<_> =
            (0..self.flow.var_count()).filter(|&var| self.flow.is_needed_at(point, var)).collect();
        for &var in &needed {
            if !self.places.has(var) {
                let (_, to) = self.new_var(var, Cell::NIL);
                self.emit(Instruction::PutVar { to });
            }
        }
        if self.flow.has_frame_at(point) {
            self.allocate_frame();
        }
        let Some((target, agreed)) = self.points.get(&point).cloned() else {
            for var in needed {
                if self.places.of(var).is_saved {
                    self.places.leave_register(var);
                }
            }
            let target = self.hand_over(point);
            return self.emit(Instruction::Jump { target });
        };
        let mut moves = Vec::new();
        for var in needed {
            match agreed.of(var).register {
                Some(to) => moves.extend(self.find(var).map(|from| (to, from.reg))),
                None => self.save(var),
            }
        }
        self.shuffle(moves);
        self.emit(Instruction::Jump { target });
    }

    pub(super) fn catch(&mut self, point: Point, exited: Cell) {
        let Some(var) = self.flow.var(exited) else { return };
        let (_, exited) = self.new_var(var, exited);
        let (saved, alternative) = (self.places.registers_in_use(), self.hand_over(point));
        self.emit(Instruction::Catch { saved, alternative, exited });
    }

    pub(super) fn caught(&mut self, exited: Cell, ball: Cell) {
        self.safe_point();
        let exited = self.operand(exited);
        let (_, exited) = self.in_register(exited);
        self.define(ball, |this, ball| this.emit(Instruction::Caught { exited, ball }));
    }
}
