//! Text that is indexed by character in constant time.

use std::ops::{Deref, Range};
use std::sync::Arc;

/// How many characters lie between two landmarks.
const STRIDE: usize = 64;

/// Shared UTF-8. Its own methods count in characters, and those of `str` in bytes.
#[derive(Clone, Default)]
pub struct Text {
    utf8: Arc<str>,
    /// ASCII needs none.
    ruler: Option<Arc<Ruler>>,
}

struct Ruler {
    length: usize,
    /// The byte offset of the first character of each stride.
    landmarks: Box<[usize]>,
}

impl Text {
    pub fn new(utf8: Arc<str>) -> Text {
        let ruler = (!utf8.is_ascii()).then(|| {
            let landmarks = utf8.char_indices().step_by(STRIDE).map(|(offset, _)| offset).collect();
            Arc::new(Ruler { length: utf8.chars().count(), landmarks })
        });
        Text { utf8, ruler }
    }

    pub fn shared(&self) -> Arc<str> {
        self.utf8.clone()
    }

    pub fn length(&self) -> usize {
        self.ruler.as_ref().map_or(self.utf8.len(), |ruler| ruler.length)
    }

    /// The characters in a range that does not run backward. What lies past the end is left out.
    pub fn slice(&self, range: Range<usize>) -> &str {
        &self.utf8[self.offset(range.start)..self.offset(range.end)]
    }

    /// The memory that this holds beyond its own size.
    pub(super) fn footprint(&self) -> usize {
        let ruler = self.ruler.as_ref().map(|ruler| size_of::<Ruler>() + size_of_val(&*ruler.landmarks));
        self.utf8.len() + ruler.unwrap_or(0)
    }

    fn offset(&self, position: usize) -> usize {
        let end = self.utf8.len();
        let Some(ruler) = &self.ruler else { return position.min(end) };
        let start = ruler.landmarks.get(position / STRIDE).copied().unwrap_or(end);
        self.utf8[start..].char_indices().nth(position % STRIDE).map_or(end, |(offset, _)| start + offset)
    }
}

impl Deref for Text {
    type Target = str;

    #[inline]
    fn deref(&self) -> &str {
        &self.utf8
    }
}
