//! The items of a file as the tool that expands a program sees them, and their readings.

use super::items::{Form, Item, variable_names};
use crate::db::Origin;
use crate::error::Result;
use crate::program::{directive_of, is_last_resort, plain_clause, split_clause, stored_form};
use crate::state::{Style, Translator};
use crate::syntax::Spans;
use crate::system::{Prolog, Stage};
use crate::term::names::{atom, functor};
use crate::term::{Atom, Cell, Functor};

/// The goal that shows the tool `item(Form, Module, Term, Names, text(Before, Own, After))`, or `text(Before)` at the
/// end of a file. `Before` is all since the item before: comments, and any branch that was skipped.
pub(super) fn show(m: &mut Prolog, form: Form, item: &Item) -> Option<Cell> {
    let depth = Cell::count(m.system.loading.stack.len());
    let (store, load, span) = (&mut m.store, m.system.loading.stack.last_mut()?, &item.span);
    let text = &load.source.text;
    let before = store.atom(text.get(load.outlined..span.start)?.trim_end_matches([' ', '\t']));
    let shown = if load.stage == Stage::Ended {
        store.named("text", &[before])
    } else {
        let line = text[span.end..].split_inclusive('\n').next().unwrap_or_default();
        let after = if line.trim().is_empty() || line.trim_start().starts_with('%') { line } else { "" };
        // An `encoding/1` must not change the text that has been shown.
        load.offset = span.end + after.len();
        load.outlined = load.offset;
        let form = store.atom(match form {
            Form::Clause => "clause",
            Form::Declaration | Form::Edge => "declaration",
            Form::Condition(_) => "condition",
            Form::Header | Form::Goal => "directive",
        });
        let texts = [before, store.atom(&text[span.clone()]), store.atom(after.trim_end())];
        let (names, texts) = (variable_names(store, &item.names), store.named("text", &texts));
        store.named("item", &[form, load.module.cell(), item.term, names, texts])
    };
    let place = store.compound(functor::MINUS, &[item.file.cell(), Cell::count(span.start)]);
    Some(store.named("$outline_item", &[depth, place, shown]))
}

/// The list of the `File-Offset` of each clause that came from a file, and has not been replaced.
pub fn stored_places(m: &mut Prolog) -> Result<Cell> {
    let clauses = m.db().predicates().flat_map(|predicate| predicate.clauses().iter());
    let origins: Vec<_> =
        clauses.filter(|(_, it)| !is_last_resort(it)).filter_map(|(_, it)| it.origin()).collect();
    m.store.reserve(5 * origins.len())?;
    let place = |it: Origin| m.store.compound(functor::MINUS, &[it.file.cell(), Cell::int(it.offset.into())]);
    let places: Vec<Cell> = origins.into_iter().map(place).collect();
    Ok(m.store.list(&places))
}

/// The reading of a source clause as `Head :- Body`, or of a directive as `:- Body`, and a list of
/// `Version-Variable` for the variables that it adds.
pub fn expansion(m: &mut Prolog, here: Atom, term: Cell) -> Result<[Cell; 2]> {
    let (reading, versions) = if let Some(goal) = directive_of(&m.store, term) {
        m.load_callees(here, goal)?;
        let (store, db) = m.store_and_db();
        let (mut body, mut versions) = (goal, Vec::new());
        if crate::state::is_mentioned(store, db, goal) {
            let translation = Translator::new(store, db, here, Style::Expansion).query(goal, &[], &[]);
            (body, versions) = (translation.body, translation.versions);
        }
        (store.compound(Functor::new(atom::NECK, 1), &[body]), versions)
    } else {
        let term = plain_clause(&mut m.store, term, &mut Spans::default())?;
        let (module, functor, clause) = split_clause(&mut m.store, here, term)?;
        let (_, mut clause) = stored_form(m, module, functor, clause);
        let (whole, mut versions) = (m.store.compound(functor::NECK, &clause), Vec::new());
        if crate::state::is_mentioned(&m.store, m.db(), whole) {
            m.load_callees(module, clause[1])?;
            let (store, db) = m.store_and_db();
            let translation = Translator::new(store, db, module, Style::Expansion).clause(clause);
            (clause, versions) = ([translation.head, translation.body], translation.versions);
        }
        if module != here {
            clause[0] = m.store.qualified(module, clause[0]);
        }
        (m.store.compound(functor::NECK, &clause), versions)
    };
    let pair = |(version, var)| m.store.compound(functor::MINUS, &[version, var]);
    let versions: Vec<Cell> = versions.into_iter().map(pair).collect();
    Ok([reading, m.store.list(&versions)])
}
