//! Copying terms between a heap and a graph.

use foldhash::HashMap;

use super::graph::{ANONYMOUS, Graph, IndexSet, Name, Node, Part, Spot};
use crate::term::names::{atom, functor};
use crate::term::{Atom, Cell, Exhausted, Functor, Opaque, Store, Tag, View, Visits};

/// A variable of a graph that has been built on the heap.
pub(super) struct Variable<'g> {
    pub name: &'g str,
    pub origin: Option<&'g Opaque>,
    pub cell: Cell,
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
}

/// The terms of a heap that have got a node, by its number.
#[derive(Default)]
struct Numbering(IndexSet<Cell>);

impl Numbering {
    #[inline]
    fn part(&mut self, store: &Store, term: Cell) -> Part {
        let term = store.deref(term);
        term.as_int().and_then(Part::of_integer).unwrap_or_else(|| Part::of_node(self.0.insert_full(term).0))
    }

    /// The nodes of these terms and of their parts, with a stand-in for each variable. If `visits` is given, a list is one
    /// node, unless that shows that lists share their cells.
    fn nodes(&mut self, store: &Store, mut visits: Option<Visits<Cell>>) -> Option<Vec<Node>> {
        let (mut nodes, mut run) = (Vec::with_capacity(self.0.len()), Vec::new());
        while let Some(&cell) = self.0.get_index(nodes.len()) {
            nodes.push(match store.view(cell) {
                View::Var(_) => Node::Float(0),
                View::Int(value) => Node::Big(value.into()),
                View::Big(big) => Node::Big(big.value()),
                View::Rational(ratio) => Node::Rational(ratio.value().into()),
                View::Float(value) => Node::Float(value.to_bits()),
                View::Atom(atom) if let Some(opaque) = store.atoms.opaque(atom) => {
                    Node::Handle(opaque.clone())
                }
                View::Atom(atom) => Node::Atom(Name::of(store, atom)),
                View::String(text) => Node::String(text.into()),
                View::Compound(functor::DOT, _) if let Some(visits) = &mut visits => {
                    let mut rest = cell;
                    while let Some([item, tail]) = store.split_list(rest) {
                        if visits.seen(rest) {
                            return None;
                        }
                        run.push(self.part(store, item));
                        rest = store.deref(tail);
                    }
                    run.push(self.part(store, rest));
                    Node::List(run.drain(..).collect())
                }
                View::Compound(functor, args) => {
                    let args = args.iter().map(|&arg| self.part(store, arg)).collect();
                    if cell.tag() == Tag::List {
                        Node::List(args)
                    } else {
                        Node::Compound(Name::of(store, functor.name()), args)
                    }
                }
            });
        }
        Some(nodes)
    }
}

impl Graph {
    /// Copies terms from the heap, and gives their roots. `variable` is asked once for each.
    pub fn from_heap(
        store: &Store,
        terms: &[Cell],
        mut variable: impl FnMut(Cell) -> Node,
    ) -> (Graph, Vec<Part>) {
        let copy = |visits| {
            let mut numbering = Numbering(IndexSet::with_capacity_and_hasher(7, Default::default()));
            let roots = terms.iter().map(|&term| numbering.part(store, term)).collect();
            Some((numbering.nodes(store, visits)?, roots, numbering))
        };
        let copied = copy(Some(Visits::default())).or_else(|| copy(None));
        let (mut nodes, roots, Numbering(cells)) = copied.unwrap_or_default();
        for (node, &var) in nodes.iter_mut().zip(&cells).filter(|(_, cell)| cell.is_var()) {
            *node = variable(var);
        }
        (Graph(nodes), roots)
    }

    /// The most heap cells that the top of a term takes, or all of a list.
    fn cells(&self, spot: Spot) -> usize {
        2 + match self.node(spot) {
            Some(Node::String(text)) => text.len() / size_of::<Cell>(),
            Some(Node::Big(value)) => size_of_val(value.as_sign_words().1) / size_of::<Cell>(),
            Some(Node::Rational(it)) => {
                it.numerator().as_sign_words().1.len() + it.denominator().as_words().len()
            }
            Some(Node::List(_)) => 2 * self.parts(spot).len(),
            _ => self.parts(spot).len(),
        }
    }

    /// Builds that on the heap. The parts that are nodes have yet to be put in.
    fn build_top(&self, spot: Spot, store: &mut Store) -> Cell {
        let cell = |part: &Part| part.integer().map_or(Cell::NIL, Cell::int);
        match (self.node(spot), self.parts(spot)) {
            (Some(Node::Variable(..)), _) => store.new_var(),
            (Some(Node::Big(value)), _) => store.big(value),
            (Some(Node::Rational(value)), _) => store.rational(value),
            (Some(&Node::Float(bits)), _) => store.float(f64::from_bits(bits)),
            (Some(Node::Atom(name)), _) => name.intern(store).cell(),
            (Some(Node::String(text)), _) => store.string(text),
            (Some(Node::Handle(opaque)), _) => store.atoms.intern_opaque(opaque).cell(),
            (Some(Node::Compound(name, _)), args) => {
                let functor = Functor::new(name.intern(store), args.len());
                let term = store.most_general(functor);
                store.places(term).iter().zip(args).for_each(|(place, arg)| store.assign(place, cell(arg)));
                term
            }
            (Some(Node::List(_)), [items @ .., tail]) => {
                store.list_with_tail(items.iter().map(cell), cell(tail))
            }
            _ => cell(&spot.part),
        }
    }

    /// Builds a term on the heap. Gives it, and its variables.
    pub fn to_heap(&self, root: Spot, store: &mut Store) -> Result<(Cell, Vec<Variable<'_>>), Exhausted> {
        if self.parts(root).is_empty() && !matches!(self.node(root), Some(Node::Variable(..))) {
            store.reserve(self.cells(root))?;
            return Ok((self.build_top(root, store), Vec::new()));
        }
        let spots = self.nodes_of(root);
        store.reserve(spots.iter().map(|&spot| self.cells(spot)).sum())?;
        // A variable that the host has named is the first of that name, wherever that is from.
        let mut origins = HashMap::default();
        for &spot in &spots {
            if let Some(Node::Variable(name, Some(origin))) = self.node(spot) {
                origins.entry(name).or_insert(origin);
            }
        }
        let (mut named, mut variables) = (HashMap::default(), Vec::new());
        let build = |&spot: &Spot| match (self.node(spot), self.build_top(spot, store)) {
            (Some(Node::Variable(name, origin)), fresh) => {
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
        let cells: Vec<Cell> = spots.iter().map(build).collect();
        let built =
            |&part: &Part| Some(cells[spots.get_index_of(&Spot::from(part.node().and(Some(part))?))?]);
        for (&spot, &top) in spots.iter().zip(&cells) {
            let (parts, is_list) = (self.parts(spot), matches!(self.node(spot), Some(Node::List(_))));
            let mut places = store.places(top);
            for (n, part) in parts.iter().enumerate() {
                let is_tail = n + 1 == parts.len();
                if is_list && n > 0 && !is_tail {
                    places = store.places(store.get(places.at(1)));
                }
                if let Some(cell) = built(part) {
                    store.assign(places.at(if is_list { is_tail.into() } else { n }), cell);
                }
            }
        }
        Ok((cells[0], variables))
    }
}
