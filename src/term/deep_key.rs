//! One index key for several arguments and their insides.

use std::hash::{BuildHasher, Hasher};

use foldhash::fast::FixedState;

use super::inspect::key_in;
use super::{Cell, Functor, Store, Tag};

/// The subterms that a key leaves out: a bit for each, in breadth-first order.
pub type Holes = u128;

/// How many subterms can be holes. Most keys depend on no more.
pub const NEAR: usize = Holes::BITS as usize;

/// Which subterms a key depends on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Coverage {
    pub holes: Holes,
    /// How many it looks at. A variable that lies too far to be a hole leaves nothing but holes.
    pub reach: usize,
}

impl Coverage {
    pub fn near(holes: Holes) -> Coverage {
        Coverage { holes, reach: NEAR }
    }
}

impl Store {
    /// The key of a call's arguments, and the holes that it has: those given, and each variable. A head that
    /// unifies with the call has the same key for these holes, or none.
    pub fn deep_key(&self, args: &[Cell], coverage: Coverage) -> (Cell, Holes) {
        self.budget.count(coverage.reach - NEAR);
        deep_key_in(self.heap.cells(), args, coverage, |term| self.deref(term), Cell::bits)
    }

    /// The same, in a form that outlasts its atoms.
    #[inline]
    pub fn lasting_deep_key(&self, args: &[Cell], holes: Holes) -> (u64, Holes) {
        let (bits, coverage) = (|key| self.atoms.lasting_key(key), Coverage::near(holes));
        let (key, holes) = deep_key_in(self.heap.cells(), args, coverage, |term| self.deref(term), bits);
        (key.bits(), holes)
    }
}

pub(super) fn deep_key_in(
    cells: &[Cell],
    args: &[Cell],
    Coverage { mut holes, reach }: Coverage,
    deref: impl Fn(Cell) -> Cell,
    bits: impl Fn(Cell) -> u64,
) -> (Cell, Holes) {
    let mut hasher = FixedState::default().build_hasher();
    // Flat arguments need no queue.
    if args.len() <= NEAR && !args.iter().any(|&arg| deref(arg).is_compound()) {
        for (at, &arg) in args.iter().enumerate() {
            match key_in(cells, deref(arg)).filter(|_| holes >> at & 1 == 0) {
                Some(key) => hasher.write_u64(bits(key)),
                None => holes |= 1 << at,
            }
        }
        return (Cell::from_bits(hasher.finish()), holes);
    }
    let (mut near, mut far) = ([Cell::NIL; NEAR], vec![Cell::NIL; if reach > NEAR { reach } else { 0 }]);
    let (queue, mut end, mut parts) = (if reach > NEAR { &mut far[..] } else { &mut near[..] }, 0, args);
    for at in 0..queue.len() {
        let fitting = parts.len().min(queue.len() - end);
        queue[end..][..fitting].copy_from_slice(&parts[..fitting]);
        (end, parts) = (end + fitting, &[]);
        if at == end {
            break;
        }
        let (term, own) = (deref(queue[at]), if at < NEAR { 1 << at } else { 0 });
        let Some(key) = key_in(cells, term).filter(|_| holes & own == 0) else {
            holes |= if at < NEAR { own } else { Holes::MAX };
            continue;
        };
        hasher.write_u64(bits(key));
        parts = match term.tag() {
            Tag::Struct => &cells[term.index() + 1..][..Functor::from_header(key).arity()],
            Tag::List => &cells[term.index()..][..2],
            _ => &[],
        };
    }
    (Cell::from_bits(hasher.finish()), holes)
}
