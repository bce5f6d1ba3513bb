//! Reading and writing registers, and finding out what their cells are.

use super::paths::latest;
use super::records::slot_field;
use super::state::{Slot, Term};
use super::{Goes, Step, Translator};
use crate::code::{self, Reg, Register};
use crate::machine::native::context::cause;
use crate::machine::native::flow;
use crate::machine::native::ir::{Address, Integer, Op, Relation, Test, Value};
use crate::machine::native::profile::{Trust, inspect};
use crate::machine::native::types::Types;
use crate::term::names::atom;
use crate::term::raw::{ARITY_SHIFT, NAME_SHIFT, OWNED, TAG_MASK};
use crate::term::{Cell, Functor, Tag};

/// How many cells a path may take from the heap each time that it has asked for room.
pub const HEAP_ALLOWANCE: usize = 512;

/// A cell, with what has been seen in its place.
#[derive(Clone, Copy)]
pub struct Subject {
    pub cell: Value,
    pub seen: Types,
}

impl From<Cell> for Subject {
    fn from(constant: Cell) -> Subject {
        Subject { cell: constant.into(), seen: Types::NONE }
    }
}

pub fn has_tag(cell: Value, tag: Tag) -> Test {
    Relation::Disjoint.of(cell - tag as i64, TAG_MASK as i64)
}

/// The quickest test that holds of the tags in one set, and of none in another.
fn tag_test(cell: Value, wanted: u16, others: u16) -> Option<Test> {
    const CANDIDATES: [(i64, i64); 12] = [
        (0, 1),
        (0, 15),
        (0, 5),
        (0, 2),
        (0, 4),
        (0, 8),
        (6, 15),
        (4, 15),
        (2, 15),
        (1, 15),
        (12, 15),
        (4, 13),
    ];
    CANDIDATES.into_iter().find_map(|(less, mask)| {
        let passing = (0..16).filter(|tag| (tag - less) & mask == 0).fold(0, |tags, tag| tags | 1 << tag);
        let (test, both) = (Relation::Disjoint.of(cell - less, mask), passing & (wanted | others));
        (both == wanted).then_some(test).or((both == others).then_some(!test))
    })
}

impl<'a> Translator<'a> {
    pub(super) fn types(&self, cell: Value) -> Types {
        match cell.constant() {
            Some(bits) => Types::with_tag(Cell::from_bits(bits as u64).tag()),
            None => self.path.types.iter().rev().find(|it| it.0 == cell).map_or(Types::ANY, |it| it.1),
        }
    }

    pub(super) fn set_types(&mut self, cell: Value, types: Types) {
        match self.path.types.iter_mut().rev().find(|it| it.0 == cell) {
            Some(known) => known.1 = types,
            None => self.path.types.extend((types != Types::ANY).then_some((cell, types))),
        }
    }

    pub(super) fn typed(&mut self, cell: Value, types: Types) -> Value {
        self.set_types(cell, types);
        cell
    }

    fn narrow(&mut self, cell: Value, types: Types) {
        self.set_types(cell, self.types(cell).narrowed(types));
    }

    /// What a cell will probably be. Where the path knows better than the profile, it may be all that it can.
    pub(super) fn likely(&self, Subject { cell, seen }: Subject) -> Types {
        let own = self.types(cell) & Types::TERM;
        let is_reference = own.meets(Types::REFERENCE) && (seen.meets(Types::REFERENCE) || !seen.meets(own));
        let possible = if is_reference { Types::TERM } else { own } - Types::REFERENCE;
        let likely = if seen.meets(possible) { seen & possible } else { possible - Types::ATTRIBUTED };
        if is_reference { likely | Types::REFERENCE } else { likely }
    }

    /// The test for some types. If it takes a header to tell, the tag must be known.
    fn type_test(&mut self, cell: Value, types: Types) -> Test {
        let possible = self.types(cell) & Types::TERM;
        let (wanted, others) = (possible & types, possible - types);
        if wanted == Types::NONE || others == Types::NONE {
            return (others == Types::NONE).into();
        } else if wanted.tags() & others.tags() == 0 {
            return tag_test(cell, wanted.tags(), others.tags()).unwrap_or_else(|| {
                let tag = self.integer(Integer::And, cell, TAG_MASK as i64);
                !Relation::Disjoint.of(self.integer(Integer::Right, i64::from(wanted.tags()).into(), tag), 1)
            });
        } else if !possible.is_within(Types::BOXED) && !possible.is_within(Types::STRUCT) {
            return Relation::Equal.of(self.flaw("a test that no tag or header decides"), 0);
        }
        let header = self.header(cell);
        let (test, passing) = if possible.is_within(Types::BOXED) {
            (Relation::Equal.of(header, Cell::FLOAT_HEADER), Types::FLOAT)
        } else if wanted == Types::OWNED || others == Types::OWNED {
            (!Relation::Disjoint.of(header, OWNED as i64), Types::OWNED)
        } else {
            let name = self.name_in(header);
            let pair = self.integer(Integer::Right, name, 1);
            (
                Relation::Equal
                    .of(pair, Functor::new(atom::ARRAY, 0).header().bits() as i64 >> NAME_SHIFT >> 1),
                Types::ARRAY,
            )
        };
        if wanted.is_within(passing) { test } else { !test }
    }

    /// The number of the atom in a header.
    pub(super) fn name_in(&mut self, header: Value) -> Value {
        let above = i64::from(u64::BITS - ARITY_SHIFT);
        let name = self.integer(Integer::Left, header, above);
        self.integer(Integer::Right, name, above + i64::from(NAME_SHIFT))
    }

    /// Goes on if a dereferenced cell has one of some types, and otherwise elsewhere.
    pub(super) fn require_type(&mut self, cell: Value, types: Types, otherwise: Goes) -> Step {
        for types in [types.by_tag(), types] {
            let test = self.type_test(cell, types);
            self.require(test, otherwise)?;
            self.narrow(cell, types);
        }
        Ok(())
    }

    pub(super) fn assume(&mut self, cell: Value, types: Types) -> Step {
        self.require_type(cell, types, Goes::Exit)
    }

    /// Leaves other types to the interpreter: for one instruction if they have been seen, and otherwise by an exit.
    pub(super) fn expect(&mut self, subject: Subject, types: Types) -> Step {
        let is_mixed = self.seen.trust == Trust::Full && !self.likely(subject).is_within(types);
        self.require_type(subject.cell, types, if is_mixed { Goes::Interpret } else { Goes::Exit })
    }

    /// Sends some types down a path of their own. If they are not likely, the path in hand has to exclude them.
    pub(super) fn case(
        &mut self,
        subject: Subject,
        types: Types,
        side: impl FnOnce(&mut Self) -> Step,
    ) -> Step {
        let (cell, likely) = (subject.cell, self.likely(subject));
        if !likely.meets(types) {
            return Ok(());
        } else if likely.is_within(types) {
            self.assume(cell, types)?;
        }
        let chance =
            if types.is_within(Types::UNBOUND) { self.seen.share(self.seen.binds).min(0.9) } else { 0.55 };
        let test = self.type_test(cell, types);
        self.divert(test, chance, |this| {
            this.narrow(cell, types);
            side(this)
        })?;
        self.narrow(cell, Types::TERM - types);
        Ok(())
    }

    /// The header of a structure or a boxed term.
    pub(super) fn header(&mut self, cell: Value) -> Value {
        let index = self.index(cell);
        self.compute(Op::Load(Address::Heap(index)))
    }

    pub(super) fn know_header(&mut self, index: Value, header: Value) {
        self.path.results.push((Op::Load(Address::Heap(index)), header));
    }

    pub(super) fn cell_at(&mut self, index: Value) -> Value {
        latest(&self.path.cells, index).unwrap_or_else(|| {
            let cell = self.emit(Op::Load(Address::Heap(index)));
            self.path.cells.push((index, cell));
            cell
        })
    }

    pub(super) fn know_target(&mut self, cell: Value, target: Value) {
        self.path.results.push((Op::Deref { cell, is_likely: false }, target));
    }

    /// Follows references. With `narrows`, it also makes sure of the tag, if only one is likely.
    pub(super) fn dereference(
        &mut self,
        Subject { mut cell, seen }: Subject,
        narrows: bool,
    ) -> Step<Subject> {
        for _ in 0..4 {
            let is_reference = self.types(cell).meets(Types::REFERENCE);
            cell = latest(&self.path.results, Op::Deref { cell, is_likely: false })
                .filter(|_| is_reference)
                .unwrap_or(cell);
        }
        let likely = self.likely(Subject { cell, seen });
        let tags = (likely - Types::REFERENCE).tags();
        if self.types(cell).meets(Types::REFERENCE) {
            if likely == Types::VAR {
                self.guard(has_tag(cell, Tag::Var))?;
                let index = self.index(cell);
                let content = self.cell_at(index);
                self.guard(Relation::Equal.of(content, cell))?;
                self.narrow(cell, Types::VAR);
            } else if narrows
                && likely.meets(Types::REFERENCE)
                && !likely.meets(Types::UNBOUND)
                && tags.count_ones() == 1
            {
                let (tag, exit) = (tags.trailing_zeros() as u8, self.exit(self.blame()));
                let target = self.emit(Op::DerefTo { cell, tag, exit });
                self.know_target(cell, target);
                cell = self.typed(target, (likely - Types::REFERENCE).by_tag());
            } else if likely.meets(Types::VARIABLE) {
                let target = self.emit(Op::Deref { cell, is_likely: likely.meets(Types::UNBOUND) });
                self.know_target(cell, target);
                cell = self.typed(target, Types::ANY - Types::REFERENCE);
            } else if !narrows || tags.count_ones() > 1 {
                self.assume(cell, Types::NONVAR)?;
            }
        }
        let terms = likely - Types::REFERENCE;
        if narrows && tags.count_ones() == 1 {
            self.assume(cell, terms.by_tag())?;
        }
        Ok(Subject { cell, seen: terms })
    }

    /// What a register or a slot holds.
    pub(super) fn term(&mut self, reg: Reg) -> Term {
        let state = &self.path.state;
        let held = match (reg.register(), reg.slot().map_or(0, |slot| usize::from(slot.0)), state.now.frame) {
            (Some(register), ..) => state.now.registers.get(flow::number(register)).copied().flatten(),
            (None, slot, Some(frame)) => state.frames[frame].slots[slot],
            (None, slot, None) => Some(Term::Cell(self.written_slot(slot))),
        };
        match held {
            Some(Term::Cell(cell)) => Term::Cell(self.shortened(cell)),
            Some(term) => term,
            None => Term::Cell(self.flaw("a register that holds nothing")),
        }
    }

    fn written_slot(&mut self, slot: usize) -> Value {
        let types = match self.path.state.slots.get(slot) {
            Some(&Slot::Holds(cell)) => return cell,
            Some(&Slot::Has(types)) => types,
            None => Types::ANY,
        };
        let cell = self.peek(self.path.state.written_frame, slot_field(slot));
        self.know_slot(slot, cell);
        self.typed(cell, types)
    }

    fn know_slot(&mut self, slot: usize, cell: Value) {
        let slots = &mut self.path.state.slots;
        slots.resize(slots.len().max(slot + 1), Slot::Has(Types::ANY));
        slots[slot] = Slot::Holds(cell);
    }

    /// Whether a cell is a variable that only binding can change, so that nothing can tell it from what it holds.
    fn can_shorten(&self, cell: Value) -> bool {
        let types = self.types(cell);
        types.is_within(Types::VARIABLE) && types.meets(Types::REFERENCE) && !types.meets(Types::INSIDE)
    }

    fn shortened(&mut self, cell: Value) -> Value {
        if !self.can_shorten(cell) {
            return cell;
        }
        let index = self.index(cell);
        self.cell_at(index)
    }

    /// Puts in place of each such variable what the path has bound it to.
    pub(super) fn shorten_known(&mut self) {
        let mut state =
            std::mem::replace(&mut self.path.state, super::state::State::written(self.live, false));
        for term in state.terms().flatten() {
            if let Term::Cell(cell) = *term
                && self.can_shorten(cell)
                && let Some(content) =
                    self.known_index(cell).and_then(|index| latest(&self.path.cells, index))
            {
                *term = Term::Cell(content);
            }
        }
        self.path.state = state;
    }

    pub(super) fn cell(&mut self, reg: Reg) -> Value {
        let term = self.term(reg);
        self.cell_of(term)
    }

    pub(super) fn subject(&mut self, reg: Reg) -> Subject {
        let mut seen = Types::NONE;
        inspect(self.instruction_at(self.at), |at, own| {
            seen = if own == reg { self.seen.operands[at] } else { seen }
        });
        Subject { cell: self.cell(reg), seen }
    }

    /// An operand of the instruction, dereferenced.
    pub(super) fn operand(&mut self, reg: impl Into<Reg>) -> Step<Subject> {
        let subject = self.subject(reg.into());
        self.dereference(subject, true)
    }

    pub(super) fn set_numbered(&mut self, number: usize, term: Term) {
        let registers = &mut self.path.state.now.registers;
        registers.resize(registers.len().max(number + 1), None);
        registers[number] = Some(term);
        self.is_midway = true;
    }

    pub(super) fn set_term(&mut self, register: Register, term: Term) {
        self.set_numbered(flow::number(register), term);
    }

    pub(super) fn set(&mut self, register: Register, cell: Value) {
        self.set_term(register, Term::Cell(cell));
    }

    /// Ends a template with its result.
    pub(super) fn yields(&mut self, register: Register, cell: Value) -> Step {
        self.set(register, cell);
        Ok(())
    }

    /// Replaces what a register holds by the same, dereferenced. The instruction can still start again.
    pub(super) fn write_back(&mut self, register: Register, cell: Value) {
        let is_midway = self.is_midway;
        self.set(register, cell);
        self.is_midway = is_midway;
    }

    pub(super) fn save(&mut self, code::Slot(slot): code::Slot, term: Term) {
        if let Some(frame) = self.path.state.now.frame {
            self.path.state.frames[frame].slots[usize::from(slot)] = Some(term);
        } else {
            let cell = self.cell_of(term);
            self.poke(self.path.state.written_frame, slot_field(slot.into()), cell);
            self.know_slot(slot.into(), cell);
        }
    }

    /// Comes first in an instruction that takes cells from the heap.
    pub(super) fn mind_heap(&mut self, cells: usize) {
        if self.path.heap_allowance < cells {
            let room = self.field(self.layout.heap_room);
            self.guard_for(cause::ROOM, !Relation::Below.of(room, self.path.state.now.heap_top));
            self.path.heap_allowance = HEAP_ALLOWANCE;
        }
        self.path.heap_allowance -= cells;
    }

    /// The cell that points to the top of the heap.
    pub(super) fn pointer(&mut self, tag: Tag) -> Value {
        self.tagged(tag, self.path.state.now.heap_top)
    }

    /// Puts a word on top of the heap, and gives its index.
    pub(super) fn push_word(&mut self, word: Value) -> Value {
        let index = self.path.state.now.heap_top;
        self.perform(Op::Store(Address::Heap(index), word));
        self.path.state.now.heap_top = index + 1;
        index
    }

    pub(super) fn push(&mut self, cell: Value) {
        let index = self.push_word(cell);
        self.path.cells.push((index, cell));
        self.is_midway = true;
    }

    /// A variable on top of the heap, which is an argument or else has a cell of its own.
    pub(super) fn new_var(&mut self, is_argument: bool) -> Value {
        let var = self.pointer(Tag::Var);
        self.push(var);
        self.typed(var, if is_argument { Types::VAR | Types::INSIDE } else { Types::VAR })
    }

    /// Puts a float on the heap, for all that hold it.
    pub(super) fn boxed(&mut self, real: Value) -> Value {
        let cell = self.pointer(Tag::Boxed);
        self.push_word(Cell::FLOAT_HEADER.into());
        let index = self.push_word(real);
        self.path.results.push((Op::LoadReal(Address::Heap(index)), real));
        self.path.state.replace(Term::Real(real), Term::Cell(cell));
        self.typed(cell, Types::FLOAT)
    }

    /// Puts the fresh variables up to one on the heap, so that their ages are those that the interpreter gives them.
    pub(super) fn place_fresh(&mut self, last: usize) -> Value {
        let (mut var, is_midway) = (Value::ZERO, self.is_midway);
        for number in self.path.state.fresh().into_iter().filter(|&number| number <= last) {
            var = self.new_var(false);
            self.path.state.replace(Term::Fresh(number), Term::Cell(var));
        }
        self.is_midway = is_midway;
        var
    }

    /// Puts all floats and variables on the heap.
    pub(super) fn box_all(&mut self) {
        let real =
            |term: &mut Option<Term>| if let Some(Term::Real(real)) = *term { Some(real) } else { None };
        if !self.path.state.terms().any(|term| matches!(term, Some(Term::Real(_) | Term::Fresh(_)))) {
            return;
        } else if !self.is_midway {
            self.prune();
        }
        self.place_fresh(usize::MAX);
        while let Some(real) = { self.path.state.terms().find_map(real) } {
            self.boxed(real);
        }
    }
}
