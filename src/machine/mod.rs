//! The machine: one run loop, its frames and choice points, exceptions, collection and limits.
//!
//! The loop is never re-entered. A built-in that needs a goal run asks for it with [`Flow::Call`], so a
//! query can pause at any call and go on later.

mod backtrace;
mod call_out;
mod clauses;
mod collect;
mod continuation;
mod copies;
mod delays;
mod depth;
mod exceptions;
mod limits;
mod link;
mod links;
mod meta_call;
mod native;
mod pc;
mod program;
mod query;
mod rules;
mod run;
mod sampling;
mod stack;
mod view;
mod watching;

use std::sync::Arc;

use crate::arith::Arith;
use crate::code::{BuiltinId, PredicateId, REGISTERS, Visit};
use crate::db::Database;
use crate::error::{Exception, Result};
use crate::term::names::atom;
use crate::term::{Atom, Bag, Cell, Functor, Store};

pub use crate::compile::Watch;
pub use backtrace::Activation;
use clauses::Cursors;
pub use continuation::{Captured, Cuts};
use limits::Pace;
use links::Links;
pub use native::{Native, NativeCounts};
use pc::Pc;
pub use program::Holdings;
pub use query::Outcome;
pub use sampling::{Activity, Callee, Profile};
pub use watching::Watcher;

/// What the machine needs from the layers built on it. The type itself holds their part of the thread.
pub trait Services: Holdings + Sized {
    /// Their part of the program. A clone must take constant time.
    type Program: Holdings + Clone;

    /// Runs a deterministic built-in. The arguments are dereferenced.
    fn test(machine: &mut Machine<Self>, id: BuiltinId, args: &[Cell]) -> Result<bool>;

    /// Runs any built-in. The arguments are dereferenced.
    fn call(machine: &mut Machine<Self>, id: BuiltinId, args: &[Cell]) -> Result<Flow>;

    /// Loads the part of the library that a module means by a name. Returns whether there is one.
    fn autoload(machine: &mut Machine<Self>, module: Atom, functor: Functor) -> Result<bool>;

    /// Says what a call to an undefined predicate does: fail, or raise an error.
    fn undefined(machine: &mut Machine<Self>, module: Atom, functor: Functor) -> Result<()>;

    /// Says that an exception or the end of a query has given up all that began at or above a choice point.
    fn unwind(&mut self, _level: usize) {}

    fn watcher(&mut self) -> &mut impl Watcher;

    /// The error for a cut in a frame that was put back with [`Cuts::Refused`].
    fn refused_cut(machine: &mut Machine<Self>) -> Exception;

    /// Shows the collector each heap term that the system keeps.
    fn roots(&mut self, visit: &mut dyn FnMut(&mut Cell));
}

/// The results of a `findall/3` that is running.
#[derive(Default)]
struct OpenBag {
    /// The newest choice point when it was opened.
    level: usize,
    /// The memory of the bags around it, which cannot grow while it is open.
    outer_bytes: usize,
    /// Whether a solution that it has used is undefined.
    is_undefined: bool,
    bag: Bag,
}

/// How a built-in goes on.
pub enum Flow {
    Fail,
    Proceed,
    /// Calls a goal in the caller's module, as `call/1` would, in place of the built-in.
    Call(Cell),
    /// Pauses the query at once, for the host to do something, and then calls a goal.
    Wait(Cell),
    /// The same as `Call` for a plain goal, past the table of its predicate.
    Unwrapped(Cell),
    /// Unifies a head and a body with each clause of a predicate in turn.
    Clauses {
        predicate: PredicateId,
        visit: Visit,
        head: Cell,
        body: Cell,
    },
}

impl From<bool> for Flow {
    fn from(succeeded: bool) -> Flow {
        if succeeded { Flow::Proceed } else { Flow::Fail }
    }
}

/// The built-in that is running.
#[derive(Clone, Copy)]
struct Running {
    id: BuiltinId,
    arity: usize,
    module: Atom,
}

/// The fields that every instruction uses come first, where they take the least code to reach.
#[repr(C)]
pub struct Machine<S: Services> {
    /// The top of the current frame in `stack`.
    frame: usize,
    slots: stack::Slots,
    /// The top of the newest choice point in `stack`.
    choice: usize,
    /// Where the running predicate returns to.
    continuation: Pc,
    /// The newest choice point when the running predicate was called.
    barrier: usize,
    /// The heap index of the arguments that are being read, or zero while they are being built.
    open_args: usize,
    /// The heap top past which the machine polls.
    heap_limit: usize,
    /// The newest choice point that has a cleanup handler, or `level::NO_CLEANUP`.
    cleanup: usize,
    native: native::Tier,
    doubts: delays::Doubts,
    stack: Vec<Cell>,
    links: Links,
    pub store: Store,
    registers: [Cell; REGISTERS],

    db: Database,
    pub program: S::Program,
    savepoint: Option<Box<program::Savepoint<S::Program>>>,
    pub arith: Arith,
    pub system: S,
    running: Running,
    watch: Watch,
    /// Innermost last.
    bags: Vec<OpenBag>,
    cursors: Cursors,
    /// Counts, round and round, the calls of stored rules that have no code.
    uncompiled_calls: u32,
    /// The heap copies of the constants that have been used, by number. The others have [`Cell::NO_KEY`].
    constants: Vec<Cell>,
    /// Refers to the heap cell that holds the bound on depth, once there has been one.
    depth_holder: Option<Cell>,
    detour: call_out::Detour,
    pace: Pace,
    query: query::Query,
    scratch: meta_call::Scratch,
    trace: backtrace::Trace,
    /// There is one while a profile is being taken.
    sampler: Option<Box<sampling::Sampler>>,
    copies: copies::Copies,
    /// There are none until a frame is captured.
    points: Option<Box<continuation::Points>>,
    /// There is none until the watcher wants to hear of changes.
    graph: Option<Arc<watching::CallGraph>>,
}

impl<S: Services> Machine<S> {
    pub fn new(store: Store, db: Database, program: S::Program, system: S) -> Box<Self> {
        let mut machine = Box::new(Machine {
            frame: 0,
            slots: stack::Slots(std::ptr::null_mut()),
            choice: 0,
            continuation: Pc::answer(),
            barrier: 0,
            open_args: 0,
            heap_limit: 0,
            cleanup: stack::level::NO_CLEANUP,
            native: native::Tier::new(Native::default()),
            doubts: delays::Doubts::default(),
            stack: Vec::new(),
            links: Links::default(),
            pace: Pace::new(&store.atoms),
            store,
            registers: [Cell::NIL; REGISTERS],
            db,
            program,
            savepoint: None,
            arith: Arith::default(),
            system,
            running: Running { id: BuiltinId(0), arity: 0, module: atom::USER },
            watch: Watch::default(),
            bags: Vec::new(),
            cursors: Cursors::default(),
            uncompiled_calls: 0,
            constants: Vec::new(),
            depth_holder: None,
            detour: call_out::Detour::default(),
            query: query::Query::default(),
            scratch: meta_call::Scratch::default(),
            trace: backtrace::Trace::default(),
            sampler: None,
            copies: copies::Copies::default(),
            points: None,
            graph: None,
        });
        machine.push_choice(0, Pc::no_more_answers());
        machine
    }

    /// Only for a machine that has not run yet.
    pub fn set_native(&mut self, mode: Native) {
        self.native = native::Tier::new(mode);
    }

    pub fn native_counts(&self) -> NativeCounts {
        self.native.counts()
    }

    pub fn db(&self) -> &Database {
        &self.db
    }

    /// The store and the database at once, for code that builds terms about the program.
    pub fn store_and_db(&mut self) -> (&mut Store, &Database) {
        (&mut self.store, &self.db)
    }

    /// Changes the program. A call that is running goes on with the clauses that it started with.
    #[inline]
    pub fn edit<T>(&mut self, change: impl FnOnce(&mut Database) -> T) -> T {
        let result = change(&mut self.db);
        self.store.budget.count_copy(self.db.take_copied());
        if let Some(changes) = self.db.take_changes() {
            self.report_changes(&changes);
            self.links.review(&self.db, changes);
        }
        result
    }

    /// The newest choice point. A newer one, or a frame that is pushed after it, has a higher level.
    pub fn level(&self) -> usize {
        self.choice
    }

    /// How many of `findall/3` and its kin are running.
    pub fn open_bags(&self) -> usize {
        self.bags.len()
    }

    /// Whether one of them began after a choice point was made.
    pub fn has_bag_since(&self, level: usize) -> bool {
        self.bags.last().is_some_and(|open| open.level >= level)
    }

    /// The module that called the running built-in.
    pub fn module(&self) -> Atom {
        self.running.module
    }
}
