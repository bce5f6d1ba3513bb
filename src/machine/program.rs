//! The part of a machine that outlasts its queries: the database, and the flags that the machine heeds.

use super::{Machine, Services};
use crate::arith::FloatRules;
use crate::db::Database;
use crate::term::{AtomMarks, OccursCheck};

pub struct Program {
    db: Database,
    memory_limit: usize,
    occurs_check: OccursCheck,
    floats: FloatRules,
    collects_always: bool,
}

impl Program {
    pub fn mark_atoms(&self, marks: &mut AtomMarks) {
        self.db.mark_atoms(marks);
    }
}

impl<S: Services> Machine<S> {
    pub fn program(&self) -> Program {
        Program {
            db: self.db.snapshot(),
            memory_limit: self.store.budget.memory_limit,
            occurs_check: self.store.occurs_check,
            floats: self.arith.floats,
            collects_always: self.collects_always(),
        }
    }

    /// Goes back to an earlier program, whose atoms have been kept. No query may be running.
    pub fn restore_program(&mut self, program: Program) {
        self.db = program.db;
        self.store.budget.memory_limit = program.memory_limit;
        self.store.occurs_check = program.occurs_check;
        self.arith.floats = program.floats;
        self.set_collects_always(program.collects_always);
        self.links.forget();
        // Later constants will have the numbers of those that are gone.
        self.constants.clear();
    }
}
