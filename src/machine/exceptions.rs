//! `catch/3`, `throw/1` and cleanup handlers.
//!
//! Each catch and each handler is a choice point, so cutting and backtracking remove them for free.

use super::stack::{BASE, choice, level, saved_index};
use super::view::ChoiceKind;
use super::{Flow, Machine, Outcome, Pc, Services};
use crate::code::{Instruction, Offset, Reg, Register};
use crate::error::{Exception, Formal, Raised};
use crate::term::names::{atom, functor};
use crate::term::{Cell, Exhausted, Stored};

/// The registers that a cleanup choice point saves.
const HANDLER: usize = 0;
pub(super) const OUTER_CLEANUP: usize = 1;
const BALL: usize = 2;
/// Whether a ball is on its way to it, and the catches before it that had exited are out of the way.
const IS_DOOMED: usize = 3;

impl<S: Services> Machine<S> {
    #[inline(always)]
    pub(super) fn enter_catch(&mut self, pc: Pc, saved: u16, alternative: Offset, exited: Register) -> Pc {
        let var = self.store.new_var();
        self.set(exited, var);
        self.push_choice(saved.into(), pc.jump(alternative));
        pc.next()
    }

    #[inline(never)]
    pub(super) fn exit_catch(&mut self, pc: Pc, level: Reg) -> Pc {
        let level = self.read(level).index();
        if level == self.choice {
            self.pop_choice();
        } else if level >= BASE
            && let Some(exited) = self.active_catch(level)
        {
            self.store.bind_unchecked(exited, Cell::NIL);
        }
        pc.next()
    }

    /// Pushes the choice point of a `catch/3` in a continuation, and gives its level. One more keeps the end of the catch
    /// from popping it, so that a cut in the continuation has somewhere to go back to, before that and after.
    pub(super) fn catch_again(&mut self, alternative: Pc, saved: usize) -> usize {
        if let Instruction::Caught { exited, .. } = *alternative.instruction() {
            let var = self.store.new_var();
            self.set(exited, var);
        }
        self.push_choice(saved, alternative);
        self.push_choice(0, Pc::disarmed());
        self.previous_choice()
    }

    /// If a choice point is that of a `catch/3` whose goal is running, the variable that its exit binds.
    pub(super) fn active_catch(&self, level: usize) -> Option<Cell> {
        let choice = self.choice_at(level);
        let ChoiceKind::Catch { exited, .. } = choice.kind() else { return None };
        Some(self.store.deref(choice.saved(exited.0.into()))).filter(|exited| exited.is_var())
    }

    #[cold]
    #[inline(never)]
    pub(super) fn raise(&mut self, exception: Exception) -> Pc {
        self.raise_from(None, exception)
    }

    /// Raises an exception in the clause that an instruction belongs to.
    #[cold]
    #[inline(never)]
    pub(super) fn raise_at(&mut self, site: Pc, exception: Exception) -> Pc {
        self.raise_from(Some(site), exception)
    }

    fn raise_from(&mut self, site: Option<Pc>, exception: Exception) -> Pc {
        let ball = match exception.into_raised() {
            Raised::Ball(ball) => ball,
            // A fault in the input would be of little use without its message, which says where.
            Raised::Error { formal, culprit: Some(culprit), ref message }
                if self.store.is_iso()
                    && !matches!(
                        (&formal, message),
                        (Formal::Syntax(_), _) | (Formal::Representation("character"), Some(_))
                    ) =>
            {
                formal.into_bare_ball(&mut self.store, culprit)
            }
            Raised::Error { formal, culprit, message } => {
                formal.into_ball(&mut self.store, culprit, message.as_deref())
            }
            Raised::Exhausted(Exhausted::Memory) => return self.out_of_memory(site),
            Raised::Exhausted(Exhausted::Alarm) => {
                let inferences = self.inferences();
                let name = self.store.budget.alarms.ring(inferences);
                self.store.atom(name)
            }
            Raised::Exhausted(exhausted) => return self.stop(Outcome::Exhausted(exhausted)),
            Raised::Halt(status) => return self.stop(Outcome::Halt(status)),
        };
        match self.store.save_constrained(ball) {
            // An error may name a goal that is vouched for, and a tenant may catch it.
            Ok(ball) if let Some(key) = self.db.seal().map(|seal| seal.key) => {
                self.unwind(site, ball.without(key))
            }
            Ok(ball) => self.unwind(site, ball),
            Err(exhausted) => self.raise_from(site, exhausted.into()),
        }
    }

    /// Raises a resource error, which names the predicate that is recursing.
    pub(super) fn out_of_memory(&mut self, site: Option<Pc>) -> Pc {
        if self.store.budget.binding_quota().is_some() {
            return self.stop(Outcome::Exhausted(Exhausted::Memory));
        }
        let culprit = self.recursing(site);
        let message = format!("the limit is {} MB", self.store.budget.engine_limit() >> 20);
        let ball = Formal::Resource("memory").into_ball(&mut self.store, culprit, Some(&message));
        self.allow_recovery();
        self.raise_from(site, Raised::Ball(ball).into())
    }

    /// Goes to the newest catch or cleanup handler. A catch that does not match throws the ball on.
    fn unwind(&mut self, site: Option<Pc>, ball: Stored) -> Pc {
        let handles = |&level: &usize| level == self.cleanup || self.active_catch(level).is_some();
        let level = self.choices().map(|choice| choice.level).find(handles);
        self.note_backtrace(site, level.unwrap_or(0));
        self.system.unwind(level.unwrap_or(0));
        let Some(level) = level else { return self.stop(Outcome::Exception(ball)) };
        while self.bags.pop_if(|open| open.level >= level).is_some() {}
        self.doubts.drop_above(level);
        self.drop_choices_to(level);
        self.disarm_exited_catches();
        let choice = self.choice_at(level);
        let (kind, alternative) = (choice.kind(), choice.alternative());
        self.restore_all();
        self.pop_choice();
        self.heed_depth_bound();
        self.count_memory();
        let ball = self.store.load_regardless(&ball);
        if let ChoiceKind::Catch { ball: register, .. } = kind {
            self.set(register, ball);
            return alternative.next();
        }
        self.trace.wait_for_cleanup();
        let told = self.store.compound(functor::UNIFY, &[self.choice_at(level).saved(BALL), ball]);
        let steps = [self.store.compound(functor::IGNORE, &[told]), self.take_handler(level)];
        let parts = [self.store.compound(functor::COMMA, &steps), self.store.new_var(), atom::TRUE.cell()];
        let parts = [
            self.store.compound(functor::CATCH, &parts),
            self.store.compound(functor::THROW_AFTER_CLEANUP, &[ball]),
        ];
        let goal = self.store.compound(functor::COMMA, &parts);
        self.call_next(goal)
    }

    /// Going back to a cleanup handler undoes the exits of the catches around it, which must not take the ball
    /// when it is thrown on. Each choice point is looked at once for each ball.
    fn disarm_exited_catches(&mut self) {
        let (mut level, mut cleanup) = (self.choice, self.cleanup);
        while level != BASE && self.active_catch(level).is_none() {
            if level == cleanup {
                if self.choice_at(level).saved(IS_DOOMED) == atom::TRUE.cell() {
                    return;
                }
                self.poke(saved_index(level, IS_DOOMED), atom::TRUE.cell());
                cleanup = self.choice_at(level).saved(OUTER_CLEANUP).index();
            } else if let ChoiceKind::Catch { .. } = self.choice_at(level).kind() {
                self.set_alternative(level, Pc::disarmed());
            }
            level = self.field(level, choice::PREVIOUS);
        }
    }

    /// Leaves a choice point that runs a handler when it is removed, in whatever way. If that is by an
    /// exception, `ball` is unified with it first.
    pub fn push_cleanup(&mut self, handler: Cell, ball: Cell) {
        (self.registers[HANDLER], self.registers[BALL]) = (handler, ball);
        self.registers[OUTER_CLEANUP] = Cell::count(self.cleanup);
        self.registers[IS_DOOMED] = atom::FALSE.cell();
        self.push_choice(4, Pc::cleanup());
        self.cleanup = self.choice;
    }

    /// The goal to run now, if the goal that the newest handler guards has left no choice point.
    pub fn exit_cleanup(&mut self) -> Option<Cell> {
        let is_due = self.cleanup == self.choice && self.is_leaving_clause_of(self.choice);
        is_due.then(|| self.cut_for_handlers(self.previous_choice()))
    }

    /// Whether this is the last call of the clause that pushed a choice point. Only then is it sure that
    /// no cut is still to go back to it.
    fn is_leaving_clause_of(&self, level: usize) -> bool {
        let owner = self.choice_at(level).caller().frame;
        owner != 0 && self.frame_at(owner).caller() == self.caller()
    }

    /// The goal that runs the handler of the newest cleanup choice point, which is being removed.
    pub(super) fn take_handler(&mut self, level: usize) -> Cell {
        self.cleanup = self.choice_at(level).saved(OUTER_CLEANUP).index();
        let handler = self.store.compound(functor::IGNORE, &[self.choice_at(level).saved(HANDLER)]);
        self.unbounded(handler)
    }

    /// Cuts back to a choice point, and gives the goal that runs the handlers that it cut.
    pub(super) fn cut_for_handlers(&mut self, level: usize) -> Cell {
        let mut goal = atom::TRUE.cell();
        while self.cleanup > level {
            let parts = [goal, self.take_handler(self.cleanup)];
            goal = self.store.compound(functor::COMMA, &parts);
        }
        self.drop_choices_to(level);
        goal
    }

    #[cold]
    #[inline(never)]
    pub(super) fn cut_through_cleanups(&mut self, pc: Pc, level: usize) -> Pc {
        if level < BASE {
            return self.cut_to_nothing(pc, level);
        }
        // What `undo/1` has left waits for backtracking, so it is put back, from the oldest on.
        let (mut goal, mut kept) = (atom::TRUE.cell(), atom::TRUE.cell());
        while self.cleanup > level {
            let (_, handler) =
                self.store.strip_module(atom::USER, self.choice_at(self.cleanup).saved(HANDLER));
            let due = self.take_handler(self.cleanup);
            if let Some(undone) = self.store.args_of::<1>(handler, functor::UNDO) {
                let parts = [self.store.compound(functor::UNDO_LATER, &undone), kept];
                kept = self.store.compound(functor::COMMA, &parts);
            } else {
                goal = self.store.compound(functor::COMMA, &[goal, due]);
            }
        }
        self.drop_choices_to(level);
        if kept != atom::TRUE.cell() {
            goal = self.store.compound(functor::COMMA, &[goal, kept]);
        }
        self.call_out(pc.next(), goal)
    }

    /// A cut of either kind, in a frame that has been put back.
    #[cold]
    pub(super) fn cut_to_nothing(&mut self, pc: Pc, level: usize) -> Pc {
        if level != level::REFUSED {
            return pc.next();
        }
        let refusal = S::refused_cut(self);
        self.raise_at(pc, refusal)
    }

    /// Backtracks to a choice point, after the handlers of the newer ones.
    pub fn fail_back_to(&mut self, level: usize) -> Flow {
        let own = self.choices().map(|choice| choice.level).find(|&own| own <= level).unwrap_or(BASE);
        self.doubts.drop_above(own);
        match self.cut_for_handlers(own) {
            none if none == atom::TRUE.cell() => Flow::Fail,
            handlers => Flow::Call(self.store.compound(functor::COMMA, &[handlers, atom::FAIL.cell()])),
        }
    }

    #[cold]
    pub(super) fn fail_through_cleanup(&mut self) -> Pc {
        self.restore_all();
        let parts = [self.cut_for_handlers(self.previous_choice()), atom::FAIL.cell()];
        let goal = self.store.compound(functor::COMMA, &parts);
        self.call_next(goal)
    }
}
