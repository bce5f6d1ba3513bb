//! A vector that forks share.

use std::ops::{Index, IndexMut};
use std::sync::Arc;

const CHUNK: usize = 128;

/// A vector that is cloned in constant time. A write copies only the chunk that it touches.
#[derive(Clone, Default)]
pub struct SharedVec<T> {
    chunks: Arc<Vec<Arc<[T; CHUNK]>>>,
    len: usize,
}

impl<T: Clone + Default> SharedVec<T> {
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn get(&self, index: usize) -> Option<&T> {
        (index < self.len).then(|| &self[index])
    }

    /// Pads the vector with default values until it has at least `len`.
    pub fn grow_to(&mut self, len: usize) {
        while self.chunks.len() * CHUNK < len {
            Arc::make_mut(&mut self.chunks).push(Arc::new(std::array::from_fn(|_| T::default())));
        }
        self.len = self.len.max(len);
    }

    pub fn iter(&self) -> impl Iterator<Item = &T> {
        self.chunks.iter().flat_map(|chunk| chunk.iter()).take(self.len)
    }
}

impl<T> Index<usize> for SharedVec<T> {
    type Output = T;

    #[inline]
    fn index(&self, index: usize) -> &T {
        &self.chunks[index / CHUNK][index % CHUNK]
    }
}

impl<T: Clone> IndexMut<usize> for SharedVec<T> {
    fn index_mut(&mut self, index: usize) -> &mut T {
        &mut Arc::make_mut(&mut Arc::make_mut(&mut self.chunks)[index / CHUNK])[index % CHUNK]
    }
}
