//! Terms that are written with an operator, and the parentheses that they need.

use super::tokens::After;
use super::{Task, Writer};
use crate::syntax::{ARGUMENT_PRIORITY, Fixity, MAX_PRIORITY, Operator};
use crate::term::names::{atom, functor};
use crate::term::{Atom, Cell, Functor, View};

/// Where a term stands, which decides whether it needs parentheses.
#[derive(Clone, Copy)]
pub(super) struct Place {
    /// The highest priority that needs none.
    priority: u16,
    pub(super) is_operand: bool,
    /// The priority of the operator that follows, which the term must not be able to take in.
    before: u16,
}

impl Place {
    pub(super) const ARGUMENT: Place = Place::alone(ARGUMENT_PRIORITY);

    pub(super) const fn alone(priority: u16) -> Place {
        Place { priority, is_operand: priority < ARGUMENT_PRIORITY, before: u16::MAX }
    }

    fn left_of(op: Operator) -> Place {
        Place { priority: op.left(), is_operand: true, before: op.priority }
    }

    pub(super) fn right_of(op: Operator) -> Place {
        Place { priority: op.right(), is_operand: true, before: u16::MAX }
    }

    fn encloses(self, op: Operator) -> bool {
        op.priority > self.priority || op.right() >= self.before
    }
}

impl Writer<'_> {
    /// The operator that a term with this functor is written with.
    pub(super) fn operator(&self, functor: Functor) -> Option<Operator> {
        if self.options.ignore_ops || functor.arity() > 2 {
            return None;
        }
        match self.syntax.ops.definitions(functor.name()) {
            [_, infix, _] if functor.arity() == 2 => infix,
            // A postfix operator that is also infix could take what follows it as an operand.
            [prefix, Some(_), _] => prefix,
            [prefix, None, postfix] => postfix.or(prefix),
        }
    }

    pub(super) fn operation(&mut self, name: Atom, op: Operator, args: &[Cell], place: Place, depth: usize) {
        if place.encloses(op) {
            self.enclose("(", ")");
        }
        let left = |term| Task::Term(term, Place::left_of(op), depth);
        let right = |term| Task::Term(term, Place::right_of(op), depth);
        match (op.specifier.fixity(), args) {
            (Fixity::Prefix, &[operand]) => {
                self.name(name);
                self.tokens.after =
                    if name == atom::MINUS { After::PrefixMinus } else { After::PrefixOperator };
                if name == atom::MINUS && self.syntax.iso && self.is_enclosed_after_minus(operand) {
                    self.enclose("(", ")");
                    return self.tasks.push(Task::Term(operand, Place::alone(MAX_PRIORITY), depth));
                }
                self.tasks.push(right(operand));
            }
            (_, &[operand]) => self.tasks.extend([Task::Name(name), left(operand)]),
            _ => self.tasks.extend([right(args[1]), Task::Infix(name), left(args[0])]),
        }
    }

    /// In the standard, a space does not keep a minus sign from the number after it. So it encloses a number,
    /// and any operation that could start with one.
    fn is_enclosed_after_minus(&self, operand: Cell) -> bool {
        match self.store.view(operand) {
            View::Int(value) => value >= 0,
            View::Big(big) => !big.is_negative(),
            View::Rational(ratio) => !ratio.is_negative(),
            View::Float(value) => value.is_sign_positive(),
            View::Compound(functor::DOT, _) => false,
            View::Compound(functor, _) if !self.names.contains_key(&self.store.deref(operand)) => {
                self.operator(functor).is_some_and(|op| op.specifier.fixity() != Fixity::Prefix)
            }
            _ => false,
        }
    }

    pub(super) fn infix(&mut self, name: Atom) {
        match name {
            atom::COMMA => self.tokens.punctuation(self.comma),
            atom::BAR if self.syntax.iso => self.tokens.punctuation(" | "),
            atom::BAR => self.tokens.punctuation(if self.options.spacing { "| " } else { "|" }),
            _ => {
                if self.name(name) {
                    self.tokens.punctuation(" ");
                }
            }
        }
    }
}
