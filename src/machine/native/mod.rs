//! The native tier: machine code for the predicates that run most.
//!
//! Native code keeps the machine's heap, trail and stack as the interpreter does. Where it leaves the address of an
//! instruction on the stack, that is a *twin*: an instruction that has the address of more native code, and that stands
//! for an *original* to all that looks at the stack. So frames of both tiers mix freely.

#![cfg_attr(not(all(feature = "native", unix, target_arch = "x86_64")), allow(dead_code))]

#[cfg_attr(not(all(feature = "native", unix, target_arch = "x86_64")), path = "absent.rs")]
mod back;
mod context;
mod flow;
mod helpers;
mod ir;
mod pacing;
mod pattern;
mod profile;
mod running;
mod translate;
mod types;
mod unit;
mod watched;

use std::any::Any;
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use fastrand::Rng;
use foldhash::HashMap;

use super::Pc;
use crate::error::Result;
use crate::platform::clock::Instant;
use context::Context;
use pacing::Session;
use unit::{Adopted, Pool};
use watched::Watched;

/// When predicates are compiled to machine code.
///
/// That takes the feature `native`, an x86-64 processor, Unix, and memory that may be executed. Without any of those,
/// every setting is as `Off`. No setting changes an answer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Native {
    /// Never.
    Off,
    /// Once they have run for long enough to repay it, and for the kinds of term that they have met.
    #[default]
    Hot,
    /// Before they first run, and for any kind of term. This is slower than `Hot`, and meant for testing.
    Always,
    /// At random, with false guesses and forced exits. This is slower still, and for testing the compiler itself.
    Erratic,
}

/// What a helper has given, or else its panic.
type Outcome = std::result::Result<Result<bool>, Box<dyn Any + Send>>;

#[derive(Clone, Copy, Default)]
pub struct NativeCounts {
    /// How many units this machine has compiled.
    pub units: u64,
    /// The size of the machine code that it is using, whichever fork has compiled that.
    pub bytes: usize,
    /// How often native code has met something that it was not compiled for.
    pub exits: u64,
}

#[repr(C)]
pub(super) struct Tier {
    context: Context,
    mode: Native,
    pool: Arc<Pool>,
    /// By the address of their twins.
    units: BTreeMap<usize, Adopted>,
    /// The twins that assume nothing, by their originals.
    entries: HashMap<Pc, Pc>,
    watched: Vec<Watched>,
    /// For an instruction that has been watched, the position of its code in that list, and its offset.
    spots: HashMap<Pc, (u32, u32)>,
    /// The position of the code that was last looked up.
    latest: usize,
    session: Option<Box<Session>>,
    /// How many more instructions may be watched on the way back to native code, and which unit has lost the way.
    credit: u32,
    debtor: Option<usize>,
    /// Whether what has been seen before is worth another look on the way.
    is_curious: bool,
    samples: u64,
    sampled_at: Option<Instant>,
    /// Counts the turns from the interpreter to native code, of which one is a sample each time that it wraps.
    turns: u8,
    /// What [`Pc::observe`] goes on with.
    observed: Pc,
    /// What a helper has left to be dealt with outside native code. The lock only lets threads share an idle machine.
    outcome: Mutex<Option<Outcome>>,
    rng: Rng,
    counts: NativeCounts,
    bytes: usize,
}

impl Tier {
    pub fn new(mode: Native) -> Tier {
        Tier::sharing(if back::IS_PRESENT { mode } else { Native::Off }, Arc::default())
    }

    fn sharing(mode: Native, pool: Arc<Pool>) -> Tier {
        let (context, units, entries, watched, spots, outcome, counts) = Default::default();
        Tier {
            context,
            mode,
            pool,
            units,
            entries,
            watched,
            spots,
            latest: 0,
            session: None,
            credit: 0,
            debtor: None,
            is_curious: false,
            samples: 0,
            sampled_at: None,
            turns: 0,
            observed: Pc::stop(),
            outcome,
            rng: Rng::with_seed(0),
            counts,
            bytes: 0,
        }
    }

    /// It finds the units of this one when it needs them.
    pub fn fork(&self) -> Tier {
        Tier::sharing(self.mode, self.pool.clone())
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }

    pub fn counts(&self) -> NativeCounts {
        self.counts
    }

    /// The instruction that a twin stands for. Any other address stands for itself, and need not be valid.
    #[inline]
    pub fn original(&self, pc: Pc) -> Pc {
        if self.units.is_empty() {
            pc
        } else {
            self.find_twin(pc).map_or(pc, |(unit, twin)| unit.original(twin.place))
        }
    }

    fn find_twin(&self, pc: Pc) -> Option<(&Adopted, translate::Twin)> {
        let (_, unit) = self.units.range(..=pc.address()).next_back()?;
        Some((unit, unit.twin_at(pc)?))
    }
}
