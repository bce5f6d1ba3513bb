//! What `why/1` and the tracer need in order to step through a program.

use crate::builtins::args;
use crate::builtins::program::database::as_entered;
use crate::code::Visit;
use crate::db::Predicate;
use crate::error::Result;
use crate::machine::{Flow, Watch};
use crate::program;
use crate::system::{Builtin, Prolog};
use crate::term::names::{atom, functor};
use crate::term::{Atom, Cell};

pub const BUILTINS: &[Builtin] = &[
    test!(
        "$definition(:Goal, -Kind, -Own)",
        definition,
        "Goal calls clauses of the `program` or the `library`, which see it as Own. It is not tabled."
    ),
    control!("$any_clause(:Head, ?Body, -Reference)", any_clause, "As clause/3, in either dialect."),
    test!(
        "$watch(+All, +Indicators)",
        watch,
        "Sends the calls of these predicates, or of all, to '$debug'/1."
    ),
];

fn predicate_of(m: &mut Prolog, module: Atom, goal: Cell) -> Result<Option<Predicate>> {
    let Some((functor, _)) = m.store.callable(goal) else { return Ok(None) };
    if m.db().resolve(module, functor).is_none() && m.db().builtin(functor).is_none() {
        program::autoload(m, module, functor)?;
    }
    Ok(m.db().resolve(module, functor).map(|(_, found)| found.clone()))
}

fn definition(m: &mut Prolog, [goal, kind, own]: [Cell; 3]) -> Result<bool> {
    let (caller, goal) = m.store.strip_module(m.module(), goal);
    let Some(Predicate { key, meta, .. }) = predicate_of(m, caller, goal)? else { return Ok(false) };
    if m.db().declarations().answer_modes(key.module, key.functor).is_some() {
        return Ok(false);
    }
    let goal = as_entered(m, caller, key.functor, meta.as_deref().unwrap_or_default(), goal);
    let goal = m.store.compound(functor::COLON, &[key.module.cell(), goal]);
    let found = m.store.atom(if m.db().is_library(key.module) { "library" } else { "program" });
    Ok(m.store.unify(kind, found) && m.store.unify(own, goal))
}

fn any_clause(m: &mut Prolog, [head, body, reference]: [Cell; 3]) -> Result<Flow> {
    let (module, head) = m.store.strip_module(m.module(), head);
    let found = m.store.callable(head).and_then(|(functor, _)| m.db().resolve(module, functor));
    let Some((predicate, _)) = found else { return Ok(Flow::Fail) };
    let body = m.store.compound(functor::MINUS, &[body, reference]);
    Ok(Flow::Clauses { predicate, visit: Visit::Identify, head, body })
}

fn watch(m: &mut Prolog, [all, indicators]: [Cell; 2]) -> Result<bool> {
    let spied = args::list(m, indicators)?.into_iter().map(|item| program::indicator_of(&m.store, item));
    m.watch(Watch { all: all == atom::TRUE.cell(), spied: spied.collect::<Result<_>>()? });
    Ok(true)
}
