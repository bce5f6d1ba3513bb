//! What is known of a clause's variables at each of its operations.

use foldhash::HashMap;

use crate::compile::ir::{Clause, Op, Point, Step, Terms, Var};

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
    /// Each occurrence of a variable in each operation.
    occurrences: Vec<Vec<Var>>,
    /// The operations that may follow each one: by falling through, by handing over, and by failing a test.
    successors: Vec<[Option<usize>; 3]>,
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
    pub fn of(terms: &Terms, clause: &Clause) -> Flow {
        let ops = || clause.steps.iter().map(|step| &step.op);
        let variables = |op: &Op| {
            let mut found = Vec::new();
            op.for_each_operand(|term| found.extend(terms.variables(term)));
            found
        };
        let points: HashMap<Point, usize> =
            ops().enumerate().filter_map(|(at, op)| Some((op.point()?, at))).collect();
        let successors = ops().enumerate().map(|(at, op)| {
            let [taken, failed] =
                [op.hands_over_to(), op.fails_to()].map(|it| it.map(|point| points[&point]));
            [op.falls_through().then_some(at + 1), taken, failed]
        });
        let positions = clause.steps.len() + 1;
        let mut flow = Flow {
            occurrences: ops().map(variables).collect(),
            successors: successors.collect(),
            points,
            live: Sets::new(positions, clause.variables),
            seen: Sets::new(positions, clause.variables),
            called: vec![false; positions],
        };
        flow.look_backward();
        flow.look_forward(clause);
        flow
    }

    fn look_backward(&mut self) {
        for at in (0..self.occurrences.len()).rev() {
            self.successors[at].iter().flatten().for_each(|&next| self.live.include(at, next));
            self.occurrences[at].iter().for_each(|&var| self.live.insert(at, var));
        }
    }

    fn look_forward(&mut self, clause: &Clause) {
        (0..clause.arity).for_each(|var| self.seen.insert(0, var));
        for (at, Step { op, .. }) in clause.steps.iter().enumerate() {
            let [next, taken, _] = self.successors[at];
            // The goal of a shortcut is not built on the way into it.
            for (next, sees) in [(next, !op.is_mark()), (taken, true)] {
                let Some(next) = next else { continue };
                self.seen.include(next, at);
                self.called[next] |= self.called[at] || op.suspends();
                if sees {
                    self.occurrences[at].iter().for_each(|&var| self.seen.insert(next, var));
                }
            }
        }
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
