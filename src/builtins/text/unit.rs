//! A character as an element of a list.

use crate::builtins::args;
use crate::error::Result;
use crate::system::Prolog;
use crate::term::{Cell, Store};

/// How a list holds a character.
#[derive(Clone, Copy)]
pub enum Unit {
    Char,
    Code,
}

impl Unit {
    pub fn read(self, m: &Prolog, term: Cell) -> Result<char> {
        match self {
            Unit::Char => args::character(m, term),
            Unit::Code => args::code(m, term),
        }
    }

    pub fn cell(self, store: &mut Store, character: char) -> Cell {
        match self {
            Unit::Char => store.atom(character.encode_utf8(&mut [0; 4])),
            Unit::Code => Cell::int(u32::from(character).into()),
        }
    }

    /// The list that spells a text.
    pub fn list(self, store: &mut Store, text: &str) -> Result<Cell> {
        store.reserve(2 * text.chars().count())?;
        Ok(text.chars().rev().fold(Cell::NIL, |rest, character| {
            let item = self.cell(store, character);
            store.cons(item, rest)
        }))
    }
}
