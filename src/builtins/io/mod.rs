//! Streams, and reading and writing them.

pub mod stream_terms;

topics! {
    csv,
    format,
    get,
    json,
    open,
    positions,
    put,
    read,
    read_text,
    sinks,
    streams,
    write,
}
