//! Dropping the tables that have read what changes.
//!
//! A complete table goes at once. The reads of an incomplete one are compared, when it completes, with the changes since
//! each of them. If it has missed one, it lasts only until the outermost evaluation ends.

use std::sync::Arc;

use foldhash::fast::RandomState;
use foldhash::{HashMap, HashSet};
use indexmap::IndexMap;

use super::Tables;
use super::catalogue::Entry;
use super::readers::{Read, Source, Span};
use super::table::TableId;
use crate::code::PredicateId;
use crate::db::Clause;
use crate::machine::Watcher;
use crate::term::{Atom, Atoms, Cell, Holes, Store, Stored};

/// A change looks at each pattern of bound and unbound parts in which its predicate has been called. Further patterns
/// count as wholly unbound.
const MOST_PATTERNS: usize = 32;

/// What has happened since the outermost evaluation began.
#[derive(Default)]
pub(super) struct Journal {
    /// The reads of the incomplete tables, innermost last, each with the time of the first.
    pub reads: IndexMap<(Read, TableId), u64, RandomState>,
    /// The time of the latest change to each span.
    changes: HashMap<Span, u64>,
    /// The topics that each table has changed.
    writers: HashSet<(Span, TableId)>,
    time: u64,
    doomed: Vec<TableId>,
    assignments: Assignments,
}

/// What may have happened to global variables since they were last looked at.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Assignments {
    #[default]
    None,
    Lasting,
    /// Backtracking may undo these at any time.
    Undoable,
}

impl Journal {
    pub fn bytes(&self) -> usize {
        48 * (self.reads.len() + self.changes.len() + self.writers.len())
    }
}

/// The position of the first argument that is bound.
fn lead(holes: Holes) -> usize {
    holes.trailing_ones() as usize
}

fn read_of(atoms: &Atoms, predicate: PredicateId, holes: Holes, argument: Option<Cell>, call: u64) -> Read {
    let argument = argument.map_or(0, |key| atoms.lasting_key(key).wrapping_add(lead(holes) as u64));
    Read::of_clauses(predicate, argument, call ^ holes as u64)
}

impl Watcher for Tables {
    #[inline(always)]
    fn is_reading(&self) -> bool {
        self.reader.is_some()
    }

    #[inline(always)]
    fn read_names(&mut self, atoms: &Atoms, names: impl IntoIterator<Item = Atom>) {
        if self.is_reading() {
            names.into_iter().for_each(|name| self.read(Source::Name(atoms.lasting_hash(name))));
        }
    }

    fn read_clauses(&mut self, store: &Store, predicate: PredicateId, args: &[Cell]) {
        let read = |(call, holes): (u64, Holes)| {
            read_of(
                &store.atoms,
                predicate,
                holes,
                args.get(lead(holes)).and_then(|&arg| store.key(arg)),
                call,
            )
        };
        let key @ (_, mut holes) = store.lasting_deep_key(args, 0);
        if !self.note(read(key)) {
            return;
        }
        let patterns = self.patterns.get(&predicate).map_or(&[][..], Vec::as_slice);
        if patterns.contains(&holes) {
            return;
        } else if patterns.len() >= MOST_PATTERNS {
            let is_known = patterns.contains(&Holes::MAX);
            holes = Holes::MAX;
            self.note(read(store.lasting_deep_key(args, holes)));
            if is_known {
                return;
            }
        }
        Arc::make_mut(&mut self.patterns).entry(predicate).or_default().push(holes);
    }

    fn change_names(&mut self, atoms: &Atoms, names: impl Iterator<Item = Atom>) {
        names.for_each(|name| self.change(Source::Name(atoms.lasting_hash(name))));
        self.change(Source::Program);
    }

    fn change_clause(&mut self, atoms: &Atoms, predicate: PredicateId, clause: &Clause) {
        let topic = Read::of_clauses(predicate, 0, 0).topic();
        self.note_writer(topic);
        let span = |&holes: &Holes| {
            let argument = clause.argument_key(lead(holes));
            match clause.lasting_deep_key(atoms, holes) {
                Some(call) => read_of(atoms, predicate, holes, argument, call).alone(),
                None if argument.is_some() => {
                    read_of(atoms, predicate, holes, argument, 0).with_same_argument()
                }
                None => topic,
            }
        };
        let spans: Vec<Span> = self.patterns.get(&predicate).into_iter().flatten().map(span).collect();
        spans.into_iter().for_each(|span| self.outdate(span));
    }
}

impl Tables {
    /// Notes that the table whose clause is running, if any, depends on something.
    #[inline]
    pub fn read(&mut self, source: Source) {
        if self.is_reading() {
            self.has_called_host |= matches!(source, Source::Host);
            self.note(source.into());
        }
    }

    /// Returns whether the read is new.
    #[inline]
    fn note(&mut self, read: Read) -> bool {
        let (Some(reader), count) = (self.reader, self.journal.reads.len()) else { return false };
        self.journal.reads.entry((read, reader)).or_insert(self.journal.time);
        self.journal.reads.len() > count
    }

    pub fn change(&mut self, source: Source) {
        let span = Read::from(source).alone();
        self.note_writer(span);
        self.outdate(span);
    }

    fn note_writer(&mut self, topic: Span) {
        self.journal.writers.extend(self.reader.map(|writer| (topic, writer)));
    }

    /// Drops the readers of a span, and their readers in turn. An evaluation spares those that are writers too.
    fn outdate(&mut self, span: Span) {
        if self.catalogue.is_empty() {
            return;
        }
        let mut tables = Vec::new();
        self.find_readers(span, &mut tables);
        if !self.is_evaluating() {
            self.find_readers(span.by_writers(), &mut tables);
        }
        self.drop_tables(tables);
    }

    fn find_readers(&mut self, span: Span, tables: &mut Vec<TableId>) {
        if self.is_evaluating() {
            self.journal.time += 1;
            self.journal.changes.insert(span, self.journal.time);
        }
        self.readers.find(span, |id| self.catalogue.has(id), tables);
    }

    fn drop_tables(&mut self, mut tables: Vec<TableId>) {
        let mut is_any_shared = false;
        while let Some(id) = tables.pop() {
            if let Some(entry) = self.catalogue.remove(id) {
                is_any_shared |= matches!(&entry, Entry::Complete(table) if Arc::strong_count(table) > 1);
                self.find_readers(Read::from(Source::Table(id)).alone(), &mut tables);
            }
        }
        if self.catalogue.is_empty() {
            self.forget_all();
        } else if is_any_shared {
            self.cursors.charge_for_dropped(|id| self.catalogue.has(id));
        }
    }

    fn forget_all(&mut self) {
        self.catalogue.clear();
        (self.readers, self.patterns, self.globals) = Default::default();
        self.cursors.charge_for_dropped(|_| false);
    }

    /// Forgets every table. Those that are being filled go when the outermost of them is complete.
    pub fn abolish(&mut self) {
        if self.is_evaluating() {
            self.journal.doomed.extend(self.incomplete.iter().map(|filling| filling.table.id));
            self.drop_tables(self.catalogue.complete_tables().map(|table| table.id).collect());
        } else {
            self.forget_all();
        }
    }

    /// Files the reads from a place in the journal on, whose tables are now complete.
    pub(super) fn file_reads(&mut self, first: usize) {
        let Journal { reads, changes, writers, doomed, .. } = &mut self.journal;
        for (&(read, table), time) in &reads.as_slice()[first..] {
            let is_writer = !writers.is_empty() && writers.contains(&(read.topic(), table));
            let has_changed = |span| changes.get(&span).is_some_and(|changed| changed > time);
            let spans = || [read.alone(), read.with_same_argument(), read.topic()];
            if !is_writer && !changes.is_empty() && spans().into_iter().any(has_changed) {
                doomed.push(table);
            }
            self.readers.add(if is_writer { read.by_writer() } else { read }, table);
        }
        reads.truncate(first);
    }

    /// Drops tables that an exception has left half filled. What caught that depends on all that they have read.
    pub(super) fn give_up(&mut self, tables: Vec<TableId>, first_read: usize) {
        let reads = self.journal.reads.split_off(first_read);
        for ((read, _), time) in reads {
            self.reader
                .into_iter()
                .for_each(|reader| _ = self.journal.reads.entry((read, reader)).or_insert(time));
        }
        let mut readers = Vec::new();
        for id in tables {
            self.catalogue.remove(id);
            self.readers.find(
                Read::from(Source::Table(id)).alone(),
                |id| self.catalogue.has(id),
                &mut readers,
            );
        }
        self.drop_tables(readers);
    }

    /// Follows the end of the outermost evaluation.
    pub(super) fn close_journal(&mut self) {
        const KEPT: usize = 256;
        let Journal { mut reads, doomed, .. } = std::mem::take(&mut self.journal);
        reads.shrink_to(KEPT);
        self.journal.reads = reads;
        self.drop_tables(doomed);
        self.readers.tidy(|id| self.catalogue.has(id));
    }

    /// Drops what lasts only for a query.
    pub fn end_query(&mut self) {
        if std::mem::take(&mut self.has_called_host) {
            self.change(Source::Host);
        }
    }

    /// The global variables that tables have read and that may have changed. Backtracking and `nb_setarg/3` change them
    /// without a word, so each is compared with the value that was seen.
    #[inline]
    pub fn globals_to_review(&mut self) -> Vec<Atom> {
        if self.globals.is_empty() || self.is_evaluating() && self.journal.assignments == Assignments::None {
            return Vec::new();
        } else if self.journal.assignments == Assignments::Lasting {
            self.journal.assignments = Assignments::None;
        }
        self.globals.keys().copied().collect()
    }

    pub fn has_seen_global(&self, name: Atom) -> bool {
        self.globals.contains_key(&name)
    }

    /// Takes in the value that a global variable has now.
    pub fn see_global(&mut self, atoms: &Atoms, name: Atom, value: Stored) {
        if self.globals.get(&name) == Some(&value) {
            return;
        }
        let (is_evaluating, globals) = (self.is_evaluating(), Arc::make_mut(&mut self.globals));
        let old = if is_evaluating { globals.insert(name, value) } else { globals.remove(&name) };
        if old.is_some() {
            self.outdate(Read::from(Source::Global(atoms.lasting_hash(name))).alone());
        }
    }

    #[inline]
    pub fn note_assignment(&mut self, atoms: &Atoms, name: Atom, kind: Assignments) {
        if self.is_evaluating() {
            self.journal.assignments = self.journal.assignments.max(kind);
            self.note_writer(Read::from(Source::Global(atoms.lasting_hash(name))).alone());
        }
    }

    /// Has the table whose clause is running last no longer than the outermost evaluation.
    pub fn doom(&mut self) {
        self.journal.doomed.extend(self.reader.filter(|reader| self.journal.doomed.last() != Some(reader)));
    }
}
