//! Finding the roots for a collection: the live slots of frames and the registers of choice points.

use foldhash::{HashMap, HashSet};

use super::call_out::FIXED_SLOTS;
use super::stack::{choice, saved_index, slot_index};
use super::view::{Choice, ChoiceKind, FrameKind, Return};
use super::{Machine, Pc, Services};
use crate::code::Reg;
use crate::term::{BitSet, Cell, Collector, Store};

/// How much a collection frees. Each kind includes those before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Sweep {
    /// The cells that are not old, the trail and erased clauses.
    Young,
    /// The whole heap.
    Terms,
    /// The code that is not running.
    Code,
    Atoms,
}

/// One walk over the stack.
struct Walk<'m, S: Services> {
    machine: &'m Machine<S>,
    /// The stack indices that hold live terms.
    roots: BitSet,
    frames: BitSet,
    /// The safe points that the stack refers to: whether each has a frame, and what is live there.
    safe_points: HashMap<Pc, (bool, &'m [Reg])>,
}

impl<'m, S: Services> Walk<'m, S> {
    fn live_at(&mut self, pc: Pc) -> (bool, &'m [Reg]) {
        *self.safe_points.entry(pc).or_insert_with(|| self.machine.links.live_at(pc))
    }

    /// Marks each frame as the code that is returned to will use it.
    fn frames(&mut self, first: Return) {
        for at in self.machine.returns(first, 0).take_while(|at| at.frame != 0) {
            match at.frame_kind() {
                FrameKind::Clause => {
                    for slot in self.live_at(at.pc).1.iter().filter_map(|reg| reg.slot()) {
                        self.roots.insert(slot_index(at.frame, slot.0.into()));
                    }
                }
                FrameKind::Builtin => {
                    self.machine.builtin_in(at.frame).1.for_each(|at| _ = self.roots.insert(at))
                }
                FrameKind::CallOut => {
                    let (_, live) = self.live_at(self.machine.frame_at(at.frame).caller().pc);
                    for slot in 0..FIXED_SLOTS + live.iter().filter_map(|reg| reg.register()).count() {
                        self.roots.insert(slot_index(at.frame, slot));
                    }
                }
            }
            if !self.frames.insert(at.frame) {
                return;
            }
        }
    }

    fn choice(&mut self, choice: &Choice<S>) {
        let mut resumes_at = choice.caller();
        match choice.kind() {
            ChoiceKind::Base | ChoiceKind::Disarmed => return,
            ChoiceKind::Branch | ChoiceKind::Catch { .. } => {
                let (has_frame, live) = self.live_at(choice.alternative());
                for register in live.iter().filter_map(|reg| reg.register()) {
                    self.roots.insert(saved_index(choice.level, register.0.into()));
                }
                if has_frame {
                    resumes_at.pc = choice.alternative();
                }
            }
            ChoiceKind::Clauses | ChoiceKind::StoredClauses | ChoiceKind::Cleanup | ChoiceKind::Builtin => {
                for register in 0..choice.saved_count() {
                    self.roots.insert(saved_index(choice.level, register));
                }
            }
        }
        self.frames(resumes_at);
    }
}

impl<S: Services> Machine<S> {
    pub(super) fn collect(&mut self, next: Pc, arity: usize, sweep: Sweep) {
        if sweep >= Sweep::Code {
            self.forget_native_code();
        }
        let levels: Vec<usize> = self.choices().map(|choice| choice.level).collect();
        let (roots, frames) = (BitSet::new(self.stack_top()), BitSet::new(self.stack_top()));
        let mut walk = Walk { machine: self, roots, frames, safe_points: HashMap::default() };
        walk.frames(self.caller());
        self.choices().for_each(|choice| walk.choice(&choice));
        let Walk { roots, safe_points, .. } = walk;
        if sweep >= Sweep::Code {
            let mut running: HashSet<Pc> = self.choices().map(|choice| choice.alternative()).collect();
            running.extend(safe_points.into_keys().chain([next]).chain(self.trace.addresses()));
            self.copies();
            self.points.iter_mut().for_each(|points| points.forget_addresses());
            self.links.keep_only(&Vec::from_iter(running));
        }
        self.purge_erased();
        if sweep >= Sweep::Code {
            self.links.forget_freed();
        }

        let mut collector = Collector::new(&mut self.store, sweep == Sweep::Young);
        self.for_each_root(&roots, arity, |store, root| collector.mark(store, *root));
        let mut tops: Vec<_> = levels.iter().rev().map(|&level| self.choice_at(level).tops()).collect();
        collector.compact(&mut self.store, &mut tops);
        self.for_each_root(&roots, arity, |_, root| *root = collector.moved(*root));
        // Each update of an old array would be trailed.
        if self.is_worth_ageing() && !collector.has_owned_array() {
            self.store.age(&mut tops);
        }
        for (&level, (heap_top, trail_top)) in levels.iter().rev().zip(tops) {
            self.set_field(level, choice::HEAP_TOP, heap_top);
            self.set_field(level, choice::TRAIL_TOP, trail_top);
        }
        self.drop_choices_to(self.choice);
        if sweep >= Sweep::Atoms {
            self.collect_atoms(&roots, arity);
        }
    }

    /// Makes ready to change a dereferenced term for good. If it is an array, its older versions will not show that.
    pub fn set_apart(&mut self, term: Cell) {
        if !self.store.may_have_older_versions(term) {
            return;
        }
        let newer = self.choices().take_while(|choice| choice.tops().0 > term.index());
        let (levels, mut tops): (Vec<_>, Vec<_>) = newer.map(|choice| (choice.level, choice.tops())).unzip();
        tops.reverse();
        let (place, added) = self.store.set_apart(term, &tops);
        for (level, (_, trail_top)) in levels.into_iter().rev().zip(tops).filter(|&(_, (_, top))| top > place)
        {
            self.set_field(level, choice::TRAIL_TOP, trail_top + added);
        }
    }

    fn for_each_root(&mut self, on_stack: &BitSet, arity: usize, mut visit: impl FnMut(&Store, &mut Cell)) {
        let mut visit = |root: &mut Cell| visit(&self.store, root);
        on_stack.for_each(|index| visit(&mut self.stack[index]));
        self.registers[..arity].iter_mut().chain(&mut self.constants).for_each(&mut visit);
        visit(&mut self.query.template);
        if let Some(holder) = &mut self.depth_holder {
            visit(holder);
        }
        self.system.roots(&mut visit);
    }

    /// Frees the atoms that nothing names. The heap must have just been collected.
    fn collect_atoms(&mut self, on_stack: &BitSet, arity: usize) {
        let is_memory_short = self.store.headroom() <= self.store.budget.engine_limit() / 4;
        self.store.atoms.review_inherited(is_memory_short);
        let mut marks = self.store.atoms.no_marks();
        self.for_each_root(on_stack, arity, |_, root| {
            if let Some(atom) = root.as_atom() {
                marks.mark(atom);
            }
        });
        self.store.mark_atoms(&mut marks);
        self.bags.iter().for_each(|open| open.bag.mark_atoms(&mut marks));
        self.links.mark_atoms(&mut marks);
        self.db.forget_abolished();
        self.mark_program_atoms(&mut marks);
        self.system.mark_atoms(&mut marks);
        self.graph.iter().for_each(|graph| graph.mark_atoms(&mut marks));
        self.points.iter_mut().for_each(|points| points.sweep(&mut marks));
        self.sampler.iter().for_each(|sampler| sampler.mark_atoms(&mut marks));
        self.store.atoms.sweep(&marks);
    }
}
