//! Names for the variables of a term that is being written.

use indexmap::IndexMap;

use crate::term::{Cell, Store, View};

/// The name of `'$VAR'(number)`: `A` to `Z`, then `A1` and so on.
pub(super) fn letter_name(number: u64) -> String {
    let letter = char::from(b'A' + (number % 26) as u8);
    if number < 26 { letter.into() } else { format!("{letter}{}", number / 26) }
}

/// Letters for the variables that occur more than once in a term, and `_` for the others.
pub(super) fn canonical_names(store: &Store, term: Cell) -> impl Iterator<Item = (Cell, String)> {
    let mut repeated = IndexMap::<Cell, bool, foldhash::fast::RandomState>::default();
    let mut visits = foldhash::HashMap::<Cell, u8>::default();
    let mut work = if store.is_ground(term) { Vec::new() } else { vec![term] };
    while let Some(term) = work.pop() {
        match store.view(term) {
            View::Var(var) => _ = repeated.entry(var).and_modify(|repeated| *repeated = true).or_default(),
            View::Compound(_, args) => {
                // A second visit shows that every variable below is repeated, so a third adds nothing.
                let visits = visits.entry(store.deref(term)).or_default();
                if *visits < 2 {
                    *visits += 1;
                    work.extend(args.iter().rev());
                }
            }
            _ => {}
        }
    }
    let mut letters = (0..).map(letter_name);
    repeated.into_iter().map(move |(var, repeated)| {
        (var, repeated.then(|| letters.next()).flatten().unwrap_or_else(|| "_".into()))
    })
}
