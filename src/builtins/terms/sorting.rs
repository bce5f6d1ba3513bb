//! Sorting lists by the standard order of terms.

use std::cmp::Ordering;

use crate::builtins::args;
use crate::error::{Exception, Formal, Result};
use crate::system::{Builtin, Prolog};
use crate::term::names::{atom, functor};
use crate::term::{Cell, Functor, Store, Tag, View};

pub const BUILTINS: &[Builtin] = &[
    test!("sort(+List, -Sorted)", sort, "Sorted is List in order, without duplicates.").standard(),
    test!("msort(+List, -Sorted)", msort, "Sorted is List in order, with its duplicates."),
    test!("keysort(+Pairs, -Sorted)", keysort, "Sorts Key-Value pairs by key. Equal keys keep their order.")
        .standard(),
    test!(
        "sort(+Key, +Order, +List, -Sorted)",
        sort_on,
        "Sorts by argument Key, or by all if it is 0. Order is @<, @=<, @> or @>=."
    ),
];

/// How many items are merged between two looks at the budget.
const POLL: usize = 256;

/// How many integers are sorted between two looks at the budget.
const FIRST_RUN: usize = 1 << 17;

/// So many terms are sorted sooner than they are ranked.
const FEW: usize = 8;

/// How many structures may lie above the part of a key that gives its rank.
const MOST_LEVELS: usize = 8;

#[derive(Clone, Copy)]
struct Order {
    descends: bool,
    keeps_equals: bool,
}

const ASCENDING: Order = Order { descends: false, keeps_equals: true };

#[derive(Clone, Copy)]
struct Keyed {
    /// A number whose order is that of the keys, where it differs.
    rank: i64,
    key: Cell,
    item: Cell,
}

fn sort(m: &mut Prolog, [list, sorted]: [Cell; 2]) -> Result<bool> {
    let entries = entries(m, list, |_, item| Ok(item))?;
    if m.store.is_iso() {
        args::partial_list(m, sorted)?;
    }
    unify_sorted(&mut m.store, entries, Order { keeps_equals: false, ..ASCENDING }, sorted)
}

fn msort(m: &mut Prolog, [list, sorted]: [Cell; 2]) -> Result<bool> {
    let entries = entries(m, list, |_, item| Ok(item))?;
    unify_sorted(&mut m.store, entries, ASCENDING, sorted)
}

fn keysort(m: &mut Prolog, [pairs, sorted]: [Cell; 2]) -> Result<bool> {
    let entries = entries(m, pairs, |m, pair| key_of_pair(m, pair))?;
    if m.store.is_iso() {
        for pair in args::partial_list(m, sorted)? {
            args::optional(m, pair, key_of_pair)?;
        }
    }
    unify_sorted(&mut m.store, entries, ASCENDING, sorted)
}

fn key_of_pair(m: &Prolog, pair: Cell) -> Result<Cell> {
    let found = m.store.args_of(pair, functor::MINUS);
    found.map(|[key, _]| key).ok_or_else(|| Exception::expected(&m.store, "pair", pair))
}

fn sort_on(m: &mut Prolog, [key, order, list, sorted]: [Cell; 4]) -> Result<bool> {
    let path = match key.tag() {
        Tag::List => args::list(m, key)?,
        _ if key == Cell::int(0) => Vec::new(),
        _ => vec![key],
    };
    let (descends, keeps_equals) = match args::atom(m, order)? {
        atom::BEFORE | atom::LESS => (false, false),
        atom::NOT_AFTER | atom::AT_MOST => (false, true),
        atom::AFTER | atom::GREATER => (true, false),
        atom::NOT_BEFORE | atom::AT_LEAST => (true, true),
        _ => return Err(Exception::domain("order", order)),
    };
    let follow_path =
        |m: &mut Prolog, item| path.iter().try_fold(item, |term, &step| argument(m, term, step));
    let entries = entries(m, list, follow_path)?;
    unify_sorted(&mut m.store, entries, Order { descends, keeps_equals }, sorted)
}

fn argument(m: &mut Prolog, term: Cell, position: Cell) -> Result<Cell> {
    let index = match args::integer(m, position)? {
        ..1 => return Err(Exception::domain("not_less_than_one", position)),
        number => usize::try_from(number - 1).unwrap_or(usize::MAX),
    };
    let View::Compound(_, args) = m.store.view(term) else {
        return Err(Exception::expected(&m.store, "compound", term));
    };
    args.get(index).map(|&arg| m.store.deref(arg)).ok_or_else(|| {
        let kind = m.store.atom("argument");
        Formal::Term(m.store.named("existence_error", &[kind, position, term])).into()
    })
}

fn entries(
    m: &mut Prolog,
    list: Cell,
    key: impl Fn(&mut Prolog, Cell) -> Result<Cell>,
) -> Result<Vec<Keyed>> {
    let items = args::list(m, list)?;
    m.store.afford(2 * items.len() * size_of::<Keyed>())?;
    items.into_iter().map(|item| Ok(Keyed { rank: 0, key: key(m, item)?, item })).collect()
}

fn unify_sorted(store: &mut Store, mut entries: Vec<Keyed>, order: Order, sorted: Cell) -> Result<bool> {
    let is_decided = entries.iter().all(|entry| entry.key.is_int());
    if (is_decided || entries.len() > FEW) && rank(store, &mut entries, order).is_some() {
        sort_by_rank(store, &mut entries)?;
    } else {
        entries.iter_mut().for_each(|entry| entry.rank = 0);
    }
    let out_of_order = if order.descends { Ordering::Less } else { Ordering::Greater };
    for run in entries.chunk_by_mut(|a, b| a.rank == b.rank).filter(|run| !is_decided && run.len() > 1) {
        merge_sort(store, run, out_of_order)?;
    }
    if !order.keeps_equals {
        entries.dedup_by(|a, b| a.rank == b.rank && store.identical(a.key, b.key));
    }
    store.reserve(2 * entries.len())?;
    let list = store.list_with_tail(entries.iter().map(|entry| entry.item), Cell::NIL);
    Ok(store.unify(sorted, list))
}

/// Ranks the keys by their first leaves, if those are all integers or all atoms or all strings, under the same functors.
/// Comparing whole terms would visit the heap at each step.
fn rank(store: &Store, entries: &mut [Keyed], order: Order) -> Option<()> {
    let first_argument =
        |term: Cell| store.callable(term).and_then(|(it, args)| Some((it, store.deref(*args.first()?))));
    let (mut leaf, mut path) = (entries.first()?.key, Vec::new());
    while let Some((functor, inner)) = first_argument(leaf).filter(|_| path.len() < MOST_LEVELS) {
        path.push(functor);
        leaf = inner;
    }
    let model = store.view(leaf);
    for entry in entries {
        let descend =
            |term, functor: &Functor| first_argument(term).filter(|it| it.0 == *functor).map(|it| it.1);
        let rank = match (model, store.view(path.iter().try_fold(entry.key, descend)?)) {
            (View::Int(_), View::Int(value)) => value,
            (View::Atom(_), View::Atom(name)) if store.atoms.is_spelled(name) => start_of(store.text(name)),
            (View::String(_), View::String(text)) => start_of(text),
            _ => return None,
        };
        entry.rank = if order.descends { !rank } else { rank };
    }
    Some(())
}

/// The first bytes of a text, as a number that has their order.
fn start_of(text: &str) -> i64 {
    let (mut bytes, length) = ([0; size_of::<i64>()], text.len().min(size_of::<i64>()));
    bytes[..length].copy_from_slice(&text.as_bytes()[..length]);
    i64::from_be_bytes(bytes) ^ i64::MIN
}

/// Rust's sort cannot be stopped, but it merges sorted runs in linear time.
fn sort_by_rank(store: &Store, entries: &mut [Keyed]) -> Result<()> {
    let mut width = FIRST_RUN;
    loop {
        for run in entries.chunks_mut(width) {
            if run.len() > POLL {
                store.budget.spend(4 * run.len())?;
            }
            run.sort_by_key(|entry| entry.rank);
        }
        if width >= entries.len() {
            return Ok(());
        }
        width *= 8;
    }
}

/// A stable sort. Rust's own cannot be stopped, and may panic on cyclic terms, whose order is not total.
fn merge_sort(store: &Store, entries: &mut [Keyed], out_of_order: Ordering) -> Result<()> {
    let mut comparisons = 0_usize;
    let mut must_swap = |a: Keyed, b: Keyed| -> Result<bool> {
        comparisons += 1;
        if comparisons.is_multiple_of(POLL) {
            store.budget.spend(POLL)?;
        }
        Ok(store.compare(a.key, b.key) == out_of_order)
    };
    let (mut width, mut left) = (1, Vec::new());
    while width < entries.len() {
        for run in entries.chunks_mut(2 * width).filter(|run| run.len() > width) {
            if width > 2 && !must_swap(run[width - 1], run[width])? {
                continue;
            }
            left.clear();
            left.extend_from_slice(&run[..width]);
            let mut right = width;
            for (taken, &entry) in left.iter().enumerate() {
                while right < run.len() && must_swap(entry, run[right])? {
                    run[taken + right - width] = run[right];
                    right += 1;
                }
                run[taken + right - width] = entry;
            }
        }
        width *= 2;
    }
    store.budget.count(comparisons % POLL);
    Ok(())
}
