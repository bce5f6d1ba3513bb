//! What a stream can refuse, and the ISO error for each.

use std::io;

use super::Encoding;
use crate::error::{Exception, Formal};
use crate::term::{Cell, Exhausted, Store};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Input,
    Output,
}

impl Direction {
    pub fn name(self) -> &'static str {
        match self {
            Direction::Input => "input",
            Direction::Output => "output",
        }
    }
}

#[derive(Debug)]
pub enum StreamError {
    Closed,
    /// The stream does not go this way.
    WrongDirection(Direction),
    /// Characters were asked of a stream that is `binary`, or bytes of one that is not.
    WrongType {
        direction: Direction,
        binary: bool,
    },
    PastEnd,
    CannotReposition,
    /// The stream's encoding has no code for a character.
    Unencodable(char, Encoding),
    /// Bytes are no character in the stream's encoding. The text says where, and what to do.
    Undecodable(Box<str>),
    Exhausted(Exhausted),
    Io(Direction, io::Error),
}

impl From<Exhausted> for StreamError {
    fn from(exhausted: Exhausted) -> StreamError {
        StreamError::Exhausted(exhausted)
    }
}

impl StreamError {
    /// The error to raise, given the term or alias by which the program named the stream.
    pub fn into_exception(self, store: &mut Store, stream: Cell) -> Exception {
        match self {
            StreamError::Closed => Exception::existence("stream", stream),
            StreamError::WrongDirection(direction) => {
                Exception::permission(direction.name(), "stream", stream)
            }
            StreamError::WrongType { direction, binary } => {
                let kind = if binary { "binary_stream" } else { "text_stream" };
                Exception::permission(direction.name(), kind, stream)
            }
            StreamError::PastEnd => Exception::permission("input", "past_end_of_stream", stream),
            StreamError::CannotReposition => Exception::permission("reposition", "stream", stream),
            StreamError::Unencodable(c, encoding) => Exception::representation("encoding").because(format!(
                "{} has no code for U+{:04X}",
                encoding.title(),
                u32::from(c)
            )),
            StreamError::Undecodable(why) => Exception::representation("character").because(why),
            StreamError::Exhausted(exhausted) => exhausted.into(),
            StreamError::Io(direction, error) => {
                let action = store.atom(if direction == Direction::Input { "read" } else { "write" });
                let formal = Formal::Term(store.named("io_error", &[action, stream]));
                Exception::from(formal).because(error.to_string())
            }
        }
    }
}
