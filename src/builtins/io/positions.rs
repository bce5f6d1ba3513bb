//! Where a stream is, and going elsewhere in it.

use super::stream_terms::Port;
use crate::builtins::args;
use crate::builtins::options::meaning;
use crate::error::{Exception, Result};
use crate::stream::{Position, Stream, StreamError};
use crate::system::{Builtin, Prolog};
use crate::term::names::functor;
use crate::term::{Cell, Store};

pub const BUILTINS: &[Builtin] = &[
    test!(
        "set_stream_position(+Stream, +Position)",
        set_position,
        "Goes to a position that a stream has had."
    )
    .standard(),
    test!(
        "seek(+Stream, +Offset, +Origin, -Place)",
        seek,
        "Goes to the byte at Place, which is Offset from bof, current or eof."
    ),
    test!(
        "line_count(+Stream, -Line)",
        |m, args| count(m, args, |at| at.line),
        "The line that a stream is in, from 1."
    ),
    test!(
        "line_position(+Stream, -Column)",
        |m, args| count(m, args, |at| at.column),
        "The column that a stream is in, from 0."
    ),
    test!(
        "character_count(+Stream, -Count)",
        |m, args| count(m, args, |at| at.chars),
        "How many characters a stream has passed."
    ),
    test!(
        "byte_count(+Stream, -Count)",
        |m, args| count(m, args, |at| at.bytes),
        "How many bytes a stream has passed."
    ),
];

/// The byte that an offset counts from.
type Origin = fn(&mut Stream) -> Result<u64, StreamError>;

const ORIGINS: &[(&str, Origin)] =
    &[("bof", |_| Ok(0)), ("current", |stream| Ok(stream.position().bytes)), ("eof", Stream::size)];

pub fn position_term(store: &mut Store, Position { chars, line, column, bytes }: Position) -> Cell {
    let counts = [chars, line, column, bytes].map(|count| store.big(&count.into()));
    store.compound(functor::STREAM_POSITION, &counts)
}

fn position_of(store: &Store, term: Cell) -> Option<Position> {
    let counts = store.args_of(term, functor::STREAM_POSITION)?;
    let [chars, line, column, bytes] = counts.map(|count| u64::try_from(count.as_int()?).ok());
    Some(Position { chars: chars?, line: line?, column: column?, bytes: bytes? })
}

fn set_position(m: &mut Prolog, [stream, position]: [Cell; 2]) -> Result<bool> {
    if stream.is_var() || position.is_var() {
        return Err(Exception::instantiation());
    }
    let position =
        position_of(&m.store, position).ok_or_else(|| Exception::domain("stream_position", position))?;
    Port::named(m, stream)?.with(m, |stream, _| stream.set_position(position).map(|()| true))
}

fn seek(m: &mut Prolog, [stream, offset, origin, place]: [Cell; 4]) -> Result<bool> {
    let (port, distance) = (Port::named(m, stream)?, args::integer(m, offset)?);
    args::atom(m, origin)?;
    let origin = meaning(m, origin, ORIGINS).ok_or_else(|| Exception::domain("seek_method", origin))?;
    let bytes = port.with(m, |stream, _| origin(stream))?.checked_add_signed(distance);
    let bytes = bytes.ok_or_else(|| Exception::domain("position", offset))?;
    port.with(m, |stream, _| stream.set_position(Position { bytes, chars: bytes, ..Position::default() }))?;
    count(m, [stream, place], |at| at.bytes)
}

fn count(m: &mut Prolog, [stream, count]: [Cell; 2], field: fn(Position) -> u64) -> Result<bool> {
    let found = Port::named(m, stream)?.with(m, |stream, _| Ok(field(stream.position())))?;
    let found = m.store.big(&found.into());
    Ok(m.store.unify(count, found))
}
