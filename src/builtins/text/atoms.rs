//! Measuring, joining and splitting atoms. What takes a [`Family`] serves any kind of text.

use std::fmt::Write;
use std::sync::Arc;

use super::char_types::{to_lower, to_upper};
use crate::builtins::args;
use crate::error::{Exception, Result};
use crate::machine::Flow;
use crate::system::{Builtin, Prolog};
use crate::term::{Cell, Indexed, ListEnd, Store, View};

pub const BUILTINS: &[Builtin] = &[
    test!("atom_length(+Atom, -Length)", atom_length, "Atom has Length characters.").standard(),
    control!(
        "atom_concat(?Start, ?End, ?Whole)",
        |m, args| concat(m, args, ATOM),
        "Whole is Start followed by End."
    )
    .standard(),
    control!(
        "sub_atom(+Atom, ?Before, ?Length, ?After, ?Part)",
        |m, args| sub_text(m, args, ATOM),
        "Part has Length characters of Atom, with Before and After left over."
    )
    .standard(),
    test!("atomic_list_concat(+Parts, -Atom)", concat_list, "Atom is the texts in Parts, joined."),
    test!(
        "atomic_list_concat(?Parts, +Separator, ?Atom)",
        |m, args| join_or_split(m, args, Store::atom),
        "Joins Parts with Separator, or splits Atom at it."
    ),
    test!(
        "upcase_atom(+Text, -Upper)",
        |m, args| convert(m, args, ATOM, to_upper),
        "Upper is Text in upper case."
    ),
    test!(
        "downcase_atom(+Text, -Lower)",
        |m, args| convert(m, args, ATOM, to_lower),
        "Lower is Text in lower case."
    ),
];

/// Turns text into the kind of term that a predicate gives: `Store::atom` or `Store::string`.
pub type Make = fn(&mut Store, &str) -> Cell;

/// Unifies a term with new text, if the memory account allows.
pub fn unify_text(m: &mut Prolog, term: Cell, text: &str, make: Make) -> Result<bool> {
    m.store.afford(text.len())?;
    let made = make(&mut m.store, text);
    Ok(m.store.unify(term, made))
}

/// How a family of predicates reads its arguments, and what it gives.
#[derive(Clone, Copy)]
pub struct Family {
    pub read: fn(&Prolog, Cell) -> Result<Arc<str>>,
    pub make: Make,
}

pub const ATOM: Family = Family { read: atom_text, make: Store::atom };
pub const STRING: Family = Family { read: args::text, make: Store::string };

/// An argument that the standard wants to be an atom. SWI-Prolog takes anything atomic.
pub fn atom_text(m: &Prolog, term: Cell) -> Result<Arc<str>> {
    if term.is_compound() || m.store.is_iso() && term.as_atom().is_none() {
        return Err(Exception::expected(&m.store, "atom", term));
    }
    args::atomic_text(m, term)
}

impl Family {
    /// An argument as an atom or a string, for `Store::indexed`. One that is so already is not copied.
    pub fn indexable(self, m: &mut Prolog, term: Cell) -> Result<Cell> {
        match m.store.view(term) {
            View::Atom(_) if term != Cell::NIL => Ok(term),
            View::String(_) if !m.store.is_iso() => Ok(term),
            _ => (self.read)(m, term).map(|text| (self.make)(&mut m.store, &text)),
        }
    }

    /// Gives text to an unbound argument, or compares it with that of a bound one.
    pub fn answer(self, m: &mut Prolog, term: Cell, text: &str) -> Result<bool> {
        if term.is_var() { unify_text(m, term, text, self.make) } else { Ok(*(self.read)(m, term)? == *text) }
    }
}

fn atom_length(m: &mut Prolog, args: [Cell; 2]) -> Result<bool> {
    let is_list = args[0].is_compound() || args[0] == Cell::NIL;
    length(m, args, if is_list && !m.store.is_iso() { STRING } else { ATOM })
}

pub fn length(m: &mut Prolog, [text, length]: [Cell; 2], family: Family) -> Result<bool> {
    let text = family.indexable(m, text)?;
    if m.store.is_iso() || !length.is_int() {
        args::optional(m, length, args::count)?;
    }
    Ok(m.store.unify(length, Cell::count(m.store.indexed(text).length())))
}

/// Changes each character of a text.
pub fn convert(
    m: &mut Prolog,
    [from, to]: [Cell; 2],
    family: Family,
    change: fn(char) -> char,
) -> Result<bool> {
    let text: String = args::text(m, from)?.chars().map(change).collect();
    Family { read: args::text, ..family }.answer(m, to, &text)
}

/// A retry has a fourth argument: the byte at which to split.
pub fn concat(m: &mut Prolog, args: &[Cell], Family { read, make }: Family) -> Result<Flow> {
    let (start, end, whole) = (args[0], args[1], args[2]);
    if whole.is_var() && (start.is_var() || end.is_var()) {
        return Err(Exception::instantiation());
    }
    let known = |term| args::optional(m, term, read);
    let holds = match (known(start)?, known(end)?, known(whole)?) {
        (Some(start), Some(end), Some(whole)) => whole.strip_prefix(&*start) == Some(&*end),
        (Some(start), Some(end), None) => {
            m.store.afford(start.len() + end.len())?;
            unify_text(m, whole, &[&*start, &*end].concat(), make)?
        }
        (Some(start), None, Some(whole)) => {
            whole.strip_prefix(&*start).map_or(Ok(false), |rest| unify_text(m, end, rest, make))?
        }
        (None, Some(end), Some(whole)) => {
            whole.strip_suffix(&*end).map_or(Ok(false), |rest| unify_text(m, start, rest, make))?
        }
        (_, _, text) => {
            let text = text.unwrap_or_default();
            let (left, right) = text.split_at(args.get(3).map_or(0, |at| at.index()));
            if let Some(next) = right.chars().next() {
                m.retry_with(&[start, end, whole, Cell::count(left.len() + next.len_utf8())]);
            }
            unify_text(m, start, left, make)? && unify_text(m, end, right, make)?
        }
    };
    Ok(holds.into())
}

/// Where a part of a text lies, in characters.
#[derive(Clone, Copy, Default)]
struct Place {
    before: usize,
    length: usize,
}

/// What is known of a part of a text.
struct Pattern<'t> {
    before: Option<usize>,
    length: Option<usize>,
    after: Option<usize>,
    part: Option<Indexed<'t>>,
}

impl Pattern<'_> {
    /// The first place from `from` on that may fit, and where to look for another.
    fn next(&self, text: Indexed, from: Place) -> Option<(Place, Option<Place>)> {
        let size = text.length();
        let rest = |a: usize, b: usize| size.checked_sub(a)?.checked_sub(b);
        let at = |before, length| rest(before, length).map(|_| Place { before, length });
        let Place { before: start, length: span } = from;
        Some(match (self.before, self.part.map(Indexed::length).or(self.length), self.after) {
            (Some(before), Some(length), _) => (at(before, length)?, None),
            (Some(before), None, Some(after)) => (at(before, rest(before, after)?)?, None),
            (None, Some(length), Some(after)) => (at(rest(length, after)?, length)?, None),
            (Some(before), None, None) => (at(before, span)?, at(before, span + 1)),
            (None, None, Some(after)) => {
                let length = rest(start, after)?;
                (at(start, length)?, at(start + 1, 0).filter(|_| length > 0))
            }
            (None, Some(length), None) => {
                let unread = text.slice(start..size);
                let skipped = self.part.as_deref().map_or(Some(0), |part| unread.find(part))?;
                let before = start + unread[..skipped].chars().count();
                (at(before, length)?, at(before + 1, length))
            }
            (None, None, None) => (from, at(start, span + 1).or(at(start + 1, 0))),
        })
    }
}

/// A retry has two more arguments: the place from which to go on.
pub fn sub_text(m: &mut Prolog, args: &[Cell], family: Family) -> Result<Flow> {
    let (whole, before, length, after) = (family.indexable(m, args[0])?, args[1], args[2], args[3]);
    let part = if args[4].is_var() { args[4] } else { family.indexable(m, args[4])? };
    let text = m.store.indexed(whole);
    let pattern = Pattern {
        part: (!part.is_var()).then(|| m.store.indexed(part)),
        before: args::optional(m, before, args::count)?,
        length: args::optional(m, length, args::count)?,
        after: args::optional(m, after, args::count)?,
    };
    let from = match args[5..] {
        [before, length] => Place { before: before.index(), length: length.index() },
        _ => Place::default(),
    };
    let found = pattern.next(text, from);
    if pattern.part.is_some() && pattern.before.or(pattern.after).is_none() {
        let searched = found.map_or(text.length(), |(place, _)| place.before).saturating_sub(from.before);
        m.store.budget.count(searched);
    }
    let Some((place, next)) = found else { return Ok(Flow::Fail) };
    let end = place.before + place.length;
    let found = text.slice(place.before..end);
    if pattern.part.is_some_and(|wanted| *wanted != *found) {
        return Ok(Flow::Fail);
    }
    let found = part.is_var().then(|| found.to_owned());
    let sizes = [(before, place.before), (length, place.length), (after, text.length() - end)];
    if let Some(next) = next {
        let [start, span] = [next.before, next.length].map(Cell::count);
        m.retry_with(&[whole, before, length, after, part, start, span]);
    }
    let fits = sizes.into_iter().all(|(term, size)| m.store.unify(term, Cell::count(size)));
    Ok((fits && found.map_or(Ok(true), |found| unify_text(m, part, &found, family.make))?).into())
}

fn concat_list(m: &mut Prolog, [parts, whole]: [Cell; 2]) -> Result<bool> {
    let text = join(m, parts, "")?;
    unify_text(m, whole, &text, Store::atom)
}

pub fn join_or_split(m: &mut Prolog, [parts, separator, whole]: [Cell; 3], make: Make) -> Result<bool> {
    let between = part_text(m, separator)?;
    let (items, end) = m.store.list_items(parts);
    let is_unknown = matches!(end, ListEnd::Var(_)) || items.iter().any(|item| item.is_var());
    if !is_unknown {
        let text = join(m, parts, &between)?;
        return unify_text(m, whole, &text, make);
    }
    let text = args::atomic_text(m, whole)?;
    if between.is_empty() {
        return Err(Exception::domain("non_empty_atom", separator));
    }
    let pieces = list_of(m, text.split(&*between), Store::atom)?;
    Ok(m.store.unify(parts, pieces))
}

fn part_text(m: &Prolog, part: Cell) -> Result<Arc<str>> {
    if part.is_compound() || m.store.is_only_a_list(part) {
        Err(Exception::type_error("text", part))
    } else {
        args::atomic_text(m, part)
    }
}

/// The texts of a list of atomic terms, with a separator between them.
pub fn join(m: &Prolog, parts: Cell, separator: &str) -> Result<String> {
    let mut text = String::new();
    for (n, part) in args::list(m, parts)?.into_iter().enumerate() {
        let separator = if n == 0 { "" } else { separator };
        let other;
        let piece = match m.store.view(part) {
            View::Atom(atom) if part != Cell::NIL => m.store.text(atom),
            View::String(string) => string,
            View::Int(_) => "",
            _ => {
                other = part_text(m, part)?;
                &other
            }
        };
        m.store.afford(text.len() + separator.len() + piece.len())?;
        m.store.budget.spend(piece.len())?;
        text.extend([separator, piece]);
        if let Some(value) = part.as_int() {
            _ = write!(text, "{value}");
        }
    }
    Ok(text)
}

pub fn list_of<'t>(m: &mut Prolog, texts: impl Iterator<Item = &'t str>, make: Make) -> Result<Cell> {
    let mut pieces = Vec::new();
    for piece in texts {
        m.store.afford(piece.len() + 2 * size_of_val(pieces.as_slice()))?;
        m.store.budget.keep_going()?;
        pieces.push(make(&mut m.store, piece));
    }
    Ok(m.store.list(&pieces))
}
