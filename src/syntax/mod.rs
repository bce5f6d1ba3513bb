//! Prolog text: tokens, the operator parser and the writer.
//!
//! The parser and the writer keep their own stacks, so a term may be as deep as memory allows.

mod chars;
mod error;
mod lexer;
mod number;
mod operators;
mod parser;
mod positions;
mod quoted;
mod reader;
mod scanner;
mod slips;
mod spans;
#[cfg(test)]
mod tests;
mod writer;

use std::collections::BTreeMap;
use std::sync::Arc;

pub use chars::{is_alphanumeric, is_symbol, is_variable_name, starts_variable, starts_word};
pub use error::{LOOP_FORMS, SyntaxError};
pub use number::write_float;
pub use operators::{Fixity, Operator, OperatorTable, Operators, Specifier};
pub use positions::Outline;
pub use reader::{ReadTerm, Reader, Variable, parse_number, parse_term};
pub use scanner::ClauseScanner;
pub use slips::Passage;
pub use spans::{SpanTree, Spans};
pub use writer::{WriteOptions, write_term};

use crate::term::{AtomMarks, Store};

/// The highest priority of a term.
pub const MAX_PRIORITY: u16 = 1200;

/// The highest priority of an argument or a list item: just below that of the comma.
pub const ARGUMENT_PRIORITY: u16 = 999;

/// What text in double quotes or back quotes reads as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quotes {
    Codes,
    Chars,
    Atom,
    String,
}

impl Quotes {
    /// The values of the flag `double_quotes`.
    pub fn names(iso: bool) -> &'static [(&'static str, Quotes)] {
        let all = &[
            ("codes", Quotes::Codes),
            ("chars", Quotes::Chars),
            ("atom", Quotes::Atom),
            ("string", Quotes::String),
        ];
        if iso { &all[..3] } else { all }
    }
}

/// What double quotes and back quotes mean.
pub type Quoting = (Quotes, Option<Quotes>);

/// Everything that decides how text is read and written. A clone shares the tables until one changes.
#[derive(Clone)]
pub struct Syntax {
    pub ops: Operators,
    /// Whether to accept and write only the standard's syntax. It is not the engine's dialect: even in the
    /// standard's, the library is read without it.
    pub iso: bool,
    pub double_quotes: Quotes,
    /// Without a meaning, as in the standard, back quotes are a syntax error.
    pub back_quotes: Option<Quotes>,
    /// Whether reading applies the conversions of [`Syntax::set_conversion`].
    pub char_conversion: bool,
    conversions: Arc<BTreeMap<char, char>>,
}

impl Syntax {
    pub fn new(store: &mut Store, iso: bool) -> Syntax {
        let (double_quotes, back_quotes) = Syntax::usual_quotes(iso);
        Syntax {
            ops: Operators::new(store, iso),
            iso,
            double_quotes,
            back_quotes,
            char_conversion: iso,
            conversions: Arc::default(),
        }
    }

    pub fn usual_quotes(iso: bool) -> Quoting {
        if iso { (Quotes::Codes, None) } else { (Quotes::String, Some(Quotes::Codes)) }
    }

    pub fn quotes(&self) -> Quoting {
        (self.double_quotes, self.back_quotes)
    }

    pub fn set_quotes(&mut self, quotes: Quoting) {
        (self.double_quotes, self.back_quotes) = quotes;
    }

    /// The same syntax, with the operators of some modules over its own.
    pub fn beneath(&self, own: Vec<OperatorTable>) -> Syntax {
        Syntax { ops: self.ops.beneath(own), conversions: self.conversions.clone(), ..*self }
    }

    pub fn mark_atoms(&self, marks: &mut AtomMarks) {
        self.ops.tables().flat_map(OperatorTable::names).for_each(|name| marks.mark(name));
    }

    /// Whether this is a clone of the other, and neither has changed since.
    pub fn is_clone_of(&self, other: &Syntax) -> bool {
        (self.quotes(), self.char_conversion) == (other.quotes(), other.char_conversion)
            && Arc::ptr_eq(&self.conversions, &other.conversions)
            && self.ops.is_clone_of(&other.ops)
    }

    /// Makes `from` read as `to` outside quotes.
    pub fn set_conversion(&mut self, from: char, to: char) {
        let conversions = Arc::make_mut(&mut self.conversions);
        if from == to {
            conversions.remove(&from);
        } else {
            conversions.insert(from, to);
        }
    }

    pub fn conversion(&self, from: char) -> char {
        self.conversions.get(&from).copied().unwrap_or(from)
    }

    /// Each character that converts to another, with that other.
    pub fn conversions(&self) -> impl Iterator<Item = (char, char)> {
        self.conversions.iter().map(|(&from, &to)| (from, to))
    }

    fn converts(&self) -> bool {
        self.char_conversion && !self.conversions.is_empty()
    }
}
