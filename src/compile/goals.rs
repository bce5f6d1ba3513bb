//! The goals that the compiler knows by name.

use super::ir::{Kind, Or, Test};
use crate::code::{Accept, Kinds, MAX_PREDICATE_ARITY};
use crate::term::names::{atom, functor};
use crate::term::{Cell, Functor, Store, View, Visits};

/// Whether a goal's arguments are parts of the same body, which share its cut.
pub fn is_control(functor: Functor) -> bool {
    matches!(functor, functor::COMMA | functor::OR | functor::IF | functor::SOFT_IF)
}

/// Whether a goal is a cut, or may have one in it that acts on the body around it.
pub fn may_cut(store: &Store, goal: Cell) -> bool {
    let (_, goal) = store.strip_module(atom::USER, goal);
    store.callable(goal).is_some_and(|(functor, _)| is_control(functor) || is_cut(functor))
}

pub fn is_cut(functor: Functor) -> bool {
    matches!(functor, functor::CUT | functor::DOLLAR)
}

/// Whether a goal always compiles to instructions, whatever its arguments.
pub fn is_inline(functor: Functor) -> bool {
    use functor::*;
    operation(functor).is_some()
        || matches!(
            functor,
            TRUE | FAIL
                | FALSE
                | CUT
                | DOLLAR
                | NOT
                | NEGATION
                | ONCE
                | IGNORE
                | FORALL
                | CATCH
                | FINDALL
                | FINDALL_TAIL
        )
}

/// Whether code may take a goal's meaning for granted, unless the program defines it.
pub fn is_known(functor: Functor) -> bool {
    is_inline(functor) || functor == functor::MEMBER
}

/// The one operation that a goal is, with the goal's arguments as its operands.
pub(super) fn operation(functor: Functor) -> Option<Kind> {
    Some(match functor {
        functor::UNIFY => Kind::Unify,
        functor::IS => Kind::Is,
        functor::ARG => Kind::Arg,
        functor::ELEMENT => Kind::Element { enumerates: false },
        functor::ANY_ELEMENT => Kind::Element { enumerates: true },
        functor::SET_ELEMENT => Kind::Assign,
        functor::SHARE => Kind::Share,
        _ => Kind::Test(test(functor)?, Or::Fail),
    })
}

fn test(functor: Functor) -> Option<Test> {
    Some(match (functor.name(), functor.arity()) {
        (atom::LESS, 2) => Test::Compare(Accept::LESS),
        (atom::GREATER, 2) => Test::Compare(Accept::GREATER),
        (atom::AT_MOST, 2) => Test::Compare(Accept::AT_MOST),
        (atom::AT_LEAST, 2) => Test::Compare(Accept::AT_LEAST),
        (atom::EQUAL, 2) => Test::Compare(Accept::EQUAL),
        (atom::UNEQUAL, 2) => Test::Compare(Accept::UNEQUAL),
        (atom::BEFORE, 2) => Test::Order(Accept::LESS),
        (atom::AFTER, 2) => Test::Order(Accept::GREATER),
        (atom::NOT_AFTER, 2) => Test::Order(Accept::AT_MOST),
        (atom::NOT_BEFORE, 2) => Test::Order(Accept::AT_LEAST),
        (atom::IDENTICAL, 2) => Test::Identical(true),
        (atom::NOT_IDENTICAL, 2) => Test::Identical(false),
        (atom::DIFFERS, 2) => Test::Differs,
        (atom::VAR, 1) => Test::Kind(Kinds::VAR),
        (atom::NONVAR, 1) => Test::Kind(Kinds::NONVAR),
        (atom::ATOM, 1) => Test::Kind(Kinds::ATOM),
        (atom::NUMBER, 1) => Test::Kind(Kinds::NUMBER),
        (atom::INTEGER, 1) => Test::Kind(Kinds::INTEGER),
        (atom::FLOAT, 1) => Test::Kind(Kinds::FLOAT),
        (atom::STRING, 1) => Test::Kind(Kinds::STRING),
        (atom::ATOMIC, 1) => Test::Kind(Kinds::ATOMIC),
        (atom::COMPOUND, 1) => Test::Kind(Kinds::COMPOUND),
        (atom::CALLABLE, 1) => Test::Kind(Kinds::CALLABLE),
        _ => return None,
    })
}

/// Whether each goal of a body is callable or a variable.
pub fn is_body(store: &Store, body: Cell) -> bool {
    has_only_goals(store, body, true)
}

/// Whether each goal of a body is callable. A variable might become a cut by the time the body is called.
pub(super) fn is_fixed_body(store: &Store, body: Cell) -> bool {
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
    is_control(functor) || functor == functor::COLON
}

/// Whether a control construct contains itself. The arguments of goals may be cyclic.
pub fn is_cyclic_body(store: &Store, body: Cell) -> bool {
    !store.cycles_through(body, holds_goals).is_empty()
}

/// The functor of the head of a `'$loop'/3`, if that fits the call that starts it.
pub fn loop_functor(store: &Store, head: Cell, start: Cell) -> Option<Functor> {
    let (functor, _) = store.callable(head)?;
    let fits = functor.name() == atom::AGAIN && functor.arity() <= MAX_PREDICATE_ARITY;
    (fits && store.callable(start)?.0 == functor).then_some(functor)
}
