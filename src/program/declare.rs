//! `table` and `det`, and the end of a file's declarations when it is loaded again.

use std::sync::Arc;

use super::define::check_modifiable;
use crate::db::AnswerModes;
use crate::error::Result;
use crate::system::{Declared, Prolog};
use crate::term::{Atom, Functor};

/// Tables a predicate, until the file that says so is loaded again.
pub fn declare_table(m: &mut Prolog, module: Atom, functor: Functor, modes: AnswerModes) -> Result<()> {
    check_modifiable(m, module, functor)?;
    if m.edit(|db| db.declare(functor.name(), |all| all.tabled.insert((module, functor), modes))).is_some() {
        abolish_tables(m);
    }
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
        m.edit(|db| db.declare(functor.name(), |all| all.tabled.remove(&(module, functor))));
        abolish_tables(m);
    }
}

/// Has each call of a predicate checked for determinism, until the file that says so is loaded again.
pub fn declare_det(m: &mut Prolog, module: Atom, functor: Functor) -> Result<()> {
    check_modifiable(m, module, functor)?;
    m.edit(|db| db.declare(functor.name(), |all| all.det.insert((module, functor))));
    note_in_file(m, Declared::Det(module, functor));
    Ok(())
}

pub fn abolish_tables(m: &mut Prolog) {
    if m.system.tables.bytes() > 0 {
        let maybe_read = m.saved_integers();
        m.system.tables.abolish(maybe_read);
    }
}

/// Withdraws what a file has declared, and the answers that may have come from it.
pub fn forget_file(m: &mut Prolog, file: Atom, is_affected: impl Fn(Atom) -> bool) {
    abolish_tables(m);
    let is_withdrawn =
        |declared: &Declared, (owner, _): &mut _| *owner == file && is_affected(declared.module());
    let own = Arc::make_mut(&mut m.program.loaded.declared).extract_if(is_withdrawn);
    for (declared, _) in own.collect::<Vec<_>>() {
        m.edit(|db| {
            db.declare_for_all(|all| match declared {
                Declared::Mode(module, functor) => all.remove_signature(module, functor),
                Declared::Table(module, functor) => _ = all.tabled.remove(&(module, functor)),
                Declared::Det(module, functor) => _ = all.det.remove(&(module, functor)),
                Declared::Type(module, name) => all.types.remove(module, name),
                Declared::Const(module, name) => all.constant_names.remove(module, name),
            })
        });
    }
}
