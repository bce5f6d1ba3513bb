//! Whether the system would give what the memory account allows.
//!
//! It may not, as under `ulimit -v`, and most allocations abort the process when they are refused. So before the
//! account grows, it allocates with room to spare, in a way that can fail, and frees that untouched.

use std::hint::black_box;
use std::sync::atomic::{AtomicUsize, Ordering};

/// An account of this size is taken for granted.
const GRANTED: usize = 256 << 10;

/// So much stays assured, so that a small program does not ask again after each collection.
const KEPT: usize = 8 << 20;

/// Room for what no account sees coming, such as a library that is loaded or the report of an error.
const RESERVE: usize = 4 << 20;

/// A system may refuse one huge block, although it would give as much in pieces.
const LARGEST_PIECE: usize = 256 << 20;

pub struct Backing {
    /// How large the account may grow without asking. It is atomic only so that threads can share an idle engine.
    assured: AtomicUsize,
    /// Whether the system has refused more, which makes that size the limit.
    is_limit: bool,
}

impl Default for Backing {
    fn default() -> Backing {
        Backing::of(GRANTED)
    }
}

impl Backing {
    pub fn of(assured: usize) -> Backing {
        Backing { assured: AtomicUsize::new(assured), is_limit: false }
    }

    /// A fork starts with an account that is backed already, and with some room.
    pub fn for_fork(&self, inherited: usize) -> Backing {
        // The base asks for that room once, so that each of its forks need not.
        self.covers(inherited, inherited / 2);
        Backing::of(inherited.saturating_mul(2).min(self.assured()).max(GRANTED))
    }

    #[inline]
    pub fn assured(&self) -> usize {
        self.assured.load(Ordering::Relaxed)
    }

    #[inline]
    pub fn limit(&self) -> usize {
        if self.is_limit { self.assured() } else { usize::MAX }
    }

    /// Whether an account of `used` bytes can grow by `more`.
    #[inline]
    pub fn covers(&self, used: usize, more: usize) -> bool {
        let size = used.saturating_add(more);
        size <= self.assured() || self.extend(used, size.saturating_add(size / 8))
    }

    /// Stays ahead of the account, so that a limit is found while there is room to collect and to raise an error.
    /// What the account has given up is asked for anew, since it may still be held for another purpose.
    #[inline]
    pub fn follow(&mut self, used: usize) {
        let enough = used.saturating_mul(2).max(GRANTED);
        if enough < self.assured() && (self.assured() > KEPT || self.is_limit) {
            *self = Backing::of(enough);
        } else if !self.is_limit && used > self.assured() / 4 * 3 {
            self.is_limit = !self.extend(used, used.saturating_add(used / 2));
        }
    }

    /// A refusal need not outlast a collection.
    pub fn ask_again(&mut self, used: usize) {
        if self.is_limit {
            self.is_limit = !self.extend(used, used.max(self.assured()) / 2 * 3);
        }
    }

    /// Beside the growth itself, a vector or a table may double, and work on a term takes scratch space of its size.
    #[cold]
    fn extend(&self, used: usize, size: usize) -> bool {
        let bytes = (size - used).saturating_add(size).saturating_mul(2).saturating_add(RESERVE);
        let is_given = system_would_give(bytes, size.saturating_mul(2).clamp(GRANTED, LARGEST_PIECE));
        if is_given {
            self.assured.store(size, Ordering::Relaxed);
        }
        is_given
    }
}

fn system_would_give(bytes: usize, piece_bytes: usize) -> bool {
    let mut pieces = Vec::new();
    let is_given = (0..bytes).step_by(piece_bytes).all(|given| {
        let mut piece = Vec::<u8>::new();
        let is_given = piece.try_reserve_exact(piece_bytes.min(bytes - given)).is_ok();
        pieces.push(black_box(piece));
        is_given
    });
    // If glibc saw so large a block freed, it would stop giving such blocks back to the system. It would
    // cache one of less than a page, in the middle of its free space.
    pieces.iter_mut().for_each(|piece| piece.shrink_to(4096));
    is_given
}
