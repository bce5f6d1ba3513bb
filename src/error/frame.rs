//! The entries of a backtrace, as text that outlasts the engine.

use std::fmt;
use std::sync::Arc;

use super::Source;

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
}

impl fmt::Display for Frame {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.predicate)?;
        if let Some(Place { file, line, column, .. }) = &self.place {
            write!(f, " at {file}:{line}:{column}")?;
        }
        Ok(())
    }
}
