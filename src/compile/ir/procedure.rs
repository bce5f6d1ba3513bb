//! A whole predicate, between its clauses and its instructions.

use super::operations::{Op, Step};
use super::terms::{Term, Terms};
use crate::code::{Part, PredicateId, Site};
use crate::db::Key;
use crate::term::Cell;

pub struct Procedure {
    pub key: Key,
    /// Whether a call of `key` does nothing but run this procedure.
    pub is_plain: bool,
    pub terms: Terms,
    /// Runs before the rest, which gets the same arguments.
    pub prologue: Option<Clause>,
    pub body: Body,
    pub loops: Vec<Clause>,
    pub sites: Vec<Site>,
}

pub enum Body {
    /// The clauses are looked up at each call.
    Stored(PredicateId),
    /// The procedure is its first loop.
    Loop,
    /// A call starts at the first node. With none, it fails.
    Selection(Vec<Node>),
}

/// Its parameters are its first variables.
#[derive(Clone)]
pub struct Clause {
    pub arity: usize,
    pub variables: usize,
    /// That of its head.
    pub site: u32,
    pub steps: Vec<Step>,
}

/// A clause with its head apart, as selection needs it.
pub struct Rule {
    /// The parameters whose arrays are shared before anything is unified.
    pub shared: Vec<usize>,
    /// Each parameter that is to be unified, with its pattern.
    pub head: Vec<[Term; 2]>,
    /// The index key of each argument.
    pub keys: Vec<Option<Cell>>,
    pub body: Clause,
}

impl Rule {
    /// The steps that come before its head.
    pub fn sharing(&self) -> impl Iterator<Item = Step> {
        let share = |&parameter| Op::ShareWithin { term: Term::Var(parameter), level: 0 };
        self.shared.iter().map(share).map(|op| Step { op, site: self.body.site })
    }
}

/// The number of a node. Without one, the call fails.
pub type Next = Option<usize>;

/// A part of the way from a call to its clauses.
pub enum Node {
    /// Its guards, if it has any, may send the call on.
    Clause { clause: Clause, next_clause: Next, undecided: Next },
    /// Goes on by the key of an argument.
    Switch { arg: usize, var: Next, list: Next, other: Next, cases: Vec<(Cell, Next)> },
    /// Tries each clause in turn. A call that the filter refuses goes on without the first.
    Tries { filter: Option<(Filter, Next)>, clauses: Vec<usize> },
}

/// A glance that often shows that a head will not unify.
#[derive(Clone, Copy, Debug)]
pub enum Filter {
    Key {
        part: Part,
        key: Cell,
    },
    Alike {
        part: Part,
        arg: u8,
    },
    /// `Alike` for each element of a list in turn, or for their arguments at a `position` from 1.
    Along {
        list: u8,
        position: u8,
        arg: u8,
    },
}
