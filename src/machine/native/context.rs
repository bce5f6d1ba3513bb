//! The parts of the machine that native code reaches, and where they are.

use super::ir::Word;
use crate::code::BuiltinId;
use crate::term::raw::RawTrail;
use crate::term::{Atom, Cell};

/// Native code asks for room only now and then. It may take this many cells of the heap or the stack past the last time
/// that it asked, with all that an exit writes.
pub const RESERVE: usize = 4096;

/// What native code cannot get from a `Vec`, and what it hands to helpers. It is filled in before that code runs.
#[derive(Default)]
#[repr(C)]
pub struct Context {
    pub trail: RawTrail,
    /// These two are the tops up to which the reserve is whole.
    pub heap_room: usize,
    pub stack_room: usize,
    pub stack: usize,
    pub heap: usize,
    pub heap_top: usize,
    pub arguments: [Cell; 5],
    /// The address and the length of each table.
    pub links: [usize; 2],
    pub constants: [usize; 2],
    /// Why the latest exit was taken: one of [`cause`], or the number of an instruction.
    pub cause: usize,
    /// Counts the places at which an exit may be forced.
    pub chances: usize,
}

pub mod cause {
    /// The code goes on with something that it was not compiled for.
    pub const UNSEEN: u32 = 0;
    pub const POLL: u32 = 1;
    /// The heap or the stack has to grow, or a test wants an exit.
    pub const ROOM: u32 = 2;
    pub const FIRST_INSTRUCTION: u32 = 3;
}

/// What a helper gives if it decides a test.
pub mod verdict {
    pub const FALSE: i64 = 0;
    pub const TRUE: i64 = 1;
    /// It is for the interpreter to go on.
    pub const OPEN: i64 = 2;
}

/// The first argument of the helper that runs a built-in.
pub fn builtin_word(id: BuiltinId, module: Atom, arity: usize) -> i64 {
    (module.cell().bits() << 24 | u64::from(id.0) << 8 | arity as u64) as i64
}

pub fn builtin_in(word: Cell) -> (BuiltinId, Option<Atom>, usize) {
    let word = word.bits();
    (BuiltinId((word >> 8) as u16), Cell::from_bits(word >> 24).as_atom(), usize::from(word as u8))
}

/// The words of a machine, and the addresses of its helpers.
pub struct Layout {
    pub frame: Word,
    pub choice: Word,
    pub continuation: Word,
    pub open_args: Word,
    pub cleanup: Word,
    pub boundary: Word,
    pub least_boundary: Word,
    pub floor: Word,
    pub fuel: Word,
    pub registers: Word,

    pub trail_start: Word,
    pub trail_next: Word,
    pub trail_end: Word,
    pub heap_room: Word,
    pub stack_room: Word,
    pub stack: Word,
    pub heap: Word,
    pub heap_top: Word,
    pub arguments: Word,
    pub links: Word,
    pub constants: Word,
    pub cause: Word,
    pub chances: Word,

    pub helpers: Helpers,
}

pub struct Helpers {
    pub refuel: usize,
    pub grow_trail: usize,
    pub builtin: usize,
    pub unify: usize,
    pub unify_or_undo: usize,
    pub can_unify: usize,
    pub clash: usize,
    pub order: usize,
    pub identical: usize,
    pub compute: usize,
    pub compare: usize,
    pub compose: usize,
}

/// The registers that no compiled code names are free for native code to keep things in.
pub mod spare {
    use std::ops::Range;

    pub const HEAP_TOP: usize = 256;
    pub const FRAME: usize = 257;
    pub const BARRIER: usize = 258;
    /// The contents of frames and choice points that have not been written.
    pub const RECORDS: Range<usize> = 260..512;
    pub const SPILLS: Range<usize> = 512..crate::code::REGISTERS - 1;
}

/// How many of the first registers are in those of the processor when a twin is entered.
pub const PASSED_REGISTERS: usize = 4;

impl Layout {
    /// The homes of the variables that are passed to a twin in the processor's registers.
    pub fn passed(&self) -> [Word; 2 + PASSED_REGISTERS] {
        [spare::HEAP_TOP, spare::FRAME, 0, 1, 2, 3].map(|register| self.registers + register)
    }
}

/// What is in registers when native code starts, and when it leaves.
pub struct Passed {
    pub pc: usize,
    pub fuel: isize,
    /// Those of [`Layout::passed`].
    pub variables: [u64; 2 + PASSED_REGISTERS],
}
