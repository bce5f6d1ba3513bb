//! What decides which goal runs next.

topics! {
    calls,
    determinism,
    goals,
    host,
    tabling,
}
