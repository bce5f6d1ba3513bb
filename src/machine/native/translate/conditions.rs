//! Templates that test terms.

use super::arithmetic::accepts;
use super::state::Term;
use super::values::Subject;
use super::{Goes, Step, Translator};
use crate::code::{Accept, Kinds, Reg, Shape};
use crate::machine::native::context::verdict;
use crate::machine::native::ir::{Relation, Value};
use crate::machine::native::types::Types;
use crate::term::{Cell, Functor, Tag};

/// The types of a set of kinds, but for `[]`. [`Types::LONG`] is among them if any of its kinds is.
fn types_of(kinds: Kinds) -> Types {
    let pairs = [
        (Kinds::tag(Tag::Int), Types::INT),
        (Kinds::ATOM, Types::ATOM),
        (Kinds::tag(Tag::List), Types::LIST),
        (Kinds::tag(Tag::Struct), Types::STRUCT),
        (Kinds::FLOAT, Types::FLOAT),
        (Kinds::BIG, Types::LONG),
        (Kinds::RATIONAL, Types::LONG),
        (Kinds::STRING, Types::LONG),
        (Kinds::PLAIN_VAR, Types::VAR),
        (Kinds::tag(Tag::Attributed), Types::ATTRIBUTED),
    ];
    pairs.into_iter().filter(|it| kinds.includes(it.0)).fold(Types::NONE, |all, it| all | it.1)
}

impl Translator<'_> {
    /// Goes one of two ways, by whether an operand is of some kinds. With `undecided`, a variable goes there.
    pub(super) fn test_kinds(
        &mut self,
        a: Reg,
        kinds: Kinds,
        [yes, otherwise]: [Goes; 2],
        undecided: Option<Goes>,
    ) -> Step {
        let types = types_of(kinds);
        let verdict = |holds: bool| Err(if holds { yes } else { otherwise });
        if let Term::Real(_) = self.term(a) {
            return verdict(types.meets(Types::FLOAT));
        } else if let Term::Fresh(_) = self.term(a) {
            return undecided.map_or(verdict(types.meets(Types::VAR)), Err);
        }
        let term = self.operand(a)?;
        if let Some(undecided) = undecided {
            self.case(term, Types::UNBOUND, |_| Err(undecided))?;
            self.assume(term.cell, Types::NONVAR)?;
        }
        let (admits_nil, is_nil) =
            (kinds.admit(self.plan.store, Cell::NIL), Relation::Equal.of(term.cell, Cell::NIL));
        if admits_nil != types.meets(Types::ATOM) && self.types(term.cell).meets(Types::ATOM) {
            self.divert(is_nil, 0.1, |_| verdict(admits_nil))?;
        }
        if [Kinds::RATIONAL, Kinds::STRING].iter().any(|&it| kinds.includes(it) != kinds.includes(Kinds::BIG))
        {
            self.case(term, Types::BOXED, |this| {
                this.expect(term, Types::FLOAT)?;
                verdict(types.meets(Types::FLOAT))
            })?;
            self.assume(term.cell, Types::TERM - Types::BOXED)?;
        }
        self.require_type(term.cell, types, otherwise).and(Err(yes))
    }

    pub(super) fn misfits(&mut self, a: Reg, shape: Shape, fitting: Goes) -> Step {
        if let Shape::Kinds(kinds) = shape {
            return self.test_kinds(a, kinds, [fitting, self.next()], None);
        }
        self.require_shape(a, shape, fitting).and(Err(fitting))
    }

    fn require_shape(&mut self, a: Reg, shape: Shape, fitting: Goes) -> Step {
        let (term, otherwise) = (self.operand(a)?, self.next());
        match shape {
            Shape::Range { low, high } => {
                let [low, high] = [low.into(), high.into()].map(|end| Cell::int(end).bits() as i64);
                self.require_type(term.cell, Types::INT, otherwise)?;
                self.require(Relation::Below.of(term.cell - low, (high - low + 1).max(0)), otherwise)
            }
            Shape::List => {
                self.case(term, Types::LIST, |_| Err(fitting))?;
                self.assume(term.cell, Types::TERM - Types::LIST)?;
                self.require(Relation::Equal.of(term.cell, Cell::NIL), otherwise)
            }
            _ => {
                // The empty array is an atom.
                self.expect(term, Types::TERM - Types::ATOM)?;
                self.require_array(term, otherwise)?;
                let Shape::Array { size } = shape else { return Ok(()) };
                let own = self.size_of(term.cell);
                self.require(Relation::Equal.of(own, Cell::count(size as usize)), otherwise)
            }
        }
    }

    pub(super) fn order(&mut self, accept: Accept, a: Reg, b: Reg, or: Goes) -> Step {
        let (a, b) = (self.operand(a)?, self.operand(b)?);
        let slowly = |this: &mut Self| {
            let order = this.help(this.layout.helpers.order, &[a.cell, b.cell]);
            this.branch(accepts(accept, order, Value::ZERO), this.next(), or)
        };
        self.case(a, Types::INT, |this| {
            this.case(b, Types::INT, |this| this.branch(accepts(accept, a.cell, b.cell), this.next(), or))?;
            slowly(this)
        })?;
        slowly(self)
    }

    /// The ways that a test goes if it holds and if it does not, or the other way round.
    fn ways(&self, wanted: bool, or: Goes) -> (Goes, Goes) {
        if wanted { (self.next(), or) } else { (or, self.next()) }
    }

    pub(super) fn identical(&mut self, wanted: bool, a: Reg, b: Result<Reg, Cell>, or: Goes) -> Step {
        let (same, different) = self.ways(wanted, or);
        let a = self.subject(a);
        let (a, b) =
            (self.dereference(a, b.is_ok())?, b.map_or_else(|value| Ok(value.into()), |b| self.operand(b))?);
        if self.compare_cells(a, b, Types::IMMEDIATE | Types::UNBOUND, different, &|_, ()| Err(same))? {
            let outcome = self.help(self.layout.helpers.identical, &[a.cell, b.cell]);
            return self.branch(Relation::Equal.of(outcome, verdict::TRUE), same, different);
        }
        Err(same)
    }

    pub(super) fn fits(&mut self, a: Reg, functor: Functor, or: Goes) -> Step {
        let term = self.operand(a)?;
        self.case(term, Types::VAR, |_| Ok(()))?;
        self.require_functor(term, functor, or)
    }

    pub(super) fn differs(&mut self, a: Reg, b: Reg, or: Goes) -> Step {
        let (a, b) = (self.operand(a)?, self.operand(b)?);
        let is_bound = |own: Subject| self.likely(own).is_within(Types::NONVAR);
        if is_bound(a) && is_bound(b) {
            self.assume(a.cell, Types::NONVAR)?;
            self.assume(b.cell, Types::NONVAR)?;
            if !self.compare_cells(a, b, Types::IMMEDIATE, self.next(), &|_, ()| Err(or))? {
                return Err(or);
            }
        }
        let outcome = self.help(self.layout.helpers.can_unify, &[a.cell, b.cell]);
        self.require_verdict(outcome, self.next()).and(Err(or))
    }
}
