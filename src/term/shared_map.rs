//! A map from the keys of an index, which forks share.

use std::num::NonZeroU64;

use super::Cell;
use super::piece::Piece;

/// How many bits of a hash a branch uses, from the top down.
const BITS: u32 = 4;
/// The most slots that a page has. One that needs more becomes a branch.
const MOST_SLOTS: usize = 64;

type Slot<V> = Option<(NonZeroU64, V)>;

/// A map that is cloned in constant time, and that no write ever has to rehash whole: a trie of small hash tables.
/// One pair of keys has the same entry, as any two keys of an index may.
#[derive(Clone)]
pub struct SharedMap<V> {
    root: Node<V>,
    copied: usize,
}

#[derive(Clone, Default)]
enum Node<V> {
    #[default]
    Empty,
    /// Its size is a power of two. An entry lies at its [`home`] or follows that without a gap, and a slot is always free.
    Page {
        slots: Piece<[Slot<V>]>,
        count: u8,
    },
    Branch(Piece<[Node<V>; 1 << BITS]>),
}

/// Each step can be undone, so the hashes of different keys part within a few branches.
#[inline(always)]
fn hash_of(key: Cell) -> NonZeroU64 {
    let mix = |bits: u64| (bits ^ bits >> 32).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    NonZeroU64::new(mix(mix(key.bits()))).unwrap_or(NonZeroU64::MIN)
}

#[inline(always)]
fn child(hash: NonZeroU64, depth: u32) -> usize {
    (hash.get().rotate_left(BITS * (depth + 1)) % (1 << BITS)) as usize
}

#[inline(always)]
fn home<V>(slots: &[Slot<V>], hash: NonZeroU64) -> usize {
    (hash.get() >> 24) as usize & (slots.len() - 1)
}

/// The slot that has a hash, or else the one that would get it.
#[inline(always)]
fn slot_for<V>(slots: &[Slot<V>], hash: NonZeroU64) -> usize {
    let mut at = home(slots, hash);
    while slots[at].as_ref().is_some_and(|(own, _)| *own != hash) {
        at = (at + 1) & (slots.len() - 1);
    }
    at
}

#[cold]
fn fetch<V>(children: &[Node<V>; 1 << BITS]) {
    for child in children {
        match child {
            Node::Empty => {}
            Node::Page { slots, .. } => slots.fetch(),
            Node::Branch(children) => children.fetch(),
        }
    }
}

fn has_room(slots: usize, count: usize) -> bool {
    4 * count <= 3 * slots
}

impl<V: Copy> Node<V> {
    /// A page for some entries and one more.
    fn page(entries: impl Iterator<Item = (NonZeroU64, V)> + Clone) -> Node<V> {
        let count = entries.clone().count();
        let size = (4 * (count + 1)).div_ceil(3).next_power_of_two().clamp(4, MOST_SLOTS);
        let mut piece: Piece<[Slot<V>]> = (0..size).map(|_| None).collect();
        let slots = piece.own(&mut 0);
        entries.for_each(|entry| slots[slot_for(slots, entry.0)] = Some(entry));
        Node::Page { slots: piece, count: count as u8 }
    }

    #[cold]
    fn grow(&mut self, depth: u32) {
        let slots = if let Node::Page { slots, .. } = self { &slots[..] } else { &[] };
        let entries = slots.iter().flatten().copied();
        *self = if slots.len() < MOST_SLOTS {
            Node::page(entries)
        } else {
            let mut branch = Piece::<[Node<V>; _]>::default();
            for (n, node) in branch.own(&mut 0).iter_mut().enumerate() {
                *node = Node::page(entries.clone().filter(|&(hash, _)| child(hash, depth) == n));
            }
            Node::Branch(branch)
        };
    }
}

impl<V> Default for SharedMap<V> {
    fn default() -> Self {
        SharedMap { root: Node::Empty, copied: 0 }
    }
}

impl<V: Copy + Default> SharedMap<V> {
    #[inline]
    pub fn get(&self, key: Cell) -> Option<V> {
        let (hash, mut node, mut depth) = (hash_of(key), &self.root, 0);
        while let Node::Branch(children) = node {
            (node, depth) = (&children[child(hash, depth)], depth + 1);
        }
        let Node::Page { slots, .. } = node else { return None };
        slots[slot_for(slots, hash)].map(|(_, value)| value)
    }

    /// The value of a key, which gets the default if it has none.
    #[inline]
    pub fn entry(&mut self, key: Cell) -> &mut V {
        let (hash, copied, mut node, mut depth) = (hash_of(key), &mut self.copied, &mut self.root, 0);
        loop {
            match node {
                Node::Branch(_) => {}
                Node::Page { slots, count } if has_room(slots.len(), usize::from(*count) + 1) => {}
                _ => {
                    node.grow(depth);
                    continue;
                }
            }
            match node {
                Node::Branch(children) => {
                    (node, depth) = (&mut children.own_node(copied, fetch)[child(hash, depth)], depth + 1);
                }
                Node::Page { slots, count } => {
                    let slots = slots.own(copied);
                    let slot = &mut slots[slot_for(slots, hash)];
                    *count += u8::from(slot.is_none());
                    return &mut slot.get_or_insert((hash, V::default())).1;
                }
                Node::Empty => unreachable!("it has grown"),
            }
        }
    }

    pub fn remove(&mut self, key: Cell) {
        let (hash, copied, mut node, mut depth) = (hash_of(key), &mut self.copied, &mut self.root, 0);
        while let Node::Branch(children) = node {
            (node, depth) = (&mut children.own_node(copied, fetch)[child(hash, depth)], depth + 1);
        }
        let Node::Page { slots, count } = node else { return };
        let slots = slots.own(copied);
        let mut at = slot_for(slots, hash);
        *count -= u8::from(slots[at].take().is_some());
        // The entries after the gap may belong before it.
        while let next = (at + 1) & (slots.len() - 1)
            && let Some(entry) = slots[next].take()
        {
            slots[slot_for(slots, entry.0)] = Some(entry);
            at = next;
        }
    }

    /// As [`SharedVec::take_copied`](super::SharedVec::take_copied).
    #[inline]
    pub fn take_copied(&mut self) -> usize {
        std::mem::take(&mut self.copied)
    }
}
