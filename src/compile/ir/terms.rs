//! The terms of a procedure. They belong to no heap, and their variables are numbers.

use std::ops::Range;
use std::sync::Arc;

use foldhash::HashMap;

use crate::term::{Cell, Exhausted, Functor, Store, Stored, View};

/// A ground term with more subterms than this is never taken apart.
const LARGEST_OPENED: usize = 256;

/// A variable of a clause. The parameters come first.
pub type Var = usize;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Term {
    Var(Var),
    /// An atom or a small integer.
    Immediate(Cell),
    /// Its bits.
    Float(u64),
    /// These two are numbers in [`Terms`]. A literal is a string, a big integer or a large ground term.
    Compound(usize),
    Literal(usize),
}

impl Term {
    pub fn var(self) -> Option<Var> {
        if let Term::Var(var) = self { Some(var) } else { None }
    }

    pub fn immediate(self) -> Option<Cell> {
        if let Term::Immediate(value) = self { Some(value) } else { None }
    }

    pub fn int(self) -> Option<Cell> {
        self.immediate().filter(|value| value.is_int())
    }

    /// Whether it has to be on the heap before a term can hold it.
    pub fn is_nested(self) -> bool {
        !matches!(self, Term::Var(_) | Term::Immediate(_))
    }
}

struct Compound {
    functor: Functor,
    args: Range<usize>,
    /// How many subterms it has, if it is ground.
    ground_size: Option<usize>,
}

#[derive(Default)]
pub struct Terms {
    compounds: Vec<Compound>,
    args: Vec<Term>,
    literals: Vec<Arc<Stored>>,
}

impl Terms {
    pub fn compound(&mut self, functor: Functor, args: &[Term]) -> Term {
        let ground_size = args.iter().try_fold(1, |size, &arg| Some(size + self.ground_size(arg)?));
        let start = self.args.len();
        self.args.extend_from_slice(args);
        self.compounds.push(Compound { functor, args: start..self.args.len(), ground_size });
        Term::Compound(self.compounds.len() - 1)
    }

    pub fn parts(&self, term: Term) -> Option<(Functor, &[Term])> {
        let Term::Compound(number) = term else { return None };
        let Compound { functor, args, .. } = &self.compounds[number];
        Some((*functor, &self.args[args.clone()]))
    }

    pub fn args_of<const N: usize>(&self, term: Term, wanted: Functor) -> Option<[Term; N]> {
        self.parts(term).filter(|&(functor, _)| functor == wanted)?.1.try_into().ok()
    }

    /// How many subterms a ground term has. A literal counts as one.
    pub fn ground_size(&self, term: Term) -> Option<usize> {
        match term {
            Term::Var(_) => None,
            Term::Compound(number) => self.compounds[number].ground_size,
            _ => Some(1),
        }
    }

    /// The index key of a term that is immediate or has parts.
    pub fn key(&self, term: Term) -> Option<Cell> {
        term.immediate().or_else(|| Some(self.parts(term)?.0.header()))
    }

    /// A term and all within it, parents first.
    pub fn subterms(&self, term: Term) -> impl Iterator<Item = Term> {
        let (mut root, mut rest) = (Some(term), Vec::new());
        std::iter::from_fn(move || {
            let term = root.take().or_else(|| rest.pop())?;
            rest.extend(self.parts(term).into_iter().flat_map(|(_, args)| args.iter().rev()));
            Some(term)
        })
    }

    /// Each occurrence of a variable.
    pub fn variables(&self, term: Term) -> impl Iterator<Item = Var> {
        self.subterms(term).filter_map(Term::var)
    }

    /// Copies a term from the heap, and numbers the variables that are new. Only a ground part may be cyclic.
    pub fn import(
        &mut self,
        store: &mut Store,
        term: Cell,
        numbers: &mut HashMap<Cell, Var>,
    ) -> Result<Term, Exhausted> {
        let is_large = |store: &Store, term| store.subterms(term).nth(LARGEST_OPENED).is_some();
        let may_be_literal = store.deref(term).is_compound() && is_large(store, term);
        let (mut next, mut work, mut made) = (Some((term, None)), Vec::new(), Vec::new());
        while let Some((term, ready)) = next {
            let term = match (ready, store.view(term)) {
                (Some(functor), _) => {
                    let args = made.split_off(made.len() - Functor::arity(functor));
                    self.compound(functor, &args)
                }
                (_, View::Var(var)) => {
                    let next = numbers.len();
                    Term::Var(*numbers.entry(var).or_insert(next))
                }
                (_, View::Atom(_) | View::Int(_)) => Term::Immediate(store.deref(term)),
                (_, View::Float(value)) => Term::Float(value.to_bits()),
                (_, View::Compound(functor, args))
                    if !(may_be_literal && is_large(store, term) && store.is_ground(term)) =>
                {
                    work.push((term, Some(functor)));
                    work.extend(args.iter().rev().map(|&arg| (arg, None)));
                    next = work.pop();
                    continue;
                }
                _ => {
                    self.literals.push(Arc::new(store.save(term)?));
                    Term::Literal(self.literals.len() - 1)
                }
            };
            next = work.pop();
            if next.is_none() {
                return Ok(term);
            }
            made.push(term);
        }
        Ok(Term::Immediate(Cell::NIL))
    }

    /// Builds a term on the heap. `variable` says what stands for each variable.
    pub fn export(&self, store: &mut Store, term: Term, variable: impl Fn(&mut Store, Var) -> Cell) -> Cell {
        let mut made = Vec::new();
        for term in self.subterms(term).collect::<Vec<_>>().into_iter().rev() {
            let cell = match term {
                Term::Var(var) => variable(store, var),
                Term::Immediate(value) => value,
                Term::Float(bits) => store.float(f64::from_bits(bits)),
                Term::Literal(number) => store.load_regardless(&self.literals[number]),
                Term::Compound(number) => {
                    let functor = self.compounds[number].functor;
                    let args: Vec<Cell> = made.drain(made.len() - functor.arity()..).rev().collect();
                    store.compound(functor, &args)
                }
            };
            made.push(cell);
        }
        made[0]
    }

    /// A ground term, as an instruction holds it.
    pub fn stored(&self, store: &mut Store, term: Term) -> Result<Arc<Stored>, Exhausted> {
        if let Term::Literal(number) = term {
            return Ok(self.literals[number].clone());
        }
        let term = self.export(store, term, |store, _| store.new_var());
        store.save(term).map(Arc::new)
    }
}
