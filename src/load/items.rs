//! What a file says, item by item. Nothing else in the loader parses a file.

use super::directives::Effect;
use super::style;
use crate::db::Origin;
use crate::error::{Result, Severity, Span};
use crate::program::directive_of;
use crate::report::report_syntax;
use crate::state::{Numbers, declarations_of};
use crate::stream::Encoded;
use crate::syntax::{Passage, ReadTerm, Reader, Spans, Syntax, Variable};
use crate::system::{Branch, Prolog, Stage, source_syntax};
use crate::term::names::{atom, functor};
use crate::term::{Atom, Cell, Functor, Place, Store};

/// What taking in a clause costs the budget, beside a step for each byte.
const STEPS_PER_CLAUSE: usize = 256;

/// A term of a file. It lies on the heap, so it lasts until the machine runs again.
pub struct Item {
    pub term: Cell,
    pub names: Vec<(String, Cell)>,
    pub file: Atom,
    /// From the first token to the full stop.
    pub span: Span,
    /// Those of its parts.
    pub spans: Spans,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Form {
    Clause,
    /// `mode`, `type` or `const`.
    Declaration,
    /// `module/2`.
    Header,
    /// `if` and its kin.
    Condition(Effect),
    /// Any other directive.
    Goal,
    /// The start or the end of a file, which only hooks and tools take note of.
    Edge,
}

impl Form {
    pub fn of(m: &Prolog, term: Cell) -> Form {
        let Some(goal) = directive_of(&m.store, term) else {
            let is_edge = matches!(term.as_atom(), Some(atom::BEGIN_OF_FILE | atom::END_OF_FILE));
            return if is_edge { Form::Edge } else { Form::Clause };
        };
        match Effect::of(m, goal) {
            effect @ (Effect::If | Effect::Elif | Effect::Else | Effect::Endif) => Form::Condition(effect),
            Effect::Header => Form::Header,
            _ if !m.store.is_iso()
                && declarations_of(&m.store, atom::USER, &Numbers::default(), goal).is_some() =>
            {
                Form::Declaration
            }
            _ => Form::Goal,
        }
    }
}

impl Item {
    fn of(ReadTerm { term, variables, span }: ReadTerm, file: Atom, spans: Spans) -> Item {
        Item { term, names: names_of(variables), file, span, spans }
    }

    /// A term that is not the one which the file has at this span.
    pub(super) fn bare(term: Cell, file: Atom, span: Span) -> Item {
        Item { term, names: Vec::new(), file, span, spans: Spans::default() }
    }

    /// A reference to the goal of a directive.
    pub(super) fn goal(&self, store: &Store) -> Cell {
        store.places(self.term).get(0).map_or(self.term, Place::reference)
    }
}

/// Reads the next term of the innermost file; the last is `end_of_file`. It gives no item if it has a syntax
/// error, which is reported, or stands in a branch that is skipped. `spans` only lends its room.
pub(super) fn next(m: &mut Prolog, spans: Spans) -> Result<Option<(Form, Item)>> {
    let (syntax, is_skipping) = (source_syntax(m), is_skipping(m));
    let Some(load) = m.system.loading.stack.last_mut() else { return Ok(None) };
    let encoding = load.encoded.as_ref().map(Encoded::encoding).unwrap_or_default();
    let mut reader = Reader::of_source(&load.source, load.offset).decoded_from(encoding).with_spans(spans);
    let outcome = reader.read(&mut m.store, &syntax);
    let length = reader.offset() - std::mem::replace(&mut load.offset, reader.offset());
    let (spans, file, end) = (reader.into_spans(), load.file, load.source.text.len());
    m.store.budget.spend(STEPS_PER_CLAUSE + length)?;
    let read = match outcome {
        Ok(Some(read)) if read.term != atom::END_OF_FILE.cell() => read,
        Ok(last) => {
            load.stage = Stage::Ended;
            let item = Item::bare(atom::END_OF_FILE.cell(), file, last.map_or(end..end, |it| it.span));
            return Ok((!is_skipping).then_some((Form::Edge, item)));
        }
        Err(error) if error.exhausted.is_some() => return Err(error.into()),
        Err(_) if is_skipping => return Ok(None),
        Err(error) => {
            report_syntax(m, Severity::Error, error);
            return Ok(None);
        }
    };
    let previous = load.span.clone();
    load.move_to(read.span.clone());
    load.is_quoted |= !read.variables.is_empty();
    let form = Form::of(m, read.term);
    if is_skipping {
        return Ok(matches!(form, Form::Condition(_)).then(|| (form, Item::of(read, file, spans))));
    } else if !check_layout(m, read.term, previous) {
        return Ok(None);
    }
    style::check_singletons(m, &read);
    if matches!(form, Form::Clause | Form::Declaration) {
        m.system.loading.keep_syntax(&mut m.program.loaded, syntax);
    }
    Ok(Some((form, Item::of(read, file, spans))))
}

pub(super) fn is_skipping(m: &Prolog) -> bool {
    let branch = m.system.loading.stack.last().and_then(|load| load.branches.last());
    matches!(branch, Some(Branch::Sought | Branch::Past))
}

/// Reports the slips that the layout of the clause in hand shows. Returns whether it is to be loaded.
fn check_layout(m: &mut Prolog, term: Cell, previous: Span) -> bool {
    let head = m.store.args_of(term, Functor::new(atom::NECK, 2)).map_or(term, |[head, _]| head);
    let is_wrong = m.store.args_of::<2>(head, functor::COMMA).is_some() && !m.program.loaded.has_hooks;
    let Some(load) = m.system.loading.stack.last_mut() else { return true };
    let passage = Passage { text: &load.source.text, span: load.span.clone(), iso: m.program.syntax.iso };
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

/// The item of a clause or a declaration that has been loaded.
pub fn read_again(m: &mut Prolog, origin: Origin) -> Option<Item> {
    let (read, spans) = m.program.loaded.read_again(&mut m.store, origin)?;
    Some(Item::of(read, origin.file, spans))
}

/// What lies further down in a file.
pub(super) enum Preview {
    Term(ReadTerm),
    Unreadable,
    End,
}

/// Reads the term, or else the directive, that follows an offset in one of the files that are being loaded, and
/// moves the offset past it. Nothing is reported, since the term will be read again in its turn.
pub(super) fn preview(
    m: &mut Prolog,
    depth: usize,
    offset: &mut usize,
    syntax: &Syntax,
    with_clauses: bool,
) -> Result<Preview> {
    let mut reader = Reader::of_source(&m.system.loading.stack[depth].source, *offset);
    if !with_clauses {
        reader.skip_to_directive(syntax);
    }
    let outcome = reader.read(&mut m.store, syntax);
    *offset = reader.offset();
    match outcome {
        Ok(Some(read)) if read.term != atom::END_OF_FILE.cell() => Ok(Preview::Term(read)),
        Ok(_) => Ok(Preview::End),
        Err(error) if error.exhausted.is_some() => Err(error.into()),
        Err(_) => Ok(Preview::Unreadable),
    }
}

pub fn names_of(variables: Vec<Variable>) -> Vec<(String, Cell)> {
    variables.into_iter().map(|variable| (variable.name, variable.cell)).collect()
}

/// The list of `Name = Variable`.
pub fn variable_names(store: &mut Store, names: &[(String, Cell)]) -> Cell {
    let pair = |(name, variable): &(String, Cell)| {
        let name = store.atom(name);
        store.compound(functor::UNIFY, &[name, *variable])
    };
    let pairs: Vec<Cell> = names.iter().map(pair).collect();
    store.list(&pairs)
}
