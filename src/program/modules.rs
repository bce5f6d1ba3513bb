//! What modules export and import.

use std::path::PathBuf;

use super::define::{check_modifiable, indicator_of};
use super::seal::pass_on;
use crate::db::Module;
use crate::error::{Exception, Result};
use crate::syntax::{MAX_PRIORITY, Operator, Operators, Specifier};
use crate::system::{Load, Prolog, Stage, define_operators, show};
use crate::term::names::functor;
use crate::term::{Atom, Cell, Functor, ListEnd, Store, View};

/// The module that an export list describes.
pub fn exporting(store: &Store, exports: Cell) -> Result<Module> {
    let (items, ListEnd::Nil) = store.list_items(exports) else {
        return Err(Exception::expected(store, "list", exports));
    };
    let mut module = Module::default();
    for item in items {
        match store.args_of(item, functor::OP) {
            Some(parts) => module
                .exported_operators
                .extend(operators_of(store, parts).ok_or_else(|| Exception::domain("operator", item))?),
            None => module.exports.push(indicator_of(store, item)?),
        }
    }
    Ok(module)
}

fn operators_of(store: &Store, [priority, specifier, names]: [Cell; 3]) -> Option<Vec<(Atom, Operator)>> {
    let priority = priority.as_int()?.try_into().ok().filter(|&priority| priority <= MAX_PRIORITY)?;
    let specifier = Specifier::from_name(store.text(specifier.as_atom()?))?;
    let names = if names.is_compound() { store.list_items(names).0 } else { vec![names] };
    let operator = |name: Cell| {
        let name = name.as_atom().filter(|&name| Operators::allows(name, priority, specifier))?;
        Some((name, Operator { priority, specifier }))
    };
    names.into_iter().map(operator).collect()
}

/// Adds to the exports of a module. If its file is being loaded, the one that loads it imports these too.
pub fn export(m: &mut Prolog, name: Atom, more: Module) -> Result<()> {
    m.edit(|db| {
        db.edit_module(name, |module| {
            module.exports.retain(|old| !more.exports.contains(old));
            module.exports.extend(&more.exports);
            module.exported_operators.extend(&more.exported_operators);
        })
    });
    define_operators(m, name, &more.exported_operators);
    let loads = m.system.loading.stack.iter().rev();
    let Some(importer) = loads.filter(|load| load.module == name).find_map(|load| load.importer) else {
        return Ok(());
    };
    import_each(m, importer, name, &more)
}

/// The path that an atom, a string or `Folder/Name` spells.
pub fn path_of(m: &Prolog, mut term: Cell) -> Result<PathBuf> {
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

pub fn module_of_file(m: &Prolog, file: Atom) -> Option<Atom> {
    let name = m.program.loaded.files.get(&file)?.module?;
    (m.db().modules().get(name)?.file == Some(file)).then_some(name)
}

pub fn import_all(m: &mut Prolog, importer: Atom, source: Atom) -> Result<()> {
    let module = m.db().modules().get(source).cloned().unwrap_or_default();
    import_each(m, importer, source, &module)
}

/// Imports all that it can. The first predicate that it cannot is an error.
fn import_each(m: &mut Prolog, importer: Atom, source: Atom, module: &Module) -> Result<()> {
    define_operators(m, importer, &module.exported_operators);
    let outcomes =
        module.exports.iter().map(|&functor| import(m, importer, functor.name(), (source, functor)));
    outcomes.collect::<Vec<_>>().into_iter().collect()
}

/// Lets a module call another's predicate by a name. Its own definition of that name still comes first.
pub fn import(m: &mut Prolog, importer: Atom, name: Atom, source: (Atom, Functor)) -> Result<()> {
    let (local, is_library) = (Functor::new(name, source.1.arity()), m.db().is_library(source.0));
    let id_in = |module, functor| m.db().resolve(module, functor).map(|(id, _)| id);
    let is_open = m.db().seal().is_some_and(|seal| seal.open_module == importer);
    if is_open
        && !is_library
        && id_in(importer, local).is_some_and(|id| id_in(source.0, source.1) == Some(id))
    {
        return Ok(());
    }
    // The library's modules import from each other; a program's are held to what it may define.
    if !(is_library && m.db().is_library(importer))
        && let Err(refusal) = check_modifiable(m, importer, local)
    {
        return if is_library { Ok(()) } else { Err(refusal) };
    }
    let db = m.db();
    match db.imported(importer, local) {
        _ if (importer, local) == source => return Ok(()),
        Some(old) if db.origin(old) == db.origin(source) || is_library && !db.is_library(old.0) => {
            return Ok(());
        }
        Some(old @ (other, _)) if !db.is_library(other) => {
            // A module that is still loading may yet turn out to pass on the other's predicate.
            let open = [old, source]
                .map(|it| db.origin(it))
                .map(|(owner, own)| db.resolve(owner, own).is_none().then_some(owner));
            let is_open = |load: &&mut Load| load.stage == Stage::Open && open.contains(&Some(load.module));
            if let Some(load) = m.system.loading.stack.iter_mut().find(is_open) {
                load.doubtful_imports.push((importer, name, source));
                return Ok(());
            }
            let why = format!("it is imported from {} already", show(m, other.cell()));
            let indicator = m.store.indicator(source.1);
            let culprit = m.store.qualified(source.0, indicator);
            return Err(Exception::permission("import", "procedure", culprit).because(why));
        }
        _ => {}
    }
    m.edit(|db| {
        db.import(importer, name, source);
        // An import may hide a built-in.
        if !db.is_library(importer) {
            let hides = db.builtin(local).is_some()
                || crate::compile::is_known(local) && !is_library
                || crate::state::is_keyword(local);
            db.declare(name, |all| all.redefined.extend(hides.then_some(local)));
        }
    });
    if !is_library {
        pass_on(m, importer, local);
    }
    Ok(())
}
