//! Telling the goals of a clause apart, in a way that holds for its source text too.

use foldhash::HashMap;

use crate::term::names::functor;
use crate::term::{Atom, Cell, Place, Store, Tag};

/// A clause with more subterms has no goals that can be told.
const LARGEST: usize = 10_000;

/// One of the atoms and structures of some name in a clause. Translating a grammar rule or expanding another goal
/// changes neither number, so a clause needs to keep no places: they are found when its text is read again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Mention {
    name: Atom,
    /// How many of that name come before it, and how many there are.
    before: u16,
    total: u16,
}

/// Each mention below the top of a clause, with a reference to its cell.
fn all(store: &Store, clause: Cell) -> Vec<(Cell, Mention)> {
    let (mut found, mut totals) = (Vec::new(), HashMap::<Atom, u16>::default());
    let mut work: Vec<Place> = store.places(store.deref(clause)).iter().rev().collect();
    for _ in 0..LARGEST {
        let Some(place) = work.pop() else {
            found.iter_mut().for_each(|(_, it): &mut (Cell, Mention)| it.total = totals[&it.name]);
            return found;
        };
        let term = store.deref(store.get(place));
        work.extend(store.places(term).iter().rev());
        if let Some((functor, _)) = store.callable(term).filter(|_| term.tag() != Tag::List) {
            let count = totals.entry(functor.name()).or_default();
            found.push((place.reference(), Mention { name: functor.name(), before: *count, total: 0 }));
            *count += 1;
        }
    }
    Vec::new()
}

impl Mention {
    pub fn name(self) -> Atom {
        self.name
    }

    /// A reference to the same part of another form of the clause.
    pub fn within(self, store: &Store, clause: Cell) -> Option<Cell> {
        all(store, clause).into_iter().find(|&(_, other)| other == self).map(|(reference, _)| reference)
    }
}

/// The mentions of some clauses on the heap. A structure is known by itself, and an atom by a reference to its cell.
#[derive(Default)]
pub struct Mentions(HashMap<Cell, Mention>);

impl Mentions {
    /// Notes those of a rule, and gives a reference to its body.
    pub fn add(&mut self, store: &mut Store, [head, body]: [Cell; 2]) -> Cell {
        let clause = store.compound(functor::NECK, &[head, body]);
        let identity =
            |reference| Some(store.deref(reference)).filter(|it| it.is_compound()).unwrap_or(reference);
        self.0.extend(all(store, clause).into_iter().map(|(reference, it)| (identity(reference), it)));
        store.places(clause).at(1).reference()
    }

    pub fn of(&self, store: &Store, goal: Cell) -> Option<Mention> {
        let next = |&cell: &Cell| Some(store.get(Place::of(cell)?)).filter(|&next| next != cell);
        std::iter::successors(Some(goal), next).find_map(|cell| self.0.get(&cell).copied())
    }

    /// Says that a structure, or what a reference leads to, has been made to do the work of a goal.
    pub fn inherit(&mut self, store: &Store, made: Cell, goal: Cell) {
        if let Some(mention) = self.of(store, goal).filter(|_| !made.is_immediate()) {
            self.0.entry(made).or_insert(mention);
        }
    }
}
