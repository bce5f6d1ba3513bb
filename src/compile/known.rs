//! The goals that the compiler knows by name.

use super::ir::{Op, Or, Test};
use crate::code::{Accept, Kinds, MAX_PREDICATE_ARITY};
use crate::term::names::{atom, functor};
use crate::term::{Atom, Cell, Functor, Store};

/// Whether a goal always compiles to instructions, whatever its arguments.
pub fn is_inline(functor: Functor) -> bool {
    use functor::*;
    operation(functor, &[(); 4][..functor.arity().min(4)]).is_some()
        || matches!(
            functor,
            SET_ELEMENT
                | SHARE_WITHIN
                | TRUE
                | FAIL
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

/// The one operation that a goal with these arguments is.
pub(super) fn operation<T: Copy>(functor: Functor, args: &[T]) -> Option<Op<T>> {
    Some(match (functor, args) {
        (functor::UNIFY, &[a, b]) => Op::Unify(a, b),
        (functor::IS, &[result, expression]) => Op::Is { result, expression },
        (functor::ARG, &[index, term, result]) => Op::Arg { index, term, result },
        (functor::ELEMENT | functor::ANY_ELEMENT, &[array, index, result]) => {
            Op::Element { array, index, result, enumerates: functor == functor::ANY_ELEMENT }
        }
        (functor::UPDATE, &[array, index, element, result]) => Op::Assign { array, index, element, result },
        (functor::SHARE, &[term]) => Op::Share(term),
        (_, &[a]) => Op::Test(Test::Kind(kinds(functor.name())?, a), Or::Fail),
        (_, &[a, b]) => Op::Test(comparison(functor.name(), a, b)?, Or::Fail),
        _ => return None,
    })
}

fn comparison<T>(name: Atom, a: T, b: T) -> Option<Test<T>> {
    Some(match name {
        atom::LESS => Test::Compare(Accept::LESS, a, b),
        atom::GREATER => Test::Compare(Accept::GREATER, a, b),
        atom::AT_MOST => Test::Compare(Accept::AT_MOST, a, b),
        atom::AT_LEAST => Test::Compare(Accept::AT_LEAST, a, b),
        atom::EQUAL => Test::Compare(Accept::EQUAL, a, b),
        atom::UNEQUAL => Test::Compare(Accept::UNEQUAL, a, b),
        atom::BEFORE => Test::Order(Accept::LESS, a, b),
        atom::AFTER => Test::Order(Accept::GREATER, a, b),
        atom::NOT_AFTER => Test::Order(Accept::AT_MOST, a, b),
        atom::NOT_BEFORE => Test::Order(Accept::AT_LEAST, a, b),
        atom::IDENTICAL => Test::Identical(true, a, b),
        atom::NOT_IDENTICAL => Test::Identical(false, a, b),
        atom::DIFFERS => Test::Differs(a, b),
        _ => return None,
    })
}

fn kinds(name: Atom) -> Option<Kinds> {
    Some(match name {
        atom::VAR => Kinds::VAR,
        atom::NONVAR => Kinds::NONVAR,
        atom::ATOM => Kinds::ATOM,
        atom::NUMBER => Kinds::NUMBER,
        atom::INTEGER => Kinds::INTEGER,
        atom::FLOAT => Kinds::FLOAT,
        atom::STRING => Kinds::STRING,
        atom::ATOMIC => Kinds::ATOMIC,
        atom::COMPOUND => Kinds::COMPOUND,
        atom::CALLABLE => Kinds::CALLABLE,
        _ => return None,
    })
}

/// The functor of the head of a `'$loop'/3`, if that fits the call that starts it.
pub fn loop_functor(store: &Store, head: Cell, start: Cell) -> Option<Functor> {
    let (functor, _) = store.callable(head)?;
    let fits = functor.name() == atom::AGAIN && functor.arity() <= MAX_PREDICATE_ARITY;
    (fits && store.callable(start)?.0 == functor).then_some(functor)
}
