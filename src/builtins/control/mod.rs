//! What decides which goal runs next.

topics! {
    calls,
    continuations,
    depth,
    determinism,
    goals,
    host,
    tables,
    tabling,
}
