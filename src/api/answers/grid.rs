//! A grid, written as aligned rows that read back.

use crate::syntax::{ARGUMENT_PRIORITY, Syntax, WriteOptions, write_term};
use crate::term::{Cell, Exhausted, ListEnd, Store};

/// A list or an array of two items or more.
struct Sequence {
    open: &'static str,
    items: Vec<Cell>,
    close: &'static str,
}

impl Sequence {
    fn of(store: &Store, term: Cell, most: usize) -> Option<Sequence> {
        let (term, lengths) = (store.deref(term), 2..=most);
        if store.array_size(term).is_some_and(|size| lengths.contains(&size)) {
            return Some(Sequence { open: "array(", items: store.callable(term)?.1.to_vec(), close: ")" });
        }
        let (length, end) = store.list_shape(term);
        (matches!(end, ListEnd::Nil) && lengths.contains(&length)).then(|| Sequence {
            open: "[",
            items: store.list_items(term).0,
            close: "]",
        })
    }
}

/// The text of a term that starts in the column `indent`, if it is a sequence of equally long rows of atomic
/// items, and they take no more than about `most` bytes.
pub(super) fn grid_text(
    store: &Store,
    syntax: &Syntax,
    term: Cell,
    indent: usize,
    most: usize,
) -> Result<Option<String>, Exhausted> {
    let Some((grid, rows)) = rows_of(store, term, most) else { return Ok(None) };
    let options = WriteOptions { quoted: true, priority: ARGUMENT_PRIORITY, ..WriteOptions::default() };
    let (mut texts, mut widths) = (Vec::new(), vec![0; rows[0].items.len()]);
    let mut row_width = indent + 2 * widths.len();
    for row in &rows {
        for (&item, width) in row.items.iter().zip(&mut widths) {
            let mut text = String::new();
            write_term(&mut text, store, syntax, item, &options)?;
            let growth = text.chars().count().saturating_sub(*width);
            (*width, row_width) = (*width + growth, row_width + growth);
            if row_width * rows.len() > most {
                return Ok(None);
            }
            texts.push(text);
        }
    }
    let pad = |(text, width): (&String, &usize)| " ".repeat(width - text.chars().count()) + text;
    let line = |(row, texts): (&Sequence, &[String])| {
        let items: Vec<String> = texts.iter().zip(&widths).map(pad).collect();
        [row.open, &items.join(", "), row.close].concat()
    };
    let lines: Vec<String> = rows.iter().zip(texts.chunks(widths.len())).map(line).collect();
    let between = format!(",\n{}", " ".repeat(indent + grid.open.len()));
    Ok(Some([grid.open, &lines.join(&between), grid.close].concat()))
}

fn rows_of(store: &Store, term: Cell, most: usize) -> Option<(Sequence, Vec<Sequence>)> {
    let grid = Sequence::of(store, term, most)?;
    let row = |&row| Sequence::of(store, row, most / grid.items.len());
    let rows: Vec<Sequence> = grid.items.iter().map(row).collect::<Option<_>>()?;
    let is_atomic = |&item: &Cell| !store.deref(item).is_var() && !store.deref(item).is_compound();
    let fits = |row: &Sequence| {
        (row.open, row.items.len()) == (rows[0].open, rows[0].items.len()) && row.items.iter().all(is_atomic)
    };
    rows.iter().all(fits).then_some((grid, rows))
}
