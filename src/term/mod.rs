//! Terms: cells, atoms, the heap and its trail, unification, comparison, copying and collection.
//!
//! Nothing here recurses, so a term may be as deep as memory allows. Cyclic and heavily shared terms
//! end too, through [`Visits`].

mod alarms;
mod array;
mod atoms;
mod backing;
mod budget;
mod build;
mod cell;
mod collect;
mod compare;
mod deep_key;
mod digits;
mod heap;
mod inspect;
pub mod names;
mod shared_vec;
mod store;
mod stored;
mod text;
mod unify;
mod visits;

pub use alarms::{Alarm, Alarms};
pub use atoms::{AtomMarks, Atoms, Opaque};
pub use backing::Backing;
pub use budget::{Budget, Exhausted, Quota};
pub use cell::{Atom, Cell, Functor, Tag};
pub use collect::{BitSet, Collector};
pub use compare::compare_integer_with_float;
pub use deep_key::Holes;
pub use digits::{Big, Digits};
pub use inspect::{ListEnd, View};
pub use shared_vec::SharedVec;
pub use store::Store;
pub use stored::{Attributes, Bag, Stored, is_ground_image};
pub use text::Indexed;
pub use unify::OccursCheck;
pub use visits::Visits;

/// Stops the optimiser from unrolling the loop that calls it. Unrolling slows a loop of a few passes.
#[inline(always)]
pub fn keep_rolled() {
    std::hint::black_box(());
}
