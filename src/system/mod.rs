//! What the loader and the built-ins share beside the machine: streams, syntax, flags and grants.

mod builtin;
mod clocks;
mod flags;
mod host;
mod libraries;
mod loading;
mod operators;
mod prepared;
mod program;
mod show;
mod trial;
mod tries;

use foldhash::HashMap;

pub use builtin::{Builtin, Grant, Grants, Run};
pub use clocks::Clocks;
pub use flags::{FlagType, Flags, OwnFlag, Unknown};
pub use host::{Caller, Context, Fault, HostCalls, Reply, Solutions};
pub use loading::{
    Ahead, Branch, Declared, FileVersion, Load, Loaded, Loading, Manner, OldPlaces, Purpose, Stage,
};
pub use operators::{define_operators, reading_syntax, source_syntax, syntax_of};
pub use program::Program;
pub use show::show;
pub use trial::Trial;
pub use tries::Entry;

use crate::error::{Diagnostic, Result};
use crate::fd::Queues;
use crate::machine::{Holdings, Machine};
use crate::platform::Environment;
use crate::stream::Streams;
use crate::tabling::Tables;
use crate::term::{Atom, AtomMarks, Cell};

/// A whole engine, as a built-in sees it.
pub type Prolog = Machine<System>;

/// What belongs to the running thread. A fork starts with none of it but the clocks, the environment and the tables.
#[derive(Default)]
pub struct System {
    pub streams: Streams,
    pub clocks: Clocks,
    pub environment: Environment,
    pub host_calls: HostCalls,
    /// The values of global variables. They lie on the heap, below its floor.
    pub globals: HashMap<Atom, Cell>,
    pub tables: Tables,
    /// Empty between built-ins.
    pub scratch: Vec<Cell>,
    pub propagation: Queues,
    pub loading: Loading,
    /// Whether the change in hand is the host's or a sealed rule's, and so is free of the seal.
    pub is_vouched: bool,
    /// Errors and warnings about source text, until the host takes them.
    pub diagnostics: Vec<Diagnostic>,
    pub prepared: prepared::Prepared,
    /// There is one while this is a fork that runs a goal for its base.
    pub trial: Option<Trial>,
}

impl System {
    /// That of a fork, which has other streams.
    pub fn beside(&self, streams: Streams) -> System {
        let (host_calls, globals, scratch, propagation, loading, diagnostics) = Default::default();
        let (clocks, environment, tables) = (self.clocks, self.environment.fork(), self.tables.fork());
        System {
            streams,
            clocks,
            environment,
            host_calls,
            globals,
            tables,
            scratch,
            propagation,
            loading,
            is_vouched: false,
            diagnostics,
            prepared: Default::default(),
            trial: None,
        }
    }

    /// Comes before what only the engine that has called a goal may do.
    #[inline]
    pub fn before_effect(&self) -> Result<()> {
        if self.trial.is_some() { Err(Trial::giving_up()) } else { Ok(()) }
    }
}

impl Holdings for System {
    fn bytes(&self) -> usize {
        self.streams.bytes() + self.environment.bytes() + self.tables.bytes() + self.prepared.bytes()
    }

    fn mark_atoms(&self, marks: &mut AtomMarks) {
        self.streams.mark_atoms(marks);
        self.loading.mark_atoms(marks);
        self.tables.mark_atoms(marks);
        self.globals.keys().for_each(|&name| marks.mark(name));
    }
}
