//! Trying goals on forks, a slice at a time, in as many threads as there are.
//!
//! A fork stops at the first effect, so a trial changes nothing. Whatever has not simply succeeded is left to the engine
//! that has called it, which therefore raises each error itself.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use crate::arith::Random;
use crate::error::Result;
use crate::machine::Outcome;
use crate::platform::{clock, threads};
use crate::stream::Streams;
use crate::system::{Builtin, Prolog, Trial};
use crate::term::names::{atom, functor};
use crate::term::{Cell, Parcel, Store, Stored};

/// How many inferences a fork makes before its thread looks at the others and at the limits.
const SLICE: u64 = 20_000;

/// How many more the rest of a race may make, once a goal waits to be run by the caller.
const GRACE: u64 = 20_000_000;

/// Which ends decide the matter.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Rule {
    /// The goals after one that has not succeeded are of no use.
    InOrder,
    /// None is of use unless all succeed.
    Together,
    /// The first success decides, and so may a failure or an error.
    Race { stops_at_failure: bool, stops_at_error: bool },
}

pub enum End {
    /// With the values of the goal's variables.
    Solved(Parcel),
    Failed,
    Raised,
    /// It has reached an effect or a limit.
    GivenUp,
}

pub struct Results {
    /// For each goal that has ended, how, and after how many inferences.
    pub ends: Vec<Option<(End, u64)>>,
    /// The goal that has decided a race.
    pub decider: Option<usize>,
    /// The inferences of all the forks.
    pub spent: u64,
}

struct Job {
    number: usize,
    /// `Goal-Variables`
    task: Stored,
    /// There is none until its first slice. Beside it is how its generator started.
    fork: Option<(Box<Prolog>, Random)>,
}

struct Board {
    rule: Rule,
    waiting: VecDeque<Job>,
    results: Results,
    /// The goals from this one on are dropped.
    wanted: usize,
    allowance: u64,
}

fn is_pure(builtin: &Builtin) -> bool {
    let folder = builtin.origin.split("::").nth(2);
    builtin.is_pure || matches!(folder, Some("terms" | "text")) && !builtin.is_guarded
}

/// Whether a goal would do the same in a fork, as far as the state of its caller goes.
pub fn can_fork(m: &Prolog) -> bool {
    let is_watched =
        m.db().counts_depth || m.db().declarations().is_watched || m.store.residue() != Cell::NIL;
    !is_watched && !m.system.tables.is_evaluating() && !m.system.is_vouched
}

/// Whether the list that `values` starts with is still one of distinct variables.
fn leaves_shared_free(store: &Store, values: Cell) -> bool {
    let shared = store.split_list(values).map_or(Cell::NIL, |[shared, _]| shared);
    store.list_items(shared).0.into_iter().map(|it| store.deref(it)).eq(store.variables(shared))
}

/// Tries each `Goal-Variables`, or leaves it to the caller if there is none.
pub fn try_all(m: &Prolog, tasks: Vec<Option<Stored>>, rule: Rule, thread_count: usize) -> Results {
    let (budget, count) = (&m.store.budget, tasks.len());
    let allowance =
        budget.last_inference.min(budget.alarms.last_inference()).saturating_sub(budget.inferences());
    let results = Results { ends: tasks.iter().map(|_| None).collect(), decider: None, spent: 0 };
    let mut board = Board { rule, waiting: VecDeque::new(), results, wanted: count, allowance };
    for (number, task) in tasks.into_iter().enumerate() {
        match task {
            Some(task) => board.waiting.push_back(Job { number, task, fork: None }),
            None => board.note_end(number, End::GivenUp, 0),
        }
    }
    let room = m.store.headroom() / if rule == Rule::InOrder { thread_count } else { count }.max(1);
    let allowed: Arc<[bool]> = m.program.builtins.iter().map(|builtin| is_pure(builtin)).collect();
    let board = Mutex::new(board);
    let lock = || board.lock().unwrap_or_else(PoisonError::into_inner);
    threads::together(thread_count.min(count), || {
        let next = || lock().next().filter(|_| budget.obstacle().is_none());
        while let Some(mut job) = next() {
            let before = job.inferences();
            let end = job.advance(m, &allowed, room, rule).unwrap_or(Some(End::GivenUp));
            let spent = job.inferences() - before;
            lock().take_back(job, end, spent);
        }
    });
    board.into_inner().unwrap_or_else(PoisonError::into_inner).results
}

impl Board {
    fn next(&mut self) -> Option<Job> {
        self.waiting
            .pop_front()
            .filter(|job| job.number < self.wanted && self.results.spent <= self.allowance)
    }

    fn take_back(&mut self, job: Job, end: Option<End>, spent: u64) {
        self.results.spent += spent;
        match end {
            Some(end) => self.note_end(job.number, end, job.inferences()),
            None if job.number >= self.wanted => {}
            None if self.rule == Rule::InOrder => self.waiting.push_front(job),
            None => self.waiting.push_back(job),
        }
    }

    fn note_end(&mut self, number: usize, end: End, inferences: u64) {
        match (self.rule, &end) {
            (Rule::InOrder | Rule::Together, End::Solved(_)) => {}
            (Rule::InOrder, _) => {
                self.wanted = self.wanted.min(number);
                self.waiting.retain(|job| job.number < number);
            }
            (Rule::Together, _) => self.wanted = 0,
            (Rule::Race { .. }, End::GivenUp) => {
                self.allowance = self.allowance.min(self.results.spent + GRACE)
            }
            (Rule::Race { stops_at_failure: false, .. }, End::Failed) => {}
            (Rule::Race { stops_at_error: false, .. }, End::Raised) => {}
            (Rule::Race { .. }, _) => {
                (self.wanted, self.results.decider) = (0, self.results.decider.or(Some(number)))
            }
        }
        self.results.ends[number] = Some((end, inferences));
    }
}

impl Job {
    fn inferences(&self) -> u64 {
        self.fork.as_ref().map_or(0, |(fork, _)| fork.inferences())
    }

    fn start(&self, base: &Prolog, allowed: &Arc<[bool]>, room: usize) -> Result<Box<Prolog>> {
        let mut fork = base.fork(base.system.beside(Streams::default()));
        fork.system.trial = Some(Trial { allowed: allowed.clone(), nap: None });
        fork.reset();
        fork.limit(None, Some(room));
        fork.store.budget.deadline = base.store.budget.deadline;
        let task = fork.store.load(&self.task)?;
        let [goal, _] = fork.store.args_of(task, functor::MINUS).unwrap_or([task; 2]);
        fork.start(atom::USER, goal, task);
        fork.guard_inputs();
        Ok(fork)
    }

    /// Runs a slice, and tells how the goal has ended, if it has.
    fn advance(
        &mut self,
        base: &Prolog,
        allowed: &Arc<[bool]>,
        room: usize,
        rule: Rule,
    ) -> Result<Option<End>> {
        let (fork, random) = match &mut self.fork {
            Some(started) => started,
            None => {
                let fork = self.start(base, allowed, room)?;
                let random = fork.arith.random.clone();
                self.fork.insert((fork, random))
            }
        };
        let nap = fork.system.trial.as_ref().and_then(|trial| trial.nap);
        if nap.is_some_and(|(start, length)| clock::since(start) < length) {
            return clock::sleep(Duration::from_micros(200), || Ok(())).map(|()| None);
        }
        let outcome = fork.run(SLICE);
        let has_drawn = fork.arith.random != *random && !matches!(rule, Rule::Race { .. });
        Ok(Some(match outcome {
            _ if has_drawn || !fork.are_inputs_intact() => End::GivenUp,
            Outcome::Paused => return Ok(None),
            Outcome::Answer => {
                let [_, values] =
                    fork.store.args_of(fork.template(), functor::MINUS).unwrap_or([Cell::NIL; 2]);
                let is_constrained = !fork.store.attributed_variables(values).is_empty();
                if fork.is_undefined() || is_constrained || !leaves_shared_free(&fork.store, values) {
                    return Ok(Some(End::GivenUp));
                }
                End::Solved(fork.store.pack(values)?)
            }
            Outcome::NoMoreAnswers => End::Failed,
            Outcome::Exception(_) => End::Raised,
            Outcome::Exhausted(_) | Outcome::Halt(_) => End::GivenUp,
        }))
    }
}
