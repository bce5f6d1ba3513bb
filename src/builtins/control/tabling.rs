//! Tables, as the driver in `prelude/system/tabling.pl` uses them.

use std::sync::Arc;

use crate::builtins::args;
use crate::error::{Exception, Result};
use crate::machine::Flow;
use crate::program;
use crate::system::{Builtin, Prolog};
use crate::tabling::{Answer, Pass, TableId, Tables};
use crate::term::names::{atom, functor};
use crate::term::{Cell, Functor, Image, Store, Stored, Tag};

pub const BUILTINS: &[Builtin] = &[
    test!("abolish_all_tables", abolish, "Forgets the answers of all tabled predicates."),
    test!(
        "$table(:Head)",
        declare,
        "Tables a predicate. Each argument of Head is a variable or an answer mode."
    ),
    test!("$untable(:Head)", undeclare, "Makes a tabled predicate a plain one."),
    test!(
        "$table_modes(:Head, -Modes)",
        modes,
        "The predicate is tabled, with a variable or an answer mode for each argument."
    ),
    test!(
        "$table_open(+Call, -Table, -Bindings, -IsDue)",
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
    program::abolish_tables(m);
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
    program::declare_table(m, module, functor, modes).map(|()| true)
}

fn undeclare(m: &mut Prolog, [head]: [Cell; 1]) -> Result<bool> {
    let (module, head) = m.store.strip_module(m.module(), head);
    let Some((functor, _)) = m.store.callable(head) else { return Ok(false) };
    program::undeclare_table(m, module, functor);
    Ok(true)
}

fn modes(m: &mut Prolog, [head, list]: [Cell; 2]) -> Result<bool> {
    let (module, head) = m.store.strip_module(m.module(), head);
    let Some((functor, _)) = m.store.callable(head) else { return Ok(false) };
    let module = m.db().resolve(module, functor).map_or(module, |(_, it)| it.key.module);
    let Some(modes) = m.db().declarations().answer_modes(module, functor) else { return Ok(false) };
    let mut found = Vec::new();
    for mode in modes {
        found.push(if let Some(mode) = mode { m.store.load(&mode)? } else { m.store.new_var() });
    }
    let found = m.store.list(&found);
    Ok(m.store.unify(list, found))
}

/// Lends the image of a term as a table holds it: equal to that of any variant of it.
#[inline]
fn with_variant<T>(store: &mut Store, term: Cell, consume: impl FnOnce(&Image) -> T) -> Result<T> {
    let checked = store.with_variant(term, |store, image| {
        if !image.is_ground() && store.any_subterm(term, |part| part.tag() == Tag::Attributed) {
            return Err(
                Exception::type_error("free_of_attvar", term).because("a table cannot hold constraints")
            );
        }
        Ok(consume(image))
    })?;
    checked.unwrap_or_else(|| Err(Exception::type_error("acyclic_term", term)))
}

fn variant(m: &mut Prolog, term: Cell) -> Result<Stored> {
    with_variant(&mut m.store, term, |image| image.into())
}

/// Changes the tables, and charges what they have grown by.
#[inline]
fn grow<T>(m: &mut Prolog, change: impl FnOnce(&mut Tables, &mut Store) -> T) -> Result<T> {
    let before = m.system.tables.bytes();
    let result = change(&mut m.system.tables, &mut m.store);
    if let more @ 1.. = m.system.tables.bytes().saturating_sub(before) {
        m.store.charge(more)?;
    }
    Ok(result)
}

fn open(m: &mut Prolog, [call, table, bindings, is_due]: [Cell; 4]) -> Result<bool> {
    if m.system.tables.is_abolition_due() {
        program::abolish_tables(m);
    }
    let level = m.level();
    let (id, has_begun) =
        grow(m, |tables, store| with_variant(store, call, |call| tables.open(call, level)))??;
    let found: Vec<Cell> = m.store.variables(call).into_iter().collect();
    let found = match *found {
        [only] => only,
        _ => m.store.compound(Functor::new(atom::TABLED, found.len()), &found),
    };
    let verdict = if has_begun { atom::TRUE } else { atom::FALSE };
    Ok(m.store.unify(table, Cell::int(id))
        && m.store.unify(bindings, found)
        && m.store.unify(is_due, verdict.cell()))
}

fn again(m: &mut Prolog, []: [Cell; 0]) -> Result<bool> {
    match m.system.tables.end_pass() {
        Pass::Again => Ok(true),
        Pass::Done => Ok(false),
        Pass::Pruned(id) => Err(incomplete(m, id, "negate", "a negation, a condition, a cut or a catch")),
    }
}

fn put(m: &mut Prolog, [bindings, values]: [Cell; 2]) -> Result<bool> {
    // The two may share variables, so the values are stored with the bindings.
    let both = (values != Cell::NIL).then(|| m.store.cons(bindings, values));
    let both = both.map(|both| variant(m, both)).transpose()?;
    grow(m, |tables, store| with_variant(store, bindings, |key| tables.put(key, both)))???;
    Ok(true)
}

fn get(m: &mut Prolog, [bindings, values]: [Cell; 2]) -> Result<bool> {
    let table = m.system.tables.innermost().and_then(|id| m.system.tables.get(id));
    let Some(both) = with_variant(&mut m.store, bindings, |key| table?.values(key))? else {
        return Ok(false);
    };
    let (found, wanted) = (m.store.load(both)?, m.store.cons(bindings, values));
    Ok(m.store.unify(wanted, found))
}

fn offer(m: &mut Prolog, [answer]: [Cell; 1]) -> Result<bool> {
    let answer = variant(m, answer)?;
    grow(m, |tables, _| tables.offer(answer))
}

/// On a retry, the position and the count of soft cuts follow the arguments.
fn answer(m: &mut Prolog, all: &[Cell]) -> Result<Flow> {
    let (id, bindings, values) = (args::integer(m, all[0])?, all[1], all[2]);
    let (start, soft_cuts) = match *all {
        [_, _, _, start, soft_cuts] => (start.index(), soft_cuts.index()),
        _ => open_cursor(m, id)?,
    };
    let Some(table) = m.system.tables.get(id) else { return Ok(Flow::Fail) };
    let level = m.system.tables.level().filter(|_| !table.is_complete());
    let Some(&Answer { position, end, .. }) = table.next(start).as_ref() else {
        if let Some(level) = level {
            if m.soft_cuts_above(level) > soft_cuts {
                return Err(incomplete(m, id, "negate", "a soft cut"));
            }
            m.system.tables.close_cursor(id);
        }
        return Ok(Flow::Fail);
    };
    if level.is_some() || end < table.end() {
        m.retry_with(&[Cell::int(id), bindings, values, Cell::count(end), Cell::count(soft_cuts)]);
    }
    if level.is_some() {
        m.system.tables.advance(position);
    }
    let Some(answer) = m.system.tables.get(id).and_then(|table| table.next(position)) else {
        return Ok(Flow::Fail);
    };
    let Some(both) = answer.values else { return Ok(m.store.unify_image(bindings, answer.bindings)?.into()) };
    let (found, wanted) = (m.store.load(both)?, m.store.cons(bindings, values));
    Ok(m.store.unify(wanted, found).into())
}

/// Gives the position to start from, and the count of soft cuts so far. Refuses to let an incomplete table be
/// summed up.
fn open_cursor(m: &mut Prolog, id: TableId) -> Result<(usize, usize)> {
    let is_incomplete = |_: &usize| m.system.tables.get(id).is_some_and(|table| !table.is_complete());
    let Some(level) = m.system.tables.level().filter(is_incomplete) else { return Ok((0, 0)) };
    let start = grow(m, |tables, _| tables.open_cursor(id))?;
    if m.is_collecting_above(level) {
        return Err(incomplete(m, id, "aggregate", "findall/3, a sum or the like"));
    }
    Ok((start, m.soft_cuts_above(level)))
}

fn incomplete(m: &mut Prolog, id: TableId, action: &'static str, construct: &str) -> Exception {
    let call = m.system.tables.call(id).map_or(Cell::NIL, |call| m.store.load_regardless(call));
    let (module, goal) = m.store.strip_module(atom::USER, call);
    let mut culprit = m.store.callable(goal).map(|(it, _)| it).map_or(goal, |it| m.store.indicator(it));
    if module != atom::USER {
        culprit = m.store.compound(functor::COLON, &[module.cell(), culprit]);
    }
    Exception::permission(action, "incomplete_table", culprit)
        .because(format!("its recursion goes through {construct}, which needs all of its answers first"))
}
