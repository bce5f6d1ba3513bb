//! What tabling needs of the machine: a look at the choice points.

use super::stack::{choice, saved_index};
use super::{Machine, Pc, Services};
use crate::term::Atom;

impl<S: Services> Machine<S> {
    /// The newest choice point.
    pub fn level(&self) -> usize {
        self.choice
    }

    fn alternatives_above(&self, level: usize) -> impl Iterator<Item = Pc> {
        self.choices().take_while(move |&at| at > level).map(|at| self.pc_field(at, choice::ALTERNATIVE))
    }

    /// Whether a `findall/3` that began above a choice point is running.
    pub fn is_collecting_above(&self, level: usize) -> bool {
        self.bags.last().is_some_and(|open| open.level > level)
    }

    /// The modules whose clauses have left the choice points above one.
    pub fn modules_above(&self, level: usize) -> impl Iterator<Item = Atom> {
        self.alternatives_above(level).filter_map(|pc| Some(self.links.locate(pc)?.0.module))
    }

    /// How many else-branches above a choice point a soft cut has ruled out.
    pub fn soft_cuts_above(&self, level: usize) -> usize {
        self.alternatives_above(level).filter(|&pc| pc == Pc::disarmed()).count()
    }

    /// The integers that choice points have saved as their first argument, and perhaps some others.
    pub fn saved_integers(&self) -> Vec<i64> {
        self.choices().filter_map(|at| self.peek(saved_index(at, 0)).as_int()).collect()
    }
}
