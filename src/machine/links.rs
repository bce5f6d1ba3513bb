//! The code that a machine holds, and which of it each call goes to. Code is shared with forks, but links are not.

use std::collections::BTreeMap;
use std::sync::{Arc, Weak};

use foldhash::HashMap;

use super::pc::Pc;
use crate::code::{Code, Instruction, PredicateId, Reg};
use crate::db::{Answer, Changes, ClauseId, Compiled, Database, Question};
use crate::term::{Atom, AtomMarks, Cell, Stored};

/// What holding code takes beside the code itself: its places in the tables below, and its many small allocations.
const OVERHEAD: usize = 640;

/// With more questions about a name, as when many modules define it, a change drops all the code that has asked any.
/// That is linked again when it is called, and mostly needs no compiling.
const MOST_REVIEWED: usize = 128;

/// Code that the machine may be running.
struct Held {
    compiled: Arc<Compiled>,
    /// If it has patches, the machine runs a copy of its instructions, so that no fork sees them applied.
    copy: Vec<Instruction>,
    entry: Pc,
    /// What calls go to instead, while it has native code.
    twin: Option<Pc>,
    /// The calls that have been linked to it.
    callers: Vec<PredicateId>,
}

impl Held {
    fn bytes(&self) -> usize {
        OVERHEAD + self.compiled.bytes() + size_of_val(&*self.copy)
    }
}

/// Where calls go, in one kind of code.
#[derive(Default)]
pub(super) struct Targets {
    entries: Vec<Option<Pc>>,
    /// Rules that are run from their stored clauses.
    pub rules: HashMap<(PredicateId, ClauseId), Pc>,
    /// Control constructs, loops and lambdas that were called as terms.
    pub skeletons: HashMap<Box<[Cell]>, Pc>,
    pub loops: HashMap<Stored, Pc>,
}

#[derive(Default)]
pub(super) struct Links {
    pub targets: Targets,
    /// Those of the kind of code that is not in use: with counting of depth, or without.
    spare: Targets,
    /// The calls that are linked, by their names.
    linked: HashMap<Atom, Vec<PredicateId>>,
    /// By the address of its entry.
    held: BTreeMap<usize, Held>,
    /// The entries of the held code that is not outdated, by the address of what was compiled.
    current: HashMap<usize, Pc>,
    /// The answer that current code assumes to each question, and which code does. It is filled in when the program
    /// next changes, so a program that does not pays nothing.
    assumed: BTreeMap<Question, (Answer, Vec<Pc>)>,
    unlisted: Vec<Pc>,
    /// Code that has been let go, with its size. It is counted for as long as the database keeps it.
    released: HashMap<usize, (Weak<Compiled>, usize)>,
    bytes: usize,
    /// Whether a call has been unlinked or some code outdated, since native code was last checked against them.
    pub is_shaken: bool,
}

impl Links {
    #[inline(always)]
    pub fn entry(&self, predicate: PredicateId) -> Option<Pc> {
        *self.targets.entries.get(predicate.0 as usize)?
    }

    /// The address and the length of the table of entries, in which a call that is not linked has zero.
    #[inline(always)]
    pub fn table(&self) -> [usize; 2] {
        [self.targets.entries.as_ptr().expose_provenance(), self.targets.entries.len()]
    }

    pub fn link(&mut self, predicate: PredicateId, name: Atom, code: Arc<Compiled>) -> Pc {
        let (at, entry) = (predicate.0 as usize, self.hold(code));
        let held = self.held.get_mut(&entry.address());
        let entry = held.as_ref().and_then(|held| held.twin).unwrap_or(entry);
        self.targets.entries.resize(self.targets.entries.len().max(at + 1), None);
        self.targets.entries[at] = Some(entry);
        let callers = held.map(|held| &mut held.callers);
        for list in callers.into_iter().chain([self.linked.entry(name).or_default()]) {
            list.extend((list.last() != Some(&predicate)).then_some(predicate));
        }
        entry
    }

    /// Sends the calls of some code to a twin of its entry, or else back to that.
    pub fn redirect(&mut self, entry: Pc, twin: Option<Pc>) {
        let Some(held) = self.held.get_mut(&entry.address()) else { return };
        let old = std::mem::replace(&mut held.twin, twin).unwrap_or(entry);
        for call in &held.callers {
            let links = [&mut self.targets, &mut self.spare]
                .into_iter()
                .filter_map(|it| it.entries.get_mut(call.0 as usize));
            links.filter(|link| **link == Some(old)).for_each(|link| *link = twin.or(Some(entry)));
        }
    }

    /// Whether the code with an entry is not outdated.
    pub fn is_current(&self, entry: Pc) -> bool {
        let identity = self.held.get(&entry.address()).map(|held| Arc::as_ptr(&held.compiled).addr());
        identity.and_then(|identity| self.current.get(&identity)) == Some(&entry)
    }

    /// The code must be right for the program as it is now.
    pub fn hold(&mut self, compiled: Arc<Compiled>) -> Pc {
        *self.current.entry(Arc::as_ptr(&compiled).addr()).or_insert_with_key(|identity| {
            self.bytes -= self.released.remove(identity).map_or(0, |(_, bytes)| bytes);
            let Code { instructions, patches, .. } = &compiled.code;
            let mut copy = if patches.is_empty() { Vec::new() } else { instructions.to_vec() };
            let entry =
                if copy.is_empty() { Pc::start_of(instructions) } else { Pc::start_of_own(&mut copy) };
            let held = Held { compiled, copy, entry, twin: None, callers: Vec::new() };
            self.bytes += held.bytes();
            self.bytes -= self.held.insert(entry.address(), held).map_or(0, |same| same.bytes());
            self.unlisted.push(entry);
            entry
        })
    }

    /// Holds code that was running when the program may have been different.
    pub fn hold_again(&mut self, db: &Database, compiled: Arc<Compiled>) -> Pc {
        let is_current = db.is_as_assumed(&compiled);
        let entry = self.hold(compiled);
        if !is_current {
            self.unlisted.pop_if(|last| *last == entry);
            self.outdate(entry);
        }
        entry
    }

    /// Makes every call link afresh.
    pub fn forget(&mut self) {
        std::mem::take(&mut self.linked).into_values().for_each(|calls| self.unlink(calls));
    }

    /// Sends calls to the other kind of code.
    pub fn swap_targets(&mut self) {
        std::mem::swap(&mut self.targets, &mut self.spare);
    }

    /// Unlinks the calls that may have come to mean something else, and outdates the code whose assumptions have failed.
    pub fn review(&mut self, db: &Database, changes: Changes) {
        for entry in self.unlisted.drain(..) {
            for (question, answer) in &self.held[&entry.address()].compiled.assumptions {
                self.assumed.entry(*question).or_insert_with(|| (answer.clone(), Vec::new())).1.push(entry);
            }
        }
        let has_failed = |question: &Question, (answer, _): &mut (Answer, _)| db.answer(*question) != *answer;
        let mut failed = Vec::new();
        match changes {
            Changes::Anything => {
                self.forget();
                failed.extend(self.assumed.extract_if(.., has_failed));
            }
            Changes::Names(names) => {
                for name in names {
                    let calls = self.linked.remove(&name).unwrap_or_default();
                    self.unlink(calls);
                    let is_crowded = self.assumed.range(Question::about(name)).nth(MOST_REVIEWED).is_some();
                    let is_dropped =
                        |question: &Question, kept: &mut _| is_crowded || has_failed(question, kept);
                    failed.extend(self.assumed.extract_if(Question::about(name), is_dropped));
                }
            }
        }
        failed.into_iter().flat_map(|(_, (_, entries))| entries).for_each(|entry| self.outdate(entry));
    }

    fn unlink(&mut self, calls: Vec<PredicateId>) {
        for call in calls {
            for entry in [&mut self.targets, &mut self.spare]
                .into_iter()
                .filter_map(|it| it.entries.get_mut(call.0 as usize))
            {
                self.is_shaken |= entry.take().is_some();
            }
        }
    }

    pub fn forget_terms(&mut self) {
        for targets in [&mut self.targets, &mut self.spare] {
            (targets.rules, targets.skeletons, targets.loops) = Default::default();
        }
    }

    /// Keeps new calls out of some code, and sends those that are running round its shortcuts.
    fn outdate(&mut self, entry: Pc) {
        let is_current = self.is_current(entry);
        let Some(held) = self.held.get_mut(&entry.address()).filter(|_| is_current) else { return };
        self.current.remove(&Arc::as_ptr(&held.compiled).addr());
        self.is_shaken = true;
        let callers = std::mem::take(&mut held.callers);
        for patch in &held.compiled.code.patches {
            // SAFETY: code with patches runs from its copy, to which no reference is live while the program changes.
            unsafe { entry.skip(patch.offset as usize).overwrite(patch.instruction.clone()) };
        }
        self.unlink(callers);
        self.forget_terms();
    }

    /// Lets go of all code but that of these instructions. What is still current stays in the database.
    pub fn keep_only(&mut self, running: &[Pc]) {
        let starts: Vec<usize> =
            running.iter().filter_map(|&pc| Some(self.holder(pc)?.0.entry.address())).collect();
        self.forget();
        let mut old = std::mem::take(self);
        self.targets.entries = old.targets.entries;
        for held in starts.iter().filter_map(|start| old.held.remove(start)) {
            let identity = Arc::as_ptr(&held.compiled).addr();
            if old.current.get(&identity) == Some(&held.entry) {
                self.current.insert(identity, held.entry);
                self.unlisted.push(held.entry);
            }
            self.bytes += held.bytes();
            self.held.insert(held.entry.address(), Held { callers: Vec::new(), ..held });
        }
        self.released = old.released;
        for Held { compiled, .. } in old.held.into_values() {
            let size = OVERHEAD + compiled.bytes();
            self.released.insert(Arc::as_ptr(&compiled).addr(), (Arc::downgrade(&compiled), size));
        }
        self.bytes += self.released.values().map(|&(_, bytes)| bytes).sum::<usize>();
    }

    /// Stops counting the code that nothing keeps any more.
    pub fn forget_freed(&mut self) {
        let freed = self.released.extract_if(|_, (code, _)| code.strong_count() == 0);
        self.bytes -= freed.map(|(_, (_, bytes))| bytes).sum::<usize>();
        self.released.shrink_to_fit();
    }

    fn holder(&self, pc: Pc) -> Option<(&Held, usize)> {
        let (start, held) = self.held.range(..=pc.address()).next_back()?;
        let offset = (pc.address() - start) / size_of::<Instruction>();
        (offset < held.compiled.code.instructions.len()).then_some((held, offset))
    }

    pub fn compiled_at(&self, pc: Pc) -> Option<(&Arc<Compiled>, usize)> {
        self.holder(pc).map(|(held, offset)| (&held.compiled, offset))
    }

    /// The code that an instruction is in, as it was compiled, and its offset there.
    pub fn locate(&self, pc: Pc) -> Option<(&Code, usize)> {
        self.holder(pc).map(|(held, offset)| (&held.compiled.code, offset))
    }

    /// Of an instruction at a safe point: whether its clause has a frame, and what is live.
    pub fn live_at(&self, pc: Pc) -> (bool, &[Reg]) {
        let found = self.locate(pc).and_then(|(code, offset)| {
            let point = code.safe_point_at(offset)?;
            Some((point.has_frame, code.live_at(point)))
        });
        debug_assert!(found.is_some(), "no safe point at {:?}", pc.instruction());
        found.unwrap_or_default()
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }

    pub fn mark_atoms(&self, marks: &mut AtomMarks) {
        self.held.values().flat_map(|held| &held.compiled.code.atoms).for_each(|&atom| marks.mark(atom));
    }
}
