//! What may still be changed once a program is sealed.
//!
//! These checks pass while a change is vouched for: by the host, or by a goal that is written in a sealed rule.

use super::catalogue::{FILES, exporter};
use crate::code::PredicateId;
use crate::compile::{is_inline, is_known};
use crate::db::{Predicate, Seal, Sealing};
use crate::error::{Exception, Result};
use crate::system::Prolog;
use crate::term::names::atom;
use crate::term::{Atom, Cell, Functor};

/// What the library calls in `user`, if that has it.
const HOOKS: [&str; 4] = ["portray", "message_hook", "file_search_path", "library_directory"];

/// What it calls in any module, and so in `user` for one that lacks it.
const INHERITED_HOOKS: [&str; 6] = [
    "exception",
    "term_expansion",
    "goal_expansion",
    "attr_unify_hook",
    "attribute_goals",
    "project_attributes",
];

/// The modules of the library whose facts bear on what any rule does.
const SETTINGS: [&str; 3] = ["library(broadcast)", "library(operators)", "library(prolog_wrap)"];

/// The seal, unless the change in hand is vouched for.
#[inline]
pub fn restriction(m: &Prolog) -> Option<&Seal> {
    m.db().seal().filter(|_| !m.system.is_vouched)
}

/// Makes a change that the seal does not restrict.
pub fn vouching<T>(m: &mut Prolog, change: impl FnOnce(&mut Prolog) -> T) -> T {
    let outer = std::mem::replace(&mut m.system.is_vouched, true);
    let result = change(m);
    m.system.is_vouched = outer;
    result
}

pub fn sealed(kind: &'static str, culprit: Cell) -> Exception {
    Exception::permission("modify", kind, culprit).because("the host has sealed it")
}

/// Raises an error for a change to a setting of the whole engine.
pub fn check_setting(m: &mut Prolog, name: &str) -> Result<()> {
    if restriction(m).is_some() { Err(sealed("setting", m.store.atom(name))) } else { Ok(()) }
}

/// Whether `Module:Goal` calls a library, until a program defines that goal there.
fn names_library(m: &Prolog, module: Atom) -> bool {
    let name = m.store.text(module);
    FILES.iter().any(|file| file.name.len() == name.len() && file.name.replace('/', "_") == name)
}

/// Raises an error if sealed clauses stand in a module, whose operators and flags are then theirs.
pub fn check_module(m: &Prolog, module: Atom) -> Result<()> {
    let is_sealed = |seal: &Seal| seal.modules.contains(&module) || names_library(m, module);
    if restriction(m).is_some_and(is_sealed) { Err(sealed("module", module.cell())) } else { Ok(()) }
}

/// The module that takes a text or an operator which is meant for this one.
pub fn module_to_change(m: &Prolog, module: Atom) -> Result<Atom> {
    match restriction(m) {
        Some(seal) if module == atom::USER => Ok(seal.open_module),
        _ => check_module(m, module).map(|()| module),
    }
}

/// Whether a name means something in a module that the program has not given it since the seal.
fn has_sealed_meaning(m: &Prolog, module: Atom, functor: Functor) -> bool {
    let (db, name) = (m.db(), m.store.text(functor.name()));
    let is_fixed = |found: &Predicate| found.sealing != Sealing::Open || db.is_library(found.key.module);
    let declared = |module, functor| db.declarations().declared(module, functor).map(|(_, it)| it.module);
    db.resolve(module, functor).is_some_and(|(_, found)| is_fixed(found))
        || db
            .search((module, functor), declared)
            .zip(db.seal())
            .is_some_and(|(home, it)| it.modules.contains(&home))
        || db.builtin(functor).is_some()
        || is_known(functor)
        || is_inline(functor)
        || crate::state::is_keyword(functor)
        || exporter(name, functor.arity()).is_some()
        || name.starts_with('$')
        || HOOKS.contains(&name)
        || module == atom::USER && INHERITED_HOOKS.contains(&name)
}

/// Raises an error if to define or declare a module's own predicate could change what a sealed rule means, or would hide one
/// of the sealed program's from the texts that are loaded later.
pub fn check_definable(m: &mut Prolog, module: Atom, functor: Functor) -> Result<()> {
    let Some(seal) = restriction(m) else { return Ok(()) };
    let db = m.db();
    let is_refused = if db.find(module, functor).is_some_and(|(_, own)| own.sealing != Sealing::Open) {
        true
    } else if module == seal.open_module {
        let inherited = db.modules().base(module).and_then(|base| db.resolve(base, functor));
        let own = db.origin((module, functor)).0;
        HOOKS.contains(&m.store.text(functor.name()))
            || inherited.is_some_and(|(_, found)| {
                m.program.host_predicates.contains_key(&functor)
                    || !db.is_library(found.key.module)
                        && (found.sealing != Sealing::Open || found.key.module != own)
            })
    } else {
        module == atom::SYSTEM
            || names_library(m, module)
            || seal.covers(module) && has_sealed_meaning(m, module, functor)
    };
    if is_refused { Err(sealed("static_procedure", m.store.indicator(functor))) } else { Ok(()) }
}

/// Lets sealed rules call what the open module has come to mean by a name, if they have left that undefined.
pub fn pass_on(m: &mut Prolog, module: Atom, functor: Functor) {
    let is_open = m.db().seal().is_some_and(|seal| seal.open_module == module);
    if is_open
        && m.db().imported(atom::USER, functor).is_none()
        && !has_sealed_meaning(m, atom::USER, functor)
    {
        m.edit(|db| db.pass_on(module, functor));
    }
}

/// Raises an error unless the clauses of a dynamic predicate that match a head may be changed.
#[inline]
pub fn check_writable(m: &mut Prolog, predicate: PredicateId, head: Cell) -> Result<()> {
    let Some(&Predicate { key, sealing, .. }) = restriction(m).and_then(|_| m.db().predicate(predicate))
    else {
        return Ok(());
    };
    if sealing != Sealing::Open || SETTINGS.contains(&m.store.text(key.module)) {
        Err(sealed("static_procedure", m.store.indicator(key.functor)))
    } else if is_keyed_store(m, key.module) {
        check_name(m, m.store.callable(head).and_then(|(_, args)| args.first().copied()).unwrap_or(head))
    } else {
        Ok(())
    }
}

/// The same, for adding a clause. A rule in the library would run whenever a sealed rule calls that.
#[inline]
pub(super) fn check_addable(m: &mut Prolog, predicate: PredicateId, [head, body]: [Cell; 2]) -> Result<()> {
    if let Some(&Predicate { key, .. }) = restriction(m).and_then(|_| m.db().predicate(predicate))
        && body != atom::TRUE.cell()
        && m.db().is_library(key.module)
        && !is_keyed_store(m, key.module)
    {
        return Err(sealed("static_procedure", m.store.indicator(key.functor)));
    }
    check_writable(m, predicate, head)
}

/// Whether a module is that of the library's records and counters, whose clauses start with their keys.
fn is_keyed_store(m: &Prolog, module: Atom) -> bool {
    m.store.text(module) == "library(database)"
}

/// Raises an error if a sealed rule may read the flag, global variable or record with this key.
#[inline]
pub fn check_name(m: &Prolog, key: Cell) -> Result<()> {
    let Some(Seal { names_read, .. }) = restriction(m) else { return Ok(()) };
    let key = m.store.deref(key);
    let is_read = match (m.store.callable(key).map(|(functor, _)| functor.name()), names_read) {
        (Some(name), _) if m.store.text(name).starts_with('$') => false,
        (Some(name), Some(names)) => names.contains(&name),
        (None, Some(names)) => key.is_var() && !names.is_empty(),
        (_, None) => true,
    };
    if is_read { Err(sealed("key", key)) } else { Ok(()) }
}
