//! What is live at each instruction of some code, and where its paths meet.

use std::ops::{BitOr, BitOrAssign, Sub};

use super::pattern::Pattern;
use super::profile::Seen;
use crate::code::{Code, Control, Effect, Instruction, Offset, Operand, REGISTERS, Reg, Register, Slot};

/// Native code numbers the registers afresh, so that those in use are few. The first is the machine's last, which breaks
/// cycles of moves. The next two are the barrier, as a level, and the term that is being read or built.
pub const BARRIER: usize = 1;
pub const OPEN: usize = 2;
const FIRST_REGISTER: usize = 3;

pub fn number(register: Register) -> usize {
    if usize::from(register.0) == REGISTERS - 1 { 0 } else { FIRST_REGISTER + usize::from(register.0) }
}

/// The register with a number other than those two.
pub fn register(number: usize) -> usize {
    number.checked_sub(FIRST_REGISTER).unwrap_or(REGISTERS - 1)
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Live {
    pub registers: u128,
    pub slots: u128,
}

impl Live {
    const BARRIER: Live = Live { registers: 1 << BARRIER, slots: 0 };
    const OPEN: Live = Live { registers: 1 << OPEN, slots: 0 };

    pub fn has(self, number: usize) -> bool {
        self.registers >> number & 1 != 0
    }

    /// `None` if it is beyond those that native code handles.
    fn of(reg: Reg) -> Option<Live> {
        Some(match reg.slot() {
            Some(Slot(slot)) => Live { registers: 0, slots: 1_u128.checked_shl(slot.into())? },
            None => Live { registers: 1_u128.checked_shl(number(reg.register()?) as u32)?, slots: 0 },
        })
    }

    pub fn arguments(count: u16) -> Option<Live> {
        let end = 1_u128.checked_shl(u32::from(count) + FIRST_REGISTER as u32)?;
        Some(Live { registers: end - (1 << FIRST_REGISTER), slots: 0 })
    }
}

impl BitOr for Live {
    type Output = Live;

    fn bitor(self, other: Live) -> Live {
        Live { registers: self.registers | other.registers, slots: self.slots | other.slots }
    }
}

impl BitOrAssign for Live {
    fn bitor_assign(&mut self, other: Live) {
        *self = *self | other;
    }
}

impl Sub for Live {
    type Output = Live;

    fn sub(self, other: Live) -> Live {
        Live { registers: self.registers & !other.registers, slots: self.slots & !other.slots }
    }
}

/// What is live at `to` and not `lost` on the way is live at `from`.
struct Edge {
    from: u32,
    to: u32,
    lost: Live,
    is_patch: bool,
}

pub struct Flow {
    /// All that the interpreter might need, if it took over there.
    pub live: Vec<Live>,
    /// Whether two instructions that have been seen lead there.
    pub joins: Vec<bool>,
    /// Whether the clause has a frame as the instruction starts.
    pub has_frame: Vec<bool>,
    /// Where the predicate and each of its loops start, in order, with their arities.
    pub starts: Vec<(u32, u16)>,
}

pub fn target(at: u32, offset: Offset) -> u32 {
    at.wrapping_add_signed(offset.0)
}

/// The keys of a switch, with the offsets of their targets.
pub fn cases(code: &Code, switch: u32) -> impl Iterator<Item = (crate::term::Cell, Offset)> {
    let all = code.instructions[switch as usize + 1..].iter().map_while(|case| match *case {
        Instruction::Case { key, target } => Some((key, target)),
        _ => None,
    });
    all.filter(|&(key, _)| key != Instruction::NO_KEY)
}

impl Flow {
    /// `None` if the code has too many registers or slots.
    pub fn of(code: &Code, seen: &[Seen]) -> Option<Flow> {
        let size = code.instructions.len();
        let starts = vec![(0, code.functor.arity() as u16)];
        let mut flow =
            Flow { live: Vec::new(), joins: vec![false; size], has_frame: vec![false; size], starts };
        let mut edges = Vec::new();
        for at in 0..size as u32 {
            let used = flow.scan(code, at, &mut edges)?;
            flow.live.push(used);
        }
        for point in &code.safe_points {
            for &reg in code.live_at(point) {
                flow.live[point.offset as usize] |= Live::of(reg)?;
            }
        }
        for patch in &code.patches {
            if let Instruction::Jump { target: offset } = patch.instruction {
                let to = target(patch.offset, offset);
                edges.push(Edge { from: patch.offset, to, lost: Live::default(), is_patch: true });
            }
        }
        flow.starts.sort_unstable_by_key(|start| start.0);
        flow.starts.dedup();
        for &(start, arity) in &flow.starts {
            flow.live[start as usize] |= Live::arguments(arity)?;
        }
        while flow.spread(code, &edges) {}
        let mut is_reached = vec![false; size];
        for edge in edges.iter().filter(|edge| !edge.is_patch && seen[edge.from as usize].count > 0) {
            flow.joins[edge.to as usize] |= std::mem::replace(&mut is_reached[edge.to as usize], true);
        }
        Some(flow)
    }

    /// Lists where an instruction leads, and gives what it reads.
    fn scan(&mut self, code: &Code, at: u32, edges: &mut Vec<Edge>) -> Option<Live> {
        let instruction = &code.instructions[at as usize];
        if instruction.control() == Control::Unreached {
            return Some(Live::default());
        }
        let (mut used, mut lost, mut arity) = (Live::default(), Live::default(), 0);
        let is_retry = instruction.has(Effect::Backtracks) && !instruction.has(Effect::SafeAt);
        let mut lead = |to, lost| edges.push(Edge { from: at, to, lost, is_patch: false });
        if is_retry {
            lost |= Live::BARRIER;
        } else if let Instruction::NeckCut
        | Instruction::MarkBarrier { .. }
        | Instruction::CallClauses { .. } = instruction
        {
            used |= Live::BARRIER;
        }
        match Pattern::of(instruction) {
            Some(Pattern { opens: Some(_), .. }) => lost |= Live::OPEN,
            Some(_) => used |= Live::OPEN,
            None if matches!(instruction, Instruction::UnifyVoids { .. }) => used |= Live::OPEN,
            None => {}
        }
        for (_, operand) in instruction.operands() {
            match operand {
                Operand::Read(reg) | Operand::Keep(reg) => used |= Live::of(reg)? - lost,
                Operand::Write(reg) | Operand::WriteLast(reg) => lost |= Live::of(reg)?,
                Operand::FrameSize(size) if u32::from(size) <= u128::BITS => lost.slots = u128::MAX,
                Operand::FrameSize(_) => return None,
                Operand::Arguments(count) => (arity, used) = (count, used | (Live::arguments(count)? - lost)),
                Operand::Saved(count) if is_retry => used |= Live::arguments(count)?,
                Operand::Start(start) if !matches!(*instruction, Instruction::RecurOnList { read, .. } if read == start) => {
                    self.starts.push((target(at, start), arity))
                }
                Operand::Start(_) => {}
                _ => operand.offset().into_iter().for_each(|offset| lead(target(at, offset), lost)),
            }
        }
        if let Instruction::Switch { .. } = instruction {
            cases(code, at).for_each(|(_, offset)| lead(target(at, offset), lost));
        }
        if instruction.has(Effect::MaySkip) || instruction.control() == Control::Generates {
            lead(at + 2, lost);
        }
        match instruction.control() {
            Control::Next | Control::Tries | Control::Generates => lead(at + 1, lost),
            Control::Calls => lead(at + 1, Live { registers: u128::MAX, ..lost }),
            Control::Jumps | Control::Leaves | Control::Unreached => {}
        }
        Some(used)
    }

    /// Returns whether anything has changed.
    fn spread(&mut self, code: &Code, edges: &[Edge]) -> bool {
        let mut has_grown = false;
        for &Edge { from, to, lost, .. } in edges {
            let has_frame = self.has_frame[from as usize] || lost.slots == u128::MAX;
            let is_kept = has_frame && !code.instructions[from as usize].has(Effect::PopsFrame);
            has_grown |= is_kept && !std::mem::replace(&mut self.has_frame[to as usize], true);
        }
        for &Edge { from, to, lost, .. } in edges.iter().rev() {
            let live = self.live[from as usize] | (self.live[to as usize] - lost);
            has_grown |= std::mem::replace(&mut self.live[from as usize], live) != live;
        }
        has_grown
    }

    /// The start of the predicate or the loop that an instruction is in.
    pub fn start_of(&self, at: u32) -> (u32, u16) {
        self.starts[self.starts.partition_point(|&(start, _)| start <= at) - 1]
    }
}
