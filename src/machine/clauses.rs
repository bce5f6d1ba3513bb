//! Walking over stored clauses, for dynamic and very large predicates, `clause/2` and `retract/1`; and
//! changing them while such walks are under way.

use foldhash::HashSet;

use super::view::may_hold_stored_clauses;
use super::{Machine, Pc, Services, Watcher};
use crate::code::{PredicateId, Visit};
use crate::db::{Clause, ClauseId, Cursor, End, Reference};
use crate::error::{Exception, Result};
use crate::state;
use crate::term::names::functor;
use crate::term::{Atom, Cell, Store};

/// A walk that has left a choice point.
struct OpenCursor {
    level: usize,
    predicate: PredicateId,
    cursor: Cursor,
    /// What `newest` held for the predicate before this walk.
    shadowed: u64,
}

#[derive(Default)]
pub(super) struct Cursors {
    /// Oldest first. A cut leaves its cursors here, to be closed when that next matters.
    open: Vec<OpenCursor>,
    /// By predicate, the generation of its newest open cursor, or zero.
    newest: Vec<u64>,
    /// The predicates that may have erased clauses left to free.
    lingering: HashSet<PredicateId>,
    /// The keys of the arguments that are being matched.
    keys: Vec<Option<Cell>>,
    last_added: Option<Reference>,
}

impl Cursors {
    fn open(&mut self, level: usize, predicate: PredicateId, cursor: Cursor) {
        self.close_while(|open| open >= level);
        let at = predicate.0 as usize;
        if self.newest.len() <= at {
            self.newest.resize(at + 1, 0);
        }
        let shadowed = std::mem::replace(&mut self.newest[at], cursor.generation);
        self.open.push(OpenCursor { level, predicate, cursor, shadowed });
    }

    fn close_while(&mut self, is_gone: impl Fn(usize) -> bool) {
        while let Some(closed) = self.open.pop_if(|open| is_gone(open.level)) {
            self.newest[closed.predicate.0 as usize] = closed.shadowed;
        }
    }
}

/// The arguments that a walk with these registers matches heads against.
#[inline]
fn head_args<'m>(store: &'m Store, registers: &'m [Cell], visit: Visit) -> &'m [Cell] {
    if visit == Visit::Call { registers } else { store.callable(registers[0]).map_or(&[], |(_, args)| args) }
}

impl<S: Services> Machine<S> {
    /// Adds a clause to a predicate that the database has.
    pub fn add_clause(&mut self, predicate: PredicateId, clause: Clause, end: End) -> Result<()> {
        self.store.charge(clause.bytes())?;
        self.purge(predicate);
        if !self.db.has_arrays && !clause.is_fact() {
            self.db.has_arrays = clause.functors().any(state::makes_arrays);
        }
        self.report_clause(predicate, &clause);
        let added = self.edit(|db| db.update(predicate, |clauses| clauses.add(clause, end)));
        self.cursors.last_added = added.map(|id| Reference { predicate, id });
        Ok(())
    }

    pub fn last_added(&self) -> Option<Reference> {
        self.cursors.last_added
    }

    /// The head and the body of a clause of a module, as a program sees them: in plain Prolog.
    pub fn read_clause(&mut self, module: Atom, clause: &Clause) -> Result<[Cell; 2]> {
        self.load_callees_of(module, clause)?;
        let [head, body] = state::reading(&mut self.store, &self.db, module, clause)?;
        // Only there do the library's own helpers have a meaning.
        let is_foreign = !clause.is_fact() && self.db.is_library(module);
        Ok([head, if is_foreign { self.store.qualified(module, body) } else { body }])
    }

    pub fn erase_clause(&mut self, predicate: PredicateId, id: ClauseId) {
        if self.graph.is_some()
            && let Some(clauses) = self.db.predicate(predicate).map(|found| found.clauses())
            && let Some(clause) = clauses.get(id).filter(|_| clauses.is_live(id)).cloned()
        {
            self.report_clause(predicate, &clause);
        }
        let newest = self.newest_walk(predicate);
        let lingers = self.edit(|db| {
            db.update(predicate, |clauses| {
                clauses.erase(id);
                clauses.purge(newest);
                clauses.has_lingering()
            })
        });
        if lingers == Some(true) {
            self.cursors.lingering.insert(predicate);
        }
    }

    pub fn erase_clauses(&mut self, predicate: PredicateId, is_doomed: impl Fn(&Clause) -> bool) {
        let clauses = self.db.predicate(predicate).into_iter().flat_map(|found| found.clauses().iter());
        let doomed: Vec<ClauseId> =
            clauses.filter(|(_, clause)| is_doomed(clause)).map(|(id, _)| id).collect();
        doomed.into_iter().for_each(|id| self.erase_clause(predicate, id));
    }

    /// Erases the clauses whose heads unify with this one.
    pub fn erase_matching(&mut self, predicate: PredicateId, head: Cell) -> Result<()> {
        let doomed = self.clauses_matching(predicate, head, |_| true)?;
        doomed.into_iter().for_each(|id| self.erase_clause(predicate, id));
        Ok(())
    }

    /// The clauses of some kind whose heads unify with this one.
    pub fn clauses_matching(
        &mut self,
        predicate: PredicateId,
        head: Cell,
        is_wanted: impl Fn(&Clause) -> bool,
    ) -> Result<Vec<ClauseId>> {
        let Some(clauses) = self.db.predicate(predicate).map(|found| found.clauses()) else {
            return Ok(Vec::new());
        };
        let args = self.store.callable(head).map_or(&[][..], |(_, args)| args);
        let keyed = if clauses.has_patterns() { &[] } else { args };
        let keys: Vec<Option<Cell>> = keyed.iter().map(|&arg| self.store.key(arg)).collect();
        let (mut cursor, mut found) = (clauses.cursor(&self.store, args, &keys), Vec::new());
        while let Some((id, clause)) = clauses.advance(&mut cursor, &keys) {
            let unifies = |store: &mut Store| clause.load(store).map(|[own, _]| store.unify(own, head));
            if is_wanted(clause) && self.store.tentatively(unifies)? {
                found.push(id);
            }
        }
        Ok(found)
    }

    /// The generation of the newest walk over a predicate that can still go on.
    fn newest_walk(&mut self, predicate: PredicateId) -> u64 {
        self.cursors.close_while(|level| level > self.choice || !may_hold_stored_clauses(&self.stack, level));
        self.cursors.newest.get(predicate.0 as usize).copied().unwrap_or_default()
    }

    /// Frees the erased clauses of a predicate that no walk can see. Returns whether any are left.
    fn purge(&mut self, predicate: PredicateId) -> bool {
        let lingers =
            |machine: &Self| machine.db.predicate(predicate).is_some_and(|p| p.clauses().has_lingering());
        if lingers(self) {
            let newest = self.newest_walk(predicate);
            self.edit(|db| db.update(predicate, |clauses| clauses.purge(newest)));
        }
        lingers(self)
    }

    pub(super) fn purge_erased(&mut self) {
        if self.cursors.lingering.is_empty() {
            return;
        }
        let mut lingering = std::mem::take(&mut self.cursors.lingering);
        lingering.retain(|&predicate| self.purge(predicate));
        self.cursors.lingering = lingering;
    }

    #[inline(never)]
    pub(super) fn call_clauses(&mut self, predicate: PredicateId, arity: u16) -> Pc {
        self.first_clause(predicate, Visit::Call, arity.into())
    }

    /// Starts `clause/2` or `retract/1`, which keep the head and the body in the first two registers.
    pub(super) fn visit_clauses(
        &mut self,
        predicate: PredicateId,
        visit: Visit,
        head: Cell,
        body: Cell,
    ) -> Pc {
        self.registers[..2].copy_from_slice(&[head, body]);
        self.purge(predicate);
        self.first_clause(predicate, visit, 2)
    }

    #[inline(always)]
    fn find_keys(&mut self, predicate: PredicateId, visit: Visit, saved: usize) {
        self.cursors.keys.clear();
        // Patterns tell only which clauses can answer a call.
        if visit != Visit::Call && self.db.predicate(predicate).is_some_and(|it| it.clauses().has_patterns())
        {
            return;
        }
        for &arg in head_args(&self.store, &self.registers[..saved], visit) {
            self.cursors.keys.push(self.store.key(arg));
        }
    }

    fn first_clause(&mut self, predicate: PredicateId, visit: Visit, saved: usize) -> Pc {
        self.find_keys(predicate, visit, saved);
        let Some(clauses) = self.db.predicate(predicate).map(|found| found.clauses()) else {
            return self.fail();
        };
        let args = head_args(&self.store, &self.registers[..saved], visit);
        if self.system.watcher().is_reading() {
            self.system.watcher().read_clauses(&self.store, predicate, args);
        }
        let mut cursor = clauses.cursor(&self.store, args, &self.cursors.keys);
        let Some((id, _)) = clauses.advance(&mut cursor, &self.cursors.keys) else { return self.fail() };
        if !cursor.is_done() {
            self.push_choice(saved, Pc::next_clause(visit));
            self.cursors.open(self.choice, predicate, cursor);
        }
        self.visit_clause(predicate, visit, id).unwrap_or_else(|exception| self.raise(exception))
    }

    #[inline(never)]
    pub(super) fn next_clause(&mut self, visit: Visit) -> Pc {
        // The clauses are finite, so it is enough that the next call polls.
        self.burn_fuel();
        let (saved, level) = (self.restore_all(), self.choice);
        self.barrier = self.previous_choice();
        self.cursors.close_while(|open| open > level);
        if let Some(open) = self.cursors.open.last() {
            self.find_keys(open.predicate, visit, saved);
        }
        let Cursors { open, keys, .. } = &mut self.cursors;
        let next = open.last_mut().and_then(|OpenCursor { predicate, cursor, .. }| {
            let (id, _) = self.db.predicate(*predicate)?.clauses().advance(cursor, keys)?;
            Some((*predicate, id, cursor.is_done()))
        });
        if next.is_none_or(|(.., is_done)| is_done) {
            self.cursors.close_while(|open| open >= level);
            self.pop_choice();
        }
        let Some((predicate, id, _)) = next else { return self.fail() };
        self.visit_clause(predicate, visit, id).unwrap_or_else(|exception| self.raise(exception))
    }

    #[inline(always)]
    fn visit_clause(&mut self, predicate: PredicateId, visit: Visit, id: ClauseId) -> Result<Pc> {
        if visit != Visit::Call {
            return self.inspect_clause(predicate, visit, id);
        }
        let Some(clause) = self.db.predicate(predicate).and_then(|found| found.clauses().get(id)) else {
            return Ok(self.fail());
        };
        if !clause.is_fact()
            || self.db.declarations().checks_occurs
            || state::is_checked_on_exit(&self.store, &self.db, clause)
        {
            return self.enter_rule(predicate, id);
        }
        let unifies = clause.unify_fact(&mut self.store, &self.registers)?;
        self.mind_heap();
        Ok(if unifies { self.wake_and_proceed() } else { self.fail() })
    }

    #[inline(never)]
    fn inspect_clause(&mut self, predicate: PredicateId, visit: Visit, id: ClauseId) -> Result<Pc> {
        let Some(found) = self.db.predicate(predicate) else { return Ok(self.fail()) };
        let Some(clause) = found.clauses().get(id) else { return Ok(self.fail()) };
        let [head, mut body] = if clause.is_fact() {
            clause.load(&mut self.store)?
        } else {
            self.read_clause(found.key.module, &clause.clone())?
        };
        if visit == Visit::Identify {
            let parts = [body, Reference { predicate, id }.term(&mut self.store)];
            body = self.store.compound(functor::MINUS, &parts);
        }
        self.store.take_refused_binding();
        let unifies = self.store.unify(head, self.registers[0]) && self.store.unify(body, self.registers[1]);
        Exception::unless_cyclic(&mut self.store)?;
        self.mind_heap();
        if unifies && visit == Visit::Retract {
            self.erase_clause(predicate, id);
        }
        Ok(if unifies { self.wake_and_proceed() } else { self.fail() })
    }
}
