//! The parts of a path, as the operating system sees them. Prolog gets `/` between them everywhere.

use std::path::{self, Component, Path, Prefix};

use crate::builtins::args;
use crate::builtins::text::atoms::{list_of, unify_text};
use crate::error::Result;
use crate::system::{Builtin, Prolog};
use crate::term::{Cell, Store};

pub const BUILTINS: &[Builtin] = &[
    test!("is_absolute_file_name(@Path)", is_absolute_name, "Path means the same from every directory."),
    test!(
        "$path_parts(+Path, -Root, -Names)",
        path_parts,
        "Path is Root, such as / or C:/ or nothing, and then Names, of which none is empty."
    ),
    test!("$join_paths(+Directory, +File, -Path)", join_paths, "Path is where File leads from Directory."),
];

pub fn path_text(path: &Path) -> String {
    let (root, rest) = split_root(path);
    root + &rest.replace(path::MAIN_SEPARATOR, "/")
}

/// The drive and the root that a path starts with, and the rest as it is written.
fn split_root(path: &Path) -> (String, String) {
    let (mut root, mut rest) = (String::new(), path.to_string_lossy().into_owned());
    if let Some(Component::Prefix(prefix)) = path.components().next() {
        let written: String = rest.drain(..prefix.as_os_str().to_string_lossy().len()).collect();
        root = match prefix.kind() {
            Prefix::VerbatimDisk(drive) => format!("{}:", char::from(drive)),
            Prefix::VerbatimUNC(server, share) => format!("//{}/{}", server.display(), share.display()),
            _ => written.replace(path::MAIN_SEPARATOR, "/"),
        };
    }
    if path.has_root() {
        root.push('/');
    }
    (root, rest.trim_start_matches(path::is_separator).into())
}

fn is_absolute_name(m: &mut Prolog, [path]: [Cell; 1]) -> Result<bool> {
    Ok(args::text(m, path).as_deref().map(Path::new).is_ok_and(Path::is_absolute))
}

/// `Path::components` would drop each `.`, which `file_base_name/2` must see.
fn path_parts(m: &mut Prolog, [path, root, names]: [Cell; 3]) -> Result<bool> {
    let (start, rest) = split_root(Path::new(&*args::text(m, path)?));
    let found = list_of(m, rest.split(path::is_separator).filter(|name| !name.is_empty()), Store::atom)?;
    Ok(unify_text(m, root, &start, Store::atom)? && m.store.unify(names, found))
}

fn join_paths(m: &mut Prolog, [directory, file, path]: [Cell; 3]) -> Result<bool> {
    let joined = Path::new(&*args::text(m, directory)?).join(&*args::text(m, file)?);
    unify_text(m, path, &path_text(&joined), Store::atom)
}
