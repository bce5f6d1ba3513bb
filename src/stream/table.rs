//! An engine's open streams, and their names.

use std::collections::BTreeMap;

use super::{BLOCK, Channel, Direction, EofAction, Outlets, Result, Stream, StreamError};
use crate::term::names::atom;
use crate::term::{Atom, AtomMarks};

/// A stream's number, which no later stream of the same table gets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct StreamId(pub u64);

impl StreamId {
    pub const STDIN: StreamId = StreamId(0);
    pub const STDOUT: StreamId = StreamId(1);
    pub const STDERR: StreamId = StreamId(2);

    pub fn is_standard(self) -> bool {
        self <= StreamId::STDERR
    }
}

const STANDARD_ALIASES: [(Atom, StreamId); 3] = [
    (atom::USER_INPUT, StreamId::STDIN),
    (atom::USER_OUTPUT, StreamId::STDOUT),
    (atom::USER_ERROR, StreamId::STDERR),
];

/// How a table stood at some time.
#[derive(Clone, Copy, Debug)]
pub struct Checkpoint {
    next: StreamId,
    input: StreamId,
    output: StreamId,
}

/// The three standard streams are always open, and the standard aliases always name an open stream.
pub struct Streams {
    open: BTreeMap<StreamId, Stream>,
    aliases: BTreeMap<Atom, StreamId>,
    next_id: u64,
    current_input: StreamId,
    current_output: StreamId,
    scratch: String,
    outlets: Outlets,
    /// The only stream that may have changed since it was last counted, and the memory of all the others.
    in_use: StreamId,
    idle_bytes: usize,
}

/// The process's standard output and error, and an empty standard input.
impl Default for Streams {
    fn default() -> Streams {
        let input = Stream { eof_action: EofAction::Reset, seekable: false, ..Stream::from_text("") };
        Streams::new(input, Stream::stdout(), Stream::stderr())
    }
}

impl Streams {
    pub fn new(input: Stream, output: Stream, error: Stream) -> Streams {
        let outlets = Outlets::default();
        [&output, &error].into_iter().for_each(|stream| stream.join(&outlets));
        Streams {
            outlets,
            in_use: StreamId::STDOUT,
            idle_bytes: input.bytes() + error.bytes(),
            open: [(StreamId::STDIN, input), (StreamId::STDOUT, output), (StreamId::STDERR, error)].into(),
            aliases: STANDARD_ALIASES.into(),
            next_id: 3,
            current_input: StreamId::STDIN,
            current_output: StreamId::STDOUT,
            scratch: String::new(),
        }
    }

    pub fn add(&mut self, stream: Stream) -> StreamId {
        let id = StreamId(self.next_id);
        self.next_id += 1;
        // A program may have named this stream before it existed.
        self.turn_to(StreamId::STDOUT);
        self.idle_bytes += stream.bytes();
        stream.join(&self.outlets);
        self.open.insert(id, stream);
        id
    }

    /// Puts another stream in the place of an open one, such as a standard stream, and returns that one.
    pub fn replace(&mut self, id: StreamId, stream: Stream) -> Result<Stream> {
        stream.join(&self.outlets);
        Ok(std::mem::replace(self.get_mut(id)?, stream))
    }

    pub fn outlets(&self) -> Outlets {
        self.outlets.clone()
    }

    pub fn get(&self, id: StreamId) -> Result<&Stream> {
        self.open.get(&id).ok_or(StreamError::Closed)
    }

    pub fn get_mut(&mut self, id: StreamId) -> Result<&mut Stream> {
        self.turn_to(id);
        self.open.get_mut(&id).ok_or(StreamError::Closed)
    }

    #[inline]
    fn turn_to(&mut self, id: StreamId) {
        if id != self.in_use {
            (self.idle_bytes, self.in_use) = (self.bytes() - self.bytes_of(id), id);
        }
    }

    /// A stream that is about to be read or written. Standard output is flushed first if a prompt on it
    /// must be seen, or a message on standard error would overtake it.
    #[inline]
    pub fn ready(&mut self, id: StreamId) -> Result<&mut Stream> {
        if id == StreamId::STDERR || id == StreamId::STDIN && self.get(id)?.is_drained() {
            self.get_mut(StreamId::STDOUT)?.flush_early();
        }
        self.get_mut(id)
    }

    /// The open streams, oldest first.
    pub fn iter(&self) -> impl Iterator<Item = (StreamId, &Stream)> {
        self.open.iter().map(|(&id, stream)| (id, stream))
    }

    /// Takes a stream out of the table with its aliases, unless it is closed or standard.
    pub fn remove(&mut self, id: StreamId) -> Option<Stream> {
        if id.is_standard() {
            return None;
        }
        self.aliases.retain(|_, named| *named != id);
        for (alias, standard) in STANDARD_ALIASES {
            self.aliases.entry(alias).or_insert(standard);
        }
        if self.current_input == id {
            self.current_input = self.user_input();
        }
        if self.current_output == id {
            self.current_output = self.user_output();
        }
        self.turn_to(id);
        self.open.remove(&id)
    }

    /// Flushes a stream, and closes it even if that fails. A standard stream is only flushed.
    pub fn close(&mut self, id: StreamId) -> Result<()> {
        let stream = self.get_mut(id)?;
        let flushed = if stream.direction() == Direction::Output { stream.flush() } else { Ok(()) };
        self.remove(id);
        flushed
    }

    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint { next: StreamId(self.next_id), input: self.current_input, output: self.current_output }
    }

    /// Closes the streams opened since a checkpoint, and makes current those that were current then.
    pub fn return_to(&mut self, checkpoint: Checkpoint) {
        let opened = self.open.range(checkpoint.next..).filter(|(_, stream)| stream.closes_on_abort);
        for id in opened.map(|(&id, _)| id).collect::<Vec<_>>() {
            _ = self.close(id);
        }
        _ = self.set_current(Direction::Input, checkpoint.input);
        _ = self.set_current(Direction::Output, checkpoint.output);
    }

    /// Flushes every output stream before the host gets a turn, and reports the first that failed.
    pub fn flush_all(&mut self) -> std::result::Result<(), (StreamId, StreamError)> {
        if let Some(Stream { channel: Channel::Input(input), .. }) = self.open.get_mut(&StreamId::STDIN) {
            input.yield_to_host();
        }
        let mut result = Ok(());
        let outputs = self.iter().filter(|(_, stream)| stream.direction() == Direction::Output);
        for id in outputs.map(|(id, _)| id).collect::<Vec<_>>() {
            result = result.and(self.get_mut(id).and_then(Stream::flush).map_err(|error| (id, error)));
        }
        result
    }

    /// Flushes every output stream. One that fails says so when it is next written or flushed.
    pub fn flush_early(&mut self) {
        self.open.values_mut().for_each(Stream::flush_early);
    }

    pub fn by_alias(&self, alias: Atom) -> Option<StreamId> {
        self.aliases.get(&alias).copied()
    }

    pub fn aliases(&self, id: StreamId) -> impl Iterator<Item = Atom> {
        self.aliases.iter().filter(move |&(_, &named)| named == id).map(|(&alias, _)| alias)
    }

    /// Gives a stream an alias, taking it from any stream that has it.
    pub fn set_alias(&mut self, alias: Atom, id: StreamId) -> Result<()> {
        self.get(id)?;
        self.aliases.insert(alias, id);
        Ok(())
    }

    pub fn user_input(&self) -> StreamId {
        self.by_alias(atom::USER_INPUT).unwrap_or(StreamId::STDIN)
    }

    pub fn user_output(&self) -> StreamId {
        self.by_alias(atom::USER_OUTPUT).unwrap_or(StreamId::STDOUT)
    }

    pub fn user_error(&self) -> StreamId {
        self.by_alias(atom::USER_ERROR).unwrap_or(StreamId::STDERR)
    }

    pub fn current(&self, direction: Direction) -> StreamId {
        match direction {
            Direction::Input => self.current_input,
            Direction::Output => self.current_output,
        }
    }

    pub fn set_current(&mut self, direction: Direction, id: StreamId) -> Result<()> {
        match direction {
            _ if self.get(id)?.direction() != direction => {
                return Err(StreamError::WrongDirection(direction));
            }
            Direction::Input => self.current_input = id,
            Direction::Output => self.current_output = id,
        }
        Ok(())
    }

    /// An empty text to prepare output in. Handing it back saves the next writer an allocation.
    pub fn take_scratch(&mut self) -> String {
        std::mem::take(&mut self.scratch)
    }

    pub fn keep_scratch(&mut self, mut text: String) {
        if text.capacity() <= BLOCK {
            text.clear();
            self.scratch = text;
        }
    }

    /// The memory that the streams hold, for the engine's account.
    pub fn bytes(&self) -> usize {
        self.idle_bytes + self.bytes_of(self.in_use)
    }

    fn bytes_of(&self, id: StreamId) -> usize {
        self.open.get(&id).map_or(0, Stream::bytes)
    }

    pub fn mark_atoms(&self, marks: &mut AtomMarks) {
        self.aliases.keys().for_each(|&alias| marks.mark(alias));
    }
}
