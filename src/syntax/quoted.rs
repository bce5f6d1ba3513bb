//! Quoted text and its escape sequences, in both directions.

use std::fmt::Write;

use nom::branch::alt;
use nom::bytes::complete::{tag, take_while, take_while_m_n};
use nom::character::complete::{anychar, char, hex_digit1, line_ending, oct_digit1, space0};
use nom::combinator::{map_opt, value, verify};
use nom::sequence::{preceded, terminated};
use nom::{IResult, Parser};

use super::chars::{is_layout, is_visible};
use super::error::{Fault, Problem};
use crate::stream::Encoding;

const CONTROLS: [(char, char); 7] =
    [('a', '\x07'), ('b', '\x08'), ('t', '\t'), ('n', '\n'), ('v', '\x0b'), ('f', '\x0c'), ('r', '\r')];

/// What an escape sequence stands for.
#[derive(Clone, Copy)]
pub(super) enum Escape {
    Char(char),
    Nothing,
    Invalid(Problem),
}

/// The escape sequence whose backslash came just before `input`, and the text after it.
pub(super) fn escape(input: &str, iso: bool) -> (&str, Escape) {
    let parsed = if iso { standard_escape(input) } else { everyday_escape(input) };
    parsed.unwrap_or((input, Escape::Invalid(Problem::UnknownEscape)))
}

fn standard_escape(input: &str) -> IResult<&str, Escape, ()> {
    let single = |c| match c {
        '\\' | '\'' | '"' | '`' => Some(c),
        _ => CONTROLS.iter().find(|&&(letter, _)| letter == c).map(|&(_, control)| control),
    };
    alt((
        map_opt(anychar, single).map(Escape::Char),
        terminated(numeric_escape, char('\\')),
        value(Escape::Nothing, line_ending),
    ))
    .parse(input)
}

fn everyday_escape(input: &str) -> IResult<&str, Escape, ()> {
    let hex = |count| take_while_m_n(count, count, |c: char| c.is_ascii_hexdigit()).map(|hex| coded(hex, 16));
    alt((
        value(Escape::Char('\x1b'), tag("e")),
        value(Escape::Char(' '), tag("s")),
        value(Escape::Nothing, (tag("c"), take_while(is_layout))),
        value(Escape::Nothing, (line_ending, space0)),
        standard_escape,
        preceded(char('u'), hex(4)),
        preceded(char('U'), hex(8)),
        numeric_escape,
    ))
    .parse(input)
}

fn numeric_escape(input: &str) -> IResult<&str, Escape, ()> {
    alt((preceded(char('x'), hex_digit1).map(|hex| coded(hex, 16)), oct_digit1.map(|octal| coded(octal, 8))))
        .parse(input)
}

fn coded(digits: &str, radix: u32) -> Escape {
    let code = u32::from_str_radix(digits, radix).ok();
    code.and_then(char::from_u32).map_or(Escape::Invalid(Problem::NoSuchCharacter), Escape::Char)
}

/// The character of a number such as `0'a`, from just after the quote.
pub(super) fn quoted_char(input: &str, iso: bool) -> IResult<&str, char, ()> {
    match input.strip_prefix('\\').map(|input| escape(input, iso)) {
        Some((rest, Escape::Char(c))) => Ok((rest, c)),
        Some(_) => Err(nom::Err::Error(())),
        None => alt((value('\'', tag("''")), verify(anychar, |&c| !iso || c != '\'' && !c.is_control())))
            .parse(input),
    }
}

/// What [`unquote`] found.
pub(super) struct Unquoted {
    /// Just past the closing quote, or where the search for it ended.
    pub end: usize,
    /// Whether the text between the quotes stands for itself.
    pub verbatim: bool,
    /// Whether a line ends between the quotes, with no backslash before it.
    pub multiline: bool,
    pub fault: Option<Fault>,
}

/// Goes through the quoted text that starts at `start`, and gives `put` its meaning piece by piece.
pub(super) fn unquote(text: &str, start: usize, iso: bool, mut put: impl FnMut(&str)) -> Unquoted {
    let quote = text.as_bytes()[start];
    let mut found = Unquoted { end: start + 1, verbatim: true, multiline: false, fault: None };
    loop {
        let rest = &text[found.end..];
        let plain = rest.bytes().position(|byte| byte == quote || byte == b'\\' || byte.is_ascii_control());
        let (plain, rest) = rest.split_at(plain.unwrap_or(rest.len()));
        put(plain);
        let at = found.end + plain.len();
        found.end = at + 1;
        match *rest.as_bytes() {
            [b'\\', ..] => {
                let (rest, escape) = escape(&rest[1..], iso);
                (found.end, found.verbatim) = (text.len() - rest.len(), false);
                match escape {
                    Escape::Char(c) => put(c.encode_utf8(&mut [0; 4])),
                    Escape::Nothing => {}
                    Escape::Invalid(problem) => {
                        let end = found.end.max(text.ceil_char_boundary(at + 2));
                        found.fault.get_or_insert(problem.at(at..end));
                    }
                }
            }
            [first, second, ..] if first == quote && second == quote => {
                put(&rest[..1]);
                (found.end, found.verbatim) = (at + 2, false);
            }
            [first, ..] if first == quote => return found,
            [first, ..] if !(iso && first == b'\n') => {
                put(&rest[..1]);
                found.multiline |= first == b'\n';
                if iso {
                    found.fault.get_or_insert(Problem::ControlInQuotes.at(at..at + 1));
                }
            }
            _ => {
                let fault = Some(Problem::UnclosedQuote(quote.into()).at(start..start + 1));
                return Unquoted { end: at, fault, ..found };
            }
        }
    }
}

/// How a character is written that cannot stand for itself, and has no letter.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Escapes {
    /// As the standard has it, which also doubles quotes.
    Octal,
    Hexadecimal,
    Unicode,
}

/// Writes a text between quotes, with escape sequences where it needs them.
pub(super) fn write_quoted(out: &mut String, text: &str, quote: char, escapes: Escapes, encoding: Encoding) {
    out.push(quote);
    for c in text.chars() {
        if c == quote || c == '\\' {
            out.extend([if escapes == Escapes::Octal { c } else { '\\' }, c]);
        } else if is_visible(c) && encoding.holds(c) {
            out.push(c);
        } else if let Some(&(letter, _)) = CONTROLS.iter().find(|&&(_, control)| control == c) {
            out.extend(['\\', letter]);
        } else {
            _ = match (escapes, u32::from(c)) {
                (Escapes::Octal, code) => write!(out, "\\{code:o}\\"),
                (Escapes::Hexadecimal, code) => write!(out, "\\x{code:X}\\"),
                (Escapes::Unicode, code @ ..=0xffff) => write!(out, "\\u{code:04X}"),
                (Escapes::Unicode, code) => write!(out, "\\U{code:08X}"),
            };
        }
    }
    out.push(quote);
}
