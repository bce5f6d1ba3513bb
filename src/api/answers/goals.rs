//! The goals that are left on the variables of an answer.

use super::{Answers, Owner, State, Variables, now};
use crate::api::{Answer, Error, Term};
use crate::term::names::atom;
use crate::term::{Cell, Store};

impl Answers<'_> {
    /// Gives an answer the goals that are left on these values, and values that share their variables with those.
    pub(super) fn add_goals(&mut self, values: &[Cell], answer: &mut Answer) -> Result<(), Error> {
        if let Some([values, goals]) = self.with_goals(values)?.and_then(|term| term.args_of(".")) {
            (answer.values, answer.goals) = (values.get()?, goals.get()?);
        }
        Ok(())
    }

    /// `[Values|Goals]`, unless the variables have no attributes.
    fn with_goals(&mut self, values: &[Cell]) -> Result<Option<Term>, Error> {
        let m = &mut *self.engine.machine;
        self.clock.start(m);
        let attributed =
            m.store.tentatively(|store| with_attributes(store, values).map(|term| store.save(term)));
        self.clock.stop(m);
        let Some(attributed) = attributed.transpose().map_err(|exhausted| Error::raised(m, exhausted))?
        else {
            return Ok(None);
        };
        // The hooks run in a fork, since this machine is in the middle of a query. That query pays for them.
        let mut fork = self.engine.fork_from(&self.engine.machine);
        fork.machine.store.budget.interrupt = self.engine.machine.store.budget.interrupt.clone();
        let mut hooks = Answers::start(Owner::Borrowed(&mut fork), |m| {
            let attributed = m.store.load(&attributed).map_err(|exhausted| Error::raised(m, exhausted))?;
            let result = m.store.new_var();
            let goal = m.store.named("$left_over_goals", &[attributed, result]);
            m.start(atom::USER, goal, result);
            Ok(Variables::default())
        })
        .with_contexts(self.contexts.clone());
        hooks.clock = std::mem::take(&mut self.clock);
        while now(hooks.search(u64::MAX, None))? {}
        let m = &hooks.engine.machine;
        self.clock = std::mem::take(&mut hooks.clock);
        self.engine.machine.store.budget.granted += m.inferences();
        Ok(matches!(hooks.state, State::Answered).then(|| Term::from_heap(&m.store, m.template())))
    }
}

/// The list of some terms, and that of `Variable-Attributes` for all that they lead to, unless there are none.
fn with_attributes(store: &mut Store, terms: &[Cell]) -> Option<Cell> {
    let term = store.list(terms);
    let pairs: Vec<Cell> =
        store.attributed_variables(term).iter().map(|pair| store.named("-", pair)).collect();
    (!pairs.is_empty()).then(|| {
        let pairs = store.list(&pairs);
        store.named("-", &[term, pairs])
    })
}
