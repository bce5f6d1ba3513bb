//! Entering native code, and dealing with what it leaves.

use std::panic::resume_unwind;
use std::sync::PoisonError;

use super::context::{Passed, RESERVE, cause, spare};
use super::translate::{Action, Place};
use super::{Native, back};
use crate::code::Instruction;
use crate::machine::{Machine, Pc, Services};
use crate::term::Cell;

/// However soon the machine wants to poll, native code may build so many cells first. So it gets somewhere.
const LEEWAY: usize = 64;

impl<S: Services> Machine<S> {
    /// Native code heeds neither a bound on depth nor undefined answers.
    #[inline(always)]
    pub(super) fn allows_native(&self) -> bool {
        !self.db.counts_depth && !self.doubts.has_begun
    }

    /// Runs native code, and instructions that are to be watched, and gives the first that is neither.
    #[inline(never)]
    pub(in crate::trusted::machine) fn run_natively(&mut self, mut pc: Pc) -> Pc {
        self.native.turns = self.native.turns.wrapping_add(1);
        if self.native.turns == 0 {
            self.take_sample();
        }
        while back::IS_PRESENT {
            if self.links.is_shaken {
                pc = self.review_units(pc);
            }
            pc = match *pc.instruction() {
                Instruction::Twin { is_start, .. } => self.run_twin(pc, is_start),
                Instruction::Observe => self.native.observed,
                Instruction::Stop => break,
                _ if self.is_watching() => self.watch_one(pc),
                _ => break,
            };
        }
        pc
    }

    #[inline(always)]
    pub(super) fn is_watching(&self) -> bool {
        let tier = &self.native;
        (tier.credit > 0 || tier.session.is_some() || matches!(tier.mode, Native::Always | Native::Erratic))
            && self.allows_native()
    }

    /// The twin that may take the place of an instruction, or else that.
    #[inline]
    pub(super) fn lead_back(&self, pc: Pc) -> Pc {
        self.native.entries.get(&pc).copied().unwrap_or(pc)
    }

    #[inline(always)]
    fn run_twin(&mut self, twin: Pc, is_start: bool) -> Pc {
        let fuel = self.store.budget.fuel.get();
        if !self.allows_native() || is_start && (fuel < 0 || self.barrier != self.choice) {
            return self.native.original(twin);
        }
        self.native.credit = 0;
        if is_start {
            self.continuation = self.lead_back(self.continuation);
        }
        let needed = self.stack_top() + RESERVE;
        if self.stack.len() < needed {
            self.grow_stack(needed);
        }
        self.lend_all();
        self.registers[spare::BARRIER] = Cell::count(self.barrier);
        let [x0, x1, x2, x3, ..] = self.registers;
        let mut passed = Passed {
            pc: twin.to_cell().bits() as usize,
            // The code counts the call again.
            fuel: self.store.budget.fuel.get() + isize::from(is_start),
            variables: [
                self.store.heap_top() as u64,
                self.frame as u64,
                x0.bits(),
                x1.bits(),
                x2.bits(),
                x3.bits(),
            ],
        };
        let heap = self.native.context.heap;
        // SAFETY: any twin that the machine can reach is of a unit that it has adopted, and units are retired only
        // outside native code. The context has just been filled in. The code then leaves the tops of what it has written.
        unsafe {
            back::enter(std::ptr::from_mut(self).cast(), heap, &mut passed);
            self.store.take_heap_back(passed.variables[0] as usize);
            self.store.take_trail_back(&self.native.context.trail);
        }
        let [_, frame, registers @ ..] = passed.variables;
        self.registers.iter_mut().zip(registers).for_each(|(own, bits)| *own = Cell::from_bits(bits));
        self.store.budget.fuel.set(passed.fuel);
        self.barrier = self.registers[spare::BARRIER].index();
        self.set_frame(frame as usize);
        let pc = Pc::from_cell(Cell::from_bits(passed.pc as u64));
        if let Instruction::Twin { .. } = pc.instruction() { self.take_over(pc) } else { self.lead_back(pc) }
    }

    /// Fills in the context. All but the stack is given the room that native code relies on.
    #[inline(always)]
    fn lend_all(&mut self) {
        self.lend_store();
        let context = &mut self.native.context;
        (context.stack, context.stack_room) =
            (self.stack.as_mut_ptr().expose_provenance(), self.stack.len() - RESERVE);
        self.lend_tables();
    }

    #[inline(always)]
    pub(super) fn lend_tables(&mut self) {
        let context = &mut self.native.context;
        context.links = self.links.table();
        context.constants = [self.constants.as_ptr().expose_provenance(), self.constants.len()];
    }

    #[inline(always)]
    pub(super) fn lend_store(&mut self) {
        let ((heap, capacity), context) = (self.store.lend_heap(RESERVE + LEEWAY), &mut self.native.context);
        context.heap_top = self.store.heap_top();
        context.heap_room = (capacity - RESERVE).min(self.heap_limit.max(context.heap_top + LEEWAY));
        (context.heap, context.trail) = (heap, self.store.lend_trail(0));
    }

    /// Does what a twin without code stands for.
    fn take_over(&mut self, twin: Pc) -> Pc {
        let cause = std::mem::take(&mut self.native.context.cause) as u32;
        let (unit, own) = self.native.find_twin(twin).expect("a twin belongs to a unit");
        let (key, pc) = (unit.key(), unit.original(own.place));
        let blamed = Place::blamed_by(cause)
            .map(|place| (unit.members[usize::from(place.member)].0, place.offset as usize));
        match own.action {
            Action::Interpret | Action::Execute { .. } => return self.interpret_for_native(pc),
            Action::Finish => {
                let outcome = self.native.outcome.get_mut().unwrap_or_else(PoisonError::into_inner).take();
                let outcome = outcome
                    .expect("a helper has left its outcome")
                    .unwrap_or_else(|panic| resume_unwind(panic));
                self.note_exit(None, None);
                return self.after_builtin(pc, outcome);
            }
            Action::Resume | Action::Call { .. } => {}
        }
        self.note_exit(Some(key).filter(|_| cause != cause::POLL && cause != cause::ROOM), blamed);
        if let Action::Call { arity } = own.action
            && self.burn_fuel()
        {
            return self.poll(pc, arity.into());
        }
        self.mind_heap();
        self.watch_one(pc)
    }

    /// Runs an instruction, with the rest of the term that it may have opened.
    fn interpret_for_native(&mut self, pc: Pc) -> Pc {
        let (following, next) = (pc.next(), self.step(pc));
        let back = self.lead_back(next);
        if back == following {
            self.note_exit(None, None);
        }
        back
    }
}
