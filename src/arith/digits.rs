//! The quick operations on big integers, from digits on the heap straight to digits on the heap. For these,
//! copying the operands out and the result back would take as long as the work.

use dashu_int::ops::DivRem;
use dashu_int::{DoubleWord, IBig, Sign, UBig, Word};

use super::cost::Cost;
use super::{Binary, integer};
use crate::error::Result;
use crate::term::{Big, Cell, Digits, Store};

/// Long multiplication and division serve if they take no more than so many steps after the first row.
const MOST_STEPS: usize = 512;
/// How many of a divisor's leading digits nearly always decide a quotient that is shorter than them.
const LEADING: usize = 4;

/// Builds an integer of at most so many digits from two others.
fn combine(
    store: &mut Store,
    [a, b]: [Cell; 2],
    most: usize,
    write: impl FnOnce(&mut Digits, Big, Big) -> Sign,
) -> Result<Option<Cell>> {
    let result = store.make_integer(most, |store, digits| {
        let (spare_a, spare_b) = (&mut 0, &mut 0);
        let operands = store.as_digits(a, spare_a).zip(store.as_digits(b, spare_b));
        operands.map_or(Sign::Positive, |(a, b)| write(digits, a, b))
    });
    Ok(Some(result?))
}

/// `op(a, b)`, if both dereferenced terms are integers and it is one of the quick operations.
pub(super) fn apply(store: &mut Store, op: Binary, terms: [Cell; 2]) -> Result<Option<Cell>> {
    use Binary::*;
    let (spare_a, spare_b) = (&mut 0, &mut 0);
    let (Some(a), Some(b)) = (store.as_digits(terms[0], spare_a), store.as_digits(terms[1], spare_b)) else {
        return Ok(None);
    };
    if let Some(value) = a.to_i128().zip(b.to_i128()).and_then(|(a, b)| integer::double(op, a, b)) {
        return Ok(Some(store.wide_integer(value)));
    }
    let (m, n) = (a.digits.len(), b.digits.len());
    let [size_a, size_b] = [a, b].map(|value| value.bits() as f64 / integer::WORD_BITS);
    let is_quotient = op == IntDivide || op == FloorDivide && a.sign == b.sign;
    let is_remainder = op == Rem || op == Mod && a.sign == b.sign;
    match (op, b.digits) {
        (Add | Subtract, _) => {
            Cost::linear(size_a.max(size_b)).admit(store)?;
            let flip = Sign::from(op == Subtract);
            combine(store, terms, m.max(n) + 1, |sum, a, b| add(sum, a, Big { sign: b.sign * flip, ..b }))
        }
        (Multiply, _) if is_short(m.min(n), m.max(n)) => {
            Cost::product(size_a, size_b).admit(store)?;
            combine(store, terms, m + n, multiply)
        }
        (And, &[mask]) if !a.is_negative() && !b.is_negative() => {
            Ok(Some(store.wide_integer((a.digits[0] & mask).into())))
        }
        (_, &[divisor]) if is_quotient && divisor != 0 => {
            Cost::quotient(size_a, size_b).admit(store)?;
            combine(store, terms, m, divide)
        }
        (_, &[divisor]) if is_remainder && (1..Word::MAX / 4).contains(&divisor) => {
            Cost::quotient(size_a, size_b).admit(store)?;
            Ok(Some(store.wide_integer(a.sign * i128::from(remainder(a.digits, divisor)))))
        }
        _ if is_quotient && n > LEADING && (n..n + LEADING - 1).contains(&m) => {
            Ok(short_quotient(a, b).map(|quotient| store.big(&quotient)))
        }
        (_, &[.., top]) if (is_quotient || is_remainder) && top != 0 && m >= n && is_short(m - n + 1, n) => {
            Cost::quotient(size_a, size_b).admit(store)?;
            combine(store, terms, m + 1, |result, a, b| {
                let both = long_divide(result, a.digits, b.digits);
                let wanted = if is_quotient { n..m + 1 } else { 0..n };
                both.copy_within(wanted.clone(), 0);
                both[wanted.len()..].fill(0);
                if is_quotient { a.sign * b.sign } else { a.sign }
            })
        }
        _ => Ok(None),
    }
}

fn is_short(rows: usize, columns: usize) -> bool {
    (rows - 1).saturating_mul(columns) <= MOST_STEPS
}

fn add(sum: &mut Digits, a: Big, b: Big) -> Sign {
    let (large, small) = if a.compare_size(b).is_ge() { (a, b) } else { (b, a) };
    if a.sign == b.sign {
        ripple(sum, large.digits, small.digits, Word::carrying_add);
    } else {
        ripple(sum, large.digits, small.digits, Word::borrowing_sub);
    }
    large.sign
}

#[inline(never)]
fn ripple(
    result: &mut Digits,
    long: &[Word],
    short: &[Word],
    step: impl Fn(Word, Word, bool) -> (Word, bool),
) {
    let (mut digit, mut carry) = (0, false);
    let mut next = |a, b| {
        (digit, carry) = step(a, b, carry);
        digit
    };
    // Within a group the carry stays in the processor's flag.
    let ((low, high), (groups, odd)) = (long.split_at(short.len()), short.as_chunks::<8>());
    let (low, odd_low) = low.as_chunks::<8>();
    result.extend::<8>(low.iter().zip(groups).map(|(a, b)| std::array::from_fn(|n| next(a[n], b[n]))));
    result.extend(odd_low.iter().zip(odd).map(|(&a, &b)| [next(a, b)]));
    result.extend(high.iter().map(|&a| [next(a, 0)]));
    result.push(next(0, 0));
}

fn multiply(product: &mut Digits, a: Big, b: Big) -> Sign {
    let (long, short) =
        if a.digits.len() < b.digits.len() { (b.digits, a.digits) } else { (a.digits, b.digits) };
    product.push_product(long, short[0]);
    for (row, &factor) in short.iter().enumerate().skip(1) {
        let mut carry = 0;
        for (total, digit) in product.written()[row..].iter_mut().zip(long) {
            (*total, carry) = digit.carrying_mul_add(factor, *total, carry);
        }
        product.push(carry);
    }
    a.sign * b.sign
}

fn halves(value: DoubleWord) -> (Word, Word) {
    (value as Word, (value >> Word::BITS) as Word)
}

/// Divides by one digit, through its reciprocal (Möller and Granlund's method).
fn divide(quotient: &mut Digits, a: Big, b: Big) -> Sign {
    let shift = b.digits[0].leading_zeros();
    let divisor = b.digits[0] << shift;
    let reciprocal = (DoubleWord::MAX / DoubleWord::from(divisor)) as Word;
    let mut rest = 0;
    quotient.extend(a.digits.iter().map(|&digit| [digit]));
    for digit in quotient.written().iter_mut().rev() {
        let (low, high) = halves(DoubleWord::from(*digit) << shift);
        let (fraction, guess) = reciprocal.carrying_mul(high | rest, low);
        let guess = guess.wrapping_add((high | rest) + 1);
        rest = low.wrapping_sub(guess.wrapping_mul(divisor));
        *digit = guess.wrapping_sub(Word::from(rest > fraction));
        rest = std::hint::select_unpredictable(rest > fraction, rest.wrapping_add(divisor), rest);
        if rest >= divisor {
            std::hint::cold_path();
            (*digit, rest) = (*digit + 1, rest - divisor);
        }
    }
    a.sign * b.sign
}

/// Knuth's algorithm D. Gives the remainder, as long as the divisor, followed by the quotient.
fn long_divide<'d>(result: &'d mut Digits, dividend: &[Word], divisor: &[Word]) -> &'d mut [Word] {
    let (n, shift) = (divisor.len(), divisor[divisor.len() - 1].leading_zeros());
    let top = |digits: &[Word]| {
        let below = digits.len().checked_sub(2).map_or(0, |at| digits[at].unbounded_shr(Word::BITS - shift));
        DoubleWord::from(digits[digits.len() - 1] << shift | below)
    };
    result.extend(dividend.iter().map(|&digit| [digit]));
    result.push(0);
    let both = result.written();
    for row in (0..both.len() - n).rev() {
        let rest = &mut both[row..=row + n];
        // This is at most two too high.
        let guess = (top(rest) << Word::BITS | top(&rest[..n])) / top(divisor);
        let (mut guess, mut owed) = (Word::try_from(guess).unwrap_or(Word::MAX), 0);
        for (digit, part) in rest.iter_mut().zip(divisor) {
            let (low, high) = part.carrying_mul(guess, owed);
            (*digit, owed) = (digit.wrapping_sub(low), high + Word::from(*digit < low));
        }
        while owed > rest[n] {
            let mut carry = false;
            for (digit, &part) in rest.iter_mut().zip(divisor) {
                (*digit, carry) = digit.carrying_add(part, carry);
            }
            (guess, owed) = (guess - 1, owed - Word::from(carry));
        }
        rest[n] = guess;
    }
    both
}

/// Horner's rule on a total of two digits, which a divisor of two bits less than a digit cannot overflow.
fn remainder(digits: &[Word], divisor: Word) -> Word {
    let times = |a: Word, b: Word| DoubleWord::from(a) * DoubleWord::from(b);
    let reduce = |value: DoubleWord| (value % DoubleWord::from(divisor)) as Word;
    let base = reduce(1 << Word::BITS);
    let square = reduce(times(base, base));
    reduce(digits.iter().rev().fold(0, |total, &digit| {
        let (low, high) = halves(total);
        DoubleWord::from(digit) + times(low, base) + times(high, square)
    }))
}

/// The quotient of the leading digits, unless they leave so little over that the others could lower it.
fn short_quotient(a: Big, b: Big) -> Option<IBig> {
    let [dividend, divisor] = [a, b].map(|value| UBig::from_words(&value.digits[b.digits.len() - LEADING..]));
    let (quotient, rest) = dividend.div_rem(divisor);
    (rest >= quotient).then(|| IBig::from_parts(a.sign * b.sign, quotient))
}
