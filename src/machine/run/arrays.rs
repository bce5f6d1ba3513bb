//! Instructions that read and assign elements of arrays and fields of dicts, and take terms apart.

use super::COMPOSED_ARITIES;
use crate::arith::is_evaluable;
use crate::code::{BuiltinId, Reg, Register, Site};
use crate::error::{Exception, Formal, Result};
use crate::machine::{Machine, Pc, Services};
use crate::term::names::functor;
use crate::term::{Cell, Functor, Place, Tag, View};

impl<S: Services> Machine<S> {
    #[inline(always)]
    pub(super) fn element<const ENUMERATES: bool>(
        &mut self,
        pc: Pc,
        to: Register,
        array: Reg,
        index: Reg,
    ) -> Pc {
        let (array, index) = (self.value(array), self.value(index));
        match self.store.element_index(array, index) {
            Some(at) => self.put(pc, to, |store| store.cell_at(at)),
            None => self.element_slowly(pc, to, array, index, ENUMERATES),
        }
    }

    #[inline(always)]
    pub(super) fn element_is(
        &mut self,
        pc: Pc,
        enumerates: bool,
        to: Register,
        array: Reg,
        index: Reg,
        value: Cell,
    ) -> Pc {
        let (array, index) = (self.value(array), self.value(index));
        match self.store.element_index(array, index).map(|at| self.store.cell_at(at)) {
            Some(element) if element == value => pc.skip(2),
            Some(element) if !element.is_var() => self.fail(),
            _ => self.element_slowly(pc, to, array, index, enumerates),
        }
    }

    #[cold]
    #[inline(never)]
    pub(super) fn element_slowly(
        &mut self,
        pc: Pc,
        to: Register,
        array: Cell,
        index: Cell,
        enumerates: bool,
    ) -> Pc {
        if let Some(size) = self.store.array_size(array).filter(|_| enumerates && index.is_var()) {
            return self.enumerate(pc, index, 0, size as i64 - 1);
        }
        if let Some([key]) = self.store.args_of(index, functor::FIELD).filter(|_| array.tag() == Tag::List) {
            let value = self.listed_value(array, key);
            return self.deliver(pc, to, value);
        }
        let element = self.find_element(array, index).map(|at| self.store.cell_at(at));
        let element = element.map_err(|error| self.blame(pc, error, functor::ARRAY_GET));
        self.deliver(pc, to, element)
    }

    /// A list of options can be read as a dict.
    fn listed_value(&mut self, list: Cell, key: Cell) -> Result<Cell> {
        self.store.share_within(list, 0);
        let mut entries =
            self.store.list_items(list).0.into_iter().filter_map(|item| self.store.as_entry(item));
        let found = entries.find(|&[own, _]| own == key);
        found.map(|[_, value]| value).ok_or_else(|| Exception::missing_key(&mut self.store, key, list))
    }

    /// Names a predicate in an error if the instruction is there for a call of it, and not for a subscript.
    fn blame(&self, pc: Pc, error: Exception, predicate: Functor) -> Exception {
        let is_call = |site: &Site| {
            site.functor == predicate || site.goal.is_some_and(|it| it.name() == predicate.name())
        };
        let is_called =
            self.links.locate(pc).is_some_and(|(code, offset)| code.sites_at(offset).any(is_call));
        if is_called { error.in_context(predicate) } else { error }
    }

    /// Runs the instruction again for each value of an unbound index.
    fn enumerate(&mut self, pc: Pc, index: Cell, first: i64, last: i64) -> Pc {
        let goal = self.store.compound(functor::BETWEEN, &[Cell::int(first), Cell::int(last), index]);
        self.call_out(pc, goal)
    }

    /// The heap index of an element, whatever the index looks like.
    fn find_element(&mut self, array: Cell, index: Cell) -> Result<usize> {
        if let Some([key]) = self.store.args_of(index, functor::FIELD) {
            return self.find_field(array, key).map(Place::index);
        }
        let size =
            self.store.array_size(array).ok_or_else(|| Exception::expected(&self.store, "array", array))?;
        let index = match self.store.view(index) {
            View::Compound(functor, _) if is_evaluable(functor) && functor != functor::DOT => {
                self.arith.eval(&mut self.store, index)?
            }
            _ => index,
        };
        if !matches!(self.store.view(index), View::Int(_) | View::Big(_)) {
            return Err(Exception::expected(&self.store, "integer", index));
        }
        self.store.element_index(array, index).ok_or_else(|| {
            let range = self.store.compound(functor::RANGE, &[Cell::int(0), Cell::int(size as i64 - 1)]);
            let error = Exception::from(Formal::Term(self.store.named("domain_error", &[range, index])));
            error.because(format!("the index is outside an array of size {size}"))
        })
    }

    fn find_field(&mut self, whole: Cell, key: Cell) -> Result<Place> {
        let store = &mut self.store;
        let dict = store.as_dict(whole).ok_or_else(|| Exception::expected(store, "dict", whole))?;
        if !key.is_immediate() {
            return Err(Exception::expected(store, "dict-key", key));
        }
        store.field(dict, key).ok_or_else(|| Exception::missing_key(store, key, whole))
    }

    #[inline(always)]
    pub(super) fn assign(&mut self, pc: Pc, to: Register, array: Reg, index: Reg, value: Cell) -> Pc {
        let (array, index) = (self.value(array), self.value(index));
        match self.store.element_index(array, index) {
            Some(at) if self.store.is_owned(array) => {
                self.store.set_element(array, at, value);
                self.put(pc, to, |_| array)
            }
            _ => {
                let result = self.assign_slowly(pc, array, index, value);
                self.deliver(pc, to, result)
            }
        }
    }

    #[cold]
    #[inline(never)]
    fn assign_slowly(&mut self, pc: Pc, array: Cell, index: Cell, value: Cell) -> Result<Cell> {
        let at =
            self.find_element(array, index).map_err(|error| self.blame(pc, error, functor::ARRAY_SET))?;
        let mut owned = array;
        if !self.store.is_owned(array) {
            owned = self.store.owned_copy(array)?;
            self.note_copy(pc, self.store.places(array).iter().len());
        }
        self.store.set_element(owned, at - array.index() + owned.index(), value);
        Ok(owned)
    }

    #[inline(always)]
    pub(super) fn share(&mut self, pc: Pc, term: Reg) -> Pc {
        self.store.share(self.value(term));
        pc.next()
    }

    #[inline(always)]
    pub(super) fn share_within(&mut self, pc: Pc, term: Reg, level: u8) -> Pc {
        let term = self.value(term);
        if term.is_compound() {
            self.store.share_within(term, level);
        }
        pc.next()
    }

    #[inline(always)]
    pub(super) fn put_constant(&mut self, pc: Pc, to: Register, constant: u32) -> Pc {
        if let Some(value) = self.copy_of_constant(constant) {
            return self.put(pc, to, |_| value);
        }
        let value = self.constant(constant);
        self.deliver(pc, to, value)
    }

    #[inline(always)]
    fn copy_of_constant(&self, number: u32) -> Option<Cell> {
        self.constants.get(number as usize).copied().filter(|&copy| copy != Cell::NO_KEY)
    }

    /// The value of a constant. It goes on the heap at its first use, and stays there.
    #[cold]
    #[inline(never)]
    pub fn constant(&mut self, number: u32) -> Result<Cell> {
        let at = number as usize;
        if let Some(value) = self.copy_of_constant(number) {
            return Ok(value);
        }
        let constant = self.db.declarations().constant(number);
        let constant = constant.ok_or_else(|| Exception::existence("constant", Cell::count(at)))?;
        let value = self.store.load(&constant.value)?;
        self.store.raise_floor();
        self.constants.resize(self.constants.len().max(at + 1), Cell::NO_KEY);
        self.constants[at] = value;
        Ok(value)
    }

    /// Gives up the heap copy of any constant that a cell is part of, before that cell is overwritten. The
    /// next use makes a new copy. The collector keeps a copy's cells together, with its root first.
    pub(in crate::trusted::machine) fn release_constant_at(&mut self, place: Place) {
        let slot = place.index();
        for (number, copy) in (0..).zip(&mut self.constants) {
            let cells =
                || self.db.declarations().constant(number).map_or(0, |constant| constant.value.cells());
            if copy.is_compound() && slot >= copy.index() && slot - copy.index() < cells() {
                *copy = Cell::NO_KEY;
            }
        }
    }

    #[inline(always)]
    pub(super) fn decompose(
        &mut self,
        pc: Pc,
        id: BuiltinId,
        term: Reg,
        name: Register,
        arity: Register,
    ) -> Pc {
        let term = self.value(term);
        if term.is_var() {
            return self.functor_slowly(pc, id, name, [term; 2]);
        }
        let functor = term.is_compound().then(|| self.store.open_unchecked(term).0);
        self.set(name, functor.map_or(term, |functor| functor.name().cell()));
        self.put(pc, arity, |_| Cell::count(functor.map_or(0, Functor::arity)))
    }

    #[inline(always)]
    pub(super) fn compose(&mut self, pc: Pc, id: BuiltinId, to: Register, name: Reg, arity: Reg) -> Pc {
        let (name, arity) = (self.value(name), self.value(arity));
        match (name.as_atom(), arity.as_int()) {
            (Some(name), Some(arity)) if (0..COMPOSED_ARITIES as i64).contains(&arity) => {
                self.put(pc, to, |store| store.most_general(Functor::new(name, arity as usize)))
            }
            _ => self.functor_slowly(pc, id, to, [name, arity]),
        }
    }

    #[cold]
    #[inline(never)]
    fn functor_slowly(&mut self, pc: Pc, id: BuiltinId, to: Register, [name, arity]: [Cell; 2]) -> Pc {
        let term = self.store.new_var();
        match S::test(self, id, &[term, name, arity]) {
            Ok(false) => self.fail(),
            outcome => self.deliver(pc, to, outcome.map(|_| term)),
        }
    }

    #[inline(always)]
    pub(super) fn arg(&mut self, pc: Pc, to: Register, index: Reg, term: Reg) -> Pc {
        let (index, term) = (self.value(index), self.value(term));
        if index.is_int() && term.is_compound() {
            let ((functor, first), position) =
                (self.store.open_unchecked(term), index.position().wrapping_sub(1));
            if position < functor.arity() {
                return self.put(pc, to, |store| store.cell_at(first + position));
            }
        }
        self.arg_slowly(pc, index, term)
    }

    #[cold]
    #[inline(never)]
    fn arg_slowly(&mut self, pc: Pc, index: Cell, term: Cell) -> Pc {
        let negative = || Exception::domain("not_less_than_zero", index);
        let error = match (self.store.view(index), self.store.view(term)) {
            (View::Var(_), View::Compound(functor, _)) if !self.store.is_iso() => {
                return self.enumerate(pc, index, 1, functor.arity() as i64);
            }
            (View::Int(..0), View::Compound(..)) if self.store.is_iso() => negative(),
            (View::Big(big), View::Compound(..)) if self.store.is_iso() && big.is_negative() => negative(),
            (View::Int(_) | View::Big(_), View::Compound(..)) => return self.fail(),
            (_, View::Compound(..)) => Exception::expected(&self.store, "integer", index),
            (View::Var(_), _) if self.store.is_iso() => Exception::instantiation(),
            _ => Exception::expected(&self.store, "compound", term),
        };
        self.raise_at(pc, error.in_context(functor::ARG))
    }
}
