//! What the stack holds, for all that looks at it from outside the run loop.
//!
//! A record has no tag, which would cost a store for each call. Its kind follows from the instruction that goes on
//! with it, and is decided only here. Each address is given as the original, where the stack has a twin.

use super::stack::{BASE, choice, frame, saved_index};
use super::{Machine, Pc, Services};
use crate::code::{Instruction, Register, Visit};
use crate::term::Cell;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ChoiceKind {
    /// The bottom of the stack, which ends the query.
    Base,
    /// The other clauses of a compiled predicate. It saves the arguments.
    Clauses,
    /// The other stored clauses of a predicate. It saves what they have to match.
    StoredClauses,
    /// Another branch or value within a clause, at a safe point.
    Branch,
    /// A `catch/3`, at a safe point. Its exit binds the variable that is saved from `exited`.
    Catch { exited: Register, ball: Register },
    /// A cleanup handler, which runs when this is removed.
    Cleanup,
    /// A built-in that has more to give.
    Builtin,
    /// A branch that a soft cut has ruled out, or a catch that has to let a ball pass.
    Disarmed,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum FrameKind {
    /// It holds the slots of a clause.
    Clause,
    /// It holds the registers of its caller, which waits for a goal in the middle of a clause.
    CallOut,
    /// It holds the arguments on which a built-in is to run again.
    Builtin,
}

/// Where a predicate returns to: an instruction, and the frame that it will find.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Return {
    pub pc: Pc,
    /// Zero if there is none.
    pub frame: usize,
}

impl Return {
    pub fn frame_kind(self) -> FrameKind {
        match self.pc.instruction() {
            Instruction::Resume => FrameKind::CallOut,
            Instruction::ReturnToBuiltin => FrameKind::Builtin,
            _ => FrameKind::Clause,
        }
    }
}

pub(super) struct Frame<'m, S: Services> {
    machine: &'m Machine<S>,
    top: usize,
}

impl<S: Services> Frame<'_, S> {
    pub fn caller(&self) -> Return {
        let Frame { machine, top } = *self;
        Return { pc: machine.original_in(top, frame::CONTINUATION), frame: machine.field(top, frame::PARENT) }
    }
}

pub(super) struct Choice<'m, S: Services> {
    machine: &'m Machine<S>,
    /// Its top in the stack. A newer choice point has a higher one.
    pub level: usize,
}

impl<S: Services> Choice<'_, S> {
    #[inline]
    pub fn kind(&self) -> ChoiceKind {
        match *self.alternative().instruction() {
            Instruction::NoMoreAnswers => ChoiceKind::Base,
            Instruction::Retry { .. } | Instruction::Trust { .. } => ChoiceKind::Clauses,
            Instruction::NextClause { .. } => ChoiceKind::StoredClauses,
            Instruction::Caught { exited, ball } => ChoiceKind::Catch { exited, ball },
            Instruction::Cleanup => ChoiceKind::Cleanup,
            Instruction::RetryBuiltin => ChoiceKind::Builtin,
            Instruction::Disarmed => ChoiceKind::Disarmed,
            _ => ChoiceKind::Branch,
        }
    }

    /// Where backtracking goes on.
    pub fn alternative(&self) -> Pc {
        self.machine.original_in(self.level, choice::ALTERNATIVE)
    }

    /// The machine's continuation and frame when it was made.
    pub fn caller(&self) -> Return {
        let Choice { machine, level } = *self;
        Return {
            pc: machine.original_in(level, choice::CONTINUATION),
            frame: machine.field(level, choice::FRAME),
        }
    }

    pub fn saved_count(&self) -> usize {
        self.machine.field(self.level, choice::SAVED)
    }

    pub fn saved(&self, register: usize) -> Cell {
        debug_assert!(register < self.saved_count());
        self.machine.peek(saved_index(self.level, register))
    }

    /// The tops of the heap and the trail when it was made.
    pub fn tops(&self) -> (usize, usize) {
        let Choice { machine, level } = *self;
        (machine.field(level, choice::HEAP_TOP), machine.field(level, choice::TRAIL_TOP))
    }
}

impl<S: Services> Machine<S> {
    fn original_in(&self, record: usize, field: usize) -> Pc {
        self.native.original(self.pc_field(record, field))
    }

    pub(super) fn choice_at(&self, level: usize) -> Choice<'_, S> {
        Choice { machine: self, level }
    }

    pub(super) fn frame_at(&self, top: usize) -> Frame<'_, S> {
        debug_assert!(top != 0);
        Frame { machine: self, top }
    }

    /// Where the running predicate returns to.
    pub(super) fn caller(&self) -> Return {
        Return { pc: self.native.original(self.continuation), frame: self.frame }
    }

    /// A return and those after it, as long as their frames lie above a level.
    pub(super) fn returns(&self, first: Return, level: usize) -> impl Iterator<Item = Return> {
        std::iter::successors(Some(first), move |at| {
            (at.frame > level).then(|| self.frame_at(at.frame).caller())
        })
    }

    /// The choice points, newest first, down to the base.
    pub(super) fn choices(&self) -> impl Iterator<Item = Choice<'_, S>> {
        let previous = |&level: &usize| (level != BASE).then(|| self.field(level, choice::PREVIOUS));
        std::iter::successors(Some(self.choice), previous).map(|level| self.choice_at(level))
    }
}

/// Whether a choice point of the kind [`ChoiceKind::StoredClauses`] may still be at a level. Anything may have
/// taken its place, so what lies there is not followed.
pub(super) fn may_hold_stored_clauses(stack: &[Cell], level: usize) -> bool {
    let visits = [Visit::Call, Visit::Inspect, Visit::Identify, Visit::Retract];
    visits.map(|visit| Pc::next_clause(visit).to_cell()).contains(&stack[level - choice::ALTERNATIVE])
}
