//! The state of the files that are being loaded, which lasts while their directives run.

use std::sync::Arc;

use foldhash::HashSet;

use crate::code::PredicateId;
use crate::db::ClauseId;
use crate::error::{Source, Span};
use crate::syntax::Syntax;
use crate::term::{Atom, AtomMarks, Stored};

#[derive(Default)]
pub struct Loading {
    /// Innermost last.
    pub stack: Vec<Load>,
    /// The names of the files that have been loaded.
    pub files: Arc<HashSet<Atom>>,
}

/// A clause or a declaration, and how to read it again in order to point at a part of it.
#[derive(Clone)]
pub struct Rule {
    pub module: Atom,
    pub offset: usize,
    pub syntax: Syntax,
    pub clause: Option<(PredicateId, ClauseId)>,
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
    /// What has to be checked at the end of the file, when every declaration is known.
    pub unchecked: Vec<Rule>,
    /// Goals to run after that, last first once the file has ended, and where each was given.
    pub initializations: Vec<(Stored, Span)>,
    pub has_ended: bool,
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
            let mut syntaxes: Vec<&Syntax> = load.unchecked.iter().map(|rule| &rule.syntax).collect();
            syntaxes.dedup_by(|a, b| a.ops.is_same_table(&b.ops));
            syntaxes.into_iter().for_each(|syntax| syntax.mark_atoms(marks));
        }
    }
}
