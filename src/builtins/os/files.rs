//! Files and directories. What only takes names apart is in `prelude/system/files.pl`.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use super::environment::{system_text, unify_time};
use super::paths::path_text;
use crate::builtins::args;
use crate::builtins::options::meaning;
use crate::builtins::text::atoms::{list_of, unify_text};
use crate::builtins::text::strings::strict_text;
use crate::error::{Exception, Result};
use crate::platform::files;
use crate::system::{Builtin, Grant, Prolog};
use crate::term::{Cell, Store};

pub const BUILTINS: &[Builtin] = &[
    test!(
        "exists_file(+File)",
        |m, [file]: [Cell; 1]| Ok(files::is_file(&path(m, file)?)),
        "File is a regular file."
    )
    .needs(Grant::Files),
    test!(
        "exists_directory(+Directory)",
        |m, [name]: [Cell; 1]| Ok(files::is_directory(&path(m, name)?)),
        "Directory is a directory."
    )
    .needs(Grant::Files),
    test!(
        "$is_link(+Path)",
        |m, [name]: [Cell; 1]| Ok(files::is_link(&path(m, name)?)),
        "Path is a symbolic link."
    )
    .needs(Grant::Files),
    test!(
        "access_file(+File, +Mode)",
        access_file,
        "File allows a Mode: read, write, append, execute, exist or none."
    )
    .needs(Grant::Files),
    test!("same_file(+File, +Other)", same_file, "Two names lead to the same file.").needs(Grant::Files),
    test!("size_file(+File, -Bytes)", size_file, "File is so many bytes long.").needs(Grant::Files),
    test!("time_file(+File, -Stamp)", time_file, "File was last changed at the time Stamp.")
        .needs(Grant::Files),
    test!("delete_file(+File)", delete_file, "Removes a file.").needs(Grant::Files),
    test!("rename_file(+Old, +New)", rename_file, "Gives a file another name.").needs(Grant::Files),
    test!("copy_file(+From, +To)", copy_file, "Copies a file to a name or into a directory.")
        .needs(Grant::Files),
    test!("make_directory(+Directory)", make_directory, "Creates a directory.").needs(Grant::Files),
    test!("delete_directory(+Directory)", delete_directory, "Removes an empty directory.")
        .needs(Grant::Files),
    test!(
        "directory_files(+Directory, -Names)",
        directory_files,
        "Names are the entries of Directory, sorted, with . and .. first."
    )
    .needs(Grant::Files),
    test!(
        "working_directory(-Old, +New)",
        working_directory,
        "Old is this engine's working directory, which becomes New."
    )
    .needs(Grant::Files),
    test!(
        "tmp_file(+Base, -File)",
        tmp_file,
        "File is a new name for a file, which is removed when the program halts."
    )
    .needs(Grant::Files),
    test!(
        "$new_tmp_file(+Suffix, -File)",
        new_tmp_file,
        "Creates a temporary file that only its owner can read."
    )
    .needs(Grant::Files),
];

fn path(m: &Prolog, name: Cell) -> Result<PathBuf> {
    Ok(m.system.environment.path(&strict_text(m, name)?))
}

/// Does something to a file or a directory. Errors call it `action` and `kind`.
fn attempt<T>(
    m: &Prolog,
    (action, kind): (&'static str, &'static str),
    name: Cell,
    work: impl FnOnce(&Path) -> io::Result<T>,
) -> Result<T> {
    work(&path(m, name)?).map_err(|error| {
        let exception = match error.kind() {
            ErrorKind::NotFound | ErrorKind::NotADirectory => Exception::existence(kind, name),
            _ => Exception::permission(action, kind, name),
        };
        exception.because(error.to_string())
    })
}

fn access_file(m: &mut Prolog, [file, mode]: [Cell; 2]) -> Result<bool> {
    type Allows = fn(&Path) -> bool;
    const MODES: &[(&str, Allows)] = &[
        ("none", |_| true),
        ("exist", files::exists),
        ("read", files::is_readable),
        ("write", files::is_writable),
        ("append", files::is_writable),
        ("execute", files::is_executable),
        ("search", files::is_directory),
    ];
    args::atom(m, mode)?;
    Ok(meaning(m, mode, MODES).ok_or_else(|| Exception::domain("io_mode", mode))?(&path(m, file)?))
}

fn same_file(m: &mut Prolog, [file, other]: [Cell; 2]) -> Result<bool> {
    Ok(files::is_same(&path(m, file)?, &path(m, other)?))
}

fn size_file(m: &mut Prolog, [file, bytes]: [Cell; 2]) -> Result<bool> {
    let size = attempt(m, ("size", "file"), file, files::size)?;
    let size = m.store.big(&size.into());
    Ok(m.store.unify(bytes, size))
}

fn time_file(m: &mut Prolog, [file, stamp]: [Cell; 2]) -> Result<bool> {
    let time = attempt(m, ("time", "file"), file, files::modified)?;
    Ok(unify_time(m, stamp, time))
}

fn delete_file(m: &mut Prolog, [file]: [Cell; 1]) -> Result<bool> {
    attempt(m, ("delete", "file"), file, files::remove).map(|()| true)
}

/// The place that a file is to go to. If its directory is missing, that is not the file's fault.
fn destination(m: &Prolog, action: &'static str, name: Cell) -> Result<PathBuf> {
    attempt(m, (action, "file"), name, |path| {
        path.parent().map_or(Ok(()), files::check_directory).map(|()| path.into())
    })
}

fn rename_file(m: &mut Prolog, [old, new]: [Cell; 2]) -> Result<bool> {
    let new = destination(m, "rename", new)?;
    attempt(m, ("rename", "file"), old, |old| files::rename(old, &new)).map(|()| true)
}

fn copy_file(m: &mut Prolog, [from, to]: [Cell; 2]) -> Result<bool> {
    let to = destination(m, "copy", to)?;
    attempt(m, ("copy", "file"), from, |from| files::copy(from, &to)).map(|()| true)
}

fn make_directory(m: &mut Prolog, [name]: [Cell; 1]) -> Result<bool> {
    attempt(m, ("create", "directory"), name, |path| files::create_dir(path)).map(|()| true)
}

fn delete_directory(m: &mut Prolog, [name]: [Cell; 1]) -> Result<bool> {
    attempt(m, ("delete", "directory"), name, |path| files::remove_dir(path)).map(|()| true)
}

fn directory_files(m: &mut Prolog, [directory, list]: [Cell; 2]) -> Result<bool> {
    let entries = attempt(m, ("read", "file"), directory, files::entries)?;
    let mut names = entries.iter().map(|name| system_text(name)).collect::<Result<Vec<_>>>()?;
    names.sort_unstable();
    let names = list_of(m, [".", ".."].into_iter().chain(names), Store::atom)?;
    Ok(m.store.unify(list, names))
}

fn working_directory(m: &mut Prolog, [old, new]: [Cell; 2]) -> Result<bool> {
    let current = m.system.environment.absolute(".");
    let current = current.map_err(|_| Exception::existence("directory", m.store.atom(".")))?;
    if !unify_text(m, old, &path_text(&current.join("")), Store::atom)? {
        return Ok(false);
    }
    let new = m.store.deref(new);
    if new != m.store.deref(old) && !strict_text(m, new)?.is_empty() {
        let enter = |path: &Path| files::check_directory(path).and_then(|()| files::real_path(path));
        m.system.environment.directory = attempt(m, ("chdir", "directory"), new, enter)?;
    }
    Ok(true)
}

fn temporary_name(m: &mut Prolog, base: &str, suffix: &str) -> Result<Cell> {
    let path = m.system.environment.temporary_name(base, suffix);
    let refusal = |error: io::Error| {
        Exception::permission("create", "file", m.store.atom(base)).because(error.to_string())
    };
    let path = path.map_err(refusal)?;
    Ok(m.store.atom(&path_text(&path)))
}

fn tmp_file(m: &mut Prolog, [base, file]: [Cell; 2]) -> Result<bool> {
    let name = temporary_name(m, &args::text(m, base)?, "")?;
    Ok(m.store.unify(file, name))
}

fn new_tmp_file(m: &mut Prolog, [suffix, file]: [Cell; 2]) -> Result<bool> {
    let name = temporary_name(m, "tmp", &args::text(m, suffix)?)?;
    attempt(m, ("create", "file"), name, files::create_private)?;
    Ok(m.store.unify(file, name))
}
