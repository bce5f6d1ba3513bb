//! Arrays, and the goals that translated state code calls.

use crate::db::Check;
use crate::error::{Exception, Result};
use crate::fd::{Bound, Range};
use crate::goals::MetaArg;
use crate::machine::Flow;
use crate::system::{Builtin, Prolog};
use crate::term::names::{atom, functor};
use crate::term::{Attributes, Cell, Functor, ListEnd, View};
use crate::{program, state};

pub const BUILTINS: &[Builtin] = &[
    test!(":=(+Place, +Value)", assign, "Gives a state variable, or an element of one, its next value."),
    control!("for(?X, +Items, :Goal)", run_loop, "Runs Goal for each X of a list or an array.")
        .taking(MetaArg::Goal(0)),
    control!("for(?I, +First, +Last, :Goal)", run_loop, "Runs Goal for each I from First to Last.")
        .taking(MetaArg::Goal(0)),
    control!(
        "for(?I, +First, +Last, +Step, :Goal)",
        run_loop,
        "Runs Goal for each I from First to Last, by Step."
    )
    .taking(MetaArg::Goal(0)),
    control!("while(:Test, :Goal)", run_loop, "Runs Goal for as long as Test succeeds.")
        .taking(MetaArg::Goal(0)),
    test!("$filled_array(+Size, +Element, -Array)", filled_array, "Array has Size copies of Element."),
    test!("$check(+Value, +Check)", check, "Raises an error unless Value has its declared type."),
    test!("$constrain(?Value, +Check)", constrain, "Posts the ranges in the declared type of Value."),
    test!("$constant(+Number, -Value)", constant, "Value is that of a constant."),
    test!("$share_if_same(+A, +B)", share_if_same, "Takes a snapshot if A and B are one array."),
    test!("$own(+Array, +Size)", own, "Lets the array that new_array/3 has just made be written in place."),
    test!("$items(+Items, -List)", items, "List has the items of a list or an array."),
    test!(
        "$counted_items(+Items, -Count, -List)",
        counted_items,
        "List is Items, or [] if that is an array."
    ),
    test!("$step(+Step)", step, "Raises an error if the step of a loop is zero."),
];

/// What is raised when state is reached other than through source text. The standard has no state at all.
fn not_in_source(m: &mut Prolog, functor: Functor) -> Exception {
    if m.store.is_iso() {
        return Exception::existence("procedure", m.store.indicator(functor));
    }
    let message = "an assignment cannot be made by a goal that is built at run time";
    let hint = "put it in a predicate with an inout argument, and call the pair form of that";
    state::mode_error(&mut m.store, message, hint)
}

fn assign(m: &mut Prolog, _: [Cell; 2]) -> Result<bool> {
    Err(not_in_source(m, functor::ASSIGN))
}

/// A loop that was built at run time can repeat a goal, but has no state to carry.
fn run_loop(m: &mut Prolog, args: &[Cell]) -> Result<Flow> {
    let functor = Functor::new(if args.len() == 2 { atom::WHILE } else { atom::FOR }, args.len());
    let (module, goal) = (m.module(), m.store.compound(functor, args));
    m.load_callees(module, goal)?;
    if m.store.is_iso() || state::assigns(&m.store, m.db(), module, goal) {
        return Err(not_in_source(m, functor));
    }
    program::query_goal(m, module, goal, &mut [], &[]).map(Flow::Call)
}

fn filled_array(m: &mut Prolog, [size, element, array]: [Cell; 3]) -> Result<bool> {
    let size = match m.store.view(size) {
        View::Int(0..) => size.position(),
        View::Big(_) => usize::MAX,
        _ => return Err(Exception::expected(&m.store, "integer", size)),
    };
    m.store.reserve(size.saturating_add(1))?;
    let filled = m.store.most_general(Functor::new(atom::ARRAY, size));
    for at in m.store.places(filled).iter().take(if element.is_var() { 0 } else { size }) {
        let copy = if element.is_compound() {
            m.store.afford(0).and_then(|()| m.store.copy(element, Attributes::Kept))?
        } else {
            element
        };
        m.store.assign(at, copy);
    }
    Ok(m.store.unify(array, filled))
}

fn check(m: &mut Prolog, [value, check]: [Cell; 2]) -> Result<bool> {
    let check = Check::from_cell(check).ok_or_else(|| Exception::expected(&m.store, "integer", check))?;
    let (store, db) = m.store_and_db();
    state::check(store, db.declarations(), check, value).map(|()| true)
}

fn constrain(m: &mut Prolog, [value, check]: [Cell; 2]) -> Result<bool> {
    let check = Check::from_cell(check).ok_or_else(|| Exception::expected(&m.store, "integer", check))?;
    let due = state::ranges_due(&m.store, m.db().declarations(), check, value);
    super::fd::solve(m, Cell::NIL, |solver| {
        due.into_iter().try_for_each(|(part, low, high)| {
            solver.narrow(solver.operand(part)?, &Range { low: Bound::Small(low), high: Bound::Small(high) })
        })
    })
}

fn constant(m: &mut Prolog, [number, value]: [Cell; 2]) -> Result<bool> {
    let known = number.as_int().and_then(|number| number.try_into().ok());
    let constant = m.constant(known.ok_or_else(|| Exception::existence("constant", number))?)?;
    Ok(m.store.unify(value, constant))
}

fn share_if_same(m: &mut Prolog, [a, b]: [Cell; 2]) -> Result<bool> {
    if a == b {
        m.store.share(a);
    }
    Ok(true)
}

fn own(m: &mut Prolog, [array, size]: [Cell; 2]) -> Result<bool> {
    let levels = if size.is_int() { 1 } else { m.store.list_shape(size).0 };
    m.store.own(array, levels);
    Ok(true)
}

/// How many items a loop has.
fn item_count(m: &Prolog, items: Cell) -> Result<usize> {
    let error = match m.store.list_shape(items) {
        _ if let Some(size) = m.store.array_size(items) => return Ok(size),
        (length, ListEnd::Nil) => return Ok(length),
        (_, ListEnd::Var(_)) => Exception::instantiation(),
        _ => Exception::type_error("list", items),
    };
    Err(error.in_context(Functor::new(atom::FOR, 3)))
}

fn items(m: &mut Prolog, [items, list]: [Cell; 2]) -> Result<bool> {
    let count = item_count(m, items)?;
    let found = if m.store.array_size(items).is_some() {
        m.store.reserve(2 * count)?;
        let elements = m.store.callable(items).map(|(_, elements)| elements.to_vec()).unwrap_or_default();
        m.store.list(&elements)
    } else {
        items
    };
    Ok(m.store.unify(list, found))
}

fn counted_items(m: &mut Prolog, [items, count, list]: [Cell; 3]) -> Result<bool> {
    let found = Cell::count(item_count(m, items)?);
    let rest = if m.store.array_size(items).is_some() { Cell::NIL } else { items };
    Ok(m.store.unify(count, found) && m.store.unify(list, rest))
}

fn step(m: &mut Prolog, [step]: [Cell; 1]) -> Result<bool> {
    let is_zero = step == Cell::int(0) || m.store.as_float(step) == Some(0.0);
    if is_zero {
        Err(Exception::domain("not_zero", step).in_context(Functor::new(atom::FOR, 5)))
    } else {
        Ok(true)
    }
}
