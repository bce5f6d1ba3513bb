//! Finding out where the time goes.
//!
//! Plain code takes about as long for each call, so the time since the last sample goes to the call at which the machine
//! polls. One built-in may take as long as thousands of calls, so those are timed, and the one that makes their total
//! long enough gets it.

use std::time::Duration;

use foldhash::HashMap;

use super::backtrace::Activation;
use super::{Machine, Pc, Services};
use crate::code::BuiltinId;
use crate::platform::clock::{self, Instant};
use crate::term::{Atom, AtomMarks, Functor};

/// How much time makes a sample.
const PERIOD: Duration = Duration::from_micros(200);

/// How many frames are searched for a clause of the program.
const MOST_FRAMES: usize = 64;

/// What the machine was doing.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Activity {
    /// The innermost predicate of the program, if there was one, and what it was waiting for.
    Running(Option<(Atom, Functor)>, Option<Callee>),
    Collecting,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Callee {
    Builtin(BuiltinId),
    Library(Atom),
}

pub type Profile = HashMap<Activity, Duration>;

pub(super) struct Sampler {
    /// Those that are being taken, innermost last.
    profiles: Vec<Profile>,
    /// Since when plain code has run, if it is taken to have had no breaks.
    since: Instant,
    /// The time in built-ins that no sample has yet, and the latest of them.
    in_builtins: Duration,
    builtin: BuiltinId,
    chance: fastrand::Rng,
}

impl Sampler {
    fn add(&mut self, activity: Activity, time: Duration) {
        self.profiles.iter_mut().for_each(|profile| *profile.entry(activity).or_default() += time);
    }

    pub fn is_due(&self) -> bool {
        clock::since(self.since) >= PERIOD
    }

    pub fn is_due_for_builtin(&self) -> bool {
        self.in_builtins >= PERIOD
    }

    /// So many calls or somewhat fewer, so that the polls do not keep step with a loop.
    pub fn vary(&mut self, calls: u64) -> u64 {
        calls - self.chance.u64(..calls / 2)
    }

    /// Leaves out the time for which the machine has not run.
    pub fn resume(&mut self) {
        self.since = clock::now();
    }

    pub fn note_collection(&mut self, time: Duration) {
        self.since += time;
        self.add(Activity::Collecting, time);
    }

    pub fn mark_atoms(&self, marks: &mut AtomMarks) {
        for activity in self.profiles.iter().flat_map(Profile::keys) {
            if let Activity::Running(Some((module, functor)), _) = *activity {
                [module, functor.name()].into_iter().for_each(|name| marks.mark(name));
            }
        }
    }
}

impl<S: Services> Machine<S> {
    /// Starts a profile, within any that are being taken. Gives how many those are.
    pub fn start_profile(&mut self) -> usize {
        let sampler = self.sampler.get_or_insert_with(|| {
            let (since, chance) = (clock::now(), fastrand::Rng::with_seed(0));
            Box::new(Sampler {
                profiles: Vec::new(),
                since,
                in_builtins: Duration::ZERO,
                builtin: BuiltinId(0),
                chance,
            })
        });
        sampler.profiles.push(Profile::default());
        sampler.profiles.len() - 1
    }

    pub fn open_profiles(&self) -> usize {
        self.sampler.as_ref().map_or(0, |sampler| sampler.profiles.len())
    }

    /// Ends the profile that was started within so many, and any within that.
    pub fn end_profile(&mut self, outer: usize) -> Option<Profile> {
        let profiles = &mut self.sampler.as_mut()?.profiles;
        let profile = profiles.drain(outer.min(profiles.len())..).next();
        if profiles.is_empty() {
            self.sampler = None;
        }
        profile
    }

    #[inline(always)]
    pub(super) fn is_profiling(&self) -> bool {
        self.sampler.is_some()
    }

    /// Runs a built-in, and times it if a profile is being taken.
    #[inline(always)]
    pub(super) fn timing<T>(&mut self, id: BuiltinId, run: impl FnOnce(&mut Self) -> T) -> T {
        let start = self.is_profiling().then(clock::now);
        let result = run(self);
        if let Some(start) = start {
            self.note_builtin(id, start);
        }
        result
    }

    #[cold]
    fn note_builtin(&mut self, id: BuiltinId, start: Instant) {
        if let Some(sampler) = &mut self.sampler {
            let time = clock::since(start);
            (sampler.since, sampler.in_builtins, sampler.builtin) =
                (sampler.since + time, sampler.in_builtins + time, id);
        }
    }

    /// Follows the built-in that an instruction has run.
    #[inline(always)]
    pub(super) fn sample_builtin(&mut self, pc: Pc) {
        if let Some(sampler) = self.sampler.as_mut().filter(|it| it.is_due_for_builtin()) {
            let (time, callee) = (std::mem::take(&mut sampler.in_builtins), Callee::Builtin(sampler.builtin));
            self.sample(pc, Some(callee), time);
        }
    }

    /// Follows a call, or a return to an instruction.
    pub(super) fn sample_call(&mut self, next: Pc) {
        if let Some(sampler) = self.sampler.as_mut().filter(|it| it.is_due()) {
            let time = clock::since(sampler.since);
            sampler.since += time;
            self.sample(next, None, time);
        }
    }

    #[cold]
    fn sample(&mut self, pc: Pc, mut callee: Option<Callee>, time: Duration) {
        let is_own = |module| !self.db.is_library(module);
        let mut own = None;
        for address in self.addresses(Some(pc), 0).take(MOST_FRAMES) {
            let Some((code, _)) = self.links.locate(address.pc) else { continue };
            let inner = self.activations(address).first().map(|&Activation { functor, .. }| functor);
            // The code that selects a clause belongs to none.
            let functor = inner.or_else(|| self.db.find(code.module, code.functor).and(Some(code.functor)));
            if !is_own(code.module) {
                callee = Some(Callee::Library(code.module));
            } else if let Some(functor) = functor {
                own = Some((code.module, functor));
                break;
            }
        }
        if let Some(sampler) = &mut self.sampler {
            sampler.add(Activity::Running(own, callee), time);
        }
    }
}
