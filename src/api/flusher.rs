//! Saving a program's output from another thread.

use super::Engine;
use crate::stream::Outlets;

/// Passes on an engine's buffered output from another thread, as a host must before a signal ends it.
///
/// ```
/// let engine = pegboard::Engine::new();
/// let flusher = engine.flusher();
/// std::thread::spawn(move || flusher.flush());
/// ```
#[derive(Clone, Debug)]
pub struct Flusher(Outlets);

impl Flusher {
    /// Flushes `user_output` and each file that the program has open, whatever the engine is doing. A write that
    /// fails is reported to the program at its next use of that stream.
    pub fn flush(&self) {
        self.0.flush();
    }
}

impl Engine {
    /// A handle that flushes this engine's output.
    pub fn flusher(&self) -> Flusher {
        Flusher(self.machine.system.streams.outlets())
    }
}
