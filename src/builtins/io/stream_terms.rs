//! Streams as programs name them: by an alias, or by a term `'$stream'(Number)`.

use crate::error::{Exception, Result};
use crate::stream::{Direction, Encoding, Position, Stream, StreamError, StreamId};
use crate::system::Prolog;
use crate::term::names::functor;
use crate::term::{Cell, Store};

pub fn stream_term(store: &mut Store, id: StreamId) -> Cell {
    let number = store.integer(id.0 as i64);
    store.compound(functor::STREAM, &[number])
}

/// The stream that a term stands for, open or not. An alias is no such term.
pub fn stream_id(store: &Store, term: Cell) -> Option<StreamId> {
    let [number] = store.args_of(term, functor::STREAM)?;
    number.as_int()?.try_into().ok().map(StreamId)
}

/// An open stream, and the name that errors give it.
#[derive(Clone, Copy)]
pub struct Port {
    pub id: StreamId,
    name: Option<Cell>,
}

impl Port {
    pub fn current(m: &Prolog, direction: Direction) -> Port {
        Port { id: m.system.streams.current(direction), name: None }
    }

    /// The stream that a dereferenced alias or stream term names. Of a pair, that is its input.
    pub fn named(m: &Prolog, name: Cell) -> Result<Port> {
        Port::side(m, name, Direction::Input)
    }

    /// The same, for the side of a pair that goes this way.
    pub fn side(m: &Prolog, name: Cell, direction: Direction) -> Result<Port> {
        let sides = m.store.args_of::<2>(name, functor::STREAM_PAIR);
        let name =
            sides.map_or(name, |[input, output]| if direction == Direction::Input { input } else { output });
        let id = match name.as_atom() {
            Some(alias) => m.system.streams.by_alias(alias).or_else(|| match m.store.text(alias) {
                "current_input" if !m.store.is_iso() => Some(m.system.streams.current(Direction::Input)),
                "current_output" if !m.store.is_iso() => Some(m.system.streams.current(Direction::Output)),
                _ => None,
            }),
            None if name.is_var() => return Err(Exception::instantiation()),
            None => {
                Some(stream_id(&m.store, name).ok_or_else(|| Exception::domain("stream_or_alias", name))?)
            }
        };
        let id = id.filter(|&id| m.system.streams.get(id).is_ok());
        id.map(|id| Port { id, name: Some(name) }).ok_or_else(|| Exception::existence("stream", name))
    }

    /// The last `N` arguments of a built-in, and the stream before them or else the current one.
    #[inline]
    pub fn split<const N: usize>(
        m: &Prolog,
        direction: Direction,
        args: &[Cell],
    ) -> Result<(Port, [Cell; N])> {
        let (name, rest) = args.split_at(args.len() - N);
        let port =
            name.first().map_or(Ok(Port::current(m, direction)), |&name| Port::side(m, name, direction))?;
        Ok((port, std::array::from_fn(|n| rest[n])))
    }

    /// [`Port::split`], for a stream that must go this way and carry characters.
    #[inline]
    pub fn of_text<const N: usize>(
        m: &mut Prolog,
        direction: Direction,
        args: &[Cell],
    ) -> Result<(Port, [Cell; N])> {
        let (port, rest) = Port::split(m, direction, args)?;
        port.check(m, direction, false).map(|()| (port, rest))
    }

    /// [`Port::split`], for a stream that must go this way.
    pub fn going<const N: usize>(
        m: &mut Prolog,
        direction: Direction,
        args: &[Cell],
    ) -> Result<(Port, [Cell; N])> {
        let (port, rest) = Port::split(m, direction, args)?;
        let binary = m.system.streams.get(port.id).is_ok_and(|stream| stream.binary);
        port.check(m, direction, binary).map(|()| (port, rest))
    }

    #[inline]
    pub fn check(self, m: &mut Prolog, direction: Direction, binary: bool) -> Result<()> {
        let result = m.system.streams.get(self.id).and_then(|stream| stream.check(direction, binary));
        result.map_err(|error| self.exception(m, error))
    }

    /// Does something with the stream.
    #[inline]
    pub fn with<T>(
        self,
        m: &mut Prolog,
        work: impl FnOnce(&mut Stream, &mut Store) -> Result<T, StreamError>,
    ) -> Result<T> {
        let result = m
            .system
            .streams
            .ready(self.id)
            .and_then(|stream| stream.operate(|stream| work(stream, &mut m.store)));
        result.map_err(|error| self.exception(m, error))
    }

    /// The encoding that quoted text has to fit.
    #[inline]
    pub fn final_encoding(self, m: &Prolog) -> Encoding {
        m.system.streams.get(self.id).map_or(Encoding::Utf8, Stream::final_encoding)
    }

    /// A position in the stream, as a message names it.
    pub fn place(self, m: &Prolog, at: Position) -> String {
        m.system.streams.get(self.id).map(|stream| stream.place(at)).unwrap_or_default()
    }

    pub fn write(self, m: &mut Prolog, text: &str) -> Result<bool> {
        self.with(m, |stream, _| stream.write_str(text).map(|()| true))
    }

    /// The standard blames the name that the program gave, unless the fault lies in the stream's content.
    #[cold]
    pub fn exception(self, m: &mut Prolog, error: StreamError) -> Exception {
        let is_content = matches!(error, StreamError::WrongType { .. } | StreamError::PastEnd);
        let given = self.name.filter(|_| !(is_content && m.store.is_iso()));
        let name = given.unwrap_or_else(|| stream_term(&mut m.store, self.id));
        error.into_exception(&mut m.store, name)
    }
}
