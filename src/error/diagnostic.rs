//! Problems in source text.

use std::sync::Arc;

/// A range of bytes in a text.
pub type Span = std::ops::Range<usize>;

/// A text that was loaded, and the name of its file.
#[derive(Debug, PartialEq, Eq)]
pub struct Source {
    pub name: String,
    pub text: String,
}

impl Source {
    /// The line and column of a byte, both counted from 1.
    pub fn position(&self, offset: usize) -> (usize, usize) {
        let before = &self.text[..self.text.floor_char_boundary(offset)];
        let line = before.rsplit('\n').next().unwrap_or_default();
        (before.matches('\n').count() + 1, line.chars().count() + 1)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Warning,
    Error,
}

/// A problem at a place in a source text.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub severity: Severity,
    pub message: String,
    pub source: Arc<Source>,
    pub span: Span,
    /// A few words to stand under the culprit.
    pub label: Option<String>,
    /// What to do about it.
    pub hint: Option<String>,
}
