//! The ways into a predicate: the code that a call is linked to.

use std::sync::Arc;

use super::definition::{Body, Definition, compile};
use super::known::is_inline;
use super::vouching::vouch;
use super::wrappers;
use crate::code::{Code, Instruction, PredicateId, Register, verified};
use crate::db::{Clause, Compiled, Database, Entry, Inquiry, Key, Mode, Pass, Passing, Predicate};
use crate::error::Result;
use crate::goals::{Mentions, MetaArg};
use crate::state::{self, Ownership, Style, Translator};
use crate::term::names::{atom, functor};
use crate::term::{Atom, Cell, Functor, Store};

/// A static predicate with more clauses is not compiled whole. It runs as a dynamic one does, with
/// indexes that are built on demand.
const MOST_COMPILED_CLAUSES: usize = 200;

/// The predicates whose calls go to `'$debug'/1`. Others run the same code as ever.
#[derive(Default)]
pub struct Watch {
    pub all: bool,
    pub spied: Vec<Functor>,
}

/// Whether a call looks a predicate's clauses up, and each rule has code of its own.
pub fn is_stored(predicate: &Predicate) -> bool {
    predicate.dynamic || predicate.clauses().len() > MOST_COMPILED_CLAUSES
}

/// The compiler's part in linking. The heap is used as scratch space.
pub struct Entries<'a> {
    pub store: &'a mut Store,
    pub db: &'a mut Database,
    pub watch: &'a Watch,
}

fn stub(module: Atom, functor: Functor, instructions: Vec<Instruction>) -> Arc<Compiled> {
    Arc::new(Compiled {
        code: verified(Code::stub(module, functor, instructions)),
        assumptions: Box::default(),
    })
}

impl Entries<'_> {
    /// What a call means, unless it is undefined.
    pub fn code_for(&mut self, key: Key) -> Result<Option<Arc<Compiled>>> {
        let (Key { module, functor, entry, passing }, arity) = (key, key.functor.arity() as u16);
        match self.allowed_passing(key) {
            None => return Ok(None),
            Some(allowed) if allowed != passing => {
                return compile(self.store, self.db, key, |store, _| {
                    Ok(wrappers::sharing(store, key, allowed))
                })
                .map(Some);
            }
            Some(_) => {}
        }
        let instruction = match functor {
            _ if entry == Entry::Transparent => Instruction::CallTransparent { module },
            _ if let Some((id, predicate)) = self.db.resolve(module, functor) => {
                let predicate = predicate.clone();
                return self.way_in(key, id, &predicate).map(Some);
            }
            _ if !passing.is_plain() => {
                let put = Instruction::PutConst { to: Register(arity), value: passing.to_cell() };
                return Ok(Some(stub(
                    module,
                    functor,
                    vec![put, Instruction::CallPassing { extra: arity - 1, module }],
                )));
            }
            _ if functor.name() == atom::CALL && arity > 0 => {
                Instruction::CallGoal { extra: arity - 1, module }
            }
            functor::PASSING => Instruction::CallPassing { extra: 0, module },
            functor::UNWRAPPED => Instruction::CallUnwrapped { module },
            functor::LOOP => Instruction::CallLoop { module },
            _ if let Some(builtin) = self.db.builtin(functor) => {
                Instruction::CallBuiltin { id: builtin.id, arity, module }
            }
            // What compiles to instructions is called through the clause `Goal :- Goal`.
            _ if is_inline(functor) => {
                let itself =
                    |store: &mut Store, _: Inquiry| Ok(Definition::single([store.most_general(functor); 2]));
                return compile(self.store, self.db, key, itself).map(Some);
            }
            _ => return Ok(None),
        };
        Ok(Some(stub(module, functor, vec![instruction])))
    }

    /// As much of a call's way of passing arrays as its callee can keep to, unless that is undefined. Only compiled
    /// clauses can, and `call/N` for them. A goal argument gets a module around it, so it is shared.
    fn allowed_passing(&self, call: Key) -> Option<Passing> {
        let (Key { module, functor, passing, .. }, db) = (call, &*self.db);
        let allows: Vec<bool> = match db.resolve(module, functor) {
            _ if passing.is_plain() || call.entry != Entry::Public => return Some(passing),
            Some((_, it)) if is_stored(it) || self.is_watched(module, it.key) => Vec::new(),
            Some((_, it)) if db.declarations().transparent.contains(&(it.key.module, it.key.functor)) => {
                Vec::new()
            }
            Some((_, it)) if wrappers::Wrapping::of(db, it.key).is_some() => Vec::new(),
            Some((_, it)) => match self.argument_kinds(it) {
                Some(kinds) => kinds.iter().map(|kind| !kind.needs_module()).collect(),
                None => return Some(passing),
            },
            None if functor.name() == atom::CALL => (0..functor.arity()).map(|n| n > 0).collect(),
            None if db.builtin(functor).is_some() || is_inline(functor) => Vec::new(),
            None => return None,
        };
        let each = passing.each(functor.arity()).enumerate();
        let each = each.map(|(n, pass)| if allows.get(n) == Some(&true) { pass } else { Pass::Shared });
        Some(Passing::of(&each.collect::<Vec<_>>()))
    }

    /// Those of a predicate with modes may have been declared for the form that source text calls.
    fn argument_kinds(&self, predicate: &Predicate) -> Option<Arc<[MetaArg]>> {
        let (_, signature) =
            match self.db.declarations().pair_form(predicate.key.module, predicate.key.functor) {
                Some(found) if predicate.meta.is_none() => found,
                _ => return predicate.meta.clone(),
            };
        let each =
            state::meta_args((&*self.db).into(), signature).into_iter().zip(signature.parameters.iter());
        let pairs =
            each.flat_map(|(kind, it)| [Some(kind), (it.mode == Mode::InOut).then_some(MetaArg::Data("-"))]);
        Some(pairs.flatten().collect::<Arc<[MetaArg]>>()).filter(|kinds| !kinds.is_empty())
    }

    fn way_in(&mut self, call: Key, id: PredicateId, predicate: &Predicate) -> Result<Arc<Compiled>> {
        let own @ Key { functor, .. } = predicate.key;
        if self.is_watched(call.module, own) {
            compile(self.store, self.db, call, |store, db| Ok(wrappers::watching(store, db, call, own)))
        } else if let Some(meta) = self.argument_kinds(predicate).filter(|_| call.entry == Entry::Public) {
            let goals = meta.iter().enumerate().filter(|(_, arg)| arg.needs_module());
            let qualify =
                goals.map(|(n, _)| Instruction::Qualify { arg: Register(n as u16), module: call.module });
            let direct = self.db.id(Key { entry: Entry::Direct, passing: call.passing, ..own });
            let execute = Instruction::Execute { predicate: direct, arity: functor.arity() as u16 };
            Ok(stub(call.module, functor, qualify.chain([execute]).collect()))
        } else if call.module != own.module
            && self.db.declarations().transparent.contains(&(own.module, functor))
        {
            compile(self.store, self.db, call, |store, _| Ok(wrappers::in_context(store, call, own)))
        } else if let Some(wrapping) =
            wrappers::Wrapping::of(self.db, own).filter(|_| call.entry != Entry::Unwrapped)
        {
            compile(self.store, self.db, own, |store, db| wrapping.definition(store, db, own))
        } else {
            self.clauses_code(id, predicate, call.passing)
        }
    }

    /// The library's calls of its own predicates are not watched, and neither are internal or tabled ones.
    fn is_watched(&self, caller: Atom, callee: Key) -> bool {
        (self.watch.all || self.watch.spied.contains(&callee.functor))
            && !(self.db.is_library(caller) && self.db.is_library(callee.module))
            && !self.store.text(callee.functor.name()).starts_with('$')
            && self.db.declarations().answer_modes(callee.module, callee.functor).is_none()
    }

    pub fn clauses_code(
        &mut self,
        id: PredicateId,
        predicate: &Predicate,
        passing: Passing,
    ) -> Result<Arc<Compiled>> {
        let cache = Some(&predicate.clauses().code).filter(|_| !is_stored(predicate));
        if let Some(code) = cache.and_then(|cache| self.db.current(cache, passing)) {
            return Ok(code);
        }
        let code = compile(self.store, self.db, Key { passing, ..predicate.key }, |store, db| {
            definition(store, db, id, predicate, passing)
        })?;
        Ok(if let Some(cache) = cache { self.db.keep(cache, passing, code) } else { code })
    }

    /// The code of one rule of a predicate that is stored.
    pub fn rule_code(&mut self, key: Key, clause: &Clause) -> Result<Arc<Compiled>> {
        let code = compile(self.store, self.db, key, |store, db| {
            let mut mentions = Mentions::default();
            let plain = plain_clause(store, db, key, clause, &mut mentions)?;
            Ok(Definition { origins: vec![clause.origin()], mentions, ..Definition::single(plain) })
        })?;
        Ok(if let Some(cache) = clause.code() { self.db.keep(cache, key.passing, code) } else { code })
    }
}

/// The procedure that a predicate compiles to, as text. `show` writes a term.
pub fn procedure_text(
    store: &mut Store,
    db: &Database,
    (id, predicate): (PredicateId, &Predicate),
    show: &dyn Fn(&Store, Cell) -> String,
) -> Result<Option<String>> {
    let procedure = definition(store, db.into(), id, predicate, Passing::default())?.procedure(
        store,
        db.into(),
        predicate.key,
        false,
    );
    Ok(procedure.ok().map(|procedure| procedure.print(store, show)))
}

fn definition(
    store: &mut Store,
    db: Inquiry,
    id: PredicateId,
    predicate: &Predicate,
    passing: Passing,
) -> Result<Definition> {
    let (Key { module, functor, .. }, clauses, is_stored) =
        (predicate.key, predicate.clauses(), is_stored(predicate));
    let prologue = state::prologue(store, db, module, functor);
    let mut mentions = Mentions::default();
    let plain = clauses
        .iter()
        .map(|(_, clause)| plain_clause(store, db, Key { passing, ..predicate.key }, clause, &mut mentions));
    let body = if is_stored { Body::Stored(id) } else { Body::Clauses(plain.collect::<Result<_>>()?) };
    let named = if is_stored { usize::from(prologue.is_some()) } else { clauses.len() };
    let origins = clauses.iter().take(named).map(|(_, clause)| clause.origin()).collect();
    Ok(Definition { prologue, body, origins, shown_as: None, mentions, is_whole: !is_stored })
}

/// A copy of a stored clause, as the engine runs it.
fn plain_clause(
    store: &mut Store,
    db: Inquiry,
    key: Key,
    clause: &Clause,
    mentions: &mut Mentions,
) -> Result<[Cell; 2]> {
    let mut terms = clause.load_noting(store, mentions)?;
    if state::may_be_used(store, db, clause) {
        let translation = Translator::new(store, db, key.module, Style::InPlace).clause(terms);
        translation.sources.iter().for_each(|&(made, goal)| mentions.inherit(store, made, goal));
        terms = translation.into_clause(store)?;
    }
    if !clause.is_fact()
        && let Some((secret, db)) = db.vouching_key(key.module, key.functor)
    {
        terms[1] = vouch(store, db, secret, key.module, terms[1]).unwrap_or(terms[1]);
    }
    let mut ownership = Ownership::new(store, db, key.module);
    let (terms, sources) = (ownership.clause(terms, key.passing), ownership.sources);
    sources.into_iter().for_each(|(made, goal)| mentions.inherit(store, made, goal));
    Ok(terms)
}
