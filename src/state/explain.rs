//! Mistakes in words: what is wrong and how to mend it, in the names that the source text uses.

use super::goals::{is_arithmetic, path};
use super::mistakes::{Mistake, Problem};
use crate::db::{Declarations, Type};
use crate::error::{Exception, Formal};
use crate::syntax::{Syntax, WriteOptions, write_term};
use crate::term::names::atom;
use crate::term::{Atom, Cell, Functor, Store, Tag};

pub struct Explanation {
    pub message: String,
    pub label: String,
    pub hint: String,
}

impl Mistake {
    pub fn explain(
        &self,
        store: &mut Store,
        syntax: &Syntax,
        declarations: &Declarations,
        names: &[(String, Cell)],
    ) -> Explanation {
        use Problem::*;
        let [detail, more] = match self.problem {
            Misfit(ref kind) | ArithmeticForCompound(ref kind) => {
                [kind, declarations.unfold(kind)].map(|kind| type_term(store, kind))
            }
            Ambiguous(modules) => modules.map(Atom::cell),
            StateInUndeclaredHead(functor, modes) => [store.indicator(functor), modes],
            UnboundArgument(functor)
            | LostInArgument(functor)
            | NotUpdatable(functor)
            | UpdatedTwice(functor)
            | NoClauses(functor)
            | PairFormIsBuiltIn(functor)
            | PairFormByHand(functor, _) => [store.indicator(functor), Cell::NIL],
            _ => [Cell::NIL; 2],
        };
        let [it, root, detail, more] = [self.place, path(store, self.place).0, detail, more]
            .map(|term| show(store, syntax, names, term));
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
                self.better_value(store, declarations, kind, &it)
                    .unwrap_or_else(|| format!("use a value of type {more}, or change the declaration")),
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
            StateInUndeclaredHead(..) => (
                format!("{it} is updated, but {detail} has no mode declaration"),
                "a state variable in the head",
                format!(
                    "add `:- mode {more}.`; {it} can be `inout`, `out` if it is only a result, or `in` to keep its updates local"
                ),
            ),
            StateInSymbolicPlace => (
                format!("{it} is updated, but its argument is `symbolic`"),
                "a state variable in the head",
                format!("declare the argument `inout`, or `in` to keep the updates of {it} local"),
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
                format!("pass a copy here, made with `Copy := {it}`"),
            ),
            NotAssignable => (
                format!("{it} cannot be assigned"),
                "this is no variable or element",
                if root.starts_with(char::is_lowercase)
                    && root.chars().all(|c| c.is_alphanumeric() || c == '_')
                {
                    format!("a variable starts with a capital, as in `{}`", capitalised(&it))
                } else {
                    format!("put a variable or an element on the left of `:=`, or unify with `{it} = ...`")
                },
            ),
            AssignedConstant => (
                format!("{root} is a constant, and cannot be assigned"),
                "a constant never changes",
                format!("get it into a variable with `{root}({})`, and assign to that", capitalised(&root)),
            ),
            AssignedInLambda => (
                format!("{it} is assigned inside a lambda"),
                "the new value would be lost",
                format!("use `for(Item, List, Goal)`, which carries {root} from pass to pass"),
            ),
            UnknownConstant => (
                format!("there is no constant {it}"),
                "unknown constant",
                format!(
                    "declare it with `:- const {it} = array(...).`, or write the variable {}",
                    capitalised(&it)
                ),
            ),
            Ambiguous(_) => (
                format!("{it} is declared in both the modules {detail} and {more}"),
                "it could mean either",
                format!("rename one of them, or declare {it} in this module"),
            ),
            Undone => (
                format!("the value assigned to {it} is never read"),
                "backtracking undoes this",
                format!("backtracking undoes an assignment: to carry {root} from pass to pass, use `for`"),
            ),
            Unread => (
                format!("the value assigned to {it} is never read"),
                "nothing reads this",
                format!("read {root} after this, or give it to the caller in an `inout` or `out` argument"),
            ),
            AssignedToItem => (
                format!("the value assigned to {it} is never read"),
                "this changes only the loop's own variable",
                format!(
                    "{root} is new in each pass: to update an array, loop over its indices and assign to its elements"
                ),
            ),
            LostInArgument(_) => (
                format!("the value assigned to {it} is never read"),
                "this is lost when the goal ends",
                format!(
                    "state does not leave a goal argument of {detail}: to carry {root} from pass to pass, use `for`"
                ),
            ),
            LeftInLoop => (
                format!("{it} is bound only inside a loop, and has no value after it"),
                "this is unbound",
                format!(
                    "keep its value in a state variable: `Last := none` before the loop, and `Last := {it}` inside"
                ),
            ),
            GoalAsBound => (
                format!("the goal {it} stands where the loop needs a number"),
                "this is taken for a bound or a step",
                LOOP_BRACKETS.into(),
            ),
            TooLarge => (
                "this is too deep or too large for a clause that uses state".into(),
                "here",
                "move a part of it to a predicate of its own".into(),
            ),
            MisplacedBreak => (
                "break is not the last goal of a pass through its loop".into(),
                "the loop cannot end here",
                "end a branch of the loop's goal with it, as in `( Found -> break ; Rest )`".into(),
            ),
            ConstantIsEvaluable => (
                format!("{it} is built into arithmetic, so it does not mean the constant here"),
                "this has its built-in value",
                "give the constant another name".into(),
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
                likely_type(&it).map_or_else(
                    || format!("declare it with `:- type {it} = ...`"),
                    |likely| format!("write `{likely}`, or declare it with `:- type {it} = ...`"),
                ),
            ),
            CircularType => (format!("the type {it} only names itself"), "circular", TYPES.into()),
            NotAnIndexType => (
                format!("{it} is not a range from 0"),
                "an array's index type",
                "arrays are indexed from 0, as in `array(0..9, integer)`".into(),
            ),
            NotAnEnd => (
                format!("{it} does not come to an integer"),
                "the end of a range",
                "write an integer, or arithmetic on integers and on constants that do not name themselves"
                    .into(),
            ),
            UnknownNumber => (
                format!("there is no constant {it}"),
                "unknown constant",
                format!("declare it, as in `:- const {it} = 9.`"),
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
            ConstantIsBuiltIn => (
                format!("the constant {it} would define {it}/1, which is built in"),
                "a constant is also a fact",
                "choose another name".into(),
            ),
            TypeIsBuiltIn => {
                (format!("the type {it} is built in"), "this name is taken", "choose another name".into())
            }
            DeclaredAgain => (
                format!("{it} replaces an earlier declaration in this file"),
                "declared again",
                "keep only one of the two".into(),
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
            PairFormByHand(_, line) => (
                format!("{detail} is the pair form of this predicate, but is also defined by hand"),
                "each `inout` counts as two arguments",
                format!(
                    "rename the {detail}{}, or write its clauses with one argument for each `inout`",
                    line.map(|line| format!(" of line {line}")).unwrap_or_default()
                ),
            ),
        };
        Explanation { message, label: label.into(), hint }
    }

    /// The mistake as an error, where there is no source text to point at.
    pub fn to_exception(&self, store: &mut Store, names: &[(String, Cell)]) -> Exception {
        let syntax = Syntax::new(store, false);
        let mut names = names.to_vec();
        let root = store.deref(path(store, self.place).0);
        if root.is_var() && names.iter().all(|&(_, named)| named != root) {
            names.push(("Var".into(), root));
        }
        let Explanation { message, hint, .. } =
            self.explain(store, &syntax, &Declarations::default(), &names);
        mode_error(store, &message, &hint)
    }

    /// How to mend a value that is outside a type, for the slips that are common.
    fn better_value(
        &self,
        store: &Store,
        declarations: &Declarations,
        kind: &Type,
        it: &str,
    ) -> Option<String> {
        let value = store.deref(self.place);
        Some(match declarations.unfold(kind) {
            _ if declarations.constant_names.iter().any(|(_, name, _)| name.cell() == value) => {
                format!("a constant's bare name is an atom: get its value with `{it}(Value)`")
            }
            Type::Integer | Type::Float | Type::Number | Type::Range(..) if is_arithmetic(store, value) => {
                format!("an argument is not evaluated: compute it first, as in `Value is {it}`")
            }
            Type::Array { .. } if value.tag() == Tag::List => {
                "write an array as `array(...)`, not as a list".into()
            }
            Type::Array { index, .. } => {
                let (wanted, found) = (declarations.size(index.as_deref())?, store.array_size(value)?);
                format!("its size is {found}, and the type's is {wanted}: change one of them")
            }
            _ => return None,
        })
    }
}

/// The error for a misuse of state that is found while a program runs.
pub fn mode_error(store: &mut Store, message: &str, hint: &str) -> Exception {
    let message = store.atom(message);
    Exception::from(Formal::Term(store.named("mode_error", &[message]))).because(hint)
}

/// A type as it was written.
pub fn type_term(store: &mut Store, kind: &Type) -> Cell {
    let (name, args) = match kind {
        Type::Term => (atom::TERM, Vec::new()),
        Type::Integer => (atom::INTEGER, Vec::new()),
        Type::Float => (atom::FLOAT, Vec::new()),
        Type::Number => (atom::NUMBER, Vec::new()),
        Type::Atom => (atom::ATOM, Vec::new()),
        Type::String => (atom::STRING, Vec::new()),
        Type::Named { name, .. } => (*name, Vec::new()),
        &Type::Range(low, high) => (atom::RANGE, vec![Cell::int(low), Cell::int(high)]),
        Type::List(element) => (atom::LIST, vec![type_term(store, element)]),
        Type::Array { index, element } => {
            (atom::ARRAY, index.iter().chain([element]).map(|kind| type_term(store, kind)).collect())
        }
        Type::Compound(functor, args) => {
            (functor.name(), args.iter().map(|kind| type_term(store, kind)).collect())
        }
    };
    store.compound(Functor::new(name, args.len()), &args)
}

/// The type that an unknown name was probably meant to be.
fn likely_type(name: &str) -> Option<&'static str> {
    Some(match name {
        "int" | "nat" => "integer",
        "real" | "double" => "float",
        "any" => "term",
        "bool" | "boolean" => "atom",
        "list" => "list(term)",
        "array" => "array(term)",
        _ => return None,
    })
}

/// A name with a capital, as a variable has.
fn capitalised(name: &str) -> String {
    name.chars().take(1).flat_map(char::to_uppercase).chain(name.chars().skip(1)).collect()
}

pub const LOOP_BRACKETS: &str =
    "put brackets around a loop's body if it has several goals, as in `for(I, 1, 3, ( write(I), nl ))`";

const TYPES: &str = "a type is integer, float, number, atom, string, term, Lo..Hi, list(T), array(T), \
    array(Index, T), a declared name, or a compound of types";

fn show(store: &Store, syntax: &Syntax, names: &[(String, Cell)], term: Cell) -> String {
    let unnamed = store.variables(term).into_iter().filter(|var| names.iter().all(|(_, named)| named != var));
    let variable_names: Vec<_> = names.iter().cloned().chain(unnamed.map(|var| ("_".into(), var))).collect();
    let options = WriteOptions { max_depth: 8, priority: 999, variable_names, ..WriteOptions::writeq() };
    let mut text = String::new();
    write_term(&mut text, store, syntax, term, &options).map_or_else(|_| "this".into(), |()| text)
}
