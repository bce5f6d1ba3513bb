//! The program as the compiler sees it: each answer that it gets is noted as an assumption of the code.

use std::cell::RefCell;
use std::sync::Arc;

use foldhash::HashSet;

use super::clauses::Clauses;
use super::compiled::{Answer, CodeCache, Compiled, Identity, Question, Topic};
use super::database::{Builtin, Database, Predicate};
use super::declarations::{Check, Constant, Declarations, Signature};
use super::passing::Passing;
use super::scoped::Unresolved;
use super::seal::Sealing;
use crate::code::Shape;
use crate::goals::MetaArg;
use crate::term::names::atom;
use crate::term::{Atom, Functor};

/// What has been asked.
#[derive(Default)]
pub struct Questions(RefCell<HashSet<Question>>);

impl Questions {
    pub fn answered(self, db: &Database) -> Box<[(Question, Answer)]> {
        self.0.into_inner().into_iter().map(|question| (question, db.answer(question))).collect()
    }
}

#[derive(Clone, Copy)]
pub struct Inquiry<'a> {
    db: &'a Database,
    questions: Option<&'a Questions>,
}

/// For a reader that keeps nothing of what it learns.
impl<'a> From<&'a Database> for Inquiry<'a> {
    fn from(db: &'a Database) -> Self {
        Inquiry { db, questions: None }
    }
}

impl<'a> Inquiry<'a> {
    pub fn noting(db: &'a Database, questions: &'a Questions) -> Self {
        Inquiry { db, questions: Some(questions) }
    }

    /// For questions whose answers change no code.
    pub fn unnoted(self) -> Self {
        self.db.into()
    }

    #[inline]
    fn ask(self, topic: Topic, module: Atom, functor: Functor) -> &'a Database {
        if let Some(Questions(asked)) = self.questions {
            asked.borrow_mut().insert(Question {
                name: functor.name(),
                topic,
                module,
                width: functor.arity() as u32 + 1,
            });
        }
        self.db
    }

    #[inline]
    fn ask_of_name(self, topic: Topic, name: Atom) -> &'a Declarations {
        self.ask(topic, atom::SYSTEM, Functor::new(name, 0)).declarations()
    }

    pub fn checks_occurs(self) -> bool {
        self.ask_of_name(Topic::ChecksOccurs, atom::SYSTEM).checks_occurs
    }

    #[inline]
    pub fn deep_checks(self) -> bool {
        self.ask_of_name(Topic::DeepChecks, atom::SYSTEM).deep_checks
    }

    pub fn is_watched(self) -> bool {
        self.ask_of_name(Topic::IsWatched, atom::SYSTEM).is_watched
    }

    #[inline]
    pub fn is_moded_name(self, name: Atom) -> bool {
        self.ask_of_name(Topic::IsModedName, name).is_moded_name(name)
    }

    /// Whether there are no modes and no constants. Code has to ask of each name, so that it outlasts the first.
    #[inline]
    pub fn surely_declares_no_state(self) -> bool {
        self.questions.is_none() && !self.db.declarations().has_modes_or_constants()
    }

    /// Whether a program has to import the libraries that it calls.
    pub fn needs_imports(self) -> bool {
        self.ask(Topic::NeedsImports, atom::SYSTEM, Functor::new(atom::SYSTEM, 0)).modules().needs_imports
    }

    pub fn keeps_builtin(self, module: Atom, functor: Functor) -> bool {
        self.ask(Topic::KeepsBuiltin, module, functor).keeps_builtin(module, functor)
    }

    /// The module that defines what a name means.
    pub fn home(self, module: Atom, functor: Functor) -> Option<Atom> {
        self.ask(Topic::Home, module, functor).home(module, functor)
    }

    /// Whether the program does not define a name, so that it means what the library does.
    pub fn is_left_to_library(self, module: Atom, functor: Functor) -> bool {
        let found = self.ask(Topic::IsLeftToLibrary, module, functor).resolve_in_program(module, functor);
        found.is_none_or(|(_, it)| self.is_library(it.key.module))
    }

    /// The key by which a module's own predicate vouches for its goals, if it does, and the program to find those in. No
    /// later change to that can make a difference.
    pub fn vouching_key(self, module: Atom, functor: Functor) -> Option<(Atom, &'a Database)> {
        let db = self.ask(Topic::VouchingKey, module, functor);
        let key = db.seal()?.key;
        (db.find(module, functor)?.1.sealing == Sealing::Writer).then_some((key, db))
    }

    /// These two are for guesses about arrays, and must change no answer.
    pub fn has_arrays(self) -> bool {
        self.db.has_arrays
    }

    pub fn glance(self, module: Atom, functor: Functor) -> Option<&'a Predicate> {
        Some(self.db.resolve(module, functor)?.1)
    }

    /// If it is not, nothing is assumed, so the caller must do what is right either way.
    pub fn is_from_library(self, module: Atom, functor: Functor) -> bool {
        self.db.home(module, functor).is_some_and(|home| self.is_library(home))
            && self.home(module, functor).is_some()
    }

    /// Shows `take` the clauses of a module's static predicate, if a call does nothing but run them. They are assumed
    /// only if it makes something of them.
    pub fn with_plain_clauses<T>(
        self,
        module: Atom,
        functor: Functor,
        take: impl FnOnce(&Clauses) -> Option<T>,
    ) -> Option<T> {
        let taken = take(self.db.plain_clauses(module, functor).filter(|_| !self.counts_depth())?)?;
        self.ask(Topic::PlainClauses, module, functor);
        Some(taken)
    }

    pub fn argument_kinds(self, module: Atom, functor: Functor) -> Option<Arc<[MetaArg]>> {
        self.ask(Topic::ArgumentKinds, module, functor).argument_kinds(module, functor)
    }

    /// Those that the module itself declares.
    pub fn own_argument_kinds(self, module: Atom, functor: Functor) -> Option<Arc<[MetaArg]>> {
        self.ask(Topic::OwnArgumentKinds, module, functor).find(module, functor)?.1.meta.clone()
    }

    /// The modes of the predicate that source text in a module means by a name, under that name.
    pub fn signature(self, module: Atom, functor: Functor) -> Option<Signature> {
        let (_, signature) = self.ask(Topic::Signature, module, functor).signature(module, functor)?;
        Some(Signature { declared: functor, ..signature.clone() })
    }

    /// The number and the modes of a module's own predicate, by the name that is called at run time.
    pub fn pair_form(self, module: Atom, functor: Functor) -> Option<(u32, &'a Signature)> {
        self.ask(Topic::PairForm, module, functor).declarations().pair_form(module, functor)
    }

    /// A constant, with the module that declares it and its number.
    pub fn constant(self, module: Atom, name: Atom) -> Result<(Atom, u32, &'a Constant), Unresolved> {
        self.ask(Topic::Constant, module, Functor::new(name, 0)).declarations().named_constant(module, name)
    }

    /// A shape that proves a check unnecessary, if there is one.
    pub fn shape(self, check: Check) -> Option<Shape> {
        self.types().shape(check).filter(|_| !self.deep_checks())
    }

    /// For unfolding the types in the answers above, which include what they unfold to.
    pub fn types(self) -> &'a Declarations {
        self.db.declarations()
    }

    /// Which of the two kinds of code is wanted. The kinds are kept apart, so this is no assumption.
    pub fn counts_depth(self) -> bool {
        self.db.counts_depth
    }

    /// These never change.
    pub fn builtin(self, functor: Functor) -> Option<Builtin> {
        self.db.builtin(functor)
    }

    pub fn is_library(self, module: Atom) -> bool {
        self.db.is_library(module)
    }

    pub fn is_built_in(self, module: Atom) -> bool {
        module == atom::SYSTEM || self.db.modules().get(module).is_some_and(|it| it.is_built_in)
    }
}

impl Database {
    /// The code in a cache, if all that it assumes still holds.
    pub fn current(&self, cache: &CodeCache, passing: Passing) -> Option<Arc<Compiled>> {
        cache.get(passing).filter(|code| !self.counts_depth && self.is_as_assumed(code))
    }

    pub fn is_as_assumed(&self, code: &Compiled) -> bool {
        code.assumptions.iter().all(|(question, answer)| self.answer(*question) == *answer)
    }

    /// Keeps new code in a cache. Code that counts depth is rare, and only its machine's links keep it.
    pub fn keep(&self, cache: &CodeCache, passing: Passing, code: Arc<Compiled>) -> Arc<Compiled> {
        if !self.counts_depth {
            cache.set(passing, code.clone());
        }
        code
    }

    pub fn answer(&self, Question { name, width, topic, module }: Question) -> Answer {
        let (db, functor, all) =
            (Inquiry::from(self), Functor::new(name, width as usize - 1), self.declarations());
        let modes = |found: Option<(u32, &Signature)>| {
            let types =
                |it: &Signature| all.named_within(it.parameters.iter().map(|parameter| &parameter.kind));
            Answer::Modes(found.map(|(number, it)| Box::new((number, it.clone(), types(it)))))
        };
        match topic {
            Topic::ChecksOccurs => Answer::Is(db.checks_occurs()),
            Topic::DeepChecks => Answer::Is(db.deep_checks()),
            Topic::IsWatched => Answer::Is(db.is_watched()),
            Topic::NeedsImports => Answer::Is(db.needs_imports()),
            Topic::IsModedName => Answer::Is(db.is_moded_name(name)),
            Topic::KeepsBuiltin => Answer::Is(db.keeps_builtin(module, functor)),
            Topic::IsLeftToLibrary => Answer::Is(db.is_left_to_library(module, functor)),
            Topic::VouchingKey => Answer::Module(db.vouching_key(module, functor).map(|(key, _)| key)),
            Topic::Home => Answer::Module(db.home(module, functor)),
            Topic::PlainClauses => Answer::Clauses(
                self.plain_clauses(module, functor).map(|it| Identity(Arc::downgrade(it) as _)),
            ),
            Topic::Meaning => Answer::Predicate(
                self.resolve_in_program(module, functor)
                    .map(|(id, it)| (id, (!it.dynamic).then(|| it.clauses().generation()))),
            ),
            Topic::ArgumentKinds => Answer::Kinds(db.argument_kinds(module, functor)),
            Topic::OwnArgumentKinds => Answer::Kinds(db.own_argument_kinds(module, functor)),
            Topic::Signature => modes(self.signature(module, functor)),
            Topic::PairForm => modes(db.pair_form(module, functor)),
            Topic::Constant => {
                let found = db.constant(module, name);
                let identity = found.map(|(owner, number, it)| {
                    Box::new((owner, number, Identity(Arc::downgrade(&it.value) as _)))
                });
                Answer::Constant(identity, all.named_within(found.iter().map(|(.., it)| &it.kind)).into())
            }
        }
    }

    fn home(&self, module: Atom, functor: Functor) -> Option<Atom> {
        Some(self.resolve(module, functor)?.1.key.module)
    }

    fn plain_clauses(&self, module: Atom, functor: Functor) -> Option<&Arc<Clauses>> {
        let ((_, found), declarations) = (self.find(module, functor)?, self.declarations());
        let is_plain = !found.dynamic
            && !found.multifile
            && found.sealing != Sealing::Writer
            && found.meta.is_none()
            && !declarations.is_watched
            && declarations.pair_form(module, functor).is_none()
            && declarations.answer_modes(module, functor).is_none()
            && !declarations.wrapped.contains(&(module, functor))
            && !declarations.is_det(module, functor);
        is_plain.then(|| found.clauses())
    }

    fn signature(&self, module: Atom, functor: Functor) -> Option<(u32, &Signature)> {
        let found = self.search((module, functor), |module, functor| {
            match self.declarations().declared(module, functor) {
                None => {
                    self.find(module, functor).is_some_and(|(_, plain)| plain.is_defined()).then_some(None)
                }
                declared => Some(declared),
            }
        });
        found.flatten()
    }
}
