//! Prolog flags.

use super::alternatives::each_row;
use super::args;
use super::options::{BOOLEANS, meaning, name_of};
use crate::code::MAX_PREDICATE_ARITY;
use crate::error::{Exception, Result};
use crate::machine::Flow;
use crate::syntax::Quotes;
use crate::system::{Builtin, Prolog, Unknown};
use crate::term::names::atom;
use crate::term::{Atom, Cell, Functor};

pub const BUILTINS: &[Builtin] = &[
    test!("set_prolog_flag(+Flag, +Value)", set_flag, "Changes a flag of the engine.").standard(),
    control!("current_prolog_flag(?Flag, ?Value)", current_flag, "A flag of the engine has a value.")
        .standard(),
];

struct Flag {
    name: &'static str,
    get: fn(&mut Prolog) -> Cell,
    /// Gives `None` for a value that the flag cannot have. A flag without this is read-only.
    set: Option<fn(&mut Prolog, Cell) -> Option<()>>,
}

const fn fixed(name: &'static str, get: fn(&mut Prolog) -> Cell) -> Flag {
    Flag { name, get, set: None }
}

/// A flag whose values are the atoms of a table.
macro_rules! choice {
    ($name:literal, $m:ident, $table:expr, $place:expr) => {
        choice!($name, $m, $table, $place, |value| $place = value)
    };
    ($name:literal, $m:ident, $table:expr, $get:expr, $set:expr) => {
        Flag {
            name: $name,
            get: |$m| $m.store.atom(name_of($get, $table)),
            set: Some(|$m, value| meaning($m, value, $table).map($set)),
        }
    };
}

const UNKNOWN: &[(&str, Unknown)] =
    &[("error", Unknown::Error), ("fail", Unknown::Fail), ("warning", Unknown::Warning)];

const FLAGS: &[Flag] = &[
    fixed("bounded", |_| atom::FALSE.cell()),
    fixed("max_integer", |m| m.store.integer(i64::MAX)),
    fixed("min_integer", |m| m.store.integer(i64::MIN)),
    fixed("integer_rounding_function", |m| m.store.atom("toward_zero")),
    fixed("max_arity", |m| m.store.atom("unbounded")),
    fixed("max_procedure_arity", |_| Cell::count(MAX_PREDICATE_ARITY)),
    fixed("iso", |m| m.store.atom(name_of(m.host.iso, BOOLEANS))),
    fixed("argv", argv),
    choice!("char_conversion", m, switch(m.host.iso), m.host.syntax.char_conversion),
    choice!("debug", m, switch(m.host.iso), m.host.flags.debug),
    choice!("unknown", m, UNKNOWN, m.host.flags.unknown),
    choice!("double_quotes", m, Quotes::names(m.host.iso), m.host.syntax.double_quotes),
    // A program that asks for the check must hear that it will not get it.
    choice!("occurs_check", m, &[("false", ())], (), |()| ()),
    choice!("gc", m, &[("true", false), ("always", true)], m.collects_always(), |always| m
        .set_collects_always(always)),
    choice!(
        "mode_checks",
        m,
        &[("shallow", false), ("deep", true)],
        m.db().declarations().deep_checks,
        |deep| m.edit(|db| db.declare(|declarations| declarations.deep_checks = deep))
    ),
];

/// The standard says only `on` and `off`.
fn switch(iso: bool) -> &'static [(&'static str, bool)] {
    if iso { &BOOLEANS[2..] } else { BOOLEANS }
}

fn argv(m: &mut Prolog) -> Cell {
    let words: Vec<Cell> = m.host.flags.argv.iter().map(|word| m.store.atom(word)).collect();
    m.store.list(&words)
}

/// The engine's flag of this name. Outside the standard, any other name is the program's to use.
fn find(m: &Prolog, name: Atom) -> Result<Option<&'static Flag>> {
    match FLAGS.iter().find(|flag| flag.name == m.store.text(name)) {
        None if m.host.iso => Err(Exception::domain("prolog_flag", name.cell())),
        found => Ok(found),
    }
}

fn set_flag(m: &mut Prolog, [name, value]: [Cell; 2]) -> Result<bool> {
    if value.is_var() {
        return Err(Exception::instantiation());
    }
    let atom = args::atom(m, name)?;
    let Some(flag) = find(m, atom)? else {
        let value = m.store.save(value)?;
        m.store.charge(value.bytes())?;
        m.host.flags.set_own(atom, value);
        return Ok(true);
    };
    let set = flag.set.ok_or_else(|| Exception::permission("modify", "flag", name))?;
    set(m, value).map(|()| true).ok_or_else(|| {
        Exception::domain("flag_value", m.store.compound(Functor::new(atom::PLUS, 2), &[name, value]))
    })
}

fn current_flag(m: &mut Prolog, [name, value]: [Cell; 2]) -> Result<Flow> {
    let given = args::optional(m, name, args::atom)?;
    let flags = match given {
        Some(name) => find(m, name)?.map_or(&[][..], std::slice::from_ref),
        None => FLAGS,
    };
    let mut rows: Vec<_> = flags.iter().map(|flag| [m.store.atom(flag.name), (flag.get)(m)]).collect();
    for (name, value) in m.host.flags.own().filter(|&(name, _)| given.is_none_or(|given| given == name)) {
        rows.push([name.cell(), m.store.load(value)?]);
    }
    Ok(each_row(m, [name, value], rows))
}
