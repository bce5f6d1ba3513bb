//! A part of a structure that forks share, which is copied when it is first changed.

use std::ops::Deref;
use std::sync::Arc;
use std::sync::atomic::{Ordering, fence};

/// An `Arc` that has no weak references. So a write needs only to read its count, where `Arc::make_mut` would lock it.
pub(super) struct Piece<T: ?Sized>(Arc<T>);

impl<T: ?Sized> Clone for Piece<T> {
    fn clone(&self) -> Self {
        Piece(self.0.clone())
    }
}

impl<T: ?Sized> Deref for Piece<T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T: ?Sized> Piece<T> {
    pub fn fetch(&self) {
        std::hint::black_box(Arc::strong_count(&self.0));
    }
}

impl<T: Default, const N: usize> Default for Piece<[T; N]> {
    #[cold]
    fn default() -> Self {
        Piece(Arc::new(std::array::from_fn(|_| T::default())))
    }
}

impl<T> FromIterator<T> for Piece<[T]> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Piece(items.into_iter().collect())
    }
}

/// What a piece can hold.
pub(super) trait Contents {
    fn copy(&self) -> Arc<Self>;
}

impl<T: Clone, const N: usize> Contents for [T; N] {
    fn copy(&self) -> Arc<Self> {
        Arc::new(self.clone())
    }
}

impl<T: Clone> Contents for [T] {
    fn copy(&self) -> Arc<Self> {
        self.into()
    }
}

impl<T: Contents + ?Sized> Piece<T> {
    /// The contents, to be changed. If they have to be copied first, their size is added to `copied`.
    #[inline(always)]
    pub fn own(&mut self, copied: &mut usize) -> &mut T {
        self.own_node(copied, |_| {})
    }

    /// The same, for contents that are pieces. Counting a reference waits for memory, one at a time, so a copy first has
    /// `fetch` read all their counts.
    #[inline(always)]
    pub fn own_node(&mut self, copied: &mut usize, fetch: fn(&T)) -> &mut T {
        if Arc::strong_count(&self.0) > 1 {
            fetch(self);
            self.detach(copied);
        }
        fence(Ordering::Acquire);
        // SAFETY: this is the only reference, and it is borrowed. The fence follows the reads of those that are gone.
        unsafe { &mut *Arc::as_ptr(&self.0).cast_mut() }
    }

    #[cold]
    #[inline(never)]
    fn detach(&mut self, copied: &mut usize) {
        *copied += size_of_val::<T>(self);
        self.0 = self.0.copy();
    }
}
