//! Ownership through control constructs.

use super::Ownership;
use super::holdings::{Holding, Holdings};
use crate::goals::{Role, direct_goal, role};
use crate::term::names::{atom, functor};
use crate::term::{Cell, Functor, Place, Visits};

/// How many conjunctions may be open. This bounds the recursion; chains of branches do not count.
pub(super) const DEEPEST: usize = 100;

/// One way through a construct: a body, and perhaps `->` or `*->` with a condition before it.
type Branch = (Option<(Functor, Cell)>, Cell);

impl Ownership<'_> {
    /// Emits a goal that runs the goals in it once, here and now. Returns whether it was one.
    pub(super) fn control(&mut self, goal: Cell, functor: Functor, args: &[Cell]) -> bool {
        let inner: Vec<Cell> =
            self.store.places(self.store.deref(goal)).iter().map(Place::reference).collect();
        match (role(functor), args) {
            _ if self.liveness.nesting() >= DEEPEST => return false,
            (None, &[head, body, start]) if functor == functor::LOOP => {
                return self.repeat([head, body], start);
            }
            (Some(Role::Or | Role::If), _) => return self.disjunction(goal),
            (Some(Role::Module), &[module, _]) if let Some(name) = module.as_atom() => {
                let outer = std::mem::replace(&mut self.module, name);
                let body = self.body(&inner[1..]);
                self.module = outer;
                self.emit(functor, &[module, body]);
            }
            (Some(Role::Call | Role::Once), [_])
                if functor.name() != atom::TIME || self.is_library(functor) =>
            {
                let body = self.body(&inner);
                self.emit(functor, &[body]);
            }
            (Some(Role::Ignore), [_]) => {
                let tried = self.store.compound(functor::CALL, &inner);
                self.choose(&[(Some((functor::IF, tried)), atom::TRUE.cell()), (None, atom::TRUE.cell())]);
            }
            (Some(Role::Catch), &[_, ball, _]) => {
                self.escape(ball);
                let [goal, recovery] = self.branches(&[(None, inner[0]), (None, inner[2])])[..] else {
                    return false;
                };
                self.emit(functor, &[goal, ball, recovery]);
            }
            (Some(Role::Not), [_]) => {
                let body = self.undone(|this| this.body(&inner));
                self.emit(functor, &[body]);
            }
            (Some(Role::ForAll), [_, _]) => {
                let [condition, action] = self.undone(|this| {
                    // An update in the action is undone, so it cannot be what overwrites a row.
                    let tested = this.store.compound(functor::NOT, &inner[1..]);
                    [this.body_before(inner[0], tested), this.body(&inner[1..])]
                });
                self.emit(functor, &[condition, action]);
            }
            (Some(Role::AllSolutions), &[template, _, ref results @ ..])
                if functor.name() == atom::FINDALL
                    || functor.name() == atom::AGGREGATE_ALL && self.is_library(functor) =>
            {
                results.iter().for_each(|&result| self.escape(result));
                // The template is copied, and what it is made of stays as it is until then.
                let kept = self.store.compound(functor::CALL, &[template]);
                let body = self.undone(|this| this.body_before(inner[1], kept));
                self.emit(functor, &[&[template, body], results].concat());
            }
            _ if let Some(at) = direct_goal(functor).filter(|_| self.is_library(functor)) => {
                let mut args = args.to_vec();
                (0..args.len()).filter(|&n| n != at).for_each(|n| self.escape(args[n]));
                args[at] = self.body(&[inner[at]]);
                self.emit(functor, &args);
            }
            _ => return false,
        }
        true
    }

    /// A body that another follows.
    fn body_before(&mut self, first: Cell, second: Cell) -> Cell {
        self.liveness.open(self.store, &[atom::TRUE.cell(), second], |_| false);
        let first = self.body(&[first]);
        self.liveness.close();
        first
    }

    /// Goes through goals that backtracking will undo. What comes after them sees nothing that they do.
    fn undone<T>(&mut self, write: impl FnOnce(&mut Self) -> T) -> T {
        let before = self.holdings.clone();
        let later = self.liveness.hide();
        let again = self.again.take();
        let result = write(self);
        (self.holdings, self.liveness, self.again) = (before, later, again);
        result
    }

    fn disjunction(&mut self, mut rest: Cell) -> bool {
        let (mut alternatives, mut visits) = (Vec::new(), Visits::default());
        while let Some([first, others]) = self.store.references_in(rest, functor::OR) {
            if visits.seen(self.store.deref(rest)) {
                return false;
            }
            alternatives.push(first);
            rest = others;
        }
        let branch = |term| {
            let with =
                |arrow| self.store.references_in(term, arrow).map(|[test, then]| (Some((arrow, test)), then));
            with(functor::IF).or_else(|| with(functor::SOFT_IF)).unwrap_or((None, term))
        };
        let branches: Vec<Branch> = alternatives.into_iter().chain([rest]).map(branch).collect();
        self.choose(&branches);
        true
    }

    fn choose(&mut self, branches: &[Branch]) {
        let written = self.branches(branches).into_iter().rev();
        let joined = written.reduce(|rest, branch| self.store.compound(functor::OR, &[branch, rest]));
        self.goals.extend(joined);
    }

    /// Goes through each branch from the present holdings, and leaves those in which they meet.
    fn branches(&mut self, branches: &[Branch]) -> Vec<Cell> {
        let (entry, promised) = (self.holdings.clone(), self.liveness.promised.clone());
        let (mut written, mut exits) = (Vec::new(), Vec::new());
        for &(condition, body) in branches {
            let condition = condition.map(|(arrow, test)| (arrow, self.body_before(test, body)));
            let mut body = self.nested(|this| {
                this.sequence(&[body]);
                this.settle(&entry, &promised);
            });
            // A conjunction that held only an if-then must not take the next branch for its else part.
            if condition.is_none()
                && self.store.callable(body).is_some_and(|(it, _)| role(it) == Some(Role::If))
            {
                body = self.store.compound(functor::COMMA, &[body, atom::TRUE.cell()]);
            }
            written.push(condition.map_or(body, |(arrow, test)| self.store.compound(arrow, &[test, body])));
            exits.push(std::mem::replace(&mut self.holdings, entry.clone()));
            self.liveness.promised = promised.clone();
        }
        self.meet(&entry, &exits);
        written
    }

    /// Ends a branch. What it has bound and is still to be used becomes a value of its own.
    fn settle(&mut self, entry: &Holdings, promised: &foldhash::HashSet<Cell>) {
        for (var, _) in self.holdings.clone().all() {
            if !self.liveness.is_mentioned(var) {
                continue;
            } else if self.liveness.promised.contains(&var) && !promised.contains(&var) {
                // It is a part of what the caller gets on this path alone.
                self.share(var);
            } else if entry.value(var).is_none() && self.holdings.value(var).is_some() {
                self.hand_over(var);
            }
        }
    }

    fn meet(&mut self, entry: &Holdings, exits: &[Holdings]) {
        for (var, _) in exits.iter().flat_map(Holdings::all) {
            let depth = exits.iter().filter_map(|exit| exit.depth(var)).max();
            match (entry.get(var), depth) {
                (Some(Holding::Held { value, .. }), Some(depth)) => {
                    self.holdings.set(var, Holding::Held { value, depth })
                }
                (promise @ Some(Holding::Promised(_)), _)
                    if exits.iter().all(|exit| exit.get(var) == promise) => {}
                (_, Some(depth)) => _ = self.holdings.hold(var, depth, None, false),
                (_, None) => self.holdings.set(var, Holding::Shared),
            }
        }
    }
}
