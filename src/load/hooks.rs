//! Showing items to `term_expansion` and `goal_expansion`, and getting back what they make of them.

use super::items::{Form, Item, variable_names};
use crate::error::Result;
use crate::syntax::SpanTree;
use crate::system::{Manner, Prolog, Purpose, Stage};
use crate::term::Cell;
use crate::term::names::functor;

/// The goal that shows an item to the hooks, if they are to see it. An included text has no start or end for them.
pub(super) fn offer(m: &mut Prolog, form: Form, item: &Item) -> Option<Cell> {
    let (loading, loaded) = (&mut m.system.loading, &m.program.loaded);
    let load = loading.stack.last_mut().filter(|_| loaded.has_hooks && loaded.purpose == Purpose::Run)?;
    if matches!(form, Form::Condition(_)) || form == Form::Edge && load.manner == Manner::Included {
        return None;
    }
    load.offered = item.spans.detach(&m.store, item.term);
    let parts = [load.module.cell(), item.term, variable_names(&mut m.store, &item.names)];
    Some(m.store.named("$expand_and_take", &parts))
}

/// Lets terms be loaded in place of the one that was offered. The parts that they share with it keep their spans.
pub fn take_expanded(
    m: &mut Prolog,
    terms: &[Cell],
    offered: Cell,
    names: Cell,
    is_changed: bool,
) -> Result<()> {
    let Some(load) = m.system.loading.stack.last_mut() else { return Ok(()) };
    let spans = std::mem::take(&mut load.offered).attach(&m.store, offered);
    let save = |&term: &Cell| {
        let named = m.store.compound(functor::MINUS, &[term, names]);
        Ok((m.store.save(named)?, spans.detach(&m.store, term)))
    };
    load.expanded = terms.iter().rev().map(save).collect::<Result<Vec<(_, SpanTree)>>>()?;
    let origin = load.origin();
    load.whole.rewritten.extend(is_changed.then_some((origin.file, origin.offset)));
    Ok(())
}

/// Lets terms be loaded right after the directive in hand. Returns whether there is one.
pub fn take_next(m: &mut Prolog, terms: &[Cell]) -> Result<bool> {
    let Some(load) = m.system.loading.stack.last_mut().filter(|load| load.stage == Stage::Open) else {
        return Ok(false);
    };
    for &term in terms.iter().rev() {
        let unnamed = m.store.compound(functor::MINUS, &[term, Cell::NIL]);
        load.expanded.push((m.store.save(unnamed)?, SpanTree::default()));
    }
    let origin = load.origin();
    load.whole.rewritten.extend([(origin.file, origin.offset)]);
    Ok(true)
}

/// The next of the items that the hooks have made, if any is left.
pub(super) fn next_expanded(m: &mut Prolog) -> Result<Option<(Form, Item)>> {
    let Some(load) = m.system.loading.stack.last_mut() else { return Ok(None) };
    let Some((named, tree)) = load.expanded.pop() else { return Ok(None) };
    let named = m.store.load(&named)?;
    let Some([term, names]) = m.store.args_of(named, functor::MINUS) else { return Ok(None) };
    let name = |pair| {
        let [name, variable] = m.store.args_of(pair, functor::UNIFY).filter(|[_, it]| it.is_var())?;
        Some((m.store.text(name.as_atom()?).to_owned(), variable))
    };
    let names = m.store.list_items(names).0.into_iter().filter_map(name).collect();
    let item =
        Item { term, names, file: load.file, span: load.span.clone(), spans: tree.attach(&m.store, term) };
    // Branches are chosen before the hooks are asked, so they cannot make one.
    let form = Some(Form::of(m, term)).filter(|form| !matches!(form, Form::Condition(_)));
    Ok(Some((form.unwrap_or(Form::Goal), item)))
}
