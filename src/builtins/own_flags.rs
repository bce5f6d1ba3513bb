//! Flags that only hold a value: the program's own, and those of SWI-Prolog that change nothing here.

use super::args;
use super::options::{BOOLEANS, meaning, name_of, settings};
use crate::error::{Exception, Result};
use crate::syntax::{Syntax, parse_term};
use crate::system::{FlagType, OwnFlag, Prolog};
use crate::term::{Atom, Cell, View};

/// Each name, and its value until a program sets it.
const DEFAULTS: &[(&str, &str)] = &[
    ("answer_write_options", "[quoted(true), portray(true), max_depth(10), spacing(next_argument)]"),
    ("autoload", "true"),
    ("character_escapes", "true"),
    ("debug_on_error", "true"),
    ("determinism_error", "error"),
    ("encoding", "utf8"),
    ("generate_debug_info", "true"),
    ("last_call_optimisation", "true"),
    ("optimise", "false"),
    ("report_error", "true"),
    ("toplevel_print_anon", "true"),
    ("verbose", "normal"),
    ("verbose_load", "silent"),
];

const TYPES: &[(&str, FlagType)] = &[
    ("boolean", FlagType::Boolean),
    ("atom", FlagType::Atom),
    ("integer", FlagType::Integer),
    ("float", FlagType::Float),
    ("term", FlagType::Term),
];

/// The names of all these flags.
pub fn names(m: &mut Prolog) -> Vec<Atom> {
    let defaults = DEFAULTS.iter().filter(|_| !m.host.iso).map(|(name, _)| m.store.intern(name));
    let unchanged = defaults.filter(|&name| m.host.flags.own_named(name).is_none());
    unchanged.chain(m.host.flags.own().map(|(name, _)| name)).collect()
}

pub fn get(m: &mut Prolog, name: Atom) -> Result<Option<Cell>> {
    if let Some(flag) = m.host.flags.own_named(name) {
        return Ok(Some(m.store.load(&flag.value)?));
    }
    let default = DEFAULTS.iter().find(|(own, _)| !m.host.iso && *own == m.store.text(name));
    let Some((_, text)) = default else { return Ok(None) };
    let syntax = Syntax::new(&mut m.store, false);
    Ok(Some(parse_term(&mut m.store, &syntax, text)?.term))
}

/// Changes a flag, which keeps its type, or makes one that takes any term.
pub fn set(m: &mut Prolog, name: Atom, value: Cell) -> Result<()> {
    let kind = match m.host.flags.own_named(name) {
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
    let value = m.store.save(value)?;
    m.store.charge(value.bytes())?;
    m.host.flags.set_own(name, OwnFlag { value, kind, is_read_only });
    Ok(())
}
