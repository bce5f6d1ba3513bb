//! Terms outside any engine, as a flat list of nodes. Cycles and shared parts stay as they are.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use dashu_int::IBig;
use foldhash::HashMap;

use crate::term::names::atom;
use crate::term::{Atom, Cell, Exhausted, Functor, Opaque, Store, View};

type IndexSet<T> = indexmap::IndexSet<T, foldhash::fast::RandomState>;

/// The name of a variable that is different from every other.
pub(super) const ANONYMOUS: &str = "_";

/// The name of an atom or of a compound term.
#[derive(Clone)]
pub(super) enum Name {
    Text(Arc<str>),
    /// The empty list, and whether the engine that it comes from takes that for the atom `'[]'`.
    Nil {
        is_atom: bool,
    },
}

impl Name {
    fn of(store: &Store, name: Atom) -> Name {
        match name {
            atom::NIL => Name::Nil { is_atom: store.is_iso() },
            _ => Name::Text(store.atoms.shared_text(name)),
        }
    }

    fn intern(&self, store: &mut Store) -> Atom {
        self.key().map_or(atom::NIL, |text| store.intern(text))
    }

    /// What tells names apart, and puts them in order.
    pub fn key(&self) -> Option<&str> {
        if let Name::Text(text) = self { Some(text) } else { None }
    }

    pub fn text(&self) -> &str {
        self.key().unwrap_or("[]")
    }
}

impl Hash for Name {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.key().hash(state);
    }
}

#[derive(Clone, Hash)]
pub(super) enum Node {
    /// A name, and the copy from the heap that it is from. Each copy names its variables alike.
    Variable(Arc<str>, Option<Opaque>),
    Integer(IBig),
    /// Its bits, so that every float equals itself.
    Float(u64),
    Atom(Name),
    String(Arc<str>),
    Handle(Opaque),
    /// A name, and the numbers of the nodes of one or more arguments.
    Compound(Name, Box<[usize]>),
}

impl Node {
    pub fn args(&self) -> &[usize] {
        if let Node::Compound(_, args) = self { args } else { &[] }
    }

    pub fn is_atomic(&self) -> bool {
        !matches!(self, Node::Variable(..) | Node::Compound(..))
    }

    /// Builds it on the heap, with a new variable for each argument.
    fn top(&self, store: &mut Store) -> Cell {
        match self {
            Node::Variable(..) => store.new_var(),
            Node::Integer(value) => store.big(value),
            Node::Float(bits) => store.float(f64::from_bits(*bits)),
            Node::Atom(name) => name.intern(store).cell(),
            Node::String(text) => store.string(text),
            Node::Handle(opaque) => store.atoms.intern_opaque(opaque).cell(),
            Node::Compound(name, args) => {
                let functor = Functor::new(name.intern(store), args.len());
                store.most_general(functor)
            }
        }
    }

    /// The most heap cells that it takes.
    fn cells(&self) -> usize {
        2 + match self {
            Node::String(text) => text.len() / size_of::<Cell>(),
            Node::Integer(value) => size_of_val(value.as_sign_words().1) / size_of::<Cell>(),
            _ => self.args().len(),
        }
    }
}

/// A variable of a graph that has been built on the heap.
pub(super) struct Variable<'g> {
    pub name: &'g str,
    pub origin: Option<&'g Opaque>,
    pub cell: Cell,
}

pub(super) struct Graph(pub Vec<Node>);

impl Graph {
    /// Copies a term from the heap, into node 0. `variable` is asked once for each.
    pub fn from_heap(store: &Store, term: Cell, mut variable: impl FnMut(Cell) -> Node) -> Graph {
        let mut cells = IndexSet::from_iter([store.deref(term)]);
        let mut nodes = Vec::new();
        while let Some(&cell) = cells.get_index(nodes.len()) {
            nodes.push(match store.view(cell) {
                View::Var(var) => variable(var),
                View::Int(value) => Node::Integer(value.into()),
                View::Big(big) => Node::Integer(big.value()),
                View::Float(value) => Node::Float(value.to_bits()),
                View::Atom(atom) if let Some(opaque) = store.atoms.opaque(atom) => {
                    Node::Handle(opaque.clone())
                }
                View::Atom(atom) => Node::Atom(Name::of(store, atom)),
                View::String(text) => Node::String(text.into()),
                View::Compound(functor, args) => {
                    let args = args.iter().map(|&arg| cells.insert_full(store.deref(arg)).0);
                    Node::Compound(Name::of(store, functor.name()), args.collect())
                }
            });
        }
        Graph(nodes)
    }

    /// Builds a term on the heap. Gives it, and its variables.
    pub fn to_heap(&self, root: usize, store: &mut Store) -> Result<(Cell, Vec<Variable<'_>>), Exhausted> {
        if self.0[root].is_atomic() {
            store.reserve(self.0[root].cells())?;
            return Ok((self.0[root].top(store), Vec::new()));
        }
        let parts = self.parts(root);
        store.reserve(parts.iter().map(|&part| self.0[part].cells()).sum())?;
        // A variable that the host has named is the first of that name, wherever that is from.
        let mut origins = HashMap::default();
        for &part in &parts {
            if let Node::Variable(name, Some(origin)) = &self.0[part] {
                origins.entry(name).or_insert(origin);
            }
        }
        let (mut named, mut variables) = (HashMap::default(), Vec::new());
        let build = |&part: &usize| match (&self.0[part], self.0[part].top(store)) {
            (Node::Variable(name, origin), fresh) => {
                let origin = origin.as_ref().or_else(|| origins.get(name).copied());
                let key = (name, origin.map(Opaque::address));
                let cell = if &**name == ANONYMOUS { fresh } else { *named.entry(key).or_insert(fresh) };
                if cell == fresh {
                    variables.push(Variable { name, origin, cell });
                }
                cell
            }
            (_, top) => top,
        };
        let cells: Vec<Cell> = parts.iter().map(build).collect();
        for (&part, &cell) in parts.iter().zip(&cells) {
            for (n, arg) in self.0[part].args().iter().filter_map(|arg| parts.get_index_of(arg)).enumerate() {
                store.assign(store.places(cell).at(n), cells[arg]);
            }
        }
        Ok((cells[0], variables))
    }

    /// The nodes of a term, each once, starting with its root.
    pub fn parts(&self, root: usize) -> IndexSet<usize> {
        let (mut parts, mut done) = (IndexSet::from_iter([root]), 0);
        while let Some(&part) = parts.get_index(done) {
            parts.extend(self.0[part].args());
            done += 1;
        }
        parts
    }

    pub fn push(&mut self, node: Node) -> usize {
        self.0.push(node);
        self.0.len() - 1
    }

    /// Copies a term of another graph to the end of this one, and gives its new root.
    pub fn append(&mut self, other: &Graph, root: usize) -> usize {
        if other.0[root].args().is_empty() {
            return self.push(other.0[root].clone());
        }
        let (parts, base) = (other.parts(root), self.0.len());
        self.0.extend(parts.iter().map(|&part| match &other.0[part] {
            Node::Compound(name, args) => {
                let args = args.iter().filter_map(|arg| parts.get_index_of(arg));
                Node::Compound(name.clone(), args.map(|arg| base + arg).collect())
            }
            leaf => leaf.clone(),
        }));
        base
    }
}
