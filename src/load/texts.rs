//! The start and the end of a text: what it takes over from the one that includes it, and from its former self.

use std::path::{Component, MAIN_SEPARATOR, Path, PathBuf};
use std::sync::Arc;

use super::places;
use crate::error::{Exception, Result, Source};
use crate::program::{forget_file, module_to_change, sealed};
use crate::system::{Grant, Load, Manner, OldPlaces, Prolog, Purpose, Stage};
use crate::term::names::atom;
use crate::term::{Atom, Cell};

/// Starts to load a text, and gives the goal that does it. Clauses that an earlier text of the same name
/// gave are erased, unless one file includes both.
pub fn begin_text(m: &mut Prolog, module: Atom, source: Source, manner: Manner) -> Result<Cell> {
    let (file, path) = (m.store.intern(&source.name), full_path(m, &source.name));
    if m.program.loaded.files.get(&file).is_some_and(|it| it.is_sealed) {
        return Err(sealed("source_sink", file.cell()));
    }
    let module = module_to_change(m, module)?;
    let mut load = Load::new(source, file, module, manner, m.program.syntax.quotes());
    let (loading, loaded) = (&mut m.system.loading, &mut m.program.loaded);
    let (mut replaces, purpose) = (loaded.files.contains_key(&file), loaded.purpose);
    if let Some(outer) = loading.stack.last_mut()
        && manner == Manner::Included
        && outer.stage != Stage::Checked
    {
        (load.is_part, load.whole) = (true, std::mem::take(&mut outer.whole));
        replaces &= !load.whole.included.contains(&(file, module));
        load.whole.included.push((file, module));
    }
    loaded.keep(file, Some(load.source.clone()));
    let kept = loaded.file_mut(file);
    (kept.path, kept.purpose, kept.syntaxes) = (path, purpose, Default::default());
    kept.is_consulted = !load.is_part;
    load.outer_style = loaded.style;
    if replaces {
        // Several modules may include one file.
        load.places = erase(m, file, |other| manner != Manner::Included || other == module);
    }
    m.system.loading.stack.push(load);
    Ok(atom::LOAD.cell())
}

/// Takes back all that a file has given, with what only it includes.
pub fn unload(m: &mut Prolog, file: Atom) -> Result<()> {
    if m.program.loaded.files.get(&file).is_some_and(|it| it.is_sealed) {
        return Err(sealed("source_sink", file.cell()));
    } else if m.system.loading.stack.iter().any(|load| load.file == file) {
        return Err(Exception::permission("unload", "source_sink", file.cell()).because("it is being loaded"));
    }
    replace_parts(m, file, Vec::new());
    erase(m, file, |_| true);
    let loaded = &mut m.program.loaded;
    loaded.keep(file, None);
    Arc::make_mut(&mut loaded.files).remove(&file);
    for (path, _) in Arc::make_mut(&mut loaded.names).extract_if(|_, own| *own == file) {
        Arc::make_mut(&mut loaded.versions).shift_remove(&path);
    }
    Ok(())
}

fn erase(m: &mut Prolog, file: Atom, is_affected: impl Fn(Atom) -> bool + Copy) -> OldPlaces {
    let places = places::erase_file(m, file, is_affected);
    forget_file(m, file, is_affected);
    places
}

/// The absolute path for the name of a text, without `.` and `..`. A sandbox does not learn the working folder.
fn full_path(m: &Prolog, name: &str) -> Option<Arc<str>> {
    let is_file = m.program.grants.allow(Grant::Files) && !name.starts_with("user://");
    let path = without_dots(&is_file.then(|| m.system.environment.absolute(name))?.ok()?);
    Some(path.to_string_lossy().replace(MAIN_SEPARATOR, "/").into())
}

/// A path without `.`, and with `..` only at its start.
pub(super) fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if plain.has_root() || plain.file_name().is_some() => _ = plain.pop(),
            _ => plain.push(part),
        }
    }
    plain
}

/// Erases what the innermost file included when it was last loaded, and no file includes now.
pub(super) fn erase_former_parts(m: &mut Prolog) {
    let Some(load) = m.system.loading.stack.last() else { return };
    replace_parts(m, load.file, load.whole.included.clone());
}

fn replace_parts(m: &mut Prolog, file: Atom, included: Vec<(Atom, Atom)>) {
    for part in std::mem::replace(&mut m.program.loaded.file_mut(file).included, included) {
        let (loading, loaded) = (&m.system.loading, &m.program.loaded);
        let of_open = loading.stack.iter().map(|load| &load.whole.included);
        if !loaded.files.values().map(|it| &it.included).chain(of_open).any(|all| all.contains(&part))
            && !loaded.files.get(&part.0).is_some_and(|it| it.is_consulted)
        {
            erase(m, part.0, |module| module == part.1);
        }
    }
}

/// Drops the texts that no report will quote. A check has yet to make its reports.
pub(super) fn drop_unquoted(m: &mut Prolog) {
    let (loading, loaded) = (&mut m.system.loading, &mut m.program.loaded);
    let unquoted = loading.whole().map(|whole| std::mem::take(&mut whole.unquoted)).unwrap_or_default();
    if loaded.purpose != Purpose::Check {
        for file in unquoted {
            loaded.keep(file, None);
            loaded.file_mut(file).syntaxes.clear();
        }
    }
}

/// Takes the innermost file off the stack.
pub(super) fn close(m: &mut Prolog) -> Option<Load> {
    let mut load = m.system.loading.stack.pop()?;
    if let Some(whole) = m.system.loading.whole().filter(|_| load.is_part) {
        *whole = std::mem::take(&mut load.whole);
    }
    Some(load)
}

/// Gives up the innermost file. Returns whether there was one.
pub fn abandon(m: &mut Prolog) -> bool {
    places::restore(m);
    let Some(mut load) = close(m) else { return false };
    m.system.diagnostics.extend(load.unheard.drain(..).map(|(_, diagnostic)| diagnostic));
    if load.stage != Stage::Checked {
        m.program.loaded.style = load.outer_style;
        load.restore_syntax(&mut m.program.syntax, m.program.sealed_quotes.is_some());
    }
    true
}
