//! Which files of the library an engine has loaded, and which its relatives have.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

const WORDS: usize = 4;
const WORD: usize = u64::BITS as usize;

/// Each file has the bit of its position in the catalogue.
#[derive(Clone, Default)]
pub struct Libraries {
    own: [u64; WORDS],
    /// Shared by an engine and all its forks.
    of_any: Arc<[AtomicU64; WORDS]>,
}

impl Libraries {
    pub fn add(&mut self, file: usize) {
        self.own[file / WORD] |= 1 << (file % WORD);
        self.of_any[file / WORD].fetch_or(1 << (file % WORD), Ordering::Relaxed);
    }

    fn lacking(&self, word: usize) -> u64 {
        self.of_any[word].load(Ordering::Relaxed) & !self.own[word]
    }

    /// Whether another engine has loaded a file, and this one has not.
    pub fn lacks(&self, file: usize) -> bool {
        self.lacking(file / WORD) >> (file % WORD) & 1 == 1
    }

    pub fn lacks_any(&self) -> bool {
        (0..WORDS).any(|word| self.lacking(word) != 0)
    }
}
