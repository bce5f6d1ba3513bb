//! Which arrays a plain clause may write in place: a clause in, the same clause with its ownership out.
//!
//! An array is owned if a bit in its header says so, and `'$update'/4` then writes it in place. This pass keeps that
//! invisible. It follows each variable that may hold an owned array, and clears the bit with `'$share'/1` wherever the
//! array could be seen a second way.
//!
//! It takes nothing for granted about other predicates. A call says how it passes each argument, and the callee is
//! compiled to keep to that. So a predicate that is redefined, dynamic or tabled needs no care here. A goal that the
//! pass does not know gets only shared terms, and copies what it updates.

mod calls;
mod control;
mod elements;
mod holdings;
mod liveness;
mod reach;
mod unify;

use foldhash::HashMap;

use super::entries::conjunction;
use crate::db::{Inquiry, Pass, Passing};
use crate::term::names::{atom, functor};
use crate::term::{Atom, Cell, Functor, Store};

use holdings::Holdings;
use liveness::Liveness;
pub use reach::makes_arrays;

/// How many more goals are looked at. Loops are gone through more than once, and may be nested.
const MOST_GOALS: usize = 100_000;

pub struct Ownership<'a> {
    store: &'a mut Store,
    db: Inquiry<'a>,
    module: Atom,
    holdings: Holdings,
    liveness: Liveness,
    /// The conjunction that is being written.
    goals: Vec<Cell>,
    /// The innermost loop: the name by which it calls itself, how it takes its arguments, and how it would like to.
    again: Option<(Functor, Vec<Pass>, Vec<Pass>)>,
    allowance: usize,
    reaches: HashMap<(Atom, Functor), bool>,
    /// Each goal that was written, with the goal that it is for.
    pub sources: Vec<(Cell, Cell)>,
}

impl<'a> Ownership<'a> {
    pub fn new(store: &'a mut Store, db: Inquiry<'a>, module: Atom) -> Self {
        let (holdings, liveness, goals, reaches, sources) = Default::default();
        Ownership {
            store,
            db,
            module,
            holdings,
            liveness,
            goals,
            again: None,
            allowance: MOST_GOALS,
            reaches,
            sources,
        }
    }

    /// A clause for calls that pass their arguments in this way.
    pub fn clause(&mut self, [head, body]: [Cell; 2], passing: Passing) -> [Cell; 2] {
        let arity = self.store.callable(head).map_or(0, |(functor, _)| functor.arity());
        if passing.is_plain() && !self.mentions_arrays(body) {
            return [head, body];
        }
        self.rule([head, body], &passing.each(arity).collect::<Vec<_>>())
    }

    /// A goal whose caller can see the variables of `visible`, while it runs and afterwards.
    pub fn query(&mut self, goal: Cell, visible: Cell) -> Cell {
        let head = self.store.compound(functor::CALL, &[visible]);
        self.rule([head, goal], &[Pass::Shared])[1]
    }

    fn rule(&mut self, [head, body]: [Cell; 2], passes: &[Pass]) -> [Cell; 2] {
        let outer = (std::mem::take(&mut self.holdings), self.liveness.hide());
        let (functor, args) = self.parts(head).unwrap_or((functor::TRUE, Vec::new()));
        let (args, mut goals) = self.enter(&args, passes);
        goals.push(body);
        let body = self.body(&goals);
        (self.holdings, self.liveness) = outer;
        [self.store.compound(functor, &args), body]
    }

    fn parts(&self, term: Cell) -> Option<(Functor, Vec<Cell>)> {
        let (functor, args) = self.store.callable(term)?;
        Some((functor, args.iter().map(|&arg| self.store.deref(arg)).collect()))
    }

    fn emit(&mut self, functor: Functor, args: &[Cell]) {
        let goal = self.store.compound(functor, args);
        self.goals.push(goal);
    }

    /// The conjunction of the goals that `write` emits.
    fn nested(&mut self, write: impl FnOnce(&mut Self)) -> Cell {
        let outer = std::mem::take(&mut self.goals);
        write(self);
        let goals = std::mem::replace(&mut self.goals, outer);
        conjunction(self.store, &goals)
    }

    fn body(&mut self, goals: &[Cell]) -> Cell {
        self.nested(|this| this.sequence(goals))
    }

    /// Emits goals one after another.
    fn sequence(&mut self, goals: &[Cell]) {
        let goals = self.liveness.open(self.store, goals, |var| self.holdings.is_new(var));
        for goal in goals {
            let start = self.goals.len();
            self.allowance = self.allowance.saturating_sub(1);
            self.goal(goal);
            self.sources.extend(self.goals[start..].iter().map(|&made| (made, goal)));
            self.liveness.advance();
        }
        self.liveness.close();
    }

    fn goal(&mut self, goal: Cell) {
        let parts = self.parts(goal).filter(|_| self.allowance > 0);
        let is_done = parts.is_some_and(|(functor, args)| {
            let is_native = self.db.keeps_builtin(self.module, functor);
            is_native && self.control(goal, functor, &args)
                || self.operation(goal, functor, &args, is_native)
                || self.call(goal, functor, &args)
        });
        if !is_done {
            self.escape(goal);
            self.goals.push(goal);
        }
    }

    /// Makes a term safe for anything to keep.
    fn escape(&mut self, term: Cell) {
        for var in self.store.variables(term) {
            self.share(var);
        }
    }

    fn share(&mut self, var: Cell) {
        self.share_from(var, 0);
    }

    /// Shares the arrays that lie at least so many levels below the top of a variable's value.
    fn share_from(&mut self, var: Cell, level: u8) {
        match self.holdings.depth(var) {
            Some(0) if level == 0 => self.emit(functor::SHARE, &[var]),
            Some(depth) if depth >= level => {
                self.emit(functor::SHARE_WITHIN, &[var, Cell::int(level.into())])
            }
            _ => {}
        }
        self.holdings.limit(var, level);
    }

    /// Whether a name means what the library defines, which need not be loaded.
    fn is_library(&self, functor: Functor) -> bool {
        functor.name() != atom::CALL && self.db.is_left_to_library(self.module, functor)
    }
}
