//! Host values that pass through Prolog unopened.

use std::any::Any;
use std::ops::Deref;
use std::sync::Arc;

use super::graph::Node;
use super::{Error, FromTerm, IntoTerm, Term};
use crate::term::Opaque;

/// A Rust value that Prolog can pass on, store and compare, but neither look into nor forge.
///
/// There it is an atom that prints as `'<handle>(N)'`, and equals only clones of the same handle. A [`Term`]
/// displays it with a number that no other live handle has. The engine
/// lets go of it at the first collection of atoms that finds it unused, or when the engine is dropped.
///
/// ```
/// use pegboard::{Engine, Handle};
///
/// struct Account { balance: i64 }
///
/// let mut engine = Engine::new();
/// engine.define("balance", |account: Handle<Account>| Some(account.balance))?;
/// let account = Handle::new(Account { balance: 12 });
/// assert!(engine.query("balance(A, B), B > 10").bind("A", &account).succeeds()?);
/// # Ok::<(), pegboard::Error>(())
/// ```
#[derive(Debug)]
pub struct Handle<T>(pub Arc<T>);

impl<T> Handle<T> {
    /// A handle that differs from every other.
    pub fn new(value: T) -> Handle<T> {
        Handle(Arc::new(value))
    }
}

impl<T> Clone for Handle<T> {
    fn clone(&self) -> Handle<T> {
        Handle(self.0.clone())
    }
}

impl<T> Deref for Handle<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T: Any + Send + Sync> IntoTerm for Handle<T> {
    fn into_term(self) -> Term {
        Term::leaf(Node::Handle(Opaque(self.0)))
    }
}

impl<T: Any + Send + Sync> FromTerm for Handle<T> {
    fn from_term(term: &Term) -> Result<Handle<T>, Error> {
        let value = if let Some(Node::Handle(Opaque(value))) = term.node() {
            value.clone().downcast().ok()
        } else {
            None
        };
        value.map(Handle).ok_or_else(|| Error::conversion("handle", term))
    }
}
