//! What a predicate compiles to before it is instructions. It owns all that it holds, and can be printed.

mod operations;
mod print;
mod procedure;
mod terms;

pub use operations::{Callee, Op, Or, Point, Step, Test};
pub use procedure::{Body, Clause, Filter, Next, Node, Procedure, Rule};
pub use terms::{Term, Terms, Var};

/// A clause has more goals, variables or nesting than is worth compiling, or than the registers hold.
pub struct TooLarge;
