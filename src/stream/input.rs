//! Reading.

use super::buffer::{EndOfStream, Input};
use super::encoding::Decoded;
use super::{
    BLOCK, Channel, Direction, Encoded, Encoding, Mark, Newline, Position, Result, Stream, StreamError,
};
use crate::term::{Budget, Exhausted, Store};

/// What bad bytes read as on the way to their error. Most often they are a letter.
const STAND_IN: char = 'é';

/// What reading does once the end of the stream has been read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EofAction {
    Error,
    /// Gives the end again.
    EofCode,
    /// Looks for more, as a terminal may have.
    Reset,
}

/// All that was left of a stream.
pub enum Rest {
    Text(String),
    Bytes(Encoded),
}

impl Stream {
    #[inline]
    fn input(&mut self) -> Result<&mut Input> {
        match &mut self.channel {
            Channel::Input(input) => Ok(input),
            Channel::Output(_) => Err(StreamError::WrongDirection(Direction::Input)),
        }
    }

    /// Does the work of one built-in. A read that is stopped has read nothing. One that passes bad bytes goes
    /// on to its end before it is an error, so that the next starts at a line or a term.
    #[inline]
    pub fn operate<T>(&mut self, work: impl FnOnce(&mut Stream) -> Result<T>) -> Result<T> {
        if self.mode != super::Mode::Read {
            return work(self);
        }
        self.start = self.position;
        let result = work(self);
        let is_usual =
            result.is_ok() && self.bad_bytes.is_none() && (self.seekable || self.bytes() < 4 * BLOCK);
        if is_usual { result } else { self.settle(result) }
    }

    #[cold]
    fn settle<T>(&mut self, result: Result<T>) -> Result<T> {
        let bad_bytes = self.bad_bytes.take();
        if matches!(result, Err(StreamError::Exhausted(why)) if why != Exhausted::Memory) {
            return self.go_back(self.start).and(result);
        }
        self.input()?.release();
        match bad_bytes {
            Some(at) if !matches!(result, Err(StreamError::Exhausted(_))) => Err(self.undecodable(at)),
            _ => result,
        }
    }

    fn undecodable(&self, at: Position) -> StreamError {
        let (subject, remedy) = match self.path {
            Some(_) => ("file", "the option encoding(windows_1252) of open/4"),
            None => ("input", "set_stream(Stream, encoding(windows_1252))"),
        };
        let (place, title) = (self.place(at), self.encoding.title());
        let why = format!("{place}: this {subject} is not {title}; name its encoding, as with {remedy}");
        StreamError::Undecodable(why.into())
    }

    /// Adds to the buffer, and says whether there was more. What the read in hand has passed stays there,
    /// unless the source can give it again.
    #[cold]
    fn fill(&mut self, budget: &Budget) -> Result<bool> {
        let (passed, seekable) = (self.position.bytes.wrapping_sub(self.start.bytes) as usize, self.seekable);
        self.input()?.fill(if seekable { 0 } else { passed }, budget)
    }

    /// Lets a byte-order mark set the encoding. Only a file is read for that at once.
    pub fn expect_mark(&mut self) -> Result<()> {
        self.mark = Mark::Possible;
        if self.seekable {
            self.skip_mark(&Budget::default())?;
            // An empty file may have grown by the time that it is read.
            self.input()?.end = EndOfStream::Not;
        }
        Ok(())
    }

    #[cold]
    fn skip_mark(&mut self, budget: &Budget) -> Result<()> {
        while matches!(self.input()?.unread(), [] | [0xef | 0xfe | 0xff] | [0xef, 0xbb])
            && self.fill(budget)?
        {}
        self.mark = Mark::Absent;
        if let Some((encoding, length)) = Encoding::from_mark(self.input()?.unread()) {
            (self.encoding, self.mark) = (encoding, Mark::Present);
            self.skip(length)?;
        }
        Ok(())
    }

    /// Moves past bytes that count as no character.
    fn skip(&mut self, length: usize) -> Result<()> {
        self.input()?.next += length;
        self.position.bytes = self.position.bytes.wrapping_add(length as u64);
        Ok(())
    }

    /// The next character or byte, as a character, and its length.
    #[inline(always)]
    fn peek(&mut self, binary: bool, budget: &Budget) -> Result<Option<Decoded>> {
        self.check(Direction::Input, binary)?;
        let eof_action = self.eof_action;
        let input = self.input()?;
        match (input.end, eof_action) {
            (EndOfStream::Past, EofAction::Error) => return Err(StreamError::PastEnd),
            (EndOfStream::Past, EofAction::Reset) => input.end = EndOfStream::Not,
            _ => {}
        }
        self.look(binary, budget)
    }

    #[inline(always)]
    fn look(&mut self, binary: bool, budget: &Budget) -> Result<Option<Decoded>> {
        if self.mark == Mark::Possible {
            self.skip_mark(budget)?;
        }
        let encoding = if binary { Encoding::Octet } else { self.encoding };
        loop {
            match encoding.decode_first(self.input()?.unread()) {
                Some((Some('\r'), length)) if self.newline != Newline::Posix && !binary => {
                    self.newline = Newline::Dos;
                    self.skip(length)?;
                }
                Some(found) => return Ok(Some(found)),
                None if self.fill(budget)? => {}
                None => {
                    // The end may cut a character short.
                    let left = self.input()?.unread().len();
                    return Ok((left > 0).then_some((None, left)));
                }
            }
        }
    }

    /// Moves past what [`Stream::peek`] found, which may be the end. Bad bytes are noted for
    /// [`Stream::operate`].
    #[inline]
    fn pass(&mut self, found: Option<Decoded>) -> Result<Option<char>> {
        let Some((c, length)) = found else {
            self.input()?.end = EndOfStream::Past;
            return Ok(None);
        };
        let c = c.unwrap_or_else(|| {
            self.bad_bytes.get_or_insert(self.position);
            STAND_IN
        });
        self.input()?.next += length;
        self.position.pass(c, length);
        Ok(Some(c))
    }

    pub fn peek_char(&mut self, budget: &Budget) -> Result<Option<char>> {
        let found = self.peek(false, budget)?;
        found.map(|(c, _)| c.ok_or_else(|| self.undecodable(self.position))).transpose()
    }

    pub fn read_char(&mut self, budget: &Budget) -> Result<Option<char>> {
        let found = self.peek(false, budget)?;
        self.pass(found)
    }

    pub fn peek_byte(&mut self, budget: &Budget) -> Result<Option<u8>> {
        Ok(self.peek(true, budget)?.and_then(|(c, _)| Some(c? as u8)))
    }

    pub fn read_byte(&mut self, budget: &Budget) -> Result<Option<u8>> {
        let found = self.peek(true, budget)?;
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
        self.read_excusing(text, store, |text| wanted(text).then_some(false))
    }

    /// [`Stream::read_while`], where `wanted` accepts a text by saying whether bad bytes at its end are harmless.
    pub fn read_excusing(
        &mut self,
        text: &mut String,
        store: &Store,
        mut wanted: impl FnMut(&str) -> Option<bool>,
    ) -> Result<Option<char>> {
        let mut next_poll = text.len() + BLOCK;
        while let Some((decoded, length)) = self.peek(false, &store.budget)? {
            let c = decoded.unwrap_or(STAND_IN);
            text.push(c);
            let Some(is_harmless) = wanted(text) else { return Ok(text.pop()) };
            self.pass(Some((if is_harmless { Some(c) } else { decoded }, length)))?;
            if text.len() >= next_poll {
                next_poll += BLOCK;
                let held = if self.seekable { 0 } else { self.bytes() };
                store.afford(text.capacity() + held)?;
                store.budget.spend(BLOCK)?;
            }
        }
        Ok(None)
    }

    /// The next line without its LF or CRLF, or `None` at the end of the stream.
    pub fn read_line(&mut self, store: &Store) -> Result<Option<String>> {
        let mut line = String::new();
        if self.read_while(&mut line, store, |line| !line.ends_with('\n'))?.is_some() {
            self.read_char(&store.budget)?;
            line.truncate(line.strip_suffix('\r').unwrap_or(&line).len());
        } else if line.is_empty() {
            return self.pass(None).map(|_| None);
        }
        Ok(Some(line))
    }

    /// The characters or bytes that have arrived, up to a block of them. It waits only if there are none.
    pub fn read_arrived(&mut self, budget: &Budget) -> Result<Vec<char>> {
        let mut arrived = Vec::new();
        while (arrived.is_empty() || !self.is_drained() && arrived.len() < BLOCK / 2)
            && let Some(found) = self.look(self.binary, budget)?
        {
            arrived.extend(self.pass(Some(found))?);
        }
        Ok(arrived)
    }

    /// Reads to the end, for a program that may yet name its encoding.
    pub fn read_rest(&mut self, store: &Store) -> Result<Rest> {
        if self.is_of_text() {
            let mut text = String::new();
            return self.read_while(&mut text, store, |_| true).map(|_| Rest::Text(text));
        }
        let mut bytes = Vec::new();
        while self.peek(false, &store.budget)?.is_some() {
            let before = bytes.len();
            bytes.extend(self.input()?.unread());
            self.skip(bytes.len() - before)?;
            store.afford(2 * bytes.capacity())?;
            store.budget.spend(bytes.len() - before)?;
        }
        Ok(Rest::Bytes(Encoded::new(bytes, self.encoding)))
    }

    /// Puts back all that has been read since `position`, where the latest read began.
    pub fn go_back(&mut self, mut position: Position) -> Result<()> {
        if self.has_mark() && position.bytes == 0 {
            // That read found the mark.
            position.bytes = if self.encoding.is_utf16() { 2 } else { 3 };
        }
        let length = self.position.bytes.wrapping_sub(position.bytes);
        let input = self.input()?;
        if length > input.next as u64 {
            return self.set_position(position);
        }
        input.next -= length as usize;
        if input.end == EndOfStream::Past {
            input.end = EndOfStream::At;
        }
        (self.position, self.start) = (position, position);
        Ok(())
    }

    /// Whether nothing is left to read. This waits for input if it must.
    pub fn at_end(&mut self, budget: &Budget) -> Result<bool> {
        Ok(self.look(self.binary, budget)?.is_none())
    }

    /// Where an input stream is, as far as can be told without waiting.
    pub fn end_of_stream(&mut self) -> Result<EndOfStream> {
        if self.seekable {
            self.at_end(&Budget::default())?;
        }
        let input = self.input()?;
        Ok(if input.unread().is_empty() { input.end } else { EndOfStream::Not })
    }

    /// Whether the next read has to ask the source for more.
    pub(super) fn is_drained(&self) -> bool {
        matches!(&self.channel, Channel::Input(input) if input.unread().is_empty())
    }
}
