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
pub const WITHOUT_A_FILE: &str =
    "ansi_term apply_macros dialect http/json portray_text prolog_stack pure_input system";

/// Whether a file's exports can be called without importing them. The others have names that are too common.
pub fn is_autoloaded(name: &str) -> bool {
    !name.starts_with("dcg/") && !matches!(name, "clpfd" | "containers" | "record")
}

/// Whether a rule that calls an export of a file, without importing it, is more likely to mean a predicate that the host has
/// yet to give. These files have everyday words for names, or do what hosts often do themselves.
pub fn gives_way(name: &str) -> bool {
    let names = "backcomp broadcast csv dicts filesex json pcre prolog_code quintus readln thread";
    names.split(' ').any(|own| own == name)
}

/// A hash table of all exports, each as the position of its file and its own there. The compiler fills it.
static EXPORTS: [Option<(u8, u8)>; 4096] = {
    let (mut table, mut file) = ([None; _], 0);
    while file < FILES.len() {
        let mut export = 0;
        while export < FILES[file].exports.len() {
            let (name, arity) = FILES[file].exports[export];
            let mut slot = hash(name, arity) % table.len();
            while table[slot].is_some() {
                slot = (slot + 1) % table.len();
            }
            assert!(file <= u8::MAX as usize && export <= u8::MAX as usize);
            (table[slot], export) = (Some((file as u8, export as u8)), export + 1);
        }
        file += 1;
    }
    table
};

const fn hash(name: &str, arity: usize) -> usize {
    let (mut hash, mut rest) = (arity as u32, name.as_bytes());
    while let [first, others @ ..] = rest {
        (hash, rest) = ((hash.rotate_left(7) ^ *first as u32).wrapping_mul(0x9e37_79b9), others);
    }
    (hash >> 16) as usize
}

/// The file that exports a predicate.
pub fn exporter(name: &str, arity: usize) -> Option<&'static File> {
    let probed = (hash(name, arity)..).map_while(|slot| EXPORTS[slot % EXPORTS.len()]);
    let mut exports = probed.map(|(file, export)| (&FILES[usize::from(file)], usize::from(export)));
    exports.find(|(file, export)| file.exports[*export] == (name, arity)).map(|(file, _)| file)
}

/// The file, name and arity of every export.
pub fn all_exports<'a>() -> impl Iterator<Item = (&'a str, &'a str, usize)> {
    FILES.iter().flat_map(|file| file.exports.iter().map(|&(name, arity)| (file.name, name, arity)))
}
