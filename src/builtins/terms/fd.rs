//! What `library(clpfd)` is built on.

use crate::builtins::args;
use crate::error::{Exception, Result};
use crate::fd::{self, Bound, Branch, Domain, Range, Solver, Step, Stop, Strategy};
use crate::machine::Flow;
use crate::system::{Builtin, Prolog};
use crate::term::names::{atom, functor};
use crate::term::{Cell, Functor, Store, Visits};

pub const BUILTINS: &[Builtin] = &[
    test!("$fd_compare(+Comparison)", compare, "Posts a comparison of expressions."),
    test!("$fd_reify(+Goal, ?Truth, +Posted)", reify, "Truth says whether a comparison or an `in` holds."),
    test!("$fd_in(+Vars, +Domain)", within, "Each of Vars is in Domain."),
    test!("$fd_global(+Name, +Operands, +Posted)", global, "Posts a constraint on many variables."),
    test!("$fd_bound(+Attribute, +Value)", bound, "Follows up the binding of a constrained variable."),
    test!("$fd_range(?Var, -Low, -High, -Size)", range, "Var has so many values, from Low to High."),
    test!("$fd_domain(?Var, -Domain)", domain, "Domain is that of Var."),
    test!("$fd_posted(?Var, -Pairs)", posted, "Pairs has IsAtWork-Posted for each propagator of Var."),
    test!("$fd_ranges(+Domain, -Ranges)", ranges, "Ranges are the Low..High of Domain, in order."),
    control!(
        "$fd_search(+Strategy, +Best, +Vars, ?Var)",
        search,
        "Labels Vars, and first Var if it has no value."
    ),
];

const TRUE: Cell = Cell::int(1);
const UNION: Functor = Functor::new(atom::BIT_OR, 2);

#[inline]
fn solve_for<T>(
    m: &mut Prolog,
    posted: Cell,
    change: impl FnOnce(&mut Solver) -> Step<T>,
) -> Result<Option<T>> {
    fd::solve(&mut m.store, &mut m.arith, &mut m.system.propagation, posted, change)
}

pub(super) fn solve(m: &mut Prolog, posted: Cell, change: impl FnOnce(&mut Solver) -> Step) -> Result<bool> {
    solve_for(m, posted, change).map(|outcome| outcome.is_some())
}

/// Unifies terms with what a question to the solver gives.
fn ask<const N: usize>(
    m: &mut Prolog,
    results: [Cell; N],
    question: impl FnOnce(&mut Solver) -> Step<[Cell; N]>,
) -> Result<bool> {
    let found = solve_for(m, Cell::NIL, question)?;
    Ok(found.is_some_and(|found| results.into_iter().zip(found).all(|(a, b)| m.store.unify(a, b))))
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

fn ranges(m: &mut Prolog, [domain, list]: [Cell; 2]) -> Result<bool> {
    let domain = read_domain(&m.store, domain)?;
    ask(m, [list], |solver| {
        let mut ranges = Vec::new();
        for range in domain.ranges() {
            let ends = [solver.cell(&range.low)?, solver.cell(&range.high)?];
            ranges.push(solver.store.compound(functor::RANGE, &ends));
        }
        Ok([solver.store.list(&ranges)])
    })
}

/// Goes down the tree of the search, and leaves a choice point at each node. `Best` is `best(Cost, Least)`. A retry
/// has a fifth argument: the pivot at which `Var` was split.
fn search(m: &mut Prolog, args: &[Cell]) -> Result<Flow> {
    let (options, best, mut vars, mut var) = (args[0], args[1], args[2], args[3]);
    let part = |term, n| m.store.places(term).get(n).map_or(Cell::NIL, |it| m.store.deref(m.store.get(it)));
    let [rule, order, split] = [0, 1, 2].map(|n| part(options, n).as_atom().unwrap_or(atom::NIL));
    let (strategy, cost, least) = (Strategy { rule, order, split }, part(best, 0), part(best, 1));
    let mut taken = args.get(4).map(|&pivot| (Branch { var, pivot }, false));
    loop {
        let next = solve_for(m, Cell::NIL, |solver| {
            taken.map_or(Ok(()), |(branch, is_first)| solver.follow(strategy, branch, is_first))?;
            solver.undercut(cost, least)?;
            solver.propagate()?;
            // The hooks of other attributes may yet change the domains.
            if solver.store.has_woken() || taken.is_some() && solver.store.budget.fuel.get() < 0 {
                return Ok(Node::Waiting);
            }
            var = solver.store.deref(var);
            if split != atom::ENUM || !var.is_var() {
                let Some(selected) = solver.select(strategy, vars)? else { return Ok(Node::Solution) };
                [var, vars] = selected;
            }
            solver.branch(strategy, var).map(Node::Open)
        })?;
        match next {
            None => return Ok(Flow::Fail),
            Some(Node::Solution) => return Ok(Flow::Proceed),
            Some(Node::Waiting) => {
                return Ok(Flow::Call(m.store.compound(functor::FD_SEARCH, &[options, best, vars, var])));
            }
            Some(Node::Open(branch)) => {
                m.store.budget.count_inferences(INFERENCES_PER_NODE);
                m.retry_with(&[options, best, vars, var, branch.pivot]);
                taken = Some((branch, true));
            }
        }
    }
}

/// What it costs to make a choice and to come back to it, beside the propagation.
const INFERENCES_PER_NODE: usize = 8;

enum Node {
    Solution,
    /// The machine has to run hooks, or to poll.
    Waiting,
    Open(Branch),
}
