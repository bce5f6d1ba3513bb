//! From operations to instructions.
//!
//! A variable lives in a register until a call would overwrite it, and only then moves to the frame. So a
//! clause has no frame before its first call that is not last, and a choice point inside a clause just
//! saves registers.

mod branches;
mod calls;
mod expressions;
mod generators;
mod places;
mod terms;

use foldhash::HashMap;

use super::assembler::{Assembler, Label};
use super::flow::Flow;
use super::ir::{Kind, Op, Or, Point, Test};
use super::{Compiler, TooLarge};
use crate::code::{BuiltinId, Instruction, Offset, Reg, Register, Slot};
use crate::term::{Atom, Cell, Store};

use places::{Operand, Places};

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
    assembler: &'a mut Assembler,
    ops: &'a [Op],
    flow: Flow,
    exits: Exits,
    /// The operation in hand.
    at: usize,
    /// The arguments of the next call, which is where their variables had best be.
    next_call: &'a [Cell],
    places: Places,
    is_reachable: bool,
    /// How many registers were in use when the clause set out for the last point that it reached.
    saved_on_arrival: u16,
    /// For each point that has been jumped to: its label, and where things are on arrival.
    points: HashMap<Point, (Label, Places)>,
    /// How often each variable has yet to be used by the operation in hand.
    uses_left: Vec<usize>,
    slots: Vec<Option<Slot>>,
    frame_size: u16,
    /// Whether goals may have been woken since the last safe point.
    may_wake: bool,
    has_overflowed: bool,
}

impl Compiler<'_> {
    /// Emits a clause whose parameters are in the first registers.
    pub(super) fn generate(&mut self, parameters: &[Cell], ops: &[Op], exits: Exits) -> Result<(), TooLarge> {
        let flow = Flow::of(self.store, parameters, ops);
        let (vars, start) = (flow.var_count(), self.assembler.position());
        let mut generator = Generator {
            store: self.store,
            assembler: &mut self.assembler,
            ops,
            flow,
            exits,
            at: 0,
            next_call: &[],
            places: Places::on_entry(parameters.len(), vars),
            is_reachable: true,
            saved_on_arrival: 0,
            points: HashMap::default(),
            uses_left: vec![0; vars],
            slots: vec![None; vars],
            frame_size: 0,
            may_wake: false,
            has_overflowed: false,
        };
        for at in 0..ops.len() {
            generator.step(at);
            if generator.has_overflowed {
                return Err(TooLarge);
            }
        }
        generator.assembler.set_frame_size(start, generator.frame_size);
        Ok(())
    }
}

impl Generator<'_> {
    fn emit(&mut self, instruction: Instruction) {
        self.assembler.emit(instruction);
    }

    fn step(&mut self, at: usize) {
        let (ops, op) = (self.ops, &self.ops[at]);
        if let Some(point) = op.kind.point() {
            self.arrive(point);
        }
        if !self.is_reachable {
            return;
        }
        (self.at, self.assembler.site) = (at, op.site);
        let next_call = ops[at..].iter().take(64).find(|op| op.kind.suspends());
        let next_call = next_call.filter(|op| matches!(op.kind, Kind::Call { .. }));
        self.next_call = next_call.map_or(&[], |call| &call.args);
        self.places.keep_only(|var| self.flow.is_live_before(at, var));
        if self.may_wake && !matches!(op.kind, Kind::Unify) {
            self.safe_point();
        }
        self.flow.occurrences(at).iter().for_each(|&var| self.uses_left[var] += 1);
        self.operation(op.kind, &op.args);
        self.flow.occurrences(at).iter().for_each(|&var| self.uses_left[var] = 0);
        self.is_reachable = op.kind.falls_through();
    }

    fn operation(&mut self, kind: Kind, args: &[Cell]) {
        match kind {
            Kind::Unify => self.unify(args[0], args[1]),
            Kind::Is => self.is(args[0], args[1]),
            Kind::Test(test, or) => self.test(test, args, or),
            Kind::Literal(term) => self.define(args[0], |this, to| this.put_literal(to, term)),
            Kind::Constant(constant) => {
                self.define(args[0], |this, to| this.emit(Instruction::PutConstant { to, constant }))
            }
            Kind::Element { enumerates } => self.element(args[0], args[1], args[2], enumerates),
            Kind::Scan => self.scan(args[0], args[1], args.get(2).copied()),
            Kind::Between => self.between(args[0], args[1], args[2]),
            Kind::Member => self.member(args[0], args[1]),
            Kind::Decompose(id) => self.decompose(id, args[0], [args[1], args[2]]),
            Kind::Compose(id) => {
                let operands = [self.operand(args[1]), self.operand(args[2])];
                let [name, arity] = operands.map(|operand| self.release(operand));
                self.define(args[0], |this, to| this.emit(Instruction::Compose { id, to, name, arity }));
            }
            Kind::Assign => self.assign(args[0], args[1], args[2], args[3]),
            Kind::Share => self.with_operand(args[0], |term| Instruction::Share { term }),
            Kind::Arg => self.arg(args[0], args[1], args[2]),
            Kind::Builtin(id, module) => self.builtin(id, module, args),
            Kind::Call { callee, is_last } => self.call(callee, args, is_last),
            Kind::Proceed => self.leave(Instruction::Proceed),
            Kind::Fail => self.emit(Instruction::Fail),
            Kind::Keep | Kind::Wake | Kind::Otherwise(_) | Kind::Join(_) => {}

            Kind::Fork(point) => _ = self.hand_over(point),
            Kind::Try(point) => {
                let (saved, alternative) = (self.places.registers_in_use(), self.hand_over(point));
                self.define(args[0], |this, level| {
                    this.emit(Instruction::TryElse { saved, alternative, level })
                });
            }
            Kind::Else(_) => {
                self.safe_point();
                self.emit(Instruction::Else { saved: self.saved_on_arrival });
                self.safe_point();
            }
            Kind::Catch(point) => self.catch(point, args[0]),
            Kind::Caught(_) => self.caught(args[0], args[1]),
            Kind::Jump(point) => self.jump(point),

            Kind::MarkBarrier => self.mark(args[0], |level| Instruction::MarkBarrier { level }),
            Kind::MarkChoice => self.mark(args[0], |level| Instruction::MarkChoice { level }),
            Kind::NeckCut => {
                self.emit(Instruction::NeckCut);
                self.safe_point();
            }
            Kind::Cut => {
                self.with_operand(args[0], |level| Instruction::Cut { level });
                self.safe_point();
            }
            Kind::SoftCut => self.with_operand(args[0], |level| Instruction::SoftCut { level }),
            Kind::ExitCatch => self.with_operand(args[0], |level| Instruction::ExitCatch { level }),

            Kind::OpenBag => self.emit(Instruction::OpenBag),
            Kind::AddToBag => self.with_operand(args[0], |term| Instruction::AddToBag { term }),
            Kind::CloseBag => {
                let tail = self.operand(args[1]);
                let tail = self.release(tail);
                self.define(args[0], |this, to| this.emit(Instruction::CloseBag { to, tail }));
            }
        }
    }

    fn with_operand(&mut self, term: Cell, instruction: impl FnOnce(Reg) -> Instruction) {
        let operand = self.operand(term);
        let reg = self.release(operand);
        self.emit(instruction(reg));
    }

    /// Has `emit` put a value in a register, and unifies `result` with it.
    fn define(&mut self, result: Cell, emit: impl FnOnce(&mut Self, Register)) {
        let to = self.temporary(self.wish(result));
        emit(self, to);
        self.unify_operand(Operand::temporary(to), result);
    }

    fn safe_point(&mut self) {
        self.may_wake = false;
        self.assembler.safe_point(self.places.has_frame, self.places.live(&self.slots));
    }

    fn mark(&mut self, level: Cell, instruction: impl FnOnce(Register) -> Instruction) {
        if self.flow.var(level).is_some_and(|var| self.flow.is_live_after(self.at, var)) {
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

    fn test(&mut self, test: Test, args: &[Cell], or: Or) {
        let or = self.label(or);
        match (test, args) {
            (Test::Compare(accept), &[a, b]) => self.compare(accept, a, b, or),
            (Test::Identical(wanted), &[a, value] | &[value, a]) if value.is_immediate() => {
                self.with_operand(a, |a| Instruction::IsConst { wanted, a, value, or });
            }
            (Test::Matches, &[a, value]) => {
                let a = self.operand(a);
                self.safe_point();
                let a = self.release(a);
                self.emit(Instruction::Matches { a, value, or });
            }
            (Test::Fits(functor), _) => {
                let a = self.operand(args[0]);
                self.safe_point();
                let a = self.release(a);
                self.emit(Instruction::Fits { a, functor, or });
            }
            (Test::Kind(kinds), _) => self.with_operand(args[0], |a| Instruction::IsKind { kinds, a, or }),
            (Test::GuardKind(kinds), _) => {
                let undecided = self.exits.undecided;
                self.with_operand(args[0], |a| Instruction::GuardKind { kinds, a, or, undecided });
            }
            (Test::Misfits(shape), _) => {
                self.with_operand(args[0], |a| Instruction::Misfits { shape, a, or })
            }
            _ => {
                let operands = [self.operand(args[0]), self.operand(args[1])];
                if matches!(test, Test::Differs | Test::Unifies) {
                    self.safe_point();
                }
                let [a, b] = operands.map(|operand| self.release(operand));
                self.emit(match test {
                    Test::Guard(accept) => {
                        Instruction::Guard { accept, a, b, or, undecided: self.exits.undecided }
                    }
                    Test::Order(accept) => Instruction::Order { accept, a, b, or },
                    Test::Identical(wanted) => Instruction::Identical { wanted, a, b, or },
                    Test::Unifies => Instruction::Unifies { a, b, or },
                    _ => Instruction::Differs { a, b, or },
                });
            }
        }
    }

    fn element(&mut self, array: Cell, index: Cell, result: Cell, enumerates: bool) {
        let operands = [self.operand(array), self.expression(index, None)];
        if enumerates {
            self.safe_point();
        }
        let [array, index] = operands.map(|operand| self.release(operand));
        self.define(result, |this, to| {
            this.emit(match (enumerates, result.is_immediate()) {
                (_, true) => Instruction::ElementIs { enumerates, to, array, index, value: result },
                (true, false) => Instruction::AnyElement { to, array, index },
                (false, false) => Instruction::Element { to, array, index },
            });
        });
    }

    fn decompose(&mut self, id: BuiltinId, term: Cell, results: [Cell; 2]) {
        let term = self.operand(term);
        let term = self.release(term);
        let [name, arity] = results.map(|result| self.temporary(self.wish(result)));
        self.emit(Instruction::Decompose { id, term, name, arity });
        self.unify_operand(Operand::temporary(name), results[0]);
        self.unify_operand(Operand::temporary(arity), results[1]);
    }

    fn assign(&mut self, array: Cell, index: Cell, value: Cell, result: Cell) {
        let operands = [self.operand(array), self.expression(index, None)];
        let element = (!value.is_immediate()).then(|| self.operand(value));
        let element = element.map(|element| self.release(element));
        let [array, index] = operands.map(|operand| self.release(operand));
        self.define(result, |this, to| {
            this.emit(match element {
                Some(element) => Instruction::Assign { to, array, index, element },
                None => Instruction::AssignConst { to, array, index, value },
            });
        });
    }

    fn arg(&mut self, index: Cell, term: Cell, result: Cell) {
        let operands = [self.operand(index), self.operand(term)];
        self.safe_point();
        let [index, term] = operands.map(|operand| self.release(operand));
        self.define(result, |this, to| this.emit(Instruction::Arg { to, index, term }));
    }

    fn builtin(&mut self, id: BuiltinId, module: Atom, terms: &[Cell]) {
        let operands: Vec<Operand> = terms.iter().map(|&term| self.operand(term)).collect();
        let mut args = [Reg(0); 4];
        for (arg, operand) in args.iter_mut().zip(operands) {
            *arg = self.release(operand);
        }
        self.emit(Instruction::Builtin { id, arity: terms.len() as u8, module, args });
        self.safe_point();
    }
}
