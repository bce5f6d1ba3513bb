//! Loading files, to run, check or expand them.
//!
//! A file is loaded by a goal of the one run loop. [`advance`] gets one item after another from `items` and takes
//! each in, until one has a goal. It then gives the goal that runs that and advances again.

mod ahead;
mod changes;
mod checks;
mod clauses;
mod conditions;
mod declare;
mod directives;
mod encoding;
mod files;
mod hooks;
mod items;
mod loader;
mod mistakes;
mod modules;
mod outline;
mod places;
mod style;
mod survey;
mod texts;

pub use changes::changed_files;
pub use conditions::take_branch;
pub use directives::effects;
pub use encoding::{named_encoding, set_encoding};
pub use files::{
    begin_again, begin_file, begin_file_in, begin_named_text, begin_stream, find_file, full_name, is_changed,
    is_loaded, loaded_file, loaded_text,
};
pub use hooks::{take_expanded, take_next};
pub use items::{names_of, read_again, variable_names};
pub use loader::advance;
pub use outline::{expansion, stored_places};
pub use survey::report_call;
pub use texts::{abandon, begin_text, unload};
