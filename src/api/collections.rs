//! Rust collections as lists and arrays, and back.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::hash::{BuildHasher, Hash};

use super::{Error, FromTerm, IntoTerm, Term};

/// The elements of a Prolog array, which a predicate with an `inout` mode updates in place.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Array<T>(pub Vec<T>);

impl<T: IntoTerm> IntoTerm for Vec<T> {
    fn into_term(self) -> Term {
        Term::list(self)
    }
}

impl<T: IntoTerm + Clone> IntoTerm for &[T] {
    fn into_term(self) -> Term {
        Term::list(self)
    }
}

impl<T: FromTerm> FromTerm for Vec<T> {
    fn from_term(term: &Term) -> Result<Vec<T>, Error> {
        let runs = if term.name() == Some("array") { Some(vec![term.parts()]) } else { term.runs() };
        let runs = runs.ok_or_else(|| Error::conversion("list", term))?;
        let mut values = Vec::with_capacity(runs.iter().map(|run| run.len()).sum());
        for &item in runs.into_iter().flatten() {
            values.push(term.at(item.into()).get()?);
        }
        Ok(values)
    }
}

impl<T: IntoTerm, const N: usize> IntoTerm for [T; N] {
    fn into_term(self) -> Term {
        Term::list(self)
    }
}

impl<T: FromTerm, const N: usize> FromTerm for [T; N] {
    fn from_term(term: &Term) -> Result<[T; N], Error> {
        term.get::<Vec<T>>()?.try_into().map_err(|_| Error::conversion(&format!("list of {N}"), term))
    }
}

impl<T: IntoTerm> IntoTerm for Array<T> {
    fn into_term(self) -> Term {
        Term::compound("array", self.0)
    }
}

impl<T: FromTerm> FromTerm for Array<T> {
    fn from_term(term: &Term) -> Result<Array<T>, Error> {
        if term.name() == Some("array") {
            term.get().map(Array)
        } else {
            Err(Error::conversion("array", term))
        }
    }
}

fn sorted_list(items: impl IntoIterator<Item: IntoTerm>) -> Term {
    let mut items: Vec<Term> = items.into_iter().map(IntoTerm::into_term).collect();
    items.sort();
    Term::list(items)
}

/// A key that stands twice is refused, since one of its values would be lost.
fn entries<K: FromTerm, V: FromTerm, Map: Default>(
    term: &Term,
    insert: impl Fn(&mut Map, K, V) -> Option<V>,
) -> Result<Map, Error> {
    let mut map = Map::default();
    let pairs = if term.tag().is_some() {
        term.entries().map(IntoTerm::into_term).collect()
    } else {
        term.get::<Vec<Term>>()?
    };
    for pair in pairs {
        let (key, value) = pair.get()?;
        if insert(&mut map, key, value).is_some() {
            return Err(Error::conversion("pair with a new key", &pair));
        }
    }
    Ok(map)
}

impl<K: IntoTerm, V: IntoTerm> IntoTerm for BTreeMap<K, V> {
    fn into_term(self) -> Term {
        sorted_list(self)
    }
}

impl<K: FromTerm + Ord, V: FromTerm> FromTerm for BTreeMap<K, V> {
    fn from_term(term: &Term) -> Result<Self, Error> {
        entries(term, BTreeMap::insert)
    }
}

impl<K: IntoTerm, V: IntoTerm, S> IntoTerm for HashMap<K, V, S> {
    fn into_term(self) -> Term {
        sorted_list(self)
    }
}

impl<K: FromTerm + Eq + Hash, V: FromTerm, S: BuildHasher + Default> FromTerm for HashMap<K, V, S> {
    fn from_term(term: &Term) -> Result<Self, Error> {
        entries(term, HashMap::insert)
    }
}

impl<T: IntoTerm> IntoTerm for BTreeSet<T> {
    fn into_term(self) -> Term {
        sorted_list(self)
    }
}

impl<T: FromTerm + Ord> FromTerm for BTreeSet<T> {
    fn from_term(term: &Term) -> Result<Self, Error> {
        term.get::<Vec<T>>().map(Self::from_iter)
    }
}

impl<T: IntoTerm, S> IntoTerm for HashSet<T, S> {
    fn into_term(self) -> Term {
        sorted_list(self)
    }
}

impl<T: FromTerm + Eq + Hash, S: BuildHasher + Default> FromTerm for HashSet<T, S> {
    fn from_term(term: &Term) -> Result<Self, Error> {
        term.get::<Vec<T>>().map(Self::from_iter)
    }
}
