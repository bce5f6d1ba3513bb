//! What the program has beside its clauses. A fork copies all of it, and a load that goes wrong restores all of it.

use std::sync::Arc;

use foldhash::HashMap;

use super::host::HostPredicate;
use super::libraries::Libraries;
use super::tries::Tries;
use super::{Builtin, Flags, Grants, Loaded};
use crate::machine::Holdings;
use crate::syntax::{Quoting, Syntax};
use crate::term::{AtomMarks, Functor, Store};

/// Whatever may be large is in an `Arc`, so that a clone takes constant time.
#[derive(Clone)]
pub struct Program {
    pub syntax: Syntax,
    /// What quotes meant when the program was sealed. A later text can change that only for itself.
    pub sealed_quotes: Option<Quoting>,
    pub flags: Flags,
    pub grants: Grants,
    /// By `BuiltinId`.
    pub builtins: Arc<Vec<&'static Builtin>>,
    pub host_predicates: Arc<HashMap<Functor, HostPredicate>>,
    pub loaded: Loaded,
    pub libraries: Libraries,
    pub tries: Tries,
}

impl Program {
    pub fn new(store: &mut Store, builtins: Vec<&'static Builtin>) -> Program {
        let (flags, grants, host_predicates, loaded, libraries, tries) = Default::default();
        let syntax = Syntax::new(store, store.is_iso());
        Program {
            syntax,
            sealed_quotes: None,
            flags,
            grants,
            builtins: builtins.into(),
            host_predicates,
            loaded,
            libraries,
            tries,
        }
    }
}

impl Holdings for Program {
    fn bytes(&self) -> usize {
        self.flags.bytes() + self.loaded.text_bytes + self.tries.bytes()
    }

    fn mark_atoms(&self, marks: &mut AtomMarks) {
        self.syntax.mark_atoms(marks);
        self.flags.mark_atoms(marks);
        self.loaded.mark_atoms(marks);
        self.tries.mark_atoms(marks);
    }
}
