//! The machine as the translation sees it at one point: which values stand for its registers, and which frames and
//! choice points exist only in the translation so far.

use crate::machine::native::flow::Live;
use crate::machine::native::ir::Value;
use crate::machine::native::types::Types;

/// An instruction of one of the unit's members.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Place {
    pub member: u16,
    pub offset: u32,
}

impl Place {
    pub fn skip(self, count: u32) -> Place {
        Place { offset: self.offset + count, ..self }
    }
}

/// What a register or a slot holds.
#[derive(Clone, Copy, PartialEq)]
pub enum Term {
    Cell(Value),
    /// A float that is not on the heap yet.
    Real(Value),
    /// A variable that is not on the heap yet. An older one has a lower number.
    Fresh(usize),
    /// That of an unwritten choice point, or else of the newest on the stack.
    Level(Option<usize>),
    /// These two are for the term that is open: the heap index of its arguments, or that they are being built.
    Reading(Value),
    Building,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Continuation {
    /// The current frame is that of this place.
    Known(Place),
    /// Nothing will return here, since the clause has a frame that says where it returns to.
    Spent(Place),
    Pc(Value),
}

/// The part of the state that backtracking restores.
#[derive(Clone, PartialEq)]
pub struct Position {
    /// By their numbers in the flow.
    pub registers: Vec<Option<Term>>,
    /// An unwritten frame, or else the current one on the stack.
    pub frame: Option<usize>,
    /// Whether that is the running clause's own.
    pub has_frame: bool,
    pub continuation: Continuation,
    pub heap_top: Value,
}

#[derive(Clone, PartialEq)]
pub struct Frame {
    pub parent: Option<usize>,
    pub continuation: Continuation,
    pub slots: Vec<Option<Term>>,
}

/// Nothing has been trailed since it was made, or it would have been written.
#[derive(Clone, PartialEq)]
pub struct Choice {
    pub alternative: Place,
    pub saved: u16,
    /// How many unwritten frames lie below it.
    pub frames: usize,
    pub position: Position,
}

/// A slot of the current frame on the stack.
#[derive(Clone, Copy, PartialEq)]
pub enum Slot {
    Holds(Value),
    /// No binding can make this untrue.
    Has(Types),
}

#[derive(Clone, PartialEq)]
pub struct State {
    pub now: Position,
    /// These two lie above all that is on the stack, oldest first.
    pub frames: Vec<Frame>,
    pub choices: Vec<Choice>,
    /// The current frame on the stack, and what is known of its slots.
    pub written_frame: Value,
    pub slots: Vec<Slot>,
    /// The twin that the newest choice point on the stack leads to, if that is known.
    pub alternative: Option<usize>,
}

/// What a value of a state is for.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Register(usize),
    HeapTop,
    Frame,
    Continuation,
    /// It belongs to an unwritten frame or choice point.
    Record,
}

impl Term {
    fn value(&mut self) -> Option<&mut Value> {
        match self {
            Term::Cell(value) | Term::Real(value) | Term::Reading(value) => Some(value),
            Term::Fresh(_) | Term::Level(_) | Term::Building => None,
        }
    }
}

impl Continuation {
    fn value(&mut self) -> Option<&mut Value> {
        if let Continuation::Pc(value) = self { Some(value) } else { None }
    }

    pub fn known(self) -> Option<Place> {
        if let Continuation::Known(place) = self { Some(place) } else { None }
    }
}

impl Position {
    /// Drops the registers that are not live. One that is live only for the sake of another path gets any value.
    pub fn keep(&mut self, live: Live) {
        self.registers.resize((u128::BITS - live.registers.leading_zeros()) as usize, None);
        for (number, term) in self.registers.iter_mut().enumerate() {
            *term = live.has(number).then(|| term.unwrap_or(Term::Cell(Value::ZERO)));
        }
    }

    fn for_each_value(&mut self, visit: &mut impl FnMut(Role, &mut Value)) {
        visit(Role::HeapTop, &mut self.heap_top);
        self.continuation.value().into_iter().for_each(|value| visit(Role::Continuation, value));
        for (number, term) in self.registers.iter_mut().enumerate() {
            term.iter_mut().filter_map(Term::value).for_each(|value| visit(Role::Register(number), value));
        }
    }
}

impl State {
    /// A state in which all is on the stack. Its values are only there to be replaced.
    pub fn written(live: Live, has_frame: bool) -> State {
        let continuation = Continuation::Pc(Value::ZERO);
        let mut now =
            Position { registers: Vec::new(), frame: None, has_frame, continuation, heap_top: Value::ZERO };
        now.keep(live);
        let (frames, choices, slots) = Default::default();
        State { now, frames, choices, written_frame: Value::ZERO, slots, alternative: None }
    }

    pub fn records(&self) -> usize {
        self.frames.len() + self.choices.len()
    }

    /// Shows each value but those of [`State::slots`], in an order that depends on none of them.
    pub fn for_each_value(&mut self, mut visit: impl FnMut(Role, &mut Value)) {
        visit(Role::Frame, &mut self.written_frame);
        self.now.for_each_value(&mut visit);
        for Frame { continuation, slots, .. } in &mut self.frames {
            let values = slots.iter_mut().flatten().filter_map(Term::value).chain(continuation.value());
            values.for_each(|value| visit(Role::Record, value));
        }
        for choice in &mut self.choices {
            choice.position.for_each_value(&mut |_, value| visit(Role::Record, value));
        }
    }

    /// All the registers and unwritten slots.
    pub fn terms(&mut self) -> impl Iterator<Item = &mut Option<Term>> {
        let saved = self.choices.iter_mut().flat_map(|choice| &mut choice.position.registers);
        self.now
            .registers
            .iter_mut()
            .chain(self.frames.iter_mut().flat_map(|frame| &mut frame.slots))
            .chain(saved)
    }

    pub fn replace(&mut self, old: Term, new: Term) {
        self.terms().flatten().filter(|term| **term == old).for_each(|term| *term = new);
    }

    /// The numbers of the fresh variables, in order.
    pub fn fresh(&mut self) -> Vec<usize> {
        let number = |term: &mut Term| if let Term::Fresh(number) = *term { Some(number) } else { None };
        let mut numbers = Vec::from_iter(self.terms().flatten().filter_map(number));
        numbers.sort_unstable();
        numbers.dedup();
        numbers
    }

    pub fn newest_level(&self) -> Term {
        Term::Level(self.choices.len().checked_sub(1))
    }

    /// Keeps only the oldest of the unwritten choice points.
    pub fn keep_choices(&mut self, count: usize) {
        self.choices.truncate(count);
        let is_gone = |term: &mut Term| matches!(*term, Term::Level(Some(own)) if own >= count);
        self.terms().for_each(|term| _ = term.take_if(is_gone));
        self.drop_dead_frames();
    }

    pub fn drop_dead_frames(&mut self) {
        let protected = self.choices.last().map_or(0, |choice| choice.frames);
        self.frames.truncate(protected.max(self.now.frame.map_or(0, |own| own + 1)));
    }

    /// Drops what will not be read. `live_at` says what another place reads.
    pub fn prune(&mut self, live: Live, live_at: impl Fn(Place) -> Live) {
        self.now.keep(live);
        let (mut needed, mut written) = (vec![0; self.frames.len()], 0);
        let on_return = |to: Continuation| to.known().map_or(0, |place| live_at(place).slots);
        let waiting = self.choices.iter().map(|choice| (&choice.position, live_at(choice.alternative)));
        for (position, live) in waiting.chain([(&self.now, live)]) {
            let mut slots = if position.has_frame { live.slots } else { on_return(position.continuation) };
            for own in std::iter::successors(position.frame, |&own| self.frames[own].parent) {
                needed[own] |= std::mem::replace(&mut slots, on_return(self.frames[own].continuation));
            }
            written |= slots;
        }
        let is_dead = |needed: u128, slot: usize| needed >> slot & 1 == 0;
        for (frame, needed) in self.frames.iter_mut().zip(needed) {
            frame.slots.iter_mut().enumerate().filter(|it| is_dead(needed, it.0)).for_each(|it| *it.1 = None);
        }
        let dead = self.slots.iter_mut().enumerate().filter(|it| is_dead(written, it.0));
        dead.for_each(|it| *it.1 = Slot::Has(Types::ANY));
        for (rank, number) in self.fresh().into_iter().enumerate() {
            self.replace(Term::Fresh(number), Term::Fresh(rank));
        }
    }
}
