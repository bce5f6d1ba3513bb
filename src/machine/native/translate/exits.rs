//! Leaving native code, and calling Rust from it.

use super::paths::Path;
use super::state::{Continuation, Term};
use super::{Action, Goes, Place, Step, Translator, Twin};
use crate::code::{Control, Instruction, Operand};
use crate::machine::native::context::{cause, spare, verdict};
use crate::machine::native::flow::{self, BARRIER, OPEN};
use crate::machine::native::ir::{BlockId, Def, End, Exit, Integer, Op, Relation, Value, Word};

/// An instruction's number in an exit has its offset in so many bits, and its member above them.
const OFFSET_BITS: u32 = 20;

impl Place {
    pub const MOST_MEMBERS: usize = 1 << 10;

    /// The instruction that an exit blames, if any.
    pub fn blamed_by(number: u32) -> Option<Place> {
        let number = number.checked_sub(cause::FIRST_INSTRUCTION)?;
        Some(Place { member: (number >> OFFSET_BITS) as u16, offset: number % (1 << OFFSET_BITS) })
    }
}

pub fn twin_address(number: usize) -> Value {
    Value { def: Def::TWINS, offset: (number * size_of::<Instruction>()) as i64 }
}

impl Translator<'_> {
    /// The cause of an exit for which the instruction in hand is to blame.
    pub(super) fn blame(&self) -> u32 {
        if self.seen.count == 0 || matches!(self.instruction_at(self.at), Instruction::Switch { .. }) {
            return cause::UNSEEN;
        }
        cause::FIRST_INSTRUCTION + (u32::from(self.at.member) << OFFSET_BITS | self.at.offset)
    }

    /// A twin that has no code.
    pub(super) fn exit_twin(&mut self, place: Place, action: Action) -> Value {
        twin_address(*self.exit_twins.entry((place, action)).or_insert_with(|| {
            self.twins.push(Twin { place, action, version: None, is_entry: false, is_start: false });
            self.twins.len() - 1
        }))
    }

    /// The exit of the checkpoint. If there is none, the instruction in hand becomes one.
    pub(super) fn exit(&mut self, cause: u32) -> Exit {
        if self.path.checkpoint.is_none() {
            if self.is_midway {
                self.flaw("an exit from the middle of an instruction");
            }
            self.path.checkpoint = Some(self.exit_block(self.resumption(), None));
        }
        Exit { block: self.path.checkpoint.unwrap_or(self.block), cause }
    }

    fn resumption(&self) -> Action {
        let arity = || self.member(self.at).flow.start_of(self.at.offset).1;
        if self.is_calling { Action::Call { arity: arity() } } else { Action::Resume }
    }

    fn exit_block(&mut self, action: Action, first: Option<Op>) -> BlockId {
        let mut path = Box::new(Path::from(self.path.state.clone()));
        path.has_stack_room = true;
        let block = self.graph.new_block(0.0, 0);
        let outer = (std::mem::replace(&mut self.block, block), std::mem::replace(&mut self.path, path));
        self.is_exiting = true;
        first.into_iter().for_each(|op| self.perform(op));
        self.leave(action);
        (self.block, self.path) = outer;
        self.is_exiting = false;
        block
    }

    /// Comes before anything that the interpreter must not do again.
    pub(super) fn effect(&mut self) {
        self.check_floats();
        self.path.checkpoint = None;
    }

    /// Counts the inference that the instruction in hand, or the call that leads to it, is about to make.
    pub(super) fn burn(&mut self) {
        self.effect();
        let block = self.exit_block(self.resumption(), Some(Op::Refund));
        self.perform(Op::Burn(Exit { block, cause: cause::POLL }));
        self.path.checkpoint = Some(block);
    }

    pub(super) fn force_exit_now_and_then(&mut self) {
        if self.erratic.as_mut().is_some_and(|rng| rng.u8(..4) == 0) {
            let count = self.load(self.layout.chances) + 1;
            self.store(self.layout.chances, count);
            let scrambled = self.integer(Integer::Multiply, count, 0x2545_F491);
            self.guard_for(cause::ROOM, !Relation::Disjoint.of(scrambled, 7 << 24));
        }
    }

    fn leave(&mut self, action: Action) {
        let instead = self.exit_twin(self.at, action);
        self.go(None, instead);
    }

    /// Writes all that is live, and goes to an instruction.
    pub(super) fn go(&mut self, pc: Option<Value>, instead: Value) {
        self.write_all();
        let continuation = self.continuation();
        let mut variables = self.tops();
        variables.push((self.layout.continuation, continuation));
        for (number, term) in self.path.state.now.registers.clone().into_iter().enumerate() {
            variables.extend(term.map(|term| (self.home(number), self.cell_of(term))));
        }
        variables.shrink_to_fit();
        self.end(End::Go { pc, instead, variables });
    }

    /// The variables that the machine needs even to fail.
    pub(super) fn tops(&self) -> Vec<(Word, Value)> {
        let (registers, state) = (self.layout.registers, &self.path.state);
        vec![
            (registers + spare::HEAP_TOP, state.now.heap_top),
            (registers + spare::FRAME, state.written_frame),
        ]
    }

    /// Where the machine keeps the register with a number.
    pub(super) fn home(&self, number: usize) -> Word {
        match number {
            OPEN => self.layout.open_args,
            BARRIER => self.layout.registers + spare::BARRIER,
            _ => self.layout.registers + flow::register(number),
        }
    }

    /// Has the interpreter run the instruction, and gives it native code to come back to.
    pub(super) fn interpret(&mut self) {
        let instruction = self.instruction_at(self.at);
        let mut places = match instruction.control() {
            Control::Next | Control::Calls => vec![self.at.skip(1)],
            Control::Generates => vec![self.at.skip(2)],
            _ => Vec::new(),
        };
        instruction.for_each_operand(|_, _, operand| {
            if let Operand::Target(offset) | Operand::Or(offset) = operand {
                places.extend(operand.offset().map(|_| self.place(offset)));
            }
        });
        for mut place in places {
            while self.live_at(place).has(OPEN) {
                place = place.skip(1);
            }
            self.add_entry(place);
        }
        self.leave(Action::Interpret);
    }

    /// Calls a helper, which may allocate. Afterwards the path knows only what no helper changes.
    pub(super) fn help(&mut self, helper: usize, arguments: &[Value]) -> Value {
        self.effect();
        for (position, &argument) in arguments.iter().enumerate() {
            self.store(self.layout.arguments + position, argument);
        }
        self.store(self.layout.heap_top, self.path.state.now.heap_top);
        self.path.results.clear();
        self.path.cells.clear();
        self.emit(Op::Call(helper))
    }

    /// Follows a helper that has built something.
    pub(super) fn take_heap_top(&mut self) {
        (self.path.state.now.heap_top, self.path.heap_allowance) = (self.load(self.layout.heap_top), 0);
    }

    /// Leaves if a helper has given a value that says that it has left its outcome with the machine.
    pub(super) fn finish_if(&mut self, result: Value, sign: impl Into<Value>) {
        let exit = Exit { block: self.exit_block(Action::Finish, None), cause: cause::ROOM };
        self.perform(Op::Guard(!Relation::Equal.of(result, sign), exit));
    }

    /// Goes on if a helper has found a test true. It exits if the helper has left that open.
    pub(super) fn require_verdict(&mut self, result: Value, otherwise: Goes) -> Step {
        self.divert(!Relation::Equal.of(result, verdict::TRUE), self.chance(otherwise), |this| {
            this.guard(Relation::Equal.of(result, verdict::FALSE)).and(Err(otherwise))
        })
    }

    /// The continuation as something that only names it.
    pub(super) fn name_of(&mut self, continuation: Continuation) -> Value {
        match continuation {
            Continuation::Known(place) | Continuation::Spent(place) => self.exit_twin(place, Action::Resume),
            Continuation::Pc(value) => value,
        }
    }

    /// What a register that holds a term is written as. No level may be that of an unwritten choice point.
    pub(super) fn cell_of(&mut self, term: Term) -> Value {
        match term {
            Term::Cell(value) | Term::Reading(value) => value,
            Term::Building => Value::ZERO,
            Term::Real(real) => self.boxed(real),
            Term::Fresh(number) => self.place_fresh(number),
            Term::Level(None) => self.written_level(),
            Term::Level(Some(_)) => self.flaw("the level of an unwritten choice point"),
        }
    }
}
