//! Emitting operations along a path, which remembers enough to emit none twice, and branching.

use super::state::State;
use super::{Goes, Step, Translator};
use crate::machine::native::flow::Live;
use crate::machine::native::ir::{Address, BlockId, Def, End, Integer, Op, Relation, Test, Value, Word};
use crate::machine::native::types::Types;
use crate::term::Tag;
use crate::term::raw::TAG_BITS;

/// How far back a path looks for what it has done before.
const MEMORY: usize = 128;

/// A way through a version. In each list, a later entry overrules an earlier one.
#[derive(Clone)]
pub struct Path {
    pub state: State,
    pub types: Vec<(Value, Types)>,
    /// What operations would give. Of the heap it has only headers and floats, which no binding changes.
    pub results: Vec<(Op, Value)>,
    /// The contents of other heap cells, by their indices.
    pub cells: Vec<(Value, Value)>,
    tests: Vec<Test>,
    /// The floats that are not yet known to be finite, with whom to blame.
    pub unchecked: Vec<(Def, u32)>,
    /// The exit of the checkpoint, if there is one.
    pub checkpoint: Option<BlockId>,
    /// How many cells it may take from the heap before it asks for room.
    pub heap_allowance: usize,
    pub has_stack_room: bool,
    /// How much it has in common with other paths: two for each join, and one for each instruction that has split it.
    pub meetings: u32,
    /// How many instructions it has translated since it was due to meet them.
    pub repeats: u32,
    pub length: u32,
}

impl From<State> for Path {
    fn from(state: State) -> Path {
        let (types, results, cells, tests, unchecked) = Default::default();
        Path {
            state,
            types,
            results,
            cells,
            tests,
            unchecked,
            checkpoint: None,
            heap_allowance: 0,
            has_stack_room: false,
            meetings: 0,
            repeats: 0,
            length: 0,
        }
    }
}

impl Default for Path {
    fn default() -> Path {
        State::written(Live::default(), false).into()
    }
}

pub fn latest<K: PartialEq, V: Copy>(entries: &[(K, V)], key: K) -> Option<V> {
    entries.iter().rev().take(MEMORY).find(|entry| entry.0 == key).map(|entry| entry.1)
}

impl<'a> Translator<'a> {
    pub(super) fn perform(&mut self, op: Op) {
        self.graph[self.block].ops.push((Def::ZERO, op));
        self.path.length += 1;
    }

    pub(super) fn emit(&mut self, op: Op) -> Value {
        let def = self.graph.new_def(op.gives_real());
        self.graph[self.block].ops.push((def, op));
        self.path.length += 1;
        def.into()
    }

    /// The result of an operation that the path may have done already.
    pub(super) fn compute(&mut self, op: Op) -> Value {
        latest(&self.path.results, op).unwrap_or_else(|| {
            let value = self.emit(op);
            self.path.results.push((op, value));
            value
        })
    }

    pub(super) fn field(&mut self, word: Word) -> Value {
        self.compute(Op::Field(word))
    }

    pub(super) fn load(&mut self, word: Word) -> Value {
        self.emit(Op::Load(Address::Machine(word)))
    }

    pub(super) fn store(&mut self, word: Word, value: Value) {
        self.perform(Op::Store(Address::Machine(word), value));
    }

    pub(super) fn integer(&mut self, op: Integer, a: Value, b: impl Into<Value>) -> Value {
        let b: Value = b.into();
        let (a, b) = if op.commutes() && a.def.0 < b.def.0 { (b, a) } else { (a, b) };
        let on_defs = Op::Integer(op, a.def.into(), b.def.into());
        match (op, a.constant(), b.constant()) {
            (Integer::Add, _, Some(b)) => a + b,
            (Integer::Subtract, _, Some(b)) => a - b,
            (Integer::Add, ..) => self.compute(on_defs) + a.offset + b.offset,
            (Integer::Right, Some(a), Some(b)) => ((a as u64 >> b) as i64).into(),
            (Integer::SignedRight, Some(a), Some(b)) => (a >> b).into(),
            (Integer::Left, Some(a), Some(b)) => (a << b).into(),
            (Integer::And, Some(a), Some(b)) => (a & b).into(),
            _ => self.compute(Op::Integer(op, a, b)),
        }
    }

    /// The cell for a heap index or a small integer.
    pub(super) fn tagged(&mut self, tag: Tag, index: Value) -> Value {
        let mut cell = Value::ZERO;
        if index.constant().is_none() {
            cell = self.compute(Op::Integer(Integer::Left, index.def.into(), i64::from(TAG_BITS).into()));
            self.untagged.insert(cell.def.0, index.def);
        }
        cell + (index.offset << TAG_BITS | tag as i64)
    }

    /// What a cell has above its tag, if that is not negative.
    pub(super) fn index(&mut self, cell: Value) -> Value {
        self.known_index(cell).unwrap_or_else(|| self.integer(Integer::Right, cell, i64::from(TAG_BITS)))
    }

    pub(super) fn known_index(&self, cell: Value) -> Option<Value> {
        let untagged =
            self.untagged.get(&{ cell.def.0 }).map(|&def| Value { def, offset: cell.offset >> TAG_BITS });
        untagged.or_else(|| {
            latest(&self.path.results, Op::Integer(Integer::Right, cell, i64::from(TAG_BITS).into()))
        })
    }

    pub(super) fn end(&mut self, end: End) {
        if !matches!(end, End::Exit(_)) {
            self.check_floats();
        }
        let block = &mut self.graph[self.block];
        block.ops.shrink_to_fit();
        block.end = end;
    }

    /// The outcome of a test, if the path has settled it.
    pub(super) fn decide(&self, Test { relation, holds, a, b }: Test) -> Option<bool> {
        use Relation::*;
        let by_constants = a.constant().zip(b.constant()).and_then(|(a, b)| match relation {
            Equal => Some(a == b),
            Less => Some(a < b),
            Below => Some((a as u64) < b as u64),
            Disjoint => Some(a & b == 0),
            _ => None,
        });
        let by_offsets = (relation == Equal && { a.def } == { b.def }).then_some(a == b);
        let follows = |known: &Test| match (known.relation, relation) {
            (own, other) if (own, known.a, known.b) == (other, a, b) => Some(known.holds),
            (Less, Less | Equal) if known.holds && (known.b, known.a) == (a, b) => Some(false),
            (Below, Below) if known.holds && known.b == b => {
                (a.constant()? as u64 <= known.a.constant()? as u64).then_some(true)
            }
            _ => None,
        };
        let by_path = || self.path.tests.iter().rev().take(MEMORY).find_map(follows);
        by_constants.or(by_offsets).or_else(by_path).map(|outcome| outcome == holds)
    }

    /// Whether a value is known to be far from overflowing, as an index is.
    pub(super) fn is_small(&self, value: Value) -> bool {
        let is_small = |offset: i64| offset.unsigned_abs() < 1 << 40;
        // No test has a bound that is not a constant, other than the size of a term.
        let is_bounded = |test: &Test| {
            (test.relation, test.holds, { test.a.def }) == (Relation::Below, true, value.def)
                && [test.a.offset, test.b.offset].into_iter().all(is_small)
        };
        is_small(value.offset)
            && (value.constant().is_some() || self.path.tests.iter().rev().take(MEMORY).any(is_bounded))
    }

    /// Exits unless a test holds.
    pub(super) fn guard(&mut self, test: Test) -> Step {
        if self.decide(test) == Some(false) {
            return Err(Goes::Exit);
        }
        self.guard_for(self.blame(), test);
        Ok(())
    }

    pub(super) fn guard_for(&mut self, cause: u32, test: Test) {
        if self.decide(test) != Some(true) {
            let exit = self.exit(cause);
            self.perform(Op::Guard(test, exit));
            self.path.tests.push(test);
        }
    }

    /// Sends the cases in which a test holds down a path of their own, and goes on with the others.
    pub(super) fn divert(&mut self, test: Test, chance: f32, side: impl FnOnce(&mut Self) -> Step) -> Step {
        match self.decide(test) {
            Some(false) => return Ok(()),
            Some(true) => return side(self).and(Err(self.next())),
            None => {}
        }
        let chance = chance.clamp(0.02, 0.98);
        let both = [chance, 1.0 - chance].map(|chance| self.new_block(chance));
        self.end(End::Branch(test, both));
        self.aside(both[0], |this| {
            this.path.tests.push(test);
            side(this)
        });
        self.block = both[1];
        self.path.tests.push(!test);
        Ok(())
    }

    /// A block that the one in hand leads to.
    pub(super) fn new_block(&mut self, chance: f32) -> BlockId {
        let own = &self.graph[self.block];
        self.graph.new_block((own.chance * chance).max(f32::EPSILON), own.count)
    }

    /// Finishes the instruction in a block, on a copy of the path.
    pub(super) fn aside(&mut self, block: BlockId, side: impl FnOnce(&mut Self) -> Step) {
        let (path, at, is_midway) = (self.path.clone(), self.at, self.is_midway);
        self.block = block;
        let step = side(self);
        self.conclude(step);
        self.move_to(at);
        (self.path, self.is_midway) = (path, is_midway);
    }

    /// How often the instruction has gone somewhere. Failing to a choice point on the stack is as cheap as an exit.
    pub(super) fn chance(&self, goes: Goes) -> f32 {
        let seen = &self.seen;
        match goes {
            Goes::Fail if self.path.state.choices.is_empty() => seen.share(seen.fails).max(f32::MIN_POSITIVE),
            Goes::Fail => seen.share(seen.fails),
            Goes::To(_) if goes == self.next() => seen.share(seen.stays),
            Goes::To(place) => seen.share(self.count_at(place).min(seen.count - seen.stays - seen.fails)),
            Goes::Exit => 0.0,
            Goes::Call(_) | Goes::Interpret | Goes::Nowhere => 0.1,
        }
    }

    /// Goes on if a test holds, and otherwise elsewhere.
    pub(super) fn require(&mut self, test: Test, otherwise: Goes) -> Step {
        match self.chance(otherwise) {
            0.0 if self.decide(test).is_none() => self.guard(test),
            chance => self.divert(!test, chance, |_| Err(otherwise)),
        }
    }

    /// Goes one of two ways.
    pub(super) fn branch(&mut self, test: Test, yes: Goes, no: Goes) -> Step {
        let (test, usual, other) =
            if self.chance(yes) >= self.chance(no) { (test, yes, no) } else { (!test, no, yes) };
        self.require(test, other).and(Err(usual))
    }
}
