//! Arguments of a known type, or the ISO error for one that is not. Each function takes a dereferenced
//! term, and raises an instantiation error if it is unbound.

use std::sync::Arc;

use dashu_int::IBig;

use crate::error::{Exception, Result};
use crate::syntax::write_float;
use crate::system::Prolog;
use crate::term::{Atom, Big, Cell, ListEnd, View};

/// An argument that may be unbound, as in `optional(m, length, count)`.
#[inline]
pub fn optional<T>(m: &Prolog, term: Cell, read: impl Fn(&Prolog, Cell) -> Result<T>) -> Result<Option<T>> {
    if term.is_var() { Ok(None) } else { read(m, term).map(Some) }
}

/// An integer that fits 64 bits.
#[inline]
pub fn integer(m: &Prolog, term: Cell) -> Result<i64> {
    match term.as_int() {
        Some(value) => Ok(value),
        None => i64::try_from(big_integer(m, term)?).map_err(|_| Exception::representation("int64_t")),
    }
}

/// An integer of any size.
pub fn big_integer(m: &Prolog, term: Cell) -> Result<IBig> {
    match m.store.view(term) {
        View::Int(value) => Ok(value.into()),
        View::Big(value) => Ok(value.value()),
        _ => Err(Exception::expected(&m.store, "integer", term)),
    }
}

/// A size or a position. One too large for a cell is `usize::MAX`, which nothing reaches.
#[inline]
pub fn count(m: &Prolog, term: Cell) -> Result<usize> {
    match m.store.view(term) {
        View::Int(value @ 0..) => Ok(usize::try_from(value).unwrap_or(usize::MAX)),
        View::Big(value) if !value.is_negative() => Ok(usize::MAX),
        View::Int(_) | View::Big(_) => Err(Exception::domain("not_less_than_zero", term)),
        _ => Err(Exception::expected(&m.store, "integer", term)),
    }
}

#[inline]
pub fn atom(m: &Prolog, term: Cell) -> Result<Atom> {
    term.as_atom().ok_or_else(|| Exception::expected(&m.store, "atom", term))
}

/// An atom of one character.
pub fn character(m: &Prolog, term: Cell) -> Result<char> {
    let found = term.as_atom().and_then(|atom| m.store.text(atom).parse().ok());
    found.ok_or_else(|| Exception::expected(&m.store, "character", term))
}

/// The character that an integer is the code of.
pub fn code(m: &Prolog, term: Cell) -> Result<char> {
    match term.as_int().and_then(|code| char::from_u32(code.try_into().ok()?)) {
        Some(character) => Ok(character),
        None if m.store.is_iso() => {
            big_integer(m, term).and(Err(Exception::representation("character_code")))
        }
        None => Err(Exception::expected(&m.store, "character_code", term)),
    }
}

/// The dereferenced items of a proper list.
pub fn list(m: &Prolog, term: Cell) -> Result<Vec<Cell>> {
    match m.store.list_items(term) {
        (items, ListEnd::Nil) => Ok(items),
        (_, ListEnd::Var(_)) => Err(Exception::instantiation()),
        _ => Err(Exception::type_error("list", term)),
    }
}

/// The dereferenced items so far of a list whose end may be unbound, as may the whole term.
pub fn partial_list(m: &Prolog, term: Cell) -> Result<Vec<Cell>> {
    match m.store.list_items(term) {
        (items, ListEnd::Nil | ListEnd::Var(_)) => Ok(items),
        _ => Err(Exception::type_error("list", term)),
    }
}

/// The text of an atom, a string or a number. The empty list is none of those, unless the standard holds.
pub fn atomic_text(m: &Prolog, term: Cell) -> Result<Arc<str>> {
    let text: Arc<str> = match m.store.view(term) {
        View::Atom(_) if m.store.is_only_a_list(term) => return Err(Exception::type_error("atom", term)),
        View::Atom(atom) => m.store.atoms.shared_text(atom),
        View::String(text) => text.into(),
        View::Int(value) => value.to_string().into(),
        View::Big(value) => {
            m.store.admit_conversion(value.bits()).map(|()| value.value().to_string())?.into()
        }
        View::Rational(value) => {
            let [above, below] =
                m.store.admit_conversion(value.bits()).map(|()| value.parts().map(Big::value))?;
            format!("{above}r{below}").into()
        }
        View::Float(value) => {
            let mut text = String::new();
            write_float(&mut text, value, m.store.is_iso());
            text.into()
        }
        View::Var(_) | View::Compound(..) => return Err(Exception::expected(&m.store, "atomic", term)),
    };
    m.store.budget.count(text.len());
    Ok(text)
}

/// The text of an atom, a string, a number, or a list of codes or of characters. Here `[]` is empty.
pub fn text(m: &Prolog, term: Cell) -> Result<Arc<str>> {
    if term != Cell::NIL && !term.is_compound() {
        return atomic_text(m, term);
    }
    let items = match m.store.list_items(term) {
        (items, ListEnd::Nil) => items,
        (_, ListEnd::Var(_)) => return Err(Exception::instantiation()),
        _ => return Err(Exception::type_error("text", term)),
    };
    let read = if items.first().is_some_and(|first| first.is_int()) { code } else { character };
    items.into_iter().map(|item| read(m, item)).collect::<Result<String>>().map(Arc::from)
}
