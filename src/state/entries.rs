//! How a predicate with modes is stored and entered.
//!
//! The database knows only pair forms. A source clause `p(X) :- Body` with an `inout` argument is stored as
//! `p(X, _) :- '$moded'(Body)`, and translated when it is compiled.

use super::goals::parts;
use crate::db::{Check, Declarations, Inquiry, Mode, Parameter, Signature, Type};
use crate::goals::MetaArg;
use crate::term::names::{atom, functor};
use crate::term::{Atom, Cell, Functor, Store};

/// Whether an owned array can arrive through a parameter: to be updated, or on loan.
pub fn passes_arrays(declarations: &Declarations, parameter: &Parameter) -> bool {
    match (parameter.mode, declarations.unfold(&parameter.kind)) {
        (Mode::InOut, Type::Term) | (Mode::InOut | Mode::In, Type::Array { .. }) => true,
        (Mode::InOut, Type::Compound(functor, _)) => functor.name() == atom::ARRAY,
        _ => false,
    }
}

/// Each argument of a pair form: the one that goes in, and for `inout` the one that comes out.
pub fn pairs(signature: &Signature, args: &[Cell]) -> Vec<(Cell, Option<Cell>)> {
    let mut args = args.iter().copied();
    let pair = |parameter: &Parameter| {
        Some((args.next()?, (parameter.mode == Mode::InOut).then(|| args.next()).flatten()))
    };
    signature.parameters.iter().map_while(pair).collect()
}

pub fn pair_goal(store: &mut Store, signature: &Signature, pairs: &[(Cell, Option<Cell>)]) -> Cell {
    let args: Vec<Cell> = pairs.iter().flat_map(|&(first, last)| [Some(first), last]).flatten().collect();
    store.compound(signature.pair_form(), &args)
}

pub fn conjunction(store: &mut Store, goals: &[Cell]) -> Cell {
    let joined =
        goals.iter().rev().copied().reduce(|rest, goal| store.compound(functor::COMMA, &[goal, rest]));
    joined.unwrap_or(atom::TRUE.cell())
}

/// A source clause of a predicate that has an `inout` argument, as it is stored.
pub fn stored_form(store: &mut Store, signature: &Signature, [head, body]: [Cell; 2]) -> [Cell; 2] {
    let args = parts(store, head).map(|(_, args)| args).unwrap_or_default();
    let pair = |(arg, parameter): (Cell, &Parameter)| {
        (arg, (parameter.mode == Mode::InOut).then(|| store.new_var()))
    };
    let pairs: Vec<_> = args.into_iter().zip(signature.parameters.iter()).map(pair).collect();
    [pair_goal(store, signature, &pairs), store.compound(functor::MODED, &[body])]
}

/// The source clause that a stored one came from, if it was made by [`stored_form`].
pub fn source_form(store: &mut Store, signature: &Signature, [head, body]: [Cell; 2]) -> Option<[Cell; 2]> {
    let [body] = store.args_of(body, functor::MODED)?;
    let args: Vec<Cell> =
        pairs(signature, &parts(store, head)?.1).into_iter().map(|(first, _)| first).collect();
    Some([store.compound(signature.declared, &args), body])
}

/// The clause that checks the arguments of a predicate before a clause is picked. Clauses that are
/// `stored` may be plain Prolog, so they get their arrays shared.
pub fn prologue(
    store: &mut Store,
    db: Inquiry,
    module: Atom,
    functor: Functor,
    is_stored: bool,
) -> Option<[Cell; 2]> {
    let (number, signature) = db.pair_form(module, functor)?;
    let (head, mut goals) = (store.most_general(functor), Vec::new());
    let args = pairs(signature, &parts(store, head)?.1);
    for ((position, parameter), (arg, _)) in (0..).zip(signature.parameters.iter()).zip(args) {
        let check = Check { signature: number, parameter: position, depth: 0 }.to_cell();
        match parameter.mode {
            Mode::In | Mode::InOut => goals.push(store.compound(functor::CHECK, &[arg, check])),
            Mode::Symbolic if parameter.kind != Type::Term => {
                goals.push(store.compound(functor::CONSTRAIN, &[arg, check]))
            }
            Mode::Symbolic | Mode::Out => {}
        }
        if is_stored && passes_arrays(db.types(), parameter) {
            goals.push(store.compound(functor::SHARE, &[arg]));
        }
    }
    Some([head, conjunction(store, &goals)])
}

/// The goal that calls a predicate's clauses directly, after any that qualify its goal arguments.
pub fn direct_call(
    store: &mut Store,
    db: Inquiry,
    signature: &Signature,
    pairs: &[(Cell, Option<Cell>)],
) -> Vec<Cell> {
    let (mut goals, mut pairs) = (Vec::new(), pairs.to_vec());
    let meta = meta_args(db, signature);
    for ((arg, _), _) in pairs.iter_mut().zip(meta).filter(|(_, meta)| meta.needs_module()) {
        let qualified = store.new_var();
        goals.push(store.compound(functor::QUALIFIED, &[std::mem::replace(arg, qualified), qualified]));
    }
    let goal = pair_goal(store, signature, &pairs);
    goals.push(store.compound(functor::DIRECT, &[goal]));
    goals
}

/// What `meta_predicate` says of each declared argument, whichever form it named.
pub fn meta_args(db: Inquiry, signature: &Signature) -> Vec<MetaArg> {
    let meta = |functor| db.own_argument_kinds(signature.module, functor);
    let mut doubled = meta(signature.pair_form()).map(|meta| meta.to_vec()).unwrap_or_default().into_iter();
    let first = |parameter: &Parameter| {
        doubled.next().inspect(|_| _ = (parameter.mode == Mode::InOut).then(|| doubled.next()))
    };
    let from_pairs: Vec<MetaArg> = signature.parameters.iter().map_while(first).collect();
    if from_pairs.is_empty() {
        meta(signature.declared).map(|meta| meta.to_vec()).unwrap_or_default()
    } else {
        from_pairs
    }
}

/// The pair form as plain Prolog calls it: what comes back is shared before anyone sees it.
pub fn pair_entry(store: &mut Store, db: Inquiry, signature: &Signature) -> [Cell; 2] {
    let outer: Vec<_> = (signature.parameters.iter())
        .map(|parameter| (store.new_var(), (parameter.mode == Mode::InOut).then(|| store.new_var())))
        .collect();
    let inner: Vec<_> = outer.iter().map(|&(first, last)| (first, last.map(|_| store.new_var()))).collect();
    let mut goals = direct_call(store, db, signature, &inner);
    for (result, last) in inner.iter().zip(&outer).filter_map(|(inner, outer)| inner.1.zip(outer.1)) {
        goals.extend([
            store.compound(functor::SHARE, &[result]),
            store.compound(functor::UNIFY, &[last, result]),
        ]);
    }
    [pair_goal(store, signature, &outer), conjunction(store, &goals)]
}
