//! Predicates that the host has written in Rust.

use std::any::Any;
use std::collections::VecDeque;
use std::sync::{Arc, Mutex, PoisonError};
use std::task::{Poll, Waker, ready};

use foldhash::HashMap;

use super::Prolog;
use crate::error::Result;
use crate::term::Cell;

/// So many of the latest errors of the host's functions are kept, since a program may catch one and throw it again later.
const KEPT_FAULTS: usize = 16;

/// Any error of a host function.
pub type Fault = Box<dyn std::error::Error + Send + Sync>;

/// Starts on the solutions of a goal.
pub type HostPredicate = Arc<dyn Fn(&mut Prolog, Cell) -> Result<Reply> + Send + Sync>;

pub enum Reply {
    Now(Box<dyn Solutions>),
    /// The machine has to pause, since only what runs it can serve this call.
    Later(Request),
}

pub type Request = Box<dyn FnMut(Caller) -> Poll<Box<dyn Solutions>> + Send>;

/// A value that a query lends to the host's functions.
pub type Context<'c> = &'c (dyn Any + Sync);

/// What runs a query.
#[derive(Clone, Copy)]
pub struct Caller<'c> {
    pub contexts: &'c [Context<'c>],
    /// There is none unless it can wait.
    pub waker: Option<&'c Waker>,
}

pub trait Solutions: Send {
    /// Whether the goal unifies with the next solution, if there is one.
    fn unify_next(&mut self, m: &mut Prolog, goal: Cell) -> Result<Option<bool>>;

    /// Whether it is known that at most one is left.
    fn is_ending(&self) -> bool;
}

/// The lock only lets threads share the engine.
#[derive(Default)]
pub struct HostCalls(Mutex<Calls>);

#[derive(Default)]
pub struct Calls {
    /// Those that have left a choice point, by number.
    pub open: HashMap<Cell, Box<dyn Solutions>>,
    opened: usize,
    /// That of the call which the machine has paused in.
    pub awaited: Option<Reply>,
    /// Newest first, each with the message that it was raised with.
    faults: VecDeque<(String, Fault)>,
}

impl HostCalls {
    #[inline]
    pub fn get(&mut self) -> &mut Calls {
        self.0.get_mut().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Calls {
    /// Keeps the solutions of a call, and gives its number.
    pub fn keep(&mut self, solutions: Box<dyn Solutions>) -> Cell {
        self.opened += 1;
        let number = Cell::count(self.opened);
        self.open.insert(number, solutions);
        number
    }

    pub fn is_waiting(&self) -> bool {
        matches!(self.awaited, Some(Reply::Later(_)))
    }

    /// Goes on with the request that the machine has paused for, if there is one.
    pub fn serve(&mut self, caller: Caller) -> Poll<()> {
        if let Some(Reply::Later(request)) = &mut self.awaited {
            self.awaited = Some(Reply::Now(ready!(request(caller))));
        }
        Poll::Ready(())
    }

    pub fn note_fault(&mut self, message: String, fault: Fault) {
        self.faults.truncate(KEPT_FAULTS - 1);
        self.faults.push_front((message, fault));
    }

    pub fn take_fault(&mut self, message: &str) -> Option<Fault> {
        let position = self.faults.iter().position(|(own, _)| own == message)?;
        self.faults.remove(position).map(|(_, fault)| fault)
    }

    /// Drops all that a query has left.
    pub fn end_query(&mut self) {
        self.open.clear();
        self.faults.clear();
        self.awaited = None;
    }
}
