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

pub fn define_operators(m: &mut Prolog, module: Atom, operators: &[(Atom, Operator)]) {
    if module == atom::USER {
        operators.iter().for_each(|&(name, op)| m.program.syntax.ops.set(name, op));
    } else if !operators.is_empty() {
        m.edit(|db| {
            db.edit_module(module, |it| operators.iter().for_each(|&(name, op)| it.operators.set(name, op)))
        });
    }
}
