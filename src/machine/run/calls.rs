//! Instructions that call and return.

use crate::code::{BuiltinId, Instruction, Offset, PredicateId, Reg, Register, Slot};
use crate::db::Entry;
use crate::error::Result;
use crate::machine::pc::{Late, late};
use crate::machine::view::ChoiceKind;
use crate::machine::{Flow, Machine, Pc, Running, Services};
use crate::term::names::atom;
use crate::term::{Atom, Cell, Tag};

impl<S: Services> Machine<S> {
    #[inline(always)]
    pub(super) fn allocate<const N: usize>(&mut self, pc: Pc, size: u16, from: &[Register; N]) -> Pc {
        self.push_frame(size.into());
        for (slot, &register) in (0..).zip(from) {
            self.save(Slot(slot), self.get(register));
        }
        pc.next()
    }

    #[inline(always)]
    pub(super) fn deallocate(&mut self, pc: Pc) -> Pc {
        self.pop_frame();
        pc.next()
    }

    #[inline(always)]
    pub(super) fn call<const ON: bool>(
        &mut self,
        pc: Pc,
        predicate: Late<PredicateId>,
        arity: Late<u16>,
    ) -> Pc {
        self.continuation = pc.next();
        self.execute::<ON>(pc, predicate, arity)
    }

    #[inline(always)]
    pub(super) fn with_saved_var(&mut self, pc: Pc, to: Register, slot: Slot) -> &mut Self {
        self.put_saved_var(pc, to, slot);
        self
    }

    #[inline(always)]
    pub(super) fn with_saved_vars(&mut self, pc: Pc, to: &[Register; 2], slots: &[Slot; 2]) -> &mut Self {
        self.put_saved_vars(pc, to, slots);
        self
    }

    #[inline(always)]
    pub(super) fn call_local<const ON: bool>(&mut self, pc: Pc, target: Offset, arity: Late<u16>) -> Pc {
        self.continuation = pc.next();
        self.enter::<ON>(pc.jump(target), arity)
    }

    #[inline(always)]
    pub(super) fn deallocate_execute<const ON: bool>(
        &mut self,
        pc: Pc,
        predicate: Late<PredicateId>,
        arity: Late<u16>,
    ) -> Pc {
        self.pop_frame();
        self.execute::<ON>(pc, predicate, arity)
    }

    #[inline(always)]
    pub(in crate::trusted::machine) fn execute<const ON: bool>(
        &mut self,
        pc: Pc,
        predicate: Late<PredicateId>,
        arity: Late<u16>,
    ) -> Pc {
        match self.links.entry(predicate.get()) {
            Some(entry) => self.enter::<ON>(entry, arity),
            None => self.link_and_enter(pc, predicate.get(), arity.get()),
        }
    }

    /// Starts a predicate. One branch covers the step limit, interrupts and the collector.
    #[inline(always)]
    pub(in crate::trusted::machine) fn enter<const ON: bool>(&mut self, entry: Pc, arity: Late<u16>) -> Pc {
        self.barrier = self.choice;
        if self.burn_fuel() {
            return self.poll(entry, usize::from(arity.get()));
        }
        if ON && matches!(entry.instruction(), Instruction::Switch { .. }) {
            self.switch::<ON>(entry)
        } else {
            entry
        }
    }

    #[inline(always)]
    pub(super) fn recur_on_list<const ON: bool>(
        &mut self,
        pc: Pc,
        arg: u8,
        arity: Late<u16>,
        entry: Late<Offset>,
        read: Late<Offset>,
        args: Late<[Register; 2]>,
    ) -> Pc {
        let list = self.store.deref(self.registers[usize::from(arg)]);
        if !ON || list.tag() != Tag::List {
            return self.enter::<ON>(pc.jump(entry.get()), arity);
        }
        self.barrier = self.choice;
        if self.burn_fuel() {
            return self.poll(pc.jump(entry.get()), usize::from(arity.get()));
        }
        self.registers[usize::from(arg)] = list;
        self.read_pair::<true, true>(pc.jump(read.get()), list.index(), args.as_ref())
    }

    /// A long chain of returns can fill the heap without a call, so this polls too.
    #[inline(always)]
    pub(super) fn deallocate_proceed(&mut self) -> Pc {
        self.pop_frame();
        if self.store.heap_top() > self.heap_limit {
            return self.poll(self.continuation, 0);
        }
        self.continuation
    }

    /// Counts a step of backtracking within a clause, which could otherwise go on for ever without a call.
    #[inline(always)]
    pub(super) fn count_step(&mut self, safe_point: Pc) -> Pc {
        if self.burn_fuel() { self.poll_within_clause(safe_point) } else { safe_point }
    }

    /// Makes a call, which polls. That counts for the step, so that no count depends on where the fuel runs out.
    #[cold]
    pub(super) fn poll_within_clause(&mut self, safe_point: Pc) -> Pc {
        *self.store.budget.fuel.get_mut() += 1;
        self.call_out(safe_point, atom::TRUE.cell())
    }

    #[inline(never)]
    pub(super) fn builtin(&mut self, pc: Pc, id: BuiltinId, module: Atom, args: [Reg; 4], arity: u8) -> Pc {
        let mut values = [Cell::NIL; 4];
        let values = &mut values[..usize::from(arity)];
        for (value, arg) in values.iter_mut().zip(args) {
            *value = self.value(arg);
        }
        self.running.module = module;
        let outcome = self.timing(id, |machine| S::test(machine, id, values));
        self.after_builtin(pc, outcome)
    }

    #[inline(always)]
    pub(in crate::trusted::machine) fn after_builtin(&mut self, pc: Pc, outcome: Result<bool>) -> Pc {
        self.mind_heap();
        self.sample_builtin(pc);
        match outcome {
            // A clause may run many long built-ins between two calls.
            Ok(true) if let Err(exhausted) = self.mind_debt() => self.raise(exhausted.into()),
            Ok(true) => self.next_or_detour(pc),
            Ok(false) => self.fail(),
            Err(exception) => self.raise_at(pc, exception),
        }
    }

    #[inline(always)]
    pub(super) fn call_builtin(&mut self, pc: Pc, id: BuiltinId, arity: u16, module: Atom) -> Pc {
        self.running = Running { id, arity: arity.into(), module };
        self.run_builtin(pc)
    }

    #[inline(never)]
    pub(in crate::trusted::machine) fn run_builtin(&mut self, pc: Pc) -> Pc {
        let Running { id, arity, module } = self.running;
        let mut args = std::mem::take(&mut self.scratch.args);
        args.clear();
        args.extend(self.registers[..arity].iter().map(|&arg| self.store.deref(arg)));
        let flow = self.timing(id, |machine| S::call(machine, id, &args));
        self.scratch.args = args;
        self.mind_heap();
        self.sample_builtin(pc);
        match flow {
            Ok(Flow::Fail) => self.fail(),
            Ok(Flow::Proceed) => self.wake_and_proceed(),
            Ok(Flow::Call(goal)) => self.wake_and_call(module, goal),
            Ok(Flow::Wait(goal)) => self.pause_before(goal),
            Ok(Flow::Unwrapped(goal)) => {
                self.registers[0] = goal;
                self.call_goal(pc, module, 0, Entry::Unwrapped)
            }
            Ok(Flow::Clauses { predicate, visit, head, body }) => {
                self.visit_clauses(predicate, visit, head, body)
            }
            Err(exception) => self.raise_at(pc, exception),
        }
    }

    /// Leaves a choice point that runs the current built-in again on these arguments, of which there
    /// may be more than its arity. Call it before binding anything.
    pub fn retry_with(&mut self, args: &[Cell]) {
        self.registers[..args.len()].copy_from_slice(args);
        self.registers[args.len()] = Cell::count(self.running.id.0.into());
        self.registers[args.len() + 1] = self.running.module.cell();
        self.push_choice(args.len() + 2, Pc::retry_builtin());
    }

    /// Whether the newest choice point is one of the running built-in, and this call is the last of the goal
    /// that the built-in asked for then.
    pub fn is_last_within_own_call(&self) -> bool {
        let choice = self.choice_at(self.choice);
        choice.kind() == ChoiceKind::Builtin
            && choice.saved(choice.saved_count() - 2).index() == usize::from(self.running.id.0)
            && self.frame > choice.level
            && self.frame_at(self.frame).caller() == choice.caller()
    }

    /// Drops the choice point of the built-in whose goal ends with this call, unless a newer one is left.
    pub fn drop_last_retry(&mut self) -> bool {
        let choice = self.choice_at(self.choice);
        let is_newest = choice.kind() == ChoiceKind::Builtin && choice.caller() == self.caller();
        if is_newest {
            self.pop_choice();
        }
        is_newest
    }

    #[inline(never)]
    pub(super) fn retry_builtin(&mut self, pc: Pc) -> Pc {
        let arity = self.restore_all() - 2;
        self.pop_choice();
        let id = BuiltinId(self.registers[arity].index() as u16);
        self.running =
            Running { id, arity, module: self.registers[arity + 1].as_atom().unwrap_or(atom::USER) };
        self.enter::<false>(pc.next(), late(&(arity as u16 + 2)))
    }
}
