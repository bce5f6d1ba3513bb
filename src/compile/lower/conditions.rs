//! Conditions that need no choice point, because they have nothing to undo when they do not hold.

use super::{Context, Lowering};
use crate::compile::ir::{Kind, Or, Test};
use crate::term::names::functor;
use crate::term::{Cell, View};

/// The most goals in such a condition.
const MOST_TESTS: usize = 64;

impl Lowering<'_, '_> {
    /// Lowers a condition to jumps, if it can be.
    pub(super) fn tests(&mut self, condition: Cell, context: Context, or: Or) -> Option<()> {
        let mut goals = vec![(condition, context.site)];
        for _ in 0..MOST_TESTS {
            let Some((goal, site)) = goals.pop() else { return Some(()) };
            self.site = site;
            let (functor, args) =
                self.parts(goal).filter(|&(f, _)| self.compiler.db.keeps_builtin(context.module, f))?;
            if matches!(functor, functor::COMMA | functor::TRUE) {
                goals.extend(args.iter().rev().map(|&goal| (goal, site)));
                continue;
            }
            let Some(op) = self.operation(functor, &args) else {
                let callee = self.inlining(functor, &args, Context { site, ..context })?;
                goals.push((Some(callee.body).filter(|_| callee.pairs.is_empty())?, callee.site));
                continue;
            };
            match (op.kind, op.args.as_slice()) {
                _ if self.needs_occurs_check(functor, &args) => return None,
                (Kind::Test(test, _), _) => self.emit(Kind::Test(test, or), &args),
                (Kind::Share, _) => self.push(op),
                (Kind::Is | Kind::Constant(_), &[result, ..])
                | (Kind::Element { enumerates: false }, &[.., result])
                    if self.is_new(result) =>
                {
                    self.push(op);
                }
                // A binding is safe where nothing after it can fail.
                (Kind::Unify, &[a, b]) if goals.is_empty() => self.last_unification(a, b, or)?,
                (Kind::Element { enumerates: false }, &[array, index, value])
                    if goals.is_empty() && value.is_immediate() =>
                {
                    let element = self.new_var();
                    self.emit(op.kind, &[array, index, element]);
                    self.emit(Kind::Test(Test::Matches, or), &[element, value]);
                }
                _ => return None,
            }
        }
        None
    }

    fn last_unification(&mut self, a: Cell, b: Cell, or: Or) -> Option<()> {
        let (var, other) = if a.is_immediate() || !a.is_var() && b.is_var() { (b, a) } else { (a, b) };
        match self.compiler.store.view(other) {
            _ if other.is_immediate() => self.emit(Kind::Test(Test::Matches, or), &[var, other]),
            _ if !var.is_var() || self.is_new(var) => return None,
            View::Var(_) if !self.is_new(other) => self.emit(Kind::Test(Test::Unifies, or), &[var, other]),
            View::Compound(functor, args)
                if args.iter().all(|&arg| self.is_new(self.compiler.store.deref(arg)))
                    && self.compiler.store.variables(other).len() == args.len() =>
            {
                self.emit(Kind::Test(Test::Fits(functor), or), &[var]);
                self.emit(Kind::Unify, &[var, other]);
            }
            _ => return None,
        }
        Some(())
    }
}
