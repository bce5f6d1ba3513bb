//! Taking in `mode`, `type` and `const`. Each holds for its whole file, until that is loaded again.

use std::sync::Arc;

use super::checks::{check_clauses, current_offset, examine, only_argument};
use super::clauses::{add_clause, origin};
use crate::db::{Constant, Signature};
use crate::error::Result;
use crate::program::{check_modifiable, define, directive_of, split_clause};
use crate::state::{self, Declaration, Problem, Refusal};
use crate::syntax::Reader;
use crate::system::{Declared, Prolog, syntax_of};
use crate::term::names::{atom, functor};
use crate::term::{Atom, Cell, Functor};

/// A declaration as it was read, or why it cannot hold.
type Candidate = std::result::Result<Declaration, Refusal>;

/// Takes in a directive if it is a declaration. Returns whether it was.
pub(super) fn declare(m: &mut Prolog, module: Atom, directive: Cell) -> Result<bool> {
    if m.store.is_iso()
        || state::declarations_of(&m.store, module, only_argument(&m.store, directive)).is_none()
    {
        return Ok(false);
    }
    let offset = current_offset(m);
    examine(m, offset, directive, |m, directive| {
        let mut mistakes = Vec::new();
        for candidate in
            state::declarations_of(&m.store, module, only_argument(&m.store, directive)).unwrap_or_default()
        {
            match admit(m, module, candidate) {
                Ok(declaration) => {
                    let is_repeated = take_in(m, module, &declaration, offset)?;
                    mistakes.extend(is_repeated.then(|| Problem::DeclaredAgain.at(declaration.subject())));
                }
                Err(Refusal { name, mistake }) => {
                    m.system.loading.stack.last_mut().into_iter().for_each(|load| load.refused.push(name));
                    mistakes.push(mistake);
                }
            }
        }
        Ok(mistakes)
    })?;
    let text = m.store.save(directive)?;
    if let Some(load) = m.system.loading.stack.last_mut() {
        load.declarations.push((module, offset, text));
    }
    Ok(true)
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

/// Makes the declaration at an offset hold. Returns whether it replaces an earlier one of this file.
fn take_in(m: &mut Prolog, module: Atom, declaration: &Declaration, offset: usize) -> Result<bool> {
    let declared = match *declaration {
        Declaration::Type { name, ref kind, .. } => {
            m.edit(|db| db.declare(|all| all.types.insert(module, name, kind.clone())));
            Declared::Type(module, name)
        }
        Declaration::Const { name, ref kind, value, .. } => {
            if m.db().declarations().constant_names.find(module, name).is_ok_and(|(owner, _)| owner == module)
                && let Some((old, _)) = m.db().find(module, Functor::new(name, 1))
            {
                m.erase_clauses(old, |_| true);
            }
            let fact = m.store.compound(Functor::new(name, 1), &[value]);
            add_clause(m, module, fact, origin(m))?;
            let constant = Constant { value: Arc::new(m.store.save(value)?), kind: kind.clone() };
            m.edit(|db| db.declare(|all| all.add_constant(module, name, constant)));
            Declared::Const(module, name)
        }
        Declaration::Mode { declared, ref parameters, .. } => {
            declare_modes(m, Signature { module, declared, parameters: parameters.clone() })?;
            Declared::Mode(module, declared)
        }
    };
    let Some(file) = m.system.loading.stack.last().map(|load| load.file) else { return Ok(false) };
    let old = Arc::make_mut(&mut m.system.loading.declared).insert(declared, (file, offset));
    Ok(old.is_some_and(|(old_file, old_offset)| old_file == file && old_offset < offset))
}

/// Records a signature, and stores again the clauses that came before it.
pub(super) fn declare_modes(m: &mut Prolog, signature: Signature) -> Result<()> {
    let Signature { module, declared, .. } = signature;
    let old = m.db().declarations().declared(module, declared).map(|(_, old)| old.clone());
    if old.as_ref() == Some(&signature) {
        return Ok(());
    }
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
    sources.into_iter().try_for_each(|(clause, place)| add_clause(m, module, clause, place))
}

/// Makes ready for a directive that runs the program: the declarations further down hold already, and the
/// faulty clauses so far are gone.
pub(super) fn before_directive(m: &mut Prolog, module: Atom, goal: Cell) -> Result<()> {
    let Some(load) = m.system.loading.stack.last().filter(|_| !m.store.is_iso() && !is_setting(m, goal))
    else {
        return Ok(());
    };
    let start = load.span.start;
    let settled = match load.settled {
        Some(settled) => settled,
        None if may_use_state(&load.source.text) => look_ahead(m, module)?,
        None => usize::MAX,
    };
    m.system.loading.stack.last_mut().into_iter().for_each(|load| load.settled = Some(settled));
    if start >= settled { check_clauses(m) } else { Ok(()) }
}

/// A quick test that spares most plain programs a second reading.
fn may_use_state(text: &str) -> bool {
    let declares =
        |rest: &str| ["mode", "type", "const"].iter().any(|word| rest.trim_start().starts_with(word));
    text.contains(":=") || text.split(":-").any(declares)
}

/// Whether a directive may change how the clauses around it are read or translated.
fn is_setting(m: &Prolog, goal: Cell) -> bool {
    const SETTINGS: &str = "op set_prolog_flag dynamic discontiguous table meta_predicate module use_module reexport ensure_loaded consult include encoding";
    let name = m.store.callable(goal).map(|(functor, _)| m.store.text(functor.name()));
    m.store.deref(goal).tag() == crate::term::Tag::List || SETTINGS.split(' ').any(|own| Some(own) == name)
}

/// Takes in the declarations in the rest of the file. Each is taken again in its turn, which reports any
/// mistake. Returns the offset after which nothing can change what a clause means.
fn look_ahead(m: &mut Prolog, module: Atom) -> Result<usize> {
    let Some(load) = m.system.loading.stack.last() else { return Ok(0) };
    let (source, mut offset, mut settled) = (load.source.clone(), load.span.start, 0);
    let (mut open_blocks, syntax) = (load.branches.len(), syntax_of(m, module));
    loop {
        let mark = m.store.mark();
        let mut reader = Reader::of_source(&source, offset);
        let is_neutral = match reader.read(&mut m.store, &syntax) {
            Ok(Some(read)) if read.term != atom::END_OF_FILE.cell() => {
                open_blocks = open_blocks.saturating_add_signed(nesting(m, read.term));
                open_blocks == 0 && preview(m, module, read.term, read.span.start)?
            }
            Ok(_) => return Ok(settled),
            Err(error) if error.exhausted.is_some() => return Err(error.into()),
            Err(_) => false,
        };
        offset = reader.offset();
        settled = if is_neutral { settled } else { offset };
        m.store.release(mark);
    }
}

/// Whether a term opens or closes a block whose declarations may be skipped, belong to another module, or be
/// in another encoding.
fn nesting(m: &Prolog, term: Cell) -> isize {
    let goal = directive_of(&m.store, term).and_then(|goal| m.store.callable(goal));
    match goal.map(|(functor, _)| m.store.text(functor.name())) {
        Some("if" | "begin_tests" | "encoding") => 1,
        Some("endif" | "end_tests") => -1,
        _ => 0,
    }
}

/// Takes in a term if it is a declaration. Returns whether its own turn will leave other clauses as they are.
fn preview(m: &mut Prolog, module: Atom, term: Cell, offset: usize) -> Result<bool> {
    let Some([goal]) = m.store.args_of(term, Functor::new(atom::NECK, 1)) else {
        return Ok(
            !split_clause(&mut m.store, module, term).is_ok_and(|(_, head, _)| state::is_keyword(head))
        );
    };
    let mut is_neutral = !is_setting(m, goal);
    for candidate in state::declarations_of(&m.store, module, goal).unwrap_or_default() {
        match admit(m, module, candidate) {
            Ok(declaration) => _ = take_in(m, module, &declaration, offset)?,
            Err(_) => is_neutral = false,
        }
    }
    Ok(is_neutral)
}
