//! A vector that forks share.

use std::ops::{Index, IndexMut};
use std::sync::Arc;

/// How many chunks make a group.
const GROUP: usize = 64;

type Group<T, const CHUNK: usize> = [Arc<[T; CHUNK]>; GROUP];

/// A vector that is cloned in constant time. It is a tree of three levels, and a write copies only the path
/// to the chunk that it touches.
#[derive(Clone, Default)]
pub struct SharedVec<T, const CHUNK: usize = 128> {
    groups: Arc<Vec<Arc<Group<T, CHUNK>>>>,
    len: usize,
}

impl<T: Clone + Default, const CHUNK: usize> SharedVec<T, CHUNK> {
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn get(&self, index: usize) -> Option<&T> {
        (index < self.len).then(|| &self[index])
    }

    /// Pads the vector with default values until it has at least `len`.
    pub fn grow_to(&mut self, len: usize) {
        while self.groups.len() * GROUP * CHUNK < len {
            let blank = Arc::new(std::array::from_fn(|_| T::default()));
            Arc::make_mut(&mut self.groups).push(Arc::new(std::array::from_fn(|_| blank.clone())));
        }
        self.len = self.len.max(len);
    }

    pub fn iter(&self) -> impl Iterator<Item = &T> {
        self.groups.iter().flat_map(|group| group.iter()).flat_map(|chunk| chunk.iter()).take(self.len)
    }

    /// Copies all that is shared, and checks for that once a chunk rather than once an item.
    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut T> {
        let groups = Arc::make_mut(&mut self.groups).iter_mut();
        let chunks = groups.flat_map(|group| Arc::make_mut(group).iter_mut());
        chunks.flat_map(|chunk| Arc::make_mut(chunk).iter_mut()).take(self.len)
    }
}

impl<T, const CHUNK: usize> Index<usize> for SharedVec<T, CHUNK> {
    type Output = T;

    #[inline]
    fn index(&self, index: usize) -> &T {
        &self.groups[index / CHUNK / GROUP][index / CHUNK % GROUP][index % CHUNK]
    }
}

impl<T: Clone, const CHUNK: usize> IndexMut<usize> for SharedVec<T, CHUNK> {
    fn index_mut(&mut self, index: usize) -> &mut T {
        let group = Arc::make_mut(&mut Arc::make_mut(&mut self.groups)[index / CHUNK / GROUP]);
        &mut Arc::make_mut(&mut group[index / CHUNK % GROUP])[index % CHUNK]
    }
}
