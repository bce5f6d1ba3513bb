//! Running a query on, and cleaning up after one that is cut short or given up.

use std::panic::{self, AssertUnwindSafe};

use super::{Answers, State};
use crate::api::{Error, Limits};
use crate::machine::Outcome;

impl Answers<'_> {
    /// Runs the query on. Returns whether it only paused.
    pub(super) fn search(&mut self, steps: u64) -> Result<bool, Error> {
        match std::mem::replace(&mut self.state, State::Over) {
            State::Refused(error) => return Err(error),
            State::Over => return Ok(false),
            State::Searching | State::Answered => {}
        }
        match self.run(steps) {
            Ok(state) => self.state = state,
            Err(error) => {
                if !matches!(error, Error::Halt(_)) {
                    // The first error is the one to report.
                    _ = self.clean_up(matches!(error, Error::Interrupted) || self.is_limited());
                }
                if matches!(error, Error::Halt(_) | Error::Interrupted | Error::Limit(_) | Error::Panic(_)) {
                    self.close_streams();
                }
                return Err(error);
            }
        }
        Ok(matches!(self.state, State::Searching))
    }

    fn run(&mut self, steps: u64) -> Result<State, Error> {
        self.clock.start(&mut self.engine.machine);
        let outcome = panic::catch_unwind(AssertUnwindSafe(|| self.engine.run(steps)));
        let outcome = outcome.unwrap_or_else(|payload| Err(Error::panic(&*payload)));
        let m = &mut *self.engine.machine;
        self.clock.stop(m);
        match outcome? {
            Outcome::Answer => Ok(State::Answered),
            Outcome::Paused => Ok(State::Searching),
            Outcome::NoMoreAnswers => Ok(State::Over),
            Outcome::Halt(status) => Err(Error::Halt(status)),
            Outcome::Exhausted(exhausted) => Err(Error::raised(m, exhausted)),
            Outcome::Exception(ball) => {
                let ball = m.store.load_regardless(&ball);
                Err(Error::thrown(m, ball))
            }
        }
    }

    pub(super) fn is_limited(&self) -> bool {
        self.engine.limits != Limits::default()
    }

    /// Runs the cleanup handlers that are due, and gives the first error among them.
    fn clean_up(&mut self, must_end: bool) -> Result<(), Error> {
        let mut allowance = self.engine.limits.for_cleanup(must_end);
        let (mut result, mut is_fresh) = (Ok(()), true);
        while self.engine.machine.start_next_handler() {
            if std::mem::take(&mut is_fresh) {
                self.clock = allowance.impose(&mut self.engine.machine);
            }
            let Err(error) = self.run(u64::MAX) else { continue };
            let next = match error {
                Error::Halt(_) => None,
                Error::Interrupted if allowance == Limits::default() => Some(allowance.for_cleanup(true)),
                Error::Limit(_) | Error::Interrupted => allowance.halved(),
                _ => Some(allowance),
            };
            result = result.and(Err(error));
            let Some(next) = next else { break };
            (is_fresh, allowance) = (next != allowance, next);
        }
        result
    }

    pub(super) fn abandon(&mut self, must_end: bool) -> Result<(), Error> {
        let state = std::mem::replace(&mut self.state, State::Over);
        let (State::Searching | State::Answered) = state else { return Ok(()) };
        let result = self.clean_up(must_end);
        if matches!(state, State::Searching) || result.is_err() {
            self.close_streams();
        }
        result
    }

    /// A query that is cut short may be just before a cleanup handler is set up, or in the middle of one.
    fn close_streams(&mut self) {
        self.engine.machine.system.streams.return_to(self.streams);
    }
}
