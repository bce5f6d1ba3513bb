//! The Prolog flags that have no other home.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::db::Modules;
use crate::term::names::atom;
use crate::term::{Atom, AtomMarks, Functor, Stored};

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
    /// Whether the program had it when it was sealed.
    pub is_sealed: bool,
}

#[derive(Clone, Default)]
pub struct Flags {
    /// By module. One that has none inherits it.
    pub unknown: Arc<BTreeMap<Atom, Unknown>>,
    /// The standard asks for it, and leaves its effect open. It has none.
    pub debug: bool,
    /// Whether the flag `verbose` starts as `silent`. The standard has no such flag, but this holds there too.
    pub is_quiet: bool,
    /// The command line, as the host wants the program to see it.
    pub argv: Vec<String>,
    /// The most memory that the host lets the program give itself.
    pub memory_ceiling: usize,
    /// Whether `print/1` writes a list of codes as text.
    pub portrays_text: bool,
    /// The directives that the program has added to `format/2`, each with a module and a predicate of that.
    pub format_predicates: Arc<BTreeMap<char, (Atom, Functor)>>,
    /// The flags that the program has made up, or has changed from their defaults.
    own: Arc<BTreeMap<Atom, OwnFlag>>,
}

impl Flags {
    pub fn unknown_in(&self, modules: &Modules, module: Atom) -> Unknown {
        let mut places = modules.lineage(module).chain([atom::USER]);
        places.find_map(|module| self.unknown.get(&module).copied()).unwrap_or_default()
    }

    pub fn own(&self) -> impl Iterator<Item = (Atom, &OwnFlag)> {
        self.own.iter().map(|(&name, flag)| (name, flag))
    }

    pub fn own_named(&self, name: Atom) -> Option<&OwnFlag> {
        self.own.get(&name)
    }

    pub fn set_own(&mut self, name: Atom, flag: OwnFlag) {
        Arc::make_mut(&mut self.own).insert(name, flag);
    }

    pub fn seal(&mut self) {
        Arc::make_mut(&mut self.own).values_mut().for_each(|flag| flag.is_sealed = true);
    }

    pub fn bytes(&self) -> usize {
        self.own.values().map(|flag| size_of::<OwnFlag>() + flag.value.bytes()).sum()
    }

    pub(super) fn mark_atoms(&self, marks: &mut AtomMarks) {
        self.unknown.keys().for_each(|&module| marks.mark(module));
        self.format_predicates
            .values()
            .flat_map(|&(module, it)| [module, it.name()])
            .for_each(|it| marks.mark(it));
        for (name, flag) in self.own() {
            marks.mark(name);
            flag.value.mark_atoms(marks);
        }
    }
}
