//! Output that is on its way, where another thread can reach it.

use std::io::{self, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use super::BLOCK;
use crate::platform::File;

pub(super) enum Sink {
    /// Everything stays in the buffer.
    Memory,
    File(File),
    Writer(Box<dyn Write + Send + Sync>),
}

pub(super) struct Pending {
    pub sink: Sink,
    pub buffer: Vec<u8>,
    /// The failure of a flush that nobody asked for, which the next write or flush reports.
    pub failure: Option<io::Error>,
}

#[inline]
pub(super) fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Pending {
    /// Empties the buffer, even if that fails: a dead sink must not make it grow.
    pub fn flush(&mut self) -> io::Result<()> {
        let sink: &mut dyn Write = match &mut self.sink {
            Sink::Memory => return Ok(()),
            Sink::File(file) => file,
            Sink::Writer(writer) => writer,
        };
        let result = match self.failure.take() {
            Some(failure) => Err(failure),
            None if self.buffer.is_empty() => Ok(()),
            None => sink.write_all(&self.buffer).and_then(|()| sink.flush()),
        };
        self.buffer.clear();
        self.buffer.shrink_to(2 * BLOCK);
        result
    }

    /// Flushes for another's sake, and keeps a failure for the stream's next use.
    pub fn flush_early(&mut self) {
        self.failure = self.flush().err();
    }
}

/// A last resort. To hear of a failure, flush first.
impl Drop for Pending {
    fn drop(&mut self) {
        _ = self.flush();
    }
}

#[derive(Clone, Debug)]
struct Outlet {
    pending: Weak<Mutex<Pending>>,
    /// Whether a reader can keep a write waiting.
    may_wait: bool,
}

/// The output streams of an engine.
#[derive(Clone, Debug, Default)]
pub struct Outlets(Arc<Mutex<Vec<Outlet>>>);

impl Outlets {
    pub(super) fn add(&self, pending: &Arc<Mutex<Pending>>, may_wait: bool) {
        let mut all = lock(&self.0);
        if all.len() == all.capacity() {
            all.retain(|outlet| outlet.pending.strong_count() > 0);
            let open = all.len();
            all.reserve(open);
        }
        all.push(Outlet { pending: Arc::downgrade(pending), may_wait });
    }

    /// Flushes each of them, the regular files first.
    pub fn flush(&self) {
        let mut all = lock(&self.0).clone();
        all.sort_by_key(|outlet| outlet.may_wait);
        all.iter().filter_map(|outlet| outlet.pending.upgrade()).for_each(|it| lock(&it).flush_early());
    }
}
