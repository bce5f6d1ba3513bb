//! Evaluating terms.

use std::cmp::Ordering;

use foldhash::HashMap;

use super::functions::{Nullary, POWM};
use super::number::FloatRules;
use super::{Binary, Number, Random, Unary, digits, integer};
use crate::error::{Exception, Formal, Result};
use crate::term::names::functor;
use crate::term::{Cell, Functor, Store, View, Visits};

/// How many operands are evaluated between looks at the budget.
const CHECK_EVERY: u64 = 1024;
/// Room for this many frames is kept from one evaluation to the next.
const KEPT_FRAMES: usize = 64;

/// An evaluator.
#[derive(Clone, Default)]
pub struct Arith {
    pub floats: FloatRules,
    pub random: Random,
    /// The functions that wait for an operand, outermost first. Empty between evaluations.
    frames: Vec<Frame>,
    /// The values of shared subterms. Empty between evaluations.
    known: HashMap<Cell, Number>,
    /// The bytes of the big integers in `frames` and `known`.
    held: usize,
}

/// A function that waits for an operand, with the values before that one and the terms after it.
#[derive(Clone)]
enum Frame {
    Unary(Unary),
    Left(Binary, Cell),
    Right(Binary, Number),
    Base(Cell, Cell),
    Exponent(Number, Cell),
    Modulus(Box<(Number, Number)>),
    /// A shared subterm whose value is to be kept, unless it has drawn from this generator.
    Shared(Cell, Random),
}

impl Arith {
    /// The value of an expression, as a term.
    #[inline]
    pub fn eval(&mut self, store: &mut Store, term: Cell) -> Result<Cell> {
        let term = store.deref(term);
        if let View::Int(_) | View::Float(_) | View::Big(_) = store.view(term) {
            return Ok(term);
        }
        let value = self.evaluate(store, term)?;
        place(store, value)
    }

    /// The value of an expression.
    #[inline]
    pub fn number(&mut self, store: &mut Store, term: Cell) -> Result<Number> {
        Number::of(store, term).map_or_else(|| self.evaluate(store, term), Ok)
    }

    /// Evaluates `op(a)`.
    pub fn unary(&mut self, store: &mut Store, op: Unary, a: Cell) -> Result<Cell> {
        let a = self.number(store, a)?;
        let value = self.apply_unary(store, op, a)?;
        place(store, value)
    }

    /// Evaluates `op(a, b)`.
    #[inline]
    pub fn binary(&mut self, store: &mut Store, op: Binary, a: Cell, b: Cell) -> Result<Cell> {
        let (a, b) = (store.deref(a), store.deref(b));
        if Cell::both_ints(a, b) {
            if let Some(value) = integer::small(op, a.int_value(), b.int_value()) {
                return Ok(store.integer(value));
            }
        } else if let Some(value) = float_shortcut(store, op, a, b) {
            return Ok(store.float(value));
        }
        self.any_binary(store, op, a, b)
    }

    /// Compares the exact values of two expressions. `None` if either is NaN.
    #[inline]
    pub fn compare(&mut self, store: &mut Store, a: Cell, b: Cell) -> Result<Option<Ordering>> {
        let (a, b) = (store.deref(a), store.deref(b));
        if Cell::both_ints(a, b) {
            Ok(Some(a.int_value().cmp(&b.int_value())))
        } else if let (Some(a), Some(b)) = (store.as_float(a), store.as_float(b)) {
            Ok(a.partial_cmp(&b))
        } else {
            self.any_compare(store, a, b)
        }
    }

    #[inline(never)]
    fn any_binary(&mut self, store: &mut Store, op: Binary, a: Cell, b: Cell) -> Result<Cell> {
        if let Some(value) =
            digits::apply(store, op, [a, b]).map_err(|error| error.in_context(op.functor()))?
        {
            return Ok(value);
        }
        let (a, b) = (self.number(store, a)?, self.number(store, b)?);
        let value = self.apply_binary(store, op, a, b)?;
        place(store, value)
    }

    #[inline(never)]
    fn any_compare(&mut self, store: &mut Store, a: Cell, b: Cell) -> Result<Option<Ordering>> {
        if let (View::Int(_) | View::Big(_), View::Int(_) | View::Big(_)) = (store.view(a), store.view(b)) {
            return Ok(Some(store.compare(a, b)));
        }
        Ok(self.number(store, a)?.compare(&self.number(store, b)?))
    }

    fn evaluate(&mut self, store: &mut Store, expression: Cell) -> Result<Number> {
        let result = self.run(store, expression);
        self.frames.clear();
        self.frames.shrink_to(KEPT_FRAMES);
        if !self.known.is_empty() {
            self.known = HashMap::default();
        }
        self.held = 0;
        result
    }

    fn run(&mut self, store: &mut Store, expression: Cell) -> Result<Number> {
        let (mut term, mut steps, mut visits) = (expression, 0, Visits::default());
        loop {
            steps += 1;
            if steps % CHECK_EVERY == 0 {
                self.check(store, expression, steps)?;
            }
            let known = if steps > CHECK_EVERY { self.recall(store.deref(term), &mut visits) } else { None };
            let found = if known.is_some() { known } else { self.descend(store, &mut term)? };
            let Some(mut value) = found else { continue };
            term = loop {
                value = match self.frames.pop() {
                    None => return Ok(value),
                    Some(Frame::Unary(op)) => self.apply_unary(store, op, value)?,
                    Some(Frame::Left(op, right)) => match Number::of(store, right) {
                        Some(right) => self.apply_binary(store, op, value, right)?,
                        None => break self.hold(store, value, |left| Frame::Right(op, left), right)?,
                    },
                    Some(Frame::Right(op, left)) => {
                        self.held -= left.extra_bytes();
                        self.apply_binary(store, op, left, value)?
                    }
                    Some(Frame::Base(exponent, modulus)) => {
                        break self.hold(store, value, |base| Frame::Exponent(base, modulus), exponent)?;
                    }
                    Some(Frame::Exponent(base, modulus)) => {
                        let frame = |exponent| Frame::Modulus(Box::new((base, exponent)));
                        break self.hold(store, value, frame, modulus)?;
                    }
                    Some(Frame::Shared(term, random)) => {
                        if random == self.random {
                            self.held += value.extra_bytes();
                            self.known.insert(term, value.clone());
                        }
                        value
                    }
                    Some(Frame::Modulus(operands)) => {
                        let (base, exponent) = *operands;
                        self.held -= base.extra_bytes() + exponent.extra_bytes();
                        powm(store, base, exponent, value).map_err(|error| error.in_context(POWM))?
                    }
                };
            };
        }
    }

    /// The value of a shared subterm, if it is known. Otherwise it will be, the next time.
    #[cold]
    fn recall(&mut self, term: Cell, visits: &mut Visits<Cell>) -> Option<Number> {
        if !term.is_compound() || !visits.seen(term) {
            return None;
        }
        let known = self.known.get(&term).cloned();
        if known.is_none() {
            self.frames.push(Frame::Shared(term, self.random.clone()));
        }
        known
    }

    /// Gives the value of a leaf, or pushes a function's frame and moves `term` to its first operand.
    #[inline(always)]
    fn descend(&mut self, store: &Store, term: &mut Cell) -> Result<Option<Number>> {
        let value = match store.view(*term) {
            View::Int(value) => Number::Int(value),
            View::Float(value) => Number::Float(value),
            View::Big(value) => value.value().into(),
            View::Rational(value) => Number::of_ratio(store, value),
            View::Var(_) => return Err(Exception::instantiation().because("in arithmetic")),
            View::Atom(name) => {
                let functor = Functor::new(name, 0);
                self.apply_nullary(Nullary::of(functor).ok_or(Formal::NotEvaluable(functor))?)
            }
            View::String(text) => only_character(text).ok_or_else(|| not_one_long(store, *term))?,
            View::Compound(functor::DOT, &[head, tail]) if !store.is_iso() => match store.deref(tail) {
                Cell::NIL => character(store, head)?,
                _ => return Err(not_one_long(store, *term)),
            },
            View::Compound(functor, args) => {
                self.frames.push(first_frame(functor, args).ok_or(Formal::NotEvaluable(functor))?);
                *term = args[0];
                return Ok(None);
            }
        };
        Ok(Some(value))
    }

    /// Keeps a value in a frame while the operand `next` is evaluated.
    #[inline(always)]
    fn hold(
        &mut self,
        store: &Store,
        value: Number,
        frame: impl FnOnce(Number) -> Frame,
        next: Cell,
    ) -> Result<Cell> {
        if let Number::Big(_) | Number::Rational(_) = value {
            self.held += value.extra_bytes();
            store.afford(self.held)?;
        }
        self.frames.push(frame(value));
        Ok(next)
    }

    #[cold]
    fn check(&self, store: &Store, expression: Cell, steps: u64) -> Result<()> {
        if steps == CHECK_EVERY && !store.cycles(expression).is_empty() {
            return Err(Exception::type_error("expression", expression).because("it contains itself"));
        }
        store.afford(self.held + self.frames.capacity() * size_of::<Frame>())?;
        Ok(store.budget.spend(CHECK_EVERY as usize)?)
    }
}

#[inline(always)]
fn first_frame(functor: Functor, args: &[Cell]) -> Option<Frame> {
    match *args {
        [_, right] => Binary::of(functor).map(|op| Frame::Left(op, right)),
        [_] => Unary::of(functor).map(Frame::Unary),
        [_, exponent, modulus] if functor == POWM => Some(Frame::Base(exponent, modulus)),
        _ => None,
    }
}

/// The four basic operations on two floats, or on a float and a small integer, unless they go wrong.
#[inline(always)]
fn float_shortcut(store: &Store, op: Binary, a: Cell, b: Cell) -> Option<f64> {
    let float = |term: Cell| store.as_float(term).or(term.as_int().map(|value| value as f64));
    let (a, b) = (float(a)?, float(b)?);
    let value = match op {
        Binary::Add => a + b,
        Binary::Subtract => a - b,
        Binary::Multiply => a * b,
        Binary::Divide => a / b,
        _ => return None,
    };
    value.is_finite().then_some(value)
}

/// Puts a result on the heap.
#[inline(always)]
fn place(store: &mut Store, value: Number) -> Result<Cell> {
    if let Number::Big(_) | Number::Rational(_) = value {
        store.reserve(1 + value.extra_bytes().div_ceil(size_of::<Cell>()))?;
    }
    Ok(value.to_cell(store))
}

fn powm(store: &mut Store, base: Number, exponent: Number, modulus: Number) -> Result<Number> {
    let (base, exponent) = (base.into_integer(store)?, exponent.into_integer(store)?);
    let modulus = modulus.into_integer(store)?;
    integer::power_modulo(store, base, exponent, modulus).map(Number::from)
}

/// The code of a character, which is given as an atom or as that code.
fn character(store: &Store, term: Cell) -> Result<Number> {
    let code = match store.view(term) {
        View::Int(code) if (0..=char::MAX as i64).contains(&code) => Some(Number::Int(code)),
        View::Atom(name) => only_character(store.text(name)),
        _ => None,
    };
    code.ok_or_else(|| Exception::expected(store, "character", term))
}

fn only_character(text: &str) -> Option<Number> {
    text.parse::<char>().ok().map(|only| Number::Int(only as i64))
}

fn not_one_long(store: &Store, text: Cell) -> Exception {
    Exception::type_error("[]", store.deref(text))
        .because("text has a value only if it is one character long")
}
