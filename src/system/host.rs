//! Predicates that the host has written in Rust.

use std::sync::{Arc, Mutex, PoisonError};

use foldhash::HashMap;

use crate::error::Result;
use crate::term::{Cell, Store};

/// Starts on the solutions of a goal.
pub type HostPredicate = Arc<dyn Fn(&mut Store, Cell) -> Result<Box<dyn Solutions>> + Send + Sync>;

pub trait Solutions: Send {
    /// Whether the goal unifies with the next solution, if there is one.
    fn unify_next(&mut self, store: &mut Store, goal: Cell) -> Result<Option<bool>>;

    /// Whether it is known that at most one is left.
    fn is_ending(&self) -> bool;
}

#[derive(Default)]
pub struct HostCalls {
    /// The calls that have left a choice point, by number. The lock only lets threads share the engine.
    open: Mutex<HashMap<Cell, Box<dyn Solutions>>>,
    opened: usize,
}

impl HostCalls {
    pub fn open(&mut self) -> &mut HashMap<Cell, Box<dyn Solutions>> {
        self.open.get_mut().unwrap_or_else(PoisonError::into_inner)
    }

    /// Keeps the solutions of a call, and gives its number.
    pub fn keep(&mut self, solutions: Box<dyn Solutions>) -> Cell {
        self.opened += 1;
        let number = Cell::count(self.opened);
        self.open().insert(number, solutions);
        number
    }
}
