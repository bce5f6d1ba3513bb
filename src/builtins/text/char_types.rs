//! The classes of characters, as `char_type/2` and `code_type/2` know them.

use super::unit::Unit;
use crate::builtins::alternatives::each_row;
use crate::error::{Exception, Result};
use crate::machine::Flow;
use crate::syntax::{is_alphanumeric, is_symbol, starts_variable, starts_word};
use crate::system::{Builtin, Prolog};
use crate::term::Cell;
use crate::term::names::atom;

pub const BUILTINS: &[Builtin] = &[
    control!(
        "char_type(?Char, ?Type)",
        |m, args| has_type(m, args, Unit::Char),
        "Char is of a Type such as alpha, space, punct, digit(Weight) or upper(Lower)."
    ),
    control!(
        "code_type(?Code, ?Type)",
        |m, args| has_type(m, args, Unit::Code),
        "As char_type/2, but it gives codes."
    ),
];

#[derive(Clone, Copy)]
enum Class {
    Plain(fn(char) -> bool),
    /// Has the character's value as a digit.
    Weighed(fn(char) -> Option<u32>),
    /// Has a second character: the way to it, and the way back.
    Paired(fn(char) -> Option<char>, fn(char) -> Option<char>),
}

use Class::{Paired, Plain, Weighed};

const CLASSES: &[(&str, Class)] = &[
    ("alnum", Plain(is_alnum)),
    ("alpha", Plain(is_letter)),
    ("csym", Plain(|c| is_alnum(c) || c == '_')),
    ("csymf", Plain(|c| is_letter(c) || c == '_')),
    ("prolog_var_start", Plain(starts_variable)),
    ("prolog_atom_start", Plain(starts_word)),
    ("prolog_identifier_continue", Plain(is_alphanumeric)),
    ("prolog_symbol", Plain(is_symbol)),
    ("decimal", Plain(is_decimal)),
    ("decimal", Weighed(decimal_weight)),
    ("ascii", Plain(|c| c.is_ascii())),
    ("white", Plain(|c| c == ' ' || c == '\t')),
    ("cntrl", Plain(char::is_control)),
    ("digit", Plain(|c| c.is_ascii_digit())),
    ("print", Plain(|c| !c.is_control())),
    ("space", Plain(is_space)),
    ("graph", Plain(is_graph)),
    ("lower", Plain(char::is_lowercase)),
    ("lower", Paired(upper_of, lower_of)),
    ("upper", Plain(char::is_uppercase)),
    ("upper", Paired(lower_of, upper_of)),
    ("punct", Plain(|c| is_graph(c) && !is_alnum(c))),
    ("end_of_file", Plain(|_| false)),
    ("end_of_line", Plain(|c| ('\n'..='\r').contains(&c))),
    ("newline", Plain(|c| c == '\n')),
    ("period", Plain(|c| ".!?".contains(c))),
    ("quote", Plain(|c| "'\"`".contains(c))),
    ("to_lower", Paired(|c| Some(to_upper(c)), |c| Some(to_lower(c)))),
    ("to_upper", Paired(|c| Some(to_lower(c)), |c| Some(to_upper(c)))),
    ("paren", Paired(|c| swap(c, "([{", ")]}"), |c| swap(c, ")]}", "([{"))),
    ("digit", Weighed(|c| c.to_digit(10))),
    ("xdigit", Weighed(|c| c.to_digit(16))),
];

fn is_letter(c: char) -> bool {
    c.is_alphabetic() || !c.is_ascii() && c.is_numeric() && is_alphanumeric(c)
}

fn is_alnum(c: char) -> bool {
    c.is_ascii_digit() || is_letter(c)
}

/// A space that must not break a line is none.
pub fn is_space(c: char) -> bool {
    c.is_whitespace() && !matches!(c, '\u{85}' | '\u{a0}' | '\u{2007}' | '\u{202f}')
}

fn is_graph(c: char) -> bool {
    !c.is_control() && !is_space(c)
}

/// A letter whose capital is two letters stays as it is.
pub fn to_upper(c: char) -> char {
    let mut upper = c.to_uppercase();
    upper.next().filter(|_| upper.len() == 0).unwrap_or(c)
}

pub fn to_lower(c: char) -> char {
    c.to_lowercase().next().unwrap_or(c)
}

fn upper_of(c: char) -> Option<char> {
    c.is_lowercase().then(|| to_upper(c))
}

fn lower_of(c: char) -> Option<char> {
    c.is_uppercase().then(|| to_lower(c))
}

/// Whether a character is one of the ten digits of any script. The Ethiopic numerals and one of New Tai Lue
/// may go on a name too, but have no such set.
fn is_decimal(c: char) -> bool {
    let is_other = matches!(c, '\u{1369}'..='\u{1371}' | '\u{19da}');
    c.is_numeric() && unicode_ident::is_xid_continue(c) && !unicode_ident::is_xid_start(c) && !is_other
}

/// Unicode keeps each set of digits in one run, from zero up.
fn decimal_weight(c: char) -> Option<u32> {
    let run = ('\0'..=c).rev().take_while(|&before| is_decimal(before)).count() as u32;
    Some(run.checked_sub(1)? % 10)
}

fn swap(c: char, from: &str, to: &str) -> Option<char> {
    to.chars().nth(from.find(c)?)
}

impl Class {
    fn holds(self, c: char) -> bool {
        match self {
            Plain(test) => test(c),
            Weighed(weigh) => weigh(c).is_some(),
            Paired(forth, _) => forth(c).is_some(),
        }
    }

    /// What the class has beside a character.
    fn detail(self, m: &mut Prolog, c: char, unit: Unit) -> Option<Cell> {
        match self {
            Plain(_) => None,
            Weighed(weigh) => weigh(c).map(|weight| Cell::int(weight.into())),
            Paired(forth, _) => forth(c).map(|other| unit.cell(&mut m.store, other)),
        }
    }
}

/// A character in any form, or `None` for the end of a file.
fn character(m: &Prolog, term: Cell) -> Result<Option<char>> {
    if term == Cell::int(-1) || term == atom::END_OF_FILE.cell() {
        return Ok(None);
    }
    let found = match term.as_int() {
        Some(code) => u32::try_from(code).ok().and_then(char::from_u32),
        None => m.store.indexed(term).parse().ok(),
    };
    found.map(Some).ok_or_else(|| Exception::type_error("character", term))
}

/// A class, and its argument if it has one.
fn class_of(m: &Prolog, term: Cell) -> Result<(Class, Option<Cell>)> {
    let found = m.store.callable(term).and_then(|(functor, args)| {
        let name = m.store.text(functor.name());
        let arity = |class| usize::from(!matches!(class, Plain(_)));
        // For so few bytes, a loop is quicker than a call to compare them.
        let is_named = |own: &str| own.len() == name.len() && own.bytes().eq(name.bytes());
        let &(_, class) =
            CLASSES.iter().find(|&&(own, class)| is_named(own) && arity(class) == args.len())?;
        Some((class, args.first().map(|&detail| m.store.deref(detail))))
    });
    found.ok_or_else(|| Exception::expected(&m.store, "char_type", term))
}

/// A retry has a third argument: the code from which to go on.
fn has_type(m: &mut Prolog, args: &[Cell], unit: Unit) -> Result<Flow> {
    let (subject, kind, end) = (args[0], args[1], atom::END_OF_FILE.cell());
    let given = if subject.is_var() { None } else { Some(character(m, subject)?) };
    let given = match given {
        Some(None) => return Ok(m.store.unify(kind, end).into()),
        Some(Some(c)) if kind.is_var() => return Ok(each_class(m, c, kind, unit)),
        None if kind == end => {
            return Ok(m
                .store
                .unify(subject, if let Unit::Char = unit { end } else { Cell::int(-1) })
                .into());
        }
        given => given.flatten(),
    };
    let (class, detail) = class_of(m, kind)?;
    let implied = match (class, detail.filter(|detail| !detail.is_var())) {
        (Paired(_, back), Some(other)) => Some(character(m, other)?.and_then(back)),
        (Weighed(weigh), Some(weight)) if given.is_none() => {
            let digit = weight.as_int().and_then(|weight| char::from_digit(weight.try_into().ok()?, 16));
            Some(digit.filter(|&digit| weigh(digit).is_some()))
        }
        _ => None,
    };
    let found = match (given, implied) {
        // A class with a second character holds from either side.
        (Some(c), Some(implied)) => {
            let is_forth = class.detail(m, c, unit).is_some_and(|found| Some(found) == detail);
            return Ok((implied == Some(c) || is_forth).into());
        }
        (Some(c), None) => Some(c).filter(|&c| class.holds(c)),
        (None, Some(implied)) => implied,
        (None, None) => {
            let from = args.get(2).and_then(|code| char::from_u32(code.index() as u32)).unwrap_or('\0');
            let mut members = (from..=char::MAX).filter(|&c| class.holds(c));
            let found = members.next();
            if let Some(next) = members.next() {
                m.retry_with(&[subject, kind, Cell::count(next as usize)]);
            }
            found
        }
    };
    let Some(c) = found else { return Ok(Flow::Fail) };
    let own = if given.is_some() { subject } else { unit.cell(&mut m.store, c) };
    let details = detail.filter(|_| implied.is_none()).zip(class.detail(m, c, unit));
    Ok([(subject, own)].into_iter().chain(details).all(|(a, b)| m.store.unify(a, b)).into())
}

fn each_class(m: &mut Prolog, c: char, kind: Cell, unit: Unit) -> Flow {
    let rows = CLASSES.iter().filter(|(_, class)| class.holds(c)).map(|&(name, class)| {
        let detail = class.detail(m, c, unit);
        [m.store.named(name, detail.as_slice())]
    });
    let rows: Vec<_> = rows.collect();
    each_row(m, [kind], rows)
}
