//! What is known of a program that has been sealed, beside the [`Sealing`] of each predicate.

use foldhash::HashSet;

use crate::term::{Atom, AtomMarks};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Sealing {
    #[default]
    Open,
    Sealed,
    /// It is sealed, and its rules have goals that change the program, for which its code vouches.
    Writer,
}

#[derive(Clone)]
pub struct Seal {
    /// The atom by which a goal is vouched for. No text finds it.
    pub key: Atom,
    /// Where later texts are loaded.
    pub open_module: Atom,
    /// The modules that sealed clauses stand in.
    pub modules: HashSet<Atom>,
    /// The others that they call goals in.
    pub vacant_modules: HashSet<Atom>,
    /// The names of the flags, global variables and records that sealed rules read. Without a set, it may be any.
    pub names_read: Option<HashSet<Atom>>,
}

impl Seal {
    /// Whether sealed rules depend on what names mean in a module.
    pub fn covers(&self, module: Atom) -> bool {
        self.modules.contains(&module) || self.vacant_modules.contains(&module)
    }

    pub(super) fn mark_atoms(&self, marks: &mut AtomMarks) {
        let names = self.modules.iter().chain(&self.vacant_modules).chain(self.names_read.iter().flatten());
        names.chain([&self.key, &self.open_module]).for_each(|&name| marks.mark(name));
    }
}
