//! Variables that all have different values.

use super::bound::{Bound, Range};
use super::propagator::Constraint;
use super::record::Record;
use super::{Domain, Event, Solver, Step, require};
use crate::term::names::atom;
use crate::term::{Cell, Functor};

impl Solver<'_> {
    /// Takes each value that a variable gets from the others.
    pub fn all_different(&mut self, vars: &[Cell]) -> Step {
        self.store.reserve(vars.len())?;
        let members = vars.iter().map(|&var| self.direct(var));
        let parts: Vec<Cell> = std::iter::once(Cell::count(vars.len())).chain(members).collect();
        let group = self.store.compound(Functor::new(atom::DISTINCT, parts.len()), &parts);
        for &var in vars {
            self.add(Constraint::Different, &[var, group], &[var], Event::Value)?;
        }
        Ok(())
    }

    /// Also takes out each value that is part of no solution.
    pub fn all_distinct(&mut self, vars: &[Cell]) -> Step {
        self.all_different(vars)?;
        self.add(Constraint::Distinct, vars, vars, Event::Domain).map(|_| ())
    }

    /// `[Var, Group]`. The group is a count and the members, of which those after so many have spread their values.
    pub(super) fn run_different(&mut self, operands: &[Cell]) -> Step {
        let &[var, group] = operands else { return Ok(()) };
        let Some(value) = self.value(var) else { return Ok(()) };
        self.finish();
        let (members, mut is_found) = (self.store.places(group).iter().skip(1), false);
        self.spend(4 * members.len())?;
        for member in members {
            let member = self.meaning(self.store.get(member));
            if is_found || !self.store.identical(member, var) {
                self.remove(member, &value)?;
            } else {
                is_found = true;
            }
        }
        Ok(())
    }

    /// The same for a small value. A member that is no record had its value from the start.
    #[inline(never)]
    pub(super) fn keep_from(&mut self, group: Cell, own: Record, value: i64) -> Step {
        let places = self.store.places(group);
        let [count, members @ ..] = self.store.cells(places) else { return Ok(()) };
        let members = members.get(..count.index()).unwrap_or_default();
        let Some(position) = members.iter().position(|&member| member == own.term()) else { return Ok(()) };
        let (open, last) = (members.len() - 1, members[members.len() - 1]);
        self.store.assign(places.at(0), Cell::count(open));
        self.store.assign(places.at(1 + position), last);
        self.store.assign(places.at(1 + open), own.term());
        // To find them all first takes no branch that depends on the value.
        for first in (1..=open).step_by(u64::BITS as usize) {
            let members = self.store.cells(places)[first..=open].iter().take(u64::BITS as usize);
            let mut found = members.rev().fold(0_u64, |found, &member| {
                let may_have = |record| self.small(record).is_none_or(|var| var.has(self.store, value));
                found << 1 | u64::from(Record::of(self.store, member).is_some_and(may_have))
            });
            while found != 0 {
                let member = self.store.get(places.at(first + found.trailing_zeros() as usize));
                Record::of(self.store, member).map_or(Ok(()), |record| self.exclude(record, value))?;
                found &= found - 1;
            }
        }
        self.spend(open)
    }

    /// `[Var, ...]`. Gives each variable a value of its own. Another value is then possible for a variable if
    /// the variables can pass their values round, or on to one that takes a value which is free (Régin, 1994).
    pub(super) fn run_distinct(&mut self, operands: &[Cell]) -> Step {
        let open: Vec<Cell> = operands.iter().copied().filter(|var| var.is_var()).collect();
        // One with a value for each variable can always give way, so it takes no part in the matching.
        let (tight, loose): (Vec<Cell>, Vec<Cell>) =
            open.iter().partition(|&&var| self.size(var) < open.len().into());
        let mut choices = Vec::new();
        for &var in &tight {
            self.spend(open.len())?;
            self.store.afford(4 * size_of::<Bound>() * choices.len() * open.len())?;
            choices.push(self.domain(var).values().take(open.len()).collect::<Vec<_>>());
        }
        let mut values = choices.concat();
        values.sort_unstable();
        values.dedup();
        let number = |value: &Bound| values.partition_point(|own| own < value);
        let choices: Vec<Vec<usize>> = choices.iter().map(|own| own.iter().map(number).collect()).collect();
        let owners = self.matching(&choices, values.len())?;

        // The free values are one more node, which leads to every variable.
        let free = tight.len();
        let mut graph: Vec<Vec<usize>> = choices
            .iter()
            .map(|own| own.iter().map(|&value| owners[value].unwrap_or(free)).collect())
            .collect();
        graph.push((0..free).collect());
        let component = components(&graph);
        for (own, &var) in tight.iter().enumerate() {
            for (&value, &owner) in choices[own].iter().zip(&graph[own]) {
                if component[owner] != component[own] {
                    self.remove(var, &values[value])?;
                }
            }
        }
        let is_needed = |owner: Option<usize>| owner.is_some_and(|owner| component[owner] != component[free]);
        let needed = values.into_iter().zip(owners).filter(|&(_, owner)| is_needed(owner));
        let needed: Domain = needed.map(|(value, _)| Range::only(value)).collect();
        if !needed.is_empty() {
            let left = needed.complement();
            loose.into_iter().try_for_each(|var| self.restrict(var, &left))?;
        }
        Ok(())
    }

    /// The variable that gets each value, such that each gets one of its choices.
    fn matching(&mut self, choices: &[Vec<usize>], values: usize) -> Step<Vec<Option<usize>>> {
        let (mut owners, mut taken) = (vec![None; values], vec![None; choices.len()]);
        // For each value, the search that last reached it, and from which variable.
        let (mut reached, mut queue) = (vec![(usize::MAX, 0); values], Vec::new());
        for start in 0..choices.len() {
            queue.clear();
            queue.push(start);
            let (mut next, mut free) = (0, None);
            while free.is_none() {
                require(next < queue.len())?;
                let var = queue[next];
                next += 1;
                self.spend(choices[var].len())?;
                for &value in &choices[var] {
                    if reached[value].0 != start {
                        reached[value] = (start, var);
                        queue.extend(owners[value]);
                        free = free.or(owners[value].is_none().then_some(value));
                    }
                }
            }
            while let Some(value) = free {
                let var = reached[value].1;
                owners[value] = Some(var);
                free = taken[var].replace(value);
            }
        }
        Ok(owners)
    }
}

/// For each node, a number that it shares with just the nodes that it can reach and be reached from.
pub(super) fn components(graph: &[Vec<usize>]) -> Vec<usize> {
    const NONE: usize = usize::MAX;
    // A node's number is at first its place in `unplaced`. `roots` has the places at which components may start.
    let (mut number, mut is_placed) = (vec![NONE; graph.len()], vec![false; graph.len()]);
    let (mut unplaced, mut roots, mut path) = (Vec::new(), Vec::new(), Vec::new());
    for start in 0..graph.len() {
        let mut next = Some(start).filter(|&node| number[node] == NONE);
        loop {
            if let Some(node) = next.take() {
                number[node] = unplaced.len();
                roots.push(unplaced.len());
                unplaced.push(node);
                path.push((node, graph[node].iter()));
            }
            let Some((node, edges)) = path.last_mut() else { break };
            match edges.next() {
                Some(&target) if number[target] == NONE => next = Some(target),
                Some(&target) if is_placed[target] => {}
                Some(&target) => while roots.pop_if(|root| *root > number[target]).is_some() {},
                None => {
                    if let Some(root) = roots.pop_if(|root| *root == number[*node]) {
                        unplaced
                            .drain(root..)
                            .for_each(|member| (number[member], is_placed[member]) = (*node, true));
                    }
                    path.pop();
                }
            }
        }
    }
    number
}
