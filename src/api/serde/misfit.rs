//! Why a term could not be deserialized, and where.

use std::fmt;

use serde::de::{self, Expected, Unexpected};

use super::snake_case;
use crate::api::{Error, Term};

/// How many steps of a path a message shows.
const SHOWN_STEPS: usize = 8;

/// From a value to one of its parts.
#[derive(Clone, Copy, Debug)]
pub enum Step {
    Field(&'static str),
    Position(usize),
}

#[derive(Debug)]
pub struct Misfit {
    expected: String,
    /// The innermost term that was being read.
    found: Option<Term>,
    /// The innermost step comes first.
    path: Vec<Step>,
}

impl Misfit {
    pub fn expected(expected: impl fmt::Display) -> Box<Misfit> {
        Box::new(Misfit { expected: expected.to_string(), found: None, path: Vec::new() })
    }

    pub fn within(mut self: Box<Self>, step: Option<Step>, part: Term) -> Box<Misfit> {
        self.found.get_or_insert(part);
        self.path.extend(step);
        self
    }

    pub fn into_error(self, whole: &Term) -> Error {
        let steps = self.path.iter().take(SHOWN_STEPS).rev().map(|step| match step {
            Step::Field(name) => format!(".{name}"),
            Step::Position(position) => format!("[{position}]"),
        });
        let path: String = steps.collect();
        let more = if self.path.len() > SHOWN_STEPS { "..." } else { "" };
        let place =
            if path.is_empty() { path } else { format!(" for {more}{}", path.trim_start_matches('.')) };
        Error::conversion(&(self.expected + &place), self.found.as_ref().unwrap_or(whole))
    }
}

impl From<Error> for Box<Misfit> {
    fn from(error: Error) -> Box<Misfit> {
        match error {
            Error::Conversion { expected, .. } => Misfit::expected(expected),
            other => de::Error::custom(other),
        }
    }
}

impl fmt::Display for Misfit {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "expected {}", self.expected)
    }
}

impl std::error::Error for Misfit {}

impl de::Error for Box<Misfit> {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Misfit::expected(format_args!("a valid value ({message})"))
    }

    fn invalid_type(_: Unexpected, expected: &dyn Expected) -> Self {
        Misfit::expected(expected)
    }

    fn invalid_value(_: Unexpected, expected: &dyn Expected) -> Self {
        Misfit::expected(expected)
    }

    fn invalid_length(_: usize, expected: &dyn Expected) -> Self {
        Misfit::expected(expected)
    }

    fn unknown_variant(_: &str, variants: &[&str]) -> Self {
        let names: Vec<String> = variants.iter().map(|name| snake_case(name)).collect();
        Misfit::expected(format_args!("one of {}", names.join("/")))
    }

    fn missing_field(name: &'static str) -> Self {
        Box::new(Misfit { path: vec![Step::Field(name)], ..*Misfit::expected("a value") })
    }
}
