//! Which clause runs next, and when tables are complete.

use std::sync::Arc;

use super::catalogue::Entry;
use super::filling::{Consumer, Filling, Kind};
use super::index::Key;
use super::readers::Source;
use super::residual::{self, Conditions, Literal};
use super::table::{Answer, Table, Truth};
use super::{Evaluation, Tables};
use crate::term::{Atom, Exhausted, Image, ImageLog, Stored};

pub enum Found {
    Complete(Arc<Table>),
    /// It has this place among the incomplete tables.
    Incomplete(usize),
}

/// How the innermost evaluation goes on, once the clause that it was running has failed.
pub enum Step {
    /// With the [continuation](Tables::continuation) of a consumer.
    Resume,
    /// It is over, and its table is complete unless it depends on an older one.
    Return(Found),
}

/// What the consumer that is being resumed gets.
pub struct Delivery<'t> {
    /// A negation gets none.
    pub answer: Option<Answer<'t>>,
    /// The condition on which it goes on, if there is one that is still to be decided.
    pub pending: Option<Literal>,
}

impl Tables {
    /// The table of a call, or else the hash for [`Tables::begin`].
    #[inline]
    pub fn find(&self, module: Atom, call: &Image) -> Result<Found, u32> {
        let hash = Key::new(call).hash;
        let is_it = |table: &Table| table.module == module && &*table.call == call;
        let found = self.catalogue.candidates(hash).find_map(|entry| match *entry {
            Entry::Complete(ref table) if is_it(table) => Some(Found::Complete(table.clone())),
            Entry::Filling(place) if is_it(&self.incomplete[place].table) => Some(Found::Incomplete(place)),
            _ => None,
        });
        found.ok_or(hash)
    }

    /// Begins the evaluation of a call, whose choice point is at `level`.
    pub fn begin(
        &mut self,
        (module, call, hash): (Atom, Stored, u32),
        kind: Kind,
        is_opaque: bool,
        level: usize,
    ) {
        let place = self.incomplete.len();
        let (id, log) = (self.catalogue.insert(hash, place), ImageLog::default());
        let filling = Filling::new(Table { id, module, call, log, birth: self.clock }, kind, is_opaque);
        self.filling_bytes += filling.bytes();
        self.incomplete.push(filling);
        self.evaluations.push(Evaluation {
            level,
            place,
            lowest: place,
            owner: place,
            resumed: None,
            batch: Vec::new(),
            first_ready: self.ready.len(),
            first_negation: self.negations.len(),
            first_support: self.supports.len(),
            first_read: self.journal.reads.len(),
            had_guessed: self.has_guessed,
        });
        self.follow_owner();
    }

    /// The table whose clause is running.
    #[inline]
    fn owner(&self) -> Option<&Filling> {
        self.evaluations.last().map(|own| &self.incomplete[own.owner])
    }

    #[inline]
    fn follow_owner(&mut self) {
        self.reader = self.owner().filter(|owner| !owner.is_opaque).map(|owner| owner.table.id);
    }

    /// The level of the choice point of the innermost evaluation.
    #[inline]
    pub fn level(&self) -> Option<usize> {
        self.evaluations.last().map(|own| own.level)
    }

    pub fn is_summing(&self) -> bool {
        self.owner().is_some_and(|owner| owner.kind == Kind::Sum)
    }

    pub fn incomplete(&self, place: usize) -> &Table {
        &self.incomplete[place].table
    }

    /// The table whose answers the running clause is consuming, or else its own.
    pub fn consumed(&self) -> Option<&Table> {
        let own = self.evaluations.last()?;
        Some(self.incomplete(own.resumed.as_ref().map_or(own.owner, |consumer| consumer.source)))
    }

    /// The whole answer that the running clause's table has for some arguments without a mode.
    pub fn best(&self, image: &Image) -> Option<Answer<'_>> {
        self.owner()?.find(image)
    }

    /// Gives the running clause's table an answer. Returns whether that is the last it could get.
    #[inline]
    pub fn put(&mut self, image: &Image, conditions: Option<Conditions>) -> Result<bool, Exhausted> {
        let Some(place) = self.evaluations.last().map(|own| own.owner) else { return Ok(false) };
        let truth = if conditions.is_some() { Truth::Pending } else { Truth::True };
        let mut position = 0;
        self.fill(place, |filling, time| {
            let is_new;
            (position, is_new) = filling.put(image, truth, time)?;
            Ok(is_new)
        })?;
        if let Some(conditions) = conditions.filter(|_| self.incomplete(place).at(position).truth == truth) {
            self.condition_bytes += size_of_val(&*conditions.pending);
            self.supports.push((Literal { place, answer: Some(position as u32) }, conditions));
        }
        Ok(truth == Truth::True && self.incomplete[place].kind == Kind::Ground)
    }

    /// The same for a table with answer modes, whose `image` has only the other arguments.
    pub fn replace(&mut self, image: &Image, whole: Stored, truth: Truth) -> Result<(), Exhausted> {
        let is_moded = |&place: &usize| !matches!(self.incomplete[place].kind, Kind::Plain | Kind::Ground);
        let Some(place) = self.evaluations.last().map(|own| own.owner).filter(is_moded) else {
            return Ok(());
        };
        self.fill(place, |filling, time| filling.replace(image, whole, truth, time))
    }

    /// Changes a table, and wakes its consumers if that is news.
    #[inline(always)]
    fn fill(
        &mut self,
        place: usize,
        change: impl FnOnce(&mut Filling, u64) -> Result<bool, Exhausted>,
    ) -> Result<(), Exhausted> {
        let filling = &mut self.incomplete[place];
        let before = filling.bytes();
        self.clock += 1;
        let is_news = change(filling, self.clock);
        self.filling_bytes = self.filling_bytes + filling.bytes() - before;
        if is_news? && !filling.idle.is_empty() {
            self.ready.append(&mut filling.idle);
        }
        Ok(())
    }

    /// Notes that the running clause calls an incomplete table. Gives what comes of that, if it is known already.
    pub fn decide(&mut self, place: usize, is_negative: bool) -> Option<bool> {
        let source = &self.incomplete[place];
        // An answer that was found after a guess must not help to bear the guess out.
        let is_decided = !self.has_guessed && (source.is_settled() || is_negative && source.has_true);
        self.read(Source::Table(source.table.id));
        if let Some(own) = self.evaluations.last_mut().filter(|_| !is_decided) {
            own.lowest = own.lowest.min(place);
        }
        is_decided.then_some(!is_negative)
    }

    /// Has the rest of the running clause wait for the answers of a table, or to see that there are none.
    pub fn suspend(&mut self, source: usize, is_negative: bool, may_cut: bool, continuation: Stored) {
        let Some(owner) = self.evaluations.last().map(|own| (own.owner, self.incomplete(own.owner).id))
        else {
            return;
        };
        let consumer = Consumer { owner, source, position: 0, is_negative, may_cut, continuation };
        self.has_guessed |= may_cut;
        self.consumer_bytes += consumer.bytes();
        let filling = &mut self.incomplete[source];
        filling.has_consumers = true;
        match filling.table.end() {
            _ if is_negative => self.negations.push(consumer),
            0 => filling.idle.push(consumer),
            _ => self.ready.push(consumer),
        }
    }

    /// Picks the next consumer for the innermost evaluation, or ends that.
    pub fn advance(&mut self) -> Option<Step> {
        let mut next = self.evaluations.last_mut()?.resumed.take();
        loop {
            let own = self.evaluations.last_mut()?;
            let is_alone = own.place + 1 == self.incomplete.len();
            if own.lowest < own.place
                && !(is_alone && self.incomplete[own.place].is_settled() && !self.has_guessed)
            {
                self.ready.extend(next.into_iter().chain(own.batch.drain(..).rev()));
                return self.leave().map(Step::Return);
            }
            if let Some(consumer) = next.and_then(|consumer| self.unless_idle(consumer)) {
                let own = self.evaluations.last_mut()?;
                (own.owner, own.resumed) = (consumer.owner.0, Some(consumer));
                self.follow_owner();
                return Some(Step::Resume);
            }
            // First come, first served: in another order, a least value could improve exponentially often.
            let own = self.evaluations.last_mut()?;
            if own.batch.is_empty() {
                own.batch.extend(self.ready.drain(own.first_ready..).rev());
            }
            // A negation waits until nothing else could show that it fails.
            next = own
                .batch
                .pop()
                .or_else(|| (self.negations.len() > own.first_negation).then(|| self.negations.pop())?);
            if next.is_none() {
                return self.complete().map(Step::Return);
            }
        }
    }

    /// Gives a consumer back if it has something to get. Otherwise it waits for more, or is dropped.
    fn unless_idle(&mut self, consumer: Consumer) -> Option<Consumer> {
        let (place, id) = consumer.owner;
        let is_wanted = |owner: &Filling| owner.table.id == id && (consumer.may_cut || !owner.is_settled());
        if self.incomplete.get(place).is_some_and(is_wanted) {
            let source = &mut self.incomplete[consumer.source];
            match consumer.is_negative {
                true if consumer.position == 0 && (!source.has_true || self.has_guessed) => {
                    return Some(consumer);
                }
                false if source.table.next(consumer.position).is_some() => return Some(consumer),
                false => {
                    source.idle.push(consumer);
                    return None;
                }
                true => {}
            }
        }
        self.consumer_bytes -= consumer.bytes();
        None
    }

    #[inline]
    fn resumed(&self) -> Option<&Consumer> {
        self.evaluations.last()?.resumed.as_ref()
    }

    pub fn continuation(&self) -> Option<&Stored> {
        self.resumed().map(|consumer| &consumer.continuation)
    }

    /// Whether the consumer that is being resumed has more than one answer to get.
    #[inline]
    pub fn has_several(&self) -> bool {
        self.resumed().filter(|consumer| !consumer.is_negative).is_some_and(|consumer| {
            let source = self.incomplete(consumer.source);
            source.next(consumer.position).is_some_and(|answer| answer.end < source.end())
        })
    }

    /// The next answer for that consumer.
    #[inline]
    pub fn deliver(&mut self) -> Option<Delivery<'_>> {
        let consumer = self.evaluations.last_mut()?.resumed.as_mut()?;
        let (place, source) = (consumer.source, &self.incomplete[consumer.source]);
        if consumer.is_negative {
            consumer.position = 1;
            return Some(Delivery { answer: None, pending: Some(Literal { place, answer: None }) });
        }
        let answer = source.next(consumer.position)?;
        consumer.position = answer.end;
        let pending = (answer.truth == Truth::Pending)
            .then_some(Literal { place, answer: Some(answer.position as u32) });
        Some(Delivery { answer: Some(answer), pending })
    }

    /// Ends the innermost evaluation, and leaves its tables to the leader.
    fn leave(&mut self) -> Option<Found> {
        let own = self.evaluations.pop()?;
        let outer = self.evaluations.last_mut()?;
        outer.lowest = outer.lowest.min(own.lowest);
        self.follow_owner();
        Some(Found::Incomplete(own.place))
    }

    /// Ends the innermost evaluation, with all the tables that it leads.
    fn complete(&mut self) -> Option<Found> {
        let own = self.evaluations.pop()?;
        let (supports, mut leader) = (self.take_supports(own.first_support), None);
        let has_negations = !supports.is_empty();
        if has_negations {
            residual::resolve(&mut self.incomplete[own.place..], own.place, supports, &mut self.clock);
        }
        while let Some(filling) = self.pop_filling(own.place) {
            let table = Arc::new(filling.finish(has_negations));
            leader = (self.incomplete.len() == own.place).then(|| table.clone());
            self.catalogue.complete(table);
        }
        self.file_reads(own.first_read);
        self.end(&own);
        leader.map(Found::Complete)
    }

    fn take_supports(&mut self, first: usize) -> Vec<residual::Support> {
        let supports = self.supports.split_off(first);
        self.condition_bytes -= supports.iter().map(|(_, it)| size_of_val(&*it.pending)).sum::<usize>();
        supports
    }

    /// Takes the newest incomplete table, unless it lies below a place.
    #[inline]
    fn pop_filling(&mut self, lowest: usize) -> Option<Filling> {
        let filling = (self.incomplete.len() > lowest).then(|| self.incomplete.pop())??;
        self.filling_bytes -= filling.bytes();
        self.consumer_bytes -= filling.idle.iter().map(Consumer::bytes).sum::<usize>();
        Some(filling)
    }

    fn end(&mut self, own: &Evaluation) {
        self.has_guessed = own.had_guessed;
        self.follow_owner();
        if !self.is_evaluating() {
            const KEPT: usize = 64;
            self.incomplete.shrink_to(KEPT);
            self.evaluations.shrink_to(KEPT);
            [&mut self.ready, &mut self.negations].into_iter().for_each(|list| list.shrink_to(KEPT));
            self.close_journal();
        }
    }

    /// Gives up the evaluations that began after a choice point was made, and drops what they have half filled.
    pub fn unwind(&mut self, level: usize) {
        self.cursors.close_from(level);
        let given_up = self.evaluations.split_off(self.evaluations.partition_point(|own| own.level <= level));
        let Some(first) = given_up.first() else { return };
        let waiting =
            self.ready.drain(first.first_ready..).chain(self.negations.drain(first.first_negation..));
        let in_hand = given_up.iter().flat_map(|own| own.batch.iter().chain(&own.resumed));
        self.consumer_bytes -=
            waiting.map(|it| it.bytes()).chain(in_hand.map(Consumer::bytes)).sum::<usize>();
        self.take_supports(first.first_support);
        let tables =
            Vec::from_iter(std::iter::from_fn(|| self.pop_filling(first.place).map(|it| it.table.id)));
        self.follow_owner();
        self.give_up(tables, first.first_read);
        self.end(first);
    }
}
