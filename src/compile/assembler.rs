//! Putting instructions in a row, with labels and safe points.

use super::peephole::{fuse, shorten_cases};
use crate::code::{ClauseStart, Code, Instruction, Offset, Origin, Reg, SafePoint};
use crate::term::{Atom, Functor};

/// A place in the code. Until the block is finished, an instruction's `Offset` holds a label's number.
pub type Label = Offset;

#[derive(Default)]
pub struct Assembler {
    instructions: Vec<Instruction>,
    /// The position of each label, by its number less one. Number zero is `Offset::FAIL`.
    positions: Vec<usize>,
    /// The labels in the order that they were bound.
    bound: Vec<Label>,
    safe_points: Vec<SafePoint>,
    live: Vec<Reg>,
    clauses: Vec<ClauseStart>,
    /// That of the next instructions.
    pub site: u16,
    /// The last position that something refers to. What goes there cannot be fused with what is before.
    sealed: usize,
}

impl Assembler {
    pub fn position(&self) -> usize {
        self.instructions.len()
    }

    pub fn new_label(&mut self) -> Label {
        self.positions.push(0);
        Offset(self.positions.len() as i32)
    }

    pub fn bind(&mut self, label: Label) {
        while matches!(self.instructions.last(), Some(&Instruction::Jump { target }) if target == label) {
            self.instructions.pop();
        }
        self.sealed = self.position();
        for earlier in self.bound.iter().rev() {
            match &mut self.positions[earlier.0 as usize - 1] {
                position if *position > self.sealed => *position = self.sealed,
                _ => break,
            }
        }
        self.positions[label.0 as usize - 1] = self.sealed;
        self.bound.push(label);
    }

    /// Makes the next instruction a safe point. Where paths meet, the last word holds for all of them.
    pub fn safe_point(&mut self, has_frame: bool, live: impl Iterator<Item = Reg>) {
        self.sealed = self.position();
        let offset = self.sealed as u32;
        if let Some(earlier) = self.safe_points.pop_if(|point| point.offset == offset) {
            self.live.truncate(earlier.live.start as usize);
        }
        let start = self.live.len() as u32;
        self.live.extend(live);
        self.safe_points.push(SafePoint { offset, has_frame, live: start..self.live.len() as u32 });
    }

    /// Says which clause the next instructions belong to.
    pub fn start_clause(&mut self, origin: Option<Origin>) {
        self.clauses.push(ClauseStart { offset: self.position() as u32, origin, site: 0 });
        self.site = 0;
    }

    pub fn emit(&mut self, instruction: Instruction) {
        let is_jump = matches!(instruction, Instruction::Jump { .. });
        self.append(instruction);
        if let Some(&last) = self.clauses.last().filter(|last| last.site != self.site && !is_jump) {
            let offset = last.offset.max(self.position() as u32 - 1);
            self.clauses.push(ClauseStart { offset, site: self.site, ..last });
        }
    }

    fn append(&mut self, instruction: Instruction) {
        let is_open = self.sealed < self.position();
        if let Some(last) = self.instructions.last_mut() {
            if let Some(fused) = fuse(last, &instruction).filter(|_| is_open) {
                return *last = fused;
            }
            // The `Proceed` stays, for jumps to it and for woken goals.
            match (&*last, &instruction) {
                (&Instruction::GetConst { term, value }, Instruction::Proceed) => {
                    *last = Instruction::GetConstProceed { term, value }
                }
                (&Instruction::GetValue { term, other }, Instruction::Proceed) => {
                    *last = Instruction::GetValueProceed { term, other }
                }
                _ => {}
            }
        }
        self.instructions.push(instruction);
    }

    /// Gives a size to each frame that was allocated from `start` on.
    pub fn set_frame_size(&mut self, start: usize, slots: u16) {
        use Instruction::*;
        for instruction in self.instructions.iter_mut().skip(start) {
            if let Allocate { size }
            | Allocate1 { size, .. }
            | Allocate2 { size, .. }
            | Allocate3 { size, .. }
            | Allocate4 { size, .. }
            | Allocate5 { size, .. }
            | Allocate6 { size, .. } = instruction
            {
                *size = slots;
            }
        }
    }

    pub fn finish(mut self, module: Atom, functor: Functor) -> Code {
        let mut origin = 0;
        for (position, instruction) in self.instructions.iter_mut().enumerate() {
            if !matches!(instruction, Instruction::Case { .. }) {
                origin = position as i32;
            }
            instruction.for_each_target(|target| {
                if *target != Offset::FAIL {
                    *target = Offset(self.positions[target.0 as usize - 1] as i32 - origin);
                }
            });
        }
        shorten_cases(&mut self.instructions);
        let (safe_points, live) = (self.safe_points.into(), self.live.into());
        Code {
            safe_points,
            live,
            clauses: self.clauses.into(),
            ..Code::stub(module, functor, self.instructions)
        }
    }
}
