//! What a clause does, as a flat list of operations. All jumps go forward.
//!
//! The operands are [`Term`]s, except while a clause is being lowered, when they are still cells of the heap.

use std::sync::Arc;

use super::terms::Term;
use crate::code::{Accept, BuiltinId, Kinds, Shape};
use crate::db::Key;
use crate::term::{Atom, Cell, Functor, Stored};

#[derive(Clone)]
pub struct Step<T = Term> {
    pub op: Op<T>,
    /// Where it comes from, as a number among the procedure's sites.
    pub site: u32,
}

/// A place within one clause.
pub type Point = usize;

/// Where a test goes when it does not hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Or {
    Fail,
    Point(Point),
    /// On to the other clauses, with the arguments as they came.
    NextClause,
    /// The same, but this clause may still apply.
    Undecided,
}

#[derive(Clone, Copy, Debug)]
pub enum Test<T = Term> {
    Compare(Accept, T, T),
    /// `Compare` of small integers. Anything else is undecided.
    Guard(Accept, T, T),
    Order(Accept, T, T),
    Identical(bool, T, T),
    Kind(Kinds, T),
    /// `Kind` of a term that is bound. A variable is undecided.
    GuardKind(Kinds, T),
    Misfits(Shape, T),
    /// Unifies with an immediate term.
    Matches(T, Cell),
    Unifies(T, T),
    /// The term will unify with the most general one of a functor.
    Fits(T, Functor),
    Differs(T, T),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Callee {
    Predicate(Key),
    /// One of the procedure's loops.
    Loop(usize),
    /// A built-in and `call/N`, in last place only. They run from the clause, so that an error can name it.
    Builtin(BuiltinId, Atom),
    Goal(Atom),
}

/// A `level` is a variable that holds a choice point. One that is for `SoftCut` or `ExitCatch` is for nothing else.
#[derive(Clone, Debug)]
#[rustfmt::skip]
pub enum Op<T = Term> {
    Unify(T, T),
    Is { result: T, expression: T },
    Test(Test<T>, Or),
    /// A copy of a whole term, with new variables.
    Copy { result: T, term: Arc<Stored> },
    Constant { result: T, number: u32 },
    /// Gives new variables the row of `values` that belongs to a key, which is bound.
    Lookup { key: T, results: Vec<T>, keys: Vec<Cell>, values: Vec<T> },
    Element { array: T, index: T, result: T, enumerates: bool },
    /// Gives a new variable each index, or each at which a value may be.
    Scan { array: T, index: T, value: Option<Cell> },
    Between { low: T, high: T, result: T },
    Member { result: T, list: T },
    Assign { array: T, index: T, element: T, result: T },
    Share(T),
    ShareWithin { term: T, level: u8 },
    Arg { index: T, term: T, result: T },
    /// `functor/3`, where `name` and `arity` are new variables, or else `result` is.
    Decompose { id: BuiltinId, term: T, name: T, arity: T },
    Compose { id: BuiltinId, result: T, name: T, arity: T },
    Builtin { id: BuiltinId, module: Atom, args: Vec<T> },
    Call { callee: Callee, args: Vec<T>, is_last: bool },
    Proceed,
    Fail,
    /// The parameters, which have to stay in their registers up to here.
    Keep(Vec<T>),
    /// Ends a run of unifications, so that the goals which they woke run here.
    Wake,

    /// Starts a *shortcut*: what follows up to `end` does the work of a goal, for as long as the code's
    /// assumptions hold. Afterwards the goal itself is called. That of a condition binds its `verdict` to
    /// `true`, and otherwise leads to the point beside it.
    Shortcut { goal: T, module: Atom, verdict: Option<(T, Point)>, end: Point },
    EndShortcut(Point),

    /// Starts a condition of tests, whose other branch begins at an `Otherwise`.
    Fork(Point),
    Otherwise(Point),
    /// Pushes a choice point for an `Else`, and notes the one before it.
    Try { otherwise: Point, level: T },
    Else(Point),
    /// Pushes a choice point for a `Caught`, with a variable that marks its exit.
    Catch { caught: Point, exited: T },
    Caught { point: Point, exited: T, ball: T },
    /// Ends a branch.
    Jump(Point),
    Join(Point),

    MarkBarrier { level: T },
    MarkChoice { level: T },
    Cut { level: T },
    Refute { level: T },
    Heed { level: T },
    SoftCut { level: T },
    ExitCatch { level: T },
    NeckCut,

    OpenBag,
    AddToBag(T),
    CloseBag { result: T, tail: T },
}

impl<T: Copy> Test<T> {
    fn map<U>(self, mut f: impl FnMut(T) -> U) -> Test<U> {
        use Test::*;
        match self {
            Compare(accept, a, b) => Compare(accept, f(a), f(b)),
            Guard(accept, a, b) => Guard(accept, f(a), f(b)),
            Order(accept, a, b) => Order(accept, f(a), f(b)),
            Identical(wanted, a, b) => Identical(wanted, f(a), f(b)),
            Kind(kinds, a) => Kind(kinds, f(a)),
            GuardKind(kinds, a) => GuardKind(kinds, f(a)),
            Misfits(shape, a) => Misfits(shape, f(a)),
            Matches(a, value) => Matches(f(a), value),
            Unifies(a, b) => Unifies(f(a), f(b)),
            Fits(a, functor) => Fits(f(a), functor),
            Differs(a, b) => Differs(f(a), f(b)),
        }
    }
}

impl<T: Copy> Op<T> {
    /// The same operation on other operands.
    #[rustfmt::skip]
    pub fn map<U>(&self, mut f: impl FnMut(T) -> U) -> Op<U> {
        use Op::*;
        match *self {
            Unify(a, b) => Unify(f(a), f(b)),
            Is { result, expression } => Is { result: f(result), expression: f(expression) },
            Test(test, or) => Test(test.map(f), or),
            Copy { result, ref term } => Copy { result: f(result), term: term.clone() },
            Constant { result, number } => Constant { result: f(result), number },
            Lookup { key, ref results, ref keys, ref values } => {
                let [results, values] = [results, values].map(|terms| terms.iter().copied().map(&mut f).collect());
                Lookup { key: f(key), results, keys: keys.clone(), values }
            }
            Element { array, index, result, enumerates } =>
                Element { array: f(array), index: f(index), result: f(result), enumerates },
            Scan { array, index, value } => Scan { array: f(array), index: f(index), value },
            Between { low, high, result } => Between { low: f(low), high: f(high), result: f(result) },
            Member { result, list } => Member { result: f(result), list: f(list) },
            Assign { array, index, element, result } =>
                Assign { array: f(array), index: f(index), element: f(element), result: f(result) },
            Share(term) => Share(f(term)),
            ShareWithin { term, level } => ShareWithin { term: f(term), level },
            Arg { index, term, result } => Arg { index: f(index), term: f(term), result: f(result) },
            Decompose { id, term, name, arity } => Decompose { id, term: f(term), name: f(name), arity: f(arity) },
            Compose { id, result, name, arity } => Compose { id, result: f(result), name: f(name), arity: f(arity) },
            Builtin { id, module, ref args } => Builtin { id, module, args: args.iter().copied().map(f).collect() },
            Call { callee, ref args, is_last } => Call { callee, args: args.iter().copied().map(f).collect(), is_last },
            Proceed => Proceed,
            Fail => Fail,
            Keep(ref parameters) => Keep(parameters.iter().copied().map(f).collect()),
            Wake => Wake,
            Shortcut { goal, module, verdict, end } =>
                Shortcut { goal: f(goal), module, verdict: verdict.map(|(var, or)| (f(var), or)), end },
            EndShortcut(point) => EndShortcut(point),
            Fork(point) => Fork(point),
            Otherwise(point) => Otherwise(point),
            Try { otherwise, level } => Try { otherwise, level: f(level) },
            Else(point) => Else(point),
            Catch { caught, exited } => Catch { caught, exited: f(exited) },
            Caught { point, exited, ball } => Caught { point, exited: f(exited), ball: f(ball) },
            Jump(point) => Jump(point),
            Join(point) => Join(point),
            MarkBarrier { level } => MarkBarrier { level: f(level) },
            MarkChoice { level } => MarkChoice { level: f(level) },
            Cut { level } => Cut { level: f(level) },
            Refute { level } => Refute { level: f(level) },
            Heed { level } => Heed { level: f(level) },
            SoftCut { level } => SoftCut { level: f(level) },
            ExitCatch { level } => ExitCatch { level: f(level) },
            NeckCut => NeckCut,
            OpenBag => OpenBag,
            AddToBag(template) => AddToBag(f(template)),
            CloseBag { result, tail } => CloseBag { result: f(result), tail: f(tail) },
        }
    }

    pub fn for_each_operand(&self, visit: impl FnMut(T)) {
        self.map(visit);
    }

    /// Whether it leaves the clause with a frame, and may be backtracked into.
    pub fn suspends(&self) -> bool {
        matches!(self, Op::Call { .. } | Op::Scan { .. } | Op::Between { .. } | Op::Member { .. })
    }

    pub fn falls_through(&self) -> bool {
        !matches!(
            self,
            Op::Proceed | Op::Fail | Op::AddToBag(_) | Op::Jump(_) | Op::Call { is_last: true, .. }
        )
    }

    /// Whether it only marks where a shortcut starts or ends.
    pub fn is_mark(&self) -> bool {
        matches!(self, Op::Shortcut { .. } | Op::EndShortcut(_))
    }

    /// The point that takes over the state in which this operation leaves the clause.
    pub fn hands_over_to(&self) -> Option<Point> {
        match *self {
            Op::Fork(point)
            | Op::Jump(point)
            | Op::Try { otherwise: point, .. }
            | Op::Catch { caught: point, .. }
            | Op::Shortcut { end: point, .. } => Some(point),
            _ => None,
        }
    }

    /// The point that a test leads to when it does not hold. That starts from the state at its fork.
    pub fn fails_to(&self) -> Option<Point> {
        match *self {
            Op::Test(_, Or::Point(point)) | Op::Shortcut { verdict: Some((_, point)), .. } => Some(point),
            _ => None,
        }
    }

    /// The point that this operation is.
    pub fn point(&self) -> Option<Point> {
        match *self {
            Op::Otherwise(point)
            | Op::Else(point)
            | Op::Join(point)
            | Op::EndShortcut(point)
            | Op::Caught { point, .. } => Some(point),
            _ => None,
        }
    }
}
