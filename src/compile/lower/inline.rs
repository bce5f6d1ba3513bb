//! Putting the clause of a small predicate in place of a call.

use super::{Context, Lowering, Task};
use crate::code::Site;
use crate::compile::ir::Kind;
use crate::goals::{is_control, may_cut};
use crate::state;
use crate::term::names::atom;
use crate::term::{Cell, Functor, Store, Tag};

/// The most subterms of a clause that is inlined, and of all those that are inlined in one clause.
const LARGEST: usize = 100;
pub(super) const ALLOWANCE: usize = 400;

/// Whether a body names a goal that is meant to change what later calls do. A clause that is running would go on
/// with what it has inlined.
pub fn changes_calls(store: &Store, body: Cell) -> bool {
    store.any_subterm(body, |part| {
        store.callable(part).is_some_and(|(functor, args)| match (store.text(functor.name()), args.len()) {
            ("trace" | "make", 0) | ("spy" | "abolish" | "dynamic" | "table" | "unload_file", 1..=2) => true,
            ("consult" | "load_files" | "ensure_loaded" | "use_module", 1..=2) => true,
            // A list of files.
            _ => is_control(functor) && args.iter().any(|&goal| store.deref(goal).tag() == Tag::List),
        })
    })
}

/// A copy of the clause that a call means.
pub(super) struct Inlining {
    /// The arguments that are left to unify.
    pub pairs: Vec<[Cell; 2]>,
    pub body: Cell,
    pub site: u16,
}

impl Lowering<'_, '_> {
    /// Lowers a call as the clause that it means. Returns whether it did.
    pub(super) fn inline(&mut self, functor: Functor, args: &[Cell], context: Context) -> bool {
        let Some(Inlining { pairs, body, site }) = self.inlining(functor, args, context) else {
            return false;
        };
        self.site = site;
        let cut = self.new_var();
        if self.compiler.store.any_subterm(body, |part| part == atom::CUT.cell()) {
            self.emit(Kind::MarkChoice, &[cut]);
        } else if !pairs.is_empty() {
            self.emit(Kind::Wake, &[]);
        }
        pairs.iter().for_each(|pair| self.emit(Kind::Unify, pair));
        self.then([Task::Goal(body, Context { cut, site, ..context })]);
        true
    }

    /// Only a predicate of the same file is inlined, which changes when its caller does.
    pub(super) fn inlining(&mut self, functor: Functor, args: &[Cell], context: Context) -> Option<Inlining> {
        let compiler = &mut *self.compiler;
        let is_running = functor == compiler.functor
            || Site::chain(&compiler.sites, context.site).any(|site| site.functor == functor);
        let clauses = compiler.plain_predicate(context.module, functor).filter(|_| !is_running)?.clauses();
        let (_, clause) = clauses.iter().next().filter(|_| clauses.len() == 1)?;
        let (origin, own) = (clause.origin, *compiler.origins.get(compiler.lowering)?);
        let is_neighbour = match origin.zip(own) {
            Some((its, own)) => its.file == own.file,
            None => compiler.db.is_library(context.module),
        };
        if !is_neighbour
            || self.checks_occurs
            || clause.cells() > 2 * LARGEST
            || state::may_be_used(compiler.store, compiler.db, clause)
        {
            return None;
        }
        let [head, body] = clause.clone().load(compiler.store).ok()?;
        let store = &mut *compiler.store;
        let size = store.subterms(head).chain(store.subterms(body)).take(LARGEST + 1).count();
        if size > LARGEST.min(self.allowance)
            || store.any_subterm(body, |part| store.is_struct(part, functor) || part == atom::DOLLAR.cell())
        {
            return None;
        }
        self.allowance -= size;
        let site = u16::try_from(compiler.sites.len() + 1).ok()?;
        compiler.sites.push(Site { functor, origin, caller: context.site });
        compiler.assume(context.module, functor);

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
