//! The program counter.

use std::ptr::NonNull;

use crate::code::{Instruction, Offset, Visit};
use crate::term::Cell;

/// The address of an instruction. It is static, in the machine's detour, or in code that the machine's
/// links hold; and they let go of code only when no frame or choice point refers to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Pc(NonNull<Instruction>);

// SAFETY: instructions never change, and whatever keeps them alive moves with the machine.
unsafe impl Send for Pc {}
// SAFETY: as above.
unsafe impl Sync for Pc {}

macro_rules! static_code {
    ($($name:ident: $($instruction:expr),+;)*) => {$(
        #[inline(always)]
        pub fn $name() -> Pc {
            static CODE: &[Instruction] = &[$($instruction),+];
            Pc::start_of(CODE)
        }
    )*};
}

impl Pc {
    static_code! {
        answer: Instruction::Answer;
        no_more_answers: Instruction::NoMoreAnswers;
        stop: Instruction::Stop;
        fail: Instruction::Fail;
        resume: Instruction::Resume;
        cleanup: Instruction::Cleanup;
        disarmed: Instruction::Disarmed;
        retry_builtin: Instruction::RetryBuiltin, Instruction::RerunBuiltin;
        next_call: Instruction::NextClause { visit: Visit::Call };
        next_inspect: Instruction::NextClause { visit: Visit::Inspect };
        next_identify: Instruction::NextClause { visit: Visit::Identify };
        next_retract: Instruction::NextClause { visit: Visit::Retract };
    }

    /// The first of a non-empty block of instructions, whose last one never falls through.
    #[inline(always)]
    pub fn start_of(block: &[Instruction]) -> Pc {
        debug_assert!(!block.is_empty());
        Pc(NonNull::from(block).cast())
    }

    #[inline(always)]
    pub fn instruction<'code>(self) -> &'code Instruction {
        // SAFETY: see the type.
        unsafe { self.0.as_ref() }
    }

    #[inline(always)]
    pub fn next(self) -> Pc {
        self.skip(1)
    }

    #[inline(always)]
    pub fn skip(self, count: usize) -> Pc {
        // SAFETY: the compiler puts whatever an instruction falls through to in the same block.
        Pc(unsafe { self.0.add(count) })
    }

    #[inline(always)]
    pub fn jump(self, offset: Offset) -> Pc {
        // SAFETY: the compiler resolves each offset to an instruction of the same block.
        Pc(unsafe { self.0.offset(offset.0 as isize) })
    }

    pub fn address(self) -> usize {
        self.0.addr().get()
    }

    /// The address as a frame or a choice point keeps it.
    #[inline(always)]
    pub fn to_cell(self) -> Cell {
        Cell::from_bits(self.0.as_ptr().expose_provenance() as u64)
    }

    #[inline(always)]
    pub fn from_cell(cell: Cell) -> Pc {
        debug_assert!(cell.bits() != 0);
        // SAFETY: the stack's accessors read only what `to_cell` wrote, which is not null.
        Pc(unsafe { NonNull::new_unchecked(std::ptr::with_exposed_provenance_mut(cell.bits() as usize)) })
    }
}
