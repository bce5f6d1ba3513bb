//! Finding where a clause ends in text that arrives piece by piece.

use super::Syntax;
use super::chars::{is_alphanumeric, is_layout, is_symbol};

/// Just enough about the current token to tell a full stop from any other dot.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum State {
    #[default]
    Between,
    Word,
    Symbols,
    /// A `0` that starts a token.
    Zero,
    /// Other digits, and their value if it is small.
    Digits(u8),
    /// A dot that starts a token.
    Dot {
        after_digits: bool,
    },
    /// A slash that starts a token.
    Slash,
    LineComment,
    BlockComment {
        after_star: bool,
    },
    Quoted {
        quote: char,
        after_dot: bool,
    },
    /// After `0'`.
    CharCode,
    /// After `0''`.
    CharCodeQuote,
    /// After digits and a quote.
    Radix(u8),
    /// After a backslash, within these quotes or else in a character code.
    Escape(Option<char>),
    /// In the digits of an escape sequence, which have this radix.
    NumericEscape(Option<char>, u32),
}

/// Finds the end of the first clause of a text that grows. It looks at each character once.
#[derive(Clone, Debug, Default)]
pub struct ClauseScanner {
    state: State,
    offset: usize,
    has_token: bool,
}

fn inside(quote: Option<char>) -> State {
    quote.map_or(State::Between, |quote| State::Quoted { quote, after_dot: false })
}

impl ClauseScanner {
    /// The offset just after the clause's full stop, once the character that follows it has come too.
    /// The text must start with that of the last call.
    pub fn scan(&mut self, text: &str, syntax: &Syntax) -> Option<usize> {
        for c in text.get(self.offset..)?.chars() {
            if self.step(c, syntax).is_none() {
                return Some(self.offset);
            }
            self.offset += c.len_utf8();
        }
        None
    }

    /// Whether the text so far ends with a full stop, which is enough if no more will come.
    pub fn ends_with_stop(&self) -> bool {
        matches!(self.state, State::Dot { .. })
    }

    /// Whether the text so far is only layout and whole comments.
    pub fn is_blank(&self) -> bool {
        !self.has_token && matches!(self.state, State::Between | State::LineComment)
    }

    /// Whether the text so far ends inside a comment.
    pub fn is_in_comment(&self) -> bool {
        matches!(self.state, State::LineComment | State::BlockComment { .. })
    }

    /// Takes a character and returns what it converts to, or `None` if the clause ended before it.
    pub(super) fn step(&mut self, c: char, syntax: &Syntax) -> Option<char> {
        use State::{CharCode, CharCodeQuote, Escape, NumericEscape, Quoted};
        let is_quoted = matches!(self.state, Quoted { .. } | CharCode | Escape(_) | NumericEscape(..))
            || self.state == CharCodeQuote && c == '\'';
        let c = if syntax.converts() && !is_quoted { syntax.conversion(c) } else { c };
        let next = after(self.state, c, syntax.iso)?;
        let is_comment = matches!(next, State::LineComment | State::BlockComment { .. })
            || matches!(self.state, State::BlockComment { .. });
        self.has_token |=
            !is_comment && (self.state == State::Slash || next != State::Slash && !is_layout(c));
        self.state = next;
        Some(c)
    }
}

/// The state after one more character, or `None` if that shows the clause to have ended.
fn after(state: State, c: char, iso: bool) -> Option<State> {
    use State::*;
    Some(match (state, c) {
        (Dot { .. }, _) if is_layout(c) || c == '%' => return None,
        (Dot { after_digits: true }, '0'..='9') => Word,
        (Slash, '*') => BlockComment { after_star: false },
        (Symbols | Dot { .. } | Slash, _) if is_symbol(c) => Symbols,

        (Zero, '\'') => CharCode,
        (Zero, '0'..='9') => Digits(c as u8 - b'0'),
        (Digits(value), '0'..='9') => Digits(value.saturating_mul(10).saturating_add(c as u8 - b'0')),
        (Digits(radix @ 2..=36), '\'') if !iso => Radix(radix),
        (Zero | Digits(_), '.') => Dot { after_digits: true },
        (Word | Zero | Digits(_), _) if is_alphanumeric(c) => Word,
        (Radix(radix), _) if c.is_digit(radix.into()) => Word,
        (Radix(_), _) => return after(inside(Some('\'')), c, iso),

        (LineComment, '\n') | (BlockComment { after_star: true }, '/') => Between,
        (LineComment, _) => LineComment,
        (BlockComment { .. }, _) => BlockComment { after_star: c == '*' },

        // The standard allows no line end in quotes, so there the quote was left open.
        (Quoted { after_dot, .. }, '\n') if iso => return (!after_dot).then_some(Between),
        (Quoted { quote, .. }, '\\') => Escape(Some(quote)),
        (Quoted { quote, .. }, _) if c == quote => Between,
        (Quoted { .. }, _) if is_layout(c) => state,
        (Quoted { quote, .. }, _) => Quoted { quote, after_dot: c == '.' },

        (CharCode, '\\') => Escape(None),
        (CharCode, '\'') => CharCodeQuote,
        (CharCode, _) | (CharCodeQuote, '\'') => Between,

        (Escape(quote), 'x') => NumericEscape(quote, 16),
        (Escape(quote), '0'..='7') => NumericEscape(quote, 8),
        (Escape(_), '\r') => state,
        (Escape(None), '\n') => inside(Some('\'')),
        (Escape(quote), _) | (NumericEscape(quote, _), '\\') => inside(quote),
        (NumericEscape(_, radix), _) if c.is_digit(radix) => state,
        (NumericEscape(quote, _), _) => return after(inside(quote), c, iso),

        (_, '%') => LineComment,
        (_, '/') => Slash,
        (_, '.') => Dot { after_digits: false },
        (_, '\'' | '"' | '`') => inside(Some(c)),
        (_, '0') => Zero,
        (_, '1'..='9') => Digits(c as u8 - b'0'),
        _ if is_alphanumeric(c) => Word,
        _ if is_symbol(c) => Symbols,
        _ => Between,
    })
}
