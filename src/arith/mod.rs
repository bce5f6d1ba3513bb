//! Arithmetic on unbounded integers, rationals and floats.
//!
//! Results follow SWI-Prolog, or the standard in its dialect. An operation that would give an
//! infinity or NaN raises an evaluation error, unless [`Arith::floats`] allows it.

mod apply;
mod cost;
mod digits;
mod eval;
mod functions;
mod integer;
mod number;
mod random;
mod rational;
#[cfg(test)]
mod tests;

pub use eval::Arith;
pub use functions::{Binary, Unary, is_evaluable};
pub use integer::{admit_integer, divide_down, root};
pub use number::{FloatRules, Number};
pub use random::Random;
