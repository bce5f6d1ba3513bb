//! What decides which goal runs next.

mod trials;

topics! {
    calls,
    concurrency,
    continuations,
    depth,
    determinism,
    goals,
    host,
    tables,
    tabling,
    wrappers,
}
