//! Atoms, strings and numbers as lists of characters or of codes.

use super::atoms::{ATOM, Family, STRING, unify_text};
use super::unit::Unit;
use crate::arith::Number;
use crate::builtins::args;
use crate::error::{Exception, Result};
use crate::syntax::parse_number;
use crate::system::{Builtin, Prolog};
use crate::term::{Cell, ListEnd, Store, View};

pub const BUILTINS: &[Builtin] = &[
    test!(
        "atom_chars(?Atom, ?Chars)",
        |m, args| spell_text(m, args, Unit::Char, ATOM),
        "Chars is the list of the characters of Atom."
    )
    .standard(),
    test!(
        "atom_codes(?Atom, ?Codes)",
        |m, args| spell_text(m, args, Unit::Code, ATOM),
        "Codes is the list of the character codes of Atom."
    )
    .standard(),
    test!(
        "number_chars(?Number, ?Chars)",
        |m, args| spell_number(m, args, Unit::Char),
        "The characters in Chars read as Number."
    )
    .standard(),
    test!(
        "number_codes(?Number, ?Codes)",
        |m, args| spell_number(m, args, Unit::Code),
        "The character codes in Codes read as Number."
    )
    .standard(),
    test!("char_code(?Char, ?Code)", char_code, "Code is the Unicode number of Char.").standard(),
    test!("atom_number(?Atom, ?Number)", atom_number, "Atom reads as Number. Fails if it is no number."),
    test!(
        "string_chars(?String, ?Chars)",
        |m, args| spell_text(m, args, Unit::Char, STRING),
        "Chars is the list of the characters of String."
    ),
    test!(
        "string_codes(?String, ?Codes)",
        |m, args| spell_text(m, args, Unit::Code, STRING),
        "Codes is the list of the character codes of String."
    ),
    test!(
        "number_string(?Number, ?String)",
        number_string,
        "String reads as Number. Fails if it is no number."
    ),
    test!("name(?Atomic, ?Codes)", name, "Codes spells Atomic, which is a number if it can be."),
];

/// The text that a list spells, or `None` if a part of it is unbound. Outside the standard, either unit
/// will do, and so will a string.
fn spelled(m: &Prolog, list: Cell, mut unit: Unit) -> Result<Option<String>> {
    let (items, end) = m.store.list_items(list);
    if !m.store.is_iso() {
        match (m.store.view(list), items.first()) {
            (View::String(text), _) => return Ok(Some(text.into())),
            (_, Some(first)) if first.is_int() => unit = Unit::Code,
            (_, Some(first)) if first.as_atom().is_some() => unit = Unit::Char,
            _ => {}
        }
    }
    let known = items.iter().filter(|item| !item.is_var());
    let text = known.map(|&item| unit.read(m, item)).collect::<Result<String>>()?;
    match end {
        ListEnd::Nil if !items.iter().any(|item| item.is_var()) => Ok(Some(text)),
        ListEnd::Nil | ListEnd::Var(_) => Ok(None),
        _ => Err(Exception::type_error("list", list)),
    }
}

fn unify_spelling(m: &mut Prolog, list: Cell, text: &str, unit: Unit) -> Result<bool> {
    let made = unit.list(&mut m.store, text)?;
    Ok(m.store.unify(list, made))
}

fn spell_text(
    m: &mut Prolog,
    [whole, list]: [Cell; 2],
    unit: Unit,
    Family { read, make }: Family,
) -> Result<bool> {
    match (args::optional(m, whole, read)?, spelled(m, list, unit)?) {
        (Some(text), Some(spelled)) => Ok(*text == *spelled),
        (Some(text), None) => unify_spelling(m, list, &text, unit),
        (None, Some(spelled)) => unify_text(m, whole, &spelled, make),
        (None, None) => Err(Exception::instantiation()),
    }
}

fn check_number(m: &Prolog, term: Cell) -> Result<Number> {
    Number::of(&m.store, term).ok_or_else(|| Exception::expected(&m.store, "number", term))
}

fn spell_number(m: &mut Prolog, [number, list]: [Cell; 2], unit: Unit) -> Result<bool> {
    args::optional(m, number, check_number)?;
    match spelled(m, list, unit)? {
        Some(text) => {
            let found = parse_number(&mut m.store, &text)?;
            Ok(m.store.unify(number, found))
        }
        None => unify_spelling(m, list, &args::atomic_text(m, number)?, unit),
    }
}

fn char_code(m: &mut Prolog, [character, code]: [Cell; 2]) -> Result<bool> {
    let given = args::optional(m, character, args::character)?;
    args::optional(m, code, args::big_integer)?;
    let (term, unit, value) = match (given, args::optional(m, code, args::code)?) {
        (Some(value), _) => (code, Unit::Code, value),
        (None, Some(value)) => (character, Unit::Char, value),
        (None, None) => return Err(Exception::instantiation()),
    };
    let value = unit.cell(&mut m.store, value);
    Ok(m.store.unify(term, value))
}

fn atom_number(m: &mut Prolog, [atom, number]: [Cell; 2]) -> Result<bool> {
    let text = match m.store.view(atom) {
        View::Atom(_) | View::String(_) => args::atomic_text(m, atom)?,
        View::Var(_) => {
            check_number(m, number)?;
            return unify_text(m, atom, &args::atomic_text(m, number)?, Store::atom);
        }
        _ => return Err(Exception::type_error("atom", atom)),
    };
    Ok(number_in(m, &text)?.is_some_and(|found| m.store.unify(number, found)))
}

fn number_string(m: &mut Prolog, [number, string]: [Cell; 2]) -> Result<bool> {
    if string.is_var() {
        check_number(m, number)?;
        return unify_text(m, string, &args::atomic_text(m, number)?, Store::string);
    }
    let text = args::text(m, string)?;
    Ok(number_in(m, text.trim_start())?.is_some_and(|found| m.store.unify(number, found)))
}

fn name(m: &mut Prolog, [atomic, codes]: [Cell; 2]) -> Result<bool> {
    if !atomic.is_var() {
        return spell_text(m, [atomic, codes], Unit::Code, Family { read: args::atomic_text, ..ATOM });
    }
    let text = spelled(m, codes, Unit::Code)?.ok_or_else(Exception::instantiation)?;
    match number_in(m, &text)? {
        Some(number) => Ok(m.store.unify(atomic, number)),
        None => unify_text(m, atomic, &text, Store::atom),
    }
}

/// The number that is all of a text.
pub fn number_in(m: &mut Prolog, text: &str) -> Result<Option<Cell>> {
    // The reader would skip layout and comments before the number.
    if !text.starts_with(|first: char| first.is_ascii_digit() || "+-".contains(first)) {
        return Ok(None);
    }
    match parse_number(&mut m.store, text) {
        Ok(found) => Ok(Some(found)),
        Err(error) => error.exhausted.map_or(Ok(None), |exhausted| Err(exhausted.into())),
    }
}
