//! Finding the roots for a collection: the live slots of frames and the registers of choice points.

use foldhash::HashMap;

use super::call_out::FIXED_SLOTS;
use super::stack::{choice, frame, saved_index, slot_index};
use super::{Machine, Pc, Services};
use crate::code::Reg;
use crate::term::{BitSet, Cell, Collector, Store};

/// How much a collection frees. Each kind includes those before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Sweep {
    /// The heap, the trail and erased clauses.
    Terms,
    /// The code that is not running.
    Code,
    Atoms,
}

/// One walk over the stack.
struct Walk<'m, S> {
    machine: &'m Machine<S>,
    /// The stack indices that hold live terms.
    roots: BitSet,
    frames: BitSet,
    /// Every instruction that the stack refers to, with its safe point if it has one.
    places: HashMap<Pc, Option<(bool, &'m [Reg])>>,
}

impl<'m, S: Services> Walk<'m, S> {
    fn safe_point(&mut self, pc: Pc) -> Option<(bool, &'m [Reg])> {
        *self.places.entry(pc).or_insert_with(|| self.machine.links.safe_point(pc))
    }

    /// Marks a frame as the code at `pc` will use it, and then its callers.
    fn frames(&mut self, mut top: usize, mut pc: Pc) {
        while top != 0 {
            let continuation = self.machine.pc_field(top, frame::CONTINUATION);
            let is_call_out = pc == Pc::resume();
            let (_, live) = self.safe_point(if is_call_out { continuation } else { pc }).unwrap_or_default();
            if is_call_out {
                let slots = FIXED_SLOTS + live.iter().filter_map(|reg| reg.register()).count();
                (0..slots).for_each(|slot| _ = self.roots.insert(slot_index(top, slot)));
            } else {
                let slots = live.iter().filter_map(|reg| reg.slot());
                slots.for_each(|slot| _ = self.roots.insert(slot_index(top, slot.0.into())));
            }
            if !self.frames.insert(top) {
                return;
            }
            (top, pc) = (self.machine.field(top, frame::PARENT), continuation);
        }
    }

    fn choice(&mut self, top: usize) {
        let machine = self.machine;
        let alternative = machine.pc_field(top, choice::ALTERNATIVE);
        let mut resumes_at = machine.pc_field(top, choice::CONTINUATION);
        if alternative == Pc::disarmed() {
            return;
        } else if let Some((has_frame, live)) = self.safe_point(alternative) {
            let registers = live.iter().filter_map(|reg| reg.register());
            registers.for_each(|register| _ = self.roots.insert(saved_index(top, register.0.into())));
            resumes_at = if has_frame { alternative } else { resumes_at };
        } else {
            (0..machine.field(top, choice::SAVED)).for_each(|n| _ = self.roots.insert(saved_index(top, n)));
        }
        self.frames(machine.field(top, choice::FRAME), resumes_at);
    }
}

impl<S: Services> Machine<S> {
    pub(super) fn collect(&mut self, next: Pc, arity: usize, sweep: Sweep) {
        let levels: Vec<usize> = self.choices().collect();
        let (roots, frames) = (BitSet::new(self.stack_top()), BitSet::new(self.stack_top()));
        let mut walk = Walk { machine: self, roots, frames, places: HashMap::default() };
        walk.frames(self.frame, self.continuation);
        levels.iter().for_each(|&level| walk.choice(level));
        let Walk { roots, places, .. } = walk;
        let running: Vec<Pc> = places.into_keys().chain([next]).chain(self.trace.addresses()).collect();
        if sweep >= Sweep::Code {
            self.links.keep_only(&running);
        }
        self.purge_erased();

        let mut collector = Collector::new(&self.store);
        self.for_each_root(&roots, arity, |store, root| collector.mark(store, *root));
        let tops =
            |&level: &usize| (self.field(level, choice::HEAP_TOP), self.field(level, choice::TRAIL_TOP));
        let mut tops: Vec<_> = levels.iter().rev().map(tops).collect();
        collector.compact(&mut self.store, &mut tops);
        self.for_each_root(&roots, arity, |_, root| *root = collector.moved(*root));
        for (&level, (heap_top, trail_top)) in levels.iter().rev().zip(tops) {
            self.set_field(level, choice::HEAP_TOP, heap_top);
            self.set_field(level, choice::TRAIL_TOP, trail_top);
        }
        self.drop_choices_to(self.choice);
        if sweep >= Sweep::Atoms {
            self.collect_atoms(&roots, arity);
        }
    }

    fn for_each_root(&mut self, on_stack: &BitSet, arity: usize, mut visit: impl FnMut(&Store, &mut Cell)) {
        let mut visit = |root: &mut Cell| visit(&self.store, root);
        on_stack.for_each(|index| visit(&mut self.stack[index]));
        self.registers[..arity].iter_mut().chain(self.constants.iter_mut().flatten()).for_each(&mut visit);
        visit(&mut self.query.template);
        self.system.roots(&mut visit);
    }

    /// Frees the atoms that nothing names. The heap must have just been collected.
    fn collect_atoms(&mut self, on_stack: &BitSet, arity: usize) {
        let is_memory_short = self.store.headroom() <= self.store.budget.engine_limit() / 4;
        self.store.atoms.review_inherited(is_memory_short);
        let mut marks = self.store.atoms.no_marks();
        self.for_each_root(on_stack, arity, |_, root| {
            root.as_atom().into_iter().for_each(|atom| marks.mark(atom))
        });
        self.store.mark_atoms(&mut marks);
        self.bags.iter().for_each(|open| open.bag.mark_atoms(&mut marks));
        self.links.mark_atoms(&mut marks);
        self.db.forget_abolished();
        self.db.mark_atoms(&mut marks);
        self.system.mark_atoms(&mut marks);
        self.store.atoms.sweep(&marks);
    }
}
