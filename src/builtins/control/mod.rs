//! What decides which goal runs next.

topics! {
    calls,
    depth,
    determinism,
    goals,
    host,
    tabling,
}
