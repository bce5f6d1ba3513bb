//! Reading and changing one argument of a term, with the checks that the run loop leaves to the compiler.

use super::{Atom, Cell, Functor, Store, Tag};

/// A heap cell that holds a term: an argument, or a variable. It lasts as long as a [`Cell`] does.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Place(usize);

/// The places of the arguments of one term.
#[derive(Clone, Copy)]
pub struct Places {
    first: usize,
    count: usize,
}

/// The places of a structure whose arity is known, which takes less room and fewer checks.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Fields<const N: usize>(Cell);

impl<const N: usize> Fields<N> {
    #[inline(always)]
    pub fn at(self, n: usize) -> Place {
        Places { first: self.0.index() + 1, count: N }.at(n)
    }

    #[inline(always)]
    pub fn term(self) -> Cell {
        self.0
    }
}

impl Place {
    /// What a cell refers to, if it is a reference.
    #[inline]
    pub fn of(reference: Cell) -> Option<Place> {
        reference.is_var().then_some(Place(reference.index()))
    }

    /// The first argument of a dereferenced term, which must be a structure.
    #[inline(always)]
    pub fn first_of(structure: Cell) -> Place {
        assert!(structure.tag() == Tag::Struct);
        Place(structure.index() + 1)
    }

    /// A cell that stands for whatever is here, and that says where it is.
    pub fn reference(self) -> Cell {
        Cell::pointer(Tag::Var, self.0)
    }

    pub fn index(self) -> usize {
        self.0
    }
}

impl Places {
    /// That of argument `n`, counted from zero.
    #[inline(always)]
    pub fn get(self, n: usize) -> Option<Place> {
        (n < self.count).then(|| Place(self.first + n))
    }

    /// The same, for an argument that the term must have.
    #[inline(always)]
    pub fn at(self, n: usize) -> Place {
        self.get(n).expect("the term has this argument")
    }

    /// That of the argument which the low bits of `n` name, if the arity is a power of two.
    #[inline(always)]
    pub fn wrapping(self, n: usize) -> Place {
        Place(self.first + (n & self.count.saturating_sub(1)))
    }

    #[inline(always)]
    pub fn iter(self) -> impl DoubleEndedIterator<Item = Place> + ExactSizeIterator {
        (self.first..self.first + self.count).map(Place)
    }
}

impl Store {
    /// The functor and the places of a dereferenced term, which must be compound.
    #[inline(always)]
    pub fn open(&self, compound: Cell) -> (Functor, Places) {
        assert!(compound.is_compound());
        let (functor, first) = self.open_unchecked(compound);
        (functor, Places { first, count: functor.arity() })
    }

    /// The places of a dereferenced term. One that is not compound has none.
    #[inline(always)]
    pub fn places(&self, term: Cell) -> Places {
        if term.is_compound() { self.open(term).1 } else { Places { first: 0, count: 0 } }
    }

    /// The places of a dereferenced term, if it is a structure with this functor.
    #[inline(always)]
    pub fn places_if(&self, term: Cell, functor: Functor) -> Option<Places> {
        self.is_struct(term, functor).then_some(Places { first: term.index() + 1, count: functor.arity() })
    }

    /// The same, for a structure with this name and any arity.
    #[inline(always)]
    pub fn places_named(&self, term: Cell, name: Atom) -> Option<Places> {
        let functor =
            (term.tag() == Tag::Struct).then(|| Functor::from_header(self.heap.get(term.index())))?;
        (functor.name() == name).then_some(Places { first: term.index() + 1, count: functor.arity() })
    }

    #[inline(always)]
    pub fn fields<const N: usize>(&self, term: Cell, name: Atom) -> Option<Fields<N>> {
        self.is_struct(term, Functor::new(name, N)).then_some(Fields(term))
    }

    /// The terms in all the fields, not dereferenced.
    #[inline(always)]
    pub fn read<const N: usize>(&self, fields: Fields<N>) -> [Cell; N] {
        std::array::from_fn(
            #[inline(always)]
            |n| self.get(fields.at(n)),
        )
    }

    /// The terms in some places, not dereferenced.
    #[inline(always)]
    pub fn cells(&self, Places { first, count }: Places) -> &[Cell] {
        &self.heap.cells()[first..first + count]
    }

    /// As [`Store::args_of`], but each argument is a [reference](Place::reference), and so says where it is.
    pub fn references_in<const N: usize>(&self, term: Cell, functor: Functor) -> Option<[Cell; N]> {
        let places = self.places_if(self.deref(term), functor)?;
        Some(std::array::from_fn(|n| places.at(n).reference()))
    }

    /// The term in a place, not dereferenced.
    #[inline(always)]
    pub fn get(&self, place: Place) -> Cell {
        self.heap.get(place.0)
    }

    /// Puts a term in a place, until backtracking.
    #[inline(always)]
    pub fn assign(&mut self, place: Place, value: Cell) {
        self.assign_unchecked(place.0, value);
    }

    /// Puts a term in a place, and keeps it there through backtracking.
    #[inline(always)]
    pub fn assign_for_good(&mut self, place: Place, value: Cell) {
        if !value.is_immediate() {
            self.raise_floor();
            self.changed_for_good.extend((place.0 < self.old_cells()).then_some(place.0));
        }
        self.heap.set(place.0, value);
    }

    /// Binds an unbound variable, until backtracking. No hook of its attributes runs.
    #[inline]
    pub fn bind(&mut self, var: Cell, value: Cell) {
        assert!(var.is_var());
        self.bind_unchecked(var, value);
    }
}
