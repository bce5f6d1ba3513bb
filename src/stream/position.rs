//! How far a stream has come.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    pub chars: u64,
    /// Counted from 1.
    pub line: u64,
    /// Counted from 0, with a tab stop at every eighth.
    pub column: u64,
    pub bytes: u64,
}

impl Default for Position {
    fn default() -> Position {
        Position { chars: 0, line: 1, column: 0, bytes: 0 }
    }
}

impl Position {
    /// The position after a text, in UTF-8.
    pub fn after(mut self, text: &str) -> Position {
        text.chars().for_each(|c| self.pass(c, c.len_utf8()));
        self
    }

    /// Moves past a character of so many bytes. The counts wrap, since a program can set them to anything.
    #[inline]
    pub(super) fn pass(&mut self, c: char, bytes: usize) {
        self.chars = self.chars.wrapping_add(1);
        self.bytes = self.bytes.wrapping_add(bytes as u64);
        self.line = self.line.wrapping_add((c == '\n').into());
        self.column = column_after(self.column, c);
    }
}

#[inline]
pub fn column_after(column: u64, c: char) -> u64 {
    match c {
        '\n' | '\r' => 0,
        '\t' => (column | 7).wrapping_add(1),
        '\x08' => column.saturating_sub(1),
        _ => column.wrapping_add(1),
    }
}
