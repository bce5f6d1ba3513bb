//! One stored clause.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};

use super::compiled::CodeCache;
use super::index::Basis;
use crate::code::{MAX_PREDICATE_ARITY, Origin};
use crate::goals::Mentions;
use crate::term::names::{atom, functor};
use crate::term::{Atom, Atoms, Cell, Coverage, Exhausted, Functor, Holes, Part, Store, Stored};

/// Its fields are as small as they can be, since a program may have millions.
pub struct Clause {
    term: Stored,
    form: Form,
    /// Where the arguments of the pattern, or else of the head, start in the term's image, and above that their number.
    args: u16,
    /// Whether it has been found to have nothing of the syntax of state.
    is_plainly_written: AtomicBool,
    pub origin: Option<Origin>,
    /// Used when the predicate is run from its stored clauses.
    pub code: CodeCache,
}

/// What the term of a clause is.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Form {
    /// A head whose arguments are all atoms and small integers.
    FlatFact,
    Fact,
    /// `Head :- Body`.
    Rule,
    /// `'$matching'(Pattern, Head, Body)`.
    Matching,
}

/// The arguments start within so many cells.
const ARGS_START: usize = 16;
const _: () = assert!(ARGS_START * (MAX_PREDICATE_ARITY + 1) <= u16::MAX as usize);

/// What a clause takes beside its term: its record, its slot and its share of an index.
const OVERHEAD: usize = 160;

impl Clause {
    pub fn new(
        store: &mut Store,
        head: Cell,
        body: Cell,
        origin: Option<Origin>,
    ) -> Result<Clause, Exhausted> {
        Clause::with_pattern(store, None, [head, body], origin)
    }

    /// A rule may have a pattern: an instance of its head, which each call that it can answer unifies with.
    pub fn with_pattern(
        store: &mut Store,
        pattern: Option<Cell>,
        [head, body]: [Cell; 2],
        origin: Option<Origin>,
    ) -> Result<Clause, Exhausted> {
        let is_fact = store.deref(body) == atom::TRUE.cell();
        let term = match pattern {
            _ if is_fact => head,
            Some(pattern) => store.compound(functor::MATCHING, &[pattern, head, body]),
            None => store.compound(functor::NECK, &[head, body]),
        };
        let term = store.save(term)?;
        let args = term.args(if is_fact { 0 } else { term.args(0).start });
        let form = match pattern {
            Some(_) if !is_fact => Form::Matching,
            None if !is_fact => Form::Rule,
            _ if term.image().parts()[args.clone()].iter().all(|arg| arg.constant().is_some()) => {
                Form::FlatFact
            }
            _ => Form::Fact,
        };
        let args = (args.start + ARGS_START * args.len().min(MAX_PREDICATE_ARITY)) as u16;
        let (is_plainly_written, code) = Default::default();
        Ok(Clause { term, form, args, is_plainly_written, origin, code })
    }

    pub(super) fn has_pattern(&self) -> bool {
        self.form == Form::Matching
    }

    /// Asks `test`, which must depend on the clause alone, unless that has held before.
    #[inline]
    pub fn is_plainly_written(&self, test: impl FnOnce() -> bool) -> bool {
        self.is_plainly_written.load(Ordering::Relaxed)
            || test() && {
                self.is_plainly_written.store(true, Ordering::Relaxed);
                true
            }
    }

    #[inline(always)]
    pub fn is_fact(&self) -> bool {
        matches!(self.form, Form::FlatFact | Form::Fact)
    }

    /// A fresh copy of the head and the body.
    #[inline]
    pub fn load(&self, store: &mut Store) -> Result<[Cell; 2], Exhausted> {
        let term = store.load(&self.term)?;
        Ok(match store.cells(store.places(term)) {
            &[.., head, body] if !self.is_fact() => [store.deref(head), store.deref(body)],
            _ => [term, atom::TRUE.cell()],
        })
    }

    /// The same. If it is a rule from a file, its goals are noted, and the body is a reference to its cell.
    pub fn load_noting(&self, store: &mut Store, mentions: &mut Mentions) -> Result<[Cell; 2], Exhausted> {
        let terms @ [head, body] = self.load(store)?;
        Ok([head, if self.is_fact() || self.origin.is_none() { body } else { mentions.add(store, terms) }])
    }

    /// Unifies a fact with the first of `args`. One that has only constants is not even copied.
    #[inline(always)]
    pub fn unify_fact(&self, store: &mut Store, args: &[Cell]) -> Result<bool, Exhausted> {
        if self.form == Form::FlatFact {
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
        let (start, count) = (usize::from(self.args) % ARGS_START, usize::from(self.args) / ARGS_START);
        start..start + count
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
            Basis::Deep(coverage) => Some(self.deep_key(coverage))
                .filter(|&(_, holes)| holes == coverage.holes)
                .map(|(key, _)| key),
        }
    }

    pub(super) fn deep_key(&self, coverage: Coverage) -> (Cell, Holes) {
        self.term.deep_key(self.positions(), coverage)
    }

    /// The key of an argument of the head, unless that is a variable.
    pub fn argument_key(&self, position: usize) -> Option<Cell> {
        self.term.key(*self.args().get(position).filter(|_| !self.has_pattern())?)
    }

    /// The [`Store::lasting_deep_key`] of each call with these holes that matches the head, if they all have the same.
    pub fn lasting_deep_key(&self, atoms: &Atoms, holes: Holes) -> Option<u64> {
        self.term.lasting_deep_key(atoms, self.positions(), holes).filter(|_| !self.has_pattern())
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

    /// Each atom that it keeps from being freed.
    pub(super) fn named_atoms(&self) -> impl Iterator<Item = Atom> {
        self.term.named_atoms().chain(self.origin.map(|origin| origin.file))
    }
}
