//! The goals that the compiler knows by name.

use super::ir::{Kind, Or, Test};
use crate::code::{Accept, Kinds, MAX_PREDICATE_ARITY};
use crate::term::names::{atom, functor};
use crate::term::{Cell, Functor, Store};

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

/// The functor of the head of a `'$loop'/3`, if that fits the call that starts it.
pub fn loop_functor(store: &Store, head: Cell, start: Cell) -> Option<Functor> {
    let (functor, _) = store.callable(head)?;
    let fits = functor.name() == atom::AGAIN && functor.arity() <= MAX_PREDICATE_ARITY;
    (fits && store.callable(start)?.0 == functor).then_some(functor)
}
