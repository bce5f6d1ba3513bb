//! Where text can be sent: to a stream, or into a term such as `atom(A)`.

use super::stream_terms::{Port, stream_id, stream_term};
use crate::builtins::args;
use crate::builtins::text::char_types::is_space;
use crate::error::{Exception, Result};
use crate::stream::Direction::Output;
use crate::stream::{Encoding, Stream};
use crate::system::{Builtin, Prolog};
use crate::term::Cell;
use crate::term::names::functor;

pub const BUILTINS: &[Builtin] = &[
    test!(
        "normalize_space(+Sink, +Text)",
        normalize_space,
        "Writes Text with one space between its words, and none around them."
    ),
    test!(
        "$begin_capture(+Sink, +Destination, -Before, -Capture)",
        begin_capture,
        "Sends the current output to memory."
    ),
    test!("$captured(+Capture, +Sink)", captured, "Gives a sink what has been written to memory."),
    test!("$end_capture(+Before, +Capture)", end_capture, "Sends the current output where it went before."),
];

#[derive(Clone, Copy)]
pub enum Sink {
    Stream(Port),
    Atom(Cell),
    String(Cell),
    /// A list and its tail.
    Codes(Cell, Cell),
    Chars(Cell, Cell),
}

impl Sink {
    pub fn named(m: &mut Prolog, term: Cell) -> Result<Sink> {
        let is_stream = stream_id(&m.store, term).is_some() || m.store.is_struct(term, functor::STREAM_PAIR);
        let parts = m.store.callable(term).filter(|_| term.is_compound() && !is_stream);
        Ok(match parts.map(|(functor, args)| (m.store.text(functor.name()), args)) {
            Some(("atom", &[atom])) => Sink::Atom(atom),
            Some(("string", &[string])) => Sink::String(string),
            Some(("codes", &[list])) => Sink::Codes(list, Cell::NIL),
            Some(("codes", &[list, tail])) => Sink::Codes(list, tail),
            Some(("chars", &[list])) => Sink::Chars(list, Cell::NIL),
            Some(("chars", &[list, tail])) => Sink::Chars(list, tail),
            Some(_) => return Err(Exception::type_error("output", term)),
            None => Sink::Stream(
                m.system.before_effect().and_then(|()| Port::of_text::<0>(m, Output, &[term]))?.0,
            ),
        })
    }

    /// The column that the next character will be in.
    pub fn column(self, m: &Prolog) -> u64 {
        match self {
            Sink::Stream(port) => m.system.streams.get(port.id).map_or(0, |stream| stream.position().column),
            _ => 0,
        }
    }

    /// The encoding that quoted text has to fit.
    pub fn encoding(self, m: &Prolog) -> Encoding {
        if let Sink::Stream(port) = self { port.final_encoding(m) } else { Encoding::Utf8 }
    }

    pub fn deliver(self, m: &mut Prolog, text: &str) -> Result<bool> {
        let store = &mut m.store;
        let (target, value) = match self {
            Sink::Stream(port) => return port.write(m, text),
            Sink::Atom(target) => (target, store.afford(text.len()).map(|()| store.atom(text))?),
            Sink::String(target) => (target, store.afford(text.len()).map(|()| store.string(text))?),
            Sink::Codes(target, tail) => {
                store.reserve(2 * text.chars().count())?;
                (target, store.list_with_tail(text.chars().map(|c| Cell::count(c as usize)), tail))
            }
            Sink::Chars(target, tail) => {
                store.reserve(3 * text.chars().count())?;
                let chars: Vec<Cell> = text.chars().map(|c| store.atom(c.encode_utf8(&mut [0; 4]))).collect();
                (target, store.list_with_tail(chars, tail))
            }
        };
        Ok(store.unify(target, value))
    }
}

fn normalize_space(m: &mut Prolog, [sink, text]: [Cell; 2]) -> Result<bool> {
    let text = args::text(m, text)?;
    m.store.admit_text(0, text.len())?;
    let mut normal = String::with_capacity(text.len());
    for word in text.split(is_space).filter(|word| !word.is_empty()) {
        normal.extend([if normal.is_empty() { "" } else { " " }, word]);
    }
    Sink::named(m, sink)?.deliver(m, &normal)
}

fn begin_capture(m: &mut Prolog, [sink, destination, before, capture]: [Cell; 4]) -> Result<bool> {
    Sink::named(m, sink)?;
    let port = Port::current(m, Output);
    let encoding = Sink::named(m, destination)?.encoding(m);
    let id = m.system.streams.add(Stream::in_memory(encoding));
    m.system.streams.set_current(Output, id).map_err(|error| port.exception(m, error))?;
    let [old, new] = [port.id, id].map(|id| stream_term(&mut m.store, id));
    Ok(m.store.unify(before, old) && m.store.unify(capture, new))
}

fn captured(m: &mut Prolog, [capture, sink]: [Cell; 2]) -> Result<bool> {
    let text = Port::named(m, capture)?.with(m, |stream, _| Ok(stream.take_text()))?;
    Sink::named(m, sink)?.deliver(m, &text.unwrap_or_default())
}

/// The goal may have closed either stream. Closing the current one makes `user_output` current.
fn end_capture(m: &mut Prolog, streams: [Cell; 2]) -> Result<bool> {
    let [Some(before), Some(capture)] = streams.map(|term| stream_id(&m.store, term)) else {
        return Ok(false);
    };
    m.system.streams.remove(capture);
    _ = m.system.streams.set_current(Output, before);
    Ok(true)
}
