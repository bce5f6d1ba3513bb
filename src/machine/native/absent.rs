//! Stands for the back end where there is none.

use super::context::{Layout, Passed};
use super::ir::Graph;

pub const IS_PRESENT: bool = false;

pub type Executable = Vec<u8>;

pub fn assemble(_: &mut Graph, _: &Layout, _: usize) -> Option<(Executable, Vec<usize>, usize)> {
    None
}

/// # Safety
/// As for the real one. There is no twin to call it with.
pub unsafe fn enter(_: *mut (), _: usize, _: &mut Passed) {}
