//! Taking in `mode`, `type` and `const`. Each holds for its whole file, until that is loaded again.

use std::sync::Arc;

use super::clauses::add_clause;
use super::items::Item;
use super::mistakes::report_mistakes;
use crate::db::{Clause, Constant, Origin, Reference, Signature};
use crate::error::Result;
use crate::program::{check_definable, check_modifiable, define, pass_on};
use crate::state::{self, Declaration, Numbers, Problem, Refusal};
use crate::system::{Declared, Load, Prolog, syntax_of};
use crate::term::names::functor;
use crate::term::{Atom, Cell, Functor};

/// A declaration as it was read, or why it cannot hold.
type Candidate = std::result::Result<Declaration, Refusal>;

/// Takes in the declaration in hand.
pub(super) fn declare(m: &mut Prolog, module: Atom, item: &Item) -> Result<()> {
    let Some(origin) = m.system.loading.stack.last().map(Load::origin) else { return Ok(()) };
    let (text, mut mistakes) = (m.store.save(item.term)?, Vec::new());
    for candidate in candidates(m, module, item.goal(&m.store), origin)? {
        match admit(m, module, candidate) {
            Ok(declaration) => {
                let is_repeated = take_in(m, module, &declaration, origin)?;
                mistakes.extend(is_repeated.then(|| Problem::DeclaredAgain.at(declaration.subject())));
            }
            Err(Refusal { name, mistake }) => {
                if let Some(whole) = m.system.loading.whole() {
                    whole.refused.push(name);
                }
                mistakes.push(mistake);
            }
        }
    }
    report_mistakes(m, item, mistakes);
    if let Some(whole) = m.system.loading.whole() {
        whole.declarations.push((module, origin, text));
    }
    Ok(())
}

/// Takes in a declaration before its turn, which will report any mistake. Returns whether all of it holds.
pub(super) fn declare_early(m: &mut Prolog, module: Atom, goal: Cell, origin: Origin) -> Result<bool> {
    let mut holds = true;
    for candidate in candidates(m, module, goal, origin)? {
        match admit(m, module, candidate) {
            Ok(declaration) => _ = take_in(m, module, &declaration, origin)?,
            Err(_) => holds = false,
        }
    }
    Ok(holds)
}

/// What a directive declares. One that computes with constants is kept, to be taken in again when all are known.
fn candidates(m: &mut Prolog, module: Atom, goal: Cell, origin: Origin) -> Result<Vec<Candidate>> {
    let (store, db) = m.store_and_db();
    let numbers = Numbers::of(store, db, module, goal);
    if numbers.may_change() {
        let text = m.store.save(goal)?;
        if let Some(whole) = m.system.loading.whole() {
            whole.computed.push((module, origin, text));
        }
    }
    Ok(state::declarations_of(&m.store, module, &numbers, goal).unwrap_or_default())
}

/// Gives the numbers in the file's declarations the values that its constants have by now.
pub(super) fn settle_numbers(m: &mut Prolog) -> Result<()> {
    let computed = m.system.loading.whole().map(|whole| std::mem::take(&mut whole.computed));
    for (module, origin, text) in computed.into_iter().flatten() {
        let goal = m.store.load(&text)?;
        declare_early(m, module, goal, origin)?;
    }
    Ok(())
}

/// Refuses a declaration whose name is taken.
fn admit(m: &mut Prolog, module: Atom, candidate: Candidate) -> Candidate {
    let declaration = candidate?;
    let (name, problem) = match &declaration {
        &Declaration::Const { name, .. } if syntax_of(m, module).ops.is_operator(name) => {
            (name, Problem::ConstantIsOperator)
        }
        &Declaration::Const { name, .. } if check_modifiable(m, module, Functor::new(name, 1)).is_err() => {
            (name, Problem::ConstantIsBuiltIn)
        }
        Declaration::Mode { declared, parameters, .. } => {
            let pair_form =
                Signature { module, declared: *declared, parameters: parameters.clone() }.pair_form();
            if check_modifiable(m, module, pair_form).is_ok() {
                return Ok(declaration);
            }
            (declared.name(), Problem::PairFormIsBuiltIn(pair_form))
        }
        _ => return Ok(declaration),
    };
    Err(Refusal { name, mistake: problem.at(declaration.subject()) })
}

/// Makes the declaration at a place hold. Returns whether it replaces an earlier one of this file.
fn take_in(m: &mut Prolog, module: Atom, declaration: &Declaration, origin: Origin) -> Result<bool> {
    let declared = match *declaration {
        Declaration::Type { name, ref kind, .. } => {
            m.edit(|db| db.declare_for_all(|all| all.types.insert(module, name, kind.clone())));
            Declared::Type(module, name)
        }
        Declaration::Const { name, ref kind, value, .. } => {
            if m.db().declarations().constant_names.find(module, name).is_ok_and(|(owner, _)| owner == module)
                && let Some((old, _)) = m.db().find(module, Functor::new(name, 1))
            {
                m.erase_clauses(old, |_| true);
            }
            let value = value.of_type(m.db().declarations(), kind);
            let fact = m.store.compound(Functor::new(name, 1), &[value]);
            add_clause(m, module, fact, Some(origin))?;
            let constant = Constant { value: Arc::new(m.store.save(value)?), kind: kind.clone() };
            m.edit(|db| db.declare(name, |all| all.add_constant(module, name, constant)));
            Declared::Const(module, name)
        }
        Declaration::Mode { declared, ref parameters, .. } => {
            check_definable(m, module, declared)?;
            declare_modes(m, Signature { module, declared, parameters: parameters.clone() })?;
            pass_on(m, module, declared);
            Declared::Mode(module, declared)
        }
    };
    let (file, offset) = (origin.file, origin.offset as usize);
    let old = Arc::make_mut(&mut m.program.loaded.declared).insert(declared, (file, offset));
    Ok(old.is_some_and(|(old_file, old_offset)| old_file == file && old_offset < offset))
}

/// Has the facts checked that the file has given a predicate which is about to get modes, unless they are due already.
fn note_facts(m: &mut Prolog, module: Atom, functor: Functor) {
    let Some((predicate, found)) = m.db().find(module, functor) else { return };
    let is_new = |clause: &Clause| clause.is_fact() && !state::may_be_used(&m.store, m.db(), clause);
    let facts = found.clauses().iter().filter(|(_, clause)| clause.origin().is_some() && is_new(clause));
    let facts: Vec<Reference> = facts.map(|(id, _)| Reference { predicate, id }).collect();
    if let Some(whole) = m.system.loading.whole().filter(|whole| whole.defined.contains(&predicate)) {
        whole.unchecked.extend(facts);
    }
}

/// Records a signature, and stores again the clauses that came before it.
pub(super) fn declare_modes(m: &mut Prolog, signature: Signature) -> Result<()> {
    let Signature { module, declared, .. } = signature;
    let old = m.db().declarations().declared(module, declared).map(|(_, old)| old.clone());
    if old.as_ref() == Some(&signature) {
        return Ok(());
    }
    let (from, to) = (old.as_ref().map_or(declared, Signature::pair_form), signature.pair_form());
    note_facts(m, module, declared);
    m.edit(|db| db.declare(declared.name(), |all| all.add_signature(signature)));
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
            sources.push((m.store.compound(functor::NECK, &source), clause.origin()));
            m.erase_clause(id, clause_id);
        }
    }
    if is_dynamic {
        define(m, module, from, |predicate| predicate.dynamic = false)?;
        define(m, module, to, |predicate| predicate.dynamic = true)?;
    }
    sources.into_iter().try_for_each(|(clause, place)| add_clause(m, module, clause, place))
}
