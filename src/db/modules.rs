//! Modules: what each exports, imports and inherits.

use foldhash::{HashMap, HashSet};

use crate::syntax::{Operator, OperatorTable};
use crate::term::names::atom;
use crate::term::{Atom, AtomMarks, Functor};

/// The most imports and bases that a name is followed through, which ends a circle of them.
pub(super) const LONGEST_PATH: usize = 32;

/// What has been declared of a module. Any other name is a module too, with nothing to say of it.
#[derive(Clone, Default)]
pub struct Module {
    pub file: Option<Atom>,
    pub exports: Vec<Functor>,
    pub exported_operators: Vec<(Atom, Operator)>,
    /// Those that it has defined or imported. `user` keeps its own in the engine's syntax.
    pub operators: OperatorTable,
    /// The libraries that it has asked for, and that are loaded only when it calls them.
    pub libraries: Vec<&'static str>,
    /// Where it looks for what it lacks, if that is not `user`.
    pub base: Option<Atom>,
    pub is_library: bool,
    /// Whether it is a part of the library that counts as built in.
    pub is_built_in: bool,
}

#[derive(Clone, Default)]
pub struct Modules {
    declared: HashMap<Atom, Module>,
    /// The predicates that a module knows by a name, each with the module that it comes from.
    imports: HashMap<(Atom, Atom), Vec<(Atom, Functor)>>,
    /// The module whose predicate `user` means by a name that it had left undefined when it was sealed.
    passed_on: HashMap<Functor, Atom>,
    /// The names that an import has given to a predicate or taken from it.
    renamed: HashSet<Atom>,
    /// The library modules whose exports every module can call, by export.
    autoloaded: HashMap<Functor, Atom>,
    /// Whether a program has to import what is not built in, as when the flag `autoload` is `false`.
    pub needs_imports: bool,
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

    /// A module, and then those that it inherits from.
    pub fn lineage(&self, name: Atom) -> impl Iterator<Item = Atom> {
        std::iter::successors(Some(name), |&name| self.base(name)).take(LONGEST_PATH)
    }

    /// The operators that a module has over those of `user`, innermost first.
    pub fn operators(&self, name: Atom) -> Vec<OperatorTable> {
        let tables = self.lineage(name).filter_map(|name| Some(&self.get(name)?.operators));
        tables.filter(|table| !table.is_empty()).cloned().collect()
    }

    /// Each name and arity that a module has imported.
    pub fn imported_by(&self, module: Atom) -> impl Iterator<Item = Functor> {
        let own = self.imports.iter().filter(move |((importer, _), _)| *importer == module);
        own.flat_map(|(&(_, name), sources)| {
            sources.iter().map(move |(_, it)| Functor::new(name, it.arity()))
        })
    }

    pub fn imports(&self, module: Atom, name: Atom) -> &[(Atom, Functor)] {
        self.imports.get(&(module, name)).map_or(&[], Vec::as_slice)
    }

    /// Makes `name` mean another module's predicate, in place of any import of that name and arity.
    pub fn import(&mut self, module: Atom, name: Atom, source: (Atom, Functor)) {
        if name != source.1.name() {
            self.renamed.extend([name, source.1.name()]);
        }
        let sources = self.imports.entry((module, name)).or_default();
        sources.retain(|(_, old)| old.arity() != source.1.arity());
        sources.push(source);
    }

    pub(super) fn pass_on(&mut self, module: Atom, functor: Functor) {
        self.passed_on.insert(functor, module);
    }

    #[inline]
    pub(super) fn passed_on(&self, caller: Atom, functor: Functor) -> Option<Atom> {
        if caller == atom::USER { self.passed_on.get(&functor).copied() } else { None }
    }

    /// Whether what one name means may depend on another.
    pub(super) fn is_renamed(&self, name: Atom) -> bool {
        self.renamed.contains(&name)
    }

    /// The loaded part of the library that gives a module a predicate without an import.
    pub fn autoloaded(&self, caller: Atom, functor: Functor) -> Option<Atom> {
        let is_offered = |&name: &Atom| {
            !self.needs_imports || self.is_library(caller) || self.get(name).is_some_and(|it| it.is_built_in)
        };
        self.autoloaded.get(&functor).copied().filter(is_offered)
    }

    /// Lets every module call the exports of a library module.
    pub fn export_to_all(&mut self, name: Atom) {
        let exports = self.declared.get(&name).into_iter().flat_map(|module| &module.exports);
        self.autoloaded.extend(exports.map(|&functor| (functor, name)));
    }

    pub(super) fn mark_atoms(&self, marks: &mut AtomMarks) {
        for (name, module) in self.iter() {
            let names = module.exports.iter().map(|functor| functor.name());
            let names = names
                .chain(module.exported_operators.iter().map(|&(name, _)| name))
                .chain(module.operators.names());
            names.chain(module.file).chain(module.base).chain([name]).for_each(|atom| marks.mark(atom));
        }
        self.passed_on.keys().for_each(|functor| marks.mark(functor.name()));
        for (&(module, name), sources) in &self.imports {
            let names = sources.iter().flat_map(|&(source, functor)| [source, functor.name()]);
            names.chain([module, name]).for_each(|atom| marks.mark(atom));
        }
    }
}
