//! Asking which predicates a program has.

use crate::code::MAX_PREDICATE_ARITY;
use crate::db::{Key, Predicate};
use crate::error::{Exception, Result};
use crate::machine::Flow;
use crate::system::{Builtin, Prolog};
use crate::term::names::functor;
use crate::term::{Cell, Functor, View};

pub const BUILTINS: &[Builtin] =
    &[control!("current_predicate(:Indicator)", current_predicate, "The program defines Name/Arity.")
        .standard()];

/// A retry has two arguments: `Module:Name/Arity`, and the list of what is left to match it with.
fn current_predicate(m: &mut Prolog, args: &[Cell]) -> Result<Flow> {
    let (pattern, answers) = match *args {
        [pattern, answers] => (pattern, answers),
        _ => pattern_and_answers(m, args[0])?,
    };
    let Some([answer, rest]) = m.store.args_of(answers, functor::DOT) else { return Ok(Flow::Fail) };
    if rest != Cell::NIL {
        m.retry_with(&[pattern, rest]);
    }
    Ok(m.store.unify(pattern, answer).into())
}

fn pattern_and_answers(m: &mut Prolog, indicator: Cell) -> Result<(Cell, Cell)> {
    let (module, plain) = split_module(m, m.module().cell(), indicator);
    let [name, arity] = match m.store.args_of(plain, functor::SLASH) {
        Some(parts) => parts,
        None if plain.is_var() => [m.store.new_var(), m.store.new_var()],
        None => return Err(Exception::type_error("predicate_indicator", indicator)),
    };
    let (module, name) = split_module(m, module, name);
    let is_name = |term: Cell| term.is_var() || term.as_atom().is_some();
    let is_arity = match m.store.view(arity) {
        View::Big(arity) => !arity.is_negative(),
        view => matches!(view, View::Var(_) | View::Int(0..)),
    };
    if !(is_name(module) && is_name(name) && is_arity) {
        return Err(Exception::type_error("predicate_indicator", indicator));
    }
    let keys = matching_keys(m, module, name, arity);
    let answers: Vec<Cell> = keys
        .into_iter()
        .map(|key| {
            let indicator = m.store.indicator(key.functor);
            m.store.qualified(key.module, indicator)
        })
        .collect();
    let wanted = if plain.is_var() { plain } else { m.store.compound(functor::SLASH, &[name, arity]) };
    Ok((m.store.compound(functor::COLON, &[module, wanted]), m.store.list(&answers)))
}

/// Like `Store::strip_module`, but the module may be unbound.
fn split_module(m: &Prolog, module: Cell, term: Cell) -> (Cell, Cell) {
    m.store.args_of(term, functor::COLON).map_or((module, term), Into::into)
}

fn matching_keys(m: &Prolog, module: Cell, name: Cell, arity: Cell) -> Vec<Key> {
    let is_own = |found: &Predicate| found.is_defined() && !m.db().is_library(found.key.module);
    if let (Some(module), Some(name), Some(arity)) = (module.as_atom(), name.as_atom(), arity.as_int()) {
        let functor = (arity <= MAX_PREDICATE_ARITY as i64).then(|| Functor::new(name, arity as usize));
        let is_visible = |&functor: &Functor| m.db().resolve(module, functor).is_some_and(|it| is_own(it.1));
        return functor.filter(is_visible).map(|functor| Key::new(module, functor)).into_iter().collect();
    }
    let fits = |pattern: Cell, value: Cell| pattern.is_var() || pattern == value;
    let candidates = match module.as_atom().zip(name.as_atom()) {
        Some((module, name)) => m.db().named(module, name),
        None => m.db().predicates().collect(),
    };
    let keys = candidates.into_iter().filter(|found| is_own(found)).map(|found| found.key);
    keys.filter(|&key| key == Key::new(key.module, key.functor) && fits(module, key.module.cell()))
        .filter(|key| fits(name, key.functor.name().cell()) && fits(arity, Cell::count(key.functor.arity())))
        .collect()
}
