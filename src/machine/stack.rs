//! Registers, frames and choice points, and every unchecked access to them.
//!
//! Frames and choice points share one stack. Each is known by the index just past its top, and its fields
//! are counted down from there, so the free part of the stack starts at the higher of the two indices.

use std::hint::select_unpredictable;

use super::{Machine, Pc, Services};
use crate::code::{REGISTERS, Reg, Register, Slot};
use crate::term::{Cell, keep_rolled};

/// The fields of a frame. Its slots lie below them.
pub(super) mod frame {
    pub const CONTINUATION: usize = 1;
    pub const PARENT: usize = 2;
    pub const FIELDS: usize = 2;
}

/// The fields of a choice point. Its saved registers lie below them.
pub(super) mod choice {
    pub const ALTERNATIVE: usize = 1;
    pub const PREVIOUS: usize = 2;
    pub const FRAME: usize = 3;
    pub const CONTINUATION: usize = 4;
    pub const HEAP_TOP: usize = 5;
    pub const TRAIL_TOP: usize = 6;
    pub const SAVED: usize = 7;
    pub const FIELDS: usize = 7;
}

/// Levels at which there is no choice point. The first two lie below the last, so a cut to them takes the slow way.
pub(super) mod level {
    /// In a frame that has been put back: a cut to it is an error.
    pub const REFUSED: usize = 0;
    /// In such a frame: there is nothing left to end.
    pub const SPENT: usize = 1;
    pub const NO_CLEANUP: usize = 2;
}

/// So many registers are saved whether or not they are needed, which is quicker than counting.
pub(super) const ALWAYS_SAVED: usize = 3;

/// The choice point at the bottom of the stack, which ends a query and is never popped.
pub(super) const BASE: usize = choice::FIELDS + ALWAYS_SAVED;

/// The address just past the slots of the current frame, which saves working it out for each operand.
pub(super) struct Slots(pub *mut Cell);

// SAFETY: it points into the machine's own stack, and is used only through the machine.
unsafe impl Send for Slots {}
// SAFETY: as above.
unsafe impl Sync for Slots {}

/// Where a slot of a frame is in the stack.
#[inline(always)]
pub(super) fn slot_index(frame: usize, slot: usize) -> usize {
    frame - frame::FIELDS - 1 - slot
}

/// Where a saved register of a choice point is in the stack.
#[inline(always)]
pub(super) fn saved_index(choice: usize, register: usize) -> usize {
    choice - choice::FIELDS - 1 - register
}

impl<S: Services> Machine<S> {
    #[inline(always)]
    pub(super) fn get(&self, register: Register) -> Cell {
        debug_assert!(usize::from(register.0) < REGISTERS);
        // SAFETY: the compiler hands out only registers below `REGISTERS`.
        unsafe { *self.registers.get_unchecked(usize::from(register.0)) }
    }

    #[inline(always)]
    pub(super) fn set(&mut self, register: Register, term: Cell) {
        debug_assert!(usize::from(register.0) < REGISTERS);
        // SAFETY: as for `get`.
        unsafe { *self.registers.get_unchecked_mut(usize::from(register.0)) = term }
    }

    /// Reads a register or a slot.
    #[inline(always)]
    pub(super) fn read(&self, reg: Reg) -> Cell {
        debug_assert!(reg.slot().is_none_or(|slot| slot_index(self.frame, slot.0.into()) < self.stack.len()));
        debug_assert!(reg.0 < REGISTERS as i16);
        let base = select_unpredictable(reg.0 < 0, self.slots.0.cast_const(), self.registers.as_ptr());
        // SAFETY: as for `get`; and code names a slot only while it has a frame with room for it.
        unsafe { *base.offset(reg.0.into()) }
    }

    /// Reads a register or a slot, and dereferences it.
    #[inline(always)]
    pub(super) fn value(&self, reg: Reg) -> Cell {
        self.store.deref(self.read(reg))
    }

    #[inline(always)]
    pub(super) fn save(&mut self, slot: Slot, term: Cell) {
        debug_assert!(slot_index(self.frame, slot.0.into()) < self.stack.len());
        // SAFETY: as for `read`.
        unsafe { self.slots.0.sub(1 + usize::from(slot.0)).write(term) }
    }

    /// Makes a frame the current one. This must follow any move of the stack, too.
    #[inline(always)]
    pub(super) fn set_frame(&mut self, top: usize) {
        self.slots = Slots(self.stack.as_mut_ptr().wrapping_add(top).wrapping_sub(frame::FIELDS));
        self.frame = top;
    }

    #[inline(always)]
    pub(super) fn peek(&self, index: usize) -> Cell {
        debug_assert!(index < self.stack.len());
        // SAFETY: the index is within a frame or a choice point, and `claim` made room for those.
        unsafe { *self.stack.get_unchecked(index) }
    }

    #[inline(always)]
    pub(super) fn poke(&mut self, index: usize, cell: Cell) {
        debug_assert!(index < self.stack.len());
        // SAFETY: as for `peek`.
        unsafe { *self.stack.get_unchecked_mut(index) = cell }
    }

    /// A field of a frame or a choice point that holds an index.
    #[inline(always)]
    pub(super) fn field(&self, record: usize, field: usize) -> usize {
        self.peek(record - field).bits() as usize
    }

    #[inline(always)]
    pub(super) fn set_field(&mut self, record: usize, field: usize, value: usize) {
        self.poke(record - field, Cell::from_bits(value as u64));
    }

    #[inline(always)]
    pub(super) fn pc_field(&self, record: usize, field: usize) -> Pc {
        Pc::from_cell(self.peek(record - field))
    }

    #[inline(always)]
    pub(super) fn stack_top(&self) -> usize {
        self.frame.max(self.choice)
    }

    /// The top of a new record of `size` cells.
    #[inline(always)]
    fn claim(&mut self, size: usize) -> usize {
        let top = self.stack_top() + size;
        if top > self.stack.len() {
            self.grow_stack(top);
        }
        top
    }

    #[cold]
    #[inline(never)]
    pub(super) fn grow_stack(&mut self, top: usize) {
        self.stack.resize(top + top / 8 + 256, Cell::NIL);
        self.set_frame(self.frame);
        self.poll_soon();
    }

    #[inline(always)]
    pub(super) fn push_frame(&mut self, slots: usize) {
        let top = self.claim(frame::FIELDS + slots);
        let (parent, continuation) = (self.frame, self.continuation);
        self.set_frame(top);
        self.poke(top - frame::CONTINUATION, continuation.to_cell());
        self.set_field(top, frame::PARENT, parent);
    }

    #[inline(always)]
    pub(super) fn pop_frame(&mut self) {
        self.continuation = self.pc_field(self.frame, frame::CONTINUATION);
        self.set_frame(self.field(self.frame, frame::PARENT));
    }

    #[inline(always)]
    pub(super) fn push_choice(&mut self, saved: usize, alternative: Pc) {
        let top = self.claim(choice::FIELDS + saved.max(ALWAYS_SAVED));
        let heap_top = self.store.heap_top();
        let fields = [
            (choice::ALTERNATIVE, alternative.to_cell().bits() as usize),
            (choice::PREVIOUS, self.choice),
            (choice::FRAME, self.frame),
            (choice::CONTINUATION, self.continuation.to_cell().bits() as usize),
            (choice::HEAP_TOP, heap_top),
            (choice::TRAIL_TOP, self.store.trail_top()),
            (choice::SAVED, saved),
        ];
        let (record, registers) = (self.stack.as_mut_ptr().wrapping_add(top), self.registers.as_ptr());
        debug_assert!(saved <= REGISTERS);
        // SAFETY: `claim` made room for the record, and `saved` counts registers. The accesses are
        // volatile so that they stay one word wide: a wider load of two recent stores stalls.
        unsafe {
            for (field, value) in fields {
                record.sub(field).write_volatile(Cell::from_bits(value as u64));
            }
            let copy = |n: usize| record.sub(choice::FIELDS + 1 + n).write_volatile(*registers.add(n));
            for_each_saved(saved, copy);
        }
        self.choice = top;
        self.store.protect_heap();
    }

    /// Goes back to the state that the newest choice point recorded.
    #[inline(always)]
    pub(super) fn restore(&mut self, saved: usize) {
        let top = self.choice;
        debug_assert_eq!(saved, self.field(top, choice::SAVED));
        let (heap_top, trail_top) = (self.field(top, choice::HEAP_TOP), self.field(top, choice::TRAIL_TOP));
        self.set_frame(self.field(top, choice::FRAME));
        self.continuation = self.pc_field(top, choice::CONTINUATION);
        let (record, registers) = (self.stack.as_ptr().wrapping_add(top), self.registers.as_mut_ptr());
        // SAFETY: as for `push_choice`, which wrote this record.
        for_each_saved(saved, |n| unsafe {
            registers.add(n).write_volatile(*record.sub(choice::FIELDS + 1 + n));
        });
        self.store.undo_to(heap_top, trail_top);
    }

    /// [`Machine::restore`], where the instruction does not know how many registers were saved.
    #[inline(always)]
    pub(super) fn restore_all(&mut self) -> usize {
        let saved = self.field(self.choice, choice::SAVED);
        self.restore(saved);
        saved
    }

    /// Makes an older choice point the newest.
    #[inline(always)]
    pub(super) fn drop_choices_to(&mut self, level: usize) {
        self.choice = level;
        self.store.set_boundary(self.field(level, choice::HEAP_TOP));
    }

    #[inline(always)]
    pub(super) fn previous_choice(&self) -> usize {
        self.field(self.choice, choice::PREVIOUS)
    }

    #[inline(always)]
    pub(super) fn pop_choice(&mut self) {
        self.drop_choices_to(self.previous_choice());
    }

    #[inline(always)]
    pub(super) fn set_alternative(&mut self, level: usize, alternative: Pc) {
        self.poke(level - choice::ALTERNATIVE, alternative.to_cell());
    }

    /// Where to go on failure. That instruction restores what it needs.
    #[inline(always)]
    pub(super) fn fail(&self) -> Pc {
        self.pc_field(self.choice, choice::ALTERNATIVE)
    }
}

#[inline(always)]
fn for_each_saved(saved: usize, mut copy: impl FnMut(usize)) {
    (0..ALWAYS_SAVED).for_each(&mut copy);
    for n in ALWAYS_SAVED..saved {
        copy(n);
        keep_rolled();
    }
}
