//! A lambda as a clause. Ownership can follow an array through that, and not through the copy that `>>` makes.

use foldhash::HashMap;

use crate::code::MAX_PREDICATE_ARITY;
use crate::goals::{is_body, is_control};
use crate::state::lambda;
use crate::term::names::{atom, functor};
use crate::term::{Cell, Functor, ListEnd, Store};

/// A lambda with more parts is left to the library.
const MOST_PARTS: usize = 500;

/// The clause that stands for all lambdas of one shape, and the values that come before this one's parameters.
pub struct LambdaClause {
    pub clause: [Cell; 2],
    pub captured: Vec<Cell>,
}

impl LambdaClause {
    /// Gives nothing unless the lambda is well formed, takes so many arguments, and has no variable for a goal.
    pub fn of(store: &mut Store, term: Cell, arity: usize) -> Option<LambdaClause> {
        let [head, body] = lambda(store, term)?;
        let [shared, parameters] = store.args_of(head, functor::SLASH).unwrap_or([atom::CURLY.cell(), head]);
        let (parameters, end) = store.list_items(parameters);
        let is_set = store.callable(shared).is_some_and(|(it, _)| it.name() == atom::CURLY && it.arity() < 2);
        if !is_set || end != ListEnd::Nil || parameters.len() != arity || !is_body(store, store.deref(body)) {
            return None;
        }
        let (shared, mut fresh) = (store.variables(shared), HashMap::default());
        let (mut captured, mut standing) = (Vec::new(), Vec::new());
        let root = store.compound(Functor::new(atom::CALL, arity + 1), &[&parameters[..], &[body]].concat());
        let mut work: Vec<_> = store.places(root).iter().zip((0..=arity).map(|n| n == arity)).collect();
        for _ in 0..MOST_PARTS {
            let Some((place, is_goal)) = work.pop() else { break };
            let part = store.deref(store.get(place));
            let functor = store.callable(part).map(|(functor, _)| functor);
            // A variable in place of one of these would be opaque to a cut.
            let is_construct =
                functor.is_some_and(|it| is_control(it) || it == functor::COLON || it == functor::CUT);
            let copy = if part.is_var() && is_goal {
                return None;
            } else if shared.contains(&part) || !is_goal && !is_construct && store.is_ground(part) {
                captured.push(part);
                standing.push(store.new_var());
                standing[standing.len() - 1]
            } else if part.is_var() {
                *fresh.entry(part).or_insert_with(|| store.new_var())
            } else if let Some((functor, args)) = store.callable(part).filter(|_| part.is_compound()) {
                let args = (args.len() < MOST_PARTS).then(|| args.to_vec())?;
                let copy = store.compound(functor, &args);
                work.extend(store.places(copy).iter().map(|place| (place, is_construct)));
                copy
            } else {
                part
            };
            store.assign(place, copy);
        }
        let parts: Vec<Cell> = store.places(root).iter().map(|place| store.get(place)).collect();
        standing.extend(&parts[..arity]);
        (work.is_empty() && standing.len() <= MAX_PREDICATE_ARITY).then(|| {
            let head = store.compound(Functor::new(atom::CALL, standing.len()), &standing);
            LambdaClause { clause: [head, parts[arity]], captured }
        })
    }
}
