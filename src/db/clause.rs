//! One stored clause.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::compiled::CodeCache;
use super::index::Basis;
use crate::code::Origin;
use crate::goals::Mentions;
use crate::term::names::{atom, functor};
use crate::term::{Atom, Atoms, Cell, Coverage, Exhausted, Functor, Holes, Image, Part, Store, Stored, Tag};

/// It is as small as it can be, since a program may have millions, and is cloned in constant time.
#[derive(Clone)]
pub struct Clause(Form);

const _: () = assert!(size_of::<Option<Clause>>() == 40);

#[derive(Clone)]
enum Form {
    /// A fact whose few arguments are all atoms and small integers.
    Flat { name: Atom, arity: u8, args: [Part; 4] },
    /// The same, from a file.
    PlacedFlat { name: Atom, arity: u8, origin: Origin, args: [Part; 2] },
    /// Any other fact.
    Fact { args: Args, origin: PackedOrigin, term: Stored },
    /// One with a body.
    Rule { has_pattern: bool, args: Args, origin: PackedOrigin, rule: Arc<Rule> },
}

struct Rule {
    /// `Head :- Body`, or `'$matching'(Pattern, Head, Body)`.
    term: Stored,
    /// Whether it has been found to have nothing of the syntax of state.
    is_plainly_written: AtomicBool,
    code: CodeCache,
}

/// An origin whose line is zero stands for none.
#[derive(Clone, Copy)]
struct PackedOrigin(Origin);

/// Where the arguments of the pattern, or else of the head, lie in the term's image.
#[derive(Clone, Copy)]
struct Args {
    start: u8,
    count: u16,
}

/// What a clause takes in its predicate: its record, and its share of an index.
const OVERHEAD: usize = 120;
/// What each allocation of a clause takes beside its contents.
const ALLOCATION: usize = 32;

impl From<Option<Origin>> for PackedOrigin {
    fn from(origin: Option<Origin>) -> PackedOrigin {
        PackedOrigin(origin.unwrap_or(Origin { file: atom::NIL, line: 0, column: 0, offset: 0 }))
    }
}

impl From<Range<usize>> for Args {
    fn from(positions: Range<usize>) -> Args {
        Args { start: positions.start as u8, count: positions.len().try_into().unwrap_or(u16::MAX) }
    }
}

impl Args {
    #[inline(always)]
    fn of(self, term: &Stored) -> (&Image, &[Part]) {
        (term, &term.parts()[self.start.into()..][..self.count.into()])
    }
}

impl Form {
    fn flat(store: &Store, head: Cell, origin: Option<Origin>) -> Option<Form> {
        let (functor, args) = store.callable(head).filter(|_| store.deref(head).tag() == Tag::Struct)?;
        let mut parts = [Part::default(); 4];
        for (part, &arg) in parts.get_mut(..args.len())?.iter_mut().zip(args) {
            *part = Part::of_constant(store.deref(arg))?;
        }
        let (name, arity @ 1..) = (functor.name(), args.len() as u8) else { return None };
        match origin {
            None => Some(Form::Flat { name, arity, args: parts }),
            Some(origin) => {
                (arity <= 2).then_some(Form::PlacedFlat { name, arity, origin, args: [parts[0], parts[1]] })
            }
        }
    }
}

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
        if store.deref(body) == atom::TRUE.cell() {
            return Clause::fact(store, head, origin);
        }
        let term = match pattern {
            Some(pattern) => store.compound(functor::MATCHING, &[pattern, head, body]),
            None => store.compound(functor::NECK, &[head, body]),
        };
        let term = store.save(term)?;
        let (args, has_pattern) = (term.args(term.args(0).start).into(), pattern.is_some());
        let (is_plainly_written, code) = Default::default();
        let rule = Arc::new(Rule { term, is_plainly_written, code });
        Ok(Clause(Form::Rule { has_pattern, args, origin: origin.into(), rule }))
    }

    fn fact(store: &mut Store, head: Cell, origin: Option<Origin>) -> Result<Clause, Exhausted> {
        if let Some(flat) = Form::flat(store, head, origin) {
            return Ok(Clause(flat));
        }
        let term = store.save(head)?;
        Ok(Clause(Form::Fact { args: term.args(0).into(), origin: origin.into(), term }))
    }

    pub fn origin(&self) -> Option<Origin> {
        match self.0 {
            Form::Flat { .. } => None,
            Form::PlacedFlat { origin, .. } => Some(origin),
            Form::Fact { origin: PackedOrigin(origin), .. }
            | Form::Rule { origin: PackedOrigin(origin), .. } => (origin.line > 0).then_some(origin),
        }
    }

    #[inline(always)]
    fn rule(&self) -> Option<&Rule> {
        if let Form::Rule { rule, .. } = &self.0 { Some(rule) } else { None }
    }

    /// The functor of a fact that has no image.
    #[inline(always)]
    fn flat_functor(&self) -> Option<Functor> {
        let (Form::Flat { name, arity, .. } | Form::PlacedFlat { name, arity, .. }) = self.0 else {
            return None;
        };
        Some(Functor::new(name, arity.into()))
    }

    /// The image of the clause, which may be empty, and the arguments that it is found by.
    #[inline(always)]
    fn parts(&self) -> (&Image, &[Part]) {
        match &self.0 {
            Form::Flat { arity, args, .. } => (Image::empty(), &args[..usize::from(*arity)]),
            Form::PlacedFlat { arity, args, .. } => (Image::empty(), &args[..usize::from(*arity)]),
            Form::Fact { args, term, .. } => args.of(term),
            Form::Rule { args, rule, .. } => args.of(&rule.term),
        }
    }

    /// Those of a fact that has no image.
    #[inline(always)]
    fn flat_args(&self) -> impl Iterator<Item = Cell> {
        let args = if self.flat_functor().is_some() { self.parts().1 } else { &[] };
        args.iter().map(|arg| arg.constant().unwrap_or_default())
    }

    /// Where a rule keeps its code, when its predicate is run from its stored clauses.
    pub fn code(&self) -> Option<&CodeCache> {
        Some(&self.rule()?.code)
    }

    pub(super) fn has_pattern(&self) -> bool {
        matches!(self.0, Form::Rule { has_pattern: true, .. })
    }

    /// Asks `test`, which must depend on the clause alone, unless that has held before of a rule.
    #[inline]
    pub fn is_plainly_written(&self, test: impl FnOnce() -> bool) -> bool {
        let Some(Rule { is_plainly_written, .. }) = self.rule() else { return test() };
        is_plainly_written.load(Ordering::Relaxed)
            || test() && {
                is_plainly_written.store(true, Ordering::Relaxed);
                true
            }
    }

    #[inline(always)]
    pub fn is_fact(&self) -> bool {
        self.rule().is_none()
    }

    /// A fresh copy of the head and the body.
    #[inline]
    pub fn load(&self, store: &mut Store) -> Result<[Cell; 2], Exhausted> {
        let term = match self.flat_functor() {
            Some(functor) => {
                let mut args = self.flat_args();
                store.compound(functor, &[(); 4].map(|()| args.next().unwrap_or_default())[..functor.arity()])
            }
            None => store.load_whole(self.parts().0)?,
        };
        Ok(match store.cells(store.places(term)) {
            &[.., head, body] if !self.is_fact() => [store.deref(head), store.deref(body)],
            _ => [term, atom::TRUE.cell()],
        })
    }

    /// The same. If it is a rule from a file, its goals are noted, and the body is a reference to its cell.
    pub fn load_noting(&self, store: &mut Store, mentions: &mut Mentions) -> Result<[Cell; 2], Exhausted> {
        let terms @ [head, body] = self.load(store)?;
        Ok([head, if self.is_fact() || self.origin().is_none() { body } else { mentions.add(store, terms) }])
    }

    /// Unifies a fact with the first of `args`. One that has only constants is not even copied.
    #[inline(always)]
    pub fn unify_fact(&self, store: &mut Store, args: &[Cell]) -> Result<bool, Exhausted> {
        let (image, own) = self.parts();
        if self.flat_functor().is_some() || own.iter().all(|arg| arg.constant().is_some()) {
            for (own, &arg) in own.iter().zip(args) {
                if !store.unify_constant(arg, own.constant().unwrap_or_default()) {
                    return Ok(false);
                }
            }
            return Ok(true);
        }
        let fact = store.load_whole(image)?;
        Ok(store.places(fact).iter().zip(args).all(|(own, &arg)| store.unify(arg, store.get(own))))
    }

    /// The key of the head in an index.
    pub(super) fn key(&self, basis: Basis) -> Option<Cell> {
        let (image, args) = self.parts();
        match basis {
            Basis::Nothing => None,
            Basis::Argument(position) => image.key(args[position]),
            Basis::Deep(coverage) => Some(self.deep_key(coverage))
                .filter(|&(_, holes)| holes == coverage.holes)
                .map(|(key, _)| key),
        }
    }

    pub(super) fn deep_key(&self, coverage: Coverage) -> (Cell, Holes) {
        let (image, args) = self.parts();
        image.deep_key_of(args, coverage)
    }

    /// The key of an argument of the head, unless that is a variable.
    pub fn argument_key(&self, position: usize) -> Option<Cell> {
        let (image, args) = self.parts();
        image.key(*args.get(position).filter(|_| !self.has_pattern())?)
    }

    /// The [`Store::lasting_deep_key`] of each call with these holes that matches the head, if they all have the same.
    pub fn lasting_deep_key(&self, atoms: &Atoms, holes: Holes) -> Option<u64> {
        let (image, args) = self.parts();
        image.lasting_deep_key(atoms, args, holes).filter(|_| !self.has_pattern())
    }

    /// Whether the head could unify with a call whose arguments have these keys.
    #[inline(always)]
    pub(super) fn could_match(&self, keys: &[Option<Cell>]) -> bool {
        let (image, args) = self.parts();
        for (&arg, &key) in args.iter().zip(keys) {
            if key.is_some_and(|key| !image.admits_key(arg, key)) {
                return false;
            }
        }
        true
    }

    pub fn functors(&self) -> impl Iterator<Item = Functor> {
        self.flat_functor().into_iter().chain(self.parts().0.functors())
    }

    pub fn atoms(&self) -> impl Iterator<Item = Atom> {
        self.flat_args().filter_map(Cell::as_atom).chain(self.parts().0.atoms())
    }

    /// How many heap cells a copy takes.
    pub fn cells(&self) -> usize {
        self.flat_functor().map_or_else(|| self.parts().0.parts().len() - 1, |functor| 1 + functor.arity())
    }

    pub fn bytes(&self) -> usize {
        match &self.0 {
            Form::Flat { .. } | Form::PlacedFlat { .. } => OVERHEAD,
            Form::Fact { term, .. } => OVERHEAD + ALLOCATION + term.bytes(),
            Form::Rule { rule, .. } => OVERHEAD + 2 * ALLOCATION + size_of::<Rule>() + rule.term.bytes(),
        }
    }

    /// Each atom that it keeps from being freed.
    pub(super) fn named_atoms(&self) -> impl Iterator<Item = Atom> {
        let flat = self.flat_args().filter_map(Cell::as_atom).chain(self.flat_functor().map(Functor::name));
        flat.chain(self.parts().0.named_atoms()).chain(self.origin().map(|origin| origin.file))
    }
}
