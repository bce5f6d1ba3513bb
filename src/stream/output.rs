//! Writing.

use std::io::{self, Seek, SeekFrom};
use std::sync::{Arc, Mutex};

use super::pending::{Outlets, Pending, Sink, lock};
use super::{
    BLOCK, Channel, Direction, Encoding, Mark, Mode, Newline, Position, Result, Stream, StreamError,
};
use crate::platform::size_of_open;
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

pub(super) struct Output {
    pending: Arc<Mutex<Pending>>,
    buffering: Buffering,
    pub is_in_memory: bool,
    /// The size of the buffer, known without the lock.
    pub bytes: usize,
}

fn failed(error: io::Error) -> StreamError {
    StreamError::Io(Direction::Output, error)
}

impl Output {
    pub fn new(sink: Sink, buffering: Buffering) -> Output {
        let is_in_memory = matches!(sink, Sink::Memory);
        let pending = Arc::new(Mutex::new(Pending { sink, buffer: Vec::new(), failure: None }));
        Output { pending, buffering, is_in_memory, bytes: 0 }
    }

    #[inline]
    fn with<T>(&mut self, work: impl FnOnce(&mut Pending) -> T) -> T {
        let mut pending = lock(&self.pending);
        let result = work(&mut pending);
        self.bytes = pending.buffer.capacity();
        result
    }

    /// Lets `put` add to the buffer and say whether that ended a line, and flushes if that is due.
    #[inline]
    fn write(&mut self, put: impl FnOnce(&mut Vec<u8>) -> Result<bool>) -> Result<()> {
        let buffering = self.buffering;
        self.with(|pending| {
            let due = match (buffering, put(&mut pending.buffer)?) {
                (Buffering::None, _) | (Buffering::Line, true) => true,
                _ => pending.buffer.len() >= BLOCK || pending.failure.is_some(),
            };
            if due { pending.flush().map_err(failed) } else { Ok(()) }
        })
    }

    pub fn size(&mut self) -> Result<u64> {
        self.with(Pending::flush).map_err(failed)?;
        match &lock(&self.pending).sink {
            Sink::File(file) => size_of_open(file).map_err(failed),
            _ => Err(StreamError::CannotReposition),
        }
    }

    pub fn seek(&mut self, byte: u64) -> Result<()> {
        self.with(Pending::flush).map_err(failed)?;
        match &mut lock(&self.pending).sink {
            Sink::File(file) => file.seek(SeekFrom::Start(byte)).map(drop).map_err(failed),
            _ => Err(StreamError::CannotReposition),
        }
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
        let (encoding, newline, position) = (self.encoding, self.newline, &mut self.position);
        self.channel.output()?.write(|buffer| {
            let line = position.line;
            buffer.try_reserve(text.len()).map_err(|_| Exhausted::Memory)?;
            if (encoding, newline) == (Encoding::Utf8, Newline::Posix) {
                buffer.extend_from_slice(text.as_bytes());
                *position = position.after(text);
            } else {
                for c in text.chars() {
                    let before = buffer.len();
                    if c == '\n' && newline == Newline::Dos {
                        encoding.encode('\r', buffer);
                    }
                    encoding.encode(c, buffer).ok_or(StreamError::Unencodable(c, encoding))?;
                    position.pass(c, buffer.len() - before);
                }
            }
            Ok(position.line != line)
        })
    }

    /// Starts a file with a byte-order mark, unless it is being added to or its encoding has none.
    pub fn write_mark(&mut self) -> Result<()> {
        let is_added_to = self.mode == Mode::Append && self.seekable && self.size()? > 0;
        if self.encoding.is_unicode() && !is_added_to {
            self.write_char('\u{feff}')?;
            self.mark = Mark::Present;
            self.position = Position { bytes: self.position.bytes, ..Position::default() };
        }
        Ok(())
    }

    pub fn write_char(&mut self, c: char) -> Result<()> {
        self.write_str(c.encode_utf8(&mut [0; 4]))
    }

    pub fn write_byte(&mut self, byte: u8) -> Result<()> {
        self.check(Direction::Output, true)?;
        self.position.pass(byte.into(), 1);
        self.channel.output()?.write(|buffer| {
            buffer.push(byte);
            Ok(byte == b'\n')
        })
    }

    pub fn flush(&mut self) -> Result<()> {
        self.channel.output()?.with(Pending::flush).map_err(failed)
    }

    /// Flushes for another stream's sake, and keeps a failure for this stream's next use.
    pub(super) fn flush_early(&mut self) {
        if let Channel::Output(output) = &mut self.channel {
            output.with(Pending::flush_early);
        }
    }

    pub(super) fn join(&self, outlets: &Outlets) {
        if let Channel::Output(output @ Output { is_in_memory: false, .. }) = &self.channel {
            outlets.add(&output.pending, !self.seekable);
        }
    }

    pub fn buffering(&self) -> Buffering {
        if let Channel::Output(output) = &self.channel { output.buffering } else { Buffering::Full }
    }

    /// Input has no use for this.
    pub fn set_buffering(&mut self, buffering: Buffering) {
        if let Channel::Output(output) = &mut self.channel {
            output.buffering = buffering;
        }
        self.flush_early();
    }

    /// Takes what has been written so far, if this is a [`Stream::in_memory`].
    pub fn take_text(&mut self) -> Option<String> {
        let output = self.channel.output().ok().filter(|output| output.is_in_memory)?;
        String::from_utf8(output.with(|pending| std::mem::take(&mut pending.buffer))).ok()
    }
}
