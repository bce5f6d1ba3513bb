//! State through control constructs.

use super::terms::Use;
use super::{Translator, Wanted};
use crate::state::goals::{Goal, parts};
use crate::state::mistakes::Problem;
use crate::state::scope::Scope;
use crate::term::names::{atom, functor};
use crate::term::{Cell, Functor, Visits};

/// One way through a construct: a body, and perhaps `->` or `*->` with a condition before it.
struct Branch {
    condition: Option<(Functor, Cell)>,
    body: Cell,
}

impl Translator<'_> {
    /// The variables that are wanted, and one for each other variable that a construct updates.
    fn meeting_points(&mut self, construct: Cell, wanted: &[Wanted]) -> Vec<Wanted> {
        let others = self
            .usage(construct)
            .updated
            .into_iter()
            .filter(|var| wanted.iter().all(|wanted| wanted.var != *var));
        let others: Vec<Wanted> =
            others.map(|var| Wanted { var, target: self.next_version(var, &[]) }).collect();
        [wanted, &others].concat()
    }

    /// Translates each branch from the present scope, and leaves the scope in which they meet.
    fn each_branch(&mut self, branches: &[Branch], wanted: &[Wanted]) -> Vec<Cell> {
        let (entry, mut merged, mut translated) = (self.scope.clone(), None::<Scope>, Vec::new());
        for branch in branches {
            let condition =
                branch.condition.map(|(arrow, test)| (arrow, self.nested(|this| this.body(test, &[]))));
            let body = self.nested(|this| this.body(branch.body, wanted));
            translated.push(condition.map_or(body, |(arrow, test)| self.build(arrow, &[test, body])));
            let exit = std::mem::replace(&mut self.scope, entry.clone());
            match &mut merged {
                Some(merged) => merged.merge(exit),
                None => merged = Some(exit),
            }
        }
        self.scope = merged.unwrap_or(entry);
        translated
    }

    pub(super) fn branches(&mut self, construct: Cell, wanted: &[Wanted]) {
        let (mut alternatives, mut visits) = (Vec::new(), Visits::default());
        let mut rest = self.store.strip_module(self.module, construct).1;
        while let Some((functor::OR, args)) = parts(self.store, rest) {
            if visits.seen(self.store.deref(rest)) {
                return self.complain(Problem::TooLarge, construct);
            }
            alternatives.push(args[0]);
            rest = args[1];
        }
        let branches = alternatives.into_iter().chain([rest]).map(|term| match parts(self.store, term) {
            Some((arrow @ (functor::IF | functor::SOFT_IF), args)) => {
                Branch { condition: Some((arrow, args[0])), body: args[1] }
            }
            _ => Branch { condition: None, body: term },
        });
        let branches: Vec<Branch> = branches.collect();
        self.choose(construct, &branches, wanted);
    }

    pub(super) fn ignore(&mut self, construct: Cell, goal: Cell, wanted: &[Wanted]) {
        let branch = |condition| Branch { condition, body: atom::TRUE.cell() };
        self.choose(construct, &[branch(Some((functor::IF, goal))), branch(None)], wanted);
    }

    fn choose(&mut self, construct: Cell, branches: &[Branch], wanted: &[Wanted]) {
        let wanted = self.meeting_points(construct, wanted);
        let translated = self.each_branch(branches, &wanted);
        let joined =
            translated.into_iter().rev().reduce(|rest, branch| self.build(functor::OR, &[branch, rest]));
        self.goals.extend(joined);
    }

    pub(super) fn catch(&mut self, construct: Cell, Goal { functor, args, .. }: &Goal) {
        let wanted = self.meeting_points(construct, &[]);
        let before = self.scope.clone();
        let catcher = self.term(args[1], Use::Any);
        let at_recovery = std::mem::replace(&mut self.scope, before);
        let goal = self.nested(|this| this.body(args[0], &wanted));
        let after_goal = std::mem::replace(&mut self.scope, at_recovery);
        let recovery = self.nested(|this| this.body(args[2], &wanted));
        self.scope.merge(after_goal);
        self.emit(*functor, &[goal, catcher, recovery]);
    }

    /// Runs `translate` for goals that backtracking will undo, and puts the scope back.
    fn undone<T>(&mut self, translate: impl FnOnce(&mut Self) -> T) -> T {
        let before = self.scope.clone();
        self.scope.reusable = before.stranded.clone();
        let result = translate(self);
        let inside = std::mem::replace(&mut self.scope, before);
        let earlier: Vec<Cell> = self.scope.assignments().collect();
        self.undone.extend(inside.assignments().filter(|place| !earlier.contains(place)));
        result
    }

    /// `\+`, `not/1` and `forall/2`.
    pub(super) fn negation(&mut self, goal: &Goal) {
        let args: Vec<Cell> = self
            .undone(|this| goal.args.iter().map(|&arg| this.nested(|this| this.body(arg, &[]))).collect());
        self.emit(goal.functor, &args);
    }

    pub(super) fn all_solutions(&mut self, goal: &Goal) {
        let groups = matches!(goal.functor.name(), atom::BAGOF | atom::SETOF);
        let (mut generator, mut bound) = (goal.args[1], vec![goal.args[0]]);
        while let Some((functor::CARET, args)) =
            parts(self.store, generator).filter(|_| groups && bound.len() < 1000)
        {
            bound.push(args[0]);
            generator = args[1];
        }
        let (first_new, mut template) = (self.store.heap_top(), Cell::NIL);
        let mut inner = self.undone(|this| {
            this.nested(|this| {
                this.body(generator, &[]);
                template = this.term(goal.args[0], Use::Any);
            })
        });
        if groups {
            let bound = self.store.list(&bound);
            let (bound, own) = (self.store.variables(bound), self.store.variables(template));
            let values: Vec<Cell> = bound.iter().map(|&var| self.scope.value(var)).collect();
            let is_hidden =
                |var: &Cell| (var.index() >= first_new || values.contains(var)) && !own.contains(var);
            let hidden: Vec<Cell> = self.store.variables(inner).into_iter().filter(is_hidden).collect();
            let free = self.store.variables(generator).into_iter().filter(|var| !bound.contains(var));
            let free: Vec<Cell> =
                free.filter(|var| self.store.any_subterm(inner, |term| term == *var)).collect();
            free.into_iter().for_each(|var| self.see_all(var));
            inner =
                hidden.into_iter().rev().fold(inner, |inner, var| self.build(functor::CARET, &[var, inner]));
        }
        let results = goal.args[2..].iter().map(|&result| self.term(result, Use::Any));
        let args: Vec<Cell> = [template, inner].into_iter().chain(results).collect();
        self.emit(goal.functor, &args);
    }
}
