//! The files of the library and their exports, which are known without parsing anything.
//!
//! A file joins by lying in a folder of `prelude`. After a change to the files or their exports,
//! `UPDATE=1 cargo test --test reference` writes the list again. No two files export the same predicate.

pub struct File {
    pub name: &'static str,
    pub text: &'static str,
    /// The name and arity of each predicate.
    pub exports: &'static [(&'static str, usize)],
    /// Whether those count as built in, as they do outside the folder `library`.
    pub is_built_in: bool,
}

macro_rules! library_file {
    ($folder:literal, $name:literal: $($export:literal $arity:literal)*) => {
        File {
            name: $name,
            text: include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/prelude/", $folder, "/", $name, ".pl")),
            exports: &[$(($export, $arity)),*],
            is_built_in: !matches!($folder.as_bytes(), b"library"),
        }
    };
}

pub static FILES: &[File] = &include!("../../prelude/catalogue.rs");

/// The libraries of SWI-Prolog whose predicates are built in here, or are in other files.
pub const WITHOUT_A_FILE: &str = "ansi_term apply_macros filesex prolog_stack pure_input quintus system";

/// Whether a file's exports can be called without importing them. The others have names that are too common.
pub fn is_autoloaded(name: &str) -> bool {
    !name.starts_with("dcg/") && !matches!(name, "clpfd" | "containers")
}

/// The file, name and arity of every export.
pub fn all_exports<'a>() -> impl Iterator<Item = (&'a str, &'a str, usize)> {
    FILES.iter().flat_map(|file| file.exports.iter().map(|&(name, arity)| (file.name, name, arity)))
}
