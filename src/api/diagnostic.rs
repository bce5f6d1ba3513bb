//! Problems in source text, as the host sees them.

use std::fmt;
use std::ops::Range;

use super::Frame;
use crate::error;

/// How grave a [`Diagnostic`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Severity {
    /// The text may not do what was meant.
    Warning,
    /// A clause was left out, or a directive raised an exception.
    Error,
}

/// An error or a warning about a place in Prolog text. It displays as `FILE:LINE:COLUMN: message`.
#[derive(Clone)]
pub struct Diagnostic(pub(super) error::Diagnostic);

impl Diagnostic {
    /// Whether it is an error or a warning.
    pub fn severity(&self) -> Severity {
        match self.0.severity {
            error::Severity::Warning => Severity::Warning,
            error::Severity::Error => Severity::Error,
        }
    }

    /// What is wrong.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The name of the file, or the name that a text was loaded under.
    pub fn file(&self) -> &str {
        &self.0.source.name
    }

    /// The line where the culprit starts, counted from 1.
    pub fn line(&self) -> usize {
        self.0.source.position(self.0.span.start).0
    }

    /// The column where the culprit starts, in characters counted from 1.
    pub fn column(&self) -> usize {
        self.0.source.position(self.0.span.start).1
    }

    /// The whole text that was read.
    pub fn text(&self) -> &str {
        &self.0.source.text
    }

    /// The bytes of [`Diagnostic::text`] that are the culprit.
    pub fn span(&self) -> Range<usize> {
        let start = self.text().floor_char_boundary(self.0.span.start);
        start..self.text().ceil_char_boundary(self.0.span.end).max(start)
    }

    /// A few words to stand under the culprit.
    pub fn label(&self) -> Option<&str> {
        self.0.label.as_deref()
    }

    /// What to do about it.
    pub fn hint(&self) -> Option<&str> {
        self.0.hint.as_deref()
    }

    /// The clauses that were running, innermost first, if this is of an exception in a directive.
    pub fn backtrace(&self) -> Vec<Frame> {
        self.0.backtrace.iter().cloned().map(Frame).collect()
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let kind = if self.severity() == Severity::Warning { "warning: " } else { "" };
        write!(f, "{}:{}:{}: {kind}{}", self.file(), self.line(), self.column(), self.message())
    }
}

impl fmt::Debug for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_tuple("Diagnostic").field(&self.to_string()).finish()
    }
}
