//! When to compile, and what.
//!
//! A sample is a poll by the interpreter, or one in so many of its turns to native code. Enough of them start a
//! *session*, in which instructions run one at a time and are watched. When that has stopped showing anything new, what
//! it has seen is compiled.

use std::sync::atomic::Ordering::Relaxed;

use foldhash::HashMap;

use super::Native;
use super::profile::{Seen, needs_interpreter};
use super::translate::Place;
use super::unit::Pool;
use super::watched::Status;
use crate::code::Instruction;
use crate::machine::{Machine, Pc, Services};
use crate::platform::clock;

/// How many samples start a session. That doubles whenever one compiles nothing, and is then at least so many for each
/// stretch of that session.
const PATIENCE: u32 = 12;
const STRETCH: u64 = 2000;
/// Backtracking makes few inferences, so a sample that was long in coming counts for several.
const MICROSECONDS_PER_SAMPLE: u128 = 200;
const HEAVIEST_SAMPLE: u128 = 6;
/// A machine with fewer is likely to be done before it could gain anything.
const FIRST_SAMPLE: u64 = 3;
/// Native code takes at most this part of the memory that is left, given that a unit may be so large.
const MEMORY_SHARE: usize = 4;
const LARGE_UNIT_BYTES: usize = 64 << 10;

/// Costs are counted in instructions that run one at a time. These are that of compiling, for a unit and for each byte of
/// its code; that of an exit; and the most that the way back from one may take.
const UNIT_COST: u64 = 6000;
const BYTE_COST: u64 = 3;
const EXIT_COST: u64 = 4;
const CREDIT: u32 = 256;

/// A session ends once it has shown nothing new for so many instructions, and for so many more for each that it has seen.
const QUIET: u64 = 1500;
const QUIET_FOR_EACH: u64 = 12;
const LONGEST_SESSION: u64 = 1 << 20;
/// A program that keeps making new code would never stop showing it.
const LARGEST_SESSION: u64 = 8000;

/// Going from one tier to the other costs about what native code saves on so many instructions.
const CROSSING_COST: i64 = 7;
/// An instruction is hot if it has had this part of all that is compiled with it.
const HOT_SHARE: u64 = 400;
/// A unit gets no more members once it has this many instructions, since compiling each takes about a kilobyte.
const FULL_UNIT: usize = 600;
/// A unit with little code is compiled again with its new callers.
const SMALL_UNIT_BYTES: usize = 48 << 10;
/// How often some code is compiled again because of its exits.
const LAST_GENERATION: u8 = 5;

#[derive(Default)]
pub struct Session {
    steps: u64,
    latest_news: u64,
    size: u64,
    /// How many instructions of each watched code have run, less the cost of those that the interpreter has to.
    gains: HashMap<usize, i64>,
    /// How often control has gone from one code to another. `None` is the machine's own.
    crossings: HashMap<[Option<usize>; 2], i64>,
    /// The code that is running, with what it has gained since it began to.
    running: (Option<usize>, i64),
}

impl Session {
    fn turn_to(&mut self, code: Option<usize>) {
        let (earlier, gain) = std::mem::replace(&mut self.running, (code, 0));
        *self.crossings.entry([earlier, code]).or_default() += 1;
        earlier.into_iter().for_each(|earlier| *self.gains.entry(earlier).or_default() += gain);
    }

    fn count(&mut self, code: Option<usize>, instruction: &Instruction) {
        if code != self.running.0 {
            self.turn_to(code);
        }
        self.steps += 1;
        self.running.1 += match instruction {
            Instruction::Builtin { .. } => -2,
            _ if needs_interpreter(instruction) => -2 * CROSSING_COST,
            _ => 1,
        };
    }

    /// For each of some codes, the first of those that control has gone to and from without leaving them.
    fn clusters<T>(&self, codes: &HashMap<usize, T>) -> HashMap<usize, usize> {
        let mut firsts: HashMap<usize, usize> = codes.keys().map(|&code| (code, code)).collect();
        let pairs = Vec::from_iter(self.crossings.keys().filter_map(|&[from, to]| from.zip(to)));
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for (from, to) in &pairs {
                if let (Some(&a), Some(&b)) = (firsts.get(from), firsts.get(to))
                    && a != b
                {
                    firsts.extend([(*from, a.min(b)), (*to, a.min(b))]);
                    has_changed = true;
                }
            }
        }
        firsts
    }

    /// Says how long the next is to wait.
    pub fn report(&self, pool: &Pool, is_fruitful: bool) {
        let more =
            pool.disappointments.load(Relaxed).saturating_add(1).max((1 + self.steps / STRETCH).ilog2());
        pool.disappointments.store(if is_fruitful { 0 } else { more }, Relaxed);
    }

    fn is_over(&self) -> bool {
        self.steps > LONGEST_SESSION.min(self.latest_news + QUIET + QUIET_FOR_EACH * self.size)
            || self.size > LARGEST_SESSION
    }
}

impl<S: Services> Machine<S> {
    /// Gives the instruction to go on with after a poll.
    pub(in crate::trusted::machine) fn after_poll(&mut self, next: Pc) -> Pc {
        if self.native.mode == Native::Off || !self.allows_native() {
            return next;
        }
        // A loop by failure may never make a call.
        self.set_alternative(self.choice, self.lead_back(self.fail()));
        let back = self.lead_back(next);
        self.take_sample();
        self.native.observed = next;
        if back == next && self.is_watching() { Pc::observe() } else { back }
    }

    /// Notes that the interpreter has been running.
    pub(super) fn take_sample(&mut self) {
        let (can_afford, tier) = (self.can_afford_unit(), &mut self.native);
        if tier.mode != Native::Hot || tier.session.is_some() || tier.credit > 0 {
            return;
        }
        let now = clock::now();
        let waited = tier.sampled_at.replace(now).map_or(0, |before| now.duration_since(before).as_micros());
        let weight = 1 + (waited / MICROSECONDS_PER_SAMPLE).min(HEAVIEST_SAMPLE - 1) as u32;
        tier.samples += 1;
        if tier.samples < FIRST_SAMPLE || !can_afford {
            return;
        }
        // A deep stack makes it dearer to retire a unit.
        let patience =
            (PATIENCE << tier.pool.disappointments.load(Relaxed).min(20)) + (self.frame >> 12) as u32;
        if tier.pool.samples.fetch_add(weight, Relaxed) >= patience {
            tier.pool.samples.store(0, Relaxed);
            tier.session = Some(Box::default());
        } else if tier.samples.is_power_of_two() && !tier.pool.is_empty() {
            (tier.credit, tier.debtor) = (CREDIT, None);
        }
    }

    fn can_afford_unit(&self) -> bool {
        self.native.bytes + LARGE_UNIT_BYTES < self.store.headroom() / MEMORY_SHARE
    }

    /// Follows an exit, which is the fault of a unit and perhaps of one of its instructions, or of nobody.
    pub(super) fn note_exit(&mut self, unit: Option<usize>, blamed: Option<(usize, usize)>) {
        let tier = &mut self.native;
        (tier.credit, tier.debtor, tier.is_curious) = (CREDIT, unit, tier.mode != Native::Hot);
        if let Some(unit) = unit.and_then(|key| tier.units.get_mut(&key)) {
            tier.counts.exits += 1;
            unit.lost += EXIT_COST;
        }
        if let Some((code, offset)) = blamed {
            let exits = &mut tier.watched[code].seen[offset].exits;
            *exits = exits.saturating_add(1);
            tier.is_curious |= *exits < u8::MAX / 4;
        }
    }

    /// Runs an instruction and notes what it does. Gives the next, as a twin if it has one.
    pub(super) fn watch_one(&mut self, pc: Pc) -> Pc {
        let spot = self.spot(pc).filter(|it| self.native.watched[it.0].status != Status::Refused);
        if let Some(session) = &mut self.native.session {
            session.count(spot.map(|it| it.0), pc.instruction());
        }
        let Some((code, offset)) = spot else {
            self.native.credit = self.native.credit.saturating_sub(CREDIT / 16);
            let next = self.step(pc);
            return self.lead_back(next);
        };
        let is_settled = self.native.mode == Native::Hot && self.native.watched[code].status != Status::New;
        if !is_settled && self.compile_if_due(code) && self.lead_back(pc) != pc {
            return self.lead_back(pc);
        }
        let (status, count) =
            (self.native.watched[code].status, self.native.watched[code].seen[offset].count);
        let is_curious = count == 0 || self.native.session.is_some() || self.native.is_curious;
        let mut next = if is_curious { self.observe(pc, code, offset) } else { self.step(pc) };
        let tier = &mut self.native;
        tier.credit =
            tier.credit.saturating_sub(if let Status::Native(_) = status { 1 } else { CREDIT / 32 });
        if let Some(session) = &mut tier.session {
            session.size += u64::from(count == 0);
            session.latest_news = if count == 0 { session.steps } else { session.latest_news };
            if session.is_over() {
                next = self.end_session(next);
            }
        } else if let Some(key) = tier.debtor {
            next = self.charge_unit(key, next);
        }
        self.lead_back(next)
    }

    /// Returns whether the code has become native.
    fn compile_if_due(&mut self, code: usize) -> bool {
        if !self.can_afford_unit() {
            return false;
        }
        let own = &mut self.native.watched[code];
        if own.status == Status::New {
            own.status = Status::Interpreted;
            if self.adopt_unit_of(code).is_some() {
                return true;
            }
        }
        let tier = &mut self.native;
        match (tier.watched[code].status, tier.mode) {
            (Status::Interpreted, Native::Always) => {
                tier.watched[code].seen.iter_mut().for_each(|seen| *seen = seen.wary());
                self.compile_unit(&[code], u32::MAX);
            }
            (Status::Interpreted, Native::Erratic) if tier.rng.u8(..24) == 0 => {
                let hot = [0, 0, 2, u32::MAX][tier.rng.usize(..4)];
                let mut group = Vec::new();
                self.gather(&mut group, code, &mut |machine, own| {
                    machine.native.watched[own].status == Status::Interpreted
                });
                self.compile_unit(&group, hot);
            }
            _ => return false,
        }
        true
    }

    /// Counts an instruction that a unit has left to be watched. If that has cost what compiling it again would, it is.
    fn charge_unit(&mut self, key: usize, pc: Pc) -> Pc {
        let (inferences, tier) = (self.inferences(), &mut self.native);
        let Some(own) = tier.units.get_mut(&key) else { return pc };
        let generation = own.members.iter().map(|it| tier.watched[it.0].generation).max().unwrap_or_default();
        let cost = if tier.mode == Native::Erratic {
            100
        } else {
            UNIT_COST + BYTE_COST * own.unit.code_bytes() as u64
        };
        own.lost += 1;
        if own.lost < cost << generation {
            return pc;
        } else if generation >= LAST_GENERATION && inferences.wrapping_sub(own.since) > 4 * own.lost {
            (own.lost, own.since) = (0, inferences);
            return pc;
        }
        let size = own.unit.size as u64;
        let (_, pc) = self.reopen(key, pc, Seen::aged);
        self.native.debtor = None;
        self.native.session =
            (self.native.mode == Native::Hot).then(|| Box::new(Session { size, ..Session::default() }));
        pc
    }

    /// Gives the members of a unit back to the interpreter, to be compiled again. Gives those and what an instruction has
    /// become.
    fn reopen(&mut self, key: usize, pc: Pc, revise: fn(Seen) -> Seen) -> (Vec<usize>, Pc) {
        let mut codes = Vec::from_iter(
            self.native.units.get(&key).into_iter().flat_map(|own| &own.members).map(|it| it.0),
        );
        let pc = self.supersede(key, pc);
        codes.retain(|&code| {
            let own = &mut self.native.watched[code];
            own.seen.iter_mut().for_each(|seen| *seen = revise(*seen));
            own.status = if own.generation < LAST_GENERATION { Status::Interpreted } else { Status::Refused };
            own.generation += 1;
            own.status == Status::Interpreted
        });
        (codes, pc)
    }

    /// Compiles what has been worth it, and gives what an instruction has become.
    #[cold]
    fn end_session(&mut self, mut pc: Pc) -> Pc {
        let Some(mut session) = self.native.session.take() else { return pc };
        session.turn_to(None);
        let mut chosen = self.worth_compiling(&session);
        let mut gains = Vec::from_iter(session.gains.iter().map(|(&code, &gain)| (code, gain)));
        gains.sort_unstable();
        // Native code that the interpreter has run all the same lacks a way in.
        for (code, _) in gains.into_iter().filter(|it| it.1 > (session.steps / 8) as i64) {
            let own = &mut self.native.watched[code];
            if let Status::Native(key) = own.status
                && own.generation < LAST_GENERATION
                && (!std::mem::replace(&mut own.is_entered_midway, true) || session.size > 0)
                && self.native.units[&key].unit.code_bytes()
                    <= SMALL_UNIT_BYTES << self.native.pool.disappointments.load(Relaxed).min(8)
            {
                let codes;
                (codes, pc) = self.reopen(key, pc, |seen| seen);
                chosen.extend(codes);
            }
        }
        session.report(&self.native.pool, !chosen.is_empty());
        // A callee that is in the same unit can be inlined.
        for (_, callee) in Vec::from_iter(chosen.iter().flat_map(|&code| self.callees_of(code))) {
            if let Status::Native(key) = self.native.watched[callee].status
                && let Some(own) =
                    self.native.units.get(&key).filter(|own| own.unit.code_bytes() <= SMALL_UNIT_BYTES)
            {
                chosen.extend(own.members.iter().map(|it| it.0));
                pc = self.supersede(key, pc);
            }
        }
        let mut left: foldhash::HashSet<usize> = chosen.iter().copied().collect();
        let counts =
            chosen.iter().flat_map(|&code| &self.native.watched[code].seen).map(|seen| u64::from(seen.count));
        let hot = (counts.sum::<u64>() / HOT_SHARE).max(2) as u32;
        // Code that forks do not share would keep them from adopting the rest.
        for is_shared in [true, false] {
            let mut unit = Vec::new();
            for &code in &chosen {
                let mut take = |machine: &Self, own: usize| {
                    machine.is_shared(&machine.native.watched[own].compiled) == is_shared && left.remove(&own)
                };
                if self.gather(&mut unit, code, &mut take) {
                    self.compile_unit(&std::mem::take(&mut unit), hot);
                }
            }
            if !unit.is_empty() {
                self.compile_unit(&unit, hot);
            }
        }
        pc
    }

    /// The code that would gain more than it loses in going between the tiers, with what gains most first.
    fn worth_compiling(&self, session: &Session) -> Vec<usize> {
        let watched = &self.native.watched;
        let is_candidate = |code: usize| {
            watched[code].status == Status::Interpreted
                && watched[code].seen.iter().any(|seen| seen.count > 1)
        };
        let mut gains: HashMap<usize, i64> =
            session.gains.iter().map(|(&code, &gain)| (code, gain)).collect();
        gains.retain(|&code, _| is_candidate(code));
        let is_native = |code: usize| matches!(watched[code].status, Status::Native(_));
        // First each alone, which counts on its neighbours, and then all those that lead to each other.
        for clusters in [gains.keys().map(|&code| (code, code)).collect(), session.clusters(&gains)] {
            let (clusters, mut before): (HashMap<usize, usize>, _) = (clusters, usize::MAX);
            while std::mem::replace(&mut before, gains.len()) > gains.len() {
                let mut net = HashMap::<usize, i64>::default();
                gains.iter().for_each(|(code, gain)| *net.entry(clusters[code]).or_default() += gain);
                let cluster = |code: Option<usize>| {
                    code.filter(|code| gains.contains_key(code)).map(|code| clusters[&code])
                };
                for (&[from, to], &times) in &session.crossings {
                    for (own, other) in
                        [(from, to), (to, from)].into_iter().filter(|it| cluster(it.0) != cluster(it.1))
                    {
                        let is_saved = cluster(other).is_some() || other.is_some_and(is_native);
                        let cost = if is_saved { -times } else { times } * CROSSING_COST;
                        cluster(own).into_iter().for_each(|own| *net.entry(own).or_default() -= cost);
                    }
                }
                gains.retain(|code, _| net[&clusters[code]] > 0);
            }
        }
        let mut chosen = Vec::from_iter(gains.keys().copied());
        chosen.sort_by_key(|code| (-gains[code], *code));
        chosen
    }

    /// Adds some code to a unit, and what that calls, as far as `take` takes them. Returns whether the unit is full.
    fn gather(
        &self,
        unit: &mut Vec<usize>,
        first: usize,
        take: &mut dyn FnMut(&Self, usize) -> bool,
    ) -> bool {
        let mut size: usize = unit.iter().map(|&own| self.native.watched[own].size()).sum();
        let mut waiting = vec![first];
        while let Some(code) = waiting.pop() {
            if !unit.contains(&code) && take(self, code) {
                unit.push(code);
                size += self.native.watched[code].size();
                if size >= FULL_UNIT || unit.len() == Place::MOST_MEMBERS {
                    return true;
                }
                waiting.extend(self.callees_of(code).into_iter().map(|it| it.1));
            }
        }
        false
    }
}
