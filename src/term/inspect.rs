//! Looking at terms.

use std::hash::BuildHasher;
use std::ops::ControlFlow;

use dashu_int::Sign;
use indexmap::IndexSet;

use super::cell::Raw;
use super::names::functor;
use super::{Atom, Big, Cell, Functor, Indexed, Ratio, Store, Tag, Visits};

/// The top of a term.
#[derive(Clone, Copy, Debug)]
pub enum View<'s> {
    /// An unbound variable, as the cell that identifies it.
    Var(Cell),
    Int(i64),
    /// An integer too large for a cell. It may still fit an `i64`.
    Big(Big<'s>),
    Rational(Ratio<'s>),
    Float(f64),
    Atom(Atom),
    String(&'s str),
    /// A structure or a list cell. Its arguments are not dereferenced.
    Compound(Functor, &'s [Cell]),
}

/// What follows the last list cell of a term.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ListEnd {
    Nil,
    Var(Cell),
    Other(Cell),
    Cycle,
}

/// The index key of a term whose cells lie in `cells`. Terms that unify have equal keys.
#[inline(always)]
pub(super) fn key_in(cells: &[Cell], term: Cell) -> Option<Cell> {
    match term.tag() {
        Tag::Int | Tag::Atom => Some(term),
        Tag::Struct => Some(Functor::from_header(cells[term.index()]).header()),
        Tag::List => Some(functor::DOT.header()),
        Tag::Boxed => Some(boxed_key(&cells[term.index()..])),
        Tag::Var | Tag::Attributed | Tag::Header => None,
    }
}

#[cold]
fn boxed_key(cells: &[Cell]) -> Cell {
    const ENDS: usize = 4;
    let (whole, state) = (&cells[..=cells[0].raw_words()], foldhash::fast::FixedState::default());
    // A loop over big integers may switch on one at each step, and their ends tell them apart well enough.
    let hash = if whole.len() > 2 * ENDS && cells[0].raw_kind() != Raw::String {
        state.hash_one((&whole[..ENDS], &whole[whole.len() - ENDS..]))
    } else {
        state.hash_one(whole)
    };
    Cell::pointer(Tag::Boxed, hash as usize)
}

impl Store {
    #[inline]
    pub fn view(&self, term: Cell) -> View<'_> {
        let term = self.deref(term);
        let at = term.index();
        match term.tag() {
            Tag::Int => View::Int(term.int_value()),
            Tag::Atom => View::Atom(Atom(at as u32)),
            Tag::Var | Tag::Attributed | Tag::Header => View::Var(term),
            Tag::List => View::Compound(functor::DOT, &self.heap.cells()[at..][..2]),
            Tag::Struct => {
                let functor = Functor::from_header(self.heap.get(at));
                View::Compound(functor, &self.heap.cells()[at + 1..][..functor.arity()])
            }
            Tag::Boxed => match self.heap.get(at).raw_kind() {
                Raw::Float => View::Float(f64::from_bits(self.heap.get(at + 1).bits())),
                Raw::Positive => View::Big(Big { sign: Sign::Positive, digits: self.heap.digits(at) }),
                Raw::Negative => View::Big(Big { sign: Sign::Negative, digits: self.heap.digits(at) }),
                Raw::Rational => View::Rational(Ratio(self.heap.digits(at))),
                Raw::String => View::String(self.heap.text(at).0),
            },
        }
    }

    /// The value of a dereferenced term, if it is a float.
    #[inline(always)]
    pub fn as_float(&self, term: Cell) -> Option<f64> {
        (term.tag() == Tag::Boxed && self.heap.get(term.index()).raw_kind() == Raw::Float)
            .then(|| f64::from_bits(self.heap.get(term.index() + 1).bits()))
    }

    pub fn text(&self, atom: Atom) -> &str {
        self.atoms.text(atom)
    }

    /// The text of a dereferenced atom or string. Any other term has none.
    pub fn indexed(&self, term: Cell) -> Indexed<'_> {
        match self.view(term) {
            View::Atom(atom) => self.atoms.indexed_text(atom),
            View::String(text) => Indexed::new(text, self.heap.text(term.index()).1),
            _ => Indexed::default(),
        }
    }

    /// Whether a dereferenced term is the empty list, where that is no atom.
    #[inline(always)]
    pub fn is_only_a_list(&self, term: Cell) -> bool {
        term == Cell::NIL && !self.is_iso()
    }

    /// The functor and arguments of an atom or a compound term.
    #[inline]
    pub fn callable(&self, term: Cell) -> Option<(Functor, &[Cell])> {
        let term = self.deref(term);
        if !term.is_compound() {
            return term.as_atom().map(|name| (Functor::new(name, 0), &[][..]));
        }
        let (functor, first) = self.open_unchecked(term);
        Some((functor, &self.heap.cells()[first..][..functor.arity()]))
    }

    /// The functor and arguments of a dereferenced term, if it is a structure.
    #[inline(always)]
    pub fn struct_parts(&self, term: Cell) -> Option<(Functor, &[Cell])> {
        let functor =
            (term.tag() == Tag::Struct).then(|| Functor::from_header(self.heap.get(term.index())))?;
        Some((functor, &self.heap.cells()[term.index() + 1..][..functor.arity()]))
    }

    /// The dereferenced arguments of a term, if it has this functor.
    #[inline]
    pub fn args_of<const N: usize>(&self, term: Cell, functor: Functor) -> Option<[Cell; N]> {
        debug_assert_eq!(functor.arity(), N);
        let (found, args) = self.callable(term)?;
        (found == functor).then(|| std::array::from_fn(|n| self.deref(args[n])))
    }

    /// A term without the `Module:` before it, dereferenced, and the innermost such module.
    #[inline]
    pub fn strip_module(&self, mut module: Atom, term: Cell) -> (Atom, Cell) {
        let (mut term, mut visits) = (self.deref(term), Visits::default());
        while self.is_struct(term, functor::COLON)
            && let Some(inner) = self.deref(self.heap.get(term.index() + 1)).as_atom()
            && !visits.seen(term)
        {
            (module, term) = (inner, self.deref(self.heap.get(term.index() + 2)));
        }
        (module, term)
    }

    /// The functor of a dereferenced compound term, and the heap index of its first argument.
    #[inline(always)]
    pub(in crate::trusted) fn open_unchecked(&self, compound: Cell) -> (Functor, usize) {
        debug_assert!(compound.is_compound());
        let at = compound.index();
        if compound.tag() == Tag::List {
            (functor::DOT, at)
        } else {
            (Functor::from_header(self.heap.get(at)), at + 1)
        }
    }

    /// What clause indexes know a term by, or `None` for a variable. Terms that unify have equal keys.
    #[inline(always)]
    pub fn key(&self, term: Cell) -> Option<Cell> {
        key_in(self.heap.cells(), self.deref(term))
    }

    /// [`Store::key`] of a dereferenced term that is no list cell, with branches that predict well.
    #[inline(always)]
    pub(in crate::trusted) fn key_unless_list(&self, term: Cell) -> Option<Cell> {
        if term.is_immediate() {
            Some(term)
        } else if term.is_var() {
            None
        } else if term.is_compound() {
            Some(Functor::from_header(self.heap.get(term.index())).header())
        } else {
            Some(boxed_key(self.boxed(term)))
        }
    }

    /// Whether a dereferenced term is a structure with this functor, and no owned array.
    #[inline(always)]
    pub fn is_struct(&self, term: Cell, functor: Functor) -> bool {
        term.tag() == Tag::Struct && self.heap.get(term.index()) == functor.header()
    }

    /// The head and the tail of a dereferenced term, if it is a list cell. They are not dereferenced.
    #[inline(always)]
    pub fn split_list(&self, term: Cell) -> Option<[Cell; 2]> {
        (term.tag() == Tag::List).then(|| [self.heap.get(term.index()), self.heap.get(term.index() + 1)])
    }

    /// How many list cells a term starts with, and what follows them.
    pub fn list_shape(&self, list: Cell) -> (usize, ListEnd) {
        let (mut rest, mut length) = (self.deref(list), 0_usize);
        let mut landmark = rest;
        while rest.tag() == Tag::List {
            rest = self.deref(self.heap.get(rest.index() + 1));
            length += 1;
            if rest == landmark {
                self.budget.count(length);
                return (length, ListEnd::Cycle);
            }
            if length.is_power_of_two() {
                landmark = rest;
            }
        }
        self.budget.count(length);
        let end = match rest {
            Cell::NIL => ListEnd::Nil,
            _ if rest.is_var() => ListEnd::Var(rest),
            _ => ListEnd::Other(rest),
        };
        (length, end)
    }

    /// The dereferenced items that a list starts with, and what follows them.
    pub fn list_items(&self, list: Cell) -> (Vec<Cell>, ListEnd) {
        let (length, end) = self.list_shape(list);
        let mut rest = list;
        let items = (0..length).map(|_| {
            let at = self.deref(rest).index();
            rest = self.heap.get(at + 1);
            self.deref(self.heap.get(at))
        });
        (items.collect(), end)
    }

    /// Shows `visit` each dereferenced subterm, parents first and from the left. A compound term that
    /// occurs many times may be shown just once.
    pub fn walk<B>(&self, term: Cell, mut visit: impl FnMut(Cell) -> ControlFlow<B>) -> Option<B> {
        let mut visits = Visits::default();
        let mut unfinished = Vec::new();
        let (mut term, mut siblings, mut steps) = (term, 0..0, 0);
        let result = loop {
            steps += 1;
            term = self.deref(term);
            if !(term.is_compound() && visits.seen(term)) {
                if let ControlFlow::Break(result) = visit(term) {
                    break Some(result);
                }
                if term.is_compound() {
                    let (functor, first) = self.open_unchecked(term);
                    let rest = std::mem::replace(&mut siblings, first..first + functor.arity());
                    unfinished.extend((!rest.is_empty()).then_some(rest));
                }
            }
            if siblings.is_empty() {
                siblings = unfinished.pop().unwrap_or_default();
            }
            let Some(next) = siblings.next() else { break None };
            term = self.heap.get(next);
        };
        self.budget.count(steps);
        result
    }

    pub fn any_subterm(&self, term: Cell, mut test: impl FnMut(Cell) -> bool) -> bool {
        self.walk(term, |term| if test(term) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
            .is_some()
    }

    /// How many heap cells a term takes. A part that it shares counts once.
    pub fn cells_of(&self, term: Cell) -> usize {
        let (mut work, mut seen, mut count) = (vec![term], foldhash::HashSet::default(), 0);
        while let Some(term) = work.pop().map(|it| self.deref(it)) {
            if term.tag() == Tag::Boxed && seen.insert(term) {
                count += 1 + self.heap.get(term.index()).raw_words();
            } else if term.is_compound() && seen.insert(term) {
                let parts = self.cells(self.places(term));
                count += parts.len() + usize::from(term.tag() == Tag::Struct);
                work.extend(parts);
            }
        }
        self.budget.count(16 * count);
        count
    }

    /// The dereferenced subterms of the unfolded term, which never end if it is cyclic.
    pub fn subterms(&self, term: Cell) -> impl Iterator<Item = Cell> {
        let (mut siblings, mut unfinished) = (0..0, Vec::new());
        let mut root = Some(term);
        std::iter::from_fn(move || {
            if root.is_none() && siblings.is_empty() {
                siblings = unfinished.pop()?;
            }
            let term = self.deref(root.take().or_else(|| siblings.next().map(|at| self.heap.get(at)))?);
            if term.is_compound() {
                let (functor, first) = self.open_unchecked(term);
                let rest = std::mem::replace(&mut siblings, first..first + functor.arity());
                unfinished.extend((!rest.is_empty()).then_some(rest));
            }
            Some(term)
        })
    }

    /// Shows `visit` each variable of a term at least once.
    pub fn for_each_var(&self, term: Cell, mut visit: impl FnMut(Cell)) {
        self.walk::<()>(term, |term| {
            if term.is_var() {
                visit(term);
            }
            ControlFlow::Continue(())
        });
    }

    pub fn is_ground(&self, term: Cell) -> bool {
        !self.any_subterm(term, Cell::is_var)
    }

    /// The variables of a term, in the order that they first appear.
    pub fn variables(&self, term: Cell) -> IndexSet<Cell, foldhash::fast::RandomState> {
        let mut found = IndexSet::default();
        self.for_each_var(term, |var| _ = found.insert(var));
        found
    }

    /// Each attributed variable that a term leads to, through attributes too, with its attributes.
    pub fn attributed_variables(&mut self, term: Cell) -> Vec<[Cell; 2]> {
        let (mut seen, mut found, mut reached) = (foldhash::HashSet::default(), Vec::new(), term);
        loop {
            let (known, variables) = (found.len(), self.variables(reached).into_iter());
            let attributed = variables.filter_map(|var| Some([var, self.attributes(var)?]));
            found.extend(attributed.filter(|&[var, _]| seen.insert(var)));
            if found.len() == known {
                return found;
            }
            reached =
                self.list_with_tail(found[known..].iter().map(|&[_, attributes]| attributes), Cell::NIL);
        }
    }

    /// The compound subterms through which a term comes back to itself: cutting these leaves no cycle.
    pub fn cycles(&self, term: Cell) -> Vec<Cell> {
        if self.is_surely_finite(term) { Vec::new() } else { self.cycles_through(term, |_| true) }
    }

    /// The same, looking only inside the compound terms with some functors.
    pub fn cycles_through(&self, term: Cell, is_open: impl Fn(Functor) -> bool) -> Vec<Cell> {
        let mut on_path = foldhash::HashMap::<Cell, bool>::default();
        let mut cycles = IndexSet::<Cell, foldhash::fast::RandomState>::default();
        let mut work = vec![(self.deref(term), false)];
        while let Some((term, leaving)) = work.pop() {
            match (on_path.get(&term), self.view(term)) {
                _ if leaving => _ = on_path.insert(term, false),
                (Some(true), _) => _ = cycles.insert(term),
                (None, View::Compound(functor, args)) if is_open(functor) => {
                    on_path.insert(term, true);
                    work.push((term, true));
                    work.extend(args.iter().rev().map(|&arg| (self.deref(arg), false)));
                }
                _ => {}
            }
        }
        cycles.into_iter().collect()
    }

    /// Whether the term can be unfolded to the end without finding a subterm twice.
    fn is_surely_finite(&self, term: Cell) -> bool {
        let mut visits = Visits::default();
        let mut work = vec![self.deref(term)];
        while let Some(term) = work.pop() {
            if let View::Compound(_, args) = self.view(term) {
                if visits.seen(term) {
                    return false;
                }
                work.extend(args.iter().rev().map(|&arg| self.deref(arg)).filter(|arg| arg.is_compound()));
            }
        }
        true
    }
}
