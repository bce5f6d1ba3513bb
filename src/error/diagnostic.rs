//! Problems in source text.

use std::sync::Arc;

use super::{Frame, Source, Span};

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
    /// The clauses that a directive was running when it raised an exception.
    pub backtrace: Box<[Frame]>,
}

impl Diagnostic {
    pub fn new(severity: Severity, message: String, source: Arc<Source>, span: Span) -> Diagnostic {
        Diagnostic { severity, message, source, span, label: None, hint: None, backtrace: Box::default() }
    }
}
