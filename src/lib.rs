//! Prolog for Rust programs.

mod arith;
mod error;
mod stream;
mod syntax;
mod term;
