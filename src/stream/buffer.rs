//! The bytes of an input stream, between their source and their reader.

use std::io::{self, Read, Seek, SeekFrom};

use super::{BLOCK, Direction, Result, StreamError};
use crate::platform::{File, Stdin, read_soon, size_of_open};
use crate::term::Budget;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EndOfStream {
    Not,
    At,
    Past,
}

pub(super) enum Source {
    /// Everything is in the buffer, and stays there.
    Memory,
    File(File),
    /// A file that may keep a read waiting, such as a pipe.
    Device(File),
    Stdin(Stdin),
    Reader(Box<dyn Read + Send + Sync>),
}

pub(super) struct Input {
    source: Source,
    buffer: Vec<u8>,
    /// The first unread byte of the buffer.
    pub next: usize,
    /// Where the source is. `At` is remembered because a terminal reports its end only once.
    pub end: EndOfStream,
}

fn failed(error: io::Error) -> StreamError {
    StreamError::Io(Direction::Input, error)
}

impl Source {
    fn read(&mut self, block: &mut [u8], budget: &Budget) -> io::Result<usize> {
        match self {
            Source::Memory => Ok(0),
            Source::File(file) => file.read(block),
            Source::Reader(reader) => reader.read(block),
            Source::Device(file) => read_soon(file, block),
            Source::Stdin(stdin) => stdin.read(block, budget.can_stop_a_wait()),
        }
    }
}

impl Input {
    pub fn new(source: Source, buffer: Vec<u8>) -> Input {
        Input { source, buffer, next: 0, end: EndOfStream::Not }
    }

    pub fn bytes(&self) -> usize {
        self.buffer.capacity()
    }

    pub fn is_in_memory(&self) -> bool {
        matches!(self.source, Source::Memory)
    }

    #[inline]
    pub fn unread(&self) -> &[u8] {
        &self.buffer[self.next..]
    }

    /// Adds to the buffer, which keeps so many of the bytes that have been read, and says whether there was more.
    #[cold]
    pub fn fill(&mut self, kept: usize, budget: &Budget) -> Result<bool> {
        let mut block = [0; BLOCK];
        while self.end == EndOfStream::Not {
            match self.source.read(&mut block, budget) {
                Ok(0) => self.end = EndOfStream::At,
                Ok(count) => {
                    self.drop_first(self.next.saturating_sub(kept));
                    self.buffer.extend(block.iter().take(count));
                    return Ok(true);
                }
                Err(error) if error.kind() == io::ErrorKind::Interrupted => budget.keep_going()?,
                Err(error) => return Err(failed(error)),
            }
        }
        Ok(false)
    }

    /// Tells that the host gets a turn.
    pub fn yield_to_host(&mut self) {
        if let Source::Stdin(stdin) = &mut self.source {
            stdin.yield_to_host();
        }
    }

    fn drop_first(&mut self, count: usize) {
        self.buffer.drain(..count);
        self.next -= count;
    }

    /// Frees the room that a long read has needed.
    pub fn release(&mut self) {
        if !self.is_in_memory() && self.next > self.buffer.len() / 2 {
            self.drop_first(self.next);
            self.buffer.shrink_to(2 * BLOCK);
        }
    }

    pub fn size(&self) -> Result<u64> {
        match &self.source {
            Source::File(file) => size_of_open(file).map_err(failed),
            _ => Ok(self.buffer.len() as u64),
        }
    }

    pub fn seek(&mut self, byte: u64) -> Result<()> {
        if let Source::File(file) = &mut self.source {
            file.seek(SeekFrom::Start(byte)).map_err(failed)?;
            self.buffer.clear();
        }
        self.next = usize::try_from(byte).unwrap_or(usize::MAX).min(self.buffer.len());
        self.end = EndOfStream::Not;
        Ok(())
    }
}
