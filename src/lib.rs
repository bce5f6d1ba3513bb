//! Prolog for Rust programs.

mod error;
mod term;
