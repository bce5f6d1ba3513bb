//! Unification, which names a value, takes it apart, or builds it into another.

use super::Ownership;
use super::holdings::{Holding, Value, Way};
use crate::db::Pass;
use crate::term::names::functor;
use crate::term::{Cell, Store};

/// What is still to be unified once a pattern has matched.
type Deferred = Vec<[Cell; 2]>;

impl Ownership<'_> {
    /// Takes in the arguments of a head. Gives what stands for them there, and the goals that finish the match.
    /// An argument in `'$shared_argument'/1` is shared before the head is unified, which may wake goals that see it.
    pub(super) fn enter(&mut self, args: &[Cell], passes: &[Pass]) -> (Vec<Cell>, Vec<Cell>) {
        let (mut args, mut deferred) = (args.to_vec(), Deferred::new());
        let matched = args.iter().zip(passes).filter(|(_, pass)| !matches!(pass, Pass::Given(_)));
        let matched = self.store.list(&matched.map(|(&arg, _)| arg).collect::<Vec<_>>());
        for (arg, &pass) in args.iter_mut().zip(passes) {
            match pass {
                Pass::Lent(depth) | Pass::Taken(depth) if self.only_takes_apart(*arg, matched) => {
                    let whole = self.store.new_var();
                    let value = self.holdings.hold(whole, depth, None, matches!(pass, Pass::Lent(_)));
                    *arg = self.pattern(*arg, value, depth, &[], &mut deferred);
                }
                Pass::Lent(_) | Pass::Taken(_) => {
                    self.escape(*arg);
                    *arg = self.store.compound(functor::SHARED_ARGUMENT, &[*arg]);
                }
                Pass::Shared => self.escape(*arg),
                Pass::Given(_) => {}
            }
        }
        for (arg, &pass) in args.iter_mut().zip(passes) {
            if let Pass::Given(depth) = pass {
                let is_held = |var| self.holdings.get(var).is_some_and(|it| it != Holding::Shared);
                if self.store.any_subterm(*arg, is_held) {
                    let given = self.store.new_var();
                    deferred.push([given, std::mem::replace(arg, given)]);
                }
                self.promise(*arg, depth);
            }
        }
        (args, deferred.iter().map(|pair| self.store.compound(functor::UNIFY, pair)).collect())
    }

    pub(super) fn unify(&mut self, a: Cell, b: Cell) {
        let goal = self.store.compound(functor::UNIFY, &[a, b]);
        let is_unbound = |term| self.is_unbound(term, goal);
        let (var, term) = match () {
            _ if is_unbound(b)
                && (self.holdings.is_new(a) || !is_unbound(a))
                && self.holdings.get(b).is_some() =>
            {
                (b, a)
            }
            _ if is_unbound(a) => (a, b),
            _ if is_unbound(b) || !a.is_var() => (b, a),
            _ => (a, b),
        };
        let mut deferred = Deferred::new();
        let mut matched = term;
        match self.holdings.get(var) {
            None if is_unbound(var) => self.name(var, term, goal),
            Some(Holding::Promised(depth)) if is_unbound(var) => self.give(var, term, depth, goal),
            // If it unifies with a constant, it is one.
            Some(Holding::Held { .. }) if !term.is_var() && !term.is_compound() => {
                self.holdings.set(var, Holding::Shared)
            }
            Some(Holding::Held { value, depth })
                if self.opens(term, depth) && self.only_takes_apart(term, goal) =>
            {
                matched = self.pattern(term, value, depth, &[], &mut deferred);
            }
            _ => self.escape(goal),
        }
        self.emit(functor::UNIFY, &if var == a { [var, matched] } else { [matched, var] });
        let rest: Vec<Cell> = deferred.iter().map(|pair| self.store.compound(functor::UNIFY, pair)).collect();
        self.sequence(&rest);
    }

    /// Whether a term is a structure that owned arrays may lie in.
    fn opens(&self, term: Cell, depth: u8) -> bool {
        depth > 0 && self.store.may_hold_arrays(term)
    }

    /// Whether matching a pattern can bind nothing but its own variables to a part of an array's holder.
    fn only_takes_apart(&self, pattern: Cell, whole: Cell) -> bool {
        let is_array = |part: Cell| self.store.can_be_owned(part);
        !self
            .store
            .any_subterm(pattern, |part| is_array(part) || part.is_var() && !self.is_unbound(part, whole))
    }

    /// What matches a part of a value in place of such a pattern. What the caller gets is bound afterwards.
    fn pattern(
        &mut self,
        term: Cell,
        value: Value,
        depth: u8,
        path: &[usize],
        deferred: &mut Deferred,
    ) -> Cell {
        if let Some((functor, args)) = self.parts(term).filter(|_| self.opens(term, depth)) {
            let part = |(n, arg)| self.pattern(arg, value, depth - 1, &[path, &[n]].concat(), deferred);
            let args: Vec<Cell> = args.into_iter().enumerate().map(part).collect();
            return self.store.compound(functor, &args);
        } else if !term.is_var() {
            // Nothing in such a term is owned.
            self.escape(term);
            return term;
        }
        let var = if self.holdings.is_new(term) { term } else { self.store.new_var() };
        match *path {
            [] => self.holdings.set(var, Holding::Held { value, depth }),
            [first, ..] => {
                _ = self.holdings.hold(
                    var,
                    depth,
                    Some((value, Way::Argument(first, path.get(1).copied()))),
                    false,
                )
            }
        }
        deferred.extend((var != term).then_some([var, term]));
        var
    }

    /// A new variable becomes a term.
    fn name(&mut self, var: Cell, term: Cell, goal: Cell) {
        if let Some(held @ Holding::Held { .. }) = self.holdings.get(term) {
            return self.holdings.set(var, held);
        }
        let depth = self.pack(term, Store::HOLDER_DEPTH, goal, None);
        self.hold_or_share(var, depth);
    }

    /// A variable that the caller gets becomes a term.
    fn give(&mut self, var: Cell, term: Cell, most: u8, goal: Cell) {
        // What is bound later could not be shared in time for a goal that has this variable.
        let promises = (!self.liveness.is_mentioned(var)).then_some(most);
        if promises.is_none() || !self.holdings.is_new(term) {
            let depth = self.pack(term, most, goal, promises);
            return self.hold_or_share(var, depth);
        }
        self.holdings.set(var, Holding::Shared);
        self.promise(term, most);
    }

    fn hold_or_share(&mut self, var: Cell, depth: Option<u8>) {
        match depth {
            Some(depth) => _ = self.holdings.hold(var, depth, None, false),
            None => self.holdings.set(var, Holding::Shared),
        }
    }

    /// The variables at the first levels of a term that occur once in `whole`, each with its level.
    pub(super) fn shallow_vars(&self, term: Cell, most: u8, whole: Cell) -> Vec<(Cell, u8)> {
        let (mut work, mut found) = (vec![(term, 0)], Vec::new());
        while let Some((term, level)) = work.pop() {
            if term.is_var() && self.occurs_once(term, whole) {
                found.push((term, level));
            } else if let Some((_, args)) = self.parts(term).filter(|_| self.opens(term, most - level)) {
                work.extend(args.into_iter().rev().map(|arg| (arg, level + 1)));
            }
        }
        found
    }

    /// Shares each variable of a term but some.
    pub(super) fn escape_but(&mut self, term: Cell, kept: &[(Cell, u8)]) {
        for var in self.store.variables(term).into_iter().filter(|var| kept.iter().all(|(own, _)| own != var))
        {
            self.share(var);
        }
    }

    /// Moves what its variables hold into a term, down to a level, and gives how deep that lies. With `promises`, the
    /// term is for the caller, and so are its new variables.
    pub(super) fn pack(&mut self, term: Cell, most: u8, goal: Cell, promises: Option<u8>) -> Option<u8> {
        let (shallow, mut deepest) = (self.shallow_vars(term, most, goal), None);
        self.escape_but(term, &shallow);
        for (var, level) in shallow {
            if promises.is_some() && self.holdings.is_new(var) {
                self.promise(var, most - level);
            } else if self.holdings.value(var).is_some() {
                self.share_from(var, most - level + 1);
                self.use_up(var, goal, None);
                deepest = deepest.max(self.holdings.depth(var).map(|depth| level + depth));
            } else {
                self.share(var);
            }
        }
        deepest
    }

    /// Notes that the caller gets a term whose variables hold nothing yet.
    fn promise(&mut self, term: Cell, most: u8) {
        let mut shallow = self.shallow_vars(term, most, term);
        shallow.retain(|&(var, _)| self.holdings.is_new(var));
        self.escape_but(term, &shallow);
        for (var, level) in shallow {
            self.holdings.set(var, Holding::Promised(most - level));
            self.liveness.promised.insert(var);
        }
    }
}
