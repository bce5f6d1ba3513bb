//! A query that is running, and its answers one at a time.

mod goals;
mod grid;
mod running;
mod text;
mod variables;

use std::fmt;
use std::future::poll_fn;
use std::iter::FusedIterator;
use std::ops::{Deref, DerefMut};
use std::task::{Poll, Waker, ready};
use std::time::Duration;

pub(super) use variables::Variables;

use super::limits::Clock;
use super::{Answer, Engine, Error, Limits, Term};
use crate::platform::clock;
use crate::stream::Checkpoint;
use crate::system::{Context, Prolog};
use crate::term::Cell;
use crate::term::names::{atom, functor};

/// How many inferences a query makes between two looks at the clock, and between two yields to an executor.
const TIMED_SLICE: u64 = 2048;
const ASYNC_SLICE: u64 = 16_384;

/// The answers to a query, each found only when it is asked for. An error is the last item.
///
/// Dropping it gives up the other answers, and runs the cleanup handlers that are then due. To hear of
/// their errors, [`close`](Answers::close) it.
#[must_use = "a query runs only when it is asked for an answer"]
pub struct Answers<'e> {
    engine: Owner<'e>,
    contexts: Vec<Context<'e>>,
    variables: Variables,
    state: State,
    /// The goals that are left on the last answer, and its values, if it had attributed variables.
    constrained: Option<Answer>,
    clock: Clock,
    streams: Checkpoint,
    earlier_inferences: u64,
    /// The inference at which an async search next yields.
    yields_at: u64,
}

/// The engine of a query.
pub(super) enum Owner<'e> {
    Borrowed(&'e mut Engine),
    Owned(Box<Engine>),
}

#[derive(Debug)]
enum State {
    /// It could not start, and has yet to say why.
    Refused(Error),
    Searching,
    Answered,
    Ending(Box<Cleanup>),
    Over,
}

/// How far the cleanup handlers of a query that is over have come.
#[derive(Debug)]
struct Cleanup {
    allowance: Limits,
    /// Whether the next handler starts on the allowance afresh.
    is_fresh: bool,
    is_in_handler: bool,
    /// The first error is the one to report.
    error: Option<Error>,
    closes_streams: bool,
}

/// What a poll without a waker gives, since that never waits.
fn now<T>(poll: Poll<T>) -> T {
    if let Poll::Ready(value) = poll { value } else { unreachable!("only a query with a waker waits") }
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
        if now(self.search(inferences, None))? { Ok(Step::Paused) } else { now(self.take_answer(None)) }
    }

    /// As [`Answers::step`], but it pauses after about so much time. A long built-in or a function of the host ends first.
    ///
    /// # Errors
    /// As for [`Answers::step`].
    pub fn step_for(&mut self, time: Duration) -> Result<Step, Error> {
        let start = clock::now();
        loop {
            match self.step(TIMED_SLICE)? {
                Step::Paused if clock::since(start) < time => {}
                step => return Ok(step),
            }
        }
    }

    /// As [`Iterator::next`], but it waits for the functions of [`Engine::define_async`], on any executor. A long search
    /// yields now and then. If the future is dropped, nothing is lost: the next call goes on from there.
    pub async fn next_async(&mut self) -> Option<Result<Answer, Error>> {
        let step = poll_fn(|task| {
            ready!(self.search(u64::MAX, Some(task.waker())))?;
            self.take_answer(Some(task.waker()))
        });
        step.await.map(|step| if let Step::Answer(answer) = step { Some(answer) } else { None }).transpose()
    }

    /// Follows a search that has not paused.
    fn take_answer(&mut self, waker: Option<&Waker>) -> Poll<Result<Step, Error>> {
        let State::Answered = self.state else { return Poll::Ready(Ok(Step::Done)) };
        let (m, mut has_attributes) = (&*self.engine.machine, false);
        let cells = self.variables.open_cells(m);
        let values =
            Term::all_from_heap(&m.store, &cells, "_G", |var, _| has_attributes |= var.has_attributes());
        let mut answer = Answer { names: self.variables.names.clone(), values, goals: Vec::new() };
        if let Some(cells) = has_attributes.then(|| cells.to_vec())
            && let Err(error) = self.add_goals(&cells, &mut answer)
        {
            self.end(Some(error), true, false);
            return self.clean_up(waker).map_ok(|()| Step::Done);
        }
        let m = &*self.engine.machine;
        self.variables.fill_in(m, &mut answer.values);
        self.constrained = has_attributes.then(|| answer.clone());
        answer.goals.extend(m.is_undefined().then(|| Term::atom("undefined")));
        Poll::Ready(Ok(Step::Answer(answer)))
    }

    /// Whether there may be more to come. After an answer that left no choice, there is not.
    pub fn may_have_more(&self) -> bool {
        match self.state {
            State::Refused(_) | State::Searching | State::Ending(_) => true,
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
        let whole =
            |it: &Answer| Term::compound(".", [Term::compound("?-", &it.values), Term::list(&it.goals)]);
        let constrained = self.constrained.as_ref().map(|it| whole(it).to_heap(&mut m.store)).transpose();
        let text = constrained.and_then(|constrained| {
            let parts = constrained.and_then(|term| m.store.args_of(term, functor::DOT));
            let [template, goals] = parts.unwrap_or([m.template(), Cell::NIL]);
            let mut goals = m.store.list_items(goals).0;
            goals.extend(m.is_undefined().then_some(atom::UNDEFINED.cell()));
            Ok(text::answer_text(m, &self.variables.names, template, goals)?)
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
        now(self.abandon(false, None))
    }

    pub(super) fn start(
        mut engine: Owner<'e>,
        start: impl FnOnce(&mut Prolog) -> Result<Variables, Error>,
    ) -> Answers<'e> {
        engine.begin();
        let earlier_inferences = engine.machine.inferences();
        let streams = engine.machine.system.streams.checkpoint();
        let limits = engine.limits;
        let mut clock = limits.impose(&mut engine.machine);
        clock.start(&mut engine.machine);
        let started = start(&mut engine.machine);
        clock.stop(&mut engine.machine);
        engine.pass_on_diagnostics();
        let (variables, state) = match started {
            Ok(variables) => (variables, State::Searching),
            Err(error) => (Variables::default(), State::Refused(error)),
        };
        let (contexts, constrained, yields_at) = (Vec::new(), None, earlier_inferences + ASYNC_SLICE);
        Answers {
            engine,
            contexts,
            variables,
            state,
            constrained,
            clock,
            streams,
            earlier_inferences,
            yields_at,
        }
    }

    pub(super) fn with_contexts(mut self, contexts: Vec<Context<'e>>) -> Answers<'e> {
        self.contexts = contexts;
        self
    }

    /// Unlike `first`, this does not build the answer.
    pub(super) fn succeeds(mut self) -> Result<bool, Error> {
        while now(self.search(u64::MAX, None))?
            || matches!(self.state, State::Answered) && self.engine.machine.is_undefined()
        {}
        let succeeded = matches!(self.state, State::Answered);
        self.close().map(|()| succeeded)
    }

    pub(super) fn first(mut self) -> Result<Option<Answer>, Error> {
        let answer = self.next().transpose()?;
        self.close().map(|()| answer)
    }

    pub(super) async fn first_async(mut self) -> Result<Option<Answer>, Error> {
        let answer = self.next_async().await.transpose()?;
        poll_fn(|task| self.abandon(false, Some(task.waker()))).await.map(|()| answer)
    }
}

impl fmt::Debug for Answers<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Answers")
            .field("names", &self.variables.names)
            .field("state", &self.state)
            .finish_non_exhaustive()
    }
}

impl Deref for Owner<'_> {
    type Target = Engine;

    fn deref(&self) -> &Engine {
        match self {
            Owner::Borrowed(engine) => engine,
            Owner::Owned(engine) => engine,
        }
    }
}

impl DerefMut for Owner<'_> {
    fn deref_mut(&mut self) -> &mut Engine {
        match self {
            Owner::Borrowed(engine) => engine,
            Owner::Owned(engine) => engine,
        }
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
        _ = self.abandon(self.is_limited(), None);
        self.engine.reset();
    }
}
