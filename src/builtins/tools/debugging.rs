//! What `why/1` and the tracer need in order to step through a program.

use crate::builtins::args;
use crate::builtins::program::database::as_entered;
use crate::code::Visit;
use crate::db::{Clause, Predicate, Reference, Sealing};
use crate::error::Result;
use crate::machine::{Flow, Watch};
use crate::state::{self, Style, Translator};
use crate::system::{Builtin, Prolog, syntax_of};
use crate::term::names::{atom, functor};
use crate::term::{Atom, Cell};
use crate::{load, program};

pub const BUILTINS: &[Builtin] = &[
    test!(
        "$definition(:Goal, -Kind, -Own)",
        definition,
        "Goal calls clauses of the `program` or the `library`, which see it as Own. It is not tabled."
    ),
    test!("$is_writer(:Goal)", is_writer, "Goal calls a sealed predicate whose rules change the program."),
    control!("$any_clause(:Head, ?Body, -Reference)", any_clause, "As clause/3, in either dialect."),
    test!(
        "$narrated(+Reference, -Head, -Body)",
        narrated,
        "A clause that uses state, with marks on its goals."
    ),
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

fn is_writer(m: &mut Prolog, [goal]: [Cell; 1]) -> Result<bool> {
    let (caller, goal) = m.store.strip_module(m.module(), goal);
    Ok(predicate_of(m, caller, goal)?.is_some_and(|found| found.sealing == Sealing::Writer))
}

fn any_clause(m: &mut Prolog, [head, body, reference]: [Cell; 3]) -> Result<Flow> {
    let (module, head) = m.store.strip_module(m.module(), head);
    let found = m.store.callable(head).and_then(|(functor, _)| m.db().resolve(module, functor));
    let Some((predicate, _)) = found else { return Ok(Flow::Fail) };
    let body = m.store.compound(functor::MINUS, &[body, reference]);
    Ok(Flow::Clauses { predicate, visit: Visit::Identify, head, body })
}

fn narrated(m: &mut Prolog, [reference, head, body]: [Cell; 3]) -> Result<bool> {
    let found = Reference::from_term(&m.store, reference).and_then(|it| it.follow(m.db()));
    let Some((predicate, clause)) = found.filter(|(_, clause)| state::may_be_used(&m.store, m.db(), clause))
    else {
        return Ok(false);
    };
    let (module, clause) = (predicate.key.module, clause.clone());
    let stored = clause.load(&mut m.store)?;
    let (source, syntax) = (as_written(m, module, &clause)?, syntax_of(m, module));
    let (store, db) = m.store_and_db();
    let translator = Translator::new(store, db, module, Style::InPlace).narrating();
    let translation = match source {
        Some(Written { clause, names }) => translator.written_with(names, syntax).clause(clause),
        None => translator.clause(stored),
    };
    let [own_head, own_body] = translation.into_clause(store)?;
    Ok(m.store.unify(head, own_head) && m.store.unify(body, own_body))
}

struct Written {
    clause: [Cell; 2],
    names: Vec<(String, Cell)>,
}

/// A clause with the names of its variables, if its file has it and no hook has changed it.
fn as_written(m: &mut Prolog, module: Atom, clause: &Clause) -> Result<Option<Written>> {
    let Some(mut item) = clause.origin().and_then(|origin| load::read_again(m, origin)) else {
        return Ok(None);
    };
    let term = program::plain_clause(&mut m.store, item.term, &mut item.spans)?;
    let (_, functor, written) = program::split_clause(&mut m.store, module, term)?;
    let (written, stored) = (program::stored_form(m, module, functor, written).1, clause.load(&mut m.store)?);
    let [ours, theirs] = [stored, written].map(|clause| m.store.list(&clause));
    let counts = [ours, theirs].map(|it| m.store.variables(it).len());
    if !m.store.unify(ours, theirs) || counts != [m.store.variables(ours).len(); 2] {
        return Ok(None);
    }
    let mut names: Vec<_> = item.names.into_iter().map(|(name, var)| (name, m.store.deref(var))).collect();
    // A grammar rule has more variables than its text.
    let mut added = m.store.variables(ours);
    added.retain(|&var| term != item.term && names.iter().all(|it| it.1 != var));
    names.extend((1..).zip(added).map(|(number, var)| (format!("_{number}"), var)));
    Ok(Some(Written { clause: written, names }))
}

fn watch(m: &mut Prolog, [all, indicators]: [Cell; 2]) -> Result<bool> {
    program::check_setting(m, "debug")?;
    let spied = args::list(m, indicators)?.into_iter().map(|item| program::indicator_of(&m.store, item));
    m.watch(Watch { all: all == atom::TRUE.cell(), spied: spied.collect::<Result<_>>()? });
    Ok(true)
}
