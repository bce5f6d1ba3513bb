//! Loading programs, and sealing them.

use std::path::Path;

use super::answers::{Owner, Variables};
use super::{Answers, Engine, Error, Severity};
use crate::error::{Result as Raising, Source};
use crate::stream::tidy_source;
use crate::system::{Manner, Prolog};
use crate::term::Cell;
use crate::term::names::atom;
use crate::{load, program};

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
        self.consult(|m| load::begin_file(m, m.db().open_module(), path.as_ref(), Manner::Consulted))
    }

    /// Loads a text as if it were a file of this name: all of it or nothing, as [`Engine::consult_file`] does.
    ///
    /// # Errors
    /// [`Error::Load`] if the text has errors.
    pub fn consult_str(&mut self, name: &str, text: &str) -> Result<(), Error> {
        self.consult(|m| begin_str(m, name, text))
    }

    /// Makes sure that nothing which is loaded or run later changes what the program so far means. This holds in later forks
    /// too, so each tenant can have one, and load its own rules into that.
    ///
    /// ```
    /// let mut platform = pegboard::Engine::new();
    /// platform.consult_str("gate.pl", ":- dynamic banned/1.  gate(U) :- \\+ banned(U), tenant_allows(U).")?;
    /// platform.seal();
    /// let mut tenant = platform.fork();
    /// tenant.consult_str("tenant.pl", "tenant_allows(_).")?;
    /// tenant.add_facts("banned", [("eve",)])?;
    /// assert!(tenant.query("gate(ann), \\+ gate(eve)").succeeds()?);
    /// assert!(tenant.query("retractall(banned(_))").succeeds().is_err());
    /// # Ok::<(), pegboard::Error>(())
    /// ```
    ///
    /// Later texts go into the module `tenant`, and sealed rules call what it defines if they had left that undefined. Queries
    /// keep the sealed operators, flags and library. Only the host's [`add_facts`](Engine::add_facts),
    /// [`remove_facts`](Engine::remove_facts) and [`define`](Engine::define), and the goals that are written in sealed rules, can
    /// still change what is sealed. Any other try raises a `permission_error`. `docs/serving.md` has the details.
    pub fn seal(&mut self) {
        self.begin();
        self.machine.free_of_charge(program::seal);
    }

    /// Runs the goal that `begin` gives, which loads a text.
    pub(super) fn load(&mut self, begin: impl FnOnce(&mut Prolog) -> Raising<Cell>) -> Result<(), Error> {
        let load = Answers::start(Owner::Borrowed(self), |m| {
            let goal = begin(m).map_err(|exception| Error::raised(m, exception))?;
            m.start(atom::USER, goal, Cell::NIL);
            Ok(Variables::default())
        });
        load.succeeds().map(drop)
    }

    fn consult(&mut self, begin: impl FnOnce(&mut Prolog) -> Raising<Cell>) -> Result<(), Error> {
        let is_whole = !self.settings.partial_loads;
        let loaded = self.load(|m| {
            if is_whole {
                m.save_program();
            }
            begin(m)
        });
        let outcome = loaded.and_then(|()| {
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

pub(super) fn begin_str(m: &mut Prolog, name: &str, text: &str) -> Raising<Cell> {
    let source = Source::new(name.into(), tidy_source(text.into()));
    load::begin_named_text(m, m.db().open_module(), source, Manner::Consulted)
}
