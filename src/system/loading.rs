//! The state of the files that are being loaded, which lasts while their directives run.

use std::sync::Arc;

use foldhash::HashSet;

use crate::code::PredicateId;
use crate::error::{Source, Span};
use crate::syntax::Quotes;
use crate::term::{Atom, AtomMarks, Stored};

#[derive(Default)]
pub struct Loading {
    /// Innermost last.
    pub stack: Vec<Load>,
    /// The names of the files that have been loaded.
    pub files: Arc<HashSet<Atom>>,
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
    /// Goals to run after that, last first once the file has ended, and where each was given.
    pub initializations: Vec<(Stored, Span)>,
    pub has_ended: bool,
    /// What the flag was before the file, which may change it for itself alone.
    pub double_quotes: Quotes,
}

impl Loading {
    pub(super) fn fork(&self) -> Loading {
        Loading { stack: Vec::new(), files: self.files.clone() }
    }

    pub(super) fn mark_atoms(&self, marks: &mut AtomMarks) {
        self.files.iter().for_each(|&file| marks.mark(file));
        for load in &self.stack {
            marks.mark(load.module);
            load.initializations.iter().for_each(|(goal, _)| goal.mark_atoms(marks));
        }
    }
}
