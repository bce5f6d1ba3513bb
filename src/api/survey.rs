//! Checking and expanding files without running them.

use std::path::Path;
use std::sync::Arc;

use super::{Diagnostic, Engine, Error, Severity, consult};
use crate::error::{self, Source};
use crate::load;
use crate::syntax::Syntax;
use crate::system::{Manner, Purpose};
use crate::term::names::atom;

impl Engine {
    /// The errors and warnings of a text, with its calls of undefined predicates, as `pegboard --check` finds them.
    ///
    /// No goal of the text runs, and the engine stays as it is. What it already defines counts as defined, the host's
    /// functions too. If a limit or an interrupt ends the check, the last diagnostic is an error that says so.
    ///
    /// ```
    /// let found = pegboard::Engine::new().check("upload.pl", "first(X) :- membr(X, [a, b]).");
    /// assert_eq!(found[0].to_string(), "upload.pl:1:13: unknown predicate membr/2");
    /// ```
    pub fn check(&self, name: &str, text: &str) -> Vec<Diagnostic> {
        let (mut engine, mut found) = (self.fork_for(Purpose::Check), Vec::new());
        let loaded = engine.load(|m| consult::begin_str(m, name, text));
        found.extend_from_slice(engine.diagnostics());
        let checked = loaded.and_then(|()| {
            let checked = engine.query("'$check'").succeeds();
            found.extend_from_slice(engine.diagnostics());
            checked
        });
        found.extend(checked.err().map(|error| Diagnostic(of_whole_file(name.into(), error.to_string()))));
        found
    }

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
                    let unread = of_whole_file(path.as_ref().display().to_string(), message);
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
        self.load(|m| match load::loaded_file(m, path) {
            Some(file) if load::is_loaded(m, file) => Ok(atom::TRUE.cell()),
            _ => load::begin_file(m, m.db().open_module(), path, Manner::Consulted),
        })
    }
}

fn of_whole_file(name: String, message: String) -> error::Diagnostic {
    error::Diagnostic::new(error::Severity::Error, message, Arc::new(Source::new(name, String::new())), 0..0)
}

fn without_errors(found: Vec<Diagnostic>) -> Result<Vec<Diagnostic>, Error> {
    if found.iter().any(|it| it.severity() == Severity::Error) { Err(Error::Load(found)) } else { Ok(found) }
}
