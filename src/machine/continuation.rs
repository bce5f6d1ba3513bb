//! Continuations: frames that are taken off the stack as terms, and put back later.
//!
//! A frame becomes `'$frame'(Point, Term, ...)`, with the terms that are live in it. Its point is an atom that no text
//! finds, and that keeps the code for as long as anything names it. No level of a choice point goes into a term, so
//! whatever a program does to one, it cannot cut to a choice point that is gone.
//!
//! Each `catch/3` that a clause is in becomes such a term too, for its recovery, and lies just outside the clause's own.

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
use crate::error::Result;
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
    Builtin {
        id: BuiltinId,
        arity: usize,
    },
    Clause(Layout),
    /// The alternative of a `catch/3`.
    Recovery(Layout),
}

struct Layout {
    compiled: Arc<Compiled>,
    offset: usize,
    /// That of the clause's frame, if it has one.
    size: Option<usize>,
    /// The slots that are live.
    slots: Box<[(usize, Holds)]>,
    /// If the clause waits in the middle, the slots of the call-out's frame.
    call_out: Option<Box<[(usize, Holds)]>>,
    /// For a recovery, the registers that its choice point saves.
    saved: Box<[(usize, Holds)]>,
    terms: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Address {
    Builtin(BuiltinId, usize),
    Return(Pc),
    CallOut(Pc),
    Recovery(Pc),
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
            Point::Recovery(Layout { compiled, offset, .. }) => {
                let pc = hold(compiled.clone()).skip(*offset);
                (Address::Recovery(pc), pc)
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
                if let Point::Clause(layout) | Point::Recovery(layout) = &*self.named[name] {
                    layout.compiled.code.atoms.iter().for_each(|&atom| marks.mark(atom));
                }
            }
        }
        unseen.iter().for_each(|name| _ = Arc::make_mut(&mut self.named).remove(name));
    }
}

/// Adds what some slots or registers hold, and returns whether one holds the level of a cut. That of a catch becomes its
/// position among those `around` the clause.
fn take_terms(
    places: &[(usize, Holds)],
    around: &[(usize, usize)],
    terms: &mut Vec<Cell>,
    read: impl Fn(usize) -> Cell,
) -> bool {
    terms.extend(places.iter().filter_map(|&(place, holds)| match holds {
        Holds::Term => Some(read(place)),
        Holds::Catch => Some(Cell::count(around.iter().take_while(|it| it.1 != read(place).index()).count())),
        Holds::Cut | Holds::SoftCut => None,
    }));
    places.iter().any(|(_, holds)| matches!(holds, Holds::Cut | Holds::SoftCut))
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

    fn point_of(&self, frame: Cell) -> Option<(&Point, &[Cell])> {
        let (name, args) = self.store.struct_parts(frame)?.1.split_first()?;
        Some((self.points.as_ref()?.named.get(&name.as_atom()?)?, args))
    }

    /// The built-in that waits in a captured frame, if one does, and its arguments.
    pub fn builtin_of(&self, frame: Cell) -> Option<(BuiltinId, &[Cell])> {
        let (&Point::Builtin { id, .. }, args) = self.point_of(frame)? else { return None };
        Some((id, args))
    }

    /// Whether a captured frame is that of a recovery.
    pub fn is_recovery(&self, frame: Cell) -> bool {
        matches!(self.point_of(frame), Some((Point::Recovery(_), _)))
    }

    /// Makes terms of the frames above a level, which stay where they are.
    pub fn capture(&mut self, level: usize) -> Result<Captured> {
        let (mut captured, mut at, mut terms) = (Captured::default(), self.caller(), Vec::new());
        let mut guards =
            Vec::from_iter(self.cleanups_above(level).map(|it| self.choice_at(it).caller().frame));
        guards.sort_unstable();
        let mut catches = self.catches_above(level);
        while at.frame > level {
            let (name, point) = self.point_at(self.address_of(at));
            let is_call_out = at.frame_kind() == FrameKind::CallOut;
            let own = if is_call_out { self.frame_at(at.frame).caller().frame } else { at.frame };
            let caller = self.frame_at(own).caller();
            let around = catches.split_off(catches.partition_point(|&(frame, _)| frame < caller.frame));
            terms.clear();
            terms.push(name.cell());
            if let Point::Clause(layout) = &*point {
                for (frame, slots) in
                    layout.call_out.iter().map(|it| (at.frame, it)).chain([(own, &layout.slots)])
                {
                    captured.may_cut |=
                        take_terms(slots, &around, &mut terms, |slot| self.peek(slot_index(frame, slot)));
                }
            } else {
                terms.extend(self.builtin_in(own).1.map(|at| self.peek(at)));
            }
            captured.frames.push(self.store.compound(Functor::new(atom::FRAME, terms.len()), &terms));
            for position in (0..around.len()).rev() {
                captured.frames.push(self.capture_recovery(around[position].1, &around[..position])?);
            }
            captured.is_guarded |= guards.binary_search(&own).is_ok();
            at = caller;
        }
        Ok(captured)
    }

    /// The catches above a level whose goals are running, outermost first: the frame of each one's caller, and its level.
    fn catches_above(&self, level: usize) -> Vec<(usize, usize)> {
        let running = self
            .choices()
            .take_while(|it| it.level > level)
            .filter(|it| self.active_catch(it.level).is_some());
        let mut catches = Vec::from_iter(running.map(|choice| {
            let (frame, has_frame) = (choice.caller().frame, self.links.live_at(choice.alternative()).0);
            (if has_frame { self.frame_at(frame).caller().frame } else { frame }, choice.level)
        }));
        catches.reverse();
        catches
    }

    fn capture_recovery(&mut self, level: usize, around: &[(usize, usize)]) -> Result<Cell> {
        let (name, point) = self.point_at(Address::Recovery(self.choice_at(level).alternative()));
        let (choice, mut terms) = (self.choice_at(level), vec![name.cell()]);
        if let Point::Recovery(layout) = &*point {
            take_terms(&layout.saved, around, &mut terms, |register| choice.saved(register));
            take_terms(&layout.slots, around, &mut terms, |slot| {
                self.peek(slot_index(choice.caller().frame, slot))
            });
        }
        let (trail_top, frame) =
            (choice.tops().1, self.store.compound(Functor::new(atom::FRAME, terms.len()), &terms));
        // It starts from the state at entry, which no trail will bring back.
        Ok(if self.db.has_arrays { self.store.with_older_arrays(frame, trail_top)? } else { frame })
    }

    fn cleanups_above(&self, level: usize) -> impl Iterator<Item = usize> {
        let outer = move |&own: &usize| {
            Some(self.choice_at(own).saved(OUTER_CLEANUP).index()).filter(|&it| it > level)
        };
        std::iter::successors(Some(self.cleanup).filter(|&it| it > level.max(level::NO_CLEANUP)), outer)
            .take_while(|&it| it != level::NO_CLEANUP)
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

    fn address_of(&self, at: Return) -> Address {
        match at.frame_kind() {
            FrameKind::Clause => Address::Return(at.pc),
            FrameKind::CallOut => Address::CallOut(self.frame_at(at.frame).caller().pc),
            FrameKind::Builtin => {
                let (id, args) = self.builtin_in(at.frame);
                Address::Builtin(id, args.len())
            }
        }
    }

    /// Whether a captured frame has an atom, or its code has.
    pub fn frame_names(&self, frame: Cell, atom: Atom) -> bool {
        let is_in_code = |name: Atom| match self
            .points
            .as_ref()
            .and_then(|points| points.named.get(&name))
            .map(Arc::as_ref)
        {
            Some(Point::Clause(layout) | Point::Recovery(layout)) => {
                layout.compiled.code.atoms.contains(&atom)
            }
            _ => false,
        };
        self.store
            .any_subterm(frame, |part| part.as_atom().is_some_and(|name| name == atom || is_in_code(name)))
    }

    fn point_at(&mut self, address: Address) -> (Atom, Arc<Point>) {
        if let Some(known) = self.points.as_ref().and_then(|points| points.by_address.get(&address)) {
            return known.clone();
        }
        let (pc, point) = match address {
            Address::Builtin(id, arity) => (Pc::return_to_builtin(), Point::Builtin { id, arity }),
            Address::Return(pc) | Address::CallOut(pc) => (pc, Point::Clause(self.layout(pc, address))),
            Address::Recovery(pc) => (pc, Point::Recovery(self.layout(pc, address))),
        };
        let (name, point) = (self.store.atoms.intern_opaque(&Opaque(Arc::new(()))), Arc::new(point));
        let points = self.points.get_or_insert_default();
        Arc::make_mut(&mut points.named).insert(name, point.clone());
        points.entries.insert(name, (pc, point.clone()));
        points.by_address.insert(address, (name, point.clone()));
        (name, point)
    }

    fn layout(&self, pc: Pc, address: Address) -> Layout {
        let (compiled, offset) = self.links.compiled_at(pc).expect("the code of a frame is held");
        let point = compiled.code.safe_point_at(offset).expect("a frame waits at a safe point");
        let live = || compiled.code.contents_at(point);
        let slots: Box<[_]> = live().filter_map(|(reg, holds)| Some((reg.slot()?.0.into(), holds))).collect();
        let registers =
            (FIXED_SLOTS..).zip(live().filter_map(|(reg, holds)| reg.register().and(Some(holds))));
        let call_out: Option<Box<[_]>> = matches!(address, Address::CallOut(_))
            .then(|| [(BARRIER, Holds::Cut), (VERDICT, Holds::Term)].into_iter().chain(registers).collect());
        let saved = live().filter_map(|(reg, holds)| Some((reg.register()?.0.into(), holds)));
        let saved: Box<[_]> = saved.filter(|_| matches!(address, Address::Recovery(_))).collect();
        let all = slots.iter().chain(call_out.iter().flatten()).chain(&saved);
        let terms = all.filter(|(_, holds)| matches!(holds, Holds::Term | Holds::Catch)).count();
        let size = point.has_frame.then_some(point.frame_size.into());
        Layout { compiled: compiled.clone(), offset, size, slots, call_out, saved, terms }
    }

    /// Puts captured frames on the stack, outermost first, so that the running built-in returns to the last. Returns
    /// whether all were frames.
    pub fn reinstate(&mut self, mut frames: impl Iterator<Item = Place>, cuts: Cuts) -> bool {
        let Some(mut points) = self.points.take() else { return false };
        let mut catches = Vec::new();
        let is_whole = frames.all(|frame| {
            let mut args = self.store.places(self.store.deref(self.store.get(frame))).iter();
            let name = args.next().and_then(|name| self.store.deref(self.store.get(name)).as_atom());
            let entry =
                name.and_then(|name| points.entry(name, |code| self.links.hold_again(&self.db, code)));
            entry.is_some_and(|(pc, point)| self.push_captured(*pc, point, args, cuts, &mut catches))
        });
        self.points = Some(points);
        is_whole
    }

    /// `catches` has the levels of the recoveries that have been put back for the next clause.
    #[inline(always)]
    fn push_captured(
        &mut self,
        pc: Pc,
        point: &Point,
        mut args: impl DoubleEndedIterator<Item = Place> + ExactSizeIterator,
        cuts: Cuts,
        catches: &mut Vec<usize>,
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
            Point::Clause(layout) | Point::Recovery(layout) if layout.terms == args.len() => layout,
            _ => return false,
        };
        // The terms of the clause's frame come last.
        let mut content = |machine: &Self, holds| {
            let mut term = || args.next_back().map_or(Cell::NIL, |arg| machine.store.get(arg));
            match holds {
                Holds::Term => term(),
                Holds::Cut => levels[0],
                Holds::SoftCut => levels[1],
                Holds::Catch => {
                    let own = machine.store.deref(term()).as_int().and_then(|at| catches.get(at as usize));
                    Cell::count(own.copied().unwrap_or(level::SPENT))
                }
            }
        };
        let mut fill = |machine: &mut Self, size, slots: &[(usize, Holds)]| {
            machine.push_frame(size);
            for &(slot, holds) in slots.iter().rev() {
                machine.poke(slot_index(machine.frame, slot), content(machine, holds));
            }
        };
        if let Point::Clause(_) = point {
            fill(self, layout.size.unwrap_or_default(), &layout.slots);
            self.continuation = pc;
            if let Some(slots) = &layout.call_out {
                fill(self, slots.len(), slots);
                self.continuation = Pc::resume();
            }
            catches.clear();
            return true;
        }
        layout.size.into_iter().for_each(|size| fill(self, size, &layout.slots));
        layout
            .saved
            .iter()
            .rev()
            .for_each(|&(register, holds)| self.registers[register] = content(self, holds));
        catches.push(self.catch_again(pc, layout.saved.iter().map(|it| it.0 + 1).max().unwrap_or_default()));
        if layout.size.is_some() {
            self.pop_frame();
        }
        true
    }
}
