//! A predicate in plain Prolog, and the steps from it to code: lower, select, emit.

use std::sync::Arc;

use super::bytecode;
use super::ir::{self, Procedure, Rule, Terms, TooLarge};
use super::lower::{Compiler, Ending, Loop};
use super::select::{select, whole};
use crate::code::{MAX_PREDICATE_ARITY, Origin, PredicateId, Site, verified};
use crate::db::{Compiled, Database, Inquiry, Key, Questions};
use crate::error::{Exception, Result};
use crate::goals::Mentions;
use crate::term::names::atom;
use crate::term::{Atom, Cell, Functor, Store};

/// Each clause is a head and a body on the heap.
pub struct Definition {
    /// A clause of deterministic built-ins that runs before one of the others is picked.
    pub prologue: Option<[Cell; 2]>,
    pub body: Body,
    /// Where each clause was read. Empty for code that backtraces leave out.
    pub origins: Vec<Option<Origin>>,
    /// The predicate that backtraces name, if that is not the one which the code is named for.
    pub shown_as: Option<Functor>,
    pub mentions: Mentions,
    /// Whether these are all the clauses of the predicate that the code is named for.
    pub is_whole: bool,
}

pub enum Body {
    Clauses(Vec<[Cell; 2]>),
    /// The clauses are looked up at each call.
    Stored(PredicateId),
}

impl Definition {
    pub fn single(clause: [Cell; 2]) -> Definition {
        let (prologue, origins, shown_as, mentions) = Default::default();
        Definition {
            prologue,
            body: Body::Clauses(vec![clause]),
            origins,
            shown_as,
            mentions,
            is_whole: false,
        }
    }

    /// With `as_terms`, or if it is too large, a clause is kept as one term whose body is called.
    pub fn procedure(
        &mut self,
        store: &mut Store,
        db: Inquiry,
        key: Key,
        as_terms: bool,
    ) -> Result<Procedure, TooLarge> {
        let Key { module, functor, .. } = key;
        let site =
            |&origin| Site { functor: self.shown_as.unwrap_or(functor), origin, goal: None, caller: 0 };
        let sites = self.origins.iter().map(site).collect();
        let site = |clause: usize| if clause < self.origins.len() { clause as u32 + 1 } else { 0 };
        let is_plain = self.is_whole && db.with_plain_clauses(module, functor, |_| Some(())).is_some();
        let mut compiler = Compiler {
            store,
            db,
            key,
            terms: Terms::default(),
            mentions: &mut self.mentions,
            sites,
            loops: Vec::new(),
        };
        let prologue =
            self.prologue.map(|clause| compiler.lower(module, clause, site(0), Ending::FallThrough));
        let prologue = prologue.transpose()?.as_ref().map(whole);
        let body = match &self.body {
            &Body::Stored(predicate) => ir::Body::Stored(predicate),
            Body::Clauses(clauses) if functor.name() == atom::AGAIN => {
                compiler.loops.extend(clauses.first().map(|&clause| Loop { module, clause, site: site(0) }));
                ir::Body::Loop
            }
            Body::Clauses(clauses) => {
                let lower = |(number, &clause)| {
                    let rule = (!as_terms)
                        .then(|| compiler.lower(module, clause, site(number), Ending::Return).ok());
                    rule.flatten().map_or_else(|| compiler.lower_as_term(clause, site(number)), Ok)
                };
                let rules: Vec<Rule> = clauses.iter().enumerate().map(lower).collect::<Result<_, _>>()?;
                ir::Body::Selection(select(&mut compiler.terms, &rules, is_plain.then_some(key)))
            }
        };
        let loops = compiler.lower_loops()?.iter().map(whole).collect();
        Ok(Procedure { key, is_plain, terms: compiler.terms, prologue, body, loops, sites: compiler.sites })
    }
}

/// Compiles the clauses that `define` puts on the heap. Code that forks share may name only atoms that they share
/// too, so `define` must not make any.
pub fn compile(
    store: &mut Store,
    db: &mut Database,
    key: Key,
    define: impl FnOnce(&mut Store, Inquiry) -> Result<Definition>,
) -> Result<Arc<Compiled>> {
    if key.functor.arity() > MAX_PREDICATE_ARITY {
        return Err(Exception::representation("max_procedure_arity"));
    }
    let (heap_top, questions) = (store.heap_top(), Questions::default());
    let mut definition = define(store, Inquiry::noting(db, &questions))?;
    let mut attempt = |as_terms| {
        let procedure = definition.procedure(store, Inquiry::noting(db, &questions), key, as_terms)?;
        bytecode::emit(store, db, procedure)
    };
    let mut code = attempt(false).or_else(|TooLarge| attempt(true)).map_err(|TooLarge| {
        Exception::representation("clause_size").in_context(key.functor).because("a loop in it is too large")
    })?;
    let files = code.sites.iter().filter_map(|site| Some(site.origin?.file));
    let files = files.chain(definition.shown_as.map(Functor::name));
    let mut atoms: Vec<Atom> = store.atoms_since(heap_top).chain(code.atoms).chain(files).collect();
    atoms.sort_unstable();
    atoms.dedup();
    code.atoms = atoms.into();
    Ok(Arc::new(Compiled { code: verified(code), assumptions: questions.answered(db) }))
}
