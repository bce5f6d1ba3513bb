//! Loading files, and the directives that steer it.

use std::path::PathBuf;

use crate::error::{Exception, Result};
use crate::load;
use crate::machine::Flow;
use crate::system::{Builtin, Grant, Prolog};
use crate::term::names::{atom, functor};
use crate::term::{Cell, Functor, View};

pub const BUILTINS: &[Builtin] = &[
    control!("consult(:Files)", consult, "Loads a file or a list of them, replacing what each gave before."),
    control!("ensure_loaded(:Files)", ensure_loaded, "Loads the files that are not loaded yet."),
    control!("use_module(:Files)", ensure_loaded, "Loads a library or a file, unless it is loaded."),
    control!(".(:File, :Files)", consult_list, "A list, as a goal, consults its files."),
    control!("initialization(:Goal)", initialization, "Runs Goal once the file is loaded."),
    control!("$load", advance, "Goes on loading the innermost file."),
    test!("$load_raised(+Ball)", raised, "Reports an exception from a directive."),
    test!("$load_failed(+Goal)", failed, "Reports that a directive failed."),
];

fn consult(m: &mut Prolog, [files]: [Cell; 1]) -> Result<Flow> {
    load_files(m, files, "consult")
}

fn ensure_loaded(m: &mut Prolog, [files]: [Cell; 1]) -> Result<Flow> {
    load_files(m, files, "ensure_loaded")
}

fn consult_list(m: &mut Prolog, [file, rest]: [Cell; 2]) -> Result<Flow> {
    let files = m.store.cons(file, rest);
    consult(m, [files])
}

fn load_files(m: &mut Prolog, files: Cell, how: &str) -> Result<Flow> {
    let (module, files) = m.store.strip_module(m.module(), files);
    let library = Functor::new(m.store.intern("library"), 1);
    if files == Cell::NIL {
        Ok(Flow::Proceed)
    } else if let Some(parts) = m.store.args_of::<2>(files, functor::DOT) {
        let goals = parts.map(|part| m.store.named(how, &[part]));
        let both = m.store.compound(functor::COMMA, &goals);
        Ok(Flow::Call(m.store.qualified(module, both)))
    } else if let Some([name]) = m.store.args_of(files, library) {
        let name = path_of(m, name)?;
        let exists = load::load_library(m, &name.to_string_lossy())?;
        if exists { Ok(Flow::Proceed) } else { Err(Exception::existence("source_sink", files)) }
    } else if !m.host.grants.allow(Grant::Files) {
        Err(Exception::permission("open", "source_sink", files).because("the host has not allowed it"))
    } else {
        let path = path_of(m, files)?;
        if how != "consult" && load::is_loaded(m, &path) {
            return Ok(Flow::Proceed);
        }
        load::begin_file(m, module, &path).map(Flow::Call)
    }
}

/// The path that an atom, a string or `Folder/Name` spells.
fn path_of(m: &Prolog, mut term: Cell) -> Result<PathBuf> {
    const MOST_FOLDERS: usize = 256;
    let mut parts = Vec::new();
    while let Some([folder, name]) =
        m.store.args_of(term, functor::SLASH).filter(|_| parts.len() < MOST_FOLDERS)
    {
        parts.push(name);
        term = folder;
    }
    let text = |part: Cell| match m.store.view(part) {
        View::Atom(name) => Ok(m.store.text(name)),
        View::String(text) => Ok(text),
        View::Var(_) => Err(Exception::instantiation()),
        _ => Err(Exception::domain("source_sink", part)),
    };
    [term].into_iter().chain(parts.into_iter().rev()).map(text).collect()
}

fn initialization(m: &mut Prolog, [goal]: [Cell; 1]) -> Result<Flow> {
    let Some(load) = m.host.loading.stack.last_mut().filter(|load| !load.has_ended) else {
        return Ok(Flow::Call(m.store.compound(functor::ONCE, &[goal])));
    };
    load.initializations.push((m.store.save(goal)?, load.span.clone()));
    Ok(Flow::Proceed)
}

fn advance(m: &mut Prolog, []: [Cell; 0]) -> Result<Flow> {
    Ok(Flow::Call(load::advance(m)?.unwrap_or(atom::TRUE.cell())))
}

fn raised(m: &mut Prolog, [ball]: [Cell; 1]) -> Result<bool> {
    load::report_raised(m, ball);
    Ok(true)
}

fn failed(m: &mut Prolog, [goal]: [Cell; 1]) -> Result<bool> {
    load::report_failed(m, goal);
    Ok(true)
}
