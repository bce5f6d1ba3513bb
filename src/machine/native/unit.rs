//! Units: the native code of some predicates, which forks share. A machine adopts one while all that it assumes holds
//! there, and retires it afterwards.

use std::sync::atomic::AtomicU32;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use foldhash::HashMap;

use super::back::{self, Executable};
use super::flow::Flow;
use super::profile::Seen;
use super::translate::{self, Action, Place, Plan, Twin};
use super::watched::Status;
use super::{Native, Tier};
use crate::code::{Instruction, PredicateId};
use crate::db::Compiled;
use crate::machine::stack::{choice, frame};
use crate::machine::{Machine, Pc, Services};
use crate::term::BitSet;

const PAGE: usize = 4096;

struct Member {
    compiled: Weak<Compiled>,
    seen: Box<[Seen]>,
    generation: u8,
}

pub struct Unit {
    code: Executable,
    /// One for each twin.
    instructions: Box<[Instruction]>,
    twins: Box<[Twin]>,
    members: Box<[Member]>,
    /// The calls that it assumes to be linked to a member.
    callees: HashMap<PredicateId, u16>,
    /// How many instructions it was made from.
    pub size: usize,
}

impl Unit {
    fn bytes(&self) -> usize {
        let profiles: usize = self.members.iter().map(|member| size_of_val(&*member.seen)).sum();
        self.code.len().next_multiple_of(PAGE)
            + size_of_val(&*self.instructions)
            + size_of_val(&*self.twins)
            + profiles
    }

    pub fn code_bytes(&self) -> usize {
        self.code.len()
    }

    fn is_alive(&self) -> bool {
        self.members.iter().all(|member| member.compiled.strong_count() > 0)
    }
}

/// What an engine and its forks share.
#[derive(Default)]
pub struct Pool {
    /// By the address of each member's code.
    units: Mutex<HashMap<usize, Arc<Unit>>>,
    /// How many samples have been taken since the last session, and how many sessions in a row have
    /// compiled nothing.
    pub samples: AtomicU32,
    pub disappointments: AtomicU32,
}

impl Pool {
    fn units(&self) -> MutexGuard<'_, HashMap<usize, Arc<Unit>>> {
        self.units.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn is_empty(&self) -> bool {
        self.units().is_empty()
    }

    fn add(&self, unit: &Arc<Unit>) {
        let mut units = self.units();
        if units.len() + unit.members.len() > units.capacity() {
            units.retain(|_, own| own.is_alive());
            let room = units.len();
            units.reserve(room);
        }
        units.extend(unit.members.iter().map(|member| (member.compiled.as_ptr().addr(), unit.clone())));
    }

    fn remove(&self, unit: &Arc<Unit>) {
        let mut units = self.units();
        for address in unit.members.iter().map(|member| member.compiled.as_ptr().addr()) {
            if units.get(&address).is_some_and(|own| Arc::ptr_eq(own, unit)) {
                units.remove(&address);
            }
        }
    }
}

/// A unit in one machine.
pub struct Adopted {
    pub unit: Arc<Unit>,
    /// For each member, its position among the watched, and its entry.
    pub members: Box<[(usize, Pc)]>,
    /// What its exits have cost, in instructions that were watched.
    pub lost: u64,
    /// The count of inferences when that was last zero.
    pub since: u64,
}

impl Adopted {
    pub fn key(&self) -> usize {
        self.unit.instructions.as_ptr().addr()
    }

    #[inline]
    pub fn twin_at(&self, pc: Pc) -> Option<Twin> {
        self.unit.twins.get(pc.address().checked_sub(self.key())? / size_of::<Instruction>()).copied()
    }

    #[inline]
    pub fn original(&self, place: Place) -> Pc {
        self.members[usize::from(place.member)].1.skip(place.offset as usize)
    }

    /// Each twin that assumes nothing, and its place.
    fn entries(&self) -> impl Iterator<Item = (Pc, Place)> {
        let all = self.unit.twins.iter().enumerate().filter(|it| it.1.is_entry);
        all.map(|(at, twin)| (Pc::start_of(&self.unit.instructions).skip(at), twin.place))
    }
}

impl<S: Services> Machine<S> {
    /// Compiles watched code as one unit, and adopts that. An instruction is hot if it has been seen so often.
    pub(super) fn compile_unit(&mut self, codes: &[usize], hot: u32) {
        let Tier { watched, rng, mode, .. } = &mut self.native;
        let mut guess = |seen: &Seen| if *mode == Native::Erratic { seen.garbled(rng) } else { *seen };
        let profiles = Vec::from_iter(
            codes.iter().map(|&code| Vec::from_iter(watched[code].seen.iter().map(&mut guess))),
        );
        let erratic = (*mode == Native::Erratic).then(|| rng.fork());
        let (mut members, mut accepted) = (Vec::new(), Vec::new());
        for (&own, seen) in codes.iter().zip(&profiles) {
            let (watched, size) = (&self.native.watched[own], seen.iter().filter(|it| it.count > 0).count());
            let is_entered_midway = watched.is_entered_midway || seen[0].count == 0;
            if let Some(flow) =
                Flow::of(&watched.compiled.code, seen).filter(|_| self.links.is_current(watched.entry))
            {
                members.push(translate::Member {
                    code: &watched.compiled.code,
                    seen,
                    flow,
                    size,
                    is_entered_midway,
                });
                accepted.push(own);
            }
        }
        let numbers: HashMap<usize, u16> = accepted.iter().copied().zip(0..).collect();
        let calls = accepted.iter().flat_map(|&code| self.callees_of(code));
        let calls = calls.filter_map(|(predicate, callee)| Some((predicate, *numbers.get(&callee)?)));
        let callees = calls.filter(|it| members[usize::from(it.1)].seen[0].count > 0).collect();
        let (size, layout) = (members.iter().map(|member| member.size).sum(), &Self::native_layout());
        let plan = Plan { members, callees: &callees, hot, layout, store: &self.store, erratic };
        let translation = translate::translate(&plan).filter(|(_, twins)| !twins.is_empty());
        codes.iter().for_each(|&code| self.native.watched[code].status = Status::Refused);
        let Some((mut graph, twins)) = translation else { return };

        let mut instructions: Box<[Instruction]> = twins.iter().map(|_| Instruction::Stop).collect();
        let Some((code, versions, leave)) = back::assemble(&mut graph, layout, instructions.as_ptr().addr())
        else {
            self.native.mode = Native::Off;
            return;
        };
        for (instruction, twin) in instructions.iter_mut().zip(&twins) {
            let address = twin.version.map_or(leave, |version| versions[version.0 as usize]);
            *instruction = match twin.action {
                Action::Execute { predicate, arity } => Instruction::Execute { predicate, arity },
                _ => Instruction::Twin { is_start: twin.is_start, address },
            };
        }
        let member = |&code: &usize| {
            let own = &mut self.native.watched[code];
            own.seen.iter_mut().for_each(Seen::start_again);
            Member {
                compiled: Arc::downgrade(&own.compiled),
                seen: own.seen.clone(),
                generation: own.generation,
            }
        };
        let members = accepted.iter().map(member).collect();
        let unit = Arc::new(Unit { code, instructions, twins: twins.into(), members, callees, size });
        self.native.counts.units += 1;
        if accepted.iter().all(|&code| self.is_shared(&self.native.watched[code].compiled)) {
            self.native.pool.add(&unit);
        }
        self.take_on(unit, &accepted);
    }

    /// Whether the database keeps some code, so that forks run the very same.
    pub(super) fn is_shared(&self, compiled: &Arc<Compiled>) -> bool {
        let found = self.db.resolve(compiled.code.module, compiled.code.functor);
        found.is_some_and(|(_, predicate)| predicate.clauses().code.holds(compiled))
    }

    /// Adopts the unit that has been compiled for some code already, if it is right here. No term may be half built.
    pub(super) fn adopt_unit_of(&mut self, code: usize) -> Option<()> {
        let unit =
            self.native.pool.units().get(&Arc::as_ptr(&self.native.watched[code].compiled).addr())?.clone();
        let members: Vec<Arc<Compiled>> =
            unit.members.iter().map(|it| it.compiled.upgrade()).collect::<Option<_>>()?;
        members
            .iter()
            .all(|compiled| self.is_shared(compiled) && self.db.is_as_assumed(compiled))
            .then_some(())?;
        for (&predicate, &member) in &unit.callees {
            // Once that is known, linking has nothing to load.
            let key = self.db.key(predicate);
            self.db
                .resolve(key.module, key.functor)
                .filter(|it| it.1.clauses().code.holds(&members[usize::from(member)]))?;
            self.link(predicate).ok()?;
        }
        let mut codes = Vec::new();
        for compiled in members {
            let entry = self.links.hold(compiled);
            codes.push(self.spot(entry)?.0);
        }
        let is_free =
            |&code: &usize| matches!(self.native.watched[code].status, Status::New | Status::Interpreted);
        (codes.iter().all(is_free) && self.suits(&unit, |member| self.native.watched[codes[member]].entry))
            .then_some(())?;
        for (&code, member) in codes.iter().zip(&unit.members) {
            let own = &mut self.native.watched[code];
            (own.seen, own.generation) = (member.seen.clone(), member.generation);
        }
        self.take_on(unit, &codes);
        Some(())
    }

    /// Whether all that a unit assumes holds, given the entry of each member.
    fn suits(&self, unit: &Unit, entry: impl Fn(usize) -> Pc) -> bool {
        let link = |predicate| self.links.entry(predicate).map(|own| self.native.original(own));
        (0..unit.members.len()).all(|member| self.links.is_current(entry(member)))
            && unit.callees.iter().all(|(&predicate, &member)| link(predicate) == Some(entry(member.into())))
    }

    fn take_on(&mut self, unit: Arc<Unit>, codes: &[usize]) {
        let (since, tier) = (self.inferences(), &mut self.native);
        let members = codes.iter().map(|&code| (code, tier.watched[code].entry)).collect();
        let adopted = Adopted { unit, members, lost: 0, since };
        codes.iter().for_each(|&code| tier.watched[code].status = Status::Native(adopted.key()));
        for (twin, place) in adopted.entries() {
            tier.entries.insert(adopted.original(place), twin);
            if place.offset == 0 {
                self.links.redirect(adopted.original(place), Some(twin));
            }
        }
        tier.bytes += adopted.unit.bytes();
        tier.counts.bytes += adopted.unit.code.len();
        tier.units.insert(adopted.key(), adopted);
    }

    /// Retires the units whose assumptions have failed, and gives what an instruction has become.
    #[cold]
    pub(super) fn review_units(&mut self, pc: Pc) -> Pc {
        self.links.is_shaken = false;
        let failed =
            self.native.units.values().filter(|own| !self.suits(&own.unit, |member| own.members[member].1));
        let failed = Vec::from_iter(failed.map(Adopted::key));
        self.retire(&failed, pc)
    }

    /// Retires a unit that a better one is to replace, here and in forks that have yet to adopt it.
    pub(super) fn supersede(&mut self, key: usize, pc: Pc) -> Pc {
        self.native.units.get(&key).into_iter().for_each(|own| self.native.pool.remove(&own.unit));
        self.retire(&[key], pc)
    }

    /// Leaves no twin of some units anywhere, and gives what an instruction has become. No native code may be running.
    fn retire(&mut self, keys: &[usize], pc: Pc) -> Pc {
        if keys.is_empty() {
            return pc;
        }
        let mut retired = Vec::from_iter(keys.iter().filter_map(|key| self.native.units.remove(key)));
        retired.sort_by_key(Adopted::key);
        for adopted in &retired {
            for (_, place) in adopted.entries() {
                self.native.entries.remove(&adopted.original(place));
            }
            for &(code, entry) in &adopted.members {
                self.native.watched[code].status = Status::New;
                self.links.redirect(entry, None);
            }
            self.native.bytes -= adopted.unit.bytes();
            self.native.counts.bytes -= adopted.unit.code.len();
        }
        let original = |pc: Pc| {
            let unit = retired[..retired.partition_point(|it| it.key() <= pc.address())].last();
            unit.and_then(|unit| Some(unit.original(unit.twin_at(pc)?.place))).unwrap_or(pc)
        };
        self.replace_addresses(original);
        original(pc)
    }

    fn replace_addresses(&mut self, replacement: impl Fn(Pc) -> Pc) {
        let replace = |machine: &mut Self, record: usize, field: usize| {
            machine.poke(record - field, replacement(machine.pc_field(record, field)).to_cell());
        };
        let (levels, mut frames) =
            (Vec::from_iter(self.choices().map(|it| it.level)), BitSet::new(self.stack_top()));
        let firsts = Vec::from_iter(levels.iter().map(|&level| self.field(level, choice::FRAME)));
        for mut top in firsts.into_iter().chain([self.frame]) {
            while top != 0 && frames.insert(top) {
                replace(self, top, frame::CONTINUATION);
                top = self.field(top, frame::PARENT);
            }
        }
        for level in levels {
            [choice::ALTERNATIVE, choice::CONTINUATION]
                .into_iter()
                .for_each(|field| replace(self, level, field));
        }
        (self.continuation, self.query.next) = (replacement(self.continuation), replacement(self.query.next));
    }

    /// Lets go of all that refers to the machine's code, before that is swept. What is shared can be adopted again.
    pub(in crate::trusted::machine) fn forget_native_code(&mut self) {
        self.retire(&Vec::from_iter(self.native.units.keys().copied()), Pc::stop());
        let tier = &mut self.native;
        tier.session.take().into_iter().for_each(|session| session.report(&tier.pool, false));
        (tier.entries, tier.watched, tier.spots, tier.debtor, tier.samples, tier.bytes) = Default::default();
        tier.pool.units().retain(|_, unit| unit.is_alive());
    }
}
