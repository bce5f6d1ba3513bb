//! Deciding on a clause before its head binds anything, so that it needs no choice point.
//!
//! That works if the tests that start its body end in a cut, or rule out the clauses after it. They are
//! moved ahead of the part of the head that could bind or fail. Where that could change their outcome,
//! because an operand is not yet a small integer, the call is *undecided* and takes the general way.

use crate::code::{Accept, Kinds};
use crate::compile::analyse::{Comparison, Head, Positions};
use crate::compile::ir::{Clause, Op, Or, Rule, Step, Term, Terms, Test};

/// A clause rewritten to run without a choice point.
pub struct Guarded {
    pub clause: Clause,
    pub has_tests: bool,
    pub may_be_undecided: bool,
}

/// Whether a clause is sure to reach its cut, given the arguments that have matched.
pub fn always_commits(terms: &mut Terms, rule: &Rule, matched: Positions) -> bool {
    matches!(rule.body.steps[0].op, Op::NeckCut) && Head::of(terms, rule, matched).rest.is_empty()
}

pub fn guarded(terms: &mut Terms, rule: &Rule, others: &[&Rule], matched: Positions) -> Option<Guarded> {
    // A guard that does not hold would leave the arrays shared for the next clause.
    let Clause { arity, site, steps: body, .. } = Some(&rule.body).filter(|_| rule.shared.is_empty())?;
    // Guards run before anything could outdate the code, so a shortcut that they start needs no way round.
    let leading = || body.iter().enumerate().filter(|(_, step)| !step.op.is_mark());
    let is_test = |(_, step): &(usize, &Step)| matches!(step.op, Op::Test(_, Or::Fail));
    let ((first_at, first), (end_at, end)) = (leading().next()?, leading().find(|it| !is_test(it))?);
    let mut head = Head::of(terms, rule, matched);
    let own = |op| Step { op, site: *site };
    let mut steps: Vec<Step> = head.reads.iter().map(|&[a, b]| own(Op::Unify(a, b))).collect();
    let may_be_undecided = !head.rest.is_empty();
    let exclusive = (head.first_comparison(&first.op))
        .filter(|&(comparison, _)| others.iter().all(|other| excludes(terms, comparison, other, matched)));
    let hoisted = if let Some((_, Some(at))) = exclusive {
        let [a, b] = head.rest.remove(at);
        steps.push(own(Op::Test(Test::Guard(Accept::EQUAL, a, b), Or::NextClause)));
        0
    } else if exclusive.is_some() {
        steps.push(hoist(&head, first)?);
        first_at + 1
    } else if matches!(end.op, Op::NeckCut) {
        for (_, test) in leading().take_while(is_test) {
            steps.push(hoist(&head, test)?);
        }
        // The cut comes early only if the rest of the head cannot fail: it binds one unbound argument.
        match *head.rest {
            [] => {}
            [[only @ Term::Var(var), _]] if var < *arity => {
                steps.push(own(Op::Test(Test::Kind(Kinds::PLAIN_VAR, only), Or::Undecided)));
            }
            _ => return None,
        }
        end_at + 1
    } else {
        return None;
    };
    steps.push(own(Op::Keep((0..*arity).map(Term::Var).collect())));
    steps.extend(head.rest.iter().map(|&[a, b]| own(Op::Unify(a, b))));
    let was_started = |end| body[..hoisted].iter().any(|step| step.op.hands_over_to() == Some(end));
    let is_kept = |step: &&Step| !matches!(step.op, Op::EndShortcut(end) if was_started(end));
    steps.extend(body[hoisted..].iter().filter(is_kept).cloned());
    let clause = Clause { steps, variables: head.variables, ..rule.body };
    Some(Guarded { clause, has_tests: first_at < end_at || exclusive.is_some(), may_be_undecided })
}

/// A test in the form that can run straight after the reads.
fn hoist(head: &Head, step: &Step) -> Option<Step> {
    let test = match step.op {
        Op::Test(test, _) if head.rest.is_empty() => test,
        Op::Test(Test::Kind(kinds, a), _) if head.place(a).is_some() => Test::GuardKind(kinds, a),
        Op::Test(Test::Compare(accept, a, b), _) if head.comparison(&step.op).is_some() => {
            Test::Guard(accept, a, b)
        }
        _ => return None,
    };
    Some(Step { op: Op::Test(test, Or::NextClause), site: step.site })
}

/// Whether a clause starts with a test that cannot hold when this one does. One in a shortcut does not count,
/// since it may have become another by the time that the clause is tried.
fn excludes(terms: &mut Terms, (accept, a, b): Comparison, other: &Rule, matched: Positions) -> bool {
    let comparison = Head::of(terms, other, matched).first_comparison(&other.body.steps[0].op);
    // NaN is unequal to itself, and yet unifies.
    let comparison = comparison.filter(|(_, unified)| unified.is_none() || accept != Accept::UNEQUAL);
    match comparison.map(|(comparison, _)| comparison) {
        Some((its, x, y)) if (x, y) == (a, b) => accept.excludes(its),
        Some((its, x, y)) if (y, x) == (a, b) => accept.excludes(its.swapped()),
        _ => false,
    }
}
