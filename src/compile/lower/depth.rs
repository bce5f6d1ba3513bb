//! Code that counts the depth of its calls, which runs only under `call_with_depth_limit/3`.
//!
//! A clause asks once how deep it is, and tells the depth of each call before making it. Nothing has to be undone
//! after a call, so a last call stays one.

use super::{Context, Lowering};
use crate::compile::ir::{Op, Step, Test};
use crate::compile::known::is_inline;
use crate::goals::{Construct, MetaArg, Role, is_control, is_fixed_body, role};
use crate::term::names::{atom, functor};
use crate::term::{Cell, Functor};

impl Lowering<'_, '_> {
    /// How much deeper than their clause the goals of a body are. `Goal :- Goal` is the call itself.
    pub(super) fn first_depth(&self, head: Cell, body: Cell) -> u32 {
        let is_itself = |(functor, _): (Functor, _)| is_inline(functor) && functor != functor::NOT;
        u32::from(
            !(self.compiler.sites.is_empty() && head == body && self.parts(head).is_some_and(is_itself)),
        )
    }

    /// Counts a goal, and gives the context of the goals inside it.
    pub(super) fn count(&mut self, functor: Functor, args: &mut [Cell], context: Context) -> Context {
        if self.depth.is_none() {
            return context;
        }
        let (db, deeper) = (self.compiler.db, Context { depth: context.depth + 1, ..context });
        let is_known = db.keeps_builtin(context.module, functor);
        if is_known && self.is_free(functor, args) {
            context
        } else if is_known && functor == functor::CALL && is_fixed_body(self.compiler.store, args[0]) {
            // A construct that is called is like a clause of its own.
            let (_, goal) = self.compiler.store.strip_module(context.module, args[0]);
            if !self.parts(goal).is_some_and(|(inner, _)| is_control(inner) || inner == functor::NOT) {
                return context;
            }
            self.step(context);
            deeper
        } else if functor.name() == atom::CALL || !self.is_hidden(functor, context) {
            self.step(context);
            let Some(kinds) = Construct::argument_kinds(functor).filter(|_| is_known && is_inline(functor))
            else {
                return context;
            };
            for (arg, _) in args.iter_mut().zip(&*kinds).filter(|&(_, &kind)| kind == MetaArg::Goal(0)) {
                *arg = self.build(functor::CALL, &[*arg]);
            }
            deeper
        } else {
            if !is_inline(functor) && !db.builtin(functor).is_some_and(|builtin| builtin.deterministic) {
                self.tell(functor::DEPTH_AT, context.depth.saturating_sub(1), context);
            }
            context
        }
    }

    /// Counts a call.
    pub(super) fn step(&mut self, context: Context) {
        self.tell(functor::DEPTH_STEP, context.depth, context);
    }

    fn tell(&mut self, functor: Functor, levels: u32, context: Context) {
        if let Some((own, builtin)) = self.depth.zip(self.compiler.db.builtin(functor)) {
            self.builtin(builtin.id, &[own, Cell::int(levels.into())], context);
        }
    }

    /// What asks for the clause's depth, if anything needs that.
    pub(super) fn depth_question(&self, site: u32) -> Option<Step<Cell>> {
        let own = self.depth.filter(|own| self.seen.contains(own))?;
        let id = self.compiler.db.builtin(functor::DEPTH)?.id;
        Some(Step { op: Op::Builtin { id, module: atom::SYSTEM, args: vec![own] }, site })
    }

    /// Whether a goal is no call. As in SWI-Prolog, control never is, and unification, identity and tests of type
    /// are only in a term that is called.
    fn is_free(&self, functor: Functor, args: &[Cell]) -> bool {
        let is_clause = self.compiler.key.functor.name() != atom::CALL;
        matches!(functor, functor::TRUE | functor::FAIL | functor::FALSE | functor::NOT)
            || role(functor).is_some_and(|role| role.shares_cut() || role == Role::Cut)
            || is_clause
                && matches!(
                    self.operation(functor, args),
                    Some(Op::Unify(..) | Op::Test(Test::Kind(..) | Test::Identical(..), _))
                )
    }

    /// Whether a goal is part of the work of a built-in or a translation, which no limit may stop halfway.
    fn is_hidden(&self, functor: Functor, context: Context) -> bool {
        let db = self.compiler.db;
        let is_internal = self.compiler.store.text(functor.name()).starts_with('$')
            && db.home(context.module, functor).is_none_or(|home| db.is_library(home));
        // State code calls through `'$passing'/2`. A wrapper, which has no site, only passes its call on.
        db.is_built_in(context.module) || is_internal && (functor != functor::PASSING || context.site == 0)
    }
}
