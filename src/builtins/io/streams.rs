//! The current streams, and the properties of open ones.

use super::open::{BUFFERINGS, ENCODINGS, EOF_ACTIONS, MODES, NEWLINES, TYPES, newline_of};
use super::positions::position_term;
use super::stream_terms::{Port, stream_id, stream_term};
use crate::builtins::alternatives::each_row;
use crate::builtins::args;
use crate::builtins::options::{BOOLEANS, Setting, name_of};
use crate::error::{Exception, Result};
use crate::machine::Flow;
use crate::stream::Direction::{self, Input, Output};
use crate::stream::{Encoding, EndOfStream, Stream, StreamError, StreamId};
use crate::system::{Builtin, Prolog};
use crate::term::Cell;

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
        "is_stream(@Term)",
        |m, [term]: [Cell; 1]| Ok(Port::named(m, term).is_ok()),
        "Term is an open stream, or an alias of one."
    ),
    test!(
        "set_stream(+Stream, +Property)",
        set_stream,
        "Changes a stream's alias, buffer, close_on_abort, encoding, eof_action, line_position, newline, tty or type."
    ),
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
    "bom",
    "buffer",
    "close_on_abort",
    "newline",
    "tty",
];

const ENDS: &[(&str, EndOfStream)] =
    &[("not", EndOfStream::Not), ("at", EndOfStream::At), ("past", EndOfStream::Past)];

/// The stream in an argument that may be unbound. In the standard, an alias will not do.
fn given_stream(m: &Prolog, term: Cell) -> Result<Option<StreamId>> {
    if term.is_var() {
        Ok(None)
    } else if m.store.is_iso() {
        let id = stream_id(&m.store, term).filter(|&id| m.system.streams.get(id).is_ok());
        id.map(Some).ok_or_else(|| Exception::domain("stream", term))
    } else {
        Port::named(m, term).map(|port| Some(port.id))
    }
}

fn current(m: &mut Prolog, direction: Direction, [stream]: [Cell; 1]) -> Result<bool> {
    let id = m.system.streams.current(direction);
    Ok(given_stream(m, stream)?.map(|given| given == id).unwrap_or_else(|| {
        let term = stream_term(&mut m.store, id);
        m.store.unify(stream, term)
    }))
}

fn set(m: &mut Prolog, direction: Direction, [stream]: [Cell; 1]) -> Result<bool> {
    let port = Port::named(m, stream)?;
    m.system.streams.set_current(direction, port.id).map(|()| true).map_err(|error| port.exception(m, error))
}

fn stream_property(m: &mut Prolog, [stream, property]: [Cell; 2]) -> Result<Flow> {
    let given = given_stream(m, stream)?;
    match m.store.callable(property).map(|(functor, _)| (m.store.text(functor.name()), functor.arity())) {
        Some(("input" | "output", 0)) => {}
        Some((name, 1)) if PROPERTIES.contains(&name) => {}
        _ if property.is_var() => {}
        _ => return Err(Exception::domain("stream_property", property)),
    }
    let ids = given.map_or_else(|| m.system.streams.iter().map(|(id, _)| id).collect(), |id| vec![id]);
    let mut rows = Vec::new();
    for id in ids {
        let name = if given.is_some() { stream } else { stream_term(&mut m.store, id) };
        let found = properties(m, id).map_err(|error| error.into_exception(&mut m.store, name))?;
        rows.extend(found.into_iter().map(|property| [name, property]));
    }
    Ok(each_row(m, [stream, property], rows))
}

fn properties(m: &mut Prolog, id: StreamId) -> Result<Vec<Cell>, StreamError> {
    let (store, streams) = (&mut m.store, &mut m.system.streams);
    let mut values: Vec<_> = streams.aliases(id).map(|alias| ("alias", alias.cell())).collect();
    let stream = streams.get_mut(id)?;
    values.extend(stream.path().map(|path| ("file_name", store.atom(&path.to_string_lossy()))));
    values.push(("position", position_term(store, stream.position())));
    let mut words = vec![
        ("mode", name_of(stream.mode(), MODES)),
        ("eof_action", name_of(stream.eof_action, EOF_ACTIONS)),
        ("reposition", name_of(stream.can_reposition(), BOOLEANS)),
        ("type", name_of(stream.binary, TYPES)),
        ("encoding", name_of(stream.encoding(), ENCODINGS)),
        ("newline", name_of(stream.newline, NEWLINES)),
        ("buffer", name_of(stream.buffering(), BUFFERINGS)),
        ("close_on_abort", name_of(stream.closes_on_abort, BOOLEANS)),
    ];
    words.extend(stream.has_mark().then_some(("bom", "true")));
    words.extend(stream.is_terminal.then_some(("tty", "true")));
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

fn set_stream(m: &mut Prolog, [stream, property]: [Cell; 2]) -> Result<bool> {
    const DOMAIN: &str = "stream_attribute";
    let port = Port::named(m, stream)?;
    let setting = Setting::of(m, property, DOMAIN).filter(|_| property.is_compound());
    let setting = setting.ok_or_else(|| Exception::expected(&m.store, DOMAIN, property))?;
    let outcome = match &*setting.name {
        "alias" => m.system.streams.set_alias(args::atom(m, setting.value)?, port.id),
        "buffer" => change(setting.choice(m, BUFFERINGS)?, m, port, Stream::set_buffering),
        "close_on_abort" => {
            change(setting.boolean(m)?, m, port, |stream, closes| stream.closes_on_abort = closes)
        }
        "encoding" => {
            let encoding = setting.choice(m, ENCODINGS)?;
            refuse_for_text(m, port, stream, encoding != Encoding::Utf8)?;
            change(encoding, m, port, |stream, encoding| {
                stream.set_encoding(encoding);
                stream.takes_both = stream.binary || !encoding.is_unicode();
            })
        }
        "eof_action" => {
            change(setting.choice(m, EOF_ACTIONS)?, m, port, |stream, action| stream.eof_action = action)
        }
        "line_position" => change(setting.count(m)? as u64, m, port, Stream::set_column),
        "tty" => change(setting.boolean(m)?, m, port, |stream, is_terminal| stream.is_terminal = is_terminal),
        "type" => {
            let binary = setting.choice(m, TYPES)?;
            let is_output = m.system.streams.get(port.id).is_ok_and(|stream| stream.direction() == Output);
            refuse_for_text(m, port, stream, binary && is_output)?;
            change(binary, m, port, |stream, binary| {
                if binary != stream.binary {
                    (stream.binary, stream.takes_both) = (binary, binary);
                    stream.set_encoding(if binary { Encoding::Octet } else { Encoding::Utf8 });
                }
            })
        }
        "newline" => {
            let mode = port.with(m, |stream, _| Ok(stream.mode()))?;
            change(newline_of(m, &setting, mode)?, m, port, |stream, newline| stream.newline = newline)
        }
        // No result depends on these.
        "buffer_size" => setting.count(m).map(|_| Ok(()))?,
        "close_on_exec" | "record_position" => setting.boolean(m).map(|_| Ok(()))?,
        // These have only the value that they start with.
        "representation_errors" | "write_errors" => Ok(setting.choice(m, &[("error", ())])?),
        "locale" => Ok(setting.choice(m, &[("default", ())])?),
        "timeout" => Ok(setting.choice(m, &[("infinite", ()), ("inf", ())])?),
        _ => return Err(Exception::domain(DOMAIN, property)),
    };
    outcome.map(|()| true).map_err(|error| port.exception(m, error))
}

/// A stream of a Prolog text has no bytes that could be given another meaning.
fn refuse_for_text(m: &Prolog, port: Port, name: Cell, is_change: bool) -> Result<()> {
    let is_of_text = m.system.streams.get(port.id).is_ok_and(Stream::is_of_text);
    if is_of_text && is_change { Err(Exception::permission("encoding", "stream", name)) } else { Ok(()) }
}

fn change<T>(value: T, m: &mut Prolog, port: Port, set: fn(&mut Stream, T)) -> Result<(), StreamError> {
    m.system.streams.get_mut(port.id).map(|stream| set(stream, value))
}
