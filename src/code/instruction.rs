//! Every instruction, with what it does. `table.rs` explains the roles after `=` and the words after `=>`.
//!
//! A `value: Cell` is an atom or a small integer. A test goes on if it holds, and otherwise jumps to `or`. In a
//! name, `Var` is an argument that is read into a register, or made as a new variable; `Val` is one that is
//! unified with a register. Fields lie in their written order, so a wide one comes last.

use std::sync::Arc;

use super::table::{Control, Effect, Operand};
use super::{Accept, BuiltinId, Kinds, Offset, Part, PredicateId, Reg, Register, Shape, Slot, Visit};
use crate::arith::{Binary, Unary};
use crate::term::{Atom, Cell, Functor, Stored};

const _: () = assert!(size_of::<Instruction>() == 16);

type Literal = Arc<Stored>;

instructions! {
    /// Stands for another instruction, which has native code at `address`. That code knows it by its number, zero.
    Twin { is_start: bool = Detail, address: usize = Detail } => Unreached;

    // Moving terms

    /// Copies a term to a register.
    Move { to: Register = Write, from: Reg = Read } => Next;
    /// Two moves, in order.
    Move2 { to: [Register; 2] = Write, from: [Reg; 2] = Read } => Next;
    /// Three moves, in order.
    Move3 { to: [Register; 3] = Write, from: [Reg; 3] = Read } => Next;
    /// Four and five, to low registers.
    Move4 { to: [u8; 4] = Write, from: [Reg; 4] = Read } => Next;
    Move5 { to: [u8; 5] = Write, from: [Reg; 5] = Read } => Next;
    /// Copies a register to the frame.
    Save { to: Slot = Write, from: Register = Read } => Next;
    /// Two saves.
    Save2 { to: [Slot; 2] = Write, from: [Register; 2] = Read } => Next;

    // Building terms

    PutConst { to: Register = Write, value: Cell = Constant } => Next;
    PutFloat { to: Register = Write, value: f64 = Float } => Next;
    /// Copies a stored term to the heap: a large argument, a string or a big integer.
    PutLiteral { to: Register = Write, term: Literal = Literal } => Next;
    /// The value of a `const` declaration, which is copied to the heap only once.
    PutConstant { to: Register = Write, constant: u32 = Detail } => Next;
    /// A new variable.
    PutVar { to: Register = Write } => Next;
    /// A new variable that is also kept in the frame.
    PutSavedVar { to: Register = Write, slot: Slot = Write } => Next;
    PutSavedVar2 { to: [Register; 2] = Write, slots: [Slot; 2] = Write } => Next;
    PutList { to: Register = Write, head: Reg = Read, tail: Reg = Read } => Next;
    /// A list cell whose head is a new variable.
    PutVarList { to: Register = Write, head: Register = Write, tail: Reg = Read } => Next;
    /// Starts a structure, which the next arguments complete.
    OpenStruct { to: Register = Write, functor: Functor = Functor } => Next;
    /// The same, with its first arguments, which are known terms.
    OpenStruct1 { to: u8 = Write, from: [Reg; 1] = Read, functor: Functor = Functor } => Next;
    OpenStruct2 { to: u8 = Write, from: [Reg; 2] = Read, functor: Functor = Functor } => Next;
    OpenStruct3 { to: u8 = Write, from: [Reg; 3] = Read, functor: Functor = Functor } => Next;
    /// The next argument is a new variable.
    SetVar { to: Register = Write } => Next;
    /// The next two arguments are new variables.
    SetVar2 { to: [Register; 2] = Write } => Next;
    /// The next argument is a known term.
    SetVal { from: Reg = Read } => Next;
    /// The next two arguments are known terms.
    SetVal2 { from: [Reg; 2] = Read } => Next;
    SetConst { value: Cell = Constant } => Next;

    // Unifying

    GetConst { term: Register = Read, value: Cell = Constant } => Next, Wakes;
    /// `GetConst` and the `Proceed` that follows it.
    GetConstProceed { term: Register = Read, value: Cell = Constant } => Next then Proceed, Wakes;
    GetValue { term: Register = Read, other: Reg = Read } => Next, Wakes;
    /// `GetValue` and the `Proceed` that follows it.
    GetValueProceed { term: Register = Read, other: Reg = Read } => Next then Proceed, Wakes;
    /// If the term is unbound, binds it to a copy of a ground term and skips the code that matches that.
    GetGround { term: Register = Read, matched: Offset = Target, ground: Literal = Literal } => Next;
    /// Starts to read a list cell, or to build one if the term is unbound.
    GetList { term: Register = Read } => Next, Wakes;
    /// Starts to read a structure, or to build one if the term is unbound.
    GetStruct { term: Register = Read, functor: Functor = Functor } => Next, Wakes;
    /// `GetList` and both arguments.
    GetListVarVar { term: Register = Read, args: [Register; 2] = Write } => Next, Wakes;
    GetListVarVal { term: Register = Read, args: [Register; 2] = Write Read } => Next, Wakes;
    GetListValVar { term: Register = Read, args: [Register; 2] = Read Write } => Next, Wakes;
    GetListValVal { term: Register = Read, args: [Register; 2] = Read } => Next, Wakes;
    /// `GetStruct` and its first argument.
    GetStructVar { term: Register = Read, arg: Register = Write, functor: Functor = Functor } => Next, Wakes;
    GetStructVal { term: Register = Read, arg: Register = Read, functor: Functor = Functor } => Next, Wakes;
    /// `GetStruct` and its first two arguments.
    GetStructVarVar { term: Register = Read, args: [Register; 2] = Write, functor: Functor = Functor } => Next, Wakes;
    GetStructVarVal { term: Register = Read, args: [Register; 2] = Write Read, functor: Functor = Functor }
        => Next, Wakes;
    GetStructValVar { term: Register = Read, args: [Register; 2] = Read Write, functor: Functor = Functor }
        => Next, Wakes;
    GetStructValVal { term: Register = Read, args: [Register; 2] = Read, functor: Functor = Functor } => Next, Wakes;
    /// The argument at `position` of the term that is being read or built.
    UnifyVar { position: u16 = Detail, arg: Register = Write } => Next;
    UnifyVal { position: u16 = Detail, arg: Register = Read } => Next, Wakes;
    UnifyConst { position: u16 = Detail, value: Cell = Constant } => Next, Wakes;
    /// So many arguments that nothing else mentions.
    UnifyVoids { count: u16 = Detail } => Next;
    /// The arguments at `position` and after it.
    UnifyVarVar { position: u16 = Detail, args: [Register; 2] = Write } => Next;
    UnifyVarVal { position: u16 = Detail, args: [Register; 2] = Write Read } => Next, Wakes;
    UnifyValVar { position: u16 = Detail, args: [Register; 2] = Read Write } => Next, Wakes;
    UnifyValVal { position: u16 = Detail, args: [Register; 2] = Read } => Next, Wakes;
    UnifyVarConst { position: u16 = Detail, arg: Register = Write, value: Cell = Constant } => Next, Wakes;
    UnifyConstVar { position: u16 = Detail, arg: Register = Write, value: Cell = Constant } => Next, Wakes;

    // Arithmetic. An operand that is not a number is evaluated first.

    Eval { to: Register = Write, a: Reg = Read } => Next;
    Add { to: Register = Write, a: Reg = Read, b: Reg = Read } => Next;
    Subtract { to: Register = Write, a: Reg = Read, b: Reg = Read } => Next;
    Multiply { to: Register = Write, a: Reg = Read, b: Reg = Read } => Next;
    IntDivide { to: Register = Write, a: Reg = Read, b: Reg = Read } => Next;
    Mod { to: Register = Write, a: Reg = Read, b: Reg = Read } => Next;
    AddInt { to: Register = Write, a: Reg = Read, value: Cell = Constant } => Next;
    SubtractInt { to: Register = Write, a: Reg = Read, value: Cell = Constant } => Next;
    MultiplyInt { to: Register = Write, a: Reg = Read, value: Cell = Constant } => Next;
    IntDivideInt { to: Register = Write, a: Reg = Read, value: Cell = Constant } => Next;
    ModInt { to: Register = Write, a: Reg = Read, value: Cell = Constant } => Next;
    /// Division by a small positive constant, done as a multiplication by its `reciprocal`.
    IntDivideSmall { to: Register = Write, a: Reg = Read, divisor: u16 = Detail, reciprocal: u64 = Detail } => Next;
    ModSmall { to: Register = Write, a: Reg = Read, divisor: u16 = Detail, reciprocal: u64 = Detail } => Next;
    /// A product of three or four factors. Of integers, it multiplies the small ones first, which saves passes
    /// over a big one.
    Product3 { to: Register = Write, factors: [Reg; 3] = Read } => Next;
    Product4 { to: Register = Write, factors: [Reg; 4] = Read } => Next;
    /// Any other function of one argument.
    Unary { op: Unary = Detail, to: Register = Write, a: Reg = Read } => Next;
    /// Any other function of two arguments.
    Binary { op: Binary = Detail, to: Register = Write, a: Reg = Read, b: Reg = Read } => Next;

    // Tests

    /// These compare the values of two expressions.
    Less { a: Reg = Read, b: Reg = Read, or: Offset = Or } => Next;
    AtMost { a: Reg = Read, b: Reg = Read, or: Offset = Or } => Next;
    Equal { a: Reg = Read, b: Reg = Read, or: Offset = Or } => Next;
    Unequal { a: Reg = Read, b: Reg = Read, or: Offset = Or } => Next;
    CompareInt { accept: Accept = Detail, a: Reg = Read, or: Offset = Or, value: Cell = Constant } => Next;
    /// Compares two small integers ahead of the rest of a head. Any other terms go to `undecided`.
    Guard { accept: Accept = Detail, a: Reg = Read, b: Reg = Read, or: Offset = Or, undecided: Offset = Target }
        => Next;
    /// Compares in the standard order of terms.
    Order { accept: Accept = Detail, a: Reg = Read, b: Reg = Read, or: Offset = Or } => Next;
    /// `==/2` if `wanted`, and otherwise `\==/2`.
    Identical { wanted: bool = Detail, a: Reg = Read, b: Reg = Read, or: Offset = Or } => Next;
    /// `Identical` with a constant.
    IsConst { wanted: bool = Detail, a: Reg = Read, or: Offset = Or, value: Cell = Constant } => Next;
    IsKind { kinds: Kinds = Detail, a: Reg = Read, or: Offset = Or } => Next;
    /// `IsKind` ahead of the rest of a head. A variable goes to `undecided`.
    GuardKind { kinds: Kinds = Detail, a: Reg = Read, or: Offset = Or, undecided: Offset = Target } => Next;
    /// Unifies with a constant, as the last goal of a condition.
    Matches { a: Reg = Read, or: Offset = Or, value: Cell = Constant } => Next, SafeAt;
    /// The same, for any two terms.
    Unifies { a: Reg = Read, b: Reg = Read, or: Offset = Or } => Next, SafeAt;
    /// Holds if a term will unify with the most general one of a functor, as it does next.
    Fits { a: Reg = Read, or: Offset = Or, functor: Functor = Functor } => Next, SafeAt;
    /// `\=/2`.
    Differs { a: Reg = Read, b: Reg = Read, or: Offset = Or } => Next, SafeAt;
    /// Holds if a term lacks a shape. The full check of its type follows, and is usually jumped over.
    Misfits { a: Reg = Read, shape: Shape = Detail, or: Offset = Or } => Next;

    // Arrays and arguments

    /// Reads an element. An unbound index is an error.
    Element { to: Register = Write, array: Reg = Read, index: Reg = Read } => Next;
    /// Reads an element. An unbound index takes each value in turn.
    AnyElement { to: Register = Write, array: Reg = Read, index: Reg = Read } => Next, SafeAt;
    /// `Element` or `AnyElement`, and the `GetConst` that follows it.
    ElementIs {
        enumerates: bool = Detail, to: Register = Write, array: Reg = Read, index: Reg = Read, value: Cell = Constant
    } => Next then GetConst, MaySkip, SafeAt if *enumerates;
    /// Assigns an element: in place if the array is owned, and otherwise in a copy that is.
    Assign { to: Register = Write, array: Reg = Read, index: Reg = Read, element: Reg = Read } => Next;
    AssignConst { to: Register = Write, array: Reg = Read, index: Reg = Read, value: Cell = Constant } => Next;
    /// Takes a snapshot, if the term is an owned array.
    Share { term: Reg = Read } => Next;
    /// The same, for the arrays from so many levels below the top of a term on.
    ShareWithin { term: Reg = Read, level: u8 = Detail } => Next;
    /// `arg/3`. An unbound index takes each value in turn.
    Arg { to: Register = Write, index: Reg = Read, term: Reg = Read } => Next, SafeAt;

    /// `functor/3` of a term that is bound. The built-in raises the error for any other.
    Decompose { id: BuiltinId = Builtin, term: Reg = Read, name: Register = Write, arity: Register = Write } => Next;
    /// `functor/3` that makes a term. The built-in makes those that are not small and compound.
    Compose { id: BuiltinId = Builtin, to: Register = Write, name: Reg = Read, arity: Reg = Read } => Next;

    // Generators. Each leaves a choice point, for the alternative that follows it, only if there may be a second
    // value.

    /// `between/3`.
    Between { to: Register = Write, low: Reg = Read, high: Register = Read, saved: u16 = Saved }
        => Generates then BetweenOn;
    BetweenOn { to: Register = Read, high: Register = Read, saved: u16 = Saved } => Next, Backtracks, SafeAt, SafeAfter;
    /// `member/2`.
    Member { to: Register = Write, list: Reg = Read, saved: u16 = Saved } => Generates then MemberOn;
    MemberOn { to: Register = Read, saved: u16 = Saved } => Next, Backtracks, SafeAt, SafeAfter;
    /// Each index whose element could unify with `value`, which admits all if it is no constant. If it is one,
    /// an `ElementIs` follows.
    Scan { to: Register = Write, array: Register = Read, saved: u16 = Saved, value: Cell = Constant }
        => Generates then ScanOn;
    ScanOn { to: Register = Read, array: Register = Read, saved: u16 = Saved, value: Cell = Constant }
        => Next, Backtracks, SafeAt, SafeAfter;

    // Calls

    /// Pushes a frame of `size` slots.
    Allocate { size: u16 = FrameSize } => Next;
    /// `Allocate`, and saves to the first slots.
    Allocate1 { size: u16 = FrameSize, from: [Register; 1] = Keep } => Next;
    Allocate2 { size: u16 = FrameSize, from: [Register; 2] = Keep } => Next;
    Allocate3 { size: u16 = FrameSize, from: [Register; 3] = Keep } => Next;
    Allocate4 { size: u16 = FrameSize, from: [Register; 4] = Keep } => Next;
    Allocate5 { size: u16 = FrameSize, from: [Register; 5] = Keep } => Next;
    Allocate6 { size: u16 = FrameSize, from: [Register; 6] = Keep } => Next;
    /// Pops the frame.
    Deallocate => Next, PopsFrame;
    /// Calls a predicate, which returns to the next instruction.
    Call { arity: u16 = Arguments, predicate: PredicateId = Predicate } => Calls, SafeAfter;
    /// Calls a predicate as the last goal of a clause.
    Execute { arity: u16 = Arguments, predicate: PredicateId = Predicate } => Leaves;
    DeallocateExecute { arity: u16 = Arguments, predicate: PredicateId = Predicate } => Leaves, PopsFrame;
    /// The same three, after one move or two.
    MoveCall {
        arity: u16 = Arguments, predicate: PredicateId = Predicate, to: [Register; 1] = Write, from: [Reg; 1] = Read
    } => Calls, SafeAfter;
    Move2Call {
        arity: u16 = Arguments, predicate: PredicateId = Predicate, to: [Register; 2] = Write, from: [Reg; 2] = Read
    } => Calls, SafeAfter;
    MoveExecute {
        arity: u16 = Arguments, predicate: PredicateId = Predicate, to: [Register; 1] = Write, from: [Reg; 1] = Read
    } => Leaves;
    Move2Execute {
        arity: u16 = Arguments, predicate: PredicateId = Predicate, to: [Register; 2] = Write, from: [Reg; 2] = Read
    } => Leaves;
    MoveDeallocateExecute {
        arity: u16 = Arguments, predicate: PredicateId = Predicate, to: [Register; 1] = Write, from: [Reg; 1] = Read
    } => Leaves, PopsFrame;
    Move2DeallocateExecute {
        arity: u16 = Arguments, predicate: PredicateId = Predicate, to: [Register; 2] = Write, from: [Reg; 2] = Read
    } => Leaves, PopsFrame;
    /// `PutSavedVar` or `PutSavedVar2`, and `Call`.
    SavedVarCall {
        arity: u16 = Arguments, predicate: PredicateId = Predicate, to: Register = Write, slot: Slot = Write
    } => Calls, SafeAfter;
    SavedVar2Call {
        arity: u16 = Arguments, predicate: PredicateId = Predicate, to: [Register; 2] = Write, slots: [Slot; 2] = Write
    } => Calls, SafeAfter;
    /// Calls a loop that is in the same block of code.
    CallLocal { target: Offset = Start, arity: u16 = Arguments } => Calls, SafeAfter;
    ExecuteLocal { target: Offset = Start, arity: u16 = Arguments } => Leaves;
    /// `ExecuteLocal` of the predicate itself, whose `Switch` leads to a `GetListVarVar` at `read`. For a list
    /// cell, this does the work of all three.
    RecurOnList {
        arg: u8 = Read, arity: u16 = Arguments, entry: Offset = Start, read: Offset = Start, args: [Register; 2] = WriteLast
    } => Leaves;
    /// Returns from a clause.
    Proceed => Leaves;
    DeallocateProceed => Leaves, PopsFrame;
    /// Calls a goal without disturbing the registers that are live at the safe point which follows.
    CallOut { goal: Reg = Read, module: Atom = Module } => Next, SafeAfter;
    /// Runs a deterministic built-in without disturbing the registers.
    Builtin { arity: u8 = Detail, id: BuiltinId = Builtin, module: Atom = Module, args: [Reg; 4] = Read[..arity] }
        => Next, SafeAfter;

    // Choosing

    Jump { target: Offset = Target } => Jumps;
    Fail => Jumps;
    /// Picks clauses by an argument. A hash table of cases follows, for all but lists. An empty case ends a search.
    Switch { arg: u8 = Read, mask: u16 = Detail, var: Offset = Target, list: Offset = Or, other: Offset = Or }
        => Jumps then Case;
    /// An entry of a `Switch` table, with its target counted from the switch. Never run.
    Case { target: Offset = Target, key: Cell = Constant } => Unreached;
    /// Pushes a choice point for the next instruction, and enters a clause.
    Try { saved: u16 = Saved, target: Offset = Target } => Tries;
    /// Does the `Try` that follows, unless two parts of the call clash that its clause would unify.
    TryIfAlike { part: Part = Detail, arg: u8 = Read, or: Offset = Target } => Next [Read(part.arg.into())] then Try;
    /// The same, where the clause would unify a part with a term that has this key.
    TryIfKey { part: Part = Detail, or: Offset = Target, key: Cell = Constant }
        => Next [Read(part.arg.into())] then Try;
    /// `TryIfAlike` on the first element of a list, or on its argument at a `position` from 1. The other clause
    /// only calls the predicate again on the tail, so this goes along the list for as long as they clash.
    TryAlong { list: u8 = Read, position: u8 = Detail, arg: u8 = Read, or: Offset = Target } => Next then Try;
    /// Backtracks, moves the choice point on to the next instruction, and enters a clause.
    Retry { saved: u16 = Saved, target: Offset = Target } => Tries, Backtracks;
    /// Backtracks, pops the choice point, and enters the last clause.
    Trust { saved: u16 = Saved, target: Offset = Target } => Jumps, Backtracks;
    /// Pushes a choice point inside a clause, and notes the one before it in `level`.
    TryElse { saved: u16 = Saved, alternative: Offset = Alternative, level: Register = WriteLast } => Next;
    /// The alternative of `TryElse`: backtracks, and pops the choice point.
    Else { saved: u16 = Saved } => Next, Backtracks, SafeAt, SafeAfter;
    /// Notes the choice point that a cut in this clause goes back to.
    MarkBarrier { level: Register = Write } => Next;
    /// Notes the newest choice point.
    MarkChoice { level: Register = Write } => Next;
    /// A cut before any call.
    NeckCut => Next, SafeAfter;
    /// Cuts back to a noted choice point.
    Cut { level: Reg = Read } => Next, SafeAfter;
    /// Does the `Cut` and the `Fail` that follow it, and that end a negation; or only fails, if the solution is undefined.
    Refute { level: Reg = Read } => Next;
    /// Makes the negation above a noted choice point undefined, if the solution in hand is.
    Heed { level: Reg = Read } => Next;
    /// Disarms a noted choice point, and leaves the newer ones.
    SoftCut { level: Reg = Read } => Next;
    /// Pushes the choice point of `catch/3`, keeping in it a new variable that says "exited" when bound.
    Catch { saved: u16 = Saved, alternative: Offset = Alternative, exited: Register = Write } => Next;
    /// The alternative of `Catch`. Backtracking passes through it; an exception goes on after it.
    Caught { exited: Register = Read, ball: Register = Write } => Next, Backtracks, SafeAt;
    /// Ends the `catch/3` whose choice point was noted.
    ExitCatch { level: Reg = Read } => Next;
    /// Starts collecting for `findall/3`.
    OpenBag => Next;
    /// Copies a solution to the newest bag, and backtracks.
    AddToBag { term: Reg = Read } => Jumps;
    /// Takes the newest bag as a list.
    CloseBag { to: Register = Write, tail: Reg = Read } => Next;

    // What calls are linked to, when it is not compiled clauses

    /// Qualifies a goal argument with the caller's module.
    Qualify { arg: Register = Read, module: Atom = Module } => Next;
    /// `call/N`, with `extra` arguments.
    CallGoal { extra: u16 = Detail, module: Atom = Module } => Leaves [Arguments(extra + 1)];
    /// `CallGoal`, with one more register that says how arrays are passed.
    CallPassing { extra: u16 = Detail, module: Atom = Module } => Leaves [Arguments(extra + 2)];
    /// Calls the clauses of a predicate, past its table or its check of determinism.
    CallUnwrapped { module: Atom = Module } => Leaves [Arguments(1)];
    /// Calls a goal whose cut goes back to the choice point noted in the second argument.
    CallTransparent { module: Atom = Module } => Leaves [Arguments(2)];
    /// Calls a loop that is given as a term.
    CallLoop { module: Atom = Module } => Leaves [Arguments(3)];
    /// Runs a built-in as a predicate.
    CallBuiltin { id: BuiltinId = Builtin, arity: u16 = Arguments, module: Atom = Module } => Leaves;
    /// Runs a predicate from its stored clauses.
    CallClauses { arity: u16 = Arguments, predicate: PredicateId = Predicate } => Leaves;

    // The machine's own

    /// The alternative of a walk over stored clauses.
    NextClause { visit: Visit = Detail } => Unreached;
    /// The alternative of a built-in that has more solutions.
    RetryBuiltin => Unreached;
    /// The continuation of a goal that a built-in has asked for, and waits for.
    ReturnToBuiltin => Unreached;
    /// Follows either of those, and runs the built-in again.
    RerunBuiltin => Unreached;
    /// The alternative of `setup_call_cleanup/3`, which runs the handler.
    Cleanup => Unreached;
    /// The alternative that `SoftCut` leaves.
    Disarmed => Unreached;
    /// Runs woken goals, at the end of a detour through the rest of a unification.
    Wake => Unreached;
    /// Returns to the safe point that was left to call a goal.
    Resume => Unreached;
    /// The continuation of a query.
    Answer => Unreached;
    /// The last alternative of a query.
    NoMoreAnswers => Unreached;
    /// Goes on one instruction at a time, for the native tier to watch.
    Observe => Unreached;
    /// Leaves the run loop.
    Stop => Unreached;
}

impl Instruction {
    /// Whether it calls something that returns to the next instruction.
    pub fn is_call(&self) -> bool {
        self.control() == Control::Calls
    }

    /// The operands in the order in which the machine uses them, each with its index in its array.
    pub fn operands(&self) -> Vec<(Option<usize>, Operand<'_>)> {
        let mut all = Vec::new();
        self.for_each_operand(|_, index, operand| all.push((index, operand)));
        all.sort_by_key(|&(index, operand)| match (operand, index) {
            (Operand::FrameSize(_), _) | (Operand::Read(_), None) => (0, 0, false),
            (Operand::WriteLast(_), _) => (5, 0, false),
            (_, Some(index)) => (1, index, matches!(operand, Operand::Write(_))),
            (Operand::Write(_), None) => (2, 0, false),
            _ => (if operand.offset().is_some() { 4 } else { 3 }, 0, false),
        });
        all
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
