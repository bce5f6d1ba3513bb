//! A term from text, and as text.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use foldhash::HashMap;

use super::graph::{ANONYMOUS, Graph, Node, Variable};
use super::{Error, Term};
use crate::syntax::{Syntax, WriteOptions, parse_term, write_term};
use crate::term::{Cell, Store};

/// How much longer than a term's own size its text may be, in bytes. Sharing can make it endless.
const SPARE_TEXT: usize = 16 << 20;

impl Term {
    /// The integer of any size with these decimal digits, which may follow a `-`. To get the digits of an
    /// integer, display it.
    ///
    /// # Errors
    /// [`Error::Conversion`] if the text is anything else.
    pub fn integer(decimal: &str) -> Result<Term, Error> {
        let is_plain = decimal.strip_prefix('-').unwrap_or(decimal).bytes().all(|byte| byte.is_ascii_digit());
        let value = decimal.parse().ok().filter(|_| is_plain).map(Node::Integer);
        value.map(Term::leaf).ok_or_else(|| Error::conversion("decimal digits", &Term::string(decimal)))
    }
}

/// Reads one term, with or without a full stop.
impl FromStr for Term {
    type Err = Error;

    fn from_str(text: &str) -> Result<Term, Error> {
        let (mut store, syntax) = scratch();
        let read =
            parse_term(&mut store, &syntax, text).map_err(|error| Error::syntax("term", text, error))?;
        let names: HashMap<Cell, &str> =
            read.variables.iter().map(|var| (store.deref(var.cell), &*var.name)).collect();
        let graph = Graph::from_heap(&store, read.term, |var| {
            Node::Variable(names.get(&var).copied().unwrap_or(ANONYMOUS).into(), None)
        });
        Ok(Term { graph: Arc::new(graph), root: 0 })
    }
}

/// Writes the term with quotes where it needs them to read back.
impl fmt::Display for Term {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let ((mut store, syntax), mut text) = (scratch(), String::new());
        for part in self.graph.parts(self.root) {
            if let Node::Handle(handle) = &self.graph.0[part] {
                store.atoms.intern_numbered(handle, Some(handle.address()));
            }
        }
        let written = self.graph.to_heap(self.root, &mut store).and_then(|(term, variables)| {
            let variable_names = distinct_names(&variables);
            store.budget.memory_limit = SPARE_TEXT + 16 * (store.term_bytes() + store.atoms.bytes());
            let enough = f.precision().map_or(usize::MAX, |characters| characters * char::MAX.len_utf8());
            let options = WriteOptions { quoted: true, variable_names, enough, ..WriteOptions::default() };
            write_term(&mut text, &store, &syntax, term, &options)
        });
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

/// A store in which to read or write one term.
fn scratch() -> (Store, Syntax) {
    let mut store = Store::default();
    store.budget.memory_limit = usize::MAX;
    let syntax = Syntax::new(&mut store, false);
    (store, syntax)
}
