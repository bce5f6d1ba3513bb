//! Asking which predicates a module can call.

use foldhash::fast::RandomState;
use indexmap::IndexSet;

use crate::code::MAX_PREDICATE_ARITY;
use crate::db::{Key, Predicate};
use crate::error::{Exception, Result};
use crate::goals::{CONSTRUCTS, Construct};
use crate::machine::Flow;
use crate::program;
use crate::system::{Builtin, Prolog};
use crate::tabling::Source;
use crate::term::names::{atom, functor};
use crate::term::{Atom, Cell, Functor, View};

pub const BUILTINS: &[Builtin] = &[control!(
    "current_predicate(:Indicator)",
    current_predicate,
    "The module defines or imports Name/Arity or Name//Arity. If Name is given, a built-in counts too, except under --iso."
).pure()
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
    let of_grammar = m.store.args_of(plain, Functor::new(atom::INT_DIV, 2)).filter(|_| !m.store.is_iso());
    let [name, arity] = match m.store.args_of(plain, functor::SLASH).or(of_grammar) {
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
    let hidden = if of_grammar.is_some() { 2 } else { 0 };
    match (module.as_atom(), name.as_atom(), arity.as_int().map(|it| it as usize + hidden)) {
        (Some(module), Some(name), Some(arity @ ..=MAX_PREDICATE_ARITY)) => {
            m.read_meaning(module, Functor::new(name, arity))
        }
        _ => m.system.tables.read(Source::Program),
    }
    let mut answers = Vec::new();
    for Key { module, functor, .. } in
        candidates(m, module, name, arity.as_int().map(|it| it + hidden as i64))
    {
        let Some(written) = functor.arity().checked_sub(hidden) else { continue };
        let found = m.store.indicator(Functor::new(functor.name(), written));
        answers.extend(
            (arity.is_var() || arity == Cell::count(written)).then(|| m.store.qualified(module, found)),
        );
    }
    let wanted = if plain.is_var() { plain } else { m.store.compound(functor::SLASH, &[name, arity]) };
    Ok((m.store.compound(functor::COLON, &[module, wanted]), m.store.list(&answers)))
}

/// Like `Store::strip_module`, but the module may be unbound.
fn split_module(m: &Prolog, module: Cell, term: Cell) -> (Cell, Cell) {
    m.store.args_of(term, functor::COLON).map_or((module, term), Into::into)
}

fn is_own(m: &Prolog, predicate: &Predicate) -> bool {
    predicate.is_defined() && !m.db().is_library(predicate.key.module)
}

/// The predicates that fit a module and a name. Only a whole indicator finds what a module inherits.
fn candidates(m: &mut Prolog, module: Cell, name: Cell, arity: Option<i64>) -> Vec<Key> {
    let Some(module) = module.as_atom() else {
        let keys = m.db().predicates().filter(|it| is_own(m, it)).map(|it| it.key);
        return keys.filter(|key| name.is_var() || name == key.functor.name().cell()).collect();
    };
    let found = match (name.as_atom(), arity) {
        (Some(name), Some(arity)) => {
            let functor = (arity <= MAX_PREDICATE_ARITY as i64).then(|| Functor::new(name, arity as usize));
            functor.filter(|&functor| is_current(m, module, functor)).into_iter().collect()
        }
        (name, _) => visible(m, module, name),
    };
    found.into_iter().map(|functor| Key::new(module, functor)).collect()
}

fn is_current(m: &Prolog, module: Atom, functor: Functor) -> bool {
    match m.db().resolve(module, functor) {
        Some((_, found)) if is_own(m, found) => true,
        _ if m.store.is_iso() => false,
        _ if m.db().builtin(functor).is_some()
            || Construct::find(functor).is_some() && functor.arity() <= 8 =>
        {
            true
        }
        _ => m.db().modules().lineage(module).any(|module| {
            m.db().imported(module, functor).is_some_and(|(source, _)| m.db().is_library(source))
                || program::is_at_hand(m, module, functor)
        }),
    }
}

/// What a module defines or imports, oldest first, and with a name the built-ins of that name too.
fn visible(m: &mut Prolog, module: Atom, name: Option<Atom>) -> IndexSet<Functor, RandomState> {
    let db = m.db();
    let own = name.map_or_else(|| db.predicates().collect(), |name| db.named(module, name));
    let own = own.into_iter().filter(|it| it.key.module == module && is_own(m, it)).map(|it| it.key.functor);
    let mut found: IndexSet<Functor, RandomState> = own.collect();
    if m.store.is_iso() {
        return found;
    }
    let mut imports: Vec<Functor> = match name {
        Some(name) => {
            db.modules().imports(module, name).iter().map(|(_, it)| Functor::new(name, it.arity())).collect()
        }
        None => db.modules().imported_by(module).collect(),
    };
    imports.sort_by_key(|functor| (m.store.text(functor.name()), functor.arity()));
    found.extend(
        imports
            .into_iter()
            .map(|it| program::stored_functor(m, module, it))
            .filter(|&it| is_current(m, module, it)),
    );
    let is_wanted = |own: &str| name.map_or(!own.starts_with('$'), |name| m.store.text(name) == own);
    let others: Vec<_> = provided(m, module, name.is_some()).filter(|(own, _)| is_wanted(own)).collect();
    found.extend(others.into_iter().map(|(name, arity)| Functor::new(m.store.intern(name), arity)));
    found
}

/// The name and arity of what a module has from the libraries that it has asked for, and perhaps of the built-ins.
fn provided(m: &Prolog, module: Atom, with_built_ins: bool) -> impl Iterator<Item = (&'static str, usize)> {
    let natives = m.program.builtins.iter().map(|it| it.name_and_arity());
    let calls = (2..=8).map(|arity| ("call", arity));
    let built_ins = natives.chain(CONSTRUCTS.iter().map(|it| it.name_and_arity())).chain(calls);
    let library =
        program::at_hand(m, module).filter(move |&(.., is_built_in)| with_built_ins || !is_built_in);
    built_ins.filter(move |_| with_built_ins).chain(library.map(|(name, arity, _)| (name, arity)))
}
