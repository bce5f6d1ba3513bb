//! Importing from modules and asking about them, mostly on behalf of the library.

use crate::builtins::args;
use crate::error::{Exception, Result};
use crate::program;
use crate::system::{Builtin, Prolog, define_operators};
use crate::term::names::{atom, functor};
use crate::term::{Atom, Cell};

pub const BUILTINS: &[Builtin] = &[
    test!("context_module(-Module)", context_module, "Module is the one that the calling clause stands in.")
        .pure(),
    test!("$modules(-Modules)", modules, "Modules are those of the program, some of them twice."),
    test!("$module(+Module, -File, -Exports)", module, "Tells what has been declared of Module."),
    test!("$import(+Module, +Name, +Source, +Indicator)", import, "Module imports a predicate as Name."),
    test!("$export(+Module, +Exports)", export, "Adds predicates and operators to the exports of Module."),
    test!(
        "$define_operator(+Module, +Operator)",
        define_operator,
        "Module gets an operator, in either dialect."
    ),
    test!("$inherit(+Module, +Base)", inherit, "Module looks in Base for what it lacks."),
    test!("$load_into(+Module)", load_into, "The next clauses of the file go into Module."),
    test!("$definers(+Module, +Indicator, -Modules)", definers, "Module, its bases or `system` define it."),
];

fn context_module(m: &mut Prolog, [module]: [Cell; 1]) -> Result<bool> {
    Ok(m.store.unify(module, m.module().cell()))
}

fn modules(m: &mut Prolog, [list]: [Cell; 1]) -> Result<bool> {
    let declared = m.db().modules().iter().map(|(name, _)| name);
    let all = declared.chain(m.db().predicates().map(|predicate| predicate.key.module)).chain([atom::USER]);
    let own: Vec<Cell> = all.filter(|&name| !m.db().is_library(name)).map(Atom::cell).collect();
    let own = m.store.list(&own);
    Ok(m.store.unify(list, own))
}

fn module(m: &mut Prolog, [name, file, list]: [Cell; 3]) -> Result<bool> {
    let module = m.db().modules().get(args::atom(m, name)?).cloned().unwrap_or_default();
    let mut exports: Vec<Cell> = module.exports.iter().map(|&functor| m.store.indicator(functor)).collect();
    for (name, op) in module.exported_operators {
        let parts = [Cell::int(op.priority.into()), m.store.atom(op.specifier.name()), name.cell()];
        exports.push(m.store.compound(functor::OP, &parts));
    }
    let exports = m.store.list(&exports);
    Ok(m.store.unify(file, module.file.map_or(Cell::NIL, Atom::cell)) && m.store.unify(list, exports))
}

/// A module that the program may change.
fn own_module(m: &Prolog, name: Cell) -> Result<Atom> {
    let module = args::atom(m, name)?;
    if program::is_closed(m, module) {
        Err(Exception::permission("modify", "module", name))
    } else {
        program::check_module(m, module).map(|()| module)
    }
}

fn importer(m: &Prolog, name: Cell) -> Result<Atom> {
    own_module(m, program::module_to_change(m, args::atom(m, name)?)?.cell())
}

fn import(m: &mut Prolog, [module, name, source, indicator]: [Cell; 4]) -> Result<bool> {
    let source = (args::atom(m, source)?, program::indicator_of(&m.store, indicator)?);
    program::import(m, importer(m, module)?, args::atom(m, name)?, source).map(|()| true)
}

fn export(m: &mut Prolog, [module, exports]: [Cell; 2]) -> Result<bool> {
    program::export(m, own_module(m, module)?, program::exporting(&m.store, exports)?).map(|()| true)
}

fn define_operator(m: &mut Prolog, [module, operator]: [Cell; 2]) -> Result<bool> {
    let list = m.store.list(&[operator]);
    define_operators(m, importer(m, module)?, &program::exporting(&m.store, list)?.exported_operators);
    Ok(true)
}

fn inherit(m: &mut Prolog, [module, base]: [Cell; 2]) -> Result<bool> {
    let (module, base) = (own_module(m, module)?, args::atom(m, base)?);
    if m.db().seal().is_some_and(|seal| seal.covers(module) || seal.open_module == module) {
        return Err(program::sealed("module", module.cell()));
    }
    m.edit(|db| db.edit_modules(|all| all.declare(module).base = Some(base)));
    Ok(true)
}

fn load_into(m: &mut Prolog, [module]: [Cell; 1]) -> Result<bool> {
    let module = own_module(m, module)?;
    Ok(m.system.loading.stack.last_mut().map(|load| load.module = module).is_some())
}

fn definers(m: &mut Prolog, [module, indicator, list]: [Cell; 3]) -> Result<bool> {
    let (db, functor) = (m.db(), program::indicator_of(&m.store, indicator)?);
    let mut found = Vec::new();
    for module in [args::atom(m, module)?, atom::USER, atom::SYSTEM] {
        let definer = db.resolve(module, functor).map(|(_, predicate)| predicate.key.module.cell());
        found.extend(definer.filter(|definer| !found.contains(definer)));
    }
    let found = m.store.list(&found);
    Ok(m.store.unify(list, found))
}
