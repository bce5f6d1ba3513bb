//! Reading one row of CSV. `prelude/library/csv.pl` has the options, the loops and the writer.

use csv_core::{ReadFieldResult, Reader, ReaderBuilder};

use super::stream_terms::Port;
use crate::builtins::args;
use crate::builtins::options::meaning;
use crate::builtins::text::spelling::number_in;
use crate::error::{Exception, Formal, Result};
use crate::stream::Direction::Input;
use crate::stream::{Position, Stream, StreamError};
use crate::system::{Builtin, Prolog};
use crate::term::names::atom;
use crate::term::{Cell, Functor, Store};

pub const BUILTINS: &[Builtin] = &[
    test!(
        "$csv_row(+Stream, +Format, -Line, -Row)",
        read_row,
        "Row starts at Line, or is end_of_file. Format is csv(Separator, Quoting, Strip, Convert, Case, Name, Arity)."
    ),
    test!(
        "$csv_misread(+Stream, +Line, +Separator)",
        misread,
        "Raises the error of rows that seem to have another Separator."
    ),
];

type Recase = fn(&str) -> String;

const CASES: &[(&str, Recase)] = &[("up", str::to_uppercase), ("down", str::to_lowercase)];

/// A parser, and the row that it has read last.
struct Rows {
    reader: Reader,
    /// The lines of the row, each ended by LF.
    lines: String,
    /// Its fields, one after the other, and where each ends.
    fields: Vec<u8>,
    ends: Vec<usize>,
    /// Whether its last line has ended with a lone CR, and so those inside it too.
    ends_with_return: bool,
}

/// Why a text is no row.
enum Flaw {
    OpenQuote,
    AfterQuote(char),
}

impl Rows {
    fn new(separator: u8, quoting: bool) -> Rows {
        let mut reader = ReaderBuilder::new().delimiter(separator).quoting(quoting).build();
        // A reader drops a byte-order mark from its first input, and this one serves many streams.
        reader.read_field(b"\n", &mut [0]);
        Rows { reader, lines: String::new(), fields: Vec::new(), ends: Vec::new(), ends_with_return: false }
    }

    /// Adds a line. Returns whether there was one.
    fn read_line(&mut self, stream: &mut Stream, store: &Store) -> Result<bool, StreamError> {
        let (length, budget) = (self.lines.len(), &store.budget);
        let end = stream.read_while(&mut self.lines, store, |text| !text.ends_with(['\n', '\r']))?;
        if end.is_none() && self.lines.len() == length {
            return Ok(false);
        } else if end.is_some() {
            let is_return = stream.read_char(budget)? == Some('\r');
            self.ends_with_return = is_return && stream.peek_char(budget)? != Some('\n');
            if self.ends_with_return {
                stream.count_line();
            } else if is_return {
                stream.read_char(budget)?;
            }
        }
        self.lines.push(if self.ends_with_return && end.is_some() { '\r' } else { '\n' });
        budget.spend(self.lines.len() - length + 16)?;
        Ok(true)
    }

    /// Reads a row, and gives where it starts. Gives nothing at the end of the stream.
    fn read(
        &mut self,
        stream: &mut Stream,
        store: &Store,
        quoting: bool,
        strips: bool,
    ) -> Result<Option<(Position, Option<Flaw>)>, StreamError> {
        if stream.position().chars == 0 && stream.peek_char(&store.budget)? == Some('\u{feff}') {
            stream.read_char(&store.budget)?;
        }
        let mut start = stream.position();
        self.lines.clear();
        self.ends.clear();
        while self.lines.len() <= 1 {
            self.lines.clear();
            start = stream.position();
            if !self.read_line(stream, store)? {
                return Ok(None);
            }
        }
        let (mut taken, mut given, mut field) = (0, 0, 0);
        loop {
            self.fields.resize(self.fields.len().max(self.lines.len()), 0);
            let (result, read, written) =
                self.reader.read_field(&self.lines.as_bytes()[taken..], &mut self.fields[given..]);
            (taken, given) = (taken + read, given + written);
            let ReadFieldResult::Field { record_end } = result else {
                if taken < self.lines.len() || self.read_line(stream, store)? {
                    continue;
                }
                return Ok(Some((start, Some(Flaw::OpenQuote))));
            };
            let written = self.lines[field..taken - 1].trim_start_matches('\n');
            let written = if strips { written.trim_end() } else { written };
            if let Some(c) = written.strip_prefix('"').filter(|_| quoting).and_then(after_closing_quote) {
                return Ok(Some((start, Some(Flaw::AfterQuote(c)))));
            }
            self.ends.push(given);
            field = taken;
            if record_end {
                return Ok(Some((start, None)));
            }
        }
    }
}

/// The parser lets text follow a quoted field, which would hide a quote that was left open.
fn after_closing_quote(mut inside: &str) -> Option<char> {
    loop {
        let (_, after) = inside.split_once('"')?;
        let Some(rest) = after.strip_prefix('"') else { return after.chars().next() };
        inside = rest;
    }
}

fn read_row(m: &mut Prolog, args: &[Cell]) -> Result<bool> {
    let (port, [format, line, row]) = Port::of_text(m, Input, args)?;
    let kind = Functor::new(m.store.intern("csv"), 7);
    let [separator, quoting, strips, converts, case, name, arity] =
        m.store.args_of(format, kind).ok_or_else(|| Exception::expected(&m.store, "csv_options", format))?;
    let [quoting, strips, converts] = [quoting, strips, converts].map(|it| it == atom::TRUE.cell());
    let is_usable = |byte: &u8| byte.is_ascii() && !b"\"\r\n".contains(byte);
    let byte = separator.as_int().and_then(|code| code.try_into().ok()).filter(is_usable);
    let byte = byte.ok_or_else(|| {
        Exception::domain("separator", separator).because("give the code of an ASCII character")
    })?;
    let (name, recase) = (args::atom(m, name)?, meaning(m, case, CASES));

    let key = String::from_iter(['"', byte.into(), if quoting { 'q' } else { '-' }]);
    let mut rows = m.system.prepared.take(&key).unwrap_or_else(|| Box::new(Rows::new(byte, quoting)));
    let Some((start, flaw)) = port.with(m, |stream, store| rows.read(stream, store, quoting, strips))? else {
        return Ok(m.store.unify(row, atom::END_OF_FILE.cell()));
    };
    if let Some(flaw) = flaw {
        let (code, why) = match flaw {
            Flaw::OpenQuote => ("unclosed_quote", "a quote in this row is never closed".into()),
            Flaw::AfterQuote(c @ (';' | '\t' | ',')) => ("csv_separator", separator_advice(c)),
            Flaw::AfterQuote(_) => {
                ("csv_quote", "text follows a closing quote in this row; one may have been left open".into())
            }
        };
        return Err(Exception::from(Formal::Syntax(code)).because(format!("{}: {why}", port.place(m, start))));
    }
    let count = rows.ends.len();
    if let Some(wanted) = arity.as_int().filter(|&wanted| wanted != count as i64) {
        let other = [';', '\t', ','].into_iter().find(|&c| c != char::from(byte) && rows.lines.contains(c));
        let advice =
            other.filter(|_| wanted == 1 || count == 1).map(|c| format!("; {}", separator_advice(c)));
        let why = format!(
            "{}: the count of fields is {count} here, and not {wanted}{}",
            port.place(m, start),
            advice.unwrap_or_default()
        );
        let parts = [m.store.named("row_arity", &[arity]), Cell::count(count)];
        return Err(Exception::from(Formal::Term(m.store.named("domain_error", &parts))).because(why));
    }
    m.store.reserve(count + rows.lines.len() / 4)?;
    let (mut values, mut from) = (Vec::with_capacity(count), 0);
    for &end in &rows.ends {
        let mut text = String::from_utf8_lossy(&rows.fields[std::mem::replace(&mut from, end)..end]);
        if rows.ends_with_return {
            text = text.replace('\r', "\n").into();
        }
        let text = recase.map_or(text.clone(), |recase| recase(&text).into());
        let text = if strips { text.trim_matches([' ', '\t']) } else { &text };
        let number = if converts { number_in(m, text)? } else { None };
        values.push(number.unwrap_or_else(|| m.store.atom(text)));
    }
    let (made, bytes) = (m.store.compound(Functor::new(name, count), &values), 3 * rows.lines.capacity());
    m.system.prepared.keep(key, rows, bytes);
    let number = m.store.big(&start.line.into());
    Ok((!arity.is_var() || m.store.unify(arity, Cell::count(count)))
        && m.store.unify(line, number)
        && m.store.unify(row, made))
}

fn misread(m: &mut Prolog, args: &[Cell]) -> Result<bool> {
    let (port, [line, separator]) = Port::of_text(m, Input, args)?;
    let start = Position { line: args::count(m, line)? as u64, ..Position::default() };
    let place = port.place(m, start);
    let advice = separator_advice(args::character(m, separator)?);
    Err(Exception::from(Formal::Syntax("csv_separator")).because(format!("{place}: {advice}")))
}

fn separator_advice(c: char) -> String {
    let name = match c {
        ';' => "semicolons",
        ',' => "commas",
        _ => "tabs",
    };
    format!(
        "the fields seem to be separated by {name}, so give the option separator(0'{})",
        c.escape_default()
    )
}
