//! Modules: what each exports, imports and inherits.

use foldhash::HashMap;

use crate::syntax::Operator;
use crate::term::names::atom;
use crate::term::{Atom, AtomMarks, Functor};

/// What has been declared of a module. Any other name is a module too, with nothing to say of it.
#[derive(Clone, Default)]
pub struct Module {
    pub file: Option<Atom>,
    pub exports: Vec<Functor>,
    pub operators: Vec<(Atom, Operator)>,
    /// Where it looks for what it lacks, if that is not `user`.
    pub base: Option<Atom>,
    pub is_library: bool,
}

#[derive(Clone, Default)]
pub struct Modules {
    declared: HashMap<Atom, Module>,
    /// The predicates that a module knows by a name, each with the module that it comes from.
    imports: HashMap<(Atom, Atom), Vec<(Atom, Functor)>>,
    /// The library modules whose exports every module can call, by export.
    autoloaded: HashMap<Functor, Atom>,
}

impl Modules {
    pub fn get(&self, name: Atom) -> Option<&Module> {
        self.declared.get(&name)
    }

    pub fn iter(&self) -> impl Iterator<Item = (Atom, &Module)> {
        self.declared.iter().map(|(&name, module)| (name, module))
    }

    pub fn declare(&mut self, name: Atom) -> &mut Module {
        self.declared.entry(name).or_default()
    }

    pub fn is_library(&self, name: Atom) -> bool {
        name == atom::SYSTEM || self.get(name).is_some_and(|module| module.is_library)
    }

    /// The module that a module inherits from. The library does not look in `user`.
    pub fn base(&self, name: Atom) -> Option<Atom> {
        let inherits = name != atom::USER && !self.is_library(name);
        inherits.then(|| self.get(name).and_then(|module| module.base).unwrap_or(atom::USER))
    }

    pub fn imports(&self, module: Atom, name: Atom) -> &[(Atom, Functor)] {
        self.imports.get(&(module, name)).map_or(&[], Vec::as_slice)
    }

    /// Makes `name` mean another module's predicate, in place of any import of that name and arity.
    pub fn import(&mut self, module: Atom, name: Atom, source: (Atom, Functor)) {
        let sources = self.imports.entry((module, name)).or_default();
        sources.retain(|(_, old)| old.arity() != source.1.arity());
        sources.push(source);
    }

    pub fn autoloaded(&self, functor: Functor) -> Option<Atom> {
        self.autoloaded.get(&functor).copied()
    }

    /// Lets every module call the exports of a library module.
    pub fn export_to_all(&mut self, name: Atom) {
        let exports = self.declared.get(&name).into_iter().flat_map(|module| &module.exports);
        self.autoloaded.extend(exports.map(|&functor| (functor, name)));
    }

    pub(super) fn mark_atoms(&self, marks: &mut AtomMarks) {
        for (name, module) in self.iter() {
            let names = module.exports.iter().map(|functor| functor.name());
            let names = names.chain(module.operators.iter().map(|&(name, _)| name));
            names.chain(module.file).chain(module.base).chain([name]).for_each(|atom| marks.mark(atom));
        }
        for (&(module, name), sources) in &self.imports {
            let names = sources.iter().flat_map(|&(source, functor)| [source, functor.name()]);
            names.chain([module, name]).for_each(|atom| marks.mark(atom));
        }
    }
}
