//! From a clause that uses state to its reading, in one pass from left to right.

mod arithmetic;
mod calls;
mod checks;
mod control;
mod goal_arguments;
mod head;
mod loops;
mod narration;
mod terms;
mod updates;
mod warnings;

use foldhash::{HashMap, HashSet};

use super::entries::conjunction;
use super::goals::{Goal, Meaning, Usage, Vars};
use super::mistakes::{Mistake, Problem};
use super::ownership::Ownership;
use super::scope::Scope;
use crate::db::{Check, Database, Inquiry};
use crate::error::Result;
use crate::goals::Role;
use crate::term::names::{atom, functor};
use crate::term::{Atom, Cell, Functor, Store};

use loops::Breaks;
use narration::Narration;
use terms::Use;
use warnings::Losses;

/// How deep control constructs and lambdas may be nested. This bounds the translator's recursion;
/// conjunctions and chains of branches do not count.
const DEEPEST: usize = 48;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Style {
    /// What the engine runs.
    InPlace,
    /// What `clause/2` shows: `array_get/3`, `array_set/4` and pair forms.
    Reading,
    /// The reading with its run-time checks, and with loops that share the clause's variables, ready to be
    /// lifted out of it. It has `'$element'/3` and the like, since a program may define its own `array_get/3`.
    Expansion,
}

pub struct Translation {
    pub head: Cell,
    pub body: Cell,
    pub mistakes: Vec<Mistake>,
    /// Each variable that was added for a later value of a source variable, with that variable.
    pub versions: Vec<(Cell, Cell)>,
    /// Each goal that was written, with the goal of the source that it is for. Inner ones come first.
    pub sources: Vec<(Cell, Cell)>,
}

impl Translation {
    /// The goal that runs a query, in place where it can be. `source` is what was translated.
    pub fn into_goal(self, store: &mut Store, db: &Database, module: Atom, source: Cell) -> Cell {
        let visible = store.cons(self.head, source);
        Ownership::new(store, db.into(), module).query(self.body, visible)
    }

    /// Only what cannot be translated is an error here: the other checks belong to loading.
    pub fn into_clause(self, store: &mut Store) -> Result<[Cell; 2]> {
        match self.mistakes.iter().find(|mistake| mistake.is_fatal()) {
            Some(mistake) => Err(mistake.to_exception(store, &[])),
            None => Ok([self.head, self.body]),
        }
    }
}

/// A variable that has to end up with the last value of a source variable.
#[derive(Clone, Copy)]
struct Wanted {
    var: Cell,
    target: Cell,
}

pub struct Translator<'a> {
    store: &'a mut Store,
    db: Inquiry<'a>,
    module: Atom,
    style: Style,
    scope: Scope,
    /// The conjunction that is being written.
    goals: Vec<Cell>,
    /// The state variables of the whole clause.
    state: Vars,
    /// The head variables that have a declared type.
    typed: HashMap<Cell, Check>,
    is_in_lambda: bool,
    /// Those of the innermost loop, if one is open.
    breaks: Option<Breaks>,
    /// The subscripts in the arguments at hand that an inner goal reads, each with the variable for its element.
    deferred: HashMap<Cell, Cell>,
    depth: usize,
    /// The assignments whose value is read somewhere, and those that backtracking is sure to undo.
    read: HashSet<Cell>,
    undone: Vars,
    losses: Losses,
    narration: Narration,
    mistakes: Vec<Mistake>,
    versions: Vec<(Cell, Cell)>,
    sources: Vec<(Cell, Cell)>,
}

impl<'a> Translator<'a> {
    pub fn new(store: &'a mut Store, db: impl Into<Inquiry<'a>>, module: Atom, style: Style) -> Self {
        let (scope, goals, state, typed, read, undone, mistakes, versions, sources) = Default::default();
        let (is_in_lambda, depth) = (false, 0);
        Translator {
            store,
            db: db.into(),
            module,
            style,
            scope,
            goals,
            state,
            typed,
            is_in_lambda,
            breaks: None,
            deferred: HashMap::default(),
            depth,
            read,
            undone,
            losses: Losses::default(),
            narration: Narration::default(),
            mistakes,
            versions,
            sources,
        }
    }

    /// Translates a query. `known` are the variables that its caller will bind. The translation's head is
    /// the list of the last values of `variables`.
    pub fn query(mut self, goal: Cell, variables: &[Cell], known: &[Cell]) -> Translation {
        known.iter().for_each(|&var| self.scope.see(var).may_be_bound = true);
        self.state = self.usage(goal).state;
        self.body(goal, &[]);
        self.scope.stranded.clear();
        let values: Vec<Cell> = variables.iter().map(|&var| self.term(var, Use::Any)).collect();
        let head = self.store.list(&values);
        self.finish(head)
    }

    fn finish(mut self, head: Cell) -> Translation {
        self.check_unread();
        let body = conjunction(self.store, &self.goals);
        Translation { head, body, mistakes: self.mistakes, versions: self.versions, sources: self.sources }
    }

    fn usage(&self, goal: Cell) -> Usage {
        Usage::of(self.store, self.db, self.module, goal)
    }

    fn complain(&mut self, problem: Problem, place: Cell) {
        self.mistakes.push(problem.at(place));
    }

    fn build(&mut self, functor: Functor, args: &[Cell]) -> Cell {
        self.store.compound(functor, args)
    }

    fn emit(&mut self, functor: Functor, args: &[Cell]) {
        let goal = self.build(functor, args);
        self.goals.push(goal);
    }

    /// Emits a goal whose errors are those of a subscript.
    fn emit_for(&mut self, subscript: Cell, functor: Functor, args: &[Cell]) {
        self.emit(functor, args);
        self.sources.extend(self.goals.last().map(|&goal| (goal, subscript)));
    }

    /// The conjunction of the goals that `write` emits.
    fn nested(&mut self, write: impl FnOnce(&mut Self)) -> Cell {
        let outer = std::mem::take(&mut self.goals);
        write(self);
        let goals = std::mem::replace(&mut self.goals, outer);
        conjunction(self.store, &goals)
    }

    /// A new variable for the next value of a source variable: the one that is wanted, if any is.
    fn next_version(&mut self, var: Cell, wanted: &[Wanted]) -> Cell {
        wanted.iter().find(|wanted| wanted.var == var).map(|wanted| wanted.target).unwrap_or_else(|| {
            let version = self.store.new_var();
            self.versions.push((version, var));
            version
        })
    }

    /// Emits a body, which leaves the last values in the variables that are wanted.
    fn body(&mut self, body: Cell, wanted: &[Wanted]) {
        if self.depth == DEEPEST {
            return self.complain(Problem::TooLarge, body);
        }
        self.depth += 1;
        let (outer, mut work, mut visits) =
            (self.module, vec![(self.module, body)], crate::term::Visits::default());
        while let Some((module, term)) = work.pop() {
            match Goal::of(self.store, self.db, module, term) {
                Some(Goal { meaning: Meaning::Control(Role::And), .. })
                    if visits.seen(self.store.deref(term)) =>
                {
                    self.complain(Problem::TooLarge, term)
                }
                Some(Goal { meaning: Meaning::Control(Role::And), module, args, .. }) => {
                    work.extend([(module, args[1]), (module, args[0])])
                }
                Some(goal) if goal.module != outer => {
                    self.module = goal.module;
                    let inner = self.nested(|this| this.goal(term, &goal, &[]));
                    self.emit(functor::COLON, &[goal.module.cell(), inner]);
                    self.module = outer;
                }
                Some(goal) => self.goal(term, &goal, if work.is_empty() { wanted } else { &[] }),
                None => {
                    let goal = self.term(term, Use::Any);
                    self.goals.push(goal);
                }
            }
        }
        wanted.iter().for_each(|&wanted| self.deliver(wanted));
        self.depth -= 1;
    }

    /// Unifies a wanted variable with the present value, unless it is that value already.
    fn deliver(&mut self, Wanted { var, target }: Wanted) {
        if self.scope.value(var) != target {
            let value = std::mem::replace(&mut self.scope.see(var).value, target);
            self.emit(functor::UNIFY, &[target, value]);
        }
    }

    fn goal(&mut self, term: Cell, goal: &Goal, wanted: &[Wanted]) {
        let args = &goal.args[..];
        self.allow_reuse(goal);
        if self.style == Style::InPlace
            && (goal.is_loop() || matches!(goal.meaning, Meaning::Moded(_) | Meaning::Plain))
            && !wanted.is_empty()
        {
            // What the last goal does not update is delivered before it, so that it stays the last call.
            let updated = self.usage(term).updated;
            wanted
                .iter()
                .filter(|wanted| !updated.contains(&wanted.var))
                .for_each(|&wanted| self.deliver(wanted));
        }
        let (start, assignments, scene) = (self.goals.len(), self.before_goal(goal), self.open_scene(goal));
        match &goal.meaning {
            Meaning::Control(Role::And) => {}
            Meaning::Control(Role::Or | Role::If) => self.branches(term, wanted),
            Meaning::Control(Role::Ignore) => self.ignore(term, args[0], wanted),
            Meaning::Control(Role::Call | Role::Once) => {
                let inner = self.nested(|this| this.body(args[0], &[]));
                self.emit(goal.functor, &[inner]);
            }
            Meaning::Control(Role::Catch) => self.catch(term, goal),
            Meaning::Around(position) => self.around(goal, *position),
            Meaning::Control(Role::Not | Role::ForAll) => self.negation(goal),
            Meaning::Control(Role::AllSolutions) => self.all_solutions(goal),
            Meaning::Control(Role::For | Role::While) => {
                self.check_brackets(goal);
                self.repeat(goal, wanted)
            }
            Meaning::Assign => self.assignment(args[0], args[1], wanted),
            Meaning::Moded(signature) => self.moded_call(signature, args, wanted),
            Meaning::Plain if self.is_break(goal) => self.leave_loop(term),
            Meaning::Plain | Meaning::Control(Role::Cut | Role::Module) => self.plain_call(goal),
        }
        for made in self.goals.iter_mut().skip(start).filter(|_| self.style == Style::InPlace) {
            // Only a reference says which of several atoms a goal is.
            *made = if *made == self.store.deref(term) { term } else { *made };
            self.sources.push((*made, term));
        }
        self.close_scene(scene, goal);
        self.after_goal(term, goal, assignments);
        if goal.functor.arity() == 0 && matches!(goal.functor.name(), atom::FAIL | atom::FALSE) {
            self.undone.extend(self.scope.take_assignments());
        }
    }
}
