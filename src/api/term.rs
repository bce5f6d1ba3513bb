//! The owned term.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use foldhash::HashMap;

use super::graph::{Graph, Name, Node, Variable};
use super::order;
use crate::term::{Cell, Opaque, Store};

/// A Prolog term that belongs to no engine.
///
/// A clone is cheap. A term may be of any depth, and one from an answer may be cyclic. Within a term,
/// variables of the same name are the same variable, except for `_`, and for those that come from different
/// answers, errors or calls of the host. Two terms are equal if they have the same shape, values and variable
/// names.
///
/// Terms are parsed and displayed in the default dialect, with its usual operators. If shared parts make
/// the text many megabytes longer than the term itself, it is cut short with `...`.
///
/// ```
/// use pegboard::{IntoTerm, Term};
///
/// let term = Term::compound("route", [Term::atom("New York"), vec![1, 2].into_term()]);
/// assert_eq!(term.to_string(), "route('New York',[1,2])");
/// assert_eq!(term, "route('New York', [1, 2])".parse()?);
/// assert_eq!(term.arg(1).expect("it has two").get::<Vec<u8>>()?, [1, 2]);
/// # Ok::<(), pegboard::Error>(())
/// ```
#[derive(Clone)]
pub struct Term {
    pub(super) graph: Arc<Graph>,
    pub(super) root: usize,
}

/// A Rust value that can be given to Prolog.
///
/// | Rust | Prolog |
/// |---|---|
/// | integers, floats | numbers |
/// | `bool` | `true`, `false` |
/// | `&str`, `String`, `char` | an atom |
/// | `Vec<T>`, `[T; N]`, `&[T]` | a list |
/// | [`Array<T>`](crate::Array) | an array |
/// | [`Handle<T>`](crate::Handle) | an opaque atom |
/// | `(K, V)` | `K-V` |
/// | `(A, B, C)`, up to six | `(A,B,C)` |
pub trait IntoTerm {
    /// The term for this value.
    fn into_term(self) -> Term;
}

/// What a [`Term`] is at its top.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Kind {
    /// An unbound variable.
    Variable,
    /// An integer of any size.
    Integer,
    /// A 64-bit float.
    Float,
    /// An atom, such as `tea`, or the empty list. Both that and the atom `'[]'` have the name `[]`, but only
    /// the list converts to a `Vec`.
    Atom,
    /// A string, such as `"tea"`.
    String,
    /// A name with arguments. A list cell has the name `.` and two.
    Compound,
    /// A [`Handle`](crate::Handle).
    Handle,
}

impl Term {
    /// The atom with this text. Only an engine that follows the standard takes `[]` for the empty list.
    pub fn atom(name: &str) -> Term {
        Term::leaf(Node::Atom(Name::Text(name.into())))
    }

    /// The string with this text.
    pub fn string(text: &str) -> Term {
        Term::leaf(Node::String(text.into()))
    }

    /// The variable with this name.
    pub fn variable(name: &str) -> Term {
        Term::leaf(Node::Variable(name.into(), None))
    }

    /// The term `name(args...)`, or an atom if there are no arguments.
    ///
    /// An argument that has a clone elsewhere is copied. So to build a deep term in linear time, move each
    /// level into the next.
    pub fn compound(name: &str, args: impl IntoIterator<Item: IntoTerm>) -> Term {
        let (mut graph, args) = gather(args);
        let name = Name::Text(name.into());
        let root =
            graph.push(if args.is_empty() { Node::Atom(name) } else { Node::Compound(name, args.into()) });
        Term { graph: Arc::new(graph), root }
    }

    /// The list of these items.
    pub fn list(items: impl IntoIterator<Item: IntoTerm>) -> Term {
        let (mut graph, items) = gather(items);
        let (nil, dot) = (graph.push(Node::Atom(Name::Nil { is_atom: false })), Name::Text(".".into()));
        let root = items
            .iter()
            .rfold(nil, |tail, &head| graph.push(Node::Compound(dot.clone(), [head, tail].into())));
        Term { graph: Arc::new(graph), root }
    }

    /// What the term is.
    pub fn kind(&self) -> Kind {
        match self.node() {
            Node::Variable(..) => Kind::Variable,
            Node::Integer(_) => Kind::Integer,
            Node::Float(_) => Kind::Float,
            Node::Atom(_) => Kind::Atom,
            Node::String(_) => Kind::String,
            Node::Compound(..) => Kind::Compound,
            Node::Handle(_) => Kind::Handle,
        }
    }

    /// The name of an atom or a compound term.
    pub fn name(&self) -> Option<&str> {
        if let Node::Atom(name) | Node::Compound(name, _) = self.node() { Some(name.text()) } else { None }
    }

    /// The name of a variable. Those of an answer are `_G1`, `_G2` and so on.
    pub fn variable_name(&self) -> Option<&str> {
        if let Node::Variable(name, _) = self.node() { Some(name) } else { None }
    }

    /// The arguments of a compound term. Any other term has none.
    pub fn args(&self) -> impl ExactSizeIterator<Item = Term> + DoubleEndedIterator {
        self.node().args().iter().map(|&arg| self.at(arg))
    }

    /// One argument, counted from 0.
    pub fn arg(&self, index: usize) -> Option<Term> {
        self.node().args().get(index).map(|&arg| self.at(arg))
    }

    pub(super) fn leaf(node: Node) -> Term {
        Term { graph: Arc::new(Graph(vec![node])), root: 0 }
    }

    pub(super) fn node(&self) -> &Node {
        &self.graph.0[self.root]
    }

    /// How many arguments its parts have in all, if a shared part counts once.
    #[cfg(feature = "serde")]
    pub(super) fn size(&self) -> usize {
        self.graph.parts(self.root).iter().map(|&part| self.graph.0[part].args().len()).sum()
    }

    /// Keeps a value beside a new term, as a last node that nothing leads to.
    #[cfg(feature = "serde")]
    pub(super) fn with_note(mut self, note: impl std::any::Any + Send + Sync) -> Term {
        if let Some(graph) = Arc::get_mut(&mut self.graph) {
            graph.push(Node::Handle(Opaque(Arc::new(note))));
        }
        self
    }

    #[cfg(feature = "serde")]
    pub(super) fn note<T: std::any::Any>(&self) -> Option<&T> {
        if let Some(Node::Handle(Opaque(note))) = self.graph.0.last() { note.downcast_ref() } else { None }
    }

    fn at(&self, root: usize) -> Term {
        Term { graph: self.graph.clone(), root }
    }

    /// The arguments, if the term has this name and so many.
    pub(super) fn args_of<const N: usize>(&self, name: &str) -> Option<[Term; N]> {
        let args = <[usize; N]>::try_from(self.node().args()).ok()?;
        (self.name() == Some(name)).then(|| args.map(|arg| self.at(arg)))
    }

    /// The items of a proper list.
    pub(super) fn items(&self) -> Option<Vec<Term>> {
        let (mut items, mut rest) = (Vec::new(), self.clone());
        // A list with more cells than the graph has nodes is a cycle.
        while let Some([head, tail]) = rest.args_of(".").filter(|_| items.len() < self.graph.0.len()) {
            items.push(head);
            rest = tail;
        }
        rest.is_empty_list().then_some(items)
    }

    pub(super) fn is_empty_list(&self) -> bool {
        matches!(self.node(), Node::Atom(Name::Nil { .. }))
    }

    /// Copies a term from the heap. Its variables are `_G1`, `_G2` and so on.
    pub(super) fn from_heap(store: &Store, term: Cell) -> Term {
        Term::from_heap_noting(store, term, "_G", |_, _| {})
    }

    /// The names of the variables start with `stem`. `note` is told each, with the origin that they all have.
    pub(super) fn from_heap_noting(
        store: &Store,
        term: Cell,
        stem: &str,
        mut note: impl FnMut(Cell, &Opaque),
    ) -> Term {
        let (mut count, mut origin) = (0, None);
        let graph = Graph::from_heap(store, term, |var| {
            let origin = origin.get_or_insert_with(|| Opaque(Arc::new(())));
            note(var, origin);
            count += 1;
            Node::Variable(format!("{stem}{count}").into(), Some(origin.clone()))
        });
        Term { graph: Arc::new(graph), root: 0 }
    }

    pub(super) fn to_heap(&self, store: &mut Store) -> crate::error::Result<Cell> {
        Ok(self.graph.to_heap(self.root, store)?.0)
    }

    pub(super) fn to_heap_with_variables(
        &self,
        store: &mut Store,
    ) -> crate::error::Result<(Cell, Vec<Variable<'_>>)> {
        Ok(self.graph.to_heap(self.root, store)?)
    }
}

/// Puts terms in one graph, and gives their roots. The largest graph is taken over if nothing else uses
/// it, so that building a deep term from the inside out takes linear time.
fn gather(terms: impl IntoIterator<Item: IntoTerm>) -> (Graph, Vec<usize>) {
    let terms: Vec<Term> = terms.into_iter().map(IntoTerm::into_term).collect();
    let largest = terms.iter().map(|term| &term.graph).max_by_key(|graph| graph.0.len()).cloned();
    let Some(largest) = largest else { return (Graph(Vec::new()), Vec::new()) };
    let is_inside = |term: &Term| Arc::ptr_eq(&term.graph, &largest);
    let places: Vec<Result<usize, Term>> =
        terms.into_iter().map(|term| if is_inside(&term) { Ok(term.root) } else { Err(term) }).collect();
    let (mut graph, shared) = match Arc::try_unwrap(largest) {
        Ok(graph) => (graph, None),
        Err(shared) => (Graph(Vec::new()), Some(shared)),
    };
    let mut copies = HashMap::default();
    let roots = places.into_iter().map(|place| match (place, &shared) {
        (Ok(root), None) => root,
        (Ok(root), Some(shared)) => *copies.entry(root).or_insert_with(|| graph.append(shared, root)),
        (Err(term), _) => graph.append(&term.graph, term.root),
    });
    let roots = roots.collect();
    (graph, roots)
}

impl PartialEq for Term {
    fn eq(&self, other: &Term) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Term {}

/// The standard order of terms, as `compare/3` has it in the default dialect, with variables in the order of
/// their names. It is a total order on cyclic terms too.
impl Ord for Term {
    fn cmp(&self, other: &Term) -> Ordering {
        order::compare((&self.graph, self.root), (&other.graph, other.root))
    }
}

impl PartialOrd for Term {
    fn partial_cmp(&self, other: &Term) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Hash for Term {
    fn hash<H: Hasher>(&self, state: &mut H) {
        order::hash((&self.graph, self.root), state);
    }
}
