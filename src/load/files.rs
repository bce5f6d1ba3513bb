//! Finding and reading program files.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use super::{begin_text, report_at};
use crate::error::{Exception, Result, Severity, Source};
use crate::stream::decode_source;
use crate::system::Prolog;
use crate::term::{Atom, Cell};

/// The file that a name means: beside the file that is being loaded or else from the working folder,
/// and with `.pl` added if need be.
fn find(m: &Prolog, name: &Path) -> Option<PathBuf> {
    let folder = m.host.loading.stack.last().and_then(|load| Path::new(&load.source.name).parent());
    let places = folder.map(|folder| folder.join(name)).into_iter().chain([name.to_path_buf()]);
    places
        .flat_map(|path| [path.clone(), path.with_added_extension("pl")])
        .find(|path| path.exists() && !path.is_dir())
}

/// The name under which a file was loaded, if it was.
fn loaded_name(m: &Prolog, path: &Path) -> Option<String> {
    let path = path.canonicalize().ok()?;
    let mut names = m.host.loading.files.iter().map(|&file| m.store.text(file));
    names.find(|name| Path::new(name).canonicalize().is_ok_and(|other| other == path)).map(str::to_owned)
}

pub fn is_loaded(m: &Prolog, name: &Path) -> bool {
    find(m, name).is_some_and(|path| loaded_name(m, &path).is_some())
}

/// Starts to load a file, and gives the goal that does it. The caller decides whether that is allowed.
pub fn begin_file(m: &mut Prolog, module: Atom, name: &Path) -> Result<Cell> {
    let culprit = m.store.atom(&name.to_string_lossy());
    let path = find(m, name).ok_or_else(|| Exception::existence("source_sink", culprit))?;
    let refusal = |why: String| Exception::permission("open", "source_sink", culprit).because(why);
    let bytes = read_within(&path, m.store.headroom()).map_err(|error| match error.kind() {
        ErrorKind::OutOfMemory => crate::term::Exhausted::Memory.into(),
        _ => refusal(error.to_string()),
    })?;
    let (text, warning) = decode_source(bytes).map_err(|_| refusal("it is not a text file".into()))?;
    let name = loaded_name(m, &path).unwrap_or_else(|| path.to_string_lossy().into_owned());
    if m.host.loading.stack.iter().any(|load| load.source.name == name && !load.has_ended) {
        return Err(refusal("it is being loaded already".into()));
    }
    let goal = begin_text(m, module, Source { name, text });
    if let Some(warning) = warning {
        report_at(
            m,
            Severity::Warning,
            warning.message.into(),
            warning.span,
            None,
            Some(warning.hint.into()),
        );
    }
    Ok(goal)
}

/// Reads a file, unless it has more than so many bytes; a device may have no end.
fn read_within(path: &Path, most: usize) -> std::io::Result<Vec<u8>> {
    use std::io::Read;
    let mut bytes = Vec::new();
    std::fs::File::open(path)?.take(most as u64).read_to_end(&mut bytes)?;
    if bytes.len() < most { Ok(bytes) } else { Err(ErrorKind::OutOfMemory.into()) }
}
