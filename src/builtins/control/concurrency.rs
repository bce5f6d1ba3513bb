//! Running goals at the same time. `prelude/library/thread.pl` has the predicates that programs call.

use foldhash::HashSet;

use super::trials::{End, Results, Rule, can_fork, try_all};
use crate::builtins::args;
use crate::error::Result;
use crate::platform::threads;
use crate::system::{Builtin, Prolog};
use crate::term::names::{atom, functor};
use crate::term::{Cell, Stored};

pub const BUILTINS: &[Builtin] = &[
    test!(
        "$thread_count(+Wanted, -Count)",
        thread_count,
        "So many threads can work for this goal; 0 wants all cores."
    )
    .pure(),
    test!(
        "$in_order(+Goals, +Threads, -Left)",
        |m, args| solve(m, args, Rule::InOrder),
        "Runs the first of Goals once each, on forks, for as long as they succeed without an effect."
    ),
    test!(
        "$together(+Goals, +Threads, -Left)",
        |m, args| solve(m, args, Rule::Together),
        "The same for all of Goals at once, or else for none."
    ),
    test!(
        "$race(+Goals, +OnFailure, +OnError, -Left)",
        race,
        "Left is what to try in place of Goals, which have raced."
    ),
];

/// However many a program asks for.
const MOST_THREADS: usize = 64;

fn allowed_threads(m: &Prolog, wanted: usize) -> usize {
    match wanted {
        _ if !m.program.grants.threads || m.system.trial.is_some() || !can_fork(m) => 1,
        0 => threads::available().min(MOST_THREADS),
        _ => wanted.min(MOST_THREADS),
    }
}

fn thread_count(m: &mut Prolog, [wanted, count]: [Cell; 2]) -> Result<bool> {
    let allowed = allowed_threads(m, args::count(m, wanted)?);
    Ok(m.store.unify(count, Cell::count(allowed)))
}

/// The variables that stand in more than one goal.
fn shared_variables(m: &Prolog, goals: &[Cell]) -> Result<HashSet<Cell>> {
    let (mut seen, mut shared) = (HashSet::default(), HashSet::default());
    for &goal in goals {
        shared.extend(m.store.variables(goal).into_iter().filter(|&var| !seen.insert(var)));
        m.store.budget.keep_going()?;
    }
    Ok(shared)
}

/// For each goal, the list that its solution fills in, and what a fork needs to try it. A fork cannot try one with an
/// attributed variable. The list starts with that of the variables which the goal must leave free for the others.
fn tasks(m: &mut Prolog, goals: &[Cell], rule: Rule) -> Result<(Vec<Cell>, Vec<Option<Stored>>)> {
    let shared = if rule == Rule::InOrder { shared_variables(m, goals)? } else { HashSet::default() };
    let (mut lists, mut tasks) = (Vec::new(), Vec::new());
    for &goal in goals {
        let variables = Vec::from_iter(m.store.variables(goal));
        let is_apart = !variables.iter().any(|var| var.has_attributes()) && can_fork(m);
        m.store.reserve(2 * variables.len())?;
        let (common, own): (Vec<Cell>, Vec<Cell>) = variables.iter().partition(|var| shared.contains(var));
        let [common, own] =
            [&common[..], if rule == Rule::Together { &[] } else { &own }].map(|it| m.store.list(it));
        let list = m.store.cons(common, own);
        let parts = [m.store.compound(functor::ONCE, &[goal]), list];
        let task = m.store.compound(functor::MINUS, &parts);
        let task = is_apart.then(|| m.store.save(task)).transpose()?;
        m.store.charge(task.as_ref().map_or(0, |task| task.bytes()))?;
        m.store.budget.keep_going()?;
        lists.push(list);
        tasks.push(task);
        if !is_apart && rule == Rule::InOrder {
            break;
        }
    }
    Ok((lists, tasks))
}

fn count(m: &Prolog, inferences: u64) -> Result<()> {
    m.store.budget.count_inferences(inferences as usize);
    Ok(m.store.budget.keep_going()?)
}

fn solve(m: &mut Prolog, [goals, wanted, left]: [Cell; 3], rule: Rule) -> Result<bool> {
    let (goals, thread_count) = (args::list(m, goals)?, allowed_threads(m, args::count(m, wanted)?));
    let (lists, tasks) = tasks(m, &goals, rule)?;
    let Results { ends, .. } = try_all(m, tasks, rule, thread_count);
    let mut solved = Vec::from_iter(ends.into_iter().map_while(|end| match end {
        Some((End::Solved(values), inferences)) => Some((values, inferences)),
        _ => None,
    }));
    if rule == Rule::Together && solved.len() < goals.len() {
        solved.clear();
    }
    count(m, solved.iter().map(|(_, inferences)| inferences).sum())?;
    for (list, (values, _)) in lists.into_iter().zip(&solved) {
        let values = m.store.unpack(values)?;
        m.store.unify(list, values);
    }
    let rest = m.store.list(&goals[solved.len()..]);
    Ok(m.store.unify(left, rest))
}

fn race(m: &mut Prolog, [goals, on_failure, on_error, left]: [Cell; 4]) -> Result<bool> {
    let (goals, stop) = (args::list(m, goals)?, m.store.atom("stop"));
    let rule = Rule::Race { stops_at_failure: on_failure == stop, stops_at_error: on_error == stop };
    let (lists, tasks) = tasks(m, &goals, rule)?;
    let Results { ends, decider, spent } = try_all(m, tasks, rule, allowed_threads(m, 0));
    count(m, spent)?;
    let end_of = |number: usize| ends[number].as_ref().map(|(end, _)| end);
    let rest = match decider.map(|number| (number, end_of(number))) {
        Some((number, Some(End::Solved(values)))) => {
            let parts = [lists[number], m.store.unpack(values)?];
            vec![m.store.compound(functor::UNIFY, &parts)]
        }
        Some((_, Some(End::Failed))) => vec![atom::FAIL.cell()],
        Some((number, _)) => vec![goals[number]],
        None => {
            let given_up = (0..goals.len()).filter(|&number| matches!(end_of(number), Some(End::GivenUp)));
            let unfinished = (0..goals.len()).filter(|&number| end_of(number).is_none());
            given_up.chain(unfinished).map(|number| goals[number]).collect()
        }
    };
    let rest = m.store.list(&rest);
    Ok(m.store.unify(left, rest))
}
