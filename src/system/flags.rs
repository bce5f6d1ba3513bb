//! The Prolog flags that have no other home.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::term::{Atom, AtomMarks, Stored};

/// What a call to an undefined predicate does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Unknown {
    #[default]
    Error,
    Fail,
    Warning,
}

/// The values that a flag takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FlagType {
    Boolean,
    Atom,
    Integer,
    Float,
    Term,
}

/// A flag that only holds a value, for Prolog code to read.
#[derive(Clone)]
pub struct OwnFlag {
    pub value: Stored,
    pub kind: FlagType,
    pub is_read_only: bool,
}

#[derive(Clone, Default)]
pub struct Flags {
    pub unknown: Unknown,
    /// The standard asks for it, and leaves its effect open. It has none.
    pub debug: bool,
    /// The command line, as the host wants the program to see it.
    pub argv: Vec<String>,
    /// The host's limit on memory, once the program has set one of its own.
    pub memory_ceiling: Option<usize>,
    /// The flags that the program has made up, or has changed from their defaults.
    own: Arc<BTreeMap<Atom, OwnFlag>>,
}

impl Flags {
    pub fn own(&self) -> impl Iterator<Item = (Atom, &OwnFlag)> {
        self.own.iter().map(|(&name, flag)| (name, flag))
    }

    pub fn own_named(&self, name: Atom) -> Option<&OwnFlag> {
        self.own.get(&name)
    }

    pub fn set_own(&mut self, name: Atom, flag: OwnFlag) {
        Arc::make_mut(&mut self.own).insert(name, flag);
    }

    pub fn bytes(&self) -> usize {
        self.own.values().map(|flag| size_of::<OwnFlag>() + flag.value.bytes()).sum()
    }

    pub(super) fn mark_atoms(&self, marks: &mut AtomMarks) {
        for (name, flag) in self.own() {
            marks.mark(name);
            flag.value.mark_atoms(marks);
        }
    }
}
