//! The instruction set, and blocks of compiled code.

#[macro_use]
mod table;

mod instruction;
mod listing;
mod operands;
mod verifier;

use std::ops::Range;

pub use instruction::Instruction;
pub use listing::{Names, listing};
pub use operands::{
    Accept, BuiltinId, Kinds, Offset, Part, PredicateId, REGISTERS, Reg, Register, Shape, Slot, Visit,
};
pub use table::{Control, Effect, Operand};
pub use verifier::verified;

use crate::goals::Mention;
use crate::term::{Atom, Functor};

/// The most arguments that a predicate may have.
pub const MAX_PREDICATE_ARITY: usize = 512;

/// The instructions of one predicate, with those of its loops. They never move.
#[derive(Debug)]
pub struct Code {
    /// The predicate, for messages.
    pub module: Atom,
    pub functor: Functor,
    pub instructions: Box<[Instruction]>,
    /// In the order of their offsets.
    pub safe_points: Box<[SafePoint]>,
    /// The registers of all safe points, one after another.
    pub live: Box<[Reg]>,
    /// What each of those holds.
    pub holds: Box<[Holds]>,
    /// Every atom that the code needs, which may outlast its clauses.
    pub atoms: Box<[Atom]>,
    /// What replaces some instructions once the code is outdated, for the calls that are still running.
    pub patches: Box<[Patch]>,
    /// In the order of their offsets.
    pub stretches: Box<[Stretch]>,
    /// Numbered from 1. Code that no program wrote has none.
    pub sites: Box<[Site]>,
}

#[derive(Debug)]
pub struct Patch {
    pub offset: u32,
    pub instruction: Instruction,
}

/// A clause or one of its goals, as a backtrace shows it.
#[derive(Clone, Copy, Debug)]
pub struct Site {
    pub functor: Functor,
    pub origin: Option<Origin>,
    pub goal: Option<Mention>,
    /// The site that it is inlined in, or zero.
    pub caller: u32,
}

impl Site {
    /// The site with a number, and those around it.
    pub fn chain(sites: &[Site], number: u32) -> impl Iterator<Item = &Site> {
        let numbered = |number: u32| sites.get(number.checked_sub(1)? as usize);
        std::iter::successors(numbered(number), move |site| numbered(site.caller))
    }
}

/// Where a clause was read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Origin {
    pub file: Atom,
    pub line: u32,
    pub column: u32,
    /// In bytes.
    pub offset: u32,
}

/// The first of a run of instructions that belong to one site.
#[derive(Clone, Copy, Debug)]
pub struct Stretch {
    pub offset: u32,
    pub site: u32,
}

/// A place where it is known which registers and slots hold terms, so that a clause can wait there for
/// a call, for backtracking or for woken goals while the collector runs.
#[derive(Clone, Debug)]
pub struct SafePoint {
    pub offset: u32,
    /// Whether the clause has its own frame here.
    pub has_frame: bool,
    /// How many slots that has.
    pub frame_size: u16,
    pub live: Range<u32>,
}

/// What a live register or slot holds: a term, or the level of a choice point, by the instruction that it is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Holds {
    Term,
    Cut,
    SoftCut,
    Catch,
}

impl Code {
    /// A few instructions that link a call to what it means.
    pub fn stub(module: Atom, functor: Functor, instructions: Vec<Instruction>) -> Code {
        let (safe_points, live, holds, patches, stretches, sites) = Default::default();
        Code {
            module,
            functor,
            instructions: instructions.into(),
            safe_points,
            live,
            holds,
            atoms: [module, functor.name()].into(),
            patches,
            stretches,
            sites,
        }
    }

    /// The first safe point at or after an instruction.
    pub fn safe_point_from(&self, offset: usize) -> Option<&SafePoint> {
        self.safe_points.get(self.safe_points.partition_point(|point| (point.offset as usize) < offset))
    }

    pub fn safe_point_at(&self, offset: usize) -> Option<&SafePoint> {
        self.safe_point_from(offset).filter(|point| point.offset as usize == offset)
    }

    /// The site of an instruction, and those around it.
    pub fn sites_at(&self, offset: usize) -> impl Iterator<Item = &Site> {
        let before = &self.stretches[..self.stretches.partition_point(|it| it.offset as usize <= offset)];
        Site::chain(&self.sites, before.last().map_or(0, |stretch| stretch.site))
    }

    pub fn live_at(&self, point: &SafePoint) -> &[Reg] {
        &self.live[point.live.start as usize..point.live.end as usize]
    }

    pub fn contents_at(&self, point: &SafePoint) -> impl Iterator<Item = (Reg, Holds)> {
        self.live_at(point).iter().copied().zip(self.holds[point.live.start as usize..].iter().copied())
    }

    /// The predicates that it calls.
    pub fn predicates(&self) -> Vec<PredicateId> {
        let mut found = Vec::new();
        for instruction in &self.instructions {
            instruction.for_each_operand(|_, _, operand| {
                if let Operand::Predicate(id) = operand {
                    found.push(id);
                }
            });
        }
        found
    }

    pub fn bytes(&self) -> usize {
        let mut literals = 0;
        for instruction in &self.instructions {
            instruction.for_each_operand(|_, _, operand| {
                if let Operand::Literal(term) = operand {
                    literals += term.bytes();
                }
            });
        }
        size_of::<Code>()
            + size_of_val(&*self.instructions)
            + size_of_val(&*self.safe_points)
            + size_of_val(&*self.live)
            + size_of_val(&*self.holds)
            + size_of_val(&*self.patches)
            + size_of_val(&*self.stretches)
            + size_of_val(&*self.sites)
            + literals
    }
}
