//! How a predicate with modes is stored and entered.
//!
//! The database knows only pair forms. A source clause `p(X) :- Body` with an `inout` argument is stored as
//! `p(X, _) :- '$moded'(Body)`, and translated when it is compiled.

use super::goals::parts;
use crate::db::{Check, Inquiry, Mode, Parameter, Signature, Type};
use crate::goals::MetaArg;
use crate::term::names::{atom, functor};
use crate::term::{Atom, Cell, Functor, Store};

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

/// The clause that checks the arguments of a predicate before a clause is picked.
pub fn prologue(store: &mut Store, db: Inquiry, module: Atom, functor: Functor) -> Option<[Cell; 2]> {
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
    }
    Some([head, conjunction(store, &goals)])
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
