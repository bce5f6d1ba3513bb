//! Reading text in bulk, and reading from text.

use super::open::encoding_named;
use super::stream_terms::{Port, stream_term};
use crate::builtins::args;
use crate::builtins::text::atoms::unify_text;
use crate::builtins::text::strings::{CharSet, strict_text};
use crate::builtins::text::unit::Unit;
use crate::error::{Exception, Result};
use crate::stream::Direction::Input;
use crate::stream::{Stream, StreamError};
use crate::system::{Builtin, Prolog};
use crate::term::names::atom;
use crate::term::{Cell, Store};

pub const BUILTINS: &[Builtin] = &[
    test!("open_string(+Text, -Stream)", open_string, "Opens a stream that reads Text."),
    test!(
        "read_string(+Stream, ?Length, -String)",
        read_string,
        "Reads up to Length characters, or all that are left."
    ),
    test!(
        "read_string(+Stream, +Separators, +Padding, -Separator, -String)",
        read_field,
        "Reads up to one of the Separators and strips Padding. Separator is the code that was found, or -1."
    ),
    test!(
        "read_line_to_string(+Stream, -Line)",
        |m, args| read_line(m, args, |store, line| Ok(store.string(line.trim_matches('\r')))),
        "Line is the next line without its LF or CRLF, or end_of_file."
    ),
    test!(
        "read_line_to_codes(+Stream, -Line)",
        |m, args| read_line(m, args, |store, line| Unit::Code.list(store, line)),
        "Line is the codes of the next line without its LF or CRLF, or end_of_file."
    ),
    test!(
        "$read_arrived(+Stream, -Codes, ?Tail)",
        read_arrived,
        "Reads some codes or bytes, and none only at the end."
    ),
    test!(
        "string_bytes(?String, ?Bytes, +Encoding)",
        string_bytes,
        "Bytes are those of String in an encoding."
    )
    .pure(),
];

fn read_arrived(m: &mut Prolog, args: &[Cell]) -> Result<bool> {
    let (port, [codes, tail]) = Port::going(m, Input, args)?;
    let arrived = port.with(m, |stream, store| stream.read_arrived(&store.budget))?;
    m.store.reserve(2 * arrived.len())?;
    let read = m.store.list_with_tail(arrived.into_iter().map(|c| Cell::count(c as usize)), tail);
    Ok(m.store.unify(codes, read))
}

fn string_bytes(m: &mut Prolog, [string, list, name]: [Cell; 3]) -> Result<bool> {
    let encoding = encoding_named(m, name)?;
    if string.is_var() {
        let byte = |it: Cell| {
            it.as_int()
                .and_then(|it| it.try_into().ok())
                .ok_or_else(|| Exception::expected(&m.store, "byte", it))
        };
        let bytes = args::list(m, list)?.into_iter().map(byte).collect::<Result<Vec<u8>>>()?;
        let bad = || {
            Exception::representation("character")
                .because(format!("these bytes are not {}", encoding.title()))
        };
        return unify_text(m, string, &encoding.decode_all(&bytes).ok_or_else(bad)?, Store::string);
    }
    let bytes = encoding.encode_all(&args::text(m, string)?);
    let bytes =
        bytes.map_err(|c| StreamError::Unencodable(c, encoding).into_exception(&mut m.store, string))?;
    m.store.reserve(2 * bytes.len())?;
    let made = m.store.list_with_tail(bytes.into_iter().map(|byte| Cell::count(byte.into())), Cell::NIL);
    Ok(m.store.unify(list, made))
}

fn read_line(m: &mut Prolog, args: &[Cell], make: fn(&mut Store, &str) -> Result<Cell>) -> Result<bool> {
    let (port, [line]) = Port::of_text(m, Input, args)?;
    let text = port.with(m, |stream, store| stream.read_line(store))?;
    let read = text.map_or(Ok(atom::END_OF_FILE.cell()), |text| make(&mut m.store, &text))?;
    Ok(m.store.unify(line, read))
}

fn open_string(m: &mut Prolog, [text, stream]: [Cell; 2]) -> Result<bool> {
    let text = args::text(m, text)?;
    m.store.charge(text.len())?;
    let id = m.system.streams.add(Stream::from_text(&*text));
    let term = stream_term(&mut m.store, id);
    Ok(m.store.unify(stream, term))
}

fn read_string(m: &mut Prolog, args: &[Cell]) -> Result<bool> {
    let (port, [length, string]) = Port::of_text(m, Input, args)?;
    let (mut text, mut count) = (String::new(), 0);
    let limit = args::optional(m, length, args::count)?.unwrap_or(usize::MAX);
    // The last character is read on its own, so that nothing waits for one more.
    let mut is_before_last = |_: &str| {
        count += 1;
        count < limit
    };
    if limit > 0 {
        port.with(m, |stream, store| {
            stream.read_while(&mut text, store, &mut is_before_last)?;
            stream.read_char(&store.budget).map(|last| text.extend(last))
        })?;
    }
    let is_counted = !length.is_var() || m.store.unify(length, Cell::count(count));
    Ok(is_counted && unify_text(m, string, &text, Store::string)?)
}

fn read_field(m: &mut Prolog, args: &[Cell]) -> Result<bool> {
    let (port, [separators, padding, separator, string]) = Port::of_text(m, Input, args)?;
    let (separators, padding) = (strict_text(m, separators)?, strict_text(m, padding)?);
    let (separator_set, padding_set) = (CharSet::new(&separators), CharSet::new(&padding));
    let (separates, pads) = (|c| separator_set.has(c), |c| padding_set.has(c));
    let mut text = String::new();
    let found = port.with(m, |stream, store| {
        stream.read_while(&mut text, store, |text| text.ends_with(pads))?;
        stream.read_while(&mut text, store, |text| !text.ends_with(separates))?;
        stream.read_char(&store.budget)
    })?;
    let found = Cell::int(found.map_or(-1, |c| u32::from(c).into()));
    Ok(m.store.unify(separator, found) && unify_text(m, string, text.trim_matches(pads), Store::string)?)
}
