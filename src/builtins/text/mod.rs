//! Atoms, strings and characters.

pub mod unit;

topics! {
    atoms,
    char_types,
    spelling,
    strings,
}
