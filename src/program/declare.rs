//! `table`, `det` and their kin, and the end of a file's declarations when it is loaded again.

use std::sync::Arc;

use super::define::check_modifiable;
use super::seal::check_setting;
use crate::db::{AnswerModes, Declarations};
use crate::error::Result;
use crate::system::{Declared, Prolog};
use crate::term::{Atom, Functor};

/// Tables a predicate, until the file that says so is loaded again.
pub fn declare_table(
    m: &mut Prolog,
    module: Atom,
    functor: Functor,
    modes: AnswerModes,
    is_opaque: bool,
) -> Result<()> {
    check_modifiable(m, module, functor)?;
    undeclare_table(m, module, functor);
    m.edit(|db| {
        db.declare(functor.name(), |all| {
            all.tabled.insert((module, functor), modes);
            all.opaque.extend(is_opaque.then_some((module, functor)));
        })
    });
    note_in_file(m, Declared::Table(module, functor));
    Ok(())
}

fn note_in_file(m: &mut Prolog, declared: Declared) {
    if let Some(place) = m.system.loading.stack.last().map(|load| (load.file, load.span.start)) {
        Arc::make_mut(&mut m.program.loaded.declared).insert(declared, place);
    }
}

pub fn undeclare_table(m: &mut Prolog, module: Atom, functor: Functor) {
    if m.db().declarations().tabled.contains_key(&(module, functor)) {
        let own = (module, functor);
        m.edit(|db| db.declare(functor.name(), |all| (all.tabled.remove(&own), all.opaque.remove(&own))));
        m.system.tables.abolish();
    }
}

/// Has each call of a predicate checked for determinism, until the file that says so is loaded again.
pub fn declare_det(m: &mut Prolog, module: Atom, functor: Functor) -> Result<()> {
    check_modifiable(m, module, functor)?;
    m.edit(|db| db.declare(functor.name(), |all| all.det.insert((module, functor))));
    note_in_file(m, Declared::Det(module, functor));
    Ok(())
}

/// Withdraws what a file has declared.
pub fn forget_file(m: &mut Prolog, file: Atom, is_affected: impl Fn(Atom) -> bool) {
    let is_withdrawn =
        |declared: &Declared, (owner, _): &mut _| *owner == file && is_affected(declared.module());
    let own = Arc::make_mut(&mut m.program.loaded.declared).extract_if(is_withdrawn);
    for (declared, _) in own.collect::<Vec<_>>() {
        let mut change = |change: &dyn Fn(&mut Declarations)| m.edit(|db| db.declare_for_all(change));
        match declared {
            Declared::Mode(module, functor) => change(&|all| all.remove_signature(module, functor)),
            Declared::Det(module, functor) => change(&|all| _ = all.det.remove(&(module, functor))),
            Declared::Transparent(module, functor) => {
                change(&|all| _ = all.transparent.remove(&(module, functor)))
            }
            Declared::Type(module, name) => change(&|all| all.types.remove(module, name)),
            Declared::Const(module, name) => change(&|all| all.constant_names.remove(module, name)),
            Declared::Table(module, functor) => undeclare_table(m, module, functor),
        }
    }
}

/// Has the calls of a predicate from other modules run in their context, until the file that says so is loaded again.
pub fn declare_transparent(m: &mut Prolog, module: Atom, functor: Functor) -> Result<()> {
    check_modifiable(m, module, functor)?;
    m.edit(|db| db.declare(functor.name(), |all| all.transparent.insert((module, functor))));
    note_in_file(m, Declared::Transparent(module, functor));
    Ok(())
}

/// Has each call of a predicate look for wrappers.
pub fn declare_wrapped(m: &mut Prolog, module: Atom, functor: Functor) -> Result<()> {
    check_setting(m, "wrapper")?;
    check_modifiable(m, module, functor)?;
    m.edit(|db| db.declare(functor.name(), |all| all.wrapped.insert((module, functor))));
    m.system.tables.abolish();
    Ok(())
}
