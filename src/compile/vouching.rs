//! Letting a sealed rule change the program.
//!
//! Each goal that is written in the rule to do that becomes `'$vouched'(Key, Goal)`, in the copy that is compiled. A goal
//! that only arrives at run time is not vouched for, since it may be a tenant's.

use crate::db::{Database, Sealing};
use crate::goals::MetaArg;
use crate::term::names::{atom, functor};
use crate::term::{Atom, Cell, Functor, Place, Store, Visits};

/// The predicates of the library that change what a seal protects.
const WRITERS: [&str; 6] = ["flag", "set_flag", "recorda", "recordz", "listen", "unlisten"];

/// Those that keep their goal where a tenant could read it, and with it the key.
const KEEPERS: [&str; 9] =
    ["freeze", "when", "at_halt", "why", "undo", "lazy_list", "wrap_predicate", "call_residue_vars", "@"];

/// What a goal of a sealed module is, as far as no tenant can change that.
enum Callee {
    Writer,
    Other(Vec<MetaArg>),
}

/// Gives the body with its writing goals vouched for, if it has any. Its terms are changed in place.
pub fn vouch(store: &mut Store, db: &Database, key: Atom, module: Atom, body: Cell) -> Option<Cell> {
    let root = store.cons(body, Cell::NIL);
    let root = store.places(root).at(0);
    let (mut work, mut visits, mut writes) =
        (vec![(root, module, MetaArg::Goal(0))], Visits::default(), false);
    while let Some((place, module, kind)) = work.pop() {
        let goal = store.deref(store.get(place));
        let Some((written, _)) = store.callable(goal).filter(|_| !visits.seen(goal)) else { continue };
        let places: Vec<Place> = store.places(goal).iter().collect();
        let missing = match (written, kind) {
            (functor::COLON, _) => {
                work.extend(
                    store.deref(store.get(places[0])).as_atom().map(|inner| (places[1], inner, kind)),
                );
                continue;
            }
            (functor::CARET, MetaArg::Quantified) => {
                work.push((places[1], module, kind));
                continue;
            }
            (_, MetaArg::Quantified) => 0,
            (_, MetaArg::Goal(missing)) => usize::from(missing),
            _ => continue,
        };
        match callee(store, db, module, goal, Functor::new(written.name(), written.arity() + missing)) {
            Callee::Writer => {
                let vouched = store.compound(functor::VOUCHED, &[key.cell(), goal]);
                store.assign(place, vouched);
                writes = true;
            }
            Callee::Other(kinds) => {
                work.extend(places.into_iter().zip(kinds).map(|(place, kind)| (place, module, kind)))
            }
        }
    }
    writes.then(|| store.get(root))
}

fn callee(store: &Store, db: &Database, module: Atom, goal: Cell, called: Functor) -> Callee {
    let closure = |missing: usize| MetaArg::Goal(missing.try_into().unwrap_or(u8::MAX));
    let (name, data) = (store.text(called.name()), MetaArg::Data("?"));
    Callee::Other(
        match db.resolve(module, called).map(|(_, found)| (found, db.is_library(found.key.module))) {
            None if db.builtin(called).is_some_and(|builtin| builtin.is_guarded) => return Callee::Writer,
            Some((_, true)) if WRITERS.contains(&name) => return Callee::Writer,
            None if called.name() == atom::CALL => vec![closure(called.arity().saturating_sub(1))],
            None if called == functor::LOOP => vec![data, closure(0)],
            Some((_, true)) if KEEPERS.contains(&name) => Vec::new(),
            Some((_, true)) if called.name() == atom::SHIFT_RIGHT => {
                let head = store.places(goal).get(0).map_or(Cell::NIL, |place| store.deref(store.get(place)));
                let parameters =
                    store.args_of(head, functor::SLASH).map_or(head, |[_, parameters]| parameters);
                vec![data, closure(called.arity().saturating_sub(2 + store.list_shape(parameters).0))]
            }
            Some((found, is_library)) if is_library || found.sealing != Sealing::Open => {
                found.meta.as_deref().unwrap_or_default().into()
            }
            Some(_) => Vec::new(),
            None => db.built_in_kinds(called).as_deref().unwrap_or_default().into(),
        },
    )
}
