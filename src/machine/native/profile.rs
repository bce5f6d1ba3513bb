//! What each instruction has been seen to do. This is only a guess at what it will do, on which no answer depends.

use fastrand::Rng;

use super::pattern::Pattern;
use super::types::Types;
use crate::code::{Control, Effect, Instruction, Operand, Part, Reg};
use crate::machine::{Machine, Pc, Services};
use crate::term::{Cell, Tag};

/// So many exits show that an instruction does something that its profile cannot tell.
const TELLING_EXITS: u8 = 16;

const INSPECTED: usize = 4;
const MOST_COUNT: u32 = 1 << 24;

/// How far native code relies on a profile.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Trust {
    #[default]
    Full,
    /// It is ready for all that is not rare.
    Wary,
    /// It has the interpreter run the instruction.
    None,
}

#[derive(Clone, Copy, Default)]
pub struct Seen {
    pub count: u32,
    /// How often it went on to the next instruction, failed, had an unbound first operand, and trailed.
    pub stays: u32,
    pub fails: u32,
    pub binds: u32,
    pub trails: u32,
    /// Of the operands that [`inspect`] shows.
    pub operands: [Types; INSPECTED],
    /// Of the arguments of those that it looks at.
    pub parts: [Types; 2],
    /// By how much its first operand has fallen short of [`Seen::AMPLE_SIZE`], if that was an array.
    shortfall: u8,
    pub has_negative: bool,
    /// Whether it has given a big integer.
    pub overflows: bool,
    pub trust: Trust,
    /// These two start again whenever it is compiled.
    pub exits: u8,
    has_news: bool,
}

impl Seen {
    const USUAL: Types = Types(Types::TERM.0 & !Types::ATTRIBUTED.0);

    const AMPLE_SIZE: usize = 16;

    /// No array that it has met as its first operand had fewer elements.
    pub fn least_size(&self) -> usize {
        Seen::AMPLE_SIZE - usize::from(self.shortfall)
    }

    /// This, with all that is not rare.
    fn widened(self) -> Seen {
        let stays = self.stays.max(1);
        let fails = self.fails.max(1);
        Seen {
            count: self.count.max(stays + fails + 1),
            stays,
            fails,
            operands: self.operands.map(|own| own | Seen::USUAL),
            parts: self.parts.map(|own| own | Seen::USUAL),
            trails: self.trails.max(1),
            shortfall: Seen::AMPLE_SIZE as u8,
            has_negative: true,
            ..self
        }
    }

    pub fn wary(self) -> Seen {
        Seen { trust: self.trust.max(Trust::Wary), ..self.widened() }
    }

    /// What may be kept for the next time that it is compiled. Since the last, only exits have added to its counts.
    pub fn aged(self) -> Seen {
        let is_baffling = self.exits >= TELLING_EXITS && !self.has_news;
        let (stays, fails) = (self.stays.min(1), self.fails.min(1));
        let jumps = (self.count - self.stays - self.fails).min(1);
        let aged =
            Seen { count: stays + fails + jumps, stays, fails, binds: 0, trails: self.trails.min(1), ..self };
        match self.trust {
            _ if !is_baffling => aged,
            Trust::Full => aged.wary(),
            Trust::Wary | Trust::None => Seen { trust: Trust::None, ..aged },
        }
    }

    #[inline(always)]
    fn count_run(&mut self, [stays, fails, binds, trails]: [bool; 4], overflows: bool) {
        let earlier = if stays {
            self.stays
        } else if fails {
            self.fails
        } else {
            self.count - self.stays - self.fails
        };
        self.has_news |= earlier == 0 || trails && self.trails == 0 || overflows && !self.overflows;
        self.overflows |= overflows;
        if self.count < MOST_COUNT {
            self.count += 1;
            self.stays += u32::from(stays);
            self.fails += u32::from(fails);
            self.binds += u32::from(binds);
            self.trails += u32::from(trails);
        }
    }

    pub fn start_again(&mut self) {
        (self.exits, self.has_news) = (0, false);
    }

    /// This, or something false.
    pub fn garbled(self, rng: &mut Rng) -> Seen {
        let garbled = Seen { trails: rng.u32(..=self.count), binds: rng.u32(..=self.count), ..self };
        let mut some = |own: Types| Types(own.0 ^ rng.u16(..) & rng.u16(..)) & Types::TERM;
        let (operands, parts) = (self.operands.map(&mut some), self.parts.map(&mut some));
        match rng.u8(..32) {
            0 => Seen::default(),
            1 => Seen { trust: Trust::None, ..garbled },
            2 => Seen { overflows: !self.overflows, has_negative: !self.has_negative, ..garbled },
            3..6 => Seen { operands, parts, ..garbled.widened() },
            6..12 => garbled.widened(),
            _ => garbled,
        }
    }

    pub fn share(&self, times: u32) -> f32 {
        times as f32 / self.count.max(1) as f32
    }
}

/// Whether native code has no template for an instruction.
#[inline]
pub fn needs_interpreter(instruction: &Instruction) -> bool {
    use Instruction::*;
    let catches = matches!(instruction, Catch { .. } | Caught { .. } | ExitCatch { .. });
    let collects = matches!(instruction, OpenBag | AddToBag { .. } | CloseBag { .. });
    let calls_term = matches!(
        instruction,
        CallGoal { .. }
            | CallPassing { .. }
            | CallUnwrapped { .. }
            | CallTransparent { .. }
            | CallLoop { .. }
    );
    let is_rare = matches!(instruction, CallOut { .. } | SoftCut { .. } | Qualify { .. });
    catches
        || collects
        || calls_term
        || is_rare
        || matches!(instruction, CallBuiltin { .. } | CallClauses { .. })
}

/// Shows each operand that holds a term as an instruction starts, with its position, and gives the register of its result.
#[inline(always)]
pub fn inspect(instruction: &Instruction, mut visit: impl FnMut(usize, Reg)) -> Option<Reg> {
    let (mut count, mut result, mut written, mut overwritten) =
        (0, None, None, instruction.has(Effect::Backtracks));
    instruction.for_each_operand(|_, index, operand| match (operand, index) {
        (Operand::Write(reg), None) => result = Some(reg),
        (Operand::Write(reg), Some(_)) => overwritten |= written.replace(reg).is_some(),
        (Operand::Read(reg), _) if count < INSPECTED && !overwritten && written != Some(reg) => {
            visit(count, reg);
            count += 1;
        }
        _ => {}
    });
    result
}

/// Raises something that a profile has, and returns whether that is news.
#[inline(always)]
fn learn<T: Copy + PartialEq>(known: &mut T, more: impl FnOnce(T) -> T) -> bool {
    let before = *known;
    *known = more(before);
    *known != before
}

impl<S: Services> Machine<S> {
    /// Runs the instruction at an offset of some watched code, notes what it does, and gives the next.
    pub(super) fn observe(&mut self, pc: Pc, code: usize, offset: usize) -> Pc {
        let mut all = std::mem::take(&mut self.native.watched[code].seen);
        let (seen, entry) = (&mut all[offset], self.native.watched[code].entry);
        let mut binds = false;
        let result = inspect(pc.instruction(), |position, reg| {
            let types = Types::of(&self.store, self.read(reg));
            seen.has_news |= learn(&mut seen.operands[position], |own| own | types);
            binds |= position == 0 && types.meets(Types::UNBOUND);
            if types.meets(Types::INT) && self.value(reg).int_value() < 0 {
                seen.has_news |= learn(&mut seen.has_negative, |_| true);
            } else if position == 0 && types.meets(Types::ARRAY) {
                let shortfall = Seen::AMPLE_SIZE
                    .saturating_sub(self.store.array_size(self.value(reg)).unwrap_or_default());
                seen.has_news |= learn(&mut seen.shortfall, |own| own.max(shortfall as u8));
            }
        });
        for (position, part) in self.parts_for(pc.instruction()).into_iter().enumerate() {
            seen.has_news |= part.is_some_and(|part| {
                learn(&mut seen.parts[position], |own| own | Types::of(&self.store, part))
            });
        }
        self.native.watched[code].seen = all;
        let (following, alternative, trail_top) = (pc.next(), self.fail(), self.store.trail_top());
        let result = result.filter(|_| pc.instruction().control() == Control::Next);
        let next = self.step(pc);
        let (stays, trails) = (next == following, self.store.trail_top() > trail_top);
        let overflows = stays && result.is_some_and(|reg| self.is_big(self.read(reg)));
        // A poll may have swept the code.
        if let Some(own) = self.native.watched.get_mut(code).filter(|own| own.entry == entry) {
            own.seen[offset].count_run([stays, !stays && next == alternative, binds, trails], overflows);
        }
        next
    }

    fn is_big(&self, term: Cell) -> bool {
        term.tag() == Tag::Boxed && self.store.as_float(term).is_none()
    }

    /// The arguments that an instruction is about to look at.
    #[inline]
    fn parts_for(&self, instruction: &Instruction) -> [Option<Cell>; 2] {
        let store = &self.store;
        let halves = |list| store.split_list(list).map_or([None; 2], |both| both.map(Some));
        match *instruction {
            Instruction::Member { list, .. } => halves(self.value(list)),
            Instruction::MemberOn { to, .. } => halves(self.choice_at(self.choice).saved(to.0.into())),
            // Putting a row back where it is counts as no look at the old one.
            Instruction::Assign { array, index, element, .. } if store.is_owned(self.value(element)) => {
                let old =
                    store.element_index(self.value(array), self.value(index)).map(|at| store.cell_at(at));
                [old.filter(|&old| old != self.value(element)), None]
            }
            Instruction::TryAlong { list, .. } => halves(self.value(list.into())),
            Instruction::TryIfAlike { part: Part { arg, offset }, .. }
            | Instruction::TryIfKey { part: Part { arg, offset }, .. } => {
                [Some(store.cell_at(self.read(arg.into()).index() + usize::from(offset))), None]
            }
            _ if let Some(Pattern { opens, position, arguments }) = Pattern::of(instruction) => {
                let first = match opens.map(|(term, functor)| (self.value(term.into()), functor)) {
                    None => self.open_args,
                    Some((term, functor)) if term.is_compound() => {
                        Some(store.open_unchecked(term)).filter(|it| it.0 == functor).map_or(0, |it| it.1)
                    }
                    Some(_) => 0,
                };
                [0, 1].map(|n| {
                    arguments[n]
                        .filter(|_| first != 0)
                        .map(|_| store.cell_at(first + usize::from(position) + n))
                })
            }
            _ => [None; 2],
        }
    }
}
