//! Building terms on the heap.
//!
//! These never fail. Before building a term whose size a program chose, call [`Store::reserve`].

use super::cell::Raw;
use super::names::functor;
use super::text::{LONG_STRING, ruler};
use super::{Atom, Cell, Functor, Store, Tag};

impl Store {
    #[inline(always)]
    pub fn new_var(&mut self) -> Cell {
        Cell::pointer(Tag::Var, self.heap.push(|at| [Cell::pointer(Tag::Var, at)]))
    }

    pub fn intern(&mut self, text: &str) -> Atom {
        self.budget.count(text.len());
        self.atoms.intern(text)
    }

    pub fn atom(&mut self, text: &str) -> Cell {
        self.intern(text).cell()
    }

    #[inline]
    pub fn integer(&mut self, value: i64) -> Cell {
        Cell::try_int(value).unwrap_or_else(|| self.wide_integer(value.into()))
    }

    #[inline(always)]
    pub fn float(&mut self, value: f64) -> Cell {
        Cell::pointer(Tag::Boxed, self.heap.push(|_| [Cell::FLOAT_HEADER, Cell::from_bits(value.to_bits())]))
    }

    /// The bytes of a long string are followed by its ruler, and then by their number.
    pub fn string(&mut self, text: &str) -> Cell {
        let at = self.push_bytes(Raw::String, text.as_bytes()).index();
        if text.len() >= LONG_STRING {
            self.budget.count(text.len());
            self.heap.cells_mut().extend(ruler(text).into_iter().chain([Cell::count(text.len())]));
            self.heap.set(at, Cell::raw_header(Raw::String, size_of_val(&self.heap.cells()[at + 1..])));
        }
        Cell::pointer(Tag::Boxed, at)
    }

    #[inline]
    pub(super) fn push_bytes(&mut self, kind: Raw, all: &[u8]) -> Cell {
        let at = self.heap.push(|_| [Cell::raw_header(kind, all.len())]);
        let cells = all.chunks(size_of::<Cell>()).map(|chunk| {
            let mut bytes = [0; size_of::<Cell>()];
            bytes[..chunk.len()].copy_from_slice(chunk);
            Cell::from_bits(u64::from_ne_bytes(bytes))
        });
        self.heap.cells_mut().extend(cells);
        Cell::pointer(Tag::Boxed, at)
    }

    #[inline(always)]
    pub fn cons(&mut self, head: Cell, tail: Cell) -> Cell {
        Cell::pointer(Tag::List, self.heap.push(|_| [head, tail]))
    }

    pub fn list(&mut self, items: &[Cell]) -> Cell {
        self.list_with_tail(items.iter().copied(), Cell::NIL)
    }

    pub fn list_with_tail(&mut self, items: impl IntoIterator<Item = Cell>, tail: Cell) -> Cell {
        let start = self.heap_top();
        for item in items {
            self.heap.push(|at| [item, Cell::pointer(Tag::List, at + 2)]);
        }
        if self.heap_top() == start {
            return tail;
        }
        self.heap.set(self.heap_top() - 1, tail);
        Cell::pointer(Tag::List, start)
    }

    /// The term `functor(args...)`: an atom if there are no arguments, and a list cell for `'.'/2`.
    #[inline]
    pub fn compound(&mut self, functor: Functor, args: &[Cell]) -> Cell {
        assert!(functor.arity() == args.len());
        match *args {
            [] => functor.name().cell(),
            [head, tail] if functor == functor::DOT => self.cons(head, tail),
            _ => {
                let term = self.open_struct(functor);
                self.heap.cells_mut().extend_from_slice(args);
                term
            }
        }
    }

    /// [`Store::compound`] with a name that is not worth a constant.
    pub fn named(&mut self, name: &str, args: &[Cell]) -> Cell {
        let name = self.intern(name);
        self.compound(Functor::new(name, args.len()), args)
    }

    /// [`Store::compound`] with a new variable for each argument.
    pub fn most_general(&mut self, functor: Functor) -> Cell {
        let term = match functor {
            functor::DOT => self.open_list(),
            _ if functor.arity() == 0 => functor.name().cell(),
            _ => self.open_struct(functor),
        };
        let start = self.heap_top();
        self.heap.cells_mut().extend((start..start + functor.arity()).map(|at| Cell::pointer(Tag::Var, at)));
        term
    }

    /// A list of new variables, each of which lies in the head of its own list cell.
    pub fn list_of_vars(&mut self, length: usize) -> Cell {
        let start = self.heap_top();
        self.list_with_tail((0..length).map(|n| Cell::pointer(Tag::Var, start + 2 * n)), Cell::NIL)
    }

    /// The term `Name/Arity`.
    pub fn indicator(&mut self, functor: Functor) -> Cell {
        self.compound(functor::SLASH, &[functor.name().cell(), Cell::count(functor.arity())])
    }

    /// `Module:Term`. If the term has modules already, it keeps the innermost.
    pub fn qualified(&mut self, module: Atom, term: Cell) -> Cell {
        let term = self.deref(term);
        match self.args_of(term, functor::COLON) {
            None => self.compound(functor::COLON, &[module.cell(), term]),
            Some([outer, inner]) if outer.as_atom().is_some() && self.is_struct(inner, functor::COLON) => {
                let (module, plain) = self.strip_module(module, term);
                let is_open = self.is_struct(plain, functor::COLON);
                if is_open { plain } else { self.compound(functor::COLON, &[module.cell(), plain]) }
            }
            Some(_) => term,
        }
    }

    /// Starts a structure, whose arguments must be the next cells that are pushed.
    #[inline(always)]
    pub(in crate::trusted) fn open_struct(&mut self, functor: Functor) -> Cell {
        Cell::pointer(Tag::Struct, self.heap.push(|_| [functor.header()]))
    }

    /// Starts a list cell, whose head and tail must be the next cells that are pushed.
    #[inline(always)]
    pub(in crate::trusted) fn open_list(&self) -> Cell {
        Cell::pointer(Tag::List, self.heap_top())
    }

    /// Pushes arguments of the term that is being built.
    #[inline(always)]
    pub(in crate::trusted) fn push_args<const N: usize>(&mut self, make: impl FnOnce(usize) -> [Cell; N]) {
        self.heap.push(make);
    }
}
