//! What goes wrong, as plain data: exceptions on their way to becoming terms, and diagnostics.

mod diagnostic;
mod exception;
mod frame;
mod source;

pub use diagnostic::{Diagnostic, Severity};
pub use exception::{Exception, Formal, Raised, Result};
pub use frame::{Frame, GoalPlace, Place};
pub use source::{Source, Span};
