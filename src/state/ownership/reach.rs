//! Guessing where arrays are. A wrong guess costs a copy or a compilation, and never changes an answer.

use foldhash::fast::RandomState;
use indexmap::IndexSet;

use super::Ownership;
use crate::term::names::{atom, functor};
use crate::term::{Cell, Functor};

/// How many predicates are looked at, from a call on.
const MOST_PREDICATES: usize = 64;
/// How many clauses of each.
const MOST_CLAUSES: usize = 32;

/// Whether a functor in a clause may mean that it makes an owned array.
pub fn makes_arrays(functor: Functor) -> bool {
    matches!(functor, functor::NEW_ARRAY | functor::ARRAY_SET | functor::SET_ELEMENT | functor::ASSIGN)
}

fn uses_arrays(functor: Functor) -> bool {
    makes_arrays(functor) || matches!(functor, functor::ARRAY_GET | functor::ARRAY_SIZE | functor::SUBSCRIPT)
}

impl Ownership<'_> {
    /// Whether a body may make an owned array, or call something that does.
    pub(super) fn mentions_arrays(&mut self, body: Cell) -> bool {
        if !self.db.has_arrays() {
            return false;
        }
        let mut functors = IndexSet::<Functor, RandomState>::default();
        self.store.any_subterm(body, |term| {
            functors.extend(term.is_compound().then(|| self.store.open(term).0));
            false
        });
        functors.into_iter().any(|functor| makes_arrays(functor) || self.reaches_arrays(functor))
    }

    pub(super) fn reaches_arrays(&mut self, functor: Functor) -> bool {
        let db = self.db;
        *self.reaches.entry((self.module, functor)).or_insert_with_key(|&call| {
            let mut found = IndexSet::<_, RandomState>::from_iter(
                db.glance(call.0, call.1).map(|it| (it.key.module, it.key.functor)),
            );
            for at in 0..MOST_PREDICATES {
                let Some(predicate) = found.get_index(at).and_then(|&(module, it)| db.glance(module, it))
                else {
                    break;
                };
                let rules =
                    predicate.clauses().iter().take(MOST_CLAUSES).filter(|(_, clause)| !clause.is_fact());
                for functor in rules.flat_map(|(_, clause)| clause.functors()) {
                    if uses_arrays(functor) {
                        return true;
                    }
                    found.extend(
                        db.glance(predicate.key.module, functor).map(|it| (it.key.module, it.key.functor)),
                    );
                }
            }
            false
        })
    }

    /// Whether a name means nothing yet, or a predicate of the library that calls no goal of the program.
    pub(super) fn is_plain_library(&self, functor: Functor) -> bool {
        let found = self.db.glance(self.module, functor);
        found.is_none_or(|it| {
            it.meta.is_none() && self.db.is_library(it.key.module) && it.key.module != self.module
        })
    }

    /// Whether a predicate of the library is done with its goal arguments when it exits.
    pub(super) fn keeps_no_goal(&self, functor: Functor) -> bool {
        let libraries = ["apply", "aggregate", "bags", "debug", "solution_sequences"];
        let home = self.db.glance(self.module, functor).map_or(atom::USER, |it| it.key.module);
        let name = self.store.text(home).strip_prefix("library(").and_then(|name| name.strip_suffix(')'));
        name.is_some_and(|name| libraries.contains(&name))
    }
}
