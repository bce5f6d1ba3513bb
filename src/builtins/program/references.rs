//! Clauses by reference.

use super::database::{assert, readable};
use crate::code::Visit;
use crate::db::{End, Origin, Reference};
use crate::error::{Exception, Formal, Result};
use crate::goals::MetaArg;
use crate::machine::Flow;
use crate::system::{Builtin, Grant, Prolog};
use crate::term::Cell;
use crate::term::names::{atom, functor};
use crate::{load, program};

pub const BUILTINS: &[Builtin] = &[
    test!(
        "asserta(:Clause, -Reference)",
        |m, args| add(m, args, End::Front),
        "Adds Clause before the others."
    )
    .guarded()
    .taking(MetaArg::Clause),
    test!("assertz(:Clause, -Reference)", |m, args| add(m, args, End::Back), "Adds Clause after the others.")
        .guarded()
        .taking(MetaArg::Clause),
    test!("assert(:Clause, -Reference)", |m, args| add(m, args, End::Back), "The same as assertz/2.")
        .guarded()
        .taking(MetaArg::Clause),
    control!("clause(:Head, ?Body, ?Reference)", clause, "Head :- Body is the clause with this reference."),
    test!("erase(+Reference)", erase, "Erases a dynamic clause or a record. Fails if it is gone already.")
        .guarded(),
    test!("$clause_origin(+Reference, -File, -Line)", origin, "The clause was read from here."),
    test!(
        "$clause_source(+Reference, -Term, -Names)",
        source,
        "The clause's file now has Term in its place."
    )
    .needs(Grant::Files),
];

fn reference_of(m: &Prolog, term: Cell) -> Result<Reference> {
    Reference::from_term(&m.store, term).ok_or_else(|| Exception::expected(&m.store, "db_reference", term))
}

fn add(m: &mut Prolog, [clause, reference]: [Cell; 2], end: End) -> Result<bool> {
    if !reference.is_var() {
        return Err(Formal::Uninstantiation(reference).into());
    }
    assert(m, [clause], end)?;
    let added = m.last_added().map(|added| added.term(&mut m.store));
    Ok(added.is_some_and(|added| m.store.unify(reference, added)))
}

fn clause(m: &mut Prolog, [head, body, reference]: [Cell; 3]) -> Result<Flow> {
    if !reference.is_var() {
        return clause_at(m, head, body, reference).map(Flow::from);
    }
    let Some((predicate, head)) = readable(m, head, body)? else { return Ok(Flow::Fail) };
    let body = m.store.compound(functor::MINUS, &[body, reference]);
    Ok(Flow::Clauses { predicate, visit: Visit::Identify, head, body })
}

fn clause_at(m: &mut Prolog, head: Cell, body: Cell, reference: Cell) -> Result<bool> {
    // No call stands for this read, so no change could be matched against it.
    m.system.tables.doom();
    let Some((predicate, clause)) = reference_of(m, reference)?.follow(m.db()) else { return Ok(false) };
    let (key, clause) = (predicate.key, clause.clone());
    if m.store.is_iso() && !predicate.dynamic {
        return Err(Exception::permission("access", "private_procedure", m.store.indicator(key.functor)));
    }
    let [mut own_head, own_body] = m.read_clause(key.module, &clause)?;
    let (module, head) = m.store.strip_module(m.module(), head);
    let is_elsewhere = head.is_var() && key.module != module && key.module != atom::USER;
    if is_elsewhere || m.store.is_struct(head, functor::COLON) {
        own_head = m.store.qualified(key.module, own_head);
    }
    Ok(m.store.unify(head, own_head) && m.store.unify(body, own_body))
}

fn erase(m: &mut Prolog, [term]: [Cell; 1]) -> Result<bool> {
    let reference = reference_of(m, term)?;
    let Some((predicate, clause)) = reference.follow(m.db()) else { return Ok(false) };
    if !predicate.dynamic {
        return Err(
            Exception::permission("clause", "erase", term).because("to change it, declare it dynamic")
        );
    }
    if program::restriction(m).is_some() {
        let [head, _] = clause.clone().load(&mut m.store)?;
        program::check_writable(m, reference.predicate, head)?;
    }
    m.erase_clause(reference.predicate, reference.id);
    Ok(true)
}

fn origin_of(m: &Prolog, reference: Cell) -> Result<Option<Origin>> {
    Ok(reference_of(m, reference)?.follow(m.db()).and_then(|(_, clause)| clause.origin()))
}

fn origin(m: &mut Prolog, [reference, file, line]: [Cell; 3]) -> Result<bool> {
    Ok(origin_of(m, reference)?.is_some_and(|origin| {
        m.store.unify(file, origin.file.cell()) && m.store.unify(line, Cell::int(origin.line.into()))
    }))
}

fn source(m: &mut Prolog, [reference, term, names]: [Cell; 3]) -> Result<bool> {
    let Some(origin) = origin_of(m, reference)? else { return Ok(false) };
    let Some(item) = load::read_again(m, origin) else { return Ok(false) };
    let found = load::variable_names(&mut m.store, &item.names);
    Ok(m.store.unify(term, item.term) && m.store.unify(names, found))
}
