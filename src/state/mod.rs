//! Modes, types and checks: a clause in, a plain clause out.

use crate::db::{Database, Signature};
use crate::error::Result;
use crate::term::{Atom, Cell, Functor, Store};

pub fn is_used(_: &Store, _: &Database, _: Atom, _: [Cell; 2]) -> bool {
    false
}
pub fn possible_callees(_: &Store, _: Cell) -> Vec<Functor> {
    Vec::new()
}
pub fn plain_clause(_: &mut Store, _: &Database, _: Atom, clause: [Cell; 2]) -> Result<[Cell; 2]> {
    Ok(clause)
}
pub fn prologue(_: &mut Store, _: &Database, _: Atom, _: Functor, _: bool) -> Option<[Cell; 2]> {
    None
}
pub fn pair_entry(_: &mut Store, _: &Database, _: &Signature) -> [Cell; 2] {
    [Cell::NIL; 2]
}
pub fn is_keyword(_: Functor) -> bool {
    false
}
