//! The load-time checks of in-place state, and their reports.

use foldhash::HashSet;

use super::declare::declare_modes;
use crate::db::{Clause, Mode, Parameter, Reference, Signature, Type};
use crate::error::{Result, Severity, Span};
use crate::program::{plain_clause, split_clause, stored_form, stored_functor};
use crate::report::report_at;
use crate::state::{self, Declaration, Explanation, Mistake, Problem, Refusal, Style, Translator};
use crate::syntax::{ReadTerm, Reader};
use crate::system::{Prolog, syntax_of};
use crate::term::names::functor;
use crate::term::{Atom, Cell, Functor, Place, Store};

pub(super) fn current_offset(m: &Prolog) -> usize {
    m.system.loading.stack.last().map_or(0, |load| load.span.start)
}

/// A reference to the goal of `:- Goal`.
pub(super) fn only_argument(store: &Store, directive: Cell) -> Cell {
    store.places(directive).get(0).map_or(directive, Place::reference)
}

/// Reports the mistakes that `find` sees in the term at an offset, each with its culprit. For that the text is
/// read again, unless expansion has made another term of it. Returns whether any is an error.
pub(super) fn examine(
    m: &mut Prolog,
    offset: usize,
    loaded: Cell,
    find: impl FnOnce(&mut Prolog, Cell) -> Result<Vec<Mistake>>,
) -> Result<bool> {
    let Some(load) = m.system.loading.stack.last() else { return Ok(false) };
    let (source, is_rewritten) = (load.source.clone(), load.rewritten.contains(&offset));
    let syntax = syntax_of(m, load.module);
    let mut reader = Reader::at(&source.text, offset).with_spans();
    let (term, variables, span) = match reader.read(&mut m.store, &syntax) {
        Ok(Some(read)) if is_rewritten => (loaded, Vec::new(), read.span),
        Ok(Some(ReadTerm { term, variables, span })) => (term, variables, span),
        _ => (loaded, Vec::new(), offset..offset),
    };
    let names: Vec<_> = variables.into_iter().map(|variable| (variable.name, variable.cell)).collect();
    let (mut has_errors, mut told) = (false, HashSet::default());
    for mistake in find(m, term)? {
        let culprit = m.store.deref(mistake.place);
        let is_deliberate = !names.iter().any(|(name, var)| *var == culprit && !name.starts_with('_'));
        if matches!(mistake.problem, Problem::UnboundOut(false)) && is_deliberate {
            continue;
        }
        has_errors |= mistake.severity() == Severity::Error;
        if !is_consequence(m, &mistake) && told.insert(mistake.identity(&m.store)) {
            let declarations = m.db().declarations().clone();
            let Explanation { message, label, hint } =
                mistake.explain(&mut m.store, &syntax, &declarations, &names);
            let span = span_of(m, &reader, mistake.place).unwrap_or(span.clone());
            report_at(m, mistake.severity(), message, span, Some(label), Some(hint));
        }
    }
    Ok(has_errors)
}

/// Whether a mistake only follows from a declaration that was refused, and has been reported.
fn is_consequence(m: &Prolog, mistake: &Mistake) -> bool {
    let name = match mistake.problem {
        Problem::StateInUndeclaredHead(functor, _) => Some(functor.name()),
        Problem::UnknownConstant | Problem::UnknownType => m.store.deref(mistake.place).as_atom(),
        _ => None,
    };
    name.zip(m.system.loading.stack.last()).is_some_and(|(name, load)| load.refused.contains(&name))
}

/// The text of a culprit: that of the first argument cell on its chain of references that was read.
fn span_of(m: &Prolog, reader: &Reader, place: Cell) -> Option<Span> {
    let next = |&place: &Place| Place::of(m.store.get(place)).filter(|&next| next != place);
    std::iter::successors(Place::of(place), next).find_map(|place| reader.argument_span(place.index()))
}

/// Checks the declarations and clauses of the file that has just been read, and erases the faulty clauses.
pub(super) fn check_file(m: &mut Prolog) -> Result<()> {
    let Some(load) = m.system.loading.stack.last_mut() else { return Ok(()) };
    for (module, offset, text) in std::mem::take(&mut load.declarations) {
        let directive = m.store.load(&text)?;
        examine(m, offset, directive, |m, directive| {
            let all = state::declarations_of(&m.store, module, only_argument(&m.store, directive))
                .unwrap_or_default();
            all.iter().flatten().try_for_each(|declaration| extend_to_nonterminal(m, module, declaration))?;
            Ok(all.iter().flat_map(|declaration| check_declaration(m, module, declaration)).collect())
        })?;
    }
    check_clauses(m)
}

/// Checks the clauses that have been read since the last time, and erases the faulty ones.
pub(super) fn check_clauses(m: &mut Prolog) -> Result<()> {
    let Some(load) = m.system.loading.stack.last_mut() else { return Ok(()) };
    for Reference { predicate, id } in std::mem::take(&mut load.unchecked) {
        let Some(found) = m.db().predicate(predicate).filter(|found| found.clauses().is_live(id)) else {
            continue;
        };
        let suspect = found.clauses().get(id).filter(|clause| state::may_be_used(&m.store, m.db(), clause));
        let Some(clause) = suspect.cloned() else { continue };
        let (module, offset) = (found.key.module, clause.origin.map_or(0, |origin| origin.offset));
        let mark = m.store.mark();
        if is_faulty(m, module, &clause, offset as usize)? {
            m.erase_clause(predicate, id);
        }
        m.store.release(mark);
    }
    Ok(())
}

fn is_faulty(m: &mut Prolog, module: Atom, clause: &Clause, offset: usize) -> Result<bool> {
    let mistakes = |m: &mut Prolog, clause: [Cell; 2]| {
        let (store, db) = m.store_and_db();
        Translator::new(store, db, module, Style::InPlace).clause(clause).mistakes
    };
    let stored = clause.load(&mut m.store)?;
    m.load_callees(module, stored[1])?;
    if mistakes(m, stored).is_empty() {
        return Ok(false);
    }
    let loaded = m.store.compound(functor::NECK, &stored);
    examine(m, offset, loaded, |m, term| {
        if term == loaded {
            return Ok(mistakes(m, stored));
        }
        let term = plain_clause(&mut m.store, term)?;
        let (_, functor, clause) = split_clause(&mut m.store, module, term)?;
        let (_, clause) = stored_form(m, module, functor, clause);
        Ok(mistakes(m, clause))
    })
}

/// The modes of a nonterminal may leave out the two arguments that its rules add.
fn extend_to_nonterminal(m: &mut Prolog, module: Atom, declaration: &Declaration) -> Result<()> {
    let Declaration::Mode { declared, parameters, .. } = declaration else { return Ok(()) };
    let extended = Functor::new(declared.name(), declared.arity() + 2);
    let own = m.db().find(module, stored_functor(m, module, *declared)).map(|(_, own)| own);
    let has_clauses = own.is_some_and(|own| own.is_defined() && own.key.functor != extended);
    if has_clauses || !m.system.loading.stack.last().is_some_and(|load| load.nonterminals.contains(&extended))
    {
        return Ok(());
    }
    let text = Parameter { mode: Mode::Symbolic, kind: Type::Term };
    let parameters = parameters.iter().cloned().chain([text.clone(), text]).collect();
    m.edit(|db| db.declare(|all| all.remove_signature(module, *declared)));
    declare_modes(m, Signature { module, declared: extended, parameters })
}

fn check_declaration(
    m: &mut Prolog,
    module: Atom,
    declaration: &std::result::Result<Declaration, Refusal>,
) -> Vec<Mistake> {
    let Ok(declaration) = declaration else { return Vec::new() };
    let mut mistakes = state::check_declaration(&m.store, m.db().declarations(), module, declaration);
    if let &Declaration::Mode { head, declared, .. } = declaration {
        mistakes.extend(check_definition(m, module, declared).map(|problem| problem.at(head)));
    }
    mistakes
}

/// Checks that a predicate with modes has clauses, and that they alone define its pair form.
fn check_definition(m: &mut Prolog, module: Atom, declared: Functor) -> Option<Problem> {
    let pair_form = m.db().declarations().declared(module, declared)?.1.pair_form();
    let is_by_hand =
        |clause: &Clause| pair_form != declared && !clause.functors().any(|f| f == functor::MODED);
    let Some((id, found)) = m.db().find(module, pair_form).filter(|(_, found)| found.is_defined()) else {
        m.edit(|db| db.declare(|all| all.remove_signature(module, declared)));
        m.system.loading.stack.last_mut()?.refused.push(declared.name());
        return Some(Problem::NoClauses(declared));
    };
    let (_, first) = found.clauses().iter().find(|(_, clause)| !found.dynamic && is_by_hand(clause))?;
    let problem = Problem::PairFormByHand(pair_form, first.origin.map(|origin| origin.line));
    m.erase_clauses(id, is_by_hand);
    Some(problem)
}

/// The goal of a directive in plain Prolog, unless it has an error.
pub(super) fn directive_goal(m: &mut Prolog, module: Atom, directive: Cell) -> Result<Option<Cell>> {
    let goal = m.store.deref(only_argument(&m.store, directive));
    if !state::is_mentioned(&m.store, m.db(), goal) {
        return Ok(Some(goal));
    }
    m.load_callees(module, goal)?;
    let mut body = goal;
    let has_errors = examine(m, current_offset(m), directive, |m, directive| {
        let (store, db) = m.store_and_db();
        let goal = only_argument(store, directive);
        let translation = Translator::new(store, db, module, Style::InPlace).query(goal, &[], &[]);
        body = translation.body;
        Ok(translation.mistakes)
    })?;
    Ok((!has_errors).then_some(body))
}
