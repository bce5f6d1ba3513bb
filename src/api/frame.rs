//! The entries of a backtrace.

use std::fmt;
use std::ops::Range;

use crate::error;

/// A clause that was running when an exception was raised. It displays as `name/2 at FILE:LINE:COLUMN`,
/// where the clause starts. With `{:#}` it gives the place of the goal that the clause was at, if that is known.
///
/// Asserted clauses and the library have no place in a file.
#[derive(Clone, PartialEq, Eq)]
pub struct Frame(pub(super) error::Frame);

impl Frame {
    /// The predicate, as `name/arity`, or as `module:name/arity` if it is in one of the program's modules.
    pub fn predicate(&self) -> &str {
        &self.0.predicate
    }

    /// The name of the clause's file, or the name that its text was loaded under.
    pub fn file(&self) -> Option<&str> {
        self.0.place.as_ref().map(|place| place.file.as_str())
    }

    /// The line where the clause starts, counted from 1.
    pub fn line(&self) -> Option<usize> {
        self.0.place.as_ref().map(|place| place.line)
    }

    /// The column where the clause starts, in characters counted from 1.
    pub fn column(&self) -> Option<usize> {
        self.0.place.as_ref().map(|place| place.column)
    }

    /// The whole text that the clause's file had when it was last loaded.
    pub fn text(&self) -> Option<&str> {
        Some(&self.0.place.as_ref()?.source.as_ref()?.text)
    }

    /// How many bytes of [`Frame::text`] lie before the clause.
    pub fn offset(&self) -> Option<usize> {
        self.0.place.as_ref().map(|place| place.offset)
    }

    /// The line and the column of the goal that the clause was at. There is none in a head, or in a goal that an
    /// expansion hook has made.
    pub fn goal_position(&self) -> Option<(usize, usize)> {
        self.0.place.as_ref()?.goal.as_ref().map(|goal| (goal.line, goal.column))
    }

    /// The bytes of [`Frame::text`] that are that goal.
    pub fn goal_span(&self) -> Option<Range<usize>> {
        Some(self.0.place.as_ref()?.goal.as_ref()?.span.clone())
    }
}

impl fmt::Display for Frame {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl fmt::Debug for Frame {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_tuple("Frame").field(&self.to_string()).finish()
    }
}
