//! Instructions that compute. Small integers are worked on as tagged cells; all else goes to `arith`.

use crate::arith::{Binary, Unary};
use crate::code::{Kinds, Reg, Register};
use crate::error::Result;
use crate::machine::{Machine, Pc, Services};
use crate::term::Cell;

/// The result of an operation on two small integers, if it is one too and is quick to find.
#[inline(always)]
fn on_small_integers(op: Binary, a: Cell, b: Cell) -> Option<Cell> {
    let (x, y) = (a.bits() as i64, b.bits() as i64);
    let bits = match op {
        Binary::Add => x.checked_add(y)?,
        Binary::Subtract => x.checked_sub(y)?,
        Binary::Multiply => x.checked_mul(b.int_value())?,
        Binary::IntDivide if y > 0 => return Some(Cell::int(x / y)),
        Binary::Mod if y > 0 => x.rem_euclid(y),
        Binary::And => x & y,
        Binary::Or => x | y,
        Binary::Xor => x ^ y,
        Binary::ShiftRight if y >= 0 => return Some(Cell::int(a.int_value() >> b.int_value().min(63))),
        Binary::ShiftLeft if (0..62).contains(&b.int_value()) => x.checked_mul(1 << b.int_value())?,
        Binary::Min => x.min(y),
        Binary::Max => x.max(y),
        _ => return None,
    };
    Some(Cell::from_bits(bits as u64))
}

impl<S: Services> Machine<S> {
    /// Puts the result of an instruction, which may be large, in its register; or raises its error.
    #[inline(always)]
    pub(super) fn deliver(&mut self, pc: Pc, to: Register, result: Result<Cell>) -> Pc {
        self.mind_heap();
        match result {
            Ok(term) => self.put(pc, to, |_| term),
            Err(exception) => self.raise_at(pc, exception),
        }
    }

    #[inline(always)]
    pub(super) fn eval(&mut self, pc: Pc, to: Register, a: Reg) -> Pc {
        let a = self.value(a);
        if a.is_int() {
            return self.put(pc, to, |_| a);
        }
        let result = self.arith.eval(&mut self.store, a);
        self.deliver(pc, to, result)
    }

    #[inline(never)]
    pub(super) fn unary(&mut self, pc: Pc, op: Unary, to: Register, a: Reg) -> Pc {
        let a = self.read(a);
        let result = self.arith.unary(&mut self.store, op, a);
        self.deliver(pc, to, result)
    }

    #[inline(always)]
    pub(super) fn binary(&mut self, pc: Pc, op: Binary, to: Register, mut a: Cell, mut b: Cell) -> Pc {
        if !Cell::both_ints(a, b) {
            (a, b) = (self.store.deref(a), self.store.deref(b));
            if !Cell::both_ints(a, b) {
                return self.binary_on_others(pc, op, to, a, b);
            }
        }
        self.binary_on_integers(pc, op, to, a, b)
    }

    #[inline(always)]
    pub(super) fn binary_int(&mut self, pc: Pc, op: Binary, to: Register, a: Reg, b: Cell) -> Pc {
        let mut a = self.read(a);
        if !a.is_int() {
            a = self.store.deref(a);
            if !a.is_int() {
                return self.binary_on_others(pc, op, to, a, b);
            }
        }
        self.binary_on_integers(pc, op, to, a, b)
    }

    /// `reciprocal` is 2^64 over the divisor, rounded up, which is exact for dividends below 2^48.
    #[inline(always)]
    pub(super) fn divide_small(
        &mut self,
        pc: Pc,
        op: Binary,
        to: Register,
        a: Reg,
        divisor: u16,
        reciprocal: u64,
    ) -> Pc {
        let a = self.value(a);
        let dividend = a.int_value() as u64;
        if !a.is_int() || dividend >> 48 != 0 {
            return self.binary_slowly(pc, op, to, a, Cell::int(divisor.into()));
        }
        let quotient = ((u128::from(dividend) * u128::from(reciprocal)) >> 64) as u64;
        let result = if op == Binary::Mod { dividend - quotient * u64::from(divisor) } else { quotient };
        self.put(pc, to, |_| Cell::int(result as i64))
    }

    #[inline(always)]
    pub(super) fn product<const N: usize>(&mut self, pc: Pc, to: Register, factors: &[Reg; N]) -> Pc {
        let factors = factors.map(|factor| self.value(factor));
        let times = |product, &factor| on_small_integers(Binary::Multiply, product, factor);
        if factors.iter().all(|factor| factor.is_int())
            && let Some(product) = factors[1..].iter().try_fold(factors[0], times)
        {
            return self.put(pc, to, |_| product);
        }
        self.product_of_others(pc, to, factors)
    }

    #[inline(never)]
    fn product_of_others<const N: usize>(&mut self, pc: Pc, to: Register, mut factors: [Cell; N]) -> Pc {
        let floats =
            factors.iter().try_fold(1.0, |product, &factor| Some(product * self.store.as_float(factor)?));
        if let Some(product) = floats.filter(|product| product.is_finite()) {
            return self.put(pc, to, |store| store.float(product));
        } else if factors.iter().all(|&factor| Kinds::INTEGER.admit(&self.store, factor)) {
            factors.sort_by_key(|factor| !factor.is_int());
        }
        let times = |product, &factor| self.arith.binary(&mut self.store, Binary::Multiply, product, factor);
        let result = factors[1..].iter().try_fold(factors[0], times);
        self.deliver(pc, to, result)
    }

    #[inline(never)]
    pub(super) fn any_binary(&mut self, pc: Pc, op: Binary, to: Register, a: Cell, b: Cell) -> Pc {
        self.binary(pc, op, to, a, b)
    }

    #[inline(always)]
    fn binary_on_integers(&mut self, pc: Pc, op: Binary, to: Register, a: Cell, b: Cell) -> Pc {
        match on_small_integers(op, a, b) {
            Some(result) => self.put(pc, to, |_| result),
            None => self.binary_slowly(pc, op, to, a, b),
        }
    }

    #[inline(always)]
    fn binary_on_others(&mut self, pc: Pc, op: Binary, to: Register, a: Cell, b: Cell) -> Pc {
        match op {
            Binary::Add => self.on_floats(pc, op, to, a, b, |a, b| a + b),
            Binary::Subtract => self.on_floats(pc, op, to, a, b, |a, b| a - b),
            Binary::Multiply => self.on_floats(pc, op, to, a, b, |a, b| a * b),
            _ => self.binary_slowly(pc, op, to, a, b),
        }
    }

    #[inline(never)]
    fn on_floats(
        &mut self,
        pc: Pc,
        op: Binary,
        to: Register,
        a: Cell,
        b: Cell,
        apply: impl Fn(f64, f64) -> f64,
    ) -> Pc {
        match self.store.as_float(a).zip(self.store.as_float(b)).map(|(a, b)| apply(a, b)) {
            Some(value) if value.is_finite() => self.put(pc, to, |store| store.float(value)),
            _ => self.binary_slowly(pc, op, to, a, b),
        }
    }

    #[cold]
    #[inline(never)]
    fn binary_slowly(&mut self, pc: Pc, op: Binary, to: Register, a: Cell, b: Cell) -> Pc {
        let result = self.arith.binary(&mut self.store, op, a, b);
        self.deliver(pc, to, result)
    }
}
