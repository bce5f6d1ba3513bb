//! Changing and inspecting the program.

use crate::code::{PredicateId, Visit};
use crate::db::{End, Label, Predicate};
use crate::error::{Exception, Result};
use crate::goals::MetaArg;
use crate::machine::Flow;
use crate::program;
use crate::system::{Builtin, Prolog};
use crate::term::names::{atom, functor};
use crate::term::{Atom, Cell, Functor, ListEnd, Visits};

pub const BUILTINS: &[Builtin] = &[
    test!("asserta(:Clause)", |m, args| assert(m, args, End::Front), "Adds Clause before the others.")
        .guarded()
        .taking(MetaArg::Clause)
        .standard(),
    test!("assertz(:Clause)", |m, args| assert(m, args, End::Back), "Adds Clause after the others.")
        .guarded()
        .taking(MetaArg::Clause)
        .standard(),
    test!("assert(:Clause)", |m, args| assert(m, args, End::Back), "The same as assertz/1.")
        .guarded()
        .taking(MetaArg::Clause),
    control!("retract(:Clause)", retract, "Erases a clause that unifies with Clause.").guarded().standard(),
    test!("retractall(:Head)", retractall, "Erases every clause whose head unifies with Head.")
        .guarded()
        .taking(MetaArg::Clause)
        .standard(),
    test!("abolish(:Indicator)", abolish, "Removes a predicate. Under --iso it must be dynamic.")
        .guarded()
        .standard(),
    control!("clause(:Head, ?Body)", clause, "Head :- Body is a clause of the program.").pure().standard(),
    test!("dynamic(:Indicators)", dynamic, "Lets the predicates be changed while the program runs.")
        .guarded()
        .taking(MetaArg::Indicators),
    test!("discontiguous(:Indicators)", discontiguous, "Lets the clauses of the predicates stand apart."),
    test!("multifile(:Indicators)", multifile, "Lets several files give the predicates clauses."),
    test!(
        "public(:Indicators)",
        |m, [names]: [Cell; 1]| declare(m, names, |it| it.label(Label::Public)),
        "Lets clause/2 read the predicates, even under --iso."
    ),
    test!(
        "non_terminal(:Indicators)",
        |m, [names]: [Cell; 1]| declare(m, names, |it| it.label(Label::NonTerminal)),
        "Gives the predicates the property non_terminal, as grammar rules do."
    ),
    test!(
        "volatile(:Indicators)",
        |m, [names]: [Cell; 1]| declare(m, names, |it| it.label(Label::Volatile)),
        "Gives the predicates the property volatile. No program is ever saved."
    ),
    test!("thread_local(:Indicators)", thread_local, "As dynamic/1, since an engine has one thread.")
        .taking(MetaArg::Indicators),
    test!("meta_predicate(:Heads)", meta_predicate, "Says which arguments of the predicates are goals."),
    test!("$check_bag(@List)", check_bag, "Raises the standard's error if findall/3 could not give List.")
        .pure(),
];

pub fn assert(m: &mut Prolog, [clause]: [Cell; 1], end: End) -> Result<bool> {
    program::assert_clause(m, m.module(), clause, end).map(|()| true)
}

/// The dynamic predicate of this name, if there is one. A static one is an error.
fn changeable(m: &mut Prolog, module: Atom, functor: Functor, head: Cell) -> Result<Option<PredicateId>> {
    match m.db().resolve(module, functor) {
        Some((id, predicate)) if predicate.dynamic => {
            let owner = predicate.key.module;
            program::check_owner(m, owner, functor)?;
            program::check_writable(m, id, head).map(|()| Some(id))
        }
        Some((_, predicate)) if !m.db().is_library(predicate.key.module) => {
            let culprit = m.store.indicator(functor);
            Err(Exception::permission("modify", "static_procedure", culprit)
                .because("to change it, declare it dynamic"))
        }
        _ => program::check_modifiable(m, module, functor).map(|()| None),
    }
}

fn retract(m: &mut Prolog, [clause]: [Cell; 1]) -> Result<Flow> {
    let module = m.module();
    let (module, functor, [head, body]) = program::split_clause(&mut m.store, module, clause)?;
    let found = changeable(m, module, functor, head)?;
    if found.is_none() {
        m.read_meaning(module, functor);
    }
    Ok(found.map_or(Flow::Fail, |predicate| Flow::Clauses { predicate, visit: Visit::Retract, head, body }))
}

pub fn head_of(m: &Prolog, head: Cell) -> Result<(Atom, Functor, Cell)> {
    let (module, head) = m.store.strip_module(m.module(), head);
    let (functor, _) =
        m.store.callable(head).ok_or_else(|| Exception::expected(&m.store, "callable", head))?;
    Ok((module, functor, head))
}

fn retractall(m: &mut Prolog, [head]: [Cell; 1]) -> Result<bool> {
    let (module, functor, head) = head_of(m, head)?;
    match changeable(m, module, functor, head)? {
        Some(predicate) => m.erase_matching(predicate, head)?,
        None => _ = program::define(m, module, functor, |predicate| predicate.dynamic = true)?,
    }
    Ok(true)
}

/// What `Name/Arity` or `Name//Arity` means. A module may stand before the whole, or before the name.
fn indicated(m: &mut Prolog, module: Atom, indicator: Cell) -> Result<(Atom, Functor)> {
    let (mut module, mut indicator) = m.store.strip_module(module, indicator);
    if let Some((slash, &[name, arity])) = m.store.callable(indicator)
        && matches!(slash.name(), atom::SLASH | atom::INT_DIV)
    {
        let (inner, name) = m.store.strip_module(module, name);
        (module, indicator) = (inner, m.store.compound(slash, &[name, arity]));
    }
    Ok((module, program::indicator_of(&m.store, indicator)?))
}

fn abolish(m: &mut Prolog, [indicator]: [Cell; 1]) -> Result<bool> {
    let (module, functor) = indicated(m, m.module(), indicator)?;
    let own = m.db().find(module, functor).filter(|_| !m.store.is_iso() && !m.db().is_library(module));
    let found = if let Some((id, _)) = own { Some(id) } else { changeable(m, module, functor, Cell::NIL)? };
    if let Some(predicate) = found {
        program::define(m, m.db().key(predicate).module, functor, |predicate| {
            (predicate.dynamic, predicate.discontiguous, predicate.multifile) = (false, false, false);
        })?;
        m.erase_clauses(predicate, |_| true);
    }
    Ok(true)
}

fn clause(m: &mut Prolog, [head, body]: [Cell; 2]) -> Result<Flow> {
    let found = readable(m, head, body)?;
    Ok(found.map_or(Flow::Fail, |(predicate, head)| Flow::Clauses {
        predicate,
        visit: Visit::Inspect,
        head,
        body,
    }))
}

/// Checks the arguments of `clause/2`. Gives the predicate, if there is one, and the head without its module.
pub fn readable(m: &mut Prolog, head: Cell, body: Cell) -> Result<Option<(PredicateId, Cell)>> {
    let (module, functor, head) = head_of(m, head)?;
    if !body.is_var() && m.store.callable(body).is_none() {
        return Err(Exception::type_error("callable", body));
    }
    m.read_meaning(module, functor);
    let is_open = |it: &Predicate| it.dynamic || !m.store.is_iso() || it.labels.contains(&Label::Public);
    // A body of the library runs in the library, so its goal arguments need their module.
    let lent = |it: &Predicate| it.meta.clone().filter(|_| m.db().is_library(it.key.module));
    match m.db().resolve(module, functor).map(|(id, found)| (id, is_open(found), lent(found))) {
        Some((id, true, Some(meta))) => Ok(Some((id, as_entered(m, module, functor, &meta, head)))),
        Some((id, true, None)) => Ok(Some((id, head))),
        None if m.db().builtin(functor).is_none()
            && program::vouching(m, |m| program::check_modifiable(m, module, functor)).is_ok() =>
        {
            Ok(None)
        }
        _ => Err(Exception::permission("access", "private_procedure", m.store.indicator(functor))),
    }
}

/// A goal as the clauses of its predicate see it: under their own name, and with its goal arguments qualified.
pub fn as_entered(m: &mut Prolog, caller: Atom, functor: Functor, kinds: &[MetaArg], goal: Cell) -> Cell {
    let mut args = m.store.callable(goal).map(|(_, args)| args.to_vec()).unwrap_or_default();
    for (arg, _) in args.iter_mut().zip(kinds).filter(|(_, kind)| kind.needs_module()) {
        *arg = m.store.qualified(caller, *arg);
    }
    m.store.compound(functor, &args)
}

fn check_bag(m: &mut Prolog, [list]: [Cell; 1]) -> Result<bool> {
    if m.store.is_iso() && matches!(m.store.list_shape(list).1, ListEnd::Other(_) | ListEnd::Cycle) {
        return Err(Exception::type_error("list", list).in_context(functor::FINDALL));
    }
    Ok(true)
}

/// Shows `visit` each item of a list or a conjunction, with its module.
fn for_each_item(
    m: &mut Prolog,
    items: Cell,
    mut visit: impl FnMut(&mut Prolog, Atom, Cell) -> Result<()>,
) -> Result<bool> {
    let with_options = Functor::new(m.store.intern("as"), 2);
    let (mut work, mut visits) = (vec![(m.module(), items)], Visits::default());
    while let Some((module, items)) = work.pop() {
        let (module, item) = m.store.strip_module(module, items);
        // The options of `Items as Options` concern threads and incremental tables.
        let item = m.store.args_of(item, with_options).map_or(item, |[item, _]| item);
        match m.store.args_of(item, functor::COMMA).or_else(|| m.store.args_of(item, functor::DOT)) {
            Some([first, rest]) if !visits.seen(item) => work.extend([(module, rest), (module, first)]),
            None if item != Cell::NIL => visit(m, module, item)?,
            _ => {}
        }
    }
    Ok(true)
}

/// Shows `visit` each predicate that a declaration names.
pub fn for_each_indicated(
    m: &mut Prolog,
    indicators: Cell,
    visit: impl Fn(&mut Prolog, Atom, Functor) -> Result<()>,
) -> Result<bool> {
    for_each_item(m, indicators, |m, module, indicator| {
        let (module, functor) = indicated(m, module, indicator)?;
        visit(m, module, functor)
    })
}

fn declare(m: &mut Prolog, indicators: Cell, change: fn(&mut Predicate)) -> Result<bool> {
    for_each_indicated(m, indicators, |m, module, functor| {
        let functor = program::stored_functor(m, module, functor);
        program::define(m, module, functor, change).map(|_| ())
    })
}

fn dynamic(m: &mut Prolog, [indicators]: [Cell; 1]) -> Result<bool> {
    declare(m, indicators, |predicate| predicate.dynamic = true)
}

fn thread_local(m: &mut Prolog, [indicators]: [Cell; 1]) -> Result<bool> {
    declare(m, indicators, |predicate| {
        predicate.dynamic = true;
        predicate.label(Label::ThreadLocal);
        predicate.label(Label::Volatile);
    })
}

fn discontiguous(m: &mut Prolog, [indicators]: [Cell; 1]) -> Result<bool> {
    declare(m, indicators, |predicate| predicate.discontiguous = true)
}

fn multifile(m: &mut Prolog, [indicators]: [Cell; 1]) -> Result<bool> {
    declare(m, indicators, |predicate| predicate.multifile = true)
}

fn meta_predicate(m: &mut Prolog, [heads]: [Cell; 1]) -> Result<bool> {
    for_each_item(m, heads, |m, module, head| {
        let (_, functor, _) = head_of(m, head)?;
        program::check_modifiable(m, module, functor)?;
        program::declare_meta(m, module, head)
    })
}
