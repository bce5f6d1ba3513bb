//! Code that heeds the flag `occurs_check`.
//!
//! The instructions never check. They cannot make a cycle from a head in which no variable repeats, so
//! only the repeats and the unifications of the body go through a built-in that does.

use foldhash::HashSet;

use super::{Context, Lowering, MOST_STEPS};
use crate::compile::ir::{Op, TooLarge};
use crate::term::Cell;
use crate::term::names::functor;

/// The most subterms that are looked at to see that a term is new.
const LARGEST_FRESH: usize = 64;

impl Lowering<'_, '_> {
    /// The same clause, with each repeat of a variable in its head moved to a unification in its body.
    pub(super) fn with_linear_head(&mut self, [head, mut body]: [Cell; 2]) -> Result<[Cell; 2], TooLarge> {
        let store = &mut *self.compiler.store;
        let linear = store.new_var();
        let (mut holes, mut seen) = (vec![(linear, head)], HashSet::default());
        for _ in 0..MOST_STEPS {
            let Some((hole, term)) = holes.pop() else { return Ok([store.deref(linear), body]) };
            let term = store.deref(term);
            if term.is_var() && !seen.insert(term) {
                let repeat = store.compound(functor::CHECKED_UNIFY, &[hole, term]);
                body = store.compound(functor::COMMA, &[repeat, body]);
            } else if term.is_compound() {
                let (functor, from) = store.open(term);
                let copy = store.most_general(functor);
                let pairs = store.places(copy).iter().zip(from.iter());
                store.bind(hole, copy);
                holes.extend(pairs.map(|(to, from)| (store.get(to), store.get(from))));
            } else {
                store.bind(hole, term);
            }
        }
        Err(TooLarge)
    }

    /// Whether unifying two terms could make a cycle. It cannot if either has only new variables of its own, each once.
    pub(super) fn may_close_cycle(&self, a: Cell, b: Cell) -> bool {
        let store = &*self.compiler.store;
        let is_harmless = |side: Cell, other: Cell| {
            let mut own = HashSet::default();
            let is_fresh = |(n, part): (usize, Cell)| {
                n < LARGEST_FRESH && (!part.is_var() || self.is_new(part) && own.insert(part))
            };
            store.is_ground(side)
                || store.subterms(side).enumerate().all(is_fresh)
                    && !store.any_subterm(other, |part| own.contains(&part))
        };
        !is_harmless(a, b) && !is_harmless(b, a)
    }

    /// A unification of the body. While the flag is off, one that it would matter to is a shortcut.
    pub(super) fn unify(&mut self, a: Cell, b: Cell, context: Context) {
        if !self.may_close_cycle(a, b) {
            self.emit(Op::Unify(a, b));
        } else if let Some(checked) =
            self.compiler.db.builtin(functor::CHECKED_UNIFY).filter(|_| self.checks_occurs)
        {
            self.builtin(checked.id, &[a, b], context);
        } else {
            let shortcut = self.start_shortcut(functor::UNIFY, &[a, b], context);
            self.emit(Op::Unify(a, b));
            self.end_shortcut(shortcut);
        }
    }
}
