//! The copies of arrays that updates have had to make, and the goals that made them.
//!
//! A copy notes only addresses, which are looked up when somebody asks, or before their code is freed.

use foldhash::HashMap;
use foldhash::fast::RandomState;
use indexmap::IndexMap;

use super::backtrace::{Activation, Address};
use super::{Machine, Pc, Services};

/// How many callers are noted, so that a copy in the library counts for the goal that called that.
const DEPTH: usize = 4;

#[derive(Default)]
pub struct Copies {
    pub count: u64,
    /// How many elements each goal has copied. Those that stand in no file count as one.
    pub elements: IndexMap<Option<Activation>, u64, RandomState>,
    noted: HashMap<[Option<Address>; DEPTH], u64>,
}

impl<S: Services> Machine<S> {
    pub(super) fn note_copy(&mut self, site: Pc, elements: usize) {
        let mut addresses = self.addresses(Some(site), 0);
        let place = std::array::from_fn(|_| addresses.next());
        drop(addresses);
        self.copies.count += 1;
        *self.copies.noted.entry(place).or_default() += elements as u64;
    }

    /// The tally since the machine was made.
    pub fn copies(&mut self) -> &Copies {
        for (place, elements) in std::mem::take(&mut self.copies.noted) {
            let mut running = place.into_iter().flatten().flat_map(|address| self.activations(address));
            let goal = running.find(|activation| activation.origin.is_some());
            *self.copies.elements.entry(goal).or_default() += elements;
        }
        &self.copies
    }
}
