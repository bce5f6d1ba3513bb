//! A query that is running, and its answers one at a time.

mod goals;
mod grid;
mod running;
mod text;

use std::iter::FusedIterator;
use std::sync::Arc;

use super::limits::Clock;
use super::{Answer, Engine, Error, Term};
use crate::stream::Checkpoint;
use crate::system::Prolog;
use crate::term::Cell;
use crate::term::names::{atom, functor};

/// The answers to a query, each found only when it is asked for. An error is the last item.
///
/// Dropping it gives up the other answers, and runs the cleanup handlers that are then due. To hear of
/// their errors, [`close`](Answers::close) it.
#[derive(Debug)]
#[must_use = "a query runs only when it is asked for an answer"]
pub struct Answers<'e> {
    engine: &'e mut Engine,
    names: Arc<[String]>,
    state: State,
    /// The last answer as `[Values|Goals]`, if it had attributed variables.
    constrained: Option<Term>,
    clock: Clock,
    streams: Checkpoint,
    earlier_inferences: u64,
}

#[derive(Debug)]
enum State {
    /// It could not start, and has yet to say why.
    Refused(Error),
    Searching,
    Answered,
    Over,
}

/// What came of [`Answers::step`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Step {
    /// The next answer.
    Answer(Answer),
    /// The steps ran out first. The search can go on.
    Paused,
    /// There are no more answers.
    Done,
}

impl<'e> Answers<'e> {
    /// Searches for the next answer, and pauses after about so many inferences.
    ///
    /// # Errors
    /// As for [`Query::first`](crate::Query::first). The query is then over.
    pub fn step(&mut self, inferences: u64) -> Result<Step, Error> {
        if self.search(inferences)? {
            return Ok(Step::Paused);
        }
        let State::Answered = self.state else { return Ok(Step::Done) };
        let (m, mut has_attributes) = (&self.engine.machine, false);
        let values = Term::from_heap_noting(&m.store, m.template(), "_G", |var, _| {
            has_attributes |= var.has_attributes()
        });
        let mut answer = Answer { names: self.names.clone(), values, goals: Vec::new() };
        self.constrained = None;
        if has_attributes {
            self.constrained = self.with_goals().inspect_err(|_| _ = self.abandon(true))?;
        }
        if let Some((values, goals)) = self.constrained.as_ref().and_then(|term| term.arg(0).zip(term.arg(1)))
        {
            (answer.values, answer.goals) = (values, goals.get().inspect_err(|_| _ = self.abandon(true))?);
        }
        answer.goals.extend(self.engine.machine.is_undefined().then(|| Term::atom("undefined")));
        Ok(Step::Answer(answer))
    }

    /// Whether there may be more to come. After an answer that left no choice, there is not.
    pub fn may_have_more(&self) -> bool {
        match self.state {
            State::Refused(_) | State::Searching => true,
            State::Answered => self.engine.machine.has_alternatives(),
            State::Over => false,
        }
    }

    /// The answer that was just given, as a REPL shows it: a binding on each line, written with the engine's
    /// operators so that it reads back, or `true`. It has no full stop. Without an answer, this is `None`.
    ///
    /// The goals left on attributed variables come last, with `undefined` if the answer is. A grid is written as rows. A value of more than a
    /// million bytes is cut short, after a comment that says so.
    ///
    /// # Errors
    /// If the text is too long for the engine's memory, or writing it is interrupted.
    pub fn answer_text(&mut self) -> Result<Option<String>, Error> {
        let State::Answered = self.state else { return Ok(None) };
        let m = &mut *self.engine.machine;
        let mark = m.store.mark();
        self.clock.start(m);
        let constrained = self.constrained.as_ref().map(|term| term.to_heap(&mut m.store)).transpose();
        let text = constrained.and_then(|constrained| {
            let parts = constrained.and_then(|term| m.store.args_of(term, functor::DOT));
            let [template, goals] = parts.unwrap_or([m.template(), Cell::NIL]);
            let mut goals = m.store.list_items(goals).0;
            goals.extend(m.is_undefined().then_some(atom::UNDEFINED.cell()));
            Ok(text::answer_text(m, &self.names, template, goals)?)
        });
        self.clock.stop(m);
        m.store.release(mark);
        text.map(Some).map_err(|exception| Error::raised(m, exception))
    }

    /// The inferences that the query has made so far.
    pub fn inferences(&self) -> u64 {
        self.engine.machine.inferences() - self.earlier_inferences
    }

    /// The bytes that the engine's stacks, terms and clauses take now.
    pub fn memory(&mut self) -> usize {
        self.engine.machine.count_memory()
    }

    /// [`Engine::finish_line`], while the query is open.
    ///
    /// # Errors
    /// [`Error::Output`] if the output fails.
    pub fn finish_line(&mut self) -> Result<(), Error> {
        self.engine.finish_line()
    }

    /// Gives up the other answers.
    ///
    /// # Errors
    /// If a cleanup handler raises an exception, halts, passes a limit or is interrupted.
    pub fn close(mut self) -> Result<(), Error> {
        self.abandon(false)
    }

    pub(super) fn start(
        engine: &'e mut Engine,
        start: impl FnOnce(&mut Prolog) -> Result<Vec<String>, Error>,
    ) -> Answers<'e> {
        engine.begin();
        let earlier_inferences = engine.machine.inferences();
        let streams = engine.machine.system.streams.checkpoint();
        let mut clock = engine.limits.impose(&mut engine.machine);
        clock.start(&mut engine.machine);
        let started = start(&mut engine.machine);
        clock.stop(&mut engine.machine);
        engine.pass_on_diagnostics();
        let (names, state) = match started {
            Ok(names) => (names.into(), State::Searching),
            Err(error) => (Arc::default(), State::Refused(error)),
        };
        Answers { engine, names, state, constrained: None, clock, streams, earlier_inferences }
    }

    /// Unlike `first`, this does not build the answer.
    pub(super) fn succeeds(mut self) -> Result<bool, Error> {
        while self.search(u64::MAX)?
            || matches!(self.state, State::Answered) && self.engine.machine.is_undefined()
        {}
        let succeeded = matches!(self.state, State::Answered);
        self.close().map(|()| succeeded)
    }

    pub(super) fn first(mut self) -> Result<Option<Answer>, Error> {
        let answer = self.next().transpose()?;
        self.close().map(|()| answer)
    }
}

impl Iterator for Answers<'_> {
    type Item = Result<Answer, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            match self.step(u64::MAX) {
                Ok(Step::Answer(answer)) => return Some(Ok(answer)),
                Ok(Step::Paused) => {}
                Ok(Step::Done) => return None,
                Err(error) => return Some(Err(error)),
            }
        }
    }
}

impl FusedIterator for Answers<'_> {}

impl Drop for Answers<'_> {
    fn drop(&mut self) {
        _ = self.abandon(self.is_limited());
        self.engine.reset();
    }
}
