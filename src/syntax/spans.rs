//! Where the parts of a term stand in the text that it was read from.

use crate::error::Span;
use crate::term::{Cell, Place, Store, Tag, Visits};

/// A span in half the room. One that ends at 0 is unknown.
type Packed = [u32; 2];

const UNKNOWN: Packed = [0; 2];

/// The spans of a term on the heap. They hold until the collector runs.
#[derive(Default)]
pub struct Spans {
    /// One for each heap cell from `base` on. That of an argument is at its cell, and that of a structure at its
    /// header too, so a structure keeps it when it becomes a part of another term.
    cells: Vec<Packed>,
    base: usize,
    /// Those of the parser's items.
    pub(super) items: Vec<Span>,
}

/// The spans of a term that is stored or may move: the span and the arity of each part, from the top and the left.
#[derive(Default)]
pub struct SpanTree(Vec<(Packed, usize)>);

fn packed(span: &Span) -> Packed {
    span.start.try_into().ok().zip(span.end.try_into().ok()).map_or(UNKNOWN, Into::into)
}

impl Spans {
    /// The span of a part, which is best given as a reference to its cell: an atom has no other identity.
    pub fn of(&self, store: &Store, part: Cell) -> Option<Span> {
        self.find(store, part).map(|[start, end]| start as usize..end as usize)
    }

    /// Gives a structure that translation has made the span of the part that it stands for.
    pub fn inherit(&mut self, store: &Store, made: Cell, part: Cell) {
        if !self.cells.is_empty()
            && made.tag() == Tag::Struct
            && let Some(span) = self.find(store, part)
        {
            self.set(made.index(), span);
        }
    }

    pub fn detach(&self, store: &Store, term: Cell) -> SpanTree {
        let (mut work, mut visits, mut nodes) = (vec![term], Visits::default(), Vec::new());
        while let Some(part) = work.pop() {
            let (term, known) = (store.deref(part), work.len());
            if term.is_compound() && !visits.seen(term) {
                work.extend(store.places(term).iter().rev().map(Place::reference));
            }
            nodes.push((self.find(store, part).unwrap_or(UNKNOWN), work.len() - known));
        }
        SpanTree(nodes)
    }

    fn find(&self, store: &Store, part: Cell) -> Option<Packed> {
        let next = |&place: &Place| Place::of(store.get(place)).filter(|&next| next != place);
        let chain = std::iter::successors(Place::of(part), next).map(Place::index);
        let header = Some(store.deref(part)).filter(|term| term.tag() == Tag::Struct).map(Cell::index);
        let at = |index: usize| self.cells.get(index.checked_sub(self.base)?).copied();
        chain.chain(header).filter_map(at).find(|&span| span != UNKNOWN)
    }

    #[inline]
    fn set(&mut self, index: usize, span: Packed) {
        let Some(at) = index.checked_sub(self.base) else { return };
        if self.cells.len() <= at {
            self.cells.resize(at + 16, UNKNOWN);
        }
        self.cells[at] = span;
    }

    /// Makes ready for a term that will be built from this heap index on.
    pub(super) fn restart(&mut self, base: usize) {
        self.cells.clear();
        self.items.clear();
        self.base = base;
    }

    /// Gives the arguments of a new structure the spans of the last items.
    #[inline]
    pub(super) fn note_arguments(&mut self, store: &Store, term: Cell) {
        for place in store.places(term).iter().rev() {
            let span = self.items.pop().unwrap_or_default();
            self.note(store, place, &span);
        }
    }

    /// The same for a new list, whose items and tail are those from `first` on.
    pub(super) fn note_list(&mut self, store: &Store, mut list: Cell, first: usize) {
        let end = self.items.last().map_or(0, |tail| tail.end);
        for at in first + 1..self.items.len() {
            let (places, item) = (store.places(list), self.items[at - 1].clone());
            self.note(store, places.at(0), &item);
            self.set(places.at(1).index(), packed(&(self.items[at].start..end)));
            list = store.get(places.at(1));
        }
        self.items.truncate(first);
    }

    #[inline]
    fn note(&mut self, store: &Store, place: Place, span: &Span) {
        let (term, span) = (store.get(place), packed(span));
        self.set(place.index(), span);
        if term.tag() == Tag::Struct {
            self.set(term.index(), span);
        }
    }

    /// Changes the offsets, for a term that was read from a copy of the text.
    pub(super) fn translate(&mut self, origin: impl Fn(usize) -> usize) {
        for span in self.cells.iter_mut().filter(|span| **span != UNKNOWN) {
            *span = packed(&(origin(span[0] as usize)..origin(span[1] as usize)));
        }
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&*self.cells) + size_of_val(&*self.items)
    }
}

impl SpanTree {
    /// The spans of the term where it lies now. A part that has changed its shape since has none inside.
    pub fn attach(&self, store: &Store, term: Cell) -> Spans {
        let (mut work, mut found) = (vec![Some(term)], Vec::new());
        for &(span, arity) in &self.0 {
            let part = work.pop().flatten();
            found.extend(part.and_then(Place::of).map(|place| (place.index(), span)));
            let term =
                part.map(|part| store.deref(part)).filter(|&it| store.places(it).iter().len() == arity);
            found.extend(term.filter(|term| term.tag() == Tag::Struct).map(|term| (term.index(), span)));
            work.extend((0..arity).rev().map(|n| Some(store.places(term?).at(n).reference())));
        }
        let base = found.iter().map(|&(index, _)| index).min().unwrap_or_default();
        let mut spans = Spans { base, ..Spans::default() };
        found.into_iter().for_each(|(index, span)| spans.set(index, span));
        spans
    }
}
