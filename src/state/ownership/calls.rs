//! Calls and loops, which pass their arguments in the way that copies least.

use super::Ownership;
use super::holdings::{Holding, Way};
use crate::db::{Mode, Pass, Passing, Type};
use crate::goals::{is_control, role};
use crate::state::goals::lambda;
use crate::term::names::{atom, functor};
use crate::term::{Cell, Functor, Store};

impl Ownership<'_> {
    /// Emits a call that may pass owned arrays. Returns whether it was one.
    pub(super) fn call(&mut self, goal: Cell, functor: Functor, args: &[Cell]) -> bool {
        if let Some((_, passes, _)) = self.again.clone().filter(|(again, ..)| *again == functor) {
            let wanted = self.wanted(args, goal, &vec![true; args.len()]);
            if let Some((.., all)) = &mut self.again {
                all.iter_mut().zip(wanted).for_each(|(all, wanted)| *all = widest(*all, wanted));
            }
            self.pass(args, &passes, goal);
            self.goals.push(goal);
            return true;
        }
        let is_call = functor.name() == atom::CALL;
        if !is_call && self.is_library(functor) && self.lend_to_goals(functor, args) {
            return true;
        } else if self.db.builtin(functor).is_some() || role(functor).is_some() || is_control(functor) {
            return false;
        }
        let mut open = self.open_arguments(functor, args.len());
        if let Some(closure) = open.first_mut().filter(|_| is_call) {
            *closure = false;
        }
        let passes = self.wanted(args, goal, &open);
        // An element is seldom an array, so it alone is no reason to compile a predicate again.
        let is_element = |var| {
            let within = self.holdings.value(var).and_then(|value| self.holdings.origin(value).within);
            matches!(within, Some((_, Way::Element(_))))
        };
        let is_held =
            |(&arg, pass): (&Cell, &Pass)| matches!(pass, Pass::Lent(_) | Pass::Taken(_)) && !is_element(arg);
        let may_pass_on = is_call || !self.is_plain_library(functor);
        let is_worthwhile =
            args.iter().zip(&passes).any(is_held) && may_pass_on || self.reaches_arrays(functor);
        if !is_worthwhile || Passing::of(&passes).is_plain() {
            return false;
        }
        self.pass(args, &passes, goal);
        self.emit(functor::PASSING, &[goal, Passing::of(&passes).to_cell()]);
        true
    }

    /// Which arguments of a call may have arrays, by their number and their declared types.
    fn open_arguments(&self, functor: Functor, arity: usize) -> Vec<bool> {
        let db = self.db.unnoted();
        let signature = db.home(self.module, functor).and_then(|home| db.pair_form(home, functor));
        let declared = signature.into_iter().flat_map(|(_, it)| it.parameters.iter()).flat_map(|parameter| {
            let is_open = matches!(
                db.types().unfold(&parameter.kind),
                Type::Term | Type::Array { .. } | Type::Compound(..)
            );
            std::iter::repeat_n(is_open, 1 + usize::from(parameter.mode == Mode::InOut))
        });
        let each = declared.chain(std::iter::repeat(true)).take(arity).enumerate();
        each.map(|(position, is_open)| is_open && arity - position <= Passing::MOST).collect()
    }

    /// How a goal would best pass each argument.
    fn wanted(&self, args: &[Cell], goal: Cell, open: &[bool]) -> Vec<Pass> {
        let best = |(&arg, &is_open): (&Cell, &bool)| {
            let shallow = self.shallow_vars(arg, Store::HOLDER_DEPTH, goal);
            let held =
                shallow.iter().filter_map(|&(var, level)| Some((var, level + self.holdings.depth(var)?)));
            let depth = held.clone().map(|(_, depth)| depth.min(Store::HOLDER_DEPTH)).max();
            match (self.holdings.get(arg), depth.or(self.holdings.depth(arg))) {
                _ if !is_open => Pass::Shared,
                (None, _) if self.is_unbound(arg, goal) => Pass::Given(Store::HOLDER_DEPTH),
                (Some(Holding::Promised(depth)), _) if self.is_unbound(arg, goal) => Pass::Given(depth),
                (_, Some(depth))
                    if held.clone().any(|(var, _)| self.is_last_holder(var, goal, None, true)) =>
                {
                    Pass::Taken(depth)
                }
                (_, depth) => depth.map_or(Pass::Shared, Pass::Lent),
            }
        };
        args.iter().zip(open).map(best).collect()
    }

    /// Shares what has to be, for a goal to pass its arguments in this way.
    fn pass(&mut self, args: &[Cell], passes: &[Pass], goal: Cell) {
        for (&arg, &pass) in args.iter().zip(passes) {
            match pass {
                Pass::Shared => self.escape(arg),
                Pass::Taken(depth) => _ = self.pack(arg, depth, goal, None),
                Pass::Lent(depth) => {
                    let mut shallow = self.shallow_vars(arg, depth, arg);
                    shallow.retain(|&(var, _)| self.holdings.value(var).is_some());
                    self.escape_but(arg, &shallow);
                    shallow.into_iter().for_each(|(var, level)| self.share_from(var, depth - level + 1));
                }
                Pass::Given(_) => {}
            }
        }
        for (&arg, &pass) in args.iter().zip(passes) {
            if let Pass::Given(depth) = pass {
                self.holdings.hold(arg, depth, None, false);
            }
        }
    }

    /// Goes through a loop until the way that it takes its arguments suits its call of itself.
    pub(super) fn repeat(&mut self, clause: [Cell; 2], start: Cell) -> bool {
        let Some((again, args)) = self.parts(start) else { return false };
        if self.store.callable(clause[0]).is_none_or(|(own, _)| own != again) {
            return false;
        }
        let (mut passes, outer) = (self.wanted(&args, start, &vec![true; args.len()]), self.again.take());
        let [head, body] = loop {
            self.again = Some((again, passes.clone(), passes.clone()));
            let translated = self.rule(clause, &passes);
            let wider = self.again.take().map_or_else(Vec::new, |(.., wider)| wider);
            if self.allowance == 0 {
                self.again = outer;
                return false;
            } else if std::mem::replace(&mut passes, wider) == passes {
                break translated;
            }
        };
        self.again = outer;
        self.pass(&args, &passes, start);
        self.emit(functor::LOOP, &[head, body, start]);
        true
    }

    /// Emits a goal of the library whose goal arguments only read elements, if it is sure to keep none of them.
    fn lend_to_goals(&mut self, functor: Functor, args: &[Cell]) -> bool {
        let Some(kinds) =
            self.db.argument_kinds(self.module, functor).filter(|_| self.keeps_no_goal(functor))
        else {
            return false;
        };
        let is_goal = |n: usize| kinds[n].needs_module();
        let is_held = |var| self.holdings.value(var).is_some();
        if !args.iter().enumerate().any(|(n, &arg)| is_goal(n) && self.store.any_subterm(arg, is_held)) {
            return false;
        }
        let lent = |(n, &arg)| if is_goal(n) { self.lent_goal(arg, 0) } else { arg };
        let args: Vec<Cell> = args.iter().enumerate().map(lent).collect();
        let goal = self.store.compound(functor, &args);
        let open = self.open_arguments(functor, args.len()).into_iter().enumerate();
        let passes =
            self.wanted(&args, goal, &open.map(|(n, is_open)| is_open && !is_goal(n)).collect::<Vec<_>>());
        let data = (0..args.len()).filter(|&n| !is_goal(n)).map(|n| (args[n], passes[n]));
        let (data, data_passes): (Vec<Cell>, Vec<Pass>) = data.unzip();
        self.pass(&data, &data_passes, goal);
        match Passing::of(&passes) {
            passing if passing.is_plain() => self.goals.push(goal),
            passing => self.emit(functor::PASSING, &[goal, passing.to_cell()]),
        }
        true
    }

    /// A goal that may be called any number of times. It shares each element that it reads, and all else beforehand.
    fn lent_goal(&mut self, goal: Cell, nesting: usize) -> Cell {
        let Some((functor, mut args)) = self.parts(goal).filter(|_| nesting < super::control::DEEPEST) else {
            self.escape(goal);
            return goal;
        };
        let is_lambda =
            lambda(self.store, goal).is_some() && self.is_library(Functor::new(atom::SHIFT_RIGHT, 2));
        match (functor, &*args) {
            (functor::ELEMENT | functor::ANY_ELEMENT, &[array, index, element])
                if self.holdings.value(array).is_some() =>
            {
                [index, element].into_iter().for_each(|term| self.escape(term));
                let parts = [goal, self.store.compound(functor::SHARE, &[element])];
                return self.store.compound(functor::COMMA, &parts);
            }
            _ if is_control(functor) || functor == functor::NOT => {
                args.iter_mut().for_each(|arg| *arg = self.lent_goal(*arg, nesting + 1))
            }
            (_, &[bound, inner]) if nesting == 0 && is_lambda || functor == functor::CARET => {
                self.escape(bound);
                args[1] = self.lent_goal(inner, nesting + 1);
            }
            _ => self.escape(goal),
        }
        self.store.compound(functor, &args)
    }
}

/// A way to pass an argument that suits two calls.
fn widest(a: Pass, b: Pass) -> Pass {
    match (a, b) {
        (Pass::Given(a), Pass::Given(b)) if a <= b => Pass::Given(a),
        (Pass::Given(_), Pass::Given(b)) => Pass::Given(b),
        (Pass::Given(_), _) => Pass::Shared,
        (a, Pass::Shared | Pass::Given(_)) => a,
        (Pass::Shared, b) => b,
        (Pass::Lent(a), Pass::Lent(b)) => Pass::Lent(a.max(b)),
        (Pass::Lent(a) | Pass::Taken(a), Pass::Lent(b) | Pass::Taken(b)) => Pass::Taken(a.max(b)),
    }
}
