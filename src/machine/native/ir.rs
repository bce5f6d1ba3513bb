//! What lies between instructions and machine code: operations on words, which know nothing of any processor.
//!
//! A graph is a set of *versions*. Each is a tree of blocks, and uses only its own parameters and what it computes from
//! them. So a value is defined once, paths meet only where a version starts, and no analysis has to go round a loop.

use std::ops::{Add, Not, Sub};

use crate::term::Cell;

/// The result of an operation, or a parameter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Def(pub u32);

impl Def {
    pub const ZERO: Def = Def(0);
    /// The address of the unit's twins.
    pub const TWINS: Def = Def(1);

    pub fn is_constant(self) -> bool {
        self.0 <= Def::TWINS.0
    }

    pub fn at(self) -> usize {
        self.0 as usize
    }
}

/// A definition plus a constant, so that constants and most sums with one take no operation and no register.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(Rust, packed(4))]
pub struct Value {
    pub def: Def,
    pub offset: i64,
}

impl Value {
    pub const ZERO: Value = Value { def: Def::ZERO, offset: 0 };

    pub fn constant(self) -> Option<i64> {
        (self.def.0 == Def::ZERO.0).then_some(self.offset)
    }
}

impl From<i64> for Value {
    fn from(offset: i64) -> Value {
        Value { def: Def::ZERO, offset }
    }
}

impl From<Cell> for Value {
    fn from(cell: Cell) -> Value {
        (cell.bits() as i64).into()
    }
}

impl From<Def> for Value {
    fn from(def: Def) -> Value {
        Value { def, offset: 0 }
    }
}

impl Add<i64> for Value {
    type Output = Value;

    fn add(self, more: i64) -> Value {
        Value { def: self.def, offset: self.offset.wrapping_add(more) }
    }
}

impl Sub<i64> for Value {
    type Output = Value;

    fn sub(self, less: i64) -> Value {
        Value { def: self.def, offset: self.offset.wrapping_sub(less) }
    }
}

/// A word of the machine, counted from its start.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Word(pub u32);

impl Add<usize> for Word {
    type Output = Word;

    fn add(self, more: usize) -> Word {
        Word(self.0 + more as u32)
    }
}

/// An index counts words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Address {
    Machine(Word),
    Heap(Value),
    Indexed(Def, Value),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Integer {
    Add,
    Subtract,
    Multiply,
    /// The upper word of an unsigned product.
    High,
    /// These two round towards zero, and take a positive divisor.
    Divide,
    Remainder,
    And,
    Or,
    Xor,
    /// These three take a count below 64.
    Left,
    Right,
    SignedRight,
    Min,
    Max,
}

impl Integer {
    pub fn commutes(self) -> bool {
        use Integer::*;
        matches!(self, Add | Multiply | High | And | Or | Xor | Min | Max)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Real {
    Add,
    Subtract,
    Multiply,
    Divide,
    /// Of the second operand.
    Root,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    Equal,
    Less,
    /// Less, without sign.
    Below,
    /// They have no bit in common.
    Disjoint,
    /// These four are about floats, and none holds of NaN.
    RealEqual,
    RealLess,
    RealAtMost,
    Finite,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Test {
    pub relation: Relation,
    pub holds: bool,
    pub a: Value,
    pub b: Value,
}

impl Relation {
    pub fn of(self, a: impl Into<Value>, b: impl Into<Value>) -> Test {
        Test { relation: self, holds: true, a: a.into(), b: b.into() }
    }
}

impl From<bool> for Test {
    fn from(holds: bool) -> Test {
        Test { holds, ..Relation::Equal.of(0, 0) }
    }
}

impl Not for Test {
    type Output = Test;

    fn not(self) -> Test {
        Test { holds: !self.holds, ..self }
    }
}

/// A way back to the interpreter, with a number that tells it why. Many may share a block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Exit {
    pub block: BlockId,
    pub cause: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Op {
    /// A word that does not change while its value is in use, and so need not be loaded.
    Field(Word),
    Integer(Integer, Value, Value),
    /// A sum, a difference or a product, which exits if it overflows.
    Checked(Integer, Value, Value, Exit),
    Real(Real, Def, Def),
    ToReal(Value),
    FromBits(Value),
    Bits(Value),
    Load(Address),
    LoadReal(Address),
    Store(Address, Value),
    /// Exits unless the test holds.
    Guard(Test, Exit),
    Deref {
        cell: Value,
        is_likely: bool,
    },
    /// The same, for a term that is unlikely to be a reference. It exits unless the term has a tag.
    DerefTo {
        cell: Value,
        tag: u8,
        exit: Exit,
    },
    /// The first index from `from` on at which the cells after a header hold a constant, or else their number. It exits
    /// if it meets a variable.
    Find {
        header: Def,
        from: Value,
        size: Def,
        wanted: i32,
        exit: Exit,
    },
    /// Trails a heap cell, if it is older than the newest choice point.
    Trail {
        index: Value,
        is_likely: bool,
    },
    /// Undoes the trail back to an address in it.
    Undo(Def),
    /// Counts an inference, and exits if the machine has to poll.
    Burn(Exit),
    Refund,
    /// Calls a function with the machine.
    Call(usize),
}

impl Op {
    pub fn for_each_use(&self, mut visit: impl FnMut(Def)) {
        let address = |address| match address {
            Address::Machine(_) => [Def::ZERO; 2],
            Address::Heap(index) => [index.def, Def::ZERO],
            Address::Indexed(base, index) => [index.def, base],
        };
        let defs: &[Def] = match *self {
            Op::Field(_) | Op::Burn(_) | Op::Refund | Op::Call(_) => &[],
            Op::Integer(_, a, b) | Op::Checked(_, a, b, _) | Op::Guard(Test { a, b, .. }, _) => {
                &[a.def, b.def]
            }
            Op::Real(_, a, b) => &[a, b],
            Op::ToReal(a) | Op::FromBits(a) | Op::Bits(a) => &[a.def],
            Op::Undo(end) => &[end],
            Op::Deref { cell: a, .. } | Op::DerefTo { cell: a, .. } | Op::Trail { index: a, .. } => &[a.def],
            Op::Load(from) | Op::LoadReal(from) => &address(from),
            Op::Store(to, value) => &[address(to)[0], address(to)[1], value.def],
            Op::Find { header, from, size, .. } => &[header, from.def, size],
        };
        defs.iter().filter(|def| !def.is_constant()).for_each(|&def| visit(def));
    }

    pub fn exit(&self) -> Option<Exit> {
        match *self {
            Op::Checked(.., exit) | Op::Guard(_, exit) | Op::Burn(exit) => Some(exit),
            Op::DerefTo { exit, .. } | Op::Find { exit, .. } => Some(exit),
            _ => None,
        }
    }

    /// Whether it matters only for its result.
    pub fn is_pure(&self) -> bool {
        let has_effect =
            matches!(self, Op::Store(..) | Op::Trail { .. } | Op::Undo(_) | Op::Refund | Op::Call(_));
        !has_effect && self.exit().is_none()
    }

    pub fn gives_real(&self) -> bool {
        matches!(self, Op::Real(..) | Op::ToReal(_) | Op::FromBits(_) | Op::LoadReal(_))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BlockId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct VersionId(pub u32);

#[derive(Debug, Default)]
pub enum End {
    #[default]
    Unfinished,
    Jump(VersionId, Vec<Value>),
    Branch(Test, [BlockId; 2]),
    Table(Value, Vec<BlockId>),
    Exit(Exit),
    /// Puts the machine's variables in their places and goes to an instruction, natively if it is a twin. For any other,
    /// it leaves with `instead`.
    Go {
        pc: Option<Value>,
        instead: Value,
        variables: Vec<(Word, Value)>,
    },
}

impl End {
    pub fn for_each_use(&self, mut visit: impl FnMut(Def)) {
        let mut visit = |value: Value| _ = (!value.def.is_constant()).then(|| visit(value.def));
        match self {
            End::Unfinished | End::Exit(_) => {}
            End::Jump(_, arguments) => arguments.iter().copied().for_each(visit),
            End::Branch(test, _) => [test.a, test.b].into_iter().for_each(visit),
            End::Table(index, _) => visit(*index),
            End::Go { pc, instead, variables } => {
                variables.iter().map(|it| it.1).chain(*pc).chain([*instead]).for_each(visit)
            }
        }
    }

    pub fn successors(&self) -> &[BlockId] {
        match self {
            End::Branch(_, both) => both,
            End::Table(_, all) => all,
            End::Exit(exit) => std::slice::from_ref(&exit.block),
            _ => &[],
        }
    }
}

#[derive(Debug, Default)]
pub struct Block {
    pub ops: Vec<(Def, Op)>,
    pub end: End,
    /// How likely it is to run once its version has begun. That of an exit is zero.
    pub chance: f32,
    /// How often its version was seen to begin.
    pub count: u32,
}

#[derive(Debug)]
pub struct Version {
    pub block: BlockId,
    /// Each has a word of the machine for when it is in no register.
    pub parameters: Vec<(Def, Word)>,
    /// Whether a twin leads here, so that the parameters arrive as [`End::Go`] leaves them.
    pub is_public: bool,
}

/// A block comes after the one that leads to it, unless it is an exit.
#[derive(Debug)]
pub struct Graph {
    pub blocks: Vec<Block>,
    pub versions: Vec<Version>,
    /// For each definition, whether it is a float.
    pub reals: Vec<bool>,
}

impl Default for Graph {
    fn default() -> Graph {
        Graph { blocks: Vec::new(), versions: Vec::new(), reals: vec![false; Def::TWINS.at() + 1] }
    }
}

impl Graph {
    pub fn new_def(&mut self, is_real: bool) -> Def {
        self.reals.push(is_real);
        Def(self.reals.len() as u32 - 1)
    }

    pub fn new_block(&mut self, chance: f32, count: u32) -> BlockId {
        self.blocks.push(Block { chance, count, ..Block::default() });
        BlockId(self.blocks.len() as u32 - 1)
    }
}

impl std::ops::Index<BlockId> for Graph {
    type Output = Block;

    fn index(&self, id: BlockId) -> &Block {
        &self.blocks[id.0 as usize]
    }
}

impl std::ops::IndexMut<BlockId> for Graph {
    fn index_mut(&mut self, id: BlockId) -> &mut Block {
        &mut self.blocks[id.0 as usize]
    }
}
