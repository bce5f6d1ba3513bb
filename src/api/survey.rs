//! Checking and expanding files without running them.

use std::path::Path;
use std::sync::Arc;

use super::{Answers, Diagnostic, Engine, Error, Severity};
use crate::error::{self, Source};
use crate::load;
use crate::syntax::Syntax;
use crate::system::{Manner, Purpose};
use crate::term::Cell;
use crate::term::names::atom;

impl Engine {
    /// Reads files, and those that they load, for their errors, warnings and calls of undefined predicates. It gives
    /// the warnings, if there is nothing worse.
    ///
    /// No goal of the files runs, and the engine stays as it is. What it already defines counts as defined.
    ///
    /// # Errors
    /// [`Error::Load`] with all that was found, if that has an error. A file that cannot be read is one.
    pub fn check_files(
        &self,
        paths: impl IntoIterator<Item = impl AsRef<Path>>,
    ) -> Result<Vec<Diagnostic>, Error> {
        let (mut engine, mut found) = (self.fork_for(Purpose::Check), Vec::new());
        for path in paths {
            match engine.survey(path.as_ref()) {
                Err(Error::Exception { message, .. }) => {
                    let source = Arc::new(Source::new(path.as_ref().display().to_string(), String::new()));
                    let unread = error::Diagnostic::new(error::Severity::Error, message, source, 0..0);
                    engine.machine.system.diagnostics.push(unread);
                    engine.pass_on_diagnostics();
                }
                outcome => outcome?,
            }
            found.extend_from_slice(engine.diagnostics());
        }
        engine.query("'$check'").succeeds()?;
        found.extend_from_slice(engine.diagnostics());
        without_errors(found)
    }

    /// The text of a file as plain Prolog, with its use of in-place state translated. The plain files that it loads
    /// stand in their places.
    ///
    /// No goal of the file runs, and the engine stays as it is.
    ///
    /// # Errors
    /// [`Error::Load`] if the file has errors, and [`Error::Exception`] if it cannot be read.
    pub fn expand_file(&self, path: impl AsRef<Path>) -> Result<String, Error> {
        let mut engine = self.fork_for(Purpose::Expand);
        engine.survey(path.as_ref())?;
        without_errors(engine.diagnostics().to_vec())?;
        // The text is for a Prolog that has only the operators which it declares.
        let m = &mut *engine.machine;
        let iso = m.store.is_iso();
        m.program.syntax = Syntax::new(&mut m.store, iso);
        let answer = engine.query("'$expand'(Text)").first()?;
        answer.ok_or_else(|| Error::Load(Vec::new()))?.get("Text")
    }

    fn fork_for(&self, purpose: Purpose) -> Engine {
        let mut engine = self.fork();
        engine.machine.program.loaded.purpose = purpose;
        engine.machine.store.budget.interrupt = self.machine.store.budget.interrupt.clone();
        engine
    }

    /// Loads a file, unless an earlier one has.
    fn survey(&mut self, path: &Path) -> Result<(), Error> {
        let load = Answers::start(self, |m| {
            let goal = match load::loaded_file(m, path) {
                Some(file) if load::is_loaded(m, file) => Ok(atom::TRUE.cell()),
                _ => load::begin_file(m, atom::USER, path, Manner::Consulted),
            };
            let goal = goal.map_err(|exception| Error::raised(m, exception))?;
            m.start(atom::USER, goal, Cell::NIL);
            Ok(Vec::new())
        });
        load.succeeds().map(drop)
    }
}

fn without_errors(found: Vec<Diagnostic>) -> Result<Vec<Diagnostic>, Error> {
    if found.iter().any(|it| it.severity() == Severity::Error) { Err(Error::Load(found)) } else { Ok(found) }
}
