//! What instructions are made of.

use std::cmp::Ordering;
use std::fmt;

use crate::term::{Cell, Store, Tag, View};

/// How many registers the machine has. A call's arguments are in the first ones.
pub const REGISTERS: usize = 1024;

/// A machine register, below [`REGISTERS`]. A call overwrites all of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Register(pub u16);

/// A place in the current frame, which keeps a term across calls. Each is written once on any path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slot(pub u16);

/// A register or a slot, told apart by sign so that reading one takes no branch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reg(pub i16);

impl From<u8> for Register {
    fn from(low: u8) -> Register {
        Register(low.into())
    }
}

impl From<u8> for Reg {
    fn from(low: u8) -> Reg {
        Reg(low.into())
    }
}

impl From<Register> for Reg {
    fn from(register: Register) -> Reg {
        Reg(register.0 as i16)
    }
}

impl From<Slot> for Reg {
    fn from(slot: Slot) -> Reg {
        Reg(!(slot.0 as i16))
    }
}

impl Reg {
    pub fn register(self) -> Option<Register> {
        (self.0 >= 0).then_some(Register(self.0 as u16))
    }

    pub fn slot(self) -> Option<Slot> {
        (self.0 < 0).then_some(Slot(!self.0 as u16))
    }
}

impl fmt::Display for Reg {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.0 >= 0 { write!(f, "x{}", self.0) } else { write!(f, "y{}", !self.0) }
    }
}

/// An argument of an argument of the call, which a switch has found to be compound.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Part {
    pub arg: u8,
    /// Counted from the cell that the argument points to.
    pub offset: u8,
}

impl fmt::Debug for Part {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}[{}]", Reg::from(self.arg), self.offset)
    }
}

/// The distance to another instruction of the same block.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Offset(pub i32);

impl Offset {
    /// Backtrack, instead of jumping.
    pub const FAIL: Offset = Offset(0);
}

/// A name that code calls, numbered alike in an engine and all of its forks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PredicateId(pub u32);

/// A predicate that is written in Rust.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BuiltinId(pub u16);

/// What is done with each stored clause that matches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Visit {
    Call,
    Inspect,
    /// As `Inspect`, with `Body-Reference` in place of the body.
    Identify,
    Retract,
}

/// The outcomes of a comparison that let a test succeed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Accept(pub u8);

impl Accept {
    pub const LESS: Accept = Accept(1);
    pub const EQUAL: Accept = Accept(2);
    pub const GREATER: Accept = Accept(4);
    pub const AT_MOST: Accept = Accept(1 | 2);
    pub const AT_LEAST: Accept = Accept(2 | 4);
    /// The only one that accepts NaN.
    pub const UNEQUAL: Accept = Accept(1 | 4 | 8);

    #[inline(always)]
    pub fn order(self, order: Ordering) -> bool {
        let outcome = |accept: Accept, holds: bool| (self.0 & accept.0 != 0) & holds;
        outcome(Accept::LESS, order.is_lt())
            | outcome(Accept::EQUAL, order.is_eq())
            | outcome(Accept::GREATER, order.is_gt())
    }

    /// [`Accept::order`] of two integers, for a test that is not known when this is compiled.
    #[inline(always)]
    pub fn integers(self, a: i64, b: i64) -> bool {
        self.0 >> (u8::from(a >= b) + u8::from(a > b)) & 1 != 0
    }

    pub fn partial_order(self, order: Option<Ordering>) -> bool {
        order.map_or(self == Accept::UNEQUAL, |order| self.order(order))
    }

    /// The same test with its operands exchanged.
    pub fn swapped(self) -> Accept {
        Accept(self.0 & (2 | 8) | (self.0 & 1) << 2 | (self.0 & 4) >> 2)
    }

    pub fn excludes(self, other: Accept) -> bool {
        self.0 & other.0 == 0
    }
}

impl fmt::Debug for Accept {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let outcomes = [(Accept::LESS, "less"), (Accept::EQUAL, "equal"), (Accept::GREATER, "greater")];
        let names: Vec<_> = outcomes.iter().filter(|it| !self.excludes(it.0)).map(|it| it.1).collect();
        f.write_str(&names.join("|"))
    }
}

/// A set of kinds of term.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Kinds(u16);

impl Kinds {
    pub const PLAIN_VAR: Kinds = Kinds::tag(Tag::Var);
    pub const VAR: Kinds = Kinds::PLAIN_VAR.or(Kinds::tag(Tag::Attributed));
    pub const NONVAR: Kinds = Kinds(!Kinds::VAR.0);
    pub const ATOM: Kinds = Kinds::tag(Tag::Atom);
    pub const BIG: Kinds = Kinds(1 << 8);
    pub const FLOAT: Kinds = Kinds(1 << 9);
    pub const STRING: Kinds = Kinds(1 << 10);
    /// One that is no integer.
    pub const RATIONAL: Kinds = Kinds(1 << 13);
    const EMPTY_LIST: Kinds = Kinds(1 << 11);
    pub const INTEGER: Kinds = Kinds::tag(Tag::Int).or(Kinds::BIG);
    pub const NUMBER: Kinds = Kinds::INTEGER.or(Kinds::RATIONAL).or(Kinds::FLOAT);
    pub const ATOMIC: Kinds = Kinds::NUMBER.or(Kinds::ATOM).or(Kinds::STRING).or(Kinds::EMPTY_LIST);
    pub const COMPOUND: Kinds = Kinds::tag(Tag::Struct).or(Kinds::tag(Tag::List));
    pub const CALLABLE: Kinds = Kinds::COMPOUND.or(Kinds::ATOM);

    pub const fn tag(tag: Tag) -> Kinds {
        Kinds(1 << tag as u8)
    }

    const fn or(self, other: Kinds) -> Kinds {
        Kinds(self.0 | other.0)
    }

    pub fn includes(self, other: Kinds) -> bool {
        self.0 & other.0 == other.0
    }

    /// Whether a dereferenced term is of one of these kinds.
    #[inline(always)]
    pub fn admit(self, store: &Store, term: Cell) -> bool {
        let is_plain = term.tag() != Tag::Boxed && term != Cell::NIL;
        let kind = if is_plain { Kinds(1 << term.tag_bits()) } else { Kinds::beyond_tag(store, term) };
        self.0 & kind.0 != 0
    }

    #[inline(never)]
    fn beyond_tag(store: &Store, term: Cell) -> Kinds {
        match store.view(term) {
            View::Atom(_) if store.is_only_a_list(term) => Kinds::EMPTY_LIST,
            View::Atom(_) => Kinds::ATOM,
            View::Float(_) => Kinds::FLOAT,
            View::String(_) => Kinds::STRING,
            View::Big(_) => Kinds::BIG,
            View::Rational(_) => Kinds::RATIONAL,
            View::Var(_) | View::Int(_) | View::Compound(..) => Kinds(1 << term.tag_bits()),
        }
    }
}

impl fmt::Debug for Kinds {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let widest_first = [
            (Kinds::NONVAR, "nonvar"),
            (Kinds::VAR, "var"),
            (Kinds::PLAIN_VAR, "plain_var"),
            (Kinds::ATOMIC, "atomic"),
            (Kinds::COMPOUND, "compound"),
            (Kinds::NUMBER, "number"),
            (Kinds::INTEGER, "integer"),
            (Kinds::FLOAT, "float"),
            (Kinds::ATOM, "atom"),
            (Kinds::STRING, "string"),
        ];
        let (mut rest, mut names) = (self.0, Vec::new());
        for (Kinds(kinds), name) in widest_first {
            if rest & kinds == kinds {
                rest &= !kinds;
                names.push(name);
            }
        }
        f.write_str(&names.join("|"))
    }
}

/// The outside of a declared type, in a form that is quick to test.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Kinds(Kinds),
    Range { low: i16, high: i32 },
    List,
    AnyArray,
    Array { size: u32 },
}

impl Shape {
    /// Whether a dereferenced term has this shape.
    #[inline(always)]
    pub fn admits(self, store: &Store, term: Cell) -> bool {
        match self {
            Shape::Kinds(kinds) => kinds.admit(store, term),
            Shape::Range { low, high } => {
                term.as_int().is_some_and(|n| (i64::from(low)..=i64::from(high)).contains(&n))
            }
            Shape::List => term.tag() == Tag::List || term == Cell::NIL,
            Shape::AnyArray => store.array_size(term).is_some(),
            Shape::Array { size } => store.array_size(term) == Some(size as usize),
        }
    }
}
