//! The operators of each module.

use super::Prolog;
use crate::syntax::{Operator, Syntax};
use crate::term::Atom;
use crate::term::names::atom;

/// How a module reads and writes text.
pub fn syntax_of(m: &Prolog, module: Atom) -> Syntax {
    m.program.syntax.beneath(m.db().modules().operators(module))
}

/// That of the module whose text is being loaded, or else of `user`.
pub fn source_syntax(m: &Prolog) -> Syntax {
    syntax_of(m, m.system.loading.source_module())
}

/// The same, for the running built-in. Sealed rules do not read as the text that a tenant is loading does.
pub fn reading_syntax(m: &Prolog) -> Syntax {
    let is_sealed =
        m.db().seal().is_some_and(|seal| seal.modules.contains(&m.module()) || m.db().is_library(m.module()));
    let Some(quotes) = m.program.sealed_quotes.filter(|_| is_sealed && !m.system.loading.stack.is_empty())
    else {
        return source_syntax(m);
    };
    let mut syntax = m.program.syntax.clone();
    syntax.set_quotes(quotes);
    syntax
}

pub fn define_operators(m: &mut Prolog, module: Atom, operators: &[(Atom, Operator)]) {
    if module == atom::USER {
        operators.iter().for_each(|&(name, op)| m.program.syntax.ops.set(name, op));
    } else if !operators.is_empty() {
        m.edit(|db| {
            db.edit_module(module, |it| operators.iter().for_each(|&(name, op)| it.operators.set(name, op)))
        });
    }
}
