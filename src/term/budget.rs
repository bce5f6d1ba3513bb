//! What a computation may still spend: one memory account, inferences, a deadline and an interrupt.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicIsize, Ordering};
use std::time::Duration;

use super::{Alarms, Backing};
use crate::platform::clock::{self, Instant};

/// How many small steps of a built-in, such as visiting a cell or writing a byte, count as one inference.
const STEPS_PER_INFERENCE: usize = 64;

/// About how long such a step takes.
const NANOSECONDS_PER_STEP: u128 = 4;

/// Why a computation cannot go on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exhausted {
    Memory,
    Inferences,
    Time,
    Interrupted,
    /// One of the program's own limits is due.
    Alarm,
}

/// The host's limit on the memory of one query.
#[derive(Clone, Copy)]
pub struct Quota {
    /// The bytes that the query is not charged for.
    pub exempt: usize,
    pub bytes: usize,
}

/// A counter that reading a term can lower. It is atomic only so that threads can share an idle engine.
#[derive(Default)]
#[repr(transparent)]
pub struct Fuel(AtomicIsize);

impl Fuel {
    #[inline(always)]
    pub fn get(&self) -> isize {
        self.0.load(Ordering::Relaxed)
    }

    #[inline(always)]
    pub fn set(&self, value: isize) {
        self.0.store(value, Ordering::Relaxed);
    }

    #[inline(always)]
    pub fn get_mut(&mut self) -> &mut isize {
        self.0.get_mut()
    }
}

pub struct Budget {
    /// How many more inferences may be made before the machine polls.
    pub fuel: Fuel,
    /// All the fuel that has been handed out.
    pub granted: u64,
    /// The count of inferences that may not be passed.
    pub last_inference: u64,
    /// The most bytes that the engine may hold.
    pub memory_limit: usize,
    pub backing: Backing,
    pub quota: Option<Quota>,
    /// Bytes held outside the store: stacks, clauses, code and findall results. The machine counts them
    /// afresh now and then, and `Store::charge` adds to them in between.
    pub outside: usize,
    pub alarms: Alarms,
    pub deadline: Option<Instant>,
    pub interrupt: Arc<AtomicBool>,
}

impl Default for Budget {
    fn default() -> Budget {
        Budget {
            fuel: Fuel::default(),
            granted: 0,
            last_inference: u64::MAX,
            memory_limit: 1 << 30,
            backing: Backing::default(),
            quota: None,
            outside: 0,
            alarms: Alarms::default(),
            deadline: None,
            interrupt: Arc::default(),
        }
    }
}

fn steps_in(time: Duration) -> usize {
    (time.as_nanos() / NANOSECONDS_PER_STEP).try_into().unwrap_or(usize::MAX)
}

impl Budget {
    /// The calls that have been made, and the work of long built-ins.
    pub fn inferences(&self) -> u64 {
        self.granted.wrapping_add_signed(-self.fuel.get() as i64)
    }

    /// Counts work that cannot stop halfway. If there was much, the next call polls.
    #[inline]
    pub fn count(&self, steps: usize) {
        if steps >= STEPS_PER_INFERENCE {
            self.count_inferences(steps / STEPS_PER_INFERENCE);
        }
    }

    #[inline]
    pub fn count_inferences(&self, inferences: usize) {
        self.fuel.set(self.fuel.get() - inferences as isize);
    }

    /// Counts bytes that were copied because a fork shares them. The engine is no larger for that, but the query has made
    /// the process so.
    #[inline]
    pub fn count_copy(&mut self, bytes: usize) {
        self.count(bytes / size_of::<u64>());
        if let Some(quota) = &mut self.quota {
            quota.exempt = quota.exempt.saturating_sub(bytes);
        }
    }

    /// Long loops call this every so many steps, so that they can be stopped.
    pub fn spend(&self, steps: usize) -> Result<(), Exhausted> {
        self.count(steps);
        self.keep_going()
    }

    /// Asks before work that cannot stop halfway, and is expected to take so long. This counts nothing.
    pub fn foresee(&self, time: Duration) -> Result<(), Exhausted> {
        self.keep_going()?;
        if (steps_in(time) / STEPS_PER_INFERENCE) as u64 > self.last_inference - self.inferences() {
            Err(Exhausted::Inferences)
        } else if self.deadline.is_some_and(|end| time > end.saturating_duration_since(clock::now())) {
            Err(Exhausted::Time)
        } else {
            Ok(())
        }
    }

    pub fn count_time(&self, time: Duration) {
        self.count(steps_in(time));
    }

    /// An interrupt is reported once.
    pub fn keep_going(&self) -> Result<(), Exhausted> {
        let obstacle = self.obstacle();
        if obstacle == Some(Exhausted::Interrupted) {
            self.interrupt.store(false, Ordering::Relaxed);
        }
        obstacle.map_or(Ok(()), Err)
    }

    /// What [`Budget::keep_going`] would report.
    pub fn obstacle(&self) -> Option<Exhausted> {
        if self.interrupt.load(Ordering::Relaxed) {
            Some(Exhausted::Interrupted)
        } else if self.inferences() > self.last_inference {
            Some(Exhausted::Inferences)
        } else if self.deadline.is_some_and(|deadline| clock::now() >= deadline) {
            Some(Exhausted::Time)
        } else {
            self.alarms.due(self.inferences()).map(|_| Exhausted::Alarm)
        }
    }

    /// Whether anything could end a wait, in which no inference is made.
    pub fn can_stop_a_wait(&self) -> bool {
        self.deadline.is_some() || !self.alarms.0.is_empty() || Arc::strong_count(&self.interrupt) > 1
    }

    /// The engine's own limit, or the system's if that has turned out to be lower.
    pub fn engine_limit(&self) -> usize {
        self.memory_limit.min(self.backing.limit())
    }

    /// The host's limit, if memory would run into it before the engine's own.
    pub fn binding_quota(&self) -> Option<Quota> {
        self.quota.filter(|quota| quota.exempt.saturating_add(quota.bytes) <= self.engine_limit())
    }

    /// The most bytes that the account may show.
    pub fn ceiling(&self) -> usize {
        self.binding_quota().map_or(self.engine_limit(), |quota| quota.exempt + quota.bytes)
    }

    /// The size of the limit that memory would run into.
    pub fn capacity(&self) -> usize {
        self.binding_quota().map_or(self.engine_limit(), |quota| quota.bytes)
    }
}
