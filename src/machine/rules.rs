//! Entering a rule of a predicate that is run from its stored clauses.
//!
//! Compiling a rule costs as much as some dozens of calls, and many a rule is called only once. So at first its body is
//! called as a term. Each call has a small chance to compile it instead, which soon finds the rules that run often.

use super::{Machine, Pc, Services};
use crate::code::PredicateId;
use crate::db::{Clause, ClauseId, Key, Sealing};
use crate::error::Result;
use crate::state;
use crate::term::names::atom;

/// Of the calls of rules that have no code, one in so many compiles its rule.
const CALLS_PER_COMPILATION: u32 = 32;

/// A rule of more cells is always compiled, since each call would copy them all.
const MOST_CELLS: usize = 256;

impl<S: Services> Machine<S> {
    pub(super) fn enter_rule(&mut self, predicate: PredicateId, id: ClauseId) -> Result<Pc> {
        if let Some(&entry) = self.links.targets.rules.get(&(predicate, id)) {
            return Ok(entry);
        }
        self.uncompiled_calls = (self.uncompiled_calls + 1) % CALLS_PER_COMPILATION;
        // What a fork has inherited may have code that it can share.
        let found = self.db.predicate(predicate).filter(|it| {
            self.uncompiled_calls != 0 && self.db.has_changed(it) && it.sealing != Sealing::Writer
        });
        if let Some((key, clause)) = found.and_then(|it| Some((it.key, it.clauses().get(id)?.clone())))
            && self.can_run_as_term(&clause)
            && let Some(next) = self.run_as_term(key, &clause)?
        {
            return Ok(next);
        }
        self.link_clause(predicate, id)
    }

    fn can_run_as_term(&self, clause: &Clause) -> bool {
        let (db, declarations) = (&self.db, self.db.declarations());
        let needs_code =
            db.has_arrays || db.counts_depth || declarations.checks_occurs || declarations.is_watched;
        !needs_code
            && self.graph.is_none()
            && clause.cells() <= MOST_CELLS
            && !state::may_be_used(&self.store, db, clause)
    }

    /// Gives nothing if only the rule's own code would do all that a call must.
    fn run_as_term(&mut self, Key { module, functor, .. }: Key, clause: &Clause) -> Result<Option<Pc>> {
        let [head, body] = clause.load(&mut self.store)?;
        let skeleton = &mut self.scratch.skeleton;
        skeleton.split(&self.store, module, Some(functor), body);
        // A backtrace could not tell where a goal of a file stands.
        let needs_place = clause.origin().is_some() && !skeleton.only_matches();
        if needs_place || !skeleton.is_whole() || skeleton.names().any(|name| name == atom::DOLLAR) {
            return Ok(None);
        }
        let goal = self.store.compound(functor, &self.registers[..functor.arity()]);
        let entry = self.skeleton_entry()?;
        Ok(self.store.unify_or_undo(head, goal).map(|unifies| {
            let args = self.scratch.skeleton.args();
            self.registers[..args.len()].copy_from_slice(args);
            self.mind_heap();
            if unifies { entry } else { self.fail() }
        }))
    }
}
