//! Relations between integers, and the seed of random ones.

use dashu_int::IBig;

use crate::arith::{self, Random};
use crate::builtins::args;
use crate::error::{Exception, Result};
use crate::machine::Flow;
use crate::system::{Builtin, Prolog};
use crate::term::names::atom;
use crate::term::{Cell, Store, View};

pub const BUILTINS: &[Builtin] = &[
    control!("between(+Low, +High, ?X)", between, "X is an integer from Low to High, which may be inf."),
    test!("succ(?X, ?Next)", succ, "Next is X + 1, and X is not negative."),
    test!("plus(?X, ?Y, ?Sum)", plus, "Sum is X + Y. Any one of the integers may be unknown."),
    test!(
        "divmod(+X, +Y, -Quotient, -Remainder)",
        |m, args| with_remainder(m, args, |store, x, y| arith::divide_down(store, x, y)),
        "Quotient is X div Y, and Remainder is X mod Y."
    ),
    test!(
        "nth_integer_root_and_remainder(+N, +X, -Root, -Remainder)",
        |m, args| with_remainder(m, args, arith::root),
        "X is Root^N + Remainder, with Root as far from zero as can be."
    ),
    test!(
        "set_random(+Option)",
        set_random,
        "With seed(Integer), makes the random numbers repeatable; with seed(random), not."
    )
    .guarded(),
];

fn between(m: &mut Prolog, [low, high, x]: [Cell; 3]) -> Result<Flow> {
    let last = if high == atom::INF.cell() { Some(i64::MAX) } else { high.as_int() };
    match (low.as_int(), last) {
        (Some(first), Some(last)) if x.is_var() && first < Cell::MAX_INT => {
            if first < last {
                m.retry_with(&[Cell::int(first + 1), high, x]);
            }
            Ok((first <= last && m.store.unify(x, low)).into())
        }
        (Some(first), Some(last)) if x.is_int() => Ok((first..=last).contains(&x.int_value()).into()),
        _ => between_any(m, low, high, x),
    }
}

#[cold]
fn between_any(m: &mut Prolog, low: Cell, high: Cell, x: Cell) -> Result<Flow> {
    let first = args::big_integer(m, low)?;
    let is_endless = high.as_atom().is_some_and(|name| matches!(m.store.text(name), "inf" | "infinite"));
    let last = if is_endless { None } else { Some(args::big_integer(m, high)?) };
    let reaches = |value: &IBig| last.as_ref().is_none_or(|last| value <= last);
    if let Some(value) = args::optional(m, x, args::big_integer)? {
        return Ok((first <= value && reaches(&value)).into());
    }
    let next = &first + IBig::ONE;
    if reaches(&next) {
        let next = m.store.big(&next);
        m.retry_with(&[next, high, x]);
    }
    Ok((reaches(&first) && m.store.unify(x, low)).into())
}

fn succ(m: &mut Prolog, [x, next]: [Cell; 2]) -> Result<bool> {
    match (args::optional(m, x, args::count)?, args::optional(m, next, args::count)?) {
        (None, Some(0)) => Ok(false),
        (None, Some(_)) if next.is_int() => Ok(m.store.unify(x, Cell::int(next.int_value() - 1))),
        (Some(_), _) if x.is_int() => {
            let value = m.store.integer(x.int_value() + 1);
            Ok(m.store.unify(next, value))
        }
        _ => plus(m, [x, Cell::int(1), next]),
    }
}

fn plus(m: &mut Prolog, [x, y, sum]: [Cell; 3]) -> Result<bool> {
    let known = |term| args::optional(m, term, args::big_integer);
    let (unknown, value) = match (known(x)?, known(y)?, known(sum)?) {
        (Some(x), Some(y), _) => (sum, x + y),
        (Some(x), None, Some(sum)) => (y, sum - x),
        (None, Some(y), Some(sum)) => (x, sum - y),
        _ => return Err(Exception::instantiation()),
    };
    let value = m.store.big(&value);
    Ok(m.store.unify(unknown, value))
}

fn with_remainder(
    m: &mut Prolog,
    [x, y, whole, rest]: [Cell; 4],
    split: fn(&mut Store, IBig, IBig) -> Result<(IBig, IBig)>,
) -> Result<bool> {
    let (x, y) = (args::big_integer(m, x)?, args::big_integer(m, y)?);
    let parts = split(&mut m.store, x, y)?;
    let parts = [m.store.big(&parts.0), m.store.big(&parts.1)];
    Ok(m.store.unify(whole, parts[0]) && m.store.unify(rest, parts[1]))
}

fn set_random(m: &mut Prolog, [option]: [Cell; 1]) -> Result<bool> {
    let seed = match m.store.callable(option) {
        Some((functor, &[seed])) if m.store.text(functor.name()) == "seed" => m.store.deref(seed),
        Some((_, [_])) => return Err(Exception::domain("random_option", option)),
        _ => return Err(Exception::expected(&m.store, "random_option", option)),
    };
    crate::program::check_setting(m, "seed")?;
    m.arith.random = match m.store.view(seed) {
        View::Int(seed) => Random::seeded(seed.cast_unsigned()),
        View::Big(seed) => {
            Random::seeded(u64::try_from(seed.value() & IBig::from(u64::MAX)).unwrap_or_default())
        }
        View::Float(seed) => Random::seeded(seed.to_bits()),
        View::Atom(atom::RANDOM) => Random::default(),
        _ => return Err(Exception::expected(&m.store, "seed", seed)),
    };
    Ok(true)
}
