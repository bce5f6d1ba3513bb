//! Lists of options, such as those of `open/4` and `write_term/2`.

use std::sync::Arc;

use super::args;
use crate::error::{Exception, Formal, Result};
use crate::system::Prolog;
use crate::term::names::{atom, functor};
use crate::term::{Atom, Cell, ListEnd};

/// One option, `name(Value)`. Outside the standard also `name = Value`, and `name` for `name(true)`.
pub struct Setting {
    pub name: Arc<str>,
    /// Dereferenced.
    pub value: Cell,
    atom: Atom,
    term: Cell,
    domain: &'static str,
}

/// The options in a list or a dict. `domain` is what errors call them.
pub fn settings(m: &Prolog, list: Cell, domain: &'static str) -> Result<Vec<Setting>> {
    if let Some(dict) = m.store.as_dict(list) {
        let setting = |[key, value]: [Cell; 2]| {
            let atom = key.as_atom().ok_or_else(|| Exception::domain(domain, list))?;
            Ok(Setting { name: m.store.atoms.shared_text(atom), value, atom, term: list, domain })
        };
        return m.store.entries(dict).map(setting).collect();
    }
    let (items, end) = m.store.list_items(list);
    if matches!(end, ListEnd::Var(_)) || items.iter().any(|item| item.is_var()) {
        return Err(Exception::instantiation());
    }
    if end != ListEnd::Nil {
        return Err(Exception::type_error("list", list));
    }
    items
        .into_iter()
        .map(|term| Setting::of(m, term, domain).ok_or_else(|| Exception::domain(domain, term)))
        .collect()
}

impl Setting {
    pub fn of(m: &Prolog, term: Cell, domain: &'static str) -> Option<Setting> {
        let (name, value) = match m.store.callable(term)? {
            (functor, &[value]) => (functor.name(), value),
            _ if m.store.is_iso() => return None,
            (functor, []) => (functor.name(), atom::TRUE.cell()),
            (functor::UNIFY, &[name, value]) => (m.store.deref(name).as_atom()?, value),
            _ => return None,
        };
        Some(Setting {
            name: m.store.atoms.shared_text(name),
            value: m.store.deref(value),
            atom: name,
            term,
            domain,
        })
    }

    /// The error for a value that the option cannot have.
    pub fn invalid(&self) -> Exception {
        if self.value.is_var() {
            Exception::instantiation()
        } else {
            Exception::domain(self.domain, self.term)
        }
    }

    /// What to do with an option of an unknown name: only the standard objects.
    pub fn unknown(&self, m: &Prolog) -> Result<()> {
        if m.store.is_iso() { Err(Exception::domain(self.domain, self.term)) } else { Ok(()) }
    }

    /// Refuses an option that pegboard lacks, unless it asks for what happens anyway.
    pub fn only(&self, m: &Prolog, usual: &str) -> Result<()> {
        self.unknown(m)?;
        meaning(m, self.value, &[(usual, ())]).ok_or_else(|| self.unsupported())
    }

    pub fn unsupported(&self) -> Exception {
        Exception::domain(self.domain, self.term).because("pegboard does not have this option")
    }

    /// The meaning of a value that is one of these atoms.
    pub fn choice<T: Copy>(&self, m: &Prolog, choices: &[(&str, T)]) -> Result<T> {
        meaning(m, self.value, choices).ok_or_else(|| match self.value.as_atom() {
            Some(_) if !m.store.is_iso() => Formal::Setting(self.atom, self.value).into(),
            _ => self.invalid(),
        })
    }

    pub fn boolean(&self, m: &Prolog) -> Result<bool> {
        match meaning(m, self.value, if m.store.is_iso() { &BOOLEANS[..2] } else { BOOLEANS }) {
            Some(value) => Ok(value),
            None if m.store.is_iso() => Err(self.invalid()),
            None => Err(Exception::expected(&m.store, "bool", self.value)),
        }
    }

    pub fn count(&self, m: &Prolog) -> Result<usize> {
        args::count(m, self.value).map_err(|error| if m.store.is_iso() { self.invalid() } else { error })
    }
}

pub const BOOLEANS: &[(&str, bool)] = &[("true", true), ("false", false), ("on", true), ("off", false)];

/// What a table gives for a dereferenced atom.
pub fn meaning<T: Copy>(m: &Prolog, term: Cell, table: &[(&str, T)]) -> Option<T> {
    let text = m.store.text(term.as_atom()?);
    table.iter().find(|(name, _)| *name == text).map(|&(_, meaning)| meaning)
}

/// The first name that a table has for a meaning.
pub fn name_of<T: PartialEq>(meaning: T, table: &[(&'static str, T)]) -> &'static str {
    table.iter().find(|(_, other)| *other == meaning).map_or("", |(name, _)| name)
}
