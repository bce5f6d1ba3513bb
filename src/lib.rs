//! Prolog for Rust programs.
//!
//! An [`Engine`] holds a program. A [`Query`] takes Rust values as parameters and gives its [`Answers`]
//! one at a time, as Rust values again.
//!
//! ```
//! use pegboard::Engine;
//!
//! let mut engine = Engine::new();
//! engine.consult_str("roads.pl", "road(york, leeds, 24). road(york, hull, 38).")?;
//!
//! let mut roads = Vec::new();
//! for answer in engine.query("road(From, To, Miles)").bind("From", "york").answers() {
//!     let answer = answer?;
//!     roads.push((answer.get::<String>("To")?, answer.get::<u32>("Miles")?));
//! }
//! assert_eq!(roads, [("leeds".into(), 24), ("hull".into(), 38)]);
//! # Ok::<(), pegboard::Error>(())
//! ```
//!
//! Rust functions become predicates through [`Engine::define`]. An engine is a sandbox unless its
//! [`Builder`] grants more, [`Limits`] bound each query, and [`Engine::fork`] lets many threads use one
//! program. No Prolog program makes the library panic, and a panic of the host's own function ends the query
//! with [`Error::Panic`]. `docs/embedding.md` is the guide, and `docs/serving.md` covers changing facts, async functions,
//! tenants and explanations.
//!
//! The default feature `cli` builds the `pegboard` command. The library needs none of it. The default feature
//! `native` compiles hot predicates to machine code, as [`Native`] describes. The feature `serde` maps any
//! struct or enum to a [`Term`] and back. The features `regex`, `sha1` and `time-zones` add to what Prolog code can
//! call, and `cli` turns them on.

#![warn(missing_docs)]
#![deny(unsafe_code)]

mod api;
mod arith;
mod builtins;
mod code;
mod compile;
mod db;
mod error;
mod fd;
mod goals;
mod load;
mod platform;
mod program;
mod report;
mod state;
mod stream;
mod syntax;
mod system;
mod tabling;

/// The two modules that may skip checks. What is `pub(in crate::trusted)` is out of reach of all the others.
#[allow(unsafe_code)]
#[path = ""]
mod trusted {
    pub mod machine;
    pub mod term;
}

use trusted::{machine, term};

pub use api::{
    Answer, Answers, Array, Builder, Completion, Diagnostic, Engine, Error, Flusher, Frame, FromTerm, Handle,
    HostFunction, HostItem, HostResult, Interrupter, IntoTerm, Kind, Limit, Limits, Native, ProgramPart,
    Proof, Query, Row, Scan, Severity, Step, Term,
};

/// The code of the README and of the guide runs as tests.
#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;

#[cfg(doctest)]
#[doc = include_str!("../docs/embedding.md")]
struct Guide;

#[cfg(doctest)]
#[doc = include_str!("../docs/serving.md")]
struct Serving;

#[cfg(doctest)]
#[doc = include_str!("../docs/webassembly.md")]
struct WebAssembly;
