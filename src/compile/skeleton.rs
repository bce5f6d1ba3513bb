//! Control constructs that are called as terms.
//!
//! `(p(X), q(a) ; r)` has the skeleton `(p(A), q(B) ; r)` and the arguments `X` and `a`. A skeleton is
//! compiled once, however many goals share it. What does not fit in one is left as an argument, to be
//! split when it is reached.

use super::Definition;
use crate::goals::{is_control, is_cut, may_cut};
use crate::term::names::{atom, functor};
use crate::term::{Atom, Cell, Functor, Store};

const MOST_NODES: usize = 64;
const MOST_ARGS: usize = 256;

#[derive(Default)]
pub struct Skeleton {
    /// The module, the predicate whose body it is or else `[]`, and then the functors, parents first.
    key: Vec<Cell>,
    args: Vec<Cell>,
    is_whole: bool,
    /// Goals to split, and whether each must stay with its parent.
    work: Vec<(Cell, bool)>,
}

impl Skeleton {
    pub fn split(&mut self, store: &Store, module: Atom, owner: Option<Functor>, goal: Cell) {
        self.key.clear();
        self.args.clear();
        self.key.extend([module.cell(), owner.map_or(Cell::NIL, Functor::header)]);
        self.is_whole = true;
        self.work.push((goal, true));
        while let Some((goal, is_attached)) = self.work.pop() {
            let goal = store.deref(goal);
            let functor = match store.callable(goal) {
                Some((functor, &[left, right]))
                    if is_control(functor) && (is_attached || self.key.len() < MOST_NODES) =>
                {
                    let is_condition = |(functor, _)| matches!(functor, functor::IF | functor::SOFT_IF);
                    let has_condition =
                        functor == functor::OR && store.callable(left).is_some_and(is_condition);
                    self.work.extend([(right, false), (left, has_condition)]);
                    functor
                }
                Some((functor, args))
                    if (is_cut(functor) || !may_cut(store, goal))
                        && self.args.len() + args.len() <= MOST_ARGS =>
                {
                    self.args.extend_from_slice(args);
                    functor
                }
                _ => {
                    self.args.push(goal);
                    self.is_whole &= goal.is_var();
                    if goal.is_var() { functor::CALL } else { functor::TRANSPARENT }
                }
            };
            self.key.push(functor.header());
        }
    }

    pub fn key(&self) -> &[Cell] {
        &self.key
    }

    pub fn module(&self) -> Atom {
        self.key[0].as_atom().unwrap_or(atom::USER)
    }

    fn functors(&self) -> impl DoubleEndedIterator<Item = Functor> {
        self.key[2..].iter().map(|&header| Functor::from_header(header))
    }

    /// The names of its goals.
    pub fn names(&self) -> impl Iterator<Item = Atom> {
        self.functors().filter(|&functor| !is_control(functor)).map(Functor::name)
    }

    /// Whether its goals only match terms and cut, and so can neither call nor raise anything.
    pub fn only_matches(&self) -> bool {
        use functor::{COMMA, CUT, IDENTICAL, NONVAR, TRUE, UNIFY};
        self.functors().all(|it| matches!(it, COMMA | UNIFY | IDENTICAL | NONVAR | CUT | TRUE))
    }

    pub fn args(&self) -> &[Cell] {
        &self.args
    }

    /// Whether every goal was looked at, and found callable.
    pub fn is_whole(&self) -> bool {
        self.is_whole
    }

    /// The clause that runs the skeleton, given its arguments.
    pub fn definition(&self, store: &mut Store) -> Definition {
        let vars: Vec<Cell> = self.args.iter().map(|_| store.new_var()).collect();
        let head = store.compound(Functor::new(atom::CALL, vars.len()), &vars);
        let (mut unused, mut goals) = (vars, Vec::new());
        for functor in self.functors().rev() {
            let args = if is_control(functor) {
                goals.drain(goals.len() - 2..).rev().collect()
            } else {
                unused.split_off(unused.len() - functor.arity())
            };
            goals.push(store.compound(functor, &args));
        }
        let owner = Some(self.key[1]).filter(|&owner| owner != Cell::NIL).map(Functor::from_header);
        let origins = owner.iter().map(|_| None).collect();
        Definition { origins, shown_as: owner, ..Definition::single([head, goals[0]]) }
    }
}
