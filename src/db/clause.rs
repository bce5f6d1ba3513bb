//! One stored clause.

use std::ops::Range;

use super::compiled::CodeCache;
use super::index::Basis;
use crate::code::Origin;
use crate::goals::Mentions;
use crate::term::names::{atom, functor};
use crate::term::{Atom, AtomMarks, Atoms, Cell, Exhausted, Functor, Holes, Part, Store, Stored};

pub struct Clause {
    /// `Head :- Body`, or the head alone for a fact.
    term: Stored,
    /// Where the head's arguments lie in the term's image.
    args: Range<u32>,
    is_fact: bool,
    /// Whether those are all atoms and small integers.
    is_flat: bool,
    pub origin: Option<Origin>,
    /// Used when the predicate is run from its stored clauses.
    pub code: CodeCache,
}

/// What a clause takes beside its term: its record, its slot and its share of an index.
const OVERHEAD: usize = 160;

impl Clause {
    pub fn new(
        store: &mut Store,
        head: Cell,
        body: Cell,
        origin: Option<Origin>,
    ) -> Result<Clause, Exhausted> {
        let is_fact = store.deref(body) == atom::TRUE.cell();
        let term = if is_fact { head } else { store.compound(functor::NECK, &[head, body]) };
        let term = store.save(term)?;
        let args = term.args(if is_fact { 0 } else { term.args(0).start });
        let is_flat = term.image().parts()[args.clone()].iter().all(|arg| arg.constant().is_some());
        let args = args.start as u32..args.end as u32;
        Ok(Clause { term, args, is_fact, is_flat, origin, code: CodeCache::default() })
    }

    pub fn is_fact(&self) -> bool {
        self.is_fact
    }

    /// A fresh copy of the head and the body.
    #[inline]
    pub fn load(&self, store: &mut Store) -> Result<[Cell; 2], Exhausted> {
        let term = store.load(&self.term)?;
        let rule = if self.is_fact { None } else { store.args_of(term, functor::NECK) };
        Ok(rule.unwrap_or([term, atom::TRUE.cell()]))
    }

    /// The same. If it is a rule from a file, its goals are noted, and the body is a reference to its cell.
    pub fn load_noting(&self, store: &mut Store, mentions: &mut Mentions) -> Result<[Cell; 2], Exhausted> {
        let terms @ [head, body] = self.load(store)?;
        Ok([head, if self.is_fact || self.origin.is_none() { body } else { mentions.add(store, terms) }])
    }

    /// Unifies a fact with the first of `args`. One that has only constants is not even copied.
    #[inline(always)]
    pub fn unify_fact(&self, store: &mut Store, args: &[Cell]) -> Result<bool, Exhausted> {
        if self.is_flat {
            for (own, &arg) in self.args().iter().zip(args) {
                if !store.unify_constant(arg, own.constant().unwrap_or_default()) {
                    return Ok(false);
                }
            }
            return Ok(true);
        }
        let fact = store.load(&self.term)?;
        Ok(store.places(fact).iter().zip(args).all(|(own, &arg)| store.unify(arg, store.get(own))))
    }

    #[inline(always)]
    fn positions(&self) -> Range<usize> {
        self.args.start as usize..self.args.end as usize
    }

    #[inline(always)]
    fn args(&self) -> &[Part] {
        &self.term.image().parts()[self.positions()]
    }

    /// The key of the head in an index.
    pub(super) fn key(&self, basis: Basis) -> Option<Cell> {
        match basis {
            Basis::Nothing => None,
            Basis::Argument(position) => self.term.key(self.args()[position]),
            Basis::AllBut(holes) => self.term.deep_key(self.positions(), holes),
        }
    }

    /// The key of an argument of the head, unless that is a variable.
    pub fn argument_key(&self, position: usize) -> Option<Cell> {
        self.term.key(*self.args().get(position)?)
    }

    /// The [`Store::lasting_deep_key`] of each call with these holes that matches the head, if they all have the same.
    pub fn lasting_deep_key(&self, atoms: &Atoms, holes: Holes) -> Option<u64> {
        self.term.lasting_deep_key(atoms, self.positions(), holes)
    }

    /// Whether the head could unify with a call whose arguments have these keys.
    #[inline(always)]
    pub(super) fn could_match(&self, keys: &[Option<Cell>]) -> bool {
        for (&arg, &key) in self.args().iter().zip(keys) {
            if key.is_some_and(|key| !self.term.admits_key(arg, key)) {
                return false;
            }
        }
        true
    }

    pub fn functors(&self) -> impl Iterator<Item = Functor> {
        self.term.functors()
    }

    pub fn atoms(&self) -> impl Iterator<Item = Atom> {
        self.term.atoms()
    }

    pub fn cells(&self) -> usize {
        self.term.cells()
    }

    pub fn bytes(&self) -> usize {
        OVERHEAD + self.term.bytes()
    }

    pub(super) fn mark_atoms(&self, marks: &mut AtomMarks) {
        self.term.mark_atoms(marks);
        if let Some(origin) = self.origin {
            marks.mark(origin.file);
        }
    }
}
