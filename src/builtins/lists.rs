//! The shape and length of lists.

use super::args;
use crate::error::{Exception, Result};
use crate::machine::Flow;
use crate::system::{Builtin, Prolog};
use crate::term::{Cell, ListEnd, Store, Tag};

pub const BUILTINS: &[Builtin] = &[
    control!("length(?List, ?Length)", length, "List has Length items."),
    test!("is_list(@Term)", is_list, "Term is a list that ends in []."),
    test!("$list_shape(@List, -Length, -Tail)", list_shape, "Tail follows the first Length cells of List."),
];

/// A retry has a third argument: how many items to add to a partial list.
fn length(m: &mut Prolog, args: &[Cell]) -> Result<Flow> {
    let (list, length) = (args[0], args[1]);
    let wanted = args::optional(m, length, args::count)?;
    let (known, tail) = match m.store.list_shape(list) {
        (known, ListEnd::Nil) => return Ok(m.store.unify(length, Cell::count(known)).into()),
        (known, ListEnd::Var(tail)) => (known, tail),
        _ => return Err(Exception::type_error("list", list)),
    };
    let more = match wanted {
        Some(wanted) if wanted >= known => wanted - known,
        None if tail != length => {
            let more = args.get(2).map_or(0, |more| more.index());
            m.retry_with(&[list, length, Cell::count(more + 1)]);
            more
        }
        _ => return Ok(Flow::Fail),
    };
    let rest = new_variables(&mut m.store, more)?;
    Ok((m.store.unify(tail, rest) && m.store.unify(length, Cell::count(known + more))).into())
}

fn new_variables(store: &mut Store, count: usize) -> Result<Cell> {
    store.reserve(count.saturating_mul(2))?;
    // Each variable lies in the head of its own list cell.
    let start = store.heap_top();
    Ok(store.list_with_tail((0..count).map(|n| Cell::pointer(Tag::Var, start + 2 * n)), Cell::NIL))
}

fn is_list(m: &mut Prolog, [term]: [Cell; 1]) -> Result<bool> {
    Ok(m.store.list_shape(term).1 == ListEnd::Nil)
}

fn list_shape(m: &mut Prolog, [list, length, tail]: [Cell; 3]) -> Result<bool> {
    let (count, end) = m.store.list_shape(list);
    let rest = match end {
        ListEnd::Nil => Cell::NIL,
        ListEnd::Var(rest) | ListEnd::Other(rest) => rest,
        ListEnd::Cycle => list,
    };
    Ok(m.store.unify(length, Cell::count(count)) && m.store.unify(tail, rest))
}
