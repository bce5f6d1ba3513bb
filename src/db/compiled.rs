//! Code, with what it takes for granted about the program.

use std::any::Any;
use std::ops::RangeBounds;
use std::sync::{Arc, Mutex, PoisonError, Weak};

use super::declarations::{Signature, Type};
use super::passing::Passing;
use super::scoped::Unresolved;
use crate::code::{Code, PredicateId};
use crate::goals::MetaArg;
use crate::term::{Atom, Functor};

/// Code is right for as long as each question has the answer that it had.
pub struct Compiled {
    pub code: Code,
    pub assumptions: Box<[(Question, Answer)]>,
}

impl Compiled {
    pub fn bytes(&self) -> usize {
        self.code.bytes() + size_of_val(&*self.assumptions)
    }
}

/// Something about a name, as a module means it. Questions sort by their names.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Question {
    pub name: Atom,
    /// One more than the arity, which leaves room before the first question about a name.
    pub width: u32,
    pub topic: Topic,
    pub module: Atom,
}

impl Question {
    /// What a call of a name means in a module.
    pub fn meaning(module: Atom, functor: Functor) -> Question {
        Question { name: functor.name(), width: functor.arity() as u32 + 1, topic: Topic::Meaning, module }
    }

    /// Whether another answer could change what code computes, and not only how. Loading the library changes none of
    /// these.
    pub fn decides_answers(self) -> bool {
        use Topic::*;
        matches!(
            self.topic,
            ChecksOccurs | KeepsBuiltin | IsLeftToLibrary | PlainClauses | Signature | PairForm | Constant
        )
    }

    /// All those about a name.
    pub fn about(name: Atom) -> impl RangeBounds<Question> {
        let edge = |width| Question { name, width, topic: Topic::ChecksOccurs, module: name };
        edge(0)..edge(u32::MAX)
    }
}

/// Each is named for the method of [`Inquiry`](super::Inquiry) that asks about it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Topic {
    ChecksOccurs,
    DeepChecks,
    IsWatched,
    NeedsImports,
    IsModedName,
    KeepsBuiltin,
    Home,
    IsLeftToLibrary,
    PlainClauses,
    VouchingKey,
    ArgumentKinds,
    OwnArgumentKinds,
    Signature,
    PairForm,
    Constant,
    /// This one is asked by no compiler, but of each call that a table may have made.
    Meaning,
}

#[derive(Clone, PartialEq)]
pub enum Answer {
    Is(bool),
    Module(Option<Atom>),
    Clauses(Option<Identity>),
    /// A predicate that is not left to the library, and the generation of its clauses unless it is dynamic.
    Predicate(Option<(PredicateId, Option<u64>)>),
    Kinds(Option<Arc<[MetaArg]>>),
    /// These two come with what the names in their types mean.
    Modes(Option<Box<(u32, Signature, Vec<Type>)>>),
    Constant(Result<Box<(Atom, u32, Identity)>, Unresolved>, Box<[Type]>),
}

/// Tells a shared value from any other, and from itself once `Arc::make_mut` has changed it.
#[derive(Clone)]
pub struct Identity(pub Weak<dyn Any + Send + Sync>);

impl PartialEq for Identity {
    fn eq(&self, other: &Identity) -> bool {
        self.0.ptr_eq(&other.0)
    }
}

/// The latest code of some clauses, for each way of passing arrays. Whichever fork first needs it fills it.
#[derive(Default)]
pub struct CodeCache(Mutex<Option<Box<Versions>>>);

type Versions = Vec<(Passing, Arc<Compiled>)>;

impl CodeCache {
    pub(super) fn get(&self, passing: Passing) -> Option<Arc<Compiled>> {
        let all = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        all.as_ref()?.iter().find(|(own, _)| *own == passing).map(|(_, code)| code.clone())
    }

    pub fn holds(&self, code: &Arc<Compiled>) -> bool {
        let all = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        all.iter().flat_map(|all| all.iter()).any(|(_, own)| Arc::ptr_eq(own, code))
    }

    pub(super) fn set(&self, passing: Passing, code: Arc<Compiled>) {
        let mut all = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let all = all.get_or_insert_default();
        all.retain(|(own, _)| *own != passing);
        all.push((passing, code));
    }
}

/// Clauses are copied only in order to change them, so the copy starts without code.
impl Clone for CodeCache {
    fn clone(&self) -> CodeCache {
        CodeCache::default()
    }
}
