//! The dot of dicts in the head of a clause: the definition of a function, or an argument that is read before the body.

use crate::state::selects;
use crate::term::names::{atom, functor};
use crate::term::{Cell, Functor, Store, Visits};

fn is_selection(store: &Store, term: Cell) -> bool {
    store.is_struct(term, functor::SUBSCRIPT) && selects(store, store.get(store.places(term).at(1)))
}

/// The plain clause that a term of a file means, if its head has a dot.
pub fn translate_head(store: &mut Store, clause: Cell) -> Option<Cell> {
    let [head, body] =
        store.args_of(clause, functor::NECK).unwrap_or([store.deref(clause), atom::TRUE.cell()]);
    if store.is_iso() || !store.any_subterm(head, |part| is_selection(store, part)) {
        return None;
    }
    let mut goals = Vec::from_iter((body != atom::TRUE.cell()).then_some(body));
    let head = match definition(store, head) {
        Some((name, mut args, value)) => {
            let result = store.new_var();
            goals.push(store.compound(functor::UNIFY, &[result, value]));
            args.push(result);
            store.compound(Functor::new(name.name(), args.len()), &args)
        }
        None => head,
    };
    let (head, mut first) = without_selections(store, head);
    first.append(&mut goals);
    let body = crate::state::conjunction(store, &first);
    Some(store.compound(functor::NECK, &[head, body]))
}

/// Of `Dict.name(A, B) := Value`: the function, the arguments `A`, `B` and `Dict`, and the value.
fn definition(store: &Store, head: Cell) -> Option<(Functor, Vec<Cell>, Cell)> {
    let [call, value] = store.args_of(head, functor::ASSIGN)?;
    let [dict, index] = store.args_of(call, functor::SUBSCRIPT)?;
    let (function, args) = store.callable(store.args_of::<1>(index, functor::FUNCTION)?[0])?;
    Some((function, [args, &[dict]].concat(), value))
}

/// A copy of a head with a variable for each selection, and the goals that give those their values. A clause that is
/// data stays as it is.
fn without_selections(store: &mut Store, head: Cell) -> (Cell, Vec<Cell>) {
    let root = store.cons(head, Cell::NIL);
    let root = store.places(root).at(0);
    let (mut work, mut goals, mut visits) = (vec![root], Vec::new(), Visits::default());
    while let Some(place) = work.pop() {
        let term = store.deref(store.get(place));
        if is_selection(store, term) {
            let value = store.new_var();
            goals.push(store.compound(functor::UNIFY, &[value, term]));
            store.assign(place, value);
        } else if term.is_compound() && !store.is_struct(term, functor::NECK) && !visits.seen(term) {
            let (own, places) = store.open(term);
            let parts = store.cells(places).to_vec();
            let copy = store.compound(own, &parts);
            store.assign(place, copy);
            work.extend(store.places(copy).iter().rev());
        }
    }
    (store.get(root), goals)
}
