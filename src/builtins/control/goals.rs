//! The table of goals, as the library's walk over bodies reads it.

use crate::builtins::args;
use crate::db::Inquiry;
use crate::error::Result;
use crate::goals::{self, Construct, MetaArg};
use crate::system::{Builtin, Prolog};
use crate::term::Cell;
use crate::{program, state};

pub const BUILTINS: &[Builtin] = &[
    test!("$role(+Module, @Goal, ?Role)", role, "Goal steers control in this way.").pure(),
    test!(
        "$argument_kinds(+Module, @Goal, -Kinds)",
        argument_kinds,
        "Kinds are as for meta_predicate/1, with `clause` or `indicators` for an argument that makes predicates."
    ).pure(),
    test!(
        "$grammar_kinds(@Body, -Kinds)",
        grammar_kinds,
        "The same for a part of a grammar body that is no non-terminal."
    ),
];

fn role(m: &mut Prolog, [module, goal, role]: [Cell; 3]) -> Result<bool> {
    let module = args::atom(m, module)?;
    let Some((functor, _)) = m.store.callable(goal) else { return Ok(false) };
    let Some(found) = goals::role(functor).filter(|_| m.db().keeps_builtin(module, functor)) else {
        return Ok(false);
    };
    let name = m.store.atom(found.name());
    Ok(m.store.unify(role, name))
}

fn argument_kinds(m: &mut Prolog, [module, goal, list]: [Cell; 3]) -> Result<bool> {
    let module = args::atom(m, module)?;
    let Some((functor, _)) = m.store.callable(goal) else { return Ok(false) };
    let kinds = if let Some(signature) = Inquiry::from(m.db()).signature(module, functor) {
        state::meta_args(m.db().into(), &signature).into()
    } else {
        if m.db().builtin(functor).is_none() && Construct::find(functor).is_none() {
            program::autoload(m, module, functor)?;
        }
        m.db().argument_kinds(module, functor).unwrap_or_default()
    };
    Ok(!kinds.is_empty() && unify_kinds(m, list, &kinds))
}

fn grammar_kinds(m: &mut Prolog, [body, list]: [Cell; 2]) -> Result<bool> {
    let kinds = m.store.callable(body).and_then(|(functor, _)| goals::grammar_kinds(functor));
    Ok(kinds.is_some_and(|kinds| unify_kinds(m, list, kinds)))
}

fn unify_kinds(m: &mut Prolog, list: Cell, kinds: &[MetaArg]) -> bool {
    let term = |&kind| match kind {
        MetaArg::Clause => m.store.atom("clause"),
        MetaArg::Indicators => m.store.atom("indicators"),
        _ => kind.specifier(&mut m.store),
    };
    let kinds: Vec<Cell> = kinds.iter().map(term).collect();
    let kinds = m.store.list(&kinds);
    m.store.unify(list, kinds)
}
