//! Calls: of plain predicates, and of those with modes.

use super::terms::Use;
use super::updates::Target;
use super::{Style, Translator, Wanted};
use crate::db::{Mode, Signature};
use crate::goals::MetaArg;
use crate::state::entries::{direct_call, meta_args, pair_goal, passes_arrays};
use crate::state::goals::{Goal, lambda, path};
use crate::state::mistakes::Problem;
use crate::state::numbers::compares;
use crate::state::scope::Holding;
use crate::term::Cell;
use crate::term::names::{atom, functor};

/// An argument of a call with modes: so many subscripts down from a root.
struct Passed {
    root: Cell,
    depth: usize,
    value: Cell,
    /// Whether the callee gets it without a snapshot.
    lends: bool,
    is_updated: bool,
}

impl Translator<'_> {
    pub(super) fn plain_call(&mut self, goal: &Goal) {
        let meta = self.db.argument_kinds(self.module, goal.functor).unwrap_or_default();
        let is_subscript = |term| self.store.is_struct(self.store.deref(term), functor::SUBSCRIPT);
        let uses: &[Use] = match (goal.functor.name(), &goal.args[..]) {
            (atom::UNIFY, &[element, value] | &[value, element])
                if is_subscript(element) && self.store.deref(value).is_immediate() =>
            {
                self.term_into(element, Use::Borrow, Some(self.store.deref(value)));
                return;
            }
            (atom::IS, [_, _]) => &[Use::Borrow, Use::Evaluate],
            _ if compares(goal.functor) => &[Use::Evaluate; 2],
            (atom::NEW_ARRAY, &[size, element, array])
                if self.db.keeps_builtin(self.module, goal.functor) =>
            {
                let args = [self.sizes(size), self.term(element, Use::Any), self.term(array, Use::Any)];
                return self.emit(goal.functor, &args);
            }
            (atom::IDENTICAL | atom::NOT_IDENTICAL, [_, _]) => &[Use::Borrow; 2],
            (atom::VAR | atom::NONVAR | atom::INTEGER | atom::ATOM, [_]) => &[Use::Borrow],
            (atom::ARRAY_SIZE, [_, _]) if self.db.keeps_builtin(self.module, goal.functor) => {
                &[Use::Borrow, Use::Any]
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
        let (mut pairs, mut targets, mut passed) = (Vec::new(), Vec::<(Target, usize)>::new(), Vec::new());
        for (n, (&arg, parameter)) in args.iter().zip(signature.parameters.iter()).enumerate() {
            let lends = passes_arrays(self.db.types(), parameter);
            let pair = if let Some(value) = with_goals[n] {
                (value, None)
            } else if self.is_evaluated_for(parameter, arg) {
                (self.evaluated(arg), None)
            } else if parameter.mode != Mode::InOut {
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
            let ((root, indices), is_updated) = (path(self.store, arg), parameter.mode == Mode::InOut);
            passed.push(Passed {
                root: self.store.deref(root),
                depth: indices.len(),
                value: pair.0,
                lends,
                is_updated,
            });
            pairs.push(pair);
        }
        if self.style == Style::InPlace {
            self.separate(&passed);
        }
        if self.style == Style::InPlace && !targets.is_empty() {
            let goals = direct_call(self.store, self.db, signature, &pairs);
            self.goals.extend(goals);
        } else {
            let goal = pair_goal(self.store, signature, &pairs);
            self.goals.push(goal);
        }
        for (target, n) in targets {
            let parameter = &signature.parameters[n];
            let holding =
                if passes_arrays(self.db.types(), parameter) { Holding::Owned } else { Holding::Shared };
            self.store_result(&target, pairs[n].1.unwrap_or(Cell::NIL), holding, Some(&parameter.kind), &[]);
        }
    }

    fn check_arguments(&mut self, signature: &Signature, args: &[Cell]) {
        let mut updated: Vec<(Cell, bool)> = Vec::new();
        for (&arg, parameter) in args.iter().zip(signature.parameters.iter()) {
            if matches!(parameter.mode, Mode::In | Mode::InOut) {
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

    /// Takes a snapshot where an array that the call updates could be reached a second way.
    fn separate(&mut self, passed: &[Passed]) {
        for (n, later) in passed.iter().enumerate().filter(|(_, later)| later.lends) {
            for earlier in passed[..n].iter().filter(|earlier| earlier.root == later.root) {
                let meets_in_callee = earlier.lends && (earlier.is_updated || later.is_updated);
                let is_stored_into = earlier.is_updated && later.is_updated && earlier.depth > later.depth;
                if (meets_in_callee || is_stored_into) && self.scope.holding(later.root) != Holding::Shared {
                    let (outer, inner) =
                        if later.depth < earlier.depth { (later, earlier) } else { (earlier, later) };
                    let around =
                        (outer.depth..inner.depth).try_fold(inner.value, |part, _| self.array_of(part));
                    self.emit(functor::SHARE_IF_SAME, &[outer.value, around.unwrap_or(outer.value)]);
                }
            }
        }
    }

    /// The array that an element has just been read from.
    fn array_of(&self, element: Cell) -> Option<Cell> {
        self.goals.iter().rev().find_map(|&goal| {
            let read = |functor| self.store.args_of(goal, functor);
            let [array, _, found] = read(functor::ELEMENT).or_else(|| read(functor::ANY_ELEMENT))?;
            (found == element).then_some(array)
        })
    }
}
