//! What can be told about a clause from its operations.

mod flow;
mod head;

pub use flow::Flow;
pub use head::{Comparison, Head, Positions, Source};
