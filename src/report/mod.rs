//! What went wrong, in words: messages, advice and backtraces, and the reports about a text that is being loaded.

mod advice;
mod backtrace;
mod messages;
mod profile;
mod text;

pub use advice::{advice, distance};
pub use backtrace::{backtrace, goal_place};
pub use messages::{describe, describe_raised};
pub use profile::profile_table;
pub use text::{
    deliver, heard, next_for_hook, report, report_at, report_exception, report_failed, report_plainly,
    report_raised, report_syntax,
};
