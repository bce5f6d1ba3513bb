//! The options of `write_term/2`.

use crate::stream::Encoding;
use crate::syntax::MAX_PRIORITY;
use crate::term::Cell;

#[derive(Clone, Debug)]
pub struct WriteOptions {
    /// Quote atoms and strings so that they read back.
    pub quoted: bool,
    /// Write operators as other compound terms; in the standard, also lists and curly terms.
    pub ignore_ops: bool,
    /// Write `'$VAR'(N)` as a variable's name.
    pub numbervars: bool,
    /// Write `...` for what lies deeper than this, unless it is 0.
    pub max_depth: usize,
    /// Stop at some point after the text has passed so many bytes.
    pub enough: usize,
    /// Write a space after each comma, as `spacing(next_argument)` asks.
    pub spacing: bool,
    /// Put the term in parentheses if its priority is higher than this.
    pub priority: u16,
    /// Names and their variables. The first name of a variable counts.
    pub variable_names: Vec<(String, Cell)>,
    /// Outside the standard, name the variables `A`, `B` and `_`.
    pub canonical: bool,
    /// Write `{}(a)` for `{a}`.
    pub no_braces: bool,
    /// Write lists as other compound terms.
    pub no_lists: bool,
    /// Outside the standard, write `\u0001` for `\x1\`.
    pub unicode_escapes: bool,
    /// Write `'$portrayed'(Text)` as that text.
    pub portrayed: bool,
    /// Quoted text has an escape sequence for each character that this lacks.
    pub encoding: Encoding,
}

impl Default for WriteOptions {
    fn default() -> WriteOptions {
        WriteOptions {
            quoted: false,
            ignore_ops: false,
            numbervars: false,
            max_depth: 0,
            enough: usize::MAX,
            spacing: false,
            priority: MAX_PRIORITY,
            variable_names: Vec::new(),
            canonical: false,
            no_braces: false,
            no_lists: false,
            unicode_escapes: false,
            portrayed: false,
            encoding: Encoding::Utf8,
        }
    }
}

impl WriteOptions {
    pub fn within(self, encoding: Encoding) -> WriteOptions {
        WriteOptions { encoding, ..self }
    }

    pub fn write() -> WriteOptions {
        WriteOptions { numbervars: true, ..WriteOptions::default() }
    }

    pub fn writeq() -> WriteOptions {
        WriteOptions { quoted: true, ..WriteOptions::write() }
    }

    pub fn print() -> WriteOptions {
        WriteOptions { unicode_escapes: true, ..WriteOptions::writeq() }
    }

    pub fn canonical() -> WriteOptions {
        WriteOptions {
            quoted: true,
            ignore_ops: true,
            canonical: true,
            no_braces: true,
            ..WriteOptions::default()
        }
    }
}
