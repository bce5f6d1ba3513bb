//! From operations to instructions.
//!
//! A variable lives in a register until a call would overwrite it, and only then moves to the frame. So a
//! clause has no frame before its first call that is not last, and a choice point inside a clause just
//! saves registers.

mod branches;
mod calls;
mod expressions;
mod generators;
mod lookup;
mod places;
mod shortcuts;
mod terms;

use foldhash::HashMap;

use super::assembler::{Assembler, Label};
use crate::code::{BuiltinId, Holds, Instruction, Offset, Reg, Register, Slot};
use crate::compile::analyse::Flow;
use crate::compile::ir::{Clause, Op, Or, Point, Step, Term, Terms, Test, TooLarge};
use crate::db::Database;
use crate::term::{Atom, Store};

use places::{Operand, Places};
use shortcuts::Bypass;

/// What the clauses of one procedure are emitted to, and with.
pub struct Block<'a> {
    /// Scratch space for literals.
    pub store: &'a mut Store,
    /// Only gives predicates their numbers.
    pub db: &'a mut Database,
    pub terms: &'a Terms,
    pub assembler: Assembler,
    /// Where each loop starts.
    pub loops: Vec<Label>,
}

/// Where a clause that has been specialised goes when it does not apply.
#[derive(Clone, Copy)]
pub struct Exits {
    pub next_clause: Label,
    pub undecided: Label,
}

impl Default for Exits {
    fn default() -> Exits {
        Exits { next_clause: Offset::FAIL, undecided: Offset::FAIL }
    }
}

struct Generator<'a> {
    store: &'a mut Store,
    db: &'a mut Database,
    terms: &'a Terms,
    assembler: &'a mut Assembler,
    loops: &'a [Label],
    clause: &'a Clause,
    flow: Flow,
    exits: Exits,
    /// The operation in hand.
    at: usize,
    /// The arguments of the next call, which is where their variables had best be.
    next_call: &'a [Term],
    places: Places,
    is_reachable: bool,
    /// How many registers were in use when the clause set out for the last point that it reached.
    saved_on_arrival: u16,
    /// For each point that has been jumped to: its label, and where things are on arrival.
    points: HashMap<Point, (Label, Places)>,
    /// The ways round the shortcuts that have not ended, and round those that have.
    open: Vec<Bypass>,
    deferred: Vec<Bypass>,
    /// How often each variable has yet to be used by the operation in hand.
    uses_left: Vec<usize>,
    slots: Vec<Option<Slot>>,
    holds: Vec<Holds>,
    frame_size: u16,
    /// Whether goals may have been woken since the last safe point.
    may_wake: bool,
    has_overflowed: bool,
}

impl Block<'_> {
    /// Emits a clause whose parameters are in the first registers.
    pub fn generate(&mut self, clause: &Clause, exits: Exits) -> Result<(), TooLarge> {
        let (vars, start) = (clause.variables, self.assembler.position());
        let mut generator = Generator {
            store: self.store,
            db: self.db,
            terms: self.terms,
            assembler: &mut self.assembler,
            loops: &self.loops,
            clause,
            flow: Flow::of(self.terms, clause),
            exits,
            at: 0,
            next_call: &[],
            places: Places::on_entry(clause.arity, vars),
            is_reachable: true,
            saved_on_arrival: 0,
            points: HashMap::default(),
            open: Vec::new(),
            deferred: Vec::new(),
            uses_left: vec![0; vars],
            slots: vec![None; vars],
            holds: what_variables_hold(clause),
            frame_size: 0,
            may_wake: false,
            has_overflowed: false,
        };
        for at in 0..clause.steps.len() {
            generator.step(at);
            if generator.has_overflowed {
                return Err(TooLarge);
            }
        }
        generator.deferred_bypasses();
        generator.assembler.set_frame_size(start, generator.frame_size);
        if generator.has_overflowed { Err(TooLarge) } else { Ok(()) }
    }
}

fn what_variables_hold(clause: &Clause) -> Vec<Holds> {
    let mut all = vec![Holds::Term; clause.variables];
    for Step { op, .. } in &clause.steps {
        let (level, holds) = match *op {
            Op::MarkBarrier { level } | Op::MarkChoice { level } | Op::Try { level, .. } => {
                (level, Holds::Cut)
            }
            Op::SoftCut { level } => (level, Holds::SoftCut),
            Op::ExitCatch { level } => (level, Holds::Catch),
            _ => continue,
        };
        level.var().into_iter().for_each(|var| all[var] = holds);
    }
    all
}

impl Generator<'_> {
    fn emit(&mut self, instruction: Instruction) {
        self.assembler.emit(instruction);
    }

    fn step(&mut self, at: usize) {
        let steps = &self.clause.steps;
        let Step { op, site } = &steps[at];
        match (op, op.point()) {
            (&Op::EndShortcut(end), _) if !self.is_reachable => return self.bypass_in_place(end),
            (Op::EndShortcut(_), _) | (_, None) => {}
            (_, Some(point)) => self.arrive(point),
        }
        if !self.is_reachable {
            return;
        }
        (self.at, self.assembler.site) = (at, *site);
        self.next_call = match steps[at..].iter().take(64).find(|step| step.op.suspends()) {
            Some(Step { op: Op::Call { args, .. }, .. }) => args,
            _ => &[],
        };
        self.places.keep_only(|var| self.flow.is_live_before(at, var));
        if self.may_wake && !matches!(op, Op::Unify(..)) {
            self.safe_point();
        }
        self.with_uses(|this| this.operation(op));
        self.is_reachable = op.falls_through();
    }

    /// Emits what uses the operands of the operation in hand.
    fn with_uses(&mut self, emit: impl FnOnce(&mut Self)) {
        self.flow.occurrences(self.at).iter().for_each(|&var| self.uses_left[var] += 1);
        emit(self);
        self.flow.occurrences(self.at).iter().for_each(|&var| self.uses_left[var] = 0);
    }

    fn operation(&mut self, op: &Op) {
        match *op {
            Op::Unify(a, b) => self.unify(a, b),
            Op::Is { result, expression } => self.is(result, expression),
            Op::Test(test, or) => self.test(test, self.label(or)),
            Op::Copy { result, ref term } => {
                self.define(result, |this, to| this.emit(Instruction::PutLiteral { to, term: term.clone() }))
            }
            Op::Constant { result, number } => {
                self.define(result, |this, to| this.emit(Instruction::PutConstant { to, constant: number }))
            }
            Op::Lookup { key, ref results, ref keys, ref values } => self.look_up(key, results, keys, values),
            Op::Element { array, index, result, enumerates } => {
                self.element(array, index, result, enumerates)
            }
            Op::Scan { array, index, value } => self.scan(array, index, value),
            Op::Between { low, high, result } => self.between(low, high, result),
            Op::Member { result, list } => self.member(result, list),
            Op::Decompose { id, term, name, arity } => self.decompose(id, term, [name, arity]),
            Op::Compose { id, result, name, arity } => {
                let [name, arity] = self.operands([name, arity], false);
                self.define(result, |this, to| this.emit(Instruction::Compose { id, to, name, arity }));
            }
            Op::Assign { array, index, element, result } => self.assign(array, index, element, result),
            Op::Share(term) => self.with_operand(term, |term| Instruction::Share { term }),
            Op::ShareWithin { term, level } => {
                self.with_operand(term, |term| Instruction::ShareWithin { term, level })
            }
            Op::Arg { index, term, result } => {
                self.assembler.step_past_patch();
                let [index, term] = self.operands([index, term], true);
                self.define(result, |this, to| this.emit(Instruction::Arg { to, index, term }));
            }
            Op::Builtin { id, module, ref args } => self.builtin(id, module, args),
            Op::Call { callee, ref args, is_last } => self.call(callee, args, is_last),
            Op::Proceed => self.leave(Instruction::Proceed),
            Op::Fail => self.emit(Instruction::Fail),
            Op::Keep(_) | Op::Wake | Op::Otherwise(_) | Op::Join(_) => {}

            Op::Shortcut { goal, module, verdict, end } => self.start_shortcut(goal, module, verdict, end),
            Op::EndShortcut(end) => self.end_shortcut(end),
            Op::Fork(point) => _ = self.hand_over(point),
            Op::Try { otherwise, level } => {
                let (saved, alternative) = (self.places.registers_in_use(), self.hand_over(otherwise));
                self.define(level, |this, level| {
                    this.emit(Instruction::TryElse { saved, alternative, level })
                });
            }
            Op::Else(_) => {
                self.safe_point();
                self.emit(Instruction::Else { saved: self.saved_on_arrival });
                self.safe_point();
            }
            Op::Catch { caught, exited } => self.catch(caught, exited),
            Op::Caught { exited, ball, .. } => self.caught(exited, ball),
            Op::Jump(point) => self.jump(point),

            Op::MarkBarrier { level } => self.mark(level, |level| Instruction::MarkBarrier { level }),
            Op::MarkChoice { level } => self.mark(level, |level| Instruction::MarkChoice { level }),
            Op::NeckCut => {
                self.emit(Instruction::NeckCut);
                self.safe_point();
            }
            Op::Cut { level } => {
                self.with_operand(level, |level| Instruction::Cut { level });
                self.safe_point();
            }
            Op::Refute { level } => self.with_operand(level, |level| Instruction::Refute { level }),
            Op::Heed { level } => self.with_operand(level, |level| Instruction::Heed { level }),
            Op::SoftCut { level } => self.with_operand(level, |level| Instruction::SoftCut { level }),
            Op::ExitCatch { level } => self.with_operand(level, |level| Instruction::ExitCatch { level }),

            Op::OpenBag => self.emit(Instruction::OpenBag),
            Op::AddToBag(template) => self.with_operand(template, |term| Instruction::AddToBag { term }),
            Op::CloseBag { result, tail } => {
                let [tail] = self.operands([tail], false);
                self.define(result, |this, to| this.emit(Instruction::CloseBag { to, tail }));
            }
        }
    }

    /// Where the next instruction reads some terms. If it may wait, it stands at a safe point that keeps them.
    fn operands<const N: usize>(&mut self, terms: [Term; N], may_wait: bool) -> [Reg; N] {
        let operands = terms.map(|term| self.operand(term));
        if may_wait {
            self.safe_point();
        }
        operands.map(|operand| self.release(operand))
    }

    fn with_operand(&mut self, term: Term, instruction: impl FnOnce(Reg) -> Instruction) {
        let [reg] = self.operands([term], false);
        self.emit(instruction(reg));
    }

    /// Has `emit` put a value in a register, and unifies `result` with it.
    fn define(&mut self, result: Term, emit: impl FnOnce(&mut Self, Register)) {
        let to = self.temporary(self.wish(result));
        emit(self, to);
        self.unify_operand(Operand::temporary(to), result);
    }

    fn safe_point(&mut self) {
        self.may_wake = false;
        self.assembler.safe_point(self.places.has_frame, self.places.live(&self.slots, &self.holds));
    }

    fn mark(&mut self, level: Term, instruction: impl FnOnce(Register) -> Instruction) {
        if level.var().is_some_and(|var| self.flow.is_live_after(self.at, var)) {
            self.define(level, |this, to| this.emit(instruction(to)));
        }
    }

    fn label(&self, or: Or) -> Label {
        match or {
            Or::Fail => Offset::FAIL,
            Or::Point(point) => self.points[&point].0,
            Or::NextClause => self.exits.next_clause,
            Or::Undecided => self.exits.undecided,
        }
    }

    fn test(&mut self, test: Test, or: Label) {
        use Instruction::*;
        let undecided = self.exits.undecided;
        let one = |this: &mut Self, a, may_wait| this.operands([a], may_wait)[0];
        let two = |this: &mut Self, terms, may_wait, instruction: &dyn Fn(Reg, Reg) -> Instruction| {
            let [a, b] = this.operands(terms, may_wait);
            instruction(a, b)
        };
        let instruction = match test {
            Test::Compare(accept, a, b) => self.compare(accept, a, b, or),
            Test::Identical(wanted, a, Term::Immediate(value))
            | Test::Identical(wanted, Term::Immediate(value), a) => {
                IsConst { wanted, a: one(self, a, false), value, or }
            }
            Test::Kind(kinds, a) => IsKind { kinds, a: one(self, a, false), or },
            Test::GuardKind(kinds, a) => GuardKind { kinds, a: one(self, a, false), or, undecided },
            Test::Misfits(shape, a) => Misfits { shape, a: one(self, a, false), or },
            Test::Matches(a, value) => Matches { a: one(self, a, true), value, or },
            Test::Fits(a, functor) => Fits { a: one(self, a, true), functor, or },
            Test::Guard(accept, a, b) => {
                two(self, [a, b], false, &|a, b| Guard { accept, a, b, or, undecided })
            }
            Test::Order(accept, a, b) => two(self, [a, b], false, &|a, b| Order { accept, a, b, or }),
            Test::Identical(wanted, a, b) => two(self, [a, b], false, &|a, b| Identical { wanted, a, b, or }),
            Test::Unifies(a, b) => two(self, [a, b], true, &|a, b| Unifies { a, b, or }),
            Test::Differs(a, b) => two(self, [a, b], true, &|a, b| Differs { a, b, or }),
        };
        self.emit(instruction);
    }

    fn element(&mut self, array: Term, index: Term, result: Term, enumerates: bool) {
        let operands = [self.operand(array), self.expression(index, None)];
        if enumerates {
            self.assembler.step_past_patch();
            self.safe_point();
        }
        let [array, index] = operands.map(|operand| self.release(operand));
        self.define(result, |this, to| {
            this.emit(match (enumerates, result.immediate()) {
                (_, Some(value)) => Instruction::ElementIs { enumerates, to, array, index, value },
                (true, None) => Instruction::AnyElement { to, array, index },
                (false, None) => Instruction::Element { to, array, index },
            });
        });
    }

    fn decompose(&mut self, id: BuiltinId, term: Term, results: [Term; 2]) {
        let [term] = self.operands([term], false);
        let [name, arity] = results.map(|result| self.temporary(self.wish(result)));
        self.emit(Instruction::Decompose { id, term, name, arity });
        self.unify_operand(Operand::temporary(name), results[0]);
        self.unify_operand(Operand::temporary(arity), results[1]);
    }

    fn assign(&mut self, array: Term, index: Term, value: Term, result: Term) {
        let operands = [self.operand(array), self.expression(index, None)];
        let element = value.immediate().ok_or_else(|| self.operands([value], false));
        let [array, index] = operands.map(|operand| self.release(operand));
        self.define(result, |this, to| {
            this.emit(match element {
                Err([element]) => Instruction::Assign { to, array, index, element },
                Ok(value) => Instruction::AssignConst { to, array, index, value },
            });
        });
    }

    fn builtin(&mut self, id: BuiltinId, module: Atom, terms: &[Term]) {
        let operands: Vec<Operand> = terms.iter().map(|&term| self.operand(term)).collect();
        let mut args = [Reg(0); 4];
        for (arg, operand) in args.iter_mut().zip(operands) {
            *arg = self.release(operand);
        }
        self.emit(Instruction::Builtin { id, arity: terms.len() as u8, module, args });
        self.safe_point();
    }
}
