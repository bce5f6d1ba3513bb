//! Whether a term has a type.

use super::explain::type_term;
use super::mistakes::Problem;
use crate::db::{Check, Declarations, Type};
use crate::error::{Exception, Formal, Result};
use crate::term::names::functor;
use crate::term::{Cell, Place, Store, Tag, View, Visits};

/// Whether a dereferenced term has the outer shape of a type.
fn has_shape(store: &Store, declarations: &Declarations, kind: &Type, term: Cell) -> bool {
    match (declarations.unfold(kind), store.view(term)) {
        (Type::Term, _)
        | (Type::Integer | Type::Number, View::Int(_) | View::Big(_))
        | (Type::Float | Type::Number, View::Float(_))
        | (Type::Number, View::Rational(_))
        | (Type::String, View::String(_)) => true,
        (Type::Atom, View::Atom(name)) => store.atoms.is_spelled(name),
        (&Type::Range(low, high), View::Int(value)) => (low..=high).contains(&value),
        (Type::List(_), _) => term == Cell::NIL || term.tag() == Tag::List,
        (Type::Array { index, .. }, _) => store
            .array_size(term)
            .is_some_and(|size| declarations.size(index.as_deref()).is_none_or(|own| own == size)),
        (Type::Compound(wanted, _), View::Compound(functor, _)) => *wanted == functor,
        _ => false,
    }
}

/// The first part of a term that is outside its type: a reference to its cell, and that type. Variables
/// and subscripts could be anything.
pub fn misfit<'t>(
    store: &Store,
    declarations: &'t Declarations,
    kind: &'t Type,
    term: Cell,
) -> Option<(Cell, &'t Type)> {
    find_stray(store, declarations, kind, term, |part, kind| {
        let is_ambiguous = matches!(declarations.unfold(kind), Type::Named { .. });
        !part.is_var() && !store.is_struct(part, functor::SUBSCRIPT) && !is_ambiguous
    })
}

/// The parts of a `symbolic` argument that are yet to be held to a range, each with its ends.
pub fn ranges_due(
    store: &Store,
    declarations: &Declarations,
    check: Check,
    term: Cell,
) -> Vec<(Cell, i64, i64)> {
    let mut due = Vec::new();
    if let Some(kind) = declarations.checked_type(check) {
        find_stray(store, declarations, kind, term, |part, kind| {
            if let &Type::Range(low, high) = declarations.unfold(kind) {
                due.push((part, low, high));
            }
            false
        });
    }
    due
}

/// Shows `is_wanted` each part of a term that is unbound, or lacks the shape of its type.
fn find_stray<'t>(
    store: &Store,
    declarations: &'t Declarations,
    kind: &'t Type,
    term: Cell,
    mut is_wanted: impl FnMut(Cell, &Type) -> bool,
) -> Option<(Cell, &'t Type)> {
    let (mut work, mut visits) = (vec![(term, kind)], Visits::default());
    while let Some((place, kind)) = work.pop() {
        let term = store.deref(place);
        if !has_shape(store, declarations, kind, term) {
            if is_wanted(term, kind) {
                return Some((place, kind));
            }
            continue;
        } else if !term.is_compound() || visits.seen((term, std::ptr::from_ref(kind))) {
            continue;
        }
        let args = store.places(term).iter().map(Place::reference).enumerate().rev();
        match declarations.unfold(kind) {
            Type::List(element) => {
                work.extend(args.map(|(n, arg)| (arg, if n == 0 { &**element } else { kind })))
            }
            Type::Array { element, .. } => work.extend(args.map(|(_, arg)| (arg, &**element))),
            Type::Compound(_, kinds) => work.extend(args.map(|(n, arg)| (arg, &kinds[n]))),
            _ => {}
        }
    }
    None
}

/// The run-time check of a dereferenced value. Its error names the predicate and the argument.
pub fn check(store: &mut Store, declarations: &Declarations, check: Check, value: Cell) -> Result<()> {
    let (Some(signature), Some(kind)) =
        (declarations.signature(check.signature), declarations.checked_type(check))
    else {
        return Err(Exception::existence("mode_check", check.to_cell()));
    };
    let is_deep = declarations.deep_checks;
    let stray = if is_deep {
        find_stray(store, declarations, kind, value, |_, _| true).map(|(_, kind)| kind)
    } else {
        (!has_shape(store, declarations, kind, value)).then_some(kind)
    };
    let error = match stray.map(|kind| declarations.unfold(kind)) {
        _ if value.is_var() || (is_deep && !store.is_ground(value)) => Exception::instantiation(),
        // A second module has declared the name since this one was loaded.
        Some(&Type::Named { module, name }) if let Err(why) = declarations.types.find(module, name) => {
            return Err(Problem::UnknownType.unless_ambiguous(why).at(name.cell()).to_exception(store, &[]));
        }
        Some(_) => {
            let kind = type_term(store, kind);
            Formal::Term(store.named("type_error", &[kind, value])).into()
        }
        None => return Ok(()),
    };
    let what = if check.depth == 0 { "argument" } else { "an element of argument" };
    Err(error.in_context(signature.declared).because(format!("{what} {}", check.parameter + 1)))
}
