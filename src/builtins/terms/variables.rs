//! The variables of a term, and hashes that ignore their names.

use std::ops::ControlFlow;

use foldhash::fast::RandomState;
use indexmap::{IndexMap, IndexSet};

use crate::builtins::args;
use crate::error::{Exception, Result};
use crate::system::{Builtin, Prolog};
use crate::term::names::functor;
use crate::term::{Attributes, Big, Cell, Store, View};

pub const BUILTINS: &[Builtin] = &[
    test!("term_variables(@Term, -Vars)", term_variables, "The variables of Term, from the left.").standard(),
    test!(
        "term_variables(@Term, -Vars, ?Tail)",
        variables_onto,
        "As term_variables/2, but Vars ends in Tail."
    ),
    test!("term_singletons(@Term, -Vars)", term_singletons, "Vars occur just once in Term, which is finite."),
    test!(
        "$rename_except(@Kept, @Term, -Copy)",
        rename_except,
        "Copy has a new variable for each of Term that is not in Kept, and shares the parts that have none."
    ),
    test!("nonground(@Term, -Var)", nonground, "Var is the first variable of Term."),
    test!("numbervars(?Term, +Start, -End)", numbervars, "Binds the variables to '$VAR'(Start) and on."),
    test!("unifiable(@A, @B, -Unifier)", unifiable, "Unifier lists each Var = Value that A = B would bind."),
    test!(
        "term_hash(@Term, -Hash)",
        term_hash,
        "Hash is an integer of 24 bits, or unbound unless Term is ground."
    ),
    test!(
        "variant_hash(@Term, -Hash)",
        variant_hash,
        "Hash is an integer of 24 bits that all variants of Term share."
    ),
];

/// A hash depends on only so many subterms, so that it ends on a cyclic or heavily shared term.
const MOST_HASHED: usize = 1 << 16;

fn term_variables(m: &mut Prolog, [term, vars]: [Cell; 2]) -> Result<bool> {
    if m.store.is_iso() {
        args::partial_list(m, vars)?;
    }
    variables_onto(m, [term, vars, Cell::NIL])
}

fn variables_onto(m: &mut Prolog, [term, vars, tail]: [Cell; 3]) -> Result<bool> {
    let found = m.store.variables(term);
    m.store.reserve(2 * found.len())?;
    let found = m.store.list_with_tail(found, tail);
    Ok(m.store.unify(vars, found))
}

fn term_singletons(m: &mut Prolog, [term, vars]: [Cell; 2]) -> Result<bool> {
    if !m.store.cycles(term).is_empty() {
        return Err(Exception::representation("acyclic_term"));
    }
    // A second visit shows that all in a subterm is repeated, so none needs a third.
    let (mut visits, mut work) = (IndexMap::<Cell, u8, RandomState>::default(), vec![term]);
    while let Some(part) = work.pop().map(|part| m.store.deref(part)) {
        if part.is_var() || part.is_compound() {
            let count = visits.entry(part).or_default();
            *count = count.saturating_add(1);
            if let (..=2, View::Compound(_, args)) = (*count, m.store.view(part)) {
                work.extend(args.iter().rev());
            }
        }
    }
    visits.retain(|part, count| part.is_var() && *count == 1);
    m.store.reserve(2 * visits.len())?;
    let found = m.store.list_with_tail(visits.into_keys(), Cell::NIL);
    Ok(m.store.unify(vars, found))
}

fn rename_except(m: &mut Prolog, [kept, term, copy]: [Cell; 3]) -> Result<bool> {
    let vars = m.store.variables(kept);
    if let Some(renamed) = m.store.renamed(term, |var| !vars.contains(&var))? {
        return Ok(m.store.unify(copy, renamed));
    }
    let vars = m.store.list_with_tail(vars, Cell::NIL);
    let [old, new] = [term, copy].map(|term| m.store.cons(vars, term));
    let whole = m.store.copy(old, Attributes::Dropped)?;
    Ok(m.store.unify(new, whole))
}

fn nonground(m: &mut Prolog, [term, var]: [Cell; 2]) -> Result<bool> {
    let stop_at_var =
        |part: Cell| if part.is_var() { ControlFlow::Break(part) } else { ControlFlow::Continue(()) };
    Ok(m.store.walk(term, stop_at_var).is_some_and(|found| m.store.unify(var, found)))
}

fn numbervars(m: &mut Prolog, [term, start, end]: [Cell; 3]) -> Result<bool> {
    let mut next = args::integer(m, start)?;
    let vars = m.store.variables(term);
    m.store.reserve(2 * vars.len())?;
    for var in vars {
        let number = m.store.integer(next);
        let name = m.store.compound(functor::NUMBERED_VAR, &[number]);
        m.store.unify(var, name);
        next = next.checked_add(1).ok_or_else(|| Exception::representation("int64_t"))?;
    }
    let next = m.store.integer(next);
    Ok(m.store.unify(end, next))
}

fn unifiable(m: &mut Prolog, [a, b, unifier]: [Cell; 3]) -> Result<bool> {
    let both = m.store.cons(a, b);
    let vars = m.store.variables(both);
    // Unification builds no value, so these outlast it.
    let values: Option<Vec<Cell>> = m
        .store
        .tentatively(|store| store.unify(a, b).then(|| vars.iter().map(|&var| store.deref(var)).collect()));
    let Some(values) = values else { return Ok(false) };
    m.store.reserve(5 * vars.len())?;
    let mut found = Cell::NIL;
    for (var, value) in vars.into_iter().zip(values).filter(|(var, value)| var != value) {
        let binding = m.store.compound(functor::UNIFY, &[var, value]);
        found = m.store.cons(binding, found);
    }
    Ok(m.store.unify(unifier, found))
}

fn term_hash(m: &mut Prolog, [term, hash]: [Cell; 2]) -> Result<bool> {
    if m.store.is_ground(term) { variant_hash(m, [term, hash]) } else { Ok(true) }
}

fn variant_hash(m: &mut Prolog, [term, hash]: [Cell; 2]) -> Result<bool> {
    Ok(m.store.unify(hash, Cell::int((hash_of(&m.store, term) >> 40).cast_signed())))
}

/// It is the same in every engine and on every platform, which the hashers of Rust's libraries do not promise.
fn hash_of(store: &Store, term: Cell) -> u64 {
    let mix = |hash: u64, word: u64| {
        let product = u128::from(hash ^ word ^ 0x243F_6A88_85A3_08D3) * 0x9E37_79B9_7F4A_7C15;
        product as u64 ^ (product >> 64) as u64
    };
    let mix_bytes = |hash, bytes: &[u8]| {
        let word = |chunk: &[u8]| chunk.iter().fold(0, |word, &byte| word << 8 | u64::from(byte));
        bytes.chunks(8).map(word).fold(mix(hash, bytes.len() as u64), mix)
    };
    let mix_big = |hash, big: Big| mix_bytes(hash, &big.value().to_le_bytes());
    let mut vars = IndexSet::<Cell, RandomState>::default();
    let hash = store.subterms(term).take(MOST_HASHED).fold(0, |hash, part| match store.view(part) {
        View::Var(var) => mix(hash, !(vars.insert_full(var).0 as u64)),
        View::Int(value) => mix(hash, value.cast_unsigned()),
        View::Big(value) => mix_big(hash, value),
        View::Rational(value) => value.parts().into_iter().fold(hash, mix_big),
        View::Float(value) => mix(hash, value.to_bits()),
        View::Atom(name) => mix_bytes(hash, store.text(name).as_bytes()),
        View::String(text) => mix_bytes(!hash, text.as_bytes()),
        View::Compound(functor, _) => {
            mix(mix_bytes(hash, store.text(functor.name()).as_bytes()), functor.arity() as u64)
        }
    });
    mix(hash, 0)
}
