//! A table that is being filled, and the consumers that wait for its answers.

use foldhash::HashSet;

use super::index::{Index, Key};
use super::table::{Answer, Table, TableId, Truth};
use crate::term::{AtomMarks, Exhausted, Image, ImageLog, Stored};

/// About what a term of its own takes beside its cells.
const TERM_OVERHEAD: usize = 32;

/// A log of so many cells is searched without an index. Most tables have one answer.
const MOST_SCANNED: usize = 24;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Plain,
    /// Its call has no variable, so one true answer is all.
    Ground,
    /// Its answer modes never take back a value that they have replaced.
    Ordered,
    /// They might.
    Unordered,
    /// It adds its values up, and so has to see only the final ones of other tables.
    Sum,
}

/// The rest of a clause, which waits for the answers of an incomplete table.
pub struct Consumer {
    /// The place of the table whose clause it is, and its id, since that may be given up.
    pub(super) owner: (usize, TableId),
    /// The place of the table that it reads, and how far it has read.
    pub(super) source: usize,
    pub(super) position: usize,
    pub(super) is_negative: bool,
    /// If so, its clause has gone on as though there were no answer. Only resuming it can show that to be wrong.
    pub(super) may_cut: bool,
    pub(super) continuation: Stored,
}

pub(super) struct Filling {
    /// With answer modes, its log has only the other arguments, and an answer that improves comes again.
    pub table: Table,
    pub kind: Kind,
    pub is_opaque: bool,
    /// Whether any answer is known to be true.
    pub has_true: bool,
    pub has_consumers: bool,
    /// Those that have read all its answers.
    pub idle: Vec<Consumer>,
    /// The latest position of each answer.
    index: Index,
    /// With answer modes, the position of each answer and the whole of it, until it is improved on.
    wholes: Vec<(usize, Option<Stored>)>,
    /// The answers that consumers may have seen. A join that prefers the newer of two equals would never settle otherwise.
    history: HashSet<Stored>,
    term_bytes: usize,
}

fn cost(term: &Stored) -> usize {
    term.bytes() + TERM_OVERHEAD
}

impl Consumer {
    pub(super) fn bytes(&self) -> usize {
        2 * size_of::<Consumer>() + cost(&self.continuation)
    }
}

impl Filling {
    pub fn new(table: Table, kind: Kind, is_opaque: bool) -> Filling {
        let (idle, index, wholes, history) = Default::default();
        Filling {
            table,
            kind,
            is_opaque,
            has_true: false,
            has_consumers: false,
            idle,
            index,
            wholes,
            history,
            term_bytes: 0,
        }
    }

    /// Whether nothing more can be found.
    #[inline]
    pub fn is_settled(&self) -> bool {
        self.has_true && self.kind == Kind::Ground
    }

    #[inline]
    pub fn next(&self, position: usize) -> Option<Answer<'_>> {
        self.table.next(position).map(|answer| self.whole(answer))
    }

    #[inline]
    fn whole<'t>(&'t self, answer: Answer<'t>) -> Answer<'t> {
        let whole = self.wholes.binary_search_by_key(&answer.position, |&(position, _)| position).ok();
        Answer {
            image: whole.and_then(|at| self.wholes[at].1.as_ref()).map_or(answer.image, |it| it),
            ..answer
        }
    }

    #[inline]
    fn position(&self, key: Key) -> Option<usize> {
        if self.table.end() <= MOST_SCANNED {
            return self
                .table
                .answers()
                .find(|answer| answer.image == key.image)
                .map(|answer| answer.position);
        }
        self.index.find(key, |position| self.table.log.get(position).0)
    }

    /// The whole answer whose arguments without a mode are these.
    pub fn find(&self, image: &Image) -> Option<Answer<'_>> {
        Some(self.whole(self.table.at(self.position(Key::new(image))?)))
    }

    #[inline]
    fn push(&mut self, key: Key, truth: Truth, time: u64) -> Result<usize, Exhausted> {
        let position = self.table.end();
        if !self.table.log.has_room_for(key.image) {
            return Err(Exhausted::Memory);
        }
        self.table.log.push(key.image, self.table.number(truth, time));
        self.has_true |= truth == Truth::True;
        if position > MOST_SCANNED {
            self.index.insert(key, position);
        } else if self.table.end() > MOST_SCANNED {
            self.table
                .answers()
                .for_each(|answer| self.index.insert(Key::new(answer.image), answer.position));
        }
        Ok(position)
    }

    /// Adds an answer unless it is there. Gives its position, and whether it is new.
    #[inline]
    pub fn put(&mut self, image: &Image, truth: Truth, time: u64) -> Result<(usize, bool), Exhausted> {
        let key = Key::new(image);
        let Some(position) = self.position(key) else { return Ok((self.push(key, truth, time)?, true)) };
        if truth == Truth::True && self.table.at(position).truth == Truth::Pending {
            self.table.decide(position, truth, time);
            self.has_true = true;
        }
        Ok((position, false))
    }

    /// Makes a whole answer the one for its arguments without a mode. Returns whether that is news. A value is
    /// undefined if any that was joined to it is.
    pub fn replace(
        &mut self,
        image: &Image,
        whole: Stored,
        mut truth: Truth,
        time: u64,
    ) -> Result<bool, Exhausted> {
        let key = Key::new(image);
        if let Some(old) = self.position(key).map(|position| self.whole(self.table.at(position))) {
            let (position, is_doubted) =
                (old.position, truth == Truth::Undefined && old.truth == Truth::True);
            if !is_doubted && (old.image == &*whole || self.history.contains(&whole)) {
                return Ok(false);
            } else if old.truth == Truth::Undefined {
                truth = old.truth;
            }
            self.table.decide(position, Truth::Gone, time);
            self.index.remove(key, position);
            let at = self.wholes.partition_point(|&(own, _)| own < position);
            match self.wholes[at].1.take() {
                Some(old) if self.has_consumers && self.kind == Kind::Unordered => {
                    _ = self.history.insert(old)
                }
                old => self.term_bytes -= old.as_ref().map_or(0, cost),
            }
        }
        let position = self.push(key, truth, time)?;
        self.term_bytes += cost(&whole);
        self.wholes.push((position, Some(whole)));
        Ok(true)
    }

    /// Keeps only what a reader needs. `has_lost` says that an answer has turned out false.
    pub fn finish(mut self, has_lost: bool) -> Table {
        if has_lost || !self.wholes.is_empty() {
            let mut log = ImageLog::default();
            for Answer { image, truth, time, .. } in self.table.answers().map(|answer| self.whole(answer)) {
                log.push(image, self.table.number(truth, time));
            }
            self.table.log = log;
        }
        self.table.log.shrink_to_fit();
        self.table
    }

    #[inline]
    pub fn bytes(&self) -> usize {
        size_of::<Filling>()
            + self.table.bytes()
            + self.index.bytes()
            + size_of_val(&*self.wholes)
            + self.term_bytes
    }

    pub fn mark_atoms(&self, marks: &mut AtomMarks) {
        self.table.mark_atoms(marks);
        let wholes = self.wholes.iter().flat_map(|(_, whole)| whole).chain(&self.history);
        wholes.chain(self.idle.iter().map(|it| &it.continuation)).for_each(|term| term.mark_atoms(marks));
    }
}
