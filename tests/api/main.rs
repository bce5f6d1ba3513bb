//! The crate, through its public interface.

#[path = "../common/mod.rs"]
mod common;

mod backtraces;
mod engine;
mod host;
mod limits;
mod loading;
mod memory;
mod mistakes;
mod sandbox;
mod terms;
mod values;
