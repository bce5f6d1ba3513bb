//! Frames and choice points: making them in the state, writing them to the stack, and going back to them.

use super::state::{Choice, Continuation, Frame, Position, Slot, Term};
use super::{Goes, Place, Translator};
use crate::code::Register;
use crate::machine::native::context::cause;
use crate::machine::native::flow::{self, BARRIER};
use crate::machine::native::ir::{Address, End, Integer, Op, Relation, Value};
use crate::machine::native::types::Types;
use crate::machine::stack::{ALWAYS_SAVED, choice, frame};
use crate::term::Tag;
use crate::term::raw::TRAIL_ENTRY_BYTES;

/// No more are kept unwritten.
const MOST_RECORDS: usize = 6;

pub fn slot_field(slot: usize) -> usize {
    frame::FIELDS + 1 + slot
}

pub fn saved_field(register: usize) -> usize {
    choice::FIELDS + 1 + register
}

impl Translator<'_> {
    fn stack_address(&mut self, record: Value, field: usize) -> Address {
        Address::Indexed(self.field(self.layout.stack).def, record - field as i64)
    }

    pub(super) fn peek(&mut self, record: Value, field: usize) -> Value {
        let address = self.stack_address(record, field);
        self.emit(Op::Load(address))
    }

    pub(super) fn poke(&mut self, record: Value, field: usize, value: Value) {
        let address = self.stack_address(record, field);
        self.perform(Op::Store(address, value));
    }

    /// The newest choice point on the stack.
    pub(super) fn written_choice(&mut self) -> Value {
        self.compute(Op::Load(Address::Machine(self.layout.choice)))
    }

    pub(super) fn written_level(&mut self) -> Value {
        let choice = self.written_choice();
        self.tagged(Tag::Int, choice)
    }

    /// Makes another choice point on the stack the newest, given where the heap ended when that was made.
    fn set_written_choice(&mut self, choice: Value, heap_top: Value) {
        self.effect();
        if self.path.state.terms().any(|term| *term == Some(Term::Level(None))) {
            let level = Term::Cell(self.written_level());
            self.path.state.replace(Term::Level(None), level);
        }
        self.store(self.layout.choice, choice);
        self.store(self.layout.boundary, heap_top);
        self.path.results.push((Op::Load(Address::Machine(self.layout.choice)), choice));
        self.path.results.push((Op::Load(Address::Machine(self.layout.boundary)), heap_top));
        self.path.state.alternative = None;
    }

    /// Where backtracking to a choice point on the stack leaves the top of the heap.
    pub(super) fn heap_top_of(&mut self, choice: Value) -> Value {
        let (own, floor) = (self.peek(choice, choice::HEAP_TOP), self.field(self.layout.floor));
        self.integer(Integer::Max, own, floor)
    }

    pub(super) fn drop_choices_to(&mut self, choice: Value) {
        self.path.state.keep_choices(0);
        let (own, least) = (self.peek(choice, choice::HEAP_TOP), self.field(self.layout.least_boundary));
        let boundary = self.integer(Integer::Max, own, least);
        self.set_written_choice(choice, boundary);
    }

    pub(super) fn pop_choice(&mut self) {
        self.is_midway = true;
        if let Some(rest) = self.path.state.choices.len().checked_sub(1) {
            return self.path.state.keep_choices(rest);
        }
        let own = self.written_choice();
        let previous = self.peek(own, choice::PREVIOUS);
        self.drop_choices_to(previous);
    }

    fn stack_top(&mut self) -> Value {
        let choice = self.written_choice();
        self.integer(Integer::Max, self.path.state.written_frame, choice)
    }

    /// Makes sure that the records can be written, even in the middle of the instruction.
    pub(super) fn mind_stack(&mut self) {
        if !std::mem::replace(&mut self.path.has_stack_room, true) {
            let (top, room) = (self.stack_top(), self.field(self.layout.stack_room));
            self.guard_for(cause::ROOM, !Relation::Below.of(room, top));
        }
    }

    /// Comes first in an instruction that makes a record.
    pub(super) fn expect_record(&mut self) {
        if self.path.state.records() >= MOST_RECORDS {
            self.write_records();
        }
    }

    pub(super) fn push_frame(&mut self, size: u16) {
        self.expect_record();
        let state = &mut self.path.state;
        let Position { frame: parent, continuation, .. } = state.now;
        state.frames.push(Frame { parent, continuation, slots: vec![None; size.into()] });
        (state.now.frame, state.now.has_frame) = (Some(state.frames.len() - 1), true);
        state.now.continuation = continuation.known().map_or(continuation, Continuation::Spent);
        self.is_midway = true;
    }

    /// Comes first in an instruction that pops the frame.
    pub(super) fn expect_pop(&mut self) {
        if self.path.state.now.frame.is_none() {
            self.write_choices();
        }
    }

    pub(super) fn pop_frame(&mut self) {
        if let Some(own) = self.path.state.now.frame {
            let state = &mut self.path.state;
            (state.now.frame, state.now.continuation) =
                (state.frames[own].parent, state.frames[own].continuation);
            state.drop_dead_frames();
        } else {
            let own = self.path.state.written_frame;
            self.path.state.now.continuation = Continuation::Pc(self.peek(own, frame::CONTINUATION));
            self.path.state.written_frame = self.peek(own, frame::PARENT);
            self.path.state.slots.clear();
        }
        (self.path.state.now.has_frame, self.is_midway) = (false, true);
    }

    /// Comes first in an instruction that makes a choice point.
    pub(super) fn expect_choice(&mut self) {
        self.expect_record();
        self.box_all();
        if !self.is_hot(self.at) {
            self.mind_stack();
        }
    }

    pub(super) fn push_choice(&mut self, saved: u16, alternative: Place) {
        self.push_choice_from(self.path.state.now.clone(), saved, alternative);
    }

    pub(super) fn push_choice_from(&mut self, mut position: Position, saved: u16, alternative: Place) {
        position.keep(self.live_at(alternative));
        let state = &mut self.path.state;
        state.choices.push(Choice { alternative, saved, frames: state.frames.len(), position });
        self.path
            .types
            .iter_mut()
            .filter(|it| it.1.meets(Types::VARIABLE))
            .for_each(|it| it.1 = it.1 | Types::OLD);
        self.is_midway = true;
        // That takes the least code.
        if !self.is_hot(self.at) && self.path.has_stack_room {
            self.write_records();
        }
    }

    /// Changes what the newest choice point has saved.
    pub(super) fn resave(&mut self, register: Register, cell: Value) {
        if let Some(choice) = self.path.state.choices.last_mut() {
            choice.position.registers[flow::number(register)] = Some(Term::Cell(cell));
        } else {
            self.effect();
            let choice = self.written_choice();
            self.poke(choice, saved_field(register.0.into()), cell);
        }
        self.is_midway = true;
    }

    pub(super) fn prune(&mut self) {
        let members = &self.plan.members;
        self.path
            .state
            .prune(self.live, |place| members[usize::from(place.member)].flow.live[place.offset as usize]);
    }

    /// Leaves nothing in the state that the interpreter could not see.
    pub(super) fn write_all(&mut self) {
        self.prune();
        self.write_records();
        self.box_all();
    }

    /// Comes before anything that may be trailed.
    pub(super) fn write_choices(&mut self) {
        if !self.path.state.choices.is_empty() {
            self.write_records();
        }
    }

    /// Puts the unwritten frames and choice points on the stack.
    pub(super) fn write_records(&mut self) {
        if self.path.state.records() == 0 {
            return;
        }
        self.mind_stack();
        self.path.has_stack_room = false;
        // A frame that has been popped since the checkpoint may lie where these go.
        self.effect();
        self.box_all();
        let (frame_tops, choice_tops) = self.lay_records_out();
        let levels = Vec::from_iter(choice_tops.iter().map(|&top| Term::Cell(self.tagged(Tag::Int, top))));
        for term in self.path.state.terms().flatten() {
            *term = if let Term::Level(Some(own)) = *term { levels[own] } else { *term };
        }
        let written_frame = self.path.state.written_frame;
        let top_of = |frame: Option<usize>| frame.map_or(written_frame, |own| frame_tops[own]);
        for (Frame { parent, continuation, slots }, &top) in
            self.path.state.frames.clone().into_iter().zip(&frame_tops)
        {
            let continuation = self.address_of(continuation, parent);
            self.poke(top, frame::CONTINUATION, continuation);
            self.poke(top, frame::PARENT, top_of(parent));
            self.write_terms(top, slots.into_iter().enumerate().map(|(slot, term)| (slot_field(slot), term)));
        }
        let (mut previous, mut newest) = (self.written_choice(), None);
        for (own, top) in self.path.state.choices.clone().into_iter().zip(choice_tops) {
            let alternative = self.write_choice(&own, top, [previous, top_of(own.position.frame)]);
            (previous, newest) = (top, Some((own.position.heap_top, alternative)));
        }
        if let Some(own) = self.path.state.now.frame.take() {
            self.path.state.slots = self.slots_of(Some(own));
            self.path.state.written_frame = frame_tops[own];
        }
        self.path.state.frames.clear();
        self.path.state.choices.clear();
        if let Some((heap_top, alternative)) = newest {
            self.set_written_choice(previous, heap_top);
            self.path.state.alternative = alternative;
        }
    }

    /// The tops that the frames and the choice points will have.
    fn lay_records_out(&mut self) -> (Vec<Value>, Vec<Value>) {
        let (mut top, mut frame_tops, mut choice_tops) = (self.stack_top(), Vec::new(), Vec::new());
        let mut claim = |cells: usize| {
            top = top + cells as i64;
            top
        };
        let state = &self.path.state;
        for below in 0..=state.frames.len() {
            let choices = state.choices.iter().filter(|own| own.frames == below);
            choice_tops.extend(choices.map(|own| claim(choice::FIELDS + ALWAYS_SAVED.max(own.saved.into()))));
            frame_tops.extend(state.frames.get(below).map(|own| claim(frame::FIELDS + own.slots.len())));
        }
        (frame_tops, choice_tops)
    }

    fn write_terms(&mut self, top: Value, fields: impl Iterator<Item = (usize, Option<Term>)>) {
        for (field, term) in fields.filter_map(|(field, term)| Some((field, term?))) {
            let cell = self.cell_of(term);
            self.poke(top, field, cell);
        }
    }

    /// Gives the number of its alternative, if that has code.
    fn write_choice(&mut self, own: &Choice, top: Value, [previous, frame]: [Value; 2]) -> Option<usize> {
        let (alternative, twin) = self.alternative(own.alternative, &own.position);
        let (next, start) = (self.field(self.layout.trail_next), self.field(self.layout.trail_start));
        let trail_bytes = self.emit(Op::Integer(Integer::Subtract, next, start));
        let fields = [
            (choice::ALTERNATIVE, alternative),
            (choice::PREVIOUS, previous),
            (choice::FRAME, frame),
            (choice::CONTINUATION, self.address_of(own.position.continuation, own.position.frame)),
            (choice::HEAP_TOP, own.position.heap_top),
            (
                choice::TRAIL_TOP,
                self.integer(Integer::Right, trail_bytes, i64::from(TRAIL_ENTRY_BYTES.ilog2())),
            ),
            (choice::SAVED, i64::from(own.saved).into()),
        ];
        self.forget_trail();
        fields.into_iter().for_each(|(field, value)| self.poke(top, field, value));
        let saved =
            |register| own.position.registers.get(flow::number(Register(register))).copied().flatten();
        self.write_terms(top, (0..own.saved).map(|register| (saved_field(register.into()), saved(register))));
        twin
    }

    /// What is known of the slots of a frame, once it is on the stack.
    pub(super) fn slots_of(&self, frame: Option<usize>) -> Vec<Slot> {
        let slot = |term: &Option<Term>| match *term {
            Some(Term::Cell(cell)) if self.types(cell).is_within(Types::NONVAR) => {
                Slot::Has(self.types(cell))
            }
            Some(Term::Cell(cell)) => Slot::Holds(cell),
            _ => Slot::Has(Types::ANY),
        };
        let state = &self.path.state;
        frame.map_or_else(|| state.slots.clone(), |own| state.frames[own].slots.iter().map(slot).collect())
    }

    /// Where the running predicate returns to. All frames must be on the stack.
    pub(super) fn continuation(&mut self) -> Value {
        self.address_of(self.path.state.now.continuation, None)
    }

    pub(super) fn fail(&mut self) {
        self.check_floats();
        if let Some(own) = self.path.state.choices.last() {
            let alternative = own.alternative;
            if self.count_at(alternative) == 0 {
                return self.fail_to_unseen();
            }
            self.go_back();
            self.path.meetings += 2;
            return self.conclude(Err(Goes::To(alternative)));
        } else if let Some(version) = self.path.state.alternative.and_then(|twin| self.twins[twin].version) {
            return self.end(End::Jump(version, Vec::new()));
        }
        let choice = self.written_choice();
        let pc = self.peek(choice, choice::ALTERNATIVE);
        self.end(End::Go { pc: Some(pc), instead: pc, variables: self.tops() });
    }

    fn fail_to_unseen(&mut self) {
        if self.path.checkpoint.is_none() {
            self.go_back();
            self.move_to(self.path.state.choices.last().map_or(self.at, |own| own.alternative));
        }
        let exit = self.exit(cause::UNSEEN);
        self.end(End::Exit(exit));
    }

    /// Restores the state of the newest choice point, which is unwritten. The heap above its top will be used again.
    fn go_back(&mut self) {
        let state = &mut self.path.state;
        if let Some(own) = state.choices.last() {
            state.now = own.position.clone();
            state.frames.truncate(own.frames);
        }
        self.path.cells.clear();
        self.forget(|op| matches!(op, Op::Load(Address::Heap(_)) | Op::LoadReal(_) | Op::Deref { .. }));
        self.path.checkpoint = None;
    }

    pub(super) fn forget(&mut self, is_stale: impl Fn(&Op) -> bool) {
        self.path.results.retain(|it| !is_stale(&it.0));
    }

    /// The next entry may move the trail.
    pub(super) fn forget_trail(&mut self) {
        let words = [self.layout.trail_start, self.layout.trail_next];
        self.forget(|op| matches!(op, Op::Field(word) if words.contains(word)));
    }

    pub(super) fn set_barrier(&mut self, level: Term) {
        self.set_numbered(BARRIER, level);
    }
}
