//! Terms: cells, atoms, the heap and its trail, unification, comparison, copying and collection.
//!
//! Nothing here recurses, so a term may be as deep as memory allows. Cyclic and heavily shared terms
//! end too, through [`Visits`].
//!
//! # What is checked
//!
//! Only this module and the machine can make a pointer from a number, or reach the heap by an index. The others
//! get cells and [`Place`]s from terms, through functions that check the tag and the position, so no argument of
//! the wrong kind can take them outside a term.
//!
//! No type says how long a cell lasts, and to check that would slow every instruction. A cell belongs to the store
//! that made it, until the machine next runs or a [`Store::mark`] before it is released. What has to last longer is a
//! [`Stored`] term, or a root of the collector. An index key is a cell too, but no term. Debug builds check each
//! access to the heap, and the flag `gc` at `always` moves the terms at every call, so that a stale cell shows.

mod alarms;
mod array;
mod atoms;
mod backing;
mod bit_set;
mod budget;
mod build;
mod cell;
mod collect;
mod compare;
mod deep_key;
mod dialect;
mod dict;
mod digits;
mod generations;
mod heap;
mod image;
mod inspect;
mod lasting;
pub mod names;
mod opaque;
mod parcel;
mod piece;
mod place;
mod ratio;
pub(in crate::trusted) mod raw;
mod rename;
mod shared_map;
mod shared_vec;
mod store;
mod stored;
mod text;
mod unify;
mod visits;

pub use alarms::{Alarm, Alarms};
pub use atoms::{AtomMarks, Atoms};
pub use backing::Backing;
pub use bit_set::BitSet;
pub use budget::{Budget, Exhausted, Quota};
pub use cell::{Atom, Cell, Functor, Tag};
pub(in crate::trusted) use collect::Collector;
pub use compare::{compare_integer_with_float, compare_rational_with_float};
pub use deep_key::{Coverage, Holes, NEAR};
pub use dialect::Dialect;
pub use dict::Dict;
pub use digits::{Big, Digits};
pub use image::{Image, ImageLog, OwnedImage, Part};
pub use inspect::{ListEnd, View};
pub use opaque::Opaque;
pub use parcel::Parcel;
pub use place::{Fields, Place, Places};
pub use ratio::Ratio;
pub use shared_map::SharedMap;
pub use shared_vec::SharedVec;
pub use store::{OccursCheck, Store};
pub use stored::{Attributes, Bag, Stored};
pub use text::Indexed;
pub use visits::Visits;

/// Stops the optimiser from unrolling the loop that calls it. Unrolling slows a loop of a few passes.
#[inline(always)]
pub fn keep_rolled() {
    std::hint::black_box(());
}
