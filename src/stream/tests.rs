use std::io::{self, Read, Write};
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use super::*;
use crate::term::names::atom;
use crate::term::{Budget, Exhausted, Store};

/// A file that is deleted after the test.
struct Scratch(PathBuf);

impl Scratch {
    fn new(name: &str, bytes: &[u8]) -> Scratch {
        let path = std::env::temp_dir().join(format!("pegboard-{}-{name}", std::process::id()));
        std::fs::write(&path, bytes).unwrap();
        Scratch(path)
    }

    fn open(&self, mode: Mode) -> Stream {
        Stream::open(&self.0, mode, Access::default(), &Budget::default()).unwrap().unwrap()
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        _ = std::fs::remove_file(&self.0);
    }
}

/// Gives one byte at a time, so that every character is split between reads.
struct Trickle(&'static [u8]);

impl Read for Trickle {
    fn read(&mut self, block: &mut [u8]) -> io::Result<usize> {
        self.0.read(&mut block[..1])
    }
}

#[derive(Clone, Default)]
struct Log(Arc<Mutex<Vec<u8>>>);

impl Log {
    fn stream(&self, buffering: Buffering) -> Stream {
        Stream::from_writer(Box::new(self.clone()), buffering)
    }

    fn text(&self) -> String {
        String::from_utf8(self.0.lock().unwrap().clone()).unwrap()
    }
}

impl Write for Log {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.lock().unwrap().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn full_disk() -> Stream {
    Stream::from_writer(Box::new(io::Cursor::new([0; 0])), Buffering::Full)
}

fn rest(stream: &mut Stream) -> String {
    std::iter::from_fn(|| stream.read_char(&Budget::default()).unwrap()).collect()
}

#[test]
fn characters_survive_split_reads_and_bad_bytes_are_errors() {
    let bytes = b"a\xc3\xa9\xf0\x9f\x98\x80\xff\xe2\x82b\n\t\xe2\x82";
    let mut stream = Stream::from_reader(Box::new(Trickle(bytes)));
    let read = || stream.operate(|stream| stream.read_char(&Budget::default())).unwrap_or(Some('?'));
    assert_eq!(std::iter::from_fn(read).collect::<String>(), "aé😀??b\n\t?");
    assert_eq!(stream.position(), Position { chars: 9, line: 2, column: 9, bytes: bytes.len() as u64 });
}

fn decoded(bytes: &[u8]) -> std::result::Result<(String, Vec<usize>), usize> {
    let source = Encoded::new(bytes.into(), Encoding::Utf8).decode(String::new());
    source.map(|source| (source.text, source.bad_bytes)).map_err(|binary| binary.line)
}

#[test]
fn a_byte_order_mark_sets_the_encoding() {
    let files: [&[u8]; 3] = [
        b"\xef\xbb\xbf\xc3\xa9\xf0\x9f\x98\x80",
        b"\xff\xfe\xe9\x00\x3d\xd8\x00\xde",
        b"\xfe\xff\x00\xe9\xd8\x3d\xde\x00",
    ];
    for bytes in files {
        assert_eq!(rest(&mut Stream::from_reader(Box::new(Trickle(bytes)))), "é😀");
        assert_eq!(decoded(bytes), Ok(("é😀".into(), vec![])));
    }
}

#[test]
fn the_end_is_reached_and_then_passed() {
    let mut stream = Stream::from_text("a");
    stream.eof_action = EofAction::Error;
    assert_eq!(stream.end_of_stream().unwrap(), EndOfStream::Not);
    assert_eq!(stream.read_char(&Budget::default()).unwrap(), Some('a'));
    assert_eq!(
        (stream.peek_char(&Budget::default()).unwrap(), stream.end_of_stream().unwrap()),
        (None, EndOfStream::At)
    );
    assert_eq!(
        (stream.read_char(&Budget::default()).unwrap(), stream.end_of_stream().unwrap()),
        (None, EndOfStream::Past)
    );
    assert!(matches!(stream.peek_char(&Budget::default()), Err(StreamError::PastEnd)));
    stream.eof_action = EofAction::EofCode;
    assert_eq!(stream.read_char(&Budget::default()).unwrap(), None);
}

#[test]
fn lines_are_read_and_text_is_put_back() {
    let (store, text) = (Store::default(), "é one\r\n\nlast");
    for mut stream in [Stream::from_text(text), Stream::from_reader(Box::new(Trickle(text.as_bytes())))] {
        let (start, mut word) = (stream.position(), String::new());
        assert_eq!(stream.read_while(&mut word, &store, |word| !word.ends_with('n')).unwrap(), Some('n'));
        assert_eq!(word, "é o");
        stream.go_back(start).unwrap();
        let lines: Vec<String> = std::iter::from_fn(|| stream.read_line(&store).unwrap()).collect();
        assert_eq!(lines, ["é one", "", "last"]);
    }
}

#[test]
fn an_endless_line_runs_out_of_memory() {
    let mut store = Store::default();
    store.budget.memory_limit = 100_000;
    let line = Stream::from_reader(Box::new(io::repeat(b'a'))).read_line(&store);
    assert!(matches!(line, Err(StreamError::Exhausted(Exhausted::Memory))));
}

#[test]
fn files_are_repositioned_and_appended_to() {
    let file = Scratch::new("position", b"old text");
    let mut output = file.open(Mode::Write);
    output.write_str("é\n").unwrap();
    let second_line = output.position();
    output.write_str("abc").unwrap();
    output.set_position(second_line).unwrap();
    output.write_char('X').unwrap();
    output.flush().unwrap();

    let mut appended = file.open(Mode::Append);
    assert!(matches!(appended.set_position(second_line), Err(StreamError::CannotReposition)));
    appended.write_str("d").unwrap();
    drop(appended);

    let mut input = file.open(Mode::Read);
    assert_eq!(rest(&mut input), "é\nXbcd");
    input.set_position(second_line).unwrap();
    assert_eq!(rest(&mut input), "Xbcd");
}

#[test]
fn buffering_decides_when_output_arrives() {
    for (buffering, arrived) in [(Buffering::Full, ""), (Buffering::Line, "a\n"), (Buffering::None, "a\nb")] {
        let log = Log::default();
        let mut stream = log.stream(buffering);
        stream.write_str("a\n").unwrap();
        stream.write_str("b").unwrap();
        assert_eq!(log.text(), arrived);
    }
}

#[test]
fn standard_output_comes_before_errors_and_prompted_input() {
    let log = Log::default();
    let mut streams =
        Streams::new(Stream::from_text(""), log.stream(Buffering::Full), log.stream(Buffering::None));
    for (id, text) in [(StreamId::STDOUT, "1"), (StreamId::STDERR, "2"), (StreamId::STDOUT, "3")] {
        streams.ready(id).unwrap().write_str(text).unwrap();
    }
    streams.ready(StreamId::STDIN).unwrap();
    assert_eq!(log.text(), "123");
}

#[test]
fn a_failed_write_is_reported_by_its_own_stream() {
    let mut streams = Streams::new(Stream::from_text(""), full_disk(), Stream::in_memory(Encoding::Utf8));
    streams.ready(StreamId::STDOUT).unwrap().write_str("lost").unwrap();
    streams.ready(StreamId::STDERR).unwrap().write_str("fine").unwrap();
    assert!(matches!(streams.flush_all(), Err((StreamId::STDOUT, StreamError::Io(..)))));
    assert_eq!(streams.get_mut(StreamId::STDERR).unwrap().take_text().unwrap(), "fine");

    let id = streams.add(full_disk());
    assert!(streams.ready(id).unwrap().write_str(&"x".repeat(BLOCK)).is_err());
    streams.ready(id).unwrap().write_str("lost").unwrap();
    assert!(matches!(streams.close(id), Err(StreamError::Io(..))));
}

#[test]
fn closing_a_stream_gives_its_roles_back() {
    fn is_send(_: &impl Send) {}
    let mut streams = Streams::default();
    is_send(&streams);
    let id = streams.add(Stream::in_memory(Encoding::Utf8));
    streams.set_alias(atom::USER_OUTPUT, id).unwrap();
    streams.set_alias(atom::ERROR, id).unwrap();
    streams.set_current(Direction::Output, id).unwrap();
    assert!(streams.set_current(Direction::Input, id).is_err());
    streams.close(id).unwrap();
    streams.close(StreamId::STDIN).unwrap();
    assert_eq!([streams.user_output(), streams.current(Direction::Output)], [StreamId::STDOUT; 2]);
    assert_eq!(streams.by_alias(atom::ERROR), None);
    assert_ne!(streams.add(Stream::in_memory(Encoding::Utf8)), id);
    assert!(matches!(streams.get(id), Err(StreamError::Closed)));
    assert_eq!(streams.ready(StreamId::STDIN).unwrap().read_char(&Budget::default()).unwrap(), None);
}

#[test]
fn program_files_are_read_as_people_save_them() {
    let files: [(&[u8], &str); 4] = [
        (b"a.\r\nb.\rc.\n", "a.\nb.\nc.\n"),
        (b"a.\r\n\x1a", "a.\n"),
        (b"\xef\xbb\xbf#!/usr/bin/env pegboard\r\na.", "\na."),
        (b"\xff\xfea\x00.\x00\r\x00\n\x00\x1a", "a.\n"),
    ];
    for (bytes, text) in files {
        assert_eq!(decoded(bytes), Ok((text.into(), vec![])));
    }
    assert_eq!(
        decoded(b"a.\r\n\xe9\xef\xbf\xbd\x80"),
        Ok(("a.\n\u{fffd}\u{fffd}\u{fffd}".into(), vec![3, 9]))
    );
    assert_eq!(decoded(b"\x7fELF\x02\x01\x00"), Err(1));
}
