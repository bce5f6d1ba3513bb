//! The machine's part in `call_with_depth_limit/3`: which kind of code it runs.
//!
//! While there is a bound, calls go to code that counts depth, which is compiled apart. So other code has no test
//! for it, and runs on as it was once the bound is gone.

use super::{Machine, Services};
use crate::compile::without_depth_limit;
use crate::term::names::functor;
use crate::term::{Cell, Place};

impl<S: Services> Machine<S> {
    /// `'$depth_bound'(Depth, Limit, Deepest)`; or `true` while that is lifted; or `[]`.
    #[inline]
    pub fn depth_bound(&self) -> Cell {
        self.depth_holder.and_then(Place::of).map_or(Cell::NIL, |holder| self.store.get(holder))
    }

    /// Sets the bound until backtracking, which must be followed by [`Machine::heed_depth_bound`].
    pub fn set_depth_bound(&mut self, bound: Cell) {
        let holder = *self.depth_holder.get_or_insert_with(|| {
            let holder = self.store.new_var();
            self.store.bind(holder, Cell::NIL);
            self.store.raise_floor();
            holder
        });
        self.store.assign_unchecked(holder.index(), bound);
        self.heed_depth_bound();
    }

    /// Turns to the kind of code that the bound asks for.
    #[inline]
    pub fn heed_depth_bound(&mut self) {
        if self.db.counts_depth != (self.depth_bound() != Cell::NIL) {
            self.db.counts_depth = !self.db.counts_depth;
            self.links.swap_targets();
        }
    }

    /// A cleanup handler has to run, however deep the goal has got.
    pub(super) fn unbounded(&mut self, handler: Cell) -> Cell {
        if self.db.counts_depth { without_depth_limit(&mut self.store, handler) } else { handler }
    }

    /// A woken goal leaves the depth as it was, since the clause that woke it may have yet to ask.
    pub(super) fn keeping_depth(&mut self, goal: Cell) -> Cell {
        let Some([depth, ..]) = self.store.args_of::<3>(self.depth_bound(), functor::DEPTH_BOUND) else {
            return goal;
        };
        let restore = self.store.compound(functor::DEPTH_AT, &[depth, Cell::int(0)]);
        self.store.compound(functor::COMMA, &[goal, restore])
    }
}
