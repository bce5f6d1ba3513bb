//! Checking that a goal succeeds, and leaves no choice point.

use crate::builtins::program::database::for_each_indicated;
use crate::error::Result;
use crate::goals::MetaArg;
use crate::machine::Flow;
use crate::program;
use crate::system::{Builtin, Prolog};
use crate::term::Cell;
use crate::term::names::{atom, functor};

pub const BUILTINS: &[Builtin] = &[
    test!(
        "det(:Indicators)",
        declare,
        "A call of the predicates is an error unless it succeeds, and leaves no choice."
    ),
    control!("$det(:Goal, +Culprit, +Why)", check, "Runs Goal, which has to be deterministic.")
        .pure()
        .taking(MetaArg::Goal(0)),
    control!("$det_exit(+Check)", exit, "Ends a check, whose goal has succeeded.").pure(),
];

fn declare(m: &mut Prolog, [indicators]: [Cell; 1]) -> Result<bool> {
    for_each_indicated(m, indicators, program::declare_det)
}

/// A retry has one argument, the check, whose goal has failed.
fn check(m: &mut Prolog, args: &[Cell]) -> Result<Flow> {
    let &[goal, culprit, why] = args else { return Ok(complain(m, args[0], "fail")) };
    // One check covers a whole chain of last calls, so a deterministic loop takes no memory.
    if m.is_last_within_own_call() {
        return Ok(Flow::Call(goal));
    }
    let check = m.store.named("check", &[culprit, why, atom::FALSE.cell()]);
    m.retry_with(&[check]);
    // The clauses of a `det` predicate are no further call, which a depth limit would count.
    let goal = if m.store.is_struct(goal, functor::UNWRAPPED) {
        goal
    } else {
        m.store.compound(functor::CALL, &[goal])
    };
    let steps = [goal, m.store.named("$det_exit", &[check])];
    Ok(Flow::Call(m.store.compound(functor::COMMA, &steps)))
}

fn exit(m: &mut Prolog, [check]: [Cell; 1]) -> Result<Flow> {
    Ok(if m.drop_last_retry() { Flow::Proceed } else { complain(m, check, "nondet") })
}

#[cold]
fn complain(m: &mut Prolog, check: Cell, outcome: &str) -> Flow {
    let outcome = m.store.atom(outcome);
    Flow::Call(m.store.named("$not_det", &[check, outcome]))
}
