//! The program, which outlasts its queries, apart from the thread that runs one.
//!
//! The program is the atoms, the database, the machine's settings and [`Services::Program`]. A fork starts with a
//! copy of it and a new thread, and a load that goes wrong goes back to a copy. Either takes constant time.

use super::{Machine, Services};
use crate::arith::FloatRules;
use crate::db::{Changes, Database};
use crate::term::{AtomMarks, OccursCheck, Store};

/// What the machine has to know of the data that the layers above it keep.
pub trait Holdings {
    /// The memory that the account is charged for.
    fn bytes(&self) -> usize;

    /// Marks the atoms that it names, other than those in roots of the heap.
    fn mark_atoms(&self, marks: &mut AtomMarks);
}

/// The flags that the machine heeds. Each is kept beside the code that reads it, for speed.
struct Settings {
    memory_limit: usize,
    occurs_check: OccursCheck,
    floats: FloatRules,
    collects_always: bool,
}

/// An earlier program, whose atoms are kept for it.
pub(super) struct Savepoint<P> {
    db: Database,
    settings: Settings,
    program: P,
}

impl<S: Services> Machine<S> {
    fn settings(&self) -> Settings {
        Settings {
            memory_limit: self.store.budget.memory_limit,
            occurs_check: self.store.occurs_check,
            floats: self.arith.floats,
            collects_always: self.collects_always(),
        }
    }

    fn adopt(&mut self, Settings { memory_limit, occurs_check, floats, collects_always }: Settings) {
        self.store.budget.memory_limit = memory_limit;
        self.store.occurs_check = occurs_check;
        self.arith.floats = floats;
        if collects_always != self.collects_always() {
            self.set_collects_always(collects_always);
        }
    }

    /// A machine with the same program, and a thread that has done nothing yet.
    pub fn fork(&self, system: S) -> Box<Self> {
        let mut store = Store::with_atoms(self.store.atoms.fork());
        store.budget.backing = self.store.budget.backing.for_fork(self.store.used_bytes());
        let mut fork = Machine::new(store, self.db.fork(), self.program.clone(), system);
        fork.adopt(self.settings());
        fork.native = self.native.fork();
        (fork.points, fork.graph) = (self.points.as_ref().map(|it| it.fork()), self.graph.clone());
        fork
    }

    /// Notes the program as it is now. Each predicate is then copied when it is first changed.
    pub fn save_program(&mut self) {
        let (db, settings, program) = (self.db.snapshot(), self.settings(), self.program.clone());
        self.savepoint = Some(Box::new(Savepoint { db, settings, program }));
    }

    pub fn can_roll_back(&self) -> bool {
        self.savepoint.is_some()
    }

    /// Keeps the changes since the program was saved.
    pub fn commit(&mut self) {
        self.savepoint = None;
    }

    /// Goes back to the program that was saved, and returns whether there was one. No query may be running.
    pub fn roll_back(&mut self) -> bool {
        let Some(saved) = self.savepoint.take() else { return false };
        (self.db, self.program) = (saved.db, saved.program);
        self.adopt(saved.settings);
        self.links.review(&self.db, Changes::Anything);
        // Later clauses and constants will have the numbers of those that are gone.
        self.links.targets.rules.clear();
        self.constants.clear();
        self.collect_soon();
        true
    }

    pub(super) fn program_bytes(&self) -> usize {
        self.db.bytes() + self.program.bytes()
    }

    pub(super) fn mark_program_atoms(&self, marks: &mut AtomMarks) {
        let saved = self.savepoint.as_ref().map(|saved| (&saved.db, &saved.program));
        for (db, program) in [(&self.db, &self.program)].into_iter().chain(saved) {
            db.mark_atoms(marks);
            program.mark_atoms(marks);
        }
    }
}
