//! Linking: finding or compiling the code that a call means, at its first use.

use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::HashMap;

use super::pc::late;
use super::{Machine, Pc, Services};
use crate::code::{Code, Instruction, MAX_PREDICATE_ARITY, PredicateId, Reg, Register, verified};
use crate::compile::{self, Body, Definition};
use crate::db::{Clause, ClauseId, Entry, Key, Predicate};
use crate::error::{Exception, Result};
use crate::state::{self, Style};
use crate::term::names::{atom, functor};
use crate::term::{Atom, AtomMarks, Cell, Functor, Stored};

/// A static predicate with more clauses is not compiled whole. It runs as a dynamic one does, with
/// indexes that are built on demand.
const MOST_COMPILED_CLAUSES: usize = 200;

/// The predicates whose calls go to `'$debug'/1`. Others run the same code as ever.
#[derive(Default)]
pub struct Watch {
    pub all: bool,
    pub spied: Vec<Functor>,
}

/// What this machine has linked. Code is shared with forks, but links are not.
#[derive(Default)]
pub(super) struct Links {
    entries: Vec<Option<Pc>>,
    linked: Vec<PredicateId>,
    /// Rules that are run from their stored clauses.
    rules: HashMap<(PredicateId, ClauseId), Pc>,
    /// Control constructs and loops that were called as terms.
    pub skeletons: HashMap<Box<[Cell]>, Pc>,
    pub loops: HashMap<Stored, Pc>,
    /// By address, all the code that the machine may be running.
    held: BTreeMap<usize, Arc<Code>>,
    watch: Watch,
    bytes: usize,
}

impl Links {
    #[inline(always)]
    pub fn entry(&self, predicate: PredicateId) -> Option<Pc> {
        *self.entries.get(predicate.0 as usize)?
    }

    fn set_entry(&mut self, predicate: PredicateId, entry: Pc) {
        let at = predicate.0 as usize;
        self.entries.resize(self.entries.len().max(at + 1), None);
        self.entries[at] = Some(entry);
        self.linked.push(predicate);
    }

    /// Makes every call link afresh.
    pub fn forget(&mut self) {
        self.linked.drain(..).for_each(|predicate| self.entries[predicate.0 as usize] = None);
        (self.rules, self.skeletons, self.loops) = Default::default();
    }

    pub fn hold(&mut self, code: Arc<Code>) -> Pc {
        let entry = Pc::start_of(&code.instructions);
        self.held.entry(entry.address()).or_insert_with(|| {
            self.bytes += code.bytes();
            code
        });
        entry
    }

    /// Lets go of all code but that of these instructions. What is still current stays in the database.
    pub fn keep_only(&mut self, running: &[Pc]) {
        let kept: Vec<_> = running.iter().filter_map(|&pc| Some(self.locate(pc)?.0.clone())).collect();
        self.forget();
        (self.held, self.bytes) = Default::default();
        kept.into_iter().for_each(|code| _ = self.hold(code));
    }

    /// The code that an instruction is in, and its offset there.
    pub fn locate(&self, pc: Pc) -> Option<(&Arc<Code>, usize)> {
        let (start, code) = self.held.range(..=pc.address()).next_back()?;
        let offset = (pc.address() - start) / size_of::<Instruction>();
        (offset < code.instructions.len()).then_some((code, offset))
    }

    /// Of an instruction at a safe point: whether its clause has a frame, and what is live.
    pub fn live_at(&self, pc: Pc) -> (bool, &[Reg]) {
        let found = self.locate(pc).and_then(|(code, offset)| {
            let point = code.safe_point_at(offset)?;
            Some((point.has_frame, code.live_at(point)))
        });
        debug_assert!(found.is_some(), "no safe point at {:?}", pc.instruction());
        found.unwrap_or_default()
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }

    pub fn mark_atoms(&self, marks: &mut AtomMarks) {
        self.held.values().flat_map(|code| &code.atoms).for_each(|&atom| marks.mark(atom));
    }
}

impl<S: Services> Machine<S> {
    #[cold]
    #[inline(never)]
    pub(super) fn link_and_enter(&mut self, site: Pc, predicate: PredicateId, arity: u16) -> Pc {
        let key = self.db.key(predicate);
        let outcome = self.link(predicate).and_then(|entry| match entry {
            Some(entry) => Ok(self.enter(entry, late(&arity))),
            None => S::undefined(self, key.module, key.functor).map(|()| self.fail()),
        });
        outcome.unwrap_or_else(|exception| self.raise_at(site, exception))
    }

    /// The entry of what a call means, or `None` if it is undefined.
    pub(super) fn link(&mut self, predicate: PredicateId) -> Result<Option<Pc>> {
        if let Some(entry) = self.links.entry(predicate) {
            return Ok(Some(entry));
        }
        let key = self.db.key(predicate);
        let mut code = self.code_for(key)?;
        let is_inherited = || {
            self.db.resolve(key.module, key.functor).is_some_and(|(_, found)| found.key.module == atom::USER)
        };
        let is_due = code.is_none() || key.module != atom::USER && is_inherited();
        if is_due && S::autoload(self, key.module, key.functor)? {
            code = self.code_for(key)?;
        }
        let entry = code.map(|code| self.links.hold(code));
        entry.inspect(|&entry| self.links.set_entry(predicate, entry));
        Ok(entry)
    }

    /// The code of a predicate's clauses. If they are looked up at each call, that of each rule follows.
    pub fn code_of(&mut self, module: Atom, functor: Functor) -> Result<Vec<Arc<Code>>> {
        let Some((id, predicate)) = self.db.resolve(module, functor) else { return Ok(Vec::new()) };
        let predicate = predicate.clone();
        let mut blocks = vec![self.predicate_code(id, &predicate)?];
        if let Some(Instruction::CallClauses { .. }) = blocks[0].instructions.last() {
            for (rule, _) in predicate.clauses().iter().filter(|(_, clause)| !clause.is_fact()) {
                let entry = self.link_clause(id, rule)?;
                blocks.extend(self.links.locate(entry).map(|(code, _)| code.clone()));
            }
        }
        Ok(blocks)
    }

    fn code_for(&mut self, Key { module, functor, entry }: Key) -> Result<Option<Arc<Code>>> {
        let stub = |instruction| Ok(Some(Arc::new(verified(Code::stub(module, functor, vec![instruction])))));
        let arity = functor.arity() as u16;
        if entry == Entry::Transparent {
            stub(Instruction::CallTransparent { module })
        } else if let Some((id, predicate)) = self.db.resolve(module, functor) {
            let predicate = predicate.clone();
            if self.is_watched(module, predicate.key) {
                return self.watching_code(module, functor, predicate.key).map(Some);
            }
            self.entry_code(module, entry, id, &predicate).map(Some)
        } else if functor.name() == atom::CALL && arity > 0 {
            stub(Instruction::CallGoal { extra: arity - 1, module })
        } else if functor == functor::DIRECT {
            stub(Instruction::CallDirect { module })
        } else if functor == functor::UNWRAPPED {
            stub(Instruction::CallUnwrapped { module })
        } else if functor == functor::LOOP {
            stub(Instruction::CallLoop { module })
        } else if let Some(builtin) = self.db.builtin(functor) {
            stub(Instruction::CallBuiltin { id: builtin.id, arity, module })
        } else if compile::is_inline(functor) {
            // What compiles to instructions is called through the clause `Goal :- Goal`.
            self.compile(module, functor, |machine| {
                let goal = machine.store.most_general(functor);
                Ok(Definition::single([goal, goal]))
            })
            .map(Some)
        } else {
            Ok(None)
        }
    }

    pub fn watch(&mut self, watch: Watch) {
        if (watch.all || !watch.spied.is_empty()) && !self.db.declarations().is_watched {
            self.db.declare(|declarations| declarations.is_watched = true);
        }
        self.links.watch = watch;
        self.links.forget();
    }

    /// The library's calls of its own predicates are not watched, and neither are internal or tabled ones.
    fn is_watched(&self, caller: Atom, callee: Key) -> bool {
        let Watch { all, spied } = &self.links.watch;
        (*all || spied.contains(&callee.functor))
            && !(self.db.is_library(caller) && self.db.is_library(callee.module))
            && !self.store.text(callee.functor.name()).starts_with('$')
            && self.db.declarations().answer_modes(callee.module, callee.functor).is_none()
    }

    fn watching_code(&mut self, caller: Atom, functor: Functor, callee: Key) -> Result<Arc<Code>> {
        self.compile(caller, functor, |machine| {
            let store = &mut machine.store;
            let prologue = state::prologue(store, &machine.db, callee.module, callee.functor, true);
            let goal = store.most_general(functor);
            let qualified = store.compound(functor::COLON, &[caller.cell(), goal]);
            Ok(Definition {
                prologue,
                ..Definition::single([goal, store.compound(functor::DEBUG, &[qualified])])
            })
        })
    }

    /// The way into a predicate, for a call from `caller`.
    fn entry_code(
        &mut self,
        caller: Atom,
        entry: Entry,
        id: PredicateId,
        predicate: &Predicate,
    ) -> Result<Arc<Code>> {
        let Key { module, functor, .. } = predicate.key;
        let signature = self.db.declarations().pair_form(module, functor).map(|(_, found)| found.clone());
        if entry == Entry::Unwrapped {
            self.predicate_code(id, predicate)
        } else if entry == Entry::Direct {
            self.wrapper_code(predicate.key).unwrap_or_else(|| self.predicate_code(id, predicate))
        } else if let Some(signature) = signature.filter(|signature| signature.declared != functor) {
            self.compile(caller, functor, |machine| {
                Ok(Definition::single(state::pair_entry(&mut machine.store, &machine.db, &signature)))
            })
        } else if let Some(meta) = &predicate.meta {
            let goals = meta.iter().enumerate().filter(|(_, arg)| arg.needs_module());
            let qualify =
                goals.map(|(n, _)| Instruction::Qualify { arg: Register(n as u16), module: caller });
            let direct = self.db.id(Key { entry: Entry::Direct, ..predicate.key });
            let execute = Instruction::Execute { predicate: direct, arity: functor.arity() as u16 };
            Ok(Arc::new(verified(Code::stub(caller, functor, qualify.chain([execute]).collect()))))
        } else {
            self.wrapper_code(predicate.key).unwrap_or_else(|| self.predicate_code(id, predicate))
        }
    }

    fn predicate_code(&mut self, id: PredicateId, predicate: &Predicate) -> Result<Arc<Code>> {
        let (Key { module, functor, .. }, clauses) = (predicate.key, predicate.clauses());
        let is_stored = predicate.dynamic || clauses.len() > MOST_COMPILED_CLAUSES;
        if !is_stored {
            if let Some(code) = clauses.code.get(&self.db) {
                return Ok(code);
            }
            clauses.iter().try_for_each(|(_, clause)| self.load_callees_of(module, clause))?;
        }
        let code = self.compile(module, functor, |machine| {
            let prologue = state::prologue(&mut machine.store, &machine.db, module, functor, is_stored);
            let plain =
                clauses.iter().map(|(_, clause)| machine.plain_clause(module, clause, Style::InPlace));
            let body =
                if is_stored { Body::Stored(id) } else { Body::Clauses(plain.collect::<Result<_>>()?) };
            let named = if is_stored { usize::from(prologue.is_some()) } else { clauses.len() };
            Ok(Definition {
                prologue,
                body,
                origins: clauses.iter().take(named).map(|(_, clause)| clause.origin).collect(),
                is_whole: !is_stored,
            })
        })?;
        if !is_stored {
            clauses.code.set(self.db.declarations(), &code);
        }
        Ok(code)
    }

    /// The code of one rule of a predicate that is run from its stored clauses.
    pub(super) fn link_clause(&mut self, predicate: PredicateId, id: ClauseId) -> Result<Pc> {
        if let Some(&entry) = self.links.rules.get(&(predicate, id)) {
            return Ok(entry);
        }
        let found = self.db.predicate(predicate).and_then(|p| Some((p.key, p.clauses().get(id)?.clone())));
        let Some((Key { module, functor, .. }, clause)) = found else { return Ok(self.fail()) };
        let code = match clause.code.get(&self.db) {
            Some(code) => code,
            None => {
                self.load_callees_of(module, &clause)?;
                self.compile(module, functor, |machine| {
                    let plain = machine.plain_clause(module, &clause, Style::InPlace)?;
                    Ok(Definition { origins: vec![clause.origin], ..Definition::single(plain) })
                })?
            }
        };
        clause.code.set(self.db.declarations(), &code);
        let entry = self.links.hold(code);
        self.links.rules.insert((predicate, id), entry);
        Ok(entry)
    }

    pub(super) fn load_callees_of(&mut self, module: Atom, clause: &Clause) -> Result<()> {
        if clause.is_fact() || !state::may_be_used(&self.store, &self.db, clause) {
            return Ok(());
        }
        let [_, body] = clause.load(&mut self.store)?;
        self.load_callees(module, body)
    }

    /// Loads the library predicates that a body may call. Translating state has to know which of their
    /// arguments are goals.
    pub fn load_callees(&mut self, module: Atom, body: Cell) -> Result<()> {
        for functor in state::possible_callees(&self.store, body) {
            if self.db.builtin(functor).is_none() && self.db.resolve(module, functor).is_none() {
                S::autoload(self, module, functor)?;
            }
        }
        Ok(())
    }

    pub(super) fn plain_clause(&mut self, module: Atom, clause: &Clause, style: Style) -> Result<[Cell; 2]> {
        let terms = clause.load(&mut self.store)?;
        if !state::may_be_used(&self.store, &self.db, clause) {
            return Ok(terms);
        }
        state::plain_clause(&mut self.store, &self.db, module, terms, style)
    }

    /// Compiles the clauses that `define` puts on the heap. Code that forks share may name only atoms
    /// that they share too, so `define` must not make any.
    pub(super) fn compile(
        &mut self,
        module: Atom,
        functor: Functor,
        define: impl FnOnce(&mut Self) -> Result<Definition>,
    ) -> Result<Arc<Code>> {
        if functor.arity() > MAX_PREDICATE_ARITY {
            return Err(Exception::representation("max_procedure_arity"));
        }
        let heap_top = self.store.heap_top();
        let definition = define(self)?;
        let mut code = compile::definition(&mut self.store, &mut self.db, module, functor, definition)?;
        let files = code.clauses.iter().filter_map(|start| Some(start.origin?.file));
        let mut atoms: Vec<Atom> = self.store.atoms_since(heap_top).chain(code.atoms).chain(files).collect();
        atoms.sort_unstable();
        atoms.dedup();
        code.atoms = atoms.into();
        Ok(Arc::new(verified(code)))
    }
}
