//! Finding and opening program files.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::changes::{note_version, outdated_part};
use super::encoding::named_encoding;
use super::texts::{begin_text, without_dots};
use crate::error::{Exception, Result, Source};
use crate::platform::files;
use crate::stream::{Access, Encoded, Encoding, Mode, Rest, Stream, tidy_source};
use crate::system::{Grant, Manner, Prolog, Stage};
use crate::term::{Atom, Cell};

/// The file that a name means: beside the file that is being loaded or else from the working folder,
/// and with `.pl` added if need be.
pub fn find_file(m: &Prolog, name: &Path) -> Option<PathBuf> {
    let folder = m.system.loading.stack.last().and_then(|load| load.path.parent());
    let places =
        folder.map(|folder| folder.join(name)).into_iter().chain([m.system.environment.directory.join(name)]);
    places.flat_map(with_extensions).find(|path| files::exists(path) && !files::is_directory(path))
}

fn with_extensions(path: PathBuf) -> [PathBuf; 3] {
    [path.with_added_extension("pl"), path.clone(), path.with_added_extension("prolog")]
}

/// The name under which a file was loaded, if it was.
pub fn loaded_file(m: &Prolog, name: &Path) -> Option<Atom> {
    let path = files::real_path(&find_file(m, name)?).ok()?;
    let is_same = |&file: &Atom| files::real_path(Path::new(m.store.text(file))).is_ok_and(|own| own == path);
    m.program.loaded.names.get(&path).copied().filter(is_same)
}

/// A text that has been loaded under a name that this one could mean, or else that defines a module of this name. The file
/// system is not asked.
pub fn loaded_text(m: &mut Prolog, name: &Path) -> Option<Atom> {
    let folder = m.system.loading.stack.last().and_then(|load| load.path.parent());
    let places = folder.map(|folder| folder.join(name)).into_iter().chain([name.to_owned()]);
    let names: Vec<PathBuf> = places.flat_map(with_extensions).map(|path| without_dots(&path)).collect();
    let files = &m.program.loaded.files;
    let is_meant = |path: &PathBuf, file: Atom| without_dots(Path::new(m.store.text(file))) == *path;
    let by_name = names.iter().find_map(|path| files.keys().copied().find(|&file| is_meant(path, file)));
    by_name.or_else(|| {
        let module = m.store.intern(name.to_str()?);
        m.db().modules().get(module)?.file
    })
}

/// Lets the text that has just begun to load be found by any path that leads where this one does.
fn note_path(m: &mut Prolog, path: &Path) {
    if let Some((load, path)) = m.system.loading.stack.last().zip(files::real_path(path).ok()) {
        Arc::make_mut(&mut m.program.loaded.names).insert(path, load.file);
    }
}

/// [`begin_text`] for a text that has not been read from a file, but may have the name of one.
pub fn begin_named_text(m: &mut Prolog, module: Atom, source: Source, manner: Manner) -> Result<Cell> {
    let name = PathBuf::from(&source.name);
    let goal = begin_text(m, module, source, manner)?;
    if m.program.grants.allow(Grant::Files) {
        note_path(m, &name);
    }
    Ok(goal)
}

/// Whether a file has been loaded for the present purpose.
pub fn is_loaded(m: &Prolog, file: Atom) -> bool {
    m.program.loaded.files.get(&file).is_some_and(|it| it.purpose == m.program.loaded.purpose)
}

/// The name by which a program knows a loaded file.
pub fn full_name(m: &mut Prolog, file: Atom) -> Cell {
    let path = m.program.loaded.files.get(&file).and_then(|it| it.path.clone());
    path.map_or(file.cell(), |path| m.store.atom(&path))
}

/// Starts to load a file, and gives the goal that does it. The caller decides whether that is allowed.
pub fn begin_file(m: &mut Prolog, module: Atom, name: &Path, manner: Manner) -> Result<Cell> {
    begin_file_in(m, module, name, manner, named_encoding(m).filter(|_| manner == Manner::Included))
}

/// [`begin_file`], in an encoding that a byte-order mark or a directive may overrule.
pub fn begin_file_in(
    m: &mut Prolog,
    module: Atom,
    name: &Path,
    manner: Manner,
    encoding: Option<Encoding>,
) -> Result<Cell> {
    let culprit = m.store.atom(&name.to_string_lossy());
    let path = find_file(m, name).ok_or_else(|| Exception::existence("source_sink", culprit))?;
    let opened = Stream::open(&path, Mode::Read, Access::default(), &m.store.budget)?;
    let mut stream = opened.map_err(|error| refusal(culprit, error))?;
    stream.set_encoding(encoding.unwrap_or_default());
    let content = stream.read_rest(&m.store).map_err(|error| error.into_exception(&mut m.store, culprit))?;
    let name = loaded_file(m, name)
        .map_or_else(|| path.to_string_lossy().into_owned(), |old| m.store.text(old).into());
    let goal = begin_content(m, module, name, content, manner, culprit)?;
    note_path(m, &path);
    if let Some(load) = m.system.loading.stack.last_mut() {
        (load.path, load.first_encoding, load.encoding) = (path, encoding, encoding);
    }
    note_version(m);
    Ok(goal)
}

/// Starts to load what was left of a stream as the file of this name, and gives the goal that does it.
pub fn begin_stream(m: &mut Prolog, module: Atom, name: Atom, rest: Rest, manner: Manner) -> Result<Cell> {
    begin_content(m, module, m.store.text(name).into(), rest, manner, name.cell())
}

fn begin_content(
    m: &mut Prolog,
    module: Atom,
    name: String,
    content: Rest,
    manner: Manner,
    culprit: Cell,
) -> Result<Cell> {
    if m.system.loading.stack.iter().any(|load| load.source.name == name && load.stage != Stage::Checked) {
        return Err(refusal(culprit, "it is being loaded already"));
    }
    let (source, encoded) = match content {
        Rest::Text(text) => (Source::new(name, tidy_source(text)), None),
        Rest::Bytes(encoded) => (encoded.decode(name).map_err(|why| refusal(culprit, why))?, Some(encoded)),
    };
    let goal = begin_named_text(m, module, source, manner)?;
    if let Some(load) = m.system.loading.stack.last_mut() {
        load.encoded = encoded.map(Encoded::without_spare_bytes);
    }
    Ok(goal)
}

pub fn is_changed(m: &Prolog, name: &Path) -> bool {
    find_file(m, name)
        .and_then(|path| files::real_path(&path).ok())
        .is_some_and(|path| outdated_part(m, &path).is_some())
}

/// Starts to load a file as it was loaded before, and gives the goal that does it, if it has changed.
pub fn begin_again(m: &mut Prolog, path: &Path) -> Result<Option<Cell>> {
    let Some(old) = outdated_part(m, path).cloned() else { return Ok(None) };
    let module = m.store.intern(&old.module);
    begin_file_in(m, module, path, old.manner, old.encoding).map(Some)
}

fn refusal(file: Cell, why: impl ToString) -> Exception {
    Exception::permission("open", "source_sink", file).because(why.to_string())
}
