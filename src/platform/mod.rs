//! The outside world: clocks, chance, files, threads, the environment and the standard streams.
//!
//! Nothing else in the library asks the operating system. This module knows no Prolog and no grants, so a caller
//! must have checked those.

pub mod clock;
mod environment;
pub mod files;
mod open;
pub mod standard;
pub mod threads;
mod time_zone;
mod waiting;

pub use std::fs::File;
use std::hash::{BuildHasher, RandomState};

pub use environment::Environment;
pub use open::{Access, Lock, Mode, is_regular, size_of_open};
pub use waiting::{Stdin, read_soon};

/// A number that nobody can guess.
pub fn entropy() -> u64 {
    RandomState::new().hash_one(())
}
