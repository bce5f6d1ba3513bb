//! Telling the tables what a goal reads, and what has changed.
//!
//! A call of compiled code is not reported, which would slow every call. The machine notes instead which names each
//! piece of code calls, when it links that. A change to one name is then a change to all that lead to it.

use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::{Machine, Services};
use crate::code::{Code, PredicateId};
use crate::db::{Answer, Changes, Clause, Compiled, Database, Question};
use crate::term::{Atom, AtomMarks, Atoms, Cell, Functor, Store};

/// What keeps results that depend on the program.
pub trait Watcher {
    /// Whether it wants to hear of reads now.
    fn is_reading(&self) -> bool;

    /// Goals of these names are called, and may reach all that their code calls.
    fn read_names(&mut self, atoms: &Atoms, names: impl IntoIterator<Item = Atom>);

    /// The stored clauses that match these arguments are looked up.
    fn read_clauses(&mut self, store: &Store, predicate: PredicateId, args: &[Cell]);

    /// Something other than the clauses of a dynamic predicate has changed, and goals of these names may notice.
    fn change_names(&mut self, atoms: &Atoms, names: impl Iterator<Item = Atom>);

    /// A clause is added or erased.
    fn change_clause(&mut self, atoms: &Atoms, predicate: PredicateId, clause: &Clause);
}

#[derive(Clone, Default)]
pub(super) struct CallGraph {
    /// For each name, those whose code calls it.
    callers: HashMap<Atom, HashSet<Atom>>,
    /// What the names that have been linked meant then.
    assumed: BTreeMap<Question, Answer>,
}

impl CallGraph {
    pub fn mark_atoms(&self, marks: &mut AtomMarks) {
        self.assumed
            .keys()
            .flat_map(|question| [question.name, question.module])
            .for_each(|it| marks.mark(it));
    }

    /// Some names, and all that lead to them.
    fn leading_to(&self, mut work: Vec<Atom>) -> HashSet<Atom> {
        let mut found = HashSet::from_iter(work.iter().copied());
        while let Some(name) = work.pop() {
            work.extend(
                self.callers.get(&name).into_iter().flatten().filter(|&&caller| found.insert(caller)),
            );
        }
        found
    }
}

/// Forks share a graph until it gains something.
fn assume(graph: &mut Arc<CallGraph>, question: Question, answer: &Answer) {
    if graph.assumed.get(&question) != Some(answer) {
        Arc::make_mut(graph).assumed.insert(question, answer.clone());
    }
}

fn add_call(graph: &mut Arc<CallGraph>, caller: Atom, callee: Atom) {
    if caller != callee && !graph.callers.get(&callee).is_some_and(|callers| callers.contains(&caller)) {
        Arc::make_mut(graph).callers.entry(callee).or_default().insert(caller);
    }
}

fn callees<'a>(db: &'a Database, code: &'a Code) -> impl Iterator<Item = Atom> {
    code.predicates().into_iter().map(|id| db.key(id).functor.name())
}

impl<S: Services> Machine<S> {
    /// From now on, the watcher hears of changes. Until then, they cost nothing more.
    #[inline]
    pub fn start_watching(&mut self) {
        if self.graph.is_none() {
            self.graph = Some(Arc::default());
            self.links.forget();
            self.links.forget_terms();
        }
    }

    /// Says that the running built-in depends on what a module means by a name.
    pub fn read_meaning(&mut self, module: Atom, functor: Functor) {
        if self.system.watcher().is_reading() {
            self.note_link(module, functor, None);
            self.system.watcher().read_names(&self.store.atoms, [functor.name()]);
        }
    }

    /// Notes what a call has come to mean, and what that calls in turn. The library never changes.
    pub(super) fn note_link(&mut self, module: Atom, functor: Functor, compiled: Option<&Compiled>) {
        let Some(graph) = &mut self.graph else { return };
        if !self.db.is_library(module) {
            let question = Question::meaning(module, functor);
            assume(graph, question, &self.db.answer(question));
        }
        if let Some(Compiled { code, assumptions }) =
            compiled.filter(|it| !self.db.is_library(it.code.module))
        {
            let own = code.functor.name();
            add_call(graph, functor.name(), own);
            callees(&self.db, code).for_each(|callee| add_call(graph, own, callee));
            for (question, answer) in assumptions.iter().filter(|(question, _)| question.decides_answers()) {
                assume(graph, *question, answer);
                add_call(graph, own, question.name);
            }
        }
    }

    pub(super) fn report_changes(&mut self, changes: &Changes) {
        let Some(graph) = &mut self.graph else { return };
        let assumed: Vec<_> = match changes {
            Changes::Anything => graph.assumed.iter().collect(),
            Changes::Names(names) => {
                names.iter().flat_map(|&name| graph.assumed.range(Question::about(name))).collect()
            }
        };
        let has_failed = |&(question, answer): &(&Question, &Answer)| self.db.answer(*question) != *answer;
        let failed: Vec<Question> =
            assumed.into_iter().filter(has_failed).map(|(&question, _)| question).collect();
        failed.iter().for_each(|question| _ = Arc::make_mut(graph).assumed.remove(question));
        let names = graph.leading_to(failed.iter().map(|question| question.name).collect());
        self.system.watcher().change_names(&self.store.atoms, names.into_iter());
    }

    #[inline]
    pub fn report_clause(&mut self, predicate: PredicateId, clause: &Clause) {
        if self.graph.is_some() {
            self.system.watcher().change_clause(&self.store.atoms, predicate, clause);
        }
    }
}
