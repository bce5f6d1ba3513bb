//! Which variables are still to be used. Backtracking does not count, since it restores every array.

use foldhash::{HashMap, HashSet};

use crate::term::names::functor;
use crate::term::{Cell, Store, Visits};

/// A conjunction that is being gone through.
struct Sequence {
    goals: Vec<Cell>,
    /// The goal in hand, and the last that each variable is in.
    at: usize,
    last: HashMap<Cell, usize>,
}

#[derive(Default)]
pub struct Liveness {
    /// Innermost last.
    open: Vec<Sequence>,
    hidden: usize,
    /// The variables whose values the caller gets.
    pub promised: HashSet<Cell>,
}

impl Liveness {
    /// Starts on some goals, and gives them with their conjunctions taken apart. It leaves out `New = Old` where nothing
    /// uses `New`, as at the end of a branch that has state of its own.
    pub fn open(&mut self, store: &Store, goals: &[Cell], is_new: impl Fn(Cell) -> bool) -> Vec<Cell> {
        let (mut work, mut goals, mut visits) =
            (Vec::from_iter(goals.iter().rev().copied()), Vec::new(), Visits::default());
        while let Some(goal) = work.pop() {
            match store.references_in(goal, functor::COMMA) {
                Some([first, rest]) if !visits.seen(store.deref(goal)) => work.extend([rest, first]),
                _ => goals.push(goal),
            }
        }
        let mut uses = HashMap::<Cell, usize>::default();
        goals.iter().for_each(|&goal| store.for_each_var(goal, |var| *uses.entry(var).or_default() += 1));
        let is_unused = |var| is_new(var) && uses[&var] == 1 && !self.is_mentioned(var);
        goals.retain(|&goal| {
            !store.args_of(goal, functor::UNIFY).is_some_and(|[new, old]| old.is_var() && is_unused(new))
        });
        let mut last = HashMap::default();
        for (at, &goal) in goals.iter().enumerate() {
            store.for_each_var(goal, |var| _ = last.insert(var, at));
        }
        self.open.push(Sequence { goals: goals.clone(), at: 0, last });
        goals
    }

    pub fn advance(&mut self) {
        if let Some(innermost) = self.open.last_mut() {
            innermost.at += 1;
        }
    }

    pub fn close(&mut self) {
        self.open.pop();
    }

    /// Makes it as if nothing came later, and gives what to go back to.
    pub fn hide(&mut self) -> Liveness {
        std::mem::replace(self, Liveness { hidden: self.nesting(), ..Liveness::default() })
    }

    pub fn nesting(&self) -> usize {
        self.hidden + self.open.len()
    }

    /// Whether a goal after the one in hand has a variable.
    pub fn is_mentioned(&self, var: Cell) -> bool {
        self.open.iter().any(|sequence| sequence.last.get(&var).is_some_and(|&last| last > sequence.at))
    }

    pub fn is_live(&self, var: Cell) -> bool {
        self.promised.contains(&var) || self.is_mentioned(var)
    }

    /// The goals after the one in hand, in the order that they run.
    pub fn later(&self) -> impl Iterator<Item = Cell> {
        self.open.iter().rev().flat_map(|sequence| sequence.goals.iter().skip(sequence.at + 1).copied())
    }
}
