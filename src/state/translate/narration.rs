//! Marks that let `why/1` and the tracer show each goal as it was written.
//!
//! The goal that does the work of a source goal becomes `'$written'(label(Text, Given, Results), Goal)`, where the
//! two lists have a `Name = Value` for each variable and subscript. What has no mark is not shown.

use super::{Style, Translator};
use crate::goals::{Role, is_cut};
use crate::state::entries::conjunction;
use crate::state::goals::{Goal, Meaning, Vars, is_mentioned, parts, path};
use crate::syntax::{Fixity, Syntax, WriteOptions, write_term};
use crate::term::names::{atom, functor};
use crate::term::{Cell, Functor};

#[derive(Default)]
pub(super) struct Narration {
    /// Whether the goals being written get marks.
    is_on: bool,
    /// Whether the goal at hand will get one.
    pub(super) is_marking: bool,
    /// The names of the source's variables, if it is at hand.
    names: Option<Vec<(String, Cell)>>,
    /// The variables that have been given names here.
    nameless: Vars,
    syntax: Option<Syntax>,
}

/// How things stood before a goal was translated.
pub(super) struct Scene {
    was_on: bool,
    first_goal: usize,
    first_source: usize,
    /// Its variables, and their values.
    values: Vec<(Cell, Cell)>,
}

impl Translator<'_> {
    /// Gives the names and the operators that the source was written with.
    pub fn written_with(mut self, names: Vec<(String, Cell)>, syntax: Syntax) -> Self {
        (self.narration.names, self.narration.syntax) = (Some(names), Some(syntax));
        self
    }

    /// Marks every goal, and not only those that are passed to `why/1`.
    pub fn narrating(mut self) -> Self {
        self.narration.is_on = true;
        self
    }

    pub(super) fn is_narrating(&self) -> bool {
        self.narration.is_on && !self.is_in_lambda
    }

    /// Comes before the translation of a goal, and gives nothing if no mark can come of it.
    pub(super) fn open_scene(&mut self, goal: &Goal) -> Option<Scene> {
        let is_why = || {
            self.style == Style::InPlace
                && goal.functor.name() == atom::WHY
                && self.db.is_from_library(goal.module, goal.functor)
        };
        let is_structure = matches!(goal.meaning, Meaning::Control(Role::And | Role::Or | Role::If))
            || is_cut(goal.functor)
            || goal.functor == functor::TRUE;
        if is_structure || !self.is_narrating() && !is_why() {
            return None;
        }
        // Other code may look at a goal that it is given, so a plain one stays as it is.
        let kinds = self.db.argument_kinds(goal.module, goal.functor).unwrap_or_default();
        let mut arguments = goal.args.iter().zip(kinds.iter());
        let goes_inside = matches!(goal.meaning, Meaning::Control(_))
            || arguments.any(|(&arg, kind)| kind.is_whole_goal() && is_mentioned(self.store, self.db, arg));
        let shown = self.shown(goal);
        let values =
            self.store.variables(shown).into_iter().map(|var| (var, self.scope.value(var))).collect();
        self.narration.is_marking = self.is_narrating();
        let was_on = std::mem::replace(&mut self.narration.is_on, goes_inside);
        Some(Scene { was_on, first_goal: self.goals.len(), first_source: self.sources.len(), values })
    }

    /// Marks one of the goals that have been written since.
    pub(super) fn close_scene(&mut self, scene: Option<Scene>, goal: &Goal) {
        let Some(Scene { was_on, first_goal, first_source, mut values }) = scene else { return };
        (self.narration.is_on, self.narration.is_marking) = (was_on, false);
        if !self.is_narrating() || self.goals.len() == first_goal {
            return;
        }
        let made = self.goals.split_off(first_goal);
        let read = |&(made_for, source): &(Cell, Cell)| {
            let of = |functor| self.store.args_of(made_for, functor);
            let [_, _, element] = of(functor::ELEMENT).or_else(|| of(functor::ANY_ELEMENT))?;
            let is_read = self.store.is_struct(self.store.deref(source), functor::SUBSCRIPT);
            (is_read && made.contains(&made_for)).then_some((self.store.deref(source), element))
        };
        let elements: Vec<(Cell, Cell)> = self.sources[first_source..].iter().filter_map(read).collect();
        let (shown, results) = (self.shown(goal), self.results(goal, &made));

        // An array is known by the elements that are read from it, and what is only assigned has no value yet.
        let assigned = matches!(goal.meaning, Meaning::Assign).then(|| goal.args[0]);
        let is_subscript = |term| self.store.is_struct(self.store.deref(term), functor::SUBSCRIPT);
        let (mut used, mut work) = (Vars::default(), vec![shown]);
        while let Some(term) = work.pop() {
            for place in self.places(term, |part| part.is_var() || is_subscript(part)) {
                work.extend(path(self.store, place).1);
                used.insert(self.store.deref(place));
            }
        }
        let is_only_assigned = |var: Cell| {
            assigned.is_some_and(|place| self.store.deref(place) == var)
                && !self.store.variables(goal.args[1]).contains(&var)
        };
        values.retain(|&(var, _)| self.scope.get(var).is_some() && !is_only_assigned(var));
        values.extend(
            elements
                .into_iter()
                .filter(|&(it, _)| assigned.is_none_or(|place| self.store.deref(place) != it)),
        );
        values.retain(|(term, _)| used.contains(term));

        let is_named = |&it: &Cell, name| self.store.callable(it).is_some_and(|(it, _)| it.name() == name);
        let is_read = |it: &Cell| {
            [atom::ELEMENT, atom::ANY_ELEMENT, atom::CONSTANT].iter().any(|&name| is_named(it, name))
        };
        let work = if assigned.is_some() {
            made.iter().rposition(is_read).map_or(0, |last| last + 1)..made.len()
        } else {
            let call =
                made.iter().rposition(|it| is_named(it, goal.functor.name())).unwrap_or(made.len() - 1);
            call..call + 1
        };
        let mut main = conjunction(self.store, &made[work.clone()]);
        if assigned.is_some() {
            main = self.store.named("$quiet", &[main]);
        } else if matches!(goal.meaning, Meaning::Control(Role::Ignore)) {
            main = self.build(functor::CALL, &[main]);
        }
        self.name_variables(shown);
        let text = self.goal_text(shown);
        let marked = self.mark(&text, &values, &results, main);
        self.goals.extend([&made[..work.start], &[marked], &made[work.end..]].concat());
    }

    /// Emits one pass of a loop, whose own variables are those of `pattern`.
    pub(super) fn narrated_pass(&mut self, pattern: Cell, write: impl FnOnce(&mut Self)) {
        self.narrated("a pass", pattern, |this| {
            let pass = this.nested(write);
            this.build(functor::CALL, &[pass])
        });
    }

    /// Emits the goal that gives the caller the last value of an `out` argument.
    pub(super) fn narrated_result(&mut self, argument: Cell, goal: Cell) {
        self.name_variables(argument);
        let text = format!("giving back {}", self.text(argument, 999));
        self.narrated(&text, argument, |_| goal);
    }

    fn narrated(&mut self, text: &str, term: Cell, goal: impl FnOnce(&mut Self) -> Cell) {
        self.name_variables(term);
        let values = self.store.variables(term).into_iter().map(|var| (var, self.scope.value(var)));
        let (values, goal) = (values.collect::<Vec<_>>(), goal(self));
        let marked = self.mark(text, &values, &[], goal);
        self.goals.push(marked);
    }

    /// A goal, but for the goals of a loop, which are shown pass by pass.
    fn shown(&mut self, goal: &Goal) -> Cell {
        let mut args = goal.args.clone();
        if let Some(pass) = args.last_mut().filter(|_| goal.is_loop()) {
            *pass = self.store.atom("...");
        }
        self.build(goal.functor, &args)
    }

    /// What a goal has updated, with the new values.
    fn results(&mut self, goal: &Goal, made: &[Cell]) -> Vec<(Cell, Cell)> {
        let mut places = goal.targets();
        if places.is_empty() {
            let whole = self.build(goal.functor, &goal.args);
            places.extend(self.usage(whole).updated.into_iter().filter(|&var| self.scope.get(var).is_some()));
        }
        // An element is stored first, and then each row on the way to it.
        let mut stores = made.iter().filter_map(|&it| self.store.args_of::<4>(it, functor::SET_ELEMENT));
        let result = |place| match path(self.store, place).1.len() {
            0 => Some((place, self.scope.value(self.store.deref(place)))),
            depth => Some((place, stores.by_ref().take(depth).reduce(|first, _| first)?[2])),
        };
        places.into_iter().filter_map(result).collect()
    }

    fn mark(&mut self, text: &str, given: &[(Cell, Cell)], results: &[(Cell, Cell)], goal: Cell) -> Cell {
        let [given, results] = [given, results].map(|values| {
            let mut pairs = Vec::new();
            for &(term, value) in values {
                let name = self.text(term, 699);
                if name != "_" {
                    let name = self.store.atom(&name);
                    pairs.push(self.build(functor::UNIFY, &[name, value]));
                }
            }
            self.store.list(&pairs)
        });
        let text = self.store.atom(text);
        let label = self.store.named("label", &[text, given, results]);
        self.store.named("$written", &[label, goal])
    }

    /// Without the source, variables are numbered.
    fn name_variables(&mut self, term: Cell) {
        for var in self.store.variables(term) {
            if self.narration.names.is_none() {
                self.narration.nameless.insert(var);
            }
        }
    }

    /// A goal, with spaces around an operator such as `=` or `:=`.
    fn goal_text(&mut self, goal: Cell) -> String {
        let syntax = self.narration.syntax.get_or_insert_with(|| Syntax::new(self.store, false));
        let is_relation = |functor: Functor| {
            let operator = syntax.ops.get(functor.name(), Fixity::Infix);
            functor.arity() == 2 && operator.is_some_and(|it| (700..=800).contains(&it.priority))
        };
        match parts(self.store, goal).filter(|&(functor, _)| is_relation(functor)) {
            Some((functor, args)) => {
                let (left, right) = (self.text(args[0], 699), self.text(args[1], 699));
                format!("{left} {} {right}", self.store.text(functor.name()))
            }
            None => self.text(goal, 999),
        }
    }

    fn text(&mut self, term: Cell, priority: u16) -> String {
        let Narration { names, nameless, syntax, .. } = &mut self.narration;
        let name = |var: Cell| {
            let written = names.iter().flatten().find(|it| it.1 == var).map(|it| it.0.clone());
            let given = || nameless.get_index_of(&var).map(|number| format!("_{}", number + 1));
            (written.or_else(given).unwrap_or_else(|| "_".into()), var)
        };
        let variable_names = self.store.variables(term).into_iter().map(name).collect();
        let options =
            WriteOptions { max_depth: 10, priority, spacing: true, variable_names, ..WriteOptions::writeq() };
        let (syntax, mut text) =
            (syntax.get_or_insert_with(|| Syntax::new(self.store, false)), String::new());
        write_term(&mut text, self.store, syntax, term, &options).map_or_else(|_| "...".into(), |()| text)
    }
}
