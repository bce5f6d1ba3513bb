//! Reading `mode`, `type` and `const` directives, and checking them once all are known.

use std::sync::Arc;

use super::goals::parts;
use super::mistakes::{Mistake, Problem};
use super::numbers::{Numbers, is_numeric};
use super::types::misfit;
use crate::db::{Declarations, Mode, Parameter, Type};
use crate::term::names::{atom, functor};
use crate::term::{Atom, Cell, Functor, Store};

/// How deep a type may be nested, and how many predicates one directive may declare.
const DEEPEST_TYPE: usize = 32;
const MOST_HEADS: usize = 4096;

/// `head`, `subject`, `written` and `value` refer to the cells of a directive.
pub enum Declaration {
    Mode { head: Cell, declared: Functor, parameters: Arc<[Parameter]> },
    Type { subject: Cell, name: Atom, kind: Type, written: Cell },
    Const { subject: Cell, name: Atom, kind: Type, written: Option<Cell>, value: Value },
}

/// A constant's value as it is written, and what that comes to as arithmetic.
#[derive(Clone, Copy)]
pub struct Value {
    written: Cell,
    number: Option<Cell>,
}

impl Value {
    /// Only a numeric type makes arithmetic of it, since `3-1` may as well be a pair.
    pub fn of_type(self, declarations: &Declarations, kind: &Type) -> Cell {
        self.number.filter(|_| is_numeric(declarations, kind)).unwrap_or(self.written)
    }
}

/// A declaration that cannot hold, and the name that it was to declare.
pub struct Refusal {
    pub name: Atom,
    pub mistake: Mistake,
}

impl Declaration {
    /// Where the directive says what it declares.
    pub fn subject(&self) -> Cell {
        let (Self::Mode { head: subject, .. } | Self::Type { subject, .. } | Self::Const { subject, .. }) =
            self;
        *subject
    }
}

/// What a directive declares, or `None` if it has no declaration's shape and so is a goal.
pub fn declarations_of(
    store: &Store,
    module: Atom,
    numbers: &Numbers,
    directive: Cell,
) -> Option<Vec<Result<Declaration, Refusal>>> {
    let (keyword, args) = parts(store, directive).filter(|(functor, _)| functor.arity() == 1)?;
    let equation =
        parts(store, args[0]).filter(|&(functor, _)| functor == functor::UNIFY).map(|(_, sides)| sides);
    let (name, declaration) = match (keyword.name(), equation.as_deref()) {
        (atom::MODE, None) => return modes(store, module, numbers, args[0]),
        (atom::TYPE, Some(&[subject, written])) => {
            let name = store.deref(subject).as_atom()?;
            (name, named_type(store, module, numbers, subject, written))
        }
        (atom::CONST, Some(&[left, value])) => {
            let typed = parts(store, left).filter(|&(functor, _)| functor == functor::COLON);
            let (subject, written) = typed.map_or((left, None), |(_, args)| (args[0], Some(args[1])));
            let name = store.deref(subject).as_atom()?;
            let kind =
                written.map_or(Ok(Type::Term), |written| read_type(store, module, numbers, written, 0));
            let both = Value { written: value, number: numbers.value(store, value) };
            let constant = kind.map(|kind| Declaration::Const { subject, name, kind, written, value: both });
            (name, if store.is_ground(value) { constant } else { Err(Problem::OpenConstant.at(value)) })
        }
        _ => return None,
    };
    Some(vec![declaration.map_err(|mistake| Refusal { name, mistake })])
}

fn named_type(
    store: &Store,
    module: Atom,
    numbers: &Numbers,
    subject: Cell,
    written: Cell,
) -> Result<Declaration, Mistake> {
    let Type::Named { name, .. } = read_type(store, module, numbers, subject, 0)? else {
        return Err(Problem::TypeIsBuiltIn.at(subject));
    };
    Ok(Declaration::Type { subject, name, kind: read_type(store, module, numbers, written, 0)?, written })
}

fn mode_of(store: &Store, arg: Cell) -> Option<(Mode, Option<Cell>)> {
    let (functor, args) = parts(store, arg).filter(|(functor, _)| functor.arity() <= 1)?;
    let mode = match functor.name() {
        atom::IN => Mode::In,
        atom::OUT => Mode::Out,
        atom::INOUT => Mode::InOut,
        atom::SYMBOLIC => Mode::Symbolic,
        _ => return None,
    };
    Some((mode, args.first().copied()))
}

fn modes(
    store: &Store,
    module: Atom,
    numbers: &Numbers,
    mut rest: Cell,
) -> Option<Vec<Result<Declaration, Refusal>>> {
    let mut heads = Vec::new();
    while let Some((functor::COMMA, both)) = parts(store, rest).filter(|_| heads.len() < MOST_HEADS) {
        heads.push(both[0]);
        rest = both[1];
    }
    let is_old_style = |&arg: &Cell| {
        parts(store, arg).is_some_and(|(f, _)| {
            matches!(store.text(f.name()), "+" | "-" | "?" | "@" | ":" | "*" | "!" | "++" | "--")
        })
    };
    let mut declarations = Vec::new();
    for head in heads.into_iter().chain([rest]) {
        let (declared, args) = parts(store, head).filter(|(_, args)| !args.is_empty())?;
        if args.iter().all(is_old_style) {
            continue;
        }
        args.iter().find_map(|&arg| mode_of(store, arg))?;
        let parameters = args.iter().map(|&arg| {
            let (mode, written) = mode_of(store, arg).ok_or(Problem::UnknownMode.at(arg))?;
            Ok(Parameter {
                mode,
                kind: written
                    .map_or(Ok(Type::Term), |written| read_type(store, module, numbers, written, 0))?,
            })
        });
        declarations.push(match parameters.collect() {
            Ok(parameters) => Ok(Declaration::Mode { head, declared, parameters }),
            Err(mistake) => Err(Refusal { name: declared.name(), mistake }),
        });
    }
    Some(declarations)
}

fn read_type(
    store: &Store,
    module: Atom,
    numbers: &Numbers,
    written: Cell,
    depth: usize,
) -> Result<Type, Mistake> {
    let not_a_type = Problem::NotAType.at(written);
    let (functor, args) = parts(store, written).filter(|_| depth < DEEPEST_TYPE).ok_or(not_a_type)?;
    let inner = |n: usize| read_type(store, module, numbers, args[n], depth + 1);
    Ok(match (functor.name(), args.len()) {
        (atom::TERM, 0) => Type::Term,
        (atom::INTEGER, 0) => Type::Integer,
        (atom::FLOAT, 0) => Type::Float,
        (atom::NUMBER, 0) => Type::Number,
        (atom::ATOM, 0) => Type::Atom,
        (atom::STRING, 0) => Type::String,
        (name, 0) => Type::Named { module, name },
        (atom::RANGE, 2) => match (numbers.integer(store, args[0]), numbers.integer(store, args[1])) {
            (Some(low), Some(high)) => Type::Range(low, high),
            // Until the constant that it names is declared.
            _ if unknown_ends(store, numbers, &args).all(|end| store.callable(end).is_some()) => {
                Type::Integer
            }
            _ => return Err(Problem::NotAType.at(written)),
        },
        // `0..side-1` is read as `(0..side)-1`.
        (sign @ (atom::PLUS | atom::MINUS), 2)
            if store.args_of::<2>(args[0], functor::RANGE).is_some()
                && let Some(offset) = store.deref(args[1]).as_int() =>
        {
            match inner(0)? {
                Type::Range(low, high) => {
                    Type::Range(low, if sign == atom::PLUS { high + offset } else { high - offset })
                }
                unknown => unknown,
            }
        }
        (atom::LIST, 1) => Type::List(inner(0)?.into()),
        (atom::ARRAY, 1) => Type::Array { index: None, element: inner(0)?.into() },
        (atom::ARRAY, 2) => Type::Array { index: Some(inner(0)?.into()), element: inner(1)?.into() },
        _ => Type::Compound(functor, (0..args.len()).map(inner).collect::<Result<_, _>>()?),
    })
}

fn unknown_ends(store: &Store, numbers: &Numbers, both: &[Cell]) -> impl Iterator<Item = Cell> {
    both.iter().copied().filter(|&end| numbers.integer(store, end).is_none())
}

/// What is wrong with a declaration, given all the others.
pub fn check_declaration(
    store: &Store,
    declarations: &Declarations,
    module: Atom,
    numbers: &Numbers,
    declaration: &Declaration,
) -> Vec<Mistake> {
    let check = |written: Cell| check_type(store, declarations, module, numbers, written);
    match declaration {
        Declaration::Mode { head, .. } => {
            let args = parts(store, *head).into_iter().flat_map(|(_, args)| args);
            args.filter_map(|arg| mode_of(store, arg)?.1).flat_map(check).collect()
        }
        Declaration::Type { subject, kind, .. } if declarations.is_circular(kind) => {
            vec![Problem::CircularType.at(*subject)]
        }
        Declaration::Type { written, .. } => check(*written),
        Declaration::Const { kind, written, value, .. } => {
            let misfit = misfit(store, declarations, kind, value.of_type(declarations, kind));
            let misfit = misfit.map(|(place, kind)| Problem::Misfit(kind.clone()).at(place));
            written.iter().copied().flat_map(check).chain(misfit).collect()
        }
    }
}

/// Looks for unknown names and bad index types in a type that has been read.
fn check_type(
    store: &Store,
    declarations: &Declarations,
    module: Atom,
    numbers: &Numbers,
    written: Cell,
) -> Vec<Mistake> {
    let args = parts(store, written).map(|(_, args)| args).unwrap_or_default();
    if store.args_of::<2>(written, functor::RANGE).is_some() {
        let problem =
            |end| match store.deref(end).as_atom().map(|name| declarations.named_constant(module, name)) {
                Some(Err(why)) => Problem::UnknownNumber.unless_ambiguous(why).at(end),
                _ => Problem::NotAnEnd.at(end),
            };
        return unknown_ends(store, numbers, &args).map(problem).collect();
    }
    let inside: Vec<Mistake> =
        args.iter().flat_map(|&arg| check_type(store, declarations, module, numbers, arg)).collect();
    match read_type(store, module, numbers, written, 0) {
        Ok(Type::Named { name, .. }) if let Err(why) = declarations.types.find(module, name) => {
            vec![Problem::UnknownType.unless_ambiguous(why).at(written)]
        }
        Ok(Type::Array { index: Some(index), .. })
            if inside.is_empty() && declarations.size(Some(&index)).is_none() =>
        {
            vec![Problem::NotAnIndexType.at(args[0])]
        }
        _ => inside,
    }
}
