//! The clause that stands before those of a predicate which is tabled, or declared `det`.

use std::sync::Arc;

use super::{Machine, Services};
use crate::code::Code;
use crate::compile::Definition;
use crate::db::{AnswerModes, Key};
use crate::error::Result;
use crate::state;
use crate::term::names::{atom, functor};
use crate::term::{Atom, Cell, Functor, Store};

impl<S: Services> Machine<S> {
    pub(super) fn wrapper_code(&mut self, Key { module, functor, .. }: Key) -> Option<Result<Arc<Code>>> {
        let modes = self.db.declarations().answer_modes(module, functor);
        let is_det = self.db.declarations().is_det(module, functor);
        (is_det || modes.is_some()).then(|| {
            self.compile(module, functor, |machine| {
                let store = &mut machine.store;
                let args: Vec<Cell> = (0..functor.arity()).map(|_| store.new_var()).collect();
                let head = store.compound(functor, &args);
                let (prologue, mut body) = match &modes {
                    Some(modes) => (
                        state::prologue(store, &machine.db, module, functor, true),
                        tabled_call(store, module, functor, &args, modes)?,
                    ),
                    None => (None, store.compound(functor::UNWRAPPED, &[head])),
                };
                if is_det {
                    let moded = machine.db.declarations().pair_form(module, functor);
                    let name = store.indicator(moded.map_or(functor, |(_, signature)| signature.declared));
                    let culprit = if module == atom::USER { name } else { store.qualified(module, name) };
                    body = store.compound(functor::DET, &[body, culprit, atom::PROPERTY.cell()]);
                }
                Ok(Definition { prologue, ..Definition::single([head, body]) })
            })
        })
    }
}

/// The goal that hands a call to `'$tabled'/5`.
fn tabled_call(
    store: &mut Store,
    module: Atom,
    functor: Functor,
    args: &[Cell],
    modes: &AnswerModes,
) -> Result<Cell> {
    let (mut call, mut clauses) = (args.to_vec(), args.to_vec());
    let [mut joins, mut found, mut values] = [(); 3].map(|()| Vec::new());
    for (n, mode) in modes.iter().enumerate().filter_map(|(n, mode)| Some((n, mode.as_ref()?))) {
        (call[n], clauses[n]) = (Cell::NIL, store.new_var());
        joins.push(store.load(mode)?);
        found.push(clauses[n]);
        values.push(args[n]);
    }
    let [call, clauses] = [call, clauses].map(|args| store.compound(functor, &args));
    let clauses = store.compound(functor::UNWRAPPED, &[clauses]);
    let [call, clauses] = [call, clauses].map(|it| store.compound(functor::COLON, &[module.cell(), it]));
    let [joins, found, values] = [joins, found, values].map(|items| store.list(&items));
    Ok(store.compound(functor::TABLED, &[call, clauses, joins, found, values]))
}
