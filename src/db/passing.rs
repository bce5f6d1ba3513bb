//! How a call passes arrays that may be owned. A predicate has code of its own for each way that it is called.

use crate::term::Cell;

/// How one argument is passed. The number says how many levels of structure an owned array may lie below its top.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pass {
    /// It holds no owned array, and must get none.
    Shared,
    /// The caller will look at it again.
    Lent(u8),
    /// Nothing else refers to its arrays.
    Taken(u8),
    /// It is a new variable, which may be bound to owned arrays.
    Given(u8),
}

/// Four bits for each argument, counted from the last, so that it holds for `call/N` and for what that calls.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Passing(u64);

impl Passing {
    /// Any arguments before so many are shared.
    pub const MOST: usize = 14;

    pub fn of(passes: &[Pass]) -> Passing {
        let bits = |pass: &Pass| match *pass {
            Pass::Shared => 0,
            Pass::Lent(depth) => 4 + depth,
            Pass::Taken(depth) => 8 + depth,
            Pass::Given(depth) => 12 + depth,
        };
        let last = &passes[passes.len().saturating_sub(Passing::MOST)..];
        Passing(last.iter().fold(0, |all, pass| all << 4 | u64::from(bits(pass))))
    }

    pub fn each(self, arity: usize) -> impl Iterator<Item = Pass> {
        (0..arity).rev().map(move |from_last| {
            let bits = if from_last < Passing::MOST { (self.0 >> (4 * from_last)) as u8 & 15 } else { 0 };
            [|_| Pass::Shared, Pass::Lent, Pass::Taken, Pass::Given][usize::from(bits >> 2)](bits & 3)
        })
    }

    pub fn is_plain(self) -> bool {
        self.0 == 0
    }

    /// As a small integer, which can stand in a goal.
    pub fn to_cell(self) -> Cell {
        Cell::int(self.0 as i64)
    }

    pub fn from_cell(cell: Cell) -> Passing {
        Passing(cell.as_int().map_or(0, |bits| bits as u64 & ((1 << (4 * Passing::MOST)) - 1)))
    }
}
