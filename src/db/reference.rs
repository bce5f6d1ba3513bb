//! The terms by which a program names single clauses.

use super::{Clause, ClauseId, Database, Predicate};
use crate::code::PredicateId;
use crate::term::names::functor;
use crate::term::{Cell, Store};

/// It may outlive its clause, or have been made up, so it is checked at each use.
#[derive(Clone, Copy)]
pub struct Reference {
    pub predicate: PredicateId,
    pub id: ClauseId,
}

impl Reference {
    pub fn from_term(store: &Store, term: Cell) -> Option<Reference> {
        let [predicate, position, born] = store.args_of(term, functor::CLAUSE_REFERENCE)?.map(Cell::as_int);
        let id = ClauseId { position: position?.try_into().ok()?, born: born?.try_into().ok()? };
        Some(Reference { predicate: PredicateId(predicate?.try_into().ok()?), id })
    }

    pub fn term(self, store: &mut Store) -> Cell {
        let parts = [self.predicate.0.into(), self.id.position.into(), self.id.born.cast_signed()];
        store.compound(functor::CLAUSE_REFERENCE, &parts.map(Cell::int))
    }

    /// The clause and its predicate, unless it is erased.
    pub fn follow(self, db: &Database) -> Option<(&Predicate, &Clause)> {
        let predicate = db.predicate(self.predicate).filter(|found| found.clauses().is_live(self.id))?;
        Some((predicate, predicate.clauses().get(self.id)?))
    }
}
