//! Declaring the predicates whose calls go through the library first.

use crate::builtins::program::database::for_each_indicated;
use crate::error::{Exception, Result};
use crate::program;
use crate::system::{Builtin, Prolog};
use crate::term::Cell;

pub const BUILTINS: &[Builtin] = &[
    test!(
        "module_transparent(:Indicators)",
        |m, [indicators]: [Cell; 1]| for_each_indicated(m, indicators, program::declare_transparent),
        "The predicates take goals and names as the module of their caller means them. meta_predicate/1 is quicker."
    ),
    test!(
        "$is_transparent(:Head, -Module)",
        is_transparent,
        "Module defines the predicate, and has declared it so."
    )
    .pure(),
    test!("$wrap(:Head, -Module)", wrap, "Calls of the predicate, which Module defines, go to '$wrapped'/2."),
];

fn is_transparent(m: &mut Prolog, [head, home]: [Cell; 2]) -> Result<bool> {
    let (module, head) = m.store.strip_module(m.module(), head);
    let found = m.store.callable(head).and_then(|(functor, _)| Some(m.db().resolve(module, functor)?.1.key));
    let found = found.filter(|key| m.db().declarations().transparent.contains(&(key.module, key.functor)));
    Ok(found.is_some_and(|key| m.store.unify(home, key.module.cell())))
}

fn wrap(m: &mut Prolog, [head, home]: [Cell; 2]) -> Result<bool> {
    let (module, head) = m.store.strip_module(m.module(), head);
    let (functor, _) =
        m.store.callable(head).ok_or_else(|| Exception::expected(&m.store, "callable", head))?;
    program::autoload(m, module, functor)?;
    let owner = match m.db().resolve(module, functor) {
        Some((_, found)) => found.key.module,
        None if m.db().builtin(functor).is_some() => crate::term::names::atom::SYSTEM,
        None => module,
    };
    program::declare_wrapped(m, owner, functor)?;
    Ok(m.store.unify(home, owner.cell()))
}
