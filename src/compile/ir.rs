//! A clause as a flat list of operations. Their operands are the clause's own terms, and all jumps go
//! forward.

use super::assembler::Label;
use crate::code::{Accept, BuiltinId, Kinds, PredicateId, Shape};
use crate::term::{Atom, Cell, Functor};

pub struct Clause {
    /// A distinct variable for each argument.
    pub parameters: Vec<Cell>,
    /// The index key of each argument of the head.
    pub keys: Vec<Option<Cell>>,
    /// The first so many operations unify a parameter with an argument of the head.
    pub head_len: usize,
    pub ops: Vec<Op>,
}

#[derive(Clone)]
pub struct Op {
    pub kind: Kind,
    /// Dereferenced.
    pub args: Vec<Cell>,
    /// The inlined clause that it comes from, or zero.
    pub site: u16,
}

impl Op {
    pub fn new(kind: Kind, args: &[Cell]) -> Op {
        Op { kind, args: args.to_vec(), site: 0 }
    }
}

/// A place within one clause.
pub type Point = usize;

/// Where a test goes when it does not hold.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Or {
    Fail,
    Point(Point),
    /// On to the other clauses, with the arguments as they came.
    NextClause,
    /// The same, but this clause may still apply.
    Undecided,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Test {
    Compare(Accept),
    /// `Compare` of small integers. Anything else is undecided.
    Guard(Accept),
    Order(Accept),
    Identical(bool),
    Kind(Kinds),
    /// `Kind` of a term that is bound. A variable is undecided.
    GuardKind(Kinds),
    Misfits(Shape),
    Matches,
    Unifies,
    Fits(Functor),
    Differs,
}

#[derive(Clone, Copy)]
pub enum Callee {
    Predicate(PredicateId),
    Local(Label),
    /// A built-in and `call/N`, in last place only. They run from the clause, so that an error can name it.
    Builtin(BuiltinId, Atom),
    Goal(Atom),
}

/// Each comment names the operands.
#[derive(Clone, Copy)]
pub enum Kind {
    /// Two terms.
    Unify,
    /// Result, expression.
    Is,
    /// One or two terms.
    Test(Test, Or),
    /// The result, which is a copy of a whole term.
    Literal(Cell),
    /// Result.
    Constant(u32),
    /// Array, index, result.
    Element {
        enumerates: bool,
    },
    /// Array, a new variable for the index, and a constant to look for if there is one.
    Scan,
    /// The arguments of `between/3` and of `member/2`.
    Between,
    Member,
    /// Array, index, element, result.
    Assign,
    /// A term.
    Share,
    /// Index, term, result.
    Arg,
    /// The arguments of `functor/3`, of which the last two or the first are new variables.
    Decompose(BuiltinId),
    Compose(BuiltinId),
    Builtin(BuiltinId, Atom),
    Call {
        callee: Callee,
        is_last: bool,
    },
    Proceed,
    Fail,
    /// The parameters, which have to stay in their registers up to here.
    Keep,
    /// Ends a run of unifications, so that the goals which they woke run here.
    Wake,

    /// Starts a condition of tests, whose other branch begins at an `Otherwise`.
    Fork(Point),
    Otherwise(Point),
    /// Pushes a choice point for an `Else`. The level before it.
    Try(Point),
    Else(Point),
    /// Pushes a choice point for a `Caught`. The variable that marks its exit.
    Catch(Point),
    /// That variable, and the ball.
    Caught(Point),
    /// Ends a branch.
    Jump(Point),
    Join(Point),

    /// These have a level as their operand.
    MarkBarrier,
    MarkChoice,
    Cut,
    SoftCut,
    ExitCatch,
    NeckCut,

    OpenBag,
    /// Template.
    AddToBag,
    /// Result, tail.
    CloseBag,
}

impl Kind {
    /// Whether it leaves the clause with a frame, and may be backtracked into.
    pub fn suspends(self) -> bool {
        matches!(self, Kind::Call { .. } | Kind::Scan | Kind::Between | Kind::Member)
    }

    pub fn falls_through(self) -> bool {
        !matches!(
            self,
            Kind::Proceed | Kind::Fail | Kind::AddToBag | Kind::Jump(_) | Kind::Call { is_last: true, .. }
        )
    }

    /// The point that takes over the state in which this operation leaves the clause.
    pub fn hands_over_to(self) -> Option<Point> {
        match self {
            Kind::Fork(point) | Kind::Try(point) | Kind::Catch(point) | Kind::Jump(point) => Some(point),
            _ => None,
        }
    }

    /// The point that this operation is.
    pub fn point(self) -> Option<Point> {
        match self {
            Kind::Otherwise(point) | Kind::Else(point) | Kind::Caught(point) | Kind::Join(point) => {
                Some(point)
            }
            _ => None,
        }
    }
}
