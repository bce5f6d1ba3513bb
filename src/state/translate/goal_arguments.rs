//! Goals that are handed to a predicate, and the templates that go with them.

use super::Translator;
use super::terms::Use;
use crate::db::{Mode, Signature};
use crate::goals::{MetaArg, is_own_template, templates};
use crate::state::goals::{Goal, Vars, lambda, parts};
use crate::term::names::{atom, functor};
use crate::term::{Cell, Functor, Visits};

/// The arguments of a call, as they are written and as far as they are translated.
struct Call<'c> {
    functor: Functor,
    written: &'c [Cell],
    done: Vec<Cell>,
    /// The positions of the arguments that are read at each solution of its goal.
    templates: &'static [usize],
    /// The subscripts in the other arguments that wait for a goal: its position, the subscript and its element.
    deferred: Vec<(usize, Cell, Cell)>,
}

impl Translator<'_> {
    /// The arguments of a call without modes, where some may be goals.
    pub(super) fn arguments(&mut self, functor: Functor, written: &[Cell], kinds: &[MetaArg]) -> Vec<Cell> {
        let is_goal = |&n: &usize| kinds[n].is_whole_goal() && lambda(self.store, written[n]).is_none();
        let goals: Vec<usize> = (0..kinds.len().min(written.len())).filter(is_goal).collect();
        let has_templates = !goals.is_empty()
            && !templates(functor).is_empty()
            && self.db.keeps_builtin(self.module, functor);
        let templates = if has_templates { templates(functor) } else { &[] };
        let mut call = Call { functor, written, done: written.to_vec(), templates, deferred: Vec::new() };
        for (n, &arg) in written.iter().enumerate().filter(|(n, _)| !templates.contains(n)) {
            if goals.contains(&n) {
                continue;
            } else if !has_templates && kinds.get(n) != Some(&MetaArg::Data("-")) {
                self.defer_subscripts(arg, &goals, &mut call);
            }
            self.deferred =
                call.deferred.iter().map(|&(_, it, element)| (self.store.deref(it), element)).collect();
            call.done[n] = self.term(arg, Use::Any);
            self.deferred.clear();
        }
        for n in goals {
            call.done[n] = self.goal_of_call(&mut call, n, kinds[n]);
        }
        call.done
    }

    /// The same for a call with modes, if it takes a goal. What is updated or evaluated is left out.
    pub(super) fn moded_arguments(
        &mut self,
        signature: &Signature,
        args: &[Cell],
        kinds: &[MetaArg],
    ) -> Vec<Option<Cell>> {
        let takes_goal = kinds.iter().any(|kind| kind.is_whole_goal());
        let own = args.iter().zip(signature.parameters.iter()).map(|(&arg, parameter)| {
            (takes_goal && parameter.mode != Mode::InOut && !self.is_evaluated_for(parameter, arg))
                .then_some(arg)
        });
        let own: Vec<Option<Cell>> = own.collect();
        let written: Vec<Cell> = own.iter().map(|arg| arg.unwrap_or(Cell::NIL)).collect();
        let done = self.arguments(signature.declared, &written, kinds);
        own.into_iter().zip(done).map(|(own, done)| own.and(Some(done))).collect()
    }

    /// A declaration does not say which argument is a template. But a subscript is in one if it has a variable that
    /// only a goal beside it can give a value. If that may have one already, it is read here too, once it has.
    fn defer_subscripts(&mut self, arg: Cell, goals: &[usize], call: &mut Call) {
        let is = |term, functor| self.store.is_struct(self.store.deref(term), functor);
        let is_whole = |term| is(term, functor::NECK) || lambda(self.store, term).is_some();
        let mut subscripts = self.places(arg, |term| is(term, functor::SUBSCRIPT) || is_whole(term));
        subscripts.retain(|&place| is(place, functor::SUBSCRIPT));
        for subscript in subscripts {
            let open_in = |goal: Cell| {
                let mut open = self.store.variables(subscript);
                let inside = self.store.variables(goal);
                open.retain(|&var| inside.contains(&var) && !self.scope.is_surely_bound(var));
                open
            };
            let waiting = goals.iter().map(|&n| (n, open_in(call.written[n])));
            let Some((n, open)) = waiting.into_iter().find(|(_, open)| !open.is_empty()) else { continue };
            let element = self.store.new_var();
            if open.iter().all(|&var| self.scope.may_be_bound(var)) {
                let assigned = self.usage(call.written[n]).state;
                if self.store.variables(subscript).iter().any(|var| assigned.contains(var)) {
                    // The two readings could differ.
                    continue;
                }
                self.read_if_known(subscript, &open, element);
            }
            call.deferred.push((n, subscript, element));
        }
    }

    /// `( nonvar(Open), ... -> Read ; true )`
    fn read_if_known(&mut self, subscript: Cell, open: &Vars, element: Cell) {
        let before = self.scope.clone();
        let test = self.nested(|this| {
            open.iter().for_each(|&var| this.emit(Functor::new(atom::NONVAR, 1), &[this.scope.value(var)]))
        });
        let read = self.nested(|this| _ = this.term_into(subscript, Use::Any, Some(element)));
        self.scope = before;
        let known = self.build(functor::IF, &[test, read]);
        self.emit(functor::OR, &[known, atom::TRUE.cell()]);
    }

    fn goal_of_call(&mut self, call: &mut Call, position: usize, kind: MetaArg) -> Cell {
        let (mut goal, mut bound, mut visits) = (call.written[position], Vec::new(), Visits::default());
        while let Some((functor::CARET, args)) = parts(self.store, goal)
            .filter(|_| kind == MetaArg::Quantified && !visits.seen(self.store.deref(goal)))
        {
            bound.push(args[0]);
            goal = args[1];
        }
        let others = call.written.iter().enumerate().filter(|&(n, _)| n != position).map(|(_, &arg)| arg);
        let others = self.store.list(&others.collect::<Vec<_>>());
        let (own, beside) = (self.store.variables(goal), self.store.variables(others));
        let is_instantiated =
            own.iter().any(|&var| beside.contains(&var) && !self.scope.is_surely_bound(var));
        let deferred = call.deferred.iter().filter(|&&(n, ..)| n == position);
        let deferred: Vec<(Cell, Cell)> =
            deferred.map(|&(_, subscript, element)| (subscript, element)).collect();
        let templates = call.templates.iter().map(|&n| call.written[n]);
        let mut inside: Vec<Cell> = templates.chain(deferred.iter().map(|it| it.0)).collect();
        // A variable of a template is not free, even if only the goal has it once its subscript is read there.
        bound.extend(&inside);
        inside.push(goal);
        let (inside, first_new) = (self.store.list(&inside), self.store.heap_top());
        let inner = self.handed_over(inside, others, |this| {
            this.body(goal, &[]);
            call.templates.iter().for_each(|&n| call.done[n] = this.term(call.written[n], Use::Any));
            for (subscript, element) in deferred {
                this.term_into(subscript, Use::Any, Some(element));
            }
        });
        let shown = self.store.list(&call.templates.iter().map(|&n| call.done[n]).collect::<Vec<_>>());
        let shown = self.store.variables(shown);
        let (added, passed): (Vec<Cell>, Vec<Cell>) = self
            .store
            .variables(inner)
            .into_iter()
            .partition(|var| var.index() >= first_new && !shown.contains(var));
        if kind == MetaArg::Quantified {
            let bound = bound.into_iter().flat_map(|term| self.store.variables(term));
            let hidden: Vec<Cell> = bound.map(|var| self.scope.value(var)).chain(added).collect();
            hidden.into_iter().rev().fold(inner, |inner, var| self.build(functor::CARET, &[var, inner]))
        } else if !added.is_empty()
            && call.templates.is_empty()
            && (is_instantiated || is_own_template(call.functor))
        {
            // The predicate may call instances of the goal, or look at its variables, so it is shown none of ours.
            let head = self.build(Functor::new(atom::AGAIN, passed.len()), &passed);
            self.nested(|this| this.local_predicate([head, inner], head, goal))
        } else {
            inner
        }
    }

    /// A goal that is handed to other code, which may keep it. State flows in, and does not come out.
    /// `whole` is the term that it is part of, whose other variables may be bound when it runs.
    pub(super) fn goal_argument(&mut self, goal: Cell, whole: Cell) -> Cell {
        let others = parts(self.store, whole).into_iter().flat_map(|(_, args)| args);
        let others: Vec<Cell> =
            others.filter(|&arg| self.store.deref(arg) != self.store.deref(goal)).collect();
        let others = self.store.list(&others);
        self.handed_over(goal, others, |this| this.body(goal, &[]))
    }

    /// The goals that `write` emits for the source terms `inside`, where those of `others` may have been bound.
    fn handed_over(&mut self, inside: Cell, others: Cell, write: impl FnOnce(&mut Self)) -> Cell {
        let vars = self.store.variables(inside);
        let before = self.scope.clone();
        self.see_all(others);
        let inner = self.nested(write);
        let after = std::mem::replace(&mut self.scope, before);
        vars.into_iter().filter(|&var| after.may_be_bound(var)).for_each(|var| self.see_all(var));
        inner
    }

    /// A call through whose goal at `position` the state flows. Its other arguments see the state at entry.
    pub(super) fn around(&mut self, goal: &Goal, position: usize) {
        let kinds = self.db.argument_kinds(self.module, goal.functor).unwrap_or_default();
        let whole = self.build(goal.functor, &goal.args);
        let other = |this: &mut Self, n: usize| this.argument(goal.args[n], kinds.get(n), whole, None);
        let mut args: Vec<Cell> = (0..position).map(|n| other(self, n)).collect();
        let entry = self.scope.clone();
        args.push(self.nested(|this| this.body(goal.args[position], &[])));
        let exit = std::mem::replace(&mut self.scope, entry);
        args.extend((position + 1..goal.args.len()).map(|n| other(self, n)));
        self.scope = exit;
        goal.args[position + 1..].iter().for_each(|&later| self.see_all(later));
        self.emit(goal.functor, &args);
    }
}
