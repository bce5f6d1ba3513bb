//! Flags that only hold a value: the program's own, and those of SWI-Prolog that change nothing here.

use crate::builtins::args;
use crate::builtins::options::{BOOLEANS, meaning, name_of, settings};
use crate::error::{Exception, Formal, Result};
use crate::program;
use crate::syntax::{Syntax, parse_term};
use crate::system::{FlagType, OwnFlag, Prolog};
use crate::term::{Atom, Cell, View};

/// Each name, its value until a program sets it, and the only others that it may have, if it is not free.
///
/// A free one changes no result. Any other value of the rest would, so a program that asks for one must hear
/// that it will not get it.
const DEFAULTS: &[(&str, &str, Option<&[&str]>)] = &[
    ("allow_dot_in_atom", "false", FIXED),
    ("allow_variable_name_as_functor", "false", FIXED),
    ("answer_write_options", "[quoted(true), portray(true), max_depth(10), spacing(next_argument)]", FREE),
    ("character_escapes", "true", FIXED),
    ("character_escapes_unicode", "true", FIXED),
    ("debug_on_error", "true", FREE),
    ("determinism_error", "error", Some(&["warning", "silent"])),
    ("encoding", "utf8", FIXED),
    ("file_name_variables", "false", FIXED),
    ("fileerrors", "true", FIXED),
    ("float_rounding", "to_nearest", FIXED),
    ("float_underflow", "ignore", FIXED),
    ("generate_debug_info", "true", FREE),
    ("last_call_optimisation", "true", FREE),
    ("max_answers_for_subgoal", "infinite", FIXED),
    ("max_table_answer_size", "infinite", FIXED),
    ("max_table_subgoal_size", "infinite", FIXED),
    ("optimise", "false", FREE),
    ("print_write_options", "[portray(true), numbervars(true), quoted(true)]", FIXED),
    ("protect_static_code", "false", FIXED),
    ("rational_syntax", "compatibility", FIXED),
    ("report_error", "true", FREE),
    ("sandboxed_load", "false", FIXED),
    ("table_incremental", "false", FIXED),
    ("toplevel_print_anon", "true", FREE),
    ("user_flags", "silent", FIXED),
    ("var_prefix", "false", FIXED),
    ("verbose", "normal", FREE),
    ("verbose_load", "silent", FREE),
    ("write_attributes", "ignore", FIXED),
];

const FREE: Option<&[&str]> = None;
const FIXED: Option<&[&str]> = Some(&[]);

const TYPES: &[(&str, FlagType)] = &[
    ("boolean", FlagType::Boolean),
    ("atom", FlagType::Atom),
    ("integer", FlagType::Integer),
    ("float", FlagType::Float),
    ("term", FlagType::Term),
];

/// The names of all these flags.
pub fn names(m: &mut Prolog) -> Vec<Atom> {
    let defaults = if m.store.is_iso() { &[] } else { DEFAULTS };
    let defaults = defaults.iter().map(|(name, ..)| m.store.intern(name));
    let unchanged = defaults.filter(|&name| m.program.flags.own_named(name).is_none());
    unchanged.chain(m.program.flags.own().map(|(name, _)| name)).collect()
}

pub fn get(m: &mut Prolog, name: Atom) -> Result<Option<Cell>> {
    if let Some(flag) = m.program.flags.own_named(name) {
        return Ok(Some(m.store.load(&flag.value)?));
    }
    default(m, name).map(|(text, _)| parsed(m, text)).transpose()
}

fn default(m: &Prolog, name: Atom) -> Option<(&'static str, Option<&'static [&'static str]>)> {
    let found = DEFAULTS.iter().find(|(own, ..)| !m.store.is_iso() && *own == m.store.text(name));
    let is_silenced = |own| own == "verbose" && m.program.flags.is_quiet;
    found.map(|&(own, text, others)| (if is_silenced(own) { "silent" } else { text }, others))
}

pub fn is_quiet(m: &mut Prolog, []: [Cell; 0]) -> Result<bool> {
    let (verbose, silent) = (m.store.intern("verbose"), m.store.atom("silent"));
    Ok(get(m, verbose)?.map_or(m.program.flags.is_quiet, |value| value == silent))
}

fn parsed(m: &mut Prolog, text: &str) -> Result<Cell> {
    let syntax = Syntax::new(&mut m.store, false);
    Ok(parse_term(&mut m.store, &syntax, text)?.term)
}

fn check_supported(m: &mut Prolog, name: Atom, value: Cell) -> Result<()> {
    let Some((usual, Some(others))) = default(m, name) else { return Ok(()) };
    for text in others.iter().chain([&usual]) {
        let allowed = parsed(m, text)?;
        if m.store.identical(value, allowed) {
            return Ok(());
        }
    }
    let allowed = [&[usual], others].concat().join(", ");
    Err(Exception::from(Formal::Setting(name, value)).because(format!("pegboard has only {allowed}")))
}

/// Changes a flag, which keeps its type, or makes one that takes any term.
pub fn set(m: &mut Prolog, name: Atom, value: Cell) -> Result<()> {
    let kind = match m.program.flags.own_named(name) {
        Some(flag) if flag.is_read_only => return Err(Exception::permission("modify", "flag", name.cell())),
        Some(flag) => flag.kind,
        None => get(m, name)?.map_or(FlagType::Term, |default| type_of(m, default)),
    };
    store(m, name, value, kind, false)
}

/// What the options of `create_prolog_flag/3` say.
pub struct Creation {
    kind: Option<FlagType>,
    is_read_only: bool,
    pub keeps_value: bool,
}

impl Creation {
    pub fn of(m: &Prolog, options: Cell) -> Result<Creation> {
        let mut creation = Creation { kind: None, is_read_only: false, keeps_value: false };
        for setting in settings(m, options, "prolog_flag_option")? {
            match &*setting.name {
                "type" => creation.kind = Some(setting.choice(m, TYPES)?),
                "access" => {
                    creation.is_read_only =
                        setting.choice(m, &[("read_write", false), ("read_only", true)])?
                }
                "keep" => creation.keeps_value = setting.boolean(m)?,
                _ => setting.unknown(m)?,
            }
        }
        Ok(creation)
    }

    pub fn create(self, m: &mut Prolog, name: Atom, value: Cell) -> Result<()> {
        if self.keeps_value && get(m, name)?.is_some() {
            return Ok(());
        }
        store(m, name, value, self.kind.unwrap_or_else(|| type_of(m, value)), self.is_read_only)
    }
}

fn type_of(m: &Prolog, value: Cell) -> FlagType {
    match m.store.view(value) {
        View::Atom(_) if meaning(m, value, BOOLEANS).is_some() => FlagType::Boolean,
        View::Atom(_) if value != Cell::NIL => FlagType::Atom,
        View::Int(_) | View::Big(_) => FlagType::Integer,
        View::Float(_) => FlagType::Float,
        _ => FlagType::Term,
    }
}

fn store(m: &mut Prolog, name: Atom, value: Cell, kind: FlagType, is_read_only: bool) -> Result<()> {
    let value = match (kind, m.store.view(value)) {
        (FlagType::Boolean, _) => {
            let truth =
                meaning(m, value, BOOLEANS).ok_or_else(|| Exception::expected(&m.store, "bool", value));
            m.store.atom(name_of(truth?, BOOLEANS))
        }
        (FlagType::Atom, _) => args::atom(m, value)?.cell(),
        (FlagType::Float, View::Int(whole)) => m.store.float(whole as f64),
        _ if kind == FlagType::Term || kind == type_of(m, value) => value,
        _ => return Err(Exception::expected(&m.store, name_of(kind, TYPES), value)),
    };
    check_supported(m, name, value)?;
    let is_sealed = m.program.flags.own_named(name).is_some_and(|flag| flag.is_sealed);
    if is_sealed && program::restriction(m).is_some() {
        return Err(program::sealed("flag", name.cell()));
    }
    program::check_name(m, name.cell())?;
    let value = m.store.save(value)?;
    m.store.charge(value.bytes())?;
    m.program.flags.set_own(name, OwnFlag { value, kind, is_read_only, is_sealed });
    Ok(())
}
