//! Text that is indexed by character in constant time.
//!
//! An atom keeps its ruler in the atom table. A long string keeps one after its bytes on the heap, and a
//! short one is measured when asked.

use std::ops::{Deref, Range};
use std::sync::Arc;

use super::Cell;
use super::opaque::Opaque;

/// How many characters lie between two landmarks.
const STRIDE: usize = 64;

/// A string of at least so many bytes has a ruler.
pub(super) const LONG_STRING: usize = 256;

/// The number of characters, and then, unless all are ASCII, the byte offset of each stride.
pub(super) fn ruler(utf8: &str) -> Vec<Cell> {
    let length = utf8.chars().count();
    let measured = if length == utf8.len() { "" } else { utf8 };
    let landmarks = measured.char_indices().step_by(STRIDE).map(|(offset, _)| offset);
    [length].into_iter().chain(landmarks).map(Cell::count).collect()
}

/// The text of an atom.
#[derive(Clone)]
pub(super) struct Text {
    pub utf8: Arc<str>,
    rare: Option<Arc<Rare>>,
}

/// What few atoms have. It is kept apart, so that the others stay small.
enum Rare {
    /// ASCII needs none.
    Ruler(Vec<Cell>),
    Opaque(Opaque),
}

impl Text {
    pub fn new(utf8: &str) -> Text {
        Text { utf8: utf8.into(), rare: (!utf8.is_ascii()).then(|| Rare::Ruler(ruler(utf8)).into()) }
    }

    /// That of the atom for a value of the host's.
    pub fn of_handle(opaque: Opaque, number: usize) -> Text {
        Text { utf8: format!("<handle>({number})").into(), rare: Some(Rare::Opaque(opaque).into()) }
    }

    pub fn opaque(&self) -> Option<&Opaque> {
        if let Rare::Opaque(opaque) = self.rare.as_deref()? { Some(opaque) } else { None }
    }

    fn ruler(&self) -> Option<&[Cell]> {
        if let Rare::Ruler(ruler) = self.rare.as_deref()? { Some(ruler) } else { None }
    }

    pub fn indexed(&self) -> Indexed<'_> {
        match self.ruler() {
            Some(ruler) => Indexed::new(&self.utf8, ruler),
            None => Indexed { utf8: &self.utf8, length: self.utf8.len(), landmarks: &[] },
        }
    }

    /// The memory that this holds beyond its own size, without a value of the host's.
    pub fn footprint(&self) -> usize {
        self.utf8.len() + self.ruler().map_or(0, size_of_val)
    }
}

/// Borrowed text. Its own methods count in characters, and those of `str` in bytes.
#[derive(Clone, Copy, Default)]
pub struct Indexed<'t> {
    utf8: &'t str,
    length: usize,
    landmarks: &'t [Cell],
}

impl<'t> Indexed<'t> {
    pub(super) fn new(utf8: &'t str, ruler: &'t [Cell]) -> Indexed<'t> {
        match ruler {
            [length, landmarks @ ..] => Indexed { utf8, length: length.index(), landmarks },
            [] => Indexed { utf8, length: utf8.chars().count(), landmarks: &[] },
        }
    }

    pub fn length(self) -> usize {
        self.length
    }

    /// The characters in a range that does not run backward. What lies past the end is left out.
    pub fn slice(self, range: Range<usize>) -> &'t str {
        &self.utf8[self.offset(range.start)..self.offset(range.end)]
    }

    fn offset(self, position: usize) -> usize {
        let end = self.utf8.len();
        if position >= self.length {
            return end;
        } else if self.length == end {
            return position;
        }
        let landmark = self.landmarks.get(position / STRIDE);
        let (start, skipped) = landmark.map_or((0, position), |start| (start.index(), position % STRIDE));
        self.utf8[start..].char_indices().nth(skipped).map_or(end, |(offset, _)| start + offset)
    }
}

impl Deref for Indexed<'_> {
    type Target = str;

    #[inline]
    fn deref(&self) -> &str {
        self.utf8
    }
}
