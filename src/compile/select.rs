//! How a call finds its clauses: switches on arguments, then guards, and a choice point only for the
//! clauses that are still left.

use std::collections::VecDeque;

use foldhash::HashMap;
use indexmap::IndexMap;

use super::assembler::Label;
use super::generate::Exits;
use super::guards::{self, Guarded};
use super::ir::Clause;
use super::{Compiler, TooLarge};
use crate::code::{Instruction, Offset};
use crate::term::Cell;
use crate::term::names::functor;

/// The most switches on the way to a clause.
const MOST_SWITCHES: u32 = 4;
/// So many keys are compared in turn. A hash would make the misses of a counting loop hard to predict.
const MOST_SCANNED: usize = 3;
/// The most clauses that are each filtered before a choice point is pushed for them.
const MOST_FILTERED: usize = 12;
/// Past this many instructions, what is left of a predicate gets plain choice points.
const MOST_INSTRUCTIONS: usize = 30_000;

/// A set of argument positions. Only the first 64 are switched on.
pub type Positions = u64;

/// The clauses that a call may still match, and what has been found out on the way.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Candidates {
    clauses: Vec<usize>,
    switched: Positions,
    /// Where a clause has a key in one of these, the call's argument has the same.
    matched: Positions,
    /// Whether a guard could not tell, so that no more are tried.
    is_undecided: bool,
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Job {
    Choose(Candidates),
    Clause(usize),
}

struct Selector<'c, 'a> {
    compiler: &'c mut Compiler<'a>,
    clauses: &'c [Clause],
    labels: HashMap<Job, Label>,
    jobs: VecDeque<(Job, Label)>,
}

impl Compiler<'_> {
    /// Emits a predicate's clauses, starting with the code that picks among them.
    pub(super) fn select(&mut self, clauses: &[Clause]) -> Result<(), TooLarge> {
        let mut selector =
            Selector { compiler: self, clauses, labels: HashMap::default(), jobs: VecDeque::new() };
        if selector.choose(Candidates {
            clauses: (0..clauses.len()).collect(),
            switched: 0,
            matched: 0,
            is_undecided: false,
        }) == Offset::FAIL
        {
            selector.compiler.assembler.emit(Instruction::Fail);
        }
        while let Some((job, label)) = selector.jobs.pop_front() {
            selector.compiler.assembler.bind(label);
            match job {
                Job::Choose(candidates) => selector.emit_choice(candidates)?,
                Job::Clause(n) => {
                    selector.compiler.start_clause(n);
                    selector.compiler.generate(&clauses[n].parameters, &clauses[n].ops, Exits::default())?
                }
            }
        }
        Ok(())
    }
}

impl Selector<'_, '_> {
    fn label(&mut self, job: Job) -> Label {
        *self.labels.entry(job).or_insert_with_key(|job| {
            let label = self.compiler.assembler.new_label();
            self.jobs.push_back((job.clone(), label));
            label
        })
    }

    fn choose(&mut self, mut candidates: Candidates) -> Label {
        let commits =
            |&n: &usize| guards::always_commits(self.compiler.store, &self.clauses[n], candidates.matched);
        if let Some(last) = candidates.clauses.iter().position(commits) {
            candidates.clauses.truncate(last + 1);
        }
        match *candidates.clauses {
            [] => Offset::FAIL,
            [only] => self.label(Job::Clause(only)),
            _ => self.label(Job::Choose(candidates)),
        }
    }

    fn emit_choice(&mut self, candidates: Candidates) -> Result<(), TooLarge> {
        if self.compiler.assembler.position() > MOST_INSTRUCTIONS {
            self.emit_tries(&candidates.clauses);
            return Ok(());
        }
        let clauses: Vec<&Clause> = candidates.clauses.iter().map(|&n| &self.clauses[n]).collect();
        let guarded = guards::guarded(self.compiler.store, clauses[0], &clauses[1..], candidates.matched);
        match (guarded.filter(|_| !candidates.is_undecided), best_argument(&clauses, &candidates)) {
            (Some(guarded), arg) if guarded.has_tests || arg.is_none() => {
                return self.emit_guarded(guarded, candidates);
            }
            (_, Some(arg)) => self.emit_switch(arg, &candidates),
            (_, None) => {
                self.emit_filter(&candidates);
                self.emit_tries(&candidates.clauses);
            }
        }
        Ok(())
    }

    fn emit_guarded(&mut self, guarded: Guarded, mut candidates: Candidates) -> Result<(), TooLarge> {
        let mut exits = Exits::default();
        if guarded.may_be_undecided {
            exits.undecided = self.choose(Candidates { is_undecided: true, ..candidates.clone() });
        }
        self.compiler.start_clause(candidates.clauses[0]);
        let first = &self.clauses[candidates.clauses.remove(0)];
        if guarded.has_tests {
            exits.next_clause = self.choose(candidates);
        }
        self.compiler.generate(&first.parameters, &guarded.ops, exits)
    }

    fn emit_filter(&mut self, candidates: &Candidates) {
        let (first, rest) = (&self.clauses[candidates.clauses[0]], candidates.clauses[1..].to_vec());
        let own = self.compiler.own_id().filter(|_| rest.len() == 1);
        let (store, pair) = (&mut *self.compiler.store, [first, &self.clauses[rest[0]]]);
        let search = own.and_then(|own| guards::search(store, self.clauses, pair, candidates.matched, own));
        if rest.len() < MOST_FILTERED
            && let Some(mut filter) = search.or_else(|| guards::filter(store, first, candidates.matched))
        {
            let next = self.choose(Candidates { clauses: rest, ..*candidates });
            filter.for_each_target(|or| *or = next);
            self.compiler.assembler.emit(filter);
        }
    }

    fn emit_tries(&mut self, candidates: &[usize]) {
        for (position, &n) in candidates.iter().enumerate() {
            let (saved, target) = (self.clauses[n].parameters.len() as u16, self.label(Job::Clause(n)));
            self.compiler.assembler.emit(match position {
                0 => Instruction::Try { saved, target },
                _ if position + 1 < candidates.len() => Instruction::Retry { saved, target },
                _ => Instruction::Trust { saved, target },
            });
        }
    }

    fn emit_switch(&mut self, arg: usize, candidates: &Candidates) {
        let (mut keyed, mut unkeyed) = (IndexMap::<Cell, Vec<usize>>::new(), Vec::new());
        for &n in &candidates.clauses {
            match self.clauses[n].keys[arg] {
                Some(key) => keyed.entry(key).or_insert_with(|| unkeyed.clone()).push(n),
                None => keyed.values_mut().chain([&mut unkeyed]).for_each(|clauses| clauses.push(n)),
            }
        }
        let (switched, matched) = (candidates.switched | 1 << arg, candidates.matched | 1 << arg);
        let list = keyed.shift_remove(&functor::DOT.header()).unwrap_or_else(|| unkeyed.clone());
        let list = self.choose(Candidates { clauses: list, switched, matched, ..*candidates });
        let other = self.choose(Candidates { clauses: unkeyed, switched, matched, ..*candidates });

        // A table that is at most a quarter full seldom needs a second look.
        let size = if keyed.len() > MOST_SCANNED { (4 * keyed.len()).next_power_of_two() } else { 1 };
        let (empty, mask) = ((Instruction::NO_KEY, Offset::FAIL), (size - 1) as u16);
        let mut table = vec![empty; size + keyed.len()];
        for (key, clauses) in keyed {
            let free = table[Instruction::first_case(key, mask)..].iter_mut().find(|case| **case == empty);
            let target = self.choose(Candidates { clauses, switched, matched, ..*candidates });
            free.into_iter().for_each(|case| *case = (key, target));
        }
        let var = self.choose(Candidates { switched, ..candidates.clone() });
        self.compiler.assembler.emit(Instruction::Switch { arg: arg as u8, mask, var, list, other });
        table
            .into_iter()
            .for_each(|(key, target)| self.compiler.assembler.emit(Instruction::Case { key, target }));
    }
}

/// The first argument that is worth a switch. The first switch is part of the call, so any key will do.
fn best_argument(clauses: &[&Clause], candidates: &Candidates) -> Option<usize> {
    let is_worthwhile = |&arg: &usize| {
        let mut keys = clauses.iter().filter_map(|clause| clause.keys[arg]);
        let Some(key) = keys.next() else { return false };
        let may_skip_first =
            clauses[0].keys[arg].is_some() && clauses.iter().any(|clause| clause.keys[arg].is_none());
        candidates.switched == 0 || may_skip_first || keys.any(|other| other != key)
    };
    let mut untried = (0..clauses[0].keys.len().min(Positions::BITS as usize))
        .filter(|arg| candidates.switched >> arg & 1 == 0);
    untried.find(is_worthwhile).filter(|_| candidates.switched.count_ones() < MOST_SWITCHES)
}
