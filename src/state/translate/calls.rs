//! Calls: of plain predicates, and of those with modes.

use super::terms::Use;
use super::updates::Target;
use super::{Style, Translator, Wanted};
use crate::db::{MetaArg, Mode, Signature};
use crate::state::entries::{direct_call, meta_args, pair_goal, passes_arrays};
use crate::state::goals::{Goal, lambda, path};
use crate::state::mistakes::Problem;
use crate::state::scope::Holding;
use crate::term::Cell;
use crate::term::names::{atom, functor};

impl Translator<'_> {
    pub(super) fn plain_call(&mut self, goal: &Goal, meta: &[MetaArg]) {
        let is_subscript = |term| self.store.is_struct(self.store.deref(term), functor::SUBSCRIPT);
        let uses: &[Use] = match (goal.functor.name(), &goal.args[..]) {
            (atom::UNIFY, &[element, value] | &[value, element])
                if is_subscript(element) && self.store.deref(value).is_immediate() =>
            {
                self.term_into(element, Use::Borrow, Some(self.store.deref(value)));
                return;
            }
            (atom::IS, [_, _]) => &[Use::Borrow, Use::Evaluate],
            (
                atom::LESS | atom::GREATER | atom::AT_MOST | atom::AT_LEAST | atom::EQUAL | atom::UNEQUAL,
                [_, _],
            ) => &[Use::Evaluate; 2],
            (atom::IDENTICAL | atom::NOT_IDENTICAL, [_, _]) => &[Use::Borrow; 2],
            (atom::VAR | atom::NONVAR | atom::INTEGER | atom::ATOM, [_]) => &[Use::Borrow],
            (atom::ARRAY_SIZE, [_, _]) if self.db.keeps_builtin(self.module, goal.functor) => {
                &[Use::Borrow, Use::Any]
            }
            _ => &[],
        };
        let whole = self.build(goal.functor, &goal.args);
        let args =
            goal.args.iter().enumerate().map(|(n, &arg)| self.argument(arg, meta.get(n), whole, uses.get(n)));
        let args: Vec<Cell> = args.collect();
        self.emit(goal.functor, &args);
        if goal.functor == functor::IS {
            self.note_bound(goal.args[0]);
        }
    }

    fn argument(&mut self, arg: Cell, meta: Option<&MetaArg>, call: Cell, used: Option<&Use>) -> Cell {
        if meta == Some(&MetaArg::Goal(0)) && lambda(self.store, arg).is_none() {
            self.goal_argument(arg, call)
        } else {
            self.term(arg, used.copied().unwrap_or(Use::Any))
        }
    }

    /// Reads all the arguments, calls, and then stores the results from left to right.
    pub(super) fn moded_call(&mut self, signature: &Signature, args: &[Cell], wanted: &[Wanted]) {
        self.check_arguments(signature, args);
        let (meta, whole) = (meta_args(self.db, signature), self.build(signature.declared, args));
        let (mut pairs, mut targets, mut held) = (Vec::new(), Vec::<(Target, usize)>::new(), Vec::new());
        for (n, (&arg, parameter)) in args.iter().zip(signature.parameters.iter()).enumerate() {
            let lends = passes_arrays(self.db.declarations(), parameter);
            let pair = if parameter.mode != Mode::InOut {
                (self.argument(arg, meta.get(n), whole, lends.then_some(&Use::Borrow)), None)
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
            held.extend(lends.then_some((arg, pair.0, parameter.mode == Mode::InOut)));
            pairs.push(pair);
        }
        self.separate(&held);
        if self.style == Style::InPlace && !targets.is_empty() {
            let goals = direct_call(self.store, self.db, signature, &pairs);
            self.goals.extend(goals);
        } else {
            let goal = pair_goal(self.store, signature, &pairs);
            self.goals.push(goal);
        }
        for (target, n) in targets {
            let parameter = &signature.parameters[n];
            let holding = if passes_arrays(self.db.declarations(), parameter) {
                Holding::Owned
            } else {
                Holding::Shared
            };
            self.store_result(&target, pairs[n].1.unwrap_or(Cell::NIL), holding, Some(&parameter.kind), &[]);
        }
    }

    fn check_arguments(&mut self, signature: &Signature, args: &[Cell]) {
        let mut updated: Vec<(Cell, bool)> = Vec::new();
        for (&arg, parameter) in args.iter().zip(signature.parameters.iter()) {
            if matches!(parameter.mode, Mode::In | Mode::InOut) {
                self.require_value(arg, Problem::UnboundArgument(signature.declared));
            }
            if parameter.mode == Mode::In {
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

    /// Takes a snapshot where an array that the callee updates could reach it a second way. Each of `held`
    /// is a source argument, its value, and whether it is `inout`.
    fn separate(&mut self, held: &[(Cell, Cell, bool)]) {
        let place = |this: &Self, arg| {
            let (root, indices) = path(this.store, arg);
            (this.store.deref(root), indices.len())
        };
        for (n, &(arg, value, is_updated)) in held.iter().enumerate() {
            for &(other_arg, other, _) in held[..n].iter().filter(|other| is_updated || other.2) {
                let ((root, depth), (other_root, other_depth)) = (place(self, arg), place(self, other_arg));
                if root != other_root
                    || self.scope.holding(root) == Holding::Shared
                    || self.style != Style::InPlace
                {
                    continue;
                } else if depth == other_depth {
                    self.emit(functor::SHARE_IF_SAME, &[value, other]);
                } else {
                    self.share(if depth < other_depth { value } else { other });
                }
            }
        }
    }
}
