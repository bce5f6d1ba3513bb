use std::cmp::Ordering;
use std::time::{Duration, Instant};

use dashu_int::IBig;

use super::{Arith, Binary, Number, Random, Unary};
use crate::error::{Formal, Raised, Result};
use crate::syntax::{Syntax, parse_term};
use crate::term::names::functor;
use crate::term::{Cell, Dialect, Store};

fn read(store: &mut Store, text: &str) -> Cell {
    let syntax = Syntax::new(store, false);
    parse_term(store, &syntax, text).unwrap().term
}

fn show(store: &Store, result: Result<Cell>) -> String {
    match result.map(|cell| Number::of(store, cell).unwrap()).map_err(|error| error.into_raised()) {
        Ok(Number::Int(value)) => value.to_string(),
        Ok(Number::Big(value)) => value.to_string(),
        Ok(Number::Rational(value)) => value.to_string(),
        Ok(Number::Float(value)) => format!("{value:?}"),
        Err(Raised::Error { formal, .. }) => match formal {
            Formal::Type(name, _) => format!("not {name}"),
            Formal::NotEvaluable(functor) => format!("no {}/{}", store.text(functor.name()), functor.arity()),
            Formal::Domain(name, _) | Formal::Evaluation(name) | Formal::Resource(name) => name.into(),
            other => format!("{other:?}"),
        },
        Err(Raised::Exhausted(reason)) => format!("{reason:?}"),
        Err(other) => panic!("{other:?}"),
    }
}

/// Evaluates an expression whole, and again through the entry for its top function.
fn outcome(iso: bool, text: &str) -> String {
    let (store, arith) =
        (&mut Store::new(if iso { Dialect::Iso } else { Dialect::Everyday }), &mut Arith::default());
    let term = read(store, text);
    let whole = arith.eval(store, term);
    let by_parts = match store.callable(term) {
        Some((functor, &[a])) => Unary::of(functor).map(|op| arith.unary(store, op, a)),
        Some((functor, &[a, b])) => Binary::of(functor).map(|op| arith.binary(store, op, a, b)),
        _ => None,
    };
    let whole = show(store, whole);
    if let Some(result) = by_parts {
        assert_eq!(show(store, result), whole, "{text}");
    }
    whole
}

/// Each case is `Expression => Outcome`, and ends with `;` or a new line.
fn check(iso: bool, table: &str) {
    for case in table.split([';', '\n']).filter(|case| !case.trim().is_empty()) {
        let (text, expected) = case.split_once("=>").unwrap();
        assert_eq!(outcome(iso, text), expected.trim(), "{text}");
    }
}

#[test]
fn both_dialects_agree() {
    let table = r"
        1 + (2 * 3) => 7; 1 - 0.5 => 0.5; -(0.0) => -0.0; abs(-3) => 3; sign(-2.5) => -1.0
        9223372036854775807 + 1 => 9223372036854775808; -(-9223372036854775808) => 9223372036854775808
        -9223372036854775808 // -1 => 9223372036854775808; -9223372036854775808 mod -1 => 0
        -7 // 2 => -3; -7 div 2 => -4; -7 rem 2 => -1; -7 mod 2 => 1; 7 mod -2 => -1
        10^30 mod -7 => -6; -(10^20) div 7 => -14285714285714285715
        1 mod 0 => zero_divisor; 1 / 0.0 => zero_divisor; 0.0 / 0 => undefined; 7 / 2 => 3.5
        1 << 64 => 18446744073709551616; 8 >> -1 => 16; -5 >> 1 => -3; \(5) => -6; xor(5, 7) => 2
        -1 /\ 2^70 => 1180591620717411303424; 1.0 \/ 2 => not integer
        gcd(0, 0) => 0; gcd(-4, 6) => 2; lcm(-4, 6) => 12; powm(2, 100, 1001) => 562; powm(2, 0, 1) => 0
        powm(3, 10^40, 2^200 - 1) => 401513730693526521788319706603287503340623063918685808638126; powm(3, 10^40, 2^70) => 127958651956013039617
        msb(1000) => 9; lsb(1000) => 3; popcount(255) => 8; getbit(5, 2) => 1
        msb(0) => not_less_than_one; popcount(-1) => not_less_than_zero; random(0) => not_less_than_one
        0^0 => 1; -1 ^ -3 => -1; -6 ^ 25 => -28430288029929701376; -8 ** 0.5 => undefined
        min(1, 1.0) => 1.0; max(0, -0.0) => 0; max(1, nan) => NaN; max(2, 1.5) => 2; min(inf, 3) => 3
        truncate(1.0e20) => 100000000000000000000; floor(-0.5) => -1; ceiling(0.5) => 1; round(2.5) => 3
        float_integer_part(-2.5) => -2.0; float_fractional_part(-2.5) => -0.5; integer(inf) => undefined
        sqrt(-1) => undefined; exp(1000) => float_overflow; float(10^400) => float_overflow
        acosh(1.0e308) => 709.889355822726; asinh(-1.0e308) => -709.889355822726
        cos(pi) => -1.0; log2(8) => 3.0; log(2, 8) => 3.0; nexttoward(1, 2) => 1.0000000000000002
        1 + X => Instantiation; foo + 1 => no foo/0; foo(1) => no foo/1; -(inf) => -inf";
    check(false, table);
    check(true, table);
}

#[test]
fn the_dialects_differ() {
    for (text, default, iso) in [
        ("8 / 2", "4", "4.0"),
        ("0 / 0", "zero_divisor", "undefined"),
        ("2 ** 3", "8", "8.0"),
        ("2 ** -1", "0.5", "0.5"),
        ("2 ^ -1", "0.5", "not float"),
        ("0 ^ -1", "zero_divisor", "undefined"),
        ("0.0^0", "1", "1.0"),
        ("0 ** 0.5", "0", "0.0"),
        ("round(-3.5)", "-4", "-3"),
        ("floor(2)", "2", "not float"),
        ("log(0)", "float_overflow", "undefined"),
        ("atan2(0, 0)", "0.0", "undefined"),
        ("[a]", "97", "no ./2"),
    ] {
        assert_eq!([outcome(false, text), outcome(true, text)], [default, iso], "{text}");
    }
}

#[test]
fn one_character_has_a_value() {
    check(false, r#""é" => 233; "ab" => not []; [98] => 98; [ab] => not character; [1|2] => not []"#);
}

#[test]
fn huge_operations_are_refused_or_trivial() {
    let table = "
        2^10^12 => Memory; 1 << 10^12 => Memory; 3^10^30 => Memory
        1 >> -(10^30) => Memory; powm(3, 1 << 1000000, (1 << 1000000) - 1) => time
        1^10^12 => 1; -1 ^ (1 + 10^30) => -1; 0^10^30 => 0; 0 << 10^30 => 0
        5 >> 10^30 => 0; -5 >> 10^30 => -1; getbit(5, 10^30) => 0";
    check(false, table);
}

#[test]
fn comparison_is_exact() {
    let store = &mut Store::default();
    for (text, expected) in [
        ("9007199254740993, 9007199254740992.0", Some(Ordering::Greater)),
        ("10^400, inf", Some(Ordering::Less)),
        ("-1, -(10^30)", Some(Ordering::Greater)),
        ("1.0, 1", Some(Ordering::Equal)),
        ("nan, nan", None),
    ] {
        let pair = read(store, text);
        let [a, b] = store.args_of(pair, functor::COMMA).unwrap();
        assert_eq!(Arith::default().compare(store, a, b).unwrap(), expected, "{text}");
    }
}

#[test]
fn deep_cyclic_and_shared_expressions_end() {
    let (store, arith) = (&mut Store::default(), &mut Arith::default());
    let one = Cell::int(1);
    let deep = (0..1_000_001).fold(one, |term, _| store.compound(functor::MINUS, &[one, term]));
    let shared = (0..100).fold(one, |term, _| store.compound(functor::MINUS, &[term, term]));
    // Each draw is new, so these parts cannot be evaluated just once.
    let draw = store.atom("random_float");
    let drawing = (0..100).fold(draw, |term, _| store.compound(functor::MINUS, &[term, term]));
    let var = store.new_var();
    let cyclic = store.compound(functor::MINUS, &[var, one]);
    store.bind(var, cyclic);
    for (term, expected) in [(cyclic, "not expression"), (deep, "0"), (shared, "0"), (drawing, "Time")] {
        store.budget.deadline = (term == drawing).then(|| Instant::now() + Duration::from_millis(5));
        let result = arith.eval(store, term);
        assert_eq!(show(store, result), expected);
    }
}

/// An integer whose digits are often those at which a carry or an estimate goes wrong.
fn awkward_integer(random: &mut fastrand::Rng) -> IBig {
    let most = [2, 3, 8, 40][random.usize(..4)];
    let size = (0..random.usize(..most)).fold(IBig::ZERO, |high, _| {
        let bits = random.u32(..64);
        let digits = [0, 1, u64::MAX, 1 << bits, u64::MAX >> bits, random.u64(..) >> bits, random.u64(..)];
        (high << 64) + digits[random.usize(..digits.len())]
    });
    if random.bool() { size } else { -size }
}

#[test]
fn work_on_digits_agrees_with_dashu() {
    use Binary::*;
    let (store, arith, random) =
        (&mut Store::default(), &mut Arith::default(), &mut fastrand::Rng::with_seed(1));
    for _ in 0..20_000 {
        let [b, c, d] = std::array::from_fn(|_| awkward_integer(random));
        // Near a multiple, the leading digits say least about a quotient.
        let a = if random.bool() { c } else { &b * (c % (IBig::ONE << 130)) + d % 3 };
        let mut expected = vec![(Add, &a + &b), (Subtract, &a - &b), (Multiply, &a * &b), (And, &a & &b)];
        expected.extend([(Or, &a | &b), (Xor, &a ^ &b), (Min, a.clone().min(b.clone()))]);
        if !b.is_zero() {
            let rest = (&a % &b + &b) % &b;
            expected.extend([(IntDivide, &a / &b), (Rem, &a % &b), (FloorDivide, (&a - &rest) / &b)]);
            expected.extend([(Mod, rest), (Gcd, dashu_int::ops::Gcd::gcd(&a, &b).into())]);
        }
        let count = random.usize(..140);
        let shifts = [(ShiftLeft, &a << count), (ShiftRight, &a >> count)];
        store.tentatively(|store| {
            let (x, y) = (store.big(&a), store.big(&b));
            assert_eq!(arith.compare(store, x, y).unwrap(), Some(a.cmp(&b)), "{a} {b}");
            let cases = expected.into_iter().map(|case| (case, y));
            for ((op, value), y) in cases.chain(shifts.map(|case| (case, Cell::count(count)))) {
                let (result, term) = (arith.binary(store, op, x, y).unwrap(), store.big(&value));
                let read = Number::of(store, result).unwrap().into_integer(store).unwrap();
                assert!(read == value && store.unify(result, term), "{op:?} {a} {b} {count}: {read}");
            }
        });
    }
}

#[test]
fn a_seed_repeats_its_numbers() {
    let limit = dashu_int::UBig::from(3_u8) << 70;
    let draw = |seed| {
        std::iter::repeat_n((), 50).scan(Random::seeded(seed), |random, ()| Some(random.below(&limit)))
    };
    assert!(draw(1).eq(draw(1)) && draw(1).ne(draw(2)) && draw(1).all(|value| value < limit));
}
