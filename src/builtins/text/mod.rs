//! Atoms, strings and characters.

pub mod unit;

topics! {
    atoms,
    char_types,
    #[cfg(feature = "regex")]
    regex,
    spelling,
    strings,
}
