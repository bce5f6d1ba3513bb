//! The code that a machine has watched run, with its profile.

use std::sync::Arc;

use super::profile::{Seen, needs_interpreter};
use crate::code::{Instruction, Offset, Operand, PredicateId};
use crate::db::Compiled;
use crate::machine::{Machine, Pc, Services};

/// Longer code stays with the interpreter.
const MOST_INSTRUCTIONS: usize = 20_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Status {
    /// No fork has been asked whether it has compiled this.
    New,
    Interpreted,
    /// It is a member of the unit with this key.
    Native(usize),
    Refused,
}

pub struct Watched {
    pub compiled: Arc<Compiled>,
    pub entry: Pc,
    pub seen: Box<[Seen]>,
    pub status: Status,
    pub is_entered_midway: bool,
    /// How often it has been compiled again because of its exits.
    pub generation: u8,
}

impl Watched {
    /// How many of its instructions have been seen.
    pub fn size(&self) -> usize {
        self.seen.iter().filter(|seen| seen.count > 0).count()
    }
}

impl<S: Services> Machine<S> {
    /// The position of an instruction's code among those that are watched, and its offset, unless it is in none.
    #[inline]
    pub(super) fn spot(&mut self, pc: Pc) -> Option<(usize, usize)> {
        let latest = self.native.latest;
        if let Some(own) = self.native.watched.get(latest)
            && let offset = pc.address().wrapping_sub(own.entry.address()) / size_of::<Instruction>()
            && offset < own.seen.len()
        {
            return Some((latest, offset));
        }
        let (code, offset) = self.native.spots.get(&pc).copied().or_else(|| self.add_spot(pc))?;
        self.native.latest = code as usize;
        Some((code as usize, offset as usize))
    }

    fn add_spot(&mut self, pc: Pc) -> Option<(u32, u32)> {
        let (compiled, offset) = self.links.compiled_at(pc)?;
        let (tier, entry) = (&mut self.native, pc.jump(Offset(-(offset as i32))));
        let (code, _) = *tier.spots.entry(entry).or_insert_with(|| {
            let instructions = &compiled.code.instructions;
            let is_refused = instructions.len() > MOST_INSTRUCTIONS
                || needs_interpreter(&instructions[0]) && compiled.code.safe_points.is_empty();
            let seen: Box<[Seen]> =
                vec![Seen::default(); if is_refused { 0 } else { instructions.len() }].into();
            tier.bytes += size_of::<Watched>() + 2 * size_of_val(&*seen);
            let status = if is_refused { Status::Refused } else { Status::New };
            tier.watched.push(Watched {
                compiled: compiled.clone(),
                entry,
                seen,
                status,
                is_entered_midway: false,
                generation: 0,
            });
            (tier.watched.len() as u32 - 1, 0)
        });
        tier.spots.insert(pc, (code, offset as u32));
        Some((code, offset as u32))
    }

    /// The calls that have been seen in some code, with the watched code that each is linked to.
    pub(super) fn callees_of(&self, code: usize) -> Vec<(PredicateId, usize)> {
        let (own, mut found) = (&self.native.watched[code], Vec::new());
        for (instruction, _) in
            own.compiled.code.instructions.iter().zip(&own.seen).filter(|it| it.1.count > 0)
        {
            instruction.for_each_operand(|_, _, operand| {
                if let Operand::Predicate(predicate) = operand
                    && let Some(entry) = self.links.entry(predicate)
                    && let Some(&(callee, _)) = self.native.spots.get(&self.native.original(entry))
                {
                    found.push((predicate, callee as usize));
                }
            });
        }
        found
    }
}
