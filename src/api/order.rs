//! Comparing and hashing owned terms. Both see a term as the tree that it unfolds to, however it is shared.

use std::cmp::Ordering;
use std::collections::VecDeque;
use std::collections::hash_map::Entry;
use std::hash::{DefaultHasher, Hash, Hasher};

use foldhash::{HashMap, HashSet};

use super::graph::{Graph, Node};
use crate::term::compare_integer_with_float;

/// A term, as its graph and its root.
type Place<'g> = (&'g Graph, usize);

/// The standard order. Where cycles keep that from ever reaching a difference, the shallowest one decides.
pub(super) fn compare(a: Place, b: Place) -> Ordering {
    compare_depth_first(a, b).unwrap_or_else(|| compare_breadth_first(a, b))
}

/// `None` if it would go round a cycle for ever.
fn compare_depth_first((left, a): Place, (right, b): Place) -> Option<Ordering> {
    if left.0[a].args().is_empty() {
        return Some(compare_tops(&left.0[a], &right.0[b]));
    }
    let (mut work, mut is_finished) = (vec![(a, b, false)], HashMap::default());
    while let Some((a, b, is_leaving)) = work.pop() {
        let (x, y) = (&left.0[a], &right.0[b]);
        let order = compare_tops(x, y);
        if order.is_ne() {
            return Some(order);
        } else if x.args().is_empty() {
            continue;
        }
        match is_finished.entry((a, b)) {
            Entry::Occupied(mut known) if is_leaving => _ = known.insert(true),
            Entry::Occupied(known) if *known.get() => {}
            Entry::Occupied(_) => return None,
            Entry::Vacant(new) => {
                new.insert(false);
                work.push((a, b, true));
                work.extend(x.args().iter().zip(y.args()).rev().map(|(&a, &b)| (a, b, false)));
            }
        }
    }
    Some(Ordering::Equal)
}

fn compare_breadth_first((left, a): Place, (right, b): Place) -> Ordering {
    let (mut work, mut seen) = (VecDeque::from([(a, b)]), HashSet::default());
    while let Some((a, b)) = work.pop_front() {
        let (x, y) = (&left.0[a], &right.0[b]);
        let order = compare_tops(x, y);
        if order.is_ne() {
            return order;
        } else if !x.args().is_empty() && seen.insert((a, b)) {
            work.extend(x.args().iter().copied().zip(y.args().iter().copied()));
        }
    }
    Ordering::Equal
}

fn compare_tops(x: &Node, y: &Node) -> Ordering {
    // A float precedes an integer of the same value, and NaN precedes every number.
    let with_float = |integer, bits| {
        compare_integer_with_float(integer, f64::from_bits(bits))
            .unwrap_or(Ordering::Equal)
            .then(Ordering::Greater)
    };
    match (x, y) {
        (Node::Variable(x, _), Node::Variable(y, _)) | (Node::String(x), Node::String(y)) => x.cmp(y),
        (Node::Atom(x), Node::Atom(y)) => x.key().cmp(&y.key()),
        (Node::Integer(x), Node::Integer(y)) => x.cmp(y),
        (Node::Integer(x), &Node::Float(y)) => with_float(x, y),
        (&Node::Float(x), Node::Integer(y)) => with_float(y, x).reverse(),
        (&Node::Float(x), &Node::Float(y)) => {
            let (x, y) = (f64::from_bits(x), f64::from_bits(y));
            y.is_nan().cmp(&x.is_nan()).then(x.total_cmp(&y))
        }
        (Node::Handle(x), Node::Handle(y)) => x.address().cmp(&y.address()),
        (Node::Compound(f, xs), Node::Compound(g, ys)) => (xs.len(), f.key()).cmp(&(ys.len(), g.key())),
        _ => rank(x).cmp(&rank(y)),
    }
}

fn rank(node: &Node) -> u8 {
    match node {
        Node::Variable(..) => 0,
        Node::Integer(_) | Node::Float(_) => 1,
        Node::String(_) => 2,
        Node::Handle(_) => 3,
        Node::Atom(_) => 4,
        Node::Compound(..) => 5,
    }
}

/// Hashes all of a finite term, and only the top of a cyclic one.
pub(super) fn hash((graph, root): Place, state: &mut impl Hasher) {
    hash_top(&graph.0[root], state);
    if !graph.0[root].args().is_empty() {
        digest(graph, root).hash(state);
    }
}

/// A hash of the whole term, from those of its parts. `None` if it is cyclic.
fn digest(graph: &Graph, root: usize) -> Option<u64> {
    let (mut work, mut digests) = (vec![(root, false)], HashMap::<usize, Option<u64>>::default());
    while let Some((part, is_leaving)) = work.pop() {
        let node = &graph.0[part];
        if is_leaving {
            let mut state = DefaultHasher::new();
            hash_top(node, &mut state);
            // An argument that is not finished by now is one that this part lies within.
            node.args().iter().try_for_each(|arg| digests[arg].map(|digest| digest.hash(&mut state)))?;
            digests.insert(part, Some(state.finish()));
        } else if let Entry::Vacant(new) = digests.entry(part) {
            new.insert(None);
            work.push((part, true));
            work.extend(node.args().iter().map(|&arg| (arg, false)));
        }
    }
    digests[&root]
}

fn hash_top(node: &Node, state: &mut impl Hasher) {
    match node {
        Node::Compound(name, args) => (name, args.len()).hash(state),
        Node::Variable(name, _) => name.hash(state),
        leaf => leaf.hash(state),
    }
}
