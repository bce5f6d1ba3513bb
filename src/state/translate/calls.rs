//! Calls: of plain predicates, and of those with modes.

use super::terms::Use;
use super::updates::Target;
use super::{Translator, Wanted};
use crate::db::{Mode, Signature};
use crate::goals::MetaArg;
use crate::state::entries::{meta_args, pair_goal};
use crate::state::goals::{Goal, lambda, path};
use crate::state::mistakes::Problem;
use crate::state::numbers::compares;
use crate::term::Cell;
use crate::term::names::{atom, functor};

impl Translator<'_> {
    pub(super) fn plain_call(&mut self, goal: &Goal) {
        let meta = self.db.argument_kinds(self.module, goal.functor).unwrap_or_default();
        let is_subscript = |term| self.store.is_struct(self.store.deref(term), functor::SUBSCRIPT);
        let uses: &[Use] = match (goal.functor.name(), &goal.args[..]) {
            (atom::UNIFY, &[element, value] | &[value, element])
                if is_subscript(element)
                    && self.store.deref(value).is_immediate()
                    && !self.narration.is_marking =>
            {
                self.term_into(element, Use::Any, Some(self.store.deref(value)));
                return;
            }
            (atom::IS, [_, _]) => &[Use::Any, Use::Evaluate],
            _ if compares(goal.functor) => &[Use::Evaluate; 2],
            (atom::NEW_ARRAY, &[size, element, array])
                if self.db.keeps_builtin(self.module, goal.functor) =>
            {
                let args = [self.sizes(size), self.term(element, Use::Any), self.term(array, Use::Any)];
                return self.emit(goal.functor, &args);
            }
            _ => &[],
        };
        if meta.iter().any(|kind| kind.is_whole_goal()) {
            let args = self.arguments(goal.functor, &goal.args, &meta);
            return self.emit(goal.functor, &args);
        }
        let whole = self.build(goal.functor, &goal.args);
        let args =
            goal.args.iter().enumerate().map(|(n, &arg)| self.argument(arg, meta.get(n), whole, uses.get(n)));
        let args: Vec<Cell> = args.collect();
        self.emit(goal.functor, &args);
        if uses.contains(&Use::Evaluate) {
            self.note_bound(whole);
        }
    }

    pub(super) fn argument(
        &mut self,
        arg: Cell,
        meta: Option<&MetaArg>,
        call: Cell,
        used: Option<&Use>,
    ) -> Cell {
        if meta.is_some_and(|meta| meta.is_whole_goal()) && lambda(self.store, arg).is_none() {
            self.goal_argument(arg, call)
        } else {
            self.term(arg, used.copied().unwrap_or(Use::Any))
        }
    }

    /// Reads all the arguments, calls, and then stores the results from left to right.
    pub(super) fn moded_call(&mut self, signature: &Signature, args: &[Cell], wanted: &[Wanted]) {
        self.check_arguments(signature, args);
        let (meta, whole) = (meta_args(self.db, signature), self.build(signature.declared, args));
        let with_goals = self.moded_arguments(signature, args, &meta);
        let (mut pairs, mut targets) = (Vec::new(), Vec::<(Target, usize)>::new());
        for (n, (&arg, parameter)) in args.iter().zip(signature.parameters.iter()).enumerate() {
            let pair = if let Some(value) = with_goals[n] {
                (value, None)
            } else if self.is_evaluated_for(parameter, arg) {
                (self.evaluated(arg), None)
            } else if parameter.mode != Mode::InOut {
                (self.argument(arg, meta.get(n), whole, None), None)
            } else if let Some(target) = self.target(arg, Problem::NotUpdatable(signature.declared), None) {
                let is_last_step = target.is_whole() && !self.needs_check(&target, Some(&parameter.kind));
                let result =
                    if is_last_step { self.next_version(target.var, wanted) } else { self.store.new_var() };
                let value = self.read_target(&target);
                targets.push((target, n));
                (value, Some(result))
            } else {
                (arg, Some(arg))
            };
            pairs.push(pair);
        }
        let goal = pair_goal(self.store, signature, &pairs);
        self.goals.push(goal);
        for (target, n) in targets {
            let parameter = &signature.parameters[n];
            self.store_result(&target, pairs[n].1.unwrap_or(Cell::NIL), Some(&parameter.kind), &[]);
        }
    }

    fn check_arguments(&mut self, signature: &Signature, args: &[Cell]) {
        let mut updated: Vec<(Cell, bool)> = Vec::new();
        for (&arg, parameter) in args.iter().zip(signature.parameters.iter()) {
            let is_warned_of = parameter.mode == Mode::In && self.is_left_behind(self.store.deref(arg));
            if matches!(parameter.mode, Mode::In | Mode::InOut) && !is_warned_of {
                self.require_value(arg, Problem::UnboundArgument(signature.declared));
            }
            if parameter.mode == Mode::In && !self.is_evaluated_for(parameter, arg) {
                self.check_literal(arg, &parameter.kind);
            }
            let (root, indices) = path(self.store, arg);
            let (root, is_whole) = (self.store.deref(root), indices.is_empty());
            if parameter.mode == Mode::InOut && root.is_var() {
                if updated.iter().any(|&(other, was_whole)| other == root && (is_whole || was_whole)) {
                    self.complain(Problem::UpdatedTwice(signature.declared), arg);
                }
                updated.push((root, is_whole));
            }
        }
    }
}
