//! Which loaded files have changed since.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use crate::platform::files;
use crate::system::{FileVersion, Manner, Prolog};

/// Notes the state of the file that has just begun to load.
pub(super) fn note_version(m: &mut Prolog) {
    let stack = &m.system.loading.stack;
    let whole = stack.iter().rev().find(|load| load.manner != Manner::Included).or(stack.last());
    let Some((load, whole)) = stack.last().zip(whole) else { return };
    let (Ok(path), Ok(whole_path)) = (files::real_path(&load.path), files::real_path(&whole.path)) else {
        return;
    };
    let module = m.store.text(whole.importer.unwrap_or(whole.module)).into();
    let (manner, encoding) = (whole.manner, whole.first_encoding);
    let version = FileVersion { stamp: stamp(&path), path, module, manner, encoding };
    let versions = Arc::make_mut(&mut m.program.loaded.versions).entry(whole_path).or_default();
    if load.manner != Manner::Included {
        // It may no longer include what it did.
        versions.clear();
    }
    versions.push(version);
}

fn stamp(path: &Path) -> Option<(SystemTime, u64)> {
    files::modified(path).ok().zip(files::size(path).ok()).filter(|_| files::is_file(path))
}

/// The file with a real path, or one that it includes, as it was before a change.
pub(super) fn outdated_part<'m>(m: &'m Prolog, path: &Path) -> Option<&'m FileVersion> {
    let has_changed = |old: &&FileVersion| stamp(&old.path).is_some_and(|now| Some(now) != old.stamp);
    m.program.loaded.versions.get(path)?.iter().find(has_changed)
}

/// The files to load again, each with a change in itself or in what it includes.
pub fn changed_files(m: &Prolog) -> Vec<PathBuf> {
    m.program.loaded.versions.keys().filter(|path| outdated_part(m, path).is_some()).cloned().collect()
}
