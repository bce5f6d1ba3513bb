//! Integers as the digits that lie on the heap, least significant first.

use std::cmp::Ordering;
use std::mem::MaybeUninit;

use dashu_int::{IBig, Sign, UBig, Word};

use super::cell::Raw;
use super::{Cell, Exhausted, Store, Tag};

const DIGITS_PER_CELL: usize = size_of::<Cell>() / size_of::<Word>();

/// A big integer as it lies on the heap.
#[derive(Clone, Copy, Debug)]
pub struct Big<'s> {
    pub sign: Sign,
    pub digits: &'s [Word],
}

impl Big<'_> {
    pub fn is_negative(self) -> bool {
        self.sign == Sign::Negative
    }

    /// Its size, rounded up to whole words.
    pub fn bits(self) -> usize {
        8 * size_of_val(self.digits)
    }

    pub fn value(self) -> IBig {
        IBig::from_parts(self.sign, UBig::from_words(self.digits))
    }

    #[inline]
    pub fn to_i128(self) -> Option<i128> {
        let digits = (self.bits() <= 128).then_some(self.digits)?;
        let size = digits.iter().rev().fold(0, |high, &low| high << Word::BITS | i128::from(low));
        (size >= 0).then(|| self.sign * size)
    }

    pub fn compare_size(self, other: Big) -> Ordering {
        let (a, b) = (self.digits, other.digits);
        a.len().cmp(&b.len()).then_with(|| a.iter().rev().cmp(b.iter().rev()))
    }

    pub fn compare(self, other: Big) -> Ordering {
        self.sign.cmp(&other.sign).then_with(|| self.sign * self.compare_size(other))
    }
}

/// Digits that are being written just above the top of the heap. Clearing that room first, or writing them
/// elsewhere, would add a good part to the time of a sum.
pub struct Digits<'h> {
    room: &'h mut [MaybeUninit<Word>],
    len: usize,
}

impl Digits<'_> {
    /// Appends groups of digits, as many as there is room for.
    #[inline(always)]
    pub fn extend<const N: usize>(&mut self, groups: impl Iterator<Item = [Word; N]>) {
        let places = self.room[self.len..].as_chunks_mut::<N>().0.iter_mut();
        let mut len = self.len;
        for (place, group) in places.zip(groups) {
            place.write_copy_of_slice(&group);
            len += N;
        }
        self.len = len;
    }

    #[inline]
    pub fn push(&mut self, digit: Word) {
        self.room[self.len].write(digit);
        self.len += 1;
    }

    /// Appends the product of a number and one digit.
    pub fn push_product(&mut self, digits: &[Word], factor: Word) {
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("bmi2") {
            /// Its `mulx` leaves the carry flag alone, which saves a quarter of the time.
            #[target_feature(enable = "bmi2")]
            fn with_bmi2(product: &mut Digits, digits: &[Word], factor: Word) {
                product.multiply(digits, factor);
            }
            // SAFETY: the processor has these instructions.
            return unsafe { with_bmi2(self, digits, factor) };
        }
        self.multiply(digits, factor);
    }

    #[inline(always)]
    fn multiply(&mut self, digits: &[Word], factor: Word) {
        #[inline(always)]
        fn times<const N: usize>(mut group: [Word; N], factor: Word, above: &mut Word) -> [Word; N] {
            let mut carry = false;
            for digit in &mut group {
                let (low, high) = digit.carrying_mul(factor, 0);
                (*digit, carry) = low.carrying_add(std::mem::replace(above, high), carry);
            }
            *above += Word::from(carry);
            group
        }
        let ((groups, odd), mut above) = (digits.as_chunks::<4>(), 0);
        self.extend(groups.iter().map(|&group| times(group, factor, &mut above)));
        self.extend(odd.iter().map(|&digit| times([digit], factor, &mut above)));
        self.push(above);
    }

    #[inline]
    pub fn written(&mut self) -> &mut [Word] {
        // SAFETY: `len` counts the digits that have been written.
        unsafe { self.room[..self.len].assume_init_mut() }
    }
}

impl Store {
    /// A dereferenced term as digits, if it is an integer. A small one is put in `spare`, if it fits.
    #[inline(always)]
    pub fn as_digits<'s>(&'s self, term: Cell, spare: &'s mut Word) -> Option<Big<'s>> {
        if let Some(value) = term.as_int().filter(|value| value.unsigned_abs().unbounded_shr(Word::BITS) == 0)
        {
            *spare = value.unsigned_abs() as Word;
            return Some(Big { sign: Sign::from(value < 0), digits: std::slice::from_ref(spare) });
        }
        let kind = (term.tag() == Tag::Boxed).then(|| self.heap.get(term.index()).raw_kind())?;
        matches!(kind, Raw::Positive | Raw::Negative)
            .then(|| Big { sign: Sign::from(kind == Raw::Negative), digits: self.heap.digits(term.index()) })
    }

    pub fn wide_integer(&mut self, value: i128) -> Cell {
        value.try_into().ok().and_then(Cell::try_int).unwrap_or_else(|| {
            const COUNT: usize = size_of::<i128>() / size_of::<Word>();
            self.write_integer(COUNT, |_, digits| {
                digits
                    .extend((0..COUNT as u32).map(|n| [(value.unsigned_abs() >> (n * Word::BITS)) as Word]));
                Sign::from(value < 0)
            })
        })
    }

    /// An integer of any size. Equal integers always have the same form, small or boxed.
    pub fn big(&mut self, value: &IBig) -> Cell {
        i64::try_from(value).ok().and_then(Cell::try_int).unwrap_or_else(|| {
            let (sign, digits) = value.as_sign_words();
            self.write_integer(digits.len(), |_, copy| {
                copy.extend(digits.iter().map(|&digit| [digit]));
                sign
            })
        })
    }

    /// The integer of at most so many digits that `write` makes, from others that it may read meanwhile.
    #[inline]
    pub fn make_integer(
        &mut self,
        most: usize,
        write: impl FnOnce(&Store, &mut Digits) -> Sign,
    ) -> Result<Cell, Exhausted> {
        self.reserve(2 + most / DIGITS_PER_CELL)?;
        Ok(self.write_integer(most, write))
    }

    #[inline]
    fn write_integer(&mut self, most: usize, write: impl FnOnce(&Store, &mut Digits) -> Sign) -> Cell {
        let (at, cells) = (self.heap_top(), most.div_ceil(DIGITS_PER_CELL));
        self.heap.cells_mut().reserve(1 + cells);
        // SAFETY: the room is within the heap's capacity and above its top, where no `&Store` reaches.
        let room = unsafe {
            let start = self.heap.cells_mut().as_mut_ptr().add(at + 1);
            std::slice::from_raw_parts_mut(start.cast(), cells * DIGITS_PER_CELL)
        };
        let mut digits = Digits { room, len: 0 };
        let sign = write(self, &mut digits);
        digits.extend(std::iter::repeat([0]));
        let digits = digits.written();
        let digits = &digits[..digits.iter().rposition(|&digit| digit != 0).map_or(0, |top| top + 1)];
        if digits.len() <= DIGITS_PER_CELL
            && let Some(small) = (Big { sign, digits }).to_i128()
            && let Some(small) = small.try_into().ok().and_then(Cell::try_int)
        {
            return small;
        }
        let kind = if sign == Sign::Positive { Raw::Positive } else { Raw::Negative };
        let header = Cell::raw_header(kind, size_of_val(digits));
        self.heap.push(|_| [header]);
        // SAFETY: all of the room has been written, and the header counts no more than that.
        unsafe { self.heap.cells_mut().set_len(at + 1 + header.raw_words()) };
        Cell::pointer(Tag::Boxed, at)
    }
}
