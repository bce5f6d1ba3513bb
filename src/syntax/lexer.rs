//! Tokens.

use std::borrow::Cow;

use nom::bytes::complete::{take_until, take_while};
use nom::{IResult, Parser};

use super::chars::{is_alphanumeric, is_curly_quote, is_layout, is_symbol, starts_variable, starts_word};
use super::error::{Fault, Problem};
use super::number::{Number, number};
use super::quoted::unquote;
use crate::error::Span;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum TokenKind<'t> {
    /// An atom without quotes.
    Name,
    Variable,
    Number(Number<'t>),
    Quoted {
        quote: char,
        verbatim: bool,
    },
    Open(char),
    Close(char),
    Comma,
    Bar,
    /// The full stop that ends a clause.
    Stop,
    EndOfText,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token<'t> {
    pub kind: TokenKind<'t>,
    pub start: usize,
    pub end: usize,
}

impl Token<'_> {
    pub fn span(&self) -> Span {
        self.start..self.end
    }

    pub fn is_name(&self) -> bool {
        matches!(self.kind, TokenKind::Name | TokenKind::Quoted { quote: '\'', .. })
    }

    pub fn can_start_term(&self) -> bool {
        !matches!(
            self.kind,
            TokenKind::Close(_) | TokenKind::Comma | TokenKind::Bar | TokenKind::Stop | TokenKind::EndOfText
        )
    }
}

#[derive(Clone)]
pub(super) struct Lexer<'t> {
    pub text: &'t str,
    pub offset: usize,
    iso: bool,
    /// The first quoted token that ran over the end of a line, which may lack its closing quote.
    pub multiline: Option<Span>,
}

/// The text after the characters of a class.
#[inline]
fn skip(input: &str, class: impl Fn(char) -> bool) -> &str {
    let taken: IResult<&str, &str, ()> = take_while(class).parse(input);
    taken.map_or(input, |(rest, _)| rest)
}

impl<'t> Lexer<'t> {
    pub fn new(text: &'t str, offset: usize, iso: bool) -> Lexer<'t> {
        Lexer { text, offset, iso, multiline: None }
    }

    /// The next token. After a fault the lexer has moved past the culprit.
    #[inline]
    pub fn token(&mut self) -> Result<Token<'t>, Fault> {
        let input = self.skip_layout()?;
        let start = self.offset;
        let mut chars = input.chars();
        let Some(first) = chars.next() else {
            return Ok(Token { kind: TokenKind::EndOfText, start, end: start });
        };
        let rest = chars.as_str();
        let (rest, kind) = match first {
            '(' | '[' | '{' => (rest, TokenKind::Open(first)),
            ')' | ']' | '}' => (rest, TokenKind::Close(first)),
            ',' => (rest, TokenKind::Comma),
            '|' => (rest, TokenKind::Bar),
            '!' | ';' => (rest, TokenKind::Name),
            '\'' | '"' | '`' => return self.quoted(first),
            '.' if chars.next().is_none_or(|next| is_layout(next) || next == '%') => (rest, TokenKind::Stop),
            '0'..='9' if let Ok((rest, number)) = number(input, self.iso) => {
                (rest, TokenKind::Number(number))
            }
            _ if starts_word(first) => (skip(rest, is_alphanumeric), TokenKind::Name),
            _ if starts_variable(first) => (skip(rest, is_alphanumeric), TokenKind::Variable),
            _ if is_symbol(first) => (skip(rest, is_symbol), TokenKind::Name),
            _ => {
                self.offset += first.len_utf8();
                let problem = if is_curly_quote(first) {
                    Problem::CurlyQuote
                } else {
                    Problem::IllegalCharacter(first)
                };
                return Err(problem.at(start..self.offset));
            }
        };
        self.offset = self.text.len() - rest.len();
        Ok(Token { kind, start, end: self.offset })
    }

    #[inline]
    fn skip_layout(&mut self) -> Result<&'t str, Fault> {
        let mut rest = &self.text[self.offset..];
        loop {
            rest = skip(rest, is_layout);
            self.offset = self.text.len() - rest.len();
            rest = match rest.as_bytes() {
                [b'%', ..] => rest.split_once('\n').map_or("", |(_, rest)| rest),
                [b'/', b'*', ..] => self.block_comment(&rest[2..])?,
                _ => return Ok(rest),
            };
        }
    }

    fn block_comment(&mut self, inside: &'t str) -> Result<&'t str, Fault> {
        let closed: IResult<&str, &str, ()> = take_until("*/").parse(inside);
        closed.map(|(rest, _)| &rest[2..]).map_err(|_| {
            let start = std::mem::replace(&mut self.offset, self.text.len());
            Problem::UnclosedComment.at(start..start + 2)
        })
    }

    fn quoted(&mut self, quote: char) -> Result<Token<'t>, Fault> {
        let start = self.offset;
        let found = unquote(self.text, start, self.iso, |_| {});
        self.offset = found.end;
        if found.multiline {
            self.multiline.get_or_insert(start..found.end);
        }
        let kind = TokenKind::Quoted { quote, verbatim: found.verbatim };
        found.fault.map_or(Ok(Token { kind, start, end: found.end }), Err)
    }

    /// What a token says: its own text, or what its quotes enclose.
    #[inline]
    pub fn meaning(&self, token: &Token) -> Cow<'t, str> {
        match token.kind {
            TokenKind::Quoted { verbatim: true, .. } => self.text[token.start + 1..token.end - 1].into(),
            TokenKind::Quoted { .. } => {
                let mut meaning = String::new();
                unquote(self.text, token.start, self.iso, |piece| meaning.push_str(piece));
                meaning.into()
            }
            _ => self.text[token.span()].into(),
        }
    }

    /// The byte that directly follows a token.
    #[inline]
    pub fn byte_after(&self, token: &Token) -> Option<u8> {
        self.text.as_bytes().get(token.end).copied()
    }
}
