//! The state of the files that are being loaded, which lasts while their directives run.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use crate::code::PredicateId;
use crate::error::{Source, Span};
use crate::syntax::Quotes;
use crate::term::{Atom, AtomMarks, Functor, Stored};

#[derive(Default)]
pub struct Loading {
    /// Innermost last.
    pub stack: Vec<Load>,
    /// The names of the files that have been loaded.
    pub files: Arc<HashSet<Atom>>,
    /// The file and offset of each declaration that holds.
    pub declared: Arc<HashMap<Declared, (Atom, usize)>>,
}

/// What a `mode`, `type` or `const` is about.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Declared {
    Mode(Atom, Functor),
    Type(Atom),
    Const(Atom),
}

pub struct Load {
    pub source: Arc<Source>,
    pub file: Atom,
    pub module: Atom,
    /// The clause or directive in hand, and the line that it starts on.
    pub span: Span,
    pub line: u32,
    /// Where the next clause starts.
    pub offset: usize,
    /// The predicates that this file has given clauses.
    pub defined: HashSet<PredicateId>,
    /// The module and offset of each `mode`, `type` and `const`, to be checked when all are known.
    pub declarations: Vec<(Atom, usize)>,
    /// The names in the declarations that were refused.
    pub refused: Vec<Atom>,
    /// The offset after which nothing changes what a clause means, once the rest has been looked at.
    pub settled: Option<usize>,
    /// The offset up to which the clauses have been checked.
    pub checked: usize,
    /// Goals to run after the checks, last first once the file has ended, and where each was given.
    pub initializations: Vec<(Stored, Span)>,
    pub has_ended: bool,
    /// What the flag was before the file, which may change it for itself alone.
    pub double_quotes: Quotes,
}

impl Loading {
    pub(super) fn fork(&self) -> Loading {
        Loading { stack: Vec::new(), files: self.files.clone(), declared: self.declared.clone() }
    }

    pub(super) fn mark_atoms(&self, marks: &mut AtomMarks) {
        self.files.iter().for_each(|&file| marks.mark(file));
        for load in &self.stack {
            marks.mark(load.module);
            load.refused.iter().for_each(|&name| marks.mark(name));
            load.initializations.iter().for_each(|(goal, _)| goal.mark_atoms(marks));
        }
    }
}
