//! Built-ins whose solutions are few enough to list beforehand.

use crate::machine::Flow;
use crate::system::Prolog;
use crate::term::Cell;
use crate::term::names::{atom, functor};

/// Unifies the arguments with each row in turn. The last row that fits leaves no choice point.
pub fn each_row<const N: usize>(
    m: &mut Prolog,
    args: [Cell; N],
    rows: impl IntoIterator<Item = [Cell; N]>,
) -> Flow {
    let store = &mut m.store;
    let pattern = store.list(&args);
    let mut fitting = Vec::new();
    for row in rows {
        let row = store.list(&row);
        fitting.extend(store.can_unify(pattern, row).then_some(row));
    }
    match *fitting {
        [] => Flow::Fail,
        [row] => store.unify(pattern, row).into(),
        _ => {
            let parts = [pattern, store.list(&fitting)];
            let member = store.named("member", &parts);
            Flow::Call(store.compound(functor::COLON, &[atom::SYSTEM.cell(), member]))
        }
    }
}
