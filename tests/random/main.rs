//! Seeded searches for faults. Each says how to make it longer.

#[path = "../common/mod.rs"]
mod common;

mod arguments;
mod forks;
mod plain_arrays;
mod programs;
mod state_reading;
mod tiers;
mod updates;
mod well_founded;
