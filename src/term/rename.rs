//! Copies that share with the original all the parts in which nothing changes.

use foldhash::HashMap;

use super::{Cell, Exhausted, Store, Visits};

impl Store {
    /// A term with a new, plain variable for each of its own that `is_renamed`. Gives nothing if one of those lies on a
    /// cycle.
    pub fn renamed(
        &mut self,
        term: Cell,
        is_renamed: impl Fn(Cell) -> bool,
    ) -> Result<Option<Cell>, Exhausted> {
        // Of the variables, and of the compound terms too once one has been met twice. One that is open has none yet.
        let (mut copies, mut visits) = (HashMap::<Cell, Option<Cell>>::default(), Visits::default());
        let (mut is_repetitive, mut cycles) = (false, Vec::new());
        // The terms that are open, each with the place of its first argument among those that are done.
        let (mut open, mut done) = (Vec::<(Cell, usize)>::new(), Vec::new());
        let (mut next, mut steps) = (self.deref(term), 0_usize);
        loop {
            steps += 1;
            if steps.is_multiple_of(1 << 12) {
                self.budget.spend(1 << 12)?;
                self.afford(size_of_val(&*open) + size_of_val(&*done))?;
            }
            if next.is_var() && is_renamed(next) {
                done.extend(*copies.entry(next).or_insert_with(|| Some(self.new_var())));
            } else if !next.is_compound() {
                done.push(next);
            } else if is_repetitive && let Some(&copy) = copies.get(&next) {
                cycles.extend(copy.is_none().then_some(next));
                done.push(copy.unwrap_or(next));
            } else {
                is_repetitive = is_repetitive || visits.seen(next);
                copies.extend(is_repetitive.then_some((next, None)));
                open.push((next, done.len()));
            }
            next = loop {
                let Some(&(term, first)) = open.last() else {
                    let is_cut = cycles.iter().any(|part| copies[part] != Some(*part));
                    return Ok(done.pop().filter(|_| !is_cut));
                };
                let (functor, places) = self.open(term);
                if let Some(place) = places.get(done.len() - first) {
                    break self.deref(self.get(place));
                }
                let is_same =
                    places.iter().zip(&done[first..]).all(|(own, &it)| self.deref(self.get(own)) == it);
                let copy = if is_same { term } else { self.compound(functor, &done[first..]) };
                copies.extend(is_repetitive.then_some((term, Some(copy))));
                open.pop();
                done.truncate(first);
                done.push(copy);
            };
        }
    }
}
