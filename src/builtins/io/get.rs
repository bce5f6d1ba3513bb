//! Reading one character or byte at a time.

use super::stream_terms::Port;
use crate::builtins::args;
use crate::error::{Exception, Result};
use crate::stream::Direction::Input;
use crate::stream::{Stream, StreamError};
use crate::system::{Builtin, Prolog};
use crate::term::names::atom;
use crate::term::{Budget, Cell};

pub const BUILTINS: &[Builtin] = &[
    test!("get_char(-Char)", get_char, "Reads a character, or end_of_file.").standard(),
    test!("get_char(+Stream, -Char)", get_char, "Reads a character, or end_of_file.").standard(),
    test!("peek_char(-Char)", peek_char, "The next character, which stays unread.").standard(),
    test!("peek_char(+Stream, -Char)", peek_char, "The next character, which stays unread.").standard(),
    test!("get_code(-Code)", get_code, "Reads a character code, or -1 at the end.").standard(),
    test!("get_code(+Stream, -Code)", get_code, "Reads a character code, or -1 at the end.").standard(),
    test!("peek_code(-Code)", peek_code, "The next character code, which stays unread.").standard(),
    test!("peek_code(+Stream, -Code)", peek_code, "The next character code, which stays unread.").standard(),
    test!("get_byte(-Byte)", get_byte, "Reads a byte, or -1 at the end.").standard(),
    test!("get_byte(+Stream, -Byte)", get_byte, "Reads a byte, or -1 at the end.").standard(),
    test!("peek_byte(-Byte)", peek_byte, "The next byte, which stays unread.").standard(),
    test!("peek_byte(+Stream, -Byte)", peek_byte, "The next byte, which stays unread.").standard(),
    test!(
        "peek_string(+Stream, +Length, -String)",
        peek_string,
        "The next so many characters, which stay unread."
    ),
    test!("at_end_of_stream", at_end, "Nothing is left to read.").standard(),
    test!("at_end_of_stream(+Stream)", at_end, "Nothing is left to read.").standard(),
];

const END: Cell = Cell::int(-1);

/// Reads or peeks.
type Next<T> = fn(&mut Stream, &Budget) -> Result<Option<T>, StreamError>;

fn get_char(m: &mut Prolog, args: &[Cell]) -> Result<bool> {
    next_char(m, args, Stream::read_char)
}

fn peek_char(m: &mut Prolog, args: &[Cell]) -> Result<bool> {
    next_char(m, args, Stream::peek_char)
}

fn get_code(m: &mut Prolog, args: &[Cell]) -> Result<bool> {
    next_code(m, args, Stream::read_char)
}

fn peek_code(m: &mut Prolog, args: &[Cell]) -> Result<bool> {
    next_code(m, args, Stream::peek_char)
}

fn get_byte(m: &mut Prolog, args: &[Cell]) -> Result<bool> {
    next_byte(m, args, Stream::read_byte)
}

fn peek_byte(m: &mut Prolog, args: &[Cell]) -> Result<bool> {
    next_byte(m, args, Stream::peek_byte)
}

/// Whether the standard has to see that an argument could be what is read.
fn is_checked(m: &Prolog, wanted: Cell, end: Cell) -> bool {
    m.store.is_iso() && !wanted.is_var() && wanted != end
}

fn next_char(m: &mut Prolog, args: &[Cell], next: Next<char>) -> Result<bool> {
    let ((port, [wanted]), end) = (Port::of_text(m, Input, args)?, atom::END_OF_FILE.cell());
    if is_checked(m, wanted, end) && args::character(m, wanted).is_err() {
        return Err(Exception::type_error("in_character", wanted));
    }
    let found = port.with(m, |stream, store| next(stream, &store.budget))?;
    let found = found.map_or(end, |c| m.store.atom(c.encode_utf8(&mut [0; 4])));
    Ok(m.store.unify(wanted, found))
}

fn next_code(m: &mut Prolog, args: &[Cell], next: Next<char>) -> Result<bool> {
    let (port, [wanted]) = Port::of_text(m, Input, args)?;
    if is_checked(m, wanted, END) && args::code(m, wanted).is_err() {
        args::big_integer(m, wanted)?;
        return Err(Exception::representation("in_character_code"));
    }
    let found = port.with(m, |stream, store| next(stream, &store.budget))?;
    Ok(m.store.unify(wanted, found.map_or(END, |c| Cell::count(c as usize))))
}

fn next_byte(m: &mut Prolog, args: &[Cell], next: Next<u8>) -> Result<bool> {
    let (port, [wanted]) = Port::going(m, Input, args)?;
    if is_checked(m, wanted, END) && !matches!(wanted.as_int(), Some(0..=255)) {
        return Err(Exception::type_error("in_byte", wanted));
    }
    let found = port.with(m, |stream, store| next(stream, &store.budget))?;
    Ok(m.store.unify(wanted, found.map_or(END, |byte| Cell::int(byte.into()))))
}

fn peek_string(m: &mut Prolog, [stream, length, string]: [Cell; 3]) -> Result<bool> {
    let (port, length, mut text) = (Port::named(m, stream)?, args::count(m, length)?, String::new());
    port.with(m, |stream, store| {
        let (start, mut wanted) = (stream.position(), 0..length);
        stream.read_while(&mut text, store, |_| wanted.next().is_some())?;
        stream.go_back(start)
    })?;
    let found = m.store.string(&text);
    Ok(m.store.unify(string, found))
}

fn at_end(m: &mut Prolog, args: &[Cell]) -> Result<bool> {
    let ((port, []), iso) = (Port::split(m, Input, args)?, m.store.is_iso());
    port.with(
        m,
        |stream, store| {
            if iso && stream.direction() != Input { Ok(false) } else { stream.at_end(&store.budget) }
        },
    )
}
