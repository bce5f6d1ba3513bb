//! Constraints on membership, tables, circuits and schedules.

use super::bound::{Bound, ONE, Range, ZERO};
use super::distinct::components;
use super::propagator::Constraint;
use super::record::items;
use super::{Domain, Event, Solver, Step, require};
use crate::term::Cell;

impl Solver<'_> {
    /// Makes `truth` say whether a variable is in a domain.
    pub fn member(&mut self, var: Cell, domain: &Domain, truth: Cell) -> Step {
        if truth == Cell::int(1) {
            return self.restrict(var, domain);
        }
        let mut operands = vec![var, truth];
        for range in domain.ranges() {
            operands.extend([self.cell(&range.low)?, self.cell(&range.high)?]);
        }
        self.add(Constraint::Member, &operands, &[var, truth], Event::Domain).map(|_| ())
    }

    /// `[Var, Truth, Low, High, ...]`.
    pub(super) fn run_member(&mut self, operands: &[Cell]) -> Step {
        let &[var, truth, ref ends @ ..] = operands else { return Ok(()) };
        let range = |&[low, high]: &[Cell; 2]| {
            Some(Range { low: Bound::of(self.store, low)?, high: Bound::of(self.store, high)? })
        };
        let (inside, own): (Domain, _) =
            (ends.as_chunks().0.iter().filter_map(range).collect(), self.domain(var));
        let common = own.meet(&inside);
        let holds = match truth.as_int() {
            Some(value) => value == 1,
            None if common.is_empty() || common == own => common == own,
            None => return Ok(()),
        };
        self.finish();
        self.equate(truth, Cell::int(holds.into()))?;
        self.restrict(var, &if holds { inside } else { inside.complement() })
    }

    /// Takes the operands of [`Solver::run_element`].
    pub fn element(&mut self, operands: &[Cell]) -> Step {
        self.add(Constraint::Element, operands, operands, Event::Domain).map(|_| ())
    }

    /// `[Index, Value, Item, ...]`: the value is the item at the index, counting from 1.
    pub(super) fn run_element(&mut self, operands: &[Cell]) -> Step {
        let &[index, value, ref items @ ..] = operands else { return Ok(()) };
        let (wanted, mut places, mut values) = (self.domain(value), Vec::new(), Vec::new());
        for (place, &item) in (1..).map(Bound::Small).zip(items) {
            if self.may_be(index, &place) {
                let common = self.domain(item).meet(&wanted);
                self.spend(wanted.ranges().len())?;
                places.extend((!common.is_empty()).then(|| Range::only(place)));
                values.extend(common.0);
            }
        }
        self.restrict(index, &places.into_iter().collect())?;
        self.restrict(value, &values.into_iter().collect())?;
        let Some(&item) = self.value(index).and_then(|place| items.get((&place - ONE).as_count()?)) else {
            return Ok(());
        };
        self.finish();
        self.equate(value, item)
    }

    /// The variables have the values of one of a list of lists of integers.
    pub fn table(&mut self, rows: Cell, vars: &[Cell]) -> Step {
        self.add(Constraint::Table, &[&[rows], vars].concat(), vars, Event::Domain).map(|_| ())
    }

    /// `[Rows, Var, ...]`, of which only the rows that are still possible are kept.
    pub(super) fn run_table(&mut self, operands: &[Cell]) -> Step {
        let &[rows, ref vars @ ..] = operands else { return Ok(()) };
        let all: Vec<Cell> = items(self.store, rows).collect();
        let (mut kept, mut columns) = (Vec::new(), vec![Vec::new(); vars.len()]);
        for &row in &all {
            self.spend(1 + vars.len())?;
            let values = || items(self.store, row).map_while(|value| self.value(value));
            let fitting = values().zip(vars).take_while(|(value, var)| self.may_be(**var, value)).count();
            if fitting == vars.len() && items(self.store, row).nth(fitting).is_none() {
                kept.push(row);
                columns.iter_mut().zip(values()).for_each(|(column, value)| column.push(Range::only(value)));
            }
        }
        require(!kept.is_empty())?;
        if kept.len() < all.len() {
            let kept = self.store.list(&kept);
            self.remember(kept);
        }
        vars.iter()
            .zip(columns)
            .try_for_each(|(&var, column)| self.restrict(var, &column.into_iter().collect()))
    }

    /// Each variable is the position of the next, counting from 1, on one round through all of them.
    pub fn circuit(&mut self, vars: &[Cell]) -> Step {
        let positions = Range { low: Bound::Small(1), high: vars.len().into() };
        for (position, &var) in (1..).map(Bound::Small).zip(vars) {
            self.narrow(var, &positions)?;
            if vars.len() > 1 {
                self.remove(var, &position)?;
            }
        }
        self.all_distinct(vars)?;
        self.add(Constraint::Circuit, vars, vars, Event::Domain).map(|_| ())
    }

    /// `[Next, ...]`: each node can still reach every other.
    pub(super) fn run_circuit(&mut self, vars: &[Cell]) -> Step {
        let (mut graph, mut edges) = (Vec::new(), 0);
        for &var in vars {
            let node =
                |position: Bound| position.as_count()?.checked_sub(1).filter(|&node| node < vars.len());
            let targets: Vec<usize> = self.domain(var).values().map_while(node).collect();
            edges += targets.len();
            self.spend(targets.len())?;
            self.store.afford(edges * size_of::<usize>())?;
            graph.push(targets);
        }
        require(components(&graph).array_windows().all(|[a, b]| a == b))
    }

    /// Takes the operands of [`Solver::run_cumulative`].
    pub fn cumulative(&mut self, operands: &[Cell]) -> Step {
        self.add(Constraint::Cumulative, operands, operands, Event::Bounds).map(|_| ())
    }

    /// `[Limit, Start, End, Use, ...]`. Adds up what the tasks use at the times when they must be running, and
    /// keeps each task out of the times at which there is no room for it.
    pub(super) fn run_cumulative(&mut self, operands: &[Cell]) -> Step {
        let &[limit, ref tasks @ ..] = operands else { return Ok(()) };
        let tasks: &[[Cell; 3]] = tasks.as_chunks().0;
        let ranges: Vec<[Range; 3]> = tasks.iter().map(|task| task.map(|var| self.range(var))).collect();
        let mut changes = Vec::new();
        for [start, end, used] in ranges.iter().filter(|[start, end, _]| start.high < end.low) {
            changes.extend([(&start.high, used.low.clone()), (&end.low, -&used.low)]);
        }
        changes.sort_unstable();
        let mut load = Bound::Small(0);
        for [(from, change), (until, _)] in changes.array_windows() {
            load = &load + change;
            if from == until || load == *ZERO {
                continue;
            }
            self.spend(tasks.len())?;
            self.narrow(limit, &Range::at_least(load.clone()))?;
            let room = &self.range(limit).high - &load;
            for (&[start, end, used], [starts, ends, uses]) in tasks.iter().zip(&ranges) {
                if starts.high <= **from && **until <= ends.low {
                    self.narrow(used, &Range::at_most(&room + &uses.low))?;
                } else if uses.low > room && ends.low > **from {
                    self.narrow(start, &Range::at_least((*until).clone()))?;
                } else if uses.low > room && starts.high < **until {
                    self.narrow(end, &Range::at_most((*from).clone()))?;
                }
            }
        }
        Ok(())
    }
}
