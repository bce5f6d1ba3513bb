//! Hashes that tell terms apart.

use crate::error::{Exception, Result};
use crate::syntax::{Syntax, WriteOptions, write_term};
use crate::system::{Builtin, Prolog};
use crate::term::Cell;

pub const BUILTINS: &[Builtin] = &[test!(
    "variant_sha1(@Term, -Hash)",
    variant_sha1,
    "Hash is an atom of 40 digits, the same for each variant of Term."
)];

fn variant_sha1(m: &mut Prolog, [term, hash]: [Cell; 2]) -> Result<bool> {
    if !m.store.cycles(term).is_empty() {
        return Err(Exception::type_error("acyclic_term", term));
    } else if !m.store.attributed_variables(term).is_empty() {
        return Err(Exception::type_error("free_of_attvar", term));
    }
    let (mut text, syntax) = (String::new(), Syntax::new(&mut m.store, false));
    write_term(&mut text, &m.store, &syntax, term, &WriteOptions::canonical())?;
    m.store.budget.count(text.len());
    let digits = m.store.atom(&sha1_smol::Sha1::from(text).digest().to_string());
    Ok(m.store.unify(hash, digits))
}
