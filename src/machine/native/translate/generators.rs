//! Templates for generators. While its choice point is unwritten, a generator and the tests after it are a plain loop.

use super::values::{Subject, has_tag};
use super::{Goes, Place, Step, Translator};
use crate::code::{Effect, Reg, Register};
use crate::machine::native::ir::{Integer, Op, Relation, Test, Value};
use crate::machine::native::types::Types;
use crate::term::names::atom;
use crate::term::{Cell, Tag};

const ONE: i64 = Cell::int(1).bits() as i64;

/// A value, the rest, and the test that there is none.
#[derive(Clone, Copy)]
struct Turn {
    value: Value,
    rest: (Value, Types),
    is_last: Test,
    then: Place,
}

impl Translator<'_> {
    /// The choice point is pushed only if there is a rest.
    fn first_turn(
        &mut self,
        to: Register,
        saved: u16,
        turn: Turn,
        check_last: &dyn Fn(&mut Self) -> Step,
    ) -> Step {
        self.divert(turn.is_last, 0.1, |this| check_last(this).and_then(|()| this.give_turn(to, turn)))?;
        self.expect_choice();
        self.set_types(turn.rest.0, turn.rest.1);
        self.set(to, turn.rest.0);
        self.push_choice(saved, self.at.skip(1));
        self.give_turn(to, turn)
    }

    fn later_turn(&mut self, to: Register, turn: Turn, check_last: &dyn Fn(&mut Self) -> Step) -> Step {
        self.divert(turn.is_last, 0.3, |this| {
            check_last(this)?;
            this.pop_choice();
            this.give_turn(to, turn)
        })?;
        self.set_types(turn.rest.0, turn.rest.1);
        self.resave(to, turn.rest.0);
        self.give_turn(to, turn)
    }

    fn give_turn(&mut self, to: Register, turn: Turn) -> Step {
        self.set(to, turn.value);
        if self.is_hot(self.at) && self.instruction_at(self.at).has(Effect::Backtracks) {
            // A version for the goals that follow would make each turn of the loop forget what it knows.
            self.outcomes.push((self.block, std::mem::take(&mut self.path), turn.then));
            return Err(Goes::Nowhere);
        }
        self.path.meetings += 2;
        Err(Goes::To(turn.then))
    }

    fn counting(value: Value, last: Value, then: Place) -> Turn {
        Turn { value, rest: (value + ONE, Types::INT), is_last: Relation::Equal.of(value, last), then }
    }

    pub(super) fn between(&mut self, to: Register, low: Reg, high: Register, saved: u16) -> Step {
        let (low, last, then) = (self.operand(low)?, self.operand(high)?, self.at.skip(2));
        self.write_back(high, last.cell);
        self.expect(low, Types::INT)?;
        self.case(last, Types::ATOM, |this| {
            this.guard(Relation::Equal.of(last.cell, atom::INF.cell()))?;
            this.guard(Relation::Less.of(low.cell, Cell::int(Cell::MAX_INT / 2)))?;
            this.first_turn(
                to,
                saved,
                Turn { is_last: false.into(), ..Self::counting(low.cell, last.cell, then) },
                &|_| Ok(()),
            )
        })?;
        self.expect(last, Types::INT)?;
        self.require(!Relation::Less.of(last.cell, low.cell), Goes::Fail)?;
        self.first_turn(to, saved, Self::counting(low.cell, last.cell, then), &|_| Ok(()))
    }

    pub(super) fn between_on(&mut self, to: Register, high: Register) -> Step {
        self.burn();
        let (value, last) = (self.cell(to.into()), self.cell(high.into()));
        self.set_types(value, Types::INT);
        self.later_turn(to, Self::counting(value, last, self.at.skip(1)), &|_| Ok(()))
    }

    /// The turn of a list cell, and its tail.
    fn splitting(&mut self, list: Value, then: Place) -> Step<(Turn, Subject)> {
        let index = self.index(list);
        let (value, cell, seen) = (self.cell_at(index), self.cell_at(index + 1), self.seen.parts[1]);
        // The test for the last one excludes a variable anyway.
        let tail = Subject { cell, seen: seen | Types::LIST | Types::ATOM };
        let tail = if seen.meets(Types::VARIABLE) { self.dereference(tail, false)? } else { tail };
        let is_last = !has_tag(tail.cell, Tag::List);
        Ok((Turn { value, rest: (tail.cell, Types::LIST), is_last, then }, tail))
    }

    pub(super) fn member_of(&mut self, to: Register, list: Reg, saved: u16) -> Step {
        let list = self.operand(list)?;
        self.case(list, Types::NONVAR - Types::LIST, |_| Err(Goes::Fail))?;
        self.expect(list, Types::LIST)?;
        let (turn, tail) = self.splitting(list.cell, self.at.skip(2))?;
        self.first_turn(to, saved, turn, &|this| this.expect(tail, Types::NONVAR))
    }

    pub(super) fn member_on(&mut self, to: Register) -> Step {
        self.burn();
        let list = self.cell(to.into());
        self.assume(list, Types::LIST)?;
        let (turn, tail) = self.splitting(list, self.at.skip(1))?;
        self.later_turn(to, turn, &|this| this.assume(tail.cell, Types::NONVAR))
    }

    /// The first index from `from` on whose element could unify with a value, or else the size. None is a cell.
    fn find(&mut self, array: Value, from: Value, value: Cell) -> Step<Value> {
        if !value.is_immediate() {
            return Ok(from);
        }
        let wanted = i32::try_from(value.bits() as i64).map_err(|_| Goes::Interpret)?;
        let (header, size) = (self.index(array), self.arity_of(array));
        let [header, size] = [header, size].map(|own| match own.offset {
            0 if !own.def.is_constant() => own.def,
            _ => self.emit(Op::Integer(Integer::Add, own, Value::ZERO)).def,
        });
        let exit = self.exit(self.blame());
        Ok(self.emit(Op::Find { header, from, size, wanted, exit }))
    }

    /// The turn of an index. If its element is the very constant, that needs no matching after `next`.
    fn scanning(&mut self, array: Value, index: Value, value: Cell, next: u32) -> Step<Turn> {
        let (rest, size) = (self.find(array, index + 1, value)?, self.arity_of(array));
        let (is_last, then) =
            (Relation::Equal.of(rest, size), self.at.skip(next + 2 * u32::from(value.is_immediate())));
        let [value, rest] = [index, rest].map(|own| self.tagged(Tag::Int, own));
        Ok(Turn { value: self.typed(value, Types::INT), rest: (rest, Types::INT), is_last, then })
    }

    pub(super) fn scan(&mut self, to: Register, array: Register, saved: u16, value: Cell) -> Step {
        let cell = self.array(array.into())?.cell;
        self.write_back(array, cell);
        let (first, size) = (self.find(cell, Value::ZERO, value)?, self.arity_of(cell));
        self.require(!Relation::Equal.of(first, size), Goes::Fail)?;
        let turn = self.scanning(cell, first, value, 2)?;
        self.first_turn(to, saved, turn, &|_| Ok(()))
    }

    pub(super) fn scan_on(&mut self, to: Register, array: Register, value: Cell) -> Step {
        if value.is_immediate() && i32::try_from(value.bits() as i64).is_err() {
            return Err(Goes::Interpret);
        }
        self.burn();
        let (array, cell) = (self.cell(array.into()), self.cell(to.into()));
        self.set_types(array, self.types(array).narrowed(Types::ARRAY));
        let index = self.index(cell);
        if value.is_immediate() {
            let at = self.index_past(array, cell) + 1;
            let element = self.cell_at(at);
            self.guard(Relation::Equal.of(element, value))?;
        }
        let turn = self.scanning(array, index, value, 1)?;
        self.set_types(cell, Types::INT);
        self.later_turn(to, Turn { value: cell, ..turn }, &|_| Ok(()))
    }
}
