//! Loading programs.

use std::path::Path;

use super::{Answers, Engine, Error, Severity};
use crate::error::Source;
use crate::load;
use crate::stream::tidy_source;
use crate::system::{Manner, Prolog};
use crate::term::Cell;
use crate::term::names::atom;

impl Engine {
    /// Loads a file and runs its directives, even in a sandbox. Its clauses replace any that it gave before.
    ///
    /// It loads all or nothing, unless [`Builder::partial_loads`](crate::Builder::partial_loads) is set. After any
    /// error, the clauses, operators, flags and declarations are as they were, and no later goal of `initialization/1` has run. What its
    /// directives have written, and the host's functions that they have called, cannot be undone.
    ///
    /// # Errors
    /// [`Error::Load`] if the file has errors, and [`Error::Exception`] if it cannot be read.
    pub fn consult_file(&mut self, path: impl AsRef<Path>) -> Result<(), Error> {
        self.consult(|m| load::begin_file(m, atom::USER, path.as_ref(), Manner::Consulted))
    }

    /// Loads a text as if it were a file of this name: all of it or nothing, as [`Engine::consult_file`] does.
    ///
    /// # Errors
    /// [`Error::Load`] if the text has errors.
    pub fn consult_str(&mut self, name: &str, text: &str) -> Result<(), Error> {
        self.consult(|m| {
            Ok(load::begin_named_text(
                m,
                atom::USER,
                Source::new(name.into(), tidy_source(text.into())),
                Manner::Consulted,
            ))
        })
    }

    fn consult(
        &mut self,
        begin: impl FnOnce(&mut Prolog) -> crate::error::Result<Cell>,
    ) -> Result<(), Error> {
        let is_whole = !self.settings.partial_loads;
        let load = Answers::start(self, |m| {
            if is_whole {
                m.save_program();
            }
            let goal = begin(m).map_err(|exception| Error::raised(m, exception))?;
            m.start(atom::USER, goal, Cell::NIL);
            Ok(Vec::new())
        });
        let outcome = load.first().and_then(|_| {
            let has_errors =
                self.diagnostics().iter().any(|diagnostic| diagnostic.severity() == Severity::Error);
            if has_errors { Err(Error::Load(self.diagnostics().to_vec())) } else { Ok(()) }
        });
        if outcome.is_ok() {
            self.machine.commit()
        } else {
            self.roll_back()
        }
        outcome
    }
}
