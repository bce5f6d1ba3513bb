//! Backtraces as text, which outlasts the engine.

use crate::code::Origin;
use crate::error::{Frame, Place};
use crate::machine::Activation;
use crate::system::{Prolog, show};
use crate::term::names::atom;

/// The frames of the latest ball, innermost first.
pub fn backtrace(m: &Prolog) -> Vec<Frame> {
    let place = |Origin { file, line, column, offset }| Place {
        file: m.store.text(file).into(),
        line: line as usize,
        column: column as usize,
        offset: offset as usize,
        source: m.program.loaded.source_of(file),
    };
    let frame = |Activation { module, functor, origin }| {
        let prefix = if module == atom::USER { String::new() } else { show(m, module.cell()) + ":" };
        let predicate = format!("{prefix}{}/{}", show(m, functor.name().cell()), functor.arity());
        Frame { predicate, place: origin.map(place) }
    };
    // `type_error/2` and its like only throw what another predicate has found.
    let is_thrower =
        |it: &Activation| it.origin.is_none() && m.store.text(it.functor.name()).ends_with("_error");
    m.backtrace().into_iter().filter(|it| !is_thrower(it)).map(frame).collect()
}
