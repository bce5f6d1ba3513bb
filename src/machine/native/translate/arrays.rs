//! Templates for arrays, and for taking terms apart.

use super::paths::latest;
use super::state::Term;
use super::values::Subject;
use super::{Goes, Step, Translator};
use crate::code::{Reg, Register};
use crate::machine::native::ir::{Address, Integer, Op, Relation, Value};
use crate::machine::native::types::Types;
use crate::term::names::{atom, functor};
use crate::term::raw::{ARITY_SHIFT, HOLDS_OWNED, NAME_SHIFT, TAG_BITS};
use crate::term::{Cell, Functor, Tag};

const FEW_ARGUMENTS: usize = 4;

impl Translator<'_> {
    /// Goes on if a term is an array that is not empty. Knowing that it is owned takes the quicker test.
    pub(super) fn require_array(&mut self, term: Subject, otherwise: Goes) -> Step {
        if self.likely(term) == Types::OWNED {
            self.assume(term.cell, Types::OWNED)?;
        }
        self.require_type(term.cell, Types::ARRAY, otherwise)?;
        self.rule_out_dict(term.cell, otherwise)
    }

    fn rule_out_dict(&mut self, structure: Value, otherwise: Goes) -> Step {
        const BIT: u64 =
            Functor::new(atom::DICT, 0).header().bits() - Functor::new(atom::ARRAY, 0).header().bits();
        const { assert!(BIT == 1 << NAME_SHIFT && Functor::new(atom::ARRAY, 0).header().bits() & BIT == 0) };
        let header = self.header(structure);
        self.require(Relation::Disjoint.of(header, BIT as i64), otherwise)
    }

    pub(super) fn array(&mut self, reg: Reg) -> Step<Subject> {
        let array = self.operand(reg)?;
        self.expect(array, Types::STRUCT)?;
        self.require_array(array, Goes::Exit)?;
        // Nothing else reaches an owned array, so nothing can tell it from a reference to it.
        if let Some(register) = reg.register().filter(|_| self.types(array.cell) == Types::OWNED) {
            self.write_back(register, array.cell);
        }
        Ok(array)
    }

    pub(super) fn arity_of(&mut self, structure: Value) -> Value {
        let header = self.header(structure);
        self.integer(Integer::Right, header, i64::from(ARITY_SHIFT))
    }

    /// As a cell. The number of the atom `array` is too small to reach the bits that become its tag.
    pub(super) fn size_of(&mut self, array: Value) -> Value {
        let header = self.header(array);
        self.integer(Integer::Right, header, i64::from(ARITY_SHIFT - TAG_BITS))
    }

    /// The heap index that lies so many cells past that of a term. The count is a cell.
    pub(super) fn index_past(&mut self, term: Value, count: Value) -> Value {
        if count.constant().is_some() {
            return self.index(term) + (count.offset >> TAG_BITS);
        }
        let sum = self.integer(Integer::Add, term, count);
        self.index(sum)
    }

    /// The heap index of an element.
    fn element_index(&mut self, array: Value, index: Reg) -> Step<Value> {
        let index = self.operand(index)?;
        self.expect(index, Types::INT)?;
        let size = self.size_of(array);
        let (is_within, last) =
            (Relation::Below.of(index.cell, size), Cell::int(self.seen.least_size() as i64 - 1));
        // The fields of a row take one test for all.
        if index.cell.constant().is_some_and(|it| (0..last.bits() as i64).contains(&it))
            && self.decide(is_within).is_none()
        {
            self.guard(Relation::Below.of(last, size))?;
        }
        self.guard(is_within)?;
        Ok(self.index_past(array, index.cell) + 1)
    }

    fn element_of(&mut self, array: Reg, index: Reg) -> Step<Value> {
        let array = self.array(array)?;
        let at = self.element_index(array.cell, index)?;
        Ok(self.cell_at(at))
    }

    pub(super) fn element(&mut self, to: Register, array: Reg, index: Reg) -> Step {
        let element = self.element_of(array, index)?;
        self.yields(to, element)
    }

    pub(super) fn element_is(&mut self, to: Register, array: Reg, index: Reg, value: Cell) -> Step {
        let (element, matched) = (self.element_of(array, index)?, Goes::To(self.at.skip(2)));
        self.divert(Relation::Equal.of(element, value), self.chance(matched), |_| Err(matched))?;
        let seen = if self.seen.stays > 0 { Types::TERM } else { Types::NONVAR };
        self.case(Subject { cell: element, seen }, Types::VARIABLE, |this| this.yields(to, element))?;
        self.assume(element, Types::NONVAR).and(Err(Goes::Fail))
    }

    pub(super) fn assign(
        &mut self,
        to: Register,
        array: Reg,
        index: Reg,
        element: Result<Reg, Cell>,
    ) -> Step {
        let array = self.operand(array)?;
        self.expect(array, Types::OWNED)?;
        self.rule_out_dict(array.cell, Goes::Exit)?;
        let (array, at) = (array.cell, self.element_index(array.cell, index)?);
        let element = element.map_or_else(|value| Ok(value.into()), |reg| self.operand(reg))?;
        let write = |this: &mut Self| {
            let is_young = this.seen.trails == 0 && this.path.state.choices.is_empty();
            if is_young {
                let (index, boundary) =
                    (this.index(array), this.compute(Op::Load(Address::Machine(this.layout.boundary))));
                this.guard(!Relation::Below.of(index, boundary))?;
            }
            this.write_choices();
            this.effect();
            if !is_young {
                this.trail(at);
            }
            this.perform(Op::Store(Address::Heap(at), element.cell));
            // Two cells are not the same if what they hold cannot be.
            let old = latest(&this.path.cells, at).map_or(Types::TERM, |old| this.types(old) & Types::TERM);
            let mut cells = std::mem::take(&mut this.path.cells);
            let is_apart = |other: Value| { other.def } == { at.def } && other != at;
            cells.retain(|&(other, content)| is_apart(other) || !this.types(content).lasting().meets(old));
            this.path.cells = cells;
            this.path.cells.push((at, element.cell));
            this.forget(|op| matches!(op, Op::Deref { .. }));
            this.yields(to, array)
        };
        self.case(element, Types::STRUCT, |this| {
            this.case(element, Types::OWNED, |this| {
                this.note_owned_row(array);
                let old = this.cell_at(at);
                if this.seen.parts[0] != Types::NONE {
                    this.divert(!Relation::Equal.of(old, element.cell), 0.1, write)?;
                }
                this.guard(Relation::Equal.of(old, element.cell))?;
                this.path.cells.push((at, element.cell));
                this.yields(to, array)
            })?;
            this.assume(element.cell, Types::STRUCT - Types::OWNED).and_then(|()| write(this))
        })?;
        self.assume(element.cell, Types::TERM - Types::STRUCT).and_then(|()| write(self))
    }

    /// The flag only says "may", so it needs no trailing and may be set twice.
    fn note_owned_row(&mut self, array: Value) {
        let (header, index) = (self.header(array), self.index(array));
        let flagged = Op::Integer(Integer::Or, header, (HOLDS_OWNED as i64).into());
        if !self.path.results.iter().any(|it| it.0 == flagged) {
            let flagged = self.compute(flagged);
            self.perform(Op::Store(Address::Heap(index), flagged));
        }
    }

    /// Goes on if a term has none of the types that sharing looks into.
    pub(super) fn share(&mut self, term: Reg, affected: Types) -> Step {
        if let Term::Real(_) | Term::Fresh(_) = self.term(term) {
            return Ok(());
        }
        let term = self.operand(term)?;
        self.case(term, affected.by_tag(), |this| this.expect(term, Types::TERM - affected))?;
        self.assume(term.cell, Types::TERM - affected.by_tag())
    }

    pub(super) fn put_constant(&mut self, to: Register, number: u32) -> Step {
        let value = self.entry_of(self.layout.constants, number)?;
        self.guard(Relation::Disjoint.of(value, Tag::Var as i64))?;
        self.set_types(value, Types::NONVAR - Types::OWNED);
        self.yields(to, value)
    }

    pub(super) fn arg(&mut self, to: Register, index: Reg, term: Reg) -> Step {
        let (index, term) = (self.operand(index)?, self.operand(term)?);
        self.expect(index, Types::INT)?;
        let read = |this: &mut Self, arity: Value, first: i64| {
            let position = index.cell - Cell::int(1).bits() as i64;
            if this.seen.fails > 0 {
                this.guard(!Relation::Less.of(index.cell, 0))?;
            }
            let beyond = if this.seen.fails > 0 { Goes::Fail } else { Goes::Exit };
            this.require(Relation::Below.of(position, arity), beyond)?;
            let at = this.index_past(term.cell, position) + first;
            let cell = this.cell_at(at);
            this.yields(to, cell)
        };
        self.case(term, Types::LIST, |this| read(this, Cell::int(2).into(), 0))?;
        self.expect(term, Types::STRUCT)?;
        let arity = self.arity_of(term.cell);
        let arity = self.tagged(Tag::Int, arity);
        read(self, arity, 1)
    }

    pub(super) fn decompose(&mut self, term: Reg, name: Register, arity: Register) -> Step {
        let term = self.operand(term)?;
        let give = |this: &mut Self, own_name: Value, own_arity: Value| {
            this.set(name, own_name);
            this.set_types(own_arity, Types::INT);
            this.yields(arity, own_arity)
        };
        self.case(term, Types::STRUCT, |this| {
            let (header, arity) = (this.header(term.cell), this.arity_of(term.cell));
            let name = this.name_in(header);
            let (name, arity) = (this.tagged(Tag::Atom, name), this.tagged(Tag::Int, arity));
            this.set_types(name, Types::ATOM);
            give(this, name, arity)
        })?;
        self.case(term, Types::LIST, |this| {
            give(this, functor::DOT.name().cell().into(), Cell::int(2).into())
        })?;
        self.expect(term, Types::IMMEDIATE | Types::BOXED)?;
        give(self, term.cell, Value::ZERO)
    }

    /// To write too many variables is quicker than to count them.
    fn compose_few(&mut self, to: Register, name: Value, arity: Value) {
        self.mind_heap(1 + FEW_ARGUMENTS);
        let (name, arity, term) = (self.index(name), self.index(arity), self.pointer(Tag::Struct));
        let [name, upper] = [(name, NAME_SHIFT), (arity, ARITY_SHIFT)]
            .map(|(it, by)| self.integer(Integer::Left, it, i64::from(by)));
        let header = self.integer(Integer::Or, name, upper) + Tag::Header as i64;
        let first = self.push_word(header) + 1;
        for _ in 0..FEW_ARGUMENTS {
            let var = self.pointer(Tag::Var);
            self.push_word(var);
        }
        self.path.state.now.heap_top = self.integer(Integer::Add, first, arity);
        self.set_types(term, Types::STRUCT - Types::OWNED);
        self.set(to, term);
    }

    pub(super) fn compose(&mut self, to: Register, name: Reg, arity: Reg) -> Step {
        let (name, arity) = (self.operand(name)?, self.operand(arity)?);
        self.expect(name, Types::ATOM)?;
        self.expect(arity, Types::INT)?;
        self.guard(Relation::Below.of(arity.cell, Cell::count(crate::machine::run::COMPOSED_ARITIES)))?;
        self.place_fresh(usize::MAX);
        let is_dot = Relation::Equal.of(name.cell, functor::DOT.name().cell());
        let is_few = Relation::Below.of(arity.cell - Cell::int(1).bits() as i64, Cell::count(FEW_ARGUMENTS));
        self.divert(is_few, 0.9, |this| {
            this.guard(!is_dot)?;
            this.compose_few(to, name.cell, arity.cell);
            Ok(())
        })?;
        let term = self.help(self.layout.helpers.compose, &[name.cell, arity.cell]);
        self.take_heap_top();
        self.set_types(term, Types::ATOM | (Types::COMPOUND - Types::OWNED));
        self.yields(to, term)
    }
}
