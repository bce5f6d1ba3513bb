//! The entries of a backtrace, as text that outlasts the engine.

use std::fmt;
use std::sync::Arc;

use super::{Source, Span};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Frame {
    pub predicate: String,
    pub place: Option<Place>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    pub file: String,
    pub line: usize,
    pub column: usize,
    pub offset: usize,
    pub source: Option<Arc<Source>>,
    pub goal: Option<GoalPlace>,
}

/// Where the goal stands that a clause was at.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GoalPlace {
    pub line: usize,
    pub column: usize,
    pub span: Span,
    /// Whether it is only a subscript of the goal.
    pub is_subscript: bool,
}

impl fmt::Display for Frame {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.predicate)?;
        if let Some(Place { file, line, column, goal, .. }) = &self.place {
            let (line, column) = goal
                .as_ref()
                .filter(|_| f.alternate())
                .map_or((line, column), |goal| (&goal.line, &goal.column));
            write!(f, " at {file}:{line}:{column}")?;
        }
        Ok(())
    }
}
