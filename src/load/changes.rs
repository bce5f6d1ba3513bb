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
    let version = FileVersion { stamp: stamp(&path), path, whole: whole_path, module, manner, encoding };
    let versions = Arc::make_mut(&mut m.program.loaded.versions);
    if load.manner != Manner::Included {
        // It may no longer include what it did.
        versions.retain(|old| old.whole != version.whole);
    }
    versions.push(version);
}

fn stamp(path: &Path) -> Option<(SystemTime, u64)> {
    files::modified(path).ok().zip(files::size(path).ok()).filter(|_| files::is_file(path))
}

pub(super) fn has_changed(old: &FileVersion) -> bool {
    stamp(&old.path).is_some_and(|now| Some(now) != old.stamp)
}

/// The files to load again, each with a change in itself or in what it includes.
pub fn changed_files(m: &Prolog) -> Vec<PathBuf> {
    m.program.loaded.versions.iter().filter(|old| has_changed(old)).map(|old| old.whole.clone()).collect()
}
