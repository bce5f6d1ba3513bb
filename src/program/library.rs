//! The library: Prolog text in the binary, a file of which is read when one of its predicates is first
//! needed. That is one step, with the library's own operators and flags.

use std::path::Path;

use super::catalogue::{FILES, File, WITHOUT_A_FILE, exporter, is_autoloaded};
use super::define::{declare_meta, directive_of, indicator_of, library_module, plain_clause, split_clause};
use super::modules::{exporting, import, import_all, path_of};
use super::seal::vouching;
use super::state::stored_form;
use crate::db::{Clause, End, Module, Signature};
use crate::error::{Exception, Result};
use crate::state::{Declaration, Numbers, declarations_of};
use crate::syntax::{Reader, Spans, Syntax};
use crate::system::{Prolog, define_operators};
use crate::term::names::{atom, functor};
use crate::term::{Atom, Cell, Functor};

/// The name and arity of all that a module has from the library without a call: what is built in, and the
/// exports of the libraries that it has asked for.
pub fn at_hand(m: &Prolog, module: Atom) -> impl Iterator<Item = (&'static str, usize, bool)> {
    let files = FILES.iter().filter(move |file| is_had(m, module, file));
    files.flat_map(|file| file.exports.iter().map(|&(name, arity)| (name, arity, file.is_built_in)))
}

/// Whether [`at_hand`] gives a name.
pub fn is_at_hand(m: &Prolog, module: Atom, functor: Functor) -> bool {
    exporter(m.store.text(functor.name()), functor.arity()).is_some_and(|file| is_had(m, module, file))
}

fn is_had(m: &Prolog, module: Atom, file: &File) -> bool {
    file.is_built_in || m.db().modules().get(module).is_some_and(|it| it.libraries.contains(&file.name))
}

/// Loads the file that exports what a module calls, if that is due. Returns whether the call may now mean
/// something else. `lists:append/3` means the library's, even if `user` has its own.
pub fn autoload(m: &mut Prolog, module: Atom, functor: Functor) -> Result<bool> {
    let Some(file) = exporter(m.store.text(functor.name()), functor.arity()) else { return Ok(false) };
    let (caller, modules) = (m.store.text(module), m.db().modules());
    let is_named = file.name.len() == caller.len()
        && modules.get(module).is_none()
        && file.name.replace('/', "_") == caller;
    let is_offered = is_autoloaded(file.name)
        && (file.is_built_in || !modules.needs_imports || modules.is_library(module));
    if !is_named && (!is_offered || m.db().resolve(module, functor).is_some()) {
        return Ok(false);
    }
    let library = load(m, file)?;
    if is_named {
        vouching(m, |m| import(m, module, functor.name(), (library, functor)))?;
    }
    Ok(true)
}

/// Sets whether a program has to import the libraries that it calls.
pub fn require_imports(m: &mut Prolog, needs_imports: bool) -> Result<()> {
    m.edit(|db| db.edit_modules(|all| all.needs_imports = needs_imports));
    let asked =
        m.db().modules().iter().flat_map(|(module, it)| it.libraries.iter().map(move |&name| (module, name)));
    asked.collect::<Vec<_>>().into_iter().try_for_each(|(module, name)| use_library(m, module, name))
}

/// The name in `library(Name)`, if there is such a library.
pub fn library_name(m: &Prolog, spec: Cell) -> Option<&'static str> {
    let (functor, args) = m.store.callable(spec).filter(|(functor, _)| functor.arity() == 1)?;
    let name = path_of(m, args[0]).ok().filter(|_| m.store.text(functor.name()) == "library")?;
    let mut names = FILES.iter().map(|file| file.name).chain(WITHOUT_A_FILE.split(' '));
    names.find(|own| name.with_extension("") == Path::new(own))
}

/// Loads a library, and gives its module.
pub fn load_library(m: &mut Prolog, name: &str) -> Result<Atom> {
    FILES.iter().find(|file| file.name == name).map_or(Ok(atom::SYSTEM), |file| load(m, file))
}

/// Lets a module call all that a library exports. For most that takes nothing, unless the module would find a
/// predicate of `user` first.
pub fn use_library(m: &mut Prolog, module: Atom, name: &'static str) -> Result<()> {
    let modules = m.db().modules();
    if is_autoloaded(name) && modules.base(module).is_none() && !modules.needs_imports {
        if modules.get(module).is_none_or(|it| !it.libraries.contains(&name)) {
            m.edit(|db| db.edit_module(module, |it| it.libraries.push(name)));
        }
        return Ok(());
    }
    let library = load_library(m, name)?;
    import_all(m, module, library)
}

pub fn is_library_loaded(m: &mut Prolog, name: &str) -> bool {
    let module = library_module(m, name);
    m.db().is_library(module)
}

/// Loads the files that any engine of the same line of forks has loaded.
pub fn load_wanted_libraries(m: &mut Prolog) {
    for (position, file) in FILES.iter().enumerate() {
        if m.program.libraries.lacks(position) {
            // It has loaded before, and is charged to no limit.
            _ = load(m, file);
        }
    }
}

fn load(m: &mut Prolog, file: &File) -> Result<Atom> {
    let module = library_module(m, file.name);
    if m.db().is_library(module) {
        return Ok(module);
    }
    m.program.libraries.add(FILES.iter().position(|it| it.name == file.name).unwrap_or_default());
    let loaded = m.free_of_charge(|m| load_clauses(m, module, file.text));
    m.edit(|db| {
        db.edit_modules(|all| {
            all.declare(module).is_built_in = file.is_built_in;
            if is_autoloaded(file.name) {
                all.export_to_all(module);
            }
        })
    });
    loaded.map(|()| module)
}

fn load_clauses(m: &mut Prolog, module: Atom, text: &str) -> Result<()> {
    let mut reader = Reader::new(text);
    let mut syntax = Syntax::new(&mut m.store, false);
    while let mark = m.store.mark()
        && let Some(read) = reader.read(&mut m.store, &syntax)?
    {
        if let Some(goal) = directive_of(&m.store, read.term) {
            directive(m, module, goal)?;
            syntax = syntax.beneath(m.db().modules().operators(module));
        } else {
            let clause = plain_clause(&mut m.store, read.term, &mut Spans::default())?;
            let (_, functor, clause) = split_clause(&mut m.store, module, clause)?;
            let (functor, [head, body]) = stored_form(m, module, functor, clause);
            let clause = Clause::new(&mut m.store, head, body, None)?;
            let predicate = m.edit(|db| db.define(module, functor).0);
            m.add_clause(predicate, clause, End::Back)?;
        }
        m.store.release(mark);
    }
    Ok(())
}

/// The library's directives are declarations, so none needs the machine.
fn directive(m: &mut Prolog, module: Atom, goal: Cell) -> Result<()> {
    if let Some(declarations) = declarations_of(&m.store, module, &Numbers::default(), goal) {
        for declaration in declarations {
            let Ok(Declaration::Mode { declared, parameters, .. }) = declaration else {
                return Err(Exception::domain("directive", goal));
            };
            let signature = Signature { module, declared, parameters };
            m.edit(|db| db.declare(declared.name(), |all| all.add_signature(signature)));
        }
        return Ok(());
    }
    let parts = m.store.callable(goal).and_then(|(functor, args)| Some((functor.name(), *args.last()?)));
    let (name, mut rest) = parts.ok_or_else(|| Exception::domain("directive", goal))?;
    let mut items = Vec::new();
    while let Some([item, more]) = m.store.args_of(rest, functor::COMMA) {
        items.push(item);
        rest = more;
    }
    items.push(rest);
    let name = m.store.atoms.shared_text(name);
    items.into_iter().try_for_each(|item| match &*name {
        "module" => {
            let own = Module { is_library: true, ..exporting(&m.store, item)? };
            let operators = own.exported_operators.clone();
            m.edit(|db| db.edit_modules(|all| *all.declare(module) = own));
            define_operators(m, module, &operators);
            Ok(())
        }
        "use_module" => {
            let name = library_name(m, item).ok_or_else(|| Exception::domain("directive", goal))?;
            use_library(m, module, name)
        }
        "dynamic" => {
            indicator_of(&m.store, item).map(|own| m.edit(|db| db.define(module, own).1.dynamic = true))
        }
        "meta_predicate" => declare_meta(m, module, item),
        _ => Err(Exception::domain("directive", goal)),
    })
}
