//! What is known of each variable at one point of a clause.

use foldhash::fast::RandomState;
use indexmap::IndexMap;

use super::goals::Vars;
use crate::term::Cell;

#[derive(Clone)]
pub struct Binding {
    /// The variable that has its value now.
    pub value: Cell,
    /// Whether anything so far could have bound it.
    pub may_be_bound: bool,
    pub is_surely_bound: bool,
    /// The assignments that its value may come from.
    pub assignments: Vec<Cell>,
}

#[derive(Clone, Default)]
pub struct Scope {
    /// The source variables that have been seen on the way here.
    bindings: IndexMap<Cell, Binding, RandomState>,
    /// Those that were first assigned inside a loop that has ended.
    pub stranded: Vars,
    /// Those of them that were so before the loop, negation or all-solutions goal that is open.
    pub reusable: Vars,
}

impl Scope {
    pub fn get(&self, var: Cell) -> Option<&Binding> {
        self.bindings.get(&var)
    }

    /// Notes that a variable has been seen. Until it is assigned, it is its own value.
    pub fn see(&mut self, var: Cell) -> &mut Binding {
        self.bindings.entry(var).or_insert(Binding {
            value: var,
            may_be_bound: false,
            is_surely_bound: false,
            assignments: Vec::new(),
        })
    }

    pub fn forget(&mut self, var: Cell) {
        self.bindings.shift_remove(&var);
        self.stranded.shift_remove(&var);
    }

    pub fn value(&self, var: Cell) -> Cell {
        self.get(var).map_or(var, |binding| binding.value)
    }

    pub fn may_be_bound(&self, var: Cell) -> bool {
        self.get(var).is_some_and(|binding| binding.may_be_bound)
    }

    /// Whether a variable's only value so far was left behind in a loop.
    pub fn is_stranded(&self, var: Cell) -> bool {
        self.stranded.contains(&var) && !self.may_be_bound(var)
    }

    pub fn is_surely_bound(&self, term: Cell) -> bool {
        !term.is_var() || self.get(term).is_some_and(|binding| binding.is_surely_bound)
    }

    pub fn assignments(&self) -> impl Iterator<Item = Cell> {
        self.bindings.values().flat_map(|binding| binding.assignments.iter().copied())
    }

    /// Gives the assignments so far, which nothing after this point can read.
    pub fn take_assignments(&mut self) -> impl Iterator<Item = Cell> {
        self.bindings.values_mut().flat_map(|binding| std::mem::take(&mut binding.assignments))
    }

    /// Takes in another way of reaching this point, which has left each variable with the same value.
    pub fn merge(&mut self, other: Scope) {
        for (var, binding) in &mut self.bindings {
            binding.is_surely_bound &= other.is_surely_bound(*var);
        }
        for (var, theirs) in other.bindings {
            let ours = self.see(var);
            ours.value = theirs.value;
            ours.may_be_bound |= theirs.may_be_bound;
            let new: Vec<Cell> =
                theirs.assignments.into_iter().filter(|at| !ours.assignments.contains(at)).collect();
            ours.assignments.extend(new);
        }
        self.stranded.extend(other.stranded);
    }
}
