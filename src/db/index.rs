//! Chains of clauses, in clause order, that have the same key.

use crate::term::{Cell, Coverage, SharedMap, SharedVec};

/// The position of no clause.
pub(super) const NONE: u32 = u32::MAX;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    Front,
    Back,
}

#[derive(Clone, Copy, Default)]
struct Link {
    previous: u32,
    next: u32,
}

/// A doubly linked list. Erased clauses stay in it for as long as a running call can see them.
#[derive(Clone, Copy)]
pub(super) struct Chain {
    /// Where a new call starts, so that it does not pass over a run of erased clauses.
    pub first_live: u32,
    pub last: u32,
    pub live: u32,
}

impl Default for Chain {
    fn default() -> Chain {
        Chain { first_live: NONE, last: NONE, live: 0 }
    }
}

/// What the keys of an index are made from.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Basis {
    #[default]
    Nothing,
    Argument(usize),
    /// All the arguments, with their insides.
    Deep(Coverage),
}

#[derive(Clone, Default)]
pub(super) struct Index {
    pub basis: Basis,
    /// By the position of each clause.
    links: SharedVec<Link, 64>,
    keyed: SharedMap<Chain>,
    /// The clauses that have a variable in place of a key.
    pub unkeyed: Chain,
}

impl Index {
    pub fn new(basis: Basis) -> Index {
        Index { basis, ..Index::default() }
    }

    #[inline]
    pub fn chain(&self, key: Cell) -> Chain {
        self.keyed.get(key).unwrap_or_default()
    }

    #[inline]
    pub fn next(&self, position: u32) -> u32 {
        self.links[position as usize].next
    }

    pub fn previous(&self, position: u32) -> u32 {
        self.links[position as usize].previous
    }

    /// Adds a live clause. The front is just before the first live one: no call sees both the new clause
    /// and one that was erased earlier, so their order does not matter.
    pub fn insert(&mut self, position: u32, key: Option<Cell>, end: End) {
        let Index { links, keyed, unkeyed, .. } = self;
        let chain = key.map_or(unkeyed, |key| keyed.entry(key));
        let next = if end == End::Front { chain.first_live } else { NONE };
        let before_next = if next == NONE { &mut chain.last } else { &mut links[next as usize].previous };
        let previous = std::mem::replace(before_next, position);
        if previous != NONE {
            links[previous as usize].next = position;
        }
        links[position as usize] = Link { previous, next };
        if chain.first_live == next {
            chain.first_live = position;
        }
        chain.live += 1;
    }

    /// Notes that a clause has been erased.
    pub fn retire(&mut self, key: Option<Cell>, is_live: impl Fn(u32) -> bool) {
        let Index { links, keyed, unkeyed, .. } = self;
        let chain = key.map_or(unkeyed, |key| keyed.entry(key));
        chain.live -= 1;
        while chain.first_live != NONE && !is_live(chain.first_live) {
            chain.first_live = links[chain.first_live as usize].next;
        }
    }

    /// Takes out an erased clause.
    pub fn remove(&mut self, position: u32, key: Option<Cell>) {
        let Link { previous, next } = self.links[position as usize];
        if previous != NONE {
            self.links[previous as usize].next = next;
        }
        if next != NONE {
            self.links[next as usize].previous = previous;
            return;
        }
        match key {
            Some(key) if previous == NONE => self.keyed.remove(key),
            Some(key) => self.keyed.entry(key).last = previous,
            None => self.unkeyed.last = previous,
        }
    }

    #[inline]
    pub fn take_copied(&mut self) -> usize {
        self.links.take_copied() + self.keyed.take_copied()
    }
}
