//! The words in which `instruction.rs` describes an instruction, and the macro that reads them.
//!
//! ```text
//! Name { field: Type = Role, ... } => Control [Implied, ...] then Follower, Effect, Effect if condition;
//! ```
//!
//! A role is a variant of [`Operand`]. An array has one role, or one for each of its two items. The operands
//! in brackets have no field. `then` names the instruction that must come next.

use std::fmt::Debug;

use super::{BuiltinId, Offset, PredicateId, Reg};
use crate::term::{Atom, Cell, Functor, Stored};

/// An operand, by its role.
///
/// An instruction first reads its single registers, then goes through its arrays side by side, and then writes
/// its single registers. After that it calls, jumps or pushes a choice point.
#[derive(Clone, Copy)]
pub enum Operand<'a> {
    Read(Reg),
    Write(Reg),
    /// Written after all else, so that the instruction's own choice point does not keep it.
    WriteLast(Reg),
    /// Read into a new frame: the first of the array to the first slot, and so on.
    Keep(Reg),
    /// So many registers are the arguments of a call.
    Arguments(u16),
    /// So many registers are kept by a choice point.
    Saved(u16),
    /// A frame of so many slots is pushed.
    FrameSize(u16),

    Target(Offset),
    /// A target, or [`Offset::FAIL`].
    Or(Offset),
    /// Where backtracking goes.
    Alternative(Offset),
    /// The code that is called. It starts with the arguments alone.
    Start(Offset),

    /// An atom, a small integer, or the key of a term.
    Constant(Cell),
    Float(f64),
    Functor(Functor),
    /// A term that the code owns.
    Literal(&'a Stored),
    Predicate(PredicateId),
    Builtin(BuiltinId),
    Module(Atom),
    /// It matters only to the instruction itself.
    Detail(&'a dyn Debug),
}

impl Operand<'_> {
    /// The distance to the instruction that it names, if it names one.
    pub fn offset(self) -> Option<Offset> {
        let (Self::Target(offset) | Self::Or(offset) | Self::Alternative(offset) | Self::Start(offset)) =
            self
        else {
            return None;
        };
        (!matches!(self, Self::Or(Offset::FAIL))).then_some(offset)
    }
}

/// Where an instruction goes, besides failing and jumping to its targets.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Control {
    /// To the next instruction.
    Next,
    /// Nowhere else.
    Jumps,
    /// Nowhere else, but it leaves the next instruction as an alternative.
    Tries,
    /// It leaves the next instruction as an alternative, and goes to the one after that.
    Generates,
    /// To a predicate, which overwrites the registers and returns to the next instruction.
    Calls,
    /// Out of the clause for good.
    Leaves,
    /// Compiled code never runs it.
    Unreached,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    /// The clause may wait at this instruction, which must be a safe point.
    SafeAt,
    /// The same, at the next instruction.
    SafeAfter,
    /// It may wake goals. They run at the next safe point, which a copy of the code before it leads to.
    Wakes,
    /// It is an alternative: only backtracking reaches it.
    Backtracks,
    /// It may do the work of the next instruction too, and then writes nothing.
    MaySkip,
    /// It pops the frame, after it has read its operands.
    PopsFrame,
}

macro_rules! instructions {
    ($(
        $(#[$doc:meta])*
        $name:ident $({ $($field:ident: $type:tt = $($role:ident)+ $([..$count:ident])?),+ })?
            => $control:ident $([$($implied:expr),+])? $(then $follower:ident)?
                $(, $effect:ident $(if $condition:expr)?)*;
    )*) => {
        /// One step of the machine.
        #[derive(Clone, Debug)]
        #[repr(u8)]
        pub enum Instruction {
            $($(#[$doc])* $name $({ $($field: $type),+ })?,)*
        }

        #[allow(unused_variables, reason = "each arm names all of its fields")]
        impl Instruction {
            pub fn name(&self) -> &'static str {
                match self {
                    $(Self::$name { .. } => stringify!($name),)*
                }
            }

            pub fn control(&self) -> Control {
                match self {
                    $(Self::$name { .. } => Control::$control,)*
                }
            }

            pub fn has(&self, effect: Effect) -> bool {
                match self {
                    $(Self::$name { $($($field),+)? } => {
                        false $(|| effect == Effect::$effect $(&& $condition)?)*
                    })*
                }
            }

            pub fn may_precede(&self, next: Option<&Instruction>) -> bool {
                match self {
                    $(Self::$name { .. } => true $(&& matches!(next, Some(Self::$follower { .. })))?,)*
                }
            }

            /// Shows `visit` each operand, with its field if it has one, and its index if that is an array.
            #[inline]
            pub fn for_each_operand<'a>(
                &'a self,
                mut visit: impl FnMut(Option<&'static str>, Option<usize>, Operand<'a>),
            ) {
                use Operand::*;
                match self {
                    $(Self::$name { $($($field),+)? } => {
                        $($(operand!(visit, $field: $type = $($role)+ $([..$count])?);)+)?
                        $($(visit(None, None, $implied);)+)?
                    })*
                }
            }

            /// Shows `visit` each offset.
            pub fn for_each_target(&mut self, mut visit: impl FnMut(&mut Offset)) {
                match self {
                    $(Self::$name { $($($field),+)? } => { $($(target!(visit, $field: $type);)+)? })*
                }
            }
        }
    };
}

macro_rules! operand {
    ($visit:ident, $field:ident: [$($type:tt)+] = $first:ident $second:ident) => {
        $visit(Some(stringify!($field)), Some(0), $first($field[0].into()));
        $visit(Some(stringify!($field)), Some(1), $second($field[1].into()));
    };
    ($visit:ident, $field:ident: [$($type:tt)+] = $role:ident $([..$count:ident])?) => {
        for (n, &item) in $field.iter().enumerate()$(.take((*$count).into()))? {
            $visit(Some(stringify!($field)), Some(n), $role(item.into()));
        }
    };
    ($visit:ident, $field:ident: Literal = $role:ident) => {
        $visit(Some(stringify!($field)), None, Literal($field))
    };
    ($visit:ident, $field:ident: $type:tt = Detail) => {
        $visit(Some(stringify!($field)), None, Detail($field))
    };
    ($visit:ident, $field:ident: $type:tt = $role:ident) => {
        $visit(Some(stringify!($field)), None, $role((*$field).into()))
    };
}

macro_rules! target {
    ($visit:ident, $field:ident: Offset) => {
        $visit($field)
    };
    ($visit:ident, $field:ident: $type:tt) => {};
}
