//! The names of types and constants, which each module has its own of.

use foldhash::HashMap;

use crate::term::Atom;
use crate::term::names::atom;

/// Why a name means nothing in a module.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unresolved {
    Unknown,
    /// The module does not declare it, and these two others do.
    Ambiguous([Atom; 2]),
}

#[derive(Clone)]
struct Entry<T> {
    module: Atom,
    meaning: T,
    /// Whether other modules may use it. They may not if it has come after a seal, since it could change a sealed rule.
    is_public: bool,
}

/// By name, each module that declares it and what it means there.
#[derive(Clone)]
pub struct Scoped<T> {
    names: HashMap<Atom, Vec<Entry<T>>>,
    is_sealed: bool,
}

impl<T> Default for Scoped<T> {
    fn default() -> Self {
        Scoped { names: HashMap::default(), is_sealed: false }
    }
}

impl<T> Scoped<T> {
    /// The module's own, or else the only one of that name, with the module that declares it. `system` sees them all.
    pub fn find(&self, module: Atom, name: Atom) -> Result<(Atom, &T), Unresolved> {
        let all = self.names.get(&name).map_or(&[][..], Vec::as_slice);
        let mut public = all.iter().filter(|it| it.is_public || module == atom::SYSTEM);
        match (all.iter().find(|it| it.module == module), public.next(), public.next()) {
            (Some(found), ..) | (None, Some(found), None) => Ok((found.module, &found.meaning)),
            (None, None, _) => Err(Unresolved::Unknown),
            (None, Some(first), Some(second)) => Err(Unresolved::Ambiguous([first.module, second.module])),
        }
    }

    pub fn insert(&mut self, module: Atom, name: Atom, meaning: T) {
        self.remove(module, name);
        self.names.entry(name).or_default().push(Entry { module, meaning, is_public: !self.is_sealed });
    }

    pub fn remove(&mut self, module: Atom, name: Atom) {
        if let Some(all) = self.names.get_mut(&name) {
            all.retain(|it| it.module != module);
        }
    }

    pub(super) fn seal(&mut self) {
        self.is_sealed = true;
    }

    /// Each module, name and meaning.
    pub fn iter(&self) -> impl Iterator<Item = (Atom, Atom, &T)> {
        self.names.iter().flat_map(|(&name, all)| all.iter().map(move |it| (it.module, name, &it.meaning)))
    }
}
