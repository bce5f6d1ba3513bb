//! The loop that takes in the items of a file.

use super::items::{self, Form, Item};
use super::{ahead, checks, clauses, conditions, declare, hooks, modules, outline, places, survey, texts};
use crate::error::Result;
use crate::report::{next_for_hook, report_exception};
use crate::syntax::Spans;
use crate::system::{Prolog, Purpose, Stage};
use crate::term::Cell;
use crate::term::names::{atom, functor};

/// How many clauses are read before the machine gets to poll.
const BATCH: usize = 1000;

/// Loads more of the innermost file. Gives the goal to go on with, unless it is done.
pub fn advance(m: &mut Prolog) -> Result<Option<Cell>> {
    let mut spare = Spans::default();
    for _ in 0..BATCH {
        let mark = m.store.mark();
        if let Some(goal) = next_for_hook(m) {
            return Ok(Some(m.store.compound(functor::COMMA, &[goal, atom::LOAD.cell()])));
        }
        let Some(load) = m.system.loading.stack.last_mut() else { return Ok(None) };
        let outcome = match load.stage {
            _ if !load.expanded.is_empty() => take_expanded(m),
            Stage::New => {
                load.stage = Stage::Open;
                let start = Item::bare(atom::BEGIN_OF_FILE.cell(), load.file, 0..0);
                Ok(hooks::offer(m, Form::Edge, &start))
            }
            Stage::Open => take_next(m, &mut spare),
            Stage::Ended => end_of_text(m).map(|()| None),
            Stage::Checked => return Ok(next_initialization(m)),
        };
        match outcome {
            Ok(Some(goal)) => return Ok(Some(run_then_advance(m, goal))),
            Ok(None) => {}
            Err(exception) => report_exception(m, exception).inspect_err(|_| _ = texts::abandon(m))?,
        }
        m.store.release(mark);
    }
    Ok(Some(atom::LOAD.cell()))
}

fn take_next(m: &mut Prolog, spare: &mut Spans) -> Result<Option<Cell>> {
    let Some((form, mut item)) = items::next(m, std::mem::take(spare))? else { return Ok(None) };
    if let Some(goal) = hooks::offer(m, form, &item) {
        return Ok(Some(goal));
    }
    let outcome = take(m, form, &mut item);
    *spare = item.spans;
    outcome
}

fn take_expanded(m: &mut Prolog) -> Result<Option<Cell>> {
    hooks::next_expanded(m)?.map_or(Ok(None), |(form, mut item)| take(m, form, &mut item))
}

/// Takes in an item. Gives a goal, if one has to run before the next: the item's own, or that of a tool which is
/// shown the item in its place.
fn take(m: &mut Prolog, form: Form, item: &mut Item) -> Result<Option<Cell>> {
    let (module, mut goal) = (m.system.loading.module(), None);
    match form {
        Form::Clause => clauses::add_source_clause(m, module, item)?,
        Form::Declaration => declare::declare(m, module, item)?,
        Form::Header => modules::begin_module(m, item.goal(&m.store))?,
        Form::Condition(effect) => goal = conditions::follow(m, effect, item.goal(&m.store)),
        Form::Goal => {
            places::restore(m);
            ahead::before_directive(m, module, item.goal(&m.store))?;
            goal = checks::directive_goal(m, module, item)?;
        }
        Form::Edge => {}
    }
    let shown = match m.program.loaded.purpose {
        Purpose::Run => return Ok(goal),
        Purpose::Check => survey::show(m, form, item),
        Purpose::Expand => outline::show(m, form, item),
    };
    Ok(match (shown, goal.filter(|_| form != Form::Goal)) {
        (Some(shown), Some(decision)) => Some(m.store.compound(functor::COMMA, &[shown, decision])),
        (shown, decision) => shown.or(decision),
    })
}

/// `(catch(call_delays(Goal, true), Ball, '$load_raised'(Ball)) -> true ; '$load_failed'(Goal)), '$load'`
fn run_then_advance(m: &mut Prolog, goal: Cell) -> Cell {
    let module = m.system.loading.module();
    let store = &mut m.store;
    let (qualified, ball) = (store.qualified(module, goal), store.new_var());
    // A goal that is only undefined has not succeeded.
    let certain = store.compound(functor::CALL_DELAYS, &[qualified, atom::TRUE.cell()]);
    let parts = [store.qualified(atom::SYSTEM, certain), ball, store.named("$load_raised", &[ball])];
    let parts = [store.compound(functor::CATCH, &parts), atom::TRUE.cell()];
    let parts = [store.compound(functor::IF, &parts), store.named("$load_failed", &[goal])];
    let parts = [store.compound(functor::OR, &parts), atom::LOAD.cell()];
    store.compound(functor::COMMA, &parts)
}

fn end_of_text(m: &mut Prolog) -> Result<()> {
    let Some(load) = m.system.loading.stack.last_mut() else { return Ok(()) };
    load.stage = Stage::Checked;
    load.whole.unquoted.extend((!load.is_quoted).then_some(load.file));
    let is_part = load.is_part;
    conditions::check_closed(m);
    if !is_part {
        texts::erase_former_parts(m);
        checks::check_file(m)?;
        texts::drop_unquoted(m);
    }
    places::restore(m);
    modules::settle_imports(m).or_else(|exception| report_exception(m, exception))?;
    modules::check_exports(m);
    match &mut m.system.loading.stack[..] {
        [.., outer, load] if is_part => {
            let moved = load.initializations.drain(..).map(|(goal, _)| (goal, outer.span.clone()));
            outer.initializations.extend(moved);
        }
        [.., load] => {
            load.initializations.reverse();
            m.program.loaded.style = load.outer_style;
            load.restore_syntax(&mut m.program.syntax, m.program.sealed_quotes.is_some());
        }
        [] => {}
    }
    Ok(())
}

fn next_initialization(m: &mut Prolog) -> Option<Cell> {
    let is_doomed = m.can_roll_back() && m.system.loading.has_errors;
    let load = m.system.loading.stack.last_mut()?;
    let Some((goal, span)) = load.initializations.pop().filter(|_| !is_doomed) else {
        return texts::close(m).and(None);
    };
    load.span = span;
    let goal = m.store.load_regardless(&goal);
    Some(run_then_advance(m, goal))
}
