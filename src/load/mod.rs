//! Loading programs: clauses, directives and the library.
//!
//! A file is loaded by a goal of the one run loop. [`advance`] reads up to the next directive, and gives
//! the goal that runs it and then advances again.

mod checks;
mod declare;
mod define;
mod files;
mod library;
mod outline;
mod state;

use std::sync::Arc;

pub use define::{Origin, add_clause, check_modifiable, declare_meta, define, indicator_of, split_clause};
pub use files::{begin_file, is_loaded};
pub use library::{autoload, load_library};
pub use outline::{expansion, next_item, variable_names};
pub use state::{query_goal, stored_functor};

use crate::db::{self, End};
use crate::error::{Diagnostic, Exception, Raised, Result, Severity, Source, Span};
use crate::syntax::{ReadTerm, Reader};
use crate::system::{Load, Prolog, describe, show};
use crate::term::names::{atom, functor};
use crate::term::{Atom, Cell, Functor};

/// How many clauses are read before the machine gets to poll.
const BATCH: usize = 1000;

/// Starts to load a text, and gives the goal that does it. Clauses that an earlier text of the same name
/// gave are erased.
pub fn begin_text(m: &mut Prolog, module: Atom, source: Source) -> Cell {
    let file = m.store.intern(&source.name);
    if !Arc::make_mut(&mut m.host.loading.files).insert(file) {
        define::erase_file(m, file);
        declare::forget_file(m, file);
    }
    let (span, defined, declarations, refused, initializations) = Default::default();
    let source = Arc::new(source);
    let load = Load {
        source,
        file,
        module,
        span,
        line: 1,
        offset: 0,
        defined,
        declarations,
        refused,
        settled: None,
        checked: 0,
        initializations,
        has_ended: false,
        double_quotes: m.host.syntax.double_quotes,
    };
    m.host.loading.stack.push(load);
    atom::LOAD.cell()
}

/// Loads more of the innermost file. Gives the goal to go on with, unless it is done.
pub fn advance(m: &mut Prolog) -> Result<Option<Cell>> {
    let Some(load) = m.host.loading.stack.last() else { return Ok(None) };
    let (source, has_ended) = (load.source.clone(), load.has_ended);
    for _ in 0..if has_ended { 0 } else { BATCH } {
        let (heap_top, trail_top) = (m.store.heap_top(), m.store.trail_top());
        match read(m, &source).and_then(|term| term.map(|term| take(m, term)).transpose()) {
            Ok(Some(Some(directive))) => return Ok(Some(run_then_advance(m, directive))),
            Ok(Some(None)) => {}
            Ok(None) => return end_of_text(m).map(|()| Some(atom::LOAD.cell())),
            Err(exception) => {
                report_exception(m, exception).inspect_err(|_| _ = m.host.loading.stack.pop())?
            }
        }
        m.store.undo_to(heap_top, trail_top);
    }
    if has_ended { next_initialization(m) } else { Ok(Some(atom::LOAD.cell())) }
}

/// The next clause that can be read. Syntax errors before it are reported.
fn read(m: &mut Prolog, source: &Source) -> Result<Option<ReadTerm>> {
    while let Some(load) = m.host.loading.stack.last_mut() {
        let mut reader = Reader::at(&source.text, load.offset);
        let outcome = reader.read(&mut m.store, &m.host.syntax);
        load.offset = reader.offset();
        match outcome {
            Ok(Some(term)) if term.term != atom::END_OF_FILE.cell() => {
                load.line += source.text[load.span.start..term.span.start].matches('\n').count() as u32;
                load.span = term.span.clone();
                return Ok(Some(term));
            }
            Ok(_) => break,
            Err(error) if error.exhausted.is_some() => return Err(error.into()),
            Err(error) => {
                let message = format!("syntax error: {}", error.message);
                report_at(m, Severity::Error, message, error.span, Some("here".into()), error.hint);
            }
        }
    }
    Ok(None)
}

/// Adds a clause or a declaration. For any other directive, gives its goal.
fn take(m: &mut Prolog, read: ReadTerm) -> Result<Option<Cell>> {
    let module = current_module(m);
    let directive = [atom::NECK, atom::QUERY]
        .into_iter()
        .find_map(|name| m.store.args_of(read.term, Functor::new(name, 1)));
    match directive {
        Some([goal]) if declare::declare(m, module, goal)? => Ok(None),
        Some([goal]) => {
            declare::before_directive(m, module, goal)?;
            state::directive_goal(m, module, goal)
        }
        None => add_clause(m, module, read.term, origin(m)).map(|()| None),
    }
}

fn current_module(m: &Prolog) -> Atom {
    m.host.loading.stack.last().map_or(atom::USER, |load| load.module)
}

/// Where the clause in hand stands.
fn origin(m: &Prolog) -> Origin {
    let place = |load: &Load| db::Origin { file: load.file, line: load.line, offset: load.span.start as u32 };
    m.host.loading.stack.last().map_or(Origin::Asserted(End::Back), |load| Origin::File(place(load)))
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
    checks::check_file(m)?;
    if let Some(load) = m.host.loading.stack.last_mut() {
        load.has_ended = true;
        load.initializations.reverse();
        if !m.host.iso {
            m.host.syntax.double_quotes = load.double_quotes;
        }
    }
    Ok(())
}

fn next_initialization(m: &mut Prolog) -> Result<Option<Cell>> {
    let Some(load) = m.host.loading.stack.last_mut() else { return Ok(None) };
    let Some((goal, span)) = load.initializations.pop() else {
        m.host.loading.stack.pop();
        return Ok(None);
    };
    load.span = span;
    let goal = m.store.load_regardless(&goal);
    Ok(Some(run_then_advance(m, goal)))
}

pub fn report_raised(m: &mut Prolog, ball: Cell) {
    report(m, Severity::Error, describe(m, ball));
}

pub fn report_failed(m: &mut Prolog, goal: Cell) {
    report(m, Severity::Warning, format!("the goal {} failed", show(m, goal)));
}

/// Reports an error of one clause, so that the rest of the file loads. Anything graver is passed on.
fn report_exception(m: &mut Prolog, exception: Exception) -> Result<()> {
    let ball = match exception.into_raised() {
        Raised::Error { formal, culprit, message } => {
            formal.into_ball(&mut m.store, culprit, message.as_deref())
        }
        Raised::Ball(ball) => ball,
        graver @ (Raised::Exhausted(_) | Raised::Halt(_)) => return Err(graver.into()),
    };
    report_raised(m, ball);
    Ok(())
}

/// Reports a problem with the clause or directive in hand.
fn report(m: &mut Prolog, severity: Severity, message: String) {
    let span = m.host.loading.stack.last().map(|load| load.span.clone()).unwrap_or_default();
    report_at(m, severity, message, span, None, None);
}

fn report_at(
    m: &mut Prolog,
    severity: Severity,
    message: String,
    span: Span,
    label: Option<String>,
    hint: Option<String>,
) {
    m.pause_soon();
    if let Some(load) = m.host.loading.stack.last() {
        m.host.diagnostics.push(Diagnostic {
            severity,
            message,
            source: load.source.clone(),
            span,
            label,
            hint,
        });
    }
}
