//! Putting the clause of a small predicate in place of a call.

use super::{Compiler, Context, Lowering, Task};
use crate::code::Site;
use crate::compile::ir::Op;
use crate::db::{Clause, Inquiry, Origin};
use crate::goals::may_cut;
use crate::state;
use crate::term::names::atom;
use crate::term::{Cell, Functor, Store};

/// The most subterms of a clause that is inlined, and of all those that are inlined in one clause.
const LARGEST: usize = 100;
pub(super) const ALLOWANCE: usize = 400;

/// A copy of the clause that a call means.
pub(super) struct Inlining {
    /// The arguments that are left to unify.
    pub pairs: Vec<[Cell; 2]>,
    pub body: Cell,
    pub site: u32,
}

/// The place of a call, as far as it decides which clauses may be put there.
#[derive(Clone, Copy)]
pub(super) struct Caller {
    origin: Option<Origin>,
    is_library: bool,
}

impl Caller {
    /// Only a clause of the same file is inlined, which changes when its caller does.
    pub fn may_take(self, store: &Store, db: Inquiry, clause: &Clause) -> bool {
        let is_near =
            clause.origin().zip(self.origin).map_or(self.is_library, |(its, own)| its.file == own.file);
        is_near && clause.cells() <= 2 * LARGEST && !state::may_be_used(store, db, clause)
    }
}

impl Lowering<'_, '_> {
    pub(super) fn caller(&self, context: Context) -> Option<Caller> {
        let Compiler { db, key, sites, .. } = &*self.compiler;
        let origin = Site::chain(sites, context.site).next()?.origin;
        (context.module == key.module && !self.checks_occurs)
            .then(|| Caller { origin, is_library: db.is_library(context.module) })
    }

    /// Lowers a call as the clause that it means. Returns whether it did.
    pub(super) fn inline(&mut self, functor: Functor, args: &[Cell], context: Context) -> bool {
        let Some(Inlining { pairs, body, site }) = self.inlining(functor, args, context) else {
            return false;
        };
        let shortcut = self.start_shortcut(functor, args, context);
        self.site = site;
        let cut = self.new_var();
        if self.compiler.store.any_subterm(body, |part| part == atom::CUT.cell()) {
            self.emit(Op::MarkChoice { level: cut });
        }
        pairs.iter().for_each(|&[arg, formal]| self.emit(Op::Unify(arg, formal)));
        self.then([Task::Goal(body, Context { cut, site, ..context }), Task::EndShortcut(shortcut, context)]);
        true
    }

    pub(super) fn inlining(&mut self, functor: Functor, args: &[Cell], context: Context) -> Option<Inlining> {
        let caller = self.caller(context)?;
        let Compiler { store, db, mentions, sites, .. } = &mut *self.compiler;
        if Site::chain(sites, context.site).any(|site| site.functor == functor) {
            return None;
        }
        let (origin, [head, body]) = db.with_plain_clauses(context.module, functor, |clauses| {
            let (_, clause) = clauses.iter().next().filter(|_| clauses.len() == 1)?;
            if !caller.may_take(store, *db, clause) {
                return None;
            }
            let [head, body] = clause.load_noting(store, mentions).ok()?;
            let size = store.subterms(head).chain(store.subterms(body)).take(LARGEST + 1).count();
            let is_barred = |part| store.is_struct(part, functor) || part == atom::DOLLAR.cell();
            if size > LARGEST.min(self.allowance) || store.any_subterm(body, is_barred) {
                return None;
            }
            self.allowance -= size;
            Some((clause.origin(), [head, body]))
        })?;
        let site = self.compiler.site(Site { functor, origin, goal: None, caller: context.site });

        let (_, formals) = self.parts(head)?;
        let (store, mut pairs) = (&mut *self.compiler.store, Vec::new());
        let count = |term, var| store.subterms(term).filter(|&part| part == var).count();
        let is_matched_once: Vec<bool> =
            formals.iter().map(|&formal| count(body, formal) == 0 && count(head, formal) <= 2).collect();
        for ((formal, &arg), is_matched_once) in formals.into_iter().zip(args).zip(is_matched_once) {
            // In the body, a compound argument or a cut might be taken for a part of it. Nor is one built twice.
            let is_plain = arg.is_var() || arg.is_immediate() && !may_cut(store, arg);
            if formal.is_var() && store.deref(formal) == formal && (is_plain || is_matched_once) {
                store.bind(formal, arg);
            } else {
                pairs.push([arg, formal]);
            }
        }
        pairs.iter_mut().for_each(|[_, formal]| *formal = store.deref(*formal));
        Some(Inlining { pairs, body, site })
    }
}
