//! Which parts of its arguments a call should find its clauses by.

use super::Clause;
use crate::term::{Cell, Coverage, Holes, NEAR, Store};

/// How many variables of the heads an index can be made to pass over.
const MOST_OPEN_PARTS: usize = 8;

/// A coverage with at least these holes, in which both a call and some of the clauses that are in its way have a key. So it
/// leaves out the tail of `noun([cat|Rest], Rest)`, and goes as far into long lists as the clauses do.
pub(super) fn suited_coverage<'c>(
    store: &Store,
    args: &[Cell],
    holes: Holes,
    samples: impl Iterator<Item = &'c Clause> + Clone,
) -> Coverage {
    let with_variables = |holes| Coverage::near(store.deep_key(args, Coverage::near(holes)).1);
    let needed = |coverage| samples.clone().fold(0, |holes, clause| holes | clause.deep_key(coverage).1);
    let mut coverage = with_variables(holes);
    for _ in 0..MOST_OPEN_PARTS {
        let more = needed(coverage) & !coverage.holes;
        if more == 0 {
            break;
        }
        // A hole changes the numbers of all the subterms after it.
        let first = 1 << more.trailing_zeros();
        coverage = with_variables(holes | first | coverage.holes & (first - 1));
    }
    let size = samples.clone().map(Clause::cells).max().unwrap_or_default();
    let whole = Coverage { reach: (2 * size).next_power_of_two(), ..coverage };
    let is_keyed = || store.deep_key(args, whole).1 == whole.holes && needed(whole) == whole.holes;
    if size > NEAR && is_keyed() { whole } else { coverage }
}
