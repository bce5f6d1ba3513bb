//! The front end: from instructions and their profiles to a graph.
//!
//! It runs the instructions on a [`State`] of values in place of terms, along each path that has been seen, and emits
//! only what it cannot work out. So frames, choice points and floats are written only once something needs them there.
//!
//! Whatever is rare leaves by an exit, which writes the state of a *checkpoint*: the start of an instruction since which
//! nothing has had an effect. The interpreter does the rest again, and so remains the only full definition.

mod arithmetic;
mod arrays;
mod calls;
mod choices;
mod conditions;
mod exits;
mod generators;
mod instructions;
mod paths;
mod records;
mod state;
mod terms;
mod values;
mod versions;

use std::collections::BTreeMap;

use fastrand::Rng;
use foldhash::HashMap;

use super::context::Layout;
use super::flow::{self, Flow, Live, OPEN};
use super::ir::{BlockId, Def, End, Graph, Value, VersionId};
use super::profile::{Seen, Trust};
use crate::code::{Code, Instruction, Offset, PredicateId};
use crate::term::Store;
use paths::Path;
pub use state::Place;
use versions::{Kind, Version};

/// A path that has grown longer starts a version, so that what it knows stays quick to search.
const LONGEST_PATH: u32 = 450;

/// Past so many values, a unit gets no more special versions; and past fifty times as many it is given up.
const AMPLE_VALUES: usize = 3000;

pub struct Member<'a> {
    pub code: &'a Code,
    pub seen: &'a [Seen],
    pub flow: Flow,
    /// Whether the interpreter has made frames and choice points for it that last, so that they need entries.
    pub is_entered_midway: bool,
    /// How many of its instructions have been seen.
    pub size: usize,
}

/// What to translate.
pub struct Plan<'a> {
    pub members: Vec<Member<'a>>,
    /// The calls that are linked to a member.
    pub callees: &'a HashMap<PredicateId, u16>,
    /// An instruction that has been seen this often is worth more than one translation.
    pub hot: u32,
    pub layout: &'a Layout,
    /// Only for what holds of all the stores of an engine and its forks.
    pub store: &'a Store,
    /// Chooses where a test forces exits.
    pub erratic: Option<Rng>,
}

/// What the machine does when native code leaves with a twin.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Action {
    /// It goes on with the instruction.
    Resume,
    /// The same, once it has counted the call that leads there.
    Call { arity: u16 },
    /// It runs the instruction, after which there is native code.
    Interpret,
    /// It deals with the outcome of the instruction's helper.
    Finish,
    /// This is no twin but a last call, of a predicate that has no native code.
    Execute { predicate: PredicateId, arity: u16 },
}

#[derive(Clone, Copy)]
pub struct Twin {
    pub place: Place,
    pub action: Action,
    /// Without one, entering it leaves native code.
    pub version: Option<VersionId>,
    /// Whether it assumes nothing, so that the interpreter may turn to it.
    pub is_entry: bool,
    /// Whether its code counts a call.
    pub is_start: bool,
}

/// Where a path goes, other than to the next instruction.
#[derive(Clone, Copy, PartialEq)]
enum Goes {
    To(Place),
    Call(Place),
    Fail,
    Exit,
    /// The interpreter runs the instruction, which must have done nothing that cannot be done again.
    Interpret,
    /// Its block is finished.
    Nowhere,
}

type Step<T = ()> = Result<T, Goes>;

/// The rest of a template, which several paths may run.
type Then<'t, 'a, T = ()> = &'t dyn Fn(&mut Translator<'a>, T) -> Step;

enum Task {
    Begin(VersionId),
    Follow(BlockId, Box<Path>, Place),
}

struct Translator<'a> {
    plan: &'a Plan<'a>,
    layout: &'a Layout,
    erratic: Option<Rng>,
    graph: Graph,
    /// For each definition that is another one with room for a tag, that other one.
    untagged: HashMap<u32, Def>,
    twins: Vec<Twin>,
    exit_twins: HashMap<(Place, Action), usize>,
    versions: Vec<Version>,
    versions_at: HashMap<Place, Vec<VersionId>>,
    /// The hottest comes last, and has first choice of versions.
    tasks: BTreeMap<(u32, u32), Task>,
    tasks_made: u32,
    /// The paths that go on from the instruction in hand.
    outcomes: Vec<(BlockId, Box<Path>, Place)>,
    block: BlockId,
    path: Box<Path>,
    at: Place,
    seen: Seen,
    live: Live,
    /// Whether the call that leads here has yet to be counted.
    is_calling: bool,
    /// Whether the state is no longer that at the start of the instruction.
    is_midway: bool,
    is_exiting: bool,
    is_flawed: bool,
}

/// The graph of a unit, and its twins.
pub fn translate<'a>(plan: &'a Plan<'a>) -> Option<(Graph, Vec<Twin>)> {
    let (graph, untagged, twins, exit_twins, versions, versions_at, tasks, outcomes, path, seen, live) =
        Default::default();
    let mut translator = Translator {
        plan,
        layout: plan.layout,
        erratic: plan.erratic.clone(),
        graph,
        untagged,
        twins,
        exit_twins,
        versions,
        versions_at,
        tasks,
        tasks_made: 0,
        outcomes,
        block: BlockId(0),
        path,
        at: Place { member: 0, offset: 0 },
        seen,
        live,
        is_calling: false,
        is_midway: false,
        is_exiting: false,
        is_flawed: false,
    };
    translator.add_entries();
    while let Some((_, task)) = translator.tasks.pop_last() {
        match task {
            Task::Begin(version) => translator.begin(version),
            Task::Follow(block, path, place) => {
                (translator.block, translator.path) = (block, path);
                translator.follow(place);
            }
        }
        translator.pass_outcomes_on();
        if translator.is_flawed || translator.graph.reals.len() > 50 * AMPLE_VALUES {
            return None;
        }
    }
    Some((translator.graph, translator.twins))
}

impl<'a> Translator<'a> {
    fn member(&self, place: Place) -> &'a Member<'a> {
        &self.plan.members[usize::from(place.member)]
    }

    fn instruction_at(&self, place: Place) -> &'a Instruction {
        &self.member(place).code.instructions[place.offset as usize]
    }

    fn live_at(&self, place: Place) -> Live {
        self.member(place).flow.live[place.offset as usize]
    }

    fn count_at(&self, place: Place) -> u32 {
        self.member(place).seen[place.offset as usize].count
    }

    fn is_hot(&self, place: Place) -> bool {
        self.count_at(place) >= self.plan.hot && self.graph.reals.len() < AMPLE_VALUES
    }

    fn place(&self, offset: Offset) -> Place {
        Place { offset: flow::target(self.at.offset, offset), ..self.at }
    }

    fn next(&self) -> Goes {
        Goes::To(self.at.skip(1))
    }

    fn or(&self, offset: Offset) -> Goes {
        if offset == Offset::FAIL { Goes::Fail } else { Goes::To(self.place(offset)) }
    }

    /// Gives up the unit, for a fault of the translation itself. The interpreter can still run it.
    fn flaw(&mut self, what: &str) -> Value {
        debug_assert!(false, "{what} at {:?} in {:?}", self.at, self.member(self.at).code.instructions);
        self.is_flawed = true;
        Value::ZERO
    }

    fn add_task(&mut self, place: Place, task: Task) {
        self.tasks_made += 1;
        self.tasks.insert((self.count_at(place), self.tasks_made), task);
    }

    fn move_to(&mut self, place: Place) {
        (self.at, self.live, self.seen) =
            (place, self.live_at(place), self.member(place).seen[place.offset as usize]);
        (self.is_midway, self.is_calling) = (false, false);
    }

    /// Goes on along the path in hand, unless it is time to meet others.
    fn follow(&mut self, place: Place) {
        self.move_to(place);
        if self.seen.count == 0 {
            return self.conclude(Err(Goes::Exit));
        }
        // The paths that read and that build a term have nothing in common until it is done.
        let is_due = self.path.meetings > u32::from(self.live.has(OPEN)) && !self.is_worth_repeating();
        if is_due || self.path.length > LONGEST_PATH {
            self.arrive(Kind::Plain)
        } else {
            self.translate_one()
        }
    }

    /// Whether the instruction costs less than starting a version for it.
    fn is_worth_repeating(&mut self) -> bool {
        use Instruction::*;
        let instruction = self.instruction_at(self.at);
        let ends = matches!(
            instruction,
            Proceed | DeallocateProceed | Fail | ExecuteLocal { .. } | RecurOnList { .. }
        );
        let is_slight =
            matches!(instruction, Jump { .. } | Deallocate | NeckCut | Move { .. } | Move2 { .. });
        self.path.repeats += 1;
        (ends || is_slight) && self.path.repeats < 8
    }

    fn translate_one(&mut self) {
        self.force_exit_now_and_then();
        let step = if self.seen.trust == Trust::None { Err(Goes::Interpret) } else { self.instruction() };
        self.conclude(step);
    }

    /// Ends the part that the path in hand takes in an instruction.
    fn conclude(&mut self, step: Step) {
        match step.err().unwrap_or(self.next()) {
            Goes::To(place) => {
                self.path.meetings += 2 * u32::from(self.member(place).flow.joins[place.offset as usize]);
                self.outcomes.push((self.block, std::mem::take(&mut self.path), place));
            }
            Goes::Call(start) => self.enter(start),
            Goes::Fail => self.fail(),
            Goes::Exit => {
                let exit = self.exit(self.blame());
                self.end(End::Exit(exit));
            }
            Goes::Interpret => self.interpret(),
            Goes::Nowhere => {}
        }
    }

    fn pass_outcomes_on(&mut self) {
        let kind = |path: &Path, place| (place, path.state.choices.len());
        let kinds = Vec::from_iter(self.outcomes.iter().map(|it| kind(&it.1, it.2)));
        while let Some((block, mut path, place)) = self.outcomes.pop() {
            path.meetings +=
                u32::from(kinds.iter().filter(|&&other| other == kind(&path, place)).count() > 1);
            self.add_task(place, Task::Follow(block, path, place));
        }
    }
}
