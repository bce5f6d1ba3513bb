//! The owned term.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use foldhash::HashMap;

use super::graph::{Graph, Name, Node, Part, Spot, Top};
use super::order;
use super::transfer::Variable;
use crate::term::{Cell, Opaque, Store};

/// The name of the compound term that a dict is.
pub(super) const DICT: &str = "$dict";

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
    /// A small integer needs none.
    graph: Option<Arc<Graph>>,
    pub(super) root: Spot,
}

/// A Rust value that can be given to Prolog.
///
/// | Rust | Prolog |
/// |---|---|
/// | integers, floats | numbers |
/// | `bool` | `true`, `false` |
/// | `&str`, `String`, `char` | an atom |
/// | `Vec<T>`, `[T; N]`, `&[T]` | a list |
/// | `BTreeSet<T>`, `HashSet<T>` | a list in the standard order |
/// | `BTreeMap<K, V>`, `HashMap<K, V>` | a list of `K-V` in the standard order |
/// | `None`, `Some(x)` | `none`, `some(X)` |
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
    /// A rational that is no integer, such as `1r3`. See [`Term::rational`].
    Rational,
    /// A dict, such as `point{x: 1}`. See [`Term::dict`].
    Dict,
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
        let (graph, args) = gather(args);
        let name = Name::Text(name.into());
        Term::topped(
            graph,
            if args.is_empty() { Node::Atom(name) } else { Node::Compound(name, args.into()) },
        )
    }

    /// The list of these items.
    pub fn list(items: impl IntoIterator<Item: IntoTerm>) -> Term {
        let ((mut graph, mut parts), nil) = (gather(items), Node::Atom(Name::Nil { is_atom: false }));
        if parts.is_empty() {
            return Term::leaf(nil);
        }
        parts.push(graph.push(nil));
        Term::topped(graph, Node::List(parts.into()))
    }

    /// What the term is.
    pub fn kind(&self) -> Kind {
        match self.top() {
            Top::Variable(_) => Kind::Variable,
            Top::Integer(_) => Kind::Integer,
            Top::Rational(_) => Kind::Rational,
            Top::Float(_) => Kind::Float,
            Top::Atom(_) => Kind::Atom,
            Top::String(_) => Kind::String,
            Top::Compound(Some(DICT), arity) if arity % 2 == 1 => Kind::Dict,
            Top::Compound(..) => Kind::Compound,
            Top::Handle(_) => Kind::Handle,
        }
    }

    /// The name of an atom or a compound term.
    pub fn name(&self) -> Option<&str> {
        if let Top::Atom(key) | Top::Compound(key, _) = self.top() { Some(key.unwrap_or("[]")) } else { None }
    }

    /// The name of a variable. Those of an answer are `_G1`, `_G2` and so on.
    pub fn variable_name(&self) -> Option<&str> {
        if let Top::Variable(name) = self.top() { Some(name) } else { None }
    }

    /// The arguments of a compound term. Any other term has none.
    pub fn args(&self) -> impl ExactSizeIterator<Item = Term> + DoubleEndedIterator {
        self.graph().args(self.root).map(|arg| self.at(arg))
    }

    /// One argument, counted from 0.
    pub fn arg(&self, index: usize) -> Option<Term> {
        (index < self.args().len()).then(|| self.at(self.graph().arg(self.root, index)))
    }

    #[inline]
    pub(super) fn of_small(value: i64) -> Option<Term> {
        Some(Term { graph: None, root: Part::of_integer(value)?.into() })
    }

    pub(super) fn leaf(node: Node) -> Term {
        Term::of(Graph(vec![node]), Part::of_node(0))
    }

    pub(super) fn of(graph: Graph, root: Part) -> Term {
        Term { graph: root.node().map(|_| Arc::new(graph)), root: root.into() }
    }

    fn topped(mut graph: Graph, top: Node) -> Term {
        let root = graph.push(top);
        Term::of(graph, root)
    }

    #[inline]
    pub(super) fn graph(&self) -> &Graph {
        static EMPTY: Graph = Graph(Vec::new());
        self.graph.as_deref().unwrap_or(&EMPTY)
    }

    pub(super) fn node(&self) -> Option<&Node> {
        self.graph().node(self.root)
    }

    pub(super) fn top(&self) -> Top<'_> {
        self.graph().top(self.root)
    }

    pub(super) fn parts(&self) -> &[Part] {
        self.graph().parts(self.root)
    }

    /// How many arguments its parts have in all, if a shared part counts once.
    #[cfg(feature = "serde")]
    pub(super) fn size(&self) -> usize {
        self.graph().nodes_of(self.root).iter().map(|&spot| self.graph().parts(spot).len()).sum()
    }

    /// Keeps a value beside a new term, as a last node that nothing leads to.
    #[cfg(feature = "serde")]
    pub(super) fn with_note(mut self, note: impl std::any::Any + Send + Sync) -> Term {
        if let Some(graph) = self.graph.as_mut().and_then(Arc::get_mut) {
            graph.push(Node::Handle(Opaque(Arc::new(note))));
        }
        self
    }

    #[cfg(feature = "serde")]
    pub(super) fn note<T: std::any::Any>(&self) -> Option<&T> {
        if let Some(Node::Handle(Opaque(note))) = self.graph().0.last() { note.downcast_ref() } else { None }
    }

    /// Another term of the same graph.
    #[inline]
    pub(super) fn at(&self, root: Spot) -> Term {
        Term { graph: root.part.node().and_then(|_| self.graph.clone()), root }
    }

    /// The arguments, if the term has this name and so many.
    pub(super) fn args_of<const N: usize>(&self, name: &str) -> Option<[Term; N]> {
        let fits = self.args().len() == N && self.name() == Some(name);
        fits.then(|| std::array::from_fn(|n| self.at(self.graph().arg(self.root, n))))
    }

    /// The items of a proper list, in runs.
    pub(super) fn runs(&self) -> Option<Vec<&[Part]>> {
        let (graph, mut runs, mut rest) = (self.graph(), Vec::new(), self.root);
        // A list with more runs than the graph has nodes is a cycle.
        while matches!(graph.top(rest), Top::Compound(Some("."), 2)) && runs.len() <= graph.0.len() {
            let (&tail, items) = graph.parts(rest).split_last()?;
            runs.push(items);
            rest = tail.into();
        }
        matches!(graph.top(rest), Top::Atom(None)).then_some(runs)
    }

    #[cfg(feature = "serde")]
    pub(super) fn is_empty_list(&self) -> bool {
        matches!(self.top(), Top::Atom(None))
    }

    /// Copies a term from the heap. Its variables are `_G1`, `_G2` and so on.
    pub(super) fn from_heap(store: &Store, term: Cell) -> Term {
        Term::all_from_heap(store, &[term], "_G", |_, _| {}).remove(0)
    }

    /// The names of the variables start with `stem`. `note` is told each, with the origin that they all have.
    pub(super) fn all_from_heap(
        store: &Store,
        terms: &[Cell],
        stem: &str,
        mut note: impl FnMut(Cell, &Opaque),
    ) -> Vec<Term> {
        let (mut count, mut origin) = (0, None);
        let (graph, roots) = Graph::from_heap(store, terms, |var| {
            let origin = origin.get_or_insert_with(|| Opaque(Arc::new(())));
            note(var, origin);
            count += 1;
            Node::Variable(format!("{stem}{count}").into(), Some(origin.clone()))
        });
        let graph = (!graph.0.is_empty()).then(|| Arc::new(graph));
        let term = |root: Part| Term { graph: root.node().and_then(|_| graph.clone()), root: root.into() };
        roots.into_iter().map(term).collect()
    }

    pub(super) fn to_heap(&self, store: &mut Store) -> crate::error::Result<Cell> {
        Ok(self.to_heap_with_variables(store)?.0)
    }

    pub(super) fn to_heap_with_variables(
        &self,
        store: &mut Store,
    ) -> crate::error::Result<(Cell, Vec<Variable<'_>>)> {
        Ok(self.graph().to_heap(self.root, store)?)
    }
}

/// Puts terms in one graph, and gives their roots, with room for one more.
fn gather(terms: impl IntoIterator<Item: IntoTerm>) -> (Graph, Vec<Part>) {
    let terms = terms.into_iter().map(IntoTerm::into_term);
    let (mut roots, mut others) = (Vec::with_capacity(terms.size_hint().0 + 1), Vec::new());
    for Term { graph, root } in terms {
        if let Some(graph) = graph {
            others.push((roots.len(), graph, root));
        }
        roots.push(root.part);
    }
    (merge(others, &mut roots), roots)
}

/// Makes one graph of several, and puts the root of each term at its position. A graph that nothing else uses is moved, and
/// the largest is taken over, so that building a deep term from the inside out takes linear time.
fn merge(mut terms: Vec<(usize, Arc<Graph>, Spot)>, roots: &mut [Part]) -> Graph {
    let largest = terms.iter().map(|(_, graph, _)| graph).max_by_key(|graph| graph.0.len()).cloned();
    let Some(largest) = largest else { return Graph::default() };
    let inside = terms.extract_if(.., |(_, graph, _)| Arc::ptr_eq(graph, &largest));
    let inside: Vec<(usize, Spot)> = inside.map(|(position, _, root)| (position, root)).collect();
    let (mut graph, shared) = match Arc::try_unwrap(largest) {
        Ok(graph) => (graph, None),
        Err(shared) => (Graph::default(), Some(shared)),
    };
    let mut copies = HashMap::default();
    for (position, root) in inside {
        roots[position] = match &shared {
            Some(shared) => *copies.entry(root).or_insert_with(|| graph.append(shared, root)),
            None => graph.part_for(root),
        };
    }
    for (position, other, root) in terms {
        roots[position] = match Arc::try_unwrap(other) {
            Ok(other) => graph.absorb(other, root),
            Err(shared) => graph.append(&shared, root),
        };
    }
    graph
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
        order::compare((self.graph(), self.root), (other.graph(), other.root))
    }
}

impl PartialOrd for Term {
    fn partial_cmp(&self, other: &Term) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Hash for Term {
    fn hash<H: Hasher>(&self, state: &mut H) {
        order::hash((self.graph(), self.root), state);
    }
}
