//! Writing tokens, with a space only where two would otherwise read as something else.

use std::fmt::{Display, Write};

use crate::stream::Encoding;
use crate::syntax::chars::{needs_quotes, would_join};
use crate::syntax::quoted::{Escapes, write_quoted};
use crate::syntax::write_float;

/// What the last token asks of the next.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum After {
    /// Nothing: there is none yet, or it was punctuation.
    Gap,
    Token,
    /// A bracket would look like the start of arguments.
    PrefixOperator,
    /// A digit would also make a negative number.
    PrefixMinus,
    /// That of a dict, which SWI-Prolog keeps apart from a parenthesis.
    Colon,
}

pub(super) struct Tokens<'a> {
    pub out: &'a mut String,
    pub after: After,
    pub quoted: bool,
    pub escapes: Escapes,
    pub encoding: Encoding,
    pub iso: bool,
}

impl Tokens<'_> {
    /// Gets ready for a token that starts with this character, and says whether that took a space.
    #[inline]
    pub fn start(&mut self, first: char) -> bool {
        let last = || self.out.chars().next_back().unwrap_or(' ');
        let spaced = match (self.after, first) {
            (After::Gap, _) => false,
            (After::PrefixOperator | After::PrefixMinus | After::Colon, '(')
            | (After::PrefixMinus, '0'..='9') => true,
            (After::PrefixOperator | After::PrefixMinus, '{') => !self.iso,
            _ => would_join(last(), first),
        };
        if spaced {
            self.out.push(' ');
        }
        self.after = After::Token;
        spaced
    }

    #[inline]
    pub fn token(&mut self, text: &str) -> bool {
        let spaced = text.chars().next().is_some_and(|first| self.start(first));
        self.out.push_str(text);
        spaced
    }

    /// Writes what can follow any token and come before any.
    #[inline]
    pub fn punctuation(&mut self, text: &str) {
        self.out.push_str(text);
        self.after = After::Gap;
    }

    pub fn atom(&mut self, name: &str) -> bool {
        let fits = || self.encoding.is_unicode() || name.chars().all(|c| self.encoding.holds(c));
        if self.quoted && (needs_quotes(name) || !fits()) {
            self.in_quotes(name, '\'')
        } else {
            self.token(name)
        }
    }

    pub fn string(&mut self, text: &str) -> bool {
        if self.quoted { self.in_quotes(text, '"') } else { self.token(text) }
    }

    fn in_quotes(&mut self, text: &str, quote: char) -> bool {
        let spaced = self.start(quote);
        write_quoted(self.out, text, quote, self.escapes, self.encoding);
        spaced
    }

    pub fn integer(&mut self, negative: bool, value: impl Display) {
        self.start(if negative { '-' } else { '0' });
        _ = write!(self.out, "{value}");
    }

    pub fn float(&mut self, value: f64) {
        self.start(if value.is_sign_negative() && !value.is_nan() { '-' } else { '0' });
        write_float(self.out, value, self.iso);
    }

    pub fn unnamed_variable(&mut self, number: usize) {
        self.start('_');
        _ = write!(self.out, "_{number}");
    }
}
