//! Calling terms.
//!
//! A plain goal compiles nothing: its arguments go to the registers. A control construct is split into
//! its skeleton, which is compiled once, and the arguments of its goals.

use super::pc::late;
use super::{Machine, Pc, Services, Watcher};
use crate::code::{MAX_PREDICATE_ARITY, Register};
use crate::compile::{self, Definition, LambdaClause, Skeleton};
use crate::db::{Entry, Key, Passing};
use crate::error::{Exception, Result};
use crate::goals;
use crate::state::Ownership;
use crate::term::names::{atom, functor};
use crate::term::{Atom, Cell, Functor};

/// Buffers that are kept to save allocating them for each call.
#[derive(Default)]
pub(super) struct Scratch {
    pub args: Vec<Cell>,
    pub skeleton: Skeleton,
}

impl<S: Services> Machine<S> {
    #[inline(never)]
    pub(super) fn qualify(&mut self, pc: Pc, arg: Register, module: Atom) -> Pc {
        let qualified = self.store.qualified(module, self.get(arg));
        self.set(arg, qualified);
        pc.next()
    }

    pub(super) fn call_term(&mut self, module: Atom, goal: Cell) -> Pc {
        self.registers[0] = goal;
        self.call_goal(self.caller().pc, module, 0, Entry::Public)
    }

    /// Calls the goal in the first register, with the `extra` registers after it as more arguments.
    #[inline(never)]
    pub(super) fn call_goal(&mut self, pc: Pc, module: Atom, extra: usize, entry: Entry) -> Pc {
        let outcome = self.try_call_goal(pc, module, extra, entry, Passing::default());
        outcome.unwrap_or_else(|exception| self.raise_at(pc, exception))
    }

    /// The same, where the register after those says how the last arguments pass arrays.
    #[inline(never)]
    pub(super) fn call_passing(&mut self, pc: Pc, module: Atom, extra: usize) -> Pc {
        let passing = Passing::from_cell(self.store.deref(self.registers[extra + 1]));
        let outcome = self.try_call_goal(pc, module, extra, Entry::Public, passing);
        outcome.unwrap_or_else(|exception| self.raise_at(pc, exception))
    }

    #[inline(always)]
    fn try_call_goal(
        &mut self,
        pc: Pc,
        module: Atom,
        extra: usize,
        entry: Entry,
        passing: Passing,
    ) -> Result<Pc> {
        let (module, goal) = self.store.strip_module(module, self.registers[0]);
        let Some((partial, args)) = self.store.callable(goal) else {
            return Err(Exception::expected(&self.store, "callable", goal));
        };
        let arity = args.len() + extra;
        if arity > MAX_PREDICATE_ARITY {
            return Err(Exception::representation("max_procedure_arity"));
        }
        self.registers.copy_within(1..=extra, args.len());
        self.registers[..args.len()].copy_from_slice(args);
        let functor = Functor::new(partial.name(), arity);
        if functor == functor::COLON && extra == 0 {
            let culprit = self.store.deref(self.registers[0]);
            Err(if culprit.as_atom().is_some() {
                Exception::type_error("callable", goal)
            } else {
                Exception::expected(&self.store, "module", culprit)
            })
        } else if goals::is_control(functor) || functor == functor::COLON {
            for n in 0..if passing.is_plain() { 0 } else { arity } {
                self.store.share_within(self.store.deref(self.registers[n]), 0);
            }
            let goal = if extra == 0 { goal } else { self.store.compound(functor, &self.registers[..arity]) };
            self.call_body(module, goal, self.choice, true)
        } else if !passing.is_plain()
            && partial == Functor::new(atom::SHIFT_RIGHT, 2)
            && let Some(next) = self.call_lambda(module, goal, extra, passing)?
        {
            Ok(next)
        } else {
            self.system.watcher().read_names(&self.store.atoms, [functor.name()]);
            let predicate = self.db.id(Key { module, functor, entry, passing });
            Ok(self.execute::<false>(pc, late(&predicate), late(&(arity as u16))))
        }
    }

    /// Calls a part of a body that was too large to compile at once.
    #[inline(never)]
    pub(super) fn call_transparent(&mut self, module: Atom) -> Pc {
        let (module, goal) = self.store.strip_module(module, self.registers[0]);
        // Only a clause counts the depth of a call.
        if !goals::may_cut(&self.store, goal) && !self.db.counts_depth {
            return self.call_term(module, goal);
        }
        let barrier = self.registers[1].index();
        self.call_body(module, goal, barrier, false).unwrap_or_else(|exception| self.raise(exception))
    }

    fn call_body(&mut self, module: Atom, goal: Cell, barrier: usize, is_new: bool) -> Result<Pc> {
        let skeleton = &mut self.scratch.skeleton;
        skeleton.split(&self.store, module, None, goal);
        if is_new && !skeleton.is_whole() && !goals::is_body(&self.store, goal) {
            return Err(if goals::is_cyclic_body(&self.store, goal) {
                Exception::representation("acyclic_term")
            } else {
                Exception::type_error("callable", goal)
            });
        }
        self.system.watcher().read_names(&self.store.atoms, skeleton.names());
        let arity = skeleton.args().len();
        self.registers[..arity].copy_from_slice(skeleton.args());
        let entry = self.skeleton_entry()?;
        let next = self.enter::<false>(entry, late(&(arity as u16)));
        self.barrier = barrier;
        Ok(next)
    }

    /// The code of the skeleton that has just been split.
    #[inline]
    pub(super) fn skeleton_entry(&mut self) -> Result<Pc> {
        let skeleton = &self.scratch.skeleton;
        if let Some(&entry) = self.links.targets.skeletons.get(skeleton.key()) {
            return Ok(entry);
        }
        let key = Key::new(skeleton.module(), Functor::new(atom::CALL, skeleton.args().len()));
        let code =
            compile::compile(&mut self.store, &mut self.db, key, |store, _| Ok(skeleton.definition(store)))?;
        let entry = self.links.hold(code);
        self.links.targets.skeletons.insert(skeleton.key().into(), entry);
        Ok(entry)
    }

    /// Calls `'$loop'(Head, Body, Start)` where it was not compiled with its clause.
    #[inline(never)]
    pub(super) fn call_loop(&mut self, module: Atom) -> Pc {
        self.try_call_loop(module).unwrap_or_else(|exception| self.raise(exception))
    }

    fn try_call_loop(&mut self, module: Atom) -> Result<Pc> {
        let [head, body, start] = [0, 1, 2].map(|n| self.registers[n]);
        let functor = compile::loop_functor(&self.store, head, start);
        let functor = functor.ok_or_else(|| Exception::type_error("callable", start))?;
        let entry = self.clause_entry(Key::new(module, functor), [head, body])?;
        let args = self.store.callable(start).map_or(&[][..], |(_, args)| args);
        self.registers[..args.len()].copy_from_slice(args);
        Ok(self.enter::<false>(entry, late(&(functor.arity() as u16))))
    }

    /// Calls a lambda as a clause, if it can. The registers have its two parts, and then the arguments.
    #[inline(never)]
    fn call_lambda(
        &mut self,
        module: Atom,
        goal: Cell,
        extra: usize,
        passing: Passing,
    ) -> Result<Option<Pc>> {
        let called = Functor::new(atom::SHIFT_RIGHT, extra + 2);
        if self.db.resolve(module, called).is_none() {
            S::autoload(self, module, called)?;
        }
        let is_yall =
            self.db.resolve(module, called).is_some_and(|(_, it)| self.db.is_library(it.key.module));
        let is_allowed = is_yall && extra <= Passing::MOST && !self.db.counts_depth;
        let Some(LambdaClause { clause, captured }) =
            is_allowed.then(|| LambdaClause::of(&mut self.store, goal, extra)).flatten()
        else {
            return Ok(None);
        };
        let (arity, passes) = (captured.len() + extra, Vec::from_iter(passing.each(extra)));
        let key = Key { passing: Passing::of(&passes), ..Key::new(module, Functor::new(atom::CALL, arity)) };
        let entry = self.clause_entry(key, clause)?;
        self.registers.copy_within(2..2 + extra, captured.len());
        self.registers[..captured.len()].copy_from_slice(&captured);
        Ok(Some(self.enter::<false>(entry, late(&(arity as u16)))))
    }

    /// The code of a clause that is no predicate's, which is compiled once for all its variants.
    fn clause_entry(&mut self, key: Key, [head, body]: [Cell; 2]) -> Result<Pc> {
        let context = self.store.qualified(key.module, key.passing.to_cell());
        let definition = self.store.compound(functor::LOOP, &[head, body, context]);
        let definition = self.store.save(definition)?;
        self.system.watcher().read_names(
            &self.store.atoms,
            definition.functors().map(Functor::name).chain(definition.atoms()),
        );
        if let Some(&entry) = self.links.targets.loops.get(&definition) {
            return Ok(entry);
        }
        self.load_callees(key.module, body)?;
        let code = compile::compile(&mut self.store, &mut self.db, key, |store, db| {
            let copy = store.load(&definition)?;
            let [head, body, _] = store.args_of(copy, functor::LOOP).unwrap_or([copy; 3]);
            Ok(Definition::single(match key.passing.is_plain() {
                true => [head, body],
                false => Ownership::new(store, db, key.module).clause([head, body], key.passing),
            }))
        })?;
        let entry = self.links.hold(code);
        self.links.targets.loops.insert(definition, entry);
        Ok(entry)
    }
}
