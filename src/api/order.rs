//! Comparing and hashing owned terms. Both see a term as the tree that it unfolds to, however it is shared.

use std::cmp::Ordering;
use std::collections::VecDeque;
use std::collections::hash_map::Entry;
use std::hash::{DefaultHasher, Hash, Hasher};

use dashu_int::IBig;
use dashu_ratio::RBig;
use foldhash::{HashMap, HashSet};

use super::graph::{Graph, Spot, Top};
use crate::term::{compare_integer_with_float, compare_rational_with_float};

/// A term, as its graph and its root.
type Place<'g> = (&'g Graph, Spot);

/// The standard order. Where cycles keep that from ever reaching a difference, the shallowest one decides.
pub(super) fn compare(a: Place, b: Place) -> Ordering {
    compare_depth_first(a, b).unwrap_or_else(|| compare_breadth_first(a, b))
}

/// `None` if it would go round a cycle for ever.
fn compare_depth_first((left, a): Place, (right, b): Place) -> Option<Ordering> {
    if left.parts(a).is_empty() {
        return Some(compare_tops(left.top(a), right.top(b)));
    }
    let (mut work, mut is_finished) = (vec![(a, b, false)], HashMap::default());
    while let Some((a, b, is_leaving)) = work.pop() {
        let order = compare_tops(left.top(a), right.top(b));
        if order.is_ne() {
            return Some(order);
        } else if left.parts(a).is_empty() {
            continue;
        }
        match is_finished.entry((a, b)) {
            Entry::Occupied(mut known) if is_leaving => _ = known.insert(true),
            Entry::Occupied(known) if *known.get() => {}
            Entry::Occupied(_) => return None,
            Entry::Vacant(new) => {
                new.insert(false);
                work.push((a, b, true));
                work.extend(left.args(a).zip(right.args(b)).rev().map(|(a, b)| (a, b, false)));
            }
        }
    }
    Some(Ordering::Equal)
}

fn compare_breadth_first((left, a): Place, (right, b): Place) -> Ordering {
    let (mut work, mut seen) = (VecDeque::from([(a, b)]), HashSet::default());
    while let Some((a, b)) = work.pop_front() {
        let order = compare_tops(left.top(a), right.top(b));
        if order.is_ne() {
            return order;
        } else if !left.parts(a).is_empty() && seen.insert((a, b)) {
            work.extend(left.args(a).zip(right.args(b)));
        }
    }
    Ordering::Equal
}

fn compare_tops(x: Top, y: Top) -> Ordering {
    // A float precedes an integer of the same value, and NaN precedes every number.
    let with_float = |integer: &IBig, bits| {
        compare_integer_with_float(integer, f64::from_bits(bits))
            .unwrap_or(Ordering::Equal)
            .then(Ordering::Greater)
    };
    match (&x, &y) {
        (Top::Variable(x), Top::Variable(y)) | (Top::String(x), Top::String(y)) => x.cmp(y),
        (Top::Atom(x), Top::Atom(y)) => x.cmp(y),
        (Top::Integer(x), Top::Integer(y)) => x.cmp(y),
        (Top::Integer(x), &Top::Float(y)) => with_float(x, y),
        (&Top::Float(x), Top::Integer(y)) => with_float(y, x).reverse(),
        (Top::Rational(x), Top::Rational(y)) => x.cmp(y),
        (&Top::Rational(x), Top::Integer(y)) => x.cmp(&RBig::from(IBig::clone(y))),
        (Top::Rational(x), &Top::Float(y)) => compare_rational_with_float(x, f64::from_bits(y))
            .unwrap_or(Ordering::Equal)
            .then(Ordering::Greater),
        (Top::Integer(_) | Top::Float(_), Top::Rational(_)) => compare_tops(y, x).reverse(),
        (&Top::Float(x), &Top::Float(y)) => {
            let (x, y) = (f64::from_bits(x), f64::from_bits(y));
            y.is_nan().cmp(&x.is_nan()).then(x.total_cmp(&y))
        }
        (Top::Handle(x), Top::Handle(y)) => x.address().cmp(&y.address()),
        (Top::Compound(f, m), Top::Compound(g, n)) => (m, f).cmp(&(n, g)),
        _ => rank(&x).cmp(&rank(&y)),
    }
}

fn rank(top: &Top) -> u8 {
    match top {
        Top::Variable(_) => 0,
        Top::Integer(_) | Top::Rational(_) | Top::Float(_) => 1,
        Top::String(_) => 2,
        Top::Handle(_) => 3,
        Top::Atom(_) => 4,
        Top::Compound(..) => 5,
    }
}

/// Hashes all of a finite term, and only the top of a cyclic one.
pub(super) fn hash((graph, root): Place, state: &mut impl Hasher) {
    graph.top(root).hash(state);
    if !graph.parts(root).is_empty() {
        digest(graph, root).hash(state);
    }
}

/// A hash of the whole term, from those of its parts. `None` if it is cyclic.
fn digest(graph: &Graph, root: Spot) -> Option<u64> {
    let (mut work, mut digests) = (vec![(root, false)], HashMap::<Spot, Option<u64>>::default());
    while let Some((part, is_leaving)) = work.pop() {
        if is_leaving {
            let mut state = DefaultHasher::new();
            graph.top(part).hash(&mut state);
            // An argument that is not finished by now is one that this part lies within.
            graph.args(part).try_for_each(|arg| digests[&arg].map(|digest| digest.hash(&mut state)))?;
            digests.insert(part, Some(state.finish()));
        } else if let Entry::Vacant(new) = digests.entry(part) {
            new.insert(None);
            work.push((part, true));
            work.extend(graph.args(part).map(|arg| (arg, false)));
        }
    }
    digests[&root]
}
