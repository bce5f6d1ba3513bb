//! Calling the host's predicates. Each is the clause `Goal :- '$host'(Goal)`.

use crate::error::Result;
use crate::machine::Flow;
use crate::system::{Builtin, Prolog, Reply};
use crate::tabling::Source;
use crate::term::Cell;
use crate::term::names::atom;

pub const BUILTINS: &[Builtin] = &[
    control!("$host(+Goal)", call, "Runs the host's function for Goal."),
    control!("$host_reply(+Goal)", reply, "Gives the solutions that the query has paused for."),
    control!("$host_next(+Call, +Goal)", next, "Gives the solutions of an open call."),
    test!("$host_close(+Call)", close, "Drops what is left of an open call."),
];

fn call(m: &mut Prolog, [goal]: [Cell; 1]) -> Result<Flow> {
    let Some((functor, _)) = m.store.callable(goal) else { return Ok(Flow::Fail) };
    m.system.tables.read(Source::Host);
    let Some(predicate) = m.program.host_predicates.get(&functor).cloned() else { return Ok(Flow::Fail) };
    let reply = predicate(m, goal)?;
    follow(m, reply, goal)
}

fn reply(m: &mut Prolog, [goal]: [Cell; 1]) -> Result<Flow> {
    m.system.host_calls.get().awaited.take().map_or(Ok(Flow::Fail), |reply| follow(m, reply, goal))
}

fn follow(m: &mut Prolog, reply: Reply, goal: Cell) -> Result<Flow> {
    let Reply::Now(mut solutions) = reply else {
        m.system.host_calls.get().awaited = Some(reply);
        return Ok(Flow::Wait(m.store.named("$host_reply", &[goal])));
    };
    if solutions.is_ending() {
        return Ok((solutions.unify_next(m, goal)? == Some(true)).into());
    }
    // As a cleanup handler, a cut drops the host's iterator at once.
    let number = m.system.host_calls.get().keep(solutions);
    let parts = [m.store.named("$host_next", &[number, goal]), m.store.named("$host_close", &[number])];
    let guarded = m.store.named("call_cleanup", &parts);
    Ok(Flow::Call(m.store.qualified(atom::SYSTEM, guarded)))
}

fn next(m: &mut Prolog, args @ [number, goal]: [Cell; 2]) -> Result<Flow> {
    let Some(mut solutions) = m.system.host_calls.get().open.remove(&number) else { return Ok(Flow::Fail) };
    if !solutions.is_ending() {
        m.retry_with(&args);
    }
    let Some(unifies) = solutions.unify_next(m, goal)? else { return Ok(Flow::Fail) };
    m.system.host_calls.get().open.insert(number, solutions);
    Ok(unifies.into())
}

fn close(m: &mut Prolog, [number]: [Cell; 1]) -> Result<bool> {
    m.system.host_calls.get().open.remove(&number);
    Ok(true)
}
