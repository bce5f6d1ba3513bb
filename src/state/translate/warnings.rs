//! Warnings about values that are lost: assignments that nothing reads, and variables that a loop has left behind.

use foldhash::fast::RandomState;
use indexmap::IndexMap;

use super::Translator;
use crate::db::Mode;
use crate::goals::Role;
use crate::state::goals::{Goal, Meaning, Vars, is_arithmetic, lambda, path};
use crate::state::mistakes::Problem;
use crate::state::numbers::{compares, is_numeric};
use crate::term::names::{atom, functor};
use crate::term::{Cell, Functor};

struct Assignment {
    /// How deep it is nested in control constructs.
    depth: usize,
    /// The predicate whose goal argument it is in, if state does not leave that.
    lost_in: Option<Functor>,
    /// Whether it has a use even if nothing reads it.
    is_excused: bool,
}

#[derive(Default)]
pub(super) struct Losses {
    /// By their places.
    assignments: IndexMap<Cell, Assignment, RandomState>,
    /// The variables of loops that have ended, and whether each was its loop's own.
    left: IndexMap<Cell, bool, RandomState>,
    /// How many negations and all-solutions goals are open.
    searches: usize,
}

impl Translator<'_> {
    /// Comes before the translation of a goal. Returns how many assignments there have been.
    pub(super) fn before_goal(&mut self, goal: &Goal) -> usize {
        self.check_left_behind(goal);
        let count = self.losses.assignments.len();
        match goal.meaning {
            Meaning::Control(role) if role.undoes_goals() => self.losses.searches += 1,
            Meaning::Assign => self.note_assignment(goal.args[0]),
            _ => {}
        }
        count
    }

    pub(super) fn after_goal(&mut self, term: Cell, goal: &Goal, earlier: usize) {
        let mut inside = self.losses.assignments.iter_mut().skip(earlier).peekable();
        match goal.meaning {
            Meaning::Control(role) if role.undoes_goals() => self.losses.searches -= 1,
            // It may be there for the error that it raises.
            Meaning::Control(Role::Catch) => inside.for_each(|(_, it)| it.is_excused |= it.lost_in.is_none()),
            Meaning::Control(Role::For | Role::While) => {
                let own =
                    if goal.args.len() > 2 { self.store.variables(goal.args[0]) } else { Vars::default() };
                let local =
                    self.store.variables(term).into_iter().filter(|&var| self.scope.get(var).is_none());
                self.losses.left.extend(local.map(|var| (var, own.contains(&var))));
            }
            Meaning::Plain | Meaning::Moded(_) if inside.peek().is_some() => {
                inside.for_each(|(_, it)| _ = it.lost_in.get_or_insert(goal.functor))
            }
            _ => {}
        }
    }

    fn note_assignment(&mut self, place: Cell) {
        // A value that only branches replace is a default, even if they all do.
        let replaced = self.scope.get(self.store.deref(place)).into_iter().flat_map(|it| &it.assignments);
        for earlier in replaced {
            if let Some(earlier) = self.losses.assignments.get_mut(earlier) {
                earlier.is_excused |= earlier.depth < self.depth;
            }
        }
        self.losses
            .assignments
            .insert(place, Assignment { depth: self.depth, lost_in: None, is_excused: false });
    }

    /// Comes at the end of a clause. After an error, what looks unread may only have been passed over.
    pub(super) fn check_unread(&mut self) {
        let is_faulty = self.mistakes.iter().any(|it| it.severity() == crate::error::Severity::Error);
        for (&place, assignment) in self.losses.assignments.iter().filter(|it| !self.read.contains(it.0)) {
            let problem = match assignment.lost_in {
                _ if self.undone.contains(&place) => Problem::Undone,
                _ if is_faulty || assignment.is_excused => continue,
                Some(functor) => Problem::LostInArgument(functor),
                None if self.losses.left.get(&self.store.deref(path(self.store, place).0)) == Some(&true) => {
                    Problem::AssignedToItem
                }
                None => Problem::Unread,
            };
            self.mistakes.push(problem.at(place));
        }
    }

    /// Whether the only value that a variable has had was inside a loop.
    pub(super) fn is_left_behind(&self, var: Cell) -> bool {
        self.losses.left.contains_key(&var) && !self.scope.may_be_bound(var) && !self.scope.is_stranded(var)
    }

    fn check_left_behind(&mut self, goal: &Goal) {
        if self.losses.left.is_empty() {
            return;
        }
        let args = &goal.args[..];
        let mut needed: Vec<Cell> = match (&goal.meaning, self.store.text(goal.functor.name())) {
            (Meaning::Control(Role::For), _) => args[1..args.len() - 1].to_vec(),
            (Meaning::Control(_) | Meaning::Around(_), _) => return,
            (Meaning::Assign, _) => {
                args[1..].iter().copied().filter(|&it| is_arithmetic(self.store, it)).collect()
            }
            (Meaning::Moded(signature), _) => {
                let given = args.iter().zip(signature.parameters.iter()).filter(|&(&arg, parameter)| {
                    let is_computed =
                        is_numeric(self.db.types(), &parameter.kind) && is_arithmetic(self.store, arg);
                    parameter.mode == Mode::In && (self.store.deref(arg).is_var() || is_computed)
                });
                given.map(|(&arg, _)| arg).collect()
            }
            _ if goal.functor == functor::IS => vec![args[1]],
            _ if compares(goal.functor) => args.to_vec(),
            (_, name) if prints(name) => args.last().copied().into_iter().collect(),
            _ => Vec::new(),
        };
        let is_subscript = |term| self.store.is_struct(self.store.deref(term), functor::SUBSCRIPT);
        let is_apart = |term| self.store.is_struct(term, functor::NECK) || lambda(self.store, term).is_some();
        // A goal argument may give an index its value.
        let kinds = self.db.argument_kinds(goal.module, goal.functor).unwrap_or_default();
        let has_goals = kinds.iter().any(|kind| kind.is_whole_goal());
        let subscripts = args
            .iter()
            .filter(|_| !has_goals)
            .flat_map(|&arg| self.places(arg, |it| is_subscript(it) || is_apart(it)));
        let indices: Vec<Cell> = subscripts.flat_map(|it| path(self.store, it).1).collect();

        // An unbound index takes each value in turn, and a search may well reuse the name of a counter for that.
        let is_fresh =
            |&arg: &Cell| self.store.deref(arg).is_var() && !self.scope.may_be_bound(self.store.deref(arg));
        let is_test = compares(goal.functor)
            || matches!(
                goal.functor.name(),
                atom::UNIFY | atom::IDENTICAL | atom::NOT_IDENTICAL | atom::DIFFERS
            ) && !args.iter().any(is_fresh);
        let mut searched: Vars = indices.iter().map(|&index| self.store.deref(index)).collect();
        searched
            .retain(|var| (is_test || self.losses.searches > 0) && self.losses.left.get(var) == Some(&true));

        needed.extend(indices);
        let is_lost = |var| self.is_left_behind(var) && !searched.contains(&var);
        let lost = needed.into_iter().flat_map(|term| self.places(term, |it| is_lost(it) || is_apart(it)));
        let lost: Vec<Cell> = lost.filter(|&place| self.store.deref(place).is_var()).collect();
        lost.into_iter().for_each(|place| self.complain(Problem::LeftInLoop, place));
    }
}

/// Whether the predicates of a name write out their last argument.
pub(super) fn prints(name: &str) -> bool {
    matches!(name, "write" | "writeln" | "writeq" | "print" | "format")
}
