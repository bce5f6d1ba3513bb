//! Prolog for Rust programs.

mod arith;
mod error;
mod syntax;
mod term;
