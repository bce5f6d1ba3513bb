//! The process's environment.

use super::args;
use crate::error::Result;
use crate::system::{Builtin, Grant, Prolog};
use crate::term::Cell;

pub const BUILTINS: &[Builtin] =
    &[test!("getenv(+Name, -Value)", getenv, "Value is that of an environment variable.")
        .needs(Grant::Environment)];

fn getenv(m: &mut Prolog, [name, value]: [Cell; 2]) -> Result<bool> {
    let found = std::env::var_os(&*args::text(m, name)?).map(|text| m.store.atom(&text.to_string_lossy()));
    Ok(found.is_some_and(|found| m.store.unify(value, found)))
}
