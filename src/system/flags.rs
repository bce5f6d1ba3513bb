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

#[derive(Clone, Default)]
pub struct Flags {
    pub unknown: Unknown,
    /// The standard asks for it, and leaves its effect open. It has none.
    pub debug: bool,
    /// The command line, as the host wants the program to see it.
    pub argv: Vec<String>,
    /// The flags that the program has made up.
    own: Arc<BTreeMap<Atom, Stored>>,
}

impl Flags {
    pub fn own(&self) -> impl Iterator<Item = (Atom, &Stored)> {
        self.own.iter().map(|(&name, value)| (name, value))
    }

    pub fn set_own(&mut self, name: Atom, value: Stored) {
        Arc::make_mut(&mut self.own).insert(name, value);
    }

    pub fn bytes(&self) -> usize {
        self.own.values().map(Stored::bytes).sum()
    }

    pub(super) fn mark_atoms(&self, marks: &mut AtomMarks) {
        for (name, value) in self.own() {
            marks.mark(name);
            value.mark_atoms(marks);
        }
    }
}
