//! The listing that `vm_list/1` prints.

use crate::builtins::text::atoms::unify_text;
use crate::code::{BuiltinId, Names, PredicateId, listing};
use crate::compile::procedure_text;
use crate::db::Key;
use crate::error::Result;
use crate::syntax::{WriteOptions, write_term};
use crate::system::{Builtin, Prolog, show};
use crate::term::{Atom, Cell, Functor, Store, Stored};

pub const BUILTINS: &[Builtin] = &[
    test!(
        "$procedure(:Head, -Text)",
        procedure,
        "Text shows what Head's predicate is before it is instructions."
    ),
    test!(
        "$instructions(:Head, -Text)",
        instructions,
        "Text lists the code of Head's predicate. If that runs from stored clauses, the code of each rule follows."
    ),
];

fn instructions(m: &mut Prolog, [head, text]: [Cell; 2]) -> Result<bool> {
    let (module, head) = m.store.strip_module(m.module(), head);
    let Some((functor, _)) = m.store.callable(head) else { return Ok(false) };
    let blocks = m.code_of(module, functor)?;
    let blocks: Vec<_> =
        blocks.iter().map(|it| listing(&it.code, &mut Speller { m, module: it.code.module })).collect();
    unify_text(m, text, &blocks.join("\n"), Store::string)
}

fn procedure(m: &mut Prolog, [head, text]: [Cell; 2]) -> Result<bool> {
    let (module, head) = m.store.strip_module(m.module(), head);
    let Some((functor, _)) = m.store.callable(head) else { return Ok(false) };
    let Some((id, predicate)) = m.prepare(Key::new(module, functor))? else { return Ok(false) };
    let syntax = m.program.syntax.clone();
    let write = |store: &Store, term| {
        let mut text = String::new();
        _ = write_term(&mut text, store, &syntax, term, &WriteOptions::print());
        text
    };
    let (store, db) = m.store_and_db();
    let found = procedure_text(store, db, (id, &predicate), &write)?;
    found.map_or(Ok(false), |found| unify_text(m, text, &found, Store::string))
}

struct Speller<'m> {
    m: &'m mut Prolog,
    /// The module that needs no naming.
    module: Atom,
}

impl Names for Speller<'_> {
    fn constant(&mut self, value: Cell) -> String {
        show(self.m, value)
    }

    fn literal(&mut self, term: &Stored) -> String {
        let term = self.m.store.load(term);
        term.map_or_else(|_| "...".into(), |term| show(self.m, term))
    }

    fn functor(&mut self, functor: Functor) -> String {
        let indicator = self.m.store.indicator(functor);
        show(self.m, indicator)
    }

    fn predicate(&mut self, id: PredicateId) -> String {
        let Key { module, functor, .. } = self.m.db().key(id);
        let name = self.functor(functor);
        if module == self.module { name } else { format!("{}:{name}", self.constant(module.cell())) }
    }

    fn builtin(&mut self, id: BuiltinId) -> String {
        let (name, arity) = self.m.program.builtins[usize::from(id.0)].name_and_arity();
        let functor = Functor::new(self.m.store.intern(name), arity);
        self.functor(functor)
    }
}
