//! Files and directories, by their names.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

pub use std::fs::{create_dir, remove_dir};

pub fn exists(path: &Path) -> bool {
    path.exists()
}

pub fn is_file(path: &Path) -> bool {
    path.is_file()
}

pub fn is_directory(path: &Path) -> bool {
    path.is_dir()
}

/// A slash at the end would make the system follow the link.
pub fn is_link(path: &Path) -> bool {
    path.components().as_path().is_symlink()
}

/// Opening a pipe or a device could wait, so only regular files are tried.
pub fn is_readable(path: &Path) -> bool {
    if path.is_file() { File::open(path).is_ok() } else { path.exists() }
}

pub fn is_writable(path: &Path) -> bool {
    let allows = |path: &Path| path.metadata().is_ok_and(|about| !about.permissions().readonly());
    match path.metadata() {
        Ok(about) if about.is_file() => File::options().append(true).open(path).is_ok(),
        Ok(_) => allows(path),
        Err(_) => path.parent().is_some_and(|folder| allows(&folder.join("."))),
    }
}

pub fn is_executable(path: &Path) -> bool {
    #[cfg(unix)]
    return path.metadata().is_ok_and(|about| std::os::unix::fs::MetadataExt::mode(&about) & 0o111 != 0);
    #[cfg(not(unix))]
    path.exists()
}

#[cfg(unix)]
pub fn is_same(a: &Path, b: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    let identity = |path: &Path| path.metadata().ok().map(|about| (about.dev(), about.ino()));
    a == b || identity(a).is_some_and(|own| identity(b) == Some(own))
}

/// Hard links are found by opening the files. For a pipe or a device that could wait.
#[cfg(not(unix))]
pub fn is_same(a: &Path, b: &Path) -> bool {
    a == b
        || a.canonicalize().is_ok_and(|a| b.canonicalize().is_ok_and(|b| a == b))
        || [a, b].iter().all(|path| path.is_file() || path.is_dir())
            && same_file::is_same_file(a, b).unwrap_or(false)
}

/// The absolute path, with no link in it.
pub fn real_path(path: &Path) -> io::Result<PathBuf> {
    path.canonicalize()
}

pub fn size(path: &Path) -> io::Result<u64> {
    Ok(path.metadata()?.len())
}

pub fn modified(path: &Path) -> io::Result<SystemTime> {
    path.metadata()?.modified()
}

/// An error unless this is a directory that may be entered.
pub fn check_directory(path: &Path) -> io::Result<()> {
    path.join(".").metadata().map(drop)
}

pub fn entries(directory: &Path) -> io::Result<Vec<OsString>> {
    directory.read_dir()?.map(|entry| Ok(entry?.file_name())).collect()
}

/// Creates a new file that only its owner can read.
pub fn create_private(path: &Path) -> io::Result<()> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.write(true).create_new(true).open(path).map(drop)
}

/// Removes a file, a link or an empty directory.
pub fn remove(path: &Path) -> io::Result<()> {
    let is_directory = path.symlink_metadata().is_ok_and(|about| about.is_dir());
    if is_directory { fs::remove_dir(path) } else { fs::remove_file(path) }
}

pub fn rename(old: &Path, new: &Path) -> io::Result<()> {
    old.symlink_metadata()?;
    // A symbolic link would replace the file that it leads to, and a hard link would keep both names.
    if is_same(old, new) {
        return Err(io::Error::other("both names lead to the same file"));
    }
    fs::rename(old, new)
}

/// Copies a file to a name or into a directory.
pub fn copy(from: &Path, to: &Path) -> io::Result<()> {
    let to = if to.is_dir() { &to.join(from.file_name().unwrap_or_default()) } else { to };
    // Copying a file onto itself would empty it.
    if is_same(from, to) { from.metadata().map(drop) } else { fs::copy(from, to).map(drop) }
}
