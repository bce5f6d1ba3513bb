//! Calling a goal from the middle of a clause: woken goals, cleanup handlers, the values of an index, and the goal of
//! a shortcut that is outdated.
//!
//! Compiled code pays nothing for this. It only lists its safe points, and the rare instruction that
//! needs a goal run saves the registers that are live at one of them.

use super::stack::slot_index;
use super::{Machine, Pc, Services};
use crate::code::{Instruction, Offset, Reg};
use crate::term::names::{atom, functor};
use crate::term::{Atom, Cell};

/// A copy of the rest of a unification, which ends in `Wake`.
#[derive(Default)]
pub(super) struct Detour {
    code: Vec<Instruction>,
    safe_point: Option<Pc>,
}

/// The slots of a call-out's frame. The live registers follow.
pub(super) const BARRIER: usize = 0;
/// `[]` to go on at the safe point; for a test, a variable that its failure binds.
pub(super) const VERDICT: usize = 1;
pub(super) const FIXED_SLOTS: usize = 2;

impl<S: Services> Machine<S> {
    /// Goes on from an instruction that may have bound an attributed variable.
    #[inline(always)]
    pub(super) fn next_or_detour(&mut self, pc: Pc) -> Pc {
        if self.store.has_woken() { self.detour(pc.next()) } else { pc.next() }
    }

    #[cold]
    fn detour(&mut self, pc: Pc) -> Pc {
        // No code holds the detour itself, which runs on to its end.
        let Some((code, offset)) = self.links.locate(pc) else { return pc };
        let end = code.safe_point_from(offset).map(|point| point.offset as usize);
        debug_assert!(end.is_some(), "no safe point follows a unification");
        let Some(end) = end else { return pc };
        self.detour.code.clear();
        self.detour.code.extend(code.instructions[offset..end].iter().map(Instruction::unfused));
        self.detour.code.push(Instruction::Wake);
        self.detour.safe_point = Some(pc.skip(end - offset));
        Pc::start_of(&self.detour.code)
    }

    #[cold]
    pub(super) fn end_detour(&mut self) -> Pc {
        let Some(safe_point) = self.detour.safe_point.take() else { return self.fail() };
        let goal = self.woken_goal();
        self.call_out(safe_point, goal)
    }

    fn woken_goal(&mut self) -> Cell {
        let woken = self.store.take_woken();
        let goal = self.store.compound(functor::WAKE, &[woken]);
        self.keeping_depth(goal)
    }

    /// Returns from a predicate that is not compiled code.
    #[inline(always)]
    pub(super) fn wake_and_proceed(&mut self) -> Pc {
        if self.store.has_woken() {
            self.wake_and_call(atom::SYSTEM, atom::TRUE.cell())
        } else {
            self.continuation
        }
    }

    /// Calls a goal in place of a predicate that is not compiled code.
    pub(super) fn wake_and_call(&mut self, module: Atom, mut goal: Cell) -> Pc {
        if self.store.has_woken() {
            let parts = [self.woken_goal(), self.store.compound(functor::CALL, &[goal])];
            goal = self.store.compound(functor::COMMA, &parts);
        }
        self.call_term(module, goal)
    }

    /// Gives an instruction that calls a goal. Calling it from here might link or poll, while the instruction in
    /// hand still holds references to its operands.
    pub(super) fn call_next(&mut self, goal: Cell) -> Pc {
        self.registers[0] = goal;
        Pc::call_goal()
    }

    /// Calls a goal, and goes on at the safe point each time that it succeeds.
    #[cold]
    #[inline(never)]
    pub(super) fn call_out(&mut self, safe_point: Pc, goal: Cell) -> Pc {
        self.suspend_clause(safe_point, Cell::NIL);
        self.call_next(goal)
    }

    #[cold]
    #[inline(never)]
    pub(super) fn call_out_in(&mut self, pc: Pc, goal: Reg, module: Atom) -> Pc {
        let goal = self.store.compound(functor::COLON, &[module.cell(), self.value(goal)]);
        self.call_out(pc.next(), goal)
    }

    /// Lets a goal decide the test at a safe point.
    #[cold]
    pub(super) fn call_out_to_test(&mut self, test: Pc, goal: Cell) -> Pc {
        let verdict = self.store.new_var();
        let holds = self.store.compound(functor::IF, &[goal, atom::TRUE.cell()]);
        let fails = self.store.compound(functor::UNIFY, &[verdict, atom::FALSE.cell()]);
        let goal = self.store.compound(functor::OR, &[holds, fails]);
        self.suspend_clause(test, verdict);
        self.call_next(goal)
    }

    fn suspend_clause(&mut self, safe_point: Pc, verdict: Cell) {
        let (has_frame, live) = self.links.live_at(safe_point);
        let mut terms = vec![Cell::count(self.barrier), verdict];
        terms.extend(live.iter().filter_map(|reg| reg.register()).map(|register| self.get(register)));
        if !has_frame {
            self.push_frame(0);
        }
        self.continuation = safe_point;
        self.push_frame(terms.len());
        for (slot, term) in terms.into_iter().enumerate() {
            self.poke(slot_index(self.frame, slot), term);
        }
        self.continuation = Pc::resume();
    }

    #[cold]
    pub(super) fn resume(&mut self) -> Pc {
        let frame = self.frame;
        self.pop_frame();
        let safe_point = self.continuation;
        let (has_frame, live) = self.links.live_at(safe_point);
        for (n, register) in live.iter().filter_map(|reg| reg.register()).enumerate() {
            self.registers[usize::from(register.0)] = self.stack[slot_index(frame, FIXED_SLOTS + n)];
        }
        if !has_frame {
            self.pop_frame();
        }
        self.barrier = self.peek(slot_index(frame, BARRIER)).index();
        match self.store.deref(self.peek(slot_index(frame, VERDICT))) {
            Cell::NIL => safe_point,
            verdict if verdict.is_var() => safe_point.next(),
            _ => {
                // The test may have been patched meanwhile.
                let mut or = Offset::FAIL;
                if let Some((code, offset)) = self.links.locate(safe_point) {
                    code.instructions[offset].clone().for_each_target(|target| or = *target);
                }
                self.jump_or_fail(safe_point, or)
            }
        }
    }
}
