//! A vector that forks share.

use std::ops::{Index, IndexMut};

use super::piece::Piece;

/// How many children a node has.
const FAN: usize = 32;

type Node<T> = Piece<[Option<T>; FAN]>;
type Branch<T, const LEAF: usize> = Node<Node<Piece<[T; LEAF]>>>;

#[cold]
fn fetch<T>(children: &[Option<Piece<T>>; FAN]) {
    children.iter().flatten().for_each(Piece::fetch);
}

/// A vector that is cloned in constant time. Past `LEAF` items it is a tree, and a write copies only the path to the
/// leaf that it touches. Items that have never been written may be missing.
#[derive(Clone)]
pub struct SharedVec<T, const LEAF: usize> {
    items: Items<T, LEAF>,
    copied: usize,
}

#[derive(Clone)]
enum Items<T, const LEAF: usize> {
    Few(Vec<T>),
    Many { branches: Piece<[Option<Branch<T, LEAF>>]>, len: usize },
}

impl<T, const LEAF: usize> Default for SharedVec<T, LEAF> {
    fn default() -> Self {
        SharedVec { items: Items::Few(Vec::new()), copied: 0 }
    }
}

impl<T, const LEAF: usize> SharedVec<T, LEAF> {
    /// One more than the last index that has been written.
    #[inline]
    pub fn len(&self) -> usize {
        match self.items {
            Items::Few(ref items) => items.len(),
            Items::Many { len, .. } => len,
        }
    }

    /// An item that has not been written is either missing or the default.
    #[inline(always)]
    pub fn get(&self, index: usize) -> Option<&T> {
        match &self.items {
            Items::Few(items) => items.get(index),
            Items::Many { branches, .. } => {
                let (leaf, twig) = (index / LEAF, index / LEAF / FAN);
                let branch = branches.get(twig / FAN)?.as_ref()?;
                Some(&branch[twig % FAN].as_ref()?[leaf % FAN].as_ref()?[index % LEAF])
            }
        }
    }

    /// The items that [`SharedVec::get`] finds.
    pub fn iter(&self) -> impl Iterator<Item = &T> {
        let (few, branches) = match &self.items {
            Items::Few(items) => (&items[..], &[][..]),
            Items::Many { branches, .. } => (&[][..], &branches[..]),
        };
        let twigs = branches.iter().flatten().flat_map(|branch| branch.iter().flatten());
        few.iter().chain(twigs.flat_map(|twig| twig.iter().flatten()).flat_map(|leaf| leaf.iter()))
    }

    /// The bytes that writes have copied since this was last asked, because they were shared.
    #[inline]
    pub fn take_copied(&mut self) -> usize {
        std::mem::take(&mut self.copied)
    }
}

impl<T: Clone + Default, const LEAF: usize> SharedVec<T, LEAF> {
    pub fn push(&mut self, item: T) {
        let end = self.len();
        self[end] = item;
    }

    /// Makes sure that an index is that of one of few items, or lies within a branch.
    #[inline(never)]
    fn make_room(&mut self, index: usize) {
        match &mut self.items {
            Items::Few(items) if index < LEAF => {
                // Many a vector never has a second item.
                items.reserve_exact(usize::from(items.is_empty()));
                items.resize_with(index + 1, T::default);
            }
            Items::Few(items) => {
                let items = std::mem::take(items);
                let branches = (0..=index / LEAF / FAN / FAN).map(|_| None).collect();
                self.items = Items::Many { branches, len: 0 };
                items.into_iter().for_each(|item| self.push(item));
            }
            Items::Many { branches, .. } => {
                *branches = (0..=index / LEAF / FAN / FAN).map(|at| branches.get(at)?.clone()).collect();
            }
        }
    }
}

impl<T: Clone + Default, const LEAF: usize> FromIterator<T> for SharedVec<T, LEAF> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        let mut all = SharedVec::default();
        items.into_iter().for_each(|item| all.push(item));
        all
    }
}

impl<T, const LEAF: usize> Index<usize> for SharedVec<T, LEAF> {
    type Output = T;

    #[inline(always)]
    fn index(&self, index: usize) -> &T {
        self.get(index).expect("the item has been written")
    }
}

/// The vector grows to have any index that is written.
impl<T: Clone + Default, const LEAF: usize> IndexMut<usize> for SharedVec<T, LEAF> {
    #[inline]
    fn index_mut(&mut self, index: usize) -> &mut T {
        let room = match &self.items {
            Items::Few(items) => items.len(),
            Items::Many { branches, .. } => branches.len() * FAN * FAN * LEAF,
        };
        if index >= room {
            self.make_room(index);
        }
        match &mut self.items {
            Items::Few(items) => &mut items[index],
            Items::Many { branches, len } => {
                let (leaf, twig, copied) = (index / LEAF, index / LEAF / FAN, &mut self.copied);
                *len = (*len).max(index + 1);
                let twigs = branches.own(copied)[twig / FAN].get_or_insert_default().own_node(copied, fetch);
                let leaves = twigs[twig % FAN].get_or_insert_default().own_node(copied, fetch);
                &mut leaves[leaf % FAN].get_or_insert_default().own(copied)[index % LEAF]
            }
        }
    }
}
