//! Backtraces as text, which outlasts the engine.

use std::fmt;

use super::{Prolog, show};
use crate::code::Origin;
use crate::machine::Activation;
use crate::term::names::atom;

#[derive(Clone, PartialEq, Eq)]
pub struct Frame {
    pub predicate: String,
    pub place: Option<Place>,
}

#[derive(Clone, PartialEq, Eq)]
pub struct Place {
    pub file: String,
    pub line: usize,
    pub column: usize,
    pub offset: usize,
}

/// The frames of the latest ball, innermost first.
pub fn backtrace(m: &Prolog) -> Vec<Frame> {
    let place = |Origin { file, line, column, offset }| Place {
        file: m.store.text(file).into(),
        line: line as usize,
        column: column as usize,
        offset: offset as usize,
    };
    let frame = |Activation { module, functor, origin }| {
        let prefix = if module == atom::USER { String::new() } else { show(m, module.cell()) + ":" };
        let predicate = format!("{prefix}{}/{}", show(m, functor.name().cell()), functor.arity());
        Frame { predicate, place: origin.map(place) }
    };
    m.backtrace().into_iter().map(frame).collect()
}

impl fmt::Display for Frame {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.predicate)?;
        self.place
            .iter()
            .try_for_each(|Place { file, line, column, .. }| write!(f, " at {file}:{line}:{column}"))
    }
}
