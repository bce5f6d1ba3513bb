//! Conditional loading: `if/1`, `elif/1`, `else/0` and `endif/0`.

use crate::error::Severity;
use crate::program::directive_of;
use crate::report::report;
use crate::system::{Branch, Prolog};
use crate::term::Cell;
use crate::term::names::{atom, functor};

#[derive(Clone, Copy)]
pub(super) enum Conditional {
    If(Cell),
    /// `else` is `elif(true)`.
    Otherwise(Cell),
    End,
}

pub(super) fn conditional(m: &Prolog, term: Cell) -> Option<Conditional> {
    let (functor, args) = m.store.callable(directive_of(&m.store, term)?)?;
    match (m.store.text(functor.name()), args) {
        ("if", &[test]) => Some(Conditional::If(test)),
        ("elif", &[test]) => Some(Conditional::Otherwise(test)),
        ("else", []) => Some(Conditional::Otherwise(atom::TRUE.cell())),
        ("endif", []) => Some(Conditional::End),
        _ => None,
    }
}

pub(super) fn is_skipping(m: &Prolog) -> bool {
    let branch = m.system.loading.stack.last().and_then(|load| load.branches.last());
    branch.is_some_and(|&branch| branch != Branch::Taken)
}

/// Moves to the next branch. Gives the goal that decides whether it is taken, if it can be.
pub(super) fn follow(m: &mut Prolog, conditional: Conditional) -> Option<Cell> {
    let first = if is_skipping(m) { Branch::Past } else { Branch::Sought };
    let branches = &mut m.system.loading.stack.last_mut()?.branches;
    let test = match (conditional, branches.last_mut()) {
        (Conditional::If(test), _) => {
            branches.push(first);
            (first == Branch::Sought).then_some(test)
        }
        (Conditional::Otherwise(test), Some(Branch::Sought)) => Some(test),
        (Conditional::Otherwise(_), Some(branch)) => {
            *branch = Branch::Past;
            None
        }
        (Conditional::End, Some(_)) => branches.pop().and(None),
        (_, None) => {
            report(m, Severity::Error, "there is no `:- if(Goal).` before this".into());
            None
        }
    }?;
    let is_expanded = m.system.loading.has_hooks && !super::survey::is_on(m);
    let test = if is_expanded { m.store.named("$expand_and_call", &[test]) } else { test };
    let test = super::survey::restrained(m, "$presume", test);
    let parts = [m.store.compound(functor::CALL, &[test]), m.store.atom("$take_branch")];
    let decision = m.store.compound(functor::COMMA, &parts);
    let parts = [m.store.compound(functor::IF, &[decision, atom::TRUE.cell()]), atom::TRUE.cell()];
    Some(m.store.compound(functor::OR, &parts))
}

pub fn take_branch(m: &mut Prolog) {
    if let Some(branch) = m.system.loading.stack.last_mut().and_then(|load| load.branches.last_mut()) {
        *branch = Branch::Taken;
    }
}

pub(super) fn check_closed(m: &mut Prolog) {
    if m.system.loading.stack.last().is_some_and(|load| !load.branches.is_empty()) {
        report(m, Severity::Error, "the file ends after this, and lacks an `:- endif.`".into());
    }
}
