//! The working directory and the environment variables, as one engine sees them. A program that changes
//! them leaves the host's process as it was.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{env, fs, io};

use super::host::{entropy, temporary_directory};

#[derive(Default)]
pub struct Environment {
    /// Empty as long as it is that of the process.
    pub directory: PathBuf,
    /// What the program has set or unset.
    variables: Arc<BTreeMap<String, Option<String>>>,
    /// Files that go when the program halts or the engine is dropped.
    temporary: Vec<PathBuf>,
}

impl Environment {
    pub fn fork(&self) -> Environment {
        Environment {
            directory: self.directory.clone(),
            variables: self.variables.clone(),
            temporary: Vec::new(),
        }
    }

    /// Where a file name leads.
    pub fn path(&self, name: &str) -> PathBuf {
        if name.is_empty() { Path::new(name).into() } else { self.directory.join(name) }
    }

    pub fn absolute(&self, name: &str) -> io::Result<PathBuf> {
        std::path::absolute(self.path(name))
    }

    pub fn variable(&self, name: &str) -> Option<OsString> {
        self.variables.get(name).map_or_else(|| env::var_os(name), |own| own.as_ref().map(OsString::from))
    }

    pub fn set_variable(&mut self, name: &str, value: Option<&str>) {
        Arc::make_mut(&mut self.variables).insert(name.into(), value.map(String::from));
    }

    /// A name that nobody can guess, so that nobody can have put a link there.
    pub fn temporary_name(&mut self, base: &str, suffix: &str) -> io::Result<PathBuf> {
        let path = temporary_directory()?.join(format!("pegboard_{base}_{:016x}{suffix}", entropy()));
        self.temporary.push(path.clone());
        Ok(path)
    }

    pub fn remove_temporary_files(&mut self) {
        self.temporary.drain(..).for_each(|file| _ = fs::remove_file(file));
    }

    pub fn bytes(&self) -> usize {
        let size =
            |(name, value): (&String, &Option<String>)| name.len() + value.as_ref().map_or(0, String::len);
        self.variables.iter().map(size).sum::<usize>() + size_of_val(self.temporary.as_slice())
    }
}

impl Drop for Environment {
    fn drop(&mut self) {
        self.remove_temporary_files();
    }
}
