//! Adding clauses, from a file or by `assertz/1`, and the rules of what a program may define.

use super::functions::translate_head;
use super::{grammar, matching, seal, state};
use crate::code::{MAX_PREDICATE_ARITY, PredicateId};
use crate::compile::{is_inline, is_known};
use crate::db::{Clause, End, Predicate, Sealing};
use crate::error::{Exception, Result};
use crate::goals::{Construct, MetaArg, Role, is_body, is_control, role};
use crate::syntax::Spans;
use crate::system::Prolog;
use crate::term::names::{atom, functor};
use crate::term::{Atom, Cell, Functor, Place, Store, View, Visits};

/// The goal of `:- Goal` or `?- Goal`.
pub fn directive_of(store: &Store, term: Cell) -> Option<Cell> {
    let goal = |name| store.args_of(term, Functor::new(name, 1)).map(|[goal]| goal);
    goal(atom::NECK).or_else(|| goal(atom::QUERY))
}

/// The module, the functor, and the head and body of a clause.
pub fn split_clause(store: &mut Store, module: Atom, clause: Cell) -> Result<(Atom, Functor, [Cell; 2])> {
    let (body_module, clause) = store.strip_module(module, clause);
    let [head, body] = store.args_of(clause, functor::NECK).unwrap_or([clause, atom::TRUE.cell()]);
    let (module, head) = store.strip_module(body_module, head);
    let (functor, _) = store.callable(head).ok_or_else(|| Exception::expected(store, "callable", head))?;
    let is_elsewhere = module != body_module && body != atom::TRUE.cell() && !body.is_var();
    Ok((module, functor, [head, if is_elsewhere { store.qualified(body_module, body) } else { body }]))
}

/// The functor that `Name/Arity` or `Name//Arity` means.
pub fn indicator_of(store: &Store, term: Cell) -> Result<Functor> {
    let (extra, [name, arity]) = match store.args_of(term, Functor::new(atom::INT_DIV, 2)) {
        Some(parts) => (2, parts),
        None => (
            0,
            store
                .args_of(term, functor::SLASH)
                .ok_or_else(|| Exception::expected(store, "predicate_indicator", term))?,
        ),
    };
    match (name.as_atom(), store.view(arity)) {
        _ if name.is_var() || arity.is_var() => Err(Exception::instantiation()),
        (None, _) => Err(Exception::type_error("atom", name)),
        (_, View::Int(..0)) => Err(Exception::domain("not_less_than_zero", arity)),
        (Some(name), View::Int(count)) if count + extra <= MAX_PREDICATE_ARITY as i64 => {
            Ok(Functor::new(name, (count + extra) as usize))
        }
        (_, View::Int(_) | View::Big(_)) => Err(Exception::representation("max_arity")),
        _ => Err(Exception::type_error("integer", arity)),
    }
}

/// Whether the standard or the engine itself relies on what a name means.
fn is_reserved(m: &Prolog, functor: Functor) -> bool {
    let is_internal = || m.store.text(functor.name()).starts_with('$');
    match functor {
        functor::LOOP | functor::PASSING | functor::TRANSPARENT | functor::MODED => true,
        functor::TABLED | functor::UNWRAPPED | functor::HEED => true,
        _ if let Some(construct) = Construct::find(functor) => {
            construct.is_standard || role(functor).is_some_and(Role::shares_cut)
        }
        _ if is_inline(functor) => true,
        _ if let Some(builtin) = m.db().builtin(functor) => {
            m.program.builtins[usize::from(builtin.id.0)].is_standard || is_internal()
        }
        _ => matches!((functor.name(), functor.arity()), (atom::BAGOF | atom::SETOF, 3) | (atom::AGAIN, _)),
    }
}

/// A program may have a module of the same name as a library, so these go by names that it cannot have.
pub(super) fn library_module(m: &mut Prolog, name: &str) -> Atom {
    m.store.intern(&format!("library({name})"))
}

/// Whether a module is that of a library, which need not be loaded yet.
fn is_library_module(m: &Prolog, module: Atom) -> bool {
    module != atom::USER && m.store.text(module).starts_with("library(")
}

/// Whether a module is closed to programs.
pub fn is_closed(m: &Prolog, module: Atom) -> bool {
    module == atom::SYSTEM || is_library_module(m, module)
}

/// Raises an error for a library's module. What is loaded into `system` or given an operator there is for all.
pub fn check_not_library(m: &Prolog, module: Atom) -> Result<()> {
    if is_library_module(m, module) {
        Err(Exception::permission("modify", "module", module.cell()))
    } else {
        Ok(())
    }
}

/// Raises an error if a goal of the program would change a dynamic predicate of the library.
#[inline]
pub fn check_owner(m: &mut Prolog, owner: Atom, functor: Functor) -> Result<()> {
    if owner != m.module() && is_library_module(m, owner) && !is_library_module(m, m.module()) {
        return Err(refusal(m, functor).because("it is built in"));
    }
    Ok(())
}

/// Programs put hooks in `system` for all modules to use.
fn is_hook(module: Atom, functor: Functor) -> bool {
    module == atom::SYSTEM && is_expansion_hook(functor)
}

pub fn is_expansion_hook(functor: Functor) -> bool {
    matches!((functor.name(), functor.arity()), (atom::TERM_EXPANSION | atom::GOAL_EXPANSION, 2 | 4))
}

pub(super) fn refusal(m: &mut Prolog, functor: Functor) -> Exception {
    Exception::permission("modify", "static_procedure", m.store.indicator(functor))
}

/// Raises an error unless a program may define or change a predicate of this name.
pub fn check_modifiable(m: &mut Prolog, module: Atom, functor: Functor) -> Result<()> {
    if functor.arity() > MAX_PREDICATE_ARITY {
        Err(Exception::representation("max_procedure_arity"))
    } else if is_reserved(m, functor) || is_closed(m, module) && !is_hook(module, functor) {
        Err(refusal(m, functor).because("it is built in"))
    } else if module == atom::USER && m.program.host_predicates.contains_key(&functor) {
        Err(refusal(m, functor).because("the host defines it"))
    } else {
        seal::check_definable(m, module, functor)
    }
}

/// Makes a predicate of the program, if need be, and changes its properties.
pub fn define(
    m: &mut Prolog,
    module: Atom,
    functor: Functor,
    change: impl FnOnce(&mut Predicate),
) -> Result<PredicateId> {
    check_modifiable(m, module, functor)?;
    m.program.loaded.has_hooks |= is_expansion_hook(functor);
    let was_defined = m.db().find(module, functor).is_some_and(|(_, predicate)| predicate.is_defined());
    let is_assumed =
        is_known(functor) || m.db().builtin(functor).is_some() || crate::state::is_keyword(functor);
    let is_sealed = m.system.is_vouched && m.db().seal().is_some_and(|seal| seal.modules.contains(&module));
    seal::pass_on(m, module, functor);
    Ok(m.edit(|db| {
        if is_assumed && !was_defined {
            db.declare(functor.name(), |declarations| declarations.redefined.insert(functor));
        }
        let (id, predicate) = db.define(module, functor);
        if is_sealed && predicate.sealing == Sealing::Open {
            predicate.sealing = Sealing::Sealed;
        }
        change(predicate);
        id
    }))
}

/// Records which arguments of a predicate are goals.
pub fn declare_meta(m: &mut Prolog, module: Atom, head: Cell) -> Result<()> {
    let (module, head) = m.store.strip_module(module, head);
    let (functor, args) =
        m.store.callable(head).ok_or_else(|| Exception::expected(&m.store, "callable", head))?;
    let meta = args.iter().map(|&arg| match m.store.view(arg) {
        View::Int(missing @ 0..=9) => Ok(MetaArg::Goal(missing as u8)),
        View::Atom(symbol) if let Some(meta) = MetaArg::of_symbol(m.store.text(symbol)) => Ok(meta),
        _ => Err(Exception::domain("meta_argument_specifier", arg)),
    });
    let meta = Some(meta.collect::<Result<_>>()?);
    m.edit(|db| db.define(module, functor).1.meta = meta);
    Ok(())
}

/// A term of a file as a clause: grammar rules and `=>` rules are translated.
pub fn plain_clause(store: &mut Store, term: Cell, spans: &mut Spans) -> Result<Cell> {
    let translated = grammar::translate_for_loading(store, term, spans)?;
    let clause = translated.or(matching::translate_rule(store, term)?).unwrap_or(term);
    Ok(translate_head(store, clause).unwrap_or(clause))
}

/// A clause in the form that the database stores.
pub struct Storable {
    pub module: Atom,
    pub functor: Functor,
    pub head: Cell,
    /// Each goal in it is, or refers to, the cell that it was written in, so [`Spans::of`] finds it.
    pub body: Cell,
    /// The head as it was written, if it is a `=>` rule.
    pub pattern: Option<Cell>,
    /// Whether it is the one that follows all the `=>` rules of its predicate.
    pub is_last_resort: bool,
}

pub fn assert_clause(m: &mut Prolog, module: Atom, clause: Cell, end: End) -> Result<()> {
    translate_and_store(
        m,
        module,
        clause,
        |m, Storable { module, functor, head, body, pattern, is_last_resort }| {
            let predicate = predicate_to_assert(m, module, functor)?;
            seal::check_addable(m, predicate, [head, body])?;
            let clause = Clause::with_pattern(&mut m.store, pattern, [head, body], None)?;
            m.add_clause(predicate, clause, if is_last_resort { End::Back } else { end })?;
            Ok(())
        },
    )
}

/// Hands `store` what a clause or a `=>` rule adds to the database.
pub fn translate_and_store(
    m: &mut Prolog,
    module: Atom,
    clause: Cell,
    mut store: impl FnMut(&mut Prolog, Storable) -> Result<()>,
) -> Result<()> {
    let (module, clause) = m.store.strip_module(module, clause);
    let rule = if m.store.is_iso() { None } else { matching::translate_rule(&mut m.store, clause)? };
    let (written, pattern) = (rule.unwrap_or(clause), rule.and_then(|_| matching::pattern(&m.store, clause)));
    let (module, functor, mut clause) = split_clause(&mut m.store, module, written)?;
    if clause[1].as_atom().is_some_and(|name| name != atom::TRUE)
        && let Some([_, body]) = m.store.references_in(written, functor::NECK)
    {
        clause[1] = body;
    }
    let mut add = |m: &mut Prolog, [head, body]: [Cell; 2], is_last_resort: bool| {
        let body = if body == atom::TRUE.cell() { body } else { checked_body(&mut m.store, body)? };
        let (stored, [head, body]) = state::stored_form(m, module, functor, [head, body]);
        let pattern = pattern.filter(|_| stored == functor && !is_last_resort);
        store(m, Storable { module, functor: stored, head, body, pattern, is_last_resort })
    };
    if rule.is_none() {
        return add(m, clause, false);
    }
    let old = m.db().find(module, state::stored_functor(m, module, functor));
    let old = old.and_then(|(predicate, found)| Some((predicate, found.clauses().newest()?)));
    let old = old.filter(|(_, (_, old))| matching::is_last_resort(old)).map(|(owner, (id, _))| (owner, id));
    add(m, clause, false)?;
    if let Some((predicate, id)) = old {
        m.erase_clause(predicate, id);
    }
    let last_resort = matching::last_resort(&mut m.store, functor);
    add(m, last_resort, true)
}

/// A body with `call/1` around each goal that is a variable.
fn checked_body(store: &mut Store, body: Cell) -> Result<Cell> {
    if !is_body(store, store.deref(body)) {
        return Err(Exception::type_error("callable", store.deref(body)));
    }
    let root = store.cons(body, Cell::NIL);
    let root = store.places(root).at(0);
    let (mut work, mut visits) = (vec![(root, body)], Visits::default());
    while let Some((place, written)) = work.pop() {
        let goal = store.deref(written);
        let converted = match store.view(goal) {
            View::Var(_) => store.compound(functor::CALL, &[written]),
            View::Compound(functor, &[left, right]) if is_control(functor) && !visits.seen(goal) => {
                let copy = store.compound(functor, &[left, right]);
                let parts = store.places(goal).iter().map(Place::reference);
                work.extend(store.places(copy).iter().zip(parts).rev());
                copy
            }
            _ => written,
        };
        store.assign(place, converted);
    }
    Ok(store.get(root))
}

pub(super) fn predicate_to_assert(m: &mut Prolog, module: Atom, functor: Functor) -> Result<PredicateId> {
    match m.db().find(module, functor) {
        Some((id, predicate)) if predicate.dynamic => check_owner(m, module, functor).map(|()| id),
        Some((_, predicate)) if !predicate.clauses().is_empty() && !is_closed(m, module) => {
            Err(refusal(m, functor).because("to change it, declare it dynamic"))
        }
        _ => {
            // To a tenant, the module that it is given stands for `user`.
            let is_tenant = m.db().seal().is_some_and(|seal| seal.open_module == module);
            let source = m.db().imported(module, functor).or(is_tenant.then_some((module, functor)));
            let imported = source.and_then(|(from, own)| m.db().resolve(from, own));
            match imported.filter(|(_, found)| !m.db().is_library(found.key.module)) {
                Some((id, predicate)) if predicate.dynamic && predicate.key.functor == functor => Ok(id),
                Some((_, it)) if !is_tenant || it.sealing == Sealing::Open && it.key.module != module => {
                    Err(refusal(m, functor).because("it is imported"))
                }
                _ => define(m, module, functor, |predicate| predicate.dynamic = true),
            }
        }
    }
}
