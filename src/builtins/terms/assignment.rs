//! Destructive assignment, to arguments and to global variables.

use crate::builtins::alternatives::each_row;
use crate::builtins::args;
use crate::error::{Exception, Result};
use crate::machine::{Flow, Watcher};
use crate::program;
use crate::system::{Builtin, Prolog};
use crate::tabling::{Assignments, Source};
use crate::term::names::{atom, functor};
use crate::term::{Atom, Attributes, Cell, Functor, Place, Store, Tag};

pub const BUILTINS: &[Builtin] = &[
    test!("setarg(+N, +Term, +Value)", setarg, "Makes Value argument N of Term, until backtracking."),
    test!("nb_setarg(+N, +Term, +Value)", nb_setarg, "Makes a copy of Value argument N of Term, for good."),
    test!("b_setval(+Name, +Value)", b_setval, "Sets a global variable, until backtracking.").guarded(),
    test!("nb_setval(+Name, +Value)", nb_setval, "Sets a global variable to a copy of Value, for good.")
        .guarded(),
    test!("b_getval(+Name, -Value)", getval, "Value is that of the global variable Name."),
    test!("nb_getval(+Name, -Value)", getval, "The same as b_getval/2."),
    test!(
        "nb_linkarg(+N, +Term, +Value)",
        nb_linkarg,
        "As nb_setarg/3, but only the arrays in Value may be copied."
    ),
    test!(
        "nb_linkval(+Name, +Value)",
        nb_linkval,
        "As nb_setval/2, but only the arrays in Value may be copied."
    )
    .guarded(),
    control!("nb_current(?Name, ?Value)", nb_current, "There is a global variable with this name and value."),
    test!("nb_delete(+Name)", nb_delete, "Removes a global variable, if there is one.").guarded(),
];

/// The place of an argument that is about to be overwritten, if the term has it.
fn argument_slot(m: &mut Prolog, position: Cell, term: Cell) -> Result<Option<Place>> {
    let position = args::count(m, position)?;
    if term.is_var() {
        return Err(Exception::instantiation());
    }
    Ok(m.store.places(term).get(position.wrapping_sub(1)).inspect(|&slot| m.before_assignment(slot)))
}

fn setarg(m: &mut Prolog, [position, term, value]: [Cell; 3]) -> Result<bool> {
    let Some(slot) = argument_slot(m, position, term)? else { return Ok(false) };
    let old = m.store.deref(m.store.get(slot));
    // An unbound argument may be the variable's own cell, where a write would bind it. It is bound in
    // every case, so that the outcome does not depend on where the variable lies.
    if old.tag() == Tag::Var {
        return Ok(m.store.unify(old, value));
    }
    m.store.assign(slot, value);
    Ok(true)
}

fn nb_setarg(m: &mut Prolog, [position, term, value]: [Cell; 3]) -> Result<bool> {
    let copy = copy_of(&mut m.store, value)?;
    set_argument_for_good(m, [position, term, copy])
}

fn nb_linkarg(m: &mut Prolog, [position, term, value]: [Cell; 3]) -> Result<bool> {
    let value = m.store.with_own_arrays(value)?;
    set_argument_for_good(m, [position, term, value])
}

fn set_argument_for_good(m: &mut Prolog, [position, term, value]: [Cell; 3]) -> Result<bool> {
    let Some(slot) = argument_slot(m, position, term)? else { return Ok(false) };
    m.set_apart(term);
    m.store.assign_for_good(slot, value);
    Ok(true)
}

fn copy_of(store: &mut Store, value: Cell) -> Result<Cell> {
    Ok(if value.is_immediate() { value } else { store.copy(value, Attributes::Kept)? })
}

/// The place of a global variable. It lies below the floor, and is unbound while the variable is not set.
fn global_slot(m: &mut Prolog, name: Cell, kind: Assignments) -> Result<Place> {
    let name = args::atom(m, name)?;
    program::check_name(m, name.cell())?;
    m.system.tables.note_assignment(&m.store.atoms, name, kind);
    let holder = m.system.globals.entry(name).or_insert_with(|| {
        let holder = m.store.new_var();
        m.store.raise_floor();
        holder
    });
    Ok(Place::of(*holder).expect("a holder is a reference"))
}

fn b_setval(m: &mut Prolog, [name, value]: [Cell; 2]) -> Result<bool> {
    let slot = global_slot(m, name, Assignments::Undoable)?;
    m.store.assign(slot, value);
    Ok(true)
}

fn nb_setval(m: &mut Prolog, [name, value]: [Cell; 2]) -> Result<bool> {
    let copy = copy_of(&mut m.store, value)?;
    set_global_for_good(m, [name, copy])
}

fn nb_linkval(m: &mut Prolog, [name, value]: [Cell; 2]) -> Result<bool> {
    let value = m.store.with_own_arrays(value)?;
    set_global_for_good(m, [name, value])
}

fn set_global_for_good(m: &mut Prolog, [name, value]: [Cell; 2]) -> Result<bool> {
    let slot = global_slot(m, name, Assignments::Lasting)?;
    m.store.assign_for_good(slot, value);
    Ok(true)
}

fn global_value(m: &Prolog, name: Atom) -> Option<Cell> {
    let holder = *m.system.globals.get(&name)?;
    Some(m.store.get(Place::of(holder)?)).filter(|&found| found != holder)
}

/// The same, for a goal whose result depends on it.
#[inline]
fn read_global(m: &mut Prolog, name: Atom) -> Result<Option<Cell>> {
    m.system.before_effect()?;
    if m.system.tables.is_reading() {
        review_globals(m)?;
        if !m.system.tables.has_seen_global(name) {
            show_to_tables(m, name)?;
        }
        m.system.tables.read(Source::Global(m.store.atoms.lasting_hash(name)));
    }
    Ok(global_value(m, name))
}

/// Drops the tables that have read a global variable whose value is now another.
#[inline]
pub fn review_globals(m: &mut Prolog) -> Result<()> {
    m.system.tables.globals_to_review().into_iter().try_for_each(|name| show_to_tables(m, name))
}

fn show_to_tables(m: &mut Prolog, name: Atom) -> Result<()> {
    let value = m.store.list_with_tail(global_value(m, name), Cell::NIL);
    let value = m.store.save(value)?;
    m.system.tables.see_global(&m.store.atoms, name, value);
    Ok(())
}

fn getval(m: &mut Prolog, [name, value]: [Cell; 2]) -> Result<bool> {
    match read_global(m, args::atom(m, name)?)? {
        Some(found) => Ok(m.store.unify(value, found)),
        None => ask_hook(m, name, value),
    }
}

/// Only a built-in that may leave a choice can call a goal, and that would slow every read. But any can wake one.
#[cold]
fn ask_hook(m: &mut Prolog, name: Cell, value: Cell) -> Result<bool> {
    let hook = Functor::new(m.store.intern("exception"), 3);
    m.read_meaning(atom::USER, hook);
    if m.db().find(atom::USER, hook).is_none_or(|(_, it)| it.clauses().is_empty()) {
        return Err(Exception::existence("variable", name));
    }
    let store = &mut m.store;
    let (var, parts) = (store.new_var(), [store.atom("$global"), name]);
    let attribute = store.compound(functor::MINUS, &parts);
    let attributes = store.list(&[attribute]);
    store.set_attributes(var, attributes);
    let result = store.list(&[value]);
    Ok(store.unify(var, result))
}

fn nb_current(m: &mut Prolog, [name, value]: [Cell; 2]) -> Result<Flow> {
    if let Some(name) = name.as_atom() {
        return Ok(read_global(m, name)?.is_some_and(|found| m.store.unify(value, found)).into());
    }
    m.system.before_effect()?;
    m.system.tables.doom();
    let mut rows: Vec<_> =
        m.system.globals.keys().filter_map(|&own| Some([own.cell(), global_value(m, own)?])).collect();
    rows.sort_by(|a, b| m.store.compare(a[0], b[0]));
    Ok(each_row(m, [name, value], rows))
}

fn nb_delete(m: &mut Prolog, [name]: [Cell; 1]) -> Result<bool> {
    let name = args::atom(m, name)?;
    program::check_name(m, name.cell())?;
    m.system.tables.note_assignment(&m.store.atoms, name, Assignments::Lasting);
    m.system.globals.remove(&name);
    Ok(true)
}
