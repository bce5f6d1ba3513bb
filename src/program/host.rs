//! What the host adds to a program: its functions, and facts in bulk.

use super::define::{check_modifiable, library_module, predicate_to_assert, refusal};
use super::hiding::check_hiding;
use super::state;
use crate::code::MAX_PREDICATE_ARITY;
use crate::compile::is_inline;
use crate::db::{self, Clause, End, Reference};
use crate::error::{Exception, Result};
use crate::system::Prolog;
use crate::term::names::atom;
use crate::term::{Atom, Cell, Functor};

/// Makes a name in `user` call the host's function. The clause is in the library, where no program can
/// change it.
pub fn define_for_host(m: &mut Prolog, name: Atom, arity: usize) -> Result<Functor> {
    let functor = Functor::new(name, arity.min(MAX_PREDICATE_ARITY + 1));
    if m.program.host_predicates.contains_key(&functor) {
        return Ok(functor);
    }
    check_modifiable(m, atom::USER, functor)?;
    let old = m.db().resolve(atom::USER, state::stored_functor(m, atom::USER, functor));
    if old.is_some_and(|(_, old)| !m.db().is_library(old.key.module)) {
        return Err(refusal(m, functor).because("the program defines it"));
    }
    check_hiding(m, functor)?;
    let (module, head) = (library_module(m, "host"), m.store.most_general(functor));
    let body = m.store.named("$host", &[head]);
    let clause = Clause::new(&mut m.store, head, body, None)?;
    let predicate = m.edit(|db| {
        db.edit_module(module, |it| it.is_library = true);
        db.define(module, functor).0
    });
    m.add_clause(predicate, clause, End::Back)?;
    super::import(m, atom::USER, name, (module, functor)).map(|()| functor)
}

/// A fact as the database stores it, for [`add_facts`]. It is charged to the memory account.
pub fn fact(m: &mut Prolog, module: Atom, functor: Functor, head: Cell) -> Result<Clause> {
    let (_, [head, body]) = state::stored_form(m, module, functor, [head, atom::TRUE.cell()]);
    let fact = Clause::new(&mut m.store, head, body, None)?;
    m.store.charge(fact.bytes())?;
    Ok(fact)
}

/// Adds all the facts to a dynamic predicate, or none. Unlike `assertz/1`, this hides no built-in.
pub fn add_facts(m: &mut Prolog, module: Atom, functor: Functor, facts: Vec<Clause>) -> Result<()> {
    let is_builtin = m.db().builtin(functor).is_some() || is_inline(functor);
    if is_builtin && m.db().keeps_builtin(module, functor) {
        return Err(refusal(m, functor).because("it is built in"));
    }
    check_hiding(m, functor)?;
    let predicate = predicate_to_assert(m, module, state::stored_functor(m, module, functor))?;
    facts.iter().for_each(|fact| m.report_clause(predicate, fact));
    let add = |clauses: &mut db::Clauses| facts.into_iter().for_each(|fact| _ = clauses.add(fact, End::Back));
    m.edit(|db| db.update(predicate, add));
    Ok(())
}

/// The facts of a dynamic predicate that unify with a head.
pub fn facts_matching(m: &mut Prolog, module: Atom, functor: Functor, head: Cell) -> Result<Vec<Reference>> {
    let (stored, [head, _]) = state::stored_form(m, module, functor, [head, atom::TRUE.cell()]);
    let predicate = match m.db().resolve(module, stored) {
        Some((id, found)) if found.dynamic && !m.db().is_library(found.key.module) => id,
        None if m.db().builtin(functor).is_none() && !is_inline(functor) => {
            return Err(Exception::existence("procedure", m.store.indicator(functor)));
        }
        _ => return Err(refusal(m, functor).because("it is not dynamic")),
    };
    let found = m.clauses_matching(predicate, head, Clause::is_fact)?;
    Ok(found.into_iter().map(|id| Reference { predicate, id }).collect())
}
