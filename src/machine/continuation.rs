//! Continuations: frames that are taken off the stack as terms, and put back later.
//!
//! A frame becomes `'$frame'(Point, Term, ...)`, with the terms that are live in it. Its point is an atom that no text
//! finds, and that keeps the code for as long as anything names it. No level of a choice point goes into a term, so
//! whatever a program does to one, it cannot cut to a choice point that is gone.

use std::collections::hash_map::Entry;
use std::sync::Arc;

use foldhash::HashMap;

use super::call_out::{BARRIER, FIXED_SLOTS, VERDICT};
use super::exceptions::OUTER_CLEANUP;
use super::stack::{level, slot_index};
use super::view::{FrameKind, Return};
use super::{Machine, Pc, Running, Services};
use crate::code::{BuiltinId, Holds};
use crate::db::Compiled;
use crate::term::names::atom;
use crate::term::{Atom, AtomMarks, Cell, Functor, Opaque, Place};

/// The slots of a built-in's frame. Its arguments follow.
const ID: usize = 0;
const COUNT: usize = 1;
const FIRST_ARGUMENT: usize = 2;

/// What a cut does in a frame that has been put back, since its choice point may be gone.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Cuts {
    /// It drops the choices that have been made since.
    Local,
    /// It raises [`Services::refused_cut`].
    Refused,
}

/// A place where a frame may wait.
enum Point {
    Builtin { id: BuiltinId, arity: usize },
    Clause(Layout),
}

struct Layout {
    compiled: Arc<Compiled>,
    offset: usize,
    size: usize,
    /// The slots that are live.
    slots: Box<[(usize, Holds)]>,
    /// If the clause waits in the middle, the slots of the call-out's frame.
    call_out: Option<Box<[(usize, Holds)]>>,
    terms: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Address {
    Builtin(BuiltinId, usize),
    Return(Pc),
    CallOut(Pc),
}

#[derive(Default)]
pub(super) struct Points {
    /// Forks share these, as they do the atoms.
    named: Arc<HashMap<Atom, Arc<Point>>>,
    /// These two hold only until code is next freed.
    by_address: HashMap<Address, (Atom, Arc<Point>)>,
    entries: HashMap<Atom, (Pc, Arc<Point>)>,
}

/// The frames above some place in the stack.
#[derive(Default)]
pub struct Captured {
    /// Innermost first.
    pub frames: Vec<Cell>,
    /// Whether one of them may go on to cut, as a condition does.
    pub may_cut: bool,
    /// Whether one of them runs the goal of a cleanup handler.
    pub is_guarded: bool,
}

/// The frame of a built-in that waits for a goal. It lasts until the machine next runs.
pub struct Waiting {
    frame: usize,
    pub args: Vec<Cell>,
}

impl Waiting {
    pub fn level(&self) -> usize {
        self.frame
    }
}

impl Points {
    pub fn fork(&self) -> Box<Points> {
        Box::new(Points { named: self.named.clone(), ..Points::default() })
    }

    /// Where a point is in the code that the machine holds.
    #[inline(always)]
    fn entry(&mut self, name: Atom, hold: impl FnOnce(Arc<Compiled>) -> Pc) -> Option<&(Pc, Arc<Point>)> {
        let vacancy = match self.entries.entry(name) {
            Entry::Occupied(known) => return Some(known.into_mut()),
            Entry::Vacant(vacancy) => vacancy,
        };
        let point = self.named.get(&name)?.clone();
        let (address, pc) = match &*point {
            &Point::Builtin { id, arity } => (Address::Builtin(id, arity), Pc::return_to_builtin()),
            Point::Clause(Layout { compiled, offset, call_out, .. }) => {
                let pc = hold(compiled.clone()).skip(*offset);
                (if call_out.is_some() { Address::CallOut(pc) } else { Address::Return(pc) }, pc)
            }
        };
        self.by_address.insert(address, (name, point.clone()));
        Some(vacancy.insert((pc, point)))
    }

    pub fn forget_addresses(&mut self) {
        (self.by_address, self.entries) = Default::default();
    }

    /// Marks the atoms in the code of the points that are marked, and drops the others. All else must be marked.
    pub fn sweep(&mut self, marks: &mut AtomMarks) {
        let mut unseen: Vec<Atom> = self.named.keys().copied().collect();
        while let seen @ [_, ..] = &Vec::from_iter(unseen.extract_if(.., |&mut name| marks.has(name)))[..] {
            for name in seen {
                if let Point::Clause(layout) = &*self.named[name] {
                    layout.compiled.code.atoms.iter().for_each(|&atom| marks.mark(atom));
                }
            }
        }
        unseen.iter().for_each(|name| _ = Arc::make_mut(&mut self.named).remove(name));
    }
}

impl<S: Services> Machine<S> {
    /// Has the running built-in run again on these arguments, each time that the goal which it asks for succeeds.
    #[inline]
    pub fn return_with(&mut self, args: &[Cell]) {
        self.push_builtin_frame(self.running.id, args.len());
        args.iter()
            .zip(FIRST_ARGUMENT..)
            .for_each(|(&arg, slot)| self.poke(slot_index(self.frame, slot), arg));
    }

    #[inline(always)]
    fn push_builtin_frame(&mut self, id: BuiltinId, arity: usize) {
        self.push_frame(FIRST_ARGUMENT + arity);
        self.poke(slot_index(self.frame, ID), Cell::count(id.0.into()));
        self.poke(slot_index(self.frame, COUNT), Cell::count(arity));
        self.continuation = Pc::return_to_builtin();
    }

    /// The built-in of a frame, and the stack indices of its arguments.
    #[inline(always)]
    pub(super) fn builtin_in(
        &self,
        frame: usize,
    ) -> (BuiltinId, impl ExactSizeIterator<Item = usize> + use<S>) {
        let [id, arity] = [ID, COUNT].map(|slot| self.peek(slot_index(frame, slot)).index());
        (
            BuiltinId(id as u16),
            (FIRST_ARGUMENT..FIRST_ARGUMENT + arity).map(move |slot| slot_index(frame, slot)),
        )
    }

    #[inline(never)]
    pub(super) fn return_to_builtin(&mut self, pc: Pc) -> Pc {
        let (id, args) = self.builtin_in(self.frame);
        self.running = Running { id, arity: args.len(), module: atom::SYSTEM };
        args.enumerate().for_each(|(register, at)| self.registers[register] = self.peek(at));
        self.pop_frame();
        if self.burn_fuel() { self.poll(pc.next(), self.running.arity) } else { self.run_builtin(pc) }
    }

    /// The innermost frame in which a built-in waits, or the next one outside another.
    pub fn waiting_in(&self, builtin: BuiltinId, inner: Option<&Waiting>) -> Option<Waiting> {
        let first = inner.map_or(self.caller(), |inner| self.frame_at(inner.frame).caller());
        let mut frames = self.returns(first, 0).filter(|at| at.frame_kind() == FrameKind::Builtin);
        frames.find_map(|Return { frame, .. }| {
            let (id, args) = self.builtin_in(frame);
            (id == builtin).then(|| Waiting { frame, args: args.map(|at| self.peek(at)).collect() })
        })
    }

    /// The built-in that waits in a captured frame, if one does, and its arguments.
    pub fn builtin_of(&self, frame: Cell) -> Option<(BuiltinId, &[Cell])> {
        let (name, args) = self.store.struct_parts(frame)?.1.split_first()?;
        let &Point::Builtin { id, .. } = &**self.points.as_ref()?.named.get(&name.as_atom()?)? else {
            return None;
        };
        Some((id, args))
    }

    /// Makes terms of the frames above a level, which stay where they are.
    pub fn capture(&mut self, level: usize) -> Captured {
        let (mut captured, mut at, mut terms) = (Captured::default(), self.caller(), Vec::new());
        let mut guards =
            Vec::from_iter(self.cleanups_above(level).map(|it| self.choice_at(it).caller().frame));
        guards.sort_unstable();
        while at.frame > level {
            let (name, point) = self.point_at(at);
            terms.clear();
            terms.push(name.cell());
            match &*point {
                Point::Builtin { .. } => terms.extend(self.builtin_in(at.frame).1.map(|at| self.peek(at))),
                Point::Clause(layout) => {
                    if let Some(slots) = &layout.call_out {
                        captured.may_cut |= self.take_terms(at.frame, slots, &mut terms);
                        at = self.frame_at(at.frame).caller();
                    }
                    captured.may_cut |= self.take_terms(at.frame, &layout.slots, &mut terms);
                }
            }
            captured.frames.push(self.store.compound(Functor::new(atom::FRAME, terms.len()), &terms));
            captured.is_guarded |= guards.binary_search(&at.frame).is_ok();
            at = self.frame_at(at.frame).caller();
        }
        captured
    }

    fn cleanups_above(&self, level: usize) -> impl Iterator<Item = usize> {
        let outer = move |&own: &usize| {
            Some(self.choice_at(own).saved(OUTER_CLEANUP).index()).filter(|&it| it > level)
        };
        std::iter::successors(Some(self.cleanup).filter(|&it| it > level.max(level::NO_CLEANUP)), outer)
            .take_while(|&it| it != level::NO_CLEANUP)
    }

    /// Returns whether a slot holds the level of a cut.
    fn take_terms(&self, frame: usize, slots: &[(usize, Holds)], terms: &mut Vec<Cell>) -> bool {
        let kept = slots.iter().filter(|&&(_, holds)| holds == Holds::Term);
        terms.extend(kept.map(|&(slot, _)| self.peek(slot_index(frame, slot))));
        slots.iter().any(|(_, holds)| matches!(holds, Holds::Cut | Holds::SoftCut))
    }

    /// Goes on as if the frame of a built-in, and all above it, had returned. The catches in those end.
    pub fn leave_frame(&mut self, &Waiting { frame, .. }: &Waiting) {
        let catches = self.choices().map(|choice| choice.level).take_while(|&level| level > frame);
        let exits: Vec<Cell> = catches.filter_map(|level| self.active_catch(level)).collect();
        exits.into_iter().for_each(|exited| self.store.bind_unchecked(exited, Cell::NIL));
        let Return { pc, frame } = self.frame_at(frame).caller();
        self.continuation = pc;
        self.set_frame(frame);
    }

    fn point_at(&mut self, at: Return) -> (Atom, Arc<Point>) {
        let address = match at.frame_kind() {
            FrameKind::Clause => Address::Return(at.pc),
            FrameKind::CallOut => Address::CallOut(self.frame_at(at.frame).caller().pc),
            FrameKind::Builtin => {
                let (id, args) = self.builtin_in(at.frame);
                Address::Builtin(id, args.len())
            }
        };
        if let Some(known) = self.points.as_ref().and_then(|points| points.by_address.get(&address)) {
            return known.clone();
        }
        let (pc, point) = match address {
            Address::Builtin(id, arity) => (Pc::return_to_builtin(), Point::Builtin { id, arity }),
            Address::Return(pc) => (pc, Point::Clause(self.layout(pc, false))),
            Address::CallOut(pc) => (pc, Point::Clause(self.layout(pc, true))),
        };
        let (name, point) = (self.store.atoms.intern_opaque(&Opaque(Arc::new(()))), Arc::new(point));
        let points = self.points.get_or_insert_default();
        Arc::make_mut(&mut points.named).insert(name, point.clone());
        points.entries.insert(name, (pc, point.clone()));
        points.by_address.insert(address, (name, point.clone()));
        (name, point)
    }

    fn layout(&self, pc: Pc, is_call_out: bool) -> Layout {
        let (compiled, offset) = self.links.compiled_at(pc).expect("the code of a frame is held");
        let point = compiled.code.safe_point_at(offset).expect("a frame waits at a safe point");
        let live = || compiled.code.contents_at(point);
        let slots: Box<[_]> = live().filter_map(|(reg, holds)| Some((reg.slot()?.0.into(), holds))).collect();
        let registers =
            (FIXED_SLOTS..).zip(live().filter_map(|(reg, holds)| reg.register().and(Some(holds))));
        let call_out: Option<Box<[_]>> = is_call_out
            .then(|| [(BARRIER, Holds::Cut), (VERDICT, Holds::Term)].into_iter().chain(registers).collect());
        let terms =
            slots.iter().chain(call_out.iter().flatten()).filter(|(_, holds)| *holds == Holds::Term).count();
        let size = if point.has_frame { point.frame_size.into() } else { 0 };
        Layout { compiled: compiled.clone(), offset, size, slots, call_out, terms }
    }

    /// Puts captured frames on the stack, outermost first, so that the running built-in returns to the last. Returns
    /// whether all were frames.
    pub fn reinstate(&mut self, mut frames: impl Iterator<Item = Place>, cuts: Cuts) -> bool {
        let Some(mut points) = self.points.take() else { return false };
        let is_whole = frames.all(|frame| {
            let mut args = self.store.places(self.store.deref(self.store.get(frame))).iter();
            let name = args.next().and_then(|name| self.store.deref(self.store.get(name)).as_atom());
            let entry =
                name.and_then(|name| points.entry(name, |code| self.links.hold_again(&self.db, code)));
            entry.is_some_and(|(pc, point)| self.push_captured(*pc, point, args, cuts))
        });
        self.points = Some(points);
        is_whole
    }

    #[inline(always)]
    fn push_captured(
        &mut self,
        pc: Pc,
        point: &Point,
        mut args: impl DoubleEndedIterator<Item = Place> + ExactSizeIterator,
        cuts: Cuts,
    ) -> bool {
        let levels = match cuts {
            Cuts::Local => [Cell::count(self.choice), Cell::count(level::SPENT)],
            Cuts::Refused => [Cell::count(level::REFUSED); 2],
        };
        let layout = match point {
            &Point::Builtin { id, arity } if arity == args.len() => {
                self.push_builtin_frame(id, arity);
                args.zip(FIRST_ARGUMENT..)
                    .for_each(|(arg, slot)| self.poke(slot_index(self.frame, slot), self.store.get(arg)));
                return true;
            }
            Point::Clause(layout) if layout.terms == args.len() => layout,
            _ => return false,
        };
        // The terms of a call-out come first, and its frame last.
        let mut fill = |machine: &mut Self, size, slots: &[(usize, Holds)], returns_to| {
            machine.push_frame(size);
            for &(slot, holds) in slots.iter().rev() {
                let content = match holds {
                    Holds::Term => args.next_back().map_or(Cell::NIL, |arg| machine.store.get(arg)),
                    Holds::Cut => levels[0],
                    Holds::SoftCut => levels[1],
                    Holds::Catch => Cell::count(level::SPENT),
                };
                machine.poke(slot_index(machine.frame, slot), content);
            }
            machine.continuation = returns_to;
        };
        fill(self, layout.size, &layout.slots, pc);
        if let Some(slots) = &layout.call_out {
            fill(self, slots.len(), slots, Pc::resume());
        }
        true
    }
}
