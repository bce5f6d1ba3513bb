//! The clauses that stand before a predicate's own: to watch it, share its arrays, table it, wrap it or check that it is `det`.

use super::definition::Definition;
use crate::db::{AnswerModes, Database, Inquiry, Key, Pass, Passing};
use crate::error::Result;
use crate::state;
use crate::term::names::{atom, functor};
use crate::term::{Cell, Store};

pub fn watching(store: &mut Store, db: Inquiry, call: Key, callee: Key) -> Definition {
    let prologue = state::prologue(store, db, callee.module, callee.functor);
    let goal = store.most_general(call.functor);
    let qualified = store.compound(functor::COLON, &[call.module.cell(), goal]);
    Definition { prologue, ..Definition::single([goal, store.compound(functor::DEBUG, &[qualified])]) }
}

/// Shares the arguments that a call may not pass as it does.
pub fn sharing(store: &mut Store, call: Key, allowed: Passing) -> Definition {
    let (head, arity) = (store.most_general(call.functor), call.functor.arity());
    let mut goals = Vec::new();
    for (place, passes) in store.places(head).iter().zip(call.passing.each(arity).zip(allowed.each(arity))) {
        if matches!(passes, (Pass::Lent(_) | Pass::Taken(_), Pass::Shared)) {
            goals.push(store.compound(functor::SHARE_WITHIN, &[place.reference(), Cell::int(0)]));
        }
    }
    goals.push(if allowed.is_plain() {
        head
    } else {
        store.compound(functor::PASSING, &[head, allowed.to_cell()])
    });
    Definition::single([head, state::conjunction(store, &goals)])
}

/// Has the library run the clauses of a transparent predicate for another module.
pub fn in_context(store: &mut Store, call: Key, callee: Key) -> Definition {
    let head = store.most_general(callee.functor);
    let parts = [store.qualified(callee.module, head), call.module.cell()];
    Definition::single([head, store.compound(functor::IN_CONTEXT, &parts)])
}

pub struct Wrapping {
    modes: Option<AnswerModes>,
    is_det: bool,
    has_wrappers: bool,
}

impl Wrapping {
    pub fn of(db: &Database, Key { module, functor, .. }: Key) -> Option<Wrapping> {
        let (modes, is_det) =
            (db.declarations().answer_modes(module, functor), db.declarations().is_det(module, functor));
        let has_wrappers = db.declarations().wrapped.contains(&(module, functor));
        (is_det || has_wrappers || modes.is_some()).then_some(Wrapping { modes, is_det, has_wrappers })
    }

    pub fn definition(
        &self,
        store: &mut Store,
        db: Inquiry,
        Key { module, functor, .. }: Key,
    ) -> Result<Definition> {
        let head = store.most_general(functor);
        let (prologue, mut body) = match &self.modes {
            Some(modes) => (
                state::prologue(store, db, module, functor),
                tabled_call(store, db, head, modes, atom::TRUE.cell())?,
            ),
            None => (None, store.compound(functor::UNWRAPPED, &[head])),
        };
        if self.is_det {
            let name = store.indicator(db.pair_form(module, functor).map_or(functor, |(_, it)| it.declared));
            let culprit = if module == atom::USER { name } else { store.qualified(module, name) };
            body = store.compound(functor::DET, &[body, culprit, atom::PROPERTY.cell()]);
        }
        if self.has_wrappers {
            body = store.compound(functor::WRAPPED, &[head, body]);
        }
        Ok(Definition { prologue, ..Definition::single([head, body]) })
    }
}

/// A goal that no depth limit stops, in code that counts depth.
pub fn without_depth_limit(store: &mut Store, goal: Cell) -> Cell {
    let [bound, unused] = [(); 2].map(|()| store.new_var());
    let [lift, restore] =
        [[atom::TRUE.cell(), bound], [bound, unused]].map(|args| store.compound(functor::DEPTH_SWAP, &args));
    let rest = store.compound(functor::COMMA, &[goal, restore]);
    store.compound(functor::COMMA, &[lift, rest])
}

/// `[]`, or else a list that has an answer mode or `[]` for each argument.
pub fn mode_list(store: &mut Store, modes: &AnswerModes) -> Result<Cell> {
    let written = modes.iter().filter(|_| modes.iter().any(Option::is_some));
    let written = written.map(|mode| mode.as_ref().map_or(Ok(Cell::NIL), |mode| store.load(mode)));
    let written = written.collect::<std::result::Result<Vec<Cell>, _>>()?;
    Ok(store.list(&written))
}

/// The goal that hands a call to `'$tabled'/3`.
pub fn tabled_call(
    store: &mut Store,
    db: Inquiry,
    head: Cell,
    modes: &AnswerModes,
    usage: Cell,
) -> Result<Cell> {
    let modes = mode_list(store, modes)?;
    let call = store.compound(functor::TABLED, &[head, modes, usage]);
    // A table that the limit had cut short would pass for complete ever after.
    Ok(if db.counts_depth() { without_depth_limit(store, call) } else { call })
}
