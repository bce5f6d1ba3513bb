//! The head of a clause: where state starts, and where its last values go.

use foldhash::HashMap;

use super::terms::Use;
use super::{Style, Translation, Translator, Wanted};
use crate::db::{Check, Mode, Signature};
use crate::state::entries::{pair_goal, pairs};
use crate::state::goals::{is_mentioned, lambda, parts};
use crate::state::mistakes::Problem;
use crate::state::numbers::has_own_arithmetic;
use crate::term::Cell;
use crate::term::names::functor;

/// What is left to do after the body.
#[derive(Default)]
struct Exit {
    wanted: Vec<Wanted>,
    /// Arguments of the head, and the source terms whose last values they get.
    results: Vec<(Cell, Cell)>,
    /// The variables of `out` arguments that only the body can bind, and whether each is the whole argument.
    owed: Vec<(Cell, bool)>,
    checks: Vec<(Cell, Check)>,
}

impl Translator<'_> {
    /// Translates a clause as the database stores it.
    pub fn clause(mut self, [head, body]: [Cell; 2]) -> Translation {
        let (functor, args) = parts(self.store, head).unwrap_or((functor::TRUE, Vec::new()));
        let moded_body = parts(self.store, body)
            .filter(|&(functor, _)| functor == functor::MODED)
            .map(|(_, args)| args[0]);
        let declared = self.db.pair_form(self.module, functor);
        let declared =
            declared.filter(|(_, signature)| moded_body.is_some() || signature.declared == functor);
        let body = moded_body.unwrap_or(body);
        let usage = self.usage(body);
        if declared.is_none()
            && !usage.has_state_goals
            && ![head, body].iter().any(|&term| self.hides_state(term))
        {
            self.goals.push(body);
            return self.finish(head);
        }
        self.state = usage.state;
        self.forbid_subscripts(head);
        let Some((number, signature)) = declared else {
            self.check_undeclared([head, body], functor, &args);
            self.see_all(head);
            self.body(body, &[]);
            return self.finish(head);
        };
        let (head, exit) = self.enter(number, signature, &args);
        self.body(body, &exit.wanted);
        self.leave(body, exit);
        self.finish(head)
    }

    /// Whether a term has a subscript, arithmetic that is not plain, or a lambda that may use state.
    fn hides_state(&self, term: Cell) -> bool {
        self.store.any_subterm(term, |term| {
            self.store.is_struct(term, functor::SUBSCRIPT)
                || has_own_arithmetic(self.store, self.db, term)
                || lambda(self.store, term).is_some_and(|[_, body]| is_mentioned(self.store, self.db, body))
        })
    }

    fn enter(&mut self, number: u32, signature: &Signature, args: &[Cell]) -> (Cell, Exit) {
        let (mut pairs, mut exit) = (pairs(signature, args), Exit::default());
        let mut counts = HashMap::<Cell, usize>::default();
        for &(arg, _) in &pairs {
            self.store.for_each_var(arg, |var| *counts.entry(var).or_default() += 1);
        }
        for ((position, parameter), (arg, last)) in (0..).zip(signature.parameters.iter()).zip(&mut pairs) {
            let (term, check) =
                (self.store.deref(*arg), Check { signature: number, parameter: position, depth: 0 });
            if parameter.mode != Mode::Symbolic {
                self.check_literal(*arg, &parameter.kind);
            }
            if term.is_var() {
                self.typed.entry(term).or_insert(check);
            }
            let is_alone = counts.get(&term) == Some(&1);
            *arg = match parameter.mode {
                Mode::In | Mode::InOut => {
                    self.enter_given(*arg, *last, is_alone, &mut exit);
                    *arg
                }
                Mode::Out => self.enter_out(*arg, check, &counts, &mut exit),
                Mode::Symbolic => {
                    self.forbid_state(*arg, Problem::StateInSymbolicPlace);
                    self.see_all(*arg);
                    *arg
                }
            };
        }
        (pair_goal(self.store, signature, &pairs), exit)
    }

    /// An `in` or `inout` argument.
    fn enter_given(&mut self, arg: Cell, last: Option<Cell>, is_alone: bool, exit: &mut Exit) {
        let term = self.store.deref(arg);
        self.see_all(arg);
        if term.is_var() {
            self.scope.see(term).is_surely_bound = true;
        } else if last.is_some() {
            self.forbid_state(arg, Problem::StateInPattern);
        }
        match last.map(|last| self.store.deref(last)) {
            Some(target) if self.style == Style::Reading && !self.state.contains(&term) => {
                self.store.unify(target, term);
            }
            Some(target) if is_alone => {
                self.versions.push((target, term));
                exit.wanted.push(Wanted { var: term, target });
            }
            Some(target) => exit.results.push((target, term)),
            None => {}
        }
    }

    fn enter_out(&mut self, arg: Cell, check: Check, counts: &HashMap<Cell, usize>, exit: &mut Exit) -> Cell {
        let vars = self.store.variables(arg);
        for &var in &vars {
            self.scope.see(var);
            let place = self.places(arg, |term| term == var).pop().filter(|_| counts[&var] == 1);
            exit.owed.extend(place.map(|place| (place, place == arg)));
        }
        let mut in_head = arg;
        if vars.iter().any(|var| self.state.contains(var)) {
            in_head = self.next_version(self.store.deref(arg), &[]);
            exit.results.push((in_head, arg));
        }
        if self.db.deep_checks() && self.style != Style::Reading {
            exit.checks.push((in_head, check));
        }
        in_head
    }

    fn leave(&mut self, body: Cell, exit: Exit) {
        exit.wanted.iter().for_each(|wanted| self.note_read(wanted.var));
        exit.owed.into_iter().for_each(|(place, is_whole)| self.check_owed(place, is_whole, body));
        for (target, term) in exit.results {
            let value = self.term(term, Use::Any);
            let goal = self.build(functor::UNIFY, &[target, value]);
            if self.is_narrating() { self.narrated_result(term, goal) } else { self.goals.push(goal) }
        }
        for (value, check) in exit.checks {
            self.emit(functor::CHECK, &[value, check.to_cell()]);
        }
    }
}
