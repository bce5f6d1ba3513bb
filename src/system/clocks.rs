//! The clocks that `statistics/2` reads.

use crate::platform::clock::{self, Instant};

/// When the engine started, and what each clock showed when a program last read it.
#[derive(Clone, Copy)]
pub struct Clocks {
    pub start: Instant,
    pub runtime: i64,
    pub walltime: i64,
    pub real_time: i64,
}

impl Default for Clocks {
    fn default() -> Clocks {
        Clocks { start: clock::now(), runtime: 0, walltime: 0, real_time: 0 }
    }
}
