//! Predicates, and what a name means in a module.

use std::sync::{Arc, Mutex, PoisonError};

use foldhash::HashMap;
use foldhash::fast::RandomState;
use indexmap::IndexSet;

use super::modules::LONGEST_PATH;
use super::passing::Passing;
use super::{Clauses, Declarations, Module, Modules, Seal, Sealing};
use crate::code::{BuiltinId, PredicateId};
use crate::goals::{Construct, MetaArg, kinds_in_head};
use crate::term::names::atom;
use crate::term::{Atom, AtomMarks, Functor, SharedVec};

/// A name as a module calls it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Key {
    pub module: Atom,
    pub functor: Functor,
    pub entry: Entry,
    pub passing: Passing,
}

/// The ways into a predicate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Entry {
    Public,
    /// Straight into the clauses: goal arguments are qualified already.
    Direct,
    /// As `Direct`, and past any table and any check of determinism.
    Unwrapped,
    /// Of `call/2` only: calls a goal with the caller's cut.
    Transparent,
}

impl Key {
    pub fn new(module: Atom, functor: Functor) -> Key {
        Key { module, functor, entry: Entry::Public, passing: Passing::default() }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Label {
    /// `clause/2` may read it, even in the standard.
    Public,
    NonTerminal,
    ThreadLocal,
    Volatile,
}

#[derive(Clone)]
pub struct Predicate {
    pub key: Key,
    clauses: Arc<Clauses>,
    /// The depth of the database that last changed the clauses.
    changed_at: u64,
    pub dynamic: bool,
    pub discontiguous: bool,
    pub multifile: bool,
    pub sealing: Sealing,
    pub meta: Option<Arc<[MetaArg]>>,
    /// The properties that it has been given, and that change nothing about a call.
    pub labels: Vec<Label>,
}

impl Predicate {
    #[inline]
    pub fn clauses(&self) -> &Arc<Clauses> {
        &self.clauses
    }

    pub fn label(&mut self, label: Label) {
        self.labels.extend((!self.labels.contains(&label)).then_some(label));
    }

    /// Whether calling it is no error.
    pub fn is_defined(&self) -> bool {
        self.dynamic || self.discontiguous || self.multifile || !self.clauses.is_empty()
    }
}

/// What the compiler knows of a predicate that is written in Rust.
#[derive(Clone, Copy, Debug)]
pub struct Builtin {
    pub id: BuiltinId,
    /// Whether it never leaves a choice point, and so can run in the middle of a clause.
    pub deterministic: bool,
    /// Whether a seal may refuse it.
    pub is_guarded: bool,
    /// Its name and modes, and the kind of the arguments that are marked `:` there.
    pub head: &'static str,
    pub marked: MetaArg,
}

/// What may have come to mean something else.
pub enum Changes {
    Names(Vec<Atom>),
    Anything,
}

/// What a predicate takes beside its clauses: its entry, its number and its empty indexes.
const OVERHEAD: usize = 640;

#[derive(Default)]
pub struct Database {
    /// Shared with every fork, so that code compiled in one is right in all. A key is only numbers here:
    /// what its atoms mean is up to each fork.
    numbering: Arc<Mutex<IndexSet<Key, RandomState>>>,
    /// The part of the numbering that this engine has asked for lately.
    numbers: HashMap<Key, PredicateId>,
    predicates: SharedVec<Option<Predicate>, 16>,
    modules: Arc<Modules>,
    builtins: Arc<HashMap<Functor, Builtin>>,
    declarations: Arc<Declarations>,
    seal: Option<Arc<Seal>>,
    bytes: usize,
    copied: usize,
    changes: Option<Changes>,
    /// How many forks lie between this and the engine that was built.
    depth: u64,
    /// The latest that a forgotten predicate had reached. New ones go on from it, so that a reference to an
    /// erased clause never comes to name another.
    forgotten_generation: u64,
    /// The greatest arity that a predicate has had.
    widest: usize,
    /// Whether the machine is running code that counts the depth of its calls.
    pub counts_depth: bool,
    /// Whether any rule has made arrays. Until one does, the compiler spends nothing on their ownership.
    pub has_arrays: bool,
}

impl Database {
    pub fn fork(&self) -> Database {
        Database { depth: self.depth + 1, ..self.snapshot() }
    }

    /// The program as it is now, made in constant time.
    pub fn snapshot(&self) -> Database {
        Database {
            numbering: self.numbering.clone(),
            numbers: HashMap::default(),
            predicates: self.predicates.clone(),
            modules: self.modules.clone(),
            builtins: self.builtins.clone(),
            declarations: self.declarations.clone(),
            seal: self.seal.clone(),
            changes: None,
            counts_depth: false,
            ..*self
        }
    }

    #[inline]
    pub fn id(&mut self, key: Key) -> PredicateId {
        *self.numbers.entry(key).or_insert_with(|| {
            PredicateId(
                self.numbering.lock().unwrap_or_else(PoisonError::into_inner).insert_full(key).0 as u32,
            )
        })
    }

    pub fn key(&self, id: PredicateId) -> Key {
        self.numbering.lock().unwrap_or_else(PoisonError::into_inner)[id.0 as usize]
    }

    #[inline]
    pub fn predicate(&self, id: PredicateId) -> Option<&Predicate> {
        self.predicates.get(id.0 as usize)?.as_ref()
    }

    /// Whether this engine has changed a predicate's clauses, rather than one that it was forked from.
    pub fn has_changed(&self, predicate: &Predicate) -> bool {
        predicate.changed_at == self.depth
    }

    pub fn predicates(&self) -> impl Iterator<Item = &Predicate> {
        self.predicates.iter().flatten()
    }

    /// A module's own predicates of this name, oldest first.
    pub fn named(&self, module: Atom, name: Atom) -> Vec<&Predicate> {
        let with_arity = |arity| self.find(module, Functor::new(name, arity));
        let mut found: Vec<_> = (0..=self.widest).filter_map(with_arity).collect();
        found.sort_by_key(|(id, _)| id.0);
        found.into_iter().map(|(_, predicate)| predicate).collect()
    }

    /// A module's own predicate of this name, if anything has been said of it.
    #[inline]
    pub fn find(&self, module: Atom, functor: Functor) -> Option<(PredicateId, &Predicate)> {
        let key = Key::new(module, functor);
        let id = self.numbers.get(&key).copied().or_else(|| {
            let numbering = self.numbering.lock().unwrap_or_else(PoisonError::into_inner);
            numbering.get_index_of(&key).map(|number| PredicateId(number as u32))
        })?;
        Some((id, self.predicate(id)?))
    }

    /// The first thing that `look` finds in the places that may define what a module means by a name: the
    /// module itself, and then what it imports or else inherits.
    #[inline]
    pub fn search<T>(
        &self,
        mut place: (Atom, Functor),
        look: impl Fn(Atom, Functor) -> Option<T>,
    ) -> Option<T> {
        for _ in 0..LONGEST_PATH {
            let (module, functor) = place;
            if let Some(found) = look(module, functor) {
                return Some(found);
            }
            place = self.imported(module, functor).or_else(|| Some((self.modules.base(module)?, functor)))?;
        }
        None
    }

    /// The predicate that a module has imported under a name. One with modes comes in both its forms.
    pub fn imported(&self, module: Atom, functor: Functor) -> Option<(Atom, Functor)> {
        let imported = self.modules.imports(module, functor.name()).iter().find_map(|&(source, listed)| {
            let wanted = Functor::new(listed.name(), functor.arity());
            let (owner, own) = self.origin((source, listed));
            let forms = self.declarations.declared(owner, own).or(self.declarations.pair_form(owner, own));
            let is_form = forms.is_some_and(|(_, signature)| {
                [signature.declared, signature.pair_form()].iter().any(|form| form.arity() == wanted.arity())
            });
            (wanted == listed || is_form).then_some((source, wanted))
        });
        imported.or_else(|| Some((self.modules.passed_on(module, functor)?, functor)))
    }

    /// Where a predicate comes from, through any modules that only pass it on.
    pub fn origin(&self, place: (Atom, Functor)) -> (Atom, Functor) {
        let source = |&(module, functor): &(Atom, Functor)| {
            let mut sources = self.modules.imports(module, functor.name()).iter().copied();
            sources.find(|(_, own)| own.arity() == functor.arity() && self.defined(module, functor).is_none())
        };
        std::iter::successors(Some(place), source).take(LONGEST_PATH).last().unwrap_or(place)
    }

    #[inline]
    fn defined(&self, module: Atom, functor: Functor) -> Option<(PredicateId, &Predicate)> {
        self.find(module, functor).filter(|(_, predicate)| predicate.is_defined())
    }

    /// The predicate with clauses that `module` means by a name, in the program or the loaded library.
    #[inline]
    pub fn resolve(&self, module: Atom, functor: Functor) -> Option<(PredicateId, &Predicate)> {
        let from_library = || self.find(self.modules.autoloaded(module, functor)?, functor);
        self.resolve_in_program(module, functor).or_else(from_library)
    }

    #[inline]
    pub(super) fn resolve_in_program(
        &self,
        module: Atom,
        functor: Functor,
    ) -> Option<(PredicateId, &Predicate)> {
        self.search((module, functor), |module, functor| self.defined(module, functor))
    }

    pub fn builtin(&self, functor: Functor) -> Option<Builtin> {
        self.builtins.get(&functor).copied()
    }

    pub fn add_builtins(&mut self, builtins: impl Iterator<Item = (Functor, Builtin)>) {
        Arc::make_mut(&mut self.builtins).extend(builtins);
    }

    /// Whether a name that is built in still has that meaning in a module.
    pub fn keeps_builtin(&self, module: Atom, functor: Functor) -> bool {
        !self.declarations.redefined.contains(&functor) || self.resolve_in_program(module, functor).is_none()
    }

    /// The kinds of the arguments of what a module means by a name, if any are declared. A predicate needs no
    /// clauses for that, but one of the library has to be loaded.
    pub fn argument_kinds(&self, module: Atom, functor: Functor) -> Option<Arc<[MetaArg]>> {
        let declared = |module, functor| {
            self.find(module, functor).filter(|(_, it)| it.is_defined() || it.meta.is_some())
        };
        let found = self.search((module, functor), declared).or_else(|| self.resolve(module, functor));
        found.map_or_else(|| self.built_in_kinds(functor), |(_, predicate)| predicate.meta.clone())
    }

    /// The same, for a built-in or a construct.
    pub fn built_in_kinds(&self, functor: Functor) -> Option<Arc<[MetaArg]>> {
        match self.builtin(functor) {
            Some(builtin) => kinds_in_head(builtin.head, builtin.marked),
            None => Construct::argument_kinds(functor),
        }
    }

    #[inline]
    pub fn seal(&self) -> Option<&Seal> {
        self.seal.as_deref()
    }

    /// Sets the seal, whose open module inherits from the one that was open before.
    pub fn set_seal(&mut self, seal: Seal, base: Atom) {
        self.edit_modules(|all| all.declare(seal.open_module).base = Some(base));
        self.declare_for_all(|all| (all.types.seal(), all.constant_names.seal()));
        self.seal = Some(Arc::new(seal));
    }

    /// The module that the host loads texts into.
    pub fn open_module(&self) -> Atom {
        self.seal().map_or(atom::USER, |seal| seal.open_module)
    }

    /// Makes a name in `user` mean what it does in a module that was opened by a seal.
    pub fn pass_on(&mut self, module: Atom, functor: Functor) {
        Arc::make_mut(&mut self.modules).pass_on(module, functor);
        self.touch(functor.name());
    }

    pub fn is_library(&self, module: Atom) -> bool {
        self.modules.is_library(module)
    }

    pub fn modules(&self) -> &Modules {
        &self.modules
    }

    pub fn edit_modules<T>(&mut self, change: impl FnOnce(&mut Modules) -> T) -> T {
        self.changes = Some(Changes::Anything);
        change(Arc::make_mut(&mut self.modules))
    }

    /// Changes what is said of one module. Little of that bears on what any name means.
    pub fn edit_module(&mut self, name: Atom, change: impl FnOnce(&mut Module)) {
        self.touch(name);
        let module = Arc::make_mut(&mut self.modules).declare(name);
        let standing = |it: &Module| (it.base, it.is_library, it.is_built_in);
        let before = standing(module);
        change(module);
        if standing(module) != before {
            self.changes = Some(Changes::Anything);
        }
    }

    /// Makes `name` mean another module's predicate.
    pub fn import(&mut self, module: Atom, name: Atom, source: (Atom, Functor)) {
        Arc::make_mut(&mut self.modules).import(module, name, source);
        self.touch(name);
    }

    pub fn declarations(&self) -> &Declarations {
        &self.declarations
    }

    /// Changes what is declared of the predicates or the constants of one name.
    pub fn declare<T>(&mut self, name: Atom, change: impl FnOnce(&mut Declarations) -> T) -> T {
        self.touch(name);
        change(Arc::make_mut(&mut self.declarations))
    }

    /// Changes a setting or a type, which any code may depend on.
    pub fn declare_for_all<T>(&mut self, change: impl FnOnce(&mut Declarations) -> T) -> T {
        self.changes = Some(Changes::Anything);
        change(Arc::make_mut(&mut self.declarations))
    }

    fn touch(&mut self, name: Atom) {
        match self.changes.get_or_insert_with(|| Changes::Names(Vec::new())) {
            Changes::Names(names) if !self.modules.is_renamed(name) => names.push(name),
            changes => *changes = Changes::Anything,
        }
    }

    /// A module's own predicate, made if need be, in order to change its properties.
    pub fn define(&mut self, module: Atom, functor: Functor) -> (PredicateId, &mut Predicate) {
        let key = Key::new(module, functor);
        let id = self.id(key);
        self.touch(functor.name());
        self.widest = self.widest.max(functor.arity());
        self.bytes += if self.predicate(id).is_none() { OVERHEAD } else { 0 };
        let predicate = self.predicates[id.0 as usize].get_or_insert_with(|| Predicate {
            key,
            clauses: Arc::new(Clauses::new(functor.arity(), self.forgotten_generation)),
            changed_at: self.depth,
            dynamic: false,
            discontiguous: false,
            multifile: false,
            sealing: Sealing::Open,
            meta: None,
            labels: Vec::new(),
        });
        (id, predicate)
    }

    /// Changes the clauses of a predicate, if there is one.
    pub fn update<T>(&mut self, id: PredicateId, change: impl FnOnce(&mut Clauses) -> T) -> Option<T> {
        if let &Predicate { dynamic: false, key, .. } = self.predicate(id)? {
            self.touch(key.functor.name());
        }
        let predicate = self.predicates[id.0 as usize].as_mut()?;
        predicate.changed_at = self.depth;
        if Arc::strong_count(&predicate.clauses) > 1 {
            predicate.clauses.build_wanted_indexes();
        }
        let clauses = Arc::make_mut(&mut predicate.clauses);
        self.bytes -= clauses.bytes();
        let result = change(clauses);
        self.bytes += clauses.bytes();
        self.copied += clauses.take_copied();
        Some(result)
    }

    /// The bytes that changes have copied since this was last asked, because a fork shared them.
    #[inline]
    pub fn take_copied(&mut self) -> usize {
        std::mem::take(&mut self.copied) + self.predicates.take_copied()
    }

    /// What has changed since this was last asked.
    #[inline]
    pub fn take_changes(&mut self) -> Option<Changes> {
        self.changes.take()
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// Drops the predicates of which nothing is left. When their names are reused, so are their numbers.
    pub fn forget_abolished(&mut self) {
        self.numbers = HashMap::default();
        for at in 0..self.predicates.len() {
            let Some(found) = self.predicate(PredicateId(at as u32)) else { continue };
            let is_empty = !found.is_defined()
                && found.meta.is_none()
                && found.sealing == Sealing::Open
                && found.labels.is_empty()
                && !found.clauses.has_lingering();
            if is_empty && self.has_changed(found) {
                self.forgotten_generation = self.forgotten_generation.max(found.clauses.generation());
                self.bytes -= OVERHEAD;
                self.predicates[at] = None;
            }
        }
    }

    pub fn mark_atoms(&self, marks: &mut AtomMarks) {
        for predicate in self.predicates() {
            marks.mark(predicate.key.module);
            marks.mark(predicate.key.functor.name());
            if self.has_changed(predicate) || !marks.spares_inherited() {
                predicate.clauses.mark_atoms(marks);
            }
        }
        self.builtins.keys().for_each(|functor| marks.mark(functor.name()));
        self.modules.mark_atoms(marks);
        self.seal.iter().for_each(|seal| seal.mark_atoms(marks));
        self.declarations.mark_atoms(marks);
    }
}
