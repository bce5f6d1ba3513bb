//! Modes, types and checks: a clause in, a plain clause out.
//!
//! A clause that uses state means its *reading*, in which each `inout` argument is a pair and each
//! assignment names a new variable. The engine runs that reading, as it does any plain clause, after `ownership`
//! has found which arrays it may update in place.

mod declaration;
mod entries;
mod explain;
mod goals;
mod mistakes;
mod numbers;
mod ownership;
mod scope;
mod translate;
mod types;

pub use declaration::{Declaration, Refusal, check_declaration, declarations_of};
pub use entries::{conjunction, meta_args, prologue, source_form, stored_form};
pub use explain::{Explanation, LOOP_BRACKETS, mode_error, type_term};
pub use goals::{
    assigns, is_checked_on_exit, is_keyword, is_mentioned, lambda, may_be_used, possible_callees, selects,
};
pub use mistakes::{Mistake, Problem};
pub use numbers::Numbers;
pub use ownership::{Ownership, makes_arrays};
pub use translate::{Style, Translator};
pub use types::{check, ranges_due};

use crate::db::{Clause, Database};
use crate::error::Result;
use crate::term::{Atom, Cell, Store};

/// A copy of a stored clause, in plain Prolog.
pub fn reading(store: &mut Store, db: &Database, module: Atom, clause: &Clause) -> Result<[Cell; 2]> {
    let terms = clause.load(store)?;
    if !may_be_used(store, db, clause) {
        return Ok(terms);
    }
    Translator::new(store, db, module, Style::Reading).clause(terms).into_clause(store)
}
