//! Sealing a program: finding what its clauses depend on.

use std::sync::Arc;

use foldhash::HashSet;

use crate::compile::{Watch, vouch};
use crate::db::{Clause, Predicate, Seal, Sealing};
use crate::error::Result;
use crate::system::Prolog;
use crate::term::names::{atom, functor};
use crate::term::{Atom, Opaque};

/// The predicates that read what is stored under their first argument.
const READERS: [&str; 7] =
    ["b_getval", "nb_getval", "nb_current", "current_prolog_flag", "recorded", "flag", "get_flag"];

/// Seals all that the program has. If it has been sealed before, what has come since is sealed too.
pub fn seal(m: &mut Prolog) {
    let mut seal = m.db().seal().cloned().unwrap_or_else(|| Seal {
        key: m.store.atoms.intern_opaque(&Opaque(Arc::new(()))),
        open_module: atom::USER,
        modules: HashSet::default(),
        vacant_modules: HashSet::default(),
        names_read: Some(HashSet::default()),
    });
    let is_sealed = |it: &&Predicate| it.is_defined() && !m.db().is_library(it.key.module);
    let predicates: Vec<Predicate> = m.db().predicates().filter(is_sealed).cloned().collect();
    let declared = m.db().modules().iter().map(|(name, _)| name);
    seal.modules.extend(declared.chain(predicates.iter().map(|it| it.key.module)).chain([atom::USER]));
    // Whether a goal is passed on safely depends on whether its taker is sealed.
    predicates.iter().for_each(|it| set_sealing(m, it, Sealing::Sealed));
    for predicate in &predicates {
        for (_, clause) in predicate.clauses().iter() {
            // Only a clause that cannot run is faulty here.
            if survey(m, &mut seal, predicate.key.module, clause).unwrap_or(false) {
                set_sealing(m, predicate, Sealing::Writer);
            }
        }
    }
    let base = std::mem::replace(&mut seal.open_module, atom::NIL);
    let mut names =
        (1..).map(|n| m.store.intern(&if n == 1 { "tenant".into() } else { format!("tenant_{n}") }));
    seal.open_module = names.find(|&name| !seal.covers(name)).unwrap_or(base);
    m.edit(|db| db.set_seal(seal, base));
    m.watch(Watch::default());
    m.program.sealed_quotes = Some(m.program.syntax.quotes());
    m.program.flags.seal();
    m.program.tries.seal();
    Arc::make_mut(&mut m.program.loaded.files).values_mut().for_each(|file| file.is_sealed = true);
}

fn set_sealing(m: &mut Prolog, Predicate { key, .. }: &Predicate, sealing: Sealing) {
    m.edit(|db| db.define(key.module, key.functor).1.sealing = sealing);
}

/// Notes the modules that a clause names and the keys that it reads. Returns whether it has a goal to vouch for.
fn survey(m: &mut Prolog, seal: &mut Seal, module: Atom, clause: &Clause) -> Result<bool> {
    if clause.is_fact() && !clause.functors().any(|it| it == functor::COLON) {
        return Ok(false);
    }
    let mark = m.store.mark();
    let [_, written] = clause.load(&mut m.store)?;
    m.load_callees(module, written)?;
    let terms @ [_, body] = m.read_clause(module, clause)?;
    let whole = m.store.list(&terms);
    let (store, db) = m.store_and_db();
    for (called, args) in store.subterms(whole).filter_map(|part| store.callable(part)) {
        let Some(first) = args.first().map(|&first| store.deref(first)) else { continue };
        let is_provided = || {
            db.resolve(module, called)
                .map_or(db.builtin(called).is_some(), |(_, it)| db.is_library(it.key.module))
        };
        if called == functor::COLON {
            seal.vacant_modules.extend(first.as_atom());
        } else if READERS.contains(&store.text(called.name())) && is_provided() {
            match (store.callable(first), &mut seal.names_read) {
                (Some((key, _)), Some(names)) => _ = names.insert(key.name()),
                (_, names) => *names = None,
            }
        }
    }
    let writes = vouch(store, db, seal.key, module, body).is_some();
    m.store.release(mark);
    Ok(writes)
}
