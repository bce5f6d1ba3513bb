//! Reading terms from a stream or a text.

use super::args;
use super::options::settings;
use super::positions::position_term;
use super::stream_terms::{Port, stream_term};
use crate::error::Result;
use crate::stream::Direction::Input;
use crate::stream::{Position, Stream, StreamError};
use crate::syntax::{ClauseScanner, Quotes, ReadTerm, Reader, Syntax, SyntaxError, Variable};
use crate::system::{Builtin, Prolog};
use crate::term::names::{atom, functor};
use crate::term::{Cell, Store};

pub const BUILTINS: &[Builtin] = &[
    test!("read(-Term)", read, "Reads a term up to its full stop, or end_of_file.").standard(),
    test!("read(+Stream, -Term)", read, "Reads a term up to its full stop, or end_of_file.").standard(),
    test!("read_term(-Term, +Options)", read_with, "Reads a term, and tells of its variables.").standard(),
    test!("read_term(+Stream, -Term, +Options)", read_with, "Reads a term, and tells of its variables.")
        .standard(),
    test!(
        "read_term_from_atom(+Text, -Term, +Options)",
        read_from_text,
        "Reads the first term of Text, which needs no full stop."
    ),
];

/// What an option asks about the term that is read.
#[derive(Clone, Copy)]
enum Question {
    Variables,
    VariableNames,
    Singletons,
    Position,
}

fn read(m: &mut Prolog, args: &[Cell]) -> Result<bool> {
    let (port, [term]) = Port::of_text(m, Input, args)?;
    let (read, _) = next_term(m, port, &m.host.syntax.clone())??;
    Ok(m.store.unify(term, read.term))
}

fn read_with(m: &mut Prolog, args: &[Cell]) -> Result<bool> {
    let (port, [term, options]) = Port::of_text(m, Input, args)?;
    let (mut syntax, mut questions, mut raises) = (m.host.syntax.clone(), Vec::new(), true);
    for setting in settings(m, options, "read_option")? {
        match &*setting.name {
            "variables" => questions.push((Question::Variables, setting.value)),
            "variable_names" => questions.push((Question::VariableNames, setting.value)),
            "singletons" => questions.push((Question::Singletons, setting.value)),
            "term_position" => questions.push((Question::Position, setting.value)),
            "back_quotes" => syntax.back_quotes = Some(setting.choice(m, Quotes::names(m.host.iso))?),
            "double_quotes" => syntax.double_quotes = setting.choice(m, Quotes::names(m.host.iso))?,
            "syntax_errors" => {
                raises = setting.choice(m, &[("error", true), ("fail", false), ("quiet", false)])?
            }
            _ => setting.unknown(m)?,
        }
    }
    let (read, start) = match next_term(m, port, &syntax)? {
        Err(error) if !raises && error.exhausted.is_none() => return Ok(false),
        read => read?,
    };
    // Unifying may bind the term's variables, so every answer comes first.
    let answers: Vec<_> =
        questions.into_iter().map(|(question, to)| (to, answer(m, &read, start, question))).collect();
    Ok([(term, read.term)].into_iter().chain(answers).all(|(to, answer)| m.store.unify(to, answer)))
}

fn read_from_text(m: &mut Prolog, [text, term, options]: [Cell; 3]) -> Result<bool> {
    let text = args::text(m, text)?;
    m.store.afford(2 * text.len())?;
    let is_blank = text.trim_start_matches([' ', '\t', '\r', '\n']).is_empty();
    let id =
        m.host.streams.add(Stream::from_text(if is_blank { String::new() } else { [&text, "\n."].concat() }));
    let stream = stream_term(&mut m.store, id);
    let result = read_with(m, &[stream, term, options]);
    m.host.streams.remove(id);
    result
}

fn answer(m: &mut Prolog, read: &ReadTerm, start: Position, question: Question) -> Cell {
    let store = &mut m.store;
    let is_wanted: fn(&&Variable) -> bool = match question {
        Question::Variables => return store.list_with_tail(store.variables(read.term), Cell::NIL),
        Question::Position => return position_term(store, start),
        Question::VariableNames => |_| true,
        Question::Singletons => |variable| variable.occurrences == 1,
    };
    let equation = |variable: &Variable| {
        let name = store.atom(&variable.name);
        store.compound(functor::UNIFY, &[name, variable.cell])
    };
    let equations: Vec<Cell> = read.variables.iter().filter(is_wanted).map(equation).collect();
    store.list(&equations)
}

/// Reads up to a full stop, and says where the term starts. After a syntax error, the stream is past the faulty clause.
fn next_term(
    m: &mut Prolog,
    port: Port,
    syntax: &Syntax,
) -> Result<Result<(ReadTerm, Position), SyntaxError>> {
    let (start, text) =
        port.with(m, |stream, store| Ok((stream.position(), clause_text(stream, store, syntax)?)))?;
    let mut reader = Reader::new(&text);
    match reader.read(&mut m.store, syntax) {
        Ok(Some(read)) => {
            let start = start.after(&text[..read.span.start]);
            Ok(Ok((read, start)))
        }
        Ok(None) => {
            port.with(m, |stream, _| stream.read_char())?;
            let end = ReadTerm { term: atom::END_OF_FILE.cell(), variables: Vec::new(), span: 0..0 };
            Ok(Ok((end, start.after(&text))))
        }
        Err(mut error) => {
            port.with(m, |stream, _| {
                error.message =
                    format!("{}: {}", place(stream, start, &text, error.span.start), error.message);
                keep_only(stream, start, &text, reader.offset())
            })?;
            Ok(Err(error))
        }
    }
}

fn clause_text(stream: &mut Stream, store: &Store, syntax: &Syntax) -> Result<String, StreamError> {
    let (mut text, mut scanner) = (String::new(), ClauseScanner::default());
    stream.read_while(&mut text, store, |text| scanner.scan(text, syntax).is_none())?;
    Ok(text)
}

/// Puts back all but the start of a text. A quote that is left open takes in the clauses after it.
fn keep_only(stream: &mut Stream, start: Position, text: &str, length: usize) -> Result<(), StreamError> {
    if let Some(kept) = text.get(..length).filter(|kept| kept.len() < text.len()) {
        stream.unread(text, start)?;
        kept.chars().try_for_each(|_| stream.read_char().map(drop))?;
    }
    Ok(())
}

/// Where a byte of a text that was read from `start` lies in its stream.
fn place(stream: &Stream, start: Position, text: &str, offset: usize) -> String {
    let at = start.after(&text[..text.floor_char_boundary(offset)]);
    let (line, column) = (at.line, at.column.wrapping_add(1));
    match stream.path() {
        Some(path) => format!("{}:{line}:{column}", path.display()),
        None => format!("line {line}, column {column}"),
    }
}
