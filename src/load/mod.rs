//! Loading programs: clauses, directives and the library.
//!
//! A file is loaded by a goal of the one run loop. [`advance`] reads up to the next directive, and gives
//! the goal that runs it and then advances again.

mod changes;
mod checks;
mod clauses;
mod conditions;
mod declare;
mod encoding;
mod files;
mod modules;
mod outline;
mod places;
mod style;
mod survey;

pub use changes::{begin_again, changed_files, is_changed};
pub use conditions::take_branch;
pub use encoding::{named_encoding, set_encoding};
pub use files::{begin_file, begin_file_in, begin_stream, find_file, full_name, loaded_file};
pub use outline::{expansion, next_item, variable_names};
pub use survey::{report_call, surveyed};

use crate::error::{Result, Severity, Source, Span};
use crate::program::{directive_of, forget_file};
use crate::report::{next_for_hook, report_exception, report_syntax};
use crate::stream::Encoded;
use crate::syntax::{Passage, ReadTerm, Reader};
use crate::system::{Load, Manner, Prolog, Stage, source_syntax};
use crate::term::names::{atom, functor};
use crate::term::{Atom, Cell, Functor};

/// How many clauses are read before the machine gets to poll.
const BATCH: usize = 1000;

/// What taking in a clause costs the budget, beside a step for each byte.
const STEPS_PER_CLAUSE: usize = 256;

/// Starts to load a text, and gives the goal that does it. Clauses that an earlier text of the same name
/// gave are erased.
pub fn begin_text(m: &mut Prolog, module: Atom, source: Source, manner: Manner) -> Cell {
    let file = m.store.intern(&source.name);
    let mut load = Load::new(source, file, module, manner, m.system.syntax.quotes());
    let is_known = m.system.loading.files.contains_key(&file);
    m.system.loading.keep(file, Some(load.source.clone())).path = files::full_path(m, &load.source.name);
    if is_known {
        // Several modules may include one file.
        let is_affected = |other| manner != Manner::Included || other == module;
        load.places = places::erase_file(m, file, is_affected);
        forget_file(m, file, is_affected);
    }
    load.outer_style = m.system.loading.style;
    if let Some(outer) = m.system.loading.stack.last().filter(|_| manner == Manner::Included) {
        load.defined = outer.defined.clone();
    }
    m.system.loading.stack.push(load);
    atom::LOAD.cell()
}

/// Loads more of the innermost file. Gives the goal to go on with, unless it is done.
pub fn advance(m: &mut Prolog) -> Result<Option<Cell>> {
    for _ in 0..BATCH {
        let mark = m.store.mark();
        if let Some(goal) = next_for_hook(m) {
            return Ok(Some(m.store.compound(functor::COMMA, &[goal, atom::LOAD.cell()])));
        }
        let Some(load) = m.system.loading.stack.last_mut() else { return Ok(None) };
        let outcome = match (load.expanded.pop(), load.stage) {
            (Some(term), _) => m.store.load(&term).map_err(Into::into).and_then(|term| take(m, term)),
            (None, Stage::New) => Ok(begin_reading(m)),
            (None, Stage::Reading) => read_and_take(m),
            (None, Stage::Read) => end_of_text(m).map(|()| None),
            (None, Stage::Checked) => return Ok(next_initialization(m)),
        };
        match outcome {
            Ok(Some(goal)) => return Ok(Some(run_then_advance(m, goal))),
            Ok(None) => {}
            Err(exception) => report_exception(m, exception).inspect_err(|_| _ = abandon(m))?,
        }
        m.store.release(mark);
    }
    Ok(Some(atom::LOAD.cell()))
}

/// Gives the goal that shows the hooks the start of a file, if there are any.
fn begin_reading(m: &mut Prolog) -> Option<Cell> {
    let load = m.system.loading.stack.last_mut()?;
    load.stage = Stage::Reading;
    let (module, is_whole) = (load.module, load.manner != Manner::Included);
    let is_due = is_whole && m.system.loading.has_hooks && !survey::is_on(m);
    is_due.then(|| m.store.named("$expand_and_take", &[module.cell(), atom::BEGIN_OF_FILE.cell()]))
}

/// Takes in the next term of the text. Gives a goal, if one has to run before the term after it.
fn read_and_take(m: &mut Prolog) -> Result<Option<Cell>> {
    let term = read(m)?.map_or(atom::END_OF_FILE.cell(), |read| read.term);
    if let Some(conditional) = conditions::conditional(m, term) {
        Ok(conditions::follow(m, conditional))
    } else if conditions::is_skipping(m) {
        Ok(None)
    } else if survey::is_on(m) {
        survey::keep(m, term)?;
        Ok(take(m, term)?.map(|goal| survey::restrained(m, "$obey", goal)))
    } else if m.system.loading.has_hooks {
        let parts = [current_module(m).cell(), term];
        Ok(Some(m.store.named("$expand_and_take", &parts)))
    } else {
        take(m, term)
    }
}

/// Lets what the hooks made of the term in hand be loaded in its place.
pub fn take_expanded(m: &mut Prolog, terms: &[Cell], is_changed: bool) -> Result<()> {
    let terms = terms.iter().rev().map(|&term| m.store.save(term)).collect::<Result<_, _>>()?;
    if let Some(load) = m.system.loading.stack.last_mut() {
        load.expanded = terms;
        load.rewritten.extend(is_changed.then_some(load.span.start));
    }
    Ok(())
}

/// The next clause that can be read. Syntax errors before it are reported.
fn read(m: &mut Prolog) -> Result<Option<ReadTerm>> {
    let syntax = source_syntax(m);
    while let Some(load) = m.system.loading.stack.last_mut() {
        load.stage = Stage::Reading;
        let encoding = load.encoded.as_ref().map(Encoded::encoding).unwrap_or_default();
        let mut reader = Reader::of_source(&load.source, load.offset).decoded_from(encoding);
        let outcome = reader.read(&mut m.store, &syntax);
        let length = reader.offset() - std::mem::replace(&mut load.offset, reader.offset());
        m.store.budget.spend(STEPS_PER_CLAUSE + length)?;
        match outcome {
            Ok(Some(term)) if term.term != atom::END_OF_FILE.cell() => {
                let previous = load.span.clone();
                load.move_to(term.span.clone());
                load.is_quoted |= !term.variables.is_empty();
                if conditions::is_skipping(m) {
                    return Ok(Some(term));
                } else if check_layout(m, term.term, previous) {
                    style::check_singletons(m, &term);
                    return Ok(Some(term));
                }
            }
            Ok(_) => {
                load.stage = Stage::Read;
                break;
            }
            Err(error) if error.exhausted.is_some() => return Err(error.into()),
            Err(_) if conditions::is_skipping(m) => {}
            Err(error) => report_syntax(m, Severity::Error, error),
        }
    }
    Ok(None)
}

/// Reports the slips that the layout of the clause in hand shows. Returns whether it is to be loaded.
fn check_layout(m: &mut Prolog, term: Cell, previous: Span) -> bool {
    let head = m.store.args_of(term, Functor::new(atom::NECK, 2)).map_or(term, |[head, _]| head);
    let is_wrong = m.store.args_of::<2>(head, functor::COMMA).is_some() && !m.system.loading.has_hooks;
    let Some(load) = m.system.loading.stack.last_mut() else { return true };
    let passage = Passage { text: &load.source.text, span: load.span.clone(), iso: m.system.syntax.iso };
    if is_wrong && let Some((error, next)) = passage.comma_for_stop() {
        (load.offset, load.span.end) = (next, error.span.end);
        report_syntax(m, Severity::Error, error);
        return false;
    }
    if let Some(doubt) = passage.doubt(previous) {
        report_syntax(m, Severity::Warning, doubt);
    }
    true
}

/// Adds a clause or a declaration. For any other directive, gives its goal.
fn take(m: &mut Prolog, term: Cell) -> Result<Option<Cell>> {
    let module = current_module(m);
    match directive_of(&m.store, term) {
        Some(goal) if let Some(parts) = m.store.args_of(goal, functor::MODULE) => {
            modules::begin_module(m, parts).map(|()| None)
        }
        Some(_) if declare::declare(m, module, term)? => Ok(None),
        Some(goal) => {
            places::restore(m);
            declare::before_directive(m, module, goal)?;
            checks::directive_goal(m, module, term)
        }
        None if matches!(term.as_atom(), Some(atom::BEGIN_OF_FILE | atom::END_OF_FILE)) => Ok(None),
        None => clauses::add_source_clause(m, module, term).map(|()| None),
    }
}

/// The module that clauses go into.
pub fn current_module(m: &Prolog) -> Atom {
    m.system.loading.stack.last().map_or(atom::USER, |load| load.module)
}

/// `(catch(Goal, Ball, '$load_raised'(Ball)) -> true ; '$load_failed'(Goal)), '$load'`
fn run_then_advance(m: &mut Prolog, goal: Cell) -> Cell {
    let module = current_module(m);
    let store = &mut m.store;
    let (qualified, ball) = (store.qualified(module, goal), store.new_var());
    let parts = [qualified, ball, store.named("$load_raised", &[ball])];
    let parts = [store.compound(functor::CATCH, &parts), atom::TRUE.cell()];
    let parts = [store.compound(functor::IF, &parts), store.named("$load_failed", &[goal])];
    let parts = [store.compound(functor::OR, &parts), atom::LOAD.cell()];
    store.compound(functor::COMMA, &parts)
}

fn end_of_text(m: &mut Prolog) -> Result<()> {
    m.system.loading.stack.last_mut().into_iter().for_each(|load| load.stage = Stage::Checked);
    conditions::check_closed(m);
    checks::check_file(m)?;
    places::restore(m);
    modules::settle_imports(m).or_else(|exception| report_exception(m, exception))?;
    modules::check_exports(m);
    if let Some(file) = m.system.loading.stack.last().filter(|load| !load.is_quoted).map(|load| load.file) {
        m.system.loading.keep(file, None);
    }
    match &mut m.system.loading.stack[..] {
        [.., outer, load] if load.manner == Manner::Included => {
            outer.defined.extend(load.defined.drain());
            let moved = load.initializations.drain(..).map(|(goal, _)| (goal, outer.span.clone()));
            outer.initializations.extend(moved);
        }
        [.., load] => {
            load.initializations.reverse();
            m.system.loading.style = load.outer_style;
            load.restore_syntax(&mut m.system.syntax);
        }
        [] => {}
    }
    Ok(())
}

/// Gives up the innermost file. Returns whether there was one.
pub fn abandon(m: &mut Prolog) -> bool {
    places::restore(m);
    let Some(mut load) = m.system.loading.stack.pop() else { return false };
    m.system.diagnostics.extend(load.unheard.drain(..).map(|(_, diagnostic)| diagnostic));
    if load.stage != Stage::Checked {
        m.system.loading.style = load.outer_style;
        load.restore_syntax(&mut m.system.syntax);
    }
    true
}

fn next_initialization(m: &mut Prolog) -> Option<Cell> {
    let is_doomed = m.system.before_load.is_some() && m.system.loading.has_errors;
    let load = m.system.loading.stack.last_mut()?;
    let Some((goal, span)) = load.initializations.pop().filter(|_| !is_doomed) else {
        return m.system.loading.stack.pop().and(None);
    };
    load.span = span;
    let goal = m.store.load_regardless(&goal);
    Some(run_then_advance(m, goal))
}
