//! Reading terms from a stream or a text.

use super::positions::position_term;
use super::stream_terms::{Port, stream_term};
use crate::builtins::args;
use crate::builtins::options::settings;
use crate::error::Result;
use crate::stream::Direction::Input;
use crate::stream::{Position, Stream, StreamError};
use crate::syntax::{ClauseScanner, Outline, Quotes, ReadTerm, Reader, Syntax, SyntaxError, Variable};
use crate::system::{Builtin, Prolog, reading_syntax, syntax_of};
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
    )
    .pure(),
];

/// What an option asks about the term that is read.
#[derive(Clone, Copy)]
enum Question {
    Variables,
    VariableNames,
    Singletons,
    Position,
    Subterms,
    Comments,
}

/// A term, with the text that it was read from.
struct Read {
    term: ReadTerm,
    text: String,
    /// Where the text starts, and where the term does if that was asked for.
    start: Position,
    place: Position,
}

fn read(m: &mut Prolog, args: &[Cell]) -> Result<bool> {
    let (port, [term]) = Port::of_text(m, Input, args)?;
    let read = next_term(m, port, &reading_syntax(m), false)??;
    Ok(m.store.unify(term, read.term.term))
}

fn read_with(m: &mut Prolog, args: &[Cell]) -> Result<bool> {
    let (port, [term, options]) = Port::of_text(m, Input, args)?;
    let (mut syntax, mut questions, mut raises) = (reading_syntax(m), Vec::new(), true);
    for setting in settings(m, options, "read_option")? {
        match &*setting.name {
            "variables" => questions.push((Question::Variables, setting.value)),
            "variable_names" => questions.push((Question::VariableNames, setting.value)),
            "singletons" => questions.push((Question::Singletons, setting.value)),
            "term_position" => questions.push((Question::Position, setting.value)),
            "back_quotes" => syntax.back_quotes = Some(setting.choice(m, Quotes::names(m.store.is_iso()))?),
            "double_quotes" => syntax.double_quotes = setting.choice(m, Quotes::names(m.store.is_iso()))?,
            "module" => syntax.ops = syntax_of(m, args::atom(m, setting.value)?).ops,
            "backquoted_string" if setting.boolean(m)? => syntax.back_quotes = Some(Quotes::String),
            "character_escapes" => setting.only(m, "true")?,
            "cycles" | "var_prefix" => setting.only(m, "false")?,
            "subterm_positions" => questions.push((Question::Subterms, setting.value)),
            "comments" => questions.push((Question::Comments, setting.value)),
            "quasi_quotations" => return Err(setting.unsupported()),
            "syntax_errors" => {
                raises = setting.choice(m, &[("error", true), ("fail", false), ("quiet", false)])?
            }
            _ => setting.unknown(m)?,
        }
    }
    let is_placed = questions.iter().any(|(question, _)| matches!(question, Question::Position));
    let read = match next_term(m, port, &syntax, is_placed)? {
        Err(_) if !raises => return Ok(false),
        read => read?,
    };
    // Unifying may bind the term's variables, so every answer comes first.
    let answers =
        questions.into_iter().map(|(question, to)| Ok((to, answer(&mut m.store, &syntax, &read, question)?)));
    let answers = answers.collect::<Result<Vec<_>>>()?;
    Ok([(term, read.term.term)].into_iter().chain(answers).all(|(to, answer)| m.store.unify(to, answer)))
}

fn read_from_text(m: &mut Prolog, [text, term, options]: [Cell; 3]) -> Result<bool> {
    let text = args::text(m, text)?;
    m.store.afford(2 * text.len())?;
    let is_blank = text.trim_start_matches([' ', '\t', '\r', '\n']).is_empty();
    let id = m.system.streams.add(Stream::from_text(if is_blank {
        String::new()
    } else {
        [&text, "\n."].concat()
    }));
    let stream = stream_term(&mut m.store, id);
    let result = read_with(m, &[stream, term, options]);
    m.system.streams.remove(id);
    result
}

fn answer(store: &mut Store, syntax: &Syntax, read: &Read, question: Question) -> Result<Cell> {
    let outline = || Outline::of(&read.text, syntax.iso, read.start.chars);
    let is_wanted: fn(&&Variable) -> bool = match question {
        Question::Variables => return Ok(store.list_with_tail(store.variables(read.term.term), Cell::NIL)),
        Question::Position => return Ok(position_term(store, read.place)),
        Question::Subterms => return Ok(outline().positions(store, syntax)?),
        Question::Comments => {
            store.reserve(8 * read.text.len())?;
            let (mut at, mut passed, mut comments) = (read.start, 0, Vec::new());
            for span in outline().comments() {
                at = at.after(&read.text[std::mem::replace(&mut passed, span.start)..span.start]);
                let parts = [position_term(store, at), store.string(&read.text[span])];
                comments.push(store.compound(functor::MINUS, &parts));
            }
            return Ok(store.list(&comments));
        }
        Question::VariableNames => |_| true,
        Question::Singletons => |variable| variable.occurrences == 1,
    };
    let equation = |variable: &Variable| {
        let name = store.atom(&variable.name);
        store.compound(functor::UNIFY, &[name, variable.cell])
    };
    let equations: Vec<Cell> = read.term.variables.iter().filter(is_wanted).map(equation).collect();
    Ok(store.list(&equations))
}

/// Reads up to a full stop, and says where the term starts if `is_placed`. After a syntax error, the stream is
/// past the faulty clause.
fn next_term(
    m: &mut Prolog,
    port: Port,
    syntax: &Syntax,
    is_placed: bool,
) -> Result<Result<Read, SyntaxError>> {
    port.with(m, |stream, store| {
        let (start, text) = (stream.position(), clause_text(stream, store, syntax)?);
        let mut reader = Reader::new(&text);
        match reader.read(store, syntax) {
            Ok(Some(read)) if is_placed => {
                let place = read_again(stream, store, start, read.span.start)?;
                read_again(stream, store, start, text.len())?;
                Ok(Ok(Read { term: read, text, start, place }))
            }
            Ok(Some(read)) => Ok(Ok(Read { term: read, text, start, place: start })),
            Ok(None) => {
                stream.read_char(&store.budget)?;
                let end = ReadTerm { term: atom::END_OF_FILE.cell(), variables: Vec::new(), span: 0..0 };
                Ok(Ok(Read { term: end, text, start, place: stream.position() }))
            }
            Err(SyntaxError { exhausted: Some(exhausted), .. }) => Err(exhausted.into()),
            Err(mut error) => {
                let at = start.after(&text[..text.floor_char_boundary(error.span.start)]);
                error.message = format!("{}: {}", stream.place(at), error.message);
                // A quote that is left open takes in the clauses after it.
                if reader.offset() < text.len() {
                    read_again(stream, store, start, reader.offset())?;
                }
                Ok(Err(error))
            }
        }
    })
}

/// Bad bytes in its comments are harmless.
fn clause_text(stream: &mut Stream, store: &Store, syntax: &Syntax) -> Result<String, StreamError> {
    let (mut text, mut scanner) = (String::new(), ClauseScanner::default());
    stream.read_excusing(&mut text, store, |text| {
        let is_wanted = scanner.scan(text, syntax).is_none();
        is_wanted.then_some(scanner.is_in_comment())
    })?;
    Ok(text)
}

/// Puts back all but so many bytes of the text that has been read from `start`, and says where that is.
fn read_again(
    stream: &mut Stream,
    store: &Store,
    start: Position,
    length: usize,
) -> Result<Position, StreamError> {
    stream.go_back(start)?;
    stream.read_excusing(&mut String::new(), store, |kept| (kept.len() <= length).then_some(true))?;
    Ok(stream.position())
}
