//! A text that was loaded, and places in it.

use std::sync::OnceLock;

/// A range of bytes in a text.
pub type Span = std::ops::Range<usize>;

/// How many bytes lie between two landmarks.
const STRIDE: usize = 512;

/// A text that was loaded, and the name of its file.
#[derive(Debug)]
pub struct Source {
    pub name: String,
    pub text: String,
    /// The offset of each U+FFFD that stands for bytes which are no character, in order.
    pub bad_bytes: Vec<usize>,
    /// Known positions, so that each of many problems is placed in constant time.
    landmarks: OnceLock<Vec<(usize, usize)>>,
}

impl Source {
    pub fn new(name: String, text: String) -> Source {
        Source { name, text, bad_bytes: Vec::new(), landmarks: OnceLock::new() }
    }

    /// The line and column of a byte, both counted from 1.
    pub fn position(&self, offset: usize) -> (usize, usize) {
        let bytes = self.text.as_bytes();
        let landmarks = self.landmarks.get_or_init(|| {
            let ends = bytes.chunks(STRIDE).scan((1, 1), |place, chunk| {
                *place = position_after(*place, chunk);
                Some(*place)
            });
            std::iter::once((1, 1)).chain(ends).collect()
        });
        let offset = self.text.floor_char_boundary(offset);
        position_after(landmarks[offset / STRIDE], &bytes[offset - offset % STRIDE..offset])
    }
}

impl PartialEq for Source {
    fn eq(&self, other: &Source) -> bool {
        (&self.name, &self.text) == (&other.name, &other.text)
    }
}

impl Eq for Source {}

fn position_after(start: (usize, usize), bytes: &[u8]) -> (usize, usize) {
    bytes.iter().fold(start, |(line, column), byte| match byte {
        b'\n' => (line + 1, 1),
        // These only continue a character.
        0x80..0xc0 => (line, column),
        _ => (line, column + 1),
    })
}
