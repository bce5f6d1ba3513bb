//! Writing.

use std::fs::File;
use std::io::{self, Seek, SeekFrom, Write};

use super::{
    BLOCK, Channel, Direction, Encoding, Mark, Mode, Newline, Position, Result, Stream, StreamError,
};
use crate::term::Exhausted;

/// When output is passed on without being asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Buffering {
    /// When a block is full.
    Full,
    /// Also after each write that ends a line.
    Line,
    /// After each write.
    None,
}

pub(super) enum Sink {
    /// Everything stays in the buffer.
    Memory,
    File(File),
    Writer(Box<dyn Write + Send + Sync>),
}

pub(super) struct Output {
    sink: Sink,
    buffer: Vec<u8>,
    buffering: Buffering,
    /// The failure of a flush that nobody asked for, which the next write or flush reports.
    failure: Option<io::Error>,
}

fn failed(error: io::Error) -> StreamError {
    StreamError::Io(Direction::Output, error)
}

impl Output {
    pub fn new(sink: Sink, buffering: Buffering) -> Output {
        Output { sink, buffer: Vec::new(), buffering, failure: None }
    }

    pub fn bytes(&self) -> usize {
        self.buffer.capacity()
    }

    /// Empties the buffer, even if that fails: a dead sink must not make it grow.
    fn flush(&mut self) -> io::Result<()> {
        let sink: &mut dyn Write = match &mut self.sink {
            Sink::Memory => return Ok(()),
            Sink::File(file) => file,
            Sink::Writer(writer) => writer,
        };
        let result = match self.failure.take() {
            Some(failure) => Err(failure),
            None if self.buffer.is_empty() => Ok(()),
            None => sink.write_all(&self.buffer).and_then(|()| sink.flush()),
        };
        self.buffer.clear();
        self.buffer.shrink_to(2 * BLOCK);
        result
    }

    #[inline]
    fn flush_if_due(&mut self, ended_line: bool) -> Result<()> {
        let due = match self.buffering {
            Buffering::None => true,
            Buffering::Line if ended_line => true,
            _ => self.buffer.len() >= BLOCK || self.failure.is_some(),
        };
        if due { self.flush().map_err(failed) } else { Ok(()) }
    }

    pub fn size(&mut self) -> Result<u64> {
        self.flush().map_err(failed)?;
        match &self.sink {
            Sink::File(file) => Ok(file.metadata().map_err(failed)?.len()),
            _ => Err(StreamError::CannotReposition),
        }
    }

    pub fn seek(&mut self, byte: u64) -> Result<()> {
        self.flush().map_err(failed)?;
        match &mut self.sink {
            Sink::File(file) => file.seek(SeekFrom::Start(byte)).map(drop).map_err(failed),
            _ => Err(StreamError::CannotReposition),
        }
    }
}

/// A last resort. To hear of a failure, flush first.
impl Drop for Output {
    fn drop(&mut self) {
        _ = self.flush();
    }
}

impl Channel {
    #[inline]
    fn output(&mut self) -> Result<&mut Output> {
        match self {
            Channel::Output(output) => Ok(output),
            Channel::Input(_) => Err(StreamError::WrongDirection(Direction::Output)),
        }
    }
}

impl Stream {
    pub fn write_str(&mut self, text: &str) -> Result<()> {
        self.check(Direction::Output, false)?;
        let (output, line) = (self.channel.output()?, self.position.line);
        output.buffer.try_reserve(text.len()).map_err(|_| Exhausted::Memory)?;
        if (self.encoding, self.newline) == (Encoding::Utf8, Newline::Posix) {
            output.buffer.extend_from_slice(text.as_bytes());
            text.chars().for_each(|c| self.position.pass(c, c.len_utf8()));
        } else {
            for c in text.chars() {
                let before = output.buffer.len();
                if c == '\n' && self.newline == Newline::Dos {
                    self.encoding.encode('\r', &mut output.buffer);
                }
                self.encoding
                    .encode(c, &mut output.buffer)
                    .ok_or(StreamError::Unencodable(c, self.encoding))?;
                self.position.pass(c, output.buffer.len() - before);
            }
        }
        output.flush_if_due(self.position.line != line)
    }

    /// Starts a file with a byte-order mark, unless it is being added to or its encoding has none.
    pub fn write_mark(&mut self) -> Result<()> {
        let is_added_to = self.mode == Mode::Append && self.seekable && self.size()? > 0;
        if self.encoding.is_unicode() && !is_added_to {
            self.write_char('\u{feff}')?;
            (self.mark, self.position) =
                (Mark::Present, Position { bytes: self.position.bytes, ..Position::default() });
        }
        Ok(())
    }

    pub fn write_char(&mut self, c: char) -> Result<()> {
        self.write_str(c.encode_utf8(&mut [0; 4]))
    }

    pub fn write_byte(&mut self, byte: u8) -> Result<()> {
        self.check(Direction::Output, true)?;
        let output = self.channel.output()?;
        output.buffer.push(byte);
        self.position.pass(byte.into(), 1);
        output.flush_if_due(byte == b'\n')
    }

    pub fn flush(&mut self) -> Result<()> {
        self.channel.output()?.flush().map_err(failed)
    }

    /// Flushes for another stream's sake, and keeps a failure for this stream's next use.
    pub(super) fn flush_early(&mut self) {
        if let Channel::Output(output) = &mut self.channel {
            output.failure = output.flush().err();
        }
    }

    pub fn set_buffering(&mut self, buffering: Buffering) -> Result<()> {
        self.channel.output()?.buffering = buffering;
        self.flush()
    }

    /// Takes what has been written so far, if this is a [`Stream::in_memory`].
    pub fn take_text(&mut self) -> Option<String> {
        let output = self.channel.output().ok().filter(|output| matches!(output.sink, Sink::Memory))?;
        let text = String::from_utf8(std::mem::take(&mut output.buffer));
        Some(text.unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into()))
    }
}
