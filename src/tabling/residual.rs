//! Deciding the answers that rest on delayed negations, once their tables have all that they will get.
//!
//! Each way in which such an answer was found is a ground rule. The well-founded model of those rules comes from two
//! steps in turn: draw what follows from the atoms that are decided, and make false those that only support each other.

use foldhash::HashMap;

use super::filling::Filling;
use super::table::Truth;
use crate::term::Cell;

/// A condition about an incomplete table: that an answer holds, or that none does.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Literal {
    pub(super) place: usize,
    pub(super) answer: Option<u32>,
}

/// The conditions of one derivation.
#[derive(Default)]
pub struct Conditions {
    pub pending: Vec<Literal>,
    /// Whether there is one that is known to be undefined.
    pub is_undefined: bool,
}

/// An answer, and one way in which it was found.
pub(super) type Support = (Literal, Conditions);

impl Literal {
    /// As a small integer, which can stand among the delays.
    pub fn to_cell(self) -> Cell {
        Cell::int((self.place as i64) << u32::BITS | i64::from(self.answer.unwrap_or(u32::MAX)))
    }

    pub fn from_cell(cell: Cell) -> Option<Literal> {
        let bits = u64::try_from(cell.as_int()?).ok()?;
        Some(Literal {
            place: (bits >> u32::BITS) as usize,
            answer: Some(bits as u32).filter(|&it| it != u32::MAX),
        })
    }
}

/// That an answer holds, or that a table has one.
#[derive(Default)]
struct Atom {
    value: Option<bool>,
    /// How many of its rules have no condition that is false.
    chances: usize,
    /// The rules that have it as a condition, and whether each wants it to hold.
    uses: Vec<(usize, bool)>,
}

struct Rule {
    head: usize,
    /// How many of its conditions are not known to hold, and how many of those are positive.
    open: usize,
    open_positive: usize,
    is_refuted: bool,
}

#[derive(Default)]
struct Program {
    atoms: Vec<Atom>,
    rules: Vec<Rule>,
    /// The atoms in the order that they were decided.
    decided: Vec<usize>,
}

impl Program {
    fn add(&mut self, head: usize, conditions: impl Iterator<Item = (usize, bool)>, is_undefined: bool) {
        let mut rule = Rule { head, open: usize::from(is_undefined), open_positive: 0, is_refuted: false };
        for (atom, is_positive) in conditions {
            self.atoms[atom].uses.push((self.rules.len(), is_positive));
            rule.open += 1;
            rule.open_positive += usize::from(is_positive);
        }
        self.atoms[head].chances += 1;
        if rule.open == 0 {
            self.decide(head, true);
        }
        self.rules.push(rule);
    }

    fn decide(&mut self, atom: usize, value: bool) {
        if self.atoms[atom].value.is_none() {
            self.atoms[atom].value = Some(value);
            self.decided.push(atom);
        }
    }

    fn solve(&mut self) {
        let (mut drawn, mut open): (_, Vec<usize>) = (0, (0..self.rules.len()).collect());
        let mut undecided: Vec<usize> = (0..self.atoms.len()).collect();
        let (mut missing, mut founded_in) = (vec![0; self.rules.len()], vec![0; self.atoms.len()]);
        for round in 1_usize.. {
            while let Some(&atom) = self.decided.get(drawn) {
                self.draw_from(atom);
                drawn += 1;
            }
            open.retain(|&at| !self.rules[at].is_refuted && self.atoms[self.rules[at].head].value.is_none());
            open.iter().for_each(|&at| missing[at] = self.rules[at].open_positive);
            let mut work: Vec<usize> = open.iter().copied().filter(|&at| missing[at] == 0).collect();
            while let Some(head) = work.pop().map(|at| self.rules[at].head) {
                if self.atoms[head].value.is_none()
                    && std::mem::replace(&mut founded_in[head], round) != round
                {
                    for &(at, _) in
                        self.atoms[head].uses.iter().filter(|&&(at, it)| it && !self.rules[at].is_refuted)
                    {
                        missing[at] = missing[at].wrapping_sub(1);
                        work.extend((missing[at] == 0).then_some(at));
                    }
                }
            }
            undecided.retain(|&atom| self.atoms[atom].value.is_none());
            undecided
                .iter()
                .filter(|&&atom| founded_in[atom] != round)
                .for_each(|&atom| self.decide(atom, false));
            if drawn == self.decided.len() {
                return;
            }
        }
    }

    fn draw_from(&mut self, atom: usize) {
        for (at, is_positive) in std::mem::take(&mut self.atoms[atom].uses) {
            let Rule { head, ref mut open, ref mut open_positive, ref mut is_refuted } = self.rules[at];
            if self.atoms[atom].value == Some(is_positive) {
                (*open, *open_positive) = (*open - 1, *open_positive - usize::from(is_positive));
                if *open == 0 {
                    self.decide(head, true);
                }
            } else if !std::mem::replace(is_refuted, true) {
                self.atoms[head].chances -= 1;
                if self.atoms[head].chances == 0 {
                    self.decide(head, false);
                }
            }
        }
    }
}

/// Makes each pending answer of some tables true, undefined or gone. The first of them has the place `first`.
pub(super) fn resolve(tables: &mut [Filling], first: usize, supports: Vec<Support>, clock: &mut u64) {
    // The atoms that say that a table has an answer come first.
    let mut literals: Vec<Literal> =
        (first..).take(tables.len()).map(|place| Literal { place, answer: None }).collect();
    for (place, filling) in (first..).zip(&*tables) {
        let pending = filling.table.answers().filter(|answer| answer.truth == Truth::Pending);
        literals.extend(pending.map(|answer| Literal { place, answer: Some(answer.position as u32) }));
    }
    let numbers: HashMap<Literal, usize> = literals.iter().copied().zip(0..).collect();
    let mut program =
        Program { atoms: literals.iter().map(|_| Atom::default()).collect(), ..Program::default() };
    for (atom, Literal { place, answer }) in literals.iter().enumerate() {
        match answer {
            Some(_) => program.add(place - first, [(atom, true)].into_iter(), false),
            None if tables[atom].has_true => program.add(atom, std::iter::empty(), false),
            None => {}
        }
    }
    // An answer that has no atom has been found true meanwhile.
    for (answer, Conditions { pending, is_undefined }) in supports {
        let conditions = pending.iter().filter_map(|it| Some((*numbers.get(it)?, it.answer.is_some())));
        numbers
            .get(&answer)
            .into_iter()
            .for_each(|&head| program.add(head, conditions.clone(), is_undefined));
    }
    program.solve();
    let undecided = (0..literals.len()).filter(|&atom| program.atoms[atom].value.is_none());
    for atom in program.decided.iter().copied().chain(undecided) {
        if let Literal { place, answer: Some(position) } = literals[atom] {
            let truth = program.atoms[atom]
                .value
                .map_or(Truth::Undefined, |it| if it { Truth::True } else { Truth::Gone });
            *clock += 1;
            tables[place - first].table.decide(position as usize, truth, *clock);
        }
    }
}
