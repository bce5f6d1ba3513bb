//! Writing one character or byte at a time.

use super::stream_terms::Port;
use crate::builtins::args;
use crate::error::{Exception, Result};
use crate::stream::Direction::Output;
use crate::system::{Builtin, Prolog};
use crate::term::{Cell, View};

pub const BUILTINS: &[Builtin] = &[
    test!("nl", nl, "Ends the line.").standard(),
    test!("nl(+Stream)", nl, "Ends the line.").standard(),
    test!("tab(+Count)", tab, "Writes so many spaces."),
    test!("tab(+Stream, +Count)", tab, "Writes so many spaces."),
    test!("put_char(+Char)", put_char, "Writes a character.").standard(),
    test!("put_char(+Stream, +Char)", put_char, "Writes a character.").standard(),
    test!("put_code(+Code)", put_code, "Writes the character that has this code.").standard(),
    test!("put_code(+Stream, +Code)", put_code, "Writes the character that has this code.").standard(),
    test!("put_byte(+Byte)", put_byte, "Writes a byte.").standard(),
    test!("put_byte(+Stream, +Byte)", put_byte, "Writes a byte.").standard(),
    test!("flush_output", flush_output, "Passes on what has been written.").standard(),
    test!("flush_output(+Stream)", flush_output, "Passes on what has been written.").standard(),
];

fn nl(m: &mut Prolog, args: &[Cell]) -> Result<bool> {
    let (port, []) = Port::split(m, Output, args)?;
    port.write(m, "\n")
}

fn tab(m: &mut Prolog, args: &[Cell]) -> Result<bool> {
    let (port, [count]) = Port::of_text(m, Output, args)?;
    let count = m.arith.eval(&mut m.store, count)?;
    let count = usize::try_from(args::integer(m, count)?.max(0)).unwrap_or(usize::MAX);
    m.store.admit_text(0, count)?;
    port.write(m, &" ".repeat(count))
}

fn put_char(m: &mut Prolog, args: &[Cell]) -> Result<bool> {
    put(m, args, args::character)
}

fn put_code(m: &mut Prolog, args: &[Cell]) -> Result<bool> {
    put(m, args, args::code)
}

/// Outside the standard, a character may be given in any form.
fn put(m: &mut Prolog, args: &[Cell], read: fn(&Prolog, Cell) -> Result<char>) -> Result<bool> {
    let (port, [term]) = Port::of_text(m, Output, args)?;
    let character = match m.store.view(term) {
        _ if m.store.is_iso() => read(m, term)?,
        View::Int(_) => args::code(m, term)?,
        View::String(text) if let Ok(character) = text.parse() => character,
        _ => args::character(m, term)?,
    };
    port.with(m, |stream, _| stream.write_char(character).map(|()| true))
}

fn put_byte(m: &mut Prolog, args: &[Cell]) -> Result<bool> {
    let (port, [term]) = Port::going(m, Output, args)?;
    let byte = term.as_int().and_then(|byte| byte.try_into().ok());
    let byte = byte.ok_or_else(|| Exception::expected(&m.store, "byte", term))?;
    port.with(m, |stream, _| stream.write_byte(byte).map(|()| true))
}

fn flush_output(m: &mut Prolog, args: &[Cell]) -> Result<bool> {
    let (port, []) = Port::split(m, Output, args)?;
    port.with(m, |stream, _| stream.flush().map(|()| true))
}
