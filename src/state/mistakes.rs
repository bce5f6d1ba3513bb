//! What can be wrong with a clause or a declaration.

use std::mem::{Discriminant, discriminant};

use crate::db::{Type, Unresolved};
use crate::error::Severity;
use crate::term::{Atom, Cell, Functor, Store};

#[derive(Clone, Debug)]
pub enum Problem {
    UnboundArgument(Functor),
    UnboundArray,
    /// Whether it is a mistake even if the variable is anonymous.
    UnboundOut(bool),
    Misfit(Type),
    ArithmeticForCompound(Type),
    Stranded,
    /// The predicate, and a `mode` head that would do.
    StateInUndeclaredHead(Functor, Cell),
    StateInSymbolicPlace,
    StateInPattern,
    SubscriptInHead,
    NotUpdatable(Functor),
    UpdatedTwice(Functor),
    NotAssignable,
    AssignedConstant,
    AssignedInLambda,
    UnknownConstant,
    /// A type or a constant, and two of the modules that declare it.
    Ambiguous([Atom; 2]),
    Undone,
    Unread,
    AssignedToItem,
    /// The predicate that is given the goal.
    LostInArgument(Functor),
    LeftInLoop,
    GoalAsBound,
    TooLarge,
    MisplacedBreak,
    ConstantIsEvaluable,

    UnknownMode,
    NotAType,
    UnknownType,
    CircularType,
    NotAnIndexType,
    NotAnEnd,
    UnknownNumber,
    OpenConstant,
    ConstantIsOperator,
    ConstantIsBuiltIn,
    TypeIsBuiltIn,
    DeclaredAgain,
    NoClauses(Functor),
    PairFormIsBuiltIn(Functor),
    /// The pair form, and the line that defines it.
    PairFormByHand(Functor, Option<u32>),
}

#[derive(Clone, Debug)]
pub struct Mistake {
    pub problem: Problem,
    /// The culprit: where possible, a reference to the cell of an argument.
    pub place: Cell,
}

impl Problem {
    pub fn unless_ambiguous(self, why: Unresolved) -> Problem {
        if let Unresolved::Ambiguous(modules) = why { Problem::Ambiguous(modules) } else { self }
    }

    pub fn at(self, place: Cell) -> Mistake {
        Mistake { problem: self, place }
    }
}

impl Mistake {
    pub fn severity(&self) -> Severity {
        use Problem::*;
        match self.problem {
            Undone | Unread | AssignedToItem | LostInArgument(_) | LeftInLoop => Severity::Warning,
            ConstantIsEvaluable | DeclaredAgain => Severity::Warning,
            _ => Severity::Error,
        }
    }

    /// Whether the clause has no reading. With any other mistake it has one, which a run-time check or a
    /// wrong answer would show to be faulty.
    pub fn is_fatal(&self) -> bool {
        use Problem::*;
        self.severity() == Severity::Error
            && !matches!(
                self.problem,
                UnboundArgument(_) | UnboundArray | UnboundOut(_) | Misfit(_) | ArithmeticForCompound(_)
            )
    }

    /// What two mistakes have in common if one fix mends both.
    pub fn identity(&self, store: &Store) -> (Discriminant<Problem>, Cell) {
        let culprit = store.deref(self.place);
        let is_name =
            matches!(self.problem, Problem::UnknownConstant | Problem::UnknownType | Problem::Ambiguous(_));
        (discriminant(&self.problem), if is_name || culprit.is_var() { culprit } else { self.place })
    }
}
