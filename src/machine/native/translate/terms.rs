//! Templates that build and unify terms.

use super::state::{Slot, Term};
use super::values::{HEAP_ALLOWANCE, Subject};
use super::{Goes, Step, Then, Translator};
use crate::code::{self, Offset, Reg, Register};
use crate::machine::native::flow::OPEN;
use crate::machine::native::ir::{Address, Integer, Op, Relation, Value};
use crate::machine::native::pattern::{Argument, Pattern};
use crate::machine::native::types::Types;
use crate::term::names::functor;
use crate::term::raw::TAG_BITS;
use crate::term::{Cell, Functor, Stored, Tag};

/// A longer literal is left to the interpreter, whose loop takes less code.
const LONGEST_LITERAL: usize = HEAP_ALLOWANCE / 4;

impl<'a> Translator<'a> {
    pub(super) fn moves(&mut self, to: &[impl Copy + Into<Register>], from: &[Reg]) {
        for (&to, &from) in to.iter().zip(from) {
            let term = self.term(from);
            self.set_term(to.into(), term);
        }
    }

    pub(super) fn saves(&mut self, to: impl IntoIterator<Item = code::Slot>, from: &[Register]) {
        for (slot, &register) in to.into_iter().zip(from) {
            if self.path.state.now.frame.is_none()
                && matches!(self.term(register.into()), Term::Level(Some(_)))
            {
                self.write_records();
            }
            let term = self.term(register.into());
            self.save(slot, term);
        }
    }

    /// New variables, of which the first are also kept in slots.
    pub(super) fn put_vars(&mut self, to: &[Register], slots: &[code::Slot], are_arguments: bool) {
        self.mind_heap(to.len());
        let is_written = !slots.is_empty() && self.path.state.now.frame.is_none();
        for (position, &register) in to.iter().enumerate() {
            let var = if are_arguments || is_written || !self.is_hot(self.at) {
                self.place_fresh(usize::MAX);
                Term::Cell(self.new_var(are_arguments))
            } else {
                Term::Fresh(self.path.state.fresh().last().map_or(0, |last| last + 1))
            };
            self.set_term(register, var);
            slots.get(position).into_iter().for_each(|&slot| self.save(slot, var));
        }
    }

    /// Without a head, that is a new variable for `new_head`.
    pub(super) fn put_list(&mut self, to: Register, head: Result<Reg, Register>, tail: Reg) {
        self.mind_heap(2);
        if head.is_err() {
            self.place_fresh(usize::MAX);
        }
        let (head, tail) = (head.map(|head| self.cell(head)), self.cell(tail));
        let list = self.open(functor::DOT);
        match head {
            Ok(head) => self.push(head),
            Err(register) => {
                let var = self.new_var(true);
                self.set(register, var);
            }
        }
        self.push(tail);
        self.set(to, list);
    }

    /// Comes before a term is opened, since nothing else may go on the heap until it is done.
    fn expect_term(&mut self, functor: Functor) -> Step {
        if functor.arity() >= HEAP_ALLOWANCE {
            return Err(Goes::Interpret);
        }
        self.box_all();
        self.mind_heap(1 + functor.arity());
        self.path.heap_allowance += functor.arity();
        Ok(())
    }

    /// Starts a compound term on top of the heap.
    fn open(&mut self, functor: Functor) -> Value {
        if functor == functor::DOT {
            let list = self.pointer(Tag::List);
            return self.typed(list, Types::LIST);
        }
        let term = self.pointer(Tag::Struct);
        let index = self.push_word(functor.header().into());
        self.know_header(index, functor.header().into());
        self.is_midway = true;
        self.typed(term, if functor.can_be_owned() { Types::SHARED } else { Types::RECORD })
    }

    pub(super) fn open_struct(&mut self, to: Register, functor: Functor, from: &[Reg]) -> Step {
        self.expect_term(functor)?;
        self.mind_heap(from.len());
        let term = self.open(functor);
        self.set(to, term);
        from.iter().for_each(|&reg| self.push_register(reg));
        Ok(())
    }

    fn push_register(&mut self, reg: Reg) {
        let cell = self.cell(reg);
        self.push(cell);
    }

    pub(super) fn set_args(&mut self, from: &[Reg]) {
        self.mind_heap(from.len());
        from.iter().for_each(|&reg| self.push_register(reg));
    }

    pub(super) fn set_constant(&mut self, value: Cell) {
        self.mind_heap(1);
        self.push(value.into());
    }

    fn expect_literal(&mut self, term: &Stored) -> Step {
        if term.cells() > LONGEST_LITERAL {
            return Err(Goes::Interpret);
        }
        self.mind_heap(term.cells());
        if term.raw_cells().iter().any(|cell| cell.is_var()) {
            self.place_fresh(usize::MAX);
        }
        Ok(())
    }

    /// Copies a stored term to the heap.
    fn literal(&mut self, term: &Stored) -> Value {
        let (cells, origin) = (term.raw_cells(), self.pointer(Tag::Int) - (1 << TAG_BITS));
        let moved = |cell: Cell| if cell.is_pointer() { origin + cell.bits() as i64 } else { cell.into() };
        let mut raw_words: usize = 0;
        for &cell in &cells[1..] {
            self.push_word(if raw_words > 0 { cell.into() } else { moved(cell) });
            raw_words = if raw_words == 0 && cell.is_raw_header() {
                cell.raw_words()
            } else {
                raw_words.saturating_sub(1)
            };
        }
        self.is_midway = true;
        self.typed(moved(cells[0]), Types::with_tag(cells[0].tag()) - Types::OWNED)
    }

    pub(super) fn put_literal(&mut self, to: Register, term: &Stored) -> Step {
        // A variable that is the whole term lies in the first cell, which is not copied.
        if term.raw_cells()[0].is_var() {
            return Err(Goes::Interpret);
        }
        self.expect_literal(term)?;
        let copy = self.literal(term);
        self.set(to, copy);
        Ok(())
    }

    pub(super) fn get_ground(&mut self, term: Register, ground: &Stored, matched: Offset) -> Step {
        let term = self.operand(term)?;
        self.case(term, Types::VAR, |this| {
            this.expect_literal(ground)?;
            this.expect_binding(term.cell);
            let copy = this.literal(ground);
            this.bind(term.cell, copy);
            Err(this.or(matched))
        })?;
        self.assume(term.cell, Types::TERM - Types::VAR)
    }

    fn expect_binding(&mut self, var: Value) {
        if self.types(var).meets(Types::OLD) {
            self.write_choices();
        }
    }

    pub(super) fn trail(&mut self, index: Value) {
        self.perform(Op::Trail { index, is_likely: self.seen.share(self.seen.trails) > 0.25 });
    }

    /// Binds a variable that is unbound and has no attributes.
    fn bind(&mut self, var: Value, value: Value) {
        self.expect_binding(var);
        self.effect();
        let (types, index) = (self.types(var), self.index(var));
        if types.meets(Types::OLD) {
            self.trail(index);
        }
        self.perform(Op::Store(Address::Heap(index), value));
        for (other, own) in &mut self.path.types {
            *own = if *other == var || (*own | types).meets(Types::ALIASED) {
                own.perhaps_bound()
            } else {
                *own
            };
        }
        let mut cells = std::mem::take(&mut self.path.cells);
        let is_apart = |other: Value| { other.def } == { index.def } && other != index;
        cells.retain(|&(other, content)| is_apart(other) || !self.types(content).meets(Types::REFERENCE));
        cells.push((index, value));
        self.path.cells = cells;
        self.know_target(var, value);
    }

    /// Follows a helper that may have bound any variable.
    pub(super) fn forget_unbound(&mut self) {
        self.path.types.iter_mut().for_each(|it| it.1 = it.1.perhaps_bound());
    }

    /// Follows a helper that may have done all that a goal can.
    pub(super) fn forget_passing(&mut self) {
        self.path.types.iter_mut().for_each(|it| it.1 = it.1.lasting());
        for slot in &mut self.path.state.slots {
            *slot = if let Slot::Has(types) = *slot { Slot::Has(types.lasting()) } else { *slot };
        }
        self.path.state.alternative = None;
    }

    /// The younger of two variables is bound to the older.
    fn bind_variables(&mut self, a: Value, b: Value, then: Then<'_, 'a>) -> Step {
        self.divert(Relation::Equal.of(a, b), 0.1, |this| then(this, ()))?;
        if { a.def } == { b.def } {
            let (younger, older) = if a.offset > b.offset { (a, b) } else { (b, a) };
            self.bind(younger, older);
        } else {
            let (younger, older) = (self.integer(Integer::Max, a, b), self.integer(Integer::Min, a, b));
            let age = self.types(a) & self.types(b) & Types::OLD;
            self.set_types(younger, Types::VAR | Types::ALIASED | Types::INSIDE | age);
            self.bind(younger, older);
        }
        then(self, ())
    }

    /// Unifies two terms. If that is a condition, it leaves them as they were when they do not unify.
    pub(super) fn unify(
        &mut self,
        a: Subject,
        b: Subject,
        condition: Option<Goes>,
        then: Then<'_, 'a>,
    ) -> Step {
        let (mismatch, is_var) =
            (condition.unwrap_or(Goes::Fail), |types: Types| types - Types::REFERENCE == Types::VAR);
        let (is_a_var, is_b_var) = (is_var(self.likely(a)), is_var(self.likely(b)));
        let (a, b) =
            (self.dereference(a, !is_b_var || is_a_var)?, self.dereference(b, !is_a_var || is_b_var)?);
        let bind = |this: &mut Self, var: Subject, term: Subject| {
            this.expect(term, Types::NONVAR)?;
            this.bind(var.cell, term.cell);
            then(this, ())
        };
        self.case(a, Types::VAR, |this| {
            this.case(b, Types::VAR, |this| this.bind_variables(a.cell, b.cell, then))?;
            bind(this, a, b)
        })?;
        self.case(b, Types::VAR, |this| bind(this, b, a))?;
        self.expect(a, Types::NONVAR)?;
        self.expect(b, Types::NONVAR)?;
        if self.compare_cells(a, b, Types::IMMEDIATE, mismatch, then)? {
            self.write_choices();
            let helpers = &self.layout.helpers;
            let verdict =
                self.help(condition.map_or(helpers.unify, |_| helpers.unify_or_undo), &[a.cell, b.cell]);
            self.forget_unbound();
            self.require_verdict(verdict, mismatch)?;
        }
        then(self, ())
    }

    /// Deals with the cases in which two dereferenced cells are the same, or one has a type whose terms are equal only
    /// then. Returns whether the path in hand has to look inside them; if not, they are the same.
    pub(super) fn compare_cells(
        &mut self,
        a: Subject,
        b: Subject,
        simple: Types,
        mismatch: Goes,
        same: Then<'_, 'a>,
    ) -> Step<bool> {
        let known = [a, b].into_iter().find(|own| self.types(own.cell).is_within(simple));
        if let Some(own) = known.or([a, b].into_iter().find(|&own| self.likely(own).is_within(simple))) {
            self.assume(own.cell, simple)?;
            return self.require(Relation::Equal.of(a.cell, b.cell), mismatch).map(|()| false);
        }
        self.divert(Relation::Equal.of(a.cell, b.cell), 0.3, |this| same(this, ()))?;
        [a, b].into_iter().try_for_each(|own| self.case(own, simple, |_| Err(mismatch))).map(|()| true)
    }

    /// It is younger than any variable on the heap, and nothing there refers to it.
    fn bind_fresh(&mut self, fresh: usize, term: Term) -> Step {
        self.path.state.replace(Term::Fresh(fresh), term);
        self.is_midway = true;
        Ok(())
    }

    fn bind_fresh_to(&mut self, fresh: usize, reg: Reg) -> Step {
        let term = self.subject(reg);
        let term = self.dereference(term, false)?;
        self.bind_fresh(fresh, Term::Cell(term.cell))
    }

    pub(super) fn get_value(&mut self, a: Reg, b: Result<Reg, Cell>, condition: Option<Goes>) -> Step {
        match (self.term(a), b.map_or_else(|value| Term::Cell(value.into()), |reg| self.term(reg)), b) {
            (Term::Fresh(a), Term::Fresh(b), _) => return self.bind_fresh(a.max(b), Term::Fresh(a.min(b))),
            (Term::Fresh(fresh), Term::Cell(_), Ok(reg)) => return self.bind_fresh_to(fresh, reg),
            (Term::Cell(_), Term::Fresh(fresh), _) => return self.bind_fresh_to(fresh, a),
            (Term::Fresh(fresh), term, _) | (term, Term::Fresh(fresh), _) => {
                return self.bind_fresh(fresh, term);
            }
            _ => {}
        }
        let (a, b) = (self.subject(a), b.map_or_else(Subject::from, |reg| self.subject(reg)));
        self.unify(a, b, condition, &|_, ()| Ok(()))
    }

    /// Goes on if a dereferenced term has a functor. An unbound one must have had its own case.
    pub(super) fn require_functor(&mut self, term: Subject, functor: Functor, otherwise: Goes) -> Step {
        let (cell, types) = (term.cell, if functor == functor::DOT { Types::LIST } else { Types::STRUCT });
        self.case(term, Types::TERM - types, |this| this.expect(term, Types::NONVAR).and(Err(otherwise)))?;
        self.assume(cell, types)?;
        if functor != functor::DOT {
            let (header, index) = (self.header(cell), self.index(cell));
            self.require(Relation::Equal.of(header, functor.header()), otherwise)?;
            self.know_header(index, functor.header().into());
        }
        Ok(())
    }

    pub(super) fn get_pattern(&mut self, pattern: &Pattern) -> Step {
        let Some((term, functor)) = pattern.opens else {
            return match self.path.state.now.registers.get(OPEN) {
                Some(&Some(Term::Reading(first))) => self.read_arguments(pattern, first, 0, [None; 2]),
                _ => self.build_arguments(pattern),
            };
        };
        let term = self.operand(term)?;
        self.case(term, Types::VAR, |this| {
            this.expect_term(functor)?;
            this.expect_binding(term.cell);
            let built = this.open(functor);
            this.bind(term.cell, built);
            this.set_numbered(OPEN, Term::Building);
            this.build_arguments(pattern)
        })?;
        self.require_functor(term, functor, Goes::Fail)?;
        let first = self.index(term.cell) + i64::from(functor != functor::DOT);
        self.read_arguments(pattern, first, 0, [None; 2])
    }

    fn build_arguments(&mut self, pattern: &Pattern) -> Step {
        self.mind_heap(pattern.arguments.iter().flatten().count());
        for &argument in pattern.arguments.iter().flatten() {
            match argument {
                Argument::New(register) => {
                    let var = self.new_var(true);
                    self.set(register, var);
                }
                Argument::Known(register) => self.push_register(register.into()),
                Argument::Constant(value) => self.push(value.into()),
            }
        }
        Ok(())
    }

    /// Goes on from the argument `next`. The registers are set last, so that the instruction can start again until then.
    fn read_arguments(
        &mut self,
        pattern: &Pattern,
        first: Value,
        next: usize,
        mut read: [Option<(Register, Value)>; 2],
    ) -> Step {
        let Some(&Some(argument)) = pattern.arguments.get(next) else {
            read.into_iter().flatten().for_each(|(register, cell)| self.set(register, cell));
            self.set_numbered(OPEN, Term::Reading(first));
            return Ok(());
        };
        let cell = self.cell_at(first + i64::from(pattern.position) + next as i64);
        let other = match (argument, read[0]) {
            (Argument::New(register), _) => {
                read[next] = Some((register, cell));
                return self.read_arguments(pattern, first, next + 1, read);
            }
            (Argument::Known(register), Some((own, cell))) if own == register => {
                Subject { cell, seen: self.seen.parts[0] }
            }
            (Argument::Known(register), _) => self.subject(register.into()),
            (Argument::Constant(value), _) => value.into(),
        };
        let own = Subject { cell, seen: self.seen.parts[next] };
        self.unify(own, other, None, &|this, ()| this.read_arguments(pattern, first, next + 1, read))
    }

    pub(super) fn unify_voids(&mut self, count: u16) -> Step {
        if self.path.state.now.registers.get(OPEN) == Some(&Some(Term::Building)) {
            if usize::from(count) > HEAP_ALLOWANCE {
                return Err(Goes::Interpret);
            }
            self.mind_heap(count.into());
            (0..count).for_each(|_| _ = self.new_var(true));
        }
        Ok(())
    }
}
