//! Tests that often show that a head will not unify, so that no choice point is pushed for it.

use crate::code::Part;
use crate::compile::analyse::{Head, Positions, Source};
use crate::compile::ir::{Callee, Filter, Op, Rule, Step, Term, Terms};
use crate::db::Key;
use crate::term::names::functor;

pub fn filter(terms: &mut Terms, rule: &Rule, matched: Positions) -> Option<Filter> {
    let head = Head::of(terms, rule, matched);
    head.rest.iter().find_map(|&[read, pattern]| {
        let Source::Within(arg, n) = head.place(read)? else { return None };
        let is_list = rule.keys[arg] == Some(functor::DOT.header());
        let part = Part { arg: arg as u8, offset: (n + usize::from(!is_list)) as u8 };
        match (terms.key(pattern), head.place(pattern)) {
            (Some(key), _) => Some(Filter::Key { part, key }),
            (_, Some(Source::Argument(arg))) => Some(Filter::Alike { part, arg: arg.try_into().ok()? }),
            _ => None,
        }
    })
}

/// The filter of a rule that searches a list, if the only other one of `all` that takes a list just calls `own`
/// on the tail.
pub fn search(
    terms: &mut Terms,
    all: &[Rule],
    [rule, other]: [&Rule; 2],
    matched: Positions,
    own: Key,
) -> Option<Filter> {
    let (&[[Term::Var(list), cell]], [Step { op: Op::Call { callee, args, .. }, .. }]) =
        (&*other.head, &*other.body.steps)
    else {
        return None;
    };
    let ([first, tail], arity) = (terms.args_of(cell, functor::DOT)?, other.body.arity);
    let is_new = |term: Term| term.var().is_some_and(|var| var >= arity);
    let passed = (0..arity).map(|at| if at == list { tail } else { Term::Var(at) });
    let recurs =
        other.shared.is_empty() && *callee == Callee::Predicate(own) && passed.eq(args.iter().copied());
    // A clause that was ruled out by the first element might take a later one.
    let takes_list = |it: &&Rule| it.keys[list].is_none_or(|key| key == functor::DOT.header());
    if !recurs
        || first == tail
        || !is_new(first)
        || !is_new(tail)
        || all.iter().filter(takes_list).count() != 2
    {
        return None;
    }
    let head = Head::of(terms, rule, matched);
    let [_, element] =
        head.rest.iter().find(|[read, _]| head.place(*read) == Some(Source::Within(list, 0)))?;
    let parts = terms.parts(*element).map_or(&[][..], |(_, parts)| parts);
    [element].into_iter().chain(parts).zip(0..=u8::MAX).find_map(|(&part, position)| {
        match head.place(part)? {
            Source::Argument(arg) if arg != list => {
                Some(Filter::Along { list: list as u8, position, arg: arg.try_into().ok()? })
            }
            _ => None,
        }
    })
}
