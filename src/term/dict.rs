//! Dicts: terms `'$dict'(Tag, Key1, Value1, ...)`, whose keys are atoms or small integers, in the standard order.
//!
//! A program can build that functor with any arguments. Such a term only seems to lack keys, and is written as it is.

use super::names::{atom, functor};
use super::{Cell, Exhausted, Functor, Place, Places, Store};

/// Among so few keys, to compare each cell is quicker than to compare a few texts.
const FEW_KEYS: usize = 32;

/// The places of a dict.
#[derive(Clone, Copy)]
pub struct Dict(Places);

impl Dict {
    pub fn tag(self) -> Place {
        self.0.at(0)
    }

    pub fn len(self) -> usize {
        self.0.iter().len() / 2
    }

    /// The places of a key and of its value, counted from zero.
    pub fn entry(self, n: usize) -> [Place; 2] {
        [self.0.at(2 * n + 1), self.0.at(2 * n + 2)]
    }
}

impl Store {
    /// The dict that a dereferenced term is, if it is one.
    #[inline]
    pub fn as_dict(&self, term: Cell) -> Option<Dict> {
        self.places_named(term, atom::DICT).filter(|places| places.iter().len() % 2 == 1).map(Dict)
    }

    /// Each dereferenced key, with its value.
    pub fn entries(&self, dict: Dict) -> impl DoubleEndedIterator<Item = [Cell; 2]> + ExactSizeIterator {
        self.budget.count(dict.len());
        (0..dict.len()).map(move |n| dict.entry(n).map(|place| self.deref(self.get(place))))
    }

    pub fn is_well_formed(&self, dict: Dict) -> bool {
        let keys = || self.entries(dict).map(|[key, _]| key);
        keys().all(Cell::is_immediate) && keys().is_sorted_by(|&a, &b| self.compare(a, b).is_lt())
    }

    /// The number of the entry with a dereferenced key, or else the number that it would get.
    pub fn find_key(&self, dict: Dict, key: Cell) -> Result<usize, usize> {
        let key_at = |n| self.get(dict.entry(n)[0]);
        let (mut low, mut high) = (0, dict.len());
        if let Some(found) = (0..if high <= FEW_KEYS { high } else { 0 }).find(|&n| key_at(n) == key) {
            return Ok(found);
        }
        while low < high {
            let middle = low.midpoint(high);
            match self.compare(key_at(middle), key) {
                std::cmp::Ordering::Less => low = middle + 1,
                std::cmp::Ordering::Equal => return Ok(middle),
                std::cmp::Ordering::Greater => high = middle,
            }
        }
        Err(low)
    }

    /// Where a dict has the value of a dereferenced key.
    pub fn field(&self, dict: Dict, key: Cell) -> Option<Place> {
        self.find_key(dict, key).ok().map(|n| dict.entry(n)[1])
    }

    /// Sorts by keys that are dereferenced atoms or small integers, stably. Gives the position of a repeated one, if any.
    pub fn sort_entries<T>(&self, entries: &mut [T], key: impl Fn(&T) -> Cell) -> Option<usize> {
        self.budget.count(16 * entries.len());
        entries.sort_by(|a, b| self.compare(key(a), key(b)));
        (1..entries.len()).find(|&n| key(&entries[n - 1]) == key(&entries[n]))
    }

    /// The dict of entries that are in order.
    pub fn dict(&mut self, tag: Cell, entries: &[[Cell; 2]]) -> Result<Cell, Exhausted> {
        let args = [&[tag], entries.as_flattened()].concat();
        self.reserve(args.len() + 1)?;
        Ok(self.compound(Functor::new(atom::DICT, args.len()), &args))
    }

    /// The dereferenced parts of `Key = Value`, `Key-Value`, `Key:Value` or `Key(Value)`.
    pub fn as_entry(&self, term: Cell) -> Option<[Cell; 2]> {
        match self.callable(term)? {
            (functor::UNIFY | functor::MINUS | functor::COLON, &[key, value]) => Some([key, value]),
            (name, &[value]) => Some([name.name().cell(), value]),
            _ => None,
        }
        .map(|parts| parts.map(|part| self.deref(part)))
    }
}
