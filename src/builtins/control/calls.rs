//! Control, beyond what compiles to instructions.

use std::time::Duration;

use crate::builtins::args;
use crate::error::{Exception, Formal, Raised, Result};
use crate::goals::MetaArg;
use crate::machine::Flow;
use crate::platform::clock;
use crate::report::describe;
use crate::system::{Builtin, Prolog};
use crate::term::names::atom;
use crate::term::{Alarm, Cell, View};

pub const BUILTINS: &[Builtin] = &[
    test!("throw(+Ball)", throw, "Raises Ball as an exception.").pure().standard(),
    test!("$rethrow(+Ball)", rethrow, "Passes on the ball that has just been caught, with its backtrace.")
        .pure(),
    test!(
        "$throw_after_cleanup(+Ball)",
        throw_after_cleanup,
        "Passes on the ball that waited for a handler."
    )
    .pure(),
    control!("repeat", repeat, "Succeeds again on each backtrack.").pure().standard(),
    test!("halt", |m, []: [Cell; 0]| halt(m, [Cell::int(0)]), "Ends the program.").standard(),
    test!("halt(+Status)", halt, "Ends the program with an exit status.").standard(),
    test!("strip_module(:Term, -Module, -Plain)", strip_module, "Term is Plain, as Module sees it.").pure(),
    control!("garbage_collect", garbage_collect, "Collects the heap, the atoms and unused code.").pure(),
    control!("garbage_collect_atoms", garbage_collect, "The same as garbage_collect/0."),
    control!("garbage_collect_clauses", garbage_collect, "The same as garbage_collect/0."),
    control!("trim_stacks", garbage_collect, "The same as garbage_collect/0."),
    test!("$describe(+Ball, -Text)", description, "Text says what an exception means."),
    control!(
        "$guard(:Cleanup, ?Ball)",
        guard,
        "Runs Cleanup when the choice point that this leaves is removed, perhaps by Ball."
    )
    .pure()
    .taking(MetaArg::Goal(0)),
    control!("$unguard", unguard, "Runs the newest cleanup handler, if its goal has left no choice point.")
        .pure(),
    test!("$alarms(-Count)", alarms, "So many alarms are set."),
    test!(
        "$set_alarm(+When)",
        set_alarm,
        "Sets an alarm: in seconds for a float, and otherwise in inferences."
    ),
    test!("$cancel_alarms(+Kept, -HasRung)", cancel_alarms, "Keeps so many alarms, and tells of the next."),
];

/// Each poll looks at every alarm.
const MOST_ALARMS: usize = 1000;

fn throw(_: &mut Prolog, [ball]: [Cell; 1]) -> Result<bool> {
    Err(if ball.is_var() { Exception::instantiation() } else { Raised::Ball(ball).into() })
}

fn rethrow(m: &mut Prolog, ball: [Cell; 1]) -> Result<bool> {
    m.continue_backtrace();
    throw(m, ball)
}

fn throw_after_cleanup(m: &mut Prolog, ball: [Cell; 1]) -> Result<bool> {
    m.resume_backtrace();
    throw(m, ball)
}

fn repeat(m: &mut Prolog, []: [Cell; 0]) -> Result<Flow> {
    m.retry_with(&[]);
    Ok(Flow::Proceed)
}

fn halt(m: &mut Prolog, [status]: [Cell; 1]) -> Result<bool> {
    match m.store.view(status) {
        View::Int(status) => {
            let status = status.try_into().map_err(|_| Exception::representation("int"))?;
            m.system.environment.remove_temporary_files();
            Err(Raised::Halt(status).into())
        }
        _ => Err(Exception::expected(&m.store, "integer", status)),
    }
}

fn strip_module(m: &mut Prolog, [term, module, plain]: [Cell; 3]) -> Result<bool> {
    let (found, rest) = m.store.strip_module(m.module(), term);
    Ok(m.store.unify(module, found.cell()) && m.store.unify(plain, rest))
}

fn garbage_collect(m: &mut Prolog, []: [Cell; 0]) -> Result<Flow> {
    m.collect_soon();
    Ok(Flow::Call(atom::TRUE.cell()))
}

fn description(m: &mut Prolog, [ball, text]: [Cell; 2]) -> Result<bool> {
    let sentence = describe(m, ball);
    let found = m.store.string(&sentence);
    Ok(m.store.unify(text, found))
}

fn guard(m: &mut Prolog, [cleanup, ball]: [Cell; 2]) -> Result<Flow> {
    let cleanup = m.store.qualified(m.module(), cleanup);
    m.push_cleanup(cleanup, ball);
    Ok(Flow::Proceed)
}

fn unguard(m: &mut Prolog, []: [Cell; 0]) -> Result<Flow> {
    Ok(Flow::Call(m.exit_cleanup().unwrap_or(atom::TRUE.cell())))
}

fn alarms(m: &mut Prolog, [count]: [Cell; 1]) -> Result<bool> {
    Ok(m.store.unify(count, Cell::count(m.store.budget.alarms.0.len())))
}

fn set_alarm(m: &mut Prolog, [when]: [Cell; 1]) -> Result<bool> {
    if m.store.budget.alarms.0.len() >= MOST_ALARMS {
        return Err(Formal::Resource("alarms").into());
    }
    let alarm = match m.store.as_float(when) {
        Some(seconds) => {
            let length = Duration::try_from_secs_f64(seconds).ok();
            length.and_then(|length| clock::now().checked_add(length)).map_or(Alarm::Silent, Alarm::At)
        }
        // The call of the goal itself is free.
        None => Alarm::After((m.inferences() + 1).saturating_add(args::count(m, when)? as u64)),
    };
    m.set_alarm(alarm);
    Ok(true)
}

fn cancel_alarms(m: &mut Prolog, [kept, has_rung]: [Cell; 2]) -> Result<bool> {
    let (kept, alarms) = (args::count(m, kept)?, &mut m.store.budget.alarms.0);
    let verdict = if alarms.get(kept) == Some(&Alarm::Silent) { atom::TRUE } else { atom::FALSE };
    alarms.truncate(kept);
    Ok(m.store.unify(has_rung, verdict.cell()))
}
