//! The current streams, and the properties and positions of open ones.

use super::alternatives::each_row;
use super::open::{ENCODINGS, EOF_ACTIONS, MODES, TYPES};
use super::options::{BOOLEANS, name_of};
use super::stream_terms::{Port, stream_id, stream_term};
use crate::error::{Exception, Result};
use crate::machine::Flow;
use crate::stream::Direction::{self, Input, Output};
use crate::stream::{EndOfStream, Position, StreamError, StreamId};
use crate::system::{Builtin, Prolog};
use crate::term::names::functor;
use crate::term::{Cell, Store};

pub const BUILTINS: &[Builtin] = &[
    test!("current_input(?Stream)", |m, args| current(m, Input, args), "The stream that read/1 uses.")
        .standard(),
    test!("current_output(?Stream)", |m, args| current(m, Output, args), "The stream that write/1 uses.")
        .standard(),
    test!("set_input(+Stream)", |m, args| set(m, Input, args), "Makes read/1 use a stream.").standard(),
    test!("set_output(+Stream)", |m, args| set(m, Output, args), "Makes write/1 use a stream.").standard(),
    control!("stream_property(?Stream, ?Property)", stream_property, "An open stream has a property.")
        .standard(),
    test!(
        "set_stream_position(+Stream, +Position)",
        set_position,
        "Goes to a position that a stream has had."
    )
    .standard(),
];

/// The properties that have a value. `input` and `output` have none.
const PROPERTIES: &[&str] = &[
    "file_name",
    "mode",
    "alias",
    "position",
    "end_of_stream",
    "eof_action",
    "reposition",
    "type",
    "encoding",
];

const ENDS: &[(&str, EndOfStream)] =
    &[("not", EndOfStream::Not), ("at", EndOfStream::At), ("past", EndOfStream::Past)];

/// The stream in an argument that may be unbound. In the standard, an alias will not do.
fn given_stream(m: &Prolog, term: Cell) -> Result<Option<StreamId>> {
    if term.is_var() {
        Ok(None)
    } else if m.host.iso {
        let id = stream_id(&m.store, term).filter(|&id| m.host.streams.get(id).is_ok());
        id.map(Some).ok_or_else(|| Exception::domain("stream", term))
    } else {
        Port::named(m, term).map(|port| Some(port.id))
    }
}

fn current(m: &mut Prolog, direction: Direction, [stream]: [Cell; 1]) -> Result<bool> {
    let id = m.host.streams.current(direction);
    Ok(given_stream(m, stream)?.map(|given| given == id).unwrap_or_else(|| {
        let term = stream_term(&mut m.store, id);
        m.store.unify(stream, term)
    }))
}

fn set(m: &mut Prolog, direction: Direction, [stream]: [Cell; 1]) -> Result<bool> {
    let port = Port::named(m, stream)?;
    m.host.streams.set_current(direction, port.id).map(|()| true).map_err(|error| port.exception(m, error))
}

fn stream_property(m: &mut Prolog, [stream, property]: [Cell; 2]) -> Result<Flow> {
    let given = given_stream(m, stream)?;
    match m.store.callable(property).map(|(functor, _)| (m.store.text(functor.name()), functor.arity())) {
        Some(("input" | "output", 0)) => {}
        Some((name, 1)) if PROPERTIES.contains(&name) => {}
        _ if property.is_var() => {}
        _ => return Err(Exception::domain("stream_property", property)),
    }
    let ids = given.map_or_else(|| m.host.streams.iter().map(|(id, _)| id).collect(), |id| vec![id]);
    let mut rows = Vec::new();
    for id in ids {
        let name = if given.is_some() { stream } else { stream_term(&mut m.store, id) };
        let found = properties(m, id).map_err(|error| error.into_exception(&mut m.store, name))?;
        rows.extend(found.into_iter().map(|property| [name, property]));
    }
    Ok(each_row(m, [stream, property], rows))
}

fn properties(m: &mut Prolog, id: StreamId) -> Result<Vec<Cell>, StreamError> {
    let (store, streams) = (&mut m.store, &mut m.host.streams);
    let mut values: Vec<_> = streams.aliases(id).map(|alias| ("alias", alias.cell())).collect();
    let stream = streams.get_mut(id)?;
    values.extend(stream.path().map(|path| ("file_name", store.atom(&path.to_string_lossy()))));
    values.push(("position", position_term(store, stream.position())));
    let mut words = vec![
        ("mode", name_of(stream.mode(), MODES)),
        ("eof_action", name_of(stream.eof_action, EOF_ACTIONS)),
        ("reposition", name_of(stream.can_reposition(), BOOLEANS)),
        ("type", name_of(stream.binary, TYPES)),
        ("encoding", name_of(stream.encoding, ENCODINGS)),
    ];
    if stream.direction() == Input {
        words.push(("end_of_stream", name_of(stream.end_of_stream()?, ENDS)));
    }
    values.extend(words.into_iter().map(|(name, word)| (name, store.atom(word))));
    let direction = store.atom(stream.direction().name());
    Ok([direction]
        .into_iter()
        .chain(values.into_iter().map(|(name, value)| store.named(name, &[value])))
        .collect())
}

fn position_term(store: &mut Store, Position { chars, line, column, bytes }: Position) -> Cell {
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
