//! Taking a term from a fork back to its base, which knows nothing of the atoms that the fork has made.

use std::sync::Arc;

use foldhash::HashMap;

use super::{Atom, Cell, Exhausted, Opaque, Store, Stored};

/// A term with the meanings of its atoms, so that any store can load it.
pub struct Parcel {
    term: Stored,
    names: HashMap<Atom, Name>,
}

enum Name {
    Text(Arc<str>),
    Handle(Opaque),
}

impl Store {
    /// Variables lose their attributes.
    pub fn pack(&mut self, term: Cell) -> Result<Parcel, Exhausted> {
        let (term, atoms, mut names) = (self.save(term)?, &self.atoms, HashMap::default());
        for atom in super::atoms::atoms_in(term.raw_cells()).filter(|&atom| atoms.is_spelled(atom)) {
            let text = || Name::Text(atoms.shared_text(atom));
            names.entry(atom).or_insert_with(|| atoms.opaque(atom).cloned().map_or_else(text, Name::Handle));
        }
        Ok(Parcel { term, names })
    }

    pub fn unpack(&mut self, Parcel { term, names }: &Parcel) -> Result<Cell, Exhausted> {
        let own = |(&atom, name): (&Atom, &Name)| match name {
            Name::Text(text) => (atom, self.intern(text)),
            Name::Handle(opaque) => (atom, self.atoms.intern_opaque(opaque)),
        };
        let own: HashMap<Atom, Atom> = names.iter().map(own).collect();
        self.load(&term.renamed(|atom| *own.get(&atom).unwrap_or(&atom)))
    }
}
