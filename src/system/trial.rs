//! What a fork has that tries a goal for its base, and gives up at the first effect.

use std::sync::Arc;
use std::time::Duration;

use crate::error::{Exception, Raised};
use crate::platform::clock::Instant;

pub struct Trial {
    /// Whether each built-in is free of effects, by `BuiltinId`.
    pub allowed: Arc<[bool]>,
    /// The start and the length of the `sleep/1` that it has paused in.
    pub nap: Option<(Instant, Duration)>,
}

impl Trial {
    /// Nothing catches it.
    pub fn giving_up() -> Exception {
        Raised::Halt(0).into()
    }
}
