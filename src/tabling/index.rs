//! A hash index of terms that are kept elsewhere.

use hashbrown::HashTable;

use crate::term::Image;

/// The image of a term, and its hash.
#[derive(Clone, Copy)]
pub(super) struct Key<'t> {
    pub image: &'t Image,
    pub hash: u32,
}

/// The hash and the number of each term. With the hash at hand, it grows without a look at the terms.
#[derive(Default)]
pub(super) struct Index(HashTable<(u32, u32)>);

/// The table uses both ends of a hash.
#[inline]
fn widened(hash: u32) -> u64 {
    u64::from(hash) << u32::BITS | u64::from(hash)
}

impl Key<'_> {
    #[inline]
    pub fn new(image: &Image) -> Key<'_> {
        Key { image, hash: image.local_hash() }
    }
}

impl Index {
    /// The number of a term. `image_of` gives the term that has a number.
    #[inline]
    pub fn find<'t>(&self, key: Key, image_of: impl Fn(usize) -> &'t Image) -> Option<usize> {
        let is_it = |&(hash, number): &(u32, u32)| hash == key.hash && image_of(number as usize) == key.image;
        self.0.find(widened(key.hash), is_it).map(|&(_, number)| number as usize)
    }

    /// Adds a term that is not there.
    #[inline]
    pub fn insert(&mut self, key: Key, number: usize) {
        self.0.insert_unique(widened(key.hash), (key.hash, number as u32), |&(hash, _)| widened(hash));
    }

    pub fn remove(&mut self, key: Key, number: usize) {
        if let Ok(entry) = self.0.find_entry(widened(key.hash), |&(_, own)| own as usize == number) {
            entry.remove();
        }
    }

    pub fn bytes(&self) -> usize {
        2 * size_of::<(u32, u32)>() * self.0.len()
    }
}
