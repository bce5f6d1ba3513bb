//! Running a query on, and cleaning up after one that is cut short or given up.
//!
//! With a waker, each of these may wait, and goes on where it was when it is called again. Without one, none waits.

use std::panic::{self, AssertUnwindSafe};
use std::task::{Poll, Waker, ready};

use super::{ASYNC_SLICE, Answers, Cleanup, State};
use crate::api::{Error, Limits};
use crate::machine::Outcome;
use crate::system::Caller;

impl Answers<'_> {
    /// Runs the query on. Returns whether it only paused, which it never does with a waker.
    pub(super) fn search(&mut self, steps: u64, waker: Option<&Waker>) -> Poll<Result<bool, Error>> {
        match std::mem::replace(&mut self.state, State::Searching) {
            State::Searching | State::Answered => match ready!(self.run(steps, waker)) {
                Ok(state) => self.state = state,
                Err(error @ Error::Halt(_)) => {
                    self.state = State::Over;
                    self.close_streams();
                    return Poll::Ready(Err(error));
                }
                Err(error) => {
                    let must_end = matches!(error, Error::Interrupted) || self.is_limited();
                    let is_cut_short =
                        matches!(error, Error::Interrupted | Error::Limit(_) | Error::Panic(_));
                    self.end(Some(error), must_end, is_cut_short);
                }
            },
            State::Refused(error) => {
                self.state = State::Over;
                return Poll::Ready(Err(error));
            }
            state @ (State::Ending(_) | State::Over) => self.state = state,
        }
        self.clean_up(waker).map_ok(|()| matches!(self.state, State::Searching))
    }

    fn run(&mut self, steps: u64, waker: Option<&Waker>) -> Poll<Result<State, Error>> {
        let (engine, caller) = (&mut *self.engine, Caller { contexts: &self.contexts, waker });
        let steps = waker.map_or(steps, |_| self.yields_at.saturating_sub(engine.machine.inferences()));
        // The clock has gone on while a function of the host was waited for.
        if !engine.machine.system.host_calls.get().is_waiting() {
            self.clock.start(&mut engine.machine);
        }
        let outcome = panic::catch_unwind(AssertUnwindSafe(|| engine.run(steps, caller)));
        let outcome = ready!(outcome.unwrap_or_else(|payload| Poll::Ready(Err(Error::panic(&*payload)))));
        let m = &mut *engine.machine;
        self.clock.stop(m);
        Poll::Ready(match outcome? {
            Outcome::Answer => Ok(State::Answered),
            Outcome::Paused if let Some(waker) = waker => {
                self.yields_at = m.inferences() + ASYNC_SLICE;
                waker.wake_by_ref();
                return Poll::Pending;
            }
            Outcome::Paused => Ok(State::Searching),
            Outcome::NoMoreAnswers => Ok(State::Over),
            Outcome::Halt(status) => Err(Error::Halt(status)),
            Outcome::Exhausted(exhausted) => Err(Error::raised(m, exhausted)),
            Outcome::Exception(ball) => {
                let ball = m.store.load_regardless(&ball);
                Err(Error::thrown(m, ball))
            }
        })
    }

    pub(super) fn is_limited(&self) -> bool {
        self.engine.limits != Limits::default()
    }

    /// Gives up the search. What is left to do is [`Answers::clean_up`].
    pub(super) fn end(&mut self, error: Option<Error>, must_end: bool, closes_streams: bool) {
        let allowance = self.engine.limits.for_cleanup(must_end);
        let cleanup = Cleanup { allowance, is_fresh: true, is_in_handler: false, error, closes_streams };
        self.state = State::Ending(Box::new(cleanup));
    }

    /// If the query is ending, runs the cleanup handlers that are due, and gives the first error.
    pub(super) fn clean_up(&mut self, waker: Option<&Waker>) -> Poll<Result<(), Error>> {
        while let State::Ending(cleanup) = &mut self.state {
            let m = &mut *self.engine.machine;
            if !std::mem::replace(&mut cleanup.is_in_handler, true) {
                if !m.start_next_handler() {
                    break;
                } else if std::mem::take(&mut cleanup.is_fresh) {
                    self.clock = cleanup.allowance.impose(m);
                }
            }
            let outcome = ready!(self.run(u64::MAX, waker));
            if let State::Ending(cleanup) = &mut self.state
                && !cleanup.follow(outcome.err())
            {
                break;
            }
        }
        let State::Ending(cleanup) = &mut self.state else { return Poll::Ready(Ok(())) };
        let (error, closes_streams) = (cleanup.error.take(), cleanup.closes_streams);
        self.state = State::Over;
        if closes_streams {
            self.close_streams();
        }
        Poll::Ready(error.map_or(Ok(()), Err))
    }

    pub(super) fn abandon(&mut self, must_end: bool, waker: Option<&Waker>) -> Poll<Result<(), Error>> {
        match self.state {
            State::Searching => self.end(None, must_end, true),
            State::Answered if self.engine.machine.has_alternatives() => self.end(None, must_end, false),
            State::Answered | State::Refused(_) => self.state = State::Over,
            State::Ending(_) | State::Over => {}
        }
        self.clean_up(waker)
    }

    /// A query that is cut short may be just before a cleanup handler is set up, or in the middle of one.
    fn close_streams(&mut self) {
        self.engine.machine.system.streams.return_to(self.streams);
    }
}

impl Cleanup {
    /// Takes in the end of a handler. Returns whether the others may still run.
    fn follow(&mut self, error: Option<Error>) -> bool {
        self.is_in_handler = false;
        let (Some(error), allowance) = (error, self.allowance) else { return true };
        let next = match error {
            Error::Halt(_) => None,
            Error::Interrupted if allowance == Limits::default() => Some(allowance.for_cleanup(true)),
            Error::Limit(_) | Error::Interrupted => allowance.halved(),
            _ => Some(allowance),
        };
        self.closes_streams |= self.error.is_none();
        self.error.get_or_insert(error);
        let Some(next) = next else { return false };
        (self.is_fresh, self.allowance) = (next != allowance, next);
        true
    }
}
