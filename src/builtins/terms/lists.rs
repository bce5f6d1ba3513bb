//! The shape and length of lists, and quick ways along them.

use crate::builtins::args;
use crate::error::{Exception, Result};
use crate::machine::Flow;
use crate::system::{Builtin, Prolog};
use crate::term::{Cell, ListEnd, OccursCheck, Store};

pub const BUILTINS: &[Builtin] = &[
    control!("length(?List, ?Length)", length, "List has Length items."),
    test!("is_list(@Term)", is_list, "Term is a list that ends in []."),
    test!("$list_shape(@List, -Length, -Tail)", list_shape, "Tail follows the first Length cells of List."),
    test!("$skip_items(+Count, @List, -Left, -Tail)", skip_items, "Skips Count items of List, but for Left."),
    test!("$skip_unlike(@X, @List, -Tail)", skip_unlike, "Skips items of List that cannot unify with X."),
];

/// The most items that one call skips, so that a long or cyclic list lets the machine poll.
const STRIDE: usize = 256;

/// A retry has the tail of a partial list, and a third argument: the length before that tail.
fn length(m: &mut Prolog, args: &[Cell]) -> Result<Flow> {
    let (list, length) = (args[0], args[1]);
    if let Some(known) = args.get(2) {
        // The longer list is made before the choice point, so that the next retry has only to add to it.
        let (item, tail) = (m.store.new_var(), m.store.new_var());
        let longer = m.store.cons(item, tail);
        m.store.unify(list, longer);
        return Ok(end_here(m, tail, length, known.index() + 1));
    }
    let wanted = args::optional(m, length, args::count)?;
    let (known, tail) = match m.store.list_shape(list) {
        (known, ListEnd::Nil) => return Ok(m.store.unify(length, Cell::count(known)).into()),
        (known, ListEnd::Var(tail)) => (known, tail),
        _ => return Err(Exception::type_error("list", list)),
    };
    match wanted {
        Some(wanted) if wanted >= known => {
            let rest = new_variables(&mut m.store, wanted - known)?;
            Ok(m.store.unify(tail, rest).into())
        }
        None if tail != length => Ok(end_here(m, tail, length, known)),
        _ => Ok(Flow::Fail),
    }
}

/// Ends a partial list at its tail, and leaves the choice of a longer one.
fn end_here(m: &mut Prolog, tail: Cell, length: Cell, known: usize) -> Flow {
    m.retry_with(&[tail, length, Cell::count(known)]);
    (m.store.unify(tail, Cell::NIL) && m.store.unify(length, Cell::count(known))).into()
}

fn new_variables(store: &mut Store, count: usize) -> Result<Cell> {
    store.reserve(count.saturating_mul(2))?;
    Ok(store.list_of_vars(count))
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

fn skip_items(m: &mut Prolog, [count, list, left, tail]: [Cell; 4]) -> Result<bool> {
    let most = count.as_int().map_or(0, |count| count.clamp(0, STRIDE as i64) as usize);
    let (skipped, rest) = skip_while(&mut m.store, list, most, |_, _| true);
    let count = count.as_int().map_or(count, |count| Cell::int(count - skipped as i64));
    Ok(m.store.unify(left, count) && m.store.unify(tail, rest))
}

fn skip_unlike(m: &mut Prolog, [wanted, list, tail]: [Cell; 3]) -> Result<bool> {
    let (_, rest) = skip_while(&mut m.store, list, STRIDE, |store, item| {
        if wanted.is_immediate() {
            let item = store.deref(item);
            return item != wanted && !item.is_var();
        }
        // The occurs check may have an error to raise, and large items may have used up the fuel.
        store.occurs_check == OccursCheck::Off
            && store.budget.fuel.get() >= 0
            && !store.can_unify(wanted, item)
    });
    Ok(m.store.unify(tail, rest))
}

/// How many items at the start of a dereferenced list pass a test, and what follows them.
fn skip_while(
    store: &mut Store,
    mut list: Cell,
    most: usize,
    passes: impl Fn(&mut Store, Cell) -> bool,
) -> (usize, Cell) {
    let mut skipped = 0;
    while skipped < most
        && let Some([head, tail]) = store.split_list(list)
        && passes(store, head)
    {
        (skipped, list) = (skipped + 1, store.deref(tail));
    }
    store.budget.count(skipped);
    (skipped, list)
}
