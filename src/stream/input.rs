//! Reading.

use std::fs::File;
use std::io::{self, BufRead, Read, Seek, SeekFrom};

use super::{BLOCK, Channel, Direction, Encoding, Position, Result, Stream, StreamError};
use crate::term::Store;

/// What reading does once the end of the stream has been read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EofAction {
    Error,
    /// Gives the end again.
    EofCode,
    /// Looks for more, as a terminal may have.
    Reset,
}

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
    Stdin,
    Reader(Box<dyn Read + Send + Sync>),
}

pub(super) struct Input {
    source: Source,
    buffer: Vec<u8>,
    /// The first unread byte of the buffer.
    next: usize,
    /// Where the source is. `At` is remembered because a terminal reports its end only once.
    end: EndOfStream,
}

fn failed(error: io::Error) -> StreamError {
    StreamError::Io(Direction::Input, error)
}

impl Source {
    fn read(&mut self, block: &mut [u8]) -> io::Result<usize> {
        match self {
            Source::Memory => Ok(0),
            Source::File(file) => file.read(block),
            Source::Reader(reader) => reader.read(block),
            Source::Stdin => {
                let mut stdin = io::stdin().lock();
                let mut line = stdin.fill_buf()?.split_inclusive(|&byte| byte == b'\n').next().unwrap_or(&[]);
                let count = line.read(block)?;
                stdin.consume(count);
                Ok(count)
            }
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

    #[inline]
    fn unread(&self) -> &[u8] {
        &self.buffer[self.next..]
    }

    /// Adds to the buffer, and says whether there was more.
    #[cold]
    fn fill(&mut self) -> io::Result<bool> {
        if let (Source::Memory, EndOfStream::Not) = (&self.source, self.end) {
            self.end = EndOfStream::At;
            return Ok(false);
        }
        let mut block = [0; BLOCK];
        while self.end == EndOfStream::Not {
            match self.source.read(&mut block) {
                Ok(0) => self.end = EndOfStream::At,
                Ok(count) => {
                    self.buffer.drain(..std::mem::take(&mut self.next));
                    self.buffer.extend(block.iter().take(count));
                    return Ok(true);
                }
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
        Ok(false)
    }

    /// The next character and its length. One that the end cuts short is a replacement character.
    #[inline]
    fn peek(&mut self, encoding: Encoding) -> Result<Option<(char, usize)>> {
        loop {
            if let Some(found) = encoding.decode(self.unread()) {
                return Ok(Some(found));
            }
            if !self.fill().map_err(failed)? {
                let left = self.unread().len();
                return Ok((left > 0).then_some((char::REPLACEMENT_CHARACTER, left)));
            }
        }
    }

    pub fn skip_mark(&mut self) -> io::Result<Option<(Encoding, usize)>> {
        // An empty file may have grown by the time that it is read.
        if !self.fill()? {
            self.end = EndOfStream::Not;
        }
        Ok(Encoding::from_mark(self.unread()).inspect(|&(_, length)| self.next += length))
    }

    pub fn size(&self) -> Result<u64> {
        match &self.source {
            Source::File(file) => Ok(file.metadata().map_err(failed)?.len()),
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

impl Stream {
    fn input(&mut self) -> Result<&mut Input> {
        match &mut self.channel {
            Channel::Input(input) => Ok(input),
            Channel::Output(_) => Err(StreamError::WrongDirection(Direction::Input)),
        }
    }

    /// The next character or byte, as a character, and its length.
    #[inline(always)]
    fn peek(&mut self, binary: bool) -> Result<Option<(char, usize)>> {
        self.check(Direction::Input, binary)?;
        let (encoding, eof_action) = (if binary { Encoding::Latin1 } else { self.encoding }, self.eof_action);
        let input = self.input()?;
        match (input.end, eof_action) {
            (EndOfStream::Past, EofAction::Error) => return Err(StreamError::PastEnd),
            (EndOfStream::Past, EofAction::Reset) => input.end = EndOfStream::Not,
            _ => {}
        }
        input.peek(encoding)
    }

    /// Moves past what [`Stream::peek`] found, which may be the end.
    #[inline]
    fn pass(&mut self, found: Option<(char, usize)>) -> Result<Option<char>> {
        let Some((c, length)) = found else {
            self.input()?.end = EndOfStream::Past;
            return Ok(None);
        };
        self.input()?.next += length;
        self.position.pass(c, length);
        Ok(Some(c))
    }

    pub fn peek_char(&mut self) -> Result<Option<char>> {
        Ok(self.peek(false)?.map(|(c, _)| c))
    }

    pub fn read_char(&mut self) -> Result<Option<char>> {
        let found = self.peek(false)?;
        self.pass(found)
    }

    pub fn peek_byte(&mut self) -> Result<Option<u8>> {
        Ok(self.peek(true)?.map(|(c, _)| c as u8))
    }

    pub fn read_byte(&mut self) -> Result<Option<u8>> {
        let found = self.peek(true)?;
        Ok(self.pass(found)?.map(|c| c as u8))
    }

    /// Appends characters to `text` for as long as `wanted` accepts the text with one more, and the store's
    /// budget allows. Returns the character that was refused, which stays unread, or `None` at the end of
    /// the stream, which stays unread too.
    pub fn read_while(
        &mut self,
        text: &mut String,
        store: &Store,
        mut wanted: impl FnMut(&str) -> bool,
    ) -> Result<Option<char>> {
        let mut next_poll = text.len() + BLOCK;
        while let found @ Some((c, _)) = self.peek(false)? {
            text.push(c);
            if !wanted(text) {
                return Ok(text.pop());
            }
            self.pass(found)?;
            if text.len() >= next_poll {
                next_poll += BLOCK;
                store.afford(text.capacity())?;
                store.budget.spend(BLOCK)?;
            }
        }
        Ok(None)
    }

    /// The next line without its LF or CRLF, or `None` at the end of the stream.
    pub fn read_line(&mut self, store: &Store) -> Result<Option<String>> {
        let mut line = String::new();
        if self.read_while(&mut line, store, |line| !line.ends_with('\n'))?.is_some() {
            self.read_char()?;
            line.truncate(line.strip_suffix('\r').unwrap_or(&line).len());
        } else if line.is_empty() {
            return self.pass(None).map(|_| None);
        }
        Ok(Some(line))
    }

    /// Puts back the text that was last read, which started at `position`.
    pub fn unread(&mut self, text: &str, position: Position) -> Result<()> {
        self.check(Direction::Input, false)?;
        let (encoding, length) = (self.encoding, self.position.bytes.wrapping_sub(position.bytes));
        let input = self.input()?;
        if length <= input.next as u64 {
            input.next -= length as usize;
        } else {
            let mut bytes = Vec::new();
            text.chars().try_for_each(|c| encoding.encode(c, &mut bytes)).ok_or(StreamError::Unencodable)?;
            input.buffer.splice(..std::mem::take(&mut input.next), bytes);
        }
        if input.end == EndOfStream::Past {
            input.end = EndOfStream::At;
        }
        self.position = position;
        Ok(())
    }

    /// Whether nothing is left to read. This waits for input if it must.
    pub fn at_end(&mut self) -> Result<bool> {
        let input = self.input()?;
        Ok(input.unread().is_empty() && !input.fill().map_err(failed)?)
    }

    /// Where an input stream is, as far as can be told without waiting.
    pub fn end_of_stream(&mut self) -> Result<EndOfStream> {
        if self.seekable {
            self.at_end()?;
        }
        let input = self.input()?;
        Ok(if input.unread().is_empty() { input.end } else { EndOfStream::Not })
    }

    /// Whether the next read has to ask the source for more.
    pub(super) fn is_drained(&self) -> bool {
        matches!(&self.channel, Channel::Input(input) if input.unread().is_empty())
    }
}
