//! Changing the program: what `assertz/1`, `use_module/1` and the host share with the loading of files.

mod catalogue;
mod declare;
mod define;
mod functions;
pub mod grammar;
mod hiding;
mod host;
mod library;
mod matching;
mod modules;
mod seal;
mod sealing;
mod state;

pub use catalogue::{FILES as LIBRARY, all_exports, is_autoloaded};
pub use declare::{
    declare_det, declare_table, declare_transparent, declare_wrapped, forget_file, undeclare_table,
};
pub use define::{
    Storable, assert_clause, check_modifiable, check_not_library, check_owner, declare_meta, define,
    directive_of, indicator_of, is_closed, is_expansion_hook, plain_clause, split_clause,
    translate_and_store,
};
pub use functions::translate_head;
pub use host::{add_facts, define_for_host, fact, facts_matching};
pub use library::{
    at_hand, autoload, is_at_hand, is_library_loaded, library_name, load_library, load_wanted_libraries,
    require_imports, use_library,
};
pub use matching::{has_matching_rules, is_last_resort};
pub use modules::{export, exporting, import, import_all, module_of_file, path_of};
pub use seal::{
    check_definable, check_module, check_name, check_setting, check_writable, module_to_change, pass_on,
    restriction, sealed, vouching,
};
pub use sealing::seal;
pub use state::{query_goal, stored_form, stored_functor};
