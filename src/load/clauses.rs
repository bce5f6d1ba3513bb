//! Storing the clauses of a file.

use std::sync::Arc;

use super::items::Item;
use super::style;
use crate::code::PredicateId;
use crate::db::{Clause, End, Label, Origin};
use crate::error::{Result, Severity};
use crate::program::{
    Storable, assert_clause, define, grammar, split_clause, translate_and_store, translate_head,
};
use crate::report::report;
use crate::state;
use crate::system::{Load, Prolog, show};
use crate::term::names::atom;
use crate::term::{Atom, Cell, Functor};

/// Adds a clause or a grammar rule of the file that is being loaded.
pub(super) fn add_source_clause(m: &mut Prolog, module: Atom, item: &mut Item) -> Result<()> {
    let (module, term) = m.store.strip_module(module, item.term);
    let rule = grammar::translate_for_loading(&mut m.store, term, &mut item.spans)?;
    if let Some(clause) = rule {
        let (_, functor, _) = split_clause(&mut m.store, module, clause)?;
        if let Some(whole) = m.system.loading.whole() {
            whole.nonterminals.insert(functor);
        }
    }
    let clause = rule.unwrap_or(term);
    let clause = translate_head(&mut m.store, clause).unwrap_or(clause);
    add_clause(m, module, clause, m.system.loading.stack.last().map(Load::origin))?;
    let owner = m.last_added().and_then(|added| m.db().predicate(added.predicate)).filter(|_| rule.is_some());
    if let Some(key) = owner.filter(|it| !it.labels.contains(&Label::NonTerminal)).map(|it| it.key) {
        m.edit(|db| db.define(key.module, key.functor).1.label(Label::NonTerminal));
    }
    if let Some(added) = m.last_added() {
        style::check_together(m, added.predicate);
    }
    Ok(())
}

/// Adds a clause that stands at a place in a file. One without a place is asserted.
pub(super) fn add_clause(m: &mut Prolog, module: Atom, clause: Cell, origin: Option<Origin>) -> Result<()> {
    let Some(Origin { file, .. }) = origin else { return assert_clause(m, module, clause, End::Back) };
    translate_and_store(m, module, clause, |m, Storable { module, functor, head, body, pattern, .. }| {
        let predicate = predicate_to_load(m, module, functor)?;
        let clause = Clause::with_pattern(&mut m.store, pattern, [head, body], origin)?;
        let needs_check = !clause.is_fact() || state::may_be_used(&m.store, m.db(), &clause);
        m.add_clause(predicate, clause, End::Back)?;
        Arc::make_mut(&mut m.program.loaded.file_mut(file).predicates).insert(predicate);
        if let Some((added, load)) = m.last_added().zip(m.system.loading.stack.last_mut()) {
            load.whole.unchecked.extend(needs_check.then_some(added));
            load.is_quoted |= body != atom::TRUE.cell();
            load.places.disturbed.extend(load.places.followers.contains_key(&predicate).then_some(predicate));
        }
        Ok(())
    })
}

/// A file's first clause for a static predicate replaces those that other files gave it.
fn predicate_to_load(m: &mut Prolog, module: Atom, functor: Functor) -> Result<PredicateId> {
    let load = m.system.loading.stack.last();
    if let Some((id, _)) = m
        .db()
        .find(module, functor)
        .filter(|(id, _)| load.is_some_and(|load| load.whole.defined.contains(id)))
    {
        return Ok(id);
    }
    let id = define(m, module, functor, |_| {})?;
    if let Some(whole) = m.system.loading.whole() {
        whole.defined.insert(id);
    }
    if let Some((source, _)) =
        m.db().imported(module, functor).filter(|&(source, _)| !m.db().is_library(source))
    {
        let indicator = m.store.indicator(functor);
        let message = format!("this hides the {} of module {}", show(m, indicator), show(m, source.cell()));
        report(m, Severity::Warning, message);
    }
    let replaced = m.db().predicate(id).filter(|old| !old.dynamic && !old.multifile);
    if let Some(origin) = replaced.and_then(|old| old.clauses().iter().next()?.1.origin()) {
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
