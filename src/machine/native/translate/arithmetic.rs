//! Templates that compute. Small integers stay tagged, and floats stay off the heap until something needs them there.

use std::cmp::Ordering;

use super::state::Term;
use super::values::Subject;
use super::{Goes, Step, Then, Translator};
use crate::arith::{Binary, Unary};
use crate::code::{Accept, Reg, Register};
use crate::machine::native::context::verdict;
use crate::machine::native::ir::{Address, Def, Integer, Op, Real, Relation, Test, Value};
use crate::machine::native::types::Types;
use crate::term::raw::TAG_BITS;
use crate::term::{Cell, Tag};

/// A register, or else a small integer.
pub type Input = Result<Reg, Cell>;

#[derive(Clone, Copy)]
enum Number {
    Int(Value),
    Real(Def),
}

const ONE: i64 = 1 << TAG_BITS;

/// The test of two words that a comparison accepts.
pub fn accepts(accept: Accept, a: Value, b: Value) -> Test {
    match [Ordering::Less, Ordering::Equal, Ordering::Greater].map(|order| accept.order(order)) {
        [true, false, false] => Relation::Less.of(a, b),
        [false, true, true] => !Relation::Less.of(a, b),
        [false, false, true] => Relation::Less.of(b, a),
        [true, true, false] => !Relation::Less.of(b, a),
        [false, true, false] => Relation::Equal.of(a, b),
        [true, false, true] => !Relation::Equal.of(a, b),
        [all, ..] => all.into(),
    }
}

fn accepts_reals(accept: Accept, a: Def, b: Def) -> Test {
    match accept {
        Accept::LESS => Relation::RealLess.of(a, b),
        Accept::GREATER => Relation::RealLess.of(b, a),
        Accept::AT_MOST => Relation::RealAtMost.of(a, b),
        Accept::AT_LEAST => Relation::RealAtMost.of(b, a),
        _ => Test { holds: accept == Accept::EQUAL, ..Relation::RealEqual.of(a, b) },
    }
}

impl<'a> Translator<'a> {
    /// Goes on with each kind of number that an input has been, and `slowly` with all else.
    fn number(&mut self, input: Input, slowly: Then<'_, 'a>, then: Then<'_, 'a, Number>) -> Step {
        let subject = match input {
            Err(constant) => constant.into(),
            Ok(reg) if let Term::Real(real) = self.term(reg) => return then(self, Number::Real(real.def)),
            Ok(reg) => self.operand(reg)?,
        };
        let cell = subject.cell;
        self.case(subject, Types::INT, |this| then(this, Number::Int(cell)))?;
        if self.likely(subject) != Types::FLOAT {
            return slowly(self, ());
        }
        self.assume(cell, Types::FLOAT)?;
        let index = self.index(cell) + 1;
        let real = self.compute(Op::LoadReal(Address::Heap(index)));
        then(self, Number::Real(real.def))
    }

    fn numbers(&mut self, [a, b]: [Input; 2], slowly: Then<'_, 'a>, then: Then<'_, 'a, [Number; 2]>) -> Step {
        self.number(a, slowly, &|this, a| this.number(b, slowly, &|this, b| then(this, [a, b])))
    }

    fn input(&mut self, input: Input) -> Value {
        input.map_or_else(Value::from, |reg| self.cell(reg))
    }

    fn value_of(&mut self, int: Value) -> Value {
        match self.untagged.contains_key(&{ int.def.0 }) {
            true => self.index(int),
            false => self.integer(Integer::SignedRight, int, i64::from(TAG_BITS)),
        }
    }

    pub(super) fn constant_real(&mut self, value: f64) -> Def {
        self.compute(Op::FromBits((value.to_bits() as i64).into())).def
    }

    fn real(&mut self, number: Number) -> Def {
        match number {
            Number::Real(real) => real,
            Number::Int(int) => match self.value_of(int) {
                value if let Some(constant) = value.constant() => self.constant_real(constant as f64),
                value => self.compute(Op::ToReal(value)).def,
            },
        }
    }

    fn give(&mut self, to: Register, number: Number) -> Step {
        let term = match number {
            Number::Int(cell) => Term::Cell(self.typed(cell, Types::INT)),
            Number::Real(real) => {
                self.mind_heap(2);
                Term::Real(real.into())
            }
        };
        self.set_term(to, term);
        Ok(())
    }

    /// Exits unless each result so far is finite.
    pub(super) fn check_floats(&mut self) {
        while let Some((real, cause)) = self.path.unchecked.pop() {
            self.guard_for(cause, Relation::Finite.of(real, real));
        }
    }

    /// An operand that is not finite gives such a result, so only that needs a check. A divisor is the exception.
    fn on_reals(&mut self, op: Real, a: Def, b: Def) -> Number {
        let cause = self.exit(self.blame()).cause;
        self.path.unchecked.retain(|&(own, _)| (own != a && own != b) || (op == Real::Divide && own == b));
        let result = self.emit(Op::Real(op, a, b)).def;
        self.path.unchecked.push((result, cause));
        Number::Real(result)
    }

    fn checked(&mut self, op: Integer, a: Value, b: Value) -> Value {
        if op != Integer::Multiply && (b == Value::ZERO || self.is_small(a) && self.is_small(b)) {
            return self.integer(op, a, b);
        }
        let exit = self.exit(self.blame());
        let is_same = |own: &Op| matches!(*own, Op::Checked(kind, x, y, _) if (kind, x, y) == (op, a, b));
        let known = self.path.results.iter().rev().find(|it| is_same(&it.0)).map(|it| it.1);
        known.unwrap_or_else(|| self.compute(Op::Checked(op, a, b, exit)))
    }

    /// Of a dividend that is not negative, by a positive constant.
    fn quotient(&mut self, dividend: Value, divisor: i64) -> Value {
        let bits = i64::from(divisor.ilog2());
        if divisor.count_ones() == 1 {
            return self.integer(Integer::Right, dividend, bits + i64::from(TAG_BITS));
        }
        // Rounded up, the reciprocal is exact for all below 2^63, and the tag makes the dividend a multiple of ONE.
        let reciprocal = (1_u128 << (64 + bits)).div_ceil(divisor as u128) as i64;
        let high = self.integer(Integer::High, dividend, reciprocal);
        self.integer(Integer::Right, high, bits + i64::from(TAG_BITS))
    }

    fn divide(&mut self, op: Binary, a: Value, b: Value) -> Step<Value> {
        let (gives_rest, rounds_down) =
            (matches!(op, Binary::Mod | Binary::Rem), matches!(op, Binary::Mod | Binary::FloorDivide));
        self.guard(Relation::Less.of(0, b))?;
        if let Some(divisor) = b.constant().filter(|_| !self.seen.has_negative) {
            self.guard(!Relation::Less.of(a, 0))?;
            if gives_rest && divisor.count_ones() == 1 {
                return Ok(self.integer(Integer::And, a, divisor - ONE));
            }
            let quotient = self.quotient(a, divisor / ONE);
            if !gives_rest {
                return Ok(self.tagged(Tag::Int, quotient));
            }
            let product = self.integer(Integer::Multiply, quotient, divisor);
            return Ok(self.integer(Integer::Subtract, a, product));
        }
        let result = self.integer(if gives_rest { Integer::Remainder } else { Integer::Divide }, a, b);
        let sign = rounds_down.then(|| {
            let rest = self.integer(Integer::Remainder, a, b);
            self.integer(Integer::SignedRight, rest, 63)
        });
        let step = sign
            .map_or(Value::ZERO, |sign| if gives_rest { self.integer(Integer::And, sign, b) } else { sign });
        let result = self.integer(Integer::Add, result, step);
        Ok(if gives_rest { result } else { self.tagged(Tag::Int, result) })
    }

    /// `None` if a helper has to work it out.
    fn on_numbers(&mut self, op: Binary, numbers: [Number; 2]) -> Step<Option<Number>> {
        use Binary::*;
        let [Number::Int(a), Number::Int(b)] = numbers else {
            let op = match op {
                Add => Real::Add,
                Subtract => Real::Subtract,
                Multiply => Real::Multiply,
                Divide => Real::Divide,
                _ => return Ok(None),
            };
            let [a, b] = numbers.map(|number| self.real(number));
            return Ok(Some(self.on_reals(op, a, b)));
        };
        let result = match op {
            _ if self.seen.overflows => return Ok(None),
            Add => self.checked(Integer::Add, a, b),
            Subtract => self.checked(Integer::Subtract, a, b),
            Multiply => {
                let (a, b) = if a.constant().is_some() { (b, a) } else { (a, b) };
                let factor = self.value_of(b);
                self.checked(Integer::Multiply, a, factor)
            }
            IntDivide | FloorDivide | Mod | Rem if b.constant().is_none_or(|it| it > 0) => {
                self.divide(op, a, b)?
            }
            And => self.integer(Integer::And, a, b),
            Or => self.integer(Integer::Or, a, b),
            Xor => self.integer(Integer::Xor, a, b),
            Min => self.integer(Integer::Min, a, b),
            Max => self.integer(Integer::Max, a, b),
            ShiftLeft | ShiftRight if b.constant().is_none_or(|it| (0..63 * ONE).contains(&it)) => {
                self.guard(Relation::Below.of(b, 63 * ONE))?;
                let count = self.index(b);
                if op == ShiftLeft {
                    let power = self.integer(Integer::Left, 1.into(), count);
                    self.checked(Integer::Multiply, a, power)
                } else {
                    let shifted = self.integer(Integer::SignedRight, a, count);
                    self.integer(Integer::And, shifted, -ONE)
                }
            }
            _ => return Ok(None),
        };
        Ok(Some(Number::Int(result)))
    }

    /// Has a helper apply the function with a header, or evaluate the input if that is `[]`.
    fn compute_slowly(&mut self, to: Register, function: Cell, inputs: &[Input]) -> Step {
        let arguments =
            Vec::from_iter([function.into()].into_iter().chain(inputs.iter().map(|&it| self.input(it))));
        let result = self.help(self.layout.helpers.compute, &arguments);
        self.take_heap_top();
        self.finish_if(result, Cell::NO_KEY);
        self.set_types(result, Types::INT | Types::BOXED);
        self.set(to, result);
        Ok(())
    }

    pub(super) fn eval(&mut self, to: Register, a: Reg) -> Step {
        if let Term::Cell(_) = self.term(a) {
            let term = self.operand(a)?;
            self.case(term, Types::INT, |this| this.give(to, Number::Int(term.cell)))?;
        }
        let slowly: Then = &|this, ()| this.compute_slowly(to, Cell::NIL, &[Ok(a)]);
        self.number(Ok(a), slowly, &|this, number| this.give(to, number))
    }

    pub(super) fn binary(&mut self, op: Binary, to: Register, inputs: [Input; 2]) -> Step {
        let slowly: Then = &|this, ()| this.compute_slowly(to, op.functor().header(), &inputs);
        self.numbers(inputs, slowly, &|this, numbers| match this.on_numbers(op, numbers)? {
            Some(result) => this.give(to, result),
            None => slowly(this, ()),
        })
    }

    pub(super) fn unary(&mut self, op: Unary, to: Register, a: Reg) -> Step {
        let slowly: Then = &|this, ()| this.compute_slowly(to, op.functor().header(), &[Ok(a)]);
        self.number(Ok(a), slowly, &|this, number| {
            let result = match (op, number) {
                (Unary::Plus, _) => number,
                (Unary::Negate | Unary::Abs, Number::Int(int)) if !this.seen.overflows => {
                    let negated = this.checked(Integer::Subtract, Value::ZERO, int);
                    Number::Int(if op == Unary::Abs {
                        this.integer(Integer::Max, int, negated)
                    } else {
                        negated
                    })
                }
                (Unary::Not, Number::Int(int)) => Number::Int(this.integer(Integer::Xor, int, -ONE)),
                (Unary::Negate | Unary::Float, Number::Real(real)) => {
                    let factor = this.constant_real(if op == Unary::Negate { -1.0 } else { 1.0 });
                    this.on_reals(Real::Multiply, real, factor)
                }
                (Unary::Abs, Number::Real(real)) => {
                    let bits = this.emit(Op::Bits(real.into()));
                    let bits = this.integer(Integer::And, bits, i64::MAX);
                    Number::Real(this.emit(Op::FromBits(bits)).def)
                }
                (Unary::Float, Number::Int(_)) => Number::Real(this.real(number)),
                (Unary::Sqrt, _) => {
                    let real = this.real(number);
                    this.on_reals(Real::Root, real, real)
                }
                _ => return slowly(this, ()),
            };
            this.give(to, result)
        })
    }

    /// Multiplies from the left, once the first factors have given a product.
    fn product_from(&mut self, to: Register, product: Number, factors: &[Reg]) -> Step {
        let Some((&first, rest)) = factors.split_first() else { return self.give(to, product) };
        self.number(Ok(first), &|_, ()| Err(Goes::Interpret), &|this, factor| {
            let product = this.on_numbers(Binary::Multiply, [product, factor])?.ok_or(Goes::Interpret)?;
            this.product_from(to, product, rest)
        })
    }

    pub(super) fn product(&mut self, to: Register, factors: &[Reg]) -> Step {
        self.number(Ok(factors[0]), &|_, ()| Err(Goes::Interpret), &|this, first| {
            this.product_from(to, first, &factors[1..])
        })
    }

    pub(super) fn compare(&mut self, accept: Accept, inputs: [Input; 2], or: Goes) -> Step {
        let slowly: Then = &|this, ()| {
            let arguments = inputs.map(|input| this.input(input));
            let outcome = this
                .help(this.layout.helpers.compare, &[arguments[0], arguments[1], i64::from(accept.0).into()]);
            this.take_heap_top();
            this.finish_if(outcome, verdict::OPEN);
            this.branch(Relation::Equal.of(outcome, verdict::TRUE), this.next(), or)
        };
        self.numbers(inputs, slowly, &|this, numbers| {
            if let [Number::Int(a), Number::Int(b)] = numbers {
                return this.branch(accepts(accept, a, b), this.next(), or);
            }
            // The comparison is exact, so an integer has to be a float too.
            for number in numbers {
                if let Number::Int(int) = number {
                    let most = ONE << f64::MANTISSA_DIGITS;
                    this.guard(Relation::Below.of(int + most, 2 * most))?;
                }
            }
            let [a, b] = numbers.map(|number| this.real(number));
            this.branch(accepts_reals(accept, a, b), this.next(), or)
        })
    }

    /// Compares two small integers, and sends all else to `undecided`.
    pub(super) fn compare_if_integers(
        &mut self,
        accept: Accept,
        operands: [Reg; 2],
        or: Goes,
        undecided: Goes,
    ) -> Step {
        let mut cells = [Value::ZERO; 2];
        for (cell, reg) in cells.iter_mut().zip(operands) {
            if let Term::Real(_) = self.term(reg) {
                return Err(undecided);
            }
            let subject: Subject = self.operand(reg)?;
            self.case(subject, Types::TERM - Types::INT, |_| Err(undecided))?;
            self.assume(subject.cell, Types::INT)?;
            *cell = subject.cell;
        }
        self.branch(accepts(accept, cells[0], cells[1]), self.next(), or)
    }
}
