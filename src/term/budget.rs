//! What a computation may still spend: one memory account, a deadline and an interrupt.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

/// Why a computation cannot go on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exhausted {
    Memory,
    Time,
    Interrupted,
}

pub struct Budget {
    /// The most bytes that the engine may hold.
    pub memory_limit: usize,
    /// Bytes held outside the store: stacks, clauses, code and findall results. The machine counts them
    /// afresh now and then, and `Store::charge` adds to them in between.
    pub outside: usize,
    pub deadline: Option<Instant>,
    pub interrupt: Arc<AtomicBool>,
}

impl Default for Budget {
    fn default() -> Budget {
        Budget { memory_limit: 1 << 30, outside: 0, deadline: None, interrupt: Arc::default() }
    }
}

impl Budget {
    /// Long loops call this now and then, so that they can be stopped. An interrupt is reported once.
    pub fn keep_going(&self) -> Result<(), Exhausted> {
        if self.interrupt.load(Ordering::Relaxed) && self.interrupt.swap(false, Ordering::Relaxed) {
            Err(Exhausted::Interrupted)
        } else if self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            Err(Exhausted::Time)
        } else {
            Ok(())
        }
    }
}
