//! The library: Prolog text in the binary, a file of which is read when one of its predicates is first
//! needed. That is one step, with the library's own operators and flags.

use super::define::{declare_meta, indicator_of, split_clause};
use crate::db::{Clause, End};
use crate::error::{Exception, Result};
use crate::syntax::{Reader, Syntax};
use crate::system::Prolog;
use crate::term::names::{atom, functor};
use crate::term::{Atom, Cell, Functor};

macro_rules! library {
    ($($name:literal)*) => {
        /// Each module's name and text.
        const FILES: &[(&str, &str)] = &[$(($name, include_str!(concat!("../../prelude/", $name, ".pl")))),*];
    };
}

library! {
    "lists"
    "apply"
    "control"
    "aggregate"
    "arrays"
    "attributes"
    "bags"
    "error"
    "expansion"
    "layout"
    "listing"
    "naming"
    "outline"
    "option"
    "output"
    "pairs"
    "solution_sequences"
    "sort"
    "statistics"
    "strings"
    "yall"
}

/// Whether the `module/2` directive that opens a file lists a predicate. This parses nothing.
fn exports(text: &str, name: &str, arity: usize) -> bool {
    let list = text.split_once(":- module(").and_then(|(_, rest)| rest.split_once("]).")?.0.split_once('['));
    let mut items = list.into_iter().flat_map(|(_, items)| items.split(','));
    items.any(|item| {
        let (listed, count) = item.trim().rsplit_once('/').unwrap_or_default();
        listed.trim_matches(['(', ')', '\'']) == name && count.parse() == Ok(arity)
    })
}

/// Loads the file that exports a predicate, unless there is none or it is loaded already.
pub fn autoload(m: &mut Prolog, functor: Functor) -> Result<bool> {
    let name = m.store.text(functor.name());
    let file = FILES.iter().find(|(_, text)| exports(text, name, functor.arity()));
    file.map_or(Ok(false), |&(name, text)| load(m, name, text))
}

/// Loads a library by name. Returns whether there is one.
pub fn load_library(m: &mut Prolog, name: &str) -> Result<bool> {
    let file = FILES.iter().find(|&&(own, _)| own == name);
    file.map_or(Ok(false), |&(name, text)| load(m, name, text).map(|_| true))
}

fn load(m: &mut Prolog, name: &str, text: &str) -> Result<bool> {
    // A program may have a module of the same name as a library, so these go by names that it cannot.
    let module = m.store.intern(&format!("library({name})"));
    if m.db().is_library(module) {
        return Ok(false);
    }
    // No limit may stop it halfway.
    let budget = std::mem::take(&mut m.store.budget);
    m.store.budget.memory_limit = usize::MAX;
    let loaded = load_clauses(m, module, text);
    m.store.budget = budget;
    loaded.map(|()| true)
}

fn load_clauses(m: &mut Prolog, module: Atom, text: &str) -> Result<()> {
    let (syntax, mut reader) = (Syntax::new(&mut m.store, false), Reader::new(text));
    let (heap_top, trail_top) = (m.store.heap_top(), m.store.trail_top());
    while let Some(read) = reader.read(&mut m.store, &syntax)? {
        if let Some([goal]) = m.store.args_of(read.term, Functor::new(atom::NECK, 1)) {
            directive(m, module, goal)?;
        } else {
            let (_, functor, [head, body]) = split_clause(&mut m.store, module, read.term)?;
            let clause = Clause::new(&mut m.store, head, body, None)?;
            let predicate = m.edit(|db| db.define(module, functor).0);
            m.add_clause(predicate, clause, End::Back)?;
        }
        m.store.undo_to(heap_top, trail_top);
    }
    Ok(())
}

/// The library's directives are declarations, so none needs the machine.
fn directive(m: &mut Prolog, module: Atom, goal: Cell) -> Result<()> {
    let parts = m.store.callable(goal).and_then(|(functor, args)| Some((functor.name(), *args.last()?)));
    let (name, mut rest) = parts.ok_or_else(|| Exception::domain("directive", goal))?;
    let mut items = Vec::new();
    while let Some([item, more]) =
        m.store.args_of(rest, functor::COMMA).or_else(|| m.store.args_of(rest, functor::DOT))
    {
        items.push(item);
        rest = more;
    }
    items.extend((rest != Cell::NIL).then_some(rest));
    let functors =
        |m: &Prolog| items.iter().map(|&item| indicator_of(&m.store, item)).collect::<Result<Vec<_>>>();
    match &*m.store.atoms.shared_text(name) {
        "module" => functors(m).map(|exports| m.edit(|db| db.add_library(module, &exports))),
        "dynamic" => functors(m)
            .map(|all| all.into_iter().for_each(|f| m.edit(|db| db.define(module, f).1.dynamic = true))),
        "meta_predicate" => items.iter().try_for_each(|&head| declare_meta(m, module, head)),
        _ => Err(Exception::domain("directive", goal)),
    }
}
