//! Reading clauses from a text, and finding the next one after an error.

use super::chars::is_curly_quote;
use super::error::{Fault, Problem};
use super::lexer::{Lexer, TokenKind};
use super::parser::{Workspace, parse};
use super::{ClauseScanner, Passage, Spans, Syntax, SyntaxError};
use crate::error::{Source, Span};
use crate::stream::Encoding;
use crate::term::{Cell, Store};

#[derive(Clone, Debug)]
pub struct ReadTerm {
    pub term: Cell,
    /// The named variables, in the order that they first appear. `_` is not one.
    pub variables: Vec<Variable>,
    /// From the first token to the full stop.
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Variable {
    pub name: String,
    pub cell: Cell,
    pub occurrences: usize,
}

/// Reads the clauses of a text one by one.
pub struct Reader<'t> {
    text: &'t str,
    offset: usize,
    work: Workspace<'t>,
    stop_optional: bool,
    is_program: bool,
    /// See [`Source::bad_bytes`].
    bad_bytes: &'t [usize],
    encoding: Encoding,
}

impl<'t> Reader<'t> {
    pub fn new(text: &'t str) -> Reader<'t> {
        Reader::at(text, 0)
    }

    /// A reader that goes on from an earlier one's [`Reader::offset`], or from the start of a clause.
    pub fn at(text: &'t str, offset: usize) -> Reader<'t> {
        Reader {
            text,
            offset: text.ceil_char_boundary(offset),
            work: Workspace::default(),
            stop_optional: false,
            is_program: false,
            bad_bytes: &[],
            encoding: Encoding::Utf8,
        }
    }

    /// A reader [of a program](Reader::of_program) that refuses bad bytes, unless they are in a comment.
    pub fn of_source(source: &'t Source, offset: usize) -> Reader<'t> {
        Reader { bad_bytes: &source.bad_bytes, ..Reader::at(&source.text, offset).of_program() }
    }

    /// Says which encoding bad bytes are foreign to.
    pub fn decoded_from(self, encoding: Encoding) -> Reader<'t> {
        Reader { encoding, ..self }
    }

    /// Makes the reader note the spans of each term's parts, in the room that `spans` has.
    pub fn with_spans(mut self, spans: Spans) -> Reader<'t> {
        self.work.spans = Some(spans);
        self
    }

    /// Makes a faulty clause end where its layout shows that the next one starts, even without a full stop.
    pub fn of_program(mut self) -> Reader<'t> {
        self.is_program = true;
        self
    }

    /// The byte after the full stop of the last clause.
    pub fn offset(&self) -> usize {
        self.offset
    }

    /// The spans of the term last read.
    pub fn into_spans(self) -> Spans {
        self.work.spans.unwrap_or_default()
    }

    /// Passes the clauses that cannot be directives, which costs far less than reading them.
    pub fn skip_to_directive(&mut self, syntax: &Syntax) {
        if syntax.converts() {
            return;
        }
        let (text, mut neck) = (self.text, 0);
        loop {
            // Past the last neck there are only facts.
            if neck <= self.offset {
                let mut hyphens = text[self.offset..].match_indices('-').map(|(at, _)| self.offset + at);
                neck = hyphens.find(|&at| text[..at].ends_with([':', '?'])).unwrap_or(usize::MAX);
            }
            if neck == usize::MAX {
                self.offset = text.len();
                return;
            }
            let mut lexer = Lexer::new(self.text, self.offset, syntax.iso);
            let Ok(first) = lexer.token() else { return };
            let is_neck = first.is_name() && matches!(&*lexer.meaning(&first), ":-" | "?-");
            if is_neck || first.kind == TokenKind::Open('(') || &self.text[first.span()] == "end_of_file" {
                return;
            }
            let Some(length) = ClauseScanner::default().scan(&self.text[first.start..], syntax) else {
                return;
            };
            self.offset = first.start + length;
        }
    }

    /// The next clause, or `None` at the end of the text. After an error, the bad clause has been skipped.
    pub fn read(&mut self, store: &mut Store, syntax: &Syntax) -> Result<Option<ReadTerm>, SyntaxError> {
        let start = self.offset;
        let result = if syntax.converts() {
            self.read_converted(store, syntax)
        } else {
            self.read_verbatim(store, syntax)
        };
        let bad_bytes = &self.bad_bytes[self.bad_bytes.partition_point(|&at| at < start)..];
        if bad_bytes.first().is_some_and(|&at| at < self.offset) {
            self.refuse_bad_bytes(start, bad_bytes, syntax)?;
        }
        result
    }

    /// Skips the clause that has been read from `start`, if it has bad bytes outside its comments.
    #[cold]
    fn refuse_bad_bytes(&mut self, start: usize, bad: &[usize], syntax: &Syntax) -> Result<(), SyntaxError> {
        let (mut scanner, mut end, mut culprit) = (ClauseScanner::default(), start, None);
        for c in self.text[start..].chars() {
            let is_bad = bad.binary_search(&end).is_ok();
            if is_bad && !scanner.is_in_comment() {
                culprit.get_or_insert(end..end + c.len_utf8());
            }
            // Most often they are a letter.
            let is_past = culprit.is_none() && end >= self.offset;
            if is_past || scanner.step(if is_bad { 'a' } else { c }, syntax).is_none() {
                break;
            }
            end += c.len_utf8();
        }
        let Some(culprit) = culprit else { return Ok(()) };
        self.offset = end;
        Err(Problem::BadBytes(self.encoding).at(culprit).into())
    }

    fn read_verbatim(&mut self, store: &mut Store, syntax: &Syntax) -> Result<Option<ReadTerm>, SyntaxError> {
        let mut lexer = Lexer::new(self.text, self.offset, syntax.iso);
        let parsed = parse(store, syntax, &mut lexer, &mut self.work, self.stop_optional);
        let parsed = parsed.map_err(|fault| self.recover(blame_quote(fault, &lexer), syntax.iso))?;
        self.offset = lexer.offset;
        let variables = (self.work.variables.iter()).map(|(&name, &(cell, occurrences))| Variable {
            name: name.into(),
            cell,
            occurrences,
        });
        Ok(parsed.map(|(term, span)| ReadTerm { term, variables: variables.collect(), span }))
    }

    /// Reads a copy of the next clause in which the characters have been converted.
    #[cold]
    fn read_converted(
        &mut self,
        store: &mut Store,
        syntax: &Syntax,
    ) -> Result<Option<ReadTerm>, SyntaxError> {
        let (mut scanner, mut converted, mut origins) = (ClauseScanner::default(), String::new(), Vec::new());
        for c in self.text[self.offset..].chars() {
            let Some(seen) = scanner.step(c, syntax) else { break };
            converted.push(seen);
            origins.resize(converted.len(), self.offset);
            self.offset += c.len_utf8();
        }
        let origin = |at: usize| origins.get(at).copied().unwrap_or(self.offset);
        let restore = |span: &mut Span| *span = origin(span.start)..origin(span.end);

        let mut reader = Reader {
            stop_optional: self.stop_optional,
            is_program: self.is_program,
            ..Reader::new(&converted)
        };
        reader.work.spans = self.work.spans.take();
        let mut result = reader.read_verbatim(store, syntax);
        match &mut result {
            Ok(Some(ReadTerm { span, .. })) | Err(SyntaxError { span, .. }) => restore(span),
            Ok(None) => {}
        }
        let end = match &result {
            // The scanner knows nothing of curly quotes, and may have stopped between them.
            Err(error) if self.text[error.span.start..].starts_with(is_curly_quote) && self.is_program => {
                clause_end(self.text, error.span.start, syntax.iso)
            }
            _ if self.is_program => origin(reader.offset),
            _ => self.offset,
        };
        self.work.spans = reader.work.spans;
        if let Some(spans) = &mut self.work.spans {
            spans.translate(origin);
        }
        self.offset = end;
        result
    }

    /// Skips the clause that has this fault.
    #[cold]
    fn recover(&mut self, fault: Fault, iso: bool) -> SyntaxError {
        if self.is_program
            && fault.problem == Problem::PriorityClash
            && matches!(&self.text[fault.span.clone()], ":-" | "-->" | "=>")
            && let Ok(first) = Lexer::new(self.text, self.offset, iso).token()
            && let passage = (Passage { text: self.text, span: first.start..fault.span.end, iso })
            && let Some((error, next)) = passage.comma_for_stop()
        {
            self.offset = next;
            return error;
        }
        self.offset = match fault.problem {
            Problem::MissingStop if self.is_program => fault.span.end,
            Problem::UnclosedQuote(_) => clause_end(self.text, fault.span.start, true),
            _ => clause_end(self.text, self.offset, iso),
        };
        fault.into()
    }
}

/// Where a faulty clause ends. From a quote that was left open, the standard's rule takes over: quoted
/// text ends with its line, and so does the clause if that line ends with a dot.
fn clause_end(text: &str, start: usize, iso: bool) -> usize {
    let mut lexer = Lexer::new(text, start, iso);
    loop {
        match lexer.token() {
            Ok(token) if matches!(token.kind, TokenKind::Stop | TokenKind::EndOfText) => return token.end,
            Err(Fault { problem: Problem::UnclosedQuote(_), span }) if !iso => {
                return clause_end(text, span.start, true);
            }
            Err(Fault { problem: Problem::UnclosedQuote(_), .. })
                if text[..lexer.offset].trim_end().ends_with('.') =>
            {
                return lexer.offset;
            }
            // What curly quotes enclose was meant as text.
            Err(Fault { problem: Problem::CurlyQuote, span })
                if text[span.start..].starts_with(['‘', '“']) =>
            {
                let mut line = text[span.end..].char_indices().take_while(|&(_, c)| c != '\n');
                lexer.offset += line.find(|&(_, c)| is_curly_quote(c)).map_or(0, |(at, _)| at);
            }
            _ => {}
        }
    }
}

/// Quoted text may run over several lines, so a quote that was left open shows only as a later fault.
#[cold]
fn blame_quote(fault: Fault, lexer: &Lexer) -> Fault {
    let Some(Span { start, end }) = lexer.multiline else { return fault };
    let close_by = (start..=end).contains(&fault.span.start);
    let first_line = lexer.text[start..].lines().next().unwrap_or_default();
    let looks_like_code = first_line.trim_end().ends_with(['.', ',', ')']);
    let is_cause = close_by || looks_like_code && fault.span.start > start;
    if is_cause && !matches!(fault.problem, Problem::Exhausted(_)) {
        Problem::UnclosedQuote(lexer.text.as_bytes()[start].into()).at(start..start + 1)
    } else {
        fault
    }
}

/// Reads a text that is one term, with or without a full stop.
pub fn parse_term(store: &mut Store, syntax: &Syntax, text: &str) -> Result<ReadTerm, SyntaxError> {
    let mut reader = Reader { stop_optional: true, ..Reader::new(text) };
    let term = reader.read(store, syntax)?.ok_or(Problem::TermExpected.at(text.len()..text.len()))?;
    let after = Lexer::new(text, reader.offset, syntax.iso).token()?;
    if after.kind == TokenKind::EndOfText {
        Ok(term)
    } else {
        Err(Problem::TextAfterStop.at(after.span()).into())
    }
}

/// Reads a text that is one number, with layout before it but none after, as `number_codes/2` does.
pub fn parse_number(store: &mut Store, text: &str) -> Result<Cell, SyntaxError> {
    let iso = store.is_iso();
    let not_a_number = || Problem::NotANumber.at(0..text.len());
    let mut lexer = Lexer::new(text, 0, iso);
    let first = lexer.token().map_err(|_| not_a_number())?;
    let is_sign =
        |sign| first.is_name() && (iso || first.kind == TokenKind::Name) && lexer.meaning(&first) == sign;
    let (negative, positive) = (is_sign("-"), !iso && is_sign("+"));
    let token = if negative || positive { lexer.token().map_err(|_| not_a_number())? } else { first };
    match token.kind {
        TokenKind::Number(number) if token.end == text.len() && (iso || token.start <= first.end) => {
            Ok(number.build(store, negative).map_err(|why| why.at(token.span()))?)
        }
        _ => Err(not_a_number().into()),
    }
}
