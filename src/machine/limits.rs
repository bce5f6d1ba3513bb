//! Polling: counting steps and memory, noticing interrupts, and deciding when to collect.

use super::collect::Sweep;
use super::{Machine, Outcome, Pc, Services};
use crate::platform::clock;
use crate::term::{Alarm, Atoms, Backing, Cell, Exhausted, Quota};

/// The most calls between two polls.
const SLICE: u64 = 1024;

/// The least growth, in bytes, that starts a collection of each kind of memory.
const HEAP_GROWTH: usize = 2 << 20;
const TRAIL_GROWTH: usize = 2 << 20;
const ATOM_GROWTH: usize = 2 << 20;
const CODE_GROWTH: usize = 4 << 20;

/// A smaller heap is always collected whole, and so no change to it is trailed for the collector's sake.
const LEAST_OLD_BYTES: usize = 256 << 10;

/// While `gc` is `always`, atoms and code are swept after each new atom, and after so many calls without one.
/// The number is a prime, so that the sweeps fall on each step of a loop in turn.
const FULL_SWEEP_PERIOD: u64 = 61;

pub(super) struct Pace {
    /// The steps that this run may still be given.
    allowance: u64,
    /// The sizes past which a collection is due: cells, trail entries, and bytes of atoms and code.
    heap: usize,
    trail: usize,
    atoms: usize,
    code: usize,
    /// How many cells may be young before they are collected on their own.
    young: usize,
    /// The headroom at which everything is collected, early enough that garbage makes no allocation fail.
    low_room: Option<usize>,
    /// The inference before which a full memory is no error.
    recovers_until: u64,
    /// Whether the fuel has been taken back for the sake of a poll.
    is_called_for: bool,
    collects_always: bool,
    collections: u64,
}

impl Pace {
    pub fn new(atoms: &Atoms) -> Pace {
        Pace {
            allowance: 0,
            heap: HEAP_GROWTH / size_of::<Cell>(),
            trail: TRAIL_GROWTH / size_of::<[Cell; 2]>(),
            atoms: atoms.spared_until().min(atoms.bytes() + ATOM_GROWTH),
            code: CODE_GROWTH,
            young: HEAP_GROWTH / size_of::<Cell>(),
            low_room: None,
            recovers_until: 0,
            is_called_for: false,
            collects_always: false,
            collections: 0,
        }
    }
}

impl<S: Services> Machine<S> {
    pub fn inferences(&self) -> u64 {
        self.store.budget.inferences()
    }

    /// Allows so many more inferences and bytes. Running out of either ends the query.
    pub fn limit(&mut self, inferences: Option<u64>, bytes: Option<usize>) {
        let quota = bytes.map(|bytes| Quota { exempt: self.count_memory(), bytes });
        let budget = &mut self.store.budget;
        budget.last_inference = budget.inferences().saturating_add(inferences.unwrap_or(u64::MAX));
        if std::mem::replace(&mut budget.quota, quota).or(quota).is_some() {
            self.pace.low_room = None;
        }
    }

    pub fn set_alarm(&mut self, alarm: Alarm) {
        self.store.budget.alarms.0.push(alarm);
        self.poll_soon();
    }

    /// Does work that no limit may stop halfway, and that the query is not charged for.
    pub fn free_of_charge<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let mut budget = std::mem::take(&mut self.store.budget);
        self.store.budget.memory_limit = usize::MAX;
        self.store.budget.backing = Backing::of(usize::MAX);
        let (bytes, start) = (self.count_memory(), clock::now());
        let result = work(self);
        let added = self.count_memory().saturating_sub(bytes);
        if let Some(quota) = &mut budget.quota {
            quota.exempt += added;
        }
        budget.deadline = budget.deadline.and_then(|deadline| deadline.checked_add(clock::since(start)));
        budget.outside = self.store.budget.outside;
        self.store.budget = budget;
        result
    }

    /// Counts an inference. Returns whether it is time to poll.
    #[inline(always)]
    pub(super) fn burn_fuel(&mut self) -> bool {
        let fuel = self.store.budget.fuel.get_mut();
        *fuel -= 1;
        *fuel < 0
    }

    pub fn collections(&self) -> u64 {
        self.pace.collections
    }

    pub fn collects_always(&self) -> bool {
        self.pace.collects_always
    }

    /// Collects the heap at every call, and all else often, which is slow and finds roots that were missed.
    pub fn set_collects_always(&mut self, always: bool) {
        self.pace.collects_always = always;
        self.collect_soon();
    }

    /// Collects everything at the next call.
    pub fn collect_soon(&mut self) {
        (self.pace.heap, self.pace.atoms, self.pace.code) = (0, 0, 0);
        self.poll_soon();
    }

    /// Puts off a collection that would find no garbage.
    pub(super) fn take_heap_as_live(&mut self) {
        if self.pace.heap > 0 {
            self.pace.heap = self.pace.heap.max(2 * self.store.heap_top());
        }
    }

    pub(super) fn is_worth_ageing(&self) -> bool {
        self.store.heap_top() * size_of::<Cell>() > LEAST_OLD_BYTES || self.pace.collects_always
    }

    /// The heap top past which the young cells are collected. While there are few old ones, they wait for the others.
    fn young_limit(&self) -> usize {
        let old = self.store.old_cells();
        if old * size_of::<Cell>() > LEAST_OLD_BYTES { old + self.pace.young } else { usize::MAX }
    }

    /// Lets handlers run for a moment after memory has run out, since it may be up to them to free it.
    pub(super) fn allow_recovery(&mut self) {
        self.pace.recovers_until = self.inferences() + SLICE / 4;
        self.collect_soon();
    }

    /// Makes the query pause at its next call, as if its steps had run out.
    pub fn pause_soon(&mut self) {
        self.poll_soon();
        self.pace.allowance = 0;
    }

    /// Takes back the fuel that is left, so that the next call polls.
    #[cold]
    pub(super) fn poll_soon(&mut self) {
        self.pace.is_called_for = true;
        let budget = &mut self.store.budget;
        let unspent = budget.fuel.get().max(0);
        *budget.fuel.get_mut() -= unspent;
        budget.granted -= unspent as u64;
        self.pace.allowance = self.pace.allowance.saturating_add(unspent as u64);
    }

    /// Follows a step that may have built a large term. Compiled code builds too little between two polls
    /// to need this.
    #[inline(always)]
    pub(super) fn mind_heap(&mut self) {
        if self.store.heap_top() > self.heap_limit {
            self.poll_soon();
        }
    }

    /// Looks at the budget if built-ins have done much more work than there was fuel for.
    #[inline(always)]
    pub(super) fn mind_debt(&self) -> Result<(), Exhausted> {
        if self.has_debt() { self.store.budget.keep_going() } else { Ok(()) }
    }

    #[inline(always)]
    pub(super) fn has_debt(&self) -> bool {
        self.store.budget.fuel.get() < -(SLICE as isize)
    }

    pub(super) fn allow_steps(&mut self, steps: u64) {
        self.store.budget.granted = self.inferences();
        self.store.budget.fuel.set(0);
        self.pace.allowance = steps;
    }

    pub(super) fn bag_bytes(&self) -> usize {
        self.bags.last().map_or(0, |open| open.outer_bytes + size_of_val(open) + open.bag.bytes())
    }

    /// What only makes the program quicker, and is given up when memory is short.
    pub fn dispensable_bytes(&self) -> usize {
        self.native.bytes()
    }

    fn code_bytes(&self) -> usize {
        self.links.bytes() + self.native.bytes()
    }

    /// Brings the memory account up to date, and gives its total.
    pub fn count_memory(&mut self) -> usize {
        self.store.budget.outside = self.stack_top() * size_of::<Cell>()
            + self.bag_bytes()
            + self.program_bytes()
            + self.code_bytes()
            + self.system.bytes();
        self.store.used_bytes()
    }

    /// Runs between two predicates, where only the first `arity` registers are live. It gives `next`,
    /// unless the query has to pause or something has run out.
    #[cold]
    #[inline(never)]
    pub(super) fn poll(&mut self, next: Pc, arity: usize) -> Pc {
        let next = self.native.original(next);
        self.pace.is_called_for = false;
        self.sample_call(next);
        if let Err(exhausted) = self.store.budget.keep_going() {
            return self.raise(exhausted.into());
        }
        let used = self.count_memory();
        self.store.budget.backing.follow(used);
        if !self.collect_if_due(next, arity) {
            return self.out_of_memory(Some(next));
        }
        let assured = self.store.budget.backing.assured().saturating_sub(self.store.used_bytes());
        let room = self.store.headroom().min(assured);
        let due = self.pace.heap.min(self.young_limit());
        self.heap_limit = due.min(self.store.heap_top() + room / size_of::<Cell>());
        self.store.heed_old_cells();
        if !self.refuel() {
            self.query.next = next;
            return self.stop(Outcome::Paused);
        }
        self.after_poll(next)
    }

    /// Does what a poll would, if that is only to hand out fuel. Returns whether it has.
    pub(super) fn refuel_in_place(&mut self) -> bool {
        let is_sampled = self.sampler.as_ref().is_some_and(|sampler| sampler.is_due());
        if self.pace.is_called_for || is_sampled || self.store.budget.obstacle().is_some() {
            return false;
        }
        let used = self.count_memory();
        self.store.budget.backing.follow(used);
        self.due_sweep().is_none() && self.refuel()
    }

    /// Hands out fuel if there is none. Returns whether the run had any steps left for that.
    fn refuel(&mut self) -> bool {
        let budget = &mut self.store.budget;
        if budget.fuel.get() < 0 {
            // Long built-ins may have run up a debt, beside this call's own inference.
            let debt = std::mem::replace(budget.fuel.get_mut(), -1).unsigned_abs() as u64 - 1;
            budget.granted += debt;
            self.pace.allowance = self.pace.allowance.saturating_sub(debt);
            let slice = self.sampler.as_mut().map_or(SLICE, |sampler| sampler.vary(SLICE));
            let slice = self.pace.allowance.min(if self.pace.collects_always { 1 } else { slice });
            let last = budget.last_inference.min(budget.alarms.last_inference());
            let slice = slice.min(last.saturating_sub(budget.granted).max(1));
            self.pace.allowance -= slice;
            budget.granted += slice;
            *budget.fuel.get_mut() += slice as isize;
        }
        budget.fuel.get() >= 0
    }

    fn low_room(&self) -> usize {
        self.pace.low_room.unwrap_or(self.store.budget.capacity() / 4)
    }

    fn due_sweep(&self) -> Option<Sweep> {
        let (Pace { heap, trail, atoms, code, .. }, store) = (&self.pace, &self.store);
        if store.headroom() <= self.low_room() || store.atoms.bytes() > *atoms || store.atoms.nearly_full() {
            Some(Sweep::Atoms)
        } else if self.code_bytes() > *code {
            Some(Sweep::Code)
        } else if self.pace.collects_always && self.pace.collections % 3 == 1 {
            Some(Sweep::Young)
        } else if store.heap_top() > *heap {
            Some(Sweep::Terms)
        } else {
            (store.heap_top() > self.young_limit() || store.trail_top() > *trail).then_some(Sweep::Young)
        }
    }

    /// Returns whether there is enough memory to go on.
    fn collect_if_due(&mut self, next: Pc, arity: usize) -> bool {
        let Some(sweep) = self.due_sweep() else { return true };
        let (low_room, collects_always) = (self.low_room(), self.pace.collects_always);
        let is_full = self.store.headroom() <= low_room;
        let old = self.store.old_cells();
        let start = self.is_profiling().then(clock::now);
        self.collect(next, arity, sweep);
        if let Some((sampler, start)) = self.sampler.as_mut().zip(start) {
            sampler.note_collection(clock::since(start));
        }
        self.pace.collections += 1;

        // Each kind may grow by about as much as its next collection will have to look at.
        let total = self.count_memory();
        self.store.budget.backing.follow(total);
        let (room, heap) = (self.store.headroom(), self.store.heap_top() * size_of::<Cell>());
        let roots = self.store.term_bytes() - heap + self.stack_top() * size_of::<Cell>();
        let growth = |least: usize, work: usize| work.max(least).min(room / 4 * 3);
        let is_whole = sweep > Sweep::Young || old * size_of::<Cell>() <= LEAST_OLD_BYTES;
        if is_whole {
            self.pace.heap =
                self.store.heap_top() + growth(HEAP_GROWTH, 2 * (heap + roots)) / size_of::<Cell>();
        }
        // The young cells that last are paid for twice, so the more there are, the more time the next get to die.
        let lasting = if is_whole { self.pace.young / 16 } else { self.store.heap_top() - old };
        self.pace.young = growth(HEAP_GROWTH, 2 * roots + heap / 32) / size_of::<Cell>();
        self.pace.young = self.pace.young.max(8 * lasting);
        let marked = roots + if self.young_limit() == usize::MAX { heap } else { heap / 32 };
        self.pace.trail = self.store.trail_top() + growth(TRAIL_GROWTH, marked) / size_of::<[Cell; 2]>();
        if sweep >= Sweep::Atoms {
            self.pace.atoms = self.store.atoms.bytes() + growth(ATOM_GROWTH, total);
        }
        if sweep >= Sweep::Code {
            self.pace.code = self.code_bytes() + growth(CODE_GROWTH, total);
        }
        self.pace.low_room = Some(if is_full { room / 4 } else { low_room.max(room / 4) });
        self.store.release_beyond(self.pace.heap);
        self.release_stack();
        self.store.budget.backing.ask_again(total);
        if collects_always {
            let is_turn = self.pace.collections.is_multiple_of(FULL_SWEEP_PERIOD);
            (self.pace.heap, self.pace.atoms) = (0, if is_turn { 0 } else { self.store.atoms.bytes() });
        }
        // With less than this, the machine would do little but collect. Cleanup handlers run in what is left.
        let capacity = self.store.budget.capacity();
        let is_recovering = self.inferences() < self.pace.recovers_until && total / 2 < capacity;
        (!is_full || self.store.headroom() > capacity / 16 || is_recovering)
            && !self.store.atoms.nearly_full()
    }

    /// Gives back the memory that a query which is over has made the heap and the stack take.
    pub(super) fn release_memory(&mut self) {
        self.pace.heap = self.pace.heap.min(3 * self.store.heap_top() + HEAP_GROWTH / size_of::<Cell>());
        self.store.release_beyond(self.pace.heap);
        self.release_stack();
    }

    fn release_stack(&mut self) {
        let needed = 2 * self.stack_top() + (1 << 16);
        if self.stack.len() > 2 * needed {
            self.stack.truncate(needed);
            self.stack.shrink_to_fit();
            self.set_frame(self.frame);
        }
    }
}
