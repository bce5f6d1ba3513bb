//! The items of a file as the tool that checks a program sees them.

use super::items::{Form, Item};
use crate::error::{Diagnostic, Severity, Span};
use crate::program::is_expansion_hook;
use crate::report::{advice, deliver, describe};
use crate::system::Prolog;
use crate::term::names::functor;
use crate::term::{Atom, Cell, Place, Store};

/// A hint compares a name with all that the program has, so only so many reports get one.
const MOST_HINTS: usize = 100;

/// The goal that shows an item to the tool, if it may call or define something that its head does not tell.
pub(super) fn show(m: &mut Prolog, form: Form, item: &Item) -> Option<Cell> {
    let (module, term) = m.store.strip_module(m.system.loading.module(), item.term);
    let (functor, _) = m.store.callable(term)?;
    let is_rule = matches!(functor, functor::NECK | functor::GRAMMAR_RULE | functor::MATCHING_RULE);
    if form != Form::Goal && !(form == Form::Clause && (is_rule || is_expansion_hook(functor))) {
        return None;
    }
    let parts = [item.file.cell(), module.cell(), term, places(&mut m.store, item, term)];
    Some(m.store.named("$check_item", &parts))
}

/// Where a term and its parts stand: `at(Start, End, Places)`, with a list of the same for its arguments.
fn places(store: &mut Store, item: &Item, term: Cell) -> Cell {
    let root = store.new_var();
    let mut work = vec![(root, term, item.span.clone())];
    while let Some((result, part, outer)) = work.pop() {
        let span = item.spans.of(store, part).unwrap_or(outer);
        let arguments = store.places(store.deref(part)).iter().map(Place::reference);
        let known = work.len();
        work.extend(arguments.map(|argument| (store.new_var(), argument, span.clone())));
        let inner: Vec<Cell> = work[known..].iter().map(|it| it.0).collect();
        let parts = [Cell::count(span.start), Cell::count(span.end), store.list(&inner)];
        let found = store.named("at", &parts);
        store.bind(result, found);
    }
    store.deref(root)
}

/// Reports the error that a call in a file would raise. The reports are counted from 1.
pub fn report_call(m: &mut Prolog, file: Atom, span: Span, ball: Cell, nth: usize) -> Option<()> {
    let source = m.program.loaded.source_of(file).filter(|it| it.text.get(span.clone()).is_some())?;
    let found = Diagnostic::new(Severity::Error, describe(m, ball), source, span);
    let hint = (nth <= MOST_HINTS).then(|| advice(m, ball)).flatten();
    deliver(m, Diagnostic { label: Some("called here".into()), hint, ..found });
    Some(())
}
