//! Every instruction, with what it does.

use std::sync::Arc;

use super::{Accept, BuiltinId, Kinds, Offset, Part, PredicateId, Reg, Register, Shape, Slot, Visit};
use crate::arith::{Binary, Unary};
use crate::term::{Atom, Cell, Functor, Stored};

const _: () = assert!(size_of::<Instruction>() == 16);

/// One step of the machine.
///
/// A `value: Cell` is an atom or a small integer. A test goes on if it holds, and otherwise jumps to
/// `or`. A choice point keeps the first `saved` registers. In a name, `Var` is an argument that is
/// read into a register, or made as a new variable; `Val` is one that is unified with a register.
#[derive(Clone, Debug)]
#[rustfmt::skip]
pub enum Instruction {
    // Moving terms

    /// Copies a term to a register.
    Move { to: Register, from: Reg },
    /// Two moves, in order.
    Move2 { to: [Register; 2], from: [Reg; 2] },
    /// Three moves, in order.
    Move3 { to: [Register; 3], from: [Reg; 3] },
    /// Four and five, to low registers.
    Move4 { to: [u8; 4], from: [Reg; 4] },
    Move5 { to: [u8; 5], from: [Reg; 5] },
    /// Copies a register to the frame.
    Save { to: Slot, from: Register },
    /// Two saves.
    Save2 { to: [Slot; 2], from: [Register; 2] },

    // Building terms

    PutConst { to: Register, value: Cell },
    PutFloat { to: Register, value: f64 },
    /// Copies a stored term to the heap: a large argument, a string or a big integer.
    PutLiteral { to: Register, term: Arc<Stored> },
    /// The value of a `const` declaration, which is copied to the heap only once.
    PutConstant { to: Register, constant: u32 },
    /// A new variable.
    PutVar { to: Register },
    /// A new variable that is also kept in the frame.
    PutSavedVar { to: Register, slot: Slot },
    PutSavedVar2 { to: [Register; 2], slots: [Slot; 2] },
    PutList { to: Register, head: Reg, tail: Reg },
    /// A list cell whose head is a new variable.
    PutVarList { to: Register, head: Register, tail: Reg },
    /// Starts a structure, which the next arguments complete.
    OpenStruct { to: Register, functor: Functor },
    /// The same, with its first arguments, which are known terms.
    OpenStruct1 { to: u8, functor: Functor, from: [Reg; 1] },
    OpenStruct2 { to: u8, functor: Functor, from: [Reg; 2] },
    OpenStruct3 { to: u8, functor: Functor, from: [Reg; 3] },
    /// The next argument is a new variable.
    SetVar { to: Register },
    /// The next two arguments are new variables.
    SetVar2 { to: [Register; 2] },
    /// The next argument is a known term.
    SetVal { from: Reg },
    /// The next two arguments are known terms.
    SetVal2 { from: [Reg; 2] },
    SetConst { value: Cell },

    // Unifying

    GetConst { term: Register, value: Cell },
    /// `GetConst` and the `Proceed` that follows it.
    GetConstProceed { term: Register, value: Cell },
    GetValue { term: Register, other: Reg },
    /// `GetValue` and the `Proceed` that follows it.
    GetValueProceed { term: Register, other: Reg },
    /// If the term is unbound, binds it to a copy of a ground term and skips the code that matches that.
    GetGround { term: Register, ground: Arc<Stored>, matched: Offset },
    /// Starts to read a list cell, or to build one if the term is unbound.
    GetList { term: Register },
    /// Starts to read a structure, or to build one if the term is unbound.
    GetStruct { term: Register, functor: Functor },
    /// `GetList` and both arguments.
    GetListVarVar { term: Register, args: [Register; 2] },
    GetListVarVal { term: Register, args: [Register; 2] },
    GetListValVar { term: Register, args: [Register; 2] },
    GetListValVal { term: Register, args: [Register; 2] },
    /// `GetStruct` and its first argument.
    GetStructVar { term: Register, functor: Functor, arg: Register },
    GetStructVal { term: Register, functor: Functor, arg: Register },
    /// `GetStruct` and its first two arguments.
    GetStructVarVar { term: Register, functor: Functor, args: [Register; 2] },
    GetStructVarVal { term: Register, functor: Functor, args: [Register; 2] },
    GetStructValVar { term: Register, functor: Functor, args: [Register; 2] },
    GetStructValVal { term: Register, functor: Functor, args: [Register; 2] },
    /// The argument at `position` of the term that is being read or built.
    UnifyVar { position: u16, arg: Register },
    UnifyVal { position: u16, arg: Register },
    UnifyConst { position: u16, value: Cell },
    /// So many arguments that nothing else mentions.
    UnifyVoids { count: u16 },
    /// The arguments at `position` and after it.
    UnifyVarVar { position: u16, args: [Register; 2] },
    UnifyVarVal { position: u16, args: [Register; 2] },
    UnifyValVar { position: u16, args: [Register; 2] },
    UnifyValVal { position: u16, args: [Register; 2] },
    UnifyVarConst { position: u16, arg: Register, value: Cell },
    UnifyConstVar { position: u16, value: Cell, arg: Register },

    // Arithmetic. An operand that is not a number is evaluated first.

    Eval { to: Register, a: Reg },
    Add { to: Register, a: Reg, b: Reg },
    Subtract { to: Register, a: Reg, b: Reg },
    Multiply { to: Register, a: Reg, b: Reg },
    IntDivide { to: Register, a: Reg, b: Reg },
    Mod { to: Register, a: Reg, b: Reg },
    AddInt { to: Register, a: Reg, value: Cell },
    SubtractInt { to: Register, a: Reg, value: Cell },
    MultiplyInt { to: Register, a: Reg, value: Cell },
    IntDivideInt { to: Register, a: Reg, value: Cell },
    ModInt { to: Register, a: Reg, value: Cell },
    /// Division by a small positive constant, done as a multiplication by its `reciprocal`.
    IntDivideSmall { to: Register, a: Reg, divisor: u16, reciprocal: u64 },
    ModSmall { to: Register, a: Reg, divisor: u16, reciprocal: u64 },
    /// A product of three or four factors. Of integers, it multiplies the small ones first, which saves passes
    /// over a big one.
    Product3 { to: Register, factors: [Reg; 3] },
    Product4 { to: Register, factors: [Reg; 4] },
    /// Any other function of one argument.
    Unary { op: Unary, to: Register, a: Reg },
    /// Any other function of two arguments.
    Binary { op: Binary, to: Register, a: Reg, b: Reg },

    // Tests

    /// These compare the values of two expressions.
    Less { a: Reg, b: Reg, or: Offset },
    AtMost { a: Reg, b: Reg, or: Offset },
    Equal { a: Reg, b: Reg, or: Offset },
    Unequal { a: Reg, b: Reg, or: Offset },
    CompareInt { accept: Accept, a: Reg, value: Cell, or: Offset },
    /// Compares two small integers ahead of the rest of a head. Any other terms go to `undecided`.
    Guard { accept: Accept, a: Reg, b: Reg, or: Offset, undecided: Offset },
    /// Compares in the standard order of terms.
    Order { accept: Accept, a: Reg, b: Reg, or: Offset },
    /// `==/2` if `wanted`, and otherwise `\==/2`.
    Identical { wanted: bool, a: Reg, b: Reg, or: Offset },
    /// `Identical` with a constant.
    IsConst { wanted: bool, a: Reg, value: Cell, or: Offset },
    IsKind { kinds: Kinds, a: Reg, or: Offset },
    /// `IsKind` ahead of the rest of a head. A variable goes to `undecided`.
    GuardKind { kinds: Kinds, a: Reg, or: Offset, undecided: Offset },
    /// Unifies with a constant, as the last goal of a condition. It stands at a safe point.
    Matches { a: Reg, value: Cell, or: Offset },
    /// The same, for any two terms.
    Unifies { a: Reg, b: Reg, or: Offset },
    /// Holds if a term will unify with the most general one of a functor, as it does next. At a safe point.
    Fits { a: Reg, functor: Functor, or: Offset },
    /// `\=/2`. It stands at a safe point.
    Differs { a: Reg, b: Reg, or: Offset },
    /// Holds if a term lacks a shape. The full check of its type follows, and is usually jumped over.
    Misfits { shape: Shape, a: Reg, or: Offset },

    // Arrays and arguments

    /// Reads an element. An unbound index is an error.
    Element { to: Register, array: Reg, index: Reg },
    /// Reads an element. It stands at a safe point, where an unbound index takes each value in turn.
    AnyElement { to: Register, array: Reg, index: Reg },
    /// `Element` or `AnyElement`, and the `GetConst` that follows it.
    ElementIs { enumerates: bool, to: Register, array: Reg, index: Reg, value: Cell },
    /// Assigns an element: in place if the array is owned, and otherwise in a copy that is.
    Assign { to: Register, array: Reg, index: Reg, element: Reg },
    AssignConst { to: Register, array: Reg, index: Reg, value: Cell },
    /// Takes a snapshot, if the term is an owned array.
    Share { term: Reg },
    /// `arg/3`. It stands at a safe point, where an unbound index takes each value in turn.
    Arg { to: Register, index: Reg, term: Reg },

    /// `functor/3` of a term that is bound. The built-in raises the error for any other.
    Decompose { id: BuiltinId, term: Reg, name: Register, arity: Register },
    /// `functor/3` that makes a term. The built-in makes those that are not small and compound.
    Compose { id: BuiltinId, to: Register, name: Reg, arity: Reg },

    // Generators. Each leaves a choice point, for the alternative that follows it, only if there may be a second
    // value. A safe point follows the alternative.

    /// `between/3`.
    Between { to: Register, low: Reg, high: Register, saved: u16 },
    BetweenOn { to: Register, high: Register, saved: u16 },
    /// `member/2`.
    Member { to: Register, list: Reg, saved: u16 },
    MemberOn { to: Register, saved: u16 },
    /// Each index whose element could unify with `value`, which admits all if it is no constant. If it is one,
    /// an `ElementIs` follows.
    Scan { to: Register, array: Register, saved: u16, value: Cell },
    ScanOn { to: Register, array: Register, saved: u16, value: Cell },

    // Calls

    /// Pushes a frame of `size` slots.
    Allocate { size: u16 },
    /// `Allocate`, and saves to the first slots.
    Allocate1 { size: u16, from: [Register; 1] },
    Allocate2 { size: u16, from: [Register; 2] },
    Allocate3 { size: u16, from: [Register; 3] },
    Allocate4 { size: u16, from: [Register; 4] },
    Allocate5 { size: u16, from: [Register; 5] },
    Allocate6 { size: u16, from: [Register; 6] },
    /// Pops the frame.
    Deallocate,
    /// Calls a predicate, which returns to the next instruction.
    Call { predicate: PredicateId, arity: u16 },
    /// Calls a predicate as the last goal of a clause.
    Execute { predicate: PredicateId, arity: u16 },
    DeallocateExecute { predicate: PredicateId, arity: u16 },
    /// The same three, after one move or two.
    MoveCall { predicate: PredicateId, arity: u16, to: [Register; 1], from: [Reg; 1] },
    Move2Call { predicate: PredicateId, arity: u16, to: [Register; 2], from: [Reg; 2] },
    MoveExecute { predicate: PredicateId, arity: u16, to: [Register; 1], from: [Reg; 1] },
    Move2Execute { predicate: PredicateId, arity: u16, to: [Register; 2], from: [Reg; 2] },
    MoveDeallocateExecute { predicate: PredicateId, arity: u16, to: [Register; 1], from: [Reg; 1] },
    Move2DeallocateExecute { predicate: PredicateId, arity: u16, to: [Register; 2], from: [Reg; 2] },
    /// `PutSavedVar` or `PutSavedVar2`, and `Call`.
    SavedVarCall { predicate: PredicateId, arity: u16, to: Register, slot: Slot },
    SavedVar2Call { predicate: PredicateId, arity: u16, to: [Register; 2], slots: [Slot; 2] },
    /// Calls a loop that is in the same block of code.
    CallLocal { target: Offset, arity: u16 },
    ExecuteLocal { target: Offset, arity: u16 },
    /// `ExecuteLocal` of the predicate itself, whose `Switch` leads to a `GetListVarVar` at `read`. For a list
    /// cell, this does the work of all three.
    RecurOnList { arg: u8, arity: u16, entry: Offset, read: Offset, args: [Register; 2] },
    /// Returns from a clause.
    Proceed,
    DeallocateProceed,
    /// Runs a deterministic built-in without disturbing the registers. A safe point follows it.
    Builtin { id: BuiltinId, arity: u8, module: Atom, args: [Reg; 4] },

    // Choosing

    Jump { target: Offset },
    Fail,
    /// Picks clauses by an argument. A hash table of cases follows, for all but lists. An empty case ends a search.
    Switch { arg: u8, mask: u16, var: Offset, list: Offset, other: Offset },
    /// An entry of a `Switch` table, with its target counted from the switch. Never run.
    Case { key: Cell, target: Offset },
    /// Pushes a choice point for the next instruction, and enters a clause.
    Try { saved: u16, target: Offset },
    /// Does the `Try` that follows, unless two parts of the call clash that its clause would unify.
    TryIfAlike { part: Part, arg: u8, or: Offset },
    /// The same, where the clause would unify a part with a term that has this key.
    TryIfKey { part: Part, key: Cell, or: Offset },
    /// `TryIfAlike` on the first element of a list, or on its argument at a `position` from 1. The other clause
    /// only calls the predicate again on the tail, so this goes along the list for as long as they clash.
    TryAlong { list: u8, position: u8, arg: u8, or: Offset },
    /// Backtracks, moves the choice point on to the next instruction, and enters a clause.
    Retry { saved: u16, target: Offset },
    /// Backtracks, pops the choice point, and enters the last clause.
    Trust { saved: u16, target: Offset },
    /// Pushes a choice point inside a clause, and notes the one before it in `level`.
    TryElse { saved: u16, alternative: Offset, level: Register },
    /// The alternative of `TryElse`: backtracks, and pops the choice point. A safe point follows it.
    Else { saved: u16 },
    /// Notes the choice point that a cut in this clause goes back to.
    MarkBarrier { level: Register },
    /// Notes the newest choice point.
    MarkChoice { level: Register },
    /// A cut before any call. A safe point follows it.
    NeckCut,
    /// Cuts back to a noted choice point. A safe point follows it.
    Cut { level: Reg },
    /// Disarms a noted choice point, and leaves the newer ones.
    SoftCut { level: Reg },
    /// Pushes the choice point of `catch/3`, keeping in it a new variable that says "exited" when bound.
    Catch { saved: u16, alternative: Offset, exited: Register },
    /// The alternative of `Catch`. Backtracking passes through it; an exception goes on after it.
    Caught { exited: Register, ball: Register },
    /// Ends the `catch/3` whose choice point was noted.
    ExitCatch { level: Reg },
    /// Starts collecting for `findall/3`.
    OpenBag,
    /// Copies a solution to the newest bag, and backtracks.
    AddToBag { term: Reg },
    /// Takes the newest bag as a list.
    CloseBag { to: Register, tail: Reg },

    // What calls are linked to, when it is not compiled clauses

    /// Qualifies a goal argument with the caller's module.
    Qualify { arg: Register, module: Atom },
    /// `call/N`, with `extra` arguments.
    CallGoal { extra: u16, module: Atom },
    /// Calls a goal through its direct entry.
    CallDirect { module: Atom },
    /// Calls the clauses of a predicate, past its table or its check of determinism.
    CallUnwrapped { module: Atom },
    /// Calls a goal whose cut goes back to the choice point noted in the second argument.
    CallTransparent { module: Atom },
    /// Calls a loop that is given as a term.
    CallLoop { module: Atom },
    /// Runs a built-in as a predicate.
    CallBuiltin { id: BuiltinId, arity: u16, module: Atom },
    /// Runs a predicate from its stored clauses.
    CallClauses { predicate: PredicateId, arity: u16 },

    // The machine's own

    /// The alternative of a walk over stored clauses.
    NextClause { visit: Visit },
    /// The alternative of a built-in that has more solutions.
    RetryBuiltin,
    /// Follows `RetryBuiltin`, and runs the built-in again.
    RerunBuiltin,
    /// The alternative of `setup_call_cleanup/3`, which runs the handler.
    Cleanup,
    /// The alternative that `SoftCut` leaves.
    Disarmed,
    /// Runs woken goals, at the end of a detour through the rest of a unification.
    Wake,
    /// Returns to the safe point that was left to call a goal.
    Resume,
    /// The continuation of a query.
    Answer,
    /// The last alternative of a query.
    NoMoreAnswers,
    /// Leaves the run loop.
    Stop,
}

impl Instruction {
    /// Shows `visit` each place that this instruction may jump to.
    pub fn for_each_target(&mut self, mut visit: impl FnMut(&mut Offset)) {
        use Instruction::*;
        match self {
            Switch { var, list, other, .. } => [var, list, other].into_iter().for_each(visit),
            Guard { or, undecided, .. } | GuardKind { or, undecided, .. } => {
                [or, undecided].into_iter().for_each(visit)
            }
            Less { or, .. }
            | AtMost { or, .. }
            | Equal { or, .. }
            | Unequal { or, .. }
            | TryIfAlike { or, .. }
            | TryIfKey { or, .. }
            | CompareInt { or, .. }
            | Order { or, .. }
            | Identical { or, .. }
            | IsConst { or, .. }
            | IsKind { or, .. }
            | Matches { or, .. }
            | Unifies { or, .. }
            | Fits { or, .. }
            | TryAlong { or, .. }
            | Differs { or, .. }
            | Misfits { or, .. } => visit(or),
            TryElse { alternative, .. } | Catch { alternative, .. } => visit(alternative),
            GetGround { matched, .. } => visit(matched),
            CallLocal { target, .. }
            | ExecuteLocal { target, .. }
            | Jump { target }
            | Case { target, .. }
            | Try { target, .. }
            | Retry { target, .. }
            | Trust { target, .. } => visit(target),
            _ => {}
        }
    }

    /// Whether it calls something that returns to the next instruction.
    pub fn is_call(&self) -> bool {
        use Instruction::*;
        matches!(
            self,
            Call { .. }
                | MoveCall { .. }
                | Move2Call { .. }
                | SavedVarCall { .. }
                | SavedVar2Call { .. }
                | CallLocal { .. }
        )
    }

    /// This instruction, without doing the work of the next one as well.
    pub fn unfused(&self) -> Instruction {
        match *self {
            Instruction::GetConstProceed { term, value } => Instruction::GetConst { term, value },
            Instruction::GetValueProceed { term, other } => Instruction::GetValue { term, other },
            _ => self.clone(),
        }
    }

    /// The key of an empty `Case`, which no term has.
    pub const NO_KEY: Cell = Cell::NO_KEY;

    /// Where the search for a key starts in a `Switch` table.
    #[inline(always)]
    pub fn first_case(key: Cell, mask: u16) -> usize {
        (key.bits().wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 48) as usize & usize::from(mask)
    }
}
