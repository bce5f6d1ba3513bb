//! What can be wrong with a clause or a declaration, and how to say so.

use super::goals::path;
use super::types::type_term;
use crate::db::Type;
use crate::error::{Exception, Formal, Severity};
use crate::syntax::{Syntax, WriteOptions, write_term};
use crate::term::{Cell, Functor, Store};

#[derive(Clone, Debug)]
pub enum Problem {
    UnboundArgument(Functor),
    UnboundArray,
    /// Whether the variable is the whole argument.
    UnboundOut(bool),
    Misfit(Type),
    ArithmeticForCompound(Type),
    Stranded,
    StateInUndeclaredHead(Functor),
    StateInSymbolicPlace,
    StateInPattern,
    SubscriptInHead,
    NotUpdatable(Functor),
    UpdatedTwice(Functor),
    NotAssignable,
    AssignedConstant,
    AssignedInLambda,
    UnknownConstant,
    Undone,
    TooLarge,

    UnknownMode,
    NotAType,
    UnknownType,
    CircularType,
    NotAnIndexType,
    OpenConstant,
    ConstantIsOperator,
    NoClauses(Functor),
    PairFormIsBuiltIn(Functor),
    PairFormByHand(Functor),
}

#[derive(Clone, Debug)]
pub struct Mistake {
    pub problem: Problem,
    /// The culprit: where possible, a reference to the cell of an argument.
    pub place: Cell,
}

impl Problem {
    pub fn at(self, place: Cell) -> Mistake {
        Mistake { problem: self, place }
    }
}

pub struct Explanation {
    pub message: String,
    pub label: String,
    pub hint: String,
}

impl Mistake {
    pub fn severity(&self) -> Severity {
        if matches!(self.problem, Problem::Undone) { Severity::Warning } else { Severity::Error }
    }

    /// Whether the clause has no reading. With any other mistake it has one, which a run-time check or a
    /// wrong answer would show to be faulty.
    pub fn is_fatal(&self) -> bool {
        use Problem::*;
        !matches!(
            self.problem,
            UnboundArgument(_) | UnboundArray | UnboundOut(_) | Misfit(_) | ArithmeticForCompound(_) | Undone
        )
    }

    /// The mistake as an error, where there is no source text to point at.
    pub fn to_exception(&self, store: &mut Store, names: &[(String, Cell)]) -> Exception {
        let syntax = Syntax::new(store, false);
        let Explanation { message, hint, .. } = self.explain(store, &syntax, names);
        let message = store.atom(&message);
        Exception::from(Formal::Term(store.named("mode_error", &[message]))).because(hint)
    }

    pub fn explain(&self, store: &mut Store, syntax: &Syntax, names: &[(String, Cell)]) -> Explanation {
        use Problem::*;
        let detail = match &self.problem {
            Misfit(kind) | ArithmeticForCompound(kind) => type_term(store, kind),
            UnboundArgument(functor)
            | StateInUndeclaredHead(functor)
            | NotUpdatable(functor)
            | UpdatedTwice(functor) => store.indicator(*functor),
            NoClauses(functor) | PairFormIsBuiltIn(functor) | PairFormByHand(functor) => {
                store.indicator(*functor)
            }
            _ => Cell::NIL,
        };
        let [it, root, detail] =
            [self.place, path(store, self.place).0, detail].map(|term| show(store, syntax, names, term));
        let (message, label, hint) = match &self.problem {
            UnboundArgument(_) => (
                format!("{it} cannot have a value yet, but {detail} needs one"),
                "nothing before this binds it",
                format!("give {it} a value first, or declare this argument `out`"),
            ),
            UnboundArray => (
                format!("{it} cannot have a value yet, but it is subscripted"),
                "nothing before this binds it",
                format!("make the array first, as in `new_array(Size, 0, {it})`"),
            ),
            UnboundOut(_) => (
                format!("{it} is `out`, but nothing in the clause could bind it"),
                "this stays unbound",
                format!("give {it} a value, or declare the argument `symbolic`"),
            ),
            Misfit(kind) => (
                format!("{it} is outside its declared type, {detail}"),
                "this does not fit",
                if is_arithmetic(store, self.place) && !matches!(kind, Type::Compound(..)) {
                    format!("an argument is not evaluated: compute it first, as in `Value is {it}`")
                } else {
                    format!("use a value of type {detail}, or change the declaration")
                },
            ),
            ArithmeticForCompound(_) => (
                format!("{it} is evaluated to a number, but the place has type {detail}"),
                "this is arithmetic",
                format!("to store the term, name it first: `Term = {it}`, and assign Term"),
            ),
            Stranded => (
                format!("{it} is first assigned inside a loop, and read after it"),
                "it has no value here",
                format!("give it a value before the loop, as in `{it} := 0`"),
            ),
            StateInUndeclaredHead(_) => (
                format!("{it} is updated, but {detail} has no mode declaration"),
                "a state variable in the head",
                "add a `:- mode` line that makes this argument `inout`, or `in` to keep its updates local"
                    .into(),
            ),
            StateInSymbolicPlace => (
                format!("{it} is updated, but its argument is `symbolic`"),
                "a state variable in the head",
                "declare this argument `inout`, or `in` to keep its updates local".into(),
            ),
            StateInPattern => (
                format!("{it} is updated, but it is inside an `inout` pattern, which comes back unchanged"),
                "a state variable in a pattern",
                format!(
                    "put one variable in this argument, match it in the body, and assign to it instead of {it}"
                ),
            ),
            SubscriptInHead => (
                format!("the subscript {it} is in a head"),
                "a head cannot read an element",
                format!("put a variable here, and `Value = {it}` in the body"),
            ),
            NotUpdatable(_) => (
                format!("{it} cannot be updated, but this argument of {detail} is `inout`"),
                "this is no variable or element",
                format!("name it first, as in `State := {it}`, and pass State"),
            ),
            UpdatedTwice(_) => (
                format!("{root} is passed to {detail} as `inout` twice"),
                "this overlaps another argument",
                format!("pass a copy for one of them, as in `Copy := {it}`"),
            ),
            NotAssignable => (
                format!("{it} cannot be assigned"),
                "this is no variable or element",
                "put a variable or an element on the left of `:=`, or use `=` to unify".into(),
            ),
            AssignedConstant => (
                format!("{root} is a constant, so {it} cannot be assigned"),
                "a constant never changes",
                format!("get it into a variable with `{root}(Array)`, and assign to that"),
            ),
            AssignedInLambda => (
                format!("{it} is assigned inside a lambda"),
                "the new value would be lost",
                "use a `for` loop, through which state flows".into(),
            ),
            UnknownConstant => (
                format!("there is no constant {it}"),
                "unknown constant",
                format!("declare it with `:- const {it} = array(...).`; a variable starts with a capital"),
            ),
            Undone => (
                format!("the value assigned to {it} is never read"),
                "backtracking undoes this",
                format!("backtracking undoes an assignment: to carry {root} from pass to pass, use `for`"),
            ),
            TooLarge => (
                "this is too deep or too large for a clause that uses state".into(),
                "here",
                "move a part of it to a predicate of its own".into(),
            ),
            UnknownMode => (
                format!("{it} is not a mode"),
                "unknown mode",
                "a mode is `in`, `out`, `inout` or `symbolic`".into(),
            ),
            NotAType => (format!("{it} is not a type"), "here", TYPES.into()),
            UnknownType => (
                format!("there is no type {it}"),
                "unknown type",
                format!("declare it with `:- type {it} = ...`; {TYPES}"),
            ),
            CircularType => (format!("the type {it} only names itself"), "circular", TYPES.into()),
            NotAnIndexType => (
                format!("{it} is not a range from 0"),
                "an array's index type",
                "arrays are indexed from 0, as in `array(0..9, integer)`".into(),
            ),
            OpenConstant => (
                "a constant has a variable in it".into(),
                "this must be ground",
                "write out its whole value".into(),
            ),
            ConstantIsOperator => (
                format!("the constant {it} is named like an operator"),
                "an operator",
                format!("choose another name, since `{it}[I]` would not read as a subscript"),
            ),
            NoClauses(_) => (
                format!("{detail} is declared, but has no clauses"),
                "declared here",
                "check its name and its number of arguments, or declare it dynamic".into(),
            ),
            PairFormIsBuiltIn(_) => (
                format!("the pair form of this predicate would be {detail}, which is built in"),
                "each `inout` counts as two arguments",
                "choose another name".into(),
            ),
            PairFormByHand(_) => (
                format!("{detail} is the pair form of this predicate, but is also defined by hand"),
                "each `inout` counts as two arguments",
                "rename one of the two".into(),
            ),
        };
        Explanation { message, label: label.into(), hint }
    }
}

const TYPES: &str = "a type is integer, float, number, atom, string, term, Lo..Hi, list(T), array(T), \
    array(Index, T), a declared name, or a compound of types";

fn is_arithmetic(store: &Store, term: Cell) -> bool {
    store
        .callable(term)
        .is_some_and(|(functor, args)| !args.is_empty() && crate::arith::is_evaluable(functor))
}

fn show(store: &Store, syntax: &Syntax, names: &[(String, Cell)], term: Cell) -> String {
    let unnamed = store.variables(term).into_iter().filter(|var| names.iter().all(|(_, named)| named != var));
    let variable_names: Vec<_> = names.iter().cloned().chain(unnamed.map(|var| ("_".into(), var))).collect();
    let options = WriteOptions { max_depth: 8, priority: 999, variable_names, ..WriteOptions::writeq() };
    let mut text = String::new();
    write_term(&mut text, store, syntax, term, &options).map_or_else(|_| "this".into(), |()| text)
}
