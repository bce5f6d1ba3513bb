//! The crate, through its public interface.

#[path = "../common/mod.rs"]
mod common;

mod backtraces;
#[cfg(feature = "serde")]
mod defaults;
mod dicts;
mod engine;
mod facts;
mod host;
mod identity;
mod limits;
mod loading;
mod memory;
mod mistakes;
mod native;
mod proofs;
mod round_trips;
mod sandbox;
mod seal;
mod serving;
mod tables;
mod terms;
mod threads;
mod time_zones;
mod tools;
mod values;
mod waiting;
