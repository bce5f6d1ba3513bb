//! Running the goals that a sealed rule vouches for.

use crate::error::{Exception, Result};
use crate::machine::{Flow, Services};
use crate::program;
use crate::system::{Builtin, Prolog, System};
use crate::term::names::{atom, functor};
use crate::term::{Attributes, Cell, Functor};

pub const BUILTINS: &[Builtin] = &[
    control!("$vouched(+Key, +Goal)", vouched, "Runs a goal that the seal with this key does not restrict."),
    control!("$vouched(+Key, +Closure, ?A)", vouched, "The same, with another argument."),
    control!("$vouched(+Key, +Closure, ?A, ?B)", vouched, "The same, with two."),
    control!("$vouched(+Key, +Closure, ?A, ?B, ?C)", vouched, "The same, with three."),
    test!("$end_vouching", end, "Follows a goal of the library that has been vouched for."),
];

fn vouched(m: &mut Prolog, args: &[Cell]) -> Result<Flow> {
    let is_genuine = m.db().seal().is_some_and(|seal| seal.key.cell() == args[0]);
    let Some((partial, given)) = m.store.callable(args[1]).filter(|_| is_genuine) else {
        return Err(Exception::permission("call", "sealed", args[1]));
    };
    let args: Vec<Cell> = given.iter().chain(&args[2..]).map(|&arg| m.store.deref(arg)).collect();
    let called = Functor::new(partial.name(), args.len());
    if let Some(builtin) = m.db().builtin(called) {
        return program::vouching(m, |m| System::call(m, builtin.id, &args));
    }
    // The library runs on a copy, so that no binding wakes a tenant's goal meanwhile.
    let goal = m.store.compound(called, &args);
    let copy = m.store.copy(goal, Attributes::Dropped)?;
    let (store, end) = (&mut m.store, atom::END_VOUCHING.cell());
    let result = store.compound(functor::UNIFY, &[goal, copy]);
    let [then, otherwise] =
        [result, atom::FAIL.cell()].map(|last| store.compound(functor::COMMA, &[end, last]));
    let parts = [store.compound(functor::IF, &[copy, then]), otherwise];
    m.system.is_vouched = true;
    Ok(Flow::Call(m.store.compound(functor::OR, &parts)))
}

fn end(m: &mut Prolog, []: [Cell; 0]) -> Result<bool> {
    m.system.is_vouched = false;
    Ok(true)
}
