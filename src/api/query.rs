//! Queries, and their answers one at a time.

use std::iter::FusedIterator;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;

use super::limits::Clock;
use super::{Answer, Engine, Error, IntoTerm, Limits, Term, toplevel};
use crate::load;
use crate::machine::Outcome;
use crate::stream::Checkpoint;
use crate::syntax::parse_term;
use crate::system::Prolog;
use crate::term::names::{atom, functor};
use crate::term::{Cell, Functor};

/// A query that has not started yet. [`Engine::query`] makes one.
#[derive(Debug)]
#[must_use = "a query runs only when it is asked for an answer"]
pub struct Query<'e> {
    engine: &'e mut Engine,
    text: String,
    parameters: Vec<(String, Term)>,
}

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

impl<'e> Query<'e> {
    pub(super) fn new(engine: &'e mut Engine, text: &str) -> Query<'e> {
        Query { engine, text: text.into(), parameters: Vec::new() }
    }

    /// Gives a variable of the query a value, in place of any that it was given before.
    ///
    /// The value is data: no text in it is parsed, and variables in it are its own. If the query has no such
    /// variable, running it gives [`Error::UnknownVariable`].
    pub fn bind(mut self, name: &str, value: impl IntoTerm) -> Query<'e> {
        self.parameters.retain(|(own, _)| own != name);
        self.parameters.push((name.into(), value.into_term()));
        self
    }

    /// The first answer, if there is one.
    ///
    /// # Errors
    /// If the query cannot be read, or raises an exception, halts, passes a limit or is interrupted. The
    /// `attribute_goals//1` hooks that give [`Answer::goals`] count as part of it.
    pub fn first(self) -> Result<Option<Answer>, Error> {
        self.answers().first()
    }

    /// Whether there is an answer.
    ///
    /// # Errors
    /// As for [`Query::first`].
    pub fn succeeds(self) -> Result<bool, Error> {
        let mut answers = self.answers();
        while answers.search(u64::MAX)? {}
        let succeeded = matches!(answers.state, State::Answered);
        answers.close().map(|()| succeeded)
    }

    /// All the answers, lazily.
    pub fn answers(self) -> Answers<'e> {
        Answers::start(self.engine, |m| start(m, &self.text, &self.parameters))
    }
}

/// Starts a query, and gives the names of its variables.
fn start(m: &mut Prolog, text: &str, parameters: &[(String, Term)]) -> Result<Vec<String>, Error> {
    let read = parse_term(&mut m.store, &m.host.syntax, text).map_err(|error| match error.exhausted {
        Some(exhausted) => Error::raised(m, exhausted),
        None => Error::syntax("query", text, error),
    })?;
    let mut variables: Vec<(&str, Cell)> = read.variables.iter().map(|var| (&*var.name, var.cell)).collect();
    let cell_of = |(name, _): &(String, Term)| {
        let found = variables.iter().find(|(own, _)| own == name);
        found.map(|&(_, cell)| cell).ok_or_else(|| Error::UnknownVariable(name.clone()))
    };
    let bound = parameters.iter().map(cell_of).collect::<Result<Vec<_>, _>>()?;

    let [goal] = m.store.args_of(read.term, Functor::new(atom::QUERY, 1)).unwrap_or([read.term]);
    let goal = load::query_goal(m, atom::USER, goal, &mut variables, &bound);
    let mut goal = goal.map_err(|exception| Error::raised(m, exception))?;
    for (&cell, (_, value)) in bound.iter().zip(parameters) {
        let value = value.to_heap(&mut m.store).map_err(|exception| Error::raised(m, exception))?;
        if !m.store.unify(cell, value) {
            goal = atom::FAIL.cell();
        }
    }
    let values: Vec<Cell> = variables.iter().map(|&(_, cell)| cell).collect();
    let template = m.store.compound(Functor::new(atom::QUERY, values.len()), &values);
    m.start(atom::USER, goal, template);
    Ok(read.variables.into_iter().map(|var| var.name).collect())
}

impl<'e> Answers<'e> {
    /// Searches for the next answer, and pauses after about so many inferences.
    ///
    /// # Errors
    /// As for [`Query::first`]. The query is then over.
    pub fn step(&mut self, inferences: u64) -> Result<Step, Error> {
        if self.search(inferences)? {
            return Ok(Step::Paused);
        }
        let State::Answered = self.state else { return Ok(Step::Done) };
        let (m, mut has_attributes) = (&self.engine.machine, false);
        let values = Term::from_heap_noting(&m.store, m.template(), "_G", |var| {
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
        Ok(Step::Answer(answer))
    }

    /// The answer as `[Values|Goals]`, unless its variables have no attributes.
    fn with_goals(&mut self) -> Result<Option<Term>, Error> {
        let m = &mut *self.engine.machine;
        let template = m.template();
        self.clock.start(m);
        let attributed = m
            .store
            .tentatively(|store| toplevel::with_attributes(store, template).map(|term| store.save(term)));
        self.clock.stop(m);
        let Some(attributed) = attributed.transpose().map_err(|exhausted| Error::raised(m, exhausted))?
        else {
            return Ok(None);
        };
        // The hooks run in a fork, since this machine is in the middle of a query. That query pays for them.
        let mut fork = self.engine.fork();
        fork.machine.store.budget.interrupt = self.engine.machine.store.budget.interrupt.clone();
        let mut hooks = Answers::start(&mut fork, |m| {
            let attributed = m.store.load(&attributed).map_err(|exhausted| Error::raised(m, exhausted))?;
            let result = m.store.new_var();
            let goal = m.store.named("$left_over_goals", &[attributed, result]);
            m.start(atom::USER, goal, result);
            Ok(Vec::new())
        });
        hooks.clock = std::mem::take(&mut self.clock);
        while hooks.search(u64::MAX)? {}
        let m = &hooks.engine.machine;
        self.clock = std::mem::take(&mut hooks.clock);
        self.engine.machine.store.budget.granted += m.inferences();
        Ok(matches!(hooks.state, State::Answered).then(|| Term::from_heap(&m.store, m.template())))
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
    /// The goals left on attributed variables come last. A grid is written as rows. A value of more than a
    /// million bytes is cut short, after a comment that says so.
    ///
    /// # Errors
    /// If the text is too long for the engine's memory, or writing it is interrupted.
    pub fn answer_text(&mut self) -> Result<Option<String>, Error> {
        let State::Answered = self.state else { return Ok(None) };
        let m = &mut *self.engine.machine;
        let (heap_top, trail_top) = (m.store.heap_top(), m.store.trail_top());
        self.clock.start(m);
        let constrained = self.constrained.as_ref().map(|term| term.to_heap(&mut m.store)).transpose();
        let text = constrained.and_then(|constrained| {
            let parts = constrained.and_then(|term| m.store.args_of(term, functor::DOT));
            let [template, goals] = parts.unwrap_or([m.template(), Cell::NIL]);
            Ok(toplevel::answer_text(m, &self.names, template, goals)?)
        });
        self.clock.stop(m);
        m.store.undo_to(heap_top, trail_top);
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
        let streams = engine.machine.host.streams.checkpoint();
        let mut clock = engine.limits.impose(&mut engine.machine);
        clock.start(&mut engine.machine);
        let started = start(&mut engine.machine);
        clock.stop(&mut engine.machine);
        engine.pass_on_diagnostics();
        match started {
            Ok(names) => Answers {
                engine,
                names: names.into(),
                state: State::Searching,
                constrained: None,
                clock,
                streams,
                earlier_inferences,
            },
            Err(error) => Answers {
                engine,
                names: Arc::default(),
                state: State::Refused(error),
                constrained: None,
                clock,
                streams,
                earlier_inferences,
            },
        }
    }

    pub(super) fn first(mut self) -> Result<Option<Answer>, Error> {
        let answer = self.next().transpose()?;
        self.close().map(|()| answer)
    }

    /// Runs the query on. Returns whether it only paused.
    fn search(&mut self, steps: u64) -> Result<bool, Error> {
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

    fn is_limited(&self) -> bool {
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

    fn abandon(&mut self, must_end: bool) -> Result<(), Error> {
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
        self.engine.machine.host.streams.return_to(self.streams);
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
