//! Code that heeds the flag `occurs_check`.
//!
//! The instructions never check. They cannot make a cycle from a head in which no variable repeats, so
//! only the repeats and the unifications of the body go through a built-in that does.

use foldhash::HashSet;

use super::{Context, Lowering, MOST_STEPS, Task};
use crate::compile::TooLarge;
use crate::compile::ir::Kind;
use crate::term::names::{atom, functor};
use crate::term::{Cell, Functor};

impl Lowering<'_, '_> {
    /// The same clause, with each repeat of a variable in its head moved to a unification in its body.
    pub(super) fn with_linear_head(&mut self, [head, mut body]: [Cell; 2]) -> Result<[Cell; 2], TooLarge> {
        let store = &mut *self.compiler.store;
        let linear = store.new_var();
        let (mut holes, mut seen) = (vec![(linear, head)], HashSet::default());
        for _ in 0..MOST_STEPS {
            let Some((hole, term)) = holes.pop() else { return Ok([store.deref(linear), body]) };
            let term = store.deref(term);
            if term.is_var() && !seen.insert(term) {
                let repeat = store.compound(functor::CHECKED_UNIFY, &[hole, term]);
                body = store.compound(functor::COMMA, &[repeat, body]);
            } else if term.is_compound() {
                let (functor, from) = store.open(term);
                let copy = store.most_general(functor);
                let pairs = store.places(copy).iter().zip(from.iter());
                store.bind(hole, copy);
                holes.extend(pairs.map(|(to, from)| (store.get(to), store.get(from))));
            } else {
                store.bind(hole, term);
            }
        }
        Err(TooLarge)
    }

    /// Whether a goal could make a cycle that this clause has to prevent.
    pub(super) fn needs_occurs_check(&self, functor: Functor, args: &[Cell]) -> bool {
        self.checks_occurs
            && matches!(functor, functor::UNIFY | functor::DIFFERS | functor::ARG)
            && !args[args.len() - 2..].iter().any(|&arg| arg.is_immediate())
    }

    /// Lowers a goal that needs the check. Returns whether it was one.
    pub(super) fn checked_goal(&mut self, functor: Functor, args: &[Cell], context: Context) -> bool {
        // A clause that sets the flag goes on with the code that it started with.
        self.checks_occurs |=
            functor == functor::SET_PROLOG_FLAG && (args[0].is_var() || args[0] == atom::OCCURS_CHECK.cell());
        if !self.needs_occurs_check(functor, args) {
            return false;
        }
        let goal = if let &[n, term, value] = args {
            let found = self.new_var();
            self.emit(Kind::Arg, &[n, term, found]);
            self.build(functor::CHECKED_UNIFY, &[found, value])
        } else {
            self.build(functor::CHECKED_UNIFY, args)
        };
        let goal = if functor == functor::DIFFERS { self.build(functor::NOT, &[goal]) } else { goal };
        self.tasks.push(Task::Goal(goal, context));
        true
    }
}
