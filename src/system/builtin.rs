//! The declaration of a predicate that is written in Rust.

use super::Prolog;
use crate::error::Result;
use crate::goals::MetaArg;
use crate::machine::Flow;
use crate::term::Cell;

/// Something outside the engine, which Prolog code reaches only if the host allows it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grant {
    Files,
    Environment,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Grants {
    pub files: bool,
    pub environment: bool,
    pub threads: bool,
}

impl Grants {
    pub fn allow(self, grant: Grant) -> bool {
        match grant {
            Grant::Files => self.files,
            Grant::Environment => self.environment,
        }
    }
}

#[derive(Clone, Copy)]
pub enum Run {
    /// Succeeds at most once, and calls no goal.
    Test(fn(&mut Prolog, &[Cell]) -> Result<bool>),
    /// May leave a choice point, or ask for a goal to be called.
    Control(fn(&mut Prolog, &[Cell]) -> Result<Flow>),
}

/// All that is known of a built-in: dispatch, the sandbox and the reference all read it from here.
pub struct Builtin {
    /// The name and the modes, as in `atom_length(+Atom, -Length)`.
    pub head: &'static str,
    /// The kind of the arguments that the head marks with `:`.
    pub marked: MetaArg,
    pub help: &'static str,
    /// The path of the module that declares it.
    pub origin: &'static str,
    pub run: Run,
    /// Whether the standard defines it, so that no program may.
    pub is_standard: bool,
    /// Whether it changes something that a seal may protect, so that a sealed rule vouches for it.
    pub is_guarded: bool,
    /// Whether it only computes and reads the program, so that a fork can run it in place of its base. The built-ins
    /// on terms and text need no such mark.
    pub is_pure: bool,
    pub needs: Option<Grant>,
}

impl Builtin {
    pub const fn new(origin: &'static str, head: &'static str, help: &'static str, run: Run) -> Builtin {
        Builtin {
            head,
            marked: MetaArg::Qualified,
            help,
            origin,
            run,
            is_standard: false,
            is_guarded: false,
            is_pure: false,
            needs: None,
        }
    }

    pub const fn standard(self) -> Builtin {
        Builtin { is_standard: true, ..self }
    }

    pub const fn guarded(self) -> Builtin {
        Builtin { is_guarded: true, ..self }
    }

    pub const fn pure(self) -> Builtin {
        Builtin { is_pure: true, ..self }
    }

    pub const fn taking(self, marked: MetaArg) -> Builtin {
        Builtin { marked, ..self }
    }

    pub const fn needs(self, grant: Grant) -> Builtin {
        Builtin { needs: Some(grant), ..self }
    }

    pub fn name_and_arity(&self) -> (&'static str, usize) {
        self.head.split_once('(').map_or((self.head, 0), |(name, args)| (name, args.split(',').count()))
    }
}
