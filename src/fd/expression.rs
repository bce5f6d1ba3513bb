//! From arithmetic expressions to linear sums. Each part that is not linear gets a variable of its own.

use foldhash::HashMap;

use super::bound::{Bound, ONE, ZERO};
use super::functions::is_function;
use super::sum::{Comparison, Relation, Sum};
use super::{Solver, Step};
use crate::error::Exception;
use crate::term::names::atom;
use crate::term::{Cell, Functor, Tag, View, Visits};

/// In a longer product, repeats are looked for only in its parts.
const MOST_FACTORS: usize = 64;

/// Each has the sign with which its result is added to the sum around it.
enum Task {
    Add(Cell, i64),
    /// Starts the sum of an operand.
    Open,
    Apply(Functor, i64),
    /// Ends a subterm that occurs many times, and keeps its value.
    Keep(Cell, i64),
}

/// An expression on its way to a sum.
struct Flattening {
    whole: Sum,
    operands: Vec<Sum>,
    tasks: Vec<Task>,
    visits: Visits<Cell>,
    kept: Option<HashMap<Cell, Sum>>,
}

impl Flattening {
    fn sum(&mut self) -> &mut Sum {
        self.operands.last_mut().unwrap_or(&mut self.whole)
    }

    fn operand(&mut self) -> Sum {
        self.operands.pop().unwrap_or(Sum::of(Bound::Small(0)))
    }
}

impl Solver<'_> {
    /// Makes `truth` say whether a goal such as `X + 1 #< Y` holds.
    pub fn compare(&mut self, goal: Cell, truth: Cell) -> Step {
        let refusal = || Exception::domain("clpfd_reifiable_expression", goal);
        let Some((functor, &[left, right])) = self.store.callable(goal) else { return Err(refusal().into()) };
        let (relation, sign, constant) = match functor.name() {
            atom::FD_EQUAL => (Relation::Equal, 1, 0),
            atom::FD_UNEQUAL => (Relation::Unequal, 1, 0),
            atom::FD_AT_MOST => (Relation::AtMost, 1, 0),
            atom::FD_LESS => (Relation::AtMost, 1, 1),
            atom::FD_AT_LEAST => (Relation::AtMost, -1, 0),
            atom::FD_GREATER => (Relation::AtMost, -1, 1),
            _ => return Err(refusal().into()),
        };
        // A distance that is ruled out is two differences that are, which is cheaper to propagate.
        if (relation, truth) == (Relation::Unequal, Cell::int(1))
            && let Some([inner]) = self.store.args_of(left, Functor::new(atom::ABS, 1))
            && let Some(distance) = self.value(right).filter(|distance| distance > ZERO)
        {
            return [-&distance, distance].into_iter().try_for_each(|constant| {
                let sum = self.sum(constant, vec![Task::Add(inner, 1)])?;
                self.post(Comparison { relation, sum }, truth)
            });
        }
        let mut tasks = Vec::with_capacity(8);
        tasks.extend([Task::Add(right, -sign), Task::Add(left, sign)]);
        let sum = self.sum(Bound::Small(constant), tasks)?;
        self.post(Comparison { relation, sum }, truth)
    }

    fn sum(&mut self, constant: Bound, tasks: Vec<Task>) -> Step<Sum> {
        let (operands, visits, kept) = Default::default();
        let mut flat = Flattening { whole: Sum::of(constant), operands, tasks, visits, kept };
        while let Some(task) = flat.tasks.pop() {
            self.spend(1)?;
            match task {
                Task::Add(term, sign) => self.flatten(&mut flat, self.store.deref(term), sign)?,
                Task::Open => flat.operands.push(Sum::of(Bound::Small(0))),
                Task::Apply(functor, sign) => self.apply(&mut flat, functor, Bound::Small(sign))?,
                Task::Keep(term, sign) => {
                    let mut value = flat.operand();
                    value.merge();
                    self.store
                        .afford(flat.kept.get_or_insert_default().len() * size_of_val(&*value.terms))?;
                    flat.kept.get_or_insert_default().insert(term, value.clone());
                    self.add_scaled(flat.sum(), &Bound::Small(sign), value)?;
                }
            }
        }
        Ok(self.refreshed(flat.whole))
    }

    /// Posting a part of an expression may have bound or moved the variables of another.
    fn refreshed(&self, mut sum: Sum) -> Sum {
        if sum.terms.iter().any(|&(_, var)| self.store.deref(var) != var) {
            std::mem::take(&mut sum.terms)
                .into_iter()
                .for_each(|(factor, var)| sum.add(self.store, factor, var));
        }
        sum
    }

    fn flatten(&mut self, flat: &mut Flattening, term: Cell, mut sign: i64) -> Step {
        let refusal = || Exception::domain("clpfd_expression", term).into();
        if term.tag() == Tag::Struct && flat.visits.seen(term) {
            if flat.kept.is_none() && !self.store.cycles(term).is_empty() {
                return Err(refusal());
            }
            if let Some(value) = flat.kept.get_or_insert_default().get(&term).cloned() {
                return self.add_scaled(flat.sum(), &Bound::Small(sign), value);
            }
            flat.tasks.push(Task::Keep(term, std::mem::replace(&mut sign, 1)));
            flat.operands.push(Sum::of(Bound::Small(0)));
        }
        let term = self.with_powers(term);
        match self.store.view(term) {
            View::Var(_) | View::Int(_) | View::Big(_) => {
                flat.sum().add(self.store, Bound::Small(sign), term)
            }
            View::Compound(functor, args) => match (functor.name(), args) {
                (atom::PLUS, &[a, b]) => flat.tasks.extend([Task::Add(b, sign), Task::Add(a, sign)]),
                (atom::MINUS, &[a, b]) => flat.tasks.extend([Task::Add(b, -sign), Task::Add(a, sign)]),
                (atom::MINUS, &[a]) => flat.tasks.push(Task::Add(a, -sign)),
                (atom::HASH | atom::QUESTION, &[a]) => flat.tasks.push(Task::Add(self.operand(a)?, sign)),
                _ if is_function(functor) => {
                    flat.tasks.push(Task::Apply(functor, sign));
                    flat.tasks.extend(args.iter().rev().flat_map(|&arg| [Task::Add(arg, 1), Task::Open]));
                }
                _ => return Err(refusal()),
            },
            _ => return Err(refusal()),
        }
        Ok(())
    }

    /// A product has each factor that it repeats as one power, which propagates more.
    fn with_powers(&mut self, term: Cell) -> Cell {
        let [times, power] = [atom::STAR, atom::CARET].map(|name| Functor::new(name, 2));
        let is_number = |factor: &Cell| factor.is_int();
        if self.store.args_of::<2>(term, times).is_none_or(|factors| factors.iter().all(is_number)) {
            return term;
        }
        let (mut parts, mut factors) = (vec![term], Vec::<(Cell, usize)>::new());
        for _ in 0..2 * MOST_FACTORS {
            let Some(part) = parts.pop() else { break };
            let is_same = |(other, _): &&mut (Cell, usize)| self.store.identical(*other, part);
            match (self.store.args_of(part, times), factors.iter_mut().find(is_same)) {
                (Some([left, right]), _) => parts.extend([right, left]),
                (None, Some((_, count))) if !part.is_int() => *count += 1,
                (None, _) => factors.push((part, 1)),
            }
        }
        if !parts.is_empty() || factors.iter().all(|&(_, count)| count == 1) {
            return term;
        }
        factors.into_iter().fold(Cell::int(1), |product, (factor, count)| {
            let factor =
                if count > 1 { self.store.compound(power, &[factor, Cell::count(count)]) } else { factor };
            if product == Cell::int(1) { factor } else { self.store.compound(times, &[product, factor]) }
        })
    }

    fn apply(&mut self, flat: &mut Flattening, functor: Functor, sign: Bound) -> Step {
        let last = flat.operand();
        let operands = if functor.arity() == 1 {
            [self.variable_for(last)?; 2]
        } else {
            let first = flat.operand();
            if functor.name() == atom::STAR && first.terms.is_empty() != last.terms.is_empty() {
                let (scale, sum) = if first.terms.is_empty() { (first, last) } else { (last, first) };
                return self.add_scaled(flat.sum(), &(&scale.constant * &sign), sum);
            }
            [self.variable_for(first)?, self.variable_for(last)?]
        };
        let result = self.function(functor, operands)?;
        flat.sum().add(self.store, sign, result);
        Ok(())
    }

    fn add_scaled(&mut self, total: &mut Sum, scale: &Bound, sum: Sum) -> Step {
        self.spend(sum.terms.len())?;
        for (factor, term) in sum.terms.into_iter().chain([(sum.constant, Cell::int(1))]) {
            self.admit(scale)?;
            self.admit(&factor)?;
            total.add(self.store, &factor * scale, term);
        }
        Ok(())
    }

    /// A variable or an integer that equals a sum.
    fn variable_for(&mut self, sum: Sum) -> Step<Cell> {
        let mut sum = self.refreshed(sum);
        match sum.terms.as_slice() {
            [] => self.cell(&sum.constant),
            [(factor, var)] if factor == ONE && sum.constant == *ZERO => Ok(*var),
            _ => {
                let result = self.store.new_var();
                sum.terms.push((Bound::Small(-1), result));
                self.post(Comparison { relation: Relation::Equal, sum }, Cell::int(1)).map(|()| result)
            }
        }
    }
}
