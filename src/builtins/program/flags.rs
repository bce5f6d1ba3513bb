//! Prolog flags.

use std::sync::Arc;

use super::own_flags::{self, Creation};
use crate::builtins::alternatives::each_row;
use crate::builtins::args;
use crate::builtins::options::{BOOLEANS, meaning, name_of};
use crate::code::MAX_PREDICATE_ARITY;
use crate::error::{Exception, Formal, Result};
use crate::machine::Flow;
use crate::platform::threads;
use crate::program;
use crate::syntax::Quotes;
use crate::system::{Builtin, Prolog, Stage, Unknown};
use crate::tabling::Source;
use crate::term::names::{atom, functor};
use crate::term::{Atom, Cell, OccursCheck};

pub const BUILTINS: &[Builtin] = &[
    test!("$is_quiet", own_flags::is_quiet, "Informational messages are hidden."),
    test!("set_prolog_flag(+Flag, +Value)", set_flag, "Changes a flag of the engine.").guarded().standard(),
    control!("current_prolog_flag(?Flag, ?Value)", current_flag, "A flag of the engine has a value.")
        .pure()
        .standard(),
    test!(
        "create_prolog_flag(+Flag, +Value, +Options)",
        create_flag,
        "Makes a flag, with options type, access and keep."
    )
    .guarded(),
    test!(
        "$unify(?A, ?B)",
        |m, [a, b]: [Cell; 2]| Ok(m.store.unify(a, b)),
        "Unifies as the flag occurs_check says."
    )
    .pure(),
];

/// The least memory that a program's own limit must leave free.
const LEAST_ROOM: usize = 256 << 10;

/// The release of SWI-Prolog that the everyday dialect follows.
const VERSION: [i64; 3] = [9, 2, 9];

/// Gives `None` for a value that the flag cannot have.
type Setter = fn(&mut Prolog, Cell) -> Result<Option<()>>;

struct Flag {
    name: &'static str,
    get: fn(&mut Prolog) -> Cell,
    /// A flag without this is read-only.
    set: Option<Setter>,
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
            set: Some(|$m, value| Ok(meaning($m, value, $table).map($set))),
        }
    };
}

const UNKNOWN: &[(&str, Unknown)] =
    &[("error", Unknown::Error), ("fail", Unknown::Fail), ("warning", Unknown::Warning)];

const OCCURS_CHECKS: &[(&str, OccursCheck)] =
    &[("false", OccursCheck::Off), ("true", OccursCheck::Fail), ("error", OccursCheck::Error)];

/// Whether each value has a program import the libraries that it calls.
const AUTOLOAD: &[(&str, bool)] = &[("true", false), ("false", true), ("on", false), ("off", true)];

const FLAGS: &[Flag] = &[
    fixed("bounded", |_| atom::FALSE.cell()),
    fixed("max_integer", |m| m.store.integer(i64::MAX)),
    fixed("min_integer", |m| m.store.integer(i64::MIN)),
    fixed("integer_rounding_function", |m| m.store.atom("toward_zero")),
    fixed("max_arity", |m| m.store.atom("unbounded")),
    fixed("max_procedure_arity", |_| Cell::count(MAX_PREDICATE_ARITY)),
    fixed("iso", |m| m.store.atom(name_of(m.store.is_iso(), BOOLEANS))),
    Flag { name: "argv", get: argv, set: Some(set_argv) },
    Flag {
        name: "stack_limit",
        get: |m| m.store.big(&m.store.budget.memory_limit.into()),
        set: Some(set_stack_limit),
    },
    choice!("char_conversion", m, switch(m.store.is_iso()), m.program.syntax.char_conversion),
    choice!("debug", m, switch(m.store.is_iso()), m.program.flags.debug),
    Flag {
        name: "unknown",
        get: |m| m.store.atom(name_of(unknown(m, m.system.loading.source_module()), UNKNOWN)),
        set: Some(|m, value| {
            let module = m.system.loading.source_module();
            meaning(m, value, UNKNOWN).map(|action| set_unknown(m, module, action)).transpose()
        }),
    },
    choice!("double_quotes", m, Quotes::names(m.store.is_iso()), m.program.syntax.double_quotes),
    choice!("occurs_check", m, OCCURS_CHECKS, m.store.occurs_check, |check| set_occurs_check(m, check)),
    choice!("gc", m, &[("true", false), ("always", true), ("false", false)], m.collects_always(), |always| m
        .set_collects_always(always)),
    choice!(
        "mode_checks",
        m,
        &[("shallow", false), ("deep", true)],
        m.db().declarations().deep_checks,
        |deep| m.edit(|db| db.declare_for_all(|declarations| declarations.deep_checks = deep))
    ),
];

const EVERYDAY_FLAGS: &[Flag] = &[
    fixed("dialect", |m| m.store.atom("swi")),
    fixed("version", |_| Cell::int(VERSION.into_iter().fold(0, |version, part| 100 * version + part))),
    fixed("version_data", |m| m.store.named("swi", &[&VERSION.map(Cell::int)[..], &[Cell::NIL]].concat())),
    fixed("pegboard_version", |m| m.store.atom(env!("CARGO_PKG_VERSION"))),
    fixed("threads", |_| atom::FALSE.cell()),
    fixed("max_tagged_integer", |_| Cell::int(Cell::MAX_INT)),
    fixed("min_tagged_integer", |_| Cell::int(Cell::MIN_INT)),
    fixed("max_char_code", |_| Cell::count(char::MAX as usize)),
    fixed("float_max", |m| m.store.float(f64::MAX)),
    fixed("float_min", |m| m.store.float(f64::MIN_POSITIVE)),
    fixed("cpu_count", |m| Cell::count(if m.program.grants.threads { threads::available() } else { 1 })),
    choice!("prefer_rationals", m, BOOLEANS, m.arith.floats.prefers_rationals),
    choice!("portray_text", m, BOOLEANS, m.program.flags.portrays_text),
    choice!("float_overflow", m, &[("error", false), ("infinity", true)], m.arith.floats.may_overflow),
    choice!("float_zero_div", m, &[("error", false), ("infinity", true)], m.arith.floats.may_divide_by_zero),
    choice!("float_undefined", m, &[("error", false), ("nan", true)], m.arith.floats.may_be_undefined),
    choice!(
        "back_quotes",
        m,
        Quotes::names(false),
        m.program.syntax.back_quotes.unwrap_or(Quotes::Codes),
        |quotes| m.program.syntax.back_quotes = Some(quotes)
    ),
    Flag {
        name: "autoload",
        get: |m| m.store.atom(name_of(m.db().modules().needs_imports, AUTOLOAD)),
        set: Some(set_autoload),
    },
];

/// The standard says only `on` and `off`.
fn switch(iso: bool) -> &'static [(&'static str, bool)] {
    if iso { &BOOLEANS[2..] } else { BOOLEANS }
}

fn argv(m: &mut Prolog) -> Cell {
    let words: Vec<Cell> = m.program.flags.argv.iter().map(|word| m.store.atom(word)).collect();
    m.store.list(&words)
}

fn set_argv(m: &mut Prolog, list: Cell) -> Result<Option<()>> {
    let words = args::list(m, list)?.into_iter().map(|word| Ok(args::atomic_text(m, word)?.to_string()));
    m.program.flags.argv = words.collect::<Result<_>>()?;
    Ok(Some(()))
}

fn unknown(m: &Prolog, module: Atom) -> Unknown {
    m.program.flags.unknown_in(m.db().modules(), module)
}

fn set_unknown(m: &mut Prolog, module: Atom, action: Unknown) -> Result<()> {
    program::check_module(m, module)?;
    Arc::make_mut(&mut m.program.flags.unknown).insert(module, action);
    Ok(())
}

/// The module of `Module:unknown`, which is the one flag that each module has for itself.
fn module_of_unknown(m: &Prolog, flag: Cell) -> Option<Atom> {
    let [module, name] = m.store.args_of(flag, functor::COLON).filter(|_| !m.store.is_iso())?;
    meaning(m, name, &[("unknown", ())]).and(module.as_atom())
}

fn set_autoload(m: &mut Prolog, value: Cell) -> Result<Option<()>> {
    meaning(m, value, AUTOLOAD).map(|needs_imports| program::require_imports(m, needs_imports)).transpose()
}

fn set_stack_limit(m: &mut Prolog, bytes: Cell) -> Result<Option<()>> {
    let (wanted, limit, ceiling) =
        (args::count(m, bytes)?, m.store.budget.memory_limit, m.program.flags.memory_ceiling);
    let refusal = |why: String| Err(Exception::permission("limit", "stacks", bytes).because(why));
    let needed = (limit - m.store.headroom()).saturating_sub(m.dispensable_bytes());
    if wanted < limit && wanted < needed + LEAST_ROOM {
        return refusal("too little would be left".into());
    }
    // A query whose own limit comes first could not tell the difference.
    if wanted > ceiling && m.store.budget.binding_quota().is_none() {
        return refusal(format!("the host allows {ceiling} bytes"));
    }
    m.store.budget.memory_limit = wanted.min(ceiling);
    m.collect_soon();
    Ok(Some(()))
}

fn set_occurs_check(m: &mut Prolog, check: OccursCheck) {
    m.store.occurs_check = check;
    let checks = check != OccursCheck::Off;
    if checks != m.db().declarations().checks_occurs {
        m.edit(|db| db.declare_for_all(|declarations| declarations.checks_occurs = checks));
    }
}

/// The engine's flag of this name. Outside the standard, any other name is the program's to use.
fn find(m: &Prolog, name: Atom) -> Result<Option<&'static Flag>> {
    match flags(m.store.is_iso()).find(|flag| flag.name == m.store.text(name)) {
        None if m.store.is_iso() && m.program.flags.own_named(name).is_none() => {
            Err(Exception::domain("prolog_flag", name.cell()))
        }
        found => Ok(found),
    }
}

fn flags(iso: bool) -> impl Iterator<Item = &'static Flag> {
    FLAGS.iter().chain(if iso { &[] } else { EVERYDAY_FLAGS })
}

fn set_flag(m: &mut Prolog, [name, value]: [Cell; 2]) -> Result<bool> {
    if value.is_var() {
        return Err(Exception::instantiation());
    }
    note_change(m, name);
    if let Some(module) = module_of_unknown(m, name) {
        let action = meaning(m, value, UNKNOWN).ok_or_else(|| Exception::domain("unknown", value))?;
        return set_unknown(m, module, action).map(|()| true);
    }
    let atom = args::atom(m, name)?;
    let Some(flag) = find(m, atom)? else { return own_flags::set(m, atom, value).map(|()| true) };
    let set = flag.set.ok_or_else(|| Exception::permission("modify", "flag", name))?;
    if program::restriction(m).is_some() && !is_for_the_text(m, flag) {
        let old = (flag.get)(m);
        return if m.store.identical(old, value) { Ok(true) } else { Err(program::sealed("flag", name)) };
    }
    match set(m, value)? {
        Some(()) => Ok(true),
        None if m.store.is_iso() => Err(Exception::domain("flag_value", m.store.named("+", &[name, value]))),
        None => Err(Formal::Setting(atom, value).into()),
    }
}

/// Whether a change to a flag would hold only for the text that is being read, or for its module.
fn is_for_the_text(m: &Prolog, flag: &Flag) -> bool {
    let is_reading = m.system.loading.stack.last().is_some_and(|load| load.stage != Stage::Checked);
    is_reading && matches!(flag.name, "unknown" | "double_quotes" | "back_quotes")
}

fn create_flag(m: &mut Prolog, [name, value, options]: [Cell; 3]) -> Result<bool> {
    let (atom, creation) = (args::atom(m, name)?, Creation::of(m, options)?);
    note_change(m, name);
    match find(m, atom) {
        Ok(Some(_)) => Ok(creation.keeps_value || set_flag(m, [name, value])?),
        _ => creation.create(m, atom, value).map(|()| true),
    }
}

/// What a table reads with a flag, or with all of them.
fn source(m: &Prolog, name: Cell) -> Source {
    let name = m.store.strip_module(atom::USER, name).1.as_atom();
    name.map_or(Source::Program, |name| Source::Flag(m.store.atoms.lasting_hash(name)))
}

fn note_change(m: &mut Prolog, name: Cell) {
    [source(m, name), Source::Program].into_iter().for_each(|source| m.system.tables.change(source));
}

fn current_flag(m: &mut Prolog, [name, value]: [Cell; 2]) -> Result<Flow> {
    m.system.tables.read(source(m, name));
    if let Some(module) = module_of_unknown(m, name) {
        let action = m.store.atom(name_of(unknown(m, module), UNKNOWN));
        return Ok(m.store.unify(value, action).into());
    }
    let (flags, own): (Vec<_>, _) = match args::optional(m, name, args::atom)? {
        Some(name) => find(m, name)?.map_or_else(|| (vec![], vec![name]), |flag| (vec![flag], vec![])),
        None => (flags(m.store.is_iso()).collect(), own_flags::names(m)),
    };
    let mut rows: Vec<_> = flags.iter().map(|flag| [m.store.atom(flag.name), (flag.get)(m)]).collect();
    for name in own {
        rows.extend(own_flags::get(m, name)?.map(|value| [name.cell(), value]));
    }
    Ok(each_row(m, [name, value], rows))
}
