//! The shape of a body: its control constructs, and its cuts. `call/1` asks for these, so they must stay fast.

use super::arguments::MetaArg;
use super::table::{Role, role};
use crate::term::names::{atom, functor};
use crate::term::{Cell, Functor, Store, View, Visits};

/// Whether a goal joins two parts of the same body, which share its cut.
#[inline(always)]
pub fn is_control(functor: Functor) -> bool {
    matches!(role(functor), Some(Role::And | Role::Or | Role::If))
}

#[inline(always)]
pub fn is_cut(functor: Functor) -> bool {
    role(functor) == Some(Role::Cut)
}

/// Whether a goal is a cut, or may have one in it that acts on the body around it.
pub fn may_cut(store: &Store, goal: Cell) -> bool {
    let (_, goal) = store.strip_module(atom::USER, goal);
    store.callable(goal).is_some_and(|(functor, _)| is_control(functor) || is_cut(functor))
}

/// Whether each goal of a body is callable or a variable.
pub fn is_body(store: &Store, body: Cell) -> bool {
    has_only_goals(store, body, true)
}

/// Whether each goal of a body is callable. A variable might become a cut by the time the body is called.
pub fn is_fixed_body(store: &Store, body: Cell) -> bool {
    has_only_goals(store, body, false)
}

fn has_only_goals(store: &Store, body: Cell, or_variables: bool) -> bool {
    let (mut visits, mut rest, mut may_loop) = (Visits::default(), Vec::new(), false);
    let mut next = Some(body);
    while let Some(goal) = next {
        match store.view(goal) {
            View::Compound(functor, args) if is_control(functor) && !visits.seen(store.deref(goal)) => {
                rest.extend(args.iter().rev());
            }
            View::Compound(functor, _) => may_loop |= holds_goals(functor),
            View::Atom(_) => {}
            View::Var(_) if or_variables => {}
            _ => return false,
        }
        next = rest.pop();
    }
    !(may_loop && is_cyclic_body(store, body))
}

fn holds_goals(functor: Functor) -> bool {
    role(functor).is_some_and(Role::shares_cut)
}

/// Whether a control construct contains itself. The arguments of goals may be cyclic.
pub fn is_cyclic_body(store: &Store, body: Cell) -> bool {
    !store.cycles_through(body, holds_goals).is_empty()
}

/// The kinds of the arguments of a part of a grammar body, unless it is a non-terminal.
pub fn grammar_kinds(functor: Functor) -> Option<&'static [MetaArg]> {
    use MetaArg::{Data, Goal, Grammar};
    Some(match functor {
        _ if is_control(functor) => &[Grammar, Grammar],
        functor::BAR => &[Grammar, Grammar],
        functor::NOT => &[Grammar],
        functor::CURLY => &[Goal(0)],
        functor::DOT => &[Data("?"), Data("?")],
        _ if matches!((functor.name(), functor.arity()), (atom::CUT | atom::NIL | atom::CURLY, 0)) => &[],
        _ => return None,
    })
}
