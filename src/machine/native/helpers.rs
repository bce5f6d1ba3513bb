//! The functions that native code calls, and the layout that it is compiled for.

use std::mem::offset_of;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::PoisonError;

use super::Outcome;
use super::context::{Helpers, Layout, builtin_in, verdict};
use super::ir::Word;
use crate::arith::{Binary, Unary};
use crate::code::Accept;
use crate::error::Result;
use crate::machine::{Machine, Services};
use crate::term::names::atom;
use crate::term::{Cell, Functor, Store};

fn verdict(outcome: Option<bool>) -> i64 {
    outcome.map_or(verdict::OPEN, |holds| if holds { verdict::TRUE } else { verdict::FALSE })
}

impl<S: Services> Machine<S> {
    pub(super) fn native_layout() -> Layout {
        macro_rules! word {
            ($($field:ident).+) => { Word((offset_of!(Machine<S>, $($field).+) / size_of::<Cell>()) as u32) };
        }
        let address = |helper: extern "C" fn(&mut Self) -> i64| helper as usize;
        Layout {
            frame: word!(frame),
            choice: word!(choice),
            continuation: word!(continuation),
            open_args: word!(open_args),
            cleanup: word!(cleanup),
            boundary: word!(store.boundary),
            least_boundary: word!(store.least_boundary),
            floor: word!(store.floor),
            fuel: word!(store.budget.fuel),
            registers: word!(registers),
            trail_start: word!(native.context.trail.start),
            trail_next: word!(native.context.trail.next),
            trail_end: word!(native.context.trail.end),
            heap_room: word!(native.context.heap_room),
            stack_room: word!(native.context.stack_room),
            stack: word!(native.context.stack),
            heap: word!(native.context.heap),
            heap_top: word!(native.context.heap_top),
            arguments: word!(native.context.arguments),
            links: word!(native.context.links),
            constants: word!(native.context.constants),
            cause: word!(native.context.cause),
            chances: word!(native.context.chances),
            helpers: Helpers {
                refuel: address(Self::help_refuel),
                grow_trail: address(Self::help_grow_trail),
                builtin: address(Self::help_builtin),
                unify: address(Self::help_unify),
                unify_or_undo: address(Self::help_unify_or_undo),
                can_unify: address(Self::help_can_unify),
                clash: address(Self::help_clash),
                order: address(Self::help_order),
                identical: address(Self::help_identical),
                compute: address(Self::help_compute),
                compare: address(Self::help_compare),
                compose: address(Self::help_compose),
            },
        }
    }

    /// Brings the store up to date, and gives the helper's arguments.
    #[inline(always)]
    fn take_back(&mut self) -> [Cell; 5] {
        let context = &self.native.context;
        // SAFETY: only helpers call this, and only native code calls those, once it has put the top of the heap there.
        unsafe {
            self.store.take_heap_back(context.heap_top);
            self.store.take_trail_back(&context.trail);
        }
        context.arguments
    }

    fn take_trail_back(&mut self) {
        // SAFETY: as for `take_back`.
        unsafe { self.store.take_trail_back(&self.native.context.trail) }
    }

    extern "C" fn help_grow_trail(&mut self) -> i64 {
        self.take_trail_back();
        self.native.context.trail = self.store.lend_trail(1);
        0
    }

    /// Native code minds the heap and the stack itself, so it is enough that the account has their last known sizes.
    extern "C" fn help_refuel(&mut self) -> i64 {
        self.take_trail_back();
        verdict(Some(self.refuel_in_place()))
    }

    /// Runs a test that the interpreter has to do again if it is left open, and so counts nothing then.
    #[inline(always)]
    fn decide(&mut self, test: impl FnOnce(&mut Store, Cell, Cell) -> Option<bool>) -> i64 {
        let ([a, b, ..], fuel) = (self.take_back(), self.store.budget.fuel.get());
        let outcome = test(&mut self.store, a, b);
        if outcome.is_none() {
            self.store.budget.fuel.set(fuel);
        }
        verdict(outcome)
    }

    extern "C" fn help_unify(&mut self) -> i64 {
        let verdict = self.decide(Store::unify_quietly);
        self.native.context.trail = self.store.lend_trail(0);
        verdict
    }

    extern "C" fn help_unify_or_undo(&mut self) -> i64 {
        let verdict = self.decide(Store::unify_or_undo);
        self.lend_store();
        verdict
    }

    extern "C" fn help_can_unify(&mut self) -> i64 {
        let verdict = self.decide(|store, a, b| {
            let (unifies, wakes) = store.tentatively(|store| (store.unify(a, b), store.has_woken()));
            (!(unifies && wakes)).then_some(unifies)
        });
        self.lend_store();
        verdict
    }

    extern "C" fn help_clash(&mut self) -> i64 {
        self.decide(|store, a, b| Some(store.clashes_with_structure(a, b)))
    }

    extern "C" fn help_identical(&mut self) -> i64 {
        self.decide(|store, a, b| Some(store.identical(a, b)))
    }

    extern "C" fn help_order(&mut self) -> i64 {
        let [a, b, ..] = self.take_back();
        self.store.compare(a, b) as i64
    }

    extern "C" fn help_compose(&mut self) -> i64 {
        let [name, arity, ..] = self.take_back();
        let term = self.store.most_general(Functor::new(name.as_atom().unwrap_or(atom::NIL), arity.index()));
        self.lend_store();
        term.bits() as i64
    }

    #[cold]
    fn leave_outcome(&mut self, outcome: Outcome) {
        *self.native.outcome.get_mut().unwrap_or_else(PoisonError::into_inner) = Some(outcome);
    }

    /// Runs work that may fail in any way, and leaves a failure to be dealt with outside native code.
    #[inline(always)]
    fn attempt<T>(&mut self, work: impl FnOnce(&mut Self, [Cell; 5]) -> Result<T>) -> Option<T> {
        let arguments = self.take_back();
        let outcome = catch_unwind(AssertUnwindSafe(|| work(self, arguments)));
        self.mind_heap();
        self.lend_store();
        match outcome {
            Ok(Ok(result)) => return Some(result),
            Ok(Err(exception)) => self.leave_outcome(Ok(Err(exception))),
            Err(panic) => self.leave_outcome(Err(panic)),
        }
        None
    }

    extern "C" fn help_compute(&mut self) -> i64 {
        let result = self.attempt(|Machine { arith, store, .. }, [function, a, b, ..]| {
            let functor = Functor::from_header(function);
            match (Binary::of(functor), Unary::of(functor)) {
                (Some(op), _) => arith.binary(store, op, a, b),
                (_, Some(op)) => arith.unary(store, op, a),
                _ => arith.eval(store, a),
            }
        });
        result.unwrap_or(Cell::NO_KEY).bits() as i64
    }

    extern "C" fn help_compare(&mut self) -> i64 {
        verdict(self.attempt(|Machine { arith, store, .. }, [a, b, accept, ..]| {
            Ok(Accept(accept.bits() as u8).partial_order(arith.compare(store, a, b)?))
        }))
    }

    extern "C" fn help_builtin(&mut self) -> i64 {
        let choice = self.choice;
        let holds = self.attempt(|machine, [word, mut args @ ..]| {
            let (id, module, arity) = builtin_in(word);
            args[..arity].iter_mut().for_each(|arg| *arg = machine.store.deref(*arg));
            machine.running.module = module.unwrap_or(atom::USER);
            machine.timing(id, |machine| S::test(machine, id, &args[..arity]))
        });
        debug_assert_eq!(choice, self.choice, "a deterministic built-in has changed the choice points");
        self.lend_tables();
        let is_sampled = self.sampler.as_ref().is_some_and(|sampler| sampler.is_due_for_builtin());
        let is_usual = !self.links.is_shaken
            && self.allows_native()
            && !self.store.has_woken()
            && !self.has_debt()
            && !is_sampled;
        if let Some(holds) = holds.filter(|_| !is_usual) {
            self.leave_outcome(Ok(Ok(holds)));
        }
        verdict(holds.filter(|_| is_usual))
    }
}
