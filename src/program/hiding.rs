//! Keeping the host from changing what a loaded rule means, by a predicate that hides one of the library's.

use super::autoload;
use super::catalogue::{exporter, gives_way};
use super::define::refusal;
use crate::db::Clause;
use crate::error::Result;
use crate::system::Prolog;
use crate::term::names::atom;
use crate::term::{Atom, Cell, Functor};

/// What the clauses of a program do with a name.
#[derive(Default)]
struct Mentions {
    /// It is a goal or a closure, as far as its place shows.
    is_called: bool,
    is_data: bool,
    /// Whether some goal is known only at run time, so that any data may be called.
    calls_data: bool,
}

/// Raises an error if a new predicate of `user` would take calls that now go to the library or a built-in.
pub(super) fn check_hiding(m: &mut Prolog, functor: Functor) -> Result<()> {
    if let Some(file) =
        exporter(m.store.text(functor.name()), functor.arity()).filter(|file| gives_way(file.name))
        && !m.db().modules().iter().any(|(_, module)| module.libraries.contains(&file.name))
    {
        return Ok(());
    }
    autoload(m, atom::USER, functor)?;
    let db = m.db();
    let is_provided = match db.resolve(atom::USER, functor) {
        Some((_, found)) => db.is_library(found.key.module),
        None => db.builtin(functor).is_some() || crate::compile::is_known(functor),
    };
    if !is_provided {
        return Ok(());
    }
    let looks_in_user = |module| {
        let stop = |place, _| (place == atom::USER || db.find(place, functor).is_some()).then_some(place);
        db.search((module, functor), stop) == Some(atom::USER)
    };
    let exposed: Vec<_> = db.predicates().filter(|it| looks_in_user(it.key.module)).cloned().collect();
    let mut mentions = Mentions::default();
    for predicate in exposed {
        for (_, clause) in predicate.clauses().iter() {
            mentions.note(m, predicate.key.module, clause, functor)?;
        }
    }
    if mentions.is_called || mentions.is_data && mentions.calls_data {
        let why =
            "a loaded rule may call the library's; choose another name, or declare it dynamic in the program";
        return Err(refusal(m, functor).because(why));
    }
    Ok(())
}

impl Mentions {
    fn note(&mut self, m: &mut Prolog, module: Atom, clause: &Clause, wanted: Functor) -> Result<()> {
        let mark = m.store.mark();
        let [head, body] = clause.load(&mut m.store)?;
        m.load_callees(module, body)?;
        // A closure may lack any of the arguments.
        let is_it = |term: Cell| {
            let found = m.store.callable(m.store.strip_module(module, term).1);
            found.is_some_and(|(found, _)| found.name() == wanted.name() && found.arity() <= wanted.arity())
        };
        self.is_data |= m.store.any_subterm(head, is_it) || m.store.any_subterm(body, is_it);
        self.is_called |= is_it(body);
        m.store.any_subterm(body, |part| {
            let Some((functor, args)) = m.store.callable(part) else { return false };
            let kinds = m.db().argument_kinds(module, functor).unwrap_or_default();
            for (&arg, _) in args.iter().zip(kinds.iter()).filter(|(_, kind)| kind.needs_module()) {
                self.is_called |= is_it(arg);
                self.calls_data |= m.store.strip_module(module, arg).1.is_var();
            }
            false
        });
        m.store.release(mark);
        Ok(())
    }
}
