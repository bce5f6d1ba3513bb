//! Bytes and characters in and out.

mod buffer;
mod encoding;
mod error;
mod input;
mod open;
mod output;
mod pending;
mod position;
mod source;
mod table;
#[cfg(test)]
mod tests;

use std::path::PathBuf;

pub use buffer::EndOfStream;
pub use encoding::Encoding;
pub use error::{Direction, StreamError};
pub use input::{EofAction, Rest};
pub use output::Buffering;
pub use pending::Outlets;
pub use position::{Position, column_after};
pub use source::{Encoded, tidy_source};
pub use table::{Checkpoint, StreamId, Streams};

use self::buffer::Input;
use self::output::Output;
pub use crate::platform::{Access, Lock, Mode};

type Result<T> = std::result::Result<T, StreamError>;

/// How many bytes are read or written at a time.
const BLOCK: usize = 8192;

/// A source or a sink of characters or bytes.
pub struct Stream {
    channel: Channel,
    mode: Mode,
    position: Position,
    path: Option<PathBuf>,
    /// Whether this is a regular file or text in memory, whose end is known without waiting for it.
    seekable: bool,
    pub is_terminal: bool,
    /// Whether it carries bytes, and not characters.
    pub binary: bool,
    /// Whether it may be used for the other kind too.
    pub takes_both: bool,
    encoding: Encoding,
    /// That of the stream to which a text in memory will be written.
    destination: Option<Encoding>,
    mark: Mark,
    pub newline: Newline,
    pub eof_action: EofAction,
    /// Whether it is closed if the query that opened it is stopped.
    pub closes_on_abort: bool,
    /// Where the read in hand began, and where it first passed bytes that are no character.
    start: Position,
    bad_bytes: Option<Position>,
}

/// Whether a stream starts with a byte-order mark.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Mark {
    Absent,
    Present,
    /// The first read will tell.
    Possible,
}

/// How lines end outside the engine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Newline {
    /// Characters pass unchanged.
    Posix,
    /// LF is written as CRLF, and CR is not read.
    Dos,
    /// Turns into `Dos` at the first CR that is read.
    Detect,
}

enum Channel {
    Input(Input),
    Output(Output),
}

impl Stream {
    pub fn mode(&self) -> Mode {
        self.mode
    }

    pub fn direction(&self) -> Direction {
        if self.mode == Mode::Read { Direction::Input } else { Direction::Output }
    }

    pub fn path(&self) -> Option<&std::path::Path> {
        self.path.as_deref()
    }

    pub fn encoding(&self) -> Encoding {
        self.encoding
    }

    /// The encoding that what is written has to fit in the end.
    pub fn final_encoding(&self) -> Encoding {
        self.destination.unwrap_or(self.encoding)
    }

    /// From here on the stream is in this encoding, unless a byte-order mark that is yet to come overrules it.
    pub fn set_encoding(&mut self, encoding: Encoding) {
        self.encoding = encoding;
        if self.mark == Mark::Possible && !encoding.is_unicode() {
            self.mark = Mark::Absent;
        }
    }

    /// Whether it reads or makes a Prolog text, which has characters and no bytes.
    pub fn is_of_text(&self) -> bool {
        match &self.channel {
            Channel::Input(input) => input.is_in_memory() && self.seekable,
            Channel::Output(output) => output.is_in_memory,
        }
    }

    pub fn has_mark(&self) -> bool {
        self.mark == Mark::Present
    }

    /// Where a position of this stream is, as an error says it.
    pub fn place(&self, at: Position) -> String {
        let (line, column) = (at.line, at.column.wrapping_add(1));
        match self.path() {
            Some(path) => format!("{}:{line}:{column}", path.display()),
            None => format!("line {line}, column {column}"),
        }
    }

    pub fn position(&self) -> Position {
        self.position
    }

    /// Says which column the stream is in, where that is not what its text suggests.
    pub fn set_column(&mut self, column: u64) {
        self.position.column = column;
    }

    /// Counts a line that has ended without an LF.
    pub fn count_line(&mut self) {
        self.position.line = self.position.line.wrapping_add(1);
    }

    /// How many bytes there are in a stream that can be repositioned.
    pub fn size(&mut self) -> Result<u64> {
        match &mut self.channel {
            _ if !self.seekable => Err(StreamError::CannotReposition),
            Channel::Input(input) => input.size(),
            Channel::Output(output) => output.size(),
        }
    }

    pub fn can_reposition(&self) -> bool {
        self.seekable && self.mode != Mode::Append
    }

    /// Goes to a position that this stream has had.
    pub fn set_position(&mut self, position: Position) -> Result<()> {
        if !self.can_reposition() {
            return Err(StreamError::CannotReposition);
        }
        match &mut self.channel {
            Channel::Input(input) => input.seek(position.bytes)?,
            Channel::Output(output) => output.seek(position.bytes)?,
        }
        self.position = position;
        Ok(())
    }

    /// Whether the stream goes this way, and carries bytes if `binary` or else characters.
    #[inline]
    pub fn check(&self, direction: Direction, binary: bool) -> Result<()> {
        if self.direction() != direction {
            Err(StreamError::WrongDirection(direction))
        } else if self.binary != binary && !self.takes_both {
            Err(StreamError::WrongType { direction, binary: self.binary })
        } else {
            Ok(())
        }
    }

    /// The memory that the stream holds.
    pub fn bytes(&self) -> usize {
        let buffer = match &self.channel {
            Channel::Input(input) => input.bytes(),
            Channel::Output(output) => output.bytes,
        };
        size_of::<Stream>() + buffer
    }
}
