//! What is known of a clause's variables at each of its operations.

use foldhash::HashMap;

use super::ir::{Kind, Op, Or, Point};
use crate::term::{Cell, Store};

/// The most subterms that a clause may have outside its literals.
const MOST_SUBTERMS: usize = 8000;

/// A variable of a clause, by its number.
pub type Var = usize;

/// Whether a term is ground and has more than `size` subterms, so that it is best kept as a whole.
pub fn is_literal(store: &Store, term: Cell, size: usize) -> bool {
    term.is_compound() && store.subterms(term).nth(size).is_some() && store.is_ground(term)
}

/// Whether the terms of these operations can be taken apart, which a cyclic one cannot.
pub fn is_small(store: &Store, ops: &[Op]) -> bool {
    let terms = ops.iter().flat_map(|op| &op.args).filter(|&&arg| !store.is_ground(arg));
    terms.flat_map(|&arg| store.subterms(arg)).nth(MOST_SUBTERMS).is_none()
}

/// A set of variables for each of some positions.
struct Sets {
    words: Vec<u64>,
    width: usize,
}

impl Sets {
    fn new(positions: usize, vars: usize) -> Sets {
        let width = vars / 64 + 1;
        Sets { words: vec![0; positions * width], width }
    }

    fn contains(&self, position: usize, var: Var) -> bool {
        self.words[position * self.width + var / 64] >> (var % 64) & 1 != 0
    }

    fn insert(&mut self, position: usize, var: Var) {
        self.words[position * self.width + var / 64] |= 1 << (var % 64);
    }

    fn include(&mut self, position: usize, other: usize) {
        for n in 0..self.width {
            self.words[position * self.width + n] |= self.words[other * self.width + n];
        }
    }
}

pub struct Flow {
    numbers: HashMap<Cell, Var>,
    /// Each occurrence of a variable in each operation.
    occurrences: Vec<Vec<Var>>,
    /// The operations that may follow each one, by falling through and by jumping.
    successors: Vec<[Option<usize>; 2]>,
    /// The position of each point.
    points: HashMap<Point, usize>,
    /// The variables that occur in an operation or after it, on some path.
    live: Sets,
    /// The variables that have occurred before an operation, on some path.
    seen: Sets,
    /// Whether a frame has been needed before an operation, on some path.
    called: Vec<bool>,
}

impl Flow {
    pub fn of(store: &Store, parameters: &[Cell], ops: &[Op]) -> Flow {
        let mut numbers: HashMap<Cell, Var> = parameters.iter().copied().zip(0..).collect();
        let occurrences: Vec<Vec<Var>> = ops.iter().map(|op| number_vars(store, op, &mut numbers)).collect();
        let points: HashMap<Point, usize> =
            ops.iter().enumerate().filter_map(|(at, op)| Some((op.kind.point()?, at))).collect();
        let successors = ops.iter().enumerate().map(|(at, op)| {
            let jump = if let Kind::Test(_, Or::Point(point)) = op.kind {
                Some(point)
            } else {
                op.kind.hands_over_to()
            };
            [op.kind.falls_through().then_some(at + 1), jump.map(|point| points[&point])]
        });
        let successors: Vec<_> = successors.collect();
        let sets = || Sets::new(ops.len() + 1, numbers.len());
        let (live, seen, called) = (sets(), sets(), vec![false; ops.len() + 1]);
        let mut flow = Flow { numbers, occurrences, successors, points, live, seen, called };
        flow.look_backward();
        flow.look_forward(parameters.len(), ops);
        flow
    }

    fn look_backward(&mut self) {
        for at in (0..self.occurrences.len()).rev() {
            self.successors[at].iter().flatten().for_each(|&next| self.live.include(at, next));
            self.occurrences[at].iter().for_each(|&var| self.live.insert(at, var));
        }
    }

    fn look_forward(&mut self, parameters: usize, ops: &[Op]) {
        (0..parameters).for_each(|var| self.seen.insert(0, var));
        for (at, op) in ops.iter().enumerate() {
            // A test that jumps leaves the state as it was at its fork.
            let [next, jump] = self.successors[at];
            for next in [next, jump.filter(|_| op.kind.hands_over_to().is_some())].into_iter().flatten() {
                self.seen.include(next, at);
                self.occurrences[at].iter().for_each(|&var| self.seen.insert(next, var));
                self.called[next] |= self.called[at] || op.kind.suspends();
            }
        }
    }

    pub fn var_count(&self) -> usize {
        self.numbers.len()
    }

    /// The number of a dereferenced term, if it is a variable.
    pub fn var(&self, term: Cell) -> Option<Var> {
        if term.is_var() { self.numbers.get(&term).copied() } else { None }
    }

    pub fn occurrences(&self, at: usize) -> &[Var] {
        &self.occurrences[at]
    }

    pub fn is_live_before(&self, at: usize, var: Var) -> bool {
        self.live.contains(at, var)
    }

    pub fn is_live_after(&self, at: usize, var: Var) -> bool {
        self.successors[at].iter().flatten().any(|&next| self.live.contains(next, var))
    }

    /// Whether every branch must bring a variable to the point where they meet.
    pub fn is_needed_at(&self, point: Point, var: Var) -> bool {
        let at = self.points[&point];
        self.live.contains(at, var) && self.seen.contains(at, var)
    }

    /// Whether every branch must bring a frame to the point where they meet.
    pub fn has_frame_at(&self, point: Point) -> bool {
        self.called[self.points[&point]]
    }
}

fn number_vars(store: &Store, op: &Op, numbers: &mut HashMap<Cell, Var>) -> Vec<Var> {
    let subterms = op.args.iter().filter(|&&arg| !store.is_ground(arg)).flat_map(|&arg| store.subterms(arg));
    let vars = subterms.filter(|term| term.is_var()).map(|var| {
        let next = numbers.len();
        *numbers.entry(var).or_insert(next)
    });
    vars.collect()
}
