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
        deep_key_in(self.heap.cells(), args, holes, |term| self.deref(term), Cell::bits)
    }

    /// The same, in a form that outlasts its atoms.
    #[inline]
    pub fn lasting_deep_key(&self, args: &[Cell], holes: Holes) -> (u64, Holes) {
        let bits = |key| self.atoms.lasting_key(key);
        let (key, holes) = deep_key_in(self.heap.cells(), args, holes, |term| self.deref(term), bits);
        (key.bits(), holes)
    }
}

pub(super) fn deep_key_in(
    cells: &[Cell],
    args: &[Cell],
    mut holes: Holes,
    deref: impl Fn(Cell) -> Cell,
    bits: impl Fn(Cell) -> u64,
) -> (Cell, Holes) {
    let mut hasher = FixedState::default().build_hasher();
    // Flat arguments need no queue.
    if args.len() <= REACH && !args.iter().any(|&arg| deref(arg).is_compound()) {
        for (at, &arg) in args.iter().enumerate() {
            match key_in(cells, deref(arg)).filter(|_| holes >> at & 1 == 0) {
                Some(key) => hasher.write_u64(bits(key)),
                None => holes |= 1 << at,
            }
        }
        return (Cell::from_bits(hasher.finish()), holes);
    }
    let (mut queue, mut end, mut parts) = ([Cell::NIL; REACH], 0, args);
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
        hasher.write_u64(bits(key));
        parts = match term.tag() {
            Tag::Struct => &cells[term.index() + 1..][..Functor::from_header(key).arity()],
            Tag::List => &cells[term.index()..][..2],
            _ => &[],
        };
    }
    (Cell::from_bits(hasher.finish()), holes)
}
