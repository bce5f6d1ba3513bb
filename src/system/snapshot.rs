//! The program as it was before a load, to go back to if the load goes wrong.

use super::{Flags, Loading, Prolog};
use crate::machine::Program;
use crate::syntax::Syntax;
use crate::term::AtomMarks;

pub struct Snapshot {
    program: Program,
    syntax: Syntax,
    flags: Flags,
    loading: Loading,
}

impl Snapshot {
    /// Takes constant time. Each predicate is then copied when it is first changed.
    pub fn of(m: &Prolog) -> Snapshot {
        let (syntax, flags) = (m.system.syntax.clone(), m.system.flags.clone());
        Snapshot { program: m.program(), syntax, flags, loading: m.system.loading.fork() }
    }

    /// No query may be running.
    pub fn restore(self, m: &mut Prolog) {
        (m.system.syntax, m.system.flags, m.system.loading) = (self.syntax, self.flags, self.loading);
        m.system.tables.abolish(Vec::new());
        m.restore_program(self.program);
    }

    pub(super) fn mark_atoms(&self, marks: &mut AtomMarks) {
        self.program.mark_atoms(marks);
        self.syntax.mark_atoms(marks);
        self.flags.mark_atoms(marks);
        self.loading.mark_atoms(marks);
    }
}
