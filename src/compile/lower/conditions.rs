//! Conditions that need no choice point, because they have nothing to undo when they do not hold.

use super::{Context, Lowering, Shortcut, TRUE};
use crate::compile::ir::{Op, Or, Point, Step, Test};
use crate::term::names::{atom, functor};
use crate::term::{Cell, View};

/// The most goals in such a condition.
const MOST_TESTS: usize = 64;

impl Lowering<'_, '_> {
    /// Lowers a condition to jumps to `otherwise`, if it can be.
    pub(super) fn tests(&mut self, condition: Cell, context: Context, otherwise: Point) -> Option<()> {
        let start = self.steps.len();
        let is_shortcut = self.each_test(condition, context, Or::Point(otherwise))?;
        self.site = context.site;
        if is_shortcut {
            let (verdict, end) = (self.new_var(), self.new_point());
            let parts = [condition, self.build(functor::UNIFY, &[verdict, TRUE])];
            let parts = [self.build(functor::IF, &parts), atom::TRUE.cell()];
            let goal = self.build(functor::OR, &parts);
            let op = Op::Shortcut { goal, module: context.module, verdict: Some((verdict, otherwise)), end };
            self.steps.insert(start, Step { op, site: context.site });
            self.end_shortcut(Shortcut { goal, end });
        }
        Some(())
    }

    /// Returns whether a test is inlined, or takes the flag `occurs_check` to be off.
    fn each_test(&mut self, condition: Cell, context: Context, or: Or) -> Option<bool> {
        let (mut goals, mut is_shortcut) = (vec![(condition, context.site)], false);
        for _ in 0..MOST_TESTS {
            let Some((goal, site)) = goals.pop() else { return Some(is_shortcut) };
            let (functor, args) =
                self.parts(goal).filter(|&(f, _)| self.compiler.db.keeps_builtin(context.module, f))?;
            if matches!(functor, functor::COMMA | functor::TRUE) {
                goals.extend(self.goals_in(goal).into_iter().rev().map(|goal| (goal, site)));
                continue;
            }
            let site = self.site_of(goal, site);
            self.site = site;
            let Some(op) = self.operation(functor, &args) else {
                let callee = self.inlining(functor, &args, Context { site, ..context })?;
                goals.push((Some(callee.body).filter(|_| callee.pairs.is_empty())?, callee.site));
                is_shortcut = true;
                continue;
            };
            if let Op::Unify(a, b) | Op::Test(Test::Differs(a, b), _) = op
                && self.may_close_cycle(a, b)
            {
                is_shortcut = Some(true).filter(|_| !self.checks_occurs)?;
            }
            match op {
                Op::Test(test, _) => self.emit(Op::Test(test, or)),
                Op::Share(_) | Op::ShareWithin { .. } => self.emit(op),
                Op::Is { result, .. }
                | Op::Constant { result, .. }
                | Op::Element { result, enumerates: false, .. }
                    if self.is_new(result) =>
                {
                    self.emit(op);
                }
                // A binding is safe where nothing after it can fail.
                Op::Unify(a, b) if goals.is_empty() => self.last_unification(a, b, or)?,
                Op::Element { array, index, result: value, enumerates: false }
                    if goals.is_empty() && value.is_immediate() =>
                {
                    let result = self.new_var();
                    self.emit(Op::Element { array, index, result, enumerates: false });
                    self.emit(Op::Test(Test::Matches(result, value), or));
                }
                _ => return None,
            }
        }
        None
    }

    fn last_unification(&mut self, a: Cell, b: Cell, or: Or) -> Option<()> {
        let (var, other) = if a.is_immediate() || !a.is_var() && b.is_var() { (b, a) } else { (a, b) };
        match self.compiler.store.view(other) {
            _ if other.is_immediate() => self.emit(Op::Test(Test::Matches(var, other), or)),
            _ if !var.is_var() || self.is_new(var) => return None,
            View::Var(_) if !self.is_new(other) => self.emit(Op::Test(Test::Unifies(var, other), or)),
            View::Compound(functor, args)
                if args.iter().all(|&arg| self.is_new(self.compiler.store.deref(arg)))
                    && self.compiler.store.variables(other).len() == args.len() =>
            {
                self.emit(Op::Test(Test::Fits(var, functor), or));
                self.emit(Op::Unify(var, other));
            }
            _ => return None,
        }
        Some(())
    }
}
