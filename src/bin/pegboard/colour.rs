//! When to use colour, and the colours of a line that is being typed, which need not be good syntax yet.

use std::io::IsTerminal;

pub const DIM: &str = "2";
const VARIABLE: &str = "36";
const NUMBER: &str = "35";
const QUOTED: &str = "32";
const PARTNER: &str = "1;4;34";
const STRAY: &str = "1;31";

pub fn has_colour(stream: &impl IsTerminal) -> bool {
    takes_escapes(stream) && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
}

pub fn takes_escapes(stream: &impl IsTerminal) -> bool {
    stream.is_terminal() && std::env::var_os("TERM").is_none_or(|name| name != "dumb")
}

pub fn paint(style: &str, text: &str) -> String {
    format!("\x1b[{style}m{text}\x1b[0m")
}

/// Colours the tokens, each bracket of the wrong kind, and the partner of the bracket at the cursor.
pub fn highlight(line: &str, cursor: Option<usize>) -> String {
    let mut tokens: Vec<(&str, Option<&str>)> = Vec::new();
    let (mut at, mut open) = (0, Vec::new());
    let is_at_cursor = |at: usize| cursor.is_some_and(|cursor| cursor == at || cursor == at + 1);
    while at < line.len() {
        let (length, mut style) = token(&line[at..]);
        let text = &line[at..at + length];
        match (text, open.last()) {
            ("(" | "[" | "{", _) => open.push((text, at, tokens.len())),
            (")", Some(&("(", start, index)))
            | ("]", Some(&("[", start, index)))
            | ("}", Some(&("{", start, index))) => {
                open.pop();
                tokens[index].1 = is_at_cursor(at).then_some(PARTNER);
                style = is_at_cursor(start).then_some(PARTNER);
            }
            (")" | "]" | "}", Some(_)) => style = Some(STRAY),
            _ => {}
        }
        tokens.push((text, style));
        at += length;
    }
    tokens
        .into_iter()
        .map(|(text, style)| style.map_or_else(|| text.into(), |style| paint(style, text)))
        .collect()
}

/// The length and the style of the first token.
fn token(text: &str) -> (usize, Option<&'static str>) {
    let word = text.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(text.len());
    match text.chars().next().unwrap_or_default() {
        '%' => (text.find('\n').unwrap_or(text.len()), Some(DIM)),
        '/' if text.starts_with("/*") => (text[2..].find("*/").map_or(text.len(), |at| at + 4), Some(DIM)),
        '0' if text.starts_with("0'") => {
            let characters = if text.starts_with("0'\\") || text.starts_with("0'''") { 4 } else { 3 };
            (text.char_indices().nth(characters).map_or(text.len(), |(at, _)| at), Some(NUMBER))
        }
        quote @ ('\'' | '"' | '`') => {
            let mut is_escaped = true;
            let end = text.find(|c| {
                !std::mem::take(&mut is_escaped) && {
                    is_escaped = c == '\\';
                    c == quote
                }
            });
            (end.map_or(text.len(), |at| at + 1), Some(QUOTED))
        }
        first if first.is_ascii_digit() => (word, Some(NUMBER)),
        first if first == '_' || first.is_uppercase() && word > 0 => (word, Some(VARIABLE)),
        first => (word.max(first.len_utf8()), None),
    }
}
