//! Checks that code is what the run loop takes it to be without looking. Debug builds check all code.
//!
//! Layout:
//! - Each target is an instruction of the block, and no path runs off its end.
//! - An instruction that does the work of another, or relies on it, has that one where it expects it.
//! - The search of a switch's table ends inside the table, and no path runs a case or one of the machine's own
//!   instructions.
//! - Backtracking reaches only alternatives, nothing else reaches them, and they restore as many registers as were
//!   saved.
//! - A patch that jumps stands at a safe point, and counts as one more path from there.
//!
//! Registers and frames:
//! - A register is one that the machine has, and a slot lies within the frame.
//! - On every path, each is written before it is read. A call loses the registers, and backtracking loses those that
//!   were not saved.
//! - A clause has at most one frame. It has one when it calls and none when it leaves, and paths that meet agree.
//!
//! Safe points:
//! - They are in order, and there is one wherever a clause may wait.
//! - From an instruction that may wake goals, the code runs straight on to one.
//! - Each knows whether there is a frame.
//! - All that it calls live has been written, and nothing else is read later, since the collector may have run.
//!   That binds a path which jumps to it only if the instruction there may wait itself.

mod state;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;

use self::state::{Flaw, State};
use super::table::{Control, Effect, Operand};
use super::{Code, Instruction, Offset, Register, Slot};

/// Finished code. A debug build panics if the compiler has broken a rule.
pub fn verified(code: Code) -> Code {
    if cfg!(debug_assertions)
        && let Err((at, flaw)) = verify(&code)
    {
        let around: Vec<_> =
            code.instructions.iter().enumerate().skip(at.saturating_sub(20)).take(30).collect();
        panic!("{flaw:?} at {at} in the code of {:?}: {around:?}", code.functor);
    }
    code
}

/// The first flaw that is found, with the position of its instruction.
fn verify(code: &Code) -> Result<(), (usize, Flaw)> {
    let offsets = || code.safe_points.iter().map(|point| point.offset as usize);
    let ends = offsets().skip(1).chain([code.instructions.len()]);
    if let Some((at, _)) = offsets().zip(ends).find(|(at, end)| at >= end) {
        return Err((at, Flaw::MisplacedSafePoint));
    }
    let mut walk = Walk { code, states: vec![None; code.instructions.len()], pending: BTreeSet::new() };
    walk.go(0, &State::on_entry(code.functor.arity() as u16)).map_err(|flaw| (0, flaw))?;
    while let Some(at) = walk.pending.pop_first() {
        walk.layout(at).and_then(|()| walk.step(at)).map_err(|flaw| (at, flaw))?;
    }
    Ok(())
}

fn require(holds: bool, flaw: Flaw) -> Result<(), Flaw> {
    if holds { Ok(()) } else { Err(flaw) }
}

fn saved_by(instruction: &Instruction) -> Option<u16> {
    instruction
        .operands()
        .iter()
        .find_map(|it| if let Operand::Saved(saved) = it.1 { Some(saved) } else { None })
}

/// A walk along all paths, until what is known at each instruction holds for all that lead there.
struct Walk<'c> {
    code: &'c Code,
    states: Vec<Option<State>>,
    pending: BTreeSet<usize>,
}

impl Walk<'_> {
    fn target(&self, origin: usize, offset: Offset) -> Result<usize, Flaw> {
        let target = origin.checked_add_signed(offset.0 as isize);
        target.filter(|&at| at < self.states.len()).ok_or(Flaw::TargetOutOfRange)
    }

    /// The rules that depend on no path.
    fn layout(&self, at: usize) -> Result<(), Flaw> {
        let (code, instruction) = (self.code, &self.code.instructions[at]);
        require(instruction.control() != Control::Unreached, Flaw::NotToBeRun)?;
        require(instruction.may_precede(code.instructions.get(at + 1)), Flaw::WrongPartner)?;
        if let Instruction::RecurOnList { arg, read, args, .. } = *instruction {
            let reader = &code.instructions[self.target(at, read)?];
            let is_same = matches!(*reader, Instruction::GetListVarVar { term, args: own } if (term, own) == (arg.into(), args));
            require(is_same, Flaw::WrongPartner)?;
        } else if let Instruction::ScanOn { value, .. } = *instruction {
            let is_matched = matches!(code.instructions.get(at + 1), Some(&Instruction::ElementIs { value: own, .. }) if own == value);
            require(is_matched || !value.is_immediate(), Flaw::WrongPartner)?;
        }
        for (effect, place) in [(Effect::SafeAt, at), (Effect::SafeAfter, at + 1)] {
            require(!instruction.has(effect) || code.safe_point_at(place).is_some(), Flaw::NoSafePoint)?;
        }
        if instruction.has(Effect::Wakes) { self.detour(at + 1) } else { Ok(()) }
    }

    /// The machine runs a copy of the code from here to the next safe point. The check ends at the next instruction
    /// that wakes goals, whose own check covers the rest.
    fn detour(&self, start: usize) -> Result<(), Flaw> {
        let end = self.code.safe_point_from(start).ok_or(Flaw::NoSafePoint)?.offset as usize;
        for (at, instruction) in (start..).zip(&self.code.instructions[start..end]) {
            let mut offsets = instruction.operands().into_iter().filter_map(|(_, operand)| operand.offset());
            let stays = offsets.all(|offset| (1..=(end - at) as i32).contains(&offset.0));
            require(stays && instruction.control() == Control::Next, Flaw::NoSafePoint)?;
            if instruction.has(Effect::Wakes) {
                break;
            }
        }
        Ok(())
    }

    /// Does what an instruction does, and passes the outcome on to wherever it goes.
    fn step(&mut self, at: usize) -> Result<(), Flaw> {
        let instruction = &self.code.instructions[at];
        let mut state = self.states[at].clone().unwrap_or_default();
        for patch in self.code.patches.iter().filter(|patch| patch.offset as usize == at) {
            if let Instruction::Jump { target } = patch.instruction {
                require(self.code.safe_point_at(at).is_some(), Flaw::NoSafePoint)?;
                self.go(self.target(at, target)?, &state)?;
            }
        }
        if instruction.has(Effect::SafeAt) {
            state = self.after_waiting(at, state)?;
        }
        if instruction.has(Effect::MaySkip) {
            self.go(at + 2, &state)?;
        }
        let (mut arguments, mut saved) = (0, 0);
        for (index, operand) in instruction.operands() {
            use Operand::*;
            match operand {
                Read(reg) => state.read(reg)?,
                Write(reg) | WriteLast(reg) => state.write(reg)?,
                Keep(reg) => state.read(reg).and(state.write(Slot(index.unwrap_or(0) as u16).into()))?,
                Arguments(count) => arguments = count,
                Saved(count) => saved = count,
                FrameSize(size) => state.push_frame(size)?,
                Or(Offset::FAIL) => {}
                Target(Offset::FAIL) => return Err(Flaw::TargetOutOfRange),
                // It may be a part of the code between woken goals and their safe point.
                Target(offset) if instruction.control() == Control::Next => {
                    self.go_on(self.target(at, offset)?, state.clone())?
                }
                Target(offset) | Or(offset) => self.go(self.target(at, offset)?, &state)?,
                Alternative(offset) => self.backtrack(self.target(at, offset)?, &state, saved)?,
                Start(offset) => self.go(self.target(at, offset)?, &State::on_entry(arguments))?,
                Constant(_) | Float(_) | Functor(_) | Literal(_) | Predicate(_) | Builtin(_) | Module(_)
                | Detail(_) => {}
            }
        }
        if instruction.has(Effect::PopsFrame) {
            state.pop_frame()?;
        }
        (0..arguments).try_for_each(|n| state.read(Register(n).into()))?;
        if let Instruction::Switch { mask, .. } = *instruction {
            self.cases(at, mask, &state)?;
        }
        match instruction.control() {
            Control::Next => self.go_on(at + 1, state),
            Control::Jumps | Control::Unreached => Ok(()),
            Control::Tries => self.backtrack(at + 1, &state, saved),
            Control::Generates => self.backtrack(at + 1, &state, saved).and(self.go_on(at + 2, state)),
            Control::Calls => {
                require(state.has_frame(), Flaw::WrongFrame)?;
                self.go_on(at + 1, state.with_registers(0))
            }
            Control::Leaves => require(!state.has_frame(), Flaw::WrongFrame),
        }
    }

    fn cases(&mut self, switch: usize, mask: u16, state: &State) -> Result<(), Flaw> {
        let mut has_end = false;
        for (n, case) in self.code.instructions[switch + 1..].iter().enumerate() {
            match *case {
                Instruction::Case { key: Instruction::NO_KEY, .. } => has_end |= n >= mask.into(),
                Instruction::Case { target: Offset::FAIL, .. } => return Err(Flaw::TargetOutOfRange),
                Instruction::Case { target, .. } => self.go(self.target(switch, target)?, state)?,
                _ => break,
            }
        }
        require(has_end, Flaw::EndlessTable)
    }

    fn after_waiting(&self, at: usize, mut state: State) -> Result<State, Flaw> {
        if let Some(point) = self.code.safe_point_at(at) {
            state.pass_safe_point(point.has_frame, self.code.live_at(point))?;
        }
        Ok(state)
    }

    /// Goes to an instruction on a path that may wait before it.
    fn go_on(&mut self, to: usize, state: State) -> Result<(), Flaw> {
        self.go(to, &self.after_waiting(to, state)?)
    }

    fn go(&mut self, to: usize, state: &State) -> Result<(), Flaw> {
        let instruction = self.code.instructions.get(to).ok_or(Flaw::RunsOffTheEnd)?;
        require(!instruction.has(Effect::Backtracks), Flaw::WrongAlternative)?;
        self.arrive(to, state)
    }

    fn backtrack(&mut self, to: usize, state: &State, saved: u16) -> Result<(), Flaw> {
        let instruction = self.code.instructions.get(to).ok_or(Flaw::RunsOffTheEnd)?;
        let restores = saved_by(instruction).is_none_or(|own| own == saved);
        require(restores && instruction.has(Effect::Backtracks), Flaw::WrongAlternative)?;
        if !instruction.has(Effect::SafeAt) {
            // The collector takes all of its registers for terms, and its frame for the caller's.
            (0..saved).try_for_each(|n| state.read(Register(n).into()))?;
            require(!state.has_frame(), Flaw::WrongFrame)?;
        }
        self.arrive(to, &state.clone().with_registers(saved))
    }

    fn arrive(&mut self, at: usize, state: &State) -> Result<(), Flaw> {
        let is_news = match &mut self.states[at] {
            Some(known) => known.meet(state)?,
            unknown => unknown.replace(state.clone()).is_none(),
        };
        self.pending.extend(is_news.then_some(at));
        Ok(())
    }
}
