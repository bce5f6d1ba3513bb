//! The `pegboard` command, run as a process.

#![cfg(feature = "cli")]

#[path = "../common/mod.rs"]
mod common;

mod diagnostics;
mod encodings;
mod expand;
mod files;
mod forms;
mod manual;
mod pipes;
mod signals;
mod snapshots;
mod state;
mod streams;
mod system;
mod terminal;

use std::process::Command;

fn pegboard() -> Command {
    Command::new(env!("CARGO_BIN_EXE_pegboard"))
}
