//! A term from text, and as text.

use std::fmt;
use std::str::FromStr;

use foldhash::HashMap;

use super::graph::{ANONYMOUS, Graph, Node};
use super::transfer::Variable;
use super::{Error, Term};
use crate::syntax::{Syntax, WriteOptions, parse_term, write_term};
use crate::term::{Cell, Store};

/// How much longer than a term's own size its text may be, in bytes. Sharing can make it endless.
const SPARE_TEXT: usize = 16 << 20;

const MOST_KEPT_BYTES: usize = 256 << 10;

/// Reads one term, with or without a full stop.
impl FromStr for Term {
    type Err = Error;

    fn from_str(text: &str) -> Result<Term, Error> {
        with_scratch(true, |store, syntax| {
            let read = parse_term(store, syntax, text).map_err(|error| Error::syntax("term", text, error))?;
            let names: HashMap<Cell, &str> =
                read.variables.iter().map(|var| (store.deref(var.cell), &*var.name)).collect();
            let (graph, roots) = Graph::from_heap(store, &[read.term], |var| {
                Node::Variable(names.get(&var).copied().unwrap_or(ANONYMOUS).into(), None)
            });
            Ok(Term::of(graph, roots[0]))
        })
    }
}

/// Writes the term with quotes where it needs them to read back.
impl fmt::Display for Term {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (graph, mut text) = (self.graph(), String::new());
        let handle =
            |spot| if let Some(Node::Handle(handle)) = graph.node(spot) { Some(handle) } else { None };
        let handles: Vec<_> = graph.nodes_of(self.root).into_iter().filter_map(handle).collect();
        let write = |store: &mut Store, syntax: &Syntax| {
            handles.iter().for_each(|handle| _ = store.atoms.intern_numbered(handle, Some(handle.address())));
            let (term, variables) = graph.to_heap(self.root, store)?;
            let variable_names = distinct_names(&variables);
            store.budget.memory_limit = SPARE_TEXT + 16 * (store.term_bytes() + store.atoms.bytes());
            let enough = f.precision().map_or(usize::MAX, |characters| characters * char::MAX.len_utf8());
            let options = WriteOptions { quoted: true, variable_names, enough, ..WriteOptions::default() };
            write_term(&mut text, store, syntax, term, &options)
        };
        let written = with_scratch(handles.is_empty(), write);
        if written.is_err() {
            text.push_str("...");
        }
        f.pad(&text)
    }
}

/// Variables of one name from different origins are told apart, as `_G1` and `_G1_2`.
fn distinct_names(variables: &[Variable]) -> Vec<(String, Cell)> {
    let mut counts = HashMap::<&str, usize>::default();
    let named = variables.iter().map(|&Variable { name, cell, .. }| {
        let count = *counts.entry(name).and_modify(|count| *count += 1).or_insert(1);
        (if count == 1 || name == ANONYMOUS { name.into() } else { format!("{name}_{count}") }, cell)
    });
    named.collect()
}

impl fmt::Debug for Term {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Lends a store in which to read or write one term. To make one takes fifty times as long as that, so each thread keeps
/// its last, unless that holds much.
fn with_scratch<T>(may_keep: bool, work: impl FnOnce(&mut Store, &Syntax) -> T) -> T {
    thread_local!(static KEPT: std::cell::Cell<Option<Box<(Store, Syntax)>>> = const { std::cell::Cell::new(None) });
    let mut scratch = KEPT.try_with(std::cell::Cell::take).ok().flatten().unwrap_or_else(|| {
        let mut store = Store::default();
        let syntax = Syntax::new(&mut store, false);
        Box::new((store, syntax))
    });
    let (store, syntax) = &mut *scratch;
    store.budget.memory_limit = usize::MAX;
    let mark = store.mark();
    let result = work(store, syntax);
    if store.used_bytes() < MOST_KEPT_BYTES && may_keep {
        store.release(mark);
        _ = KEPT.try_with(|kept| kept.set(Some(scratch)));
    }
    result
}
