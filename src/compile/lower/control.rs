//! Control constructs, which become jumps, choice points and cuts.

use super::{Context, Loop, Lowering, TRUE, Task};
use crate::code::MAX_PREDICATE_ARITY;
use crate::compile::ir::{Callee, Op};
use crate::compile::known::loop_functor;
use crate::db::{Key, Passing};
use crate::goals::{is_fixed_body, role};
use crate::term::names::{atom, functor};
use crate::term::{Cell, Functor};

const FAIL: Cell = atom::FAIL.cell();

impl Lowering<'_, '_> {
    /// A goal argument, as a body that can stand in place of the call. Its cut is still to be made local.
    fn argument(&mut self, goal: Cell) -> Cell {
        if is_fixed_body(self.compiler.store, goal) { goal } else { self.build(functor::CALL, &[goal]) }
    }

    /// Lowers a goal that has goals in it. Returns whether it was one.
    pub(super) fn control(&mut self, goal: Cell, functor: Functor, args: &[Cell], context: Context) -> bool {
        if role(functor).is_none() {
            return self.construct(functor, args, context);
        }
        // Code that counts depth has wrapped some.
        let as_reference =
            |(&arg, reference)| if self.compiler.store.deref(reference) == arg { reference } else { arg };
        let args: Vec<Cell> = args.iter().zip(self.goals_in(goal)).map(as_reference).collect();
        self.construct(functor, &args, context)
    }

    fn construct(&mut self, functor: Functor, args: &[Cell], context: Context) -> bool {
        match (functor, args) {
            (functor::COMMA, &[a, b]) if self.has_dollar(a, context) => self.with_dollar(a, b, context),
            (functor::DOLLAR, _) => self.then([Task::Goal(atom::CUT.cell(), context)]),
            (functor::COMMA, &[a, b]) => self.then([Task::Goal(a, context.inner()), Task::Goal(b, context)]),
            (functor::OR, &[a, b]) => self.disjunction(a, b, context),
            (functor::IF, &[test, then]) => self.if_then_else([test, then, FAIL], context),
            (functor::SOFT_IF, &[test, then]) => {
                let level = self.new_var();
                self.then([
                    context.emit(Op::MarkChoice { level }),
                    Task::Goal(test, context.opaque(level)),
                    Task::Goal(then, context),
                ]);
            }
            (functor::NOT | functor::NEGATION | functor::ONCE | functor::IGNORE, &[goal]) => {
                let (then, otherwise) = match functor {
                    functor::ONCE => (TRUE, FAIL),
                    functor::IGNORE => (TRUE, TRUE),
                    _ => (FAIL, TRUE),
                };
                let test = self.argument(goal);
                self.if_then_else([test, then, otherwise], context);
            }
            (functor::FORALL, &[generator, test]) => {
                let before = self.new_var();
                self.negations.push(before);
                let next = [self.build(functor::HEED, &[before]), FAIL];
                let holds = [self.argument(test), self.build(functor::COMMA, &next)];
                let refutes = [self.build(functor::IF, &holds), TRUE];
                let parts = [self.build(functor::CALL, &[generator]), self.build(functor::OR, &refutes)];
                let counterexample = self.build(functor::COMMA, &parts);
                self.choose([counterexample, FAIL, TRUE], before, context);
            }
            (functor::HEED, &[level]) if self.negations.contains(&level) => self.emit(Op::Heed { level }),
            (functor::CALL, &[goal]) if is_fixed_body(self.compiler.store, goal) => {
                let level = self.new_var();
                self.then([
                    context.emit(Op::MarkChoice { level }),
                    Task::Goal(goal, Context { cut: level, ..context }),
                ]);
            }
            (functor::FINDALL, &[template, goal, list]) => {
                if let Some(check) = self
                    .compiler
                    .db
                    .builtin(functor::CHECK_BAG)
                    .filter(|_| !self.is_new(self.compiler.store.deref(list)))
                {
                    self.emit(Op::Builtin { id: check.id, module: context.module, args: vec![list] });
                }
                self.findall([template, goal, list, Cell::NIL], context)
            }
            (functor::FINDALL_TAIL, &[template, goal, list, tail]) => {
                self.findall([template, goal, list, tail], context)
            }
            (functor::CATCH, &[goal, catcher, recovery]) => self.catch(goal, catcher, recovery, context),
            (functor::TRANSPARENT, &[goal]) => self.call_transparent(goal, context),
            (functor::LOOP, &[head, body, start])
                if loop_functor(self.compiler.store, head, start).is_some() =>
            {
                let callee = Callee::Loop(self.compiler.loops.len());
                self.compiler.loops.push(Loop {
                    module: context.module,
                    clause: [head, body],
                    site: context.site,
                });
                let (_, args) = self.parts(start).unwrap_or((functor, Vec::new()));
                self.emit(Op::Call { callee, args, is_last: context.is_last });
            }
            (functor::PASSING, &[goal, passing])
                if passing.is_int()
                    && let Some((functor, args)) =
                        self.parts(goal).filter(|(_, args)| args.len() <= MAX_PREDICATE_ARITY) =>
            {
                let key = Key { passing: Passing::from_cell(passing), ..Key::new(context.module, functor) };
                self.call(key, &args, context);
            }
            _ => return false,
        }
        true
    }

    /// Schedules two branches, the second of which starts with `start`, and their meeting.
    fn branches(&mut self, first: Cell, start: Task, second: Cell, context: Context) {
        let end = self.new_point();
        let (first, second) = (Task::Goal(first, context), Task::Goal(second, context));
        if context.is_last {
            self.then([first, start, second]);
        } else {
            let jump = || context.emit(Op::Jump(end));
            self.then([first, jump(), start, second, jump(), context.emit(Op::Join(end))]);
        }
    }

    fn disjunction(&mut self, either: Cell, or: Cell, context: Context) {
        if let Some([test, then]) = self.compiler.store.references_in(either, functor::IF) {
            return self.if_then_else([test, then, or], context);
        }
        // A test before a cut is a condition.
        if let Some([test, then]) = self.compiler.store.references_in(either, functor::COMMA)
            && self
                .compiler
                .store
                .args_of(then, functor::COMMA)
                .map_or(self.compiler.store.deref(then), |[first, _]| first)
                == atom::CUT.cell()
            && self.parts(test).is_some_and(|(functor, args)| self.operation(functor, &args).is_some())
        {
            return self.if_then_else([test, then, or], context);
        }
        let (other, before) = (self.new_point(), self.new_var());
        self.emit(Op::Try { otherwise: other, level: before });
        let soft = self.compiler.store.references_in(either, functor::SOFT_IF);
        self.branches(soft.map_or(either, |[_, then]| then), context.emit(Op::Else(other)), or, context);
        if let Some([test, _]) = soft {
            let (level, cut) = (self.new_var(), self.new_var());
            self.then([
                context.emit(Op::MarkChoice { level }),
                context.emit(Op::MarkChoice { level: cut }),
                Task::Goal(test, context.opaque(cut)),
                context.emit(Op::SoftCut { level }),
            ]);
        }
    }

    fn if_then_else(&mut self, parts: [Cell; 3], context: Context) {
        let before = self.new_var();
        self.choose(parts, before, context);
    }

    /// `before` is for the level at the start.
    fn choose(&mut self, [test, then, otherwise]: [Cell; 3], before: Cell, context: Context) {
        let (other, start) = (self.new_point(), self.steps.len());
        self.emit(Op::Fork(other));
        if self.depth.is_none() && self.tests(test, context, other).is_some() {
            return self.branches(then, context.emit(Op::Otherwise(other)), otherwise, context);
        }
        self.steps.truncate(start);
        self.site = context.site;
        let level = self.new_var();
        if self.compiler.store.deref(otherwise) == FAIL {
            self.emit(Op::MarkChoice { level: before });
            self.then([
                Task::Goal(test, context.opaque(before)),
                context.emit(Op::Cut { level: before }),
                Task::Goal(then, context),
            ]);
        } else {
            self.emit(Op::Try { otherwise: other, level: before });
            self.branches(then, context.emit(Op::Else(other)), otherwise, context);
            self.then([context.emit(Op::Cut { level: before })]);
            if self.compiler.store.deref(then) == FAIL {
                self.then([context.emit(Op::Refute { level: before })]);
            }
            self.then([context.emit(Op::MarkChoice { level }), Task::Goal(test, context.opaque(level))]);
        }
    }

    fn findall(&mut self, [template, goal, list, tail]: [Cell; 4], context: Context) {
        let (done, before, level, goal) =
            (self.new_point(), self.new_var(), self.new_var(), self.argument(goal));
        self.then([
            context.emit(Op::OpenBag),
            context.emit(Op::Try { otherwise: done, level: before }),
            context.emit(Op::MarkChoice { level }),
            Task::Goal(goal, context.opaque(level)),
            context.emit(Op::AddToBag(template)),
            context.emit(Op::Else(done)),
            context.emit(Op::CloseBag { result: list, tail }),
            Task::Goal(TRUE, context),
        ]);
    }

    /// An abort goes on after the recovery, so that no catch-all ends it.
    fn recovery(&mut self, catcher: Cell, recovery: Cell, ball: Cell) -> Cell {
        let (plain, catcher) = (self.build(functor::CALL, &[recovery]), self.compiler.store.deref(catcher));
        if !catcher.is_var() && catcher != atom::ABORTED.cell() {
            return plain;
        }
        let is_abort = self.build(Functor::new(atom::IDENTICAL, 2), &[ball, atom::ABORTED.cell()]);
        let parts = [is_abort, self.build(functor::ABORT_AFTER, &[recovery])];
        let parts = [self.build(functor::IF, &parts), plain];
        self.build(functor::OR, &parts)
    }

    fn catch(&mut self, goal: Cell, catcher: Cell, recovery: Cell, context: Context) {
        let (caught, goal) = (self.new_point(), self.argument(goal));
        let [exited, level, cut, ball] = [(); 4].map(|()| self.new_var());
        let parts = [self.build(functor::UNIFY, &[ball, catcher]), self.recovery(catcher, recovery, ball)];
        let parts = [self.build(functor::IF, &parts), self.build(functor::RETHROW, &[ball])];
        let handler = self.build(functor::OR, &parts);
        self.emit(Op::Catch { caught, exited });
        self.branches(TRUE, context.emit(Op::Caught { point: caught, exited, ball }), handler, context);
        self.then([
            context.emit(Op::MarkChoice { level }),
            context.emit(Op::MarkChoice { level: cut }),
            Task::Goal(goal, context.opaque(cut)),
            context.emit(Op::ExitCatch { level }),
        ]);
    }
}
