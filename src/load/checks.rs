//! The load-time checks of in-place state.

use super::declare::{declare_modes, settle_numbers};
use super::items::Item;
use super::mistakes::{item_at, report_mistakes};
use crate::db::{Clause, Mode, Origin, Parameter, Reference, Signature, Type};
use crate::error::Result;
use crate::program::{plain_clause, split_clause, stored_form, stored_functor};
use crate::state::{self, Declaration, Mistake, Numbers, Problem, Refusal, Style, Translator};
use crate::system::{Prolog, syntax_of};
use crate::term::names::functor;
use crate::term::{Atom, Cell, Functor};

/// Checks the declarations and clauses of the file that has just been read, and erases the faulty clauses.
pub(super) fn check_file(m: &mut Prolog) -> Result<()> {
    settle_numbers(m)?;
    let Some(whole) = m.system.loading.whole() else { return Ok(()) };
    for (module, origin, text) in std::mem::take(&mut whole.declarations) {
        let directive = m.store.load(&text)?;
        let item = item_at(m, origin, directive);
        let (store, db) = m.store_and_db();
        let numbers = Numbers::of(store, db, module, item.term);
        let all = state::declarations_of(&m.store, module, &numbers, item.goal(&m.store)).unwrap_or_default();
        all.iter().flatten().try_for_each(|declaration| extend_to_nonterminal(m, module, declaration))?;
        let mistakes =
            all.iter().flat_map(|declaration| check_declaration(m, module, &numbers, declaration)).collect();
        report_mistakes(m, &item, mistakes);
    }
    check_clauses(m)
}

/// A clause that is still there, and may use state.
fn suspect(m: &Prolog, Reference { predicate, id }: Reference) -> Option<(Atom, &Clause)> {
    let found = m.db().predicate(predicate).filter(|found| found.clauses().is_live(id))?;
    Some((
        found.key.module,
        found.clauses().get(id).filter(|clause| state::may_be_used(&m.store, m.db(), clause))?,
    ))
}

/// Lets the unchecked clauses pass that do not use state. Returns whether any is left.
pub(super) fn keep_suspects(m: &mut Prolog) -> bool {
    let Some(whole) = m.system.loading.whole() else { return false };
    let mut unchecked = std::mem::take(&mut whole.unchecked);
    unchecked.retain(|&reference| suspect(m, reference).is_some());
    m.system.loading.whole().is_some_and(|whole| {
        whole.unchecked = unchecked;
        !whole.unchecked.is_empty()
    })
}

/// Checks the clauses that have been read since the last time, and erases the faulty ones.
pub(super) fn check_clauses(m: &mut Prolog) -> Result<()> {
    let Some(whole) = m.system.loading.whole() else { return Ok(()) };
    for reference in std::mem::take(&mut whole.unchecked) {
        let Some((module, clause)) = suspect(m, reference) else { continue };
        let (clause, mark) = (clause.clone(), m.store.mark());
        if let Some(origin) = clause.origin()
            && is_faulty(m, module, &clause, origin)?
        {
            m.erase_clause(reference.predicate, reference.id);
        }
        m.store.release(mark);
    }
    Ok(())
}

fn is_faulty(m: &mut Prolog, module: Atom, clause: &Clause, origin: Origin) -> Result<bool> {
    let mistakes_in = |m: &mut Prolog, clause: [Cell; 2]| {
        let (store, db) = m.store_and_db();
        Translator::new(store, db, module, Style::InPlace).clause(clause).mistakes
    };
    let mut stored = clause.load(&mut m.store)?;
    m.load_callees(module, stored[1])?;
    if mistakes_in(m, stored).is_empty() {
        return Ok(false);
    }
    let loaded = m.store.compound(functor::NECK, &stored);
    let mut item = item_at(m, origin, loaded);
    if item.term != loaded {
        let term = plain_clause(&mut m.store, item.term, &mut item.spans)?;
        let (_, functor, written) = split_clause(&mut m.store, module, term)?;
        (_, stored) = stored_form(m, module, functor, written);
    }
    let mistakes = mistakes_in(m, stored);
    Ok(report_mistakes(m, &item, mistakes))
}

/// The modes of a nonterminal may leave out the two arguments that its rules add.
fn extend_to_nonterminal(m: &mut Prolog, module: Atom, declaration: &Declaration) -> Result<()> {
    let Declaration::Mode { declared, parameters, .. } = declaration else { return Ok(()) };
    let extended = Functor::new(declared.name(), declared.arity() + 2);
    let own = m.db().find(module, stored_functor(m, module, *declared)).map(|(_, own)| own);
    let has_clauses = own.is_some_and(|own| own.is_defined() && own.key.functor != extended);
    if has_clauses
        || !m.system.loading.stack.last().is_some_and(|load| load.whole.nonterminals.contains(&extended))
    {
        return Ok(());
    }
    let text = Parameter { mode: Mode::Symbolic, kind: Type::Term };
    let parameters = parameters.iter().cloned().chain([text.clone(), text]).collect();
    m.edit(|db| db.declare(declared.name(), |all| all.remove_signature(module, *declared)));
    declare_modes(m, Signature { module, declared: extended, parameters })
}

fn check_declaration(
    m: &mut Prolog,
    module: Atom,
    numbers: &Numbers,
    declaration: &std::result::Result<Declaration, Refusal>,
) -> Vec<Mistake> {
    let Ok(declaration) = declaration else { return Vec::new() };
    let mut mistakes =
        state::check_declaration(&m.store, m.db().declarations(), module, numbers, declaration);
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
        m.edit(|db| db.declare(declared.name(), |all| all.remove_signature(module, declared)));
        m.system.loading.whole()?.refused.push(declared.name());
        return Some(Problem::NoClauses(declared));
    };
    let (_, first) = found.clauses().iter().find(|(_, clause)| !found.dynamic && is_by_hand(clause))?;
    let problem = Problem::PairFormByHand(pair_form, first.origin().map(|origin| origin.line));
    m.erase_clauses(id, is_by_hand);
    Some(problem)
}

/// The goal of a directive in plain Prolog, unless it has an error.
pub(super) fn directive_goal(m: &mut Prolog, module: Atom, item: &Item) -> Result<Option<Cell>> {
    let written = item.goal(&m.store);
    let goal = m.store.deref(written);
    if !state::is_mentioned(&m.store, m.db(), goal) {
        return Ok(Some(goal));
    }
    m.load_callees(module, goal)?;
    let (syntax, (store, db)) = (syntax_of(m, module), m.store_and_db());
    let translator =
        Translator::new(store, db, module, Style::InPlace).written_with(item.names.clone(), syntax);
    let mut translation = translator.query(written, &[], &[]);
    let (mistakes, goal) =
        (std::mem::take(&mut translation.mistakes), translation.into_goal(store, db, module, goal));
    Ok((!report_mistakes(m, item, mistakes)).then_some(goal))
}
