//! Backtraces as text, which outlasts the engine.

use crate::code::Origin;
use crate::error::{Frame, GoalPlace, Place};
use crate::goals::Mention;
use crate::machine::Activation;
use crate::system::{Prolog, show};
use crate::term::Store;
use crate::term::names::atom;

/// The frames of the latest ball, innermost first.
pub fn backtrace(m: &Prolog) -> Vec<Frame> {
    let place = |origin @ Origin { file, line, column, offset }, goal: Option<Mention>| Place {
        file: m.store.text(file).into(),
        line: line as usize,
        column: column as usize,
        offset: offset as usize,
        source: m.program.loaded.source_of(file),
        goal: goal.and_then(|goal| goal_place(m, origin, goal)),
    };
    let frame = |Activation { module, functor, origin, goal }| {
        let prefix = if module == atom::USER { String::new() } else { show(m, module.cell()) + ":" };
        let predicate = format!("{prefix}{}/{}", show(m, functor.name().cell()), functor.arity());
        Frame { predicate, place: origin.map(|origin| place(origin, goal)) }
    };
    // `type_error/2` and its like only throw what another predicate has found.
    let is_thrower =
        |it: &Activation| it.origin.is_none() && m.store.text(it.functor.name()).ends_with("_error");
    m.backtrace().into_iter().filter(|it| !is_thrower(it)).map(frame).collect()
}

/// Finds a goal in the text of its clause. That is read on a heap of its own, since the engine's may be full.
pub fn goal_place(m: &Prolog, origin: Origin, goal: Mention) -> Option<GoalPlace> {
    let (loaded, mut store) = (&m.program.loaded, Store::with_atoms(m.store.atoms.fork()));
    let (clause, spans) = loaded.read_again(&mut store, origin)?;
    let (span, source) =
        (spans.of(&store, goal.within(&store, clause.term)?)?, loaded.source_of(origin.file)?);
    let before = source.text.get(origin.offset as usize..span.start)?;
    let column = match before.rsplit_once('\n') {
        Some((_, last)) => 1 + last.chars().count(),
        None => origin.column as usize + before.chars().count(),
    };
    let line = origin.line as usize + before.matches('\n').count();
    Some(GoalPlace { line, column, span, is_subscript: goal.name() == atom::SUBSCRIPT })
}
