use crate::code::PredicateId;
use crate::db::ClauseId;
use crate::error::Result;
use crate::system::Prolog;
use crate::term::{Atom, Cell, Functor};

/// A query in plain Prolog. Each of `variables` that is a state variable is replaced by its last value.
pub fn query_goal(
    _: &mut Prolog,
    _: Atom,
    goal: Cell,
    _variables: &mut [(&str, Cell)],
    _known: &[Cell],
) -> Result<Cell> {
    Ok(goal)
}
pub(super) fn declare(_: &mut Prolog, _: Atom, _: Cell) -> Result<bool> {
    Ok(false)
}
pub(super) fn directive_goal(_: &mut Prolog, _: Atom, goal: Cell) -> Result<Option<Cell>> {
    Ok(Some(goal))
}
pub(super) fn check_file(_: &mut Prolog) -> Result<()> {
    Ok(())
}
pub(super) fn stored_form(
    _: &mut Prolog,
    _: Atom,
    functor: Functor,
    clause: [Cell; 2],
) -> (Functor, [Cell; 2]) {
    (functor, clause)
}
pub(super) fn check_later(_: &mut Prolog, _: Atom, _: [Cell; 2], _: (PredicateId, ClauseId)) {}
