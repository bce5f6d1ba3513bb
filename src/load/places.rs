//! Loading a file again: its old clauses go, and the new ones take their places among those of others.

use crate::code::PredicateId;
use crate::db::{Clause, ClauseId};
use crate::program::is_last_resort;
use crate::system::{OldPlaces, Prolog};
use crate::term::Atom;

fn is_from(clause: &Clause, file: Atom) -> bool {
    clause.origin().is_some_and(|origin| origin.file == file)
}

/// The clauses of a predicate that have a place. The one that follows all `=>` rules has none.
fn placed(m: &Prolog, predicate: PredicateId, file: Atom) -> impl Iterator<Item = (ClauseId, bool)> {
    let clauses = m.db().predicate(predicate).into_iter().flat_map(|found| found.clauses().iter());
    clauses.filter(|(_, clause)| !is_last_resort(clause)).map(move |(id, clause)| (id, is_from(clause, file)))
}

/// Erases the clauses that a file gave, and tells where they were.
pub(super) fn erase_file(m: &mut Prolog, file: Atom, is_affected: impl Fn(Atom) -> bool) -> OldPlaces {
    let mut places = OldPlaces::default();
    let mut given = Vec::from_iter(m.program.loaded.file_mut(file).predicates.iter().copied());
    given.retain(|&id| m.db().predicate(id).is_some_and(|predicate| is_affected(predicate.key.module)));
    for predicate in given {
        let (mut followers, mut own) = (Vec::new(), 0);
        for (id, is_own) in placed(m, predicate, file) {
            if is_own {
                own += 1;
            } else {
                followers.resize(own, Some(id));
            }
        }
        if !followers.is_empty() {
            followers.resize(own, None);
            places.followers.insert(predicate, followers);
        }
        m.erase_clauses(predicate, |clause| is_from(clause, file));
    }
    places
}

/// Moves the clauses that the innermost file has added to their places. Any more than it had before follow its last.
pub(super) fn restore(m: &mut Prolog) {
    let Some(load) = m.system.loading.stack.last_mut() else { return };
    let (file, mut places) = (load.file, std::mem::take(&mut load.places));
    for predicate in places.disturbed.drain() {
        let followers = &places.followers[&predicate];
        let followers = followers.iter().chain(followers.last().into_iter().cycle());
        let own = placed(m, predicate, file).filter(|&(_, is_own)| is_own);
        let mut moves: Vec<_> = own.zip(followers).filter_map(|((id, _), &next)| Some((id, next?))).collect();
        m.edit(|db| {
            db.update(predicate, |clauses| {
                moves.retain(|&(_, next)| clauses.is_live(next));
                clauses.move_before(&moves);
            })
        });
    }
    if let Some(load) = m.system.loading.stack.last_mut() {
        load.places = places;
    }
}
