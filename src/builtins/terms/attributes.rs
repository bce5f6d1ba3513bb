//! Attributed variables. The library keeps a list of `Module-Value` on each.

use crate::error::{Formal, Result};
use crate::system::{Builtin, Prolog};
use crate::term::Cell;

pub const BUILTINS: &[Builtin] = &[
    test!("attvar(@Term)", attvar, "Term is a variable with attributes."),
    test!(
        "term_attvars(@Term, -Variables)",
        term_attvars,
        "Variables are the attributed ones of Term and of their attributes."
    ),
    test!("$attributes(@Var, -Attributes)", attributes, "Var is a variable with these attributes."),
    test!("$set_attributes(-Var, +Attributes)", set_attributes, "Replaces the attributes of a variable."),
    test!(
        "$residue(-Old, +New)",
        residue,
        "Unless New is [], each variable that gets an attribute is put before it."
    ),
];

fn attvar(m: &mut Prolog, [term]: [Cell; 1]) -> Result<bool> {
    Ok(m.store.attributes(term).is_some())
}

fn term_attvars(m: &mut Prolog, [term, list]: [Cell; 2]) -> Result<bool> {
    let found = m.store.attributed_variables(term);
    let found = m.store.list_with_tail(found.into_iter().map(|[var, _]| var), Cell::NIL);
    Ok(m.store.unify(list, found))
}

fn attributes(m: &mut Prolog, [var, attributes]: [Cell; 2]) -> Result<bool> {
    Ok(m.store.attributes(var).is_some_and(|found| m.store.unify(attributes, found)))
}

fn set_attributes(m: &mut Prolog, [var, attributes]: [Cell; 2]) -> Result<bool> {
    match attributes {
        _ if !var.is_var() => return Err(Formal::Uninstantiation(var).into()),
        Cell::NIL => m.store.remove_attributes(var),
        _ => m.store.set_attributes(var, attributes),
    }
    Ok(true)
}

fn residue(m: &mut Prolog, [old, new]: [Cell; 2]) -> Result<bool> {
    let unifies = m.store.unify(old, m.store.residue());
    m.store.set_residue(new);
    Ok(unifies)
}
