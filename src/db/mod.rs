//! The program: modules, predicates, their clauses and indexes, and declarations.
//!
//! A clone of the database is a fork. It shares everything, and copies a predicate when it changes it.

mod clause;
mod clauses;
mod database;
mod declarations;
mod index;
mod modules;
mod reference;
mod scoped;

pub use crate::code::Origin;
pub use clause::{Clause, CodeCache};
pub use clauses::{ClauseId, Clauses, Cursor, End};
pub use database::{Builtin, Database, Entry, Key, Label, Predicate};
pub use declarations::{AnswerModes, Check, Constant, Declarations, Mode, Parameter, Signature, Type};
pub use modules::{Module, Modules};
pub use reference::Reference;
pub use scoped::Unresolved;
