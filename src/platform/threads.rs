//! Working on several cores.

use std::thread;

pub fn available() -> usize {
    thread::available_parallelism().map_or(1, usize::from)
}

/// Runs `work` on so many threads at once, of which this is one, or on as many as the system gives.
pub fn together(count: usize, work: impl Fn() + Sync) {
    thread::scope(|scope| {
        (1..count).for_each(|_| _ = thread::Builder::new().spawn_scoped(scope, &work));
        work();
    });
}
