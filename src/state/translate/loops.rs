//! `for` and `while`. A loop reads as a recursive predicate of one clause, which is written in place as
//! `'$loop'(Head, Body, Start)`; the body calls `'$again'` for the next pass.

use super::terms::Use;
use super::{Style, Translator, Wanted};
use crate::code::MAX_PREDICATE_ARITY;
use crate::goals::Construct;
use crate::state::entries::conjunction;
use crate::state::goals::{Goal, Vars};
use crate::state::mistakes::Problem;
use crate::term::names::{atom, functor};
use crate::term::{Attributes, Cell, Functor, Place, Visits};

/// What makes a loop go on.
enum Driver {
    While(Cell),
    /// The first value, the last and the step, all evaluated.
    Count([Cell; 3]),
    Items(Cell),
    /// A list or an array, the number of its items, and the list itself or else `[]`.
    Counted([Cell; 3]),
}

/// Where a pass may end its loop, and the variable that it binds to say so.
pub(super) struct Breaks {
    places: Vars,
    flag: Cell,
}

/// The goals that steer the passes, and the arguments that they need.
#[derive(Default)]
struct Steering {
    start: Vec<Cell>,
    head: Vec<Cell>,
    again: Vec<Cell>,
}

impl Steering {
    fn carry(&mut self, start: Cell, head: Cell, again: Cell) {
        self.start.push(start);
        self.head.push(head);
        self.again.push(again);
    }
}

fn binary(name: crate::term::Atom) -> Functor {
    Functor::new(name, 2)
}

impl Translator<'_> {
    pub(super) fn repeat(&mut self, goal: &Goal, wanted: &[Wanted]) {
        let (pattern, pass) = (goal.args[0], goal.args[goal.args.len() - 1]);
        let driver = self.driver(goal);
        let is_while = matches!(driver, Driver::While(_));
        let own = if is_while { Vars::default() } else { self.store.variables(pattern) };
        let inside = if is_while { self.build(functor::COMMA, &goal.args) } else { pass };
        let usage = self.usage(inside);
        let outer = self
            .store
            .variables(inside)
            .into_iter()
            .filter(|var| !own.contains(var) && self.scope.get(*var).is_some());
        let (carried, read): (Vec<Cell>, Vec<Cell>) = outer.partition(|var| usage.updated.contains(var));

        let (before, typed) = (self.scope.clone(), self.typed.clone());
        self.open_loop(&own, &carried);
        let mut steering = Steering::default();
        read.iter().map(|&var| self.scope.value(var)).for_each(|value| steering.carry(value, value, value));
        let results: Vec<Cell> = carried.iter().map(|&var| self.next_version(var, wanted)).collect();
        let breaks = Breaks { places: self.last_breaks(pass), flag: self.store.new_var() };
        let outer_breaks = self.breaks.replace(breaks);
        let body =
            self.nested(|this| this.passes(&driver, [pattern, pass], &carried, &results, &mut steering));
        self.breaks = outer_breaks;
        let after = std::mem::replace(&mut self.scope, before);
        self.typed = typed;

        let again = Functor::new(atom::AGAIN, steering.head.len());
        let (head, start) = (self.build(again, &steering.head), self.build(again, &steering.start));
        self.local_predicate([head, body], start, pass);
        read.into_iter().filter(|&var| after.may_be_bound(var)).for_each(|var| self.see_all(var));
        for (&var, result) in carried.iter().zip(results) {
            self.rebind(var, result);
        }
        let local = usage.updated.into_iter().filter(|var| !own.contains(var) && !carried.contains(var));
        self.scope.stranded.extend(local);
    }

    /// Emits the call `start` of a predicate of one clause, which is written in place for the goal `source`.
    pub(super) fn local_predicate(&mut self, [head, body]: [Cell; 2], start: Cell, source: Cell) {
        let definition = self.build(functor::NECK, &[head, body]);
        let apart = if self.style == Style::Expansion {
            Ok(definition)
        } else {
            self.store.copy(definition, Attributes::Dropped)
        };
        let fits = self.store.callable(head).is_some_and(|(_, args)| args.len() <= MAX_PREDICATE_ARITY);
        match apart.ok().and_then(|apart| self.store.args_of(apart, functor::NECK)) {
            Some([head, copy]) if fits => {
                self.note_copy(copy, body);
                self.emit(functor::LOOP, &[head, copy, start])
            }
            _ => self.complain(Problem::TooLarge, source),
        }
    }

    /// Gives the goals in a copy of a body the sources of the originals.
    fn note_copy(&mut self, copy: Cell, body: Cell) {
        let (mut work, mut visits) = (vec![(copy, body)], Visits::default());
        while let Some((copy, goal)) = work.pop() {
            let [made, original] = [copy, goal].map(|it| self.store.deref(it));
            self.sources.push((if made.is_compound() { made } else { copy }, goal));
            let holds_goals = |(it, _)| it == functor::LOOP || Construct::find(it).is_some();
            if self.store.callable(made).is_some_and(holds_goals) && !visits.seen(made) {
                let [made, original] =
                    [made, original].map(|it| self.store.places(it).iter().map(Place::reference));
                work.extend(made.zip(original));
            }
        }
    }

    /// Emits what is done once, before the first pass.
    fn driver(&mut self, goal: &Goal) -> Driver {
        match goal.args[..] {
            [test, _] => Driver::While(test),
            [_, items, _] if self.style == Style::InPlace => {
                let items = self.term(items, Use::Any);
                let counted = [items, self.store.new_var(), self.store.new_var()];
                self.emit(functor::COUNTED_ITEMS, &counted);
                Driver::Counted(counted)
            }
            [_, items, _] => {
                let (items, list) = (self.term(items, Use::Any), self.store.new_var());
                self.emit(functor::ITEMS, &[items, list]);
                Driver::Items(list)
            }
            [_, first, last, _] => Driver::Count([self.evaluated(first), self.evaluated(last), Cell::int(1)]),
            _ => {
                let bounds = [1, 2, 3].map(|n| self.evaluated(goal.args[n]));
                if bounds[2].as_int().is_none_or(|step| step == 0) {
                    self.emit(functor::STEP, &bounds[2..]);
                }
                Driver::Count(bounds)
            }
        }
    }

    /// Whether a goal is a `break` of a loop, and not the program's own.
    pub(super) fn is_break(&self, goal: &Goal) -> bool {
        goal.functor == functor::BREAK
            && self.breaks.is_some()
            && self.db.keeps_builtin(goal.module, goal.functor)
    }

    /// Each `break` that is the last goal on a path through a pass.
    fn last_breaks(&self, pass: Cell) -> Vars {
        let (mut found, mut work, mut visits) =
            (Vars::default(), vec![(self.module, pass)], Visits::default());
        while let Some((module, term)) = work.pop() {
            let Some(goal) = Goal::of(self.store, self.db, module, term) else { continue };
            if goal.functor == functor::BREAK && self.db.keeps_builtin(goal.module, goal.functor) {
                found.insert(term);
            } else if !visits.seen(self.store.deref(term)) {
                work.extend(goal.tails().into_iter().map(|tail| (goal.module, tail)));
            }
        }
        found
    }

    pub(super) fn leave_loop(&mut self, place: Cell) {
        match self.breaks.as_ref().filter(|breaks| breaks.places.contains(&place)) {
            Some(&Breaks { flag, .. }) => self.emit(functor::UNIFY, &[flag, atom::BREAK.cell()]),
            None => self.complain(Problem::MisplacedBreak, place),
        }
    }

    /// Makes the scope that any pass starts in.
    fn open_loop(&mut self, own: &Vars, carried: &[Cell]) {
        for &var in own {
            self.scope.forget(var);
            self.typed.remove(&var);
            let value = self.next_version(var, &[]);
            self.rebind(var, value);
        }
        for &var in carried {
            self.note_read(var);
            self.rebind(var, self.scope.value(var));
        }
        self.scope.reusable = self.scope.stranded.clone();
    }

    /// Emits `( Go on -> Pass, again ; Results = Values )`
    fn passes(
        &mut self,
        driver: &Driver,
        [pattern, pass]: [Cell; 2],
        carried: &[Cell],
        results: &[Cell],
        steering: &mut Steering,
    ) {
        let firsts: Vec<Cell> = carried.iter().map(|&var| self.scope.value(var)).collect();
        let done = self.last_values(carried, results);
        let (test, before, after) = self.steer(driver, pattern, steering);
        let one_more = self.nested(|this| {
            this.goals.extend(before);
            if this.is_narrating() {
                let own = if matches!(driver, Driver::While(_)) { Cell::NIL } else { pattern };
                this.narrated_pass(own, |this| this.body(pass, &[]));
            } else if this.usage(pass).has_cut {
                let inner = this.nested(|this| this.body(pass, &[]));
                this.emit(functor::CALL, &[inner]);
            } else {
                this.body(pass, &[]);
            }
            for ((&var, &first), &result) in carried.iter().zip(&firsts).zip(results) {
                this.note_read(var);
                steering.carry(first, first, this.scope.value(var));
                steering.carry(result, result, result);
            }
            let again = this.build(Functor::new(atom::AGAIN, steering.again.len()), &steering.again);
            let next: Vec<Cell> = after.into_iter().chain([again]).collect();
            match this.breaks.as_ref().filter(|breaks| !breaks.places.is_empty()) {
                Some(&Breaks { flag, .. }) => {
                    let is_over = this.build(binary(atom::IDENTICAL), &[flag, atom::BREAK.cell()]);
                    let (done, next) = (this.last_values(carried, results), conjunction(this.store, &next));
                    let stop = this.build(functor::IF, &[is_over, done]);
                    this.emit(functor::OR, &[stop, next]);
                }
                None => this.goals.extend(next),
            }
        });
        let go_on = self.build(functor::IF, &[test, one_more]);
        self.emit(functor::OR, &[go_on, done]);
    }

    /// The goals that end a loop with the present values.
    fn last_values(&mut self, carried: &[Cell], results: &[Cell]) -> Cell {
        self.nested(|this| {
            for (&var, &result) in carried.iter().zip(results) {
                this.emit(functor::UNIFY, &[result, this.scope.value(var)]);
            }
        })
    }

    /// The test for another pass, and the goals just before and after it.
    fn steer(
        &mut self,
        driver: &Driver,
        pattern: Cell,
        steering: &mut Steering,
    ) -> (Cell, Option<Cell>, Option<Cell>) {
        match *driver {
            Driver::While(test) => (self.nested(|this| this.body(test, &[])), None, None),
            Driver::Items(list) => {
                let (items, rest) = (self.store.new_var(), self.store.new_var());
                steering.carry(list, items, rest);
                let take = self.nested(|this| {
                    let item = this.term(pattern, Use::Any);
                    let cell = this.store.cons(item, rest);
                    this.emit(functor::UNIFY, &[items, cell]);
                });
                (self.build(functor::NOT_IDENTICAL, &[items, Cell::NIL]), Some(take), None)
            }
            Driver::Counted([given, count, list]) => {
                let [array, index, next, items, rest, item] = std::array::from_fn(|_| self.store.new_var());
                steering.carry(Cell::int(0), index, next);
                steering.carry(count, count, count);
                steering.carry(given, array, array);
                steering.carry(list, items, rest);
                let take = self.nested(|this| {
                    let cell = this.store.cons(item, rest);
                    let is_array = this.build(binary(atom::IDENTICAL), &[items, Cell::NIL]);
                    let of_array = this.nested(|this| {
                        this.emit(functor::ELEMENT, &[array, index, item]);
                        this.emit(functor::UNIFY, &[rest, Cell::NIL]);
                    });
                    let ways = [
                        this.build(functor::IF, &[is_array, of_array]),
                        this.build(functor::UNIFY, &[items, cell]),
                    ];
                    this.emit(functor::OR, &ways);
                    let pattern = this.term(pattern, Use::Any);
                    this.emit(functor::UNIFY, &[pattern, item]);
                });
                let sum = self.build(binary(atom::PLUS), &[index, Cell::int(1)]);
                (
                    self.build(binary(atom::LESS), &[index, count]),
                    Some(take),
                    Some(self.build(functor::IS, &[next, sum])),
                )
            }
            Driver::Count([first, last, step]) => {
                let var = self.store.deref(pattern);
                let counter = if var.is_var() { self.scope.value(var) } else { self.store.new_var() };
                let next = if var.is_var() { self.next_version(var, &[]) } else { self.store.new_var() };
                self.note_bound(if var.is_var() { var } else { Cell::NIL });
                steering.carry(first, counter, next);
                [last, step]
                    .into_iter()
                    .filter(|bound| bound.is_var())
                    .for_each(|bound| steering.carry(bound, bound, bound));
                let take = (!var.is_var()).then(|| {
                    self.nested(|this| {
                        let item = this.term(pattern, Use::Any);
                        this.emit(functor::UNIFY, &[counter, item]);
                    })
                });
                let sum = match step.as_int().filter(|&step| step < 0).and_then(|step| Cell::try_int(-step)) {
                    Some(down) => self.build(functor::MINUS, &[counter, down]),
                    None => self.build(binary(atom::PLUS), &[counter, step]),
                };
                (self.within(counter, last, step), take, Some(self.build(functor::IS, &[next, sum])))
            }
        }
    }

    /// The test that a counter has not passed its last value. It only compares, since arithmetic could overflow or round.
    fn within(&mut self, counter: Cell, last: Cell, step: Cell) -> Cell {
        if let Some(step) = step.as_int() {
            return self
                .build(binary(if step > 0 { atom::AT_MOST } else { atom::AT_LEAST }), &[counter, last]);
        }
        let (low, high) = (self.store.new_var(), self.store.new_var());
        let [upwards, downwards] = [[counter, last], [last, counter]].map(|[lower, higher]| {
            self.nested(|this| {
                this.emit(functor::UNIFY, &[low, lower]);
                this.emit(functor::UNIFY, &[high, higher]);
            })
        });
        let rises = self.build(binary(atom::GREATER), &[step, Cell::int(0)]);
        let rising = self.build(functor::IF, &[rises, upwards]);
        self.emit(functor::OR, &[rising, downwards]);
        self.build(binary(atom::AT_MOST), &[low, high])
    }
}
