//! Slips of punctuation that only the layout of a program gives away.

use super::SyntaxError;
use super::error::Problem;
use super::lexer::{Lexer, Token, TokenKind};
use crate::error::Span;

/// What a directive may start with, and the body of a rule hardly ever does.
const DIRECTIVES: [&str; 6] =
    ["initialization", "dynamic", "discontiguous", "use_module", "ensure_loaded", "table"];

/// How far in the text at an offset stands, if it is the first on its line.
pub(super) fn indentation(text: &str, offset: usize) -> Option<usize> {
    let before = text[..offset].trim_end_matches(|c: char| c.is_whitespace() && c != '\n');
    let width = |c| if c == '\t' { 8 } else { usize::from(c != '\x0c') };
    (before.is_empty() || before.ends_with('\n')).then(|| text[before.len()..offset].chars().map(width).sum())
}

/// Whether the text at an offset starts a line, no further in than the clause that starts at `clause`.
pub(super) fn is_at_margin(text: &str, clause: usize, offset: usize) -> bool {
    indentation(text, offset).is_some_and(|own| own <= indentation(text, clause).unwrap_or(0))
}

/// A stretch of a program that is one clause, or the start of one.
pub struct Passage<'t> {
    pub text: &'t str,
    pub span: Span,
    pub iso: bool,
}

impl<'t> Passage<'t> {
    fn tokens(&self) -> impl Iterator<Item = Token<'t>> {
        let mut lexer = Lexer::new(&self.text[..self.span.end], self.span.start, self.iso);
        std::iter::from_fn(move || lexer.token().ok().filter(|it| it.kind != TokenKind::EndOfText))
    }

    /// Where a variable first appears.
    pub fn variable(&self, name: &str) -> Option<Span> {
        self.tokens()
            .find(|it| it.kind == TokenKind::Variable && &self.text[it.span()] == name)
            .map(|it| it.span())
    }

    /// Each token outside brackets, after the token before it.
    fn joints(&self) -> impl Iterator<Item = (Token<'t>, Token<'t>)> {
        let (mut depth, mut last) = (0, None);
        self.tokens().filter_map(move |token| {
            let joint = last.replace(token).filter(|_| depth == 0).map(|last| (last, token));
            depth += i64::from(matches!(token.kind, TokenKind::Open(_)));
            depth -= i64::from(matches!(token.kind, TokenKind::Close(_)));
            joint
        })
    }

    /// The joints at which a new clause seems to start.
    fn seams(&self) -> impl Iterator<Item = (Token<'t>, Token<'t>)> {
        self.joints()
            .filter(|(_, next)| next.is_name() && is_at_margin(self.text, self.span.start, next.start))
    }

    fn is_neck(&self, token: &Token) -> bool {
        matches!(&self.text[token.span()], ":-" | "-->" | "=>")
    }

    fn is_rule(&self) -> bool {
        self.joints().any(|(_, token)| self.is_neck(&token))
    }

    /// For a passage that is known to be wrong: the comma that stands for a full stop, and where to read on.
    pub fn comma_for_stop(&self) -> Option<(SyntaxError, usize)> {
        let mut seams = self.seams().filter(|(last, _)| last.kind == TokenKind::Comma);
        let first = seams.next()?;
        Some((Problem::CommaForStop.at(first.0.span()).into(), seams.last().unwrap_or(first).1.start))
    }

    /// For a clause that can be read: why it, or what follows the clause before it, is probably a mistake.
    pub fn doubt(&self, previous: Span) -> Option<SyntaxError> {
        let (problem, span) = (self.open_comment(previous.end))
            .or_else(|| self.stop_for_comma(Passage { span: previous, ..*self }))
            .or_else(|| self.joined_clauses())?;
        Some(problem.at(span).into())
    }

    /// A comment before the clause that only the end of a later comment closes.
    fn open_comment(&self, from: usize) -> Option<(Problem, Span)> {
        let mut rest = self.text.get(from..self.span.start)?;
        loop {
            rest = &rest[rest.find(['%', '/'])?..];
            let start = self.span.start - rest.len();
            let (comment, after) = if let Some(inside) = rest.strip_prefix("/*") {
                inside.split_once("*/")
            } else {
                rest.split_once('\n')
            }?;
            if comment.contains("\n/*") {
                return Some((Problem::CommentRunsOn, start..start + 2));
            }
            rest = after;
        }
    }

    /// Goals that are indented under a rule which has ended.
    fn stop_for_comma(&self, previous: Passage) -> Option<(Problem, Span)> {
        let (text, end) = (self.text, previous.span.end);
        let is_body = indentation(text, self.span.start)? > indentation(text, previous.span.start)?
            && !has_blank_line(text.get(end..self.span.start)?)
            && !text[self.span.start..].starts_with([':', '?'])
            && previous.is_rule()
            && !self.is_rule();
        is_body.then(|| (Problem::StopForComma, end - 1..end))
    }

    /// A directive that has become the body of the fact before it, or a fact that has become a last goal.
    fn joined_clauses(&self) -> Option<(Problem, Span)> {
        let (text, start) = (self.text, self.span.start);
        let mut lines = text[self.span.clone()].match_indices('\n').map(|(at, _)| &text[start + at + 1..]);
        lines.find(|line| line.starts_with(|c: char| c.is_lowercase() || c == ':'))?;
        let (last, next) = self.seams().next()?;
        let is_apart = has_blank_line(&text[last.end..next.start]);
        if &text[next.span()] == ":-" {
            let word = Lexer::new(text, next.end, self.iso).token().ok()?;
            let is_directive = is_apart || DIRECTIVES.contains(&&text[word.span()]);
            return is_directive.then(|| (Problem::MissingStop, last.span()));
        }
        let is_last =
            self.joints().all(|(_, token)| token.start < next.start || token.kind != TokenKind::Comma);
        let is_indented = text[start..last.end].contains("\n ") || text[start..last.end].contains("\n\t");
        let is_fact = last.kind == TokenKind::Comma && is_last && (is_apart || is_indented) && self.is_rule();
        is_fact.then(|| (Problem::CommaForStop, last.span()))
    }
}

/// Whether the text between two tokens has an empty line.
fn has_blank_line(gap: &str) -> bool {
    gap.split_inclusive('\n').skip(1).any(|line| line.ends_with('\n') && line.trim().is_empty())
}
