//! The comparisons of `library(clpfd)`, which are plain arithmetic when their variables have values.

use super::{Context, Lowering, Task};
use crate::state::conjunction;
use crate::term::names::{atom, functor};
use crate::term::{Atom, Cell, Functor, View};

/// The most subterms of a comparison that is compiled.
const MOST_PARTS: usize = 64;

fn plain_comparison(name: Atom) -> Option<Atom> {
    Some(match name {
        atom::FD_EQUAL => atom::EQUAL,
        atom::FD_UNEQUAL => atom::UNEQUAL,
        atom::FD_LESS => atom::LESS,
        atom::FD_GREATER => atom::GREATER,
        atom::FD_AT_MOST => atom::AT_MOST,
        atom::FD_AT_LEAST => atom::AT_LEAST,
        _ => return None,
    })
}

impl Lowering<'_, '_> {
    /// Lowers such a comparison. Returns whether the goal was one.
    pub(super) fn constraint(&mut self, functor: Functor, args: &[Cell], context: Context) -> bool {
        let (Some(plain), &[left, right]) = (plain_comparison(functor.name()), args) else { return false };
        if !self.compiler.db.is_from_library(context.module, functor) {
            return false;
        }
        let goal = self.build(functor, args);
        let post = self.build(functor::FD_COMPARE, &[goal]);
        let is_result = |side: Cell| plain == atom::EQUAL && side.is_var();
        let (left, right) = if self.is_new(right) && is_result(right) || !is_result(left) && is_result(right)
        {
            (right, left)
        } else {
            (left, right)
        };
        let compared = self.build(Functor::new(plain, 2), &[left, right]);
        let (known, evaluated) = match is_result(left) {
            false => (self.conditions(&[left, right]), compared),
            true => {
                let assigned = self.build(functor::IS, &[left, right]);
                let is_integer = self.build(Functor::new(atom::INTEGER, 1), &[left]);
                let is_open = self.build(Functor::new(atom::VAR, 1), &[left]);
                let otherwise = self.choice([is_integer, compared, post]);
                let evaluated =
                    if self.is_new(left) { assigned } else { self.choice([is_open, assigned, otherwise]) };
                (self.conditions(&[right]), evaluated)
            }
        };
        let goal = known.map_or(post, |known| self.choice([known, evaluated, post]));
        self.then([Task::Goal(goal, Context { module: atom::SYSTEM, ..context })]);
        true
    }

    pub(super) fn choice(&mut self, [test, then, otherwise]: [Cell; 3]) -> Cell {
        let taken = self.build(functor::IF, &[test, then]);
        self.build(functor::OR, &[taken, otherwise])
    }

    /// The tests under which `is/2` gives expressions the value that a constraint would, if there can be any.
    fn conditions(&mut self, expressions: &[Cell]) -> Option<Cell> {
        let (mut parts, mut tests) = (expressions.to_vec(), Vec::new());
        for _ in 0..MOST_PARTS {
            let Some(part) = parts.pop() else {
                // Each operand is then tested before the function that takes it.
                tests.reverse();
                return Some(conjunction(self.compiler.store, &tests));
            };
            let (test, operand) = match self.compiler.store.view(part) {
                View::Int(_) | View::Big(_) => continue,
                View::Var(var) if !self.is_new(var) => (Functor::new(atom::INTEGER, 1), var),
                View::Compound(functor, args) => {
                    parts.extend(args.iter().take(2));
                    match (functor.name(), args) {
                        (atom::MINUS | atom::ABS | atom::BACKSLASH, [_])
                        | (atom::PLUS | atom::MINUS | atom::STAR | atom::MIN | atom::MAX, [_, _])
                        | (
                            atom::BIT_AND | atom::BIT_OR | atom::XOR | atom::SHIFT_LEFT | atom::SHIFT_RIGHT,
                            [_, _],
                        ) => continue,
                        (atom::INT_DIV | atom::DIV | atom::MOD | atom::REM, &[_, divisor]) => {
                            (Functor::new(atom::UNEQUAL, 2), divisor)
                        }
                        (atom::CARET, &[_, exponent]) => (Functor::new(atom::AT_LEAST, 2), exponent),
                        _ => return None,
                    }
                }
                _ => return None,
            };
            if self.compiler.store.deref(operand).as_int().is_none_or(|value| value <= 0) {
                tests.push(self.build(test, &[operand, Cell::int(0)][..test.arity()]));
            }
        }
        None
    }
}
