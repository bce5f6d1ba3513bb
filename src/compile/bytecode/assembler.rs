//! Instructions in a row, with labels and safe points between them, and the passes that make them code.

use std::ops::Range;

use super::peephole::{fuse, with_proceed};
use crate::code::{Code, Holds, Instruction, Offset, Patch, Reg, SafePoint, Stretch};
use crate::term::{Atom, Cell, Functor};

/// So many keys are compared in turn. A hash would make the misses of a counting loop hard to predict.
const MOST_SCANNED: usize = 3;

/// A place in the code. Until the block is finished, an instruction's `Offset` holds a label's number.
pub type Label = Offset;

enum Item {
    Instruction {
        instruction: Instruction,
        site: u32,
    },
    /// These three are about the next instruction.
    Label(Label),
    SafePoint {
        has_frame: bool,
        frame_size: u16,
        live: Range<usize>,
    },
    Patch(Label),
}

#[derive(Default)]
pub struct Assembler {
    items: Vec<Item>,
    /// Number zero is `Offset::FAIL`.
    labels: usize,
    live: Vec<(Reg, Holds)>,
    /// That of the next instructions.
    pub site: u32,
}

/// The items that are about the instruction which will follow these, last first.
fn marks(items: &[Item]) -> impl Iterator<Item = &Item> {
    items.iter().rev().take_while(|item| !matches!(item, Item::Instruction { .. }))
}

fn is_patched(items: &[Item]) -> bool {
    marks(items).any(|item| matches!(item, Item::Patch(_)))
}

impl Assembler {
    pub fn position(&self) -> usize {
        self.items.len()
    }

    pub fn new_label(&mut self) -> Label {
        self.labels += 1;
        Offset(self.labels as i32)
    }

    pub fn bind(&mut self, label: Label) {
        self.items.push(Item::Label(label));
    }

    pub fn emit(&mut self, instruction: Instruction) {
        self.items.push(Item::Instruction { instruction, site: self.site });
    }

    pub fn switch(
        &mut self,
        arg: u8,
        [var, list, other]: [Label; 3],
        cases: impl ExactSizeIterator<Item = (Cell, Label)>,
    ) {
        let (mask, table) = hash_table(cases);
        self.emit(Instruction::Switch { arg, mask, var, list, other });
        table.into_iter().for_each(|(key, target)| self.emit(Instruction::Case { key, target }));
    }

    /// Makes the next instruction a safe point. Where paths meet, the last word holds for all of them; but what a
    /// patch needs stays live.
    pub fn safe_point(&mut self, has_frame: bool, live: impl Iterator<Item = (Reg, Holds)>) {
        if !is_patched(&self.items) {
            let start = self.live.len();
            self.live.extend(live);
            self.items.push(Item::SafePoint { has_frame, frame_size: 0, live: start..self.live.len() });
        }
    }

    /// Says that the next instruction becomes a jump when the code is outdated. Of two, the outer one holds.
    pub fn patch_to(&mut self, label: Label) {
        if !is_patched(&self.items) {
            self.items.push(Item::Patch(label));
        }
    }

    /// Keeps a patch off the next instruction, which is also reached from inside its shortcut or after it.
    pub fn step_past_patch(&mut self) {
        if is_patched(&self.items) {
            let target = self.new_label();
            self.emit(Instruction::Jump { target });
            self.bind(target);
        }
    }

    /// Gives a size to each frame that was allocated from `start` on.
    pub fn set_frame_size(&mut self, start: usize, slots: u16) {
        for item in &mut self.items[start..] {
            if let Item::Instruction { instruction: Instruction::Allocate { size }, .. }
            | Item::SafePoint { frame_size: size, .. } = item
            {
                *size = slots;
            }
        }
    }

    pub fn finish(mut self, module: Atom, functor: Functor) -> Code {
        self.drop_idle_jumps();
        self.fuse();
        self.lay_out(module, functor)
    }

    /// Takes out each jump to the next instruction.
    fn drop_idle_jumps(&mut self) {
        for item in std::mem::take(&mut self.items) {
            while let Item::Label(label) = item
                && let Some(at) = self.items.iter().rposition(|it| matches!(it, Item::Instruction { .. }))
                && matches!(self.items[at], Item::Instruction { instruction: Instruction::Jump { target }, .. } if target == label)
                && !is_patched(&self.items[..at])
            {
                self.items.remove(at);
            }
            self.items.push(item);
        }
    }

    /// Makes one instruction of two, unless something refers to the second.
    fn fuse(&mut self) {
        for item in std::mem::take(&mut self.items) {
            let before = self.items.len().checked_sub(marks(&self.items).count() + 1);
            if let Item::Instruction { instruction: second, site } = &item
                && let Some(before) = before.filter(|_| !is_patched(&self.items))
                && let [Item::Instruction { instruction: first, site: its }, between @ ..] =
                    &mut self.items[before..]
            {
                if let Some(fused) = fuse(first, second).filter(|_| between.is_empty()) {
                    (*first, *its) = (fused, *site);
                    continue;
                } else if let Some(fused) =
                    with_proceed(first).filter(|_| matches!(second, Instruction::Proceed))
                {
                    *first = fused;
                }
            }
            self.items.push(item);
        }
    }

    fn lay_out(self, module: Atom, functor: Functor) -> Code {
        let (mut instructions, mut positions) = (Vec::new(), vec![0; self.labels + 1]);
        let (mut points, mut live, mut stretches, mut patches) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for item in self.items {
            let offset = instructions.len() as u32;
            match item {
                Item::Instruction { instruction, site } => {
                    if stretches.last().map_or(0, |last: &Stretch| last.site) != site {
                        stretches.push(Stretch { offset, site });
                    }
                    instructions.push(instruction);
                }
                Item::Label(label) => positions[label.0 as usize] = offset as i32,
                Item::SafePoint { has_frame, frame_size, live: regs } => {
                    if let Some(earlier) = points.pop_if(|point: &mut SafePoint| point.offset == offset) {
                        live.truncate(earlier.live.start as usize);
                    }
                    let start = live.len() as u32;
                    live.extend_from_slice(&self.live[regs]);
                    points.push(SafePoint { offset, has_frame, frame_size, live: start..live.len() as u32 });
                }
                Item::Patch(target) => {
                    patches.push(Patch { offset, instruction: Instruction::Jump { target } })
                }
            }
        }
        let resolve = |instruction: &mut Instruction, origin: i32| {
            instruction.for_each_target(|target| {
                if *target != Offset::FAIL {
                    *target = Offset(positions[target.0 as usize] - origin);
                }
            })
        };
        let mut origin = 0;
        for (instruction, position) in instructions.iter_mut().zip(0..) {
            origin = if matches!(instruction, Instruction::Case { .. }) { origin } else { position };
            resolve(instruction, origin);
        }
        patches.iter_mut().for_each(|patch| resolve(&mut patch.instruction, patch.offset as i32));
        Code {
            safe_points: points.into(),
            live: live.iter().map(|&(reg, _)| reg).collect(),
            holds: live.iter().map(|&(_, holds)| holds).collect(),
            stretches: stretches.into(),
            patches: patches.into(),
            ..Code::stub(module, functor, instructions)
        }
    }
}

/// The mask and the entries of a switch's table. One that is at most a quarter full seldom needs a second look.
fn hash_table(cases: impl ExactSizeIterator<Item = (Cell, Label)>) -> (u16, Vec<(Cell, Label)>) {
    let size = if cases.len() > MOST_SCANNED { (4 * cases.len()).next_power_of_two() } else { 1 };
    let (empty, mask) = ((Instruction::NO_KEY, Offset::FAIL), (size - 1) as u16);
    let mut table = vec![empty; size + cases.len()];
    for (key, target) in cases {
        if let Some(free) =
            table[Instruction::first_case(key, mask)..].iter_mut().find(|case| **case == empty)
        {
            *free = (key, target);
        }
    }
    (mask, table)
}
