//! The program counter.

use std::marker::PhantomData;
use std::ptr::NonNull;

use crate::code::{Instruction, Offset, Visit};
use crate::term::Cell;
use crate::term::names::atom;

/// The address of an instruction. It is static, in the machine's detour, in a native unit that it has adopted, or in code that its
/// links hold; and they let go of code only when no frame or choice point refers to it.
///
/// Polling may free code, and linking or a built-in may change it. So no reference into code is live across any of
/// the three: an instruction that does one takes its operands by value or as [`Late`], and the others leave the
/// goals that they need to the next instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub(super) struct Pc(NonNull<Instruction>);

// SAFETY: shared instructions never change, and whatever keeps them alive moves with the machine.
unsafe impl Send for Pc {}
// SAFETY: as above.
unsafe impl Sync for Pc {}

/// An operand that is read only on the path that needs it. Unlike a reference that is passed to a function, it does
/// not promise that the operand lasts for the whole call. Read it before polling or linking.
#[derive(Clone, Copy)]
pub(super) struct Late<'code, T>(NonNull<T>, PhantomData<&'code T>);

#[inline(always)]
pub(super) fn late<T>(operand: &T) -> Late<'_, T> {
    Late(NonNull::from(operand), PhantomData)
}

impl<T: Copy> Late<'_, T> {
    #[inline(always)]
    pub fn get(self) -> T {
        *self.as_ref()
    }

    #[inline(always)]
    pub fn as_ref(&self) -> &T {
        // SAFETY: it was made from a reference, and nothing has freed or changed the code since.
        unsafe { self.0.as_ref() }
    }
}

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
        observe: Instruction::Observe;
        fail: Instruction::Fail;
        call_goal: Instruction::CallGoal { extra: 0, module: atom::SYSTEM };
        resume: Instruction::Resume;
        cleanup: Instruction::Cleanup;
        disarmed: Instruction::Disarmed;
        retry_builtin: Instruction::RetryBuiltin, Instruction::RerunBuiltin;
        return_to_builtin: Instruction::ReturnToBuiltin, Instruction::RerunBuiltin;
        next_call: Instruction::NextClause { visit: Visit::Call };
        next_inspect: Instruction::NextClause { visit: Visit::Inspect };
        next_identify: Instruction::NextClause { visit: Visit::Identify };
        next_retract: Instruction::NextClause { visit: Visit::Retract };
    }

    pub fn next_clause(visit: Visit) -> Pc {
        match visit {
            Visit::Call => Pc::next_call(),
            Visit::Inspect => Pc::next_inspect(),
            Visit::Identify => Pc::next_identify(),
            Visit::Retract => Pc::next_retract(),
        }
    }

    /// The first of a non-empty block of instructions, whose last one never falls through.
    #[inline(always)]
    pub fn start_of(block: &[Instruction]) -> Pc {
        debug_assert!(!block.is_empty());
        Pc(NonNull::from(block).cast())
    }

    /// The same, for a block that [`Pc::overwrite`] may change.
    pub fn start_of_own(block: &mut Vec<Instruction>) -> Pc {
        Pc(NonNull::new(block.as_mut_ptr()).unwrap_or(NonNull::dangling()))
    }

    /// # Safety
    /// The address must come from [`Pc::start_of_own`], and no reference to the instruction may be live.
    pub unsafe fn overwrite(self, instruction: Instruction) {
        // SAFETY: as the caller has promised.
        unsafe { *self.0.as_ptr() = instruction };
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
