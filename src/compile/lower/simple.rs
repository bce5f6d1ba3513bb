//! Goals that have no goals in them.

use super::{Context, Lowering, Task};
use crate::code::BuiltinId;
use crate::compile::ir::{Callee, Op, Or, Test};
use crate::compile::known::operation;
use crate::db::Check;
use crate::term::names::functor;
use crate::term::{Cell, Functor};

/// The most arguments of a built-in that is run without a call.
const MOST_BUILTIN_ARGS: usize = 4;

impl Lowering<'_, '_> {
    pub(super) fn simple_goal(&mut self, functor: Functor, args: &[Cell], context: Context) {
        let db = self.compiler.db;
        let builtin = db.builtin(functor).filter(|it| it.deterministic && args.len() <= MOST_BUILTIN_ARGS);
        match (functor, args, builtin.map(|builtin| builtin.id)) {
            (functor::TRUE, ..) => {}
            (functor::FAIL | functor::FALSE, ..) => return self.emit(Op::Fail),
            (functor::CUT, ..) if context.cut == self.barrier && self.is_at_neck => self.emit(Op::NeckCut),
            (functor::CUT, ..) => self.emit(Op::Cut { level: context.cut }),
            (functor::UNIFY, &[a, b], _) => {
                self.emit(Op::Wake);
                self.unify(a, b, context);
            }
            (functor::DIFFERS, &[a, b], _) if self.may_close_cycle(a, b) => {
                if self.checks_occurs {
                    let unified = self.build(functor::UNIFY, args);
                    let goal = self.build(functor::NOT, &[unified]);
                    return self.then([Task::Goal(goal, context)]);
                }
                let shortcut = self.start_shortcut(functor, args, context);
                self.emit(Op::Test(Test::Differs(a, b), Or::Fail));
                self.end_shortcut(shortcut);
            }
            (functor::ARG, &[index, term, value], _) if self.may_close_cycle(term, value) => {
                let result = self.new_var();
                self.emit(Op::Arg { index, term, result });
                self.unify(result, value, context);
            }
            (functor::SET_ELEMENT, &[array, index, element, updated], _) => {
                let result = self.new_var();
                self.emit(Op::Assign { array, index, element, result });
                self.emit(Op::Share(result));
                self.unify(updated, result, context);
            }
            // A level that is not known here is taken to be the top.
            (functor::SHARE_WITHIN, &[term, level], _) => {
                self.emit(Op::ShareWithin { term, level: level.as_int().map_or(0, |level| level as u8) })
            }
            (functor::ANY_ELEMENT, &[array, index, result], _) if self.is_new(index) && array != index => {
                let value = (array.is_var() && result.is_immediate()).then_some(result);
                self.emit(Op::Scan { array, index, value });
                self.emit(Op::Element { array, index, result, enumerates: true });
            }
            _ if let Some(op) = self.operation(functor, args) => self.emit(op),
            (functor::BETWEEN, &[low, high, result], _) if self.is_only_result(args, result) => {
                self.emit(Op::Between { low, high, result })
            }
            (functor::MEMBER, &[result, list], _)
                if !db.is_watched() && self.depth.is_none() && !self.checks_occurs =>
            {
                let shortcut = self.start_shortcut(functor, args, context);
                self.emit(Op::Member { result, list });
                self.end_shortcut(shortcut);
            }
            (functor::FUNCTOR, &[term, name, arity], Some(id))
                if self.is_only_result(args, name) && self.is_only_result(args, arity) =>
            {
                self.emit(Op::Decompose { id, term, name, arity })
            }
            (functor::FUNCTOR, &[result, name, arity], Some(id)) if self.is_only_result(args, result) => {
                self.emit(Op::Compose { id, result, name, arity })
            }
            (functor::CHECK, &[value, check], Some(id))
                if let Some(shape) = Check::from_cell(check).and_then(|check| db.shape(check)) =>
            {
                self.only_if(Test::Misfits(shape, value), |this| this.builtin(id, args, context));
            }
            (.., Some(id)) => self.builtin(id, args, context),
            _ if let Some((_, number)) = self.again.filter(|&(again, _)| again == functor) => {
                let (callee, is_last) = (Callee::Loop(number), context.is_last);
                return self.emit(Op::Call { callee, args: args.into(), is_last });
            }
            _ => return self.own_goal(functor, args, context),
        }
        self.end_goal(context);
    }

    /// `( Test -> Then ; true )`
    pub(super) fn only_if(&mut self, test: Test<Cell>, then: impl FnOnce(&mut Self)) {
        let (other, end) = (self.new_point(), self.new_point());
        self.emit(Op::Fork(other));
        self.emit(Op::Test(test, Or::Point(other)));
        then(self);
        for op in [Op::Jump(end), Op::Otherwise(other), Op::Jump(end), Op::Join(end)] {
            self.emit(op);
        }
    }

    pub(super) fn builtin(&mut self, id: BuiltinId, args: &[Cell], context: Context) {
        self.emit(Op::Builtin { id, module: context.module, args: args.into() });
    }

    /// Whether an argument is a new variable that no other mentions.
    pub(super) fn is_only_result(&self, args: &[Cell], var: Cell) -> bool {
        let has_it = |&&arg: &&Cell| self.compiler.store.any_subterm(arg, |part| part == var);
        self.is_new(var) && args.iter().filter(has_it).count() == 1
    }

    pub(super) fn operation(&self, functor: Functor, args: &[Cell]) -> Option<Op<Cell>> {
        if let (functor::CONSTANT, &[number, result]) = (functor, args) {
            return Some(Op::Constant { result, number: number.as_int()?.try_into().ok()? });
        }
        operation(functor, args)
    }
}
