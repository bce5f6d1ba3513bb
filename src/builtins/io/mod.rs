//! Streams, and reading and writing them.

pub mod stream_terms;

topics! {
    format,
    get,
    open,
    positions,
    put,
    read,
    read_text,
    sinks,
    streams,
    write,
}
