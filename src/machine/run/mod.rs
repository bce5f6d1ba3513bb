//! The run loop. Each arm calls a small function, from the file of its family, that gives the next
//! instruction; failure and exceptions are jumps like any other.

#[macro_use]
mod dispatch;

mod arithmetic;
mod arrays;
mod calls;
mod choices;
mod conditions;
mod generators;
mod terms;

use super::pc::late;
use super::{Machine, Pc, Services};
use crate::arith::Binary as Op;
use crate::code::Accept;
use crate::code::Instruction::*;
use crate::db::Entry;

/// `Compose` makes terms of so many arities itself.
pub const COMPOSED_ARITIES: usize = 64;

/// How an instruction treats an argument of a compound term.
const VAR: bool = true;
const VAL: bool = false;

impl<S: Services> Machine<S> {
    /// Runs until an instruction says to stop.
    pub(super) fn run_from(&mut self, pc: Pc) {
        self.interpret::<true>(pc);
    }

    /// Runs one instruction, and gives the next.
    pub(super) fn step(&mut self, pc: Pc) -> Pc {
        self.interpret::<false>(pc)
    }

    /// With `ON` it runs on, and an instruction may save a dispatch by doing the work of the one that it leads to.
    #[rustfmt::skip]
    #[inline(never)]
    fn interpret<const ON: bool>(&mut self, mut pc: Pc) -> Pc {
        dispatch! { pc, ON,
            'moving: {
                Move { to, from } => self.moves(pc, &[to], &[from]),
                Move2 { ref to, ref from } => self.moves(pc, to, from),
                Move3 { ref to, ref from } => self.moves(pc, to, from),
                Move4 { ref to, ref from } => self.moves(pc, to, from),
                Move5 { ref to, ref from } => self.moves(pc, to, from),
                Save { to, from } => self.saves(pc, &[to], &[from]),
                Save2 { ref to, ref from } => self.saves(pc, to, from),
            }
            'building: {
                PutConst { to, value } => self.put(pc, to, |_| value),
                PutFloat { to, value } => self.put(pc, to, |store| store.float(value)),
                PutLiteral { to, ref term } => self.put_literal::<ON>(pc, to, term),
                PutConstant { to, constant } => self.put_constant(pc, to, constant),
                PutVar { to } | SetVar { to } => self.put(pc, to, |store| store.new_var()),
                PutSavedVar { to, slot } => self.put_saved_var(pc, to, slot),
                PutSavedVar2 { ref to, ref slots } => self.put_saved_vars(pc, to, slots),
                PutVarList { to, head, tail } => self.put_var_list(pc, to, head, tail),
                PutList { to, head, tail } => self.put_list(pc, to, head, tail),
            }
            'filling: {
                OpenStruct { to, functor } => self.put(pc, to, |store| store.open_struct(functor)),
                OpenStruct1 { to, functor, ref from } => self.open_struct(pc, to, functor, from),
                OpenStruct2 { to, functor, ref from } => self.open_struct(pc, to, functor, from),
                OpenStruct3 { to, functor, ref from } => self.open_struct(pc, to, functor, from),
                SetVar2 { ref to } => self.set_vars(pc, to),
                SetVal { from } => self.set_args(pc, [self.read(from)]),
                SetVal2 { from: [a, b] } => self.set_args(pc, [self.read(a), self.read(b)]),
                SetConst { value } => self.set_args(pc, [value]),
            }
            'getting: {
                GetConst { term, value } => self.get_const(pc, self.get(term), value, pc.next()),
                GetConstProceed { term, value } => self.get_const(pc, self.get(term), value, if ON { self.continuation } else { pc.next() }),
                GetValue { term, other } => self.unify_then(pc, self.get(term), self.read(other), pc.next()),
                GetValueProceed { term, other } => self.unify_then(pc, self.get(term), self.read(other), if ON { self.continuation } else { pc.next() }),
                GetGround { term, ref ground, matched } => self.get_ground(pc, term, ground, matched),
                GetList { term } => self.get_list(pc, term),
                GetStruct { term, ref functor } => self.get_struct(pc, term, functor),
                GetListVarVar { term, ref args } => self.get_list_pair::<VAR, VAR>(pc, term, args),
                GetListVarVal { term, ref args } => self.get_list_pair::<VAR, VAL>(pc, term, args),
                GetListValVar { term, ref args } => self.get_list_pair::<VAL, VAR>(pc, term, args),
                GetListValVal { term, ref args } => self.get_list_pair::<VAL, VAL>(pc, term, args),
            }
            'structures: {
                GetStructVar { term, ref functor, arg } => self.get_struct_one::<VAR>(pc, term, functor, arg),
                GetStructVal { term, ref functor, arg } => self.get_struct_one::<VAL>(pc, term, functor, arg),
                GetStructVarVar { term, ref functor, ref args } => self.get_struct_pair::<VAR, VAR>(pc, term, functor, args),
                GetStructVarVal { term, ref functor, ref args } => self.get_struct_pair::<VAR, VAL>(pc, term, functor, args),
                GetStructValVar { term, ref functor, ref args } => self.get_struct_pair::<VAL, VAR>(pc, term, functor, args),
                GetStructValVal { term, ref functor, ref args } => self.get_struct_pair::<VAL, VAL>(pc, term, functor, args),
                UnifyVar { position, arg } => self.unify_one::<VAR>(pc, position, arg),
                UnifyVal { position, arg } => self.unify_one::<VAL>(pc, position, arg),
                UnifyConst { position, value } => self.unify_const(pc, position, value),
                UnifyVoids { count } => self.unify_voids(pc, count),
                UnifyVarConst { position, arg, value } => self.unify_var_and_const::<true>(pc, position, arg, value),
                UnifyConstVar { position, value, arg } => self.unify_var_and_const::<false>(pc, position, arg, value),
                UnifyVarVar { position, ref args } => self.unify_pair::<VAR, VAR>(pc, position, args),
                UnifyVarVal { position, ref args } => self.unify_pair::<VAR, VAL>(pc, position, args),
                UnifyValVar { position, ref args } => self.unify_pair::<VAL, VAR>(pc, position, args),
                UnifyValVal { position, ref args } => self.unify_pair::<VAL, VAL>(pc, position, args),
            }
            'computing: {
                Eval { to, a } => self.eval(pc, to, a),
                Add { to, a, b } => self.binary(pc, Op::Add, to, self.read(a), self.read(b)),
                Subtract { to, a, b } => self.binary(pc, Op::Subtract, to, self.read(a), self.read(b)),
                Multiply { to, a, b } => self.binary(pc, Op::Multiply, to, self.read(a), self.read(b)),
                IntDivide { to, a, b } => self.binary(pc, Op::IntDivide, to, self.read(a), self.read(b)),
                Mod { to, a, b } => self.binary(pc, Op::Mod, to, self.read(a), self.read(b)),
                AddInt { to, a, value } => self.binary_int(pc, Op::Add, to, a, value),
                SubtractInt { to, a, value } => self.binary_int(pc, Op::Subtract, to, a, value),
                MultiplyInt { to, a, value } => self.binary_int(pc, Op::Multiply, to, a, value),
                IntDivideInt { to, a, value } => self.binary_int(pc, Op::IntDivide, to, a, value),
                ModInt { to, a, value } => self.binary_int(pc, Op::Mod, to, a, value),
                IntDivideSmall { to, a, divisor, reciprocal } => self.divide_small(pc, Op::IntDivide, to, a, divisor, reciprocal),
                ModSmall { to, a, divisor, reciprocal } => self.divide_small(pc, Op::Mod, to, a, divisor, reciprocal),
            }
            'functions: {
                Product3 { to, ref factors } => self.product(pc, to, factors),
                Product4 { to, ref factors } => self.product(pc, to, factors),
                Unary { op, to, a } => self.unary(pc, op, to, a),
                Binary { op, to, a, b } => self.any_binary(pc, op, to, self.read(a), self.read(b)),
            }
            'testing: {
                Less { a, b, ref or } => self.compare(pc, Accept::LESS, self.value(a), self.value(b), or),
                AtMost { a, b, ref or } => self.compare(pc, Accept::AT_MOST, self.value(a), self.value(b), or),
                Equal { a, b, ref or } => self.compare(pc, Accept::EQUAL, self.value(a), self.value(b), or),
                Unequal { a, b, ref or } => self.compare(pc, Accept::UNEQUAL, self.value(a), self.value(b), or),
                CompareInt { accept, a, value, ref or } => self.compare_int(pc, accept, a, value, or),
                Guard { accept, a, b, ref or, ref undecided } => self.guard(pc, accept, a, b, or, undecided),
                Order { accept, a, b, ref or } => self.order(pc, accept, a, b, or),
                Identical { wanted, a, b, ref or } => self.identical(pc, wanted, a, b, or),
                IsConst { wanted, a, value, ref or } => self.branch(pc, (self.value(a) == value) == wanted, or),
                IsKind { kinds, a, ref or } => self.branch(pc, kinds.admit(&self.store, self.value(a)), or),
                GuardKind { kinds, a, ref or, ref undecided } => self.guard_kind(pc, kinds, a, or, undecided),
                Matches { a, value, ref or } => self.matches(pc, a, value, or),
                Unifies { a, b, ref or } => self.unifies(pc, a, b, or),
                Fits { a, ref functor, ref or } => self.fits(pc, a, functor, or),
                Differs { a, b, ref or } => self.differs(pc, a, b, or),
                Misfits { ref shape, a, ref or } => self.branch(pc, !shape.admits(&self.store, self.value(a)), or),
            }
            'arrays: {
                Element { to, array, index } => self.element::<false>(pc, to, array, index),
                AnyElement { to, array, index } => self.element::<true>(pc, to, array, index),
                ElementIs { enumerates, to, array, index, value } => self.element_is(pc, enumerates, to, array, index, value),
                Assign { to, array, index, element } => self.assign(pc, to, array, index, self.value(element)),
                AssignConst { to, array, index, value } => self.assign(pc, to, array, index, value),
                Share { term } => self.share(pc, term),
                ShareWithin { term, level } => self.share_within(pc, term, level),
                Arg { to, index, term } => self.arg(pc, to, index, term),
                Decompose { id, term, name, arity } => self.decompose(pc, id, term, name, arity),
                Compose { id, to, name, arity } => self.compose(pc, id, to, name, arity),
                Between { to, low, high, saved } => self.between(pc, to, low, high, saved),
                BetweenOn { to, high, saved } => self.between_on(pc, to, high, saved),
                Member { to, list, saved } => self.member(pc, to, list, saved),
                MemberOn { to, saved } => self.member_on(pc, to, saved),
                Scan { to, array, saved, value } => self.scan(pc, to, array, saved, value),
                ScanOn { to, array, saved, value } => self.scan_on(pc, to, array, saved, value),
            }
            'frames: {
                Allocate { size } => self.allocate(pc, size, &[]),
                Allocate1 { size, ref from } => self.allocate(pc, size, from),
                Allocate2 { size, ref from } => self.allocate(pc, size, from),
                Allocate3 { size, ref from } => self.allocate(pc, size, from),
                Allocate4 { size, ref from } => self.allocate(pc, size, from),
                Allocate5 { size, ref from } => self.allocate(pc, size, from),
                Allocate6 { size, ref from } => self.allocate(pc, size, from),
                Deallocate => self.deallocate(pc),
                DeallocateProceed => self.deallocate_proceed(),
                Proceed => self.continuation,
            }
            'calling: {
                Call { ref predicate, ref arity } => self.call::<ON>(pc, late(predicate), late(arity)),
                Execute { ref predicate, ref arity } => self.execute::<ON>(pc, late(predicate), late(arity)),
                DeallocateExecute { ref predicate, ref arity } => self.deallocate_execute::<ON>(pc, late(predicate), late(arity)),
                MoveCall { ref predicate, ref arity, ref to, ref from } => self.moved(to, from).call::<ON>(pc, late(predicate), late(arity)),
                Move2Call { ref predicate, ref arity, ref to, ref from } => self.moved(to, from).call::<ON>(pc, late(predicate), late(arity)),
                MoveExecute { ref predicate, ref arity, ref to, ref from } => self.moved(to, from).execute::<ON>(pc, late(predicate), late(arity)),
                Move2Execute { ref predicate, ref arity, ref to, ref from } => self.moved(to, from).execute::<ON>(pc, late(predicate), late(arity)),
                MoveDeallocateExecute { ref predicate, ref arity, ref to, ref from } => self.moved(to, from).deallocate_execute::<ON>(pc, late(predicate), late(arity)),
                Move2DeallocateExecute { ref predicate, ref arity, ref to, ref from } => self.moved(to, from).deallocate_execute::<ON>(pc, late(predicate), late(arity)),
                SavedVarCall { ref predicate, ref arity, to, slot } => self.with_saved_var(pc, to, slot).call::<ON>(pc, late(predicate), late(arity)),
                SavedVar2Call { ref predicate, ref arity, ref to, ref slots } => self.with_saved_vars(pc, to, slots).call::<ON>(pc, late(predicate), late(arity)),
                CallLocal { target, ref arity } => self.call_local::<ON>(pc, target, late(arity)),
                ExecuteLocal { target, ref arity } => self.enter::<ON>(pc.jump(target), late(arity)),
                RecurOnList { arg, ref arity, ref entry, ref read, ref args } => self.recur_on_list::<ON>(pc, arg, late(arity), late(entry), late(read), late(args)),
                Builtin { id, arity, module, args } => self.builtin(pc, id, module, args, arity),
            }
            'choosing: {
                Jump { target } => pc.jump(target),
                Fail | Case { .. } => self.fail(),
                Switch { .. } => self.switch::<ON>(pc),
                Try { saved, target } => self.try_clause(pc, saved, target),
                TryIfAlike { part, arg, ref or } => self.try_if_alike::<ON>(pc, part, arg, or),
                TryIfKey { part, key, ref or } => self.try_if_key::<ON>(pc, part, key, or),
                TryAlong { list, position, arg, ref or } => self.try_along::<ON>(pc, list, position, arg, or),
                Retry { saved, target } => self.retry_clause(pc, saved, target),
                Trust { saved, target } => self.trust_clause::<ON>(pc, saved, target),
                TryElse { saved, alternative, level } => self.try_else(pc, saved, alternative, level),
                Else { saved } => self.take_else(pc, saved),
            }
            'cutting: {
                CallOut { goal, module } => self.call_out_in(pc, goal, module),
                MarkBarrier { level } => self.mark(pc, level, self.barrier),
                MarkChoice { level } => self.mark(pc, level, self.choice),
                NeckCut => self.cut(pc, self.barrier),
                Cut { level } => self.cut(pc, self.read(level).index()),
                Refute { level } => self.refute(pc, level),
                Heed { level } => self.heed(pc, level),
                SoftCut { level } => self.soft_cut(pc, level),
                Catch { saved, alternative, exited } => self.enter_catch(pc, saved, alternative, exited),
                Caught { .. } | Disarmed => self.pass_choice(),
                ExitCatch { level } => self.exit_catch(pc, level),
                OpenBag => self.open_bag(pc),
                AddToBag { term } => self.add_to_bag(pc, term),
                CloseBag { to, tail } => self.close_bag(pc, to, tail),
            }
            'machinery: {
                Qualify { arg, module } => self.qualify(pc, arg, module),
                CallGoal { extra, module } => self.call_goal(pc, module, extra.into(), Entry::Public),
                CallPassing { extra, module } => self.call_passing(pc, module, extra.into()),
                CallUnwrapped { module } => self.call_goal(pc, module, 0, Entry::Unwrapped),
                CallTransparent { module } => self.call_transparent(module),
                CallLoop { module } => self.call_loop(module),
                CallBuiltin { id, arity, module } => self.call_builtin(pc, id, arity, module),
                CallClauses { predicate, arity } => self.call_clauses(predicate, arity),
                NextClause { visit } => self.next_clause(visit),
                RetryBuiltin => self.retry_builtin(pc),
                ReturnToBuiltin => self.return_to_builtin(pc),
                RerunBuiltin => self.run_builtin(pc),
                Cleanup => self.fail_through_cleanup(),
                Wake => self.end_detour(),
                Resume => self.resume(),
                Answer => self.answer(),
                NoMoreAnswers => self.no_more_answers(),
            }
            'native: {
                Twin { .. } | Observe => self.run_natively(pc),
            }
        }
    }
}
