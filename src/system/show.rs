//! Terms inside messages.

use super::{Prolog, source_syntax};
use crate::syntax::{WriteOptions, write_term};
use crate::term::Cell;

/// How deep a term is shown in a message.
const DEPTH: usize = 12;

/// The most bytes of a term that a message shows.
const LENGTH: usize = 500;

/// A term as a message shows it.
pub fn show(m: &Prolog, term: Cell) -> String {
    let mut text = String::new();
    let options = WriteOptions { max_depth: DEPTH, enough: LENGTH, ..WriteOptions::writeq() };
    if write_term(&mut text, &m.store, &source_syntax(m), term, &options).is_err() || text.len() > LENGTH {
        text.truncate(text.floor_char_boundary(LENGTH));
        text.push_str("...");
    }
    text
}
