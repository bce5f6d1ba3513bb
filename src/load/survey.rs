//! Loading a program without running it, and keeping its rules and directives for `pegboard --check`.

use std::sync::Arc;

use super::current_module;
use crate::error::{Diagnostic, Result, Severity, Span};
use crate::program::directive_of;
use crate::report::{advice, deliver, describe};
use crate::syntax::Reader;
use crate::system::{Prolog, syntax_of};
use crate::term::Cell;

/// Whether files are being loaded only to be checked.
pub(super) fn is_on(m: &Prolog) -> bool {
    m.system.loading.survey.is_some()
}

/// In a survey, the library's `filter` decides how much of a goal runs.
pub(super) fn restrained(m: &mut Prolog, filter: &str, goal: Cell) -> Cell {
    if is_on(m) { m.store.named(filter, &[goal]) } else { goal }
}

/// Keeps the term in hand, unless it is a fact, as `read(Module, Term, Place)`.
pub(super) fn keep(m: &mut Prolog, term: Cell) -> Result<()> {
    let name = m.store.callable(term).map(|(functor, _)| m.store.text(functor.name()));
    let is_wanted = matches!(name, Some(":-" | "-->" | "=>" | ":" | "term_expansion" | "goal_expansion"))
        || directive_of(&m.store, term).is_some();
    let Some(load) = m.system.loading.stack.last().filter(|_| is_wanted) else { return Ok(()) };
    let (source, module) = (load.source.clone(), current_module(m));
    let mut reader = Reader::at(&source.text, load.span.start).with_spans();
    let syntax = syntax_of(m, module);
    let Some(read) = reader.read(&mut m.store, &syntax)? else { return Ok(()) };
    let parts = [module.cell(), read.term, places(m, &reader, read.term, read.span)];
    let kept = m.store.named("read", &parts);
    let kept = m.store.save(kept)?;
    m.system.loading.survey.iter_mut().zip([(source, kept)]).for_each(|(all, entry)| all.push(entry));
    Ok(())
}

/// Where a term and its parts stand: `at(Start, End, Places)`, with a list of the same for its arguments.
fn places(m: &mut Prolog, reader: &Reader, term: Cell, span: Span) -> Cell {
    let root = m.store.new_var();
    let mut work = vec![(root, term, span)];
    while let Some((place, term, span)) = work.pop() {
        let term = m.store.deref(term);
        let arguments = m.store.callable(term).map_or(Vec::new(), |(_, arguments)| arguments.to_vec());
        let inner: Vec<Cell> = arguments.iter().map(|_| m.store.new_var()).collect();
        for (n, (&place, argument)) in inner.iter().zip(arguments).enumerate() {
            let own = reader.argument_span(m.store.places(term).at(n).index());
            work.push((place, argument, own.unwrap_or(span.clone())));
        }
        let parts = [Cell::count(span.start), Cell::count(span.end), m.store.list(&inner)];
        let found = m.store.named("at", &parts);
        m.store.bind(place, found);
    }
    m.store.deref(root)
}

/// The term that the survey kept under a number.
pub fn surveyed(m: &mut Prolog, number: usize) -> Result<Option<Cell>> {
    let Some((_, kept)) = m.system.loading.survey.as_ref().and_then(|all| all.get(number)) else {
        return Ok(None);
    };
    Ok(Some(m.store.load(kept)?))
}

/// Reports the error that a call in a kept term would raise.
pub fn report_call(m: &mut Prolog, number: usize, span: Span, ball: Cell) -> Option<()> {
    let source = Arc::clone(&m.system.loading.survey.as_ref()?.get(number)?.0);
    let found = Diagnostic::new(Severity::Error, describe(m, ball), source, span);
    deliver(m, Diagnostic { label: Some("called here".into()), hint: advice(m, ball), ..found });
    Some(())
}
