//! What the loader and the built-ins share beside the machine: streams, syntax, flags and grants.

mod builtin;
mod clocks;
mod flags;
mod host;
mod loading;
mod operators;
mod show;
mod snapshot;

use std::sync::Arc;

use foldhash::HashMap;

pub use builtin::{Builtin, Grant, Grants, Run};
pub use clocks::Clocks;
pub use flags::{FlagType, Flags, OwnFlag, Unknown};
pub use host::{HostPredicates, Solutions};
pub use loading::{Ahead, Branch, Declared, FileVersion, Load, Loading, Manner, OldPlaces, Purpose, Stage};
pub use operators::{define_operators, source_syntax, syntax_of};
pub use show::show;
pub use snapshot::Snapshot;

use crate::error::Diagnostic;
use crate::machine::Machine;
use crate::platform::Environment;
use crate::stream::Streams;
use crate::syntax::Syntax;
use crate::tabling::Tables;
use crate::term::{Atom, AtomMarks, Cell, Store};

/// A whole engine, as a built-in sees it.
pub type Prolog = Machine<System>;

pub struct System {
    pub streams: Streams,
    pub syntax: Syntax,
    pub flags: Flags,
    pub grants: Grants,
    pub clocks: Clocks,
    pub environment: Environment,
    /// By `BuiltinId`.
    pub builtins: Arc<Vec<&'static Builtin>>,
    pub predicates: HostPredicates,
    /// The values of global variables. They lie on the heap, below its floor.
    pub globals: HashMap<Atom, Cell>,
    pub tables: Tables,
    pub loading: Loading,
    /// Errors and warnings about source text, until the host takes them.
    pub diagnostics: Vec<Diagnostic>,
    /// While the host makes a load that is all or nothing, what an error goes back to.
    pub before_load: Option<Box<Snapshot>>,
}

impl System {
    pub fn new(store: &mut Store) -> System {
        let (streams, flags, grants, builtins, globals, loading, diagnostics) = Default::default();
        System {
            streams,
            syntax: Syntax::new(store, store.is_iso()),
            flags,
            grants,
            clocks: Clocks::default(),
            environment: Environment::default(),
            builtins,
            predicates: HostPredicates::default(),
            globals,
            tables: Tables::default(),
            loading,
            diagnostics,
            before_load: None,
        }
    }

    /// The same settings, with other streams and no global variables or tables.
    pub fn fork(&self, streams: Streams) -> System {
        System {
            streams,
            syntax: self.syntax.clone(),
            flags: self.flags.clone(),
            environment: self.environment.fork(),
            builtins: self.builtins.clone(),
            predicates: self.predicates.fork(),
            globals: HashMap::default(),
            tables: Tables::default(),
            loading: self.loading.fork(),
            diagnostics: Vec::new(),
            before_load: None,
            ..*self
        }
    }

    pub fn for_each_root(&mut self, visit: impl FnMut(&mut Cell)) {
        self.globals.values_mut().for_each(visit);
    }

    pub fn mark_own_atoms(&self, marks: &mut AtomMarks) {
        self.streams.mark_atoms(marks);
        self.syntax.mark_atoms(marks);
        self.flags.mark_atoms(marks);
        self.loading.mark_atoms(marks);
        self.tables.mark_atoms(marks);
        self.before_load.iter().for_each(|snapshot| snapshot.mark_atoms(marks));
        self.globals.keys().for_each(|&name| marks.mark(name));
    }
}
