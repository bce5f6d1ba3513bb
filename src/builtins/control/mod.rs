//! What decides which goal runs next.

topics! {
    calls,
    determinism,
    host,
    tabling,
}
