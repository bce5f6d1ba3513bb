//! Files and directories. What only takes names apart is in `prelude/system/files.pl`.

use std::ffi::OsString;
use std::fs::{self, File};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, ErrorKind};
use std::path::{self, Path, PathBuf};

use super::environment::{system_text, unify_time};
use super::paths::path_text;
use crate::builtins::args;
use crate::builtins::options::meaning;
use crate::builtins::text::atoms::{list_of, unify_text};
use crate::builtins::text::strings::strict_text;
use crate::error::{Exception, Result};
use crate::system::{Builtin, Grant, Prolog};
use crate::term::{Cell, Store};

pub const BUILTINS: &[Builtin] = &[
    test!(
        "exists_file(+File)",
        |m, [file]: [Cell; 1]| Ok(path(m, file)?.is_file()),
        "File is a regular file."
    )
    .needs(Grant::Files),
    test!(
        "exists_directory(+Directory)",
        |m, [name]: [Cell; 1]| Ok(path(m, name)?.is_dir()),
        "Directory is a directory."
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
    work: impl FnOnce(PathBuf) -> io::Result<T>,
) -> Result<T> {
    work(path(m, name)?).map_err(|error| {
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
        ("exist", Path::exists),
        ("read", is_readable),
        ("write", is_writable),
        ("append", is_writable),
        ("execute", is_executable),
        ("search", Path::is_dir),
    ];
    args::atom(m, mode)?;
    Ok(meaning(m, mode, MODES).ok_or_else(|| Exception::domain("io_mode", mode))?(&path(m, file)?))
}

/// Opening a pipe or a device could wait, so only regular files are tried.
fn is_readable(path: &Path) -> bool {
    if path.is_file() { File::open(path).is_ok() } else { path.exists() }
}

fn is_writable(path: &Path) -> bool {
    let allows = |path: &Path| path.metadata().is_ok_and(|about| !about.permissions().readonly());
    match path.metadata() {
        Ok(about) if about.is_file() => File::options().append(true).open(path).is_ok(),
        Ok(_) => allows(path),
        Err(_) => path.parent().is_some_and(|folder| allows(&folder.join("."))),
    }
}

fn is_executable(path: &Path) -> bool {
    #[cfg(unix)]
    return path.metadata().is_ok_and(|about| std::os::unix::fs::MetadataExt::mode(&about) & 0o111 != 0);
    #[cfg(not(unix))]
    path.exists()
}

/// Hard links are found by opening the files. For a pipe or a device that could wait.
fn is_same(a: &Path, b: &Path) -> bool {
    a == b
        || a.canonicalize().is_ok_and(|a| b.canonicalize().is_ok_and(|b| a == b))
        || [a, b].iter().all(|path| path.is_file() || path.is_dir())
            && same_file::is_same_file(a, b).unwrap_or(false)
}

fn same_file(m: &mut Prolog, [file, other]: [Cell; 2]) -> Result<bool> {
    Ok(is_same(&path(m, file)?, &path(m, other)?))
}

fn size_file(m: &mut Prolog, [file, bytes]: [Cell; 2]) -> Result<bool> {
    let size = attempt(m, ("size", "file"), file, fs::metadata)?.len();
    let size = m.store.big(&size.into());
    Ok(m.store.unify(bytes, size))
}

fn time_file(m: &mut Prolog, [file, stamp]: [Cell; 2]) -> Result<bool> {
    let time = attempt(m, ("time", "file"), file, |path| path.metadata()?.modified())?;
    Ok(unify_time(m, stamp, time))
}

fn delete_file(m: &mut Prolog, [file]: [Cell; 1]) -> Result<bool> {
    let is_directory = |path: &Path| path.symlink_metadata().is_ok_and(|about| about.is_dir());
    let remove =
        |path: PathBuf| if is_directory(&path) { fs::remove_dir(path) } else { fs::remove_file(path) };
    attempt(m, ("delete", "file"), file, remove).map(|()| true)
}

/// The place that a file is to go to. If its directory is missing, that is not the file's fault.
fn destination(m: &Prolog, action: &'static str, name: Cell) -> Result<PathBuf> {
    attempt(m, (action, "file"), name, |path| {
        path.parent().map(|folder| folder.join(".").metadata()).transpose().map(|_| path)
    })
}

fn rename_file(m: &mut Prolog, [old, new]: [Cell; 2]) -> Result<bool> {
    let new = destination(m, "rename", new)?;
    attempt(m, ("rename", "file"), old, |old| {
        old.symlink_metadata()?;
        // A symbolic link would replace the file that it leads to, and a hard link would keep both names.
        if is_same(&old, &new) {
            return Err(io::Error::other("both names lead to the same file"));
        }
        fs::rename(old, new).map(|()| true)
    })
}

fn copy_file(m: &mut Prolog, [from, to]: [Cell; 2]) -> Result<bool> {
    let to = destination(m, "copy", to)?;
    attempt(m, ("copy", "file"), from, |from| {
        let to = if to.is_dir() { to.join(from.file_name().unwrap_or_default()) } else { to };
        // Copying a file onto itself would empty it.
        if is_same(&from, &to) { from.metadata().map(|_| true) } else { fs::copy(from, to).map(|_| true) }
    })
}

fn make_directory(m: &mut Prolog, [name]: [Cell; 1]) -> Result<bool> {
    attempt(m, ("create", "directory"), name, fs::create_dir).map(|()| true)
}

fn delete_directory(m: &mut Prolog, [name]: [Cell; 1]) -> Result<bool> {
    attempt(m, ("delete", "directory"), name, fs::remove_dir).map(|()| true)
}

fn directory_files(m: &mut Prolog, [directory, list]: [Cell; 2]) -> Result<bool> {
    let entries: Vec<OsString> = attempt(m, ("read", "file"), directory, |path| {
        path.read_dir()?.map(|entry| Ok(entry?.file_name())).collect()
    })?;
    let mut names = entries.iter().map(|name| system_text(name)).collect::<Result<Vec<_>>>()?;
    names.sort_unstable();
    let names = list_of(m, [".", ".."].into_iter().chain(names), Store::atom)?;
    Ok(m.store.unify(list, names))
}

fn working_directory(m: &mut Prolog, [old, new]: [Cell; 2]) -> Result<bool> {
    let current = path::absolute(m.system.environment.path("."));
    let current = current.map_err(|_| Exception::existence("directory", m.store.atom(".")))?;
    if !unify_text(m, old, &path_text(&current.join("")), Store::atom)? {
        return Ok(false);
    }
    let new = m.store.deref(new);
    if new != m.store.deref(old) && !strict_text(m, new)?.is_empty() {
        let enter = |path: PathBuf| path.join(".").metadata().and_then(|_| path.canonicalize());
        m.system.environment.directory = attempt(m, ("chdir", "directory"), new, enter)?;
    }
    Ok(true)
}

/// A name that nobody can guess, so that nobody can have put a link there.
fn temporary_name(m: &mut Prolog, base: &str, suffix: &str) -> Cell {
    let name = format!("pegboard_{base}_{:016x}{suffix}", RandomState::new().hash_one(()));
    let path = std::env::temp_dir().join(name);
    let name = m.store.atom(&path_text(&path));
    m.system.environment.temporary.push(path);
    name
}

fn tmp_file(m: &mut Prolog, [base, file]: [Cell; 2]) -> Result<bool> {
    let name = temporary_name(m, &args::text(m, base)?, "");
    Ok(m.store.unify(file, name))
}

fn new_tmp_file(m: &mut Prolog, [suffix, file]: [Cell; 2]) -> Result<bool> {
    let name = temporary_name(m, "tmp", &args::text(m, suffix)?);
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    attempt(m, ("create", "file"), name, |path| options.write(true).create_new(true).open(path))?;
    Ok(m.store.unify(file, name))
}
