//! Forking an engine, with the parts of the library that earlier forks have needed.

use std::sync::PoisonError;

use super::Engine;
use crate::program;
use crate::system::Prolog;

impl Engine {
    /// An engine with the same program and settings, at a cost that does not grow with the program. Neither
    /// sees the other's later changes. They share the complete tables. Open files and global variables are not passed on.
    ///
    /// Once a fork has had to load a part of the library, later forks start with it.
    pub fn fork(&self) -> Engine {
        if !self.machine.program.libraries.lacks_any() {
            return self.fork_from(&self.machine);
        }
        let stocked = self.stocked.read().unwrap_or_else(PoisonError::into_inner);
        if let Some(base) = stocked.as_ref().filter(|base| !base.program.libraries.lacks_any()) {
            return self.fork_from(base);
        }
        drop(stocked);
        let mut stocked = self.stocked.write().unwrap_or_else(PoisonError::into_inner);
        let base = stocked.get_or_insert_with(|| self.fork_from(&self.machine).machine);
        program::load_wanted_libraries(base);
        self.fork_from(base)
    }

    pub(super) fn fork_from(&self, base: &Prolog) -> Engine {
        let system = base.system.beside(self.settings.streams());
        let mut fork = Engine::with(base.fork(system), self.settings.clone());
        fork.limits = self.limits;
        fork
    }

    /// Comes before anything that may change the program. An engine that is forked between its changes then loads what its
    /// forks need, so that this happens only once.
    pub(super) fn before_change(&mut self) {
        if self.stocked.get_mut().unwrap_or_else(PoisonError::into_inner).take().is_some() {
            program::load_wanted_libraries(&mut self.machine);
        }
    }
}
