//! Where each value is while a block is emitted: in a register, in a word of the machine, or in both.

use std::ops::Range;

use super::usage::Usage;
use super::x64::{self, Assembler, Location, Operand};
use crate::machine::native::context::{Layout, spare};
use crate::machine::native::ir::{BlockId, Def, End, Graph, Op, Value, Word};

/// How many operations ahead it looks for the value that is needed last.
const FORESIGHT: usize = 48;

#[derive(Clone, Copy, Default, PartialEq)]
struct Place {
    register: Option<u8>,
    word: Option<Word>,
}

/// Where the values are that a block starts with.
pub struct Places {
    values: Vec<(Def, Place)>,
    spills: Range<usize>,
}

pub struct Registers<'a> {
    graph: &'a Graph,
    usage: &'a Usage,
    layout: &'a Layout,
    twins: i64,
    places: Vec<Place>,
    /// A parameter's own word, if no other lies there.
    homes: Vec<Option<Word>>,
    owners: [Def; x64::REGISTERS],
    spills: Range<usize>,
    block: BlockId,
    position: usize,
    /// For each definition, the last time that the block needs it. An operation reads at twice its position, and
    /// writes just after.
    last_use: Vec<usize>,
    pub has_run_out: bool,
}

impl<'a> Registers<'a> {
    pub fn new(graph: &'a Graph, usage: &'a Usage, layout: &'a Layout, twins: usize) -> Registers<'a> {
        let defs = graph.reals.len();
        Registers {
            graph,
            usage,
            layout,
            twins: twins as i64,
            places: vec![Place::default(); defs],
            homes: vec![None; defs],
            owners: [Def::ZERO; x64::REGISTERS],
            spills: spare::SPILLS,
            block: BlockId(0),
            position: 0,
            last_use: vec![0; defs],
            has_run_out: false,
        }
    }

    fn put(&mut self, def: Def, place: Place) {
        self.places[def.at()] = place;
        place.register.into_iter().for_each(|register| self.owners[usize::from(register)] = def);
    }

    pub fn start_version(&mut self, parameters: &[(Def, Word)], locations: &[Location]) {
        (self.owners, self.spills) = ([Def::ZERO; x64::REGISTERS], spare::SPILLS);
        for (&(def, home), &location) in parameters.iter().zip(locations) {
            self.homes[def.at()] = Some(home).filter(|&home| !locations.contains(&Location::Word(home)));
            self.put(
                def,
                match location {
                    Location::Register(register) => Place { register: Some(register), word: None },
                    Location::Word(word) => Place { register: None, word: Some(word) },
                },
            );
        }
    }

    pub fn places(&self, block: BlockId) -> Places {
        let values = self.usage.live[block.0 as usize].iter().map(|&def| (def, self.places[def.at()]));
        Places { values: values.collect(), spills: self.spills.clone() }
    }

    /// Whether each value still is in all the places that it was.
    pub fn agree_with(&self, earlier: &Places) -> bool {
        earlier.values.iter().all(|&(def, Place { register, word })| {
            let own = self.places[def.at()];
            (register.is_none() || register == own.register) && (word.is_none() || word == own.word)
        })
    }

    pub fn restore(&mut self, places: &Places) {
        (self.owners, self.spills) = ([Def::ZERO; x64::REGISTERS], places.spills.clone());
        places.values.iter().for_each(|&(def, place)| self.put(def, place));
    }

    pub fn start_block(&mut self, id: BlockId) {
        let (block, live) = (&self.graph[id], &self.usage.live);
        (self.block, self.position) = (id, 0);
        self.owners.iter_mut().filter(|it| !live[id.0 as usize].contains(it)).for_each(|it| *it = Def::ZERO);
        for (position, (def, op)) in block.ops.iter().enumerate() {
            self.last_use[def.at()] = 2 * position + 1;
            op.for_each_use(|def| {
                self.last_use[def.at()] = 2 * position + usize::from(matches!(op, Op::Find { .. }))
            });
            for def in op.exit().into_iter().flat_map(|exit| &live[exit.block.0 as usize]) {
                self.last_use[def.at()] = 2 * position + 1;
            }
        }
        let end = 2 * block.ops.len();
        block.end.for_each_use(|def| self.last_use[def.at()] = end);
        for def in block.end.successors().iter().flat_map(|next| &live[next.0 as usize]) {
            self.last_use[def.at()] = end + 1;
        }
    }

    pub fn advance(&mut self) {
        self.position += 1;
    }

    pub fn register_of(&self, def: Def) -> Option<u8> {
        self.places[def.at()].register
    }

    pub fn word_of(&self, def: Def) -> Option<Word> {
        self.places[def.at()].word
    }

    pub fn operand(&self, Value { def, offset }: Value) -> Operand {
        match self.places[def.at()] {
            Place { register: Some(register), .. } => Operand::At(Location::Register(register), offset),
            Place { word: Some(word), .. } => Operand::At(Location::Word(word), offset),
            _ => Operand::Constant(if def == Def::TWINS { self.twins + offset } else { offset }),
        }
    }

    pub fn is_at(&self, value: Value, location: Location) -> bool {
        let Place { register, word } = self.places[value.def.at()];
        value.offset == 0
            && [register.map(Location::Register), word.map(Location::Word)].contains(&Some(location))
    }

    fn class(&self, def: Def) -> &'static [u8] {
        if self.graph.reals[def.at()] { x64::REAL } else { x64::GENERAL }
    }

    fn is_free(&self, register: u8, time: usize) -> bool {
        let owner = self.owners[usize::from(register)];
        owner == Def::ZERO || self.last_use[owner.at()] < time
    }

    fn free(&self, def: Def, time: usize) -> Option<u8> {
        self.class(def).iter().copied().find(|&register| self.is_free(register, time))
    }

    /// Moves the value of a register to a word, unless it has one.
    fn evict(&mut self, asm: &mut Assembler, register: u8) {
        let def = std::mem::replace(&mut self.owners[usize::from(register)], Def::ZERO);
        let word = self.places[def.at()].word.unwrap_or_else(|| {
            let word = self.homes[def.at()].or_else(|| Some(self.layout.registers + self.spills.next()?));
            self.has_run_out |= word.is_none();
            let word = word.unwrap_or(self.layout.registers);
            asm.copy(Location::Word(word), Operand::At(Location::Register(register), 0));
            word
        });
        self.places[def.at()] = Place { register: None, word: Some(word) };
    }

    /// Frees the register whose value the likely path needs last.
    fn make_room(&mut self, asm: &mut Assembler, def: Def) -> u8 {
        let mut candidates = self.class(def).to_vec();
        let mut spare = |def: Def, is_due: bool| {
            if is_due || candidates.len() > 1 {
                candidates.retain(|&register| self.owners[usize::from(register)] != def);
            }
        };
        let (mut block, mut from, mut seen) = (Some(&self.graph[self.block]), self.position, 0);
        while let Some(own) = block.filter(|_| seen < FORESIGHT) {
            for (_, op) in own.ops[from..].iter().take(FORESIGHT) {
                op.for_each_use(|def| spare(def, seen == 0));
                seen += 1;
            }
            if let End::Branch(..) | End::Table(..) = own.end {
                own.end.for_each_use(|def| spare(def, seen == 0));
            }
            let successors = own.end.successors().iter().map(|&next| &self.graph[next]);
            (block, from, seen) = (
                successors.filter(|it| it.chance > 0.0).max_by(|a, b| a.chance.total_cmp(&b.chance)),
                0,
                seen + 1,
            );
        }
        let cost = |&register: &u8| {
            let owner = self.owners[usize::from(register)].at();
            self.usage.weights[owner] + if self.places[owner].word.is_some() { 0.0 } else { 2.0 }
        };
        let register = candidates.into_iter().min_by(|a, b| cost(a).total_cmp(&cost(b))).unwrap_or_default();
        self.evict(asm, register);
        register
    }

    /// Brings an operand into a register.
    pub fn fetch(&mut self, asm: &mut Assembler, def: Def) -> u8 {
        self.register_of(def).unwrap_or_else(|| {
            let register = self.free(def, 2 * self.position).unwrap_or_else(|| self.make_room(asm, def));
            asm.copy(Location::Register(register), self.operand(def.into()));
            self.put(def, Place { register: Some(register), ..self.places[def.at()] });
            register
        })
    }

    /// The same, if it will be used again and that costs no other value its register.
    pub fn fetch_if_worthwhile(&mut self, asm: &mut Assembler, def: Def) {
        let is_used_again = self.usage.weights[def.at()] > 1.5 * self.graph[self.block].chance;
        let is_worthwhile =
            !def.is_constant() && is_used_again && self.last_use[def.at()] > 2 * self.position;
        if is_worthwhile && self.free(def, 2 * self.position).is_some() {
            self.fetch(asm, def);
        }
    }

    /// A register for the result of the operation in hand. It may be that of an operand which is not needed again.
    pub fn define(&mut self, asm: &mut Assembler, def: Def, wishes: [Option<u8>; 2]) -> u8 {
        let time = 2 * self.position + 1;
        let wish = wishes
            .into_iter()
            .flatten()
            .find(|&own| self.class(def).contains(&own) && self.is_free(own, time));
        let register = wish.or_else(|| self.free(def, time)).unwrap_or_else(|| self.make_room(asm, def));
        self.put(def, Place { register: Some(register), word: None });
        register
    }

    pub fn define_at(&mut self, def: Def, word: Word) {
        self.put(def, Place { register: None, word: Some(word) });
    }

    /// Empties the registers that a call overwrites.
    pub fn clear_for_call(&mut self, asm: &mut Assembler) {
        let time = 2 * self.position + 1;
        for &register in x64::GENERAL.iter().chain(x64::REAL).filter(|own| !x64::KEPT.contains(own)) {
            if !self.is_free(register, time) {
                self.evict(asm, register);
            }
        }
    }

    /// Puts values in locations, as if all at once.
    pub fn shuffle(&self, asm: &mut Assembler, moves: &[(Location, Value)]) {
        let needed = moves.iter().filter(|&&(to, value)| !self.is_at(value, to));
        let mut moves = Vec::from_iter(needed.map(|&(to, value)| (to, self.operand(value))));
        let reads =
            |from: Operand, location: Location| matches!(from, Operand::At(own, _) if own == location);
        while !moves.is_empty() {
            let is_ready =
                |at: usize| moves.iter().enumerate().all(|it| it.0 == at || !reads(it.1.1, moves[at].0));
            if let Some(at) = (0..moves.len()).find(|&at| is_ready(at)) {
                let (to, from) = moves.remove(at);
                asm.copy(to, from);
                continue;
            }
            let blocked = moves[0].0;
            asm.copy(x64::HELD, Operand::At(blocked, 0));
            for (_, from) in &mut moves {
                if let Operand::At(own, _) = from
                    && *own == blocked
                {
                    *own = x64::HELD;
                }
            }
        }
    }
}
