//! What names a table.

/// A slot, and above it a serial number that tells the slot's tables apart. It fits a small integer.
pub type TableId = i64;

pub(super) const SLOT_BITS: u32 = 32;

pub(super) fn slot(id: TableId) -> usize {
    id as u32 as usize
}
