//! Tables that survive backtracking, whose keys are terms up to the names of their variables.

use crate::builtins::terms::structure::variant;
use crate::error::{Exception, Result};
use crate::machine::Flow;
use crate::program;
use crate::system::{Builtin, Entry, Prolog};
use crate::tabling::Source;
use crate::term::names::functor;
use crate::term::{Cell, Coverage, OwnedImage};

pub const BUILTINS: &[Builtin] = &[
    test!("trie_new(-Trie)", new, "Trie is new and empty. It takes memory until it is destroyed.").guarded(),
    test!("trie_destroy(+Trie)", destroy, "Frees Trie, which can then be used no more.").guarded(),
    test!("is_trie(@Term)", is_trie, "Term is a trie that has not been destroyed."),
    test!(
        "trie_insert(+Trie, +Key)",
        |m, [trie, key]: [Cell; 2]| insert(m, [trie, key, Cell::NIL]),
        "Adds Key, or fails if it is there."
    )
    .guarded(),
    test!(
        "trie_insert(+Trie, +Key, +Value)",
        insert,
        "Adds Key with Value. If Key is there it fails, or raises an error if the value differs."
    )
    .guarded(),
    test!("trie_update(+Trie, +Key, +Value)", update, "Gives Key this value, whether or not it had one.")
        .guarded(),
    test!("trie_lookup(+Trie, +Key, -Value)", lookup, "Value is a copy of that of Key."),
    test!("trie_delete(+Trie, +Key, ?Value)", delete, "Removes Key, which has this value.").guarded(),
    control!("trie_gen(+Trie, ?Key)", each_key, "Key unifies with each key in turn."),
    control!(
        "trie_gen(+Trie, ?Key, ?Value)",
        each_entry,
        "Key and Value unify with each entry in turn, from the oldest key."
    ),
];

/// A smaller trie is searched without an index.
const FEW: usize = 16;

/// The number in the term for a trie, which may have been destroyed.
fn number_in(m: &mut Prolog, term: Cell) -> Option<u64> {
    let [number] = m.store.args_of(term, functor::TRIE)?;
    let number = number.as_int()?.try_into().ok()?;
    m.system.tables.read(Source::Trie(number));
    Some(number)
}

fn number_of(m: &mut Prolog, term: Cell) -> Result<u64> {
    match number_in(m, term) {
        Some(number) if m.program.tries.get(number).is_some() => Ok(number),
        Some(_) => Err(Exception::existence("trie", term)),
        None => Err(Exception::expected(&m.store, "trie", term)),
    }
}

/// Raises an error if a trie is sealed.
fn check_open(m: &mut Prolog, trie: Cell) -> Result<()> {
    let is_sealed = program::restriction(m).is_some()
        && number_in(m, trie).is_some_and(|it| m.program.tries.is_sealed(it));
    if is_sealed { Err(program::sealed("trie", trie)) } else { Ok(()) }
}

fn new(m: &mut Prolog, [trie]: [Cell; 1]) -> Result<bool> {
    let number = Cell::int(m.program.tries.add(m.system.is_vouched).cast_signed());
    let term = m.store.compound(functor::TRIE, &[number]);
    Ok(m.store.unify(trie, term))
}

fn destroy(m: &mut Prolog, [trie]: [Cell; 1]) -> Result<bool> {
    check_open(m, trie)?;
    let number = number_of(m, trie)?;
    m.program.tries.remove(number);
    m.system.tables.change(Source::Trie(number));
    Ok(true)
}

fn is_trie(m: &mut Prolog, [term]: [Cell; 1]) -> Result<bool> {
    Ok(number_in(m, term).is_some_and(|number| m.program.tries.get(number).is_some()))
}

/// The number of a trie, and the position of a key in it.
#[inline]
fn find(m: &mut Prolog, trie: Cell, key: Cell) -> Result<(u64, Option<usize>)> {
    let number = number_of(m, trie)?;
    let found = m.store.with_variant(key, |_, key| m.program.tries.get(number)?.find(key))?;
    Ok((number, found.flatten()))
}

/// A copy of the value at a position.
fn value_at(m: &mut Prolog, (number, position): (u64, Option<usize>)) -> Result<Option<Cell>> {
    let entry = position.and_then(|position| m.program.tries.get(number)?.at(position));
    Ok(entry.map(|entry| m.store.load_whole(&entry.value)).transpose()?)
}

fn put(m: &mut Prolog, (number, position): (u64, Option<usize>), key: Cell, value: Cell) -> Result<bool> {
    let value = m.store.save_image(value)?;
    if let Some(position) = position {
        m.store.afford(value.bytes())?;
        m.program.tries.edit(number, |trie| trie.replace(position, value));
    } else {
        let stored = m.store.with_variant(key, |_, key| OwnedImage::from(key))?;
        let entry = Entry { key: stored.ok_or_else(|| Exception::type_error("acyclic_term", key))?, value };
        m.store.charge(entry.bytes())?;
        m.program.tries.edit(number, |trie| trie.insert(entry));
    }
    m.system.tables.change(Source::Trie(number));
    Ok(true)
}

fn insert(m: &mut Prolog, [trie, key, value]: [Cell; 3]) -> Result<bool> {
    check_open(m, trie)?;
    let place = find(m, trie, key)?;
    match value_at(m, place)? {
        None => put(m, place, key, value),
        Some(old) if variant(m, [old, value])? => Ok(false),
        Some(_) => Err(Exception::permission("modify", "trie_key", key)),
    }
}

fn update(m: &mut Prolog, [trie, key, value]: [Cell; 3]) -> Result<bool> {
    check_open(m, trie)?;
    let place = find(m, trie, key)?;
    put(m, place, key, value)
}

fn lookup(m: &mut Prolog, [trie, key, value]: [Cell; 3]) -> Result<bool> {
    let place = find(m, trie, key)?;
    Ok(value_at(m, place)?.is_some_and(|found| m.store.unify(value, found)))
}

fn delete(m: &mut Prolog, [trie, key, value]: [Cell; 3]) -> Result<bool> {
    check_open(m, trie)?;
    let place @ (number, position) = find(m, trie, key)?;
    let is_it = value_at(m, place)?.is_some_and(|found| m.store.unify(value, found));
    if let Some(position) = position.filter(|_| is_it) {
        m.program.tries.edit(number, |trie| trie.delete(position));
        m.system.tables.change(Source::Trie(number));
    }
    Ok(is_it)
}

fn each_key(m: &mut Prolog, args: &[Cell]) -> Result<Flow> {
    let value = m.store.new_var();
    each_entry(m, &if args.len() == 2 { vec![args[0], args[1], value] } else { args.to_vec() })
}

/// A retry has two more arguments: the serial numbers of the first entry to try, and of the first that is too new.
fn each_entry(m: &mut Prolog, args: &[Cell]) -> Result<Flow> {
    let (trie, key, value) = (args[0], args[1], args[2]);
    let number = if args.len() == 3 { number_of(m, trie)? } else { number_in(m, trie).unwrap_or_default() };
    let pattern @ (_, holes) = m.store.deep_key(&[key], Coverage::near(0));
    if !key.is_var() && m.program.tries.get(number).is_some_and(|it| it.len() > FEW && it.lacks_index(holes))
    {
        m.program.tries.edit(number, |trie| trie.add_index(holes));
    }
    let Some(table) = m.program.tries.get(number) else { return Ok(Flow::Fail) };
    let serial = |n: usize| args.get(n).map(|serial| serial.int_value().cast_unsigned());
    let (first, end) = (serial(3).unwrap_or(0), serial(4).unwrap_or(table.next_serial()));
    let next = |first| table.next(first, pattern).filter(|&(serial, _)| serial < end);
    let Some((serial, entry)) = next(first) else { return Ok(Flow::Fail) };
    let entry = entry.clone();
    if let Some((following, _)) = next(serial + 1) {
        let [following, end] = [following, end].map(|serial| Cell::int(serial.cast_signed()));
        m.retry_with(&[trie, key, value, following, end]);
    }
    Ok((m.store.unify_image(key, &entry.key)? && m.store.unify_image(value, &entry.value)?).into())
}
