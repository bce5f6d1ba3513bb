//! Bounding the depth of a proof. The compiler puts the calls of the internal predicates into the code that counts.

use crate::builtins::args;
use crate::error::Result;
use crate::goals::MetaArg;
use crate::machine::Flow;
use crate::system::{Builtin, Prolog};
use crate::term::names::{atom, functor};
use crate::term::{Cell, Place};

pub const BUILTINS: &[Builtin] = &[
    control!(
        "call_with_depth_limit(:Goal, +Limit, -Result)",
        enter,
        "Calls deeper than Limit fail. Result is the greatest depth on the way to a solution, or depth_limit_exceeded if none is left and the limit was passed."
    )
    .taking(MetaArg::Goal(0)),
    control!("$depth_exit(+Bound, +Outer, -Result)", exit, "Ends a bound, whose goal has succeeded."),
    test!("$depth(-Depth)", depth, "Depth is that of the latest call."),
    test!("$depth_step(+Depth, +Levels)", step, "The next call is so many levels below Depth, if the limit allows that."),
    test!("$depth_at(+Depth, +Levels)", go_to, "The next call is so many levels below Depth, and does not count."),
    test!("$depth_swap(+Bound, -Old)", swap, "Replaces the bound on depth, until backtracking."),
];

/// The arguments of `'$depth_bound'/3`. Only the first goes back on backtracking.
struct Bound {
    depth: Place,
    limit: i64,
    deepest: Place,
}

impl Bound {
    #[inline(always)]
    fn of(m: &Prolog, term: Cell) -> Option<Bound> {
        let places = m.store.places_if(term, functor::DEPTH_BOUND)?;
        Some(Bound { depth: places.at(0), limit: m.store.get(places.at(1)).as_int()?, deepest: places.at(2) })
    }

    fn deepest(&self, m: &Prolog) -> i64 {
        m.store.get(self.deepest).as_int().unwrap_or_default()
    }
}

/// A retry has the bound and the result, and means that the goal has failed.
fn enter(m: &mut Prolog, all: &[Cell]) -> Result<Flow> {
    let &[goal, limit, result] = all else {
        m.heed_depth_bound();
        let is_exceeded = Bound::of(m, all[0]).is_some_and(|bound| bound.deepest(m) > bound.limit);
        let exceeded = m.store.atom("depth_limit_exceeded");
        return Ok((is_exceeded && m.store.unify(all[1], exceeded)).into());
    };
    let limit = Cell::int(args::count(m, limit)?.try_into().unwrap_or(i64::MAX).min(Cell::MAX_INT - 1));
    // Setting a bound is a call below this one, as in SWI-Prolog.
    let (outer, own_depth) = (m.depth_bound(), current(m));
    if !step(m, [own_depth, Cell::int(1)])? {
        return Ok(Flow::Fail);
    }
    let bound = m.store.compound(functor::DEPTH_BOUND, &[Cell::int(0), limit, Cell::int(0)]);
    m.retry_with(&[bound, result]);
    m.set_depth_bound(bound);
    // In a body, `call/N` is no level of its own. As the goal itself it is.
    let (_, plain) = m.store.strip_module(atom::USER, goal);
    let is_call =
        m.store.callable(plain).is_some_and(|(found, _)| found.name() == atom::CALL && found.arity() > 0);
    if is_call && !step(m, [Cell::int(0), Cell::int(1)])? {
        return Ok(Flow::Fail);
    }
    let steps =
        [m.store.compound(functor::CALL, &[goal]), m.store.named("$depth_exit", &[bound, outer, result])];
    Ok(Flow::Call(m.store.compound(functor::COMMA, &steps)))
}

/// A retry has only the bound, and goes back into the goal, whose next solution is measured afresh.
fn exit(m: &mut Prolog, all: &[Cell]) -> Result<Flow> {
    let Some(bound) = Bound::of(m, all[0]) else { return Ok(Flow::Fail) };
    let &[own, outer, result] = all else {
        m.heed_depth_bound();
        m.store.assign_for_good(bound.deepest, Cell::int(1));
        return Ok(Flow::Fail);
    };
    if !m.drop_last_retry() {
        m.retry_with(&[own]);
    }
    m.set_depth_bound(outer);
    Ok(m.store.unify(result, Cell::int(bound.deepest(m))).into())
}

#[inline(always)]
fn current(m: &Prolog) -> Cell {
    Bound::of(m, m.depth_bound()).map_or(Cell::int(0), |bound| m.store.get(bound.depth))
}

fn depth(m: &mut Prolog, [depth]: [Cell; 1]) -> Result<bool> {
    Ok(m.store.unify(depth, current(m)))
}

/// Notes the depth of the next call, and gives it with the bound, if one is in force.
#[inline(always)]
fn descend(m: &mut Prolog, [depth, levels]: [Cell; 2]) -> Option<(Bound, Cell)> {
    let (bound, next) = (Bound::of(m, m.depth_bound())?, Cell::try_int(depth.as_int()? + levels.as_int()?)?);
    m.store.assign(bound.depth, next);
    Some((bound, next))
}

fn go_to(m: &mut Prolog, args: [Cell; 2]) -> Result<bool> {
    descend(m, args);
    Ok(true)
}

fn step(m: &mut Prolog, args: [Cell; 2]) -> Result<bool> {
    let Some((bound, next)) = descend(m, args) else { return Ok(true) };
    if next.int_value() > bound.deepest(m) {
        m.store.assign_for_good(bound.deepest, next);
    }
    Ok(next.int_value() <= bound.limit)
}

fn swap(m: &mut Prolog, [bound, old]: [Cell; 2]) -> Result<bool> {
    let outer = m.depth_bound();
    m.set_depth_bound(bound);
    Ok(m.store.unify(old, outer))
}
