//! `=>` rules as plain clauses: the head has to match without binding the goal, the first rule that fits
//! is the only one, and it is an error if none does.

use std::collections::VecDeque;

use foldhash::{HashMap, HashSet};

use crate::db::{Clause, Predicate};
use crate::error::{Exception, Result};
use crate::state::conjunction;
use crate::term::names::{atom, functor};
use crate::term::{Cell, Functor, Store};

/// The clause that a term means, if it is a `=>` rule.
pub(super) fn translate_rule(store: &mut Store, rule: Cell) -> Result<Option<Cell>> {
    let Some([left, body]) = store.references_in(rule, functor::MATCHING_RULE) else { return Ok(None) };
    let (head, guard) = store.references_in(left, functor::COMMA).map_or((left, None), |[a, b]| (a, Some(b)));
    let head = store.deref(head);
    let (module, plain) = store.strip_module(atom::USER, head);
    if store.callable(plain).is_none() {
        return Err(Exception::expected(store, "callable", plain));
    }
    let mut matcher = Matcher::default();
    let general = matcher.outline(store, plain);
    let mut goals = Vec::new();
    while let Some([var, pattern]) = matcher.compounds.pop_front() {
        store.reserve(64)?;
        let outline = matcher.outline(store, pattern);
        goals.push(store.compound(Functor::new(atom::NONVAR, 1), &[var]));
        goals.push(store.compound(functor::UNIFY, &[var, outline]));
    }
    goals
        .extend(matcher.identities.iter().map(|pair| store.compound(Functor::new(atom::IDENTICAL, 2), pair)));
    goals.extend(guard.into_iter().chain([atom::CUT.cell(), body]));
    let head = if plain == head { general } else { store.qualified(module, general) };
    let body = conjunction(store, &goals);
    Ok(Some(store.compound(functor::NECK, &[head, body])))
}

/// The head of a `=>` rule, without its module and its guard.
pub(super) fn pattern(store: &Store, rule: Cell) -> Option<Cell> {
    let [left, _] = store.args_of(rule, functor::MATCHING_RULE)?;
    Some(store.strip_module(atom::USER, store.args_of(left, functor::COMMA).map_or(left, |[head, _]| head)).1)
}

#[derive(Default)]
struct Matcher {
    seen: HashSet<Cell>,
    /// The variable for each compound pattern. Where the same one comes again, so must what it matched.
    matched: HashMap<Cell, Cell>,
    /// Pairs of a new variable and what it has to match.
    compounds: VecDeque<[Cell; 2]>,
    identities: Vec<[Cell; 2]>,
}

impl Matcher {
    /// The top of a pattern, with a variable of its own for each argument.
    fn outline(&mut self, store: &mut Store, pattern: Cell) -> Cell {
        let Some((functor, args)) = store.callable(pattern) else { return pattern };
        let mut args: Vec<Cell> = args.iter().map(|&arg| store.deref(arg)).collect();
        for arg in args.iter_mut().filter(|arg| !(arg.is_var() && self.seen.insert(**arg))) {
            let pair = [store.new_var(), *arg];
            if let Some(&first) = self.matched.get(arg) {
                self.identities.push([pair[0], first])
            } else if arg.is_compound() {
                self.matched.insert(*arg, pair[0]);
                self.compounds.push_back(pair)
            } else {
                self.identities.push(pair)
            }
            *arg = pair[0];
        }
        store.compound(functor, &args)
    }
}

/// The clause that follows the rules of a predicate.
pub(super) fn last_resort(store: &mut Store, functor: Functor) -> [Cell; 2] {
    let head = store.most_general(functor);
    [head, store.compound(functor::NO_MATCHING_RULE, &[head])]
}

pub fn is_last_resort(clause: &Clause) -> bool {
    clause.functors().any(|functor| functor == functor::NO_MATCHING_RULE)
}

pub fn has_matching_rules(predicate: &Predicate) -> bool {
    predicate.clauses().newest().is_some_and(|(_, clause)| is_last_resort(clause))
}
