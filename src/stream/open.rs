//! Making streams.

use std::io::{self, Read, Write};
use std::path::Path;

use super::buffer::{Input, Source};
use super::output::Output;
use super::pending::Sink;
use super::{Buffering, Channel, Encoding, EofAction, Mark, Newline, Position, Stream};
use crate::platform::{Access, File, Mode, Stdin, is_regular, standard};
use crate::term::{Budget, Exhausted};

impl Stream {
    fn new(channel: Channel, mode: Mode) -> Stream {
        Stream {
            channel,
            mode,
            position: Position::default(),
            path: None,
            seekable: false,
            is_terminal: false,
            binary: false,
            takes_both: false,
            encoding: Encoding::Utf8,
            destination: None,
            mark: Mark::Absent,
            newline: Newline::Posix,
            eof_action: EofAction::EofCode,
            start: Position::default(),
            bad_bytes: None,
            closes_on_abort: true,
        }
    }

    fn reading(source: Source, bytes: Vec<u8>) -> Stream {
        Stream::new(Channel::Input(Input::new(source, bytes)), Mode::Read)
    }

    fn writing(sink: Sink, buffering: Buffering) -> Stream {
        Stream::new(Channel::Output(Output::new(sink, buffering)), Mode::Write)
    }

    /// Opens a file, in UTF-8.
    pub fn open(
        path: &Path,
        mode: Mode,
        access: Access,
        budget: &Budget,
    ) -> Result<io::Result<Stream>, Exhausted> {
        Ok(access
            .open(path, mode, || budget.keep_going())?
            .and_then(|file| Stream::from_file(file, path, mode)))
    }

    fn from_file(file: File, path: &Path, mode: Mode) -> io::Result<Stream> {
        let is_regular = is_regular(&file)?;
        let stream = match mode {
            Mode::Read if is_regular => Stream::reading(Source::File(file), Vec::new()),
            Mode::Read => Stream::reading(Source::Device(file), Vec::new()),
            _ => Stream::writing(Sink::File(file), Buffering::Full),
        };
        Ok(Stream { mode, path: Some(path.into()), seekable: is_regular, ..stream })
    }

    pub fn from_reader(reader: Box<dyn Read + Send + Sync>) -> Stream {
        Stream { mark: Mark::Possible, ..Stream::reading(Source::Reader(reader), Vec::new()) }
    }

    pub fn from_writer(writer: Box<dyn Write + Send + Sync>, buffering: Buffering) -> Stream {
        Stream::writing(Sink::Writer(writer), buffering)
    }

    pub fn from_text(text: impl Into<String>) -> Stream {
        Stream { seekable: true, ..Stream::reading(Source::Memory, text.into().into_bytes()) }
    }

    /// A stream that keeps what is written, for [`Stream::take_text`], on its way to a stream in this encoding.
    pub fn in_memory(destination: Encoding) -> Stream {
        Stream { destination: Some(destination), ..Stream::writing(Sink::Memory, Buffering::Full) }
    }

    /// The process's standard input.
    pub fn stdin() -> Stream {
        Stream {
            eof_action: EofAction::Reset,
            mark: Mark::Possible,
            is_terminal: Stdin::is_terminal(),
            ..Stream::reading(Source::Stdin(Default::default()), Vec::new())
        }
    }

    pub fn stdout() -> Stream {
        let (writer, is_terminal) = standard::output();
        let buffering = if is_terminal { Buffering::Line } else { Buffering::Full };
        Stream { mode: Mode::Append, is_terminal, ..Stream::from_writer(writer, buffering) }
    }

    pub fn stderr() -> Stream {
        let (writer, is_terminal) = standard::error();
        Stream { mode: Mode::Append, is_terminal, ..Stream::from_writer(writer, Buffering::None) }
    }
}
