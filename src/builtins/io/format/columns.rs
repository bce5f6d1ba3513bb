//! Column stops, and the padding that brings text up to them.

use std::iter::repeat_n;

use crate::stream::column_after;

pub struct Columns {
    /// How many bytes of the text have been measured, and the column that they reach.
    measured: usize,
    column: u64,
    last_stop: u64,
    /// The places since the last stop where padding goes, and what each is filled with.
    fills: Vec<(usize, char)>,
}

impl Columns {
    pub fn starting_at(column: u64) -> Columns {
        Columns { measured: 0, column, last_stop: 0, fills: Vec::new() }
    }

    /// The column at the end of the text.
    pub fn column(&mut self, text: &str) -> u64 {
        self.column = text[self.measured..].chars().fold(self.column, column_after);
        self.measured = text.len();
        self.column
    }

    pub fn last_stop(&self) -> u64 {
        self.last_stop
    }

    pub fn fill_here(&mut self, text: &str, fill: char) {
        self.fills.push((text.len(), fill));
    }

    /// Shares padding among the places for it, the later ones taking what is left over, and ends a column.
    /// Text that has overrun its stop counts as ending there, so the next column keeps its width.
    pub fn stop(&mut self, text: &mut String, stop: u64, padding: usize) {
        let first = self.fills.first().map_or(text.len(), |&(at, _)| at);
        if self.fills.is_empty() {
            self.fills.push((first, ' '));
        }
        let (places, rest, mut copied) = (self.fills.len(), text.split_off(first), 0);
        for (place, (at, fill)) in self.fills.drain(..).enumerate() {
            text.push_str(&rest[copied..at - first]);
            text.extend(repeat_n(fill, (padding + place) / places));
            copied = at - first;
        }
        text.push_str(&rest[copied..]);
        (self.measured, self.column, self.last_stop) = (text.len(), stop, stop);
    }
}
