//! Linear constraints on small integers, which is where most searches spend their time.
//!
//! This does what `linear` does, and leaves to that whatever would not fit a machine word.

use super::holes::{Holes, WORD, bits_until};
use super::linear::SHORT;
use super::propagator::OPERANDS;
use super::record::{Record, Small};
use super::sum::Relation;
use super::{Solver, Step, require};
use crate::term::{Cell, Places};

/// Where the first factor is among the parts of a propagator.
const TERMS: usize = OPERANDS + 3;

/// The range of a sum, which is well within that of its type.
struct Outline {
    least: i64,
    most: i64,
    /// The most that one term can vary.
    widest: i64,
    /// How many variables have no value yet.
    open: usize,
}

#[derive(Clone, Copy)]
struct Term {
    factor: i64,
    record: Record,
    low: i64,
    high: i64,
}

impl Term {
    /// Its share of the least value of the sum.
    fn least(self) -> i64 {
        self.factor * if self.factor < 0 { self.high } else { self.low }
    }
}

/// `x = y + offset`, or `x = offset - y`.
#[derive(Clone, Copy)]
struct Line {
    offset: i64,
    is_falling: bool,
}

impl Line {
    /// The ends of `x`, for those of `y`.
    #[inline(always)]
    fn ends(self, y: Small) -> [i64; 2] {
        let Line { offset, is_falling } = self;
        if is_falling { [offset - y.high, offset - y.low] } else { [offset + y.low, offset + y.high] }
    }

    fn inverse(self) -> Line {
        Line { offset: if self.is_falling { self.offset } else { -self.offset }, ..self }
    }
}

impl Solver<'_> {
    #[inline(always)]
    fn term(&self, &[factor, var]: &[Cell; 2]) -> Option<Term> {
        let record = Record::of(self.store, var)?;
        let [low, high] = self.ends(record)?;
        Some(Term { factor: factor.as_int()?, record, low, high })
    }

    #[inline(always)]
    fn terms(&self, parts: Places) -> &[[Cell; 2]] {
        self.store.cells(parts).get(TERMS..).unwrap_or_default().as_chunks().0
    }

    #[inline(always)]
    fn outline(&self, constant: Cell, terms: &[[Cell; 2]]) -> Option<Outline> {
        let (mut least, mut most, mut widest, mut open) = (constant.as_int()?, constant.int_value(), 0, 0);
        // As long as this has no high bit, nothing has overflowed.
        let mut sizes = 0;
        for term in terms {
            let Term { factor, low, high, .. } = self.term(term)?;
            let (a, b) = (factor.checked_mul(low)?, factor.checked_mul(high)?);
            (least, most) = (least.wrapping_add(a.min(b)), most.wrapping_add(a.max(b)));
            sizes |= least.wrapping_add(Cell::MAX_INT) | most.wrapping_add(Cell::MAX_INT);
            widest = a.max(b).wrapping_sub(a.min(b)).max(widest);
            open += usize::from(low != high);
        }
        (sizes as u64 <= 2 * Cell::MAX_INT as u64 + 1).then_some(Outline { least, most, widest, open })
    }

    /// The first and the last of the terms that have no value.
    #[inline(always)]
    fn open_terms(&self, parts: Places) -> Option<[Term; 2]> {
        let open = |term| self.term(term).filter(|it| it.low < it.high);
        Some([self.terms(parts).iter().find_map(open)?, self.terms(parts).iter().rev().find_map(open)?])
    }

    /// Finishes a constraint that is known to hold or not to.
    #[inline(always)]
    pub(super) fn conclude(&mut self, truth: Cell, holds: bool) -> Step<bool> {
        self.finish();
        match Record::of(self.store, truth) {
            Some(truth) => self.exclude(truth, (!holds).into())?,
            None => require(truth == Cell::int(holds.into()))?,
        }
        Ok(true)
    }

    /// Runs the propagator of `x + offset =< y`. Returns whether it could.
    #[inline(always)]
    pub(super) fn run_order(&mut self, [truth, x, offset, y]: [Cell; 4]) -> Step<bool> {
        let term = |var| self.term(&[Cell::int(1), var]);
        let (Some(x), Some(y), Some(offset)) = (term(x), term(y), offset.as_int()) else { return Ok(false) };
        self.spend(3)?;
        let (x, offset, y) = match self.bounds(truth) {
            Some([1, 1]) => (x, offset, y),
            Some([0, 0]) => (y, 1 - offset, x),
            Some([0, 1]) if x.high + offset <= y.low => return self.conclude(truth, true),
            Some([0, 1]) if x.low + offset > y.high => return self.conclude(truth, false),
            known => return Ok(known == Some([0, 1])),
        };
        require(x.low + offset <= y.high)?;
        if x.high + offset <= y.low || x.low == x.high || y.low == y.high {
            self.finish();
        }
        if y.low < x.low + offset {
            self.tighten_record(y.record, x.low + offset, y.high)?;
        }
        if x.high > y.high - offset {
            self.tighten_record(x.record, x.low, y.high - offset)?;
        }
        Ok(true)
    }

    /// Runs the propagator with these parts to its end. Returns whether it could.
    #[inline(always)]
    pub(super) fn run_small_linear(&mut self, parts: Places) -> Step<bool> {
        let Some(&[relation, truth, constant]) = self.store.cells(parts).get(OPERANDS..TERMS) else {
            return Ok(false);
        };
        let Some(&relation) = Relation::ALL.get(relation.index()) else { return Ok(false) };
        let known = self.bounds(truth);
        loop {
            let count = self.terms(parts).len();
            self.spend(4 + count)?;
            let Some(sum @ Outline { least, most, open, .. }) = self.outline(constant, self.terms(parts))
            else {
                return Ok(false);
            };
            // How far the sum may rise above its least value, and fall below its greatest.
            let room = match (relation, known) {
                (Relation::AtMost, Some([1, 1])) => [-least, i64::MAX],
                (Relation::AtMost, Some([0, 0])) => [i64::MAX, most - 1],
                (Relation::Equal, Some([1, 1])) | (Relation::Unequal, Some([0, 0])) => {
                    if open == 2
                        && let Some(terms @ [x, y]) = self.open_terms(parts)
                    {
                        let rest = least - x.least() - y.least();
                        if rest == 0 && x.factor == y.factor.wrapping_neg() {
                            return Ok(false);
                        } else if count <= SHORT && x.factor.abs() == 1 && y.factor.abs() == 1 {
                            return self.follow_line(terms, rest);
                        }
                    }
                    [-least, most]
                }
                (_, Some([0, 0] | [1, 1])) => return self.keep_from_zero(parts, &sum),
                (_, Some([0, 1])) => return self.decide_small(parts, relation, truth, &sum),
                _ => return Ok(false),
            };
            require(room[0] >= 0 && room[1] >= 0)?;
            let is_one_sided = relation == Relation::AtMost;
            if is_one_sided && (open == 1 || most - least <= room[0].min(room[1])) {
                self.finish();
            }
            if sum.widest <= room[0].min(room[1]) || self.prune(parts, room, open)? || is_one_sided {
                return Ok(true);
            }
        }
    }

    /// Narrows each term to the room that the others leave it. Returns whether an equation has nothing more to tell.
    #[inline(always)]
    fn prune(&mut self, parts: Places, [above, below]: [i64; 2], mut open: usize) -> Step<bool> {
        let mut is_exact = true;
        for n in 0..self.terms(parts).len() {
            let Some(Term { factor, record, low, high }) = self.term(&self.terms(parts)[n]) else { continue };
            if factor.abs().wrapping_mul(high - low) <= above.min(below) {
                continue;
            }
            let [mut up, mut down] = if factor < 0 { [below, above] } else { [above, below] };
            if factor.abs() > 1 {
                (up, down, is_exact) = (up / factor.abs(), down / factor.abs(), false);
            }
            let wanted = [high - down.min(high - low), low + up.min(high - low)];
            let Some(var) = self.small(record) else {
                self.tighten_record(record, wanted[0], wanted[1])?;
                is_exact = false;
                continue;
            };
            let [low, high] = self.tighten(var, wanted[0], wanted[1])?;
            is_exact &= [low, high] == wanted;
            open = open.wrapping_sub(usize::from(low == high));
        }
        Ok(is_exact && open != 2)
    }

    /// The two variables of `rest + x + y = 0`, whose factors have the size 1.
    #[inline(always)]
    fn line(&self, [x, y]: [Term; 2], rest: i64) -> Option<(Small, Small, Line)> {
        let line = Line { offset: -rest * x.factor, is_falling: x.factor == y.factor };
        Some((self.small(x.record)?, self.small(y.record)?, line))
    }

    /// The holes of `y`, as the bits of the values of `x` from one on.
    #[inline(always)]
    fn holes_along(&self, line: Line, y: Small, value: i64) -> u32 {
        if line.is_falling {
            y.holes.from(self.store, line.offset - value - (WORD - 1)).reverse_bits()
        } else {
            y.holes.from(self.store, value - line.offset)
        }
    }

    /// Runs the propagator of `constant + a * x + b * y = 0`, whose factors have the size 1.
    #[inline(always)]
    pub(super) fn run_line(&mut self, [constant, a, x, b, y]: [Cell; 5]) -> Step<bool> {
        match (self.term(&[a, x]), self.term(&[b, y]), constant.as_int()) {
            (Some(x @ Term { factor: 1 | -1, .. }), Some(y), Some(rest)) => self.follow_line([x, y], rest),
            _ => Ok(false),
        }
    }

    /// Gives two variables the same ends and holes.
    #[inline(never)]
    fn follow_line(&mut self, terms: [Term; 2], rest: i64) -> Step<bool> {
        let Some((mut x, mut y, mut line)) = self.line(terms, rest) else { return Ok(false) };
        while let [low, high] = line.ends(y)
            && [low, high] != [x.low, x.high]
        {
            if low > x.low || high < x.high {
                require(low <= x.high && x.low <= high)?;
                [x.low, x.high] = self.tighten(x, low.max(x.low), high.min(x.high))?;
            }
            self.spend(1)?;
            (x, y, line) = (y, x, line.inverse());
        }
        let (span, mut start) = (x.high - x.low, x.low);
        while start < x.high && (x.holes.covers(span) || y.holes.covers(span)) {
            let [own, other] = [x.holes.from(self.store, start), self.holes_along(line, y, start)];
            let differences = (own ^ other) & bits_until(x.high - start);
            if differences & other != 0 {
                self.add_holes(&mut x, start, differences & other)?;
            }
            if differences & own != 0 && line.is_falling {
                self.add_holes(&mut y, line.offset - start - (WORD - 1), (differences & own).reverse_bits())?;
            } else if differences & own != 0 {
                self.add_holes(&mut y, start - line.offset, differences & own)?;
            }
            start += WORD;
        }
        Ok(true)
    }

    #[inline(always)]
    fn add_holes(&mut self, var: &mut Small, value: i64, bits: u32) -> Step {
        if let Some(holes) = self.holes_to_punch(*var) {
            holes.punch(self.store, value, bits);
            var.holes = holes;
        }
        self.wake_for_hole(var.record)
    }

    /// The value at which the only open term makes a sum zero.
    fn root_of(term: Term, least: i64) -> Option<i64> {
        let product = term.least() - least;
        if term.factor.abs() == 1 {
            return Some(product * term.factor);
        }
        product.checked_div(term.factor).filter(|value| value * term.factor == product)
    }

    #[inline(never)]
    fn keep_from_zero(&mut self, parts: Places, sum: &Outline) -> Step<bool> {
        require(sum.open > 0 || sum.least != 0)?;
        if sum.open == 1
            && let Some([only, _]) = self.open_terms(parts)
        {
            self.finish();
            Solver::root_of(only, sum.least).map_or(Ok(()), |value| self.exclude(only.record, value))?;
        }
        Ok(true)
    }

    /// Gives the truth of a constraint its value, if that is settled.
    #[inline(always)]
    fn decide_small(&mut self, parts: Places, relation: Relation, truth: Cell, sum: &Outline) -> Step<bool> {
        let holds = match relation {
            Relation::AtMost if sum.least <= 0 && sum.most > 0 => return Ok(true),
            Relation::AtMost => sum.most <= 0,
            _ if sum.least > 0 || sum.most < 0 => relation == Relation::Unequal,
            _ if sum.open == 0 => relation == Relation::Equal,
            _ => match self.may_be_zero(parts, sum) {
                Some(false) => relation == Relation::Unequal,
                known => return Ok(known.is_some()),
            },
        };
        self.conclude(truth, holds)
    }

    /// Whether the holes let a sum be zero, where its ends do.
    #[inline(never)]
    fn may_be_zero(&self, parts: Places, sum: &Outline) -> Option<bool> {
        let Some(terms @ [x, y]) = (sum.open <= 2).then(|| self.open_terms(parts)).flatten() else {
            return Some(true);
        };
        if sum.open == 1 {
            let var = self.small(x.record)?;
            return Some(Solver::root_of(x, sum.least).is_some_and(|value| var.has(self.store, value)));
        } else if x.factor.abs() != 1 || y.factor.abs() != 1 {
            return Some(true);
        }
        let (x, y, line) = self.line(terms, sum.least - x.least() - y.least())?;
        let [low, high] = line.ends(y);
        let (low, high) = (low.max(x.low), high.min(x.high));
        Some((low..=high).step_by(WORD as usize).take(Holes::MOST as usize).any(|start| {
            !(x.holes.from(self.store, start) | self.holes_along(line, y, start)) & bits_until(high - start)
                != 0
        }))
    }
}
