//! What a goal's arguments are, and how control passes through it.
//!
//! Whatever walks a body asks here, and keeps no list of constructs of its own. `Database::argument_kinds` adds
//! what the built-ins and the program declare.

mod arguments;
mod bodies;
mod mention;
mod table;

pub use arguments::{MetaArg, kinds_in_head};
pub use bodies::{grammar_kinds, is_body, is_control, is_cut, is_cyclic_body, is_fixed_body, may_cut};
pub use mention::{Mention, Mentions};
pub use table::{CONSTRUCTS, Construct, Role, direct_goal, is_own_template, role, templates};
