//! How a call finds its clauses: switches on arguments, then guards, and a choice point only for the
//! clauses that are still left.

mod filters;
mod guards;

use foldhash::HashSet;
use foldhash::fast::RandomState;
use indexmap::{IndexMap, IndexSet};

use super::analyse::Positions;
use super::ir::{Clause, Next, Node, Op, Rule, Step, Term, Terms};
use crate::db::Key;
use crate::term::names::{atom, functor};
use crate::term::{Cell, Functor};

use guards::Guarded;

/// The most switches on the way to a clause.
const MOST_SWITCHES: u32 = 4;
/// The most clauses that are each filtered before a choice point is pushed for them.
const MOST_FILTERED: usize = 12;
/// Past this many steps, cases and tries, what is left of a predicate gets plain choice points.
const LARGEST: usize = 10_000;

/// The clauses that a call may still match, and what has been found out on the way.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct Candidates {
    clauses: Vec<usize>,
    switched: Positions,
    /// Where a clause has a key in one of these, the call's argument has the same.
    matched: Positions,
    /// Whether a guard could not tell, so that no more are tried.
    is_undecided: bool,
}

struct Selector<'a> {
    terms: &'a mut Terms,
    rules: &'a [Rule],
    own: Option<Key>,
    /// What each node has to choose among.
    jobs: IndexSet<Candidates, RandomState>,
    size: usize,
}

/// `own` is the name by which the rules can call themselves, if that leads nowhere else.
pub fn select(terms: &mut Terms, rules: &[Rule], own: Option<Key>) -> Vec<Node> {
    let (mut selector, mut nodes) =
        (Selector { terms, rules, own, jobs: IndexSet::default(), size: 0 }, Vec::new());
    selector.choose(Candidates { clauses: (0..rules.len()).collect(), ..Candidates::default() });
    while let Some(candidates) = selector.jobs.get_index(nodes.len()).cloned() {
        let node = selector.node(candidates);
        selector.size += match &node {
            Node::Clause { clause, .. } => clause.steps.len(),
            Node::Switch { cases, .. } => 2 * cases.len(),
            Node::Tries { clauses, .. } => clauses.len(),
        };
        nodes.push(node);
    }
    let retried = nodes.iter().flat_map(|node| match node {
        Node::Tries { clauses, .. } => &clauses[1..],
        _ => &[],
    });
    for number in retried.copied().collect::<IndexSet<usize, RandomState>>() {
        if let Node::Clause { clause, .. } = &mut nodes[number] {
            allow_for_occurs_check(selector.terms, &rules[selector.jobs[number].clauses[0]], clause);
        }
    }
    nodes
}

/// A rule as one list of steps.
pub fn whole(rule: &Rule) -> Clause {
    let head = rule.head.iter().map(|&[a, b]| Step { op: Op::Unify(a, b), site: rule.body.site });
    Clause { steps: rule.sharing().chain(head).chain(rule.body.steps.iter().cloned()).collect(), ..rule.body }
}

/// The flag `occurs_check` may be set before a clause is backtracked into, so a head that could make a cycle
/// is a shortcut there.
fn allow_for_occurs_check(terms: &mut Terms, rule: &Rule, clause: &mut Clause) {
    let mut seen = HashSet::default();
    let mut in_patterns = rule.head.iter().flat_map(|&[_, pattern]| terms.variables(pattern));
    if in_patterns.any(|var| var < clause.arity || !seen.insert(var)) {
        drop(in_patterns);
        let side = |n: usize| {
            let parts: Vec<Term> = rule.head.iter().map(|pair| pair[n]).collect();
            terms.compound(Functor::new(atom::CALL, parts.len()), &parts)
        };
        let (sides, end, site) = (
            [0, 1].map(side),
            clause.steps.iter().filter_map(|step| step.op.point()).max().map_or(0, |last| last + 1),
            clause.site,
        );
        let goal = terms.compound(functor::UNIFY, &sides);
        clause.steps.insert(rule.shared.len() + rule.head.len(), Step { op: Op::EndShortcut(end), site });
        clause.steps.insert(
            rule.shared.len(),
            Step { op: Op::Shortcut { goal, module: atom::SYSTEM, verdict: None, end }, site },
        );
    }
}

impl Selector<'_> {
    fn only(&mut self, clause: usize) -> usize {
        self.jobs.insert_full(Candidates { clauses: vec![clause], ..Candidates::default() }).0
    }

    fn choose(&mut self, mut candidates: Candidates) -> Next {
        let commits = |&n: &usize| guards::always_commits(self.terms, &self.rules[n], candidates.matched);
        if let Some(last) = candidates.clauses.iter().position(commits) {
            candidates.clauses.truncate(last + 1);
        }
        match *candidates.clauses {
            [] => None,
            [only] => Some(self.only(only)),
            _ => Some(self.jobs.insert_full(candidates).0),
        }
    }

    fn node(&mut self, candidates: Candidates) -> Node {
        let rules: Vec<&Rule> = candidates.clauses.iter().map(|&n| &self.rules[n]).collect();
        if let [only] = *rules {
            return Node::Clause { clause: whole(only), next_clause: None, undecided: None };
        } else if self.size > LARGEST {
            return Node::Tries { filter: None, clauses: self.each(&candidates) };
        }
        let guarded = guards::guarded(self.terms, rules[0], &rules[1..], candidates.matched);
        match (guarded.filter(|_| !candidates.is_undecided), best_argument(&rules, &candidates)) {
            (Some(guarded), arg) if guarded.has_tests || arg.is_none() => self.guarded(guarded, candidates),
            (_, Some(arg)) => self.switch(arg, &candidates),
            (_, None) => self.tries(&rules, &candidates),
        }
    }

    fn guarded(&mut self, guarded: Guarded, mut candidates: Candidates) -> Node {
        let undecided = (guarded.may_be_undecided)
            .then(|| self.choose(Candidates { is_undecided: true, ..candidates.clone() }))
            .flatten();
        candidates.clauses.remove(0);
        let next_clause = guarded.has_tests.then(|| self.choose(candidates)).flatten();
        Node::Clause { clause: guarded.clause, next_clause, undecided }
    }

    fn each(&mut self, candidates: &Candidates) -> Vec<usize> {
        candidates.clauses.iter().map(|&clause| self.only(clause)).collect()
    }

    fn tries(&mut self, rules: &[&Rule], candidates: &Candidates) -> Node {
        let search = match (self.own, rules) {
            (Some(own), &[a, b]) => filters::search(self.terms, self.rules, [a, b], candidates.matched, own),
            _ => None,
        };
        let filter = search.or_else(|| filters::filter(self.terms, rules[0], candidates.matched));
        let rest = Candidates { clauses: candidates.clauses[1..].to_vec(), ..*candidates };
        let filter =
            filter.filter(|_| rules.len() <= MOST_FILTERED).map(|filter| (filter, self.choose(rest)));
        Node::Tries { filter, clauses: self.each(candidates) }
    }

    fn switch(&mut self, arg: usize, candidates: &Candidates) -> Node {
        let (mut keyed, mut unkeyed) = (IndexMap::<Cell, Vec<usize>>::new(), Vec::new());
        for &n in &candidates.clauses {
            match self.rules[n].keys[arg] {
                Some(key) => keyed.entry(key).or_insert_with(|| unkeyed.clone()).push(n),
                None => keyed.values_mut().chain([&mut unkeyed]).for_each(|clauses| clauses.push(n)),
            }
        }
        let (switched, matched) = (candidates.switched | 1 << arg, candidates.matched | 1 << arg);
        let mut among = |clauses| self.choose(Candidates { clauses, switched, matched, ..*candidates });
        let list = among(keyed.shift_remove(&functor::DOT.header()).unwrap_or_else(|| unkeyed.clone()));
        let other = among(unkeyed);
        let cases = keyed.into_iter().map(|(key, clauses)| (key, among(clauses))).collect();
        Node::Switch {
            arg,
            var: self.choose(Candidates { switched, ..candidates.clone() }),
            list,
            other,
            cases,
        }
    }
}

/// The first argument that is worth a switch. The first switch is part of the call, so any key will do.
fn best_argument(rules: &[&Rule], candidates: &Candidates) -> Option<usize> {
    let is_worthwhile = |&arg: &usize| {
        let mut keys = rules.iter().filter_map(|rule| rule.keys[arg]);
        let Some(key) = keys.next() else { return false };
        let may_skip_first =
            rules[0].keys[arg].is_some() && rules.iter().any(|rule| rule.keys[arg].is_none());
        candidates.switched == 0 || may_skip_first || keys.any(|other| other != key)
    };
    let mut untried = (0..rules[0].keys.len().min(Positions::BITS as usize))
        .filter(|arg| candidates.switched >> arg & 1 == 0);
    untried.find(is_worthwhile).filter(|_| candidates.switched.count_ones() < MOST_SWITCHES)
}
