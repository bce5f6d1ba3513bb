//! Noticing that a traversal goes over the same ground.

use std::hash::Hash;

use foldhash::HashSet;

/// Nodes that a traversal may visit before any is remembered.
const UNWATCHED: usize = 1024;
/// After those, one node in this many is remembered.
const SAMPLE: usize = 61;

/// Makes a traversal end on cyclic and heavily shared terms, at little cost to others.
///
/// At first it only counts. Then it remembers a sample of the nodes, which must repeat within
/// `SAMPLE` times the term's true size. Only after a repeat does it remember every node.
pub struct Visits<K> {
    countdown: usize,
    repetitive: bool,
    nodes: Option<HashSet<K>>,
}

impl<K> Default for Visits<K> {
    #[inline(always)]
    fn default() -> Self {
        Visits { countdown: UNWATCHED, repetitive: false, nodes: None }
    }
}

impl<K: Hash + Eq> Visits<K> {
    /// Notes a visit. `true` means that the node was visited before; `false` means nothing.
    #[inline(always)]
    pub fn seen(&mut self, node: K) -> bool {
        self.countdown -= 1;
        self.countdown == 0 && self.remember(node)
    }

    #[cold]
    fn remember(&mut self, node: K) -> bool {
        let seen = !self.nodes.get_or_insert_default().insert(node);
        self.repetitive |= seen;
        self.countdown = if self.repetitive { 1 } else { SAMPLE };
        seen
    }
}
