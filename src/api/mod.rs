//! The public interface: all that the crate exports.

mod answer;
mod answers;
mod builder;
mod consult;
mod convert;
mod define;
mod diagnostic;
mod engine;
mod error;
mod facts;
mod flusher;
mod frame;
mod function;
mod graph;
mod handle;
mod limits;
mod order;
mod query;
#[cfg(feature = "serde")]
mod serde;
mod survey;
mod term;
mod term_text;
mod toplevel;

pub use crate::machine::Native;
pub use answer::Answer;
pub use answers::{Answers, Step};
pub use builder::Builder;
pub use convert::{Array, FromTerm};
pub use diagnostic::{Diagnostic, Severity};
pub use engine::{Engine, Interrupter, Scan};
pub use error::Error;
pub use facts::Row;
pub use flusher::Flusher;
pub use frame::Frame;
pub use function::{HostFunction, HostItem, HostResult};
pub use handle::Handle;
pub use limits::{Limit, Limits};
pub use query::Query;
pub use term::{IntoTerm, Kind, Term};
pub use toplevel::{Completion, ProgramPart};
