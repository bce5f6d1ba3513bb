//! Where paths meet. A hot place has a few versions, each for what its paths know; a cold one has a general one.

use super::exits::twin_address;
use super::paths::Path;
use super::records::saved_field;
use super::state::{Continuation, Position, Role, Slot, State, Term};
use super::{Action, Place, Task, Translator, Twin};
use crate::code::{Control, Effect, Instruction};
use crate::machine::native::context::spare;
use crate::machine::native::flow::{self, BARRIER};
use crate::machine::native::ir::{self, End, Integer, Op, Value, VersionId};
use crate::machine::native::types::Types;
use crate::machine::stack::choice;
use crate::term::raw::TRAIL_ENTRY_BYTES;

/// How many versions of one shape a hot place may have for the sake of types, and how many in all before a path has to
/// take the general shape.
const MOST_ALIKE: usize = 2;
const MOST_VERSIONS: usize = 12;

/// A state with more values is quicker on the stack.
const MOST_VALUES: usize = 48;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Plain,
    /// It counts a call first.
    Start,
    /// It has no parameters, but restores the state from the newest choice point on the stack.
    Alternative,
}

#[derive(Clone, Copy, PartialEq)]
struct Leaf {
    types: Types,
    /// The first that has the same value.
    first: usize,
}

/// What a version assumes.
#[derive(Clone)]
struct Signature {
    /// A state without its values, which the leaves describe, and without what the other fields do.
    shape: State,
    leaves: Vec<Leaf>,
    slots: Vec<Types>,
    alternative: Option<usize>,
}

pub struct Version {
    place: Place,
    kind: Kind,
    signature: Signature,
    twin: Option<usize>,
}

impl Signature {
    /// It assumes nothing but the shape of a state.
    fn general(mut shape: State) -> Signature {
        let mut leaves = Vec::new();
        shape.for_each_value(|_, value| {
            *value = Value::ZERO;
            leaves.push(Leaf { types: Types::ANY, first: leaves.len() });
        });
        (shape.slots, shape.alternative) = (Vec::new(), None);
        Signature { shape, leaves, slots: Vec::new(), alternative: None }
    }

    fn slot(&self, slot: usize) -> Types {
        self.slots.get(slot).copied().unwrap_or(Types::ANY)
    }

    /// What holds of both this and another of its shape.
    fn meet(&self, other: &Signature) -> Signature {
        let leaf = |at: usize| {
            let (own, theirs) = (self.leaves[at], other.leaves[at]);
            let is_same =
                |it: usize| (self.leaves[it].first, other.leaves[it].first) == (own.first, theirs.first);
            let (first, types) = ((0..at).find(|&it| is_same(it)).unwrap_or(at), own.types | theirs.types);
            let is_split = first != own.first || first != theirs.first;
            Leaf {
                types: if is_split && types.meets(Types::VARIABLE) { types | Types::ALIASED } else { types },
                first,
            }
        };
        Signature {
            shape: self.shape.clone(),
            leaves: (0..self.leaves.len()).map(leaf).collect(),
            slots: (0..self.slots.len()).map(|slot| self.slot(slot) | other.slot(slot)).collect(),
            alternative: self.alternative.filter(|_| self.alternative == other.alternative),
        }
    }

    /// How much of what another of its shape knows would be lost here, unless this assumes more.
    fn loss(&self, known: &Signature) -> Option<usize> {
        let mut loss = usize::from(self.alternative != known.alternative);
        let mut admit =
            |own: Types, theirs: Types| (own | theirs == own).then(|| loss += usize::from(own != theirs));
        for (own, theirs) in self.leaves.iter().zip(&known.leaves) {
            let is_split = own.first != theirs.first && theirs.types.meets(Types::VARIABLE);
            admit(own.types, if is_split { theirs.types | Types::ALIASED } else { theirs.types })?;
            (known.leaves[own.first].first == theirs.first).then_some(())?;
        }
        (0..self.slots.len().max(known.slots.len()))
            .try_for_each(|slot| admit(self.slot(slot), known.slot(slot)))?;
        self.alternative.is_none_or(|own| Some(own) == known.alternative).then_some(loss)
    }
}

/// Only that a variable has a cell of its own is worth knowing everywhere.
fn when_cold(types: Types) -> Types {
    if types.is_within(Types::VARIABLE) { types } else { Types::ANY }
}

impl Translator<'_> {
    fn version(&self, id: VersionId) -> &Version {
        &self.versions[id.0 as usize]
    }

    fn values(state: &mut State) -> Vec<Value> {
        let mut values = Vec::new();
        state.for_each_value(|_, value| values.push(*value));
        values
    }

    /// What the live ones of some slots are known to hold at a place, whatever gets bound before then.
    fn slot_types(&self, slots: &[Slot], place: Place, live: u128) -> Vec<Types> {
        let types = |(at, slot): (usize, &Slot)| match *slot {
            _ if live >> at & 1 == 0 => Types::ANY,
            Slot::Has(types) => types,
            Slot::Holds(cell) if self.types(cell).meets(Types::VARIABLE) => self.types(cell).lasting(),
            Slot::Holds(cell) => self.types(cell),
        };
        let all = slots.iter().enumerate().map(types);
        if self.is_hot(place) { all.collect() } else { all.map(when_cold).collect() }
    }

    /// All that the path knows of a state.
    fn signature(&self, mut state: State) -> Signature {
        let (values, alternative) = (Self::values(&mut state), state.alternative);
        let slots = self.slot_types(&state.slots, self.at, u128::MAX);
        let leaf = |(at, &value): (usize, &Value)| {
            // Two integers are mostly equal by chance, as when a loop starts.
            let is_shared = !value.def.is_constant() && self.types(value) != Types::INT;
            let first = values.iter().position(|&other| is_shared && other == value);
            Leaf { types: self.types(value), first: first.unwrap_or(at) }
        };
        let leaves = values.iter().enumerate().map(leaf).collect();
        Signature { leaves, slots, alternative, ..Signature::general(state) }
    }

    fn versions_at(&self, place: Place) -> impl Iterator<Item = (VersionId, &Version)> {
        self.versions_at.get(&place).into_iter().flatten().map(|&id| (id, self.version(id)))
    }

    /// Whether a place has a version of a shape, or room for one.
    fn admits(&self, place: Place, shape: &State) -> bool {
        self.versions_at(place).count() < MOST_VERSIONS
            || self.versions_at(place).any(|it| it.1.signature.shape == *shape)
    }

    /// The best version for what is known, which is a new one while the place has few.
    fn choose(&mut self, place: Place, kind: Kind, known: Signature, is_public: bool) -> VersionId {
        let is_alike = |own: &Version| {
            own.kind == kind && (own.twin.is_some() || !is_public) && own.signature.shape == known.shape
        };
        let alike = Vec::from_iter(self.versions_at(place).filter(|it| is_alike(it.1)));
        let limit = if self.is_hot(place) { MOST_ALIKE + usize::from(kind == Kind::Start) } else { 1 };
        let best = alike
            .iter()
            .filter_map(|(id, own)| Some((own.signature.loss(&known)?, *id)))
            .min_by_key(|it| it.0);
        let signature = match (best, alike.last()) {
            (Some((loss, id)), _) if loss == 0 || alike.len() >= limit => return id,
            (_, Some((_, last))) if (limit..limit + 2).contains(&alike.len()) => known.meet(&last.signature),
            _ if alike.len() < limit => known,
            _ => Signature::general(known.shape),
        };
        self.add_version(place, kind, signature, is_public)
    }

    fn add_version(&mut self, place: Place, kind: Kind, signature: Signature, is_public: bool) -> VersionId {
        let id = VersionId(self.versions.len() as u32);
        let twin = is_public.then_some(self.twins.len());
        if is_public {
            let is_start = kind == Kind::Start;
            self.twins.push(Twin {
                place,
                action: Action::Resume,
                version: Some(id),
                is_entry: false,
                is_start,
            });
        }
        let block = self.graph.new_block(1.0, self.count_at(place));
        self.graph.versions.push(ir::Version { block, parameters: Vec::new(), is_public });
        self.versions.push(Version { place, kind, signature, twin });
        self.versions_at.entry(place).or_default().push(id);
        self.add_task(place, Task::Begin(id));
        id
    }

    /// Ends the path in hand with a jump to a version of its place.
    pub(super) fn arrive(&mut self, kind: Kind) {
        self.prune();
        let now = &mut self.path.state.now;
        if let Continuation::Spent(place) = now.continuation
            && place != self.at
        {
            self.path.state.now.continuation = Continuation::Pc(self.exit_twin(place, Action::Resume));
        }
        self.shorten_known();
        let is_alternative = self.instruction_at(self.at).has(Effect::Backtracks);
        let mut known =
            (self.is_hot(self.at) || is_alternative).then(|| self.signature(self.path.state.clone()));
        known.take_if(|known| known.leaves.len() > MOST_VALUES || !self.admits(self.at, &known.shape));
        if known.is_none() {
            self.generalize(kind);
            if is_alternative {
                return self.fail();
            }
        }
        let known = known.unwrap_or_else(|| {
            let slots = self.slot_types(&self.path.state.slots, self.at, u128::MAX);
            Signature { slots, ..Signature::general(self.path.state.clone()) }
        });
        let id = self.choose(self.at, kind, known, false);
        let values = Self::values(&mut self.path.state).into_iter().zip(&self.version(id).signature.leaves);
        let arguments =
            values.enumerate().filter(|(at, (_, leaf))| leaf.first == *at).map(|(_, (value, _))| value);
        self.end(End::Jump(id, arguments.collect()));
    }

    /// Gives the state the shape that any path can take.
    pub(super) fn generalize(&mut self, kind: Kind) {
        self.write_all();
        self.path.state.now.continuation = Continuation::Pc(self.continuation());
        for number in 0..self.path.state.now.registers.len() {
            let level = match self.path.state.now.registers[number] {
                Some(_) if (kind, number) == (Kind::Start, BARRIER) => Term::Level(None),
                Some(Term::Level(None)) => Term::Cell(self.written_level()),
                _ => continue,
            };
            self.path.state.now.registers[number] = Some(level);
        }
    }

    /// The twin to return to with a frame, which gets a version for what that is known to hold.
    pub(super) fn address_of(&mut self, continuation: Continuation, frame: Option<usize>) -> Value {
        let Some(place) = continuation.known().filter(|&place| !self.is_exiting && self.count_at(place) > 0)
        else {
            return self.name_of(continuation);
        };
        let live = self.live_at(place);
        let mut state = State::written(live, true);
        state.now.continuation = Continuation::Spent(place);
        let slots = self.slot_types(&self.slots_of(frame), place, live.slots);
        let known =
            Signature { slots: slots.into_iter().map(Types::lasting).collect(), ..Signature::general(state) };
        let id = self.choose(place, Kind::Plain, known, true);
        twin_address(self.version(id).twin.unwrap_or_default())
    }

    /// The twin for a choice point on the stack to lead to, and its number if it has code.
    pub(super) fn alternative(&mut self, place: Place, position: &Position) -> (Value, Option<usize>) {
        if self.is_exiting || self.count_at(place) == 0 {
            return (self.exit_twin(place, Action::Resume), None);
        }
        let live = self.live_at(place);
        let mut known = Signature::general(State::written(live, position.has_frame));
        let caller = position.continuation.known().filter(|_| self.is_hot(place));
        if let Some(caller) = caller {
            let mut shape = known.shape.clone();
            shape.now.continuation = Continuation::Known(caller);
            known = if self.admits(place, &shape) { Signature::general(shape) } else { known };
        }
        let on_return = known.shape.now.continuation.known().map_or(0, |caller| self.live_at(caller).slots);
        let slots = self.slot_types(&self.slots_of(position.frame), place, live.slots | on_return);
        known.slots = slots.into_iter().map(Types::lasting).collect();
        let mut leaves = known.leaves.iter_mut();
        known.shape.for_each_value(|role, _| {
            if let (Some(leaf), Role::Register(number)) = (leaves.next(), role)
                && let Some(&Some(Term::Cell(cell))) = position.registers.get(number)
                && self.is_hot(place)
            {
                leaf.types = self.restored(place, number, self.types(cell));
            }
        });
        let id = self.choose(place, Kind::Alternative, known, true);
        let twin = self.version(id).twin;
        (twin_address(twin.unwrap_or_default()), twin)
    }

    /// What a saved register is known to hold after backtracking.
    fn restored(&self, alternative: Place, number: usize, types: Types) -> Types {
        match *self.instruction_at(alternative) {
            // The interpreter may put any tail here.
            Instruction::MemberOn { to, .. } if flow::number(to) == number => Types::ANY,
            _ if types.is_within(Types::VAR) && !types.meets(Types::INSIDE) => {
                types | Types::OLD | Types::ALIASED
            }
            _ => types.lasting(),
        }
    }

    /// Lets the interpreter come in wherever it might otherwise stay in a loop.
    pub(super) fn add_entries(&mut self) {
        for (member, own) in (0..).zip(&self.plan.members) {
            let is_resumed = |at: &(u32, &Instruction)| match at.1.control() {
                Control::Calls | Control::Tries => own.is_entered_midway,
                control => control == Control::Generates,
            };
            let resumed = (0..).zip(&own.code.instructions).filter(is_resumed).map(|it| it.0 + 1);
            for offset in own.flow.starts.iter().map(|start| start.0).chain(resumed) {
                self.add_entry(Place { member, offset });
            }
        }
    }

    pub(super) fn add_entry(&mut self, place: Place) {
        let is_entry = |own: &Version| own.twin.is_some_and(|twin| self.twins[twin].is_entry);
        if self.count_at(place) == 0 || self.versions_at(place).any(|it| is_entry(it.1)) {
            return;
        }
        let flow = &self.member(place).flow;
        let mut state = State::written(self.live_at(place), flow.has_frame[place.offset as usize]);
        let kind = if flow.start_of(place.offset).0 == place.offset {
            state.now.registers.get_mut(BARRIER).into_iter().flatten().for_each(|it| *it = Term::Level(None));
            Kind::Start
        } else if self.instruction_at(place).has(Effect::Backtracks) {
            Kind::Alternative
        } else {
            Kind::Plain
        };
        self.add_version(place, kind, Signature::general(state), true);
        self.twins.last_mut().into_iter().for_each(|twin| twin.is_entry = true);
    }

    /// Starts the first path of a version.
    pub(super) fn begin(&mut self, id: VersionId) {
        let &Version { place, kind, twin, ref signature } = self.version(id);
        let Signature { mut shape, leaves, slots, alternative } = signature.clone();
        (self.block, *self.path) = (self.graph.versions[id.0 as usize].block, Path::default());
        self.move_to(place);
        if kind == Kind::Alternative {
            self.undo();
        }
        let reals = Self::reals(&mut shape);
        let (mut values, mut records) = (Vec::<Value>::new(), spare::RECORDS);
        shape.for_each_value(|role, value| {
            let Leaf { types, first } = leaves[values.len()];
            let home = match role {
                Role::Register(number) => self.home(number),
                Role::HeapTop => self.layout.registers + spare::HEAP_TOP,
                Role::Frame => self.layout.registers + spare::FRAME,
                Role::Continuation => self.layout.continuation,
                Role::Record => self.layout.registers + records.next().unwrap_or_default(),
            };
            *value = values.get(first).copied().unwrap_or_else(|| {
                if kind == Kind::Alternative {
                    return self.restore(role);
                }
                let def = self.graph.new_def(reals[values.len()]);
                self.graph.versions[id.0 as usize].parameters.push((def, home));
                def.into()
            });
            self.set_types(*value, types);
            values.push(*value);
        });
        shape.slots = slots.into_iter().map(Slot::Has).collect();
        shape.alternative = if kind == Kind::Alternative { twin } else { alternative };
        self.path.state = shape;
        if kind == Kind::Start {
            self.is_calling = true;
            self.burn();
            self.is_calling = false;
        }
        self.translate_one();
    }

    /// For each value of a shape, whether it is a float.
    fn reals(shape: &mut State) -> Vec<bool> {
        for term in shape.terms().flatten() {
            *term = if let Term::Real(_) = term { Term::Real(1.into()) } else { *term };
        }
        Self::values(shape).into_iter().map(|value| value != Value::ZERO).collect()
    }

    fn undo(&mut self) {
        let own = self.written_choice();
        let entries = self.peek(own, choice::TRAIL_TOP);
        let bytes = self.integer(Integer::Left, entries, i64::from(TRAIL_ENTRY_BYTES.ilog2()));
        let start = self.field(self.layout.trail_start);
        let end = self.integer(Integer::Add, bytes, start);
        self.perform(Op::Undo(end.def));
        self.forget_trail();
    }

    fn restore(&mut self, role: Role) -> Value {
        let own = self.written_choice();
        match role {
            Role::HeapTop => self.heap_top_of(own),
            Role::Frame => self.peek(own, choice::FRAME),
            Role::Continuation | Role::Record => self.peek(own, choice::CONTINUATION),
            Role::Register(BARRIER) => self.written_level(),
            Role::Register(number) => self.peek(own, saved_field(flow::register(number))),
        }
    }
}
