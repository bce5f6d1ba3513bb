//! Building terms, taking them apart and comparing them.

use std::cmp::Ordering;

use crate::builtins::args;
use crate::error::{Exception, Result};
use crate::goals::is_body;
use crate::system::{Builtin, Prolog};
use crate::term::names::atom;
use crate::term::{Attributes, Cell, Functor, Store};

pub const BUILTINS: &[Builtin] = &[
    test!("functor(?Term, ?Name, ?Arity)", functor, "Term has this name and this many arguments.").standard(),
    test!("=..(?Term, ?List)", univ, "List is the name of Term and then its arguments.").standard(),
    test!("copy_term(@Term, -Copy)", copy_term, "Copy is Term with new variables.").standard(),
    test!("compare(?Order, @A, @B)", compare, "Order is <, = or >, by the standard order.").standard(),
    test!("ground(@Term)", ground, "Term has no unbound variable.").standard(),
    test!("acyclic_term(@Term)", acyclic_term, "Term is finite.").standard(),
    test!("cyclic_term(@Term)", cyclic_term, "Some part of Term contains itself."),
    test!("unify_with_occurs_check(?A, ?B)", unify_soundly, "Unifies without making a cycle.").standard(),
    test!("subsumes_term(@General, @Specific)", subsumes_term, "Specific is an instance of General.")
        .standard(),
    test!("=@=(@A, @B)", variant, "A and B differ only in the names of their variables."),
    test!("\\=@=(@A, @B)", |m, args| variant(m, args).map(|is| !is), "A =@= B does not hold."),
    test!("same_term(@A, @B)", same_term, "A and B are one term in memory, or equal constants."),
    test!("?=(@A, @B)", is_decided, "A and B are identical, or do not unify."),
    test!(
        "duplicate_term(@Term, -Copy)",
        copy_term,
        "Copy shares nothing with Term, so setarg/3 changes only one."
    ),
    test!(
        "copy_term_nat(@Term, -Copy)",
        copy_without_attributes,
        "Copy is Term with new variables that have no attributes."
    ),
    test!(
        "compound_name_arity(?Compound, ?Name, ?Arity)",
        name_and_arity,
        "As functor/3, for compound terms only."
    ),
    test!(
        "compound_name_arguments(?Compound, ?Name, ?Arguments)",
        name_and_arguments,
        "Compound has this name and these arguments."
    ),
    test!("term_size(@Term, -Cells)", term_size, "A copy of Term would take so many words of the heap."),
    test!("is_callable(@Goal)", is_callable, "Goal is bound, and call/1 would raise no type error for it."),
];

#[inline]
fn functor(m: &mut Prolog, [term, name, arity]: [Cell; 3]) -> Result<bool> {
    let (own_name, own_arity) = if term.is_compound() {
        let (functor, _) = m.store.open(term);
        (functor.name().cell(), functor.arity())
    } else if term.is_var() {
        let built = most_general(m, name, arity)?;
        return Ok(m.store.unify(term, built));
    } else {
        (term, 0)
    };
    Ok(m.store.unify(name, own_name) && m.store.unify(arity, Cell::count(own_arity)))
}

#[inline]
fn most_general(m: &mut Prolog, name: Cell, arity: Cell) -> Result<Cell> {
    const SMALL: i64 = 256;
    if let (Some(name), Some(arity @ 0..SMALL)) = (name.as_atom(), arity.as_int()) {
        return Ok(m.store.most_general(Functor::new(name, arity as usize)));
    }
    if name.is_var() || arity.is_var() || name.is_compound() {
        return Err(if arity.is_var() {
            Exception::instantiation()
        } else {
            Exception::expected(&m.store, "atomic", name)
        });
    }
    match args::count(m, arity)? {
        0 => Ok(name),
        usize::MAX if m.store.is_iso() => Err(Exception::representation("max_arity")),
        arity => reserve_compound(m, name, arity).map(|functor| m.store.most_general(functor)),
    }
}

fn reserve_compound(m: &mut Prolog, name: Cell, arity: usize) -> Result<Functor> {
    let name = args::atom(m, name)?;
    m.store.reserve(arity.saturating_add(1))?;
    Ok(Functor::new(name, arity))
}

fn univ(m: &mut Prolog, [term, list]: [Cell; 2]) -> Result<bool> {
    if term.is_var() {
        let built = match args::list(m, list)?[..] {
            [] => return Err(Exception::domain("non_empty_list", list)),
            [name] if name.is_var() || name.is_compound() => {
                return Err(Exception::expected(&m.store, "atomic", name));
            }
            [constant] => constant,
            [name, ref rest @ ..] => {
                let functor = reserve_compound(m, name, rest.len())?;
                m.store.compound(functor, rest)
            }
        };
        return Ok(m.store.unify(term, built));
    }
    args::partial_list(m, list)?;
    let (name, rest) = match m.store.callable(term) {
        Some((functor, args)) => (functor.name().cell(), args.to_vec()),
        None => (term, Vec::new()),
    };
    m.store.reserve(2 * rest.len())?;
    let parts = m.store.list_with_tail([name].into_iter().chain(rest), Cell::NIL);
    Ok(m.store.unify(list, parts))
}

fn copy_term(m: &mut Prolog, [term, copy]: [Cell; 2]) -> Result<bool> {
    let made = m.store.copy(term, Attributes::Kept)?;
    Ok(m.store.unify(copy, made))
}

fn copy_without_attributes(m: &mut Prolog, [term, copy]: [Cell; 2]) -> Result<bool> {
    let made = m.store.copy(term, Attributes::Dropped)?;
    Ok(m.store.unify(copy, made))
}

fn compare(m: &mut Prolog, [order, a, b]: [Cell; 3]) -> Result<bool> {
    let given = args::optional(m, order, args::atom)?;
    if given.is_some_and(|given| ![atom::LESS, atom::UNIFY, atom::GREATER].contains(&given)) {
        return Err(Exception::domain("order", order));
    }
    let found = match m.store.compare(a, b) {
        Ordering::Less => atom::LESS,
        Ordering::Equal => atom::UNIFY,
        Ordering::Greater => atom::GREATER,
    };
    Ok(m.store.unify(order, found.cell()))
}

fn ground(m: &mut Prolog, [term]: [Cell; 1]) -> Result<bool> {
    Ok(m.store.is_ground(term))
}

fn acyclic_term(m: &mut Prolog, [term]: [Cell; 1]) -> Result<bool> {
    Ok(m.store.cycles(term).is_empty())
}

fn cyclic_term(m: &mut Prolog, [term]: [Cell; 1]) -> Result<bool> {
    Ok(!m.store.cycles(term).is_empty())
}

fn unify_soundly(m: &mut Prolog, [a, b]: [Cell; 2]) -> Result<bool> {
    let unifies = m.store.unify_with_occurs_check(a, b);
    m.store.take_refused_binding();
    Ok(unifies)
}

fn subsumes_term(m: &mut Prolog, [general, specific]: [Cell; 2]) -> Result<bool> {
    Ok(subsumes(&mut m.store, general, specific))
}

/// Whether unifying the terms would leave the variables of `specific` unbound and apart.
fn subsumes(store: &mut Store, general: Cell, specific: Cell) -> bool {
    let vars = store.variables(specific);
    let subsumes = store.tentatively(|store| {
        let mut distinct = foldhash::HashSet::default();
        store.unify(general, specific)
            && vars.iter().map(|&var| store.deref(var)).all(|var| var.is_var() && distinct.insert(var))
    });
    store.take_refused_binding();
    subsumes
}

pub fn variant(m: &mut Prolog, [a, b]: [Cell; 2]) -> Result<bool> {
    if m.store.identical(a, b) {
        return Ok(true);
    }
    m.store.tentatively(|store| {
        // The copy shares no variable with `a`, so each side can be renamed by itself.
        let b = store.copy(b, Attributes::Dropped)?;
        Ok(subsumes(store, a, b) && subsumes(store, b, a))
    })
}

fn same_term(m: &mut Prolog, [a, b]: [Cell; 2]) -> Result<bool> {
    Ok(a == b || (!a.is_compound() && m.store.identical(a, b)))
}

fn is_decided(m: &mut Prolog, [a, b]: [Cell; 2]) -> Result<bool> {
    Ok(m.store.identical(a, b) || !m.store.can_unify(a, b))
}

fn check_compound(m: &Prolog, term: Cell, name: Cell) -> Result<()> {
    match term {
        _ if term.is_var() => args::atom(m, name).map(|_| ()),
        _ if term.is_compound() => Ok(()),
        _ => Err(Exception::type_error("compound", term)),
    }
}

fn name_and_arity(m: &mut Prolog, [term, name, arity]: [Cell; 3]) -> Result<bool> {
    check_compound(m, term, name)?;
    functor(m, [term, name, arity])
}

fn name_and_arguments(m: &mut Prolog, [term, name, arguments]: [Cell; 3]) -> Result<bool> {
    check_compound(m, term, name)?;
    if term.is_var() {
        args::list(m, arguments)?;
    }
    let parts = m.store.cons(name, arguments);
    univ(m, [term, parts])
}

fn is_callable(m: &mut Prolog, [goal]: [Cell; 1]) -> Result<bool> {
    let (_, goal) = m.store.strip_module(m.module(), goal);
    Ok(!goal.is_var() && is_body(&m.store, goal))
}

fn term_size(m: &mut Prolog, [term, cells]: [Cell; 2]) -> Result<bool> {
    let size = m.store.cells_of(term);
    Ok(m.store.unify(cells, Cell::count(size)))
}
