//! `$`, which cuts, and checks that the rest of its clause has just one solution.

use super::{Context, Lowering, Task};
use crate::goals::is_control;
use crate::term::Cell;
use crate::term::names::{atom, functor};

impl Lowering<'_, '_> {
    /// Whether a goal is `$`, or a control construct that may lead to one.
    pub(super) fn has_dollar(&self, goal: Cell, context: Context) -> bool {
        let store = &*self.compiler.store;
        let is_dollar = |part| part == atom::DOLLAR.cell();
        let is_construct = self.may_have_dollar && store.callable(goal).is_some_and(|(it, _)| is_control(it));
        (is_dollar(store.deref(goal)) || is_construct && store.any_subterm(goal, is_dollar))
            && self.compiler.db.keeps_builtin(context.module, functor::DOLLAR)
    }

    /// Lowers `First, Rest`, by moving `Rest` inwards until it follows the `$` itself.
    pub(super) fn with_dollar(&mut self, first: Cell, rest: Cell, context: Context) {
        let goal = match self.parts(first).as_ref().map(|(functor, args)| (*functor, &args[..])) {
            Some((functor::OR, &[either, or])) => {
                let branches = [self.followed_by(either, rest), self.followed_by(or, rest)];
                self.build(functor::OR, &branches)
            }
            Some((functor, &[test, then])) => {
                let then = self.build(functor::COMMA, &[then, rest]);
                self.build(functor, &[test, then])
            }
            _ => {
                let store = &mut *self.compiler.store;
                let [rest] = store.args_of(rest, functor::TRANSPARENT).unwrap_or([rest]);
                let culprit = store.indicator(self.compiler.key.functor);
                let check = store.compound(functor::DET, &[rest, culprit, atom::GUARD.cell()]);
                store.compound(functor::COMMA, &[atom::CUT.cell(), check])
            }
        };
        self.then([Task::Goal(goal, context)]);
    }

    /// A condition stays at the top, where a disjunction looks for it.
    fn followed_by(&mut self, goal: Cell, rest: Cell) -> Cell {
        match self.parts(goal).as_ref().map(|(functor, args)| (*functor, &args[..])) {
            Some((functor @ (functor::IF | functor::SOFT_IF), &[test, then])) => {
                let then = self.build(functor::COMMA, &[then, rest]);
                self.build(functor, &[test, then])
            }
            _ => self.build(functor::COMMA, &[goal, rest]),
        }
    }
}
