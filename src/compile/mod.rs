//! The compiler: a predicate in, code out.
//!
//! `lower` turns each clause into a flat list of operations, `select` decides how a call finds its clauses, with
//! what `analyse` tells it, and `bytecode` turns the resulting procedure into instructions. All that they learn of the
//! program comes through an [`Inquiry`](crate::db::Inquiry), whose answers are the code's assumptions.

mod analyse;
mod bytecode;
mod definition;
mod entries;
mod ir;
mod known;
mod lambda;
mod lower;
mod select;
mod skeleton;
mod vouching;
mod wrappers;

pub use definition::{Definition, compile};
pub use entries::{Entries, Watch, is_stored, procedure_text};
pub use known::{is_inline, is_known, loop_functor};
pub use lambda::LambdaClause;
pub use skeleton::Skeleton;
pub use vouching::vouch;
pub use wrappers::{mode_list, tabled_call, without_depth_limit};
