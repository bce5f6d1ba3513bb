//! What `library(clpfd)` is built on.

use crate::builtins::args;
use crate::error::{Exception, Result};
use crate::fd::{self, Bound, Domain, Range, Solver, Step, Stop};
use crate::system::{Builtin, Prolog};
use crate::term::names::{atom, functor};
use crate::term::{Cell, Functor, Store, Visits};

pub const BUILTINS: &[Builtin] = &[
    test!("$fd_compare(+Comparison)", compare, "Posts a comparison of expressions."),
    test!("$fd_reify(+Goal, ?Truth, +Posted)", reify, "Truth says whether a comparison or an `in` holds."),
    test!("$fd_in(+Vars, +Domain)", within, "Each of Vars is in Domain."),
    test!("$fd_global(+Name, +Operands, +Posted)", global, "Posts a constraint on many variables."),
    test!("$fd_bound(+Attribute, +Value)", bound, "Follows up the binding of a constrained variable."),
    test!("$fd_fix(?Var, +Value)", fix, "Var is Value."),
    test!("$fd_remove(?Var, +Value)", remove, "Var is not Value."),
    test!("$fd_range(?Var, -Low, -High, -Size)", range, "Var has so many values, from Low to High."),
    test!("$fd_domain(?Var, -Domain)", domain, "Domain is that of Var."),
    test!("$fd_posted(?Var, -Pairs)", posted, "Pairs has IsAtWork-Posted for each propagator of Var."),
    test!("$fd_select(+Rule, +Vars, -Var, -Open)", select, "Var is next of Open, which is an end of Vars."),
];

const TRUE: Cell = Cell::int(1);
const UNION: Functor = Functor::new(atom::BIT_OR, 2);

pub(super) fn solve(m: &mut Prolog, posted: Cell, change: impl FnOnce(&mut Solver) -> Step) -> Result<bool> {
    fd::solve(&mut m.store, &mut m.arith, posted, change)
}

/// Unifies terms with what a question to the solver gives.
fn ask<const N: usize>(
    m: &mut Prolog,
    results: [Cell; N],
    question: impl FnOnce(&mut Solver) -> Step<[Cell; N]>,
) -> Result<bool> {
    let mut found = results;
    let is_answered = solve(m, Cell::NIL, |solver| question(solver).map(|answer| found = answer))?;
    Ok(is_answered && results.into_iter().zip(found).all(|(result, found)| m.store.unify(result, found)))
}

fn compare(m: &mut Prolog, [goal]: [Cell; 1]) -> Result<bool> {
    let parts = [m.store.new_var(), goal];
    let posted = m.store.compound(functor::MINUS, &parts);
    solve(m, posted, |solver| solver.compare(goal, TRUE))
}

fn reify(m: &mut Prolog, [goal, truth, posted]: [Cell; 3]) -> Result<bool> {
    solve(m, posted, |solver| {
        solver.narrow(solver.operand(truth)?, &Range::BOOLEAN)?;
        let truth = solver.store.deref(truth);
        match solver.store.args_of(goal, Functor::new(atom::IN, 2)) {
            Some([var, domain]) => {
                solver.member(solver.operand(var)?, &read_domain(solver.store, domain)?, truth)
            }
            None => solver.compare(goal, truth),
        }
    })
}

fn read_domain(store: &Store, written: Cell) -> Result<Domain> {
    let (mut parts, mut ranges, mut visits) = (vec![written], Vec::new(), Visits::default());
    while let Some(part) = parts.pop() {
        if let Some(sides) = store.args_of::<2>(part, UNION) {
            parts.extend(sides.into_iter().filter(|_| !visits.seen(part)));
            continue;
        }
        let ends = store.args_of(part, functor::RANGE).unwrap_or([part; 2]);
        ranges.push(match ends.map(|end| Bound::of(store, end)) {
            [Some(low), Some(high)] if low != Bound::Sup && high != Bound::Inf => Range { low, high },
            _ if ends.iter().any(|end| end.is_var()) => return Err(Exception::instantiation()),
            _ => return Err(Exception::domain("clpfd_domain", written)),
        });
    }
    Ok(ranges.into_iter().collect())
}

fn within(m: &mut Prolog, [vars, domain]: [Cell; 2]) -> Result<bool> {
    let (domain, vars) = (read_domain(&m.store, domain)?, args::list(m, vars)?);
    solve(m, Cell::NIL, |solver| {
        vars.into_iter().try_for_each(|var| solver.restrict(solver.operand(var)?, &domain))
    })
}

fn global(m: &mut Prolog, [name, operands, posted]: [Cell; 3]) -> Result<bool> {
    let (kind, operands) =
        (m.store.callable(name).map(|(own, args)| (own, args.first().copied())), args::list(m, operands)?);
    let (functor, rows) = kind.ok_or_else(|| Exception::expected(&m.store, "callable", name))?;
    solve(m, posted, |solver| {
        operands.iter().try_for_each(|&operand| solver.operand(operand).map(|_| ()))?;
        match (solver.store.text(functor.name()), rows) {
            ("all_different", _) => solver.all_different(&operands),
            ("all_distinct", _) => solver.all_distinct(&operands),
            ("element", _) => solver.element(&operands),
            ("circuit", _) => solver.circuit(&operands),
            ("cumulative", _) => solver.cumulative(&operands),
            ("table", Some(rows)) => solver.table(rows, &operands),
            _ => Err(Exception::domain("constraint", name).into()),
        }
    })
}

fn bound(m: &mut Prolog, [attribute, value]: [Cell; 2]) -> Result<bool> {
    solve(m, Cell::NIL, |solver| solver.bound(attribute, value))
}

fn fix(m: &mut Prolog, [var, value]: [Cell; 2]) -> Result<bool> {
    solve(m, Cell::NIL, |solver| solver.equate(var, value))
}

fn remove(m: &mut Prolog, [var, value]: [Cell; 2]) -> Result<bool> {
    solve(m, Cell::NIL, |solver| solver.remove(var, &solver.value(value).ok_or(Stop::Fail)?))
}

fn range(m: &mut Prolog, [var, low, high, size]: [Cell; 4]) -> Result<bool> {
    ask(m, [low, high, size], |solver| {
        let Range { low, high } = solver.range(solver.operand(var)?);
        Ok([solver.cell(&low)?, solver.cell(&high)?, solver.cell(&solver.size(var))?])
    })
}

fn domain(m: &mut Prolog, [var, written]: [Cell; 2]) -> Result<bool> {
    ask(m, [written], |solver| {
        let mut union = None;
        for range in solver.domain(solver.operand(var)?).ranges() {
            let ends = [solver.cell(&range.low)?, solver.cell(&range.high)?];
            let is_single = range.low == range.high && var.is_var();
            let part = if is_single { ends[0] } else { solver.store.compound(functor::RANGE, &ends) };
            union = Some(union.map_or(part, |earlier| solver.store.compound(UNION, &[earlier, part])));
        }
        Ok([union.ok_or(Stop::Fail)?])
    })
}

fn posted(m: &mut Prolog, [var, pairs]: [Cell; 2]) -> Result<bool> {
    ask(m, [pairs], |solver| {
        let origins: Vec<_> = solver.watchers(var).filter_map(|watcher| solver.origin(watcher)).collect();
        let pair = |(posted, is_at_work): (Cell, bool)| {
            let flag = if is_at_work { atom::TRUE } else { atom::FALSE };
            solver.store.compound(functor::MINUS, &[flag.cell(), posted])
        };
        let pairs: Vec<Cell> = origins.into_iter().map(pair).collect();
        Ok([solver.store.list(&pairs)])
    })
}

/// The variable with the least is labeled next.
type Rank = fn(&Solver, Cell) -> (Bound, isize);

/// Fails if all have values. Of the variables that a rule ranks alike, the leftmost is taken.
fn select(m: &mut Prolog, [rule, vars, var, open]: [Cell; 4]) -> Result<bool> {
    let rank: Option<Rank> = match m.store.text(args::atom(m, rule)?) {
        "ff" => Some(|solver, var| (solver.size(var), 0)),
        "ffc" => Some(|solver, var| (solver.size(var), -(solver.degree(var) as isize))),
        "min" => Some(|solver, var| (solver.range(var).low, 0)),
        "max" => Some(|solver, var| (-&solver.range(var).high, 0)),
        _ => None,
    };
    ask(m, [var, open], |solver| {
        let store = &*solver.store;
        let ends =
            std::iter::successors(Some(vars), |&end| store.args_of(end, functor::DOT).map(|[_, rest]| rest));
        let mut open = (ends.take(store.heap_top()))
            .filter_map(|end| store.args_of(end, functor::DOT).map(|[var, _]| [var, end]))
            .inspect(|_| store.budget.count(1))
            .filter(|[var, _]| var.is_var())
            .peekable();
        let [first, end] = *open.peek().ok_or(Stop::Fail)?;
        let best = rank.and_then(|rank| open.map(|[var, _]| var).min_by_key(|&var| rank(solver, var)));
        Ok([best.unwrap_or(first), end])
    })
}
