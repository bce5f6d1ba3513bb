//! Conditional loading: `if/1`, `elif/1`, `else/0` and `endif/0`.

use super::directives::Effect;
use super::items::is_skipping;
use crate::error::Severity;
use crate::report::report;
use crate::system::{Branch, Prolog, Purpose};
use crate::term::Cell;
use crate::term::names::{atom, functor};

/// Moves to the next branch. Gives the goal that decides whether it is taken, if it can be.
pub(super) fn follow(m: &mut Prolog, effect: Effect, directive: Cell) -> Option<Cell> {
    // `else` is `elif(true)`.
    let test = m.store.callable(directive).and_then(|(_, args)| args.first().copied());
    let test = test.unwrap_or(atom::TRUE.cell());
    let first = if is_skipping(m) { Branch::Past } else { Branch::Sought };
    let branches = &mut m.system.loading.stack.last_mut()?.branches;
    let test = match (effect, branches.last_mut()) {
        (Effect::If, _) => {
            branches.push(first);
            (first == Branch::Sought).then_some(test)
        }
        (Effect::Endif, Some(_)) => branches.pop().and(None),
        (_, Some(branch)) => {
            let is_open = matches!(branch, Branch::Sought | Branch::Undecided);
            *branch = if is_open { Branch::Sought } else { Branch::Past };
            is_open.then_some(test)
        }
        (_, None) => {
            report(m, Severity::Error, "there is no `:- if(Goal).` before this".into());
            None
        }
    }?;
    let parts = if m.program.loaded.purpose == Purpose::Run {
        let caller = if m.program.loaded.has_hooks { "$expand_and_call" } else { "call" };
        [m.store.named(caller, &[test]), m.store.named("$take_branch", &[atom::TRUE.cell()])]
    } else {
        let is_sure = m.store.new_var();
        [m.store.named("$presume", &[test, is_sure]), m.store.named("$take_branch", &[is_sure])]
    };
    let decision = m.store.compound(functor::COMMA, &parts);
    let parts = [m.store.compound(functor::IF, &[decision, atom::TRUE.cell()]), atom::TRUE.cell()];
    Some(m.store.compound(functor::OR, &parts))
}

/// Loads the branch that has just begun. If it is not sure to be the one, an expansion has the later ones too.
pub fn take_branch(m: &mut Prolog, is_sure: bool) {
    let is_decided = is_sure || m.program.loaded.purpose != Purpose::Expand;
    if let Some(branch) = m.system.loading.stack.last_mut().and_then(|load| load.branches.last_mut()) {
        *branch = if is_decided { Branch::Taken } else { Branch::Undecided };
    }
}

pub(super) fn check_closed(m: &mut Prolog) {
    if m.system.loading.stack.last().is_some_and(|load| !load.branches.is_empty()) {
        report(m, Severity::Error, "the file ends after this, and lacks an `:- endif.`".into());
    }
}
