//! Calling the host's predicates. Each is the clause `Goal :- '$host'(Goal)`.

use crate::error::Result;
use crate::machine::Flow;
use crate::system::{Builtin, Prolog};
use crate::tabling::Source;
use crate::term::Cell;
use crate::term::names::atom;

pub const BUILTINS: &[Builtin] = &[
    control!("$host(+Goal)", call, "Runs the host's function for Goal."),
    control!("$host_next(+Call, +Goal)", next, "Gives the solutions of an open call."),
    test!("$host_close(+Call)", close, "Drops what is left of an open call."),
];

fn call(m: &mut Prolog, [goal]: [Cell; 1]) -> Result<Flow> {
    let Some((functor, _)) = m.store.callable(goal) else { return Ok(Flow::Fail) };
    m.system.tables.read(Source::Host);
    let Some(predicate) = m.program.host_predicates.get(&functor) else { return Ok(Flow::Fail) };
    let mut solutions = predicate(&mut m.store, goal)?;
    if solutions.is_ending() {
        return Ok((solutions.unify_next(&mut m.store, goal)? == Some(true)).into());
    }
    // As a cleanup handler, a cut drops the host's iterator at once.
    let number = m.system.host_calls.keep(solutions);
    let parts = [m.store.named("$host_next", &[number, goal]), m.store.named("$host_close", &[number])];
    let guarded = m.store.named("call_cleanup", &parts);
    Ok(Flow::Call(m.store.qualified(atom::SYSTEM, guarded)))
}

fn next(m: &mut Prolog, args @ [number, goal]: [Cell; 2]) -> Result<Flow> {
    let Some(mut solutions) = m.system.host_calls.open().remove(&number) else { return Ok(Flow::Fail) };
    if !solutions.is_ending() {
        m.retry_with(&args);
    }
    let Some(unifies) = solutions.unify_next(&mut m.store, goal)? else { return Ok(Flow::Fail) };
    m.system.host_calls.open().insert(number, solutions);
    Ok(unifies.into())
}

fn close(m: &mut Prolog, [number]: [Cell; 1]) -> Result<bool> {
    m.system.host_calls.open().remove(&number);
    Ok(true)
}
