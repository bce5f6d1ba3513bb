//! Looking a key up in a small table of facts, in place of a call.

use super::{Compiler, Context, Lowering};
use crate::code::Kinds;
use crate::compile::ir::{Op, Test};
use crate::term::{Cell, Functor};

/// Each call that is replaced gets its own copy of the table.
const MOST_ROWS: usize = 32;

impl Lowering<'_, '_> {
    /// Lowers a call that only asks what a table has for its first argument. Returns whether it did.
    pub(super) fn look_up(&mut self, functor: Functor, args: &[Cell], context: Context) -> bool {
        let [key, ref results @ ..] = *args else { return false };
        if results.is_empty()
            || self.is_new(key)
            || !results.iter().all(|&result| self.is_only_result(args, result))
        {
            return false;
        }
        let Some((keys, values)) = self.table(functor, context) else { return false };
        let needs_keys = !self.is_bound(key);
        let shortcut = self.start_shortcut(functor, args, context);
        if needs_keys {
            let list = self.compiler.store.list(&keys);
            self.only_if(Test::Kind(Kinds::VAR, key), |this| this.emit(Op::Member { result: key, list }));
        }
        self.emit(Op::Lookup { key, results: results.into(), keys, values });
        self.end_shortcut(shortcut);
        self.end_goal(context);
        true
    }

    /// Whether a term is no variable, or the operations since the last meeting of paths have given it a number.
    fn is_bound(&self, term: Cell) -> bool {
        let mut ops = self.steps.iter().rev().map(|step| &step.op).take_while(|op| op.point().is_none());
        !term.is_var()
            || ops.any(|op| {
                matches!(*op, Op::Is { result: it, .. } | Op::Between { result: it, .. } | Op::Element { index: it, .. } if it == term)
            })
    }

    /// The first arguments of some ground facts, if they are distinct constants, and the other arguments row by row.
    fn table(&mut self, functor: Functor, context: Context) -> Option<(Vec<Cell>, Vec<Cell>)> {
        let caller = self.caller(context)?;
        let Compiler { store, db, .. } = &mut *self.compiler;
        db.with_plain_clauses(context.module, functor, |clauses| {
            if !(2..=MOST_ROWS).contains(&clauses.len()) {
                return None;
            }
            let size = clauses.iter().map(|(_, clause)| clause.cells()).sum();
            let allowance = self.allowance.checked_sub(size)?;
            let (mut keys, mut values) = (Vec::new(), Vec::new());
            for (_, clause) in clauses.iter() {
                let key = clause.argument_key(0).filter(|key| key.is_immediate() && !keys.contains(key))?;
                if !clause.is_fact() || !caller.may_take(store, *db, clause) {
                    return None;
                }
                let [head, _] = clause.load(store).ok().filter(|&[head, _]| store.is_ground(head))?;
                keys.push(key);
                values.extend_from_slice(&store.callable(head)?.1[1..]);
            }
            self.allowance = allowance;
            Some((keys, values))
        })
    }
}
