//! Measuring, joining and splitting atoms. What takes a [`Make`] serves any kind of text.

use super::args;
use crate::error::{Exception, Result};
use crate::machine::Flow;
use crate::system::{Builtin, Prolog};
use crate::term::{Cell, ListEnd, Store, Text};

pub const BUILTINS: &[Builtin] = &[
    test!("atom_length(+Atom, -Length)", atom_length, "Atom has Length characters.").standard(),
    control!(
        "atom_concat(?Start, ?End, ?Whole)",
        |m, args| concat(m, args, Store::atom),
        "Whole is Start followed by End."
    )
    .standard(),
    control!(
        "sub_atom(+Atom, ?Before, ?Length, ?After, ?Part)",
        |m, args| sub_text(m, args, Store::atom),
        "Part has Length characters of Atom, with Before and After left over."
    )
    .standard(),
    test!("atomic_list_concat(+Parts, -Atom)", concat_list, "Atom is the texts in Parts, joined."),
    test!(
        "atomic_list_concat(?Parts, +Separator, ?Atom)",
        join_or_split,
        "Joins Parts with Separator, or splits Atom at it."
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

/// An argument that the standard wants to be an atom. SWI-Prolog takes anything atomic.
pub fn atom_text(m: &Prolog, term: Cell) -> Result<Text> {
    match term.as_atom() {
        Some(atom) => Ok(m.store.atoms.indexed_text(atom)),
        None if m.host.iso || term.is_compound() => Err(Exception::expected(&m.store, "atom", term)),
        None => args::atomic_text(m, term).map(Text::new),
    }
}

fn atom_length(m: &mut Prolog, [atom, length]: [Cell; 2]) -> Result<bool> {
    let is_list = atom.is_compound() && !m.host.iso;
    let found = if is_list { args::text(m, atom)?.chars().count() } else { atom_text(m, atom)?.length() };
    if m.host.iso || !length.is_int() {
        args::optional(m, length, args::count)?;
    }
    Ok(m.store.unify(length, Cell::count(found)))
}

/// A retry has a fourth argument: the byte at which to split.
pub fn concat(m: &mut Prolog, args: &[Cell], make: Make) -> Result<Flow> {
    let (start, end, whole) = (args[0], args[1], args[2]);
    if whole.is_var() && (start.is_var() || end.is_var()) {
        return Err(Exception::instantiation());
    }
    let known = |term| args::optional(m, term, atom_text);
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
struct Pattern {
    before: Option<usize>,
    length: Option<usize>,
    after: Option<usize>,
    part: Option<Text>,
}

impl Pattern {
    /// The first place from `from` on that may fit, and where to look for another.
    fn next(&self, text: &Text, from: Place) -> Option<(Place, Option<Place>)> {
        let size = text.length();
        let rest = |a: usize, b: usize| size.checked_sub(a)?.checked_sub(b);
        let at = |before, length| rest(before, length).map(|_| Place { before, length });
        let Place { before: start, length: span } = from;
        Some(match (self.before, self.part.as_ref().map(Text::length).or(self.length), self.after) {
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
pub fn sub_text(m: &mut Prolog, args: &[Cell], make: Make) -> Result<Flow> {
    let (whole, before, length, after, part) = (args[0], args[1], args[2], args[3], args[4]);
    let text = atom_text(m, whole)?;
    let pattern = Pattern {
        part: args::optional(m, part, atom_text)?,
        before: args::optional(m, before, args::count)?,
        length: args::optional(m, length, args::count)?,
        after: args::optional(m, after, args::count)?,
    };
    let from = match args[5..] {
        [before, length] => Place { before: before.index(), length: length.index() },
        _ => Place::default(),
    };
    let Some((place, next)) = pattern.next(&text, from) else { return Ok(Flow::Fail) };
    if let Some(next) = next {
        // Only an atom keeps its index from one answer to the next.
        let whole = whole.as_atom().unwrap_or_else(|| m.store.intern(&text)).cell();
        m.retry_with(&[
            whole,
            before,
            length,
            after,
            part,
            Cell::count(next.before),
            Cell::count(next.length),
        ]);
    }
    let end = place.before + place.length;
    let sizes = [(before, place.before), (length, place.length), (after, text.length() - end)];
    if !sizes.into_iter().all(|(term, size)| m.store.unify(term, Cell::count(size))) {
        return Ok(Flow::Fail);
    }
    let found = text.slice(place.before..end);
    match pattern.part {
        Some(wanted) => Ok((*wanted == *found).into()),
        None => unify_text(m, part, found, make).map(Flow::from),
    }
}

fn concat_list(m: &mut Prolog, [parts, whole]: [Cell; 2]) -> Result<bool> {
    let text = join(m, parts, "")?;
    unify_text(m, whole, &text, Store::atom)
}

fn join_or_split(m: &mut Prolog, [parts, separator, whole]: [Cell; 3]) -> Result<bool> {
    let between = args::atomic_text(m, separator)?;
    let (items, end) = m.store.list_items(parts);
    let is_unknown = matches!(end, ListEnd::Var(_)) || items.iter().any(|item| item.is_var());
    if !is_unknown {
        let text = join(m, parts, &between)?;
        return unify_text(m, whole, &text, Store::atom);
    }
    let text = args::atomic_text(m, whole)?;
    if between.is_empty() {
        return Err(Exception::domain("non_empty_atom", separator));
    }
    let pieces = split(m, &text, &between, Store::atom)?;
    Ok(m.store.unify(parts, pieces))
}

/// The texts of a list of atomic terms, with a separator between them.
pub fn join(m: &Prolog, parts: Cell, separator: &str) -> Result<String> {
    let mut text = String::new();
    for (n, part) in args::list(m, parts)?.into_iter().enumerate() {
        if part.is_compound() {
            return Err(Exception::type_error("text", part));
        }
        let pieces = [if n == 0 { "" } else { separator }, &args::atomic_text(m, part)?];
        m.store.afford(text.len() + pieces[0].len() + pieces[1].len())?;
        m.store.budget.keep_going()?;
        text.extend(pieces);
    }
    Ok(text)
}

fn split(m: &mut Prolog, text: &str, separator: &str, make: Make) -> Result<Cell> {
    let mut pieces = Vec::new();
    for piece in text.split(separator) {
        m.store.afford(piece.len() + 2 * size_of_val(pieces.as_slice()))?;
        m.store.budget.keep_going()?;
        pieces.push(make(&mut m.store, piece));
    }
    Ok(m.store.list(&pieces))
}
