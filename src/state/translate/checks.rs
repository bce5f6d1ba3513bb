//! Checks that take a look of their own at a head or a body.

use super::Translator;
use crate::db::Mode;
use crate::goals::Role;
use crate::state::goals::{Goal, Meaning, parts};
use crate::state::mistakes::Problem;
use crate::term::names::{atom, functor};
use crate::term::{Cell, Functor, Visits};

/// The most goals that are looked at to see whether a body can succeed.
const MOST_GOALS: usize = 10_000;

impl Translator<'_> {
    /// References to the outermost subterms that pass a test, from left to right.
    pub(super) fn places(&self, term: Cell, test: impl Fn(Cell) -> bool) -> Vec<Cell> {
        let (mut found, mut work, mut visits) = (Vec::new(), vec![term], Visits::default());
        while let Some(place) = work.pop() {
            let term = self.store.deref(place);
            if test(term) {
                found.push(place);
            } else if term.is_compound() && !visits.seen(term) {
                work.extend(parts(self.store, term).into_iter().flat_map(|(_, args)| args).rev());
            }
        }
        found
    }

    pub(super) fn forbid_subscripts(&mut self, head: Cell) {
        let is = |term, functor| self.store.is_struct(self.store.deref(term), functor);
        // In a clause that is data, a subscript is data too.
        let mut found = self.places(head, |term| is(term, functor::SUBSCRIPT) || is(term, functor::NECK));
        found.retain(|&place| is(place, functor::SUBSCRIPT));
        found.into_iter().for_each(|place| self.complain(Problem::SubscriptInHead, place));
    }

    fn state_in(&self, term: Cell) -> Vec<Cell> {
        self.places(term, |term| self.state.contains(&term))
    }

    pub(super) fn forbid_state(&mut self, term: Cell, problem: Problem) {
        self.state_in(term).into_iter().for_each(|place| self.complain(problem.clone(), place));
    }

    /// One declaration mends all the state variables of a head, so only the first is a mistake.
    pub(super) fn check_undeclared(&mut self, head: Cell, functor: Functor, args: &[Cell]) {
        let Some(&first) = self.state_in(head).first() else { return };
        let mode = |&arg: &Cell| match self.state_in(arg)[..] {
            [] => atom::SYMBOLIC.cell(),
            [place] if place == arg => atom::INOUT.cell(),
            _ => atom::IN.cell(),
        };
        let modes = self.build(functor, &args.iter().map(mode).collect::<Vec<_>>());
        self.complain(Problem::StateInUndeclaredHead(functor, modes), first);
    }

    /// Checks a variable of an `out` argument, after the body.
    pub(super) fn check_owed(&mut self, place: Cell, is_whole: bool, body: Cell) {
        let never_returns = |goal: &Goal| {
            matches!(
                goal.functor,
                functor::FAIL | functor::FALSE | functor::THROW | functor::NO_MATCHING_RULE
            ) || matches!(self.store.text(goal.functor.name()), name if name == "halt" || name.ends_with("_error"))
        };
        // The program's own predicate may be one that always throws.
        let may_never_return = |goal: &Goal| {
            // Only a warning depends on it, so code does not.
            let home = || self.db.unnoted().home(goal.module, goal.functor);
            never_returns(goal) || home().is_some_and(|home| !self.db.is_library(home))
        };
        if !self.scope.may_be_bound(self.store.deref(place)) && self.may_succeed(body, never_returns) {
            let is_sure = is_whole && self.may_succeed(body, may_never_return);
            self.complain(Problem::UnboundOut(is_sure), place);
        }
    }

    /// False if every way through a body meets a goal that `stops` it.
    fn may_succeed(&self, body: Cell, stops: impl Fn(&Goal) -> bool) -> bool {
        let (mut ends, mut steps) = (vec![body], 0..MOST_GOALS);
        let goal_of = |term| Goal::of(self.store, self.db, self.module, term);
        while let Some(end) = ends.pop() {
            match goal_of(end).filter(|_| steps.next().is_some()) {
                Some(goal) if goal.functor == functor::OR => ends.extend(goal.args),
                Some(Goal { meaning: Meaning::Control(Role::And | Role::Or | Role::If), args, .. }) => {
                    ends.extend((!goal_of(args[0]).is_some_and(|first| stops(&first))).then_some(args[1]))
                }
                Some(goal) if stops(&goal) => {}
                _ => return true,
            }
        }
        false
    }

    /// A name that was left behind in a loop may be used again for a new value. That is so where a goal
    /// plainly gives it one, and inside a later loop or the like unless the goal plainly reads it.
    pub(super) fn allow_reuse(&mut self, goal: &Goal) {
        if self.scope.stranded.is_empty() {
            return;
        }
        let (given, perhaps_given) = match (&goal.meaning, self.store.text(goal.functor.name())) {
            (Meaning::Moded(signature), _) => {
                let args = goal.args.iter().zip(signature.parameters.iter());
                (
                    args.filter(|(_, parameter)| parameter.mode == Mode::Out).map(|(&arg, _)| arg).collect(),
                    &[][..],
                )
            }
            (Meaning::Plain, _) if goal.functor == functor::IS => (vec![goal.args[0]], &[][..]),
            (Meaning::Plain, "write" | "writeln" | "writeq" | "print" | "format") => return,
            (Meaning::Plain, "<" | ">" | "=<" | ">=" | "=:=" | "=\\=" | "==" | "\\==") => return,
            (Meaning::Plain | Meaning::Control(Role::AllSolutions), _) => (Vec::new(), &goal.args[..]),
            _ => return,
        };
        let vars =
            |terms: &[Cell]| terms.iter().flat_map(|&term| self.store.variables(term)).collect::<Vec<_>>();
        let (given, perhaps_given) = (vars(&given), vars(perhaps_given));
        let reusable = &self.scope.reusable;
        self.scope
            .stranded
            .retain(|var| !(given.contains(var) || perhaps_given.contains(var) && reusable.contains(var)));
    }
}
