//! Linking: finding or compiling the code that a call means, at its first use.

use std::sync::Arc;

use super::pc::late;
use super::{Machine, Pc, Services};
use crate::code::{Instruction, PredicateId};
use crate::compile::{self, Entries, Watch};
use crate::db::{Clause, ClauseId, Compiled, Key, Passing, Predicate};
use crate::error::Result;
use crate::state;
use crate::term::names::atom;
use crate::term::{Atom, Cell, Functor};

impl<S: Services> Machine<S> {
    #[cold]
    #[inline(never)]
    pub(super) fn link_and_enter(&mut self, site: Pc, predicate: PredicateId, arity: u16) -> Pc {
        let key = self.db.key(predicate);
        let outcome = self.link(predicate).and_then(|entry| match entry {
            Some(entry) => Ok(self.enter::<false>(entry, late(&arity))),
            None => S::undefined(self, key.module, key.functor).map(|()| self.fail()),
        });
        outcome.unwrap_or_else(|exception| self.raise_at(site, exception))
    }

    /// The entry of what a call means, or `None` if it is undefined.
    pub(super) fn link(&mut self, predicate: PredicateId) -> Result<Option<Pc>> {
        if let Some(entry) = self.links.entry(predicate) {
            return Ok(Some(entry));
        }
        let key = self.db.key(predicate);
        let mut code = self.code_for(key)?;
        let is_inherited = || {
            self.db.resolve(key.module, key.functor).is_some_and(|(_, found)| found.key.module == atom::USER)
        };
        let is_due = code.is_none() || key.module != atom::USER && is_inherited();
        if is_due && S::autoload(self, key.module, key.functor)? {
            code = self.code_for(key)?;
        }
        self.note_link(key.module, key.functor, code.as_deref());
        code.iter().for_each(|compiled| self.place_constants(compiled));
        Ok(code.map(|code| self.links.link(predicate, key.functor.name(), code)))
    }

    /// A constant raises the floor of the heap, below which each update is trailed. So it is best there before the arrays
    /// that its code makes. If there is no room now, its first use will say so.
    fn place_constants(&mut self, compiled: &Compiled) {
        for instruction in &compiled.code.instructions {
            if let Instruction::PutConstant { constant, .. } = *instruction {
                _ = self.constant(constant);
            }
        }
    }

    fn entries(&mut self) -> Entries<'_> {
        Entries { store: &mut self.store, db: &mut self.db, watch: &self.watch }
    }

    fn code_for(&mut self, key: Key) -> Result<Option<Arc<Compiled>>> {
        self.prepare(key)?;
        self.entries().code_for(key)
    }

    /// The predicate that a name means, once all that compiling its clauses needs has been loaded.
    pub fn prepare(
        &mut self,
        Key { module, functor, passing, .. }: Key,
    ) -> Result<Option<(PredicateId, Predicate)>> {
        let Some((id, predicate)) = self.db.resolve(module, functor) else { return Ok(None) };
        let predicate = predicate.clone();
        if !compile::is_stored(&predicate) && self.db.current(&predicate.clauses().code, passing).is_none() {
            for (_, clause) in predicate.clauses().iter() {
                self.load_callees_of(predicate.key.module, clause)?;
            }
        }
        Ok(Some((id, predicate)))
    }

    /// The code of a predicate's clauses. If they are looked up at each call, that of each rule follows.
    pub fn code_of(&mut self, module: Atom, functor: Functor) -> Result<Vec<Arc<Compiled>>> {
        let Some((id, predicate)) = self.prepare(Key::new(module, functor))? else { return Ok(Vec::new()) };
        let mut blocks = vec![self.entries().clauses_code(id, &predicate, Passing::default())?];
        for (_, clause) in
            predicate.clauses().iter().filter(|(_, it)| compile::is_stored(&predicate) && !it.is_fact())
        {
            blocks.push(self.rule_code(predicate.key, clause)?);
        }
        Ok(blocks)
    }

    pub fn watch(&mut self, watch: Watch) {
        if (watch.all || !watch.spied.is_empty()) && !self.db.declarations().is_watched {
            self.edit(|db| db.declare_for_all(|declarations| declarations.is_watched = true));
        }
        self.watch = watch;
        self.links.forget();
    }

    /// The entry of one rule of a predicate that is run from its stored clauses.
    pub(super) fn link_clause(&mut self, predicate: PredicateId, id: ClauseId) -> Result<Pc> {
        let found = self.db.predicate(predicate).and_then(|p| Some((p.key, p.clauses().get(id)?.clone())));
        let Some((key, clause)) = found else { return Ok(self.fail()) };
        let code = self.rule_code(key, &clause)?;
        self.note_link(key.module, key.functor, Some(&code));
        let entry = self.links.hold(code);
        self.links.targets.rules.insert((predicate, id), entry);
        Ok(entry)
    }

    fn rule_code(&mut self, key: Key, clause: &Clause) -> Result<Arc<Compiled>> {
        if let Some(code) = clause.code().and_then(|cache| self.db.current(cache, Passing::default())) {
            return Ok(code);
        }
        self.load_callees_of(key.module, clause)?;
        self.entries().rule_code(key, clause)
    }

    pub(super) fn load_callees_of(&mut self, module: Atom, clause: &Clause) -> Result<()> {
        if clause.is_fact() || !self.db.has_arrays && !state::may_be_used(&self.store, &self.db, clause) {
            return Ok(());
        }
        let [_, body] = clause.load(&mut self.store)?;
        self.load_callees(module, body)
    }

    /// Loads the library predicates that a body may call. Translating state has to know which of their
    /// arguments are goals.
    pub fn load_callees(&mut self, module: Atom, body: Cell) -> Result<()> {
        for functor in state::possible_callees(&self.store, body) {
            if self.db.builtin(functor).is_none() && self.db.resolve(module, functor).is_none() {
                S::autoload(self, module, functor)?;
            }
        }
        Ok(())
    }
}
