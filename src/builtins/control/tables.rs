//! Declaring tables, and answers that are neither true nor false.

use std::sync::Arc;

use crate::builtins::program::database::as_entered;
use crate::compile;
use crate::error::{Exception, Result};
use crate::goals::MetaArg;
use crate::machine::Flow;
use crate::program;
use crate::system::{Builtin, Prolog};
use crate::tabling::Literal;
use crate::term::Cell;
use crate::term::names::{atom, functor};

pub const BUILTINS: &[Builtin] = &[
    test!("abolish_all_tables", abolish, "Forgets the answers of all tabled predicates."),
    test!("undefined", undefined, "Succeeds with an answer that is neither true nor false."),
    control!(
        "call_delays(:Goal, -Condition)",
        call_delays,
        "Runs Goal. Condition is `true` for a true answer, and otherwise has the undefined goals that it rests on."
    )
    .taking(MetaArg::Goal(0)),
    test!("$is_filling_table", |m, []: [Cell; 0]| Ok(m.system.tables.is_evaluating()), "A tabled clause is running."),
    test!("$use_solution", use_solution, "The newest findall/3 is undefined if the solution in hand is.").pure(),
    test!(
        "$table(:Head, +IsOpaque)",
        declare,
        "Tables a predicate. Each argument of Head is a variable or an answer mode."
    ),
    test!("$untable(:Head)", undeclare, "Makes a tabled predicate a plain one."),
    test!(
        "$table_modes(:Head, -Modes)",
        modes,
        "The predicate is tabled, with a variable or an answer mode for each argument."
    ),
    test!(
        "$table_goal(:Goal, +Use, -Call)",
        table_goal,
        "Call uses the table of Goal as '$tabled'/3 does. One with answer modes cannot be negated so."
    ),
];

fn abolish(m: &mut Prolog, []: [Cell; 0]) -> Result<bool> {
    m.system.tables.abolish();
    Ok(true)
}

fn undefined(m: &mut Prolog, []: [Cell; 0]) -> Result<bool> {
    m.delay(atom::UNDEFINED.cell());
    Ok(true)
}

fn use_solution(m: &mut Prolog, []: [Cell; 0]) -> Result<bool> {
    m.use_solution();
    Ok(true)
}

/// When the goal returns, the one argument is a list of the condition and the delays from before.
fn call_delays(m: &mut Prolog, args: &[Cell]) -> Result<Flow> {
    if let &[goal, condition] = args {
        let kept = m.store.cons(condition, m.store.delays());
        m.return_with(&[kept]);
        m.set_delays(Cell::NIL);
        return Ok(Flow::Call(goal));
    }
    let Some([condition, outer]) = m.store.args_of(args[0], functor::DOT) else { return Ok(Flow::Fail) };
    let (delays, _) = m.store.list_items(m.store.delays());
    if delays.iter().any(|&delay| Literal::from_cell(delay).is_some()) {
        return Err(super::tabling::needs_all_answers(m, None, "aggregate", "call_delays/2"));
    }
    let joined = delays.into_iter().reduce(|rest, delay| m.store.compound(functor::COMMA, &[delay, rest]));
    m.set_delays(if outer.is_compound() { outer } else { Cell::NIL });
    Ok(m.store.unify(condition, joined.unwrap_or(atom::TRUE.cell())).into())
}

fn declare(m: &mut Prolog, [head, is_opaque]: [Cell; 2]) -> Result<bool> {
    let (module, head) = m.store.strip_module(m.module(), head);
    let (functor, args) =
        m.store.callable(head).ok_or_else(|| Exception::expected(&m.store, "callable", head))?;
    let mut modes = Vec::new();
    for mode in args.iter().map(|&arg| m.store.deref(arg)).collect::<Vec<_>>() {
        modes.push(if mode.is_var() { None } else { Some(Arc::new(m.store.save(mode)?)) });
    }
    program::declare_table(m, module, functor, modes, is_opaque == atom::TRUE.cell()).map(|()| true)
}

fn undeclare(m: &mut Prolog, [head]: [Cell; 1]) -> Result<bool> {
    let (module, head) = m.store.strip_module(m.module(), head);
    let Some((functor, _)) = m.store.callable(head) else { return Ok(false) };
    program::check_definable(m, module, functor)?;
    program::undeclare_table(m, module, functor);
    Ok(true)
}

fn modes(m: &mut Prolog, [head, list]: [Cell; 2]) -> Result<bool> {
    let (module, head) = m.store.strip_module(m.module(), head);
    let Some((functor, _)) = m.store.callable(head) else { return Ok(false) };
    let module = m.db().resolve(module, functor).map_or(module, |(_, it)| it.key.module);
    let Some(modes) = m.db().declarations().answer_modes(module, functor) else { return Ok(false) };
    let mut found = Vec::new();
    for mode in modes {
        found.push(if let Some(mode) = mode { m.store.load(&mode)? } else { m.store.new_var() });
    }
    let found = m.store.list(&found);
    Ok(m.store.unify(list, found))
}

fn table_goal(m: &mut Prolog, [goal, usage, call]: [Cell; 3]) -> Result<bool> {
    let (caller, goal) = m.store.strip_module(m.module(), goal);
    let Some((functor, _)) = m.store.callable(goal) else { return Ok(false) };
    m.read_meaning(caller, functor);
    let Some((key, meta)) = m.db().resolve(caller, functor).map(|(_, it)| (it.key, it.meta.clone())) else {
        return Ok(false);
    };
    let modes = m.db().declarations().answer_modes(key.module, key.functor);
    let Some(modes) = modes.filter(|modes| usage != atom::FALSE.cell() || modes.iter().all(Option::is_none))
    else {
        return Ok(false);
    };
    let head = as_entered(m, caller, key.functor, meta.as_deref().unwrap_or_default(), goal);
    let (store, db) = m.store_and_db();
    let own = compile::tabled_call(store, db.into(), head, &modes, usage)?;
    let own = store.qualified(key.module, own);
    Ok(store.unify(call, own))
}
