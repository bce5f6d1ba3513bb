//! Arithmetic where plain Prolog has none: as an argument, and with names and sizes in it.

use super::Translator;
use super::terms::Use;
use crate::arith::is_evaluable;
use crate::db::{Mode, Parameter, Unresolved};
use crate::state::goals::parts;
use crate::state::mistakes::Problem;
use crate::state::numbers::{is_arithmetic, is_numeric, value_of};
use crate::term::names::{atom, functor};
use crate::term::{Atom, Cell, Functor, Visits};

impl Translator<'_> {
    /// What an atom stands for in arithmetic.
    pub(super) fn named_number(&mut self, place: Cell, name: Atom) -> Cell {
        let is_built_in = is_evaluable(Functor::new(name, 0));
        match self.db.constant(self.module, name) {
            Ok(_) if !is_built_in => {
                return value_of(self.store, self.db, self.module, place).unwrap_or(name.cell());
            }
            Ok((owner, ..)) if owner == self.module => self.complain(Problem::ConstantIsEvaluable, place),
            Err(Unresolved::Ambiguous(both)) if !is_built_in => {
                self.complain(Problem::Ambiguous(both), place)
            }
            _ => {}
        }
        name.cell()
    }

    /// Emits the goal that reads `array_size(Written)`, given the present value of its argument.
    pub(super) fn size_of(&mut self, written: Cell, array: Cell) -> Cell {
        let is_constant = array.as_atom().is_some_and(|name| name != atom::ARRAY);
        let (array, size) = (if is_constant { self.constant(written) } else { array }, self.store.new_var());
        if self.db.keeps_builtin(self.module, functor::ARRAY_SIZE) {
            self.emit(functor::ARRAY_SIZE, &[array, size]);
        } else {
            self.emit(functor::FUNCTOR, &[array, atom::ARRAY.cell(), size]);
        }
        size
    }

    /// Whether a term is written as arithmetic, or as the name of a number.
    fn is_expression(&mut self, term: Cell) -> bool {
        let is_ambiguous =
            |name| matches!(self.db.constant(self.module, name), Err(Unresolved::Ambiguous(_)));
        match self.store.deref(term).as_atom() {
            Some(name) => is_ambiguous(name) || value_of(self.store, self.db, self.module, term).is_some(),
            None => is_arithmetic(self.store, term),
        }
    }

    /// Whether an argument is evaluated before the call.
    pub(super) fn is_evaluated_for(&mut self, parameter: &Parameter, arg: Cell) -> bool {
        parameter.mode == Mode::In && is_numeric(self.db.types(), &parameter.kind) && self.is_expression(arg)
    }

    /// Emits the goals that evaluate an expression, and gives its value.
    pub(super) fn evaluated(&mut self, expression: Cell) -> Cell {
        let read = self.term(expression, Use::Evaluate);
        if read.is_int() {
            return read;
        }
        let value = self.store.new_var();
        self.emit(functor::IS, &[value, read]);
        self.note_bound(expression);
        value
    }

    /// The size that `new_array/3` is given, or the list of them.
    pub(super) fn sizes(&mut self, mut rest: Cell) -> Cell {
        let (mut sizes, mut visits) = (Vec::new(), Visits::default());
        while let Some((functor::DOT, cell)) =
            parts(self.store, rest).filter(|_| !visits.seen(self.store.deref(rest)))
        {
            sizes.push(self.size(cell[0]));
            rest = cell[1];
        }
        let end = self.size(rest);
        sizes.into_iter().rev().fold(end, |tail, size| self.store.cons(size, tail))
    }

    fn size(&mut self, size: Cell) -> Cell {
        if self.is_expression(size) { self.evaluated(size) } else { self.term(size, Use::Any) }
    }
}
