//! Storing the clauses of a file.

use super::style;
use crate::code::PredicateId;
use crate::db::{Clause, End, Label, Origin};
use crate::error::{Result, Severity};
use crate::program::{Storable, assert_clause, define, grammar, split_clause, translate_and_store};
use crate::report::report;
use crate::system::{Prolog, show};
use crate::term::names::atom;
use crate::term::{Atom, Cell, Functor};

/// Where the clause in hand stands.
pub(super) fn origin(m: &Prolog) -> Option<Origin> {
    let load = m.system.loading.stack.last()?;
    Some(Origin { file: load.file, line: load.line, column: load.column, offset: load.span.start as u32 })
}

/// Adds a clause or a grammar rule of the file that is being loaded.
pub(super) fn add_source_clause(m: &mut Prolog, module: Atom, term: Cell) -> Result<()> {
    let (module, term) = m.store.strip_module(module, term);
    let rule = grammar::translate_for_loading(&mut m.store, term)?;
    if let Some(clause) = rule {
        let (_, functor, _) = split_clause(&mut m.store, module, clause)?;
        m.system.loading.stack.last_mut().map(|load| load.nonterminals.insert(functor));
    }
    add_clause(m, module, rule.unwrap_or(term), origin(m))?;
    let owner = m.last_added().and_then(|added| m.db().predicate(added.predicate)).filter(|_| rule.is_some());
    if let Some(key) = owner.filter(|it| !it.labels.contains(&Label::NonTerminal)).map(|it| it.key) {
        m.edit(|db| db.define(key.module, key.functor).1.label(Label::NonTerminal));
    }
    m.last_added().and_then(|added| style::check_together(m, added.predicate));
    Ok(())
}

/// Adds a clause that stands at a place in a file. One without a place is asserted.
pub(super) fn add_clause(m: &mut Prolog, module: Atom, clause: Cell, origin: Option<Origin>) -> Result<()> {
    if origin.is_none() {
        return assert_clause(m, module, clause, End::Back);
    }
    translate_and_store(m, module, clause, |m, Storable { module, functor, head, body, .. }| {
        let predicate = predicate_to_load(m, module, functor)?;
        let clause = Clause::new(&mut m.store, head, body, origin)?;
        m.add_clause(predicate, clause, End::Back)?;
        if let Some((added, load)) = m.last_added().zip(m.system.loading.stack.last_mut()) {
            load.unchecked.push(added);
            load.is_quoted |= body != atom::TRUE.cell();
            load.places.disturbed.extend(load.places.followers.contains_key(&predicate).then_some(predicate));
        }
        Ok(())
    })
}

/// A file's first clause for a static predicate replaces those that other files gave it.
fn predicate_to_load(m: &mut Prolog, module: Atom, functor: Functor) -> Result<PredicateId> {
    let load = m.system.loading.stack.last();
    if let Some((id, _)) =
        m.db().find(module, functor).filter(|(id, _)| load.is_some_and(|load| load.defined.contains(id)))
    {
        return Ok(id);
    }
    let id = define(m, module, functor, |_| {})?;
    m.system.loading.stack.last_mut().map(|load| load.defined.insert(id));
    if let Some((source, _)) =
        m.db().imported(module, functor).filter(|&(source, _)| !m.db().is_library(source))
    {
        let indicator = m.store.indicator(functor);
        let message = format!("this hides the {} of module {}", show(m, indicator), show(m, source.cell()));
        report(m, Severity::Warning, message);
    }
    let replaced = m.db().predicate(id).filter(|old| !old.dynamic && !old.multifile);
    if let Some(origin) = replaced.and_then(|old| old.clauses().iter().next()?.1.origin) {
        let indicator = m.store.indicator(functor);
        let message = format!(
            "this replaces the {} of {}:{}",
            show(m, indicator),
            m.store.text(origin.file),
            origin.line
        );
        report(m, Severity::Warning, message);
        m.erase_clauses(id, |_| true);
    }
    Ok(id)
}
