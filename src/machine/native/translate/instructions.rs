//! Which template each instruction takes.

use super::calls::Callee::{Local, Predicate};
use super::calls::Caller::{Ends, PopsFrame, Waits};
use super::state::Term;
use super::{Goes, Step, Translator};
use crate::arith::Binary as Op;
use crate::code::Instruction::*;
use crate::code::{Accept, Slot};
use crate::machine::native::pattern::Pattern;
use crate::machine::native::profile::needs_interpreter;
use crate::machine::native::types::Types;
use crate::term::Cell;

impl Translator<'_> {
    #[rustfmt::skip]
    pub(super) fn instruction(&mut self) -> Step {
        let instruction = self.instruction_at(self.at);
        if let Some(pattern) = Pattern::of(instruction) {
            return self.get_pattern(&pattern);
        }
        match *instruction {
            Move { to, from } => self.moves(&[to], &[from]),
            Move2 { ref to, ref from } => self.moves(to, from),
            Move3 { ref to, ref from } => self.moves(to, from),
            Move4 { ref to, ref from } => self.moves(to, from),
            Move5 { ref to, ref from } => self.moves(to, from),
            Save { to, from } => self.saves([to], &[from]),
            Save2 { to, ref from } => self.saves(to, from),

            PutConst { to, value } => self.set(to, value.into()),
            PutFloat { to, value } => self.put_float(to, value),
            PutLiteral { to, ref term } => self.put_literal(to, term)?,
            PutConstant { to, constant } => self.put_constant(to, constant)?,
            PutVar { to } => self.put_vars(&[to], &[], false),
            PutSavedVar { to, slot } => self.put_vars(&[to], &[slot], false),
            PutSavedVar2 { ref to, ref slots } => self.put_vars(to, slots, false),
            PutList { to, head, tail } => self.put_list(to, Ok(head), tail),
            PutVarList { to, head, tail } => self.put_list(to, Err(head), tail),
            OpenStruct { to, functor } => self.open_struct(to, functor, &[])?,
            OpenStruct1 { to, functor, ref from } => self.open_struct(to.into(), functor, from)?,
            OpenStruct2 { to, functor, ref from } => self.open_struct(to.into(), functor, from)?,
            OpenStruct3 { to, functor, ref from } => self.open_struct(to.into(), functor, from)?,
            SetVar { to } => self.put_vars(&[to], &[], true),
            SetVar2 { ref to } => self.put_vars(to, &[], true),
            SetVal { from } => self.set_args(&[from]),
            SetVal2 { ref from } => self.set_args(from),
            SetConst { value } => self.set_constant(value),

            GetConst { term, value } | GetConstProceed { term, value } => self.get_value(term.into(), Err(value), None)?,
            GetValue { term, other } | GetValueProceed { term, other } => self.get_value(term.into(), Ok(other), None)?,
            GetGround { term, ref ground, matched } => self.get_ground(term, ground, matched)?,
            UnifyVoids { count } => self.unify_voids(count)?,

            Eval { to, a } => self.eval(to, a)?,
            Add { to, a, b } => self.binary(Op::Add, to, [Ok(a), Ok(b)])?,
            Subtract { to, a, b } => self.binary(Op::Subtract, to, [Ok(a), Ok(b)])?,
            Multiply { to, a, b } => self.binary(Op::Multiply, to, [Ok(a), Ok(b)])?,
            IntDivide { to, a, b } => self.binary(Op::IntDivide, to, [Ok(a), Ok(b)])?,
            Mod { to, a, b } => self.binary(Op::Mod, to, [Ok(a), Ok(b)])?,
            AddInt { to, a, value } => self.binary(Op::Add, to, [Ok(a), Err(value)])?,
            SubtractInt { to, a, value } => self.binary(Op::Subtract, to, [Ok(a), Err(value)])?,
            MultiplyInt { to, a, value } => self.binary(Op::Multiply, to, [Ok(a), Err(value)])?,
            IntDivideInt { to, a, value } => self.binary(Op::IntDivide, to, [Ok(a), Err(value)])?,
            ModInt { to, a, value } => self.binary(Op::Mod, to, [Ok(a), Err(value)])?,
            IntDivideSmall { to, a, divisor, .. } => self.binary(Op::IntDivide, to, [Ok(a), Err(Cell::int(divisor.into()))])?,
            ModSmall { to, a, divisor, .. } => self.binary(Op::Mod, to, [Ok(a), Err(Cell::int(divisor.into()))])?,
            Product3 { to, ref factors } => self.product(to, factors)?,
            Product4 { to, ref factors } => self.product(to, factors)?,
            Unary { op, to, a } => self.unary(op, to, a)?,
            Binary { op, to, a, b } => self.binary(op, to, [Ok(a), Ok(b)])?,

            Less { a, b, or } => self.compare(Accept::LESS, [Ok(a), Ok(b)], self.or(or))?,
            AtMost { a, b, or } => self.compare(Accept::AT_MOST, [Ok(a), Ok(b)], self.or(or))?,
            Equal { a, b, or } => self.compare(Accept::EQUAL, [Ok(a), Ok(b)], self.or(or))?,
            Unequal { a, b, or } => self.compare(Accept::UNEQUAL, [Ok(a), Ok(b)], self.or(or))?,
            CompareInt { accept, a, value, or } => self.compare(accept, [Ok(a), Err(value)], self.or(or))?,
            Guard { accept, a, b, or, undecided } => self.compare_if_integers(accept, [a, b], self.or(or), self.or(undecided))?,
            Order { accept, a, b, or } => self.order(accept, a, b, self.or(or))?,
            Identical { wanted, a, b, or } => self.identical(wanted, a, Ok(b), self.or(or))?,
            IsConst { wanted, a, value, or } => self.identical(wanted, a, Err(value), self.or(or))?,
            IsKind { kinds, a, or } => self.test_kinds(a, kinds, [self.next(), self.or(or)], None)?,
            GuardKind { kinds, a, or, undecided } => self.test_kinds(a, kinds, [self.next(), self.or(or)], Some(self.or(undecided)))?,
            Matches { a, value, or } => self.get_value(a, Err(value), Some(self.or(or)))?,
            Unifies { a, b, or } => self.get_value(a, Ok(b), Some(self.or(or)))?,
            Fits { a, functor, or } => self.fits(a, functor, self.or(or))?,
            Differs { a, b, or } => self.differs(a, b, self.or(or))?,
            Misfits { shape, a, or } => self.misfits(a, shape, self.or(or))?,

            Element { to, array, index } | AnyElement { to, array, index } => self.element(to, array, index)?,
            ElementIs { to, array, index, value, .. } => self.element_is(to, array, index, value)?,
            Assign { to, array, index, element } => self.assign(to, array, index, Ok(element))?,
            AssignConst { to, array, index, value } => self.assign(to, array, index, Err(value))?,
            Share { term } => self.share(term, Types::OWNED)?,
            ShareWithin { term, .. } => self.share(term, Types::COMPOUND)?,
            Arg { to, index, term } => self.arg(to, index, term)?,
            Decompose { term, name, arity, .. } => self.decompose(term, name, arity)?,
            Compose { to, name, arity, .. } => self.compose(to, name, arity)?,
            Between { to, low, high, saved } => self.between(to, low, high, saved)?,
            BetweenOn { to, high, .. } => self.between_on(to, high)?,
            Member { to, list, saved } => self.member_of(to, list, saved)?,
            MemberOn { to, .. } => self.member_on(to)?,
            Scan { to, array, saved, value } => self.scan(to, array, saved, value)?,
            ScanOn { to, array, value, .. } => self.scan_on(to, array, value)?,

            Allocate { size } => self.allocate(size, &[]),
            Allocate1 { size, ref from } => self.allocate(size, from),
            Allocate2 { size, ref from } => self.allocate(size, from),
            Allocate3 { size, ref from } => self.allocate(size, from),
            Allocate4 { size, ref from } => self.allocate(size, from),
            Allocate5 { size, ref from } => self.allocate(size, from),
            Allocate6 { size, ref from } => self.allocate(size, from),
            Deallocate => self.deallocate(),
            Proceed => self.proceed(false)?,
            DeallocateProceed => self.proceed(true)?,
            Call { predicate, arity } => self.call(Predicate(predicate, arity), Waits, |_| {})?,
            Execute { predicate, arity } => self.call(Predicate(predicate, arity), Ends, |_| {})?,
            DeallocateExecute { predicate, arity } => self.call(Predicate(predicate, arity), PopsFrame, |_| {})?,
            MoveCall { predicate, arity, ref to, ref from } => self.call(Predicate(predicate, arity), Waits, |it| it.moves(to, from))?,
            Move2Call { predicate, arity, ref to, ref from } => self.call(Predicate(predicate, arity), Waits, |it| it.moves(to, from))?,
            MoveExecute { predicate, arity, ref to, ref from } => self.call(Predicate(predicate, arity), Ends, |it| it.moves(to, from))?,
            Move2Execute { predicate, arity, ref to, ref from } => self.call(Predicate(predicate, arity), Ends, |it| it.moves(to, from))?,
            MoveDeallocateExecute { predicate, arity, ref to, ref from } => self.call(Predicate(predicate, arity), PopsFrame, |it| it.moves(to, from))?,
            Move2DeallocateExecute { predicate, arity, ref to, ref from } => self.call(Predicate(predicate, arity), PopsFrame, |it| it.moves(to, from))?,
            SavedVarCall { predicate, arity, to, slot } => self.call(Predicate(predicate, arity), Waits, |it| it.put_vars(&[to], &[slot], false))?,
            SavedVar2Call { predicate, arity, ref to, ref slots } => self.call(Predicate(predicate, arity), Waits, |it| it.put_vars(to, slots, false))?,
            CallLocal { target, .. } => self.call(Local(target), Waits, |_| {})?,
            ExecuteLocal { target, .. } | RecurOnList { entry: target, .. } => self.call(Local(target), Ends, |_| {})?,
            Builtin { id, arity, module, ref args } => self.builtin(id, module, &args[..arity.into()])?,

            Jump { target } => return Err(Goes::To(self.place(target))),
            Fail => return Err(Goes::Fail),
            Switch { arg, var, list, other, .. } => self.switch(arg.into(), [var, list, other].map(|it| self.or(it)))?,
            Try { saved, target } => self.try_clause(saved, target)?,
            TryIfAlike { part, arg, or } => self.try_if_alike(part, arg, self.or(or))?,
            TryIfKey { part, key, or } => self.try_if_key(part, key, self.or(or))?,
            TryAlong { list, position, arg, or } => self.try_along(list, position, arg, self.or(or))?,
            Retry { target, .. } => self.retry_clause(target)?,
            Trust { target, .. } => self.trust_clause(target)?,
            TryElse { saved, alternative, level } => self.try_else(saved, alternative, level),
            Else { .. } => self.take_else(),
            MarkBarrier { level } => self.mark_barrier(level),
            MarkChoice { level } => self.set_term(level, self.path.state.newest_level()),
            NeckCut => self.neck_cut()?,
            Cut { level } => self.cut_to(level)?,
            // Native code does not run once a query has had an undefined answer.
            Refute { level } => self.cut_to(level).and(Err(Goes::Fail))?,
            Heed { .. } => {}
            _ => {
                debug_assert!(needs_interpreter(instruction));
                return Err(Goes::Interpret);
            }
        }
        Ok(())
    }

    fn put_float(&mut self, to: crate::code::Register, value: f64) {
        self.mind_heap(2);
        let real = self.constant_real(value);
        self.set_term(to, Term::Real(real.into()));
    }

    fn allocate(&mut self, size: u16, from: &[crate::code::Register]) {
        self.push_frame(size);
        self.saves((0..).map(Slot), from);
    }

    fn deallocate(&mut self) {
        self.expect_pop();
        self.pop_frame();
    }
}
