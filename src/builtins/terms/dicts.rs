//! Dicts. What builds on these is in `prelude/system/dict_access.pl`.

use crate::builtins::args;
use crate::error::{Exception, Result};
use crate::machine::Flow;
use crate::system::{Builtin, Prolog};
use crate::term::names::functor;
use crate::term::{Cell, Dict, Store};

pub const BUILTINS: &[Builtin] = &[
    test!("is_dict(@Term)", |m, [term]: [Cell; 1]| Ok(m.store.as_dict(term).is_some()), "Term is a dict."),
    control!("get_dict(?Key, +Dict, ?Value)", get, "Dict has Key, with this Value."),
    test!(
        "put_dict(+Key, +Dict0, +Value, -Dict)",
        put,
        "Dict is Dict0 with Value for Key, which may be new."
    ),
    test!(
        "put_dict(+New, +Dict0, -Dict)",
        put_all,
        "Dict is Dict0 with the entries of New, a dict or a list of pairs."
    ),
    test!(
        "dict_pairs(?Dict, ?Tag, ?Pairs)",
        pairs,
        "Dict has this Tag, and Pairs has each Key-Value, in order."
    ),
    test!(
        "dict_create(-Dict, ?Tag, +Pairs)",
        create,
        "Dict has this Tag, and each Key = Value, Key-Value, Key:Value or Key(Value) of Pairs."
    ),
    test!("$dict_position(+Key, +Dict, -Position)", position, "The value of Key is this argument of Dict."),
];

fn dict(store: &Store, term: Cell) -> Result<Dict> {
    store.as_dict(term).ok_or_else(|| Exception::expected(store, "dict", term))
}

fn key(store: &Store, term: Cell) -> Result<Cell> {
    if term.is_immediate() { Ok(term) } else { Err(Exception::expected(store, "dict-key", term)) }
}

/// A retry has a fourth argument: the number of the entry to try.
fn get(m: &mut Prolog, args: &[Cell]) -> Result<Flow> {
    let (wanted, found, value) = (args[0], dict(&m.store, args[1])?, args[2]);
    if !wanted.is_var() {
        let place = m.store.field(found, key(&m.store, wanted)?);
        return Ok(place.is_some_and(|place| m.store.unify(value, m.store.get(place))).into());
    }
    let number = args.get(3).map_or(0, |number| number.index());
    if number >= found.len() {
        return Ok(Flow::Fail);
    } else if number + 1 < found.len() {
        m.retry_with(&[wanted, args[1], value, Cell::count(number + 1)]);
    }
    let [own_key, own_value] = found.entry(number).map(|place| m.store.get(place));
    Ok((m.store.unify(wanted, own_key) && m.store.unify(value, own_value)).into())
}

fn position(m: &mut Prolog, [wanted, whole, position]: [Cell; 3]) -> Result<bool> {
    let found = m.store.find_key(dict(&m.store, whole)?, key(&m.store, wanted)?);
    let number = found.map_err(|_| Exception::missing_key(&mut m.store, wanted, whole))?;
    Ok(m.store.unify(position, Cell::count(2 * number + 3)))
}

/// Unifies `result` with a dict that has some more entries, which are in order.
fn extend(store: &mut Store, old: Dict, new: &[[Cell; 2]], result: Cell) -> Result<bool> {
    let (kept, mut all, mut next) = (Vec::from_iter(store.entries(old)), Vec::new(), 0);
    for &entry in new {
        let found = store.find_key(old, entry[0]);
        let (Ok(place) | Err(place)) = found;
        all.extend(kept.get(next..place).unwrap_or_default().iter().chain([&entry]));
        next = next.max(place + usize::from(found.is_ok()));
    }
    all.extend(&kept[next..]);
    let made = store.dict(store.get(old.tag()), &all)?;
    Ok(store.unify(result, made))
}

fn put(m: &mut Prolog, [new, old, value, result]: [Cell; 4]) -> Result<bool> {
    let (new, old) = (key(&m.store, new)?, dict(&m.store, old)?);
    extend(&mut m.store, old, &[[new, value]], result)
}

fn put_all(m: &mut Prolog, [new, old, result]: [Cell; 3]) -> Result<bool> {
    let (new, old) = (entries_of(m, new)?, dict(&m.store, old)?);
    extend(&mut m.store, old, &new, result)
}

/// The entries of a dict, or of a list of pairs, in order.
fn entries_of(m: &mut Prolog, data: Cell) -> Result<Vec<[Cell; 2]>> {
    if let Some(dict) = m.store.as_dict(data) {
        return Ok(m.store.entries(dict).collect());
    } else if data != Cell::NIL && m.store.split_list(data).is_none() {
        return Err(Exception::expected(&m.store, "dict-data", data));
    }
    let entry = |item| {
        let [own, value] =
            m.store.as_entry(item).ok_or_else(|| Exception::expected(&m.store, "pair", item))?;
        Ok([key(&m.store, own)?, value])
    };
    let mut entries = args::list(m, data)?.into_iter().map(entry).collect::<Result<Vec<_>>>()?;
    match m.store.sort_entries(&mut entries, |&[key, _]| key) {
        Some(repeated) => Err(Exception::duplicate_key(&mut m.store, entries[repeated][0])),
        None => Ok(entries),
    }
}

fn create(m: &mut Prolog, [result, tag, data]: [Cell; 3]) -> Result<bool> {
    let entries = entries_of(m, data)?;
    let made = m.store.dict(tag, &entries)?;
    Ok(m.store.unify(result, made))
}

fn pairs(m: &mut Prolog, [whole, tag, list]: [Cell; 3]) -> Result<bool> {
    if whole.is_var() {
        return create(m, [whole, tag, list]);
    }
    let (found, store) = (dict(&m.store, whole)?, &mut m.store);
    store.reserve(5 * found.len())?;
    let entries = Vec::from_iter(store.entries(found));
    let pairs: Vec<Cell> = entries.iter().map(|entry| store.compound(functor::MINUS, entry)).collect();
    let pairs = store.list(&pairs);
    Ok(store.unify(tag, store.get(found.tag())) && store.unify(list, pairs))
}
