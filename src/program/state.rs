//! Queries and clauses that use in-place state, as the engine takes them.

use crate::error::Result;
use crate::state::{self, Style, Translator};
use crate::system::{Prolog, syntax_of};
use crate::term::{Atom, Cell, Functor};

/// A query in plain Prolog. Each of `variables` that is a state variable is replaced by its last value;
/// `known` are those that the caller is about to bind.
pub fn query_goal(
    m: &mut Prolog,
    module: Atom,
    goal: Cell,
    variables: &mut [(&str, Cell)],
    known: &[Cell],
) -> Result<Cell> {
    if !state::is_mentioned(&m.store, m.db(), goal) {
        return Ok(goal);
    }
    m.load_callees(module, goal)?;
    let cells: Vec<Cell> = variables.iter().map(|&(_, var)| var).collect();
    let names: Vec<_> = variables.iter().map(|&(name, var)| (name.to_owned(), var)).collect();
    let (syntax, (store, db)) = (syntax_of(m, module), m.store_and_db());
    let translator = Translator::new(store, db, module, Style::InPlace).written_with(names.clone(), syntax);
    let translation = translator.query(goal, &cells, known);
    if let Some(mistake) = translation.mistakes.iter().find(|mistake| mistake.is_fatal()) {
        return Err(mistake.to_exception(store, &names));
    }
    variables.iter_mut().zip(store.list_items(translation.head).0).for_each(|((_, var), last)| *var = last);
    Ok(translation.into_goal(store, db, module, goal))
}

/// The pair form of a predicate that is named as it was declared; any other name stays as it is.
pub fn stored_functor(m: &Prolog, module: Atom, functor: Functor) -> Functor {
    let (owner, own) = m.db().origin((module, functor));
    let declared = m.db().declarations().declared(owner, own);
    declared.map_or(functor, |(_, signature)| Functor::new(functor.name(), signature.pair_form().arity()))
}

/// A source clause as the database stores it, and the functor that it is stored under.
pub fn stored_form(
    m: &mut Prolog,
    module: Atom,
    functor: Functor,
    clause: [Cell; 2],
) -> (Functor, [Cell; 2]) {
    let (store, db) = m.store_and_db();
    match db
        .declarations()
        .declared(module, functor)
        .filter(|(_, signature)| signature.pair_form() != functor)
    {
        Some((_, signature)) => (signature.pair_form(), state::stored_form(store, signature, clause)),
        None => (functor, clause),
    }
}
