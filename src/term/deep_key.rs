//! One index key for several arguments and their insides.

use std::hash::{BuildHasher, Hasher};

use foldhash::fast::FixedState;

use super::inspect::key_in;
use super::{Cell, Functor, Store, Tag};

/// The subterms that a key leaves out: a bit for each, in breadth-first order.
pub type Holes = u128;

/// How many subterms a key depends on.
const REACH: usize = Holes::BITS as usize;

impl Store {
    /// The key of a call's arguments, and the holes that it has: those given, and each variable. A head that
    /// unifies with the call has the same key for these holes, or none.
    pub fn deep_key(&self, args: &[Cell], holes: Holes) -> (Cell, Holes) {
        deep_key_in(self.heap.cells(), args, holes, |term| self.deref(term))
    }
}

pub(super) fn deep_key_in(
    cells: &[Cell],
    args: &[Cell],
    mut holes: Holes,
    deref: impl Fn(Cell) -> Cell,
) -> (Cell, Holes) {
    let (mut queue, mut end, mut parts) = ([Cell::NIL; REACH], 0, args);
    let mut hasher = FixedState::default().build_hasher();
    for at in 0..REACH {
        let fitting = parts.len().min(REACH - end);
        queue[end..][..fitting].copy_from_slice(&parts[..fitting]);
        (end, parts) = (end + fitting, &[]);
        if at == end {
            break;
        }
        let term = deref(queue[at]);
        let Some(key) = key_in(cells, term).filter(|_| holes >> at & 1 == 0) else {
            holes |= 1 << at;
            continue;
        };
        hasher.write_u64(key.bits());
        parts = match term.tag() {
            Tag::Struct => &cells[term.index() + 1..][..Functor::from_header(key).arity()],
            Tag::List => &cells[term.index()..][..2],
            _ => &[],
        };
    }
    (Cell::from_bits(hasher.finish()), holes)
}
