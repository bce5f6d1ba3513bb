//! Answers that are neither true nor false.
//!
//! A *delay* is a condition on which the goals so far have succeeded. Backtracking undoes it as it does a binding. So
//! a construct that backtracks to get its result, as `\+` and `findall/3` do, has to carry the doubt over.

use super::stack::BASE;
use super::{Machine, OpenBag, Pc, Services};
use crate::code::{Instruction, Reg};
use crate::term::Cell;
use crate::term::names::atom;

#[derive(Default)]
pub(super) struct Doubts {
    /// Whether the query has had a delay. Until then, no construct needs to look.
    pub has_begun: bool,
    /// The choice points of the negations that have passed over an undefined solution, oldest first.
    negations: Vec<usize>,
}

impl Doubts {
    /// Forgets the negations whose choice points lie above a level.
    pub fn drop_above(&mut self, level: usize) {
        while self.negations.pop_if(|own| *own > level).is_some() {}
    }
}

impl<S: Services> Machine<S> {
    /// Makes the goals so far hold only on one more condition, until backtracking.
    pub fn delay(&mut self, condition: Cell) {
        let delays = self.store.cons(condition, self.store.delays());
        self.set_delays(delays);
    }

    /// Replaces the list of delays, until backtracking.
    #[inline]
    pub fn set_delays(&mut self, delays: Cell) {
        if delays != self.store.delays() {
            self.doubts.has_begun = true;
            self.store.set_delays(delays);
        }
    }

    /// The choice point just above a level, if there has been a delay since that was made.
    fn delayed_above(&self, level: usize) -> Option<usize> {
        let delays = Some(self.store.delays()).filter(|&delays| delays != Cell::NIL)?;
        let own = self.choices().take_while(|choice| choice.level > level).last()?;
        let is_own = matches!(own.alternative().instruction(), Instruction::Else { .. });
        (is_own && delays.index() >= own.tops().0).then_some(own.level)
    }

    /// If the solution in hand is undefined, so is the negation that began above a level. Returns whether it is.
    #[cold]
    pub(super) fn doubt_negation(&mut self, level: Reg) -> bool {
        let own = self.read(level).index();
        let own = (own >= BASE).then(|| self.delayed_above(own)).flatten();
        self.doubts.negations.extend(own.filter(|&own| self.doubts.negations.last() < Some(&own)));
        own.is_some()
    }

    /// A solution that is only undefined refutes nothing. A true one goes on to the cut.
    #[cold]
    pub(super) fn refute_slowly(&mut self, pc: Pc, level: Reg) -> Pc {
        if self.doubt_negation(level) {
            return self.fail();
        }
        self.doubts.drop_above(self.read(level).index());
        pc.next()
    }

    /// Follows the removal of a choice point, whose other branch is being taken.
    #[cold]
    pub(super) fn carry_doubt(&mut self) {
        if self.doubts.negations.last() > Some(&self.choice) {
            self.doubts.drop_above(self.choice);
            self.delay(atom::UNDEFINED.cell());
        }
    }

    /// Says that the newest `findall/3` uses the solution in hand, so that it is undefined if that is.
    #[inline]
    pub fn use_solution(&mut self) {
        let is_undefined = |open: &OpenBag| self.delayed_above(open.level).is_some();
        if self.doubts.has_begun && self.bags.last().is_some_and(is_undefined) {
            self.bags.last_mut().into_iter().for_each(|open| open.is_undefined = true);
        }
    }
}
