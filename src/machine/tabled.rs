//! What tabling needs of the machine: the way into a tabled predicate, and a look at the choice points.

use std::sync::Arc;

use super::stack::{choice, saved_index};
use super::{Host, Machine, Pc};
use crate::code::Code;
use crate::compile::Definition;
use crate::db::Key;
use crate::error::Result;
use crate::state;
use crate::term::names::functor;
use crate::term::{Atom, Cell};

impl<H: Host> Machine<H> {
    /// The clause that hands a call to `'$tabled'/5`, if its predicate is tabled.
    pub(super) fn tabled_code(&mut self, Key { module, functor, .. }: Key) -> Option<Result<Arc<Code>>> {
        let modes = self.db.declarations().answer_modes(module, functor)?;
        Some(self.compile(module, functor, |machine| {
            let store = &mut machine.store;
            let prologue = state::prologue(store, &machine.db, module, functor, true);
            let head: Vec<Cell> = modes.iter().map(|_| store.new_var()).collect();
            let (mut call, mut clauses) = (head.clone(), head.clone());
            let [mut joins, mut found, mut values] = [(); 3].map(|()| Vec::new());
            for (n, mode) in modes.iter().enumerate().filter_map(|(n, mode)| Some((n, mode.as_ref()?))) {
                (call[n], clauses[n]) = (Cell::NIL, store.new_var());
                joins.push(store.load(mode)?);
                found.push(clauses[n]);
                values.push(head[n]);
            }
            let [call, clauses] = [call, clauses].map(|args| store.compound(functor, &args));
            let clauses = store.compound(functor::UNTABLED, &[clauses]);
            let [call, clauses] =
                [call, clauses].map(|it| store.compound(functor::COLON, &[module.cell(), it]));
            let [joins, found, values] = [joins, found, values].map(|items| store.list(&items));
            let body = store.compound(functor::TABLED, &[call, clauses, joins, found, values]);
            Ok(Definition { prologue, ..Definition::single([store.compound(functor, &head), body]) })
        }))
    }

    /// The newest choice point.
    pub fn level(&self) -> usize {
        self.choice
    }

    fn alternatives_above(&self, level: usize) -> impl Iterator<Item = Pc> {
        self.choices().take_while(move |&at| at > level).map(|at| self.pc_field(at, choice::ALTERNATIVE))
    }

    /// Whether a `findall/3` that began above a choice point is running.
    pub fn is_collecting_above(&self, level: usize) -> bool {
        self.bags.last().is_some_and(|open| open.level > level)
    }

    /// The modules whose clauses have left the choice points above one.
    pub fn modules_above(&self, level: usize) -> impl Iterator<Item = Atom> {
        self.alternatives_above(level).filter_map(|pc| Some(self.links.locate(pc)?.0.module))
    }

    /// How many else-branches above a choice point a soft cut has ruled out.
    pub fn soft_cuts_above(&self, level: usize) -> usize {
        self.alternatives_above(level).filter(|&pc| pc == Pc::disarmed()).count()
    }

    /// The integers that choice points have saved as their first argument, and perhaps some others.
    pub fn saved_integers(&self) -> Vec<i64> {
        self.choices().filter_map(|at| self.peek(saved_index(at, 0)).as_int()).collect()
    }
}
