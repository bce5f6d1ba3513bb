//! `maplist/N` and its kin, which become loops where their goal is known.
//!
//! A loop takes only the steps for which the library would leave no choice. It hands the rest of any other list to the
//! library, so what is left to it has just its meaning there.

use super::{Context, Lowering, Task};
use crate::goals::{is_fixed_body, may_cut};
use crate::state::{conjunction, lambda};
use crate::term::names::{atom, functor};
use crate::term::{Attributes, Cell, Functor, ListEnd};

/// The most loops of a procedure that may be of this kind, and the most subterms of a closure and values passed on.
const MOST_LOOPS: usize = 32;
const MOST_PARTS: usize = 400;
const MOST_PASSED: usize = 16;

/// What a predicate does with the goal's outcome for each position of its lists.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Pass {
    Map,
    /// The last two arguments are a start and an end.
    Fold,
    /// The lists after the first get the items for which the goal succeeds, and those for which it fails.
    Split {
        keeps_passed: bool,
        keeps_failed: bool,
    },
}

impl Pass {
    fn of(functor: Functor) -> Option<Pass> {
        Some(match (functor.name(), functor.arity()) {
            (atom::MAPLIST, 2..=7) => Pass::Map,
            (atom::FOLDL, 4..=7) => Pass::Fold,
            (atom::INCLUDE, 3) => Pass::Split { keeps_passed: true, keeps_failed: false },
            (atom::EXCLUDE, 3) => Pass::Split { keeps_passed: false, keeps_failed: true },
            (atom::PARTITION, 4) => Pass::Split { keeps_passed: true, keeps_failed: true },
            _ => return None,
        })
    }
}

/// A closure, as a loop uses it.
struct Closure {
    /// What the loop is given, and the variables that it has for those.
    values: Vec<Cell>,
    parameters: Vec<Cell>,
    /// The closure itself, and its call for one position, both in terms of those variables.
    term: Cell,
    goal: Cell,
    /// The variables that have to be ground at the start, since each call of a lambda would rename them.
    unshared: Vec<Cell>,
}

impl Lowering<'_, '_> {
    /// Lowers a call of such a predicate. Returns whether it did.
    pub(super) fn apply(&mut self, functor: Functor, args: &[Cell], context: Context) -> bool {
        let (Some(pass), db) = (Pass::of(functor), self.compiler.db) else { return false };
        let is_plain = self.depth.is_none() && !self.checks_occurs && !db.is_watched() && !db.needs_imports();
        if !is_plain
            || self.compiler.loops.len() >= MOST_LOOPS
            || !db.is_left_to_library(context.module, functor)
        {
            return false;
        }
        let count = if matches!(pass, Pass::Split { .. }) { 1 } else { args.len() - 1 };
        let items = self.new_vars(count);
        let Some(closure) = self.closure(args, &items, context) else { return false };
        let shortcut = self.start_shortcut(functor, args, context);
        let mut goal = self.loop_for(pass, functor, &args[1..], &closure, &items);
        for &var in &closure.unshared {
            let (is_ground, instead) =
                (self.build(functor::GROUND, &[var]), self.library_call(functor, args));
            goal = self.choice([is_ground, goal, instead]);
        }
        self.then([Task::Goal(goal, context), Task::EndShortcut(shortcut, context)]);
        true
    }

    fn new_vars(&mut self, count: usize) -> Vec<Cell> {
        (0..count).map(|_| self.new_var()).collect()
    }

    /// A call that is not turned into a loop again.
    fn library_call(&mut self, functor: Functor, args: &[Cell]) -> Cell {
        self.build(Functor::new(atom::CALL, args.len() + 1), &[&[functor.name().cell()], args].concat())
    }

    /// The first of a goal's arguments as a closure that is called with some items.
    fn closure(&mut self, args: &[Cell], items: &[Cell], context: Context) -> Option<Closure> {
        let (store, (module, term)) =
            (&*self.compiler.store, self.compiler.store.strip_module(context.module, args[0]));
        let (own, values) = self.parts(term).filter(|&(own, _)| own != functor::COLON)?;
        if module != context.module || store.subterms(term).nth(MOST_PARTS).is_some() {
            return None;
        }
        let called = Functor::new(own.name(), values.len() + items.len());
        if own.name() == atom::SHIFT_RIGHT {
            return self
                .compiler
                .db
                .is_left_to_library(module, called)
                .then(|| self.lambda(args, term, items))?;
        }
        // A compound argument is built once, as it was for the library.
        let inner = values.iter().map(|&value| if value.is_immediate() { value } else { self.new_var() });
        let inner: Vec<Cell> = inner.collect();
        let (values, parameters): (Vec<Cell>, _) =
            values.into_iter().zip(inner.iter().copied()).filter(|(_, it)| it.is_var()).unzip();
        let (term, goal) = (self.build(own, &inner), self.build(called, &[&inner, items].concat()));
        let is_fit = values.len() <= MOST_PASSED && !may_cut(self.compiler.store, goal);
        is_fit.then_some(Closure { values, parameters, term, goal, unshared: Vec::new() })
    }

    fn lambda(&mut self, args: &[Cell], term: Cell, items: &[Cell]) -> Option<Closure> {
        let store = &*self.compiler.store;
        let [head, body] = lambda(store, term)?;
        let [shared, list] = store.args_of(head, functor::SLASH).unwrap_or([atom::CURLY.cell(), head]);
        let is_set = shared == atom::CURLY.cell() || store.is_struct(shared, functor::CURLY);
        if !is_set || store.list_shape(list) != (items.len(), ListEnd::Nil) || !is_fixed_body(store, body) {
            return None;
        }
        // The others are unbound at each call, and so are new there.
        let shared = store.variables(shared);
        let is_elsewhere = |var| args[1..].iter().any(|&arg| store.any_subterm(arg, |part| part == var));
        let is_passed = |&var: &Cell| shared.contains(&var) || !self.is_new(var) || is_elsewhere(var);
        let values: Vec<Cell> = store.variables(term).into_iter().filter(is_passed).collect();
        let unshared = values.iter().copied().filter(|var| !shared.contains(var)).collect();
        let store = &mut *self.compiler.store;
        let passed = store.list(&values);
        let whole = store.compound(functor::MINUS, &[passed, term]);
        let [for_library, for_calls] = [(); 2].map(|()| store.copy(whole, Attributes::Dropped).ok());
        let [parameters, term] = store.args_of(for_library?, functor::MINUS)?;
        let [same, called] = store.args_of(for_calls?, functor::MINUS)?;
        store.unify(same, parameters);
        let [head, body] = lambda(store, called)?;
        let list = store.args_of(head, functor::SLASH).map_or(head, |[_, list]| list);
        let pairs = store.list_items(list).0.into_iter().zip(items);
        let mut goals: Vec<Cell> =
            pairs.map(|(own, &item)| store.compound(functor::UNIFY, &[own, item])).collect();
        goals.push(store.compound(functor::CALL, &[body]));
        let (parameters, goal) = (store.list_items(parameters).0, conjunction(store, &goals));
        (values.len() <= MOST_PASSED).then_some(Closure { values, parameters, term, goal, unshared })
    }

    /// The goal that runs the loop over some lists, or over lists and a start and an end.
    fn loop_for(
        &mut self,
        pass: Pass,
        functor: Functor,
        args: &[Cell],
        closure: &Closure,
        items: &[Cell],
    ) -> Cell {
        let (now, mut next) = (self.new_vars(args.len()), self.new_vars(args.len()));
        let unify = |this: &mut Self, a, b| this.build(functor::UNIFY, &[a, b]);
        let split = |this: &mut Self, n: usize, item, rest| {
            let list = this.compiler.store.cons(item, rest);
            unify(this, now[n], list)
        };
        let lists = args.len() - if pass == Pass::Fold { 2 } else { 0 };
        let mut ends: Vec<Cell> = (1..lists).map(|n| unify(self, now[n], Cell::NIL)).collect();
        let mut steps = Vec::new();
        if let Pass::Split { keeps_passed, keeps_failed } = pass {
            let [then, otherwise] =
                [keeps_passed.then_some(1), keeps_failed.then_some(lists - 1)].map(|taker| {
                    let step = |n| {
                        if Some(n) == taker {
                            split(self, n, items[0], next[n])
                        } else {
                            unify(self, now[n], next[n])
                        }
                    };
                    let goals: Vec<Cell> = (1..lists).map(step).collect();
                    conjunction(self.compiler.store, &goals)
                });
            steps.push(self.choice([closure.goal, then, otherwise]));
        } else {
            steps.extend((1..lists).map(|n| split(self, n, items[n], next[n])));
            if pass == Pass::Fold {
                self.compiler.store.bind(items[lists], now[lists]);
                (next[lists], next[lists + 1]) = (items[lists + 1], now[lists + 1]);
                ends.push(unify(self, now[lists], now[lists + 1]));
            }
            steps.push(closure.goal);
        }
        let again = Functor::new(atom::AGAIN, args.len() + closure.values.len());
        let [head, recursion, start] =
            [(&now[..], &closure.parameters), (&next, &closure.parameters), (args, &closure.values)]
                .map(|(own, passed)| self.build(again, &[own, passed].concat()));
        steps.push(recursion);
        let [steps, ends] = [steps, ends].map(|goals| conjunction(self.compiler.store, &goals));
        let rest = self.library_call(functor, &[&[closure.term], &now[..]].concat());
        let (is_empty, is_bound) =
            (self.build(functor::IDENTICAL, &[now[0], Cell::NIL]), self.build(functor::NONVAR, &[now[0]]));
        let first = split(self, 0, items[0], next[0]);
        let (steps, rest) =
            (self.build(functor::COMMA, &[first, steps]), self.choice([is_empty, ends, rest]));
        let is_longer = self.build(functor::NOT_IDENTICAL, &[now[0], Cell::NIL]);
        let has_item = self.build(functor::COMMA, &[is_bound, is_longer]);
        let body = self.choice([has_item, steps, rest]);
        self.build(functor::LOOP, &[head, body, start])
    }
}
