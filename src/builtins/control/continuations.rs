//! Delimited continuations. One is the goal `call_continuation(Steps)`, whose steps are frames or other goals.

use crate::error::{Exception, Result};
use crate::goals::MetaArg;
use crate::machine::{Cuts, Flow};
use crate::system::{Builtin, Prolog};
use crate::term::names::{atom, functor};
use crate::term::{Cell, Functor};

pub const BUILTINS: &[Builtin] = &[
    control!(
        "reset(:Goal, ?Ball, -Continuation)",
        reset,
        "Runs Goal. If that calls shift/1 with a match for Ball, Continuation is the rest of it, and otherwise 0."
    )
    .taking(MetaArg::Goal(0)),
    control!("shift(+Ball)", shift, "Gives the rest of the goal of the nearest reset/3 that matches Ball to its caller."),
    control!("shift_for_copy(+Ball)", shift, "The same as shift/1, whose continuations can all be copied."),
    control!("call_continuation(+Steps)", call_continuation, "Runs a continuation that reset/3 has given."),
];

/// While its goal runs, it waits with four arguments: the last two, how many bags were open, and nothing.
fn reset(m: &mut Prolog, args: &[Cell]) -> Result<Flow> {
    let &[goal, ball, continuation] = args else { return Ok(m.store.unify(args[1], Cell::int(0)).into()) };
    m.return_with(&[ball, continuation, Cell::count(m.open_bags()), Cell::NIL]);
    Ok(Flow::Call(goal))
}

fn shift(m: &mut Prolog, [ball]: [Cell; 1]) -> Result<Flow> {
    let refusal = |why: &str| Exception::existence("reset", ball).because(why.to_owned());
    let id = |functor: Functor| m.db().builtin(functor).map(|builtin| builtin.id);
    let (Some(reset), rest) = (id(functor::RESET), id(functor::CALL_CONTINUATION)) else {
        return Ok(Flow::Fail);
    };
    let mut waiting = m.waiting_in(reset, None);
    while let Some(inner) = waiting.as_ref().filter(|it| !m.store.can_unify(it.args[0], ball)) {
        waiting = m.waiting_in(reset, Some(inner));
    }
    let waiting = waiting.ok_or_else(|| refusal("no reset/3 matches it"))?;
    if m.system.tables.level() > Some(waiting.level()) {
        return Err(refusal("a continuation cannot leave a tabled call"));
    } else if waiting.args[2] != Cell::count(m.open_bags()) {
        return Err(refusal("a continuation cannot leave findall/3 or the like"));
    }
    let (frames, mut steps, mut tail) = (m.capture(waiting.level())?.frames, Vec::new(), Cell::NIL);
    if m.db().seal().is_some_and(|seal| frames.iter().any(|&frame| m.frame_names(frame, seal.key))) {
        return Err(refusal("a continuation cannot leave a sealed rule that changes the program"));
    }
    for (left, &captured) in (0..frames.len()).rev().zip(&frames) {
        share_arrays(m, captured);
        match m.builtin_of(captured) {
            // Frames are put back one at a time, but an inner reset has to be there from the start.
            Some((id, &[ball, continuation, ..])) if id == reset => {
                let inner = continuation_of(m, std::mem::take(&mut steps), Cell::NIL);
                steps.push(m.store.compound(functor::RESET, &[inner, ball, continuation]));
            }
            Some((id, &[later])) if Some(id) == rest && left == 0 => tail = later,
            // So has a catch. It goes back with the frame of its clause, to which the inner steps return.
            _ if m.is_recovery(captured) => {
                let last = steps.pop().unwrap_or(Cell::NIL);
                let mut parts = Vec::from_iter(m.store.places(last).iter().map(|place| m.store.get(place)));
                if !m.store.is_struct(parts[0], functor::CALL_CONTINUATION) {
                    parts = vec![continuation_of(m, std::mem::take(&mut steps), Cell::NIL), last];
                }
                parts.insert(1, captured);
                steps.push(m.store.compound(Functor::new(atom::FRAME, parts.len()), &parts));
            }
            _ => steps.push(captured),
        }
    }
    let continuation = continuation_of(m, steps, tail);
    m.leave_frame(&waiting);
    Ok((m.store.unify(waiting.args[0], ball) && m.store.unify(waiting.args[1], continuation)).into())
}

fn continuation_of(m: &mut Prolog, steps: Vec<Cell>, tail: Cell) -> Cell {
    let steps = m.store.list_with_tail(steps, tail);
    m.store.compound(functor::CALL_CONTINUATION, &[steps])
}

/// A frame may run any number of times, so it owns no array.
fn share_arrays(m: &mut Prolog, frame: Cell) {
    for place in m.store.places(frame).iter() {
        m.store.share_within(m.store.deref(m.store.get(place)), 0);
    }
}

fn call_continuation(m: &mut Prolog, [steps]: [Cell; 1]) -> Result<Flow> {
    let Some([step, later]) = m.store.args_of(steps, functor::DOT) else {
        return if steps == Cell::NIL {
            Ok(Flow::Proceed)
        } else {
            Err(Exception::expected(&m.store, "list", steps))
        };
    };
    if later != Cell::NIL {
        m.return_with(&[later]);
    }
    if m.store.callable(step).is_none_or(|(functor, _)| functor.name() != atom::FRAME) {
        return Ok(Flow::Call(step));
    }
    let inner = m.store.places(step).iter().next().map(|first| m.store.deref(m.store.get(first)));
    let inner = inner.filter(|&inner| m.store.is_struct(inner, functor::CALL_CONTINUATION));
    let frames = match inner {
        Some(_) => Vec::from_iter(m.store.places(step).iter().skip(1)),
        None => Vec::from_iter(m.store.places(steps).iter().take(1)),
    };
    // The step before may have given one of them an array.
    frames.iter().for_each(|&frame| share_arrays(m, m.store.deref(m.store.get(frame))));
    if m.reinstate(frames.into_iter(), Cuts::Local) {
        Ok(inner.map_or(Flow::Proceed, Flow::Call))
    } else {
        Err(Exception::domain("continuation", step))
    }
}
