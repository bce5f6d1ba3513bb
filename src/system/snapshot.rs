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
        let (syntax, flags) = (m.host.syntax.clone(), m.host.flags.clone());
        Snapshot { program: m.program(), syntax, flags, loading: m.host.loading.fork() }
    }

    /// No query may be running.
    pub fn restore(self, m: &mut Prolog) {
        (m.host.syntax, m.host.flags, m.host.loading) = (self.syntax, self.flags, self.loading);
        m.host.tables.abolish(Vec::new());
        m.restore_program(self.program);
    }

    pub(super) fn mark_atoms(&self, marks: &mut AtomMarks) {
        self.program.mark_atoms(marks);
        self.syntax.mark_atoms(marks);
        self.flags.mark_atoms(marks);
        self.loading.mark_atoms(marks);
    }
}
