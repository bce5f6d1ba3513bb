//! The outside world: clocks, chance, files, threads, the environment and the standard streams.
//!
//! Nothing else in the library asks the operating system. This module knows no Prolog and no grants, so a caller
//! must have checked those.

pub mod clock;
mod environment;
pub mod files;
mod host;
mod open;
pub mod standard;
pub mod threads;
mod time_zone;
mod waiting;

pub use std::fs::File;

pub use environment::Environment;
pub use host::entropy;
pub use open::{Access, Lock, Mode, is_regular, size_of_open};
pub use waiting::{Stdin, read_soon};
