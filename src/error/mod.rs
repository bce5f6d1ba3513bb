//! What goes wrong, as plain data: exceptions on their way to becoming terms, and diagnostics.

mod diagnostic;
mod exception;
mod frame;

pub use diagnostic::{Diagnostic, Severity, Source, Span};
pub use exception::{Exception, Formal, Raised, Result};
pub use frame::{Frame, Place};
