//! What the writing of a term has lost, that reading it could get wrong.
//!
//! A type's two halves may disagree in ways that neither the term nor `Deserialize` shows. So a term keeps this
//! beside it, and a reading that would differ from the writing is refused.

use foldhash::{HashMap, HashSet};

use crate::api::Term;

#[derive(Default)]
pub struct Losses {
    /// By a term's name and arity, the field names of each type that it was written for.
    named: HashMap<(String, usize), HashSet<Vec<&'static str>>>,
    /// Whether a sequence looks like a map.
    pub has_list_of_pairs: bool,
}

impl Losses {
    pub fn note_named(&mut self, name: String, arity: usize, fields: Vec<&'static str>) {
        self.named.entry((name, arity)).or_default().insert(fields);
    }

    fn layouts(&self, term: &Term) -> Option<&HashSet<Vec<&'static str>>> {
        self.named.get(&(term.name()?.into(), term.args().len()))
    }

    /// Whether an atom may stand for a variant or a struct, and not for text.
    pub fn is_name(&self, atom: &Term) -> bool {
        self.layouts(atom).is_some()
    }

    /// Whether a term may have been written for these fields, among which are their aliases.
    pub fn allow_fields(&self, term: &Term, names: &[&str]) -> bool {
        self.layouts(term).is_none_or(|layouts| {
            layouts.iter().any(|written| {
                let mut rest = names.iter();
                written.iter().all(|field| rest.any(|name| name == field))
            })
        })
    }
}
