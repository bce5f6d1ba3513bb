//! The goals that are left on the variables of an answer.

use super::{Answers, State};
use crate::api::{Error, Term};
use crate::term::names::atom;
use crate::term::{Cell, Store};

impl Answers<'_> {
    /// The answer as `[Values|Goals]`, unless its variables have no attributes.
    pub(super) fn with_goals(&mut self) -> Result<Option<Term>, Error> {
        let m = &mut *self.engine.machine;
        let template = m.template();
        self.clock.start(m);
        let attributed =
            m.store.tentatively(|store| with_attributes(store, template).map(|term| store.save(term)));
        self.clock.stop(m);
        let Some(attributed) = attributed.transpose().map_err(|exhausted| Error::raised(m, exhausted))?
        else {
            return Ok(None);
        };
        // The hooks run in a fork, since this machine is in the middle of a query. That query pays for them.
        let mut fork = self.engine.fork();
        fork.machine.store.budget.interrupt = self.engine.machine.store.budget.interrupt.clone();
        let mut hooks = Answers::start(&mut fork, |m| {
            let attributed = m.store.load(&attributed).map_err(|exhausted| Error::raised(m, exhausted))?;
            let result = m.store.new_var();
            let goal = m.store.named("$left_over_goals", &[attributed, result]);
            m.start(atom::USER, goal, result);
            Ok(Vec::new())
        });
        hooks.clock = std::mem::take(&mut self.clock);
        while hooks.search(u64::MAX)? {}
        let m = &hooks.engine.machine;
        self.clock = std::mem::take(&mut hooks.clock);
        self.engine.machine.store.budget.granted += m.inferences();
        Ok(matches!(hooks.state, State::Answered).then(|| Term::from_heap(&m.store, m.template())))
    }
}

/// A term and the list of `Variable-Attributes` for all that it leads to, unless there are none.
fn with_attributes(store: &mut Store, term: Cell) -> Option<Cell> {
    let pairs: Vec<Cell> =
        store.attributed_variables(term).iter().map(|pair| store.named("-", pair)).collect();
    (!pairs.is_empty()).then(|| {
        let pairs = store.list(&pairs);
        store.named("-", &[term, pairs])
    })
}
