//! Opening a file, with its lock and its permissions.

use std::fs::{File, OpenOptions, TryLockError};
use std::io;
use std::path::Path;

use super::clock::{NAP, sleep};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Read,
    Write,
    Append,
    /// Write from the start of a file, without emptying it first.
    Update,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lock {
    Shared,
    Exclusive,
}

/// How to open a file, beside its mode.
#[derive(Clone, Copy, Default)]
pub struct Access {
    pub lock: Option<Lock>,
    /// Whether a file that another has locked is an error, and not waited for.
    pub is_impatient: bool,
    /// Those of a new file, as Unix counts them.
    pub permissions: Option<u32>,
}

impl Access {
    /// `keep_going` can end the wait for a lock.
    pub fn open<E>(
        self,
        path: &Path,
        mode: Mode,
        keep_going: impl Fn() -> Result<(), E>,
    ) -> Result<io::Result<File>, E> {
        let file = match self.options(path, mode).and_then(|options| options.open(path)) {
            Ok(file) => file,
            failed => return Ok(failed),
        };
        let Some(lock) = self.lock else { return Ok(Ok(file)) };
        loop {
            match if lock == Lock::Shared { file.try_lock_shared() } else { file.try_lock() } {
                Ok(()) if mode == Mode::Write && path.is_file() => return Ok(file.set_len(0).map(|()| file)),
                Ok(()) => return Ok(Ok(file)),
                Err(TryLockError::WouldBlock) if !self.is_impatient => sleep(NAP, &keep_going)?,
                Err(error) => return Ok(Err(error.into())),
            }
        }
    }

    fn options(self, path: &Path, mode: Mode) -> io::Result<OpenOptions> {
        let mut options = File::options();
        options.read(mode == Mode::Read).write(mode != Mode::Read).create(mode != Mode::Read);
        // A file is not emptied under another's lock.
        options.truncate(mode == Mode::Write && self.lock.is_none()).append(mode == Mode::Append);
        self.add_own_of_system(&mut options, path, mode).map(|()| options)
    }

    #[cfg(unix)]
    fn add_own_of_system(self, options: &mut OpenOptions, path: &Path, mode: Mode) -> io::Result<()> {
        use std::os::unix::fs::{FileTypeExt, OpenOptionsExt};

        options.mode(self.permissions.unwrap_or(0o666));
        // The wait for a writer falls to the first read, which can be stopped. Other systems would report the end.
        let is_fifo = || path.metadata().is_ok_and(|found| found.file_type().is_fifo());
        if cfg!(target_os = "linux") && mode == Mode::Read && is_fifo() {
            options.custom_flags(libc::O_NONBLOCK);
        }
        Ok(())
    }

    #[cfg(not(unix))]
    fn add_own_of_system(self, _: &mut OpenOptions, _: &Path, _: Mode) -> io::Result<()> {
        match self.permissions {
            Some(bits) if bits & 0o600 != 0o600 => {
                Err(io::Error::other("a new file cannot have these permissions"))
            }
            _ => Ok(()),
        }
    }
}

/// Whether an open file is neither a pipe nor a device. A directory is an error.
pub fn is_regular(file: &File) -> io::Result<bool> {
    let about = file.metadata()?;
    if about.is_dir() { Err(io::ErrorKind::IsADirectory.into()) } else { Ok(about.is_file()) }
}

pub fn size_of_open(file: &File) -> io::Result<u64> {
    Ok(file.metadata()?.len())
}
