//! The program: modules, predicates, their clauses and indexes, and declarations.
//!
//! A clone of the database is a fork. It shares everything, and a change copies only the pieces that it touches.

mod clause;
mod clauses;
mod compiled;
mod coverage;
mod database;
mod declarations;
mod index;
mod inquiry;
mod modules;
mod passing;
mod reference;
mod scoped;
mod seal;

pub use crate::code::Origin;
pub use clause::Clause;
pub use clauses::{ClauseId, Clauses, Cursor};
pub use compiled::{Answer, CodeCache, Compiled, Question};
pub use database::{Builtin, Changes, Database, Entry, Key, Label, Predicate};
pub use declarations::{AnswerModes, Check, Constant, Declarations, Mode, Parameter, Signature, Type};
pub use index::End;
pub use inquiry::{Inquiry, Questions};
pub use modules::{Module, Modules};
pub use passing::{Pass, Passing};
pub use reference::Reference;
pub use scoped::Unresolved;
pub use seal::{Seal, Sealing};
