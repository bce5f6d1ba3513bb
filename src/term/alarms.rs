//! The limits that a program sets on its own goals. Each rings once, by raising an exception.

use crate::platform::clock::{self, Instant};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Alarm {
    At(Instant),
    /// Rings when the count of inferences has passed this.
    After(u64),
    Silent,
}

/// The outermost comes first.
#[derive(Default)]
pub struct Alarms(pub Vec<Alarm>);

impl Alarms {
    /// The position of the outermost alarm that is due.
    pub fn due(&self, inferences: u64) -> Option<usize> {
        self.0.iter().position(|&alarm| match alarm {
            Alarm::At(time) => clock::now() >= time,
            Alarm::After(last) => inferences > last,
            Alarm::Silent => false,
        })
    }

    /// Silences the alarm that is due and those inside it, and gives the name of its exception.
    pub fn ring(&mut self, inferences: u64) -> &'static str {
        let due = self.due(inferences).unwrap_or(self.0.len());
        let is_count = matches!(self.0.get(due), Some(Alarm::After(_)));
        self.0.truncate(due);
        self.0.push(Alarm::Silent);
        if is_count { "inference_limit_exceeded" } else { "time_limit_exceeded" }
    }

    /// The count of inferences past which the first will ring.
    pub fn last_inference(&self) -> u64 {
        let counts =
            self.0.iter().filter_map(|&alarm| if let Alarm::After(last) = alarm { Some(last) } else { None });
        counts.min().unwrap_or(u64::MAX)
    }
}
