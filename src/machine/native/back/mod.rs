//! The back end: it lays a graph out, hot paths first, and gives its values registers on the way.

mod registers;
mod usage;
mod x64;

use std::collections::BTreeMap;

use super::context::{Layout, cause, spare};
use super::ir::{Address, BlockId, Def, End, Exit, Graph, Op, Test, Value, VersionId, Word};
use registers::{Places, Registers};
use usage::Usage;
use x64::{Assembler, Label, Location, Memory, Operand};
pub use x64::{Executable, enter};

pub const IS_PRESENT: bool = true;

/// So many general registers are left for what a version computes, however useful its parameters are.
const LEFT_FREE: usize = 2;

/// A parameter that is used more than this is worth loading before its version starts.
const WORTH_LOADING: f32 = 1.3;

enum Task {
    Version(VersionId),
    Block(BlockId, Label, Places),
}

/// Where some guards of one instruction go, and where that goes on to.
struct Stub {
    label: Label,
    cause: u32,
    body: Label,
}

struct Back<'a> {
    graph: &'a Graph,
    usage: &'a Usage,
    layout: &'a Layout,
    asm: Assembler<'a>,
    registers: Registers<'a>,
    /// For each version: its label, where its parameters are once that is settled, and whether it has been emitted.
    labels: Vec<Label>,
    locations: Vec<Option<Vec<Location>>>,
    is_emitted: Vec<bool>,
    /// The hottest comes last.
    tasks: BTreeMap<(u32, u32), Task>,
    tasks_made: u32,
    /// An exit is emitted once for each way in which its values lie.
    exits: Vec<(BlockId, Label, Places)>,
    latest_exit: Vec<Option<u32>>,
    stubs: Vec<Stub>,
}

/// The code of a graph, with the address of each version, and that which leaves at once.
pub fn assemble(graph: &mut Graph, layout: &Layout, twins: usize) -> Option<(Executable, Vec<usize>, usize)> {
    let usage = &Usage::of(graph, layout);
    let mut asm = Assembler::new(layout, graph.reals.contains(&true));
    let mut back = Back {
        graph,
        usage,
        layout,
        labels: graph.versions.iter().map(|_| asm.label()).collect(),
        asm,
        registers: Registers::new(graph, usage, layout, twins),
        locations: vec![None; graph.versions.len()],
        is_emitted: vec![false; graph.versions.len()],
        tasks: BTreeMap::new(),
        tasks_made: 0,
        exits: Vec::new(),
        latest_exit: vec![None; graph.blocks.len()],
        stubs: Vec::new(),
    };
    for (id, version) in (0..).map(VersionId).zip(&graph.versions).filter(|it| it.1.is_public) {
        back.locations[id.0 as usize] = Some(version.parameters.iter().map(|it| back.passed(it.1)).collect());
        back.add_task(version.block, Task::Version(id));
    }
    while let Some((_, task)) = back.tasks.pop_last() {
        let mut next = match task {
            Task::Version(id) => back.start_version(id, false),
            Task::Block(block, label, places) => Some(back.resume(block, label, &places)),
        };
        while let Some(block) = next {
            next = back.block(block);
        }
    }
    back.finish()
}

impl Back<'_> {
    fn finish(mut self) -> Option<(Executable, Vec<usize>, usize)> {
        for (block, label, places) in std::mem::take(&mut self.exits) {
            self.resume(block, label, &places);
            self.block(block);
        }
        for Stub { label, cause, body } in self.stubs {
            self.asm.bind(label);
            self.asm.copy(Location::Word(self.layout.cause), Operand::Constant(cause.into()));
            self.asm.jump(body);
        }
        let labels =
            self.labels.iter().zip(self.is_emitted).map(|(&label, is_emitted)| is_emitted.then_some(label));
        self.asm.finish(labels).filter(|_| !self.registers.has_run_out)
    }

    /// Where a variable of the machine is when a twin is entered.
    fn passed(&self, home: Word) -> Location {
        let position = self.layout.passed().iter().position(|&own| own == home);
        position.map_or(Location::Word(home), |at| Location::Register(x64::PASSED[at]))
    }

    fn add_task(&mut self, block: BlockId, task: Task) {
        let block = &self.graph[block];
        self.tasks_made += 1;
        // The bits of a positive float are in the order of its value.
        self.tasks.insert(((block.chance * block.count as f32).to_bits(), self.tasks_made), task);
    }

    fn resume(&mut self, block: BlockId, label: Label, places: &Places) -> BlockId {
        self.asm.bind(label);
        self.registers.restore(places);
        block
    }

    fn start_version(&mut self, id: VersionId, falls_through: bool) -> Option<BlockId> {
        let (at, version) = (id.0 as usize, &self.graph.versions[id.0 as usize]);
        if std::mem::replace(&mut self.is_emitted[at], true) {
            return None;
        } else if !falls_through {
            self.asm.align();
        }
        self.asm.bind(self.labels[at]);
        self.registers.start_version(&version.parameters, self.locations[at].as_deref().unwrap_or_default());
        Some(version.block)
    }

    /// Emits a block, and gives the one that it falls into.
    fn block(&mut self, id: BlockId) -> Option<BlockId> {
        let block = &self.graph[id];
        self.registers.start_block(id);
        for &(def, op) in &block.ops {
            self.op(def, op);
            self.registers.advance();
        }
        match block.end {
            End::Unfinished => self.registers.has_run_out = true,
            End::Exit(exit) => {
                let label = self.exit(exit);
                self.asm.jump(label);
            }
            End::Jump(version, ref arguments) => return self.jump(version, arguments),
            End::Branch(test, [yes, no]) => {
                let is_usual = self.graph[yes].chance > self.graph[no].chance;
                let (test, usual, other) = if is_usual { (!test, yes, no) } else { (test, no, yes) };
                let operands = self.operands([test.a, test.b]);
                let label = self.label_of(other);
                self.asm.branch(test, operands, label);
                return Some(usual);
            }
            End::Table(index, ref blocks) => {
                let ([index], mut labels) = (self.operands([index]), BTreeMap::new());
                let labels = blocks
                    .iter()
                    .map(|&own| *labels.entry(own.0).or_insert_with(|| self.label_of(own)))
                    .collect();
                self.asm.jump_by_table(index, labels);
            }
            End::Go { pc, instead, ref variables } => {
                let moves = variables.iter().map(|&(home, value)| (self.passed(home), value));
                let moves = Vec::from_iter([(x64::PC, pc.unwrap_or(instead))].into_iter().chain(moves));
                self.registers.shuffle(&mut self.asm, &moves);
                self.asm.go(
                    pc.is_some(),
                    (pc.is_some_and(|pc| pc != instead)).then(|| self.registers.operand(instead)),
                );
            }
        }
        None
    }

    /// Where to branch for a block, which is emitted later unless it does nothing but go elsewhere.
    fn label_of(&mut self, id: BlockId) -> Label {
        match (&self.graph[id].ops[..], &self.graph[id].end) {
            ([], &End::Exit(exit)) => return self.exit(exit),
            ([], End::Jump(version, arguments))
                if let Some(locations) = &self.locations[version.0 as usize]
                    && locations
                        .iter()
                        .zip(arguments)
                        .all(|(&to, &value)| self.registers.is_at(value, to)) =>
            {
                return self.labels[version.0 as usize];
            }
            _ => {}
        }
        let label = self.asm.label();
        self.add_task(id, Task::Block(id, label, self.registers.places(id)));
        label
    }

    fn exit(&mut self, Exit { block, cause }: Exit) -> Label {
        let latest = self.latest_exit[block.0 as usize].map(|at| &self.exits[at as usize]);
        let body = latest.filter(|it| self.registers.agree_with(&it.2)).map(|it| it.1).unwrap_or_else(|| {
            self.latest_exit[block.0 as usize] = Some(self.exits.len() as u32);
            self.exits.push((block, self.asm.label(), self.registers.places(block)));
            self.exits[self.exits.len() - 1].1
        });
        if cause == cause::UNSEEN {
            return body;
        } else if self.stubs.last().is_none_or(|last| (last.cause, last.body) != (cause, body)) {
            self.stubs.push(Stub { label: self.asm.label(), cause, body });
        }
        self.stubs[self.stubs.len() - 1].label
    }

    fn jump(&mut self, id: VersionId, arguments: &[Value]) -> Option<BlockId> {
        let at = id.0 as usize;
        if self.locations[at].is_none() {
            self.locations[at] = Some(self.settle(id, arguments));
        }
        let moves =
            Vec::from_iter(self.locations[at].iter().flatten().copied().zip(arguments.iter().copied()));
        self.registers.shuffle(&mut self.asm, &moves);
        if self.is_emitted[at] {
            self.asm.jump(self.labels[at]);
        }
        self.start_version(id, true)
    }

    /// Says where the parameters of a version are to be, given the first jump to it.
    fn settle(&self, id: VersionId, arguments: &[Value]) -> Vec<Location> {
        let parameters = &self.graph.versions[id.0 as usize].parameters;
        let mut locations = Vec::from_iter(parameters.iter().map(|it| Location::Word(it.1)));
        let weight = |at: usize| self.usage.weights[parameters[at].0.at()];
        for (is_real, all) in [(false, x64::GENERAL), (true, x64::REAL)] {
            let is_wanted = |&at: &usize| {
                let is_elsewhere = !self.registers.is_at(arguments[at], locations[at]);
                let is_loaded = self.registers.register_of(arguments[at].def).is_some();
                self.graph.reals[parameters[at].0.at()] == is_real
                    && (weight(at) > WORTH_LOADING || is_elsewhere || is_loaded && weight(at) > 0.0)
            };
            let mut wanted = Vec::from_iter((0..parameters.len()).filter(is_wanted));
            wanted.sort_by(|&a, &b| weight(b).total_cmp(&weight(a)));
            wanted.truncate(all.len() - LEFT_FREE);
            let mut free = all.to_vec();
            let mut take = |register: Option<u8>| {
                let at = free.iter().position(|&own| register.is_none_or(|it| it == own))?;
                Some(Location::Register(free.remove(at)))
            };
            wanted.retain(|&at| {
                let own = self.registers.register_of(arguments[at].def).and_then(|own| take(Some(own)));
                own.map(|own| locations[at] = own).is_none()
            });
            for at in wanted {
                let usual = if let Location::Register(own) = self.passed(parameters[at].1) {
                    take(Some(own))
                } else {
                    None
                };
                locations[at] = usual.or_else(|| take(None)).unwrap_or(locations[at]);
            }
        }
        self.settle_words(parameters, arguments, &mut locations);
        locations
    }

    /// Lets a parameter that gets no register stay in the word where its argument is, if that is free for all.
    fn settle_words(&self, parameters: &[(Def, Word)], arguments: &[Value], locations: &mut [Location]) {
        let mut waiting =
            Vec::from_iter((0..locations.len()).filter(|&at| matches!(locations[at], Location::Word(_))));
        let (free, mut taken) =
            (self.layout.registers.0..(self.layout.registers + spare::SPILLS.start).0, Vec::new());
        let mut take =
            |word: Word| (!taken.contains(&word)).then(|| taken.push(word)).map(|()| Location::Word(word));
        waiting.retain(|&at| {
            let own = self
                .registers
                .word_of(arguments[at].def)
                .filter(|own| free.contains(&own.0))
                .and_then(&mut take);
            own.map(|own| locations[at] = own).is_none()
        });
        for at in waiting {
            let others = spare::RECORDS.rev().map(|register| self.layout.registers + register);
            locations[at] =
                [parameters[at].1].into_iter().chain(others).find_map(&mut take).unwrap_or(locations[at]);
        }
    }

    fn operands<const N: usize>(&mut self, values: [Value; N]) -> [Operand; N] {
        values.iter().for_each(|value| self.registers.fetch_if_worthwhile(&mut self.asm, value.def));
        values.map(|value| self.registers.operand(value))
    }

    fn memory(&mut self, address: Address) -> Memory {
        let mut fetch = |def: Def| (def != Def::ZERO).then(|| self.registers.fetch(&mut self.asm, def));
        match address {
            Address::Machine(word) => Memory::of(word),
            Address::Heap(index) => Memory::in_heap(fetch(index.def), index.offset),
            Address::Indexed(base, index) => Memory::indexed(fetch(base), fetch(index.def), index.offset),
        }
    }

    /// A register for a result. That is best where a jump will want it, and otherwise where an operand was.
    fn result(&mut self, def: Def, operand: Def) -> u8 {
        let wish = match self.usage.wishes[def.at()] {
            Some(Ok((version, at))) => {
                self.locations[version.0 as usize].as_ref().map(|own| own[at as usize])
            }
            Some(Err(home)) => Some(self.passed(home)),
            None => None,
        };
        let wish = if let Some(Location::Register(own)) = wish { Some(own) } else { None };
        self.registers.define(&mut self.asm, def, [wish, self.registers.register_of(operand)])
    }

    fn guard(&mut self, test: Test, exit: Exit) {
        let operands = self.operands([test.a, test.b]);
        let label = self.exit(exit);
        self.asm.branch(!test, operands, label);
    }

    fn op(&mut self, def: Def, op: Op) {
        match op {
            Op::Field(word) => self.registers.define_at(def, word),
            Op::Integer(kind, a, b) => {
                let (operands, to) = (self.operands([a, b]), self.result(def, a.def));
                self.asm.integer(kind, to, operands);
            }
            Op::Checked(kind, a, b, exit) => {
                let (operands, to) = (self.operands([a, b]), self.result(def, a.def));
                let label = self.exit(exit);
                self.asm.checked(kind, to, operands, label);
            }
            Op::Real(kind, a, b) => {
                let (operands, to) = (self.operands([a.into(), b.into()]), self.result(def, a));
                self.asm.real(kind, to, operands);
            }
            Op::ToReal(a) => {
                let ([a], to) = (self.operands([a]), self.result(def, Def::ZERO));
                self.asm.convert(to, a);
            }
            Op::FromBits(from) | Op::Bits(from) => {
                let ([from], to) = (self.operands([from]), self.result(def, Def::ZERO));
                self.asm.copy(Location::Register(to), from);
            }
            Op::Load(address) | Op::LoadReal(address) => {
                let (from, to) = (self.memory(address), self.result(def, Def::ZERO));
                self.asm.load(to, from);
            }
            Op::Store(address, value) => {
                let (to, [value]) = (self.memory(address), self.operands([value]));
                self.asm.store(to, value);
            }
            Op::Guard(test, exit) => self.guard(test, exit),
            Op::Deref { cell, is_likely } => {
                let ([from], to) = (self.operands([cell]), self.result(def, cell.def));
                self.asm.dereference(to, from, is_likely);
            }
            Op::DerefTo { cell, tag, exit } => {
                let ([from], to) = (self.operands([cell]), self.result(def, cell.def));
                let label = self.exit(exit);
                self.asm.dereference_to(to, from, tag, label);
            }
            Op::Find { header, from, size, wanted, exit } => {
                let [header, size] = [header, size].map(|own| self.registers.fetch(&mut self.asm, own));
                let ([from], to) = (self.operands([from]), self.result(def, Def::ZERO));
                let label = self.exit(exit);
                self.asm.find(to, [header, size], from, wanted, label);
            }
            Op::Trail { index, is_likely } => {
                let register = self.registers.fetch(&mut self.asm, index.def);
                self.asm.trail(register, index.offset, is_likely);
            }
            Op::Undo(end) => {
                let end = self.registers.fetch(&mut self.asm, end);
                self.asm.undo(end);
            }
            Op::Burn(exit) => {
                let label = self.exit(exit);
                self.asm.burn(label);
            }
            Op::Refund => self.asm.refund(),
            Op::Call(helper) => {
                self.registers.clear_for_call(&mut self.asm);
                let to = self.result(def, Def::ZERO);
                self.asm.call(to, helper);
            }
        }
    }
}
