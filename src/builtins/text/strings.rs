//! Strings. Each predicate takes any kind of text.

use std::sync::Arc;

use super::atoms::{self, Family, STRING, list_of, unify_text};
use super::char_types::{to_lower, to_upper};
use crate::builtins::args;
use crate::error::{Exception, Result};
use crate::machine::Flow;
use crate::system::{Builtin, Prolog};
use crate::term::{Cell, Store, View};

pub const BUILTINS: &[Builtin] = &[
    test!(
        "string_length(+Text, -Length)",
        |m, args| atoms::length(m, args, STRING),
        "Text has Length characters."
    ),
    control!(
        "string_concat(?Start, ?End, ?Whole)",
        |m, args| atoms::concat(m, args, STRING),
        "Whole is Start followed by End."
    ),
    control!(
        "sub_string(+Text, ?Before, ?Length, ?After, ?Part)",
        |m, args| atoms::sub_text(m, args, STRING),
        "Part has Length characters of Text, with Before and After left over."
    ),
    control!("string_code(?Index, +Text, ?Code)", string_code, "Code is at Index in Text, counting from 1."),
    test!(
        "string_upper(+Text, -Upper)",
        |m, args| atoms::convert(m, args, STRING, to_upper),
        "Upper is Text in upper case."
    ),
    test!(
        "string_lower(+Text, -Lower)",
        |m, args| atoms::convert(m, args, STRING, to_lower),
        "Lower is Text in lower case."
    ),
    test!("atom_string(?Atom, ?String)", atom_string, "Atom and String have the same text."),
    test!(
        "text_to_string(+Text, -String)",
        text_to_string,
        "String has the text of an atom, a string or a list."
    ),
    test!(
        "atomics_to_string(?Parts, +Separator, ?String)",
        |m, args| atoms::join_or_split(m, args, Store::string),
        "Joins Parts with Separator, or splits String at it."
    ),
    test!(
        "split_string(+Text, +Separators, +Padding, -Parts)",
        split_string,
        "Splits Text at each of the Separators, and strips the characters of Padding from each part."
    ),
];

/// Any text but a number.
pub fn strict_text(m: &Prolog, term: Cell) -> Result<Arc<str>> {
    match m.store.view(term) {
        View::Int(_) | View::Big(_) | View::Rational(_) | View::Float(_) => {
            Err(Exception::type_error("text", term))
        }
        _ => args::text(m, term),
    }
}

/// A retry has a fourth argument: the index to try.
fn string_code(m: &mut Prolog, args: &[Cell]) -> Result<Flow> {
    let (index, code) = (args[0], args[2]);
    let text = Family { read: strict_text, ..STRING }.indexable(m, args[1])?;
    let at = args::optional(m, index, args::count)?.unwrap_or(args.get(3).map_or(1, |at| at.index()));
    let mut rest = m.store.indexed(text).slice(at.wrapping_sub(1)..usize::MAX).chars();
    let Some(found) = rest.next() else { return Ok(Flow::Fail) };
    if index.is_var() && rest.next().is_some() {
        m.retry_with(&[index, text, code, Cell::count(at + 1)]);
    }
    Ok((m.store.unify(index, Cell::count(at)) && m.store.unify(code, Cell::count(found as usize))).into())
}

fn atom_string(m: &mut Prolog, [atom, string]: [Cell; 2]) -> Result<bool> {
    if atom.is_var() {
        unify_text(m, atom, &args::text(m, string)?, Store::atom)
    } else {
        STRING.answer(m, string, &args::text(m, atom)?)
    }
}

fn text_to_string(m: &mut Prolog, [text, string]: [Cell; 2]) -> Result<bool> {
    STRING.answer(m, string, &strict_text(m, text)?)
}

fn split_string(m: &mut Prolog, [text, separators, padding, parts]: [Cell; 4]) -> Result<bool> {
    let (text, separators, padding) =
        (strict_text(m, text)?, strict_text(m, separators)?, strict_text(m, padding)?);
    let (separator_set, padding_set) = (CharSet::new(&separators), CharSet::new(&padding));
    let (separates, pads) = (|c| separator_set.has(c), |c| padding_set.has(c));
    let mut rest = Some(text.trim_matches(pads));
    let pieces = std::iter::from_fn(|| {
        let text = rest.take()?;
        // Once padding has begun, it may take in separators too.
        let text = if text.starts_with(separates) { text } else { text.trim_start_matches(pads) };
        let (piece, after) = text.split_at(text.find(separates).unwrap_or(text.len()));
        // Separators that are padding too act as one.
        rest = after.chars().next().map(|separator| match &after[separator.len_utf8()..] {
            after if pads(separator) => after.trim_start_matches(pads),
            after => after,
        });
        Some(piece.trim_matches(pads))
    });
    let pieces = list_of(m, pieces, Store::string)?;
    Ok(m.store.unify(parts, pieces))
}

pub struct CharSet {
    ascii: u128,
    /// In order.
    others: Vec<char>,
}

impl CharSet {
    pub fn new(members: &str) -> CharSet {
        let ascii = members.bytes().fold(0, |bits, byte| bits | 1_u128.unbounded_shl(byte.into()));
        let mut others: Vec<char> = members.chars().filter(|c| !c.is_ascii()).collect();
        others.sort_unstable();
        CharSet { ascii, others }
    }

    #[inline]
    pub fn has(&self, wanted: char) -> bool {
        if wanted.is_ascii() {
            self.ascii >> u32::from(wanted) & 1 != 0
        } else {
            self.others.binary_search(&wanted).is_ok()
        }
    }
}
