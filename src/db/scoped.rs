//! The names of types and constants, which each module has its own of.

use foldhash::HashMap;

use crate::term::Atom;

/// Why a name means nothing in a module.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unresolved {
    Unknown,
    /// The module does not declare it, and these two others do.
    Ambiguous([Atom; 2]),
}

/// By name, each module that declares it and what it means there.
#[derive(Clone)]
pub struct Scoped<T>(HashMap<Atom, Vec<(Atom, T)>>);

impl<T> Default for Scoped<T> {
    fn default() -> Self {
        Scoped(HashMap::default())
    }
}

impl<T> Scoped<T> {
    /// The module's own, or else the only one of that name, with the module that declares it.
    pub fn find(&self, module: Atom, name: Atom) -> Result<(Atom, &T), Unresolved> {
        let all = self.0.get(&name).map_or(&[][..], Vec::as_slice);
        match (all.iter().find(|(owner, _)| *owner == module), all) {
            (Some((owner, meaning)), _) | (None, [(owner, meaning)]) => Ok((*owner, meaning)),
            (None, []) => Err(Unresolved::Unknown),
            (None, [(first, _), (second, _), ..]) => Err(Unresolved::Ambiguous([*first, *second])),
        }
    }

    pub fn insert(&mut self, module: Atom, name: Atom, meaning: T) {
        self.remove(module, name);
        self.0.entry(name).or_default().push((module, meaning));
    }

    pub fn remove(&mut self, module: Atom, name: Atom) {
        if let Some(all) = self.0.get_mut(&name) {
            all.retain(|(owner, _)| *owner != module);
        }
    }

    /// Each module, name and meaning.
    pub fn iter(&self) -> impl Iterator<Item = (Atom, Atom, &T)> {
        self.0
            .iter()
            .flat_map(|(&name, all)| all.iter().map(move |(module, meaning)| (*module, name, meaning)))
    }
}
