//! The start and the end of a module file.

use crate::db::Module;
use crate::error::{Exception, Result, Severity};
use crate::program::{check_module, export, exporting, import, is_closed, module_of_file, stored_functor};
use crate::report::report;
use crate::syntax::Syntax;
use crate::system::{Manner, Prolog, show};
use crate::term::Cell;
use crate::term::names::functor;

/// Takes in `:- module(Name, Exports)`. The module is read with none of the syntax of the one that loads it.
pub(super) fn begin_module(m: &mut Prolog, header: Cell) -> Result<()> {
    let Some([name, exports]) = m.store.args_of(header, functor::MODULE) else { return Ok(()) };
    let (importer, exported) = (m.system.loading.module(), exporting(&m.store, exports)?);
    let name = name.as_atom().ok_or_else(|| Exception::expected(&m.store, "atom", name))?;
    let Some(file) = m.system.loading.stack.last().map(|load| load.file) else { return Ok(()) };
    let refusal = |why: String| Exception::permission("redefine", "module", name.cell()).because(why);
    if let Some(other) = m.db().modules().get(name).and_then(|old| old.file).filter(|&old| old != file) {
        return Err(refusal(format!("{} defines it", m.store.text(other))));
    } else if is_closed(m, name) {
        return Err(refusal("it is built in".into()));
    }
    check_module(m, name)?;
    let Some(load) = m.system.loading.stack.last_mut() else { return Ok(()) };
    load.module = name;
    load.importer = (load.manner != Manner::WithoutImports).then_some(importer);
    if name != importer && !m.store.is_iso() {
        m.program.syntax.set_quotes(Syntax::usual_quotes(false));
    }
    m.program.loaded.file_mut(file).module = Some(name);
    // The open module keeps what it inherits, and a tenant's other modules inherit from it.
    let base = m.db().seal().filter(|seal| !seal.covers(name)).and_then(|seal| match seal.open_module {
        open if open == name => m.db().modules().base(name),
        open => Some(open),
    });
    m.edit(|db| {
        db.edit_module(name, |module| *module = Module { file: Some(file), base, ..Module::default() })
    });
    export(m, name, exported)
}

/// Makes the imports that had to wait for the end of the innermost file.
pub(super) fn settle_imports(m: &mut Prolog) -> Result<()> {
    let waiting = m.system.loading.stack.last_mut().map(|load| std::mem::take(&mut load.doubtful_imports));
    waiting.into_iter().flatten().try_for_each(|(importer, name, source)| import(m, importer, name, source))
}

/// Warns of exports that the file which has just ended does not define.
pub(super) fn check_exports(m: &mut Prolog) {
    let Some(load) = m.system.loading.stack.last() else { return };
    let Some(name) = module_of_file(m, load.file) else { return };
    for functor in m.db().modules().get(name).map(|module| module.exports.clone()).unwrap_or_default() {
        let stored = stored_functor(m, name, functor);
        if m.db().resolve(name, stored).is_none() && m.db().builtin(functor).is_none() {
            let indicator = m.store.indicator(functor);
            let message = format!("the module exports {}, but does not define it", show(m, indicator));
            report(m, Severity::Warning, message);
        }
    }
}
