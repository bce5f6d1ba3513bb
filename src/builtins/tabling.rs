//! Tables, as the driver in `prelude/tabling.pl` uses them.

use std::sync::Arc;

use super::args;
use crate::error::{Exception, Result};
use crate::load;
use crate::machine::Flow;
use crate::system::{Builtin, Prolog};
use crate::tabling::{Pass, TableId, Tables};
use crate::term::names::{atom, functor};
use crate::term::{Cell, Stored, Tag};

pub const BUILTINS: &[Builtin] = &[
    test!("abolish_all_tables", abolish, "Forgets the answers of all tabled predicates."),
    test!(
        "$table(:Head)",
        declare,
        "Tables a predicate. Each argument of Head is a variable or an answer mode."
    ),
    test!(
        "$table_open(+Call, -Table, -Variables, -IsDue)",
        open,
        "Finds the table of a call, and begins its evaluation if that is due."
    ),
    test!(
        "$table_again",
        again,
        "Ends a pass of the innermost evaluation, and succeeds if it needs another."
    ),
    test!("$table_put(+Bindings, +Values)", put, "Gives the innermost evaluation an answer."),
    test!("$table_get(+Bindings, -Values)", get, "The innermost evaluation has this answer."),
    test!("$table_offer(+Answer)", offer, "The innermost evaluation has not been offered this before."),
    control!("$table_answer(+Table, ?Bindings, ?Values)", answer, "Each answer of a table."),
];

fn abolish(m: &mut Prolog, []: [Cell; 0]) -> Result<bool> {
    load::abolish_tables(m);
    Ok(true)
}

fn declare(m: &mut Prolog, [head]: [Cell; 1]) -> Result<bool> {
    let (module, head) = m.store.strip_module(m.module(), head);
    let (functor, args) =
        m.store.callable(head).ok_or_else(|| Exception::expected(&m.store, "callable", head))?;
    let mut modes = Vec::new();
    for mode in args.iter().map(|&arg| m.store.deref(arg)).collect::<Vec<_>>() {
        modes.push(if mode.is_var() { None } else { Some(Arc::new(m.store.save(mode)?)) });
    }
    load::declare_table(m, module, functor, modes).map(|()| true)
}

/// A term as a table holds it: equal to any variant of it.
fn variant(m: &mut Prolog, term: Cell) -> Result<Stored> {
    let stored = m.store.save_variant(term)?.ok_or_else(|| Exception::type_error("acyclic_term", term))?;
    if !stored.is_ground() && m.store.any_subterm(term, |part| part.tag() == Tag::Attributed) {
        return Err(Exception::type_error("free_of_attvar", term).because("a table cannot hold constraints"));
    }
    Ok(stored)
}

/// Changes the tables, and charges what they have grown by.
fn grow<T>(m: &mut Prolog, change: impl FnOnce(&mut Tables) -> T) -> Result<T> {
    let before = m.host.tables.bytes();
    let result = change(&mut m.host.tables);
    if let more @ 1.. = m.host.tables.bytes().saturating_sub(before) {
        m.store.charge(more)?;
    }
    Ok(result)
}

fn open(m: &mut Prolog, [call, table, variables, is_due]: [Cell; 4]) -> Result<bool> {
    if m.host.tables.is_abolition_due() {
        load::abolish_tables(m);
    }
    let (stored, level) = (variant(m, call)?, m.level());
    let (id, has_begun) = grow(m, |tables| tables.open(stored, level))?;
    let found: Vec<Cell> = m.store.variables(call).into_iter().collect();
    let (found, verdict) = (m.store.list(&found), if has_begun { atom::TRUE } else { atom::FALSE });
    Ok(m.store.unify(table, Cell::int(id))
        && m.store.unify(variables, found)
        && m.store.unify(is_due, verdict.cell()))
}

fn again(m: &mut Prolog, []: [Cell; 0]) -> Result<bool> {
    match m.host.tables.end_pass() {
        Pass::Again => Ok(true),
        Pass::Done => Ok(false),
        Pass::Pruned(id) => Err(incomplete(m, id, "negate", "a negation, a condition, a cut or a catch")),
    }
}

fn put(m: &mut Prolog, [bindings, values]: [Cell; 2]) -> Result<bool> {
    let key = variant(m, bindings)?;
    // The two may share variables, so the values are stored with the bindings.
    let both = (values != Cell::NIL).then(|| m.store.cons(bindings, values));
    let both = both.map(|both| variant(m, both)).transpose()?;
    grow(m, |tables| tables.put(key, both)).map(|()| true)
}

fn get(m: &mut Prolog, [bindings, values]: [Cell; 2]) -> Result<bool> {
    let key = variant(m, bindings)?;
    let tables = &m.host.tables;
    let Some(both) = tables.innermost().and_then(|id| tables.get(id)?.values(&key)) else { return Ok(false) };
    let (found, wanted) = (m.store.load(both)?, m.store.cons(bindings, values));
    Ok(m.store.unify(wanted, found))
}

fn offer(m: &mut Prolog, [answer]: [Cell; 1]) -> Result<bool> {
    let answer = variant(m, answer)?;
    grow(m, |tables| tables.offer(answer))
}

/// On a retry, the position and the count of soft cuts follow the arguments.
fn answer(m: &mut Prolog, all: &[Cell]) -> Result<Flow> {
    let (id, bindings, values) = (args::integer(m, all[0])?, all[1], all[2]);
    let Some(table) = m.host.tables.get(id) else { return Ok(Flow::Fail) };
    let (end, level) = (table.end(), m.host.tables.level().filter(|_| !table.is_complete()));
    let (start, soft_cuts) = match (all, level) {
        (&[_, _, _, start, soft_cuts], _) => (start.index(), soft_cuts.index()),
        (_, Some(level)) => (0, begin_reading(m, id, level)?),
        _ => (0, 0),
    };
    let Some(position) = m.host.tables.get(id).and_then(|table| table.next(start)) else {
        if level.is_some_and(|level| m.soft_cuts_above(level) > soft_cuts) {
            return Err(incomplete(m, id, "negate", "a soft cut"));
        }
        m.host.tables.end_reading(id);
        return Ok(Flow::Fail);
    };
    let next = position + 1;
    if level.is_some() || next < end {
        m.retry_with(&[Cell::int(id), bindings, values, Cell::count(next), Cell::count(soft_cuts)]);
    }
    let Some((key, both)) = m.host.tables.get(id).and_then(|table| table.at(position)) else {
        return Ok(Flow::Fail);
    };
    let found = m.store.load(both.unwrap_or(key))?;
    let wanted = if both.is_some() { m.store.cons(bindings, values) } else { bindings };
    Ok(m.store.unify(wanted, found).into())
}

/// Refuses to let an incomplete table be summed up. Gives the count of soft cuts so far.
fn begin_reading(m: &mut Prolog, id: TableId, level: usize) -> Result<usize> {
    m.host.tables.begin_reading(id);
    if m.is_collecting_above(level)
        || m.modules_above(level).any(|it| m.store.text(it) == "library(aggregate)")
    {
        return Err(incomplete(m, id, "aggregate", "findall/3 or the like"));
    }
    Ok(m.soft_cuts_above(level))
}

fn incomplete(m: &mut Prolog, id: TableId, action: &'static str, construct: &str) -> Exception {
    let call = m.host.tables.call(id).map_or(Cell::NIL, |call| m.store.load_regardless(&call));
    let (module, goal) = m.store.strip_module(atom::USER, call);
    let mut culprit = m.store.callable(goal).map(|(it, _)| it).map_or(goal, |it| m.store.indicator(it));
    if module != atom::USER {
        culprit = m.store.compound(functor::COLON, &[module.cell(), culprit]);
    }
    Exception::permission(action, "incomplete_table", culprit)
        .because(format!("its recursion goes through {construct}, which needs all of its answers first"))
}
