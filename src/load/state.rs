//! Loading what uses in-place state: declarations as they come, and the checks at the end of a file.

use std::sync::Arc;

use super::define::{Origin, add_clause, check_modifiable, define, split_clause};
use super::report_at;
use crate::db::{self, Clause, Constant, End, Signature};
use crate::error::{Result, Severity, Span};
use crate::state::{self, Declaration, Explanation, Mistake, Problem, Style, Translator};
use crate::syntax::{ReadTerm, Reader};
use crate::system::Prolog;
use crate::term::names::{atom, functor};
use crate::term::{Atom, Cell, Functor, Tag};

/// A query in plain Prolog. Each of `variables` that is a state variable is replaced by its last value;
/// `known` are those that the caller is about to bind.
pub fn query_goal(
    m: &mut Prolog,
    module: Atom,
    goal: Cell,
    variables: &mut [(&str, Cell)],
    known: &[Cell],
) -> Result<Cell> {
    if !state::is_mentioned(&m.store, m.db(), goal) {
        return Ok(goal);
    }
    m.load_callees(module, goal)?;
    let cells: Vec<Cell> = variables.iter().map(|&(_, var)| var).collect();
    let (store, db) = m.store_and_db();
    let translation = Translator::new(store, db, module, Style::InPlace).query(goal, &cells, known);
    if let Some(mistake) = translation.mistakes.iter().find(|mistake| mistake.is_fatal()) {
        let names: Vec<_> = variables.iter().map(|&(name, var)| (name.to_owned(), var)).collect();
        return Err(mistake.to_exception(store, &names));
    }
    variables.iter_mut().zip(store.list_items(translation.head).0).for_each(|((_, var), last)| *var = last);
    Ok(translation.body)
}

/// The goal of a directive in plain Prolog, unless it has an error.
pub(super) fn directive_goal(m: &mut Prolog, module: Atom, goal: Cell) -> Result<Option<Cell>> {
    if !state::is_mentioned(&m.store, m.db(), goal) {
        return Ok(Some(goal));
    }
    m.load_callees(module, goal)?;
    let mut body = goal;
    let has_errors = examine(m, current_offset(m), |m, directive| {
        let (store, db) = m.store_and_db();
        let translation =
            Translator::new(store, db, module, Style::InPlace).query(only_argument(directive), &[], &[]);
        body = translation.body;
        Ok(translation.mistakes)
    })?;
    Ok((!has_errors).then_some(body))
}

fn current_offset(m: &Prolog) -> usize {
    m.host.loading.stack.last().map_or(0, |load| load.span.start)
}

/// A reference to the goal of `:- Goal`.
fn only_argument(directive: Cell) -> Cell {
    Cell::pointer(Tag::Var, directive.index() + 1)
}

/// Reads again the text at an offset, and reports the mistakes that `find` sees in it, each with its
/// culprit. Returns whether any is an error.
fn examine(
    m: &mut Prolog,
    offset: usize,
    find: impl FnOnce(&mut Prolog, Cell) -> Result<Vec<Mistake>>,
) -> Result<bool> {
    let Some(source) = m.host.loading.stack.last().map(|load| load.source.clone()) else { return Ok(false) };
    let mut reader = Reader::at(&source.text, offset).with_spans();
    let Ok(Some(ReadTerm { term, variables, span })) = reader.read(&mut m.store, &m.host.syntax) else {
        return Ok(false);
    };
    let names: Vec<_> = variables.into_iter().map(|variable| (variable.name, variable.cell)).collect();
    let mut has_errors = false;
    for mistake in find(m, term)? {
        let culprit = m.store.deref(mistake.place);
        let is_deliberate = !names.iter().any(|(name, var)| *var == culprit && !name.starts_with('_'));
        if !(matches!(mistake.problem, Problem::UnboundOut(false)) && is_deliberate) {
            let Explanation { message, label, hint } = mistake.explain(&mut m.store, &m.host.syntax, &names);
            let span = span_of(m, &reader, mistake.place).unwrap_or(span.clone());
            report_at(m, mistake.severity(), message, span, Some(label), Some(hint));
            has_errors |= mistake.severity() == Severity::Error;
        }
    }
    Ok(has_errors)
}

/// The text of a culprit: that of the first argument cell on its chain of references that was read.
fn span_of(m: &Prolog, reader: &Reader, place: Cell) -> Option<Span> {
    let next = |cell: &Cell| Some(m.store.cell_at(cell.index())).filter(|next| next.is_var() && next != cell);
    std::iter::successors(Some(place).filter(|place| place.is_var()), next)
        .find_map(|cell| reader.argument_span(cell.index()))
}

/// Takes in a directive if it is a declaration. Returns whether it was.
pub(super) fn declare(m: &mut Prolog, module: Atom, goal: Cell) -> Result<bool> {
    if m.host.iso || state::declarations_of(&m.store, goal).is_none() {
        return Ok(false);
    }
    let offset = current_offset(m);
    let has_errors = examine(m, offset, |m, directive| {
        match state::declarations_of(&m.store, only_argument(directive)).unwrap_or(Ok(Vec::new())) {
            Ok(declarations) => {
                declarations.into_iter().filter_map(|one| take_in(m, module, one).transpose()).collect()
            }
            Err(mistake) => Ok(vec![mistake]),
        }
    })?;
    if let Some(load) = m.host.loading.stack.last_mut().filter(|_| !has_errors) {
        load.declarations.push((module, offset));
    }
    Ok(true)
}

fn take_in(m: &mut Prolog, module: Atom, declaration: Declaration) -> Result<Option<Mistake>> {
    match declaration {
        Declaration::Type { name, kind, .. } => {
            _ = m.edit(|db| db.declare(|all| all.types.insert(name, kind)))
        }
        Declaration::Const { name: place, kind, value, .. } => {
            let name = m.store.deref(place).as_atom().unwrap_or(atom::NIL);
            if m.host.syntax.ops.is_operator(name) {
                return Ok(Some(Problem::ConstantIsOperator.at(place)));
            }
            let fact = m.store.compound(Functor::new(name, 1), &[value]);
            add_clause(m, module, fact, super::origin(m))?;
            let constant = Constant { value: Arc::new(m.store.save(value)?), kind };
            m.edit(|db| db.declare(|all| all.add_constant(name, constant)));
        }
        Declaration::Mode { head, declared, parameters } => {
            let signature = Signature { module, declared, parameters };
            if check_modifiable(m, module, signature.pair_form()).is_err() {
                return Ok(Some(Problem::PairFormIsBuiltIn(signature.pair_form()).at(head)));
            }
            declare_modes(m, signature)?;
        }
    }
    Ok(None)
}

/// Records a signature, and stores again the clauses that came before it.
fn declare_modes(m: &mut Prolog, signature: Signature) -> Result<()> {
    let Signature { module, declared, .. } = signature;
    let old = m.db().declarations().declared(module, declared).map(|(_, old)| old.clone());
    let (from, to) = (old.as_ref().map_or(declared, Signature::pair_form), signature.pair_form());
    m.edit(|db| db.declare(|all| all.add_signature(signature)));
    let Some((id, predicate)) = m.db().find(module, from).filter(|_| from != to || from != declared) else {
        return Ok(());
    };
    let (is_dynamic, stored) = (predicate.dynamic, predicate.clauses().clone());
    let mut sources = Vec::new();
    for (clause_id, clause) in stored.iter() {
        let terms = clause.load(&mut m.store)?;
        let source = match &old {
            Some(old) if from != declared => state::source_form(&mut m.store, old, terms),
            _ => Some(terms).filter(|&[_, body]| m.store.args_of::<1>(body, functor::MODED).is_none()),
        };
        if let Some(source) = source {
            sources.push((m.store.compound(functor::NECK, &source), clause.origin));
            m.erase_clause(id, clause_id);
        }
    }
    if is_dynamic {
        define(m, module, from, |predicate| predicate.dynamic = false)?;
        define(m, module, to, |predicate| predicate.dynamic = true)?;
    }
    let origin = |place: Option<db::Origin>| place.map_or(Origin::Asserted(End::Back), Origin::File);
    sources.into_iter().try_for_each(|(clause, place)| add_clause(m, module, clause, origin(place)))
}

/// The pair form of a predicate that is named as it was declared; any other name stays as it is.
pub fn stored_functor(m: &Prolog, module: Atom, functor: Functor) -> Functor {
    m.db().declarations().declared(module, functor).map_or(functor, |(_, signature)| signature.pair_form())
}

/// A source clause as the database stores it, and the functor that it is stored under.
pub(super) fn stored_form(
    m: &mut Prolog,
    module: Atom,
    functor: Functor,
    clause: [Cell; 2],
) -> (Functor, [Cell; 2]) {
    let (store, db) = m.store_and_db();
    match db
        .declarations()
        .declared(module, functor)
        .filter(|(_, signature)| signature.pair_form() != functor)
    {
        Some((_, signature)) => (signature.pair_form(), state::stored_form(store, signature, clause)),
        None => (functor, clause),
    }
}

/// Checks the declarations and clauses of the file that has just been read, and erases the faulty clauses.
pub(super) fn check_file(m: &mut Prolog) -> Result<()> {
    let Some(load) = m.host.loading.stack.last_mut() else { return Ok(()) };
    let (file, declarations) = (load.file, std::mem::take(&mut load.declarations));
    let defined: Vec<_> = load.defined.iter().copied().collect();
    for (module, offset) in declarations {
        examine(m, offset, |m, directive| {
            let all = state::declarations_of(&m.store, only_argument(directive))
                .and_then(Result::ok)
                .unwrap_or_default();
            Ok(all.iter().filter_map(|declaration| check_declaration(m, module, declaration)).collect())
        })?;
    }
    let mut suspects = Vec::new();
    for (id, predicate) in defined.into_iter().filter_map(|id| Some((id, m.db().predicate(id)?))) {
        for (clause_id, clause) in
            predicate.clauses().iter().filter(|(_, clause)| state::may_be_used(m.db(), clause))
        {
            let origin = clause.origin.filter(|origin| origin.file == file);
            suspects.extend(
                origin.map(|origin| (origin.offset, predicate.key.module, id, clause_id, clause.clone())),
            );
        }
    }
    suspects.sort_by_key(|&(offset, ..)| offset);
    for (offset, module, predicate, id, clause) in suspects {
        let (heap_top, trail_top) = (m.store.heap_top(), m.store.trail_top());
        if is_faulty(m, module, &clause, offset as usize)? {
            m.erase_clause(predicate, id);
        }
        m.store.undo_to(heap_top, trail_top);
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
    examine(m, offset, |m, term| {
        let (_, functor, clause) = split_clause(&mut m.store, module, term)?;
        let (_, clause) = stored_form(m, module, functor, clause);
        Ok(mistakes(m, clause))
    })
}

fn check_declaration(m: &mut Prolog, module: Atom, declaration: &Declaration) -> Option<Mistake> {
    let mistake = state::check_declaration(&m.store, m.db().declarations(), declaration);
    let &Declaration::Mode { head, declared, .. } = declaration else { return mistake };
    let pair_form = stored_functor(m, module, declared);
    let is_by_hand =
        |clause: &Clause| pair_form != declared && !clause.functors().any(|f| f == functor::MODED);
    match m.db().find(module, pair_form).filter(|(_, found)| found.is_defined()) {
        Some((_, found))
            if found.dynamic || !found.clauses().iter().any(|(_, clause)| is_by_hand(clause)) =>
        {
            mistake
        }
        Some((id, _)) => {
            m.erase_clauses(id, is_by_hand);
            Some(Problem::PairFormByHand(pair_form).at(head))
        }
        None => {
            m.edit(|db| db.declare(|all| all.remove_signature(module, declared)));
            Some(Problem::NoClauses(declared).at(head))
        }
    }
}
