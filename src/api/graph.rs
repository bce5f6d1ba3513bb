//! Terms outside any engine, as a flat list of nodes. Cycles and shared parts stay as they are.

use std::borrow::Cow;
use std::sync::Arc;

use dashu_int::IBig;
use dashu_ratio::RBig;

use crate::term::{Cell, Opaque};

pub(super) type IndexSet<T> = indexmap::IndexSet<T, foldhash::fast::RandomState>;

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
    /// What tells names apart, and puts them in order.
    pub fn key(&self) -> Option<&str> {
        if let Name::Text(text) = self { Some(text) } else { None }
    }

    pub fn text(&self) -> &str {
        self.key().unwrap_or("[]")
    }
}

/// A small integer, or the number of a node.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Part(i64);

impl Part {
    #[inline]
    pub fn of_node(number: usize) -> Part {
        Part((number as i64) << 1)
    }

    /// Only an integer that fits a cell is a part.
    #[inline]
    pub fn of_integer(value: i64) -> Option<Part> {
        Cell::try_int(value).map(|_| Part(value << 1 | 1))
    }

    #[inline]
    pub fn node(self) -> Option<usize> {
        (self.0 & 1 == 0).then_some(self.0 as usize >> 1)
    }

    #[inline]
    pub fn integer(self) -> Option<i64> {
        (self.0 & 1 == 1).then_some(self.0 >> 1)
    }

    /// The same, once so many nodes have been put before those of its graph.
    #[inline]
    pub fn shifted(self, nodes: usize) -> Part {
        self.node().map_or(self, |number| Part::of_node(number + nodes))
    }
}

/// A term of a graph: a part, or what is left of a list after some items.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Spot {
    pub part: Part,
    pub skipped: usize,
}

impl From<Part> for Spot {
    #[inline]
    fn from(part: Part) -> Spot {
        Spot { part, skipped: 0 }
    }
}

#[derive(Clone)]
pub(super) enum Node {
    /// A name, and the copy from the heap that it is from. Each copy names its variables alike.
    Variable(Arc<str>, Option<Opaque>),
    /// An integer that is no part.
    Big(IBig),
    /// One that is no integer.
    Rational(Box<RBig>),
    /// Its bits, so that every float equals itself.
    Float(u64),
    Atom(Name),
    String(Arc<str>),
    Handle(Opaque),
    /// A name, and one or more arguments.
    Compound(Name, Box<[Part]>),
    /// One or more items, and then the tail.
    List(Box<[Part]>),
}

/// What a term is, apart from its arguments.
#[derive(Hash)]
pub(super) enum Top<'g> {
    Variable(&'g str),
    Integer(Cow<'g, IBig>),
    Rational(&'g RBig),
    Float(u64),
    /// The [`Name::key`].
    Atom(Option<&'g str>),
    String(&'g str),
    Handle(&'g Opaque),
    Compound(Option<&'g str>, usize),
}

impl Node {
    fn parts_mut(&mut self) -> &mut [Part] {
        if let Node::Compound(_, parts) | Node::List(parts) = self { parts } else { &mut [] }
    }
}

#[derive(Default)]
pub(super) struct Graph(pub Vec<Node>);

impl Graph {
    #[inline]
    pub fn node(&self, spot: Spot) -> Option<&Node> {
        Some(&self.0[spot.part.node()?])
    }

    pub fn top(&self, spot: Spot) -> Top<'_> {
        match self.node(spot) {
            None => Top::Integer(Cow::Owned(spot.part.integer().unwrap_or_default().into())),
            Some(Node::Variable(name, _)) => Top::Variable(name),
            Some(Node::Big(value)) => Top::Integer(Cow::Borrowed(value)),
            Some(Node::Rational(value)) => Top::Rational(value),
            Some(&Node::Float(bits)) => Top::Float(bits),
            Some(Node::Atom(name)) => Top::Atom(name.key()),
            Some(Node::String(text)) => Top::String(text),
            Some(Node::Handle(opaque)) => Top::Handle(opaque),
            Some(Node::Compound(name, args)) => Top::Compound(name.key(), args.len()),
            Some(Node::List(_)) => Top::Compound(Some("."), 2),
        }
    }

    /// The arguments of a compound term, or the items and the tail of a list.
    #[inline]
    pub fn parts(&self, spot: Spot) -> &[Part] {
        if let Some(Node::Compound(_, parts) | Node::List(parts)) = self.node(spot) {
            &parts[spot.skipped..]
        } else {
            &[]
        }
    }

    pub fn args(&self, spot: Spot) -> impl ExactSizeIterator<Item = Spot> + DoubleEndedIterator {
        let arity = if let Some(Node::List(_)) = self.node(spot) { 2 } else { self.parts(spot).len() };
        (0..arity).map(move |n| self.arg(spot, n))
    }

    /// One of the arguments that a term has.
    pub fn arg(&self, spot: Spot, n: usize) -> Spot {
        match (self.node(spot), self.parts(spot)) {
            (Some(Node::List(_)), [_, _, _, ..]) if n == 1 => Spot { skipped: spot.skipped + 1, ..spot },
            (_, parts) => parts[n].into(),
        }
    }

    /// A term, and then the nodes that it leads to, each once.
    pub fn nodes_of(&self, root: Spot) -> IndexSet<Spot> {
        let (mut spots, mut done) =
            (IndexSet::with_capacity_and_hasher(self.0.len().min(8), Default::default()), 0);
        spots.insert(root);
        while let Some(&spot) = spots.get_index(done) {
            let nodes = self.parts(spot).iter().filter(|part| part.node().is_some());
            nodes.for_each(|&part| _ = spots.insert(part.into()));
            done += 1;
        }
        spots
    }

    pub fn push(&mut self, node: Node) -> Part {
        self.0.push(node);
        Part::of_node(self.0.len() - 1)
    }

    /// The part for a term of this graph, which gets a node if it is the rest of a list.
    pub fn part_for(&mut self, spot: Spot) -> Part {
        if spot.skipped == 0 { spot.part } else { self.push(Node::List(self.parts(spot).into())) }
    }

    /// Moves all of another graph to the end of this one, and gives the new root of a term of that.
    pub fn absorb(&mut self, mut other: Graph, root: Spot) -> Part {
        let (root, base) = (other.part_for(root), self.0.len());
        other.0.iter_mut().flat_map(Node::parts_mut).for_each(|part| *part = part.shifted(base));
        self.0.append(&mut other.0);
        root.shifted(base)
    }

    /// Copies a term of another graph to the end of this one, and gives its new root.
    pub fn append(&mut self, other: &Graph, root: Spot) -> Part {
        if other.parts(root).is_empty() {
            return other.node(root).map_or(root.part, |leaf| self.push(leaf.clone()));
        }
        let (spots, base) = (other.nodes_of(root), self.0.len());
        let moved = |&part: &Part| {
            let position = part.node().and_then(|_| spots.get_index_of(&Spot::from(part)));
            position.map_or(part, |position| Part::of_node(base + position))
        };
        self.0.extend(spots.iter().filter_map(|&spot| {
            let parts = other.parts(spot).iter().map(moved);
            Some(match other.node(spot)? {
                Node::Compound(name, _) => Node::Compound(name.clone(), parts.collect()),
                Node::List(_) => Node::List(parts.collect()),
                leaf => leaf.clone(),
            })
        }));
        Part::of_node(base)
    }
}
