//! Putting instructions in a row: labels, safe points, and fusing neighbours.

use crate::code::{ClauseStart, Code, Instruction, Offset, Origin, Reg, SafePoint, Slot};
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
        self.clauses.push(ClauseStart { offset: self.position() as u32, origin });
    }

    pub fn emit(&mut self, instruction: Instruction) {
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
            | Allocate4 { size, .. } = instruction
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
        let (safe_points, live) = (self.safe_points.into(), self.live.into());
        Code {
            safe_points,
            live,
            clauses: self.clauses.into(),
            ..Code::stub(module, functor, self.instructions)
        }
    }
}

/// One instruction to replace two.
fn fuse(first: &Instruction, second: &Instruction) -> Option<Instruction> {
    use Instruction::*;
    Some(match (first, second) {
        (&Move { to: a, from: x }, &Move { to, from }) => Move2 { to: [a, to], from: [x, from] },
        (&Move2 { to: [a, b], from: [x, y] }, &Move { to, from }) => {
            Move3 { to: [a, b, to], from: [x, y, from] }
        }
        (&Save { to: a, from: x }, &Save { to, from }) => Save2 { to: [a, to], from: [x, from] },
        (&SetVal { from: x }, &SetVal { from }) => SetVal2 { from: [x, from] },
        (&Allocate { size }, &Save { to: Slot(0), from }) => Allocate1 { size, from: [from] },
        (&Allocate1 { size, from: [x] }, &Save { to: Slot(1), from }) => Allocate2 { size, from: [x, from] },
        (&Allocate2 { size, from: [x, y] }, &Save { to: Slot(2), from }) => {
            Allocate3 { size, from: [x, y, from] }
        }
        (&Allocate3 { size, from: [x, y, z] }, &Save { to: Slot(3), from }) => {
            Allocate4 { size, from: [x, y, z, from] }
        }
        (&SetVar { to: a }, &SetVar { to }) => SetVar2 { to: [a, to] },
        (&Move { to, from }, &Call { predicate, arity }) => {
            MoveCall { predicate, arity, to: [to], from: [from] }
        }
        (&Move2 { to, from }, &Call { predicate, arity }) => Move2Call { predicate, arity, to, from },
        (&Move { to, from }, &Execute { predicate, arity }) => {
            MoveExecute { predicate, arity, to: [to], from: [from] }
        }
        (&Move2 { to, from }, &Execute { predicate, arity }) => Move2Execute { predicate, arity, to, from },
        (&Move { to, from }, &DeallocateExecute { predicate, arity }) => {
            MoveDeallocateExecute { predicate, arity, to: [to], from: [from] }
        }
        (&Move2 { to, from }, &DeallocateExecute { predicate, arity }) => {
            Move2DeallocateExecute { predicate, arity, to, from }
        }
        (&PutSavedVar { to: a, slot: x }, &PutSavedVar { to, slot }) => {
            PutSavedVar2 { to: [a, to], slots: [x, slot] }
        }
        (&PutSavedVar { to, slot }, &Call { predicate, arity }) => {
            SavedVarCall { predicate, arity, to, slot }
        }

        (&GetList { term }, &UnifyVarVar { args, .. }) => GetListVarVar { term, args },
        (&GetList { term }, &UnifyVarVal { args, .. }) => GetListVarVal { term, args },
        (&GetList { term }, &UnifyValVar { args, .. }) => GetListValVar { term, args },
        (&GetList { term }, &UnifyValVal { args, .. }) => GetListValVal { term, args },
        (&GetStruct { term, functor }, &UnifyVar { arg, .. }) => GetStructVar { term, functor, arg },
        (&GetStruct { term, functor }, &UnifyVal { arg, .. }) => GetStructVal { term, functor, arg },
        (&GetStruct { term, functor }, &UnifyVarVar { args, .. }) => GetStructVarVar { term, functor, args },
        (&GetStruct { term, functor }, &UnifyVarVal { args, .. }) => GetStructVarVal { term, functor, args },
        (&GetStruct { term, functor }, &UnifyValVar { args, .. }) => GetStructValVar { term, functor, args },
        (&GetStruct { term, functor }, &UnifyValVal { args, .. }) => GetStructValVal { term, functor, args },
        _ => return None,
    })
}
