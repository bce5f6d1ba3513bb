//! Checks that take a look of their own at a head or a body.

use super::Translator;
use super::warnings::prints;
use crate::arith::is_evaluable;
use crate::db::Mode;
use crate::goals::{Construct, Role};
use crate::state::goals::{Goal, Meaning, is_arithmetic, parts};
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
    pub(super) fn check_undeclared(&mut self, [head, body]: [Cell; 2], functor: Functor, args: &[Cell]) {
        let Some(&first) = self.state_in(head).first() else { return };
        let mode = |&arg: &Cell| {
            let vars = self.store.variables(arg);
            let results: Vec<bool> = vars.iter().filter_map(|&var| self.is_result(var, body)).collect();
            match self.state_in(arg)[..] {
                _ if !results.is_empty() && !results.contains(&false) => atom::OUT.cell(),
                [place] if place == arg => atom::INOUT.cell(),
                [] if results.is_empty() => atom::SYMBOLIC.cell(),
                _ => atom::IN.cell(),
            }
        };
        let modes = self.build(functor, &args.iter().map(mode).collect::<Vec<_>>());
        self.complain(Problem::StateInUndeclaredHead(functor, modes), first);
    }

    /// Whether the first goal that has a variable looks as if it gives it its value. Nothing, if there is none.
    fn is_result(&self, var: Cell, body: Cell) -> Option<bool> {
        let has_it = |term: Cell| self.store.any_subterm(term, |part| part == var);
        let (mut goal, mut steps) = (Goal::of(self.store, self.db, self.module, body)?, 0..MOST_GOALS);
        let mut position = goal.args.iter().position(|&arg| has_it(arg))?;
        while matches!(goal.meaning, Meaning::Control(role) if role.shares_cut()) && steps.next().is_some() {
            goal = Goal::of(self.store, self.db, goal.module, goal.args[position])?;
            position = goal.args.iter().position(|&arg| has_it(arg))?;
        }
        let is_alone = self.store.deref(goal.args[position]) == var
            && !goal.args[position + 1..].iter().any(|&arg| has_it(arg));
        let is_last = position > 0 && position + 1 == goal.args.len();
        let gives = match &goal.meaning {
            Meaning::Assign => position == 0,
            Meaning::Moded(signature) => signature.parameters[position].mode == Mode::Out,
            Meaning::Control(role) => *role == Role::AllSolutions && is_last,
            _ if goal.functor == functor::IS || goal.functor == functor::UNIFY => position == 0,
            _ => {
                is_last
                    && Construct::find(goal.functor).is_none()
                    && !prints(self.store.text(goal.functor.name()))
            }
        };
        Some(is_alone && gives)
    }

    /// Without brackets, the first goal of a loop's body is taken for its last bound or its step.
    pub(super) fn check_brackets(&mut self, goal: &Goal) {
        let [_, _, .., place, _] = goal.args[..] else { return };
        let Some(bound) = Goal::of(self.store, self.db, goal.module, place) else { return };
        let db = self.db.unnoted();
        let is_goal = !matches!(bound.meaning, Meaning::Plain)
            || Construct::find(bound.functor).is_some()
            || db.builtin(bound.functor).is_some()
            || db.home(bound.module, bound.functor).is_some();
        let is_number = is_arithmetic(self.store, place)
            || is_evaluable(bound.functor)
            || bound.args.is_empty() && self.db.constant(bound.module, bound.functor.name()).is_ok();
        if is_goal && !is_number {
            self.complain(Problem::GoalAsBound, place);
        }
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
            (Meaning::Plain, name) if prints(name) => return,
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
