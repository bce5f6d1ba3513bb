//! Exceptions as Rust code raises them.

use crate::term::names::functor;
use crate::term::{Atom, Cell, Exhausted, Functor, Store};

pub type Result<T, E = Exception> = std::result::Result<T, E>;

/// A [`Raised`], one word wide so that results stay in registers. Its cells are not roots: it must
/// reach the machine before the next collection or backtracking.
#[derive(Debug)]
pub struct Exception(Box<Raised>);

#[derive(Debug)]
pub enum Raised {
    /// Becomes `error(Formal, context(Culprit, Message))`.
    Error {
        formal: Formal,
        culprit: Option<Functor>,
        message: Option<String>,
    },
    /// A term from `throw/1`.
    Ball(Cell),
    /// Running out of memory is a `resource_error`. No `catch/3` stops the others.
    Exhausted(Exhausted),
    Halt(i32),
}

/// The first argument of an ISO error term.
#[derive(Debug)]
pub enum Formal {
    Instantiation,
    Uninstantiation(Cell),
    Type(&'static str, Cell),
    /// `type_error(evaluable, Name/Arity)`.
    NotEvaluable(Functor),
    Domain(&'static str, Cell),
    /// `domain_error(Name, Value)`, for an option or a flag.
    Setting(Atom, Cell),
    Existence(&'static str, Cell),
    Permission(&'static str, &'static str, Cell),
    Representation(&'static str),
    Evaluation(&'static str),
    Resource(&'static str),
    Syntax(&'static str),
    /// Any other, already built.
    Term(Cell),
}

impl Exception {
    pub fn instantiation() -> Exception {
        Formal::Instantiation.into()
    }

    pub fn type_error(expected: &'static str, culprit: Cell) -> Exception {
        Formal::Type(expected, culprit).into()
    }

    /// A type error, or an instantiation error if the culprit is unbound.
    pub fn expected(store: &Store, expected: &'static str, culprit: Cell) -> Exception {
        if store.deref(culprit).is_var() {
            Exception::instantiation()
        } else {
            Exception::type_error(expected, culprit)
        }
    }

    pub fn domain(domain: &'static str, culprit: Cell) -> Exception {
        Formal::Domain(domain, culprit).into()
    }

    pub fn existence(kind: &'static str, culprit: Cell) -> Exception {
        Formal::Existence(kind, culprit).into()
    }

    pub fn missing_key(store: &mut Store, key: Cell, dict: Cell) -> Exception {
        let parts = [store.atom("key"), key, dict];
        Formal::Term(store.named("existence_error", &parts)).into()
    }

    pub fn duplicate_key(store: &mut Store, key: Cell) -> Exception {
        Formal::Term(store.named("duplicate_key", &[key])).into()
    }

    pub fn permission(action: &'static str, kind: &'static str, culprit: Cell) -> Exception {
        Formal::Permission(action, kind, culprit).into()
    }

    pub fn representation(limit: &'static str) -> Exception {
        Formal::Representation(limit).into()
    }

    pub fn evaluation(problem: &'static str) -> Exception {
        Formal::Evaluation(problem).into()
    }

    /// What a failure is, if the flag `occurs_check` has caused it and asks for an error.
    #[inline(always)]
    pub fn unless_cyclic(store: &mut Store) -> Result<()> {
        store
            .take_refused_binding()
            .map_or(Ok(()), |binding| Err(Formal::Term(store.named("occurs_check", &binding)).into()))
    }

    /// Adds a few words for people to an error.
    pub fn because(mut self, text: impl Into<String>) -> Exception {
        if let Raised::Error { message, .. } = &mut *self.0 {
            *message = Some(text.into());
        }
        self
    }

    /// Names the predicate or function that raised an error, unless one is named already.
    pub fn in_context(mut self, functor: Functor) -> Exception {
        if let Raised::Error { culprit, .. } = &mut *self.0 {
            culprit.get_or_insert(functor);
        }
        self
    }

    pub fn into_raised(self) -> Raised {
        *self.0
    }
}

impl From<Raised> for Exception {
    #[cold]
    fn from(raised: Raised) -> Exception {
        Exception(Box::new(raised))
    }
}

impl From<Formal> for Exception {
    #[cold]
    fn from(formal: Formal) -> Exception {
        Raised::Error { formal, culprit: None, message: None }.into()
    }
}

impl From<Exhausted> for Exception {
    #[cold]
    fn from(exhausted: Exhausted) -> Exception {
        Raised::Exhausted(exhausted).into()
    }
}

impl Formal {
    /// The term `error(Formal, context(Culprit, Message))`, with variables for what is not known.
    pub fn into_ball(self, store: &mut Store, culprit: Option<Functor>, message: Option<&str>) -> Cell {
        let formal = self.into_term(store);
        let culprit = culprit.map(|culprit| store.indicator(culprit)).unwrap_or_else(|| store.new_var());
        let message = message.map(|message| store.atom(message)).unwrap_or_else(|| store.new_var());
        let context = store.compound(functor::CONTEXT, &[culprit, message]);
        store.compound(functor::ERROR, &[formal, context])
    }

    /// The term `error(Formal, Culprit)`, which programs written to the standard expect.
    pub fn into_bare_ball(self, store: &mut Store, culprit: Functor) -> Cell {
        let parts = [self.into_term(store), store.indicator(culprit)];
        store.compound(functor::ERROR, &parts)
    }

    fn into_term(self, store: &mut Store) -> Cell {
        let (name, words, culprit): (_, &[&str], _) = match self {
            Formal::Instantiation => ("instantiation_error", &[], None),
            Formal::Uninstantiation(culprit) => ("uninstantiation_error", &[], Some(culprit)),
            // A character was wanted, and so nothing after it in its list.
            Formal::Type("[]", culprit) => return store.named("type_error", &[Cell::NIL, culprit]),
            Formal::Type(expected, culprit) => ("type_error", &[expected], Some(culprit)),
            Formal::NotEvaluable(functor) => ("type_error", &["evaluable"], Some(store.indicator(functor))),
            Formal::Domain(domain, culprit) => ("domain_error", &[domain], Some(culprit)),
            Formal::Existence(kind, culprit) => ("existence_error", &[kind], Some(culprit)),
            Formal::Permission(action, kind, culprit) => ("permission_error", &[action, kind], Some(culprit)),
            Formal::Representation(limit) => ("representation_error", &[limit], None),
            Formal::Evaluation(problem) => ("evaluation_error", &[problem], None),
            Formal::Resource(resource) => ("resource_error", &[resource], None),
            Formal::Syntax(problem) => ("syntax_error", &[problem], None),
            Formal::Setting(name, value) => return store.named("domain_error", &[name.cell(), value]),
            Formal::Term(term) => return term,
        };
        let args: Vec<Cell> = words.iter().map(|word| store.atom(word)).chain(culprit).collect();
        store.named(name, &args)
    }
}
