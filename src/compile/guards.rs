//! Deciding on a clause before its head binds anything, so that it needs no choice point.
//!
//! That works if the tests that start its body end in a cut, or rule out the clauses after it. They are
//! moved ahead of the part of the head that could bind or fail. Where that could change their outcome,
//! because an operand is not yet a small integer, the call is *undecided* and takes the general way.

use foldhash::HashMap;

use super::ir::{Callee, Clause, Kind, Op, Or, Test};
use super::select::Positions;
use crate::code::{Accept, Instruction, Kinds, Offset, Part, PredicateId};
use crate::term::names::functor;
use crate::term::{Cell, Store, View};

/// A clause rewritten to run without a choice point.
pub struct Guarded {
    pub ops: Vec<Op>,
    pub has_tests: bool,
    pub may_be_undecided: bool,
}

/// What a test's operand is, in terms that two clauses can compare.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Source {
    Int(Cell),
    Argument(usize),
    Within(usize, usize),
}

/// A head, split at what is known of the call.
#[derive(Default)]
struct Head {
    /// These only read arguments whose functor is known.
    reads: Vec<Op>,
    /// These may bind or fail.
    rest: Vec<Op>,
    /// The variables that have a value after the reads.
    sources: HashMap<Cell, Source>,
}

impl Head {
    fn of(store: &mut Store, clause: &Clause, matched: Positions) -> Head {
        let sources =
            clause.parameters.iter().zip(0..).map(|(&var, at)| (var, Source::Argument(at))).collect();
        let mut head = Head { sources, ..Head::default() };
        for op in &clause.ops[..clause.head_len] {
            let (parameter, pattern) = (op.args[0], op.args[1]);
            let position = clause.parameters.iter().position(|&own| own == parameter);
            match (
                position.filter(|&at| at < Positions::BITS as usize && matched >> at & 1 != 0),
                store.view(pattern),
            ) {
                (Some(_), View::Atom(_) | View::Int(_)) => {}
                (Some(at), View::Compound(functor, args)) if args.len() <= 16 => {
                    let mut args = args.to_vec();
                    for (n, arg) in args.iter_mut().enumerate() {
                        *arg = head.read(store, store.deref(*arg), Source::Within(at, n));
                    }
                    head.reads.push(Op::new(Kind::Unify, &[parameter, store.compound(functor, &args)]));
                }
                _ => head.rest.push(op.clone()),
            }
        }
        head
    }

    /// A new variable to read an argument into.
    fn read(&mut self, store: &mut Store, pattern: Cell, source: Source) -> Cell {
        let is_new = pattern.is_var() && !self.sources.contains_key(&pattern);
        let var = if is_new { pattern } else { store.new_var() };
        self.sources.insert(var, source);
        if !is_new {
            self.rest.push(Op::new(Kind::Unify, &[var, pattern]));
        }
        var
    }

    fn source(&self, term: Cell) -> Option<Source> {
        if term.is_int() { Some(Source::Int(term)) } else { self.sources.get(&term).copied() }
    }

    /// What an operation compares, if it is arithmetic on plain parts of the call.
    fn comparison(&self, op: &Op) -> Option<(Accept, Source, Source)> {
        let Kind::Test(Test::Compare(accept), Or::Fail) = op.kind else { return None };
        Some((accept, self.source(op.args[0])?, self.source(op.args[1])?))
    }

    /// What a clause compares: in its first goal, or else by unifying two parts of the call, at this place.
    fn first_comparison(&self, clause: &Clause) -> Option<((Accept, Source, Source), Option<usize>)> {
        let alike = |(op, at): (&Op, usize)| {
            let [a, b] = [0, 1].map(|n| self.sources.get(&op.args[n]).copied());
            Some(((Accept::EQUAL, a?, b?), Some(at)))
        };
        let tested = self.comparison(&clause.ops[clause.head_len]).map(|comparison| (comparison, None));
        tested.or_else(|| self.rest.iter().zip(0..).find_map(alike))
    }

    /// A test in the form that can run straight after the reads.
    fn hoist(&self, op: &Op, ops: &mut Vec<Op>) -> Option<()> {
        let test = match op.kind {
            Kind::Test(test, _) if self.rest.is_empty() => test,
            Kind::Test(Test::Kind(kinds), _) if self.sources.contains_key(&op.args[0]) => {
                Test::GuardKind(kinds)
            }
            _ => Test::Guard(self.comparison(op)?.0),
        };
        ops.push(Op { kind: Kind::Test(test, Or::NextClause), ..op.clone() });
        Some(())
    }
}

/// Whether a clause is sure to reach its cut, given the arguments that have matched.
pub fn always_commits(store: &mut Store, clause: &Clause, matched: Positions) -> bool {
    matches!(clause.ops[clause.head_len].kind, Kind::NeckCut)
        && Head::of(store, clause, matched).rest.is_empty()
}

/// A test that often shows that a head will not unify, so that no choice point is pushed for it. The
/// caller says where it goes then.
pub fn filter(store: &mut Store, clause: &Clause, matched: Positions) -> Option<Instruction> {
    let (head, or) = (Head::of(store, clause, matched), Offset::FAIL);
    let part = |term: Cell| {
        let Source::Within(arg, n) = head.source(term)? else { return None };
        let is_list = clause.keys[arg] == Some(functor::DOT.header());
        Some(Part { arg: arg as u8, offset: (n + usize::from(!is_list)) as u8 })
    };
    head.rest.iter().find_map(|op| {
        let (part, other) = (part(op.args[0])?, op.args[1]);
        match (store.key(other), head.source(other)) {
            (Some(key), _) => Some(Instruction::TryIfKey { part, key, or }),
            (_, Some(Source::Argument(arg))) => {
                Some(Instruction::TryIfAlike { part, arg: arg.try_into().ok()?, or })
            }
            _ => None,
        }
    })
}

/// The filter of a clause that searches a list, if the only other one of `all` that takes a list just calls `own`
/// on the tail.
pub fn search(
    store: &mut Store,
    all: &[Clause],
    [clause, other]: [&Clause; 2],
    matched: Positions,
    own: PredicateId,
) -> Option<Instruction> {
    let [split, Op { kind: Kind::Call { callee: Callee::Predicate(callee), .. }, args, .. }] = &*other.ops
    else {
        return None;
    };
    let list = other.parameters.iter().position(|&parameter| Some(&parameter) == split.args.first())?;
    let [first, tail] = store.args_of(*split.args.get(1).filter(|_| other.head_len == 1)?, functor::DOT)?;
    let is_new = |term: Cell| term.is_var() && !other.parameters.contains(&term);
    let mut passed = other.parameters.clone();
    passed[list] = tail;
    if *callee != own || *args != passed || first == tail || !is_new(first) || !is_new(tail) {
        return None;
    }
    // A clause that was ruled out by the first element might take a later one.
    if all.iter().filter(|it| it.keys[list].is_none_or(|key| key == functor::DOT.header())).count() != 2 {
        return None;
    }
    let head = Head::of(store, clause, matched);
    let element =
        head.rest.iter().find(|op| head.source(op.args[0]) == Some(Source::Within(list, 0)))?.args[1];
    let parts = store.struct_parts(element).map_or(&[][..], |(_, parts)| parts);
    [element].iter().chain(parts).zip(0..=u8::MAX).find_map(|(&part, position)| {
        let Source::Argument(arg) =
            head.source(store.deref(part)).filter(|&own| own != Source::Argument(list))?
        else {
            return None;
        };
        Some(Instruction::TryAlong {
            list: list as u8,
            position,
            arg: arg.try_into().ok()?,
            or: Offset::FAIL,
        })
    })
}

pub fn guarded(
    store: &mut Store,
    clause: &Clause,
    others: &[&Clause],
    matched: Positions,
) -> Option<Guarded> {
    let body = &clause.ops[clause.head_len..];
    let tests = body.iter().take_while(|op| matches!(op.kind, Kind::Test(_, Or::Fail))).count();
    let commits = matches!(body[tests].kind, Kind::NeckCut);
    let mut head = Head::of(store, clause, matched);
    let (mut ops, may_be_undecided) = (head.reads.clone(), !head.rest.is_empty());
    let exclusive = (head.first_comparison(clause))
        .filter(|&(comparison, _)| others.iter().all(|other| excludes(store, comparison, other, matched)));
    let rest_of_body = if let Some((_, Some(at))) = exclusive {
        ops.push(Op { kind: Kind::Test(Test::Guard(Accept::EQUAL), Or::NextClause), ..head.rest.remove(at) });
        body
    } else if exclusive.is_some() {
        head.hoist(&body[0], &mut ops)?;
        &body[1..]
    } else if commits {
        body[..tests].iter().try_for_each(|test| head.hoist(test, &mut ops))?;
        // The cut comes early only if the rest of the head cannot fail: it binds one unbound argument.
        match head.rest.as_slice() {
            [] => {}
            [only] if clause.parameters.contains(&only.args[0]) => {
                ops.push(Op::new(Kind::Test(Test::Kind(Kinds::PLAIN_VAR), Or::Undecided), &only.args[..1]));
            }
            _ => return None,
        }
        &body[tests + 1..]
    } else {
        return None;
    };
    ops.push(Op::new(Kind::Keep, &clause.parameters));
    ops.extend(head.rest.iter().chain(rest_of_body).cloned());
    Some(Guarded { ops, has_tests: tests > 0 || exclusive.is_some(), may_be_undecided })
}

/// Whether a clause starts with a test that cannot hold when this one does.
fn excludes(
    store: &mut Store,
    (accept, a, b): (Accept, Source, Source),
    other: &Clause,
    matched: Positions,
) -> bool {
    let comparison = Head::of(store, other, matched).first_comparison(other);
    // NaN is unequal to itself, and yet unifies.
    let comparison = comparison.filter(|(_, unified)| unified.is_none() || accept != Accept::UNEQUAL);
    match comparison.map(|(comparison, _)| comparison) {
        Some((its, x, y)) if (x, y) == (a, b) => accept.excludes(its),
        Some((its, x, y)) if (y, x) == (a, b) => accept.excludes(its.swapped()),
        _ => false,
    }
}
